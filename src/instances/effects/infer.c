// Effect inference (§32.1). It builds a call graph with a node for each instance that any of the program's functions
// reaches, drop glue included. Effects originate at the nodes whose code cannot be seen, such as C functions and calls
// through a value. Those have the effects that they declare, or are *presumed* to have any if they declare none.
//
// Each effect then spreads from callees to callers by breadth-first search. That reaches the fixed point in linear
// time, also through recursion, and leaves at each node the shortest chain of calls to a source, for diagnostics.
// Declared sources are spread before presumed ones, so a chain ends in a certain cause wherever there is one.
//
//     handler -> log -> flush -> msleep    `msleep` is a C function that declares `sleep`.
//     handler -> wait -> msleep
//
// `sleep` reaches `flush` and `wait` in the first round, and `log` and `handler` in the second. If `handler` may not
// sleep, the error shows the chain through `wait`.
#include "instances/effects/graph.h"

static const Summary NO_OPERATIONS;

NodeId find_node(EffectGraph *graph, CallTarget target, Span use) {
    Program *program = graph->program;
    const Callee callee = target.callee;
    if (target_is_drop(target) && !type_needs_drop(program, type_list(program, callee.arguments).items[0]))
        return (NodeId){0};
    const uint64_t key = target.list || PRESENT(target.signature)
                             ? map_pair(UINT32_MAX - target.list, target.signature.index)
                             : map_pair(callee.function.index, callee.arguments.index);
    NodeId id = {map_get(&graph->by_target, key)};
    if (PRESENT(id))
        return id;
    id.index = graph->nodes.count;
    Node *node = ARENA_NEW(&graph->arena, Node);
    *node = (Node){.target = target, .use = use};
    VEC_PUSH(&graph->arena, &graph->nodes, node);
    map_put(&graph->arena, &graph->by_target, key, id.index);
    return id;
}

AddressNodes find_address_nodes(EffectGraph *graph, const FunctionAddress *address) {
    const Effects counted = effects_of_counted_parameters(graph->program, address->function);
    const NodeId function =
        find_node(graph, (CallTarget){.callee = {address->function, address->arguments}}, address->span);
    return (AddressNodes){function,
                          counted ? find_node(graph, (CallTarget){.list = counted}, address->span) : (NodeId){0}};
}

static const Summary *summary_of(EffectGraph *graph, FunctionId id) {
    const Summary **summary = &graph->summaries->of_function[id.index];
    if (!*summary && function_package(graph->program, id)->is_lazy) {
        const NirBody *body = graph->library.get(graph->library.context, id);
        arena_reset(&graph->scratch);
        effects_summarise(graph->summaries, body, &graph->scratch);
    }
    return *summary ? *summary : &NO_OPERATIONS;
}

// The list of a method does not cover what its impls leave to their callers, and a `dyn` may be any of them.
static bool is_counted_by_an_impl(const Program *program, FunctionId method, uint32_t position) {
    FOR_EACH (const ImplId, impl, program_interface(program, program_function(program, method)->interface)->impls)
        FOR_EACH (const FunctionId, id, program_impl(program, *impl)->functions) {
            const Function *function = program_function(program, *id);
            if (SAME(function->implements, method) && function->parameters.items[position].is_counted_by_caller)
                return true;
        }
    return false;
}

static bool is_counted(const EffectGraph *graph, const Node *node, const Operation *argument) {
    const Callee called = node_get(graph, node->targets[argument->call])->target.callee;
    return program_function(graph->program, called.function)
               ->parameters.items[argument->position]
               .is_counted_by_caller ||
           (callee_is_dynamic(graph->program, called) &&
            is_counted_by_an_impl(graph->program, called.function, argument->position));
}

CallTarget substitute_target(Program *program, CallTarget target, Callee caller) {
    if (!PRESENT(caller.function) || !PRESENT(caller.arguments))
        return target;
    target.callee.arguments = type_list_substitute(program, target.callee.arguments, caller.arguments);
    if (PRESENT(target.signature))
        target.signature = type_substitute(program, target.signature, caller.arguments);
    return target;
}

void add_use(EffectGraph *graph, NodeId used, NodeId user, uint32_t operation) {
    VEC_PUSH(&graph->arena, &graph->uses, (NodeUse){user, operation, node_get(graph, used)->first_use});
    node_get(graph, used)->first_use = graph->uses.count - 1;
}

static void link_operation(EffectGraph *graph, NodeId id, uint32_t index) {
    Program *program = graph->program;
    const Node *node = node_get(graph, id);
    const Operation *operation = &node->summary->operations.items[index];
    if (operation->kind == OPERATION_LEAK ||
        (operation->kind == OPERATION_ARGUMENT && !is_counted(graph, node, operation)))
        return;
    const Callee caller = node->target.callee;
    CallTarget target = substitute_target(program, operation->target, caller);
    if (PRESENT(target.callee.function))
        target.callee = program_dispatch(program, target.callee);
    const bool is_reported_here =
        PRESENT(caller.function) && !function_package(program, caller.function)->reports_at_caller;
    const NodeId found = node->targets[index] =
        find_node(graph, target, is_reported_here ? operation->span : node->use);
    if (PRESENT(found) && operation_runs(operation) && !operation->is_counted_by_caller)
        add_use(graph, found, id, index);
}

// Gives the node its summary or, if it has no code to see, the effects that are declared or presumed of it.
static void open_node(EffectGraph *graph, Node *node) {
    Program *program = graph->program;
    const Callee callee = node->target.callee;
    const Function *function = program_function(program, callee.function);
    if (callee_is_dynamic(program, callee) && !SAME(callee.function, program->lang.releaseBox))
        node->effects = function && function->effects.has_list ? function->effects.list : EFFECTS_UNKNOWN;
    else if (target_is_drop(node->target))
        node->summary = summarise_glue(graph->summaries, type_list(program, callee.arguments).items[0], &graph->arena);
    else if (!function)
        node->effects = node->target.list;
    else if (function->kind == FUNCTION_DEFINED)
        node->summary = summary_of(graph, callee.function);
    else
        node->effects = function->effects.has_list ? function->effects.list : EFFECTS_UNKNOWN;
}

static void build_graph(EffectGraph *graph) {
    const Program *program = graph->program;
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++) {
        const Function *function = program_function(program, id);
        if (graph->summaries->of_function[id.index] && function->generics.count == 0)
            find_node(graph, (CallTarget){.callee.function = id}, function->declaration.span);
    }
    FOR_EACH (const FunctionAddress, address, program->function_addresses)
        find_address_nodes(graph, address);
    for (NodeId id = {1}; id.index < graph->nodes.count; id.index++) {
        Node *node = node_get(graph, id);
        open_node(graph, node);
        if (!node->summary)
            continue;
        node->targets = ARENA_ARRAY(&graph->arena, NodeId, node->summary->operations.count);
        for (uint32_t i = 0; i < node->summary->operations.count; i++)
            link_operation(graph, id, i);
    }
}

static bool is_presumed(const EffectGraph *graph, const Node *source) {
    const Function *function = program_function(graph->program, source->target.callee.function);
    return function ? !function->effects.has_list : source->effects == EFFECTS_UNKNOWN;
}

// A call through a value has the other effects from its list, whatever it runs.
static Effects effects_passed_to(const EffectGraph *graph, const Node *user, uint32_t operation, const Node *used) {
    return user->summary ? effects_passed_on(graph, &user->summary->operations.items[operation], used)
                         : used->effects & EFFECT_SPIN;
}

// `queue` has room for every node. Of two chains that are as short, the one that starts earlier in the body is kept.
static void spread(EffectGraph *graph, unsigned effect, bool presumed, NodeId *queue) {
    const Effects bit = (Effects)(1U << effect);
    uint32_t count = 0;
    for (NodeId id = {1}; id.index < graph->nodes.count; id.index++) {
        Node *node = node_get(graph, id);
        if (!node->summary && (node->effects & bit) && node->causes[effect].length == 0 &&
            is_presumed(graph, node) == presumed) {
            node->causes[effect] = (Cause){.length = 1, .is_presumed = presumed};
            queue[count++] = id;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const Node *node = node_get(graph, queue[i]);
        const Cause from = node->causes[effect];
        for (uint32_t at = node->first_use; at != 0; at = graph->uses.items[at].next) {
            const NodeUse use = graph->uses.items[at];
            Node *user = node_get(graph, use.user);
            Cause *cause = &user->causes[effect];
            if (!(effects_passed_to(graph, user, use.operation, node) & bit))
                continue;
            if (cause->length == 0)
                queue[count++] = use.user;
            else if (cause->is_presumed != presumed || cause->length <= from.length || cause->operation < use.operation)
                continue;
            *cause = (Cause){from.length + 1, use.operation,
                             PRESENT(from.last) || !user->summary ? from.last : use.user, presumed};
            user->effects |= bit;
        }
    }
}

void infer_effects(EffectGraph *graph) {
    build_graph(graph);
    link_indirect_calls(graph);
    NodeId *queue = ARENA_ARRAY(&graph->arena, NodeId, graph->nodes.count);
    for (unsigned effect = 0; effect < EFFECT_COUNT; effect++) {
        spread(graph, effect, false, queue);
        spread(graph, effect, true, queue);
    }
}
