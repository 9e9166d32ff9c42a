// `--explain-bounds-checks` and `--explain-overflow-checks`: each check of the program's own, in source order. A call
// of the library counts as the checks in it.
#include "optimise/passes.h"

#include <stdlib.h>

typedef struct {
    uint32_t position, order;
    const char *text;
} Entry;

typedef struct {
    const Optimiser *optimiser;
    OptimiseOptions options;
    Arena *arena;
    VEC(Entry) entries;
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
        return "kept: it is never reached";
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
        if (!(class & explainer->options.explained) || !is_written_by_user(optimiser->program, statement->span))
            continue;
        const char *text =
            arena_format(explainer->arena, "in '%s': %s check %s", describe_instance(optimiser, id, explainer->arena),
                         name_of_check(check), verdict(explainer, summary, i, check == statement ? class : ALL_CHECKS));
        VEC_PUSH(explainer->arena, &explainer->entries, (Entry){statement->span.start, explainer->entries.count, text});
    }
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return a->position != b->position ? (a->position > b->position) - (a->position < b->position)
                                      : (a->order > b->order) - (a->order < b->order);
}

void explain_checks(const Optimiser *optimiser, OptimiseOptions options, Buffer *out) {
    Explainer explainer = {optimiser, options, optimiser->arena, {0}};
    FOR_EACH (const InstanceId, id, optimiser->order)
        explain_instance(&explainer, *id);
    if (explainer.entries.count != 0)
        qsort(explainer.entries.items, explainer.entries.count, sizeof(Entry), compare_entries);
    const SourceMap *sources = optimiser->program->sources;
    FOR_EACH (const Entry, entry, explainer.entries) {
        const Location location = source_locate(sources, entry->position);
        buffer_format(out, "%s:%u:%u: %s\n", source_file(sources, location.file)->path, location.line, location.column,
                      entry->text);
    }
}
