// `--explain-bounds-checks` and `--explain-overflow-checks`: each check of the program's own, in source order. A call
// of the library counts as the checks in it.
#include "optimise/passes.h"

#include <stdlib.h>

typedef struct {
    Optimiser *optimiser;
    OptimiseOptions options;
    Arena *arena;
} Explainer;

static const char *name_of_check(const NirStatement *check) {
    static const char *const bounds[] = {
        [CHECK_INDEX] = "index", [CHECK_RANGE] = "range", [CHECK_LENGTHS] = "length", [CHECK_BOUNDARY] = "boundary"};
    if (check->kind == NIR_CHECK)
        return bounds[check->check];
    return operator_is_shift(check->op)                 ? "shift"
           : check->op == OP_DIV || check->op == OP_REM ? "division"
                                                        : "overflow";
}

// The check that a statement stands for: its own, or the one that its callee in the library could not do without.
static const NirStatement *check_behind(const Explainer *explainer, const NirStatement *statement,
                                        const Obstacle *found) {
    const Optimiser *optimiser = explainer->optimiser;
    if (statement->kind != NIR_CALL)
        return statement;
    const Obstacle *obstacle = found ? found : summary_of(optimiser, statement->instance)->first_obstacle;
    if (!obstacle || !instances_get(optimiser->instances, statement->instance)->reports_caller)
        return statement;
    return obstacle_statement(optimiser, innermost_obstacle(obstacle));
}

static const char *verdict(const Explainer *explainer, const Summary *summary, uint32_t index, unsigned needed) {
    const Obstacle *obstacle = summary->obstacles[index];
    if ((explainer->options.removed & needed) != needed)
        return "kept: removal is switched off";
    if (is_proved(summary, index))
        return "removed";
    if (!obstacle)
        return summary->reach[index] == REACHED_NEVER ? "kept: it is never reached" : "kept: its loop never repeats";
    const Obstacle *cause = innermost_obstacle(obstacle);
    const char *missing = describe_obstacle(explainer->optimiser, cause, explainer->arena);
    return cause == obstacle
               ? arena_format(explainer->arena, "kept: %s", missing)
               : arena_format(explainer->arena, "kept: in '%s', %s",
                              describe_instance(explainer->optimiser, cause->instance, explainer->arena), missing);
}

static void explain_instance(Explainer *explainer, InstanceId id) {
    const Optimiser *optimiser = explainer->optimiser;
    const Summary *summary = summary_of(optimiser, id);
    const NirBody *body = instances_get(optimiser->instances, id)->body;
    for (uint32_t i = 0; summary->is_analysed && i < body->statements.count; i++) {
        const NirStatement *statement = &body->statements.items[i];
        const NirStatement *check = check_behind(explainer, statement, summary->obstacles[i]);
        const CheckClass class = class_of_check(check);
        if (class & explainer->options.explained)
            add_remark(explainer->optimiser, id, statement->span,
                       arena_format(explainer->arena, "%s check %s", name_of_check(check),
                                    verdict(explainer, summary, i, check == statement ? class : ALL_CHECKS)));
    }
}

void explain_checks(Optimiser *optimiser, OptimiseOptions options) {
    Explainer explainer = {optimiser, options, optimiser->arena};
    FOR_EACH (const InstanceId, id, optimiser->order)
        explain_instance(&explainer, *id);
}

void add_remark_even_in_twin(Optimiser *optimiser, InstanceId id, Span span, const char *text) {
    Arena *arena = optimiser->arena;
    if (!optimiser->wants_remarks || !is_written_by_user(optimiser->program, span))
        return;
    text = arena_format(arena, "in '%s': %s", describe_instance(optimiser, id, arena), text);
    VEC_PUSH(arena, &optimiser->remarks, (Remark){span.start, optimiser->remarks.count, text});
}

void add_remark(Optimiser *optimiser, InstanceId id, Span span, const char *text) {
    if (!instances_get(optimiser->instances, id)->is_unchecked)
        add_remark_even_in_twin(optimiser, id, span, text);
}

static int compare_remarks(const void *left, const void *right) {
    const Remark *a = left, *b = right;
    return a->position != b->position ? (a->position > b->position) - (a->position < b->position)
                                      : (a->order > b->order) - (a->order < b->order);
}

void write_remarks(const Optimiser *optimiser, Buffer *out) {
    if (optimiser->remarks.count != 0)
        qsort(optimiser->remarks.items, optimiser->remarks.count, sizeof(Remark), compare_remarks);
    const SourceMap *sources = optimiser->program->sources;
    FOR_EACH (const Remark, remark, optimiser->remarks)
        buffer_format(out, "%s: %s\n", source_describe(sources, remark->position, out->arena), remark->text);
}
