// Reduces a body to its operations (§32.1): its calls, the drops that can happen, and the functions that it makes
// values of, with the guards that may be live at each. Deferred statements are ordinary code in NIR.
#include "instances/effects/graph.h"

typedef struct {
    Program *program;
    const NirBody *body;
    Arena *scratch;
    const Callables *callables; // Found when first needed.
    VEC(Operation) operations;
    uint32_t *first_operation; // By statement, and one past the last.
} Summariser;

static bool has_obligations(const Program *program, const Function *function) {
    if (program_package(program, &function->declaration)->is_relied_on || function->kind == FUNCTION_EXTERN)
        return false;
    return function->effects.has_list || function->effects.context != CONTEXT_ANY ||
           (PRESENT(function->implements) && program_function(program, function->implements)->effects.has_list);
}

EffectSummaries *effects_start(Program *program, bool are_wanted) {
    bool has_guards = false;
    for (AdtId id = {1}; id.index < program->adts.count; id.index++)
        has_guards |= program_adt(program, id)->marks.is_guard || program_adt(program, id)->marks.must_drop;
    bool is_needed =
        are_wanted || has_guards || program->has_effect_lists || program->names_debug_assert || program->has_async;
    for (FunctionId id = {1}; !is_needed && id.index < program->first_closure.index; id.index++)
        is_needed = has_obligations(program, program_function(program, id));
    if (!is_needed)
        return NULL;
    EffectSummaries *summaries = ARENA_NEW(program->arena, EffectSummaries);
    *summaries =
        (EffectSummaries){program, ARENA_ARRAY(program->arena, const Summary *, program->functions.count), has_guards};
    return summaries;
}

Effects effects_of_counted_parameters(const Program *program, FunctionId id) {
    Effects effects = 0;
    FOR_EACH (const Parameter, parameter, program_function(program, id)->parameters)
        if (parameter->is_counted_by_caller)
            effects |= type_signature(program, parameter->type)->effects;
    return effects;
}

static CallTarget drop_target(Program *program, TypeId type) {
    return (CallTarget){.callee.arguments = type_list_intern(program, &type, 1)};
}

static void add(Summariser *summariser, Operation operation) {
    VEC_PUSH(summariser->scratch, &summariser->operations, operation);
}

// Nothing counts the arguments of a call through a value, so the lists of their types stand for them.
static void add_as_value(Summariser *summariser, Operation operation) {
    add(summariser, operation);
    Program *program = summariser->program;
    const Callee callee = operation.target.callee;
    if (!PRESENT(callee.function))
        return;
    FOR_EACH (const Parameter, parameter, program_function(program, callee.function)->parameters)
        if (parameter->is_counted_by_caller) {
            operation.target =
                substitute_target(program, target_of_values(program, type_signature(program, parameter->type)), callee);
            add(summariser, operation);
        }
}

static Callable find_callable(Summariser *summariser, const NirOperand *operand) {
    if (!summariser->callables)
        summariser->callables = find_callables(summariser->program, summariser->body, summariser->scratch);
    return callable_of(summariser->callables, operand);
}

static void add_await(Summariser *summariser, const NirStatement *statement) {
    add(summariser, (Operation){.kind = OPERATION_AWAIT, .span = statement->span, .target.list = EFFECT_SUSPEND});
}

// `startFrame<T, F>` stands for `F.run`.
static void add_start(Summariser *summariser, const NirStatement *statement) {
    Program *program = summariser->program;
    const TypeList given = type_list(program, statement->callee.arguments);
    const TypeId arguments[] = {given.items[1], given.items[0]};
    const Callee run = {program->lang.runTask, type_list_intern(program, arguments, COUNT_OF(arguments))};
    add(summariser, (Operation){.kind = OPERATION_START, .span = statement->span, .target.callee = run});
}

// Which function an interface's method stands for, and so whether it has `@effectsOf`, depends on the instance.
static void add_call(Summariser *summariser, const NirStatement *statement) {
    const Function *function = program_function(summariser->program, statement->callee.function);
    if (function->intrinsic == INTRINSIC_START_FRAME)
        add_start(summariser, statement);
    if (function->kind == FUNCTION_INTRINSIC)
        return;
    const uint32_t call = summariser->operations.count;
    add(summariser, (Operation){.kind = OPERATION_CALL, .span = statement->span, .target.callee = statement->callee});
    if (function->is_async)
        add_await(summariser, statement);
    if (!function->effects.of_parameters && !PRESENT(function->interface))
        return;
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const NirOperand *argument = nir_operand(summariser->body, statement, i);
        if (!type_signature(summariser->program, argument->type))
            continue;
        const Callable callable = find_callable(summariser, argument);
        add_as_value(summariser, (Operation){.kind = OPERATION_ARGUMENT,
                                             .span = statement->span,
                                             .target = callable.target,
                                             .is_counted_by_caller = callable.is_counted_by_caller,
                                             .call = call,
                                             .position = i});
    }
}

static void add_indirect_call(Summariser *summariser, const NirStatement *statement) {
    Program *program = summariser->program;
    const NirOperand *called = nir_operand(summariser->body, statement, 0);
    add(summariser, (Operation){.kind = OPERATION_CALL,
                                .span = statement->span,
                                .target = target_of_values(program, type_call_signature(program, called->type)),
                                .is_counted_by_caller =
                                    program_function(program, summariser->body->function)->effects.of_parameters &&
                                    type_signature(program, called->type) &&
                                    find_callable(summariser, called).is_counted_by_caller});
}

static void add_value(Summariser *summariser, const NirStatement *statement) {
    const TypeId made = nir_place(summariser->body, statement->destination)->type;
    const TypeId code = statement->kind == NIR_CLOSURE ? type_fields(summariser->program, made, 0).items[0] : made;
    add_as_value(summariser,
                 (Operation){.kind = OPERATION_VALUE,
                             .span = statement->span,
                             .target.callee = statement->callee,
                             .allowed = type_get(summariser->program, code)->effects,
                             .called_as = target_of_values(summariser->program, type_get(summariser->program, code))});
}

// A method is held to its interface's list wherever it has a node, and a closure to the list of the `dyn fn`.
static void add_dyn(Summariser *summariser, const NirStatement *statement) {
    Program *program = summariser->program;
    const Type *dyn =
        type_get(program, type_target(program, nir_place(summariser->body, statement->destination)->type));
    const Callees callees = nir_dyn_callees(program, summariser->body, statement, summariser->scratch);
    FOR_EACH (const Callee, callee, callees)
        add(summariser,
            (Operation){.kind = OPERATION_VALUE,
                        .span = statement->span,
                        .target.callee = *callee,
                        .allowed = PRESENT(dyn->inner) ? type_get(program, dyn->inner)->effects : UINT8_MAX,
                        .called_as = PRESENT(dyn->inner) ? target_of_values(program, type_get(program, dyn->inner))
                                                         : (CallTarget){.callee = *callee}});
    const TypeId converted = nir_operand(summariser->body, statement, 0)->type;
    add(summariser, (Operation){.kind = type_is_box(program, converted) ? OPERATION_ERASURE : OPERATION_VALUE,
                                .span = statement->span,
                                .target = drop_target(program, type_target(program, converted)),
                                .allowed = UINT8_MAX});
}

static void add_leak(Summariser *summariser, const NirStatement *statement) {
    const TypeId type = nir_operand(summariser->body, statement, 0)->type;
    add(summariser,
        (Operation){.kind = OPERATION_LEAK, .span = statement->span, .target = drop_target(summariser->program, type)});
}

static void add_drop(Summariser *summariser, const NirStatement *statement, const PlannedDrop *drop) {
    Program *program = summariser->program;
    const CallTarget target =
        drop->is_release ? (CallTarget){.callee = {program->lang.releaseBox, type_get(program, drop->type)->arguments}}
                         : drop_target(program, drop->type);
    add(summariser, (Operation){.kind = OPERATION_CALL, .span = statement->span, .target = target});
}

static void add_statement(Summariser *summariser, const NirStatement *statement) {
    switch (statement->kind) {
    case NIR_CALL:
        add_call(summariser, statement);
        break;
    case NIR_SUSPEND:
        add_await(summariser, statement);
        break;
    case NIR_CALL_INDIRECT:
        add_indirect_call(summariser, statement);
        break;
    case NIR_CAST:
        if (nir_makes_dyn(statement))
            add_dyn(summariser, statement);
        break;
    case NIR_FUNCTION_ADDRESS:
    case NIR_CLOSURE:
        add_value(summariser, statement);
        break;
    case NIR_FORGET:
        if (PRESENT(statement->callee.function))
            add_leak(summariser, statement);
        break;
    case NIR_USE:
    case NIR_UNARY:
    case NIR_BINARY:
    case NIR_BORROW:
    case NIR_SLICE:
    case NIR_LENGTH:
    case NIR_TAG:
    case NIR_AGGREGATE:
    case NIR_REPEAT:
    case NIR_EMPTY_SLICE:
    case NIR_CONSTANT_ADDRESS:
    case NIR_STATIC_ADDRESS:
    case NIR_ADAPTER:
    case NIR_CHECK:
    case NIR_STORAGE_LIVE:
    case NIR_STORAGE_DEAD:
    case NIR_DROP:
    case NIR_KEEP_ALIVE:
    case NIR_GOTO:
    case NIR_BRANCH:
    case NIR_SWITCH:
    case NIR_RETURN:
    case NIR_PANIC:
    case NIR_UNREACHABLE:
        break; // It has no effect, or only the drops that the plan lists.
    }
}

static void find_operations(Summariser *summariser) {
    const NirBody *body = summariser->body;
    const PlannedDrops drops = safety_plan_drops(summariser->program, body, summariser->scratch);
    uint32_t next_drop = 0;
    for (uint32_t i = 0; i < body->statements.count; i++) {
        const NirStatement *statement = &body->statements.items[i];
        add_statement(summariser, statement);
        for (; next_drop < drops.count && drops.items[next_drop].statement == i; next_drop++)
            add_drop(summariser, statement, &drops.items[next_drop]);
        summariser->first_operation[i + 1] = summariser->operations.count;
    }
}

#define KEEP(arena, list, vec) \
    ((list)->count = (vec).count, (list)->items = arena_copy((arena), (vec).items, (vec).count, sizeof *(vec).items))

static void keep_guards(const Summariser *summariser, Summary *summary) {
    const Guards guards = safety_find_guards(summariser->program, summariser->body, summariser->scratch);
    VEC(LiveGuards) live = {0};
    FOR_EACH (const LiveGuards, set, guards.live)
        for (uint32_t i = summariser->first_operation[set->at]; i < summariser->first_operation[set->at + 1]; i++)
            VEC_PUSH(summariser->scratch, &live, (LiveGuards){i, set->first, set->holders});
    if (live.count == 0)
        return;
    KEEP(summariser->program->arena, &summary->holders, guards.holders);
    KEEP(summariser->program->arena, &summary->live, live);
}

void effects_summarise(EffectSummaries *summaries, const NirBody *body, Arena *scratch) {
    Program *program = summaries->program;
    Summariser summariser = {.program = program,
                             .body = body,
                             .scratch = scratch,
                             .first_operation = ARENA_ARRAY(scratch, uint32_t, body->statements.count + 1)};
    find_operations(&summariser);
    Summary *summary = ARENA_NEW(program->arena, Summary);
    summaries->of_function[body->function.index] = summary;
    if (program->names_debug_assert)
        find_changes(program, body, summary, scratch);
    if (summariser.operations.count == 0)
        return;
    KEEP(program->arena, &summary->operations, summariser.operations);
    if (summaries->has_guards)
        keep_guards(&summariser, summary);
}

// The fields are destroyed in order, after the drop block.
static void add_field_drops(Summariser *summariser, TypeId type, uint32_t variant, bool has_guards) {
    Program *program = summariser->program;
    const Field *declared = type_adt_of(program, type)->variants.items[variant].fields.items;
    const TypeList fields = type_fields(program, type, variant);
    uint32_t unguarded = variant == 0 ? 0 : summariser->operations.count, unmasked = unguarded;
    for (uint32_t i = 0; i < fields.count; i++) {
        if (has_guards && type_owns_masking_guard(program, fields.items[i])) // It forbids more than an earlier guard.
            while (unmasked < summariser->operations.count)
                summariser->operations.items[unmasked++].later_guard = fields.items[i];
        if (has_guards && type_owns_guard(program, fields.items[i]))
            while (unguarded < summariser->operations.count)
                summariser->operations.items[unguarded++].later_guard = fields.items[i];
        if (type_needs_drop(program, fields.items[i]))
            add(summariser, (Operation){.kind = OPERATION_CALL,
                                        .span = declared[i].span,
                                        .target = drop_target(program, fields.items[i])});
    }
}

static void add_adt_drops(Summariser *summariser, TypeId type, bool has_guards) {
    Program *program = summariser->program;
    const Adt *adt = type_adt_of(program, type);
    if (PRESENT(adt->methods.drop))
        add(summariser, (Operation){.kind = OPERATION_CALL,
                                    .span = program_function(program, adt->methods.drop)->declaration.span,
                                    .target.callee = {adt->methods.drop, type_get(program, type)->arguments}});
    for (uint32_t variant = 0; variant < adt->variants.count; variant++)
        add_field_drops(summariser, type, variant, has_guards);
}

// While one element is destroyed, the later ones still hold their guards.
static void add_element_drops(Summariser *summariser, const Type *array, bool has_guards) {
    Program *program = summariser->program;
    const bool is_guarded = has_guards && array->length > 1 && type_owns_guard(program, array->inner);
    TypeId innermost = array->inner;
    while (type_kind(program, innermost) == TYPE_ARRAY)
        innermost = type_get(program, innermost)->inner;
    add(summariser, (Operation){.kind = OPERATION_CALL,
                                .span = type_adt_of(program, innermost)->declaration.span,
                                .target = drop_target(program, array->inner),
                                .later_guard = is_guarded ? array->inner : NO_TYPE});
}

const Summary *summarise_glue(const EffectSummaries *summaries, TypeId type, Arena *arena) {
    Program *program = summaries->program;
    Summariser summariser = {.program = program, .scratch = arena};
    if (type_kind(program, type) == TYPE_ARRAY)
        add_element_drops(&summariser, type_get(program, type), summaries->has_guards);
    else
        add_adt_drops(&summariser, type, summaries->has_guards);
    Summary *summary = ARENA_NEW(arena, Summary);
    summary->operations.items = summariser.operations.items;
    summary->operations.count = summariser.operations.count;
    return summary;
}
