// A static's value as a C initialiser. Members and sparse elements are designated and zeroes are left out, which needs
// no knowledge of the members that CeeSafe does not declare. The path to the part being written is kept, for `here`.
#include "backend/unit.h"

enum { LONGEST_SPELLED_REPEAT = 8 };

typedef struct {
    Unit *unit;
    Program *program;
    Buffer *out;
    Buffer path;
    size_t line_start;
    bool uses_range; // `[a ... b]`, which is not ISO C.
} Writer;

// What is being initialised.
typedef struct {
    TypeId type;
    bool is_foreign; // C declares it, so an array is bare.
    bool is_member;  // Of an imported type, where a byte may be any of C's character types.
    bool is_bit_field;
} StaticPart;

static void write_value(Writer *writer, const Value *value, StaticPart target);

static bool is_zero(const Value *value) {
    if (!value)
        return true;
    if (value->kind == VALUE_INT)
        return value->integer == 0;
    if (value->kind != VALUE_AGGREGATE && value->kind != VALUE_REPEAT && value->kind != VALUE_TABLE &&
        (value->kind != VALUE_VARIANT || value->integer != 0))
        return false;
    const uint32_t stride = value->kind == VALUE_TABLE ? 2 : 1;
    for (uint32_t i = stride - 1; i < value->elements.count; i += stride)
        if (!is_zero(value->elements.items[i]))
            return false;
    return true;
}

static bool uses_here(const Value *value) {
    for (uint32_t i = 0; value && i < value->elements.count; i++)
        if (uses_here(value->elements.items[i]))
            return true;
    return value && value->kind == VALUE_HERE;
}

// Appends the step from an object to one of its fields or elements, and gives that part.
static StaticPart write_step(Buffer *out, const Unit *unit, StaticPart whole, uint64_t index) {
    Program *program = unit->program;
    const Type *type = type_get(program, whole.type);
    if (type->kind == TYPE_ARRAY) {
        buffer_text(out, whole.is_foreign ? "[" : ".f_at[");
        buffer_decimal(out, index);
        buffer_char(out, ']');
        return (StaticPart){type->inner, whole.is_foreign, whole.is_member, false};
    }
    const Adt *adt = program_adt(program, type->adt);
    buffer_char(out, '.');
    write_field_name(out, unit, adt, (uint32_t)index);
    return (StaticPart){type_fields(program, whole.type, 0).items[index],
                        adt->c.layout == STRUCT_REPR_C || adt->kind == ADT_IMPORTED, adt->kind == ADT_IMPORTED,
                        adt->variants.items[0].fields.items[index].bits != 0};
}

static StaticPart whole_static(const Program *program, StaticId id) {
    const Static *record = program_static(program, id);
    return (StaticPart){.type = record->type, .is_foreign = PRESENT(record->c_name)};
}

// Addresses and macros.

static StaticPart write_place(Writer *writer, const Value *place) {
    if (place->kind == VALUE_PART) {
        const StaticPart whole = write_place(writer, place->elements.items[0]);
        c_complete_type(writer->unit, whole.type);
        if (PRESENT(type_wrapped_scalar(writer->program, whole.type)))
            return whole;
        return write_step(writer->out, writer->unit, whole, place->integer);
    }
    const StaticId id = {(uint32_t)place->integer};
    buffer_text(writer->out, c_declared_static(writer->unit, id));
    return whole_static(writer->program, id);
}

// As a `void *`, which converts to whatever C declares the pointer to be.
static void write_address(Writer *writer, const Value *value) {
    buffer_text(writer->out, value->kind == VALUE_TEXT_ADDRESS ? "CEE_UNCONST(" : "CEE_UNCONST(&");
    if (value->kind == VALUE_TEXT_ADDRESS)
        write_text_storage(writer->out, writer->unit, value->text);
    else if (value->kind == VALUE_HERE)
        buffer_bytes(writer->out, writer->path.bytes, writer->path.length);
    else
        write_place(writer, value);
    buffer_char(writer->out, ')');
}

// With its parameter's type, as a function's argument would have.
static void write_argument(Writer *writer, const Value *argument, TypeId type) {
    const bool is_initialiser = argument->kind == VALUE_MACRO && type_is_struct(writer->program, type);
    if (!is_initialiser) {
        buffer_text(writer->out, "((");
        write_foreign_object(writer->out, writer->unit, type, false, "");
        buffer_char(writer->out, ')');
    }
    write_value(writer, argument, (StaticPart){.type = type, .is_foreign = true});
    buffer_text(writer->out, is_initialiser ? "" : ")");
}

static void write_macro(Writer *writer, const Value *call) {
    const Function *macro = program_function(writer->program, (FunctionId){(uint32_t)call->integer});
    want_header_of(writer->unit, &macro->declaration);
    const bool is_pointer = type_kind(writer->program, macro->result) == TYPE_POINTER;
    buffer_format(writer->out, "%s%s(", is_pointer ? "CEE_UNCONST(" : "", program_text(writer->program, macro->c.name));
    for (uint32_t i = 0; i < call->elements.count; i++) {
        buffer_text(writer->out, i == 0 ? "" : ", ");
        write_argument(writer, call->elements.items[i], macro->parameters.items[i].type);
    }
    buffer_text(writer->out, is_pointer ? "))" : ")");
}

static void write_c_expression(Writer *writer, Symbol expression, TypeId type) {
    const char *text = program_text(writer->program, expression);
    if (type_kind(writer->program, type) == TYPE_POINTER)
        buffer_format(writer->out, "CEE_UNCONST(%s)", text);
    else
        buffer_format(writer->out, "(%s)(%s)", c_type(writer->unit, type), text);
}

// Aggregates.

static void separate(Writer *writer) {
    Buffer *out = writer->out;
    if (out->bytes[out->length - 1] != '{')
        separate_elements(out, &writer->line_start);
}

static void write_part(Writer *writer, const Value *part, StaticPart whole, uint64_t index) {
    const size_t path_length = writer->path.length;
    write_value(writer, part, write_step(&writer->path, writer->unit, whole, index));
    writer->path.length = path_length;
}

static void write_fields(Writer *writer, const Value *value, StaticPart target) {
    for (uint32_t i = 0; i < value->elements.count; i++) {
        if (is_zero(value->elements.items[i]))
            continue;
        separate(writer);
        write_step(writer->out, writer->unit, target, i);
        buffer_text(writer->out, " = ");
        write_part(writer, value->elements.items[i], target, i);
    }
}

static void write_listed_elements(Writer *writer, const Value *value, StaticPart target) {
    const bool is_table = value->kind == VALUE_TABLE;
    const bool keeps_zeroes =
        !is_table && type_kind(writer->program, type_get(writer->program, target.type)->inner) == TYPE_INT;
    uint64_t next = 0;
    for (uint32_t i = is_table; i < value->elements.count; i += 1U + is_table) {
        const uint64_t index = is_table ? value->elements.items[i - 1]->integer : i;
        if (!keeps_zeroes && is_zero(value->elements.items[i]))
            continue;
        separate(writer);
        if (is_table || index != next)
            buffer_format(writer->out, "[%u] = ", (unsigned)index);
        write_part(writer, value->elements.items[i], target, index);
        next = index + 1;
    }
}

static void write_repeated_element(Writer *writer, const Value *element, StaticPart target) {
    const Type *array = type_get(writer->program, target.type);
    const bool is_small = array->length <= LONGEST_SPELLED_REPEAT && element->elements.count == 0;
    const bool is_range = !is_small && !uses_here(element);
    writer->uses_range |= is_range;
    if (is_range)
        buffer_format(writer->out, "[0 ... %u] = ", (unsigned)array->length - 1);
    for (uint64_t i = 0; i < (is_range ? 1 : array->length); i++) {
        if (i != 0)
            separate(writer);
        write_part(writer, element, target, i);
    }
}

static void write_aggregate(Writer *writer, const Value *value, StaticPart target) {
    const bool is_array = type_kind(writer->program, target.type) == TYPE_ARRAY;
    const bool is_wrapped = is_array && !target.is_foreign;
    buffer_text(writer->out, is_wrapped ? "{{" : "{");
    if (!is_array)
        write_fields(writer, value, target);
    else if (value->kind == VALUE_REPEAT)
        write_repeated_element(writer, value->elements.items[0], target);
    else
        write_listed_elements(writer, value, target);
    buffer_text(writer->out, is_wrapped ? "}}" : "}");
}

// An optional pointer can only start as null.
static void write_variant(Writer *writer, const Value *value, StaticPart target) {
    Program *program = writer->program;
    const Adt *adt = type_adt_of(program, target.type);
    const uint32_t variant = (uint32_t)value->integer;
    if (type_has_niche(program, target.type)) {
        buffer_text(writer->out, "NULL");
        return;
    }
    const bool is_scalar = type_is_fieldless_enum(program, target.type);
    buffer_text(writer->out, is_scalar ? "" : "{.f_tag = ");
    write_integer(writer->out, program, type_tag(program, target.type),
                  is_scalar && target.is_foreign ? adt->variants.items[variant].c_value : variant);
    for (uint32_t i = 0; i < value->elements.count; i++) {
        buffer_text(writer->out, ", .");
        write_variant_name(writer->out, program, adt, variant);
        if (value->elements.count > 1) {
            buffer_char(writer->out, '.');
            write_field_name(writer->out, writer->unit, adt, i);
        }
        buffer_text(writer->out, " = ");
        write_value(writer, value->elements.items[i],
                    (StaticPart){.type = type_fields(program, target.type, variant).items[i]});
    }
    buffer_text(writer->out, is_scalar ? "" : "}");
}

static void write_scalar(Writer *writer, const Value *value, StaticPart target) {
    const TypeKind kind = type_kind(writer->program, target.type);
    if (target.is_member && SAME(target.type, TY(U8)) && value->integer > INT8_MAX && !target.is_bit_field)
        buffer_format(writer->out, "(__typeof__(%.*s))", (int)writer->path.length, writer->path.bytes);
    if (kind == TYPE_POINTER || kind == TYPE_FUNCTION)
        buffer_text(writer->out, "NULL");
    else
        write_integer(writer->out, writer->program, target.type, value->integer);
}

static void write_value(Writer *writer, const Value *value, StaticPart target) {
    switch (value->kind) {
    case VALUE_INT:
        write_scalar(writer, value, target);
        break;
    case VALUE_TEXT:
        if (target.is_member)
            write_string(writer->out, program_text(writer->program, value->text),
                         symbol_length(writer->program->interner, value->text));
        else
            write_initialiser(writer->out, writer->unit, value, false);
        break;
    case VALUE_VARIANT:
        write_variant(writer, value, target);
        break;
    case VALUE_FUNCTION:
        buffer_text(
            writer->out,
            c_function_address(writer->unit, writer->unit->instances->addressed.items[value->integer], value->type));
        break;
    case VALUE_LAYOUT:
        write_layout_query(writer->out, writer->unit, (Intrinsic)value->integer, value->elements.items[0]->type,
                           (uint32_t)value->elements.items[0]->integer);
        break;
    case VALUE_AGGREGATE:
    case VALUE_REPEAT:
    case VALUE_TABLE:
        if (PRESENT(type_wrapped_scalar(writer->program, target.type)))
            write_value(writer, value->elements.items[0],
                        (StaticPart){type_wrapped_scalar(writer->program, target.type), true, target.is_member, false});
        else if (is_zero(value))
            buffer_text(writer->out, "{0}");
        else
            write_aggregate(writer, value, target);
        break;
    case VALUE_TEXT_ADDRESS:
    case VALUE_STATIC:
    case VALUE_PART:
    case VALUE_HERE:
        write_address(writer, value);
        break;
    case VALUE_C_EXPRESSION:
        write_c_expression(writer, value->text, target.type);
        break;
    case VALUE_MACRO:
        write_macro(writer, value);
        break;
    }
}

bool write_static_value(Buffer *out, Unit *unit, StaticId id) {
    Writer writer = {.unit = unit, .program = unit->program, .out = out, .path = {.arena = unit->arena}};
    buffer_text(&writer.path, c_static(unit, id));
    write_value(&writer, program_static(unit->program, id)->value, whole_static(unit->program, id));
    return writer.uses_range;
}
