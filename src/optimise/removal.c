// Removing the checks that were proved. A check stays in its body, marked as unable to fail, for the interpreter.
//
// A call that was proved not to panic, of a function that may for other arguments, goes to an *unchecked twin* of it: a
// copy without any check, whose own calls go to twins in turn.
#include "optimise/passes.h"

typedef struct {
    Optimiser *optimiser;
    InstanceId *twins; // By the InstanceId of the original.
    VEC(InstanceId) unfinished;
} Remover;

static NirBody *body_of(const Remover *remover, InstanceId id) {
    return remover->optimiser->instances->list.items[id.index].body;
}

static void redirect_call(Remover *remover, NirStatement *call) {
    Optimiser *optimiser = remover->optimiser;
    const InstanceId original = call->instance;
    if (!body_of(remover, original) || !summary_may_panic(summary_of(optimiser, original)))
        return;
    if (!PRESENT(remover->twins[original.index])) {
        Instance twin = *instances_get(optimiser->instances, original);
        twin.is_unchecked = true;
        twin.reports_caller = twin.reads_call_site;
        const NirBody *unversioned = summary_of(optimiser, original)->unversioned;
        twin.body = nir_copy(unversioned ? unversioned : twin.body, optimiser->program->arena);
        remover->twins[original.index].index = optimiser->instances->list.count;
        VEC_PUSH(optimiser->program->arena, &optimiser->instances->list, twin);
        VEC_PUSH(optimiser->arena, &remover->unfinished, remover->twins[original.index]);
    }
    call->instance = remover->twins[original.index];
}

static void remove_panic(const Remover *remover, NirStatement *statement) {
    const Function *callee =
        statement->kind == NIR_CALL ? bodiless_callee(remover->optimiser, statement->instance) : NULL;
    if (statement->kind == NIR_PANIC)
        statement->cannot_fail = true;
    else if (callee && callee->intrinsic == INTRINSIC_PANIC)
        *statement =
            (NirStatement){.kind = NIR_PANIC, .span = statement->span, .panic = PANIC_EXPLICIT, .cannot_fail = true};
}

// What follows a terminator that took a call's place is dropped.
static void end_blocks_at_panics(NirBody *body) {
    uint32_t kept = 0;
    for (uint32_t id = NIR_ENTRY.index; id < body->blocks.count; id++) {
        const NirStatement *statement = &body->statements.items[body->blocks.items[id].first];
        const uint32_t first = kept;
        do
            body->statements.items[kept++] = *statement;
        while (!nir_is_terminator(statement++->kind));
        body->blocks.items[id] = (NirBlock){first, kept - first};
    }
    body->statements.count = kept;
}

static void remove_from_statement(Remover *remover, NirStatement *statement, unsigned classes) {
    if (class_of_check(statement) & classes)
        statement->cannot_fail = true;
    if (classes != ALL_CHECKS)
        return;
    remove_panic(remover, statement);
    if (statement->kind == NIR_CALL)
        redirect_call(remover, statement);
}

static void remove_from_original(Remover *remover, InstanceId id, unsigned classes) {
    const Summary *summary = summary_of(remover->optimiser, id);
    NirBody *body = body_of(remover, id);
    for (uint32_t i = 0; i < body->statements.count; i++) {
        NirStatement *statement = &body->statements.items[i];
        if (is_proved(summary, i))
            remove_from_statement(remover, statement, classes);
    }
    end_blocks_at_panics(body);
}

void remove_checks(Optimiser *optimiser, unsigned classes) {
    Instances *instances = optimiser->instances;
    Remover remover = {optimiser, ARENA_ARRAY(optimiser->arena, InstanceId, instances->list.count), {0}};
    for (uint32_t i = optimiser->order.count; i-- != 0;)
        remove_from_original(&remover, optimiser->order.items[i], classes);
    while (remover.unfinished.count != 0) {
        NirBody *body = body_of(&remover, VEC_POP(&remover.unfinished));
        FOR_EACH (NirStatement, statement, body->statements)
            if (statement->kind != NIR_CALL || !instances_get(instances, statement->instance)->is_unchecked)
                remove_from_statement(&remover, statement, ALL_CHECKS);
        end_blocks_at_panics(body);
    }
    FOR_EACH (const InstanceId, id, optimiser->order)
        if (classes == ALL_CHECKS && !summary_may_panic(summary_of(optimiser, *id)))
            instances->list.items[id->index].reports_caller = instances_get(instances, *id)->reads_call_site;
}
