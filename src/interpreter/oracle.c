// For the fact oracle (oracle.h): steps through the record of a proof as the interpreter runs the function.
#include "interpreter/oracle.h"

enum { MAX_FOLLOWERS = 64 }; // Of one function's proof, so that a deep recursion does not take all memory.

// What is kept for one instance.
typedef struct {
    Follower *spare;
    uint32_t follower_count;
    bool has_borrowed_locals; // They have been looked for.
    VEC(LocalId) borrowed_locals;
} Subject;

struct Oracle {
    Proofs *proofs;
    Subject *subjects; // By InstanceId.
    VEC(Point) route;
    VEC(Number) defined;
};

Oracle *oracle_start(Machine *machine) {
    Oracle *oracle = ARENA_NEW(&machine->arena, Oracle);
    oracle->proofs = proofs_start(machine->program, machine->instances, &machine->arena);
    oracle->subjects = ARENA_ARRAY(&machine->arena, Subject, machine->instances->list.count);
    return oracle;
}

// Moving in the prover's tree of changes.

static void rebind(Follower *follower, VariableId variable, const Symbolic *value) {
    follower->beliefs[variable.index].value = value;
    VEC_PUSH(&follower->machine->arena, &follower->rebound, variable);
}

// Leaves the changes that come into force in `Oracle.route`, last first.
static void go_to(Follower *follower, Point target) {
    Arena *arena = &follower->machine->arena;
    Oracle *oracle = follower->machine->oracle;
    const State *state = &follower->proof->state;
    oracle->route.count = 0;
    for (Point from = follower->point, to = target; !SAME(from, to);) {
        const Change *left = state_change(state, from);
        if (left->depth < state_change(state, to)->depth) {
            VEC_PUSH(arena, &oracle->route, to);
            to = state_change(state, to)->parent;
            continue;
        }
        if (left->kind == CHANGE_BINDING)
            rebind(follower, left->variable, VEC_POP(&follower->overridden));
        from = left->parent;
    }
    for (uint32_t i = oracle->route.count; i-- != 0;) {
        const Change *change = state_change(state, oracle->route.items[i]);
        if (change->kind != CHANGE_BINDING)
            continue;
        VEC_PUSH(arena, &follower->overridden, follower->beliefs[change->variable.index].value);
        rebind(follower, change->variable, change->binding.value);
    }
    follower->point = target;
}

// Locals come first, since they say where the referents are, and facts last, since they need the numbers.
static void go_and_check(Follower *follower, Point target) {
    const State *state = &follower->proof->state;
    go_to(follower, target);
    FOR_EACH (const VariableId, variable, follower->rebound)
        if (state_variable(state, *variable)->is_local)
            compare_local(follower, *variable);
    FOR_EACH (const VariableId, variable, follower->rebound)
        if (!state_variable(state, *variable)->is_local)
            learn_from_referent(follower, *variable);
    follower->rebound.count = 0;
    for (Oracle *oracle = follower->machine->oracle; oracle->route.count != 0;)
        check_change(follower, state_change(state, VEC_POP(&oracle->route)));
}

// Steps between statements.

// A loop's unknowns are defined by those of the pass before, which are forgotten in between.
static void apply_definitions(Follower *follower, const Step *step) {
    Oracle *oracle = follower->machine->oracle;
    oracle->defined.count = 0;
    FOR_EACH (const Definition, definition, step->definitions)
        VEC_PUSH(&follower->machine->arena, &oracle->defined, evaluate_form(follower, &definition->value));
    if (step->kind == STEP_REPEAT_LOOP)
        forget_numbers(follower, follower->loop_marks[step->entry->number], step->entry->time);
    if (step->kind != STEP_TRANSIT)
        follower->loop_marks[(step->kind == STEP_ENTER_LOOP ? step : step->entry)->number] = follower->numbered.count;
    for (uint32_t i = 0; i < step->definitions.count; i++)
        if (oracle->defined.items[i].is_known)
            give_number(follower, step->definitions.items[i].unknown, oracle->defined.items[i].value);
}

static void pass_between_statements(Follower *follower, const Step *step) {
    for (; step && step->kind != STEP_STATEMENT && step->kind != STEP_RESULT; step = step->next) {
        if (step->kind == STEP_REPEAT_LOOP)
            go_to(follower, step->point); // What held at the entry is not yet a claim about this pass.
        else
            go_and_check(follower, step->point);
        apply_definitions(follower, step);
        follower->step = step;
    }
}

// Statements.

static Subject *running_subject(const Machine *machine) {
    return &machine->oracle->subjects[current_frame(machine)->routine->id.index];
}

// Any other local changes only when a statement names it, and is compared then.
static void compare_borrowed_locals(Follower *follower) {
    Arena *arena = &follower->machine->arena;
    const NirBody *body = current_body(follower->machine);
    Subject *subject = running_subject(follower->machine);
    if (!subject->has_borrowed_locals) {
        bool *is_listed = ARENA_ARRAY(arena, bool, body->locals.count);
        FOR_EACH (const NirStatement, statement, body->statements) {
            const NirPlace *source = nir_place(body, statement->source);
            if (statement->kind != NIR_BORROW || source->is_indirect || is_listed[source->root.index])
                continue;
            is_listed[source->root.index] = true;
            VEC_PUSH(arena, &subject->borrowed_locals, source->root);
        }
        subject->has_borrowed_locals = true;
    }
    FOR_EACH (const LocalId, local, subject->borrowed_locals)
        compare_local(follower, (VariableId){follower->scope->first_variable + local->index});
}

static void compare_readings(Follower *follower, const Step *step) {
    FOR_EACH (const Reading, reading, step->readings)
        compare_reading(follower, reading);
}

static void apply_settings(Follower *follower, const Step *step) {
    FOR_EACH (const Setting, setting, step->settings)
        rebind(follower, setting->variable, setting->value);
}

static void follow_statement(Follower *follower, const NirStatement *statement) {
    if (follower->step->kind == STEP_STATEMENT && follower->step->statement == statement)
        return; // It had to wait, and is being tried again.
    apply_settings(follower, follower->step);
    const Step *step = follower->step->next;
    if (step && step->kind == STEP_RESULT) {
        compare_readings(follower, step);
        apply_settings(follower, step);
        step = step->next;
    }
    if (!step)
        refute(follower, "this cannot be reached");
    INVARIANT(step->kind == STEP_STATEMENT && step->statement == statement);
    follower->step = step;
    follower->scope = step->scope;
    follower->is_returning = false;
    go_and_check(follower, step->point);
    if (follower->is_at_block_start)
        compare_borrowed_locals(follower);
    follower->is_at_block_start = false;
    compare_readings(follower, step);
}

void oracle_check_statement(Machine *machine) {
    for (Follower *follower = current_frame(machine)->followers; follower; follower = follower->next)
        follow_statement(follower, current_statement(machine));
}

void oracle_take_edge(Machine *machine, uint32_t position) {
    for (Follower *follower = current_frame(machine)->followers; follower; follower = follower->next) {
        if (!follower->step->edges[position])
            refute(follower, "this branch is never taken");
        follower->is_returning = follower->step->statement->kind == NIR_RETURN;
        pass_between_statements(follower, follower->step->edges[position]);
        follower->is_at_block_start = true;
    }
}

// Calls.

static void push_follower(Follower **list, Follower *follower) {
    follower->next = *list;
    *list = follower;
}

static Follower *pop_follower(Follower **list) {
    Follower *follower = *list;
    *list = follower->next;
    return follower;
}

static Follower *new_follower(Machine *machine, InstanceId instance, const Proof *proof) {
    Arena *arena = &machine->arena;
    const Follower follower = {
        .machine = machine,
        .instance = instance,
        .proof = proof,
        .beliefs = ARENA_ARRAY(arena, Belief, proof->state.variables.count),
        .numbers = ARENA_ARRAY(arena, Number, proof->state.unknowns.count),
        .loop_marks = ARENA_ARRAY(arena, uint32_t, proof->loop_count),
    };
    return arena_copy(arena, &follower, 1, sizeof follower);
}

void oracle_begin_frame(Machine *machine, Frame *frame) {
    const InstanceId instance = frame->routine->id;
    const Proof *proof = proof_of(machine->oracle->proofs, instance);
    Subject *subject = &machine->oracle->subjects[instance.index];
    if (!proof || (!subject->spare && subject->follower_count == MAX_FOLLOWERS))
        return;
    subject->follower_count += !subject->spare;
    Follower *follower = subject->spare ? pop_follower(&subject->spare) : new_follower(machine, instance, proof);
    follower->step = proof->start;
    push_follower(&frame->followers, follower);
}

void oracle_enter_callee(Frame *callee) {
    for (Follower **link = &callee->caller->followers; *link;) {
        const Step *call = (*link)->step;
        if (PRESENT(call->callee) && !SAME(call->callee, callee->routine->id))
            refute(*link, "this calls another function");
        if (call->enters_callee)
            push_follower(&callee->followers, pop_follower(link));
        else
            link = &(*link)->next;
    }
}

static void retire(Follower *follower) {
    forget_numbers(follower, 0, 0);
    memset(follower->beliefs, 0, follower->proof->state.variables.count * sizeof *follower->beliefs);
    follower->point = (Point){0};
    follower->overridden.count = follower->rebound.count = 0;
    push_follower(&follower->machine->oracle->subjects[follower->instance.index].spare, follower);
}

void oracle_return(Machine *machine) {
    Frame *frame = current_frame(machine);
    oracle_take_edge(machine, 0);
    while (frame->followers) {
        Follower *follower = pop_follower(&frame->followers);
        if (follower->scope->caller)
            push_follower(&frame->caller->followers, follower);
        else
            retire(follower);
    }
}
