// Checks region parameters and their bounds (§25.1, §25.8). Regions are erased from types and have no records in the
// Program, so these checks work on the syntax tree.
#include "check/decl/decl.h"

enum { NO_REGION = UINT16_MAX };

Symbol bare_name(const Checker *checker, AstTypeId id) {
    const AstType *type = ast_type(checker->ast, id);
    const bool is_bare =
        type->kind == AST_TYPE_NAMED && type->named.path.count == 1 && type->named.arguments.count == 0;
    return is_bare ? type->named.path.items[0].symbol : (Symbol){0};
}

static uint32_t find_region(AstGenericList list, Symbol name) {
    for (uint32_t i = 0; i < list.count; i++)
        if (list.items[i].kind == AST_GENERIC_REGION && SAME(list.items[i].name.symbol, name))
            return i;
    return NO_REGION;
}

bool is_region_in_scope(const Checker *checker, const Scope *scope, Symbol name) {
    return SAME(name, checker->declarations->static_name) || find_region(scope->outer_regions, name) != NO_REGION ||
           find_region(scope->own_regions, name) != NO_REGION;
}

static bool is_among(const Checker *checker, AstTypeList bounds, Symbol name) {
    FOR_EACH (const AstTypeId, bound, bounds)
        if (SAME(bare_name(checker, *bound), name))
            return true;
    return false;
}

// A depth-first walk along the bounds, which meets a cycle as a region still being resolved.
static void visit_region(Checker *checker, const Scope *scope, AstGenericList written, uint32_t at,
                         Progress *progress) {
    const AstTypeList bounds = written.items[at].bounds;
    progress[at] = RESOLVING;
    for (uint32_t i = 0; i < bounds.count; i++) {
        const Symbol name = bare_name(checker, bounds.items[i]);
        const uint32_t next = find_region(written, name);
        const char *fault = NULL;
        if (SAME(name, checker->declarations->static_name) || !is_region_in_scope(checker, scope, name))
            fault = "a region's bound names another region parameter in scope";
        else if (is_among(checker, (AstTypeList){bounds.items, i}, name))
            fault = "this bound is written twice";
        else if (next != NO_REGION && progress[next] == RESOLVING)
            fault = "this bound makes a region outlive itself";
        else if (next != NO_REGION && progress[next] == UNRESOLVED)
            visit_region(checker, scope, written, next, progress);
        if (fault) {
            REPORT(checker, DIAG_BAD_REGION, type_span(checker, bounds.items[i]), "%s", fault);
            break;
        }
    }
    progress[at] = RESOLVED;
}

void check_region_bounds(Checker *checker, const Scope *scope, AstGenericList written) {
    if (count_regions(written) == 0)
        return;
    Progress *progress = ARENA_ARRAY(checker->program->arena, Progress, written.count);
    for (uint32_t i = 0; i < written.count; i++)
        if (written.items[i].kind == AST_GENERIC_REGION && progress[i] == UNRESOLVED)
            visit_region(checker, scope, written, i, progress);
}

// A bound that names no region of its list has been reported, and is left out.
static bool restates(const Checker *checker, AstGenericList one, AstGenericList other) {
    for (uint32_t i = 0; i < one.count; i++) {
        FOR_EACH (const AstTypeId, bound, one.items[i].bounds) {
            const uint32_t at = find_region(one, bare_name(checker, *bound));
            if (one.items[i].kind == AST_GENERIC_REGION && at != NO_REGION &&
                !is_among(checker, other.items[i].bounds, other.items[at].name.symbol))
                return false;
        }
    }
    return true;
}

bool have_same_region_bounds(const Checker *checker, AstGenericList one, AstGenericList other) {
    return one.count == other.count && restates(checker, one, other) && restates(checker, other, one);
}
