// Runs the ownership checks in order, and decides which bodies and instances must wait for the summaries of the whole
// program before their loans are checked. No check reports a span that an earlier one has reported.
#include "safety/safety.h"

#include "safety/analysis.h"
#include "safety/summaries.h"
#include "types/dyn.h"

typedef enum {
    LOANS_UNCHECKED,
    LOANS_RIGHT,     // For the definition, and so for each instance that has no more links than that.
    LOANS_POSTPONED, // The definition and each of its instances are solved with summaries.
    LOANS_WRONG,
} Verdict;

typedef struct {
    Callee callee;
    Span use; // Empty for a definition.
    bool is_redundant;
    const Diagnostics *errors;
} Pending;

struct Safety {
    Program *program;
    Shapes *shapes;
    Summaries *summaries;
    BodySource bodies;
    bool is_thorough;
    Verdict *verdicts; // By FunctionId.
    VEC(Pending) pending;
};

Safety *safety_start(Program *program, BodySource bodies, bool is_thorough) {
    Safety *safety = ARENA_NEW(program->arena, Safety);
    Shapes *shapes = shapes_start(program);
    *safety = (Safety){.program = program,
                       .shapes = shapes,
                       .summaries = summaries_start(program, shapes, bodies),
                       .bodies = bodies,
                       .is_thorough = is_thorough,
                       .verdicts = ARENA_ARRAY(program->arena, Verdict, program->functions.count)};
    return safety;
}

static void postpone(Safety *safety, Pending pending) {
    pending.errors = summaries_add_check(safety->summaries, pending.callee, safety->program->arena);
    VEC_PUSH(safety->program->arena, &safety->pending, pending);
}

// Definitions.

static bool has_mutable_link(Program *program, TypeList types) {
    FOR_EACH (const TypeId, type, types)
        if (is_mutable_link(program, *type))
            return true;
    return false;
}

// Whether the body applies a summary, or has one that a caller applies.
static bool involves_summaries(const Safety *safety, const NirBody *body) {
    Program *program = safety->program;
    const Function *function = program_function(program, body->function);
    for (uint32_t i = body->parameter_count - function->closure.capture_count; i < body->parameter_count; i++)
        if (is_mutable_link(program, nir_local(body, nir_parameter(i))->type))
            return true;
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++) {
        const TypeId type = nir_local(body, id)->type;
        if (type_may_hold_loans(program, type) &&
            (is_nested(safety->shapes, type) ||
             (type_is_environment(program, type) && has_mutable_link(program, type_fields(program, type, 0)))))
            return true;
    }
    return false;
}

static Callee definition_of(Program *program, FunctionId id, Arena *scratch) {
    const GenericList generics = program_function(program, id)->generics;
    TypeId *types = ARENA_ARRAY(scratch, TypeId, generics.count);
    for (uint32_t i = 0; i < generics.count; i++)
        types[i] = program_generic(program, generics.items[i])->type;
    return (Callee){id, type_list_intern(program, types, generics.count)};
}

bool safety_check(Safety *safety, const NirBody *body, Diagnostics *diagnostics, Arena *scratch) {
    Program *program = safety->program;
    warn_of_held_cell_guards(program, body, diagnostics, scratch);
    const uint32_t errors_before = diagnostics->error_count;
    Analysis analysis;
    analysis_init(&analysis, program, body, scratch);
    analysis.diagnostics = diagnostics;
    check_c_state(&analysis);
    check_moves(&analysis);
    const bool must_wait = involves_summaries(safety, body);
    Verdict *verdict = &safety->verdicts[body->function.index];
    if (must_wait && diagnostics->error_count == errors_before) {
        *verdict = LOANS_POSTPONED;
        postpone(safety, (Pending){.callee = definition_of(program, body->function, scratch)});
        return true;
    }
    LoanGraph graph;
    loans_init(&graph, program, safety->shapes, safety->summaries, scratch);
    loans_add_body(&graph, body, RAW_MEMORY_IS_STATIC);
    loans_solve(&graph);
    check_borrows(&analysis, &graph);
    *verdict = diagnostics->error_count == errors_before ? LOANS_RIGHT : LOANS_WRONG;
    return must_wait || program_function(program, body->function)->generics.count != 0;
}

// Instances.

// Whether the instance's type has no slot or link that the definition's lacks. Its graph is then a part of the
// definition's, in which each type parameter is a plain slot.
static bool is_covered(const Safety *safety, TypeId declared, TypeId actual) {
    Program *program = safety->program;
    if (is_nested(safety->shapes, actual))
        return false;
    const Shape shape = shapes_get(safety->shapes, actual), assumed = shapes_get(safety->shapes, declared);
    if (shape_has_links(shape))
        return shape_has_links(assumed);
    return !type_may_hold_loans(program, actual) || assumed.keys.count != 0;
}

static bool differs_from_definition(const Safety *safety, Callee instance) {
    Program *program = safety->program;
    bool brings_loans = program->has_associated_types;
    const TypeList arguments = type_list(program, instance.arguments);
    FOR_EACH (const TypeId, argument, arguments)
        brings_loans |= type_may_hold_loans(program, *argument);
    const NirBody *body = safety->bodies.get(safety->bodies.context, instance.function);
    for (LocalId id = NIR_RESULT; brings_loans && id.index < body->locals.count; id.index++) {
        const TypeId type = nir_local(body, id)->type;
        if (!is_covered(safety, type, type_substitute(program, type, instance.arguments)))
            return true;
    }
    return false;
}

void safety_add_instance(Safety *safety, Callee instance, Span use) {
    const Verdict verdict = safety->verdicts[instance.function.index];
    if (verdict == LOANS_UNCHECKED || verdict == LOANS_WRONG)
        return;
    const bool is_needed = verdict == LOANS_POSTPONED || differs_from_definition(safety, instance);
    if (is_needed || safety->is_thorough)
        postpone(safety, (Pending){.callee = instance, .use = use, .is_redundant = !is_needed});
}

void safety_add_function_value(Safety *safety, Callee function) {
    summaries_add_function_value(safety->summaries, function);
}

void safety_add_dyn_method(Safety *safety, Callee method) {
    summaries_add_dyn_method(safety->summaries, method);
}

static void note_instance(Program *program, const Pending *instance) {
    Buffer name = {.arena = program->arena};
    nir_write_callee(&name, program, instance->callee);
    for (uint32_t i = 0; i < instance->errors->list.count; i++)
        diag_note(instance->errors->list.items[i], instance->use, "this is in '%s', which is used here",
                  buffer_string(&name));
}

// Definitions come first in `pending`. A function is reported once: as it is defined, or else in its first wrong
// instance.
void safety_finish(Safety *safety, bool is_finite, Diagnostics *diagnostics) {
    if (safety->pending.count == 0)
        return;
    summaries_solve(safety->summaries, is_finite);
    FOR_EACH (const Pending, pending, safety->pending) {
        Verdict *verdict = &safety->verdicts[pending->callee.function.index];
        if (pending->errors->error_count == 0 || *verdict == LOANS_WRONG)
            continue;
        INVARIANT(!pending->is_redundant || diagnostics->error_count != 0);
        *verdict = LOANS_WRONG;
        if (pending->use.start != 0)
            note_instance(safety->program, pending);
        diag_append(diagnostics, pending->errors);
    }
}
