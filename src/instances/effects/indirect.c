// What a call through a value or a `dyn` may run (§32.6). No effect list limits `spin`, so the type of the value does
// not say whether the call has it. But the whole program is known, and so is every function that it makes a value of.
//
// A call through a function value may run each of those that has its parameters and result, and whose list is within
// its own, since a conversion can only widen a list. A call through a `dyn` may run that method of each type that is
// converted to a `dyn`.
#include "instances/effects/graph.h"

typedef struct {
    EffectGraph *graph;
    Map first_value; // By call_key.
} Linker;

// The same for a call and for the values that it may run. A method's key leaves out the type that it is called on.
static uint64_t call_key(Program *program, CallTarget target) {
    if (!PRESENT(target.callee.function))
        return map_pair(UINT32_MAX - target.list, target.signature.index);
    const TypeList arguments = type_list(program, target.callee.arguments);
    return map_pair(target.callee.function.index,
                    type_list_intern(program, arguments.items + 1, arguments.count - 1).index);
}

static void add_value(Linker *linker, CallTarget called_as, NodeId function, Span span) {
    EffectGraph *graph = linker->graph;
    const uint64_t key = call_key(graph->program, called_as);
    VEC_PUSH(&graph->arena, &graph->values, (FunctionValue){function, span, map_get(&linker->first_value, key)});
    map_put(&graph->arena, &linker->first_value, key, graph->values.count - 1);
}

static void add_values_of_body(Linker *linker, const Node *node) {
    for (uint32_t i = 0; i < node->summary->operations.count; i++) {
        const Operation *operation = &node->summary->operations.items[i];
        const CallTarget called_as = operation->called_as;
        if (PRESENT(node->targets[i]) && (PRESENT(called_as.signature) || PRESENT(called_as.callee.function)))
            add_value(linker, substitute_target(linker->graph->program, called_as, node->target.callee),
                      node->targets[i], operation->span);
    }
}

// Its `@effectsOf` parameters run as part of it.
static void add_value_of_static(Linker *linker, const FunctionAddress *address) {
    EffectGraph *graph = linker->graph;
    Program *program = graph->program;
    const Callee callee = {address->function, address->arguments};
    const CallTarget called_as = target_of_values(program, type_get(program, address->type));
    add_value(linker, called_as, find_address_nodes(graph, address).function, address->span);
    FOR_EACH (const Parameter, parameter, program_function(program, address->function)->parameters)
        if (parameter->is_counted_by_caller) {
            const CallTarget target = target_of_values(program, type_signature(program, parameter->type));
            add_value(linker, called_as, find_node(graph, substitute_target(program, target, callee), address->span),
                      address->span);
        }
}

static void link_to_values(Linker *linker, NodeId call, CallTarget target) {
    EffectGraph *graph = linker->graph;
    for (uint32_t at = map_get(&linker->first_value, call_key(graph->program, target)); at != 0;
         at = graph->values.items[at].next)
        add_use(graph, graph->values.items[at].function, call, at);
}

static void link_call(Linker *linker, NodeId id) {
    const CallTarget target = node_get(linker->graph, id)->target;
    if (PRESENT(target.callee.function) && callee_is_dynamic(linker->graph->program, target.callee))
        link_to_values(linker, id, target);
    for (Effects list = 0; PRESENT(target.signature) && list <= target.list; list++)
        if ((list & ~target.list) == 0)
            link_to_values(linker, id, (CallTarget){.list = list, .signature = target.signature});
}

void link_indirect_calls(EffectGraph *graph) {
    Linker linker = {.graph = graph};
    VEC_PUSH(&graph->arena, &graph->values, (FunctionValue){0});
    FOR_EACH (const FunctionAddress, address, graph->program->function_addresses)
        add_value_of_static(&linker, address);
    for (NodeId id = {1}; id.index < graph->nodes.count; id.index++)
        if (node_get(graph, id)->summary)
            add_values_of_body(&linker, node_get(graph, id));
    for (NodeId id = {1}; id.index < graph->nodes.count; id.index++)
        if (!node_get(graph, id)->summary)
            link_call(&linker, id);
}
