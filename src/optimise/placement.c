// Placement: stack allocation of boxes. A box that does not escape from its function (escapes.h), and that fits the
// frame's budget, keeps its contents in a local instead of on the heap:
//
//     r = reserveBox()               STORAGE_LIVE slot;  r = Ok(address of slot)
//     …                              …
//     drop the box                   drop its contents;  STORAGE_DEAD slot
//
// The code in between is unchanged, since a box is a pointer either way. The result is ordinary NIR, so the backend
// needs no special case, and the interpreter faults on a use after the drop just as it does for heap memory.
#include "optimise/escapes.h"
#include "optimise/passes.h"

enum {
    BOX_MAX_BYTES = 1024,
    FRAME_MAX_BYTES = 4096,
    RECURSIVE_FRAME_MAX_BYTES = 64, // The depth is unknown, and the program fitted its stack without these.
    RECURSION_SEARCH_LIMIT = 256,
};

typedef struct {
    Optimiser *optimiser;
    Arena scratch;
} Placer;

// Deciding.

static bool may_recurse(Placer *placer, InstanceId start) {
    const Optimiser *optimiser = placer->optimiser;
    Map seen = {0};
    VEC(InstanceId) pending = {0};
    VEC_PUSH(&placer->scratch, &pending, start);
    while (pending.count != 0 && seen.count < RECURSION_SEARCH_LIMIT) {
        const NirBody *body = instances_get(optimiser->instances, VEC_POP(&pending))->body;
        FOR_EACH (const NirStatement, call, body->statements) {
            if (!nir_names_function(call->kind) || map_get(&seen, call->instance.index))
                continue;
            if (SAME(call->instance, start))
                return true;
            if (call->instance.index >= placer->optimiser->summary_count ||
                summary_of(optimiser, call->instance)->weight < WEIGHT_UNBOUNDED)
                continue;
            map_put(&placer->scratch, &seen, call->instance.index, 1);
            VEC_PUSH(&placer->scratch, &pending, call->instance);
        }
    }
    return pending.count != 0;
}

static const NirStatement *find_raw_address(const Program *program, const NirBody *body) {
    FOR_EACH (const NirStatement, statement, body->statements)
        if (statement->kind == NIR_CAST && statement->cast == CAST_TO_POINTER &&
            type_kind(program, nir_operand(body, statement, 0)->type) == TYPE_REFERENCE)
            return statement;
    return NULL;
}

static void fit_in_frame(Placer *placer, InstanceId id, const BoxFlow *flow) {
    Program *program = placer->optimiser->program;
    const NirStatement *exposure = find_raw_address(program, flow->body);
    const bool recurses = may_recurse(placer, id);
    uint64_t room = recurses ? RECURSIVE_FRAME_MAX_BYTES : FRAME_MAX_BYTES;
    FOR_EACH (BoxSite, site, flow->sites) {
        Layout layout = {0};
        if (instance_is_async(program, instances_get(placer->optimiser->instances, id)))
            keep_on_heap(site, STAYS_IN_TASK, NULL);
        else if (exposure)
            keep_on_heap(site, STAYS_EXPOSED, exposure);
        else if (!type_layout(program, site->contents, &layout) || layout.size == 0)
            keep_on_heap(site, STAYS_WITHOUT_SIZE, NULL);
        else if (layout.size > BOX_MAX_BYTES)
            keep_on_heap(site, STAYS_TOO_LARGE, NULL);
        else if (layout.size > room)
            keep_on_heap(site, recurses ? STAYS_IN_RECURSION : STAYS_OVER_BUDGET, NULL);
        else if (site->reason == STAYS_NOWHERE)
            room -= layout.size;
    }
}

// Explaining.

static const char *describe_decision(const Optimiser *optimiser, const BoxSite *site) {
    static const char *const reasons[] = {
        [STAYS_SWITCHED_OFF] = "placement is switched off",
        [STAYS_OTHER_ALLOCATOR] = "its allocator is not SystemHeap",
        [STAYS_WITHOUT_SIZE] = "its size is 0, or known only to C",
        [STAYS_TOO_LARGE] = "it is larger than 1024 bytes",
        [STAYS_OVER_BUDGET] = "the frame has room for 4096 bytes of boxes",
        [STAYS_IN_RECURSION] = "the frame of a function that may recurse has room for 64 bytes of boxes",
        [STAYS_IN_TASK] = "the function is async, and a box is how it keeps a value out of its frame",
        [STAYS_EXPOSED] = "address exposed: the function makes a raw pointer",
        [STAYS_RETURNED] = "returned",
        [STAYS_PASSED] = "moved into a call",
        [STAYS_STORED] = "moved into another value",
        [STAYS_LENT] = "lent mutably",
        [STAYS_REPLACED] = "held by a local that is assigned again",
        [STAYS_PAST_ITERATION] = "may outlive its loop iteration",
        [STAYS_IN_LIST] = "it heads a list, which one loop frees",
    };
    Arena *arena = optimiser->arena;
    if (site->reason == STAYS_NOWHERE)
        return "placed on stack (does not escape)";
    Buffer text = {.arena = arena};
    buffer_format(&text, "stays on heap: %s", reasons[site->reason]);
    if (site->reason == STAYS_PASSED && site->cause->kind == NIR_CALL)
        buffer_format(&text, " of '%s'", describe_instance(optimiser, site->cause->instance, arena));
    if (site->cause && site->cause->span.start != 0) {
        const Location at = source_locate(optimiser->program->sources, site->cause->span.start);
        buffer_format(&text, " at %u:%u", at.line, at.column);
    }
    return buffer_string(&text);
}

static void explain_sites(Optimiser *optimiser, InstanceId id, const BoxFlow *flow) {
    FOR_EACH (const BoxSite, site, flow->sites)
        add_remark(optimiser, id, flow->body->statements.items[site->statement].span,
                   arena_format(optimiser->arena, "%s %s", type_name(optimiser->program, site->box),
                                describe_decision(optimiser, site)));
}

// Rewriting.

typedef struct {
    Program *program;
    NirBody *body;
    BlockId block;
    Span span;
} Cursor;

static void mark_storage(const Cursor *at, NirKind kind, LocalId local) {
    nir_append(at->body, at->block,
               &(NirStatement){.kind = kind, .span = at->span, .source = nir_local(at->body, local)->place});
}

static NirRange moved(const Cursor *at, PlaceId place) {
    const NirOperand operand = {
        .kind = OPERAND_MOVE, .type = nir_place(at->body, place)->type, .span = at->span, .place = place};
    return nir_add_operands(at->body, &operand, 1);
}

// Appends the statement with a new temporary as its destination, and gives that as the operands of the next.
static NirRange compute(const Cursor *at, TypeId type, NirStatement statement) {
    statement.span = at->span;
    const LocalId temporary = nir_add_local(at->body, LOCAL_TEMPORARY, type, (Symbol){0}, at->span);
    statement.destination = nir_local(at->body, temporary)->place;
    nir_append(at->body, at->block, &statement);
    return moved(at, statement.destination);
}

static NirRange lend(const Cursor *at, PlaceId place) {
    return compute(at, type_reference(at->program, nir_place(at->body, place)->type, true),
                   (NirStatement){.kind = NIR_BORROW, .source = place, .borrow = BORROW_MUTABLE});
}

static void begin_box(const Cursor *at, const BoxSite *site, PlaceId result) {
    mark_storage(at, NIR_STORAGE_LIVE, site->slot);
    const NirRange loan = lend(at, nir_local(at->body, site->slot)->place);
    const NirRange pointer = compute(at, type_pointer(at->program, site->contents, true),
                                     (NirStatement){.kind = NIR_CAST, .operands = loan, .cast = CAST_TO_POINTER});
    const NirRange box = compute(at, site->box, (NirStatement){.kind = NIR_AGGREGATE, .operands = pointer});
    nir_append(at->body, at->block,
               &(NirStatement){.kind = NIR_AGGREGATE, .span = at->span, .destination = result, .operands = box});
}

// The contents are reached through the box, so that the slot's one loan covers all of its life.
static void destroy_contents(const Cursor *at, const BoxSite *site, PlaceId owner, InstanceId glue) {
    if (SAME(nir_place(at->body, owner)->type, site->result)) {
        const PlaceId ok = nir_project(at->body, owner, PLACE_VARIANT, 0, site->result);
        owner = nir_project(at->body, ok, PLACE_FIELD, 0, site->box);
    }
    const NirRange loan = lend(at, nir_project(at->body, owner, PLACE_DEREF, 0, site->contents));
    nir_append(at->body, at->block,
               &(NirStatement){.kind = NIR_CALL, .span = at->span, .operands = loan, .instance = glue});
}

static void end_box(const Cursor *at, const Optimiser *optimiser, const BoxSite *site, const NirStatement *loan) {
    const NirStatement *call = loan + 1;
    if (!calls_library_function(optimiser, call, at->program->lang.releaseBox)) {
        const InstanceId glue = glue_of_contents(optimiser, call->instance, site);
        INVARIANT(PRESENT(glue) == type_needs_drop(at->program, site->contents));
        if (PRESENT(glue))
            destroy_contents(at, site, loan->source, glue);
    }
    mark_storage(at, NIR_STORAGE_DEAD, site->slot);
}

static const BoxSite *if_placed(const BoxSite *site) {
    return site && site->reason == STAYS_NOWHERE ? site : NULL;
}

static void rewrite_block(const BoxFlow *flow, NirBody *body, BlockId id) {
    const Optimiser *optimiser = flow->optimiser;
    const NirBlock block = *nir_block(flow->body, id);
    nir_begin_block(body, id);
    for (uint32_t i = block.first; i < block.first + block.count; i++) {
        const NirStatement *statement = &flow->body->statements.items[i];
        const Cursor at = {optimiser->program, body, id, statement->span};
        const BoxSite *ended = if_placed(site_ended_after(flow, statement));
        const BoxSite *assigned = if_placed(flow->holders[nir_place(body, statement->destination)->root.index]);
        if (ended) {
            end_box(&at, optimiser, ended, statement);
            i++;
        } else if (assigned && assigned->statement == i) {
            begin_box(&at, assigned, statement->destination);
        } else {
            nir_append(body, id, statement);
        }
    }
}

static void rewrite(Optimiser *optimiser, InstanceId id, const BoxFlow *flow) {
    NirBody *body = NULL;
    FOR_EACH (BoxSite, site, flow->sites) {
        if (!if_placed(site))
            continue;
        body = body ? body : nir_copy(flow->body, optimiser->program->arena);
        site->slot =
            nir_add_local(body, LOCAL_VARIABLE, site->contents, intern_text(optimiser->program->interner, "boxed"),
                          body->statements.items[site->statement].span);
    }
    if (!body)
        return;
    body->statements.count = 0;
    for (BlockId block = NIR_ENTRY; block.index < body->blocks.count; block.index++)
        rewrite_block(flow, body, block);
    optimiser->instances->list.items[id.index].body = body;
}

// The library's own boxes are left alone: only it can forget one and keep the address.
static bool is_users_code(const Program *program, const Instance *instance) {
    const Function *function = program_function(program, instance->callee.function);
    return function && instance->body && !program_package(program, &function->declaration)->is_privileged;
}

static void place_in_instance(Placer *placer, InstanceId id, OptimiseOptions options) {
    Optimiser *optimiser = placer->optimiser;
    const Instance *instance = instances_get(optimiser->instances, id);
    const BoxFlow flow = follow_boxes(optimiser, instance->body, &placer->scratch);
    if (flow.sites.count == 0)
        return;
    fit_in_frame(placer, id, &flow);
    FOR_EACH (BoxSite, site, flow.sites)
        if (!options.places_boxes)
            keep_on_heap(site, STAYS_SWITCHED_OFF, NULL);
    if (options.explains_allocations)
        explain_sites(optimiser, id, &flow);
    rewrite(optimiser, id, &flow);
    arena_reset(&placer->scratch);
}

void place_boxes(Optimiser *optimiser, OptimiseOptions options) {
    Placer placer = {.optimiser = optimiser};
    for (InstanceId id = {1}; id.index < optimiser->instances->list.count; id.index++)
        if (may_make_boxes(optimiser, id) && is_users_code(optimiser->program, instances_get(optimiser->instances, id)))
            place_in_instance(&placer, id, options);
    arena_free(&placer.scratch);
}
