// Making HIR nodes, and the facts about them that need no other stage.
#include "hir/hir.h"

void hir_init(HirBody *body, Arena *arena, FunctionId function) {
    enum { FIRST_NODES = 128 };
    *body = (HirBody){.arena = arena, .function = function};
    VEC_RESERVE(arena, &body->nodes, FIRST_NODES);
    VEC_PUSH(arena, &body->nodes, (HirNode){.kind = HIR_ERROR, .type = TY(ERROR)});
    VEC_PUSH(arena, &body->patterns, (HirPattern){0});
    VEC_PUSH(arena, &body->locals, (HirLocal){0});
}

// An absent child is node 0, which has none.
static bool acts(const HirBody *body, HirId id) {
    return hir_node(body, id)->has_effects;
}

static bool acts_or_moves(const HirBody *body, Program *program, HirId id) {
    const HirNode *node = hir_node(body, id);
    return node->has_effects || (hir_kind_is_place(node->kind) && !type_is_copy(program, node->type));
}

static bool any_acts_or_moves(const HirBody *body, Program *program, HirList values) {
    FOR_EACH (const HirId, value, values)
        if (acts_or_moves(body, program, *value))
            return true;
    return false;
}

static bool has_effects(const HirBody *body, Program *program, const HirNode *node) {
    switch (node->kind) {
    case HIR_ERROR:
    case HIR_UNIT:
    case HIR_INT:
    case HIR_TEXT:
    case HIR_EMPTY_SLICE:
    case HIR_FUNCTION_ADDRESS:
    case HIR_LOCAL:
    case HIR_CONSTANT:
    case HIR_STATIC_ADDRESS:
    case HIR_PANIC:
        return false;
    case HIR_FIELD:
        return acts(body, node->field.base);
    case HIR_DEREF:
    case HIR_CONTENTS:
    case HIR_LENGTH:
    case HIR_REPEAT:
        return acts(body, node->operand);
    case HIR_INDEX:
    case HIR_UNARY:
    case HIR_BINARY:
    case HIR_AND:
    case HIR_OR:
        return acts(body, node->binary.left) || acts(body, node->binary.right);
    case HIR_BORROW:
        return acts(body, node->borrow.place) || (node->borrow.is_mutable && node->borrow.phase == PHASE_AT_ONCE);
    case HIR_SLICE:
        return acts(body, node->slice.base) || acts(body, node->slice.low) || acts(body, node->slice.high) ||
               (node->slice.is_mutable && node->slice.phase == PHASE_AT_ONCE);
    case HIR_CAST:
        return acts(body, node->cast.operand);
    case HIR_STRUCT:
        FOR_EACH (const HirFieldValue, field, node->structure)
            if (acts_or_moves(body, program, field->value))
                return true;
        return false;
    case HIR_VARIANT:
        return any_acts_or_moves(body, program, node->variant.payloads);
    case HIR_ARRAY:
        return any_acts_or_moves(body, program, node->list);
    default:
        return true; // Calls, moves, and whatever holds a statement or a pattern.
    }
}

HirId hir_add(HirBody *body, Program *program, const HirNode *node) {
    const bool is_active = has_effects(body, program, node);
    VEC_PUSH(body->arena, &body->nodes, *node);
    VEC_LAST(&body->nodes).has_effects = is_active;
    return (HirId){body->nodes.count - 1};
}

HirPatternId hir_add_pattern(HirBody *body, const HirPattern *pattern) {
    const HirPattern added = *pattern;
    VEC_PUSH(body->arena, &body->patterns, added);
    return (HirPatternId){body->patterns.count - 1};
}

HirLocalId hir_add_local(HirBody *body, HirLocal local) {
    VEC_PUSH(body->arena, &body->locals, local);
    return (HirLocalId){body->locals.count - 1};
}

HirPatternList hir_pattern_parts(const HirBody *body, HirPatternId id) {
    HirPattern *pattern = &body->patterns.items[id.index];
    switch (pattern->kind) {
    case HIR_PATTERN_ANY:
    case HIR_PATTERN_RANGE:
    case HIR_PATTERN_TEXT:
        break;
    case HIR_PATTERN_BINDING:
        return (HirPatternList){&pattern->binding.inner, PRESENT(pattern->binding.inner)};
    case HIR_PATTERN_VARIANT:
    case HIR_PATTERN_STRUCT:
        return pattern->fields.patterns;
    case HIR_PATTERN_SLICE:
        return pattern->slice.elements;
    case HIR_PATTERN_DEREF:
        return (HirPatternList){&pattern->referent, 1};
    case HIR_PATTERN_OR:
        return pattern->alternatives;
    }
    return (HirPatternList){0};
}

bool hir_pattern_is_irrefutable(const HirBody *body, HirPatternId id) {
    const HirPatternKind kind = hir_pattern(body, id)->kind;
    if (kind != HIR_PATTERN_ANY && kind != HIR_PATTERN_BINDING && kind != HIR_PATTERN_STRUCT &&
        kind != HIR_PATTERN_DEREF)
        return false;
    const HirPatternList parts = hir_pattern_parts(body, id);
    FOR_EACH (const HirPatternId, part, parts)
        if (!hir_pattern_is_irrefutable(body, *part))
            return false;
    return true;
}

bool hir_pattern_binds(const HirBody *body, HirPatternId id) {
    const HirPattern *pattern = hir_pattern(body, id);
    if (pattern->consumes || pattern->kind == HIR_PATTERN_BINDING ||
        (pattern->kind == HIR_PATTERN_SLICE && PRESENT(pattern->slice.rest)))
        return true;
    const HirPatternList parts = hir_pattern_parts(body, id);
    FOR_EACH (const HirPatternId, part, parts)
        if (hir_pattern_binds(body, *part))
            return true;
    return false;
}

uint32_t hir_pattern_ways(const HirBody *body, HirPatternId id, bool tries_every_alternative) {
    const bool is_choice = hir_pattern(body, id)->kind == HIR_PATTERN_OR;
    if (is_choice && !tries_every_alternative && !hir_pattern_binds(body, id))
        return 1;
    uint64_t ways = !is_choice;
    const HirPatternList parts = hir_pattern_parts(body, id);
    FOR_EACH (const HirPatternId, part, parts) {
        const uint32_t own = hir_pattern_ways(body, *part, tries_every_alternative);
        ways = is_choice ? ways + own : ways * own;
        if (ways > HIR_MOST_PATTERN_WAYS)
            return HIR_MOST_PATTERN_WAYS + 1;
    }
    return (uint32_t)ways;
}

const char *panic_kind_name(PanicKind kind) {
    switch (kind) {
#define X(name, ...)   \
    case PANIC_##name: \
        return #name;
        PANIC_KINDS(X)
#undef X
    }
    UNREACHABLE();
}

const char *panic_reason(PanicKind kind) {
    static const char *const reasons[] = {
#define X(name, number, reason) [number] = (reason),
        PANIC_KINDS(X)
#undef X
    };
    return reasons[kind];
}
