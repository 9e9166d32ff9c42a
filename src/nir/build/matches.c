// `match`, `is`, `let` with a pattern, and the unwrapping operators (§15.2, §15.4, §17).
//
// A match is a list of rows, one for each way that an arm can match. A run of rows that each begin with one variant or
// one integer is entered by a switch, and a row of it that fails goes to the run's next row for the same value. The
// arms are exhaustive, so a row with nowhere to fail to tests nothing more.
#include "nir/build/builder.h"

typedef struct {
    HirPatternId pattern; // The arm's, or one of its alternatives.
    uint32_t arm;
    bool has_key;
    uint64_t key;
    BlockId entry, otherwise;
} Row;

typedef struct {
    const HirNode *node;
    PlaceId scrutinee;
    PlaceId holder; // In a consuming match, the temporary that the scrutinee moves to.
    Span span;      // Of the scrutinee.
    VEC(Row) rows;
} Match;

static void add_rows(Builder *builder, Match *match, uint32_t arm, HirPatternId id) {
    const HirPattern *pattern = hir_pattern(builder->hir, id);
    if (pattern->kind == HIR_PATTERN_OR) {
        FOR_EACH (const HirPatternId, alternative, pattern->alternatives)
            add_rows(builder, match, arm, *alternative);
        return;
    }
    const bool is_variant = pattern->kind == HIR_PATTERN_VARIANT;
    const Row row = {
        .pattern = id,
        .arm = arm,
        .has_key = is_variant || (pattern->kind == HIR_PATTERN_RANGE && pattern->range.low == pattern->range.high),
        .key = is_variant ? pattern->fields.variant : pattern->range.low,
        .entry = new_block(builder),
    };
    VEC_PUSH(builder->arena, &match->rows, row);
}

// Writes the switch into the run of rows that starts at `first`, and says where each of them fails to.
static void dispatch(Builder *builder, Match *match, uint32_t first) {
    Row *rows = match->rows.items;
    uint32_t end = first;
    while (end < match->rows.count && rows[end].has_key)
        end++;
    const BlockId after_run = end < match->rows.count ? rows[end].entry : NO_BLOCK;
    Map last_with_key = {0};
    NirEdge *edges = ARENA_ARRAY(builder->arena, NirEdge, end - first + 1);
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++) {
        const uint32_t earlier = map_get(&last_with_key, rows[i].key);
        if (earlier != 0)
            rows[earlier - 1].otherwise = rows[i].entry;
        else
            edges[count++] = (NirEdge){rows[i].key, rows[i].entry};
        rows[i].otherwise = after_run;
        map_put(builder->arena, &last_with_key, rows[i].key, i + 1);
    }
    const bool is_enum = shape_at(builder, match->scrutinee)->kind == TYPE_ADT;
    const bool is_complete =
        is_enum ? count == type_adt_of(builder->program, type_at(builder, match->scrutinee))->variants.count
                : count == 2 && SAME(type_at(builder, match->scrutinee), TY(BOOL));
    if (PRESENT(after_run) && !is_complete)
        edges[count++].target = after_run;
    switch_on(builder,
              is_enum ? emit_tag(builder, match->scrutinee, match->span)
                      : copy_of(builder, match->scrutinee, match->span),
              edges, count);
}

// A row without a key fails to whatever follows it: the next row, or the switch into the next run.
static void enter_row(Builder *builder, Match *match, uint32_t index) {
    Row *row = &match->rows.items[index];
    const bool follows_run = index != 0 && row[-1].has_key;
    if (index != 0 && !follows_run)
        enter(builder, row[-1].otherwise);
    if (row->has_key && !follows_run)
        dispatch(builder, match, index);
    if (row->has_key || follows_run)
        enter(builder, row->entry);
    if (!row->has_key && index + 1 < match->rows.count)
        row->otherwise = new_block(builder);
}

// The scrutinee is lent for the guard, and so is each reference on the way to it that the guard could replace.
static void lower_guard(Builder *builder, const Match *match, const Row *row, HirId guard, BlockId otherwise) {
    VEC(PlaceId) loans = {0};
    const bool is_view = shape_at(builder, match->scrutinee)->kind == TYPE_REFERENCE;
    for (PlaceId at = is_view ? referent_of(builder, match->scrutinee) : match->scrutinee, inner = NO_PLACE;
         PRESENT(at); inner = at, at = nir_place(builder->nir, at)->base) {
        if (PRESENT(inner) && (nir_place(builder->nir, inner)->kind != PLACE_DEREF || !can_be_repointed(builder, at)))
            continue;
        const PlaceId loan = emit_borrow(builder, at, BORROW_GUARD, match->span);
        VEC_PUSH(builder->arena, &loans, loan);
    }
    alias_bindings(builder, row->pattern, match->scrutinee);
    const Span span = node_of(builder, guard)->span;
    const uint32_t depth = scope_depth(builder);
    const PlaceId holds = new_temporary(builder, TY(BOOL), span);
    lower_into(builder, holds, guard);
    end_scope(builder, depth, end_of(span));
    FOR_EACH (const PlaceId, loan, loans)
        emit_on_operand(builder, NIR_KEEP_ALIVE, copy_of(builder, *loan, span));
    if (!PRESENT(otherwise))
        return;
    const BlockId passed = new_block(builder);
    branch(builder, copy_of(builder, holds, span), passed, otherwise);
    enter(builder, passed);
}

static void lower_row(Builder *builder, const Match *match, const Row *row, PatternLocals *locals, BlockId body) {
    const HirId guard = match->node->match.arms.items[row->arm].guard;
    const bool tries_every_alternative = node_of(builder, guard)->has_effects;
    first_way(builder, row->pattern, tries_every_alternative);
    for (uint32_t ways = hir_pattern_ways(builder->hir, row->pattern, tries_every_alternative); ways != 0; ways--) {
        const BlockId otherwise = ways == 1 ? row->otherwise : new_block(builder);
        (row->has_key ? test_inside : test_pattern)(builder, row->pattern, match->scrutinee, otherwise);
        if (PRESENT(guard))
            lower_guard(builder, match, row, guard, otherwise);
        const bool is_consumed = PRESENT(match->holder);
        if (is_consumed && !SAME(match->holder, match->scrutinee))
            emit_use(builder, match->holder, move_of(builder, match->scrutinee, match->span));
        bind_pattern(builder, locals, row->pattern, is_consumed ? match->holder : match->scrutinee, is_consumed);
        jump(builder, body);
        if (next_way(builder, row->pattern))
            enter(builder, otherwise);
    }
}

// A guard may still read the scrutinee, so with guards it moves only when an arm has been chosen.
static Match start_match(Builder *builder, const HirNode *node) {
    bool consumes = false;
    bool has_guard = false;
    FOR_EACH (const HirArm, arm, node->match.arms) {
        consumes |= hir_pattern(builder->hir, arm->pattern)->consumes;
        has_guard |= PRESENT(arm->guard);
    }
    const HirNode *scrutinee = node_of(builder, node->match.scrutinee);
    Match match = {.node = node, .span = scrutinee->span};
    if (consumes && !(has_guard && hir_kind_is_place(scrutinee->kind))) {
        match.scrutinee = match.holder = lower_to_temporary(builder, node->match.scrutinee);
        return match;
    }
    match.scrutinee = lower_place(builder, node->match.scrutinee, has_guard ? HELD : USED_AT_ONCE);
    if (consumes) {
        match.holder = new_temporary(builder, scrutinee->type, match.span);
        start_storage(builder, match.holder);
        schedule_end(builder, match.holder, UNTIL_STATEMENT_ENDS);
    }
    return match;
}

void lower_match(Builder *builder, PlaceId destination, const HirNode *node) {
    Match match = start_match(builder, node);
    for (uint32_t i = 0; i < node->match.arms.count; i++)
        add_rows(builder, &match, i, node->match.arms.items[i].pattern);
    if (match.rows.count == 0) {
        emit_tag(builder, match.scrutinee, match.span); // An enum without variants.
        emit_on_place(builder, NIR_UNREACHABLE, NO_PLACE, match.span);
    }
    const BlockId join = new_block(builder);
    for (uint32_t i = 0; i < match.rows.count;) {
        const uint32_t arm_index = match.rows.items[i].arm;
        const HirArm *arm = &node->match.arms.items[arm_index];
        PatternLocals locals = declare_bindings(builder, arm->pattern, match.span);
        const BlockId body = new_block(builder);
        for (; i < match.rows.count && match.rows.items[i].arm == arm_index; i++) {
            enter_row(builder, &match, i);
            lower_row(builder, &match, &match.rows.items[i], &locals, body);
        }
        enter(builder, body);
        const uint32_t depth = scope_depth(builder);
        schedule_bindings(builder, &locals, UNTIL_SCOPE_ENDS);
        lower_into(builder, destination, arm->body);
        end_scope(builder, depth, end_of(node_of(builder, arm->body)->span));
        jump(builder, join);
    }
    enter(builder, join);
}

// Goes on where the pattern matches, with its names bound.
void lower_test(Builder *builder, const HirNode *test, PlaceId scrutinee, Exit otherwise, Extent extent) {
    const HirPatternId pattern = test->test.pattern;
    const Span span = node_of(builder, test->test.scrutinee)->span;
    PatternLocals locals = declare_bindings(builder, pattern, span);
    const BlockId matched = new_block(builder);
    first_way(builder, pattern, false);
    do {
        const BlockId next = new_block(builder);
        test_pattern(builder, pattern, scrutinee, next);
        bind_pattern(builder, &locals, pattern, scrutinee, hir_pattern(builder->hir, pattern)->consumes);
        jump(builder, matched);
        enter(builder, next);
    } while (next_way(builder, pattern));
    leave(builder, otherwise, end_of(span));
    enter(builder, matched);
    schedule_bindings(builder, &locals, extent);
}

// Moves the one payload of a variant, if there is a destination for it, and ends the value without destroying it.
void take_payload(Builder *builder, PlaceId destination, PlaceId value, uint32_t variant, Span span) {
    if (PRESENT(destination) && has_value(type_at(builder, destination)))
        emit_use(builder, destination, copy_of(builder, payload_of(builder, value, variant, 0), span));
    if (!type_is_copy(builder->program, type_at(builder, value)))
        emit_on_operand(builder, NIR_FORGET, move_of(builder, value, span));
}

void lower_unwrap(Builder *builder, PlaceId destination, const HirNode *node) {
    const Span span = node_of(builder, node->unwrap.operand)->span;
    const NirOperand operand = lower_operand(builder, node->unwrap.operand, USED_AT_ONCE);
    const PlaceId value = operand.place;
    const uint32_t success = type_is_optional(builder->program, operand.type) ? VARIANT_SOME : VARIANT_OK;
    const BlockId succeeded = new_block(builder);
    const BlockId join = new_block(builder);
    const NirOperand tag = emit_tag(builder, value, span);
    go_on_if(builder, OP_NE, tag, integer_operand(tag.type, success, span), succeeded);

    const uint32_t depth = scope_depth(builder);
    const PlaceId failure = PRESENT(node->unwrap.failure) ? new_variable(builder, node->unwrap.failure) : NO_PLACE;
    if (PRESENT(failure))
        start_storage(builder, failure);
    if (node_of(builder, node->unwrap.otherwise)->kind != HIR_PANIC)
        take_payload(builder, failure, value, VARIANT_ERR, span);
    if (PRESENT(failure))
        schedule_end(builder, failure, UNTIL_SCOPE_ENDS);
    lower_into(builder, destination, node->unwrap.otherwise);
    end_scope(builder, depth, end_of(node->span));
    jump(builder, join);

    enter(builder, succeeded);
    if (node->unwrap.keeps_wrapper)
        emit_use(builder, destination, operand);
    else
        take_payload(builder, destination, value, success, span);
    jump(builder, join);
    enter(builder, join);
}
