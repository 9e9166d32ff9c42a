// CeeSafe names for C's. A name stays as it is unless it is a keyword, a built-in name, or taken: C has one name space
// for tags and another for the rest, as in `struct stat` and `stat()`, and CeeSafe has one. Then it gets a `_` more.
#include "cbind/bindings.h"

#include "check/check.h"
#include "support/text.h"
#include "syntax/token.h"

// The types that the output itself may name.
#define X(name, text, bits, is_signed) " " text
static const char OWN_TYPES[] = "f32 f64 never CChar CLong CULong CLongLong CULongLong Volatile" INTEGER_TYPES(X);
#undef X

const char *name_obstacle(const CUnit *unit, Symbol name) {
    const char *fault = check_c_name_fault(job_text(unit->job, name));
    if (fault)
        return arena_format(unit->job->arena, "its name %s", fault);
    return c_is_hidden_by_macro(unit, name) ? "a macro has its name" : NULL;
}

static bool is_keyword(const char *name) {
    for (int kind = FIRST_KEYWORD; kind < TOKEN_KIND_COUNT; kind++)
        if (strcmp(name, token_text((TokenKind)kind)) == 0)
            return true;
    return strcmp(name, "_") == 0;
}

static Symbol lengthen(Job *job, Arena *arena, Symbol name) {
    return intern_text(&job->names, arena_format(arena, "%s_", job_text(job, name)));
}

Symbol name_take(Job *job, Arena *arena, Map *taken, Symbol wanted) {
    while (is_keyword(job_text(job, wanted)) || map_get(taken, wanted.index))
        wanted = lengthen(job, arena, wanted);
    map_put(arena, taken, wanted.index, 1);
    return wanted;
}

typedef struct {
    const CUnit *unit;
    const Wishes *wishes;
    Map taken;
} Namer;

// A name that a `--with` file gives to the same sort of thing is free: the binding is then left to that file.
static bool is_free(const Namer *namer, const Binding *binding, Symbol name) {
    const char *text = job_text(namer->unit->job, name);
    return !map_get(&namer->taken, name.index) && !is_keyword(text) && !text_matches(text, OWN_TYPES) &&
           !check_is_reserved_name(text) &&
           !map_get(binding_is_type(binding) ? &namer->wishes->values : &namer->wishes->types, name.index);
}

static void name_binding(Namer *namer, Binding *binding, bool may_lengthen) {
    if (PRESENT(binding->name) || binding->translation.obstacle)
        return;
    Symbol name = binding->c_name;
    while (may_lengthen && !is_free(namer, binding, name))
        name = lengthen(namer->unit->job, namer->unit->arena, name);
    if (!is_free(namer, binding, name))
        return;
    binding->name = name;
    map_put(namer->unit->arena, &namer->taken, name.index, 1);
}

// The types come first in the list, so they keep their names.
void name_bindings(const CUnit *unit, const Wishes *wishes, Bindings *bindings) {
    Namer namer = {.unit = unit, .wishes = wishes};
    FOR_EACH (Binding, binding, bindings->list)
        name_binding(&namer, binding, false);
    FOR_EACH (Binding, binding, bindings->list)
        name_binding(&namer, binding, true);
}
