// A body rearranges if one of its stores reaches a reference inside a parameter, or something that it calls rearranges.
#include "safety/rearranging.h"

typedef enum { BY_A_DROP, BY_ITS_BODY, BY_ANYTHING } Means;

// The library rearranges nothing itself.
static bool library_calls_out(const Program *program, const Function *function) {
    FOR_EACH (const GenericId, generic, function->generics)
        if (program_generic(program, *generic)->bounds.count != 0)
            return true;
    FOR_EACH (const Parameter, parameter, function->parameters)
        if (type_signature(program, parameter->type))
            return true;
    return false;
}

// An associated type may be writable though no type argument is.
static bool has_associated_types(const Program *program, const Function *function) {
    FOR_EACH (const GenericId, generic, function->generics)
        FOR_EACH (const Bound, bound, program_generic(program, *generic)->bounds)
            if (program_interface(program, bound->interface)->associated_types.count != 0)
                return true;
    return false;
}

// How the statement could come to rearrange. A generic body does not show what its type arguments bring.
static Means means_of(Writability *types, const NirStatement *statement) {
    Program *program = types->program;
    if (statement->kind == NIR_DROP)
        return BY_A_DROP;
    if (statement->kind == NIR_CALL_INDIRECT || nir_makes_dyn(statement))
        return BY_ANYTHING;
    const Function *callee = program_function(program, statement->callee.function);
    if (PRESENT(callee->interface))
        return BY_ANYTHING;
    if (program_is_library(program, &callee->declaration))
        return library_calls_out(program, callee) ? BY_ANYTHING : BY_A_DROP;
    const TypeList arguments = type_list(program, statement->callee.arguments);
    FOR_EACH (const TypeId, argument, arguments)
        if (is_writable(types, *argument))
            return BY_ANYTHING;
    return has_associated_types(program, callee) ? BY_ANYTHING : BY_ITS_BODY;
}

bool statement_may_rearrange(const Rearranging *table, Writability *types, const NirStatement *statement, TypeId type) {
    switch (means_of(types, statement)) {
    case BY_A_DROP:
        return drop_may_store(types, type);
    case BY_ITS_BODY:
        return !table->is_solved || table->functions[statement->callee.function.index].rearranges != REARRANGES_NO;
    case BY_ANYTHING:
        return true;
    }
    UNREACHABLE();
}

// Whether the statement only writes to a reference parameter's referent, passing no other reference.
static bool writes_referent(const NirBody *body, const NirStatement *statement) {
    const NirPlace *part = nir_place(body, statement->destination);
    if (!part->is_indirect || nir_local(body, part->root)->kind != LOCAL_PARAMETER || statement->kind == NIR_CALL)
        return false;
    while (part->kind != PLACE_DEREF)
        part = nir_place(body, part->base);
    return part->depth == 1;
}

static bool stores_inside_a_parameter(Analysis *analysis, LoanGraph *graph) {
    bool *is_reached = ARENA_ARRAY(analysis->arena, bool, graph->nodes.count);
    VEC(NodeId) stack = {0};
    FOR_EACH (const Edge, edge, graph->edges)
        if (edge->is_store && !edge->is_rearranging &&
            !writes_referent(analysis->body, &analysis->body->statements.items[edge->statement]))
            VEC_PUSH(analysis->arena, &stack, edge->to);
    while (stack.count != 0) {
        const NodeId node = VEC_POP(&stack);
        if (!is_sink(node) || is_reached[node.index])
            continue;
        is_reached[node.index] = true;
        for (EdgeId id = graph->nodes.items[node.index].first_edge; PRESENT(id); id = graph->edges.items[id.index].next)
            VEC_PUSH(analysis->arena, &stack, graph->edges.items[id.index].to);
    }
    FOR_EACH (const Loan, loan, graph->loans)
        if (loan_is_twin(loan) && is_reached[sink_of(loan->node).index])
            return true;
    return false;
}

static bool has_twin(const LoanGraph *graph) {
    for (uint32_t i = 0; i < graph->loans.count && loan_is_stand_in(&graph->loans.items[i]); i++)
        if (loan_is_twin(&graph->loans.items[i]))
            return true;
    return false;
}

bool rearranging_summarise(Analysis *analysis, LoanGraph *graph) {
    Rearranging *table = analysis->rearranging;
    const bool has_parameter = has_twin(graph);
    if (table->is_solved || (!has_parameter && !graph->has_rearranging))
        return false;
    if (!table->functions)
        table->functions = ARENA_ARRAY(table->program->arena, Rearranger, table->program->functions.count);
    const FunctionId function = analysis->body->function;
    bool rearranges = has_parameter && stores_inside_a_parameter(analysis, graph), depends = false;
    FOR_EACH (const Edge, edge, graph->edges) {
        if (!edge->is_rearranging)
            continue;
        const NirStatement *statement = &analysis->body->statements.items[edge->statement];
        const bool is_by_body = means_of(&graph->types, statement) == BY_ITS_BODY;
        if (is_by_body && has_parameter)
            VEC_PUSH(table->program->arena, &table->functions[statement->callee.function.index].callers, function);
        rearranges |= has_parameter && !is_by_body;
        depends |= is_by_body;
    }
    table->functions[function.index].rearranges = rearranges ? REARRANGES_YES : REARRANGES_NO;
    return depends;
}

void rearranging_solve(Rearranging *table) {
    Arena scratch = {0};
    FunctionIds stack = {0};
    for (FunctionId id = {1}; id.index < table->program->functions.count; id.index++)
        if (table->functions[id.index].rearranges != REARRANGES_NO)
            VEC_PUSH(&scratch, &stack, id);
    while (stack.count != 0) {
        const FunctionIds callers = table->functions[VEC_POP(&stack).index].callers;
        FOR_EACH (const FunctionId, caller, callers) {
            if (table->functions[caller->index].rearranges == REARRANGES_NO)
                VEC_PUSH(&scratch, &stack, *caller);
            table->functions[caller->index].rearranges = REARRANGES_YES;
        }
    }
    table->is_solved = true;
    arena_free(&scratch);
}
