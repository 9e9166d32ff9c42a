// Enforces `@noPanic`: an obstacle in such a function is an error. A call of another `@noPanic` function is trusted not
// to panic, since that function is checked too.
#include "optimise/passes.h"

enum { MOST_CALLS_SHOWN = 8 };

static void note_chain(const Optimiser *optimiser, Diagnostic *diagnostic, const Obstacle *obstacle) {
    Arena *arena = diagnostic->arena;
    const Obstacle *call = obstacle->inner, *cause = obstacle->cause;
    for (uint32_t position = 2, shown = 0; call != cause && position < EXACT_OBSTACLES && shown < MOST_CALLS_SHOWN;
         position++, call = call->inner) {
        const Span span = obstacle_statement(optimiser, call)->span;
        if (!is_written_by_user(optimiser->program, span))
            continue;
        diag_note(diagnostic, span, "'%s' calls '%s'", describe_instance(optimiser, call->instance, arena),
                  describe_instance(optimiser, call->inner->instance, arena));
        shown++;
    }
    const Span span = obstacle_statement(optimiser, cause)->span;
    diag_note(diagnostic, is_written_by_user(optimiser->program, span) ? span : (Span){0}, "in '%s', %s",
              describe_instance(optimiser, cause->instance, arena), describe_obstacle(optimiser, obstacle, arena));
}

static const char *advice_for(const NirStatement *check) {
    if (check->kind == NIR_CHECK)
        return check->check == CHECK_INDEX     ? "compare the index with the length first"
               : check->check == CHECK_RANGE   ? "compare the range's ends with each other and with the length first"
               : check->check == CHECK_LENGTHS ? "compare the lengths first, or cut both views to one length"
                                               : "work on 'bytes()', which may be cut anywhere";
    if (operator_is_shift(check->op))
        return "test the amount first, or mask it";
    switch (check->op) {
    case OP_ADD:
        return "test for it first, or use 'checkedAdd', 'saturatingAdd' or 'wrappingAdd'";
    case OP_MUL:
        return "test for it first, or use 'checkedMul', 'saturatingMul' or 'wrappingMul'";
    case OP_DIV:
    case OP_REM:
        return "test the divisor first, or keep it in a 'Bounded' whose least value is 1 or more";
    default:
        return "test for it first, or use 'checkedSub', 'saturatingSub' or 'wrappingSub'";
    }
}

static void note_size(const Optimiser *optimiser, Diagnostic *diagnostic, InstanceId callee) {
    if (summary_of(optimiser, callee)->weight > PROMISED_WEIGHT)
        diag_note(diagnostic, (Span){0},
                  "this call's arguments were not used in the proof: '%s' leads to a recursion, or to more than %d "
                  "statements",
                  describe_instance(optimiser, callee, diagnostic->arena), PROMISED_WEIGHT);
}

static void report(const Optimiser *optimiser, Diagnostics *diagnostics, const Obstacle *obstacle) {
    Arena *arena = diagnostics->arena;
    const Program *program = optimiser->program;
    const Instance *instance = instances_get(optimiser->instances, obstacle->instance);
    const Span span = obstacle_statement(optimiser, obstacle)->span;
    Diagnostic *diagnostic = diag_report(diagnostics, DIAG_MAY_PANIC, span, "this may panic, and '%s' is '@noPanic'",
                                         program_function_name(program, instance->callee.function));
    if (!obstacle->inner)
        diag_label(diagnostic, "%s", describe_obstacle(optimiser, obstacle, arena));
    else if (PRESENT(instances_get(optimiser->instances, obstacle->inner->instance)->dropped))
        diag_label(diagnostic, "a value is destroyed here");
    else
        diag_label(diagnostic, "this calls '%s'", describe_instance(optimiser, obstacle->inner->instance, arena));
    if (obstacle->inner) {
        note_chain(optimiser, diagnostic, obstacle);
        note_size(optimiser, diagnostic, obstacle->inner->instance);
    }
    if (PRESENT(instance->callee.arguments))
        diag_note(diagnostic, (Span){0}, "this is in '%s'", describe_instance(optimiser, obstacle->instance, arena));
    const NirStatement *cause = obstacle_statement(optimiser, innermost_obstacle(obstacle));
    if (class_of_check(cause) && (cause->kind == NIR_CHECK || is_written_by_user(program, cause->span)))
        diag_help(diagnostic, "%s", advice_for(cause));
}

// C may pass any number for an enum, and the function behind the symbol panics if that is no variant.
static void check_parameters(const Program *program, const Function *function, Diagnostics *diagnostics) {
    FOR_EACH (const Parameter, parameter, function->parameters) {
        if (function->c.entry == C_ENTRY_NONE || !type_is_enum(program, parameter->type))
            continue;
        Diagnostic *diagnostic =
            diag_report(diagnostics, DIAG_MAY_PANIC, parameter->span, "this may panic, and '%s' is '@noPanic'",
                        program_text(program, function->declaration.name));
        diag_label(diagnostic, "%s: C may pass any number", panic_reason(PANIC_FFI_ENUM));
        diag_help(diagnostic, "take an integer, and match on it");
    }
}

// What a generic function calls and destroys depends on its type arguments, so only an instance can be proved.
static void warn_of_unproved(const Optimiser *optimiser, Diagnostics *diagnostics) {
    const Program *program = optimiser->program;
    Arena scratch = {0};
    bool *has_instance = ARENA_ARRAY(&scratch, bool, program->functions.count);
    FOR_EACH (const Instance, instance, optimiser->instances->list)
        has_instance[instance->callee.function.index] = true;
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++) {
        const Function *function = program_function(program, id);
        if (function->effects.no_panic && function->kind == FUNCTION_DEFINED && function->generics.count != 0 &&
            !has_instance[id.index] && !program_package(program, &function->declaration)->is_lazy)
            diag_help(diag_report(diagnostics, DIAG_UNPROVED_PROMISE, function->declaration.span,
                                  "'%s' is '@noPanic', but was not proved: nothing gives it type arguments",
                                  program_function_name(program, id)),
                      "call it from a function without type parameters; each instance is then proved");
    }
    arena_free(&scratch);
}

void check_promises(const Optimiser *optimiser, Diagnostics *diagnostics) {
    warn_of_unproved(optimiser, diagnostics);
    FOR_EACH (const InstanceId, id, optimiser->order) {
        const Summary *summary = summary_of(optimiser, *id);
        const Instance *instance = instances_get(optimiser->instances, *id);
        if (!summary->promises)
            continue;
        check_parameters(optimiser->program, program_function(optimiser->program, instance->callee.function),
                         diagnostics);
        for (uint32_t i = 0; summary->first_obstacle && i < instance->body->statements.count; i++)
            if (summary->obstacles[i])
                report(optimiser, diagnostics, summary->obstacles[i]);
    }
}
