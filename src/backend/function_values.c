// Function types in C, and the functions whose addresses have them (§29.5, §34.1, §36). Nothing is ever called through
// a pointer of another type than its own: where the types differ, a small static function stands in between.
#include "backend/unit.h"

// Without a typedef, so that the exports header has no names of its own to clash with another program's.
static const char *spell_c_function(Unit *unit, const Type *type) {
    Buffer out = {.arena = unit->arena};
    buffer_text(&out, "__typeof__(");
    write_foreign_type(&out, unit, type->inner);
    buffer_text(&out, "(*)(");
    const TypeList parameters = type_list(unit->program, type->arguments);
    for (uint32_t i = 0; i < parameters.count; i++) {
        buffer_text(&out, i == 0 ? "" : ", ");
        write_foreign_type(&out, unit, parameters.items[i]);
        out.length -= out.bytes[out.length - 1] == ' ';
    }
    buffer_text(&out, parameters.count == 0 ? "void))" : "))");
    return buffer_string(&out);
}

static const char *declare_function_type(Unit *unit, TypeId id) {
    const Type *type = type_get(unit->program, id);
    const char *name = name_type(unit, id);
    Buffer out = {.arena = unit->arena};
    write_type_before_name(&out, c_type(unit, type->inner));
    buffer_format(&out, "(*%s)(%s", name, type->form == FORM_CLOSURE ? "void *" : "");
    bool is_first = type->form != FORM_CLOSURE;
    const TypeList parameters = type_list(unit->program, type->arguments);
    FOR_EACH (const TypeId, parameter, parameters) {
        if (type_is_erased(unit->program, *parameter))
            continue;
        buffer_text(&out, is_first ? "" : ", ");
        buffer_text(&out, c_type(unit, *parameter));
        is_first = false;
    }
    buffer_format(&unit->types, "typedef %s%s);\n", buffer_string(&out), is_first ? "void" : "");
    return name;
}

// Types that differ only in their effect lists are one in C.
const char *spell_function_type(Unit *unit, TypeId id) {
    const Type *type = type_get(unit->program, id);
    if (type->effects != EFFECTS_UNKNOWN)
        return c_type(unit, type_function(unit->program, type->form, EFFECTS_UNKNOWN, type->arguments, type->inner));
    return type->form == FORM_C ? spell_c_function(unit, type) : declare_function_type(unit, id);
}

// Takes the captures out of the environment, and passes them after the arguments.
static void define_closure_code(Unit *unit, InstanceId instance, TypeId environment, const char *name) {
    Program *program = unit->program;
    const TypeList fields = type_fields(program, environment, 0);
    const Type *code = type_get(program, fields.items[0]);
    const TypeList parameters = type_list(program, code->arguments);
    Buffer head = {.arena = unit->arena}, arguments = {.arena = unit->arena};
    buffer_format(&head, "%sinline ", c_static_keyword(unit));
    write_type_before_name(&head, c_complete_type(unit, code->inner));
    buffer_format(&head, "%s(void *cee_closure", name);
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (type_is_erased(program, parameters.items[i]))
            continue;
        buffer_text(&head, ", ");
        write_type_before_name(&head, c_complete_type(unit, parameters.items[i]));
        buffer_format(&head, "cee_%u", i + 1);
        buffer_format(&arguments, "%scee_%u", arguments.length ? ", " : "", i + 1);
    }
    for (uint32_t i = 1; PRESENT(instance) && i < fields.count; i++)
        buffer_format(&arguments, "%scee_environment->f_capture%u", arguments.length ? ", " : "", i);
    const char *callee = PRESENT(instance) ? c_function(unit, instance) : "cee_environment->f_capture1";
    Buffer *out = &unit->functions;
    buffer_format(&unit->prototypes, "%s);\n", buffer_string(&head));
    buffer_format(out, "%s) {\n", buffer_string(&head));
    if (fields.count == 1)
        buffer_text(out, "    (void)cee_closure;\n");
    else
        buffer_format(out, "    const %s *cee_environment = cee_closure;\n", c_complete_type(unit, environment));
    buffer_format(out, "    %s%s(%s);\n}\n\n", type_is_erased(program, code->inner) ? "" : "return ", callee,
                  buffer_string(&arguments));
}

// The function that stands in between: a closure's code or, without an environment, a callback.
static const char *c_entry(Unit *unit, InstanceId instance, TypeId environment) {
    const uint64_t key = map_pair(instance.index, environment.index);
    const uint32_t known = map_get(&unit->entries_by_instance, key);
    if (known)
        return unit->entry_names.items[known - 1];
    const char *name = unit->shared && !PRESENT(environment)
                           ? unit->shared->callbacks[instance.index].name
                           : name_entry(unit, PRESENT(instance) ? c_function_for_c(unit, instance) : "_adapter");
    VEC_PUSH(unit->arena, &unit->entry_names, name);
    map_put(unit->arena, &unit->entries_by_instance, key, unit->entry_names.count);
    if (PRESENT(environment))
        define_closure_code(unit, instance, environment, name);
    else
        define_callback(unit, instance, name);
    return name;
}

const char *c_closure_code(Unit *unit, InstanceId instance, TypeId environment) {
    return c_entry(unit, instance, environment);
}

const char *c_callback(Unit *unit, InstanceId instance) {
    return c_entry(unit, instance, NO_TYPE);
}

bool has_callback(const Unit *unit, InstanceId instance) {
    return map_get(&unit->entries_by_instance, map_pair(instance.index, NO_TYPE.index)) != 0;
}

const char *c_function_address(Unit *unit, InstanceId instance, TypeId type) {
    const Function *function =
        program_function(unit->program, instances_get(unit->instances, instance)->callee.function);
    if (!type_is_c_function(unit->program, type) || function->kind == FUNCTION_EXTERN)
        return c_function(unit, instance);
    if (function->c.entry != C_ENTRY_EXPORT || PRESENT(function->c.condition.name))
        return c_callback(unit, instance);
    declare_export(unit, instance);
    return program_text(unit->program, function->c.name);
}
