// Where each local is declared: just before the first statement that needs it, in the innermost C block that holds
// every line that does. A borrowed local is needed on every path from a borrow to its STORAGE_DEAD, since a pointer
// may stand for it there.
//
// Source blocks leave no trace in the graph, so a large local gets braces of its own where that lets a later one share
// its place in the frame.
#include "backend/function.h"

enum {
    OWN_BLOCK_MIN_BYTES = 64,
    OWN_BLOCK_MIN_LENT_BYTES = 32, // A local that has an address is not kept in registers.
    OWN_BLOCK_MAX_DEPTH = 8,
    SEARCH_STEPS_PER_BLOCK = 64, // Beyond this budget, a borrowed local is declared at the top of the function.
};

typedef struct {
    uint32_t first, second, last; // Lines; 0 when there are none.
} Extent;

// A line's place among the braces. A C block is named by the line that opens it.
typedef struct {
    uint32_t scope;
    uint32_t head; // The first line of the statement that it is part of: the `if` of an `else`.
    uint32_t end;  // Of a line that opens a block: the line that closes it.
} Nesting;

typedef struct {
    Emitter *emitter;
    Extent *extents;      // By LocalId.
    uint32_t *live_from;  // By LocalId: its first STORAGE_LIVE.
    uint32_t *reach;      // By statement: the last line written for its block up to there.
    Map deaths;           // From a block and a borrowed local to one more than its last STORAGE_DEAD there.
    LocalId *searched_by; // By BlockId.
    VEC(BlockId) stack;
    uint64_t budget;
    Nesting *nesting;
    VEC(LocalId) declared; // Those that are written in the C, but for the parameters. In order.
    Extent *scopes;        // By LocalId: the first and the last line on which C knows its name.
} Declarer;

static inline void mention(Declarer *declarer, LocalId local, uint32_t line) {
    Extent *extent = &declarer->extents[local.index];
    if (line != 0 && (extent->first == 0 || line < extent->first))
        *extent = (Extent){line, extent->first, extent->last};
    else if (line > extent->first && (extent->second == 0 || line < extent->second))
        extent->second = line;
    if (line > extent->last)
        extent->last = line;
}

static inline void mention_reads(Declarer *declarer, NirRange reads, uint32_t line) {
    for (uint32_t i = 0; i < reads.count; i++)
        mention(declarer, declarer->emitter->reads.items[reads.first + i].local, line);
}

// Gives the statement's line, or 0.
static uint32_t mention_statement(Declarer *declarer, BlockId block, uint32_t index) {
    const Emitter *emitter = declarer->emitter;
    const NirStatement *statement = statement_at(emitter, index);
    const StatementFacts *facts = &emitter->statements[index];
    if (nir_marks_storage(statement->kind)) {
        const LocalId local = place_at(emitter, statement->source)->root;
        if (statement->kind == NIR_STORAGE_DEAD && emitter->locals[local.index].is_borrowed)
            map_put(emitter->arena, &declarer->deaths, map_pair(block.index, local.index), index + 1);
        else if (statement->kind == NIR_STORAGE_LIVE && declarer->live_from[local.index] == 0)
            declarer->live_from[local.index] = index + 1;
    }
    if (facts->fate == FATE_DROPPED)
        return 0;
    const uint32_t line = emitter->statements[facts->host].line;
    mention_reads(declarer, facts->reads, line);
    if (facts->stores && facts->fate != FATE_FOLDED && emitter->lines.items[line].kind != LINE_RETURN_VALUE) {
        mention_reads(declarer, facts->destination_reads, line);
        mention(declarer, place_at(emitter, statement->destination)->root, line);
    }
    return line;
}

static void mention_all(Declarer *declarer) {
    const Emitter *emitter = declarer->emitter;
    for (BlockId block = NIR_ENTRY; block.index < emitter->body->blocks.count; block.index++) {
        uint32_t reach = 0;
        for (uint32_t i = nir_block(emitter->body, block)->first, last = terminator_index(emitter, block); i <= last;
             i++) {
            const uint32_t line = mention_statement(declarer, block, i);
            declarer->reach[i] = reach = line > reach ? line : reach;
        }
    }
    if (!has_result(emitter))
        return;
    for (uint32_t line = 0; line < emitter->lines.count; line++)
        if (emitter->lines.items[line].kind == LINE_RETURN)
            mention(declarer, NIR_RESULT, line);
}

// Storage.

static void declare_at_top(Declarer *declarer, LocalId local) {
    declarer->extents[local.index] = (Extent){1, 1, declarer->emitter->lines.count - 2};
}

// Takes in the block from the statement `from`, and queues what follows if the local outlives the block.
static void cover_block(Declarer *declarer, LocalId local, BlockId block, uint32_t from) {
    const Emitter *emitter = declarer->emitter;
    const uint32_t death = map_get(&declarer->deaths, map_pair(block.index, local.index));
    mention(declarer, local, declarer->reach[death > from ? death - 1 : terminator_index(emitter, block)]);
    const NirEdgeList edges = death > from ? (NirEdgeList){0} : nir_successors(emitter->body, block);
    declarer->budget -= declarer->budget > edges.count ? edges.count : declarer->budget;
    FOR_EACH (const NirEdge, edge, edges) {
        if (edge->target.index <= block.index)
            mention(declarer, local, emitter->nodes[edge->target.index].loop_line);
        if (!SAME(declarer->searched_by[edge->target.index], local))
            VEC_PUSH(emitter->arena, &declarer->stack, edge->target);
        declarer->searched_by[edge->target.index] = local;
    }
}

// Whether the loan ends on the line where it is made. That is so if it is written within the one call that it is for.
static bool is_passing_loan(const Emitter *emitter, const NirStatement *loan) {
    if (loan->kind != NIR_BORROW || !loan->is_for_call || facts_of(emitter, loan)->fate != FATE_FOLDED)
        return false;
    const NirStatement *call = loan + 1;
    while (call->kind != NIR_CALL && !nir_is_terminator(call->kind))
        call++;
    for (uint32_t i = 0; call->kind == NIR_CALL && i < call->operands.count; i++) {
        const NirOperand *argument = nir_operand(emitter->body, call, i);
        if (nir_operand_is_place(argument) && SAME(argument->place, loan->destination))
            return true;
    }
    return false;
}

static void cover_loan(Declarer *declarer, LocalId local, BlockId block, uint32_t borrow) {
    cover_block(declarer, local, block, borrow);
    while (declarer->stack.count != 0 && declarer->budget != 0) {
        const BlockId next = VEC_POP(&declarer->stack);
        cover_block(declarer, local, next, nir_block(declarer->emitter->body, next)->first);
    }
    if (declarer->stack.count != 0)
        declare_at_top(declarer, local);
    declarer->stack.count = 0;
}

static void cover_loans(Declarer *declarer) {
    const Emitter *emitter = declarer->emitter;
    for (BlockId block = NIR_ENTRY; block.index < emitter->body->blocks.count; block.index++) {
        for (uint32_t i = nir_block(emitter->body, block)->first; i < terminator_index(emitter, block); i++) {
            const NirStatement *statement = statement_at(emitter, i);
            if (!nir_lends(statement->kind) || emitter->statements[i].fate == FATE_DROPPED)
                continue;
            const NirPlace *source = place_at(emitter, statement->source);
            if (!source->is_indirect && emitter->locals[source->root.index].is_needed &&
                nir_local(emitter->body, source->root)->kind != LOCAL_PARAMETER && !is_passing_loan(emitter, statement))
                cover_loan(declarer, source->root, block, i);
        }
    }
}

// Scopes.

static void find_nesting(Declarer *declarer) {
    const Lines *lines = &declarer->emitter->lines;
    Nesting *nesting = declarer->nesting = ARENA_ARRAY(declarer->emitter->arena, Nesting, lines->count);
    uint32_t scope = 0;
    for (uint32_t i = 1; i < lines->count; i++) {
        const LineKind kind = lines->items[i].kind;
        nesting[i] = (Nesting){scope, i, 0};
        if (line_closes_block(kind)) {
            nesting[scope].end = i;
            nesting[i] = (Nesting){nesting[scope].scope, nesting[scope].head, 0};
        }
        scope = line_opens_block(kind) ? i : nesting[i].scope;
    }
}

// The first line of the statement before which a local with this extent is declared.
static uint32_t declaration_line(const Declarer *declarer, Extent extent) {
    const Nesting *nesting = declarer->nesting;
    uint32_t line = nesting[extent.first].head;
    for (uint32_t scope = nesting[line].scope;
         scope != 0 && (nesting[scope].end <= extent.last || declarer->emitter->lines.items[scope].kind == LINE_SWITCH);
         scope = nesting[line].scope)
        line = nesting[scope].head;
    return line;
}

// A value with a drop flag may be carried from one pass to the next with no mention outside the loop.
static void cover_carrying_loops(Declarer *declarer, LocalId local) {
    const Emitter *emitter = declarer->emitter;
    if (emitter->has_goto_loop)
        declare_at_top(declarer, local);
    for (uint32_t scope = declarer->nesting[declarer->extents[local.index].first].scope; scope != 0;
         scope = declarer->nesting[scope].scope) {
        const Line *line = &emitter->lines.items[scope];
        if (line->kind == LINE_LOOP &&
            declarer->live_from[local.index] <= nir_block(emitter->body, line->header)->first)
            mention(declarer, local, scope);
    }
}

static void list_declared(Declarer *declarer) {
    const Emitter *emitter = declarer->emitter;
    VEC_RESERVE(emitter->arena, &declarer->declared, emitter->body->locals.count);
    for (LocalId id = NIR_RESULT; id.index < emitter->body->locals.count; id.index++)
        if (declarer->extents[id.index].first != 0 && !emitter->locals[id.index].is_folded &&
            nir_local(emitter->body, id)->kind != LOCAL_PARAMETER)
            VEC_PUSH(emitter->arena, &declarer->declared, id);
}

// Blocks for large locals.

// The last line of the statement that holds `line` in `scope`.
static uint32_t statement_end(const Declarer *declarer, uint32_t scope, uint32_t line) {
    while (declarer->nesting[line].scope != scope)
        line = declarer->nesting[line].scope;
    while (declarer->nesting[line].end != 0)
        line = declarer->nesting[line].end;
    return line;
}

// By line: the last line of the block that should open before it, or 0. Null if no local is large.
static uint32_t *propose_blocks(const Declarer *declarer, uint32_t *last_start) {
    const Emitter *emitter = declarer->emitter;
    uint32_t *ends = NULL;
    for (uint32_t i = 0; i < declarer->declared.count; i++) {
        const LocalId id = declarer->declared.items[i];
        if (type_least_size(emitter->program, nir_local(emitter->body, id)->type) <
            (emitter->locals[id.index].is_borrowed ? OWN_BLOCK_MIN_LENT_BYTES : OWN_BLOCK_MIN_BYTES))
            continue;
        ends = ends ? ends : ARENA_ARRAY(emitter->arena, uint32_t, emitter->lines.count);
        const uint32_t start = declaration_line(declarer, declarer->extents[id.index]);
        const uint32_t end = statement_end(declarer, declarer->nesting[start].scope, declarer->extents[id.index].last);
        ends[start] = end > ends[start] ? end : ends[start];
        *last_start = start > *last_start ? start : *last_start;
    }
    return ends;
}

// Stretches a block over those that start within it, so that they nest, and forgets those that free nothing.
static void settle_blocks(const Declarer *declarer, uint32_t *ends, uint32_t last_start) {
    uint32_t open[OWN_BLOCK_MAX_DEPTH], depth = 0;
    for (uint32_t start = 1; start <= last_start; start++) {
        if (ends[start] == 0)
            continue;
        while (depth != 0 && ends[open[depth - 1]] < start)
            depth--;
        for (uint32_t i = 0; i < depth; i++)
            ends[open[i]] = ends[start] > ends[open[i]] ? ends[start] : ends[open[i]];
        if (depth < OWN_BLOCK_MAX_DEPTH)
            open[depth++] = start;
        else
            ends[start] = 0;
    }
    for (uint32_t start = 1; start <= last_start; start++) {
        const uint32_t scope_end = declarer->nesting[declarer->nesting[start].scope].end;
        if (ends[start] >= last_start || ends[start] + 2 >= scope_end)
            ends[start] = 0;
    }
}

static void add_blocks(Declarer *declarer) {
    Emitter *emitter = declarer->emitter;
    uint32_t last_start = 0;
    uint32_t *ends = propose_blocks(declarer, &last_start);
    if (!ends)
        return;
    settle_blocks(declarer, ends, last_start);
    const Lines old = emitter->lines;
    uint32_t *moved = ARENA_ARRAY(emitter->arena, uint32_t, old.count);
    uint32_t open[OWN_BLOCK_MAX_DEPTH], depth = 0;
    emitter->lines = (Lines){0};
    for (uint32_t i = 0; i < old.count; i++) {
        if (ends[i] != 0) {
            open[depth++] = ends[i];
            VEC_PUSH(emitter->arena, &emitter->lines, (Line){.kind = LINE_BLOCK});
        }
        moved[i] = emitter->lines.count;
        VEC_PUSH(emitter->arena, &emitter->lines, old.items[i]);
        for (; depth != 0 && open[depth - 1] == i; depth--)
            VEC_PUSH(emitter->arena, &emitter->lines, (Line){.kind = LINE_END});
    }
    for (uint32_t i = 0; i < emitter->body->locals.count; i++) {
        const Extent extent = declarer->extents[i];
        declarer->extents[i] = (Extent){moved[extent.first], moved[extent.second], moved[extent.last]};
    }
    find_nesting(declarer);
}

// Moves a counter's declaration into its `for`, if nothing outside the loop mentions it.
static bool declare_in_loop(const Declarer *declarer, LocalId local) {
    Emitter *emitter = declarer->emitter;
    const Extent extent = declarer->extents[local.index];
    Line *start = &emitter->lines.items[extent.first];
    const Line *loop = &emitter->lines.items[extent.second];
    if (start->kind != LINE_STATEMENT || loop->kind != LINE_LOOP || declarer->nesting[extent.second].end <= extent.last)
        return false;
    Node *header = &emitter->nodes[loop->header.index];
    const PlaceId place = nir_local(emitter->body, local)->place;
    const StatementFacts *first_value = &emitter->statements[start->statement];
    if (header->step == NO_STATEMENT || !SAME(statement_at(emitter, header->step)->destination, place) ||
        start->statement != emitter->locals[local.index].first_write || first_value->is_guarded ||
        !(first_value->is_constant || (first_value->is_expression && start + 1 == loop)))
        return false;
    header->own_counter = local;
    declarer->scopes[local.index] = (Extent){.first = extent.second, .last = declarer->nesting[extent.second].end};
    start->kind = LINE_NOTHING;
    return true;
}

// Names: `v_count`, then `v2_count` for another of that name which the first would meet, `t_file_is_live` for the drop
// flag of `file`, and `t_1` for any other temporary.

typedef struct {
    const Declarer *declarer;
    Buffer text;
    Map uses;       // Of a name as a variable's or as a flag's.
    Map scope_ends; // From a name to the last line of the latest variable that has it without a number.
    Map variables;  // From the position of a variable that needs drop to its name.
    uint32_t temporaries;
} Namer;

static void write_stem(Namer *namer, char kind, uint32_t number, Symbol name) {
    const Emitter *emitter = namer->declarer->emitter;
    if (*emitter->unit->local_prefix)
        buffer_text(&namer->text, emitter->unit->local_prefix);
    buffer_char(&namer->text, kind);
    if (number != 1)
        buffer_decimal(&namer->text, number);
    buffer_char(&namer->text, '_');
    buffer_text(&namer->text, unmarked_name(program_text(emitter->program, name)));
}

static uint32_t count_use(Namer *namer, char kind, Symbol name) {
    const uint64_t key = map_pair(name.index, (uint32_t)kind);
    const uint32_t count = map_get(&namer->uses, key) + 1;
    map_put(namer->declarer->emitter->arena, &namer->uses, key, count);
    return count;
}

static void write_variable_name(Namer *namer, LocalId id) {
    const Emitter *emitter = namer->declarer->emitter;
    const NirLocal *local = nir_local(emitter->body, id);
    const Extent scope = namer->declarer->scopes[id.index];
    const uint32_t taken_until = map_get(&namer->scope_ends, local->name.index);
    const bool is_free = taken_until == 0 || taken_until < scope.first;
    if (is_free)
        map_put(emitter->arena, &namer->scope_ends, local->name.index, scope.last ? scope.last : emitter->lines.count);
    write_stem(namer, 'v', is_free ? 1 : 1 + count_use(namer, 'v', local->name), local->name);
    if (type_needs_drop(emitter->program, local->type))
        map_put(emitter->arena, &namer->variables, local->span.start, local->name.index);
}

// A drop flag has the span of its variable (safety/drops.c).
static void write_temporary_name(Namer *namer, LocalId id) {
    const Emitter *emitter = namer->declarer->emitter;
    const NirLocal *local = nir_local(emitter->body, id);
    const Symbol flagged = {SAME(local->type, TY(BOOL)) ? map_get(&namer->variables, local->span.start) : 0};
    if (local->kind != LOCAL_RESULT && PRESENT(flagged)) {
        write_stem(namer, 't', count_use(namer, 't', flagged), flagged);
        buffer_text(&namer->text, "_is_live");
        return;
    }
    buffer_text(&namer->text, emitter->unit->local_prefix);
    buffer_text(&namer->text, local->kind == LOCAL_RESULT ? "t_result" : "t_");
    if (local->kind != LOCAL_RESULT)
        buffer_decimal(&namer->text, ++namer->temporaries);
}

static void name_local(Namer *namer, LocalId id) {
    Emitter *emitter = namer->declarer->emitter;
    const NirLocal *local = nir_local(emitter->body, id);
    namer->text.length = 0;
    if (PRESENT(local->name) && local->kind != LOCAL_RESULT)
        write_variable_name(namer, id);
    else
        write_temporary_name(namer, id);
    emitter->locals[id.index].name = arena_text(emitter->arena, namer->text.bytes, namer->text.length);
    emitter->locals[id.index].name_length = (uint32_t)namer->text.length;
}

static void name_locals(const Declarer *declarer) {
    Namer namer = {.declarer = declarer, .text.arena = declarer->emitter->arena};
    for (uint32_t i = 0; i < declarer->emitter->body->parameter_count; i++)
        name_local(&namer, nir_parameter(i));
    FOR_EACH (const LocalId, id, declarer->declared)
        name_local(&namer, *id);
}

void declare_locals(Emitter *emitter) {
    const NirBody *body = emitter->body;
    Declarer declarer = {
        .emitter = emitter,
        .extents = ARENA_ARRAY(emitter->arena, Extent, body->locals.count),
        .live_from = ARENA_ARRAY(emitter->arena, uint32_t, body->locals.count),
        .reach = ARENA_ARRAY(emitter->arena, uint32_t, body->statements.count),
        .searched_by = ARENA_ARRAY(emitter->arena, LocalId, body->blocks.count),
        .scopes = ARENA_ARRAY(emitter->arena, Extent, body->locals.count),
        .budget = (uint64_t)SEARCH_STEPS_PER_BLOCK * body->blocks.count,
    };
    mention_all(&declarer);
    cover_loans(&declarer);
    find_nesting(&declarer);
    list_declared(&declarer);
    FOR_EACH (const LocalId, id, declarer.declared)
        if (type_needs_drop(emitter->program, nir_local(body, *id)->type))
            cover_carrying_loops(&declarer, *id);
    add_blocks(&declarer);
    for (uint32_t i = declarer.declared.count; i-- != 0;) {
        const LocalId id = declarer.declared.items[i];
        if (declare_in_loop(&declarer, id))
            continue;
        const uint32_t first = declaration_line(&declarer, declarer.extents[id.index]);
        declarer.scopes[id.index] =
            (Extent){.first = first, .last = declarer.nesting[declarer.nesting[first].scope].end};
        Line *line = &emitter->lines.items[first];
        emitter->locals[id.index].next_declared = line->first_declared;
        line->first_declared = id;
    }
    name_locals(&declarer);
}
