// Makes a CosmoOS module release its object caches when it is unloaded: after its `shutdown`, or after an `init` that
// fails.
//
// The kernel's own build tells ceesafec nothing about the module, and calls the exports directly. So the entry points
// are recognised by their names, and a module's build by the macro that the kernel defines for it.
#include "backend/unit.h"
#include "support/text.h"

#define INIT_SUFFIX "_module_init"
#define SHUTDOWN_SUFFIX "_module_shutdown"

// Whether `name` ends with `suffix`, and the program also exports it with `other` in place of that.
static bool has_partner(const Unit *unit, const char *name, const char *suffix, const char *other) {
    if (!text_ends(name, suffix))
        return false;
    const char *partner = arena_format(unit->arena, "%.*s%s", (int)(strlen(name) - strlen(suffix)), name, other);
    FOR_EACH (const InstanceId, root, unit->instances->roots) {
        const Function *function =
            program_function(unit->program, instances_get(unit->instances, *root)->callee.function);
        if (function->c.entry == C_ENTRY_EXPORT && symbol_is(unit->program->interner, function->c.name, partner))
            return true;
    }
    return false;
}

ModuleRole unloading_role(const Unit *unit, const Function *export) {
    if (!PRESENT(unit->instances->close_caches) || export->parameters.count != 0)
        return MODULE_NONE;
    const char *name = program_text(unit->program, export->c.name);
    if (SAME(export->result, TY(I32)) && has_partner(unit, name, INIT_SUFFIX, SHUTDOWN_SUFFIX))
        return MODULE_INIT;
    if (SAME(export->result, TY(VOID)) && has_partner(unit, name, SHUTDOWN_SUFFIX, INIT_SUFFIX))
        return MODULE_SHUTDOWN;
    return MODULE_NONE;
}

void write_unloading(Buffer *out, Unit *unit, ModuleRole role) {
    if (role == MODULE_NONE)
        return;
    INVARIANT(!instances_get(unit->instances, unit->instances->close_caches)->reports_caller);
    const char *is_module = c_condition(unit, intern_text(unit->program->interner, "COSMO_MODULE_BUILD"));
    const char *close = c_function(unit, unit->instances->close_caches);
    if (role == MODULE_INIT)
        buffer_format(out, "    if (%s && cee_status != 0)\n        %s();\n    return cee_status;\n", is_module, close);
    else
        buffer_format(out, "    if (%s)\n        %s();\n", is_module, close);
}
