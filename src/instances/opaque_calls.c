// Calls in generic code that go through a function value or a bound (§25.7). The body was checked without knowing of
// the writable references that its type arguments bring. That holds while it only passes them on, but such a call can
// hand one back to be stored through, put one in a value beside other loans that a drop or a later call then stores, or
// make a plain reference from one.
#include "instances/collector.h"
#include "safety/writable.h"

// A type as the generic code has it, and as the instance has.
typedef struct {
    TypeId generic, actual;
} Seen;

typedef struct {
    Writability types;
    const OpaqueCall *call;
    TypeListId arguments;
} Judge;

static bool may_convert(const Program *program, const Function *callee) {
    return PRESENT(callee->interface) ||
           (callee->generics.count != 0 && !program_is_library(program, &callee->declaration));
}

bool find_opaque_call(Program *program, const NirBody *body, const NirStatement *statement, OpaqueCall *call) {
    const bool is_named =
        statement->kind == NIR_CALL && may_convert(program, program_function(program, statement->callee.function));
    if (!is_named && statement->kind != NIR_CALL_INDIRECT && !nir_makes_dyn(statement))
        return false;
    const TypeId result = PRESENT(statement->destination) ? nir_place(body, statement->destination)->type : TY(VOID);
    if (is_named ? program_function(program, statement->callee.function)->flows.count == 0
                 : !holds_loans(program, result))
        return false;
    // A closure's result borrows from no capture.
    const uint32_t first = statement->kind == NIR_CALL_INDIRECT, count = statement->operands.count - first;
    TypeId *operands = ARENA_ARRAY(program->arena, TypeId, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = nir_operand(body, statement, first + i)->type;
    *call = (OpaqueCall){body->function,
                         is_named ? statement->callee.function : (FunctionId){0},
                         {operands, count},
                         result,
                         statement->span};
    return true;
}

static Seen see(const Judge *judge, TypeId type) {
    return (Seen){type, type_substitute(judge->types.program, type, judge->arguments)};
}

// Null if there is none.
static const Flow *find_flow(const Judge *judge, uint32_t from, int32_t to) {
    static const Flow of_any_argument = {.to = FLOW_TO_RESULT};
    if (!PRESENT(judge->call->callee))
        return to == FLOW_TO_RESULT ? &of_any_argument : NULL;
    FOR_EACH (const Flow, flow, program_function(judge->types.program, judge->call->callee)->flows)
        if (flow->from == from && flow->to == to)
            return flow;
    return NULL;
}

// Whether the result takes loans from another operand, which the generic code did not count as stored through this one.
static bool is_joined_unseen(Judge *judge, uint32_t position, bool is_known, Seen result) {
    Writability *types = &judge->types;
    if (type_kind(types->program, result.actual) == TYPE_REFERENCE || (is_known && is_writable(types, result.generic)))
        return false;
    for (uint32_t i = 0; i < judge->call->operands.count; i++)
        if (i != position && find_flow(judge, i, FLOW_TO_RESULT) &&
            !(is_known && find_flow(judge, i, (int32_t)position)) &&
            holds_loans(types->program, see(judge, judge->call->operands.items[i]).actual))
            return true;
    return false;
}

// The body of such a callee is judged in its turn, by the types that it knows. What is left to judge here is what this
// body can do with what it gets back.
static bool has_known_body(const Judge *judge) {
    const Function *callee = program_function(judge->types.program, judge->call->callee);
    return callee && !PRESENT(callee->interface);
}

static bool is_stored_in_another(Judge *judge, uint32_t position) {
    for (uint32_t i = 0; i < judge->call->operands.count; i++) {
        const Seen target = see(judge, judge->call->operands.items[i]);
        if (find_flow(judge, position, (int32_t)i) &&
            is_writable_inside(&judge->types, has_known_body(judge) ? target.generic : target.actual))
            return true;
    }
    return false;
}

// Whether the body could put a plain reference where its own caller expects only those that it gave as plain.
static bool can_misplace_plain(Judge *judge) {
    const Function *caller = program_function(judge->types.program, judge->call->caller);
    FOR_EACH (const Parameter, parameter, caller->parameters)
        if (is_writable(&judge->types, parameter->type))
            return true;
    return is_writable(&judge->types, see(judge, caller->result).actual);
}

// Whether the result may have a plain reference made from a writable one of the operand, to the harm of generic code
// that misses either that writable one, or the one beside it in the result.
static bool is_split_unseen(Judge *judge, Seen operand, bool is_unseen, Seen result) {
    Writability *types = &judge->types;
    const bool gives_writable = is_writable(types, result.actual);
    if ((gives_writable && has_known_body(judge)) || !may_become_plain(types, operand.actual, result.actual))
        return false;
    if (gives_writable && !is_writable(types, result.generic))
        return true;
    return is_unseen && type_kind(types->program, operand.generic) != TYPE_REFERENCE && can_misplace_plain(judge);
}

// The type of the operand that is at fault, if any.
static TypeId find_unseen_reference(Judge *judge) {
    Writability *types = &judge->types;
    const Seen result = see(judge, judge->call->result);
    for (uint32_t i = 0; i < judge->call->operands.count; i++) {
        const Seen operand = see(judge, judge->call->operands.items[i]);
        if (!is_writable(types, operand.actual))
            continue;
        const bool is_unseen = brings_unseen_writable(types, operand.generic, judge->arguments);
        const Flow *flow = find_flow(judge, i, FLOW_TO_RESULT);
        const bool is_returned = flow && is_writable(types, result.actual);
        const bool is_used = is_stored_in_another(judge, i) || (is_returned && is_writable(types, result.generic));
        if ((is_used && is_unseen) || (flow && !flow->is_deep && is_split_unseen(judge, operand, is_unseen, result)) ||
            (is_returned && !has_known_body(judge) && is_joined_unseen(judge, i, !is_unseen, result)))
            return operand.actual;
    }
    return NO_TYPE;
}

bool admit_opaque_call(Program *program, const OpaqueCall *call, TypeListId arguments, Span span,
                       Diagnostics *diagnostics) {
    Arena arena = {0};
    Judge judge = {{.program = program, .arena = &arena}, call, arguments};
    const TypeId unseen = find_unseen_reference(&judge);
    arena_free(&arena);
    if (!PRESENT(unseen))
        return true;
    Diagnostic *diagnostic = diag_report(diagnostics, DIAG_SCOPED_ARGUMENT, span,
                                         "with these type arguments, loans could be stored through a '%s' unseen",
                                         type_name(program, unseen));
    diag_note(diagnostic, call->span, "this can hand on a mutable reference that the generic code does not know of");
    diag_help(diagnostic, "write the type that has the mutable reference in the generic function's signature");
    return false;
}
