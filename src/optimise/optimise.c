// The passes, in order. `@noPanic` is proved before any pass that an option controls, so its verdict depends on none.
#include "optimise/passes.h"

// Each of thousands of broken promises may have thousands of calls behind it.
enum { MAX_WASTED_FUEL = 1 << 19 };

CheckClass class_of_check(const NirStatement *statement) {
    if (!nir_may_panic(statement) || statement->kind == NIR_PANIC)
        return 0;
    return statement->kind == NIR_CHECK ? CHECKS_OF_BOUNDS : CHECKS_OF_ARITHMETIC;
}

static const bool *find_what_promises_call(const Optimiser *optimiser, Arena *arena) {
    bool *is_called = ARENA_ARRAY(arena, bool, optimiser->instances->list.count);
    VEC(InstanceId) pending = {0};
    FOR_EACH (const InstanceId, id, optimiser->order)
        if (summary_of(optimiser, *id)->promises)
            VEC_PUSH(arena, &pending, *id);
    while (pending.count != 0) {
        const InstanceId id = VEC_POP(&pending);
        const NirBody *body = instances_get(optimiser->instances, id)->body;
        if (is_called[id.index] || !body)
            continue;
        is_called[id.index] = true;
        FOR_EACH (const NirStatement, statement, body->statements)
            if (nir_names_function(statement->kind))
                VEC_PUSH(arena, &pending,
                         instances_code_of(optimiser->instances, optimiser->program, statement->instance));
    }
    return is_called;
}

// False if it stopped early, since so many promises are broken.
static bool prove_instances(Optimiser *optimiser, bool wants_all) {
    const bool *is_called = find_what_promises_call(optimiser, optimiser->arena);
    Arena scratch = {0};
    if (wants_all)
        find_known_callers(optimiser);
    FOR_EACH (const InstanceId, id, optimiser->order) {
        arena_reset(&scratch);
        if (optimiser->wasted_fuel > MAX_WASTED_FUEL)
            break;
        if (!summary_of(optimiser, *id)->has_checks || !(wants_all || is_called[id->index]))
            continue;
        load_once(optimiser, *id, is_called[id->index], &scratch);
        if (is_called[id->index] || !summary_of(optimiser, *id)->has_known_callers)
            find_obstacles(optimiser, *id, &scratch);
    }
    arena_free(&scratch);
    return optimiser->wasted_fuel <= MAX_WASTED_FUEL;
}

static void run_on_each(Optimiser *optimiser, void (*pass)(Optimiser *, InstanceId, Arena *)) {
    Arena scratch = {0};
    for (InstanceId id = {1}; id.index < optimiser->instances->list.count; id.index++) {
        arena_reset(&scratch);
        pass(optimiser, id, &scratch);
    }
    arena_free(&scratch);
}

static void improve(Optimiser *optimiser, OptimiseOptions options) {
    if ((options.removed | options.explained) != 0)
        prove_for_callers(optimiser);
    optimiser->wants_remarks = options.explained != 0;
    const Explainer *explainer = options.explained != 0 ? begin_explaining(optimiser, options) : NULL;
    if (options.removed == ALL_CHECKS && options.versions_loops)
        run_on_each(optimiser, version_loops);
    if (options.removed != 0)
        remove_checks(optimiser, options.removed);
    if (explainer)
        finish_explaining(explainer);
    if (options.removed != 0 && options.uses_block_operations) {
        optimiser->is_behind_builtin =
            instances_behind_builtins(optimiser->instances, optimiser->program, optimiser->arena);
        run_on_each(optimiser, use_block_operations);
    }
    optimiser->wants_remarks = options.explains_allocations;
    if (options.places_boxes || options.explains_allocations)
        place_boxes(optimiser, options);
    optimiser->wants_remarks = options.explains_closure_calls;
    if (optimiser->has_function_values && (options.specialises_closure_calls || options.explains_closure_calls))
        specialise_closure_calls(optimiser, options);
    if (options.passes_by_reference) {
        build_results_in_boxes(optimiser);
        if (options.leaves_moves_in_place)
            run_on_each(optimiser, leave_moved_values_in_place);
        pass_large_values_by_reference(optimiser);
    }
    if (options.will_run)
        clear_exposed_padding(optimiser);
}

void optimise(Program *program, Instances *instances, OptimiseOptions options, Diagnostics *diagnostics,
              Buffer *report) {
    Arena arena = {0};
    Optimiser optimiser = {.program = program, .instances = instances, .arena = &arena};
    summarise_instances(&optimiser);
    const bool is_complete = prove_instances(&optimiser, (options.removed | options.explained) != 0);
    check_promises(&optimiser, diagnostics);
    INVARIANT(is_complete || diagnostics->error_count != 0);
    if (is_complete)
        improve(&optimiser, options);
    write_remarks(&optimiser, report);
    arena_free(&arena);
}
