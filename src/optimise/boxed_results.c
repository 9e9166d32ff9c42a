// Building the result of a call in its box. `Box.create(Big.create())` evaluates its argument first, so the value would
// be made on the stack and then copied. This pass asks for the memory first, and gives it to the call:
//
//     t = Big.create(n)                 r = reserveBox()
//     r = reserveBox()                  if r is Ok:  *r.Ok = Big.create(n)
//     if r is Ok:  *r.Ok = t            else:        Big.create_discarded(n)
//     else:        drop t
//
// The new order must not be observable. Nothing can observe the system heap, so its allocation may move ahead of any
// call. Another allocator may only move ahead of a call that has no effects, and one of the program's own only ahead of
// a call that cannot panic either. If the allocation fails, the call is still made and its result destroyed. That
// happens in a separate function, so that only this path needs the stack space, and is left out when it would do
// nothing.
#include "nir/writer.h"
#include "optimise/large_values.h"
#include "optimise/passes.h"
#include "types/dyn.h"
#include "types/parts.h"

// From the mildest. A function is unknown until it has been looked at, as it is to its callers in a recursion.
typedef enum { CONDUCT_UNKNOWN, CONDUCT_SILENT, CONDUCT_MAY_PANIC, CONDUCT_HAS_EFFECTS } Conduct;

// A call that moves below the allocation.
typedef struct {
    const NirStatement *call;
    const NirStatement *store; // Of its result in the box.
    const NirStatement *drop;  // The call of the glue that destroys its result if there is no memory, or null.
} Sunk;
typedef VEC(Sunk) SunkCalls;

typedef struct {
    Optimiser *optimiser;
    Arena *scratch;
    Conduct *conducts; // By InstanceId.
    Map discarders;    // From an InstanceId to another.

    const NirBody *body;
    const LocalUses *uses;
    bool *is_removed;            // By statement.
    SunkCalls *after_allocation; // By the BlockId that ends with the test of an allocation: the last call first.
} Builder;

// Conduct.

static Conduct conduct_of_bodiless(const Function *function) {
    const Intrinsic intrinsic = function->intrinsic;
    if (function->kind == FUNCTION_EXTERN)
        return CONDUCT_HAS_EFFECTS;
    if (intrinsic == INTRINSIC_PANIC)
        return CONDUCT_MAY_PANIC;
    return intrinsic_has(intrinsic, TRAIT_OBSERVABLE) ? CONDUCT_HAS_EFFECTS : CONDUCT_SILENT;
}

static Conduct conduct_of_callee(const Builder *builder, InstanceId id) {
    const Function *bodiless = bodiless_callee(builder->optimiser, id);
    const Conduct conduct = bodiless ? conduct_of_bodiless(bodiless) : builder->conducts[id.index];
    return conduct == CONDUCT_UNKNOWN ? CONDUCT_HAS_EFFECTS : conduct;
}

// Writes through references are no effects here: a call's arguments are judged where it stands.
static Conduct conduct_of_statement(const Builder *builder, const NirStatement *statement) {
    const Program *program = builder->optimiser->program;
    switch (statement->kind) {
    case NIR_CALL:
        return conduct_of_callee(builder, statement->instance);
    case NIR_CALL_INDIRECT:
    case NIR_SUSPEND:
        return CONDUCT_HAS_EFFECTS;
    case NIR_CAST:
        return statement->cast == CAST_INTEGER_TO_POINTER ? CONDUCT_HAS_EFFECTS : CONDUCT_SILENT;
    case NIR_STATIC_ADDRESS:
        return program_static(program, statement->static_id)->is_read_only ? CONDUCT_SILENT : CONDUCT_HAS_EFFECTS;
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
    case NIR_FUNCTION_ADDRESS:
    case NIR_CLOSURE:
    case NIR_ADAPTER:
    case NIR_CHECK:
    case NIR_STORAGE_LIVE:
    case NIR_STORAGE_DEAD:
    case NIR_DROP:
    case NIR_FORGET:
    case NIR_KEEP_ALIVE:
    case NIR_GOTO:
    case NIR_BRANCH:
    case NIR_SWITCH:
    case NIR_RETURN:
    case NIR_PANIC:
    case NIR_UNREACHABLE:
        return nir_may_panic(statement) ? CONDUCT_MAY_PANIC : CONDUCT_SILENT;
    }
    UNREACHABLE();
}

static void find_conducts(Builder *builder) {
    const Instances *instances = builder->optimiser->instances;
    const InstanceIds order = instances_callees_first(instances, builder->optimiser->arena);
    builder->conducts = ARENA_ARRAY(builder->optimiser->arena, Conduct, instances->list.count);
    FOR_EACH (const InstanceId, id, order) {
        Conduct worst = CONDUCT_SILENT;
        FOR_EACH (const NirStatement, statement, instances_get(instances, *id)->body->statements) {
            const Conduct conduct = conduct_of_statement(builder, statement);
            worst = conduct > worst ? conduct : worst;
        }
        builder->conducts[id->index] = worst;
    }
}

static PartVerdict judge_plain(Program *program, TypeId type) {
    const TypeKind kind = type_kind(program, type);
    if (kind == TYPE_ARRAY || type_is_struct(program, type))
        return PART_LOOK_INSIDE;
    if (kind == TYPE_ADT)
        return type_is_fieldless_enum(program, type) ? PART_PASSES : PART_FAILS;
    return kind == TYPE_POINTER || kind == TYPE_REFERENCE ? PART_FAILS : PART_PASSES;
}

// Whether nothing can be changed through an argument of the type: it is plain data, or a shared reference to some.
static bool is_read_only(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_REFERENCE && !type->is_mutable && !type_is_closure(program, id) &&
        !type_is_wide(program, id)) {
        id = type_is_view(program, id) ? type_get(program, type->inner)->inner : type->inner;
        if (!type_is_copy(program, id)) // A cell changes through a shared reference.
            return false;
    }
    return !PRESENT(type_find_part(program, id, judge_plain));
}

static Conduct conduct_of_call(const Builder *builder, const NirStatement *call) {
    for (uint32_t i = 0; i < call->operands.count; i++)
        if (!is_read_only(builder->optimiser->program, nir_operand(builder->body, call, i)->type))
            return CONDUCT_HAS_EFFECTS;
    return conduct_of_callee(builder, call->instance);
}

// The most that a call may do if this allocation is to go before it.
static Conduct conduct_allowed(const Builder *builder, const NirStatement *reserve) {
    const Program *program = builder->optimiser->program;
    const Callee callee = instances_get(builder->optimiser->instances, reserve->instance)->callee;
    const TypeId allocator = type_list(program, callee.arguments).items[1];
    if (type_is_instance(program, allocator, program->lang.systemHeap))
        return CONDUCT_HAS_EFFECTS;
    return program_package(program, &type_adt_of(program, allocator)->declaration)->is_standard ? CONDUCT_MAY_PANIC
                                                                                                : CONDUCT_SILENT;
}

// Finding.

static const NirStatement *first_statement(const NirBody *body, BlockId block) {
    return &body->statements.items[nir_block(body, block)->first];
}

// A block that allocates ends with the call, the result's tag, its comparison and the branch.
static const NirStatement *allocation_in(const Builder *builder, const NirBody *body, BlockId block) {
    const Optimiser *optimiser = builder->optimiser;
    const NirStatement *branch = nir_terminator(body, block);
    if (nir_block(body, block)->count < 4 || branch->kind != NIR_BRANCH || branch[-3].kind != NIR_CALL)
        return NULL;
    const FunctionId callee = instances_get(optimiser->instances, branch[-3].instance)->callee.function;
    return SAME(callee, optimiser->program->lang.reserveBox) ? branch - 3 : NULL;
}

static bool is_large_call(const Builder *builder, const NirStatement *call) {
    const NirPlace *result = nir_place(builder->body, call->destination);
    if (call->kind != NIR_CALL || !PRESENT(call->destination) || result->kind != PLACE_LOCAL ||
        is_await(builder->optimiser, call))
        return false;
    const Instance *callee = instances_get(builder->optimiser->instances, call->instance);
    return callee->body && PRESENT(callee->callee.function) && builder->uses[result->root.index].write_count == 1 &&
           type_is_large(builder->optimiser->program, result->type);
}

// The statement that copies `value` into the box, among those that begin the block.
static const NirStatement *find_store(const NirBody *body, BlockId block, PlaceId value, PlaceId result) {
    for (const NirStatement *store = first_statement(body, block); store->kind == NIR_USE || store->kind == NIR_REPEAT;
         store++) {
        const NirOperand *operand = nir_operand(body, store, 0);
        if (store->kind == NIR_USE && nir_operand_is_place(operand) && SAME(operand->place, value))
            return SAME(nir_place(body, store->destination)->root, nir_place(body, result)->root) ? store : NULL;
    }
    return NULL;
}

// The call of glue with which the block begins, if it destroys `value`.
static const NirStatement *find_drop(const NirBody *body, BlockId block, PlaceId value) {
    const NirStatement *loan = first_statement(body, block);
    return loan->kind == NIR_BORROW && SAME(loan->source, value) && loan[1].kind == NIR_CALL ? loan + 1 : NULL;
}

// Whether the statement may run before the calls that precede it: it gives a new temporary a value that they cannot
// change.
static bool is_independent(const Builder *builder, const NirStatement *statement) {
    const NirBody *body = builder->body;
    if (statement->kind == NIR_STORAGE_LIVE)
        return true;
    const NirPlace *destination = nir_place(body, statement->destination);
    if (!PRESENT(statement->destination) || destination->kind != PLACE_LOCAL ||
        nir_local(body, destination->root)->kind != LOCAL_TEMPORARY ||
        builder->uses[destination->root.index].write_count != 1)
        return false;
    if (statement->kind == NIR_BORROW)
        return nir_place(body, statement->source)->kind == PLACE_LOCAL;
    return (statement->kind == NIR_AGGREGATE && statement->operands.count == 0) ||
           (statement->kind == NIR_USE && !nir_operand_is_place(nir_operand(body, statement, 0)));
}

// Only the last call's result may need drop, since it is destroyed before anything else happens.
static void find_calls_before(Builder *builder, BlockId block, const NirStatement *reserve) {
    const NirBody *body = builder->body;
    const NirEdge *edges = nir_successors(body, block).items;
    for (const NirStatement *call = reserve; call-- != first_statement(body, block);) {
        if (is_independent(builder, call))
            continue;
        if (!is_large_call(builder, call) || conduct_of_call(builder, call) > conduct_allowed(builder, reserve))
            return;
        const NirPlace *value = nir_place(body, call->destination);
        const Sunk sunk = {call, find_store(body, edges[0].target, call->destination, reserve->destination),
                           find_drop(body, edges[1].target, call->destination)};
        if (!sunk.store || builder->uses[value->root.index].read_count != 1U + (sunk.drop != NULL) ||
            (sunk.drop != NULL) != type_needs_drop(builder->optimiser->program, value->type) ||
            (sunk.drop && builder->after_allocation[block.index].count != 0))
            return;
        VEC_PUSH(builder->scratch, &builder->after_allocation[block.index], sunk);
    }
}

// Rewriting.

// A function with the callee's parameters that calls it and destroys the result.
static NirBody *write_discarder(const Builder *builder, const Sunk *sunk) {
    Program *program = builder->optimiser->program;
    const NirBody *callee = instances_get(builder->optimiser->instances, sunk->call->instance)->body;
    const TypeId type = nir_local(callee, NIR_RESULT)->type;
    NirBody body;
    nir_init(&body, builder->scratch, callee->function, TY(VOID));
    NirOperand *arguments = ARENA_ARRAY(builder->scratch, NirOperand, callee->parameter_count);
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        const NirLocal *parameter = nir_local(callee, nir_parameter(i));
        const LocalId own = nir_add_local(&body, LOCAL_PARAMETER, parameter->type, parameter->name, parameter->span);
        arguments[i] =
            (NirOperand){.kind = OPERAND_MOVE, .type = parameter->type, .place = nir_local(&body, own)->place};
    }
    const NirWriter writer = {&body, nir_add_block(&body), sunk->call->span};
    const LocalId local = nir_add_local(&body, LOCAL_TEMPORARY, type, (Symbol){0}, writer.span);
    const PlaceId value = nir_local(&body, local)->place;
    nir_begin_block(&body, writer.block);
    nir_write(&writer, (NirStatement){.kind = NIR_STORAGE_LIVE, .source = value}, NULL, 0);
    nir_write(&writer, (NirStatement){.kind = NIR_CALL, .destination = value, .instance = sunk->call->instance},
              arguments, callee->parameter_count);
    if (sunk->drop) {
        const NirOperand loan =
            nir_write_temporary(&writer, type_reference(program, type, true),
                                (NirStatement){.kind = NIR_BORROW, .source = value, .borrow = BORROW_MUTABLE}, NULL, 0);
        nir_write(&writer, (NirStatement){.kind = NIR_CALL, .instance = sunk->drop->instance}, &loan, 1);
    }
    nir_write(&writer, (NirStatement){.kind = NIR_RETURN}, NULL, 0);
    return nir_copy(&body, program->arena);
}

static InstanceId discarder_of(Builder *builder, const Sunk *sunk) {
    Instances *instances = builder->optimiser->instances;
    const InstanceId callee = sunk->call->instance;
    if (!map_get(&builder->discarders, callee.index)) {
        Instance discarder = *instances_get(instances, callee);
        discarder.body = write_discarder(builder, sunk);
        discarder.discards_result = true;
        discarder.inlining = INLINING_NEVER;
        map_put(builder->optimiser->arena, &builder->discarders, callee.index, instances->list.count);
        VEC_PUSH(builder->optimiser->program->arena, &instances->list, discarder);
    }
    return (InstanceId){map_get(&builder->discarders, callee.index)};
}

// `test` is the block that ends with the allocation.
static void append_calls(Builder *builder, NirBody *body, BlockId block, BlockId test, bool has_memory) {
    for (uint32_t i = builder->after_allocation[test.index].count; i-- != 0;) {
        const Sunk *sunk = &builder->after_allocation[test.index].items[i];
        NirStatement call = *sunk->call;
        if (!has_memory && !sunk->drop && conduct_of_call(builder, &call) == CONDUCT_SILENT)
            continue;
        call.destination = has_memory ? sunk->store->destination : (PlaceId){0};
        call.instance = has_memory ? call.instance : discarder_of(builder, sunk);
        nir_write(&(NirWriter){body, block, call.span}, call, nir_operand(builder->body, sunk->call, 0),
                  call.operands.count);
    }
}

static void remove_statement(const Builder *builder, const NirStatement *statement) {
    builder->is_removed[statement - builder->body->statements.items] = true;
}

// Each way out of an allocation gets a new block, which makes the calls.
static NirBody *rewrite(Builder *builder) {
    const NirBody *old = builder->body;
    NirBody *body = nir_copy(old, builder->optimiser->program->arena);
    body->statements.count = 0;
    for (BlockId id = NIR_ENTRY; id.index < old->blocks.count; id.index++) {
        const NirBlock *block = nir_block(old, id);
        nir_begin_block(body, id);
        for (uint32_t i = block->first; i < block->first + block->count; i++)
            if (!builder->is_removed[i])
                nir_append(body, id, &old->statements.items[i]);
        const NirStatement *branch = nir_terminator(old, id);
        for (uint32_t way = 0; builder->after_allocation[id.index].count != 0 && way < 2; way++) {
            const NirEdge onward = old->edges.items[branch->edges.first + way];
            const BlockId calls = nir_add_block(body);
            body->edges.items[branch->edges.first + way].target = calls;
            nir_begin_block(body, calls);
            append_calls(builder, body, calls, id, way == 0);
            nir_append(
                body, calls,
                &(NirStatement){.kind = NIR_GOTO, .span = branch->span, .edges = nir_add_edges(body, &onward, 1)});
        }
    }
    nir_finish(body, builder->scratch);
    return body;
}

static bool allocates(const Builder *builder, const NirBody *body) {
    for (BlockId block = NIR_ENTRY; block.index < body->blocks.count; block.index++)
        if (allocation_in(builder, body, block))
            return true;
    return false;
}

// Gives whether there are any.
static bool find_calls(Builder *builder) {
    const NirBody *body = builder->body;
    bool has_found = false;
    builder->uses = find_local_uses(body, builder->scratch);
    builder->is_removed = ARENA_ARRAY(builder->scratch, bool, body->statements.count);
    builder->after_allocation = ARENA_ARRAY(builder->scratch, SunkCalls, body->blocks.count);
    for (BlockId block = NIR_ENTRY; block.index < body->blocks.count; block.index++) {
        const NirStatement *reserve = allocation_in(builder, body, block);
        if (reserve)
            find_calls_before(builder, block, reserve);
        FOR_EACH (const Sunk, sunk, builder->after_allocation[block.index]) {
            has_found = true;
            remove_statement(builder, sunk->call);
            remove_statement(builder, sunk->store);
            if (sunk->drop) {
                remove_statement(builder, sunk->drop - 1);
                remove_statement(builder, sunk->drop);
            }
        }
    }
    return has_found;
}

void build_results_in_boxes(Optimiser *optimiser) {
    Arena scratch = {0};
    Builder builder = {.optimiser = optimiser, .scratch = &scratch};
    const uint32_t count = optimiser->instances->list.count;
    for (InstanceId id = {1}; id.index < count; id.index++) {
        builder.body = instances_get(optimiser->instances, id)->body;
        if (!builder.body || !may_make_boxes(optimiser, id) || !allocates(&builder, builder.body))
            continue;
        if (!builder.conducts)
            find_conducts(&builder);
        if (find_calls(&builder)) {
            NirBody *body = rewrite(&builder);
            optimiser->instances->list.items[id.index].body = body;
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}
