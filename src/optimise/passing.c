// Passes bulky values by reference. A function that is only ever called directly writes a bulky result through an extra
// parameter, and takes a reference to each bulky parameter that is moved to it, or that it does not change. A local
// that only holds a copy of a constant is replaced by the constant, and one that only builds up the result is replaced
// by the result.
#include "optimise/large_values.h"
#include "optimise/passes.h"

typedef enum {
    PASS_VALUE,
    PASS_LENT,  // The callee leaves it as it is.
    PASS_OWNED, // The callee may change it, since the caller has no more use for it.
} Passing;

typedef struct {
    const LocalUses *uses;  // Null if the body has no bulky place.
    bool is_fixed;          // Something other than a call knows its signature.
    bool keeps_result;      // A caller cannot lend its destination.
    bool has_kept_argument; // See note_kept_arguments.
    bool writes_result, is_async;
    Passing *parameters; // Null if all are passed by value.
} Convention;

typedef struct {
    Program *program;
    const Convention *conventions, *own; // The first is by InstanceId.
    const NirBody *old;
    NirBody *body;
    LocalId *locals; // By the old LocalId.
    PlaceId *places; // By the old PlaceId.
    bool *must_end;  // By the old LocalId: a brief temporary that is now lent.
    BlockId block;
} Rewriter;

// Conventions.

static bool has_bulky_place(Program *program, const NirBody *body) {
    for (PlaceId id = {1}; id.index < body->places.count; id.index++)
        if (type_is_bulky(program, nir_place(body, id)->type))
            return true;
    return false;
}

static void note_callees(const Program *program, Convention *conventions, const NirBody *body, const LocalUses *uses) {
    FOR_EACH (const NirStatement, statement, body->statements) {
        if (!nir_names_function(statement->kind))
            continue;
        Convention *callee = &conventions[statement->instance.index];
        callee->is_fixed |= statement->kind != NIR_CALL;
        callee->keeps_result |=
            !uses || !PRESENT(statement->destination) || !may_lend(program, body, uses, statement->destination);
    }
}

static Passing passing_of(const Convention *convention, uint32_t position) {
    return convention->parameters ? convention->parameters[position] : PASS_VALUE;
}

static bool is_by_reference(const Convention *convention, uint32_t position) {
    return passing_of(convention, position) != PASS_VALUE;
}

// An argument that its awaiter has no other use for gives its storage to the callee's frame (tasks/arrange.c). One that
// the awaiter keeps would be held twice, unless it is passed by reference.
static void note_kept_arguments(const Optimiser *optimiser, Convention *conventions, const Convention *own,
                                const NirBody *body) {
    FOR_EACH (const NirStatement, call, body->statements) {
        for (uint32_t i = 0; is_await(optimiser, call) && i < call->operands.count; i++) {
            const NirOperand *argument = nir_operand(body, call, i);
            if (argument->kind != OPERAND_COPY)
                continue;
            const NirPlace *place = nir_place(body, argument->place);
            const bool is_lent_to_awaiter = nir_local(body, place->root)->kind == LOCAL_PARAMETER &&
                                            is_by_reference(own, place->root.index - nir_parameter(0).index);
            conventions[call->instance.index].has_kept_argument |=
                type_is_large(optimiser->program, argument->type) &&
                (place->is_indirect || is_lent_to_awaiter || own->uses[place->root.index].read_count > 1);
        }
    }
}

static Passing choose_passing(Program *program, const Convention *convention, const Instance *instance, LocalId id) {
    const TypeId type = nir_local(instance->body, id)->type;
    const bool is_worth_it = convention->is_async ? convention->has_kept_argument && type_is_large(program, type) &&
                                                        type_is_copy(program, type)
                                                  : type_is_bulky(program, type);
    if (!is_worth_it)
        return PASS_VALUE;
    if (!type_is_copy(program, type))
        return PASS_OWNED;
    return convention->uses[id.index].write_count == 0 && !convention->uses[id.index].is_lent_mutably ? PASS_LENT
                                                                                                      : PASS_VALUE;
}

static void choose_convention(const Optimiser *optimiser, Convention *convention, const Instance *instance) {
    Program *program = optimiser->program;
    const NirBody *body = instance->body;
    const TypeId result = nir_local(body, NIR_RESULT)->type;
    convention->is_async = instance_is_async(program, instance);
    convention->writes_result = !convention->keeps_result && (convention->is_async ? type_is_large(program, result)
                                                                                   : type_is_bulky(program, result));
    convention->parameters = ARENA_ARRAY(optimiser->arena, Passing, body->parameter_count);
    for (uint32_t i = 0; i < body->parameter_count; i++)
        convention->parameters[i] = choose_passing(program, convention, instance, nir_parameter(i));
}

// Null if there is no bulky value.
static const Convention *choose_conventions(const Optimiser *optimiser) {
    const Instances *instances = optimiser->instances;
    Convention *conventions = ARENA_ARRAY(optimiser->arena, Convention, instances->list.count);
    bool has_bulky_values = false;
    for (uint32_t i = 1; i < instances->list.count; i++) {
        const NirBody *body = instances->list.items[i].body;
        if (body && has_bulky_place(optimiser->program, body))
            conventions[i].uses = find_local_uses(body, optimiser->arena);
        has_bulky_values |= conventions[i].uses != NULL;
    }
    if (!has_bulky_values)
        return NULL;
    FOR_EACH (const InstanceId, id, instances->roots)
        conventions[id->index].is_fixed = true;
    FOR_EACH (const InstanceId, id, instances->addressed)
        conventions[id->index].is_fixed = true;
    for (uint32_t i = 1; i < instances->list.count; i++) {
        const NirBody *body = instances->list.items[i].body;
        conventions[instances->list.items[i].task.index].is_fixed = true;
        if (body)
            note_callees(optimiser->program, conventions, body, conventions[i].uses);
    }
    const InstanceIds order = instances_callees_first(instances, optimiser->arena);
    for (uint32_t i = order.count; i-- != 0;) {
        const Instance *instance = instances_get(instances, order.items[i]);
        Convention *convention = &conventions[order.items[i].index];
        if (convention->uses && !convention->is_fixed)
            choose_convention(optimiser, convention, instance);
        if (convention->uses && instance_is_async(optimiser->program, instance))
            note_kept_arguments(optimiser, conventions, convention, instance->body);
    }
    return conventions;
}

// Places.

static PlaceId referent(const Rewriter *rewriter, LocalId reference, TypeId type) {
    return nir_project(rewriter->body, nir_local(rewriter->body, reference)->place, PLACE_DEREF, 0, type);
}

// Gives the parameter that leads to the result, if there is one.
static LocalId add_locals(const Rewriter *rewriter) {
    const NirBody *old = rewriter->old;
    Program *program = rewriter->program;
    LocalId id = nir_parameter(0), result = {0};
    rewriter->locals[NIR_RESULT.index] = NIR_RESULT;
    for (uint32_t i = 0; i < old->parameter_count; i++, id.index++) {
        const NirLocal *local = nir_local(old, id);
        const TypeId type = is_by_reference(rewriter->own, i)
                                ? type_reference(program, local->type, passing_of(rewriter->own, i) == PASS_OWNED)
                                : local->type;
        rewriter->locals[id.index] = nir_add_local(rewriter->body, LOCAL_PARAMETER, type, local->name, local->span);
    }
    if (rewriter->own->writes_result)
        result = nir_add_local(rewriter->body, LOCAL_PARAMETER,
                               type_reference(program, nir_local(old, NIR_RESULT)->type, true),
                               intern_text(program->interner, "result"), (Span){0});
    for (; id.index < old->locals.count; id.index++) {
        const NirLocal *local = nir_local(old, id);
        rewriter->locals[id.index] = nir_add_local(rewriter->body, local->kind, local->type, local->name, local->span);
    }
    return result;
}

static PlaceId place_of_local(const Rewriter *rewriter, LocalId id, LocalId result, LocalId returned) {
    const TypeId type = nir_local(rewriter->old, id)->type;
    const LocalId constant = constant_behind(rewriter->program, rewriter->old, rewriter->own->uses, id);
    if (PRESENT(constant))
        return referent(rewriter, rewriter->locals[constant.index], type);
    if (PRESENT(result) && (SAME(id, NIR_RESULT) || SAME(id, returned)))
        return referent(rewriter, result, type);
    const NirLocal *local = nir_local(rewriter->body, rewriter->locals[id.index]);
    return local->kind == LOCAL_PARAMETER && !SAME(local->type, type)
               ? referent(rewriter, rewriter->locals[id.index], type)
               : local->place;
}

static void add_places(const Rewriter *rewriter) {
    const LocalId result = add_locals(rewriter), returned = find_returned_local(rewriter->old);
    for (PlaceId id = {1}; id.index < rewriter->old->places.count; id.index++) {
        const NirPlace *place = nir_place(rewriter->old, id);
        const uint32_t index = place->kind == PLACE_INDEX ? rewriter->locals[place->index].index : place->index;
        rewriter->places[id.index] =
            place->kind == PLACE_LOCAL
                ? place_of_local(rewriter, place->root, result, returned)
                : nir_project(rewriter->body, rewriter->places[place->base.index], place->kind, index, place->type);
    }
}

// Statements.

static void append(const Rewriter *rewriter, NirStatement statement) {
    nir_append(rewriter->body, rewriter->block, &statement);
}

static PlaceId add_temporary(const Rewriter *rewriter, TypeId type, Span span) {
    const LocalId local = nir_add_local(rewriter->body, LOCAL_TEMPORARY, type, (Symbol){0}, span);
    return nir_local(rewriter->body, local)->place;
}

// `loan` is a BORROW of its source for one call, which is yet to get its destination.
static NirOperand lend(const Rewriter *rewriter, NirStatement loan) {
    const TypeId type =
        type_reference(rewriter->program, nir_place(rewriter->body, loan.source)->type, loan.borrow == BORROW_MUTABLE);
    loan.destination = add_temporary(rewriter, type, loan.span);
    append(rewriter, loan);
    return (NirOperand){.kind = OPERAND_MOVE, .type = type, .span = loan.span, .place = loan.destination};
}

static NirOperand lend_original(const Rewriter *rewriter, PlaceId id, NirStatement loan) {
    const NirPlace *place = nir_place(rewriter->old, id);
    loan.source = rewriter->places[id.index];
    rewriter->must_end[place->root.index] |= !nir_place(rewriter->body, loan.source)->is_indirect &&
                                             is_brief(rewriter->old, rewriter->own->uses, place->root);
    return lend(rewriter, loan);
}

// It is no move, since the call has yet to read its earlier arguments, as in `f(pair.first, pair)`.
static PlaceId copy_argument(const Rewriter *rewriter, NirOperand argument) {
    const PlaceId copy = add_temporary(rewriter, argument.type, argument.span);
    argument.kind = OPERAND_COPY;
    append(rewriter, (NirStatement){.kind = NIR_STORAGE_LIVE, .span = argument.span, .source = copy});
    append(rewriter, (NirStatement){.kind = NIR_USE,
                                    .span = argument.span,
                                    .destination = copy,
                                    .operands = nir_add_operands(rewriter->body, &argument, 1)});
    return copy;
}

// A local that was moved into the call is now only lent to it. It holds nothing afterwards, so a task's
// frame need not keep it, and the interpreter faults on a read of it.
static void release_moved_arguments(const Rewriter *rewriter, const NirStatement *call) {
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const NirOperand *argument = nir_operand(rewriter->old, call, i);
        if (argument->kind != OPERAND_MOVE || !is_by_reference(&rewriter->conventions[call->instance.index], i))
            continue;
        const PlaceId moved = rewriter->places[argument->place.index];
        const LocalId root = nir_place(rewriter->old, argument->place)->root;
        if (nir_place(rewriter->body, moved)->kind == PLACE_LOCAL &&
            rewriter->own->uses[root.index].has_storage_marks &&
            !SAME(root, nir_place(rewriter->old, call->destination)->root))
            append(rewriter, (NirStatement){.kind = NIR_STORAGE_LIVE, .span = call->span, .source = moved});
    }
}

// Whether the argument is moved out of a local from which the call takes nothing else.
static bool is_given_up(const NirBody *body, const NirStatement *call, uint32_t position) {
    const NirOperand *argument = nir_operand(body, call, position);
    const NirPlace *place = nir_place(body, argument->place);
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const NirOperand *other = nir_operand(body, call, i);
        if (i != position && nir_operand_is_place(other) && SAME(nir_place(body, other->place)->root, place->root))
            return false;
    }
    return argument->kind == OPERAND_MOVE && !place->is_indirect;
}

// `operands` has room for one more.
static void rewrite_call(const Rewriter *rewriter, const NirStatement *old, NirStatement call, NirOperand *operands) {
    const Convention *callee = &rewriter->conventions[old->instance.index];
    const LocalUses *uses = rewriter->own->uses;
    VEC(PlaceId) copies = {0};
    uint32_t count = old->operands.count;
    NirStatement loan = {.kind = NIR_BORROW, .is_for_call = !callee->is_async};
    for (uint32_t i = 0; i < count; i++) {
        const NirOperand *argument = nir_operand(rewriter->old, old, i);
        if (!is_by_reference(callee, i))
            continue;
        const bool is_owned = passing_of(callee, i) == PASS_OWNED;
        loan.span = argument->span;
        loan.borrow = is_owned ? BORROW_MUTABLE : BORROW_SHARED;
        if (is_stable_during(rewriter->old, uses, old, argument) && (!is_owned || is_given_up(rewriter->old, old, i)) &&
            may_lend(rewriter->program, rewriter->old, uses, argument->place)) {
            operands[i] = lend_original(rewriter, argument->place, loan);
        } else {
            loan.source = copy_argument(rewriter, operands[i]);
            VEC_PUSH(rewriter->body->arena, &copies, loan.source);
            operands[i] = lend(rewriter, loan);
        }
    }
    if (callee->writes_result) {
        loan.span = old->span;
        loan.borrow = BORROW_MUTABLE;
        loan.is_filled = loan.is_for_call;
        operands[count++] = lend_original(rewriter, old->destination, loan);
        call.destination = (PlaceId){0};
    }
    call.operands = nir_add_operands(rewriter->body, operands, count);
    append(rewriter, call);
    release_moved_arguments(rewriter, old);
    FOR_EACH (const PlaceId, copy, copies)
        append(rewriter, (NirStatement){.kind = NIR_STORAGE_DEAD, .span = old->span, .source = *copy});
}

static bool has_become_idle(const Rewriter *rewriter, const NirStatement *statement, const NirOperand *operands) {
    if (nir_marks_storage(statement->kind))
        return nir_place(rewriter->body, statement->source)->is_indirect;
    return statement->kind == NIR_USE && nir_operand_is_place(operands) &&
           SAME(operands->place, statement->destination);
}

static void end_if_last(const Rewriter *rewriter, PlaceId id, uint32_t index) {
    const LocalId local = nir_place(rewriter->old, id)->root;
    if (!rewriter->must_end[local.index] || rewriter->own->uses[local.index].last_mention != index)
        return;
    rewriter->must_end[local.index] = false;
    append(rewriter, (NirStatement){.kind = NIR_STORAGE_DEAD,
                                    .span = rewriter->old->statements.items[index].span,
                                    .source = rewriter->places[nir_local(rewriter->old, local)->place.index]});
}

// Generic code moves a value that turns out to be Copy. If that is now the caller's own, the caller may read it again.
static void rewrite_operand(const Rewriter *rewriter, NirOperand *operand) {
    const LocalId root = nir_place(rewriter->old, operand->place)->root;
    if (operand->kind == OPERAND_MOVE && type_is_copy(rewriter->program, nir_local(rewriter->old, root)->type) &&
        nir_place(rewriter->body, rewriter->places[nir_local(rewriter->old, root)->place.index])->is_indirect)
        operand->kind = OPERAND_COPY;
    operand->place = rewriter->places[operand->place.index];
}

static void rewrite_statement(const Rewriter *rewriter, uint32_t index) {
    const NirStatement *old = &rewriter->old->statements.items[index];
    NirStatement statement = *old;
    statement.destination = rewriter->places[old->destination.index];
    statement.source = rewriter->places[old->source.index];
    NirOperand *operands = ARENA_ARRAY(rewriter->body->arena, NirOperand, old->operands.count + 1);
    for (uint32_t i = 0; i < old->operands.count; i++) {
        operands[i] = *nir_operand(rewriter->old, old, i);
        if (nir_operand_is_place(&operands[i]))
            rewrite_operand(rewriter, &operands[i]);
    }
    if (old->kind == NIR_CALL) {
        rewrite_call(rewriter, old, statement, operands);
    } else if (!has_become_idle(rewriter, &statement, operands)) {
        statement.operands = nir_add_operands(rewriter->body, operands, old->operands.count);
        append(rewriter, statement);
    }
    end_if_last(rewriter, old->destination, index);
    for (uint32_t i = 0; i < old->operands.count; i++)
        if (nir_operand_is_place(nir_operand(rewriter->old, old, i)))
            end_if_last(rewriter, nir_operand(rewriter->old, old, i)->place, index);
}

static NirBody *rewrite(Program *program, const Convention *conventions, InstanceId id, const NirBody *old,
                        Arena *scratch) {
    NirBody body;
    Rewriter rewriter = {
        .program = program,
        .conventions = conventions,
        .own = &conventions[id.index],
        .old = old,
        .body = &body,
        .locals = ARENA_ARRAY(scratch, LocalId, old->locals.count),
        .places = ARENA_ARRAY(scratch, PlaceId, old->places.count),
        .must_end = ARENA_ARRAY(scratch, bool, old->locals.count),
    };
    nir_init(&body, scratch, old->function, rewriter.own->writes_result ? TY(VOID) : nir_local(old, NIR_RESULT)->type);
    add_places(&rewriter);
    nir_add_edges(&body, old->edges.items, old->edges.count);
    while (body.blocks.count < old->blocks.count) {
        rewriter.block = nir_add_block(&body);
        nir_begin_block(&body, rewriter.block);
        const NirBlock *block = nir_block(old, rewriter.block);
        for (uint32_t i = 0; i < block->count; i++)
            rewrite_statement(&rewriter, block->first + i);
    }
    return nir_copy(&body, program->arena);
}

void pass_large_values_by_reference(Optimiser *optimiser) {
    const Convention *conventions = choose_conventions(optimiser);
    Arena scratch = {0};
    for (InstanceId id = {1}; conventions && id.index < optimiser->instances->list.count; id.index++) {
        Instance *instance = &optimiser->instances->list.items[id.index];
        if (!instance->body || !conventions[id.index].uses)
            continue;
        instance->body = rewrite(optimiser->program, conventions, id, instance->body, &scratch);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}
