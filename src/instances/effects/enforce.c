// Checks the inferred effects of each instance against everything that restricts them: its context (§32.3), its own
// bound (§32.2), that of its interface (§37.3), the guards that it holds, and the effect list of any function type that
// it is converted to (§29.5, §36.3). A place in the source is reported once, however many instances or exits share it.
#include "instances/effects/graph.h"

static const Effects FORBIDDEN_IN[] = {
    [CONTEXT_ANY] = 0,
    [CONTEXT_ATOMIC] = EFFECT_SLEEP | EFFECT_SUSPEND,
    [CONTEXT_MASKED] = EFFECT_SLEEP | EFFECT_SUSPEND | EFFECT_SPIN,
    [CONTEXT_SOFTIRQ] = EFFECT_SLEEP | EFFECT_SUSPEND | EFFECT_SPIN,
    [CONTEXT_IRQ] = EFFECT_SLEEP | EFFECT_ALLOC | EFFECT_SUSPEND | EFFECT_SPIN,
};

typedef struct {
    Effects forbidden;
    const char *reason;        // It ends the message.
    bool spares_counted_calls; // Those through an `@effectsOf` parameter.
} Rule;

static const Rule UNDER_GUARD = {.forbidden = EFFECT_SLEEP | EFFECT_SUSPEND,
                                 .reason = "while an atomic guard may be live"};

// A handler that spins for the outer lock may have interrupted the holder of the inner one.
static const Rule UNDER_MASKING_GUARD = {.forbidden = EFFECT_SPIN,
                                         .reason = "while holding one that a handler may take"};

// Whatever awaits an async function is held to this too, so the callers answer for its `@effectsOf` parameters.
static const Rule IN_ASYNC_CODE = {.forbidden = EFFECT_SLEEP,
                                   .reason = "which in async code would stop every task of the thread",
                                   .spares_counted_calls = true};

static bool claim(EffectGraph *graph, Map *blamed, Span span) {
    const uint64_t key = map_pair(span.start, span.end);
    if (map_get(blamed, key))
        return false;
    map_put(&graph->arena, blamed, key, 1);
    return true;
}

bool claim_blame(EffectGraph *graph, Span span) {
    return claim(graph, &graph->blamed, span);
}

static Effects outside_of(Effects list) {
    return (Effects)(EFFECTS_BOUNDED & ~list);
}

static Effects broken_by(const EffectGraph *graph, NodeId id, Rule rule) {
    return PRESENT(id) ? node_get(graph, id)->effects & rule.forbidden : 0;
}

// Null if the span has its diagnostic already. One for `spin` may be a warning, so it hides no other.
static Diagnostic *report(EffectGraph *graph, Span span, const char *subject, NodeId culprit, Rule rule) {
    const unsigned effect = bits_lowest(broken_by(graph, culprit, rule));
    const bool is_spin = 1U << effect == EFFECT_SPIN;
    if (!claim(graph, is_spin ? &graph->blamed_for_spin : &graph->blamed, span))
        return NULL;
    Diagnostic *diagnostic = diag_report(graph->diagnostics, is_spin ? graph->spin_code : DIAG_FORBIDDEN_EFFECT, span,
                                         "%s may %s, %s", subject, effect_verb(effect), rule.reason);
    explain_effect(graph, diagnostic, culprit, effect);
    if (is_spin)
        diag_help(diagnostic, "an interrupt can stop the holder of a plain lock, and then wait for it for ever: use a "
                              "lock that masks interrupts");
    return diagnostic;
}

// An operation of the library's is reported where the program asked for it.
static Diagnostic *check_operation(EffectGraph *graph, const Node *node, uint32_t index, Rule rule) {
    const Operation *operation = &node->summary->operations.items[index];
    if (!operation_runs(operation) || (operation->is_counted_by_caller && rule.spares_counted_calls) ||
        !broken_by(graph, node->targets[index], rule))
        return NULL;
    rule.forbidden &= effects_passed_on(graph, operation, node_get(graph, node->targets[index]));
    if (rule.forbidden == 0)
        return NULL;
    const FunctionId function = node->target.callee.function;
    const char *subject = describe_operation(graph, node, index);
    if (!function_package(graph->program, function)->reports_at_caller)
        return report(graph, operation->span, subject, node->targets[index], rule);
    subject = arena_format(&graph->arena, "%s in %s", subject, describe_function(graph, function));
    return report(graph, node->use, subject, node->targets[index], rule);
}

static void check_body(EffectGraph *graph, const Node *node, Rule rule) {
    for (uint32_t i = 0; i < node->summary->operations.count; i++)
        check_operation(graph, node, i, rule);
}

static void check_attributes(EffectGraph *graph, NodeId id, const Function *function) {
    const Node *node = node_get(graph, id);
    if (function->is_async)
        check_body(graph, node, IN_ASYNC_CODE);
    if (function->effects.context != CONTEXT_ANY)
        check_body(graph, node,
                   (Rule){.forbidden = FORBIDDEN_IN[function->effects.context],
                          .reason = arena_format(&graph->arena, "which '@context(%s)' forbids",
                                                 context_name(function->effects.context))});
    if (function->effects.has_list)
        check_body(graph, node,
                   (Rule){outside_of(function->effects.list), "which this function's '@effects' forbids", true});
    const Function *method = program_function(graph->program, function->implements);
    if (method && method->effects.context != CONTEXT_ANY)
        check_body(graph, node,
                   (Rule){.forbidden = FORBIDDEN_IN[method->effects.context] & EFFECT_SPIN,
                          .reason = arena_format(&graph->arena, "which its interface's '@context(%s)' forbids",
                                                 context_name(method->effects.context))});
    if (!method || !method->effects.has_list)
        return;
    const Rule rule = {.forbidden = outside_of(method->effects.list),
                       .reason = "which its interface's '@effects' forbids"};
    if (!broken_by(graph, id, rule))
        return;
    Diagnostic *diagnostic =
        report(graph, function->declaration.span, describe_function(graph, node->target.callee.function), id, rule);
    if (diagnostic)
        diag_note(diagnostic, method->declaration.span, "the interface declares it here");
}

// A closure literal is blamed in its body, and a named function where it is named.
static void check_value(EffectGraph *graph, NodeId id, Effects allowed, Span span) {
    Rule rule = {.forbidden = outside_of(allowed), .reason = "which the effect list of the expected type forbids"};
    if (!broken_by(graph, id, rule))
        return;
    const Node *node = node_get(graph, id);
    const FunctionId function = node->target.callee.function;
    if (!PRESENT(function)) {
        report(graph, span, "this function's '@effectsOf' parameter", id, rule);
    } else if (PRESENT(program_function(graph->program, function)->closure.enclosing)) {
        rule.reason = "which the effect list of this closure's type forbids";
        check_body(graph, node, rule);
    } else {
        report(graph, span, describe_function(graph, function), id, rule);
    }
}

static void note_holder(EffectGraph *graph, Diagnostic *diagnostic, const GuardHolder *holder, TypeId type) {
    const char *name = type_name(graph->program, type);
    if (holder->kind == LOCAL_RESULT || holder->kind == LOCAL_TEMPORARY)
        diag_note(diagnostic, holder->span, "%s holds the guard, in a '%s'",
                  holder->kind == LOCAL_RESULT ? "the function's result" : "this temporary value", name);
    else
        diag_note(diagnostic, holder->span, "'%s' holds the guard, in a '%s'",
                  PRESENT(holder->name) ? program_text(graph->program, holder->name) : "_", name);
}

static void check_guards(EffectGraph *graph, const Node *node, const Function *function, HoldsGuard *holds, Rule rule) {
    Program *program = graph->program;
    FOR_EACH (const LiveGuards, live, node->summary->live) {
        for (Bits bits = broken_by(graph, node->targets[live->at], rule) ? live->holders : 0; bits; bits &= bits - 1) {
            const GuardHolder *holder = &node->summary->holders.items[live->first + bits_lowest(bits)];
            const TypeId type = type_substitute(program, holder->type, node->target.callee.arguments);
            if (!holds(program, type))
                continue;
            Diagnostic *diagnostic = check_operation(graph, node, live->at, rule);
            if (diagnostic && !program_package(program, &function->declaration)->reports_at_caller)
                note_holder(graph, diagnostic, holder, type);
            break;
        }
    }
}

// No holder is live during its own drop, but the fields that are still to be destroyed are.
static void check_glue(EffectGraph *graph, const Node *node, HoldsGuard *holds, Rule rule) {
    Program *program = graph->program;
    const TypeId type = type_list(program, node->target.callee.arguments).items[0];
    const bool reports_at_use = type_kind(program, type) == TYPE_ARRAY ||
                                program_package(program, &type_adt_of(program, type)->declaration)->reports_at_caller;
    for (uint32_t i = 0; i < node->summary->operations.count; i++) {
        const Operation *operation = &node->summary->operations.items[i];
        if (!PRESENT(operation->later_guard) || !broken_by(graph, node->targets[i], rule) ||
            !holds(program, operation->later_guard))
            continue;
        const char *subject = arena_format(&graph->arena, "when a '%s' is dropped, %s", type_name(program, type),
                                           describe_operation(graph, node, i));
        Diagnostic *diagnostic =
            report(graph, reports_at_use ? node->use : operation->span, subject, node->targets[i], rule);
        if (diagnostic && !reports_at_use)
            diag_note(diagnostic, (Span){0}, "its '%s' holds the guard, and is destroyed later",
                      type_name(program, operation->later_guard));
    }
}

// The type of a `dyn` does not say that it owns a guard, so nothing would forbid sleeping while it does.
static void check_erasure(EffectGraph *graph, const Node *node, const Operation *erasure) {
    Program *program = graph->program;
    const Callee callee = node->target.callee;
    const TypeId type =
        type_substitute(program, type_list(program, erasure->target.callee.arguments).items[0], callee.arguments);
    if (!type_owns_guard(program, type) || !claim_blame(graph, erasure->span))
        return;
    const char *subject = type_is_owning_closure(program, type)
                              ? "this closure"
                              : arena_format(&graph->arena, "a '%s'", type_name(program, type));
    diag_help(diag_report(graph->diagnostics, DIAG_FORBIDDEN_EFFECT, erasure->span,
                          "%s holds an atomic guard, which a boxed 'dyn' would hide from the check for sleeping",
                          subject),
              "keep the guard in a local, and lend it");
}

// A guard that is never dropped stays in force, with no local to show it. Only the library can forget a value.
static void check_leak(EffectGraph *graph, const Node *node, const Operation *leak) {
    Program *program = graph->program;
    const Callee callee = node->target.callee;
    const TypeId type =
        type_substitute(program, type_list(program, leak->target.callee.arguments).items[0], callee.arguments);
    if (type_owns_guard(program, type) && claim_blame(graph, node->use))
        diag_help(diag_report(graph->diagnostics, DIAG_FORBIDDEN_EFFECT, node->use,
                              "a '%s' holds an atomic guard, which %s would hide from the check for sleeping",
                              type_name(program, type), describe_function(graph, callee.function)),
                  "keep the guard in a local, and lend it");
    else if (type_owns_must_drop(program, type) && claim_blame(graph, node->use))
        diag_help(diag_report(graph->diagnostics, DIAG_FORBIDDEN_EFFECT, node->use,
                              "a '%s' holds a lock, which %s would leave held after its thread has ended",
                              type_name(program, type), describe_function(graph, callee.function)),
                  "keep the guard in a local, and lend it");
}

// Other tasks run while a task waits in its frame for its first turn, and while its result waits there to be taken.
static void check_start(EffectGraph *graph, const Node *node, const Operation *start) {
    Program *program = graph->program;
    const TypeList types = type_list(
        program, type_list_substitute(program, start->target.callee.arguments, node->target.callee.arguments));
    const bool is_captured = type_owns_guard(program, types.items[0]);
    if ((is_captured || type_owns_guard(program, types.items[1])) && claim_blame(graph, node->use))
        diag_help(diag_report(graph->diagnostics, DIAG_FORBIDDEN_EFFECT, node->use,
                              "this task %s an atomic guard, which would be held while other tasks run",
                              is_captured ? "owns" : "returns"),
                  "take the guard inside the task, and end it there");
}

static void check_node(EffectGraph *graph, NodeId id) {
    const Node *node = node_get(graph, id);
    if (node->summary && target_is_drop(node->target)) {
        check_glue(graph, node, type_owns_guard, UNDER_GUARD);
        check_glue(graph, node, type_owns_masking_guard, UNDER_MASKING_GUARD);
    }
    const Function *function = program_function(graph->program, node->target.callee.function);
    if (!function || !node->summary)
        return;
    check_attributes(graph, id, function);
    check_guards(graph, node, function, type_owns_guard, UNDER_GUARD);
    check_guards(graph, node, function, type_owns_masking_guard, UNDER_MASKING_GUARD);
    for (uint32_t i = 0; i < node->summary->operations.count; i++) {
        const Operation *operation = &node->summary->operations.items[i];
        if (operation->kind == OPERATION_VALUE)
            check_value(graph, node->targets[i], operation->allowed, operation->span);
        else if (operation->kind == OPERATION_ERASURE && graph->summaries->has_guards)
            check_erasure(graph, node, operation);
        else if (operation->kind == OPERATION_LEAK && graph->summaries->has_guards)
            check_leak(graph, node, operation);
        else if (operation->kind == OPERATION_START && graph->summaries->has_guards)
            check_start(graph, node, operation);
    }
}

static void check_graph(EffectGraph *graph) {
    for (NodeId id = {1}; id.index < graph->nodes.count; id.index++)
        check_node(graph, id);
    FOR_EACH (const FunctionAddress, address, graph->program->function_addresses) {
        const AddressNodes nodes = find_address_nodes(graph, address);
        const Effects allowed = type_get(graph->program, address->type)->effects;
        check_value(graph, nodes.function, allowed, address->span);
        check_value(graph, nodes.parameters, allowed, address->span);
    }
}

static void list_effects(const EffectGraph *graph, InferredEffects *inferred) {
    for (NodeId id = {1}; id.index < graph->nodes.count; id.index++) {
        const Node *node = node_get(graph, id);
        InferredEffects *of_function = &inferred[node->target.callee.function.index];
        of_function->is_known = true;
        of_function->effects |= node->effects;
    }
}

void effects_check(EffectSummaries *summaries, BodySource library, DiagCode spin_code, Diagnostics *diagnostics,
                   InferredEffects *inferred) {
    Diagnostics found = {.arena = diagnostics->arena};
    EffectGraph graph = {.summaries = summaries,
                         .program = summaries->program,
                         .library = library,
                         .diagnostics = &found,
                         .spin_code = spin_code};
    VEC_PUSH(&graph.arena, &graph.nodes, NULL);
    VEC_PUSH(&graph.arena, &graph.uses, (NodeUse){0});
    infer_effects(&graph);
    check_graph(&graph);
    check_debug_assertions(&graph);
    if (inferred)
        list_effects(&graph, inferred);
    diag_append(diagnostics, &found);
    arena_free(&graph.arena);
    arena_free(&graph.scratch);
}
