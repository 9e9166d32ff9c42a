// The boundary with C (§28): prototypes in the C types of §28.3, conversions to and from the types used inside, the
// function behind each export's symbol, and the exports header.
#include "backend/unit.h"
#include "types/c_members.h"
#include "types/integer.h"

void write_foreign_type(Buffer *out, Unit *unit, TypeId id) {
    const Type *type = type_get(unit->program, id);
    if (PRESENT(type->c_spelling))
        assert_enum_in_use(unit, id);
    if (type->kind != TYPE_POINTER) {
        write_type_before_name(out, SAME(id, TY(USIZE))         ? "size_t"
                                    : SAME(id, TY(ISIZE))       ? "ptrdiff_t"
                                    : PRESENT(type->c_spelling) ? program_text(unit->program, type->c_spelling)
                                                                : c_type(unit, id));
        return;
    }
    const TypeId contents = type_volatile_contents(unit->program, type->inner);
    const TypeId pointee = PRESENT(contents) ? contents : type->inner;
    const char *qualifiers =
        PRESENT(contents) ? (type->is_mutable ? "volatile " : "const volatile ") : (type->is_mutable ? "" : "const ");
    const bool points_to_pointer = type_kind(unit->program, pointee) == TYPE_POINTER;
    buffer_text(out, points_to_pointer ? "" : qualifiers);
    write_foreign_type(out, unit, pointee);
    buffer_text(out, points_to_pointer ? qualifiers : "");
    buffer_char(out, '*');
}

void write_foreign_object(Buffer *out, Unit *unit, TypeId type, bool is_const, const char *name) {
    const Program *program = unit->program;
    TypeId element = type;
    while (type_kind(program, element) == TYPE_ARRAY)
        element = type_get(program, element)->inner;
    c_complete_type(unit, element);
    if (PRESENT(type_wrapped_scalar(program, element)))
        element = type_wrapped_scalar(program, element);
    const bool is_pointer = type_kind(program, element) == TYPE_POINTER;
    buffer_text(out, is_const && !is_pointer ? "const " : "");
    write_foreign_type(out, unit, element);
    buffer_text(out, is_const && is_pointer ? "const " : "");
    buffer_text(out, name);
    for (const Type *array = type_get(program, type); array->kind == TYPE_ARRAY;
         array = type_get(program, array->inner))
        buffer_format(out, "[%u]", (unsigned)array->length);
    out->length -= out->bytes[out->length - 1] == ' ';
}

// Conversions.

// Whether the pointee itself may have another type in C.
static bool pointee_differs(const Program *program, const Type *pointer) {
    return type_kind(program, pointer->inner) == TYPE_POINTER || SAME(pointer->inner, TY(USIZE)) ||
           SAME(pointer->inner, TY(ISIZE)) || PRESENT(type_get(program, pointer->inner)->c_spelling) ||
           PRESENT(type_volatile_contents(program, pointer->inner));
}

static bool passes_through_void(const Program *program, TypeId id, Crossing crossing) {
    const Type *type = type_get(program, id);
    return type->kind == TYPE_POINTER && (pointee_differs(program, type) || (crossing == FROM_C && !type->is_mutable));
}

static bool has_values(const Program *program, TypeId type) {
    return type_is_enum(program, type) && type_adt_of(program, type)->c.has_values;
}

// The name of a table of what C knows each variant as.
static const char *c_enum_values(Unit *unit, TypeId type) {
    const Adt *adt = type_adt_of(unit->program, type);
    const char *name = arena_format(unit->arena, "cee_values_%s", program_text(unit->program, adt->declaration.name));
    if (map_get(&unit->enum_tables, type.index))
        return name;
    map_put(unit->arena, &unit->enum_tables, type.index, 1);
    buffer_format(&unit->data, "%sconst uint64_t %s[] = {", c_static_keyword(unit), name);
    size_t line_start = unit->data.length;
    FOR_EACH (const Variant, variant, adt->variants) {
        if (variant != adt->variants.items)
            separate_elements(&unit->data, &line_start);
        write_integer(&unit->data, unit->program, TY(U64), variant->c_value);
    }
    buffer_text(&unit->data, "};\n");
    return name;
}

void begin_crossing(Buffer *out, Unit *unit, TypeId type, Crossing crossing) {
    const bool is_checked = crossing == FROM_C && type_is_enum(unit->program, type);
    if (has_values(unit->program, type))
        buffer_format(out, crossing == FROM_C ? "(%s)cee_variant_from_c(%s, (uint64_t)" : "(%s)%s[", c_type(unit, type),
                      c_enum_values(unit, type));
    else if (is_checked)
        buffer_format(out, "(%s)cee_enum_from_c((uint64_t)", c_type(unit, type));
    else if (crossing == FROM_C && PRESENT(type_get(unit->program, type)->c_spelling))
        buffer_format(out, "(%s)+", c_type(unit, type)); // No longer an enum, of which C would warn in a `switch`.
    else if (passes_through_void(unit->program, type, crossing) && crossing == TO_C)
        buffer_text(out, "(void *)(");
    else if (passes_through_void(unit->program, type, crossing))
        buffer_format(out, "(%s)CEE_UNCONST(", c_type(unit, type));
}

void end_crossing(Buffer *out, Unit *unit, TypeId type, Crossing crossing, Span site) {
    if (crossing == FROM_C && type_is_enum(unit->program, type))
        buffer_format(out, ", %u, %u)", type_adt_of(unit->program, type)->variants.count, site_at(unit, site));
    else if (has_values(unit->program, type))
        buffer_char(out, ']');
    else if (passes_through_void(unit->program, type, crossing))
        buffer_char(out, ')');
}

// Prototypes.

static void write_parameter_name(Buffer *out, const Unit *unit, const Parameter *parameter) {
    buffer_text(out, unit->local_prefix);
    buffer_text(out, "v_");
    buffer_text(out, program_text(unit->program, parameter->name));
}

bool is_trusted_not_to_return(const Program *program, const Function *function) {
    return function && function->kind == FUNCTION_EXTERN && SAME(function->result, TY(NEVER)) &&
           program_package(program, &function->declaration)->has_c_interface;
}

// What a header may declare too is declared by its type. A macro of that name then does not expand, and GCC does not
// warn that the header writes a parameter as an array.
static void write_prototype(Buffer *out, Unit *unit, const Function *function) {
    const bool is_by_type = may_be_in_header(unit->program, function);
    const char *name = program_text(unit->program, function->c.name);
    if (SAME(function->result, TY(NEVER)) && !is_trusted_not_to_return(unit->program, function))
        buffer_text(out, "_Noreturn ");
    buffer_text(out, is_by_type ? "__typeof__(" : "");
    write_foreign_type(out, unit, function->result);
    buffer_format(out, "%s(", is_by_type ? "" : name);
    FOR_EACH (const Parameter, parameter, function->parameters) {
        if (parameter != function->parameters.items)
            buffer_text(out, ", ");
        write_foreign_type(out, unit, parameter->type);
        write_parameter_name(out, unit, parameter);
    }
    buffer_text(out, function->parameters.count == 0 ? "void)" : function->is_variadic ? ", ...)" : ")");
    if (is_by_type)
        buffer_format(out, ") %s", name);
}

void declare_extern(Unit *unit, const Function *function) {
    want_header_of(unit, &function->declaration);
    c_complete_type(unit, function->result);
    if (function->call_time == CALLED_AT_COMPILE_TIME || function->c.is_macro)
        return;
    begin_configured(&unit->prototypes, unit->program, function->c.condition);
    write_prototype(&unit->prototypes, unit, function);
    buffer_char(&unit->prototypes, ';');
    if (unit->program->headers.count != 0 && program_package(unit->program, &function->declaration)->has_c_interface)
        write_origin_comment(&unit->prototypes, unit, function->declaration.span);
    buffer_char(&unit->prototypes, '\n');
    guard_against_macro(unit, function);
    end_configured(&unit->prototypes, function->c.condition);
}

// Exports.

static void write_entry_from_c(Buffer *out, Unit *unit, const Function *function, const char *callee) {
    buffer_text(out, function->c.reads_caller ? "__attribute__((__noinline__)) " : "");
    buffer_text(out, function->c.is_interrupt ? "CEE_INTERRUPT " : "");
    write_prototype(out, unit, function);
    const ModuleRole role = unloading_role(unit, function);
    buffer_text(out, " {\n    ");
    if (!type_is_erased(unit->program, function->result))
        buffer_text(out, role == MODULE_INIT ? "const int32_t cee_status = " : "return ");
    begin_crossing(out, unit, function->result, TO_C);
    buffer_text(out, callee);
    buffer_char(out, '(');
    FOR_EACH (const Parameter, parameter, function->parameters) {
        if (parameter != function->parameters.items)
            buffer_text(out, ", ");
        begin_crossing(out, unit, parameter->type, FROM_C);
        write_parameter_name(out, unit, parameter);
        end_crossing(out, unit, parameter->type, FROM_C, parameter->span);
    }
    if (function->c.reads_caller)
        buffer_text(out, function->parameters.count == 0 ? "CEE_CALLER()" : ", CEE_CALLER()");
    buffer_char(out, ')');
    end_crossing(out, unit, function->result, TO_C, function->declaration.span);
    buffer_text(out, ";\n");
    write_unloading(out, unit, role);
    buffer_text(out, "}\n\n");
}

void declare_export(Unit *unit, InstanceId instance) {
    if (unit->options->exports_header || map_get(&unit->declared_exports, instance.index))
        return;
    map_put(unit->arena, &unit->declared_exports, instance.index, 1);
    declare_extern(unit, program_function(unit->program, instances_get(unit->instances, instance)->callee.function));
}

void define_export(Unit *unit, InstanceId instance) {
    const Function *function =
        program_function(unit->program, instances_get(unit->instances, instance)->callee.function);
    const char *callee = c_function_for_c(unit, instance);
    if (function->c.hook == HOOK_PANIC) {
        buffer_format(&unit->functions, "CEE_DEFINE_PANIC_HOOK(%s)\n\n", callee);
        return;
    }
    if (function->c.hook == HOOK_NONE)
        declare_export(unit, instance);
    begin_configured(&unit->functions, unit->program, function->c.condition);
    write_entry_from_c(&unit->functions, unit, function, callee);
    end_configured(&unit->functions, function->c.condition);
}

void define_callback(Unit *unit, InstanceId instance, const char *name) {
    Function entry = *program_function(unit->program, instances_get(unit->instances, instance)->callee.function);
    entry.c.name = intern_text(unit->program->interner, name);
    entry.c.condition = (BuildCondition){0};
    const SharedName *shared = unit->shared ? &unit->shared->callbacks[instance.index] : NULL;
    const char *callee = is_defined_elsewhere(unit, shared) ? NULL : c_function_for_c(unit, instance);
    buffer_text(&unit->prototypes, shared ? "CEE_SHARED " : c_static_keyword(unit));
    declare_extern(unit, &entry);
    if (!callee)
        return;
    buffer_text(&unit->functions, shared ? "" : "static ");
    write_entry_from_c(&unit->functions, unit, &entry, callee);
}

static void write_constant_declaration(Buffer *out, Unit *unit, const Constant *constant) {
    const Type *type = type_get(unit->program, constant->type);
    const char *name = program_text(unit->program, constant->c_name);
    buffer_text(out, "const ");
    if (type->kind == TYPE_ARRAY && type_kind(unit->program, type->inner) != TYPE_INT) {
        write_bare_declaration(out, unit, constant->type, name);
        return;
    }
    write_foreign_type(out, unit, type->kind == TYPE_ARRAY ? type->inner : constant->type);
    buffer_text(out, name);
    if (type->kind == TYPE_ARRAY)
        buffer_format(out, "[%u]", (unsigned)type->length);
}

static void declare_exported_constant(Buffer *out, Unit *unit, const Constant *constant) {
    buffer_text(out, "extern ");
    write_constant_declaration(out, unit, constant);
    buffer_text(out, ";\n");
}

void define_exported_constants(Unit *unit) {
    for (ConstantId id = {1}; id.index < unit->program->constants.count; id.index++) {
        const Constant *constant = program_constant(unit->program, id);
        if (!PRESENT(constant->c_name))
            continue;
        if (!unit->options->exports_header)
            declare_exported_constant(&unit->data, unit, constant);
        write_constant_declaration(&unit->data, unit, constant);
        buffer_text(&unit->data, " = ");
        write_initialiser(&unit->data, unit, constant->value, true);
        buffer_text(&unit->data, ";\n");
    }
}

// The exports header.

static bool is_shown_to_c(const Program *program, const Adt *adt) {
    return (adt->c.layout == STRUCT_REPR_C || PRESENT(adt->c.tag_type)) &&
           program_package(program, &adt->declaration)->has_c_interface;
}

void define_repr_structs(Unit *unit) {
    for (AdtId id = {1}; id.index < unit->program->adts.count; id.index++)
        if (is_shown_to_c(unit->program, program_adt(unit->program, id)))
            c_complete_type(unit, program_adt(unit->program, id)->type);
}

bool backend_has_exports(const Program *program) {
    bool found = false;
    for (AdtId id = {1}; id.index < program->adts.count; id.index++)
        found |= is_shown_to_c(program, program_adt(program, id));
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++)
        found |= program_function(program, id)->c.entry == C_ENTRY_EXPORT;
    for (ConstantId id = {1}; id.index < program->constants.count; id.index++)
        found |= PRESENT(program_constant(program, id)->c_name);
    for (StaticId id = {1}; id.index < program->statics.count; id.index++)
        found |= program_static(program, id)->kind == STATIC_EXPORTED;
    return found;
}

// C11 has no enumerator that is wider than `int`, so such constants are macros.
static void write_repr_enum(Buffer *out, Unit *unit, const Adt *adt) {
    const Program *program = unit->program;
    const char *name = program_text(program, adt->declaration.name);
    bool fits_int = true;
    FOR_EACH (const Variant, variant, adt->variants)
        fits_int &= integer_is_negative(type_get(program, adt->c.tag_type), variant->c_value)
                        ? variant->c_value >= (uint64_t)INT32_MIN
                        : variant->c_value <= INT32_MAX;
    buffer_format(out, "typedef %s %s;\n%s", c_type(unit, adt->c.tag_type), name, fits_int ? "enum {\n" : "");
    FOR_EACH (const Variant, variant, adt->variants) {
        buffer_format(out, fits_int ? "    %s_%s = " : "#define %s_%s (", name, program_text(program, variant->name));
        write_integer(out, program, adt->c.tag_type, variant->c_value);
        buffer_text(out, fits_int ? ",\n" : ")\n");
    }
    buffer_text(out, fits_int ? "};\n\n" : "\n");
}

static void write_exports(Buffer *out, Unit *unit) {
    const Program *program = unit->program;
    for (AdtId id = {1}; id.index < program->adts.count; id.index++)
        if (is_shown_to_c(program, program_adt(program, id)) && program_adt(program, id)->kind == ADT_ENUM)
            write_repr_enum(out, unit, program_adt(program, id));
    for (ConstantId id = {1}; id.index < program->constants.count; id.index++)
        if (PRESENT(program_constant(program, id)->c_name))
            declare_exported_constant(out, unit, program_constant(program, id));
    declare_exported_statics(out, unit);
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++) {
        const Function *function = program_function(program, id);
        if (function->c.entry != C_ENTRY_EXPORT || function->c.hook != HOOK_NONE)
            continue;
        begin_configured(out, program, function->c.condition);
        write_prototype(out, unit, function);
        buffer_text(out, ";\n");
        end_configured(out, function->c.condition);
    }
}

// The path in upper case, with `_` for whatever an identifier cannot hold.
static const char *guard_for(Arena *arena, const char *path) {
    Buffer guard = {.arena = arena};
    if (path[0] >= '0' && path[0] <= '9')
        buffer_text(&guard, "CEE_");
    for (const char *c = path; *c; c++) {
        const bool is_kept = (*c >= 'A' && *c <= 'Z') || (*c >= '0' && *c <= '9');
        buffer_char(&guard, (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : is_kept ? *c : '_'));
    }
    return buffer_string(&guard);
}

void backend_write_exports_header(Buffer *out, Program *program, const BackendOptions *options) {
    Arena arena = {0};
    Unit unit;
    unit_init(&unit, &arena, program, options);
    unit.shows_field_names = true;
    const char *guard = guard_for(&arena, options->exports_header ? options->exports_header : DEFAULT_EXPORTS_HEADER);
    buffer_format(out, GENERATED_BANNER "#ifndef %s\n#define %s\n\n", guard, guard);
    buffer_text(out, "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n");
    if (program->target.max_scalar_align < sizeof(uint64_t)) // As in rt.h.
        buffer_text(out, "\ntypedef uint64_t cee_atomic_u64 __attribute__((__aligned__(8)));\n");
    Buffer exports = {.arena = &arena};
    define_repr_structs(&unit);
    write_exports(&exports, &unit);
    write_header_includes(out, &unit);
    buffer_text(out, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    buffer_bytes(out, unit.types.bytes, unit.types.length);
    buffer_bytes(out, exports.bytes, exports.length);
    buffer_text(out, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    arena_free(&arena);
}
