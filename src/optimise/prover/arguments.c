// Proves a function for the arguments that it is really given.
//
// Most functions are proved callees first, for any arguments. One whose calls are all known waits until its callers
// have been proved. Their proofs note the range of every integer and length that they pass, and it may assume the hull:
//
//     fn word(block: Slice<u8>, at: usize) -> u8 => block[at];    // Proved with 16 <= block.length and at <= 8.
//     if (block.length >= 16) { return word(block, 0) ^ word(block, 8); }
//
// It may also assume that what a reference parameter leads to does not change, if each caller passes a local of its own
// that it never lends mutably.
//
// What such a proof finds holds for every call that the program makes, and for no other. `@noPanic` is about any
// arguments, so what a promise calls does not wait, and is proved a second time after the verdict.
#include "optimise/prover/proof.h"

enum { MAX_STEPS = 3, MAX_RANGES = 16, REFERENT = UINT8_MAX };

// Of the integer that `steps` lead to from a parameter. A step is a part of a record, or REFERENT.
typedef struct {
    uint32_t parameter;
    uint8_t depth, steps[MAX_STEPS];
    bool says_frozen; // In place of a range: the parameter's referent cannot change.
    Interval range;
} ArgumentRange;

struct Arguments {
    InstanceId callee;
    uint32_t count;
    ArgumentRange *ranges;
};

// What a call passes.

static bool says_something(const Program *program, const Symbolic *integer, Interval range, bool is_length) {
    const Interval widest = is_length ? (Interval){0, INT32_MAX} : range_of_type(program, integer->type);
    return range.low > widest.low || range.high < widest.high;
}

static void note_ranges(Prover *prover, Arguments *arguments, ArgumentRange at, Symbolic *value, bool is_length) {
    if (!value || arguments->count == MAX_RANGES)
        return;
    if (value->kind == SYMBOLIC_INTEGER) {
        at.range = bounds_of(&prover->state, &value->form);
        if (says_something(prover->program, value, at.range, is_length))
            arguments->ranges[arguments->count++] = at;
    }
    if (at.depth++ == MAX_STEPS)
        return;
    uint8_t *step = &at.steps[at.depth - 1];
    if (value->kind == SYMBOLIC_RECORD && !type_is_enum(prover->program, value->type)) {
        for (*step = 0; *step < value->parts.count; ++*step)
            note_ranges(prover, arguments, at, value->parts.items[*step], type_is_view(prover->program, value->type));
    } else if (at.depth == 1 && value->kind == SYMBOLIC_REFERENCE && PRESENT(value->target.variable) &&
               type_is_thin_reference(prover->program, value->type)) {
        *step = REFERENT;
        note_ranges(prover, arguments, at,
                    read_target(prover, &value->target, type_get(prover->program, value->type)->inner), false);
    }
}

static bool is_ever_lent_mutably(Prover *prover, LocalId local) {
    const NirBody *body = prover->activation->body;
    if (!prover->is_lent_mutably) {
        prover->is_lent_mutably = ARENA_ARRAY(prover->arena, bool, body->locals.count);
        FOR_EACH (const NirStatement, statement, body->statements)
            if (nir_lends(statement->kind) && statement->borrow == BORROW_MUTABLE &&
                !nir_place(body, statement->source)->is_indirect)
                prover->is_lent_mutably[nir_place(body, statement->source)->root.index] = true;
    }
    return prover->is_lent_mutably[local.index];
}

// C may be given a pointer to one of its own types from any loan, and may write through it.
static bool refers_to_frozen(Prover *prover, const Symbolic *value) {
    if (value->kind != SYMBOLIC_REFERENCE || !PRESENT(value->target.variable) ||
        !type_is_thin_reference(prover->program, value->type))
        return false;
    const Variable *owner = state_variable(&prover->state, value->target.variable);
    const LocalId local = {value->target.variable.index - prover->activation->first_variable};
    if (owner->is_exposed || type_kind(prover->program, owner->type) != TYPE_ADT ||
        type_holds_c_state(prover->program, owner->type) ||
        type_adt_of(prover->program, owner->type)->c.layout == STRUCT_REPR_C)
        return false;
    return owner->is_frozen || (owner->is_local && local.index < prover->activation->body->locals.count &&
                                !is_ever_lent_mutably(prover, local));
}

static bool can_gain(const Summary *summary) {
    return summary->has_known_callers && summary_may_panic(summary);
}

void note_arguments(Prover *prover, const NirStatement *call) {
    if (prover->activation->caller || !can_gain(summary_of(prover->optimiser, call->instance)))
        return;
    ArgumentRange ranges[MAX_RANGES];
    Arguments arguments = {call->instance, 0, ranges};
    for (uint32_t i = 0; i < call->operands.count; i++) {
        Symbolic *value = read_operand(prover, i);
        if (arguments.count != MAX_RANGES && refers_to_frozen(prover, value))
            ranges[arguments.count++] = (ArgumentRange){.parameter = i, .says_frozen = true};
        note_ranges(prover, &arguments, (ArgumentRange){.parameter = i}, value, false);
    }
    arguments.ranges = arena_copy(prover->arena, ranges, arguments.count, sizeof *ranges);
    VEC_PUSH(prover->arena, &prover->calls, arena_copy(prover->arena, &arguments, 1, sizeof arguments));
}

static bool are_about_the_same(const ArgumentRange *a, const ArgumentRange *b) {
    return a->parameter == b->parameter && a->says_frozen == b->says_frozen && a->depth == b->depth &&
           memcmp(a->steps, b->steps, a->depth) == 0;
}

// Makes `hull` hold for the other call too.
static void widen(Arguments *hull, const Arguments *other) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < hull->count; i++) {
        ArgumentRange mine = hull->ranges[i];
        for (const ArgumentRange *theirs = other->ranges; theirs != other->ranges + other->count; theirs++) {
            if (!are_about_the_same(&mine, theirs))
                continue;
            mine.range =
                (Interval){wide_min(mine.range.low, theirs->range.low), wide_max(mine.range.high, theirs->range.high)};
            hull->ranges[kept++] = mine;
        }
    }
    hull->count = kept;
}

static Arguments *copy_arguments(Arena *arena, const Arguments *arguments) {
    Arguments *copy = arena_copy(arena, arguments, 1, sizeof *arguments);
    copy->ranges = arena_copy(arena, arguments->ranges, arguments->count, sizeof(ArgumentRange));
    return copy;
}

void keep_calls(const Prover *prover, Summary *summary) {
    LIST_ALLOC(prover->optimiser->arena, &summary->calls, prover->calls.count);
    for (uint32_t i = 0; i < prover->calls.count; i++)
        summary->calls.items[i] = copy_arguments(prover->optimiser->arena, prover->calls.items[i]);
    summary->has_noted_calls = true;
}

// What a callee may assume.

void assume_arguments(Prover *prover) {
    const NirBody *body = prover->activation->body;
    const Arguments *arguments = prover->activation->summary->arguments;
    for (uint32_t i = 0; arguments && i < arguments->count; i++) {
        const ArgumentRange *known = &arguments->ranges[i];
        Symbolic *value = read_place(prover, nir_local(body, nir_parameter(known->parameter))->place);
        for (uint32_t depth = 0; value && depth < known->depth; depth++)
            value = known->steps[depth] == REFERENT
                        ? read_target(prover, &value->target, type_get(prover->program, value->type)->inner)
                        : part_of(prover, value, known->steps[depth]);
        if (value && known->says_frozen)
            state_variable(&prover->state, value->target.variable)->is_frozen = true;
        else if (value && value->kind == SYMBOLIC_INTEGER)
            assume_within(&prover->state, &value->form, known->range);
    }
}

// Which functions have only known callers.

// None for glue.
static FileId file_of(const Optimiser *optimiser, InstanceId id) {
    const Function *function =
        program_function(optimiser->program, instances_get(optimiser->instances, id)->callee.function);
    return function ? source_file_at(optimiser->program->sources, function->declaration.span.start) : (FileId){0};
}

static bool is_plain_function(const Optimiser *optimiser, InstanceId id) {
    const Program *program = optimiser->program;
    const Instance *instance = instances_get(optimiser->instances, id);
    const Function *function = program_function(program, instance->callee.function);
    return function && !instance->drives_frames && function->c.entry == C_ENTRY_NONE && !function->is_async &&
           !program_package(program, &function->declaration)->is_standard;
}

// A call from another file does not count as known, so that an edit there does not change this file's unit of a split
// build. Nor does one that closes a recursion, which is a call of a function that is not earlier in the order.
void find_known_callers(Optimiser *optimiser) {
    Summary *summaries = optimiser->summaries;
    Arena scratch = {0};
    FileId *files = ARENA_ARRAY(&scratch, FileId, optimiser->instances->list.count); // Of those passed so far.
    FOR_EACH (const InstanceId, id, optimiser->order)
        summaries[id->index].has_known_callers = is_plain_function(optimiser, *id);
    FOR_EACH (const InstanceId, id, optimiser->order) {
        const FileId file = file_of(optimiser, *id);
        FOR_EACH (const NirStatement, statement, instances_get(optimiser->instances, *id)->body->statements) {
            if (!nir_names_function(statement->kind))
                continue;
            const InstanceId callee = statement->instance;
            if (statement->kind != NIR_CALL || !PRESENT(file) || !SAME(files[callee.index], file))
                summaries[callee.index].has_known_callers = false;
        }
        files[id->index] = file;
    }
    FOR_EACH (const Instance, instance, optimiser->instances->list)
        summaries[instance->task.index].has_known_callers = false;
    FOR_EACH (const InstanceId, id, optimiser->instances->roots)
        summaries[id->index].has_known_callers = false;
    FOR_EACH (const InstanceId, id, optimiser->instances->addressed)
        summaries[id->index].has_known_callers = false;
    arena_free(&scratch);
}

// The proofs, callers first.

// A call that is never reached could be left out, but a C compiler would then warn of what the callee does with it.
static void pass_on_arguments(Optimiser *optimiser, InstanceId id) {
    const Summary *caller = summary_of(optimiser, id);
    const NirBody *body = instances_get(optimiser->instances, id)->body;
    for (uint32_t i = 0; i < body->statements.count; i++)
        if (body->statements.items[i].kind == NIR_CALL &&
            (!caller->has_noted_calls || caller->reach[i] == REACHED_NEVER))
            optimiser->summaries[body->statements.items[i].instance.index].has_known_callers = false;
    for (uint32_t i = 0; i < caller->calls.count; i++) {
        const Arguments *call = caller->calls.items[i];
        Summary *callee = &optimiser->summaries[call->callee.index];
        if (callee->arguments)
            widen(callee->arguments, call);
        else
            callee->arguments = copy_arguments(optimiser->arena, call);
    }
}

// The prover is not monotonic, so whatever either proof has shown is kept.
static void prove_again(Optimiser *optimiser, InstanceId id, Arena *scratch) {
    Summary *summary = &optimiser->summaries[id.index];
    const Summary first = *summary;
    find_obstacles(optimiser, id, scratch);
    const Reach *second_reach = summary->reach;
    const uint32_t size = instances_get(optimiser->instances, id)->body->statements.count;
    Reach *reach = arena_copy(optimiser->arena, first.reach, size, sizeof *reach);
    summary->first_obstacle = NULL;
    for (uint32_t i = size; i-- != 0;) {
        if (first.obstacles[i])
            reach[i] = second_reach[i];
        else
            summary->obstacles[i] = NULL;
        summary->first_obstacle = summary->obstacles[i] ? summary->obstacles[i] : summary->first_obstacle;
    }
    summary->reach = reach;
}

// A check that these arguments never reach would stay (see is_proved), though a proof for any might remove it.
static bool strands_a_check(const Optimiser *optimiser, InstanceId id) {
    const Summary *summary = summary_of(optimiser, id);
    const NirBody *body = instances_get(optimiser->instances, id)->body;
    for (uint32_t i = 0; summary->first_obstacle && i < body->statements.count; i++) {
        const NirStatement *statement = &body->statements.items[i];
        if (summary->reach[i] != REACHED &&
            (nir_may_panic(statement) ||
             (statement->kind == NIR_CALL && summary_may_panic(summary_of(optimiser, statement->instance)))))
            return true;
    }
    return false;
}

static void prove_in_turn(Optimiser *optimiser, InstanceId id, Arena *scratch) {
    Summary *summary = &optimiser->summaries[id.index];
    Arguments *arguments =
        can_gain(summary) && summary->arguments && summary->arguments->count != 0 ? summary->arguments : NULL;
    summary->arguments = arguments;
    summary->has_known_callers = false; // No later proof need note a call of it.
    if (!summary->is_analysed) {
        find_obstacles(optimiser, id, scratch);
        if (!arguments || !strands_a_check(optimiser, id))
            return;
        summary->arguments = NULL;
        summarise_changed_body(optimiser, id);
        find_obstacles(optimiser, id, scratch);
        summary->arguments = arguments;
    }
    if (arguments)
        prove_again(optimiser, id, scratch);
}

// A call was an obstacle if its callee had not been proved yet.
static void clear_harmless_calls(Optimiser *optimiser, InstanceId id) {
    Summary *summary = &optimiser->summaries[id.index];
    const NirBody *body = instances_get(optimiser->instances, id)->body;
    if (!summary->first_obstacle)
        return;
    const Obstacle *first = NULL;
    for (uint32_t i = body->statements.count; i-- != 0;) {
        const NirStatement *statement = &body->statements.items[i];
        if (summary->obstacles[i] && statement->kind == NIR_CALL && !bodiless_callee(optimiser, statement->instance) &&
            !summary_may_panic(summary_of(optimiser, statement->instance)))
            summary->obstacles[i] = NULL;
        first = summary->obstacles[i] ? summary->obstacles[i] : first;
    }
    if (!summary->obstacles[summary->first_obstacle->statement])
        summary->first_obstacle = first;
}

void prove_for_callers(Optimiser *optimiser) {
    Arena scratch = {0};
    for (uint32_t i = optimiser->order.count; i-- != 0;) {
        const InstanceId id = optimiser->order.items[i];
        if (!summary_of(optimiser, id)->has_checks)
            continue;
        arena_reset(&scratch);
        if (!instances_get(optimiser->instances, id)->drives_frames)
            prove_in_turn(optimiser, id, &scratch);
        pass_on_arguments(optimiser, id);
    }
    FOR_EACH (const InstanceId, id, optimiser->order)
        clear_harmless_calls(optimiser, *id);
    arena_free(&scratch);
}
