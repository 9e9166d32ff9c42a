// Checks a body against its signature (§13.5, §25.6). A loan may reach the result, or be stored through a parameter,
// only if the signature has a flow that allows it (check/flows.c).
#include "safety/escapes.h"

typedef struct {
    Analysis *analysis;
    const LoanGraph *graph;
    const LoanBatch *batch;
    const Function *function;
} EscapeChecker;

// The rules.

static uint32_t parameter_of(const EscapeChecker *checker, const Loan *stand_in) {
    return loans_object(checker->graph, loans_slot(checker->graph, stand_in->slot)->object)->parameter;
}

static LocalId root_of(const EscapeChecker *checker, const Loan *loan) {
    return loan_is_stand_in(loan) ? nir_parameter(parameter_of(checker, loan))
                                  : nir_place(checker->analysis->body, loan->place)->root;
}

static const Flow *find_flow(const Function *function, uint32_t from, int32_t to) {
    FOR_EACH (const Flow, flow, function->flows)
        if (flow->from == from && flow->to == to)
            return flow;
    return NULL;
}

// A reborrow is judged by the loans of its reference, which go wherever it goes.
static bool is_reborrow(const EscapeChecker *checker, const Loan *loan) {
    return !loan_is_stand_in(loan) && nir_place(checker->analysis->body, loan->place)->is_indirect;
}

static bool has_flow(const EscapeChecker *checker, const Loan *stand_in, int32_t to) {
    const Flow *flow = find_flow(checker->function, parameter_of(checker, stand_in), to);
    return flow && (stand_in->kind == LOAN_IN_ARGUMENT || !flow->is_deep);
}

static bool may_return(const EscapeChecker *checker, const Loan *loan) {
    return loan_is_stand_in(loan) ? has_flow(checker, loan, FLOW_TO_RESULT) : is_reborrow(checker, loan);
}

// Whether the parts of two arguments may come to lie side by side, where a `drop` block or a function value can store
// one through another: one flows into the other, both flow into a third, or the types of both are left to the caller.
static bool may_mingle(const Program *program, const Function *function, uint32_t a, uint32_t b) {
    if (function_is_capture(function, a) || function_is_capture(function, b))
        return false;
    if (type_get(program, function->parameters.items[a].type)->has_generic &&
        type_get(program, function->parameters.items[b].type)->has_generic)
        return true;
    FOR_EACH (const Flow, flow, function->flows)
        if (flow->to != FLOW_TO_RESULT && (flow->from == a || flow->from == b)) {
            const uint32_t other = flow->from == a ? b : a;
            if (flow->to == (int32_t)other || find_flow(function, other, flow->to))
                return true;
        }
    return false;
}

// A closure has no signature to say what it stores between its captures, so its summary does (§36.2). A loan of a
// capture itself would still be there at the next call, which may change it.
static bool may_store(const EscapeChecker *checker, const Loan *loan, const Object *target) {
    if (!loan_is_stand_in(loan))
        return is_reborrow(checker, loan);
    if (target->kind == OBJECT_STATIC)
        return false;
    const Function *function = checker->function;
    const uint32_t from = parameter_of(checker, loan), to = target->parameter;
    if (from == to || (function_is_capture(function, from) && function_is_capture(function, to)))
        return loan->kind == LOAN_IN_ARGUMENT;
    if (find_flow(function, from, (int32_t)to))
        return has_flow(checker, loan, (int32_t)to);
    // Flows describe stores into a parameter's own referent. What lies behind a link inside it is for the summary.
    const TypeId type = nir_local(checker->analysis->body, nir_parameter(to))->type;
    const bool is_referent = is_mutable_link(checker->analysis->program, type) &&
                             SAME(target->type, shapes_merged_key(checker->graph->shapes, type));
    return !is_referent && may_mingle(checker->analysis->program, function, from, to);
}

// The errors.

static Span span_of(const EscapeChecker *checker, uint32_t statement) {
    return checker->analysis->body->statements.items[statement].span;
}

static const char *root_name(const EscapeChecker *checker, LocalId local) {
    if (checker->function->closure.owns_captures && SAME(local, nir_parameter(checker->function->parameters.count - 1)))
        return "a captured variable";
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
    if (PRESENT(local->name))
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
    } else if (find_flow(checker->function, parameter_of(checker, loan), FLOW_TO_RESULT)) {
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
    else if (loan_is_stand_in(loan) && PRESENT(checker->function->closure.enclosing))
        diag_help(diagnostic, "a closure's result may borrow from its parameters, and not from what it captures");
    else if (loan_is_stand_in(loan))
        diag_help(diagnostic, "name %s as a source of the result, or give the two one region", name);
}

static void report_store(const EscapeChecker *checker, const Loan *loan, const Object *target, uint32_t statement) {
    Analysis *analysis = checker->analysis;
    const Span span = span_of(checker, statement);
    if (!claim_span(analysis, span))
        return;
    const LocalId root = root_of(checker, loan), through = nir_parameter(target->parameter);
    if (target->kind == OBJECT_STATIC) {
        note_origin(checker,
                    diag_report(analysis->diagnostics, DIAG_STORE_WITHOUT_FLOW, span,
                                "cannot store a borrow of %s in a static, which outlives it", root_name(checker, root)),
                    loan);
        return;
    }
    Diagnostic *diagnostic = diag_report(
        analysis->diagnostics, DIAG_STORE_WITHOUT_FLOW, span, "cannot store a borrow %s %s through %s",
        loan->kind == LOAN_IN_ARGUMENT ? "held by" : "of", root_name(checker, root), root_name(checker, through));
    if (analysis->body->statements.items[statement].kind == NIR_DROP)
        diag_label(diagnostic, "a 'drop' block that runs here stores it");
    else
        diag_label(diagnostic, "the caller would keep it without knowing");
    note_origin(checker, diagnostic, loan);
    if (loan_is_stand_in(loan) && !SAME(root, through) && !PRESENT(checker->function->closure.enclosing))
        diag_help(diagnostic, "declare a region, and write it in the types of both parameters");
}

// The search.

// Null unless the node is a slot that the caller can see.
static const Object *exit_at(const EscapeChecker *checker, NodeId node) {
    const LoanGraph *graph = checker->graph;
    const Object *object = loans_object(graph, loans_slot(graph, loans_node(graph, node)->slot)->object);
    return object->kind == OBJECT_LOCAL || object->kind == OBJECT_PARAMETER ? NULL : object;
}

static Bits forbidden_in(const EscapeChecker *checker, const Object *exit, Bits loans) {
    Bits found = 0;
    for (; loans; loans &= loans - 1) {
        const Loan *loan = &checker->batch->loans[bits_lowest(loans)];
        if (exit->kind == OBJECT_RESULT ? !may_return(checker, loan) : !may_store(checker, loan, exit))
            found |= bit_of(bits_lowest(loans));
    }
    return found;
}

// Each statement that returns a loan is a fault of its own.
static void report_returns(const EscapeChecker *checker, Bits loans) {
    const LoanGraph *graph = checker->graph;
    FOR_EACH (const NodeId, node, checker->batch->reached) {
        const Bits held = checker->batch->held[node->index] & loans;
        for (EdgeId id = loans_node(graph, *node)->first_edge; held && PRESENT(id);) {
            const Edge *edge = &graph->edges.items[id.index];
            const Object *exit = exit_at(checker, edge->to);
            if (exit && exit->kind == OBJECT_RESULT)
                report_return(checker, &checker->batch->loans[bits_lowest(held)], span_of(checker, edge->statement));
            id = edge->next;
        }
    }
}

// A loan that has been stored may be read and stored again. The fault is the store that is the fewest edges away.
static void report_nearest_store(const EscapeChecker *checker, uint32_t index) {
    const LoanGraph *graph = checker->graph;
    Arena scratch = {0};
    VEC(Edge) queue = {0};
    Map seen = {0};
    VEC_PUSH(&scratch, &queue, (Edge){.to = checker->batch->loans[index].node});
    for (uint32_t next = 0;; next++) {
        const Edge arrival = queue.items[next];
        const Object *exit = exit_at(checker, arrival.to);
        if (exit && exit->kind != OBJECT_RESULT && forbidden_in(checker, exit, bit_of(index))) {
            report_store(checker, &checker->batch->loans[index], exit, arrival.statement);
            break;
        }
        for (EdgeId id = loans_node(graph, arrival.to)->first_edge; PRESENT(id);) {
            const Edge *edge = &graph->edges.items[id.index];
            if (!map_get(&seen, edge->to.index))
                VEC_PUSH(&scratch, &queue, *edge);
            map_put(&scratch, &seen, edge->to.index, 1);
            id = edge->next;
        }
    }
    arena_free(&scratch);
}

Escapes check_escapes(Analysis *analysis, const LoanGraph *graph, const LoanBatch *batch) {
    const EscapeChecker checker = {analysis, graph, batch,
                                   program_function(analysis->program, analysis->body->function)};
    Bits stored = 0, wrongly_stored = 0, wrongly_returned = 0;
    FOR_EACH (const NodeId, node, batch->reached) {
        const Object *exit = exit_at(&checker, *node);
        if (!exit)
            continue;
        const Bits held = batch->held[node->index];
        *(exit->kind == OBJECT_RESULT ? &wrongly_returned : &wrongly_stored) |= forbidden_in(&checker, exit, held);
        stored |= exit->kind == OBJECT_LENT ? held : 0;
    }
    for (Bits left = wrongly_stored; left; left &= left - 1)
        report_nearest_store(&checker, bits_lowest(left));
    if (wrongly_returned & ~wrongly_stored)
        report_returns(&checker, wrongly_returned & ~wrongly_stored);
    return (Escapes){.stored = stored & ~wrongly_stored, .refused = wrongly_stored | wrongly_returned};
}
