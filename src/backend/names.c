// C names. Each is a reserved prefix, a counter, `_` and a stem taken from the source: ceeT_Optional_u32,
// ceeF_Ring_push, ceeF2_Ring_push, or for a dependency's item ceeF_geometry_area. The counter tells apart all that
// share a stem, so a stem may be cut short or be ambiguous and the names are still distinct. Names are given in order
// of first use, which depends on the source alone.
#include "backend/unit.h"

enum { STEM_MAX_LENGTH = 56 };

static void add_word(Buffer *stem, const char *word) {
    buffer_char(stem, '_');
    buffer_text(stem, word);
}

static void add_package(Buffer *stem, const Program *program, const Declaration *item) {
    const Package *package = program_package(program, item);
    if (package->qualifies_names)
        add_word(stem, package->name);
}

static void add_item(Buffer *stem, const Program *program, const Declaration *item) {
    add_package(stem, program, item);
    add_word(stem, program_text(program, item->name));
}

static void add_type(Buffer *stem, const Program *program, TypeId id);

static void add_types(Buffer *stem, const Program *program, TypeListId list) {
    const TypeList types = type_list(program, list);
    FOR_EACH (const TypeId, type, types)
        add_type(stem, program, *type);
}

// Every level adds to the stem, so the limit on its length bounds the recursion.
static void add_type(Buffer *stem, const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (stem->length > STEM_MAX_LENGTH)
        return;
    if (type->kind == TYPE_ADT) {
        add_item(stem, program, &program_adt(program, type->adt)->declaration);
        add_types(stem, program, type->arguments);
        return;
    }
    if (type->kind == TYPE_VALUE) {
        buffer_char(stem, '_');
        buffer_decimal(stem, type->length);
        return;
    }
    if (type->kind == TYPE_DYN) {
        add_word(stem, "dyn");
        if (PRESENT(type->interface))
            add_item(stem, program, &program_interface(program, type->interface)->declaration);
        return;
    }
    if (type->kind == TYPE_FUNCTION) {
        add_word(stem, type->form == FORM_CLOSURE ? "Code" : "Fn");
        add_types(stem, program, type->arguments);
        add_type(stem, program, type->inner);
        return;
    }
    if (!PRESENT(type->inner) || SAME(id, TY(STRING_VIEW))) {
        add_word(stem, type_name(program, id));
        return;
    }
    if (type->kind == TYPE_ARRAY) {
        add_word(stem, "Array");
        buffer_decimal(stem, type->length);
    } else if (type_is_unsized(program, id)) {
        add_word(stem, "Slice");
    } else if (!type_is_view(program, id)) {
        add_word(stem, type->kind == TYPE_POINTER ? "Ptr" : "Ref");
    }
    add_type(stem, program, type->inner);
}

// The first letter of the stem is the kind of name.
static Buffer start_stem(const Unit *unit, char kind) {
    Buffer stem = {.arena = unit->arena};
    buffer_char(&stem, kind);
    return stem;
}

static const char *finish_name(Unit *unit, Buffer *stem) {
    const Symbol symbol = intern(&unit->stems, stem->bytes, stem->length);
    while (unit->stem_uses.count <= symbol.index)
        VEC_PUSH(unit->arena, &unit->stem_uses, 0);
    const uint32_t use = ++unit->stem_uses.items[symbol.index];
    const char *text = symbol_text(&unit->stems, symbol);
    stem->length = 0;
    buffer_text(stem, "cee");
    buffer_char(stem, text[0]);
    if (use != 1)
        buffer_decimal(stem, use);
    buffer_text(stem, text + 1);
    return buffer_string(stem);
}

const char *name_type(Unit *unit, TypeId type) {
    Buffer stem = start_stem(unit, 'T');
    add_type(&stem, unit->program, type);
    return finish_name(unit, &stem);
}

const char *name_clearer(Unit *unit, TypeId type) {
    Buffer stem = start_stem(unit, 'Z');
    add_type(&stem, unit->program, type);
    return finish_name(unit, &stem);
}

static void add_owner(Buffer *stem, Program *program, const Function *function, TypeListId arguments) {
    if (PRESENT(function->impl))
        add_type(stem, program, type_substitute(program, program_impl(program, function->impl)->target, arguments));
    else if (PRESENT(function->interface))
        add_type(stem, program, type_list(program, arguments).items[0]);
    else
        add_package(stem, program, &function->declaration);
}

static void add_function(Buffer *stem, const Program *program, const Function *function) {
    if (PRESENT(function->closure.enclosing))
        add_word(stem, program_text(program, program_function(program, function->closure.enclosing)->declaration.name));
    add_word(stem, function->role == ROLE_DROP_BLOCK ? "drop" : program_text(program, function->declaration.name));
}

const char *name_instance(Unit *unit, const Instance *instance) {
    Program *program = unit->program;
    if (!PRESENT(instance->callee.function)) {
        const Function *called = program_function(program, instance->dispatched.function);
        Buffer stem = start_stem(unit, called ? 'F' : 'D');
        add_type(&stem, program,
                 called ? type_list(program, instance->dispatched.arguments).items[0] : instance->dropped);
        if (called)
            add_word(&stem, program_text(program, called->declaration.name));
        return finish_name(unit, &stem);
    }
    const Function *function = program_function(program, instance->callee.function);
    const TypeList arguments = type_list(program, instance->callee.arguments);
    Buffer stem = start_stem(unit, 'F');
    add_owner(&stem, program, function, instance->callee.arguments);
    add_function(&stem, program, function);
    for (uint32_t i = function->inherited_generic_count; i < arguments.count; i++)
        add_type(&stem, program, arguments.items[i]);
    if (instance->is_unchecked)
        add_word(&stem, "unchecked");
    if (instance->discards_result)
        add_word(&stem, "discarded");
    if (PRESENT(instance->frame))
        add_word(&stem, "resume");
    if (PRESENT(instance->specialised_for)) {
        add_word(&stem, "for");
        add_function(&stem, program, program_function(program, instance->specialised_for));
    }
    return finish_name(unit, &stem);
}

const char *name_entry(Unit *unit, const char *instance_name) {
    Buffer stem = start_stem(unit, 'A');
    buffer_text(&stem, strchr(instance_name, '_'));
    return finish_name(unit, &stem);
}

const char *name_constant(Unit *unit, const Constant *constant) {
    Buffer stem = start_stem(unit, 'C');
    add_item(&stem, unit->program, &constant->declaration);
    return finish_name(unit, &stem);
}

const char *name_static(Unit *unit, const Static *record) {
    Buffer stem = start_stem(unit, 'S');
    add_item(&stem, unit->program, &record->declaration);
    return finish_name(unit, &stem);
}

const char *name_variant(Unit *unit, const Adt *adt, uint32_t variant) {
    Buffer stem = start_stem(unit, 'V');
    add_item(&stem, unit->program, &adt->declaration);
    add_word(&stem, program_text(unit->program, adt->variants.items[variant].name));
    return finish_name(unit, &stem);
}

bool looks_like_a_local(const char *name) {
    return (name[0] == 'v' || name[0] == 't') && name[1 + strspn(name + 1, "0123456789")] == '_';
}

const char *name_local_prefix(const Program *program) {
    bool would_hide = false;
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++)
        would_hide |= looks_like_a_local(program_text(program, program_function(program, id)->c.name));
    for (ConstantId id = {1}; id.index < program->constants.count; id.index++)
        would_hide |= looks_like_a_local(program_text(program, program_constant(program, id)->c_name));
    for (StaticId id = {1}; id.index < program->statics.count; id.index++)
        would_hide |= looks_like_a_local(program_text(program, program_static(program, id)->c_name));
    return would_hide ? "cee_" : "";
}

void write_field_name(Buffer *out, const Unit *unit, const Adt *adt, uint32_t field) {
    const Program *program = unit->program;
    if (adt->kind == ADT_IMPORTED) {
        INVARIANT(adt->variants.items[0].fields.items[field].is_used || is_always_asserted(unit, &adt->declaration));
        write_symbol(out, program, adt->variants.items[0].fields.items[field].c_name);
        return;
    }
    if (adt->c.layout != STRUCT_REPR_C || !unit->shows_field_names)
        buffer_text(out, "f_");
    if (adt->kind == ADT_ENUM)
        buffer_decimal(out, field);
    else
        write_symbol(out, program, adt->variants.items[0].fields.items[field].name);
}

void write_variant_name(Buffer *out, const Program *program, const Adt *adt, uint32_t variant) {
    buffer_text(out, "v_");
    write_symbol(out, program, adt->variants.items[variant].name);
}
