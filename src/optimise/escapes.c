// Tracks each box from its allocation through the locals that it is moved to, each of which must be assigned once and
// as a whole. Any other use of the box itself, as opposed to its contents, is an escape: for example returning it,
// passing it to a call or storing it in a struct. References to the contents need no tracking, because the borrow
// checker has shown that they end before the box is dropped.
#include "optimise/escapes.h"

enum { SEARCH_STEPS_PER_STATEMENT = 64 };

bool calls_library_function(const Optimiser *optimiser, const NirStatement *statement, FunctionId function) {
    return statement->kind == NIR_CALL && PRESENT(function) &&
           SAME(instances_get(optimiser->instances, statement->instance)->callee.function, function);
}

// The site whose box is at the place, by itself or in its result.
static BoxSite *site_in(const BoxFlow *flow, PlaceId id) {
    const NirPlace *place = nir_place(flow->body, id);
    BoxSite *site = PRESENT(id) && !place->is_indirect ? flow->holders[place->root.index] : NULL;
    return site && (SAME(place->type, site->box) || SAME(place->type, site->result)) ? site : NULL;
}

static BoxSite *site_in_operand(const BoxFlow *flow, const NirStatement *statement, uint32_t position) {
    const NirOperand *operand = nir_operand(flow->body, statement, position);
    return nir_operand_is_place(operand) ? site_in(flow, operand->place) : NULL;
}

BoxSite *site_ended_after(const BoxFlow *flow, const NirStatement *loan) {
    const NirStatement *call = loan + 1;
    if (loan->kind != NIR_BORROW || call->kind != NIR_CALL || call->operands.count != 1)
        return NULL;
    const NirOperand *argument = nir_operand(flow->body, call, 0);
    if (!nir_operand_is_place(argument) || !SAME(argument->place, loan->destination))
        return NULL;
    const Optimiser *optimiser = flow->optimiser;
    if (calls_library_function(optimiser, call, optimiser->program->lang.releaseBox))
        return site_in(flow, nir_place(flow->body, loan->source)->base);
    return PRESENT(instances_get(optimiser->instances, call->instance)->dropped) ? site_in(flow, loan->source) : NULL;
}

// A result's glue calls the box's, which calls the box's drop block, which calls the glue of the contents.
InstanceId glue_of_contents(const Optimiser *optimiser, InstanceId glue, const BoxSite *site) {
    const Instance *instance = instances_get(optimiser->instances, glue);
    if (SAME(instance->dropped, site->contents))
        return glue;
    FOR_EACH (const NirStatement, call, instance->body->statements) {
        if (call->kind != NIR_CALL)
            continue;
        if (SAME(instance->dropped, site->box) &&
            !calls_library_function(optimiser, call, type_adt_of(optimiser->program, site->box)->methods.drop))
            break;
        const Instance *callee = instances_get(optimiser->instances, call->instance);
        if (PRESENT(instance->dropped) || PRESENT(callee->dropped))
            return glue_of_contents(optimiser, call->instance, site);
    }
    return (InstanceId){0};
}

static void find_sites(BoxFlow *flow, Arena *arena) {
    Program *program = flow->optimiser->program;
    for (uint32_t i = 0; i < flow->body->statements.count; i++) {
        const NirStatement *call = &flow->body->statements.items[i];
        if (!calls_library_function(flow->optimiser, call, program->lang.reserveBox))
            continue;
        const TypeId result = nir_place(flow->body, call->destination)->type, box = type_argument(program, result, 0);
        BoxSite site = {.statement = i, .result = result, .box = box, .contents = type_contents(program, box)};
        if (!type_is_instance(program, type_allocator(program, box), program->lang.systemHeap))
            site.reason = STAYS_OTHER_ALLOCATOR;
        VEC_PUSH(arena, &flow->sites, site);
    }
}

static void hand_over(BoxFlow *flow, BoxSite *site, const NirStatement *statement) {
    const NirPlace *place = nir_place(flow->body, statement->destination);
    const LocalKind kind = nir_local(flow->body, place->root)->kind;
    if (kind == LOCAL_RESULT)
        keep_on_heap(site, STAYS_RETURNED, statement);
    else if (place->kind != PLACE_LOCAL)
        keep_on_heap(site, STAYS_STORED, statement);
    else if (kind == LOCAL_PARAMETER || flow->holders[place->root.index])
        keep_on_heap(site, STAYS_REPLACED, statement);
    else
        flow->holders[place->root.index] = site;
}

// Gives the one assignment that each holder may have, by LocalId.
static const NirStatement **find_holders(BoxFlow *flow, Arena *arena) {
    const NirBody *body = flow->body;
    const NirStatement **definitions = ARENA_ARRAY(arena, const NirStatement *, body->locals.count);
    uint32_t next = 0;
    for (uint32_t i = 0; i < body->statements.count; i++) {
        const NirStatement *statement = &body->statements.items[i];
        BoxSite *site = statement->kind == NIR_USE ? site_in_operand(flow, statement, 0) : NULL;
        if (next < flow->sites.count && flow->sites.items[next].statement == i)
            site = &flow->sites.items[next++];
        if (!site)
            continue;
        hand_over(flow, site, statement);
        const LocalId local = nir_place(body, statement->destination)->root;
        if (flow->holders[local.index] && !definitions[local.index])
            definitions[local.index] = statement;
    }
    return definitions;
}

static StayReason reason_for_use(const BoxFlow *flow, const NirStatement *statement) {
    if (nir_is_call(statement->kind))
        return STAYS_PASSED;
    return SAME(nir_place(flow->body, statement->destination)->root, NIR_RESULT) ? STAYS_RETURNED : STAYS_STORED;
}

// The glue of a list's box frees every node itself, so there is none for the first node's contents alone (§18.5).
static bool ends_as_list(const Optimiser *optimiser, const BoxSite *site, const NirStatement *call) {
    return !calls_library_function(optimiser, call, optimiser->program->lang.releaseBox) &&
           type_needs_drop(optimiser->program, site->contents) &&
           !PRESENT(glue_of_contents(optimiser, call->instance, site));
}

static void find_escapes(const BoxFlow *flow, const NirStatement *statement, const NirStatement **definitions) {
    const bool defines = definitions[nir_place(flow->body, statement->destination)->root.index] == statement;
    if (defines)
        return;
    keep_on_heap(site_in(flow, statement->destination), STAYS_REPLACED, statement);
    for (uint32_t i = 0; i < statement->operands.count; i++)
        keep_on_heap(site_in_operand(flow, statement, i), reason_for_use(flow, statement), statement);
    BoxSite *ended = site_ended_after(flow, statement);
    if (ended && ends_as_list(flow->optimiser, ended, statement + 1))
        keep_on_heap(ended, STAYS_IN_LIST, NULL);
    if (statement->kind == NIR_BORROW && statement->borrow == BORROW_MUTABLE && !ended)
        keep_on_heap(site_in(flow, statement->source), STAYS_LENT, statement);
}

// Loops.

typedef struct {
    const BoxFlow *flow;
    Arena *arena;
    LocalId *searched_by; // By BlockId.
    VEC(uint32_t) pending;
    uint64_t budget;
} Search;

static bool empties(const NirBody *body, const NirStatement *statement, LocalId local) {
    const PlaceId whole = nir_local(body, local)->place;
    if (statement->kind != NIR_USE)
        return statement->kind == NIR_STORAGE_DEAD && SAME(statement->source, whole);
    const NirOperand *operand = nir_operand(body, statement, 0);
    return operand->kind == OPERAND_MOVE && SAME(operand->place, whole);
}

static void queue_successors(Search *search, const NirStatement *terminator, LocalId local) {
    const NirBody *body = search->flow->body;
    for (uint32_t i = 0; nir_has_edges(terminator->kind) && i < terminator->edges.count; i++) {
        const BlockId target = body->edges.items[terminator->edges.first + i].target;
        if (!SAME(search->searched_by[target.index], local))
            VEC_PUSH(search->arena, &search->pending, nir_block(body, target)->first);
        search->searched_by[target.index] = local;
    }
}

// Whether the local may still hold what it was given at `definition` when its site is next reached.
static bool may_hold_at_site(Search *search, LocalId local, uint32_t definition) {
    const NirBody *body = search->flow->body;
    search->pending.count = 0;
    VEC_PUSH(search->arena, &search->pending, definition + 1);
    while (search->pending.count != 0) {
        for (uint32_t i = VEC_POP(&search->pending); !empties(body, &body->statements.items[i], local); i++) {
            if (i == search->flow->holders[local.index]->statement || search->budget == 0)
                return true;
            search->budget--;
            if (nir_is_terminator(body->statements.items[i].kind)) {
                queue_successors(search, &body->statements.items[i], local);
                break;
            }
        }
    }
    return false;
}

// By statement: how many back edges span it. One that none does runs at most once.
static const int32_t *count_enclosing_loops(const NirBody *body, Arena *arena) {
    int32_t *counts = ARENA_ARRAY(arena, int32_t, body->statements.count + 1);
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirEdgeList edges = nir_successors(body, id);
        FOR_EACH (const NirEdge, edge, edges) {
            if (edge->target.index > id.index)
                continue;
            counts[nir_block(body, edge->target)->first]++;
            counts[nir_block(body, id)->first + nir_block(body, id)->count]--;
        }
    }
    for (uint32_t i = 1; i < body->statements.count; i++)
        counts[i] += counts[i - 1];
    return counts;
}

static void find_carried_boxes(const BoxFlow *flow, const NirStatement **definitions, Arena *arena) {
    const NirBody *body = flow->body;
    const int32_t *loop_counts = count_enclosing_loops(body, arena);
    Search search = {.flow = flow,
                     .arena = arena,
                     .searched_by = ARENA_ARRAY(arena, LocalId, body->blocks.count),
                     .budget = (uint64_t)SEARCH_STEPS_PER_STATEMENT * body->statements.count};
    for (LocalId local = NIR_RESULT; local.index < body->locals.count; local.index++) {
        BoxSite *site = flow->holders[local.index];
        if (site && site->reason == STAYS_NOWHERE && loop_counts[site->statement] != 0 &&
            may_hold_at_site(&search, local, (uint32_t)(definitions[local.index] - body->statements.items)))
            keep_on_heap(site, STAYS_PAST_ITERATION, NULL);
    }
}

BoxFlow follow_boxes(const Optimiser *optimiser, const NirBody *body, Arena *arena) {
    BoxFlow flow = {.optimiser = optimiser, .body = body};
    find_sites(&flow, arena);
    if (flow.sites.count == 0)
        return flow;
    flow.holders = ARENA_ARRAY(arena, BoxSite *, body->locals.count);
    const NirStatement **definitions = find_holders(&flow, arena);
    FOR_EACH (const NirStatement, statement, body->statements)
        find_escapes(&flow, statement, definitions);
    find_carried_boxes(&flow, definitions, arena);
    return flow;
}
