// Writing `resume(frame) -> bool` from an expanded body. Locals that live in the frame become its fields. Suspensions
// are numbered from 1, and each gets a *landing*, where the function goes on:
//
//     await f(child)     landing:  if (!f(&child)) { frame.state = n; return false; }
//     NIR_SUSPEND        frame.state = n; return false;  landing: …
//
// The entry switches on the state. To reach a landing within a loop it goes to a *gate* in front of the loop's head,
// which switches again (loops.c). The gates read a copy of the state, which the landing sets to 0, so later passes go
// straight through. A C compiler threads those jumps, and an await that does not wait stores no state.
#include "nir/writer.h"
#include "tasks/machines.h"

typedef struct {
    BlockId block; // The gate, or the entry.
    VEC(NirEdge) ways;
} Gate;

typedef struct {
    const Machines *machines;
    Program *program;
    const NirBody *old;
    ResumedLoops loops;
    const uint32_t *fields;
    NirWriter writer;
    PlaceId frame, state, resuming;
    LocalId *locals; // By the old LocalId, for those that stay locals.
    BlockId *blocks; // By the old BlockId.
    Gate *gates;     // By the old BlockId of a head. The entry's is at 0.
    BlockId *landings;
    uint32_t suspension_count;
} Rewriter;

// Places.

static PlaceId field_of_frame(const Rewriter *rewriter, uint32_t field) {
    NirBody *body = rewriter->writer.body;
    const TypeList types = type_fields(rewriter->program, nir_place(body, rewriter->frame)->type, 0);
    return nir_project(body, rewriter->frame, PLACE_FIELD, field, types.items[field]);
}

static PlaceId place_of_local(const Rewriter *rewriter, LocalId id) {
    NirBody *body = rewriter->writer.body;
    if (rewriter->fields[id.index] != 0)
        return field_of_frame(rewriter, rewriter->fields[id.index]);
    const NirLocal *local = nir_local(rewriter->old, id);
    if (!PRESENT(rewriter->locals[id.index]))
        rewriter->locals[id.index] = nir_add_local(body, local->kind, local->type, local->name, local->span);
    return nir_local(body, rewriter->locals[id.index])->place;
}

// An index has to be a local, so one that is in the frame is read just before the statement.
static LocalId index_local(const Rewriter *rewriter, LocalId id) {
    NirOperand index = nir_copy_operand(&rewriter->writer, place_of_local(rewriter, id));
    if (rewriter->fields[id.index] != 0)
        index = nir_write_temporary(&rewriter->writer, index.type, (NirStatement){.kind = NIR_USE}, &index, 1);
    return nir_place(rewriter->writer.body, index.place)->root;
}

static PlaceId new_place(const Rewriter *rewriter, PlaceId id) {
    const NirPlace *place = nir_place(rewriter->old, id);
    if (!PRESENT(id))
        return id;
    if (place->kind == PLACE_LOCAL)
        return place_of_local(rewriter, place->root);
    const PlaceId base = new_place(rewriter, place->base);
    const uint32_t index =
        place->kind == PLACE_INDEX ? index_local(rewriter, (LocalId){place->index}).index : place->index;
    return nir_project(rewriter->writer.body, base, place->kind, index, place->type);
}

// Control.

static void begin(Rewriter *rewriter, BlockId block) {
    rewriter->writer.block = block;
    nir_begin_block(rewriter->writer.body, block);
}

static void end_with(const Rewriter *rewriter, NirKind kind, const NirOperand *operand, const NirEdge *edges,
                     uint32_t count) {
    const NirStatement terminator = {.kind = kind, .edges = nir_add_edges(rewriter->writer.body, edges, count)};
    nir_write(&rewriter->writer, terminator, operand, operand != NULL);
}

static void jump(const Rewriter *rewriter, BlockId target) {
    end_with(rewriter, NIR_GOTO, NULL, &(NirEdge){.target = target}, 1);
}

static void assign_integer(const Rewriter *rewriter, PlaceId place, uint64_t value) {
    const NirWriter *writer = &rewriter->writer;
    const NirOperand operand = nir_integer_operand(writer, nir_place(writer->body, place)->type, value);
    nir_write(writer, (NirStatement){.kind = NIR_USE, .destination = place}, &operand, 1);
}

static void write_return(const Rewriter *rewriter, bool is_done) {
    assign_integer(rewriter, nir_local(rewriter->writer.body, NIR_RESULT)->place, is_done);
    nir_write(&rewriter->writer, (NirStatement){.kind = NIR_RETURN}, NULL, 0);
}

static BlockId way_into(const Rewriter *rewriter, BlockId old) {
    return PRESENT(rewriter->gates[old.index].block) ? rewriter->gates[old.index].block : rewriter->blocks[old.index];
}

static void write_gate(const Rewriter *rewriter, Gate *gate, PlaceId state, BlockId otherwise) {
    const NirOperand operand = nir_copy_operand(&rewriter->writer, state);
    VEC_PUSH(rewriter->writer.body->arena, &gate->ways, (NirEdge){.target = otherwise});
    if (gate->ways.count == 1)
        jump(rewriter, otherwise);
    else
        end_with(rewriter, NIR_SWITCH, &operand, gate->ways.items, gate->ways.count);
}

// Gives each suspension its landing, and each gate its ways.
static void plan_landings(Rewriter *rewriter) {
    const NirBody *old = rewriter->old;
    NirBody *body = rewriter->writer.body;
    uint32_t number = 0;
    for (BlockId id = NIR_ENTRY; id.index < old->blocks.count; id.index++) {
        const NirBlock *block = nir_block(old, id);
        rewriter->blocks[id.index] = nir_add_block(body);
        if (SAME(rewriter->loops.loop_of[id.index], id))
            rewriter->gates[id.index].block = nir_add_block(body);
        for (uint32_t i = block->first; i < block->first + block->count; i++) {
            if (!is_suspension(rewriter->machines, old, &old->statements.items[i]))
                continue;
            NirEdge way = {++number, rewriter->landings[i] = nir_add_block(body)};
            for (BlockId head = rewriter->loops.loop_of[id.index]; PRESENT(head);
                 head = rewriter->loops.outer[head.index]) {
                VEC_PUSH(body->arena, &rewriter->gates[head.index].ways, way);
                way.target = rewriter->gates[head.index].block;
            }
            VEC_PUSH(body->arena, &rewriter->gates[0].ways, way);
        }
    }
}

// Statements.

static void begin_landing(Rewriter *rewriter, BlockId block, uint32_t statement) {
    begin(rewriter, rewriter->landings[statement]);
    if (PRESENT(rewriter->loops.loop_of[block.index]))
        assign_integer(rewriter, rewriter->resuming, 0);
}

static void write_pause(Rewriter *rewriter) {
    assign_integer(rewriter, rewriter->state, ++rewriter->suspension_count);
    write_return(rewriter, false);
}

static void write_await(Rewriter *rewriter, BlockId block, uint32_t index) {
    const NirStatement *call = &rewriter->old->statements.items[index];
    const NirOperand *child = nir_operand(rewriter->old, call, 0);
    const NirWriter *writer = &rewriter->writer;
    jump(rewriter, rewriter->landings[index]);
    begin_landing(rewriter, block, index);
    const NirStatement borrow = {
        .kind = NIR_BORROW, .source = new_place(rewriter, child->place), .borrow = BORROW_MUTABLE};
    const NirOperand loan =
        nir_write_temporary(writer, type_reference(rewriter->program, child->type, true), borrow, NULL, 0);
    const NirOperand is_done =
        nir_write_temporary(writer, TY(BOOL), (NirStatement){.kind = NIR_CALL, .instance = call->instance}, &loan, 1);
    const BlockId done = nir_add_block(writer->body), waiting = nir_add_block(writer->body);
    end_with(rewriter, NIR_BRANCH, &is_done, (NirEdge[]){{.target = done}, {.target = waiting}}, 2);
    begin(rewriter, waiting);
    write_pause(rewriter);
    begin(rewriter, done);
}

static void copy_statement(const Rewriter *rewriter, const NirStatement *old) {
    NirBody *body = rewriter->writer.body;
    NirStatement statement = *old;
    statement.source = new_place(rewriter, old->source);
    statement.destination = new_place(rewriter, old->destination);
    if (nir_marks_storage(old->kind) && nir_place(body, statement.source)->is_indirect)
        return;
    NirOperand *operands = ARENA_ARRAY(body->arena, NirOperand, old->operands.count);
    for (uint32_t i = 0; i < old->operands.count; i++) {
        operands[i] = *nir_operand(rewriter->old, old, i);
        if (nir_operand_is_place(&operands[i]))
            operands[i].place = new_place(rewriter, operands[i].place);
    }
    // A move would leave its source undefined, and with that a destination in the same storage.
    if (old->kind == NIR_USE && operands[0].kind == OPERAND_MOVE &&
        nir_places_may_overlap(rewriter->program, body, statement.destination, operands[0].place))
        operands[0].kind = OPERAND_COPY;
    nir_write(&rewriter->writer, statement, operands, old->operands.count);
}

static void rewrite_statement(Rewriter *rewriter, BlockId block, uint32_t index) {
    const NirStatement *statement = &rewriter->old->statements.items[index];
    rewriter->writer.span = statement->span;
    if (statement->kind == NIR_RETURN) {
        write_return(rewriter, true);
    } else if (statement->kind == NIR_SUSPEND) {
        write_pause(rewriter);
        begin_landing(rewriter, block, index);
        jump(rewriter, way_into(rewriter, rewriter->old->edges.items[statement->edges.first].target));
    } else if (is_suspension(rewriter->machines, rewriter->old, statement)) {
        write_await(rewriter, block, index);
    } else {
        copy_statement(rewriter, statement);
    }
}

// The body.

static void write_entry(Rewriter *rewriter, TypeId frame) {
    Program *program = rewriter->program;
    NirBody *body = rewriter->writer.body;
    const LocalId parameter = nir_add_local(body, LOCAL_PARAMETER, type_reference(program, frame, true),
                                            intern_text(program->interner, "frame"), (Span){0});
    rewriter->frame = nir_project(body, nir_local(body, parameter)->place, PLACE_DEREF, 0, frame);
    rewriter->state = field_of_frame(rewriter, FIELD_STATE);
    const NirOperand state = nir_copy_operand(&rewriter->writer, rewriter->state);
    const LocalId resuming =
        nir_add_local(body, LOCAL_TEMPORARY, state.type, intern_text(program->interner, "resuming"), (Span){0});
    rewriter->resuming = nir_local(body, resuming)->place;
    begin(rewriter, nir_add_block(body));
    plan_landings(rewriter);
    nir_write(&rewriter->writer, (NirStatement){.kind = NIR_USE, .destination = rewriter->resuming}, &state, 1);
    write_gate(rewriter, &rewriter->gates[0], rewriter->resuming, rewriter->blocks[NIR_ENTRY.index]);
}

NirBody *write_resume_function(const Machines *machines, InstanceId id, const NirBody *expanded, ResumedLoops loops,
                               const uint32_t *fields, Arena *scratch) {
    NirBody body;
    nir_init(&body, scratch, expanded->function, TY(BOOL));
    nir_add_edges(&body, expanded->edges.items, expanded->edges.count); // Terminators keep their ranges.
    const Function *function = program_function(machines->program, expanded->function);
    const Span home =
        function ? function->declaration.span : (Span){0}; // No breakpoint on a statement stops at a gate.
    Rewriter rewriter = {.machines = machines,
                         .program = machines->program,
                         .old = expanded,
                         .loops = loops,
                         .fields = fields,
                         .writer = {.body = &body, .span = home},
                         .locals = ARENA_ARRAY(scratch, LocalId, expanded->locals.count),
                         .blocks = ARENA_ARRAY(scratch, BlockId, expanded->blocks.count),
                         .gates = ARENA_ARRAY(scratch, Gate, expanded->blocks.count),
                         .landings = ARENA_ARRAY(scratch, BlockId, expanded->statements.count)};
    write_entry(&rewriter, frame_of(machines, id));
    for (BlockId block = NIR_ENTRY; block.index < expanded->blocks.count; block.index++) {
        const NirBlock *old = nir_block(expanded, block);
        const NirEdgeList edges = nir_successors(expanded, block);
        FOR_EACH (const NirEdge, edge, edges)
            body.edges.items[edge - expanded->edges.items].target = way_into(&rewriter, edge->target);
        Gate *gate = &rewriter.gates[block.index];
        if (PRESENT(gate->block)) {
            rewriter.writer.span = home;
            begin(&rewriter, gate->block);
            write_gate(&rewriter, gate, rewriter.resuming, rewriter.blocks[block.index]);
        }
        begin(&rewriter, rewriter.blocks[block.index]);
        for (uint32_t i = old->first; i < old->first + old->count; i++)
            rewrite_statement(&rewriter, block, i);
    }
    nir_finish(&body, scratch);
    return nir_copy(&body, machines->program->arena);
}
