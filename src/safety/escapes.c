// Holds a body to its signature (§13.5, §25.6): a loan reaches the result, or is stored through a parameter, only
// where the function has a flow for it.
#include "safety/batch.h"

typedef struct {
    Analysis *analysis;
    const LoanGraph *graph;
    const LoanBatch *batch;
    const Function *function;
    Writability *types;
} EscapeChecker;

static LocalId root_of(const EscapeChecker *checker, const Loan *loan) {
    return nir_place(checker->analysis->body, loan->place)->root;
}

static const Flow *find_flow(const EscapeChecker *checker, const Loan *stand_in, int32_t to) {
    FOR_EACH (const Flow, flow, checker->function->flows)
        if (flow->to == to && SAME(nir_parameter(flow->from), root_of(checker, stand_in)))
            return flow;
    return NULL;
}

// Whether a store through the local may be one through the parameter.
static bool may_point_into(const EscapeChecker *checker, LocalId local, LocalId parameter) {
    const LoanGraph *graph = checker->graph;
    const NodeId goal = sink_of(graph->locals[parameter.index].all);
    Arena scratch = {0};
    VEC(NodeId) stack = {0};
    Map seen = {0};
    VEC_PUSH(&scratch, &stack, sink_of(graph->locals[local.index].all));
    while (stack.count != 0 && !SAME(VEC_LAST(&stack), goal)) {
        const NodeId node = VEC_POP(&stack);
        if (!is_sink(node) || map_get(&seen, node.index))
            continue;
        map_put(&scratch, &seen, node.index, 1);
        for (EdgeId id = graph->nodes.items[node.index].first_edge; PRESENT(id); id = graph->edges.items[id.index].next)
            VEC_PUSH(&scratch, &stack, graph->edges.items[id.index].to);
    }
    arena_free(&scratch);
    return stack.count != 0;
}

// The caller takes it that a writable reference is not put behind another of the same argument, nor made into a plain
// one beside a writable one.
static bool is_hidden_from_caller(const EscapeChecker *checker, const Loan *loan, int32_t to, bool is_plain) {
    if (!loan_is_stand_in(loan) || !loan->is_writable)
        return false;
    const LocalId root = root_of(checker, loan);
    if (to != FLOW_TO_RESULT && SAME(root, nir_parameter((uint32_t)to)))
        return is_plain || nests_inside(checker->types, nir_local(checker->analysis->body, root)->type);
    if (!is_plain)
        return false;
    const Flow *flow = find_flow(checker, loan, to);
    return flow && flow_stays_writable(checker->types, checker->function, flow);
}

// `to` is as in a Flow. A reborrow is judged by the loans of its reference, which go wherever it goes, except that a
// parameter may not be made to refer to itself.
static bool may_escape(const EscapeChecker *checker, const Loan *loan, int32_t to) {
    const LocalId root = root_of(checker, loan);
    if (!loan_is_stand_in(loan))
        return nir_place(checker->analysis->body, loan->place)->is_indirect &&
               (to == FLOW_TO_RESULT || !may_point_into(checker, root, nir_parameter((uint32_t)to)));
    if (to != FLOW_TO_RESULT && SAME(root, nir_parameter((uint32_t)to)))
        return loan->kind == LOAN_IN_ARGUMENT;
    const Flow *flow = find_flow(checker, loan, to);
    return flow && (loan->kind == LOAN_IN_ARGUMENT || !flow->is_deep);
}

static Span span_of(const EscapeChecker *checker, uint32_t statement) {
    return checker->analysis->body->statements.items[statement].span;
}

static const char *root_name(const EscapeChecker *checker, LocalId local) {
    return describe_place(checker->analysis, nir_local(checker->analysis->body, local)->place);
}

static void note_origin(const EscapeChecker *checker, Diagnostic *diagnostic, const Loan *loan) {
    const LocalId root = root_of(checker, loan);
    if (loan_is_stand_in(loan)) {
        diag_note(diagnostic, nir_local(checker->analysis->body, root)->span, "the borrow comes from here");
        return;
    }
    const Span span = span_of(checker, loan->statement);
    if (span.start != diagnostic->span.start)
        diag_note(diagnostic, span, "%s is borrowed here", describe_place(checker->analysis, loan->place));
    const NirLocal *local = nir_local(checker->analysis->body, root);
    if (PRESENT(local->name) && !nir_place(checker->analysis->body, loan->place)->is_indirect)
        diag_note(diagnostic, local->span, "%s ends when the function returns", root_name(checker, root));
}

static void report_return(const EscapeChecker *checker, const Loan *loan, Span span) {
    Analysis *analysis = checker->analysis;
    const char *name = root_name(checker, root_of(checker, loan));
    if (!claim_span(analysis, span))
        return;
    Diagnostic *diagnostic = NULL;
    if (!loan_is_stand_in(loan)) {
        diagnostic = diag_report(analysis->diagnostics, DIAG_RETURNS_LOCAL, span,
                                 "cannot return a borrow of %s, which belongs to this function", name);
    } else if (may_escape(checker, loan, FLOW_TO_RESULT)) {
        diagnostic =
            diag_report(analysis->diagnostics, DIAG_RETURN_SOURCE, span,
                        "the result may take a 'borrow mut' from %s whole, but not borrow a part through it", name);
    } else if (find_flow(checker, loan, FLOW_TO_RESULT)) {
        diagnostic = diag_report(analysis->diagnostics, DIAG_RETURN_SOURCE, span,
                                 "the result borrows from %s itself, but may hold only what %s holds", name, name);
    } else {
        diagnostic = diag_report(analysis->diagnostics, DIAG_RETURN_SOURCE, span,
                                 "the result borrows from %s, which is not one of its sources", name);
    }
    note_origin(checker, diagnostic, loan);
    if (loan_is_stand_in(loan) && PRESENT(checker->function->implements))
        diag_note(diagnostic, program_function(analysis->program, checker->function->implements)->declaration.span,
                  "the interface decides what the result may borrow from");
    else if (loan_is_stand_in(loan) && PRESENT(checker->function->enclosing))
        diag_help(diagnostic, "a closure's result may borrow from its parameters, and not from what it captures");
    else if (loan_is_stand_in(loan))
        diag_help(diagnostic, "name %s as a source of the result, or give the two one region", name);
}

// Each statement that writes the loan to the result is a fault of its own.
static void report_returns(const EscapeChecker *checker, uint32_t loan) {
    const LoanGraph *graph = checker->graph;
    const Holder result = graph->locals[NIR_RESULT.index];
    FOR_EACH (const NodeId, node, checker->batch->reached) {
        if (!(checker->batch->held[node->index] & bit_of(loan)) || SAME(*node, result.inner))
            continue;
        for (EdgeId id = graph->nodes.items[node->index].first_edge; PRESENT(id);) {
            const Edge *edge = &graph->edges.items[id.index];
            if (SAME(edge->to, result.all) && !is_sink(*node))
                report_return(checker, &checker->batch->loans[loan], span_of(checker, edge->statement));
            id = edge->next;
        }
    }
}

// The last store on a shortest way from the loan to `sink`.
static const Edge *find_store(const EscapeChecker *checker, uint32_t loan, NodeId sink) {
    typedef struct {
        NodeId node;
        const Edge *store;
    } Visit;
    const LoanGraph *graph = checker->graph;
    Arena scratch = {0};
    VEC(Visit) queue = {0};
    Map seen = {0};
    VEC_PUSH(&scratch, &queue, (Visit){checker->batch->loans[loan].node, NULL});
    uint32_t next = 0;
    for (; !SAME(queue.items[next].node, sink); next++) {
        const Visit visit = queue.items[next];
        for (EdgeId id = graph->nodes.items[visit.node.index].first_edge; PRESENT(id);) {
            const Edge *edge = &graph->edges.items[id.index];
            if (batch_passing(checker->batch, visit.node, edge) & bit_of(loan) && !map_get(&seen, edge->to.index)) {
                map_put(&scratch, &seen, edge->to.index, 1);
                VEC_PUSH(&scratch, &queue, (Visit){edge->to, edge->is_store ? edge : visit.store});
            }
            id = edge->next;
        }
    }
    const Edge *store = queue.items[next].store;
    arena_free(&scratch);
    return store;
}

static void report_store(const EscapeChecker *checker, uint32_t index, LocalId target, NodeId sink) {
    Analysis *analysis = checker->analysis;
    const Loan *loan = &checker->batch->loans[index];
    const Edge *store = find_store(checker, index, sink);
    const Span span = span_of(checker, store->statement);
    if (!claim_span(analysis, span))
        return;
    const LocalId root = root_of(checker, loan);
    Diagnostic *diagnostic = diag_report(
        analysis->diagnostics, DIAG_STORE_WITHOUT_FLOW, span, "cannot store a borrow %s %s through %s",
        loan->kind == LOAN_IN_ARGUMENT ? "held by" : "of", root_name(checker, root), root_name(checker, target));
    if (store->is_rearranging)
        diag_label(diagnostic, "one value here holds both that borrow and a 'borrow mut' it could be stored through");
    else
        diag_label(diagnostic, "the caller would keep it without knowing");
    note_origin(checker, diagnostic, loan);
    if (loan_is_stand_in(loan) && !SAME(root, target) && !PRESENT(checker->function->enclosing))
        diag_help(diagnostic, "declare a region, and write it in the types of both parameters");
}

// A reborrow is judged by the loans of its reference, as above; one of static data has none.
static Bits check_static_stores(const EscapeChecker *checker) {
    Analysis *analysis = checker->analysis;
    const NodeId sink = sink_of(checker->graph->statics);
    Bits refused = 0;
    for (Bits left = checker->batch->held[sink.index]; left; left &= left - 1) {
        const Loan *loan = &checker->batch->loans[bits_lowest(left)];
        if (!loan_is_stand_in(loan) && nir_place(analysis->body, loan->place)->is_indirect)
            continue;
        refused |= bit_of(bits_lowest(left));
        const Span span = span_of(checker, find_store(checker, bits_lowest(left), sink)->statement);
        if (claim_span(analysis, span))
            note_origin(checker,
                        diag_report(analysis->diagnostics, DIAG_STORE_WITHOUT_FLOW, span,
                                    "cannot store a borrow of %s in a static, which outlives it",
                                    root_name(checker, root_of(checker, loan))),
                        loan);
    }
    return refused;
}

static Bits forbidden(const EscapeChecker *checker, NodeId node, int32_t to) {
    Bits found = 0;
    for (Bits left = checker->batch->held[node.index]; left; left &= left - 1) {
        const Bits bit = bit_of(bits_lowest(left));
        const Loan *loan = &checker->batch->loans[bits_lowest(left)];
        if (!may_escape(checker, loan, to) ||
            is_hidden_from_caller(checker, loan, to, (checker->batch->plain[node.index] & bit) != 0))
            found |= bit;
    }
    return found;
}

// A closure has no signature to say what it stores between its captures, so its body does (§36.2). Only what a capture
// holds may be stored: a loan of the capture itself would still be there at the next call, which may change it.
static void add_capture_flows(const EscapeChecker *checker, Bits stored, uint32_t to) {
    Program *program = checker->analysis->program;
    Function *closure = program->functions.items[checker->analysis->body->function.index];
    for (; stored; stored &= stored - 1) {
        const Loan *loan = &checker->batch->loans[bits_lowest(stored)];
        const uint32_t from = root_of(checker, loan).index - nir_parameter(0).index;
        if (loan->kind == LOAN_IN_ARGUMENT && from != to && function_is_capture(closure, from))
            VEC_PUSH(program->arena, &closure->flows, (Flow){.from = from, .to = (int32_t)to, .is_deep = true});
    }
}

Escapes check_escapes(Analysis *analysis, LoanGraph *graph, const LoanBatch *batch) {
    const EscapeChecker checker = {analysis, graph, batch,
                                   program_function(analysis->program, analysis->body->function), &graph->types};
    Escapes escapes = {.refused = PRESENT(graph->statics) ? check_static_stores(&checker) : 0};
    for (uint32_t i = 0; i < analysis->body->parameter_count; i++) {
        const NodeId sink = sink_of(graph->locals[nir_parameter(i).index].all);
        if (function_is_capture(checker.function, i))
            add_capture_flows(&checker, batch->held[sink.index], i);
        const Bits refused = forbidden(&checker, sink, (int32_t)i);
        for (Bits left = refused & ~escapes.refused; left; left &= left - 1)
            report_store(&checker, bits_lowest(left), nir_parameter(i), sink);
        escapes.stored |= batch->held[sink.index];
        escapes.refused |= refused;
    }
    const Bits returned = forbidden(&checker, graph->locals[NIR_RESULT.index].all, FLOW_TO_RESULT);
    for (Bits left = returned & ~escapes.refused; left; left &= left - 1)
        report_returns(&checker, bits_lowest(left));
    escapes.stored &= ~escapes.refused;
    escapes.refused |= returned;
    return escapes;
}
