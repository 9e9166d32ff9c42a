// Extracts a summary from a callee's solved loan graph, and applies one as constraints in a caller's graph.
#include "safety/summary.h"

#include "safety/batch.h"

typedef struct {
    LoanGraph *graph;
    LoanSummary summary;
    uint32_t *shared;    // By ObjectId: the position in the summary's objects, plus 1.
    uint32_t own_memory; // The same, for the one OBJECT_LOCAL.
    bool *is_output;     // By ObjectId: the caller can see what the body stores there.
    VEC(ObjectId) outputs;
} Extractor;

static uint32_t share_object(Extractor *extractor, ObjectId id) {
    const Object *object = loans_object(extractor->graph, id);
    uint32_t *position = object->kind == OBJECT_LOCAL ? &extractor->own_memory : &extractor->shared[id.index];
    if (*position == 0) {
        VEC_PUSH(extractor->graph->arena, &extractor->summary.objects,
                 (SharedObject){object->kind, object->parameter, object->type});
        *position = extractor->summary.objects.count;
    }
    return *position - 1;
}

static SharedSlot share_slot(Extractor *extractor, SlotId id) {
    const Slot *slot = loans_slot(extractor->graph, id);
    return (SharedSlot){share_object(extractor, slot->object), slot->key};
}

static void add_fact(Extractor *extractor, FactKind kind, SlotId slot, SharedSlot other) {
    const LoanFact fact = {kind, share_slot(extractor, slot), other};
    VEC_PUSH(extractor->graph->arena, &extractor->summary.facts, fact);
}

static void add_output(Extractor *extractor, ObjectId id) {
    if (!extractor->is_output[id.index])
        VEC_PUSH(extractor->graph->arena, &extractor->outputs, id);
    extractor->is_output[id.index] = true;
}

// A link to a parameter's own storage is an error in the callee, and means nothing to a caller.
static void add_targets(Extractor *extractor, SlotId slot) {
    const LoanGraph *graph = extractor->graph;
    TargetId id = loans_node(graph, loans_slot(graph, slot)->stored)->first_target;
    for (; PRESENT(id); id = graph->targets.items[id.index].next) {
        const ObjectId target = graph->targets.items[id.index].object;
        const ObjectKind kind = loans_object(graph, target)->kind;
        if (kind == OBJECT_LOCAL)
            add_output(extractor, target);
        if (kind != OBJECT_PARAMETER)
            add_fact(extractor, FACT_POINTS_TO, slot, (SharedSlot){.object = share_object(extractor, target)});
    }
}

static void find_targets(Extractor *extractor) {
    const LoanGraph *graph = extractor->graph;
    for (ObjectId id = {1}; id.index < graph->objects.count; id.index++)
        if (loans_object(graph, id)->kind == OBJECT_LENT || loans_object(graph, id)->kind == OBJECT_RESULT)
            add_output(extractor, id);
    for (uint32_t i = 0; i < extractor->outputs.count; i++)
        for (SlotId slot = loans_object(graph, extractor->outputs.items[i])->first_link; PRESENT(slot);
             slot = loans_slot(graph, slot)->next_link)
            add_targets(extractor, slot);
}

static void find_loans(Extractor *extractor) {
    LoanGraph *graph = extractor->graph;
    LoanBatch batch = {0};
    for (uint32_t first = 0; first < graph->loans.count; first += WORD_BITS) {
        batch_spread(graph, &batch, first);
        FOR_EACH (const NodeId, node, batch.reached) {
            const SlotId slot = loans_node(graph, *node)->slot;
            if (!extractor->is_output[loans_slot(graph, slot)->object.index])
                continue;
            for (Bits left = batch.held[node->index] & batch.stand_ins; left; left &= left - 1)
                add_fact(extractor, FACT_HOLDS, slot, share_slot(extractor, batch.loans[bits_lowest(left)].slot));
        }
    }
}

// The ways to the caller's memory that the other facts name. Each can name more of it, nearer to the parameter.
static void find_ways(Extractor *extractor) {
    LoanGraph *graph = extractor->graph;
    bool *is_added = ARENA_ARRAY(graph->arena, bool, graph->loans.count);
    for (uint32_t known = 0; known != extractor->summary.objects.count;) {
        known = extractor->summary.objects.count;
        for (uint32_t i = graph->loans.count; i-- != 0;) {
            const Loan *loan = &graph->loans.items[i];
            const uint32_t behind = loan_is_stand_in(loan) ? extractor->shared[loan->referent.index] : 0;
            if (behind == 0 || is_added[i])
                continue;
            is_added[i] = true;
            add_fact(extractor, FACT_LEADS_TO, loan->slot, (SharedSlot){.object = behind - 1});
        }
    }
}

LoanSummary summary_extract(LoanGraph *graph) {
    Extractor extractor = {.graph = graph,
                           .shared = ARENA_ARRAY(graph->arena, uint32_t, graph->objects.count),
                           .is_output = ARENA_ARRAY(graph->arena, bool, graph->objects.count)};
    find_targets(&extractor);
    find_loans(&extractor);
    find_ways(&extractor);
    return extractor.summary;
}

// The summary of a dyn's method is written for a receiver of type `Self`.
static Site locate_argument(LoanGraph *graph, SharedObject parameter, Arguments arguments) {
    if (parameter.parameter >= arguments.count)
        return (Site){0};
    const Passed argument = arguments.items[parameter.parameter];
    const bool is_as_declared = SAME(argument.type, parameter.type) || !site_is_present(argument.at);
    return is_as_declared ? argument.at : loans_retype(graph, argument, parameter.type).at;
}

static Site locate(LoanGraph *graph, SharedObject object, Arguments arguments, Passed result) {
    switch (object.kind) {
    case OBJECT_LOCAL:
        return loans_add_memory(graph);
    case OBJECT_PARAMETER:
        return locate_argument(graph, object, arguments);
    case OBJECT_RESULT:
        return result.at;
    case OBJECT_LENT:
        return (Site){.link = loans_add_node(graph)};
    case OBJECT_STATIC:
        return loans_statics(graph);
    }
    UNREACHABLE();
}

void summary_apply(LoanGraph *graph, const LoanSummary *summary, Arguments arguments, Passed result) {
    if (!summary)
        return;
    graph->is_too_large |= summary->is_too_large;
    Site *actual = ARENA_ARRAY(graph->arena, Site, summary->objects.count);
    for (uint32_t i = 0; i < summary->objects.count; i++)
        actual[i] = locate(graph, summary->objects.items[i], arguments, result);
    FOR_EACH (const LoanFact, fact, summary->facts) {
        const Site at = actual[fact->slot.object], other = actual[fact->other.object];
        if (fact->kind == FACT_LEADS_TO) {
            loans_point_to(graph, other.link, (Site){.link = loans_read(graph, at, fact->slot.key)});
            continue;
        }
        const NodeId value = loans_add_node(graph);
        if (fact->kind == FACT_POINTS_TO)
            loans_point_to(graph, value, other);
        else
            loans_include(graph, loans_read(graph, other, fact->other.key), value);
        loans_write(graph, at, fact->slot.key, value);
    }
}
