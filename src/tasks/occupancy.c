// Where each local needs its storage, and so which locals must live in the frame.
//
// A local is *filled* from a write or a loan until it is moved out whole or its storage ends, and *live* where it may
// still be read, by name or through a holder of its address (loans.c). It *occupies* its storage where it is both. A
// *pinned* local, such as one whose address escapes, does so wherever it is filled. A local lives in the frame if it
// occupies its storage at a suspension.
//
// Each local is followed by itself, from its own mentions, so the work is the size of its live range.
#include "nir/graph.h"
#include "tasks/machines.h"

#include <stdlib.h>

// What one statement does to one local.
typedef struct {
    uint32_t statement;
    BlockId block;
    bool reads, fills;
    bool replaces; // It writes the whole, or begins or ends the storage.
    bool empties;  // It moves the whole out, or begins or ends the storage.
    bool holds_while_reading, holds_while_writing;
    bool reads_holder;
} Mention;

typedef struct {
    VEC(Mention) mentions;
    bool is_pinned;
} Usage;

// Each LocalId says for which local the fact holds, so that nothing is cleared between two.
typedef struct {
    LocalId listed, live_in, live_out, filled_in;
    uint32_t first, end; // Its mentions of the listed local.
} BlockFacts;

typedef struct {
    Program *program;
    const NirBody *body;
    ResumedLoops loops;
    bool keeps_variables;
    Arena *arena;
    const BlockList *predecessors;
    Usage *usages;                // By LocalId.
    uint32_t *suspensions_before; // By statement.
    BlockFacts *blocks;

    // Of the local that is being followed.
    LocalId local;
    const Usage *usage;
    VEC(BlockId) listed, pending;
    VEC(Stretch) stretches;
    VEC(bool) is_live_before; // By mention.
    bool needs_frame;
} Tracer;

static uint32_t reading_point(uint32_t statement) {
    return 2 * statement + 1;
}

// Mentions.

typedef struct {
    Tracer *tracer;
    BlockId block;
    uint32_t statement;
} Site;

static Mention *mention(Site site, LocalId local) {
    Usage *usage = &site.tracer->usages[local.index];
    if (usage->mentions.count == 0 || VEC_LAST(&usage->mentions).statement != site.statement)
        VEC_PUSH(site.tracer->arena, &usage->mentions, (Mention){.statement = site.statement, .block = site.block});
    return &VEC_LAST(&usage->mentions);
}

static Mention *note_read(Site site, LocalId local, bool is_over_before_write) {
    Mention *read = mention(site, local);
    read->reads = read->holds_while_reading = true;
    read->holds_while_writing |= !is_over_before_write;
    return read;
}

static const NirPlace *note_indexes(Site site, PlaceId id) {
    const NirBody *body = site.tracer->body;
    for (const NirPlace *part = nir_place(body, id); part->kind != PLACE_LOCAL; part = nir_place(body, part->base))
        if (part->kind == PLACE_INDEX)
            note_read(site, (LocalId){part->index}, false);
    return nir_place(body, id);
}

// A plain copy between two locals may overlap, so its destination can take over the storage of its source.
static bool is_handover(const NirBody *body, const NirStatement *statement) {
    return statement->kind == NIR_USE && nir_operand_is_place(nir_operand(body, statement, 0)) &&
           !nir_place(body, nir_operand(body, statement, 0)->place)->is_indirect &&
           !nir_place(body, statement->destination)->is_indirect;
}

static bool has_part_in_place(const NirBody *body, const NirStatement *statement) {
    for (uint32_t i = 0; statement->kind == NIR_AGGREGATE && i < statement->operands.count; i++)
        if (nir_operand(body, statement, i)->kind == OPERAND_UNIT)
            return true;
    return false;
}

static void note_source(Site site, const NirStatement *statement) {
    const NirPlace *source = note_indexes(site, statement->source);
    if (nir_marks_storage(statement->kind)) {
        Mention *mark = mention(site, source->root);
        mark->replaces = mark->empties = true;
        return;
    }
    note_read(site, source->root, false)->fills |= !source->is_indirect && nir_lends(statement->kind);
}

static void note_destination(Site site, const NirStatement *statement) {
    const NirBody *body = site.tracer->body;
    const NirPlace *destination = note_indexes(site, statement->destination);
    if (destination->is_indirect) {
        note_read(site, destination->root, false);
        return;
    }
    Mention *write = mention(site, destination->root);
    write->fills = write->holds_while_writing = true;
    write->holds_while_reading |= !is_handover(body, statement);
    write->replaces = destination->kind == PLACE_LOCAL && !has_part_in_place(body, statement);
}

static void note_statement(Site site, const NirStatement *statement) {
    const NirBody *body = site.tracer->body;
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const NirOperand *operand = nir_operand(body, statement, i);
        if (!nir_operand_is_place(operand))
            continue;
        const NirPlace *place = note_indexes(site, operand->place);
        note_read(site, place->root, is_handover(body, statement))->empties |=
            operand->kind == OPERAND_MOVE && place->kind == PLACE_LOCAL;
    }
    if (PRESENT(statement->source))
        note_source(site, statement);
    if (PRESENT(statement->destination))
        note_destination(site, statement);
    if (statement->kind == NIR_RETURN)
        note_read(site, NIR_RESULT, false);
}

static int compare_mentions(const void *left, const void *right) {
    const Mention *a = left, *b = right;
    if (a->statement != b->statement)
        return a->statement < b->statement ? -1 : 1;
    return a->reads_holder - b->reads_holder;
}

static const Usage *usage_with_holders(const Tracer *tracer, LocalId local, LocalIds holders) {
    if (holders.count == 0)
        return &tracer->usages[local.index];
    Usage *all = ARENA_NEW(tracer->arena, Usage);
    FOR_EACH (const Mention, own, tracer->usages[local.index].mentions)
        VEC_PUSH(tracer->arena, &all->mentions, *own);
    FOR_EACH (const LocalId, holder, holders)
        FOR_EACH (const Mention, use, tracer->usages[holder->index].mentions)
            if (use->reads)
                VEC_PUSH(
                    tracer->arena, &all->mentions,
                    (Mention){.statement = use->statement, .block = use->block, .reads = true, .reads_holder = true});
    Mention *mentions = all->mentions.items;
    INVARIANT(mentions);
    qsort(mentions, all->mentions.count, sizeof *mentions, compare_mentions);
    uint32_t last = 0;
    for (uint32_t i = 1; i < all->mentions.count; i++) {
        if (mentions[i].statement == mentions[last].statement)
            mentions[last].reads = mentions[last].reads_holder = true;
        else
            mentions[++last] = mentions[i];
    }
    all->mentions.count = last + 1;
    return all;
}

// Following one local between blocks.

static BlockFacts *facts_of(Tracer *tracer, BlockId block) {
    BlockFacts *facts = &tracer->blocks[block.index];
    if (!SAME(facts->listed, tracer->local)) {
        *facts = (BlockFacts){.listed = tracer->local};
        VEC_PUSH(tracer->arena, &tracer->listed, block);
    }
    return facts;
}

static bool is_live_before(const Mention *mention, bool is_live_after) {
    return mention->reads || (is_live_after && !mention->replaces);
}

static bool is_filled_after(const Mention *mention, bool is_filled_before) {
    return mention->fills || (is_filled_before && !mention->empties);
}

static void list_mentioning_blocks(Tracer *tracer) {
    tracer->listed.count = 0;
    for (uint32_t i = 0; i < tracer->usage->mentions.count; i++) {
        BlockFacts *facts = facts_of(tracer, tracer->usage->mentions.items[i].block);
        facts->first = facts->end == 0 ? i : facts->first;
        facts->end = i + 1;
    }
}

static void queue_listed_blocks(Tracer *tracer) {
    FOR_EACH (const BlockId, block, tracer->listed)
        VEC_PUSH(tracer->arena, &tracer->pending, *block);
}

static void spread_liveness(Tracer *tracer) {
    queue_listed_blocks(tracer);
    while (tracer->pending.count != 0) {
        const BlockId block = VEC_POP(&tracer->pending);
        BlockFacts *facts = facts_of(tracer, block);
        bool is_live = PRESENT(facts->live_out);
        for (uint32_t i = facts->end; i-- != facts->first;)
            is_live = is_live_before(&tracer->usage->mentions.items[i], is_live);
        if (!is_live || PRESENT(facts->live_in))
            continue;
        facts->live_in = tracer->local;
        FOR_EACH (const BlockId, from, tracer->predecessors[block.index]) {
            if (!PRESENT(facts_of(tracer, *from)->live_out))
                VEC_PUSH(tracer->arena, &tracer->pending, *from);
            facts_of(tracer, *from)->live_out = tracer->local;
        }
    }
}

// Only as far as it can matter: where the local is live, unless it is pinned.
static void spread_filling(Tracer *tracer) {
    queue_listed_blocks(tracer);
    while (tracer->pending.count != 0) {
        const BlockId block = VEC_POP(&tracer->pending);
        const BlockFacts *facts = facts_of(tracer, block);
        bool is_filled = PRESENT(facts->filled_in);
        for (uint32_t i = facts->first; i != facts->end; i++)
            is_filled = is_filled_after(&tracer->usage->mentions.items[i], is_filled);
        const NirEdgeList edges = is_filled ? nir_successors(tracer->body, block) : (NirEdgeList){0};
        FOR_EACH (const NirEdge, edge, edges) {
            if (!tracer->usage->is_pinned && !SAME(tracer->blocks[edge->target.index].live_in, tracer->local))
                continue;
            if (!PRESENT(facts_of(tracer, edge->target)->filled_in))
                VEC_PUSH(tracer->arena, &tracer->pending, edge->target);
            facts_of(tracer, edge->target)->filled_in = tracer->local;
        }
    }
}

// Following it within a block.

static void occupy(Tracer *tracer, uint32_t first, uint32_t end) {
    if (tracer->stretches.count != 0 && VEC_LAST(&tracer->stretches).end == first)
        VEC_LAST(&tracer->stretches).end = end;
    else if (first != end)
        VEC_PUSH(tracer->arena, &tracer->stretches, (Stretch){first, end});
}

static bool occupies(const Tracer *tracer, bool is_filled, bool is_live) {
    return is_filled && (is_live || tracer->usage->is_pinned);
}

static bool suspends_between(const Tracer *tracer, uint32_t first, uint32_t end) {
    return tracer->suspensions_before[first] != tracer->suspensions_before[end];
}

// The statements from `first` up to `end` do not mention the local. A value behind a drop flag stays in the frame even
// where it is certainly absent, though it takes no room there: a C compiler would otherwise warn of an uninitialised
// use.
static void pass_over(Tracer *tracer, uint32_t first, uint32_t end, bool is_filled, bool is_live) {
    const bool is_held = occupies(tracer, is_filled, is_live);
    if (is_held)
        occupy(tracer, reading_point(first), reading_point(end));
    if (is_held || (is_live && type_needs_drop(tracer->program, nir_local(tracer->body, tracer->local)->type)))
        tracer->needs_frame |= suspends_between(tracer, first, end);
}

static void trace_block(Tracer *tracer, BlockId id) {
    const BlockFacts *facts = &tracer->blocks[id.index];
    const Mention *mentions = tracer->usage->mentions.items;
    bool *is_live = tracer->is_live_before.items;
    is_live[facts->end] = PRESENT(facts->live_out);
    for (uint32_t i = facts->end; i-- != facts->first;)
        is_live[i] = is_live_before(&mentions[i], is_live[i + 1]);
    bool is_filled = PRESENT(facts->filled_in);
    // A resumed function passes through this head without the code that leads to it.
    tracer->needs_frame |= SAME(tracer->loops.loop_of[id.index], id) && is_live[facts->first];
    const NirBlock *block = nir_block(tracer->body, id);
    uint32_t next = block->first;
    for (uint32_t i = facts->first; i != facts->end; i++) {
        const uint32_t statement = mentions[i].statement, point = reading_point(statement);
        pass_over(tracer, next, statement, is_filled, is_live[i]);
        const bool is_reached = is_filled && mentions[i].reads_holder;
        if (mentions[i].holds_while_reading || occupies(tracer, is_filled, is_live[i]))
            occupy(tracer, point, point + 1);
        is_filled = is_filled_after(&mentions[i], is_filled);
        if (mentions[i].holds_while_writing || is_reached || occupies(tracer, is_filled, is_live[i + 1]))
            occupy(tracer, point + 1, point + 2);
        next = statement + 1;
        tracer->needs_frame |=
            (is_reached || mentions[i].holds_while_reading) && suspends_between(tracer, statement, next);
    }
    pass_over(tracer, next, block->first + block->count, is_filled, is_live[facts->end]);
}

static int compare_blocks(const void *left, const void *right) {
    const BlockId *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

// The awaiter writes what is `is_given` before the start, whether or not the body reads it.
static void trace_local(Tracer *tracer, LocalId local, const Lending *lending, bool is_given) {
    tracer->local = local;
    const NirLocal *record = nir_local(tracer->body, local);
    const bool is_pinned = tracer->usages[local.index].is_pinned =
        lending->escapes || (tracer->keeps_variables && record->kind != LOCAL_TEMPORARY && PRESENT(record->name));
    tracer->usage = usage_with_holders(tracer, local, is_pinned ? (LocalIds){0} : lending->holders);
    tracer->stretches.count = 0;
    tracer->needs_frame = is_given || SAME(local, NIR_RESULT);
    VEC_RESERVE(tracer->arena, &tracer->is_live_before, tracer->usage->mentions.count + 1);
    list_mentioning_blocks(tracer);
    spread_liveness(tracer);
    if (is_given) {
        occupy(tracer, 0, 1);
        facts_of(tracer, NIR_ENTRY)->filled_in = local;
    }
    spread_filling(tracer);
    if (tracer->listed.count > 1)
        qsort(tracer->listed.items, tracer->listed.count, sizeof(BlockId), compare_blocks);
    FOR_EACH (const BlockId, block, tracer->listed)
        trace_block(tracer, *block);
}

Residents find_residents(const Machines *machines, Expansion expansion, ResumedLoops loops, const Lending *lendings,
                         Arena *arena) {
    const NirBody *body = expansion.body;
    Tracer tracer = {.program = machines->program,
                     .body = body,
                     .loops = loops,
                     .keeps_variables = machines->keeps_variables,
                     .arena = arena,
                     .predecessors = nir_predecessors(body, arena),
                     .usages = ARENA_ARRAY(arena, Usage, body->locals.count),
                     .suspensions_before = ARENA_ARRAY(arena, uint32_t, body->statements.count + 1),
                     .blocks = ARENA_ARRAY(arena, BlockFacts, body->blocks.count)};
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock *block = nir_block(body, id);
        for (uint32_t i = block->first; i < block->first + block->count; i++) {
            note_statement((Site){&tracer, id, i}, &body->statements.items[i]);
            tracer.suspensions_before[i + 1] =
                tracer.suspensions_before[i] + is_suspension(machines, body, &body->statements.items[i]);
        }
    }
    Residents residents = {0};
    for (LocalId local = NIR_RESULT; local.index < body->locals.count; local.index++) {
        trace_local(&tracer, local, &lendings[local.index],
                    nir_local(body, local)->kind == LOCAL_PARAMETER || SAME(local, expansion.stack));
        if (!tracer.needs_frame)
            continue;
        Resident resident = {.local = local};
        FOR_EACH (const Stretch, stretch, tracer.stretches)
            VEC_PUSH(arena, &resident.stretches, *stretch);
        VEC_PUSH(arena, &residents, resident);
    }
    return residents;
}
