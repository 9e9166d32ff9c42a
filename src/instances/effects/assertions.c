// What the arguments of a `debugAssert` may not do through their calls and drops (§8): sleep, run code that cannot be
// seen, or change anything but what they were lent. The library is trusted to use raw pointers only on what it owns or
// is lent, except in cells and atomics.
#include "instances/effects/graph.h"

static bool is_in_assertion(const Function *function, Span span) {
    uint32_t low = 0, high = function->debug_assertions.count;
    while (low < high) { // They are in the order of their ends.
        const uint32_t middle = (low + high) / 2;
        if (function->debug_assertions.items[middle].end < span.end)
            low = middle + 1;
        else
            high = middle;
    }
    return low < function->debug_assertions.count && function->debug_assertions.items[low].start <= span.start;
}

// A pointer operation that stores, or that gives the means to.
static bool writes_through_pointer(const Program *program, const Function *callee) {
    const Type *first = callee->parameters.count ? type_get(program, callee->parameters.items[0].type) : NULL;
    const Type *result = type_get(program, callee->result);
    return callee->is_unsafe && program_package(program, &callee->declaration)->is_standard && first &&
           first->kind == TYPE_POINTER && first->is_mutable && result->kind != TYPE_POINTER &&
           (result->kind == TYPE_VOID || result->is_mutable || type_is_box(program, callee->result));
}

static bool has_shared_receiver(const Program *program, const Function *function) {
    return function->receiver == AST_RECEIVER_BORROW && PRESENT(function->impl) &&
           type_kind(program, program_impl(program, function->impl)->target) == TYPE_ADT;
}

static bool is_static_data(const NirBody *body, PlaceId place, const bool *holds_static) {
    return nir_place(body, place)->is_indirect && holds_static[nir_place(body, place)->root.index];
}

static bool changes_state(const Program *program, const NirBody *body, const NirStatement *statement,
                          const bool *holds_static) {
    const bool lends_mutably = nir_lends(statement->kind) && statement->borrow == BORROW_MUTABLE;
    if (statement->kind == NIR_CALL_INDIRECT || is_static_data(body, statement->destination, holds_static) ||
        (lends_mutably && is_static_data(body, statement->source, holds_static)))
        return true;
    if (statement->kind != NIR_CALL)
        return false;
    const Function *caller = program_function(program, body->function),
                   *callee = program_function(program, statement->callee.function);
    if (intrinsic_has(callee->intrinsic, TRAIT_CHANGES_ATOMIC))
        return true;
    if (!program_package(program, &caller->declaration)->is_relied_on)
        return callee->kind == FUNCTION_EXTERN || writes_through_pointer(program, callee);
    return has_shared_receiver(program, caller) && writes_through_pointer(program, callee);
}

static bool moves_from_outside(const Program *program, const NirBody *body, const NirStatement *statement) {
    const Function *function = program_function(program, body->function);
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const NirOperand *operand = nir_operand(body, statement, i);
        const NirLocal *root =
            operand->kind == OPERAND_MOVE ? nir_local(body, nir_place(body, operand->place)->root) : NULL;
        if (root && PRESENT(root->name) && !is_in_assertion(function, root->span))
            return true;
    }
    return false;
}

void find_changes(const Program *program, const NirBody *body, Summary *summary, Arena *scratch) {
    const Function *function = program_function(program, body->function);
    bool *holds_static = ARENA_ARRAY(scratch, bool, body->locals.count);
    FOR_EACH (const NirStatement, statement, body->statements) {
        if (statement->kind == NIR_STATIC_ADDRESS)
            holds_static[nir_place(body, statement->destination)->root.index] = true;
        const bool changes = changes_state(program, body, statement, holds_static);
        if (changes && summary->change.start == 0)
            summary->change = statement->span;
        if (summary->asserted_change.start == 0 && is_in_assertion(function, statement->span) &&
            (changes || moves_from_outside(program, body, statement)))
            summary->asserted_change = statement->span;
    }
}

// The library's own C functions are harmless unless they sleep.
static bool is_culprit(const EffectGraph *graph, const Node *node) {
    if (node->summary)
        return node->summary->change.start != 0;
    const Function *function = program_function(graph->program, node->target.callee.function);
    return !function || function->kind != FUNCTION_EXTERN ||
           !program_package(graph->program, &function->declaration)->is_relied_on ||
           (node->effects & ~(EFFECT_ALLOC | EFFECT_SPIN));
}

// By NodeId: the nearest culprit that it reaches, or none.
static NodeId *find_culprits(EffectGraph *graph) {
    NodeId *culprits = ARENA_ARRAY(&graph->arena, NodeId, graph->nodes.count);
    VEC(NodeId) queue = {0};
    for (NodeId id = {1}; id.index < graph->nodes.count; id.index++)
        if (is_culprit(graph, node_get(graph, id))) {
            culprits[id.index] = id;
            VEC_PUSH(&graph->arena, &queue, id);
        }
    for (uint32_t i = 0; i < queue.count; i++) {
        const NodeId reached = queue.items[i];
        for (uint32_t at = node_get(graph, reached)->first_use; at != 0; at = graph->uses.items[at].next) {
            const NodeId user = graph->uses.items[at].user;
            if (PRESENT(culprits[user.index]))
                continue;
            culprits[user.index] = culprits[reached.index];
            VEC_PUSH(&graph->arena, &queue, user);
        }
    }
    return culprits;
}

static void check_node(EffectGraph *graph, const Node *node, const NodeId *culprits) {
    const Function *function = program_function(graph->program, node->target.callee.function);
    if (!function || !node->summary || function->debug_assertions.count == 0)
        return;
    const Span own = node->summary->asserted_change;
    if (own.start != 0 && claim_blame(graph, own))
        diag_report(graph->diagnostics, DIAG_IMPURE_DEBUG_ASSERT, own,
                    "'debugAssert' may be left out, and this may move or change something outside it");
    for (uint32_t i = 0; i < node->summary->operations.count; i++) {
        const Operation *operation = &node->summary->operations.items[i];
        const NodeId culprit = culprits[node->targets[i].index];
        if (!operation_runs(operation) || !PRESENT(culprit) || !is_in_assertion(function, operation->span) ||
            !claim_blame(graph, operation->span))
            continue;
        Diagnostic *diagnostic = diag_report(graph->diagnostics, DIAG_IMPURE_DEBUG_ASSERT, operation->span,
                                             "'debugAssert' may be left out, and %s may change something outside it",
                                             describe_operation(graph, node, i));
        const Node *source = node_get(graph, culprit);
        const Function *guilty = program_function(graph->program, source->target.callee.function);
        if (guilty && source->summary && !program_package(graph->program, &guilty->declaration)->reports_at_caller)
            diag_note(diagnostic, source->summary->change, "it comes to this, in %s",
                      describe_function(graph, source->target.callee.function));
        diag_help(diagnostic, "bind the value to a local before the 'debugAssert'");
    }
}

void check_debug_assertions(EffectGraph *graph) {
    if (!graph->program->names_debug_assert)
        return;
    const NodeId *culprits = find_culprits(graph);
    for (NodeId id = {1}; id.index < graph->nodes.count; id.index++)
        check_node(graph, node_get(graph, id), culprits);
}
