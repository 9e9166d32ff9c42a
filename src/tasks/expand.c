// Spelling out what an await does with its callee's frame. `r = await f(a, b)` becomes
//
//     child.a = a;  child.b = b;  child.state = 0;  f(child);  r = child.result
//
// where `child` is a new local, and the call stands for resuming it until it has returned. From here on a callee's
// frame is a local like any other, which shares storage with whatever is not needed at the same time. In a recursion
// `child` is behind a pointer, into the frame stack. The library's operations on a `Frame<F>` are the same steps, one
// by one.
//
// Blocks and edges stay as they are.
#include "nir/writer.h"
#include "tasks/machines.h"

enum { STAGED_MAX_BYTES = 64 };

typedef struct {
    Machines *machines;
    Program *program;
    InstanceId id;
    const NirBody *old;
    Arena *arena;
    NirWriter writer;
    LocalId stack;
    uint32_t *last_reads; // By the old LocalId: a statement.
    bool *is_blank;       // By the old LocalId: a temporary that `uninitialisedFrame` made.
} Expander;

// Writing statements.

static PlaceId add_local(const Expander *expander, TypeId type, Symbol name) {
    NirBody *body = expander->writer.body;
    const LocalId local = nir_add_local(body, LOCAL_TEMPORARY, type, name, expander->writer.span);
    return nir_local(body, local)->place;
}

static TypeId type_at(const Expander *expander, PlaceId place) {
    return nir_place(expander->writer.body, place)->type;
}

static PlaceId field_of(const Expander *expander, PlaceId whole, uint32_t index) {
    const TypeId type = type_fields(expander->program, type_at(expander, whole), 0).items[index];
    return nir_project(expander->writer.body, whole, PLACE_FIELD, index, type);
}

static PlaceId pointee_of(const Expander *expander, PlaceId pointer) {
    const TypeId type = type_get(expander->program, type_at(expander, pointer))->inner;
    return nir_project(expander->writer.body, pointer, PLACE_DEREF, 0, type);
}

static void assign(const Expander *expander, PlaceId destination, NirOperand value) {
    if (!SAME(value.type, TY(VOID)))
        nir_write(&expander->writer, (NirStatement){.kind = NIR_USE, .destination = destination}, &value, 1);
}

static void assign_zero(const Expander *expander, PlaceId destination) {
    assign(expander, destination, nir_integer_operand(&expander->writer, type_at(expander, destination), 0));
}

static void mark_storage(const Expander *expander, NirKind kind, PlaceId local) {
    nir_write(&expander->writer, (NirStatement){.kind = kind, .source = local}, NULL, 0);
}

static NirOperand cast(const Expander *expander, CastKind kind, NirOperand value, TypeId type) {
    return nir_write_temporary(&expander->writer, type, (NirStatement){.kind = NIR_CAST, .cast = kind}, &value, 1);
}

// The steps.

// `stack` is the frame's address if it is on the frame stack, and otherwise null.
static void reset_frame(const Expander *expander, PlaceId frame, const NirOperand *stack) {
    assign_zero(expander, field_of(expander, frame, FIELD_STATE));
    const PlaceId field = field_of(expander, frame, FIELD_STACK);
    const TypeId type = type_at(expander, field);
    if (SAME(type, TY(VOID)))
        return;
    const NirOperand zero = nir_integer_operand(&expander->writer, TY(USIZE), 0);
    assign(expander, field, stack ? *stack : cast(expander, CAST_INTEGER_TO_POINTER, zero, type));
}

static void take_result(const Expander *expander, PlaceId frame, PlaceId destination) {
    if (PRESENT(destination))
        assign(expander, destination, nir_copy_operand(&expander->writer, field_of(expander, frame, FIELD_RESULT)));
}

static uint64_t size_of(const Expander *expander, TypeId type) {
    Layout layout = {0};
    type_least_layout(expander->program, type, &layout);
    return layout.size;
}

// The callee's frame may take the storage of an argument that is read before that frame is first written, or by the
// first write itself. So the largest argument goes first, and small ones that are read for the last time wait on the C
// stack meanwhile.
static void pass_arguments(const Expander *expander, const NirStatement *call, PlaceId frame, bool is_embedded) {
    const uint32_t count = call->operands.count, index = (uint32_t)(call - expander->old->statements.items);
    NirOperand *arguments = ARENA_ARRAY(expander->arena, NirOperand, count);
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = *nir_operand(expander->old, call, i);
        if (size_of(expander, arguments[i].type) > size_of(expander, arguments[first].type))
            first = i;
    }
    for (uint32_t i = 0; is_embedded && i < count; i++) {
        if (!nir_operand_is_place(&arguments[i]) || size_of(expander, arguments[i].type) > STAGED_MAX_BYTES)
            continue;
        const NirPlace *place = nir_place(expander->old, arguments[i].place);
        const NirLocal *root = nir_local(expander->old, place->root);
        if (root->kind == LOCAL_TEMPORARY || expander->last_reads[place->root.index] != index)
            continue;
        const PlaceId staged = add_local(expander, place->type, (Symbol){0});
        assign(expander, staged, arguments[i]);
        arguments[i].place = staged;
    }
    for (uint32_t turn = 0; turn < count; turn++) {
        const uint32_t i = turn == 0 ? first : turn - (turn <= first);
        assign(expander, field_of(expander, frame, FIELD_FIRST_PARAMETER + i), arguments[i]);
    }
}

static void run_to_end(const Expander *expander, const NirStatement *call, PlaceId frame) {
    const NirOperand operand = nir_copy_operand(&expander->writer, frame);
    nir_write(&expander->writer, (NirStatement){.kind = NIR_CALL, .instance = call->instance}, &operand, 1);
    take_result(expander, frame, call->destination);
}

// Awaits.

static Symbol name_of_callee(const Expander *expander, const NirStatement *call) {
    const Instance *callee = instances_get(expander->machines->instances, call->instance);
    const char *name = program_text(expander->program, instance_function(expander->program, callee)->declaration.name);
    return intern_text(expander->program->interner, arena_format(expander->arena, "await_%s", name));
}

static void expand_embedded_await(const Expander *expander, const NirStatement *call) {
    const PlaceId frame =
        add_local(expander, frame_of(expander->machines, call->instance), name_of_callee(expander, call));
    mark_storage(expander, NIR_STORAGE_LIVE, frame);
    pass_arguments(expander, call, frame, true);
    reset_frame(expander, frame, NULL);
    run_to_end(expander, call, frame);
    mark_storage(expander, NIR_STORAGE_DEAD, frame);
}

// Within a recursion the callee may not have been laid out yet, so the question is left for the backend.
static NirOperand ask_layout(const Expander *expander, FunctionId query, TypeId type) {
    Instances *instances = expander->machines->instances;
    const Callee callee = {query, type_list_intern(expander->program, &type, 1)};
    VEC_PUSH(expander->program->arena, &instances->list, (Instance){.callee = callee});
    const NirStatement call = {.kind = NIR_CALL, .instance = {instances->list.count - 1}};
    return nir_write_temporary(&expander->writer, TY(USIZE), call, NULL, 0);
}

static void expand_stacked_await(const Expander *expander, const NirStatement *call) {
    Program *program = expander->program;
    const Instances *instances = expander->machines->instances;
    const NirWriter *writer = &expander->writer;
    const TypeId type = frame_of(expander->machines, call->instance);
    NirOperand request[3] = {nir_copy_operand(writer, nir_local(writer->body, expander->stack)->place)};
    request[1] = ask_layout(expander, program->lang.sizeOf, type);
    request[2] = ask_layout(expander, program->lang.alignOf, type);
    const NirOperand memory = nir_write_temporary(
        writer, request[0].type, (NirStatement){.kind = NIR_CALL, .instance = instances->push_frame}, request, 3);
    const PlaceId pointer = add_local(expander, type_pointer(program, type, true), name_of_callee(expander, call));
    nir_write(writer, (NirStatement){.kind = NIR_CAST, .destination = pointer, .cast = CAST_TO_POINTER}, &memory, 1);
    const PlaceId frame = pointee_of(expander, pointer);
    pass_arguments(expander, call, frame, false);
    reset_frame(expander, frame, &memory);
    run_to_end(expander, call, frame);
    const NirOperand used = cast(expander, CAST_TO_POINTER, nir_copy_operand(writer, pointer), memory.type);
    nir_write(writer, (NirStatement){.kind = NIR_CALL, .instance = instances->pop_frame}, &used, 1);
}

// The library's operations.

bool is_frame_operation(const Machines *machines, const NirStatement *statement) {
    if (statement->kind != NIR_CALL)
        return false;
    const Instance *callee = instances_get(machines->instances, statement->instance);
    return PRESENT(callee->task) ||
           (!callee->body && instance_function(machines->program, callee)->intrinsic == INTRINSIC_UNINITIALISED_FRAME);
}

static PlaceId frame_argument(const Expander *expander, const NirStatement *call) {
    return field_of(expander, pointee_of(expander, nir_operand(expander->old, call, 0)->place), 0);
}

// It is the one write that a frame needs in order to count as a value, and goes if the frame is a literal's part.
static void make_blank(const Expander *expander, PlaceId destination) {
    const NirPlace place = *nir_place(expander->old, destination);
    if (place.kind == PLACE_LOCAL && nir_local(expander->old, place.root)->kind == LOCAL_TEMPORARY)
        expander->is_blank[place.root.index] = true;
    const PlaceId machine = field_of(expander, destination, 0);
    const bool is_ever_started = type_is_struct(expander->program, type_at(expander, machine));
    assign_zero(expander, is_ever_started ? field_of(expander, machine, FIELD_STATE) : machine);
}

static void expand_operation(const Expander *expander, const NirStatement *call, const Instance *operation) {
    const Intrinsic intrinsic = program_function(expander->program, operation->callee.function)->intrinsic;
    if (intrinsic == INTRINSIC_UNINITIALISED_FRAME) {
        make_blank(expander, call->destination);
        return;
    }
    const PlaceId frame = frame_argument(expander, call);
    if (intrinsic == INTRINSIC_START_FRAME) {
        assign(expander, field_of(expander, frame, FIELD_FIRST_PARAMETER), *nir_operand(expander->old, call, 1));
        reset_frame(expander, frame, NULL);
    } else if (intrinsic == INTRINSIC_TAKE_RESULT) {
        take_result(expander, frame, call->destination);
    } else {
        const NirOperand loan =
            nir_write_temporary(&expander->writer, type_reference(expander->program, type_at(expander, frame), true),
                                (NirStatement){.kind = NIR_BORROW, .source = frame, .borrow = BORROW_MUTABLE}, NULL, 0);
        nir_write(&expander->writer,
                  (NirStatement){.kind = NIR_CALL, .destination = call->destination, .instance = operation->task},
                  &loan, 1);
    }
}

static bool is_blank(const Expander *expander, const NirOperand *operand) {
    return nir_operand_is_place(operand) && expander->is_blank[nir_place(expander->old, operand->place)->root.index];
}

static void leave_out_blank_parts(const Expander *expander, const NirStatement *aggregate) {
    for (uint32_t i = 0; i < aggregate->operands.count; i++) {
        NirOperand *part = &expander->writer.body->operands.items[aggregate->operands.first + i];
        if (is_blank(expander, part))
            *part = (NirOperand){.kind = OPERAND_UNIT, .type = TY(VOID), .span = part->span};
    }
}

// The body.

static void expand_statement(Expander *expander, const NirStatement *statement) {
    const Machines *machines = expander->machines;
    const Instance *callee =
        statement->kind == NIR_CALL ? instances_get(machines->instances, statement->instance) : NULL;
    // The glue for a `dyn` has no source, so its awaits take the places of their callees.
    const bool is_in_glue = callee && PRESENT(callee->frame) && statement->span.start == 0;
    expander->writer.span =
        is_in_glue ? instance_function(machines->program, callee)->declaration.span : statement->span;
    if (callee && is_frame_operation(machines, statement)) {
        expand_operation(expander, statement, callee);
    } else if (callee && PRESENT(callee->frame) && is_stacked(machines, expander->id, statement->instance)) {
        expand_stacked_await(expander, statement);
    } else if (callee && PRESENT(callee->frame)) {
        expand_embedded_await(expander, statement);
    } else if (statement->kind == NIR_USE && is_blank(expander, nir_operand(expander->old, statement, 0))) {
        make_blank(expander, statement->destination);
    } else {
        if (statement->kind == NIR_AGGREGATE)
            leave_out_blank_parts(expander, statement);
        nir_append(expander->writer.body, expander->writer.block, statement);
    }
}

static uint32_t *find_last_reads(const NirBody *body, Arena *arena) {
    uint32_t *last_reads = ARENA_ARRAY(arena, uint32_t, body->locals.count);
    for (uint32_t i = 0; i < body->statements.count; i++) {
        const NirStatement *statement = &body->statements.items[i];
        for (uint32_t j = 0; j < statement->operands.count; j++)
            if (nir_operand_is_place(nir_operand(body, statement, j)))
                last_reads[nir_place(body, nir_operand(body, statement, j)->place)->root.index] = i;
    }
    return last_reads;
}

Expansion expand_awaits(Machines *machines, InstanceId id, Arena *arena) {
    const NirBody *old = instances_get(machines->instances, id)->body;
    NirBody *body = nir_copy(old, arena);
    Expander expander = {.machines = machines,
                         .program = machines->program,
                         .id = id,
                         .old = old,
                         .arena = arena,
                         .writer.body = body,
                         .last_reads = find_last_reads(old, arena),
                         .is_blank = ARENA_ARRAY(arena, bool, old->locals.count)};
    if (machines->graph.nodes[id.index].is_recursive)
        expander.stack =
            nir_add_local(body, LOCAL_VARIABLE, type_pointer(machines->program, TY(U8), true), (Symbol){0}, (Span){0});
    body->statements.count = 0;
    for (BlockId block = NIR_ENTRY; block.index < old->blocks.count; block.index++) {
        expander.writer.block = block;
        nir_begin_block(body, block);
        for (uint32_t i = 0; i < nir_block(old, block)->count; i++)
            expand_statement(&expander, &old->statements.items[nir_block(old, block)->first + i]);
    }
    return (Expansion){body, expander.stack};
}
