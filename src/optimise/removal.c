// Removing the checks that were proved. A check stays in its body, marked as unable to fail, for the interpreter.
//
// A call that was proved not to panic, of a function that may for other arguments, goes to an *unchecked twin* of it: a
// copy without any check, whose own calls go to twins in turn. If the original is called too, and its checks are a
// small part of it, then under -Os the twin only calls the original, so that the code is there once.
#include "nir/writer.h"
#include "optimise/passes.h"

enum {
    SHARED_WEIGHT_PER_CHECK = 10, // The least, in an original that stands in for its twin.
    SHARED_VALUE_BYTES = 32,      // Of its parameters and result. Passing on a larger value would copy it.
};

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

// `low <= high <= length` becomes `0 <= high <= length`.
static void remove_test_of_order(NirBody *body, NirStatement *check) {
    const NirOperand *old = nir_operand(body, check, 0);
    const NirOperand operands[] = {{.kind = OPERAND_INT, .type = old[0].type}, old[1], old[2]};
    check->operands = nir_add_operands(body, operands, COUNT_OF(operands));
}

static void remove_from_original(Remover *remover, InstanceId id, unsigned classes) {
    const Summary *summary = summary_of(remover->optimiser, id);
    NirBody *body = body_of(remover, id);
    for (uint32_t i = 0; i < body->statements.count; i++) {
        NirStatement *statement = &body->statements.items[i];
        if (is_proved(summary, i))
            remove_from_statement(remover, statement, classes);
        else if ((class_of_check(statement) & classes & CHECKS_OF_BOUNDS) && summary->is_analysed &&
                 summary->obstacles[i] && summary->obstacles[i]->has_ordered_ends)
            remove_test_of_order(body, statement);
    }
    end_blocks_at_panics(body);
}

// One copy under -Os.

// By InstanceId: whether `main` or an export leads to it.
static const bool *find_used(const Optimiser *optimiser) {
    const Instances *instances = optimiser->instances;
    bool *is_used = ARENA_ARRAY(optimiser->arena, bool, instances->list.count);
    InstanceIds pending = {0};
    FOR_EACH (const InstanceId, root, instances->roots)
        VEC_PUSH(optimiser->arena, &pending, *root);
    while (pending.count != 0) {
        const NirBody *body = instances_get(instances, VEC_POP(&pending))->body;
        for (uint32_t i = 0; body && i < body->statements.count; i++) {
            const NirStatement *statement = &body->statements.items[i];
            if (!nir_names_function(statement->kind) || is_used[statement->instance.index])
                continue;
            is_used[statement->instance.index] = true;
            VEC_PUSH(optimiser->arena, &pending, instances_code_of(instances, optimiser->program, statement->instance));
        }
    }
    return is_used;
}

static bool passes_small_values(Program *program, const NirBody *body) {
    for (LocalId id = NIR_RESULT; id.index < nir_parameter(body->parameter_count).index; id.index++) {
        Layout layout;
        if (!type_layout(program, nir_local(body, id)->type, &layout) || layout.size > SHARED_VALUE_BYTES)
            return false;
    }
    return true;
}

static bool still_may_panic(const Optimiser *optimiser, const NirStatement *statement) {
    if (statement->kind != NIR_CALL)
        return nir_may_panic(statement) || statement->kind == NIR_CALL_INDIRECT;
    return !instances_get(optimiser->instances, statement->instance)->is_unchecked &&
           summary_may_panic(summary_of(optimiser, statement->instance));
}

static bool can_stand_in(const Optimiser *optimiser, InstanceId id) {
    const Instance *original = instances_get(optimiser->instances, id);
    const Summary *summary = summary_of(optimiser, id);
    if (original->reports_caller || instance_is_async(optimiser->program, original))
        return false;
    uint32_t checks = 0;
    FOR_EACH (const NirStatement, statement, original->body->statements)
        checks += still_may_panic(optimiser, statement);
    return summary->weight >= SHARED_WEIGHT_PER_CHECK * checks &&
           passes_small_values(optimiser->program, original->body);
}

static void end_block(const NirWriter *writer, NirKind kind, const NirOperand *condition, const NirEdge *edges) {
    NirStatement terminator = {.kind = kind};
    if (edges)
        terminator.edges = nir_add_edges(writer->body, edges, 2);
    nir_write(writer, terminator, condition, condition != NULL);
}

// Puts `if (!isForSpeed()) { return original(…); }` first. No edge leads to the entry, so its code can move.
static void defer_to_original(Optimiser *optimiser, NirBody *twin, InstanceId original) {
    const BlockId own_code = nir_add_block(twin), call = nir_add_block(twin);
    twin->blocks.items[own_code.index] = *nir_block(twin, NIR_ENTRY);
    NirWriter writer = {twin, NIR_ENTRY, twin->statements.items[nir_block(twin, NIR_ENTRY)->first].span};
    nir_begin_block(twin, NIR_ENTRY);
    const NirOperand is_for_speed = nir_write_temporary(
        &writer, TY(BOOL), call_of_intrinsic(optimiser, optimiser->program->lang.isForSpeed, writer.span), NULL, 0);
    end_block(&writer, NIR_BRANCH, &is_for_speed, (NirEdge[]){{0, own_code}, {0, call}});

    NirOperand *arguments = ARENA_ARRAY(optimiser->arena, NirOperand, twin->parameter_count);
    for (uint32_t i = 0; i < twin->parameter_count; i++)
        arguments[i] = nir_copy_operand(&writer, nir_local(twin, nir_parameter(i))->place);
    nir_begin_block(twin, writer.block = call);
    nir_write(&writer,
              (NirStatement){.kind = NIR_CALL, .instance = original, .destination = nir_local(twin, NIR_RESULT)->place},
              arguments, twin->parameter_count);
    end_block(&writer, NIR_RETURN, NULL, NULL);
    nir_finish(twin, optimiser->arena);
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
    const bool *is_used = NULL;
    FOR_EACH (const InstanceId, id, optimiser->order) {
        if (!PRESENT(remover.twins[id->index]) || !can_stand_in(optimiser, *id))
            continue;
        is_used = is_used ? is_used : find_used(optimiser);
        if (is_used[id->index])
            defer_to_original(optimiser, body_of(&remover, remover.twins[id->index]), *id);
    }
    FOR_EACH (const InstanceId, id, optimiser->order)
        if (classes == ALL_CHECKS && !summary_may_panic(summary_of(optimiser, *id)))
            instances->list.items[id->index].reports_caller = instances_get(instances, *id)->reads_call_site;
}
