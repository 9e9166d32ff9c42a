// Specialises calls of closures. A call through a closure or function value whose target is known becomes a direct
// call. A call that passes such a value, or a struct that holds one, goes to a *variant* of its callee: a copy in which
// that parameter is known, so that the calls inside it become direct too.
//
// There is one variant for each function and choice of known parameters, so a recursive function that passes its
// closure on calls the same variant again. The walk starts at the entry points, so it does not visit a function whose
// calls have all gone to variants.
#include "optimise/known_callees.h"
#include "optimise/passes.h"

// All variants together have at most this many statements, and this many for each that the program had.
enum { GROWTH_ALLOWANCE = 1 << 16, GROWTH_FACTOR = 2 };

typedef struct {
    const NirBody *body;           // As it was before this pass.
    const KnownCallee *parameters; // Of a variant.
    bool is_reached, has_calls_of_values;
} Routine;

typedef struct {
    Optimiser *optimiser;
    bool is_on; // Otherwise it only explains.
    Arena *arena, scratch;
    VEC(Routine) routines; // By InstanceId.
    VEC(InstanceId) reached;
    CalleeAnalysis analysis;
    Map variants; // By CalleeArguments.key.
    uint64_t room;
} Specialiser;

static bool calls_or_passes_value(CalleeAnalysis *analysis, const NirBody *body, const NirStatement *statement) {
    const uint32_t count = nir_is_call(statement->kind) ? statement->operands.count : 0;
    for (uint32_t i = 0; i < count; i++)
        if (callee_slot_count(analysis, nir_operand(body, statement, i)->type) != 0)
            return true;
    return false;
}

static Routine routine_of(CalleeAnalysis *analysis, const NirBody *body) {
    Routine routine = {.body = body};
    for (uint32_t i = 0; body && i < body->statements.count && !routine.has_calls_of_values; i++)
        routine.has_calls_of_values = calls_or_passes_value(analysis, body, &body->statements.items[i]);
    return routine;
}

static void reach(Specialiser *specialiser, InstanceId id) {
    INVARIANT(id.index < specialiser->routines.count);
    Routine *routine = &specialiser->routines.items[id.index];
    if (routine->body && !routine->is_reached)
        VEC_PUSH(specialiser->arena, &specialiser->reached, id);
    routine->is_reached = true;
}

// Explaining.

static const char *describe_callee(const Specialiser *specialiser, InstanceId id) {
    const Optimiser *optimiser = specialiser->optimiser;
    const Function *function =
        program_function(optimiser->program, instances_get(optimiser->instances, id)->callee.function);
    if (!function || !PRESENT(function->closure.enclosing))
        return arena_format(specialiser->arena, "'%s'", describe_instance(optimiser, id, specialiser->arena));
    const Location at = source_locate(optimiser->program->sources, function->declaration.span.start);
    return arena_format(specialiser->arena, "the closure at %u:%u", at.line, at.column);
}

static void explain(const Specialiser *specialiser, InstanceId caller, Span span, const char *text, InstanceId callee) {
    if (!specialiser->optimiser->wants_remarks)
        return;
    if (PRESENT(callee))
        text = arena_format(specialiser->arena, "%s%s", text, describe_callee(specialiser, callee));
    add_remark_even_in_twin(specialiser->optimiser, caller, span, text);
}

static const char *why_indirect(CalleeState state) {
    switch (state) {
    case CALLEE_KNOWN:
        return "call stays indirect: specialisation is switched off";
    case CALLEE_OF_PARAMETER:
        return "call stays indirect: the parameter is not known here";
    case CALLEE_STORED:
        return "call stays indirect: the callee is read from memory or returned by a call";
    case CALLEE_UNASSIGNED:
    case CALLEE_VARIES:
        break;
    }
    return "call stays indirect: the callee depends on the path taken";
}

// Variants.

// None when the program has grown by as much as it may.
static InstanceId add_variant(Specialiser *specialiser, InstanceId original, CalleeArguments arguments) {
    Optimiser *optimiser = specialiser->optimiser;
    Routine routine = specialiser->routines.items[original.index];
    if (routine.body->statements.count > specialiser->room)
        return (InstanceId){0};
    specialiser->room -= routine.body->statements.count;
    routine.parameters = arena_copy(specialiser->arena, arguments.slots, arguments.count, sizeof *arguments.slots);
    routine.is_reached = false;
    Instance variant = *instances_get(optimiser->instances, original);
    variant.specialised_for = instances_get(optimiser->instances, arguments.first_known)->callee.function;
    VEC_PUSH(optimiser->program->arena, &optimiser->instances->list, variant);
    VEC_PUSH(specialiser->arena, &specialiser->routines, routine);
    return (InstanceId){specialiser->routines.count - 1};
}

static void redirect_to_variant(Specialiser *specialiser, InstanceId caller, const KnownCallees *callees,
                                const NirBody *body, NirStatement *call) {
    if (!specialiser->routines.items[call->instance.index].has_calls_of_values ||
        !calls_or_passes_value(&specialiser->analysis, body, call))
        return;
    const CalleeArguments arguments = callees_of_arguments(callees, call);
    if (!PRESENT(arguments.first_known))
        return;
    InstanceId variant = {map_get(&specialiser->variants, arguments.key)};
    if (!PRESENT(variant))
        variant = add_variant(specialiser, call->instance, arguments);
    if (!PRESENT(variant)) {
        explain(specialiser, caller, call->span, "the growth limit allows no variant of ", call->instance);
        return;
    }
    map_put(specialiser->arena, &specialiser->variants, arguments.key, variant.index);
    explain(specialiser, caller, call->span, "call goes to a variant of ", call->instance);
    call->instance = variant;
}

// Direct calls.

// The closure points to the first field of its environment, so it is also a reference to the whole.
static void pass_captures(Program *program, NirBody *body, BlockId block, NirStatement *call, TypeId environment) {
    const TypeId reference = type_reference(program, environment, false);
    const LocalId local = nir_add_local(body, LOCAL_TEMPORARY, reference, (Symbol){0}, call->span);
    const PlaceId pointer = nir_local(body, local)->place;
    nir_append(body, block,
               &(NirStatement){.kind = NIR_CAST,
                               .span = call->span,
                               .destination = pointer,
                               .operands = {call->operands.first - 1, 1},
                               .cast = CAST_FUNCTION});
    const NirRange arguments = call->operands;
    call->operands.first = body->operands.count;
    for (uint32_t i = 0; i < arguments.count; i++) {
        const NirOperand argument = body->operands.items[arguments.first + i];
        nir_add_operands(body, &argument, 1);
    }
    const PlaceId whole = nir_project(body, pointer, PLACE_DEREF, 0, environment);
    const TypeList fields = type_fields(program, environment, 0);
    for (uint32_t i = 1; i < fields.count; i++) {
        const PlaceId field = nir_project(body, whole, PLACE_FIELD, i, fields.items[i]);
        const NirOperand capture = {.kind = OPERAND_COPY, .type = fields.items[i], .span = call->span, .place = field};
        call->operands.count += nir_add_operands(body, &capture, 1).count;
    }
}

static void call_directly(Specialiser *specialiser, InstanceId caller, const KnownCallees *callees, NirBody *body,
                          BlockId block, NirStatement *call) {
    const KnownCallee callee = callee_of_operand(callees, nir_operand(body, call, 0));
    if (callee.state != CALLEE_KNOWN || !specialiser->is_on) {
        explain(specialiser, caller, call->span, why_indirect(callee.state), (InstanceId){0});
        return;
    }
    explain(specialiser, caller, call->span, "call goes directly to ", callee.instance);
    call->kind = NIR_CALL;
    call->instance = callee.instance;
    call->operands = (NirRange){call->operands.first + 1, call->operands.count - 1};
    if (PRESENT(callee.environment))
        pass_captures(specialiser->optimiser->program, body, block, call, callee.environment);
}

static NirBody *specialise_body(Specialiser *specialiser, InstanceId id, Routine routine) {
    const Optimiser *optimiser = specialiser->optimiser;
    KnownCallees callees =
        find_known_callees(&specialiser->analysis, routine.body, routine.parameters, &specialiser->scratch);
    NirBody *body = nir_copy(routine.body, &specialiser->scratch);
    callees.body = body; // Its new places are all projections, for which nothing is looked up.
    body->statements.count = 0;
    for (BlockId block = NIR_ENTRY; block.index < body->blocks.count; block.index++) {
        const NirBlock old = *nir_block(body, block);
        nir_begin_block(body, block);
        for (uint32_t i = old.first; i < old.first + old.count; i++) {
            NirStatement statement = routine.body->statements.items[i];
            if (statement.kind == NIR_CALL_INDIRECT)
                call_directly(specialiser, id, &callees, body, block, &statement);
            if (statement.kind == NIR_CALL && specialiser->is_on)
                redirect_to_variant(specialiser, id, &callees, body, &statement);
            nir_append(body, block, &statement);
        }
    }
    return nir_copy(body, optimiser->program->arena);
}

static void visit(Specialiser *specialiser, InstanceId id) {
    Instances *instances = specialiser->optimiser->instances;
    const Routine routine = specialiser->routines.items[id.index];
    if (routine.has_calls_of_values) {
        NirBody *body = specialise_body(specialiser, id, routine);
        instances->list.items[id.index].body = body;
        arena_reset(&specialiser->scratch);
    }
    FOR_EACH (const NirStatement, statement, instances_get(instances, id)->body->statements)
        if (nir_names_function(statement->kind))
            reach(specialiser, instances_code_of(instances, specialiser->optimiser->program, statement->instance));
}

void specialise_closure_calls(Optimiser *optimiser, OptimiseOptions options) {
    Specialiser specialiser = {.optimiser = optimiser,
                               .is_on = options.specialises_closure_calls,
                               .arena = optimiser->arena,
                               .room = GROWTH_ALLOWANCE};
    const Instances *instances = optimiser->instances;
    specialiser.analysis =
        (CalleeAnalysis){find_holders(optimiser->program, instances, optimiser->arena), .instances = instances};
    FOR_EACH (const Instance, instance, instances->list) {
        VEC_PUSH(specialiser.arena, &specialiser.routines, routine_of(&specialiser.analysis, instance->body));
        specialiser.room += instance->body ? (uint64_t)GROWTH_FACTOR * instance->body->statements.count : 0;
    }
    specialiser.analysis.room = specialiser.room;
    FOR_EACH (const InstanceId, root, instances->roots)
        reach(&specialiser, *root);
    FOR_EACH (const InstanceId, addressed, instances->addressed)
        reach(&specialiser, *addressed);
    for (uint32_t i = 0; i < specialiser.reached.count; i++)
        visit(&specialiser, specialiser.reached.items[i]);
    arena_free(&specialiser.scratch);
}
