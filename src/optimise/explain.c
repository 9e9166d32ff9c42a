// `--explain-bounds-checks` and `--explain-overflow-checks`: each check of the program's own, in source order. A call
// of the library counts as the checks in it. The reasons come from the proofs, before any check is removed, and are
// held back until it is known which checks the program still has.
#include "optimise/passes.h"

#include <stdlib.h>

// A check that its function's proof did not remove.
typedef struct {
    InstanceId instance;
    Span span;
    NirKind kind;
    const char *name, *reason;
} Doubt;

struct Explainer {
    Optimiser *optimiser;
    OptimiseOptions options;
    Arena *arena;
    const bool *was_used; // See find_used.
    VEC(Doubt) doubts;    // Those of one instance are together.
};

// By InstanceId: whether an entry point leads to it, and so whether it becomes C.
static const bool *find_used(const Instances *instances, Arena *arena) {
    bool *is_used = ARENA_ARRAY(arena, bool, instances->list.count);
    InstanceIds pending = {0};
    FOR_EACH (const InstanceId, id, instances->roots)
        VEC_PUSH(arena, &pending, *id);
    FOR_EACH (const InstanceId, id, instances->addressed)
        VEC_PUSH(arena, &pending, *id);
    while (pending.count != 0) {
        const InstanceId id = VEC_POP(&pending);
        const Instance *instance = instances_get(instances, id);
        if (is_used[id.index])
            continue;
        is_used[id.index] = true;
        VEC_PUSH(arena, &pending, instance->task);
        for (uint32_t i = 0; instance->body && i < instance->body->statements.count; i++)
            if (nir_names_function(instance->body->statements.items[i].kind))
                VEC_PUSH(arena, &pending, instance->body->statements.items[i].instance);
    }
    return is_used;
}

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

// Null if it is to be removed.
static const char *reason_to_keep(const Explainer *explainer, const Summary *summary, uint32_t index, unsigned needed) {
    const Obstacle *obstacle = summary->obstacles[index];
    if ((explainer->options.removed & needed) != needed)
        return "removal is switched off";
    if (is_proved(summary, index))
        return NULL;
    if (!obstacle)
        return summary->reach[index] == REACHED_NEVER ? "it is never reached" : "its loop never repeats";
    const char *missing = describe_obstacle(explainer->optimiser, obstacle, explainer->arena);
    const InstanceId callee = obstacle->inner ? obstacle->inner->instance : (InstanceId){0};
    return PRESENT(callee) ? arena_format(explainer->arena, "in '%s', %s",
                                          describe_instance(explainer->optimiser, callee, explainer->arena), missing)
                           : missing;
}

static void examine_instance(Explainer *explainer, InstanceId id) {
    Optimiser *optimiser = explainer->optimiser;
    const Summary *summary = summary_of(optimiser, id);
    const NirBody *body = instances_get(optimiser->instances, id)->body;
    for (uint32_t i = 0; summary->is_analysed && i < body->statements.count; i++) {
        const NirStatement *statement = &body->statements.items[i];
        if (!is_written_by_user(optimiser->program, statement->span))
            continue;
        const NirStatement *check = check_behind(explainer, statement, summary->obstacles[i]);
        const CheckClass class = class_of_check(check);
        if (!(class & explainer->options.explained))
            continue;
        const char *reason = reason_to_keep(explainer, summary, i, check == statement ? class : ALL_CHECKS);
        if (reason)
            VEC_PUSH(explainer->arena, &explainer->doubts,
                     (Doubt){id, statement->span, statement->kind, name_of_check(check), reason});
        else
            add_remark(optimiser, id, statement->span,
                       arena_format(explainer->arena, "%s check removed", name_of_check(check)));
    }
}

Explainer *begin_explaining(Optimiser *optimiser, OptimiseOptions options) {
    Explainer *explainer = ARENA_NEW(optimiser->arena, Explainer);
    *explainer = (Explainer){optimiser, options, optimiser->arena,
                             .was_used = find_used(optimiser->instances, optimiser->arena)};
    FOR_EACH (const InstanceId, id, optimiser->order)
        examine_instance(explainer, *id);
    return explainer;
}

_Static_assert(NIR_UNREACHABLE < 32, "a set of kinds is a word");

// From a span to the set of the kinds of statement there that may still panic.
static Map find_remaining_checks(const Optimiser *optimiser, InstanceId id, Arena *arena) {
    Map remaining = {0};
    FOR_EACH (const NirStatement, statement, instances_get(optimiser->instances, id)->body->statements) {
        const uint64_t key = map_pair(statement->span.start, statement->span.end);
        if (statement->kind == NIR_CALL ? !instances_get(optimiser->instances, statement->instance)->is_unchecked
                                        : nir_may_panic(statement))
            map_put(arena, &remaining, key, map_get(&remaining, key) | 1U << statement->kind);
    }
    return remaining;
}

void finish_explaining(const Explainer *explainer) {
    Optimiser *optimiser = explainer->optimiser;
    const bool *is_used = find_used(optimiser->instances, explainer->arena);
    Map remaining = {0};
    FOR_EACH (const Doubt, doubt, explainer->doubts) {
        const InstanceId id = doubt->instance;
        if (doubt == explainer->doubts.items || !SAME(id, doubt[-1].instance))
            remaining = find_remaining_checks(optimiser, id, explainer->arena);
        const bool remains = map_get(&remaining, map_pair(doubt->span.start, doubt->span.end)) >> doubt->kind & 1;
        const char *verdict = !explainer->was_used[id.index] ? "left out: the function is not used"
                              : !is_used[id.index] || !remains
                                  ? "removed"
                                  : arena_format(explainer->arena, "kept: %s", doubt->reason);
        add_remark(optimiser, id, doubt->span, arena_format(explainer->arena, "%s check %s", doubt->name, verdict));
    }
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
