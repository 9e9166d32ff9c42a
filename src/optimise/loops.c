#include "optimise/loops.h"

// A loop's blocks run from its head to the last block that leads back to that, or to a loop inside it.
const BlockId *find_loop_ends(const NirBody *body, Arena *arena) {
    BlockId *ends = NULL;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirEdgeList edges = nir_successors(body, id);
        FOR_EACH (const NirEdge, edge, edges) {
            if (edge->target.index > id.index)
                continue;
            ends = ends ? ends : ARENA_ARRAY(arena, BlockId, body->blocks.count);
            ends[edge->target.index] = id;
        }
    }
    for (uint32_t head = body->blocks.count; ends && --head != 0;) {
        for (uint32_t inner = head + 1; inner <= ends[head].index; inner++) {
            inner = PRESENT(ends[inner]) ? ends[inner].index : inner;
            ends[head].index = inner > ends[head].index ? inner : ends[head].index;
        }
    }
    return ends;
}

static bool has_inner_loop(const BlockId *loop_ends, BlockId head) {
    for (uint32_t inner = head.index + 1; inner <= loop_ends[head.index].index; inner++)
        if (PRESENT(loop_ends[inner]))
            return true;
    return false;
}

// Every edge inside an innermost loop goes forward or to the head, so one backward sweep finds its blocks.
static void add_loop(InnerLoops *loops, BlockId head, BlockId last) {
    const uint32_t number = loops->list.count + 1;
    InnerLoop loop = {0};
    for (BlockId id = last; id.index >= head.index; id.index--) {
        const NirEdgeList edges = nir_successors(loops->body, id);
        FOR_EACH (const NirEdge, edge, edges)
            if (SAME(edge->target, head) || loops->loop_of[edge->target.index] == number)
                loops->loop_of[id.index] = number;
    }
    loop.blocks.items = ARENA_ARRAY(loops->arena, BlockId, last.index - head.index + 1);
    for (BlockId id = head; id.index <= last.index; id.index++) {
        if (loops->loop_of[id.index] == number) {
            loop.blocks.items[loop.blocks.count++] = id;
            loop.statement_count += nir_block(loops->body, id)->count;
        }
    }
    VEC_PUSH(loops->arena, &loops->list, loop);
}

static void add_straight_block(InnerLoops *loops, BlockId id) {
    const BlockList blocks = {arena_copy(loops->arena, &id, 1, sizeof id), 1};
    VEC_PUSH(loops->arena, &loops->list, (InnerLoop){blocks, nir_block(loops->body, id)->count, true});
    loops->loop_of[id.index] = loops->list.count;
}

static void note_local(const InnerLoops *loops, uint32_t local, uint32_t loop) {
    uint32_t *owner = &loops->owner_of[local];
    *owner = loop != 0 && (*owner == 0 || *owner == loop) ? loop : NAMED_ELSEWHERE;
}

static void note_place(const InnerLoops *loops, PlaceId id, uint32_t loop) {
    for (; PRESENT(id); id = nir_place(loops->body, id)->base) {
        const NirPlace *place = nir_place(loops->body, id);
        note_local(loops, place->kind == PLACE_INDEX ? place->index : place->root.index, loop);
    }
}

static void find_owners(const InnerLoops *loops) {
    const NirBody *body = loops->body;
    for (uint32_t local = NIR_RESULT.index; local < nir_parameter(body->parameter_count).index; local++)
        note_local(loops, local, 0);
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock *block = nir_block(body, id);
        for (uint32_t i = block->first; i < block->first + block->count; i++) {
            const NirStatement *statement = &body->statements.items[i];
            const NirPlace *source = nir_place(body, statement->source);
            loops->is_lent[source->root.index] |=
                statement->kind == NIR_BORROW && statement->borrow == BORROW_MUTABLE && source->kind == PLACE_LOCAL;
            note_place(loops, statement->destination, loops->loop_of[id.index]);
            note_place(loops, statement->source, loops->loop_of[id.index]);
            for (uint32_t position = 0; position < statement->operands.count; position++)
                if (nir_operand_is_place(nir_operand(body, statement, position)))
                    note_place(loops, nir_operand(body, statement, position)->place, loops->loop_of[id.index]);
        }
    }
}

InnerLoops find_inner_loops(NirBody *body, const BlockId *loop_ends, const bool *straight_blocks, Arena *arena) {
    InnerLoops loops = {body,
                        arena,
                        body->blocks.count,
                        nir_predecessors(body, arena),
                        {0},
                        ARENA_ARRAY(arena, uint32_t, body->blocks.count),
                        ARENA_ARRAY(arena, uint32_t, body->locals.count),
                        ARENA_ARRAY(arena, bool, body->locals.count)};
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const bool is_head = loop_ends && PRESENT(loop_ends[id.index]);
        if (is_head && !has_inner_loop(loop_ends, id))
            add_loop(&loops, id, loop_ends[id.index]);
        else if (!is_head && straight_blocks && straight_blocks[id.index] && loops.loop_of[id.index] == 0)
            add_straight_block(&loops, id);
    }
    find_owners(&loops);
    return loops;
}

Span loop_span(const InnerLoops *loops, const InnerLoop *loop) {
    const BlockId head = loop->blocks.items[0];
    return loop->is_straight ? loops->body->statements.items[nir_block(loops->body, head)->first].span
                             : nir_terminator(loops->body, head)->span;
}
