// The chain from a forbidden effect down to its source, as notes. Steps inside the library are left out, and so is the
// middle of a long chain.
#include "instances/effects/graph.h"

enum { MOST_STEPS = 16 };

static const char *dropped_type_name(const EffectGraph *graph, CallTarget target) {
    return type_name(graph->program, type_list(graph->program, target.callee.arguments).items[0]);
}

const char *effect_verb(unsigned effect) {
    return 1U << effect == EFFECT_ALLOC  ? "allocate"
           : 1U << effect == EFFECT_SPIN ? "take a plain spin lock"
                                         : effect_name(effect);
}

const char *describe_function(EffectGraph *graph, FunctionId id) {
    const FunctionId enclosing = program_function(graph->program, id)->closure.enclosing;
    return arena_format(&graph->arena, PRESENT(enclosing) ? "the closure in '%s'" : "'%s'",
                        program_function_name(graph->program, PRESENT(enclosing) ? enclosing : id));
}

const char *describe_operation(EffectGraph *graph, const Node *node, uint32_t operation) {
    const Operation *written = &node->summary->operations.items[operation];
    const CallTarget target = node_get(graph, node->targets[operation])->target;
    const FunctionId function = target.callee.function;
    if (target_is_drop(target))
        return arena_format(&graph->arena, "the drop of a '%s'", dropped_type_name(graph, target));
    if (written->kind == OPERATION_AWAIT)
        return "this 'await'";
    if (written->kind == OPERATION_ARGUMENT)
        return arena_format(
            &graph->arena, "the call of %s with %s",
            describe_function(graph, node_get(graph, node->targets[written->call])->target.callee.function),
            PRESENT(function) ? describe_function(graph, function) : "a function value");
    if (!PRESENT(function))
        return "the call through a function value";
    if (SAME(function, graph->program->lang.reserveBox))
        return "the making of a box";
    if (SAME(function, graph->program->lang.releaseBox))
        return "the freeing of a box";
    if (program_function(graph->program, function)->role == ROLE_DROP_BLOCK)
        return "its drop block";
    return arena_format(&graph->arena, "the call of %s", describe_function(graph, function));
}

static void note_step(EffectGraph *graph, Diagnostic *diagnostic, const Node *node, unsigned effect) {
    const uint32_t operation = node->causes[effect].operation;
    const Span span = node->summary->operations.items[operation].span;
    const CallTarget target = node->target;
    if (source_package_at(graph->program->sources, span.start)->reports_at_caller)
        return;
    diag_note(diagnostic, span, "%s may %s because of %s",
              target_is_drop(target) ? arena_format(&graph->arena, "dropping a '%s'", dropped_type_name(graph, target))
                                     : describe_function(graph, target.callee.function),
              effect_verb(effect), describe_operation(graph, node, operation));
}

// Gives the function that the call may run.
static const Node *note_indirect_step(EffectGraph *graph, Diagnostic *diagnostic, const Node *call, unsigned effect) {
    const FunctionValue *value = &graph->values.items[call->causes[effect].operation];
    const Node *held = node_get(graph, value->function);
    const FunctionId function = held->target.callee.function;
    if (!source_package_at(graph->program->sources, value->span.start)->reports_at_caller)
        diag_note(diagnostic, value->span, "that call may run %s, which is %s here",
                  PRESENT(function) ? describe_function(graph, function) : "the '@effectsOf' parameter of a function",
                  PRESENT(call->target.signature) ? "made a value of such a type" : "put behind a 'dyn'");
    return held;
}

static void note_source(EffectGraph *graph, Diagnostic *diagnostic, const Node *source, unsigned effect) {
    const Function *function = program_function(graph->program, source->target.callee.function);
    if (target_is_drop(source->target))
        diag_note(diagnostic, (Span){0}, "dropping a '%s' may run any code", dropped_type_name(graph, source->target));
    else if (!function && 1U << effect != EFFECT_SUSPEND)
        diag_help(diagnostic, "only an effect list in its type, as in '@effects() fn(…)', limits what a value may do");
    if (!function || !program_package(graph->program, &function->declaration)->is_editable)
        return;
    const char *name = describe_function(graph, source->target.callee.function);
    if (function->effects.has_list)
        diag_note(diagnostic, function->declaration.span, "%s is declared to %s", name, effect_verb(effect));
    else
        diag_note(diagnostic, function->declaration.span, "%s has no '@effects(…)', so it may sleep and allocate",
                  name);
}

void explain_effect(EffectGraph *graph, Diagnostic *diagnostic, NodeId id, unsigned effect) {
    const Node *node = node_get(graph, id);
    for (uint32_t step = 0; node->causes[effect].length > 1; step++) {
        const Cause cause = node->causes[effect];
        if (!node->summary) {
            node = note_indirect_step(graph, diagnostic, node, effect);
            continue;
        }
        if (step >= MOST_STEPS && cause.length > 3 && node != node_get(graph, cause.last)) {
            diag_note(diagnostic, (Span){0}, "%u steps of the chain are left out", cause.length - 2);
            node = node_get(graph, cause.last);
        }
        note_step(graph, diagnostic, node, effect);
        node = node_get(graph, node->targets[node->causes[effect].operation]);
    }
    note_source(graph, diagnostic, node, effect);
}
