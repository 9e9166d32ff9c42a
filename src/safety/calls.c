// Turns the flows of a signature into constraints.
//
// A flow goes from an argument to the result, or into another argument. Each side is unfolded into *layers*: the value
// itself, then what its links refer to, and so on. Along the flow a callee can do two things with references:
//
//  - It can *move* one, which then arrives under the same key.
//  - It can *derive* a new one of any type. That has the loans of all the source's layers, and points into any of them.
//
// How much of the second is assumed depends on what else is known of the callee: see Knowledge.
#include "safety/calls.h"

#include "safety/summaries.h"
#include "types/dyn.h"

typedef enum {
    // No type is nested, and the callee's body was held to its flows. Any reference may be derived.
    BY_SIGNATURE,
    // The callee uses raw pointers, so its body does not show what it does. It is trusted to derive only the references
    // that its declaration spells out, and to move or destroy values of its type parameters without looking into them.
    ON_TRUST,
    // The summary shows what is derived. The flows only add what the signature promises beyond that.
    BY_SUMMARY,
} Knowledge;

typedef struct {
    LoanGraph *graph;
    Knowledge knowledge;
    const Function *function; // Null for a function value.
    TypeListId type_arguments;
    Arguments arguments;
    Passed result;
} Call;

typedef struct {
    Site at;
    TypeId type;
    TypeId declared; // As the callee's declaration has it, in a call ON_TRUST. Otherwise `type`.
    TypeId link;     // The declared type of the link that leads to it. Absent for the value itself.
} Layer;

typedef VEC(Layer) Layers;

static bool is_mutable(const Call *call, TypeId link) {
    return PRESENT(link) && type_get(call->graph->program, link)->is_mutable;
}

// The key, in this instance, of a reference that has the given key in the declaration.
static TypeId actual_key(const Call *call, TypeId declared) {
    Program *program = call->graph->program;
    if (call->knowledge != ON_TRUST || !PRESENT(declared))
        return declared;
    return key_of(program, type_substitute(program, declared, call->type_arguments));
}

// The declared keys of the references in a layer that the callee may derive, or derive others from.
static TypeList derivable_keys(const Call *call, const Layer *layer) {
    if (call->knowledge == BY_SUMMARY)
        return (TypeList){0};
    const Shape shape = shapes_get(call->graph->shapes, layer->declared);
    const uint32_t skipped = call->knowledge == ON_TRUST && !shape.has_plain && shape_has(shape, PLAIN);
    return skipped ? (TypeList){shape.keys.items + 1, shape.keys.count - 1} : shape.keys;
}

// Layers.

static Layer top_layer(const Call *call, Passed value, TypeId declared) {
    return (Layer){.at = value.at, .type = value.type, .declared = call->knowledge == ON_TRUST ? declared : value.type};
}

// The layer behind the links of one declared type. It is added, without a site, if it is not there yet.
static Layer *layer_behind(const Call *call, Layers *layers, TypeId link) {
    Program *program = call->graph->program;
    FOR_EACH (Layer, layer, *layers)
        if (SAME(layer->link, link))
            return layer;
    VEC_PUSH(call->graph->arena, layers,
             (Layer){.type = type_get(program, actual_key(call, link))->inner,
                     .declared = type_get(program, link)->inner,
                     .link = link});
    return &VEC_LAST(layers);
}

static Layers unfold_argument(const Call *call, uint32_t position) {
    LoanGraph *graph = call->graph;
    Layers layers = {0};
    VEC_PUSH(graph->arena, &layers,
             top_layer(call, call->arguments.items[position],
                       call->function ? call->function->parameters.items[position].type : NO_TYPE));
    for (uint32_t i = 0; i < (call->knowledge == ON_TRUST ? layers.count : 1); i++) {
        const Layer outer = layers.items[i];
        const Shape shape = shapes_get(graph->shapes, outer.declared);
        FOR_EACH (const TypeId, link, shape.keys) {
            const TypeId key = actual_key(call, *link);
            if (!PRESENT(key))
                continue;
            Layer *inner = layer_behind(call, &layers, *link);
            if (!PRESENT(inner->at.link))
                inner->at.link = loans_add_node(graph);
            loans_point_to(graph, inner->at.link, (Site){.link = loans_read(graph, outer.at, key)});
        }
    }
    return layers;
}

// Flows.

// The part of an argument that a flow takes.
typedef struct {
    LIST(const Layer) layers;
    NodeId loans;   // Of the references that others may be derived from.
    NodeId own;     // Of the argument itself, if it is a reference and the flow is not deep.
    TypeId own_key; // Its key.
} Source;

static Source open_source(const Call *call, const Flow *flow) {
    LoanGraph *graph = call->graph;
    const Layers layers = unfold_argument(call, flow->from);
    const Layer *top = &layers.items[0];
    const bool is_reference = type_kind(graph->program, top->declared) == TYPE_REFERENCE;
    const uint32_t skipped = flow->is_deep && is_reference;
    Source source = {.layers = {top + skipped, layers.count - skipped}, .loans = loans_add_node(graph)};
    FOR_EACH (const Layer, layer, source.layers) {
        const TypeList keys = derivable_keys(call, layer);
        FOR_EACH (const TypeId, key, keys)
            loans_include(graph, loans_read(graph, layer->at, actual_key(call, *key)), source.loans);
    }
    // Two mutable links that share a name flow into each other. If each stayed lent to the other, neither could be used
    // again, so that is left to the summary.
    const bool is_left_to_summary =
        call->knowledge == BY_SUMMARY && flow->to != FLOW_TO_RESULT && is_mutable_link(graph->program, top->type);
    if (is_reference && !flow->is_deep && call->knowledge != BY_SIGNATURE && !is_left_to_summary) {
        source.own_key = key_of(graph->program, top->type);
        source.own = loans_add_node(graph);
        loans_include(graph, loans_read(graph, top->at, source.own_key), source.own);
    }
    return source;
}

static void move_references(const Call *call, const Source *source, const Layer *to) {
    LoanGraph *graph = call->graph;
    const Shape room = shapes_get(graph->shapes, to->type);
    FOR_EACH (const Layer, from, source->layers) {
        const Shape shape = shapes_get(graph->shapes, from->type);
        FOR_EACH (const TypeId, key, shape.keys)
            if (shape_has(room, *key))
                loans_write(graph, to->at, *key, loans_read(graph, from->at, *key));
    }
    // The signature promises that the argument stays lent, even where it cannot have been moved.
    if (PRESENT(source->own) && !shape_has(room, source->own_key))
        FOR_EACH (const TypeId, key, room.keys)
            loans_write(graph, to->at, *key, source->own);
}

static NodeId derive_reference(const Call *call, const Source *source, TypeId key) {
    if (!PRESENT(key))
        return source->loans;
    const NodeId link = loans_add_node(call->graph);
    loans_include(call->graph, source->loans, link);
    FOR_EACH (const Layer, from, source->layers)
        if (PRESENT(from->link) && (is_mutable(call, from->link) || !is_mutable(call, key)))
            loans_point_to(call->graph, link, from->at);
    return link;
}

// A link that the callee derives may also point to memory that is none of the source's layers, such as a block behind a
// raw pointer. That memory is one more layer to fill, unless the signature rules it out. No local owns it, so the link
// itself answers for whatever is stored there, and takes those loans along if it leaves the function.
static void deliver(const Call *call, const Source *source, Layer first, bool is_layered) {
    LoanGraph *graph = call->graph;
    Layers layers = {0};
    first.link = NO_TYPE;
    VEC_PUSH(graph->arena, &layers, first);
    for (uint32_t i = 0; i < layers.count; i++) {
        const Layer to = layers.items[i];
        if (call->knowledge != BY_SIGNATURE)
            move_references(call, source, &to);
        const TypeList keys = derivable_keys(call, &to);
        FOR_EACH (const TypeId, declared, keys) {
            const TypeId key = actual_key(call, *declared);
            const NodeId reference = derive_reference(call, source, key);
            loans_write(graph, to.at, key, reference);
            if (!PRESENT(key) || is_layered)
                continue;
            Layer *behind = layer_behind(call, &layers, *declared);
            if (!PRESENT(behind->at.object))
                behind->at = loans_add_memory(graph);
            loans_point_to(graph, reference, behind->at);
            loans_include_reach(graph, behind->at, reference);
        }
    }
}

static Layer result_layer(const Call *call) {
    return top_layer(call, call->result, call->function ? call->function->result : NO_TYPE);
}

static void add_flow(const Call *call, const Flow *flow) {
    Program *program = call->graph->program;
    const Passed to = flow->to == FLOW_TO_RESULT ? call->result : call->arguments.items[flow->to];
    if (!type_may_hold_loans(program, call->arguments.items[flow->from].type) || !type_may_hold_loans(program, to.type))
        return;
    // A flow into a parameter that is not a reference only permits a store. The summary says whether there is one.
    if (call->knowledge == BY_SUMMARY && flow->to != FLOW_TO_RESULT &&
        type_kind(program, call->function->parameters.items[flow->to].type) != TYPE_REFERENCE)
        return;
    const Source source = open_source(call, flow);
    if (flow->to == FLOW_TO_RESULT) {
        deliver(call, &source, result_layer(call), flow->is_layered);
        return;
    }
    const Layers targets = unfold_argument(call, (uint32_t)flow->to);
    FOR_EACH (const Layer, target, targets)
        if (is_mutable(call, target->link))
            deliver(call, &source, *target, false);
}

// A link that is derived from no argument refers to static data (§39.3).
static void add_static_result(const Call *call) {
    LoanGraph *graph = call->graph;
    const Layer result = result_layer(call);
    const TypeList keys = derivable_keys(call, &result);
    FOR_EACH (const TypeId, declared, keys) {
        if (!PRESENT(actual_key(call, *declared)))
            continue;
        const NodeId link = loans_add_node(graph);
        loans_point_to(graph, link, loans_statics(graph));
        loans_write(graph, result.at, actual_key(call, *declared), link);
    }
}

// Code that is taken on trust may destroy any value that it owns or can change.
static void add_unseen_drops(const Call *call) {
    for (uint32_t i = 0; i < call->arguments.count && i < call->function->parameters.count; i++) {
        const Layers layers = unfold_argument(call, i);
        FOR_EACH (const Layer, layer, layers)
            if (!PRESENT(layer->link) || is_mutable(call, layer->link))
                loans_add_drop(call->graph, (Passed){layer->at, layer->type});
    }
}

// Calls.

static bool has_nested_type(LoanGraph *graph, Arguments arguments, Passed result) {
    FOR_EACH (const Passed, argument, arguments)
        if (is_nested(graph->shapes, argument->type))
            return true;
    return is_nested(graph->shapes, result.type);
}

static void add_plain_call(LoanGraph *graph, Callee callee, Arguments arguments, Passed result) {
    Program *program = graph->program;
    Knowledge knowledge = BY_SIGNATURE;
    if (has_nested_type(graph, arguments, result)) {
        callee = program_dispatch(program, callee);
        summary_apply(graph, summary_of_call(graph->summaries, callee), arguments, result);
        knowledge = summaries_take_on_trust(graph->summaries, callee) ? ON_TRUST : BY_SUMMARY;
    }
    const Call call = {graph,     knowledge, program_function(program, callee.function), callee.arguments,
                       arguments, result};
    bool has_source = false;
    FOR_EACH (const Flow, flow, call.function->flows) {
        add_flow(&call, flow);
        has_source |= flow->to == FLOW_TO_RESULT;
    }
    if (!has_source && site_is_present(result.at))
        add_static_result(&call);
    if (knowledge == ON_TRUST)
        add_unseen_drops(&call);
}

// The executor runs a task through raw pointers, where no summary sees it. So the call that is given a task counts as a
// call of the task's code too, whose result becomes a part of its own.
static void add_task_run(LoanGraph *graph, Passed task, Passed result) {
    Program *program = graph->program;
    const Callee code = owning_closure_code(program, task.type);
    const uint32_t count = program_function(program, code.function)->parameters.count;
    const Passed arguments[] = {{.type = TY(VOID)}, task}; // It may take the task set first, which holds no loan.
    const Passed returned = {loans_add_memory(graph), owning_closure_result(program, task.type)};
    add_plain_call(graph, code, (Arguments){arguments + COUNT_OF(arguments) - count, count}, returned);
    if (type_may_hold_loans(program, result.type))
        loans_copy(graph, returned, result.at);
}

// A scope keeps alive all that its children reach (§40.5).
static void add_child(LoanGraph *graph, Passed receiver, Passed task) {
    Program *program = graph->program;
    if (!type_is_instance(program, type_target(program, receiver.type), program->lang.scope))
        return;
    const NodeId held = loans_add_node(graph);
    loans_include_reach(graph, task.at, held);
    loans_write(graph, (Site){.link = loans_read(graph, receiver.at, key_of(program, receiver.type))}, PLAIN, held);
}

void loans_add_call(LoanGraph *graph, Callee callee, Arguments arguments, Passed result) {
    add_plain_call(graph, callee, arguments, result);
    FOR_EACH (const Passed, argument, arguments) {
        if (!type_is_task(graph->program, argument->type))
            continue;
        add_task_run(graph, *argument, result);
        add_child(graph, arguments.items[0], *argument);
    }
}

// The task has `a` and `b` in the same slots, so its result would seem to borrow from both. This leaves its loans out
// of the outer call, which can only run it or destroy it, and adds those two things.
void loans_add_call_with_task(LoanGraph *graph, Callee callee, Arguments arguments, Arguments inner, Passed result) {
    Program *program = graph->program;
    const Passed task = arguments.items[arguments.count - 1];
    Passed *others = arena_copy(graph->arena, arguments.items, arguments.count, sizeof *others);
    others[arguments.count - 1].at = loans_add_memory(graph);
    add_plain_call(graph, callee, (Arguments){others, arguments.count}, result);
    loans_add_drop(graph, task);

    const Callee code = owning_closure_code(program, task.type);
    const ClosureInfo *closure = &program_function(program, code.function)->closure;
    const Callee called = {closure->called, type_list_substitute(program, closure->called_with, code.arguments)};
    const Passed returned = {loans_add_memory(graph), owning_closure_result(program, task.type)};
    add_plain_call(graph, called, inner, returned);
    if (type_may_hold_loans(program, result.type))
        loans_copy(graph, returned, result.at);
}

// The result may hold what the closure holds, and any loan of an argument (§36.1, §36.2).
void loans_add_indirect_call(LoanGraph *graph, Arguments arguments, Passed result) {
    const Arguments given = {arguments.items + 1, arguments.count - 1};
    const bool needs_summary = has_nested_type(graph, given, result);
    if (needs_summary) {
        const Type *signature = type_call_signature(graph->program, arguments.items[0].type);
        summary_apply(graph, summary_of_function_values(graph->summaries, signature), given, result);
    }
    const Call call = {graph, needs_summary ? BY_SUMMARY : BY_SIGNATURE, .arguments = arguments, .result = result};
    for (uint32_t i = 0; i < arguments.count; i++)
        add_flow(&call, &(Flow){.from = i, .to = FLOW_TO_RESULT, .is_deep = i == 0});
}

void loans_add_captures(LoanGraph *graph, Callee closure, Arguments captures) {
    bool can_store = false;
    FOR_EACH (const Passed, capture, captures)
        can_store |= is_mutable_link(graph->program, capture->type);
    if (!can_store)
        return;
    const uint32_t count = program_function(graph->program, closure.function)->parameters.count;
    Passed *arguments = ARENA_ARRAY(graph->arena, Passed, count);
    memcpy(arguments + (count - captures.count), captures.items, captures.count * sizeof *arguments);
    summary_apply(graph, summary_of_call(graph->summaries, closure), (Arguments){arguments, count}, (Passed){0});
}

void loans_add_drop(LoanGraph *graph, Passed value) {
    Program *program = graph->program;
    TypeId type = value.type;
    while (type_kind(program, type) == TYPE_SLICE || type_kind(program, type) == TYPE_ARRAY)
        type = type_get(program, type)->inner;
    if (!type_needs_drop(program, type) || !shape_has_links(shapes_get(graph->shapes, type)))
        return;
    const Passed reference = {loans_add_memory(graph), type_reference(program, type, true)};
    loans_point_to(graph, loans_read(graph, reference.at, reference.type), value.at);
    summary_apply(graph, summary_of_drop(graph->summaries, type), (Arguments){&reference, 1}, (Passed){0});
}
