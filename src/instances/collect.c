// Finding the instances that `main` and the exports reach, breadth first. The list of instances is the worklist.
#include "instances/collector.h"

typedef struct {
    VEC(InstanceId) callers; // Those in the library, which may have to pass a location on.
    uint32_t members_served; // Of a dispatcher: how many of its family have their callees.
} Origin;

typedef struct {
    Instances *instances;
    Program *program;
    const Survey *survey;
    BodySource source;
    Arena tables, scratch;
    NirBody **bodies;    // By FunctionId, with drops elaborated.
    VEC(Origin) origins; // By InstanceId.
    Map by_callee;
    Families families;
    VEC(InstanceId) dispatchers;
} Collector;

static Instance *instance_at(const Collector *collector, InstanceId id) {
    return &collector->instances->list.items[id.index];
}

// Whether a panic in the instance names its caller's line. That holds for drop glue too, but never for a closure or a
// callback, whose callers cannot pass it a location.
static bool reports_at_caller(const Collector *collector, InstanceId id) {
    const FunctionId function = instance_at(collector, id)->callee.function;
    const Function *record = program_function(collector->program, function);
    return !record || (program_package(collector->program, &record->declaration)->reports_at_caller &&
                       !PRESENT(record->closure.enclosing) && record->c.entry == C_ENTRY_NONE);
}

// A callee without a function is the drop glue of its one argument.
static InstanceId find_instance(Collector *collector, Callee written) {
    Program *program = collector->program;
    const Callee callee = PRESENT(written.function) ? program_dispatch(program, written) : written;
    const uint64_t key = map_pair(callee.function.index, callee.arguments.index);
    InstanceId id = {map_get(&collector->by_callee, key)};
    if (PRESENT(id))
        return id;
    INVARIANT(survey_has_passed(collector->survey, callee));
    id.index = collector->instances->list.count;
    Instance instance = {0};
    if (!PRESENT(callee.function))
        instance.dropped = type_list(program, callee.arguments).items[0];
    if (callee_is_dynamic(program, callee)) {
        instance.dispatched = callee;
        VEC_PUSH(&collector->tables, &collector->dispatchers, id);
    } else if (PRESENT(callee.function)) {
        instance.callee = callee;
        if (program_function(program, callee.function)->is_out_of_line)
            instance.inlining = INLINING_NEVER;
    }
    VEC_PUSH(program->arena, &collector->instances->list, instance);
    VEC_PUSH(&collector->tables, &collector->origins, (Origin){0});
    map_put(&collector->tables, &collector->by_callee, key, id.index);
    return id;
}

// A function without type arguments has one instance, which takes over its body.
static NirBody *body_for(Collector *collector, Callee callee) {
    NirBody **generic = &collector->bodies[callee.function.index];
    if (!*generic) {
        *generic = collector->source.get(collector->source.context, callee.function);
        safety_elaborate_drops(collector->program, *generic, &collector->scratch);
    }
    return PRESENT(callee.arguments) ? nir_copy(*generic, collector->program->arena) : *generic;
}

static void resolve_calls(Collector *collector, InstanceId caller, NirBody *body) {
    FOR_EACH (NirStatement, statement, body->statements) {
        if (!nir_names_function(statement->kind))
            continue;
        const InstanceId id = statement->instance = find_instance(collector, statement->callee);
        if (reports_at_caller(collector, caller))
            VEC_PUSH(&collector->tables, &collector->origins.items[id.index].callers, caller);
    }
}

// The operations on a frame that take `<T, F>` have a task, `F.run`.
static void find_task(Collector *collector, InstanceId id) {
    Program *program = collector->program;
    const Callee operation = instance_at(collector, id)->callee;
    const Intrinsic intrinsic =
        PRESENT(operation.function) ? program_function(program, operation.function)->intrinsic : INTRINSIC_NONE;
    if (intrinsic != INTRINSIC_START_FRAME && intrinsic != INTRINSIC_RESUME_FRAME && intrinsic != INTRINSIC_TAKE_RESULT)
        return;
    const TypeList given = type_list(program, operation.arguments);
    const TypeId arguments[] = {given.items[1], given.items[0]};
    const InstanceId task = find_instance(
        collector, (Callee){program->lang.runTask, type_list_intern(program, arguments, COUNT_OF(arguments))});
    instance_at(collector, id)->task = task;
}

static void make_instance(Collector *collector, InstanceId id) {
    find_task(collector, id);
    Program *program = collector->program;
    const Instance instance = *instance_at(collector, id);
    const FunctionId function = instance.callee.function;
    if (PRESENT(instance.dispatched.arguments) ||
        (PRESENT(function) && program_function(program, function)->kind != FUNCTION_DEFINED))
        return;
    arena_reset(&collector->scratch);
    NirBody *body = PRESENT(function) ? body_for(collector, instance.callee)
                                      : build_drop_glue(program, instance.dropped, &collector->scratch);
    specialise(program, body, instance.callee.arguments, &collector->scratch);
    lower_dyn(&collector->families, body, &collector->scratch);
    instance_at(collector, id)->body = body;
    if (PRESENT(function) && SAME(function, program->lang.openCache))
        collector->instances->close_caches = find_instance(collector, (Callee){.function = program->lang.closeCaches});
    resolve_calls(collector, id, body);
}

// Asks for what a dispatcher calls on the types that have joined its family since the last time.
static void serve_members(Collector *collector, InstanceId id) {
    Program *program = collector->program;
    const Callee dynamic = instance_at(collector, id)->dispatched;
    const Family *family = family_of(&collector->families, type_list(program, dynamic.arguments).items[0]);
    while (collector->origins.items[id.index].members_served < family->members.count) {
        const TypeId member = family->members.items[collector->origins.items[id.index].members_served++];
        if (PRESENT(dynamic.function) || type_needs_drop(program, member))
            find_instance(collector, callee_for_member(program, dynamic, member));
    }
}

// A dispatcher's body waits until no instance is left that could add to its family.
static void make_instances(Collector *collector) {
    for (InstanceId next = {1}; next.index < collector->instances->list.count;) {
        for (; next.index < collector->instances->list.count; next.index++)
            make_instance(collector, next);
        for (uint32_t i = 0; i < collector->dispatchers.count; i++)
            serve_members(collector, collector->dispatchers.items[i]);
    }
    for (uint32_t i = 0; i < collector->dispatchers.count; i++) {
        const InstanceId id = collector->dispatchers.items[i];
        arena_reset(&collector->scratch);
        NirBody *body =
            build_dispatcher(&collector->families, instance_at(collector, id)->dispatched, &collector->scratch);
        instance_at(collector, id)->body = body;
        resolve_calls(collector, id, body);
    }
}

static bool calls_intrinsic(const Collector *collector, const NirStatement *statement, Intrinsic intrinsic) {
    if (statement->kind != NIR_CALL)
        return false;
    const FunctionId callee = instance_at(collector, statement->instance)->callee.function;
    return PRESENT(callee) && program_function(collector->program, callee)->intrinsic == intrinsic;
}

// `use` is INTRINSIC_CALL_SITE, or INTRINSIC_PANIC for every kind of panic.
static bool uses_location(const Collector *collector, const NirBody *body, Intrinsic use) {
    FOR_EACH (const NirStatement, statement, body->statements)
        if (calls_intrinsic(collector, statement, use) || (use == INTRINSIC_PANIC && nir_may_panic(statement)))
            return true;
    return false;
}

static void find_callers_to_report(Collector *collector, Intrinsic use) {
    VEC(InstanceId) pending = {0};
    for (InstanceId id = {1}; id.index < collector->instances->list.count; id.index++) {
        const NirBody *body = instance_at(collector, id)->body;
        if (body && reports_at_caller(collector, id) && uses_location(collector, body, use))
            VEC_PUSH(&collector->tables, &pending, id);
    }
    while (pending.count != 0) {
        const InstanceId id = VEC_POP(&pending);
        if (instance_at(collector, id)->reports_caller)
            continue;
        instance_at(collector, id)->reports_caller = true;
        instance_at(collector, id)->reads_call_site = use == INTRINSIC_CALL_SITE;
        FOR_EACH (const InstanceId, caller, collector->origins.items[id.index].callers)
            VEC_PUSH(&collector->tables, &pending, *caller);
    }
}

// A promise is checked whether or not anything calls the function. A generic one is checked in each instance that any
// function asks for.
static void find_promising_functions(Collector *collector) {
    const Program *program = collector->program;
    bool wants_all = false;
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++)
        wants_all |=
            program_function(program, id)->effects.no_panic && program_function(program, id)->generics.count != 0;
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++) {
        const Function *function = program_function(program, id);
        const bool is_wanted =
            function->effects.no_panic || (wants_all && !program_package(program, &function->declaration)->is_lazy);
        if (is_wanted && function->kind == FUNCTION_DEFINED && function->generics.count == 0 &&
            function->call_time != CALLED_AT_COMPILE_TIME)
            find_instance(collector, (Callee){.function = id});
    }
}

// A recursion through `await` is an error whether or not anything calls it.
static void find_async_functions(Collector *collector) {
    const Program *program = collector->program;
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++) {
        const Function *function = program_function(program, id);
        if (function->is_async && function->kind == FUNCTION_DEFINED && function->generics.count == 0 &&
            !program_package(program, &function->declaration)->is_lazy)
            find_instance(collector, (Callee){.function = id});
    }
    if (PRESENT(program->lang.pushFrame)) {
        collector->instances->push_frame = find_instance(collector, (Callee){.function = program->lang.pushFrame});
        collector->instances->pop_frame = find_instance(collector, (Callee){.function = program->lang.popFrame});
    }
}

static void find_roots(Collector *collector) {
    Program *program = collector->program;
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++)
        if (program_function(program, id)->c.entry == C_ENTRY_EXPORT || SAME(id, program->main))
            VEC_PUSH(program->arena, &collector->instances->roots, find_instance(collector, (Callee){.function = id}));
    FOR_EACH (const FunctionAddress, address, program->function_addresses)
        VEC_PUSH(program->arena, &collector->instances->addressed,
                 find_instance(collector, (Callee){address->function, address->arguments}));
    if (program->has_no_panic)
        find_promising_functions(collector);
    if (program->has_async)
        find_async_functions(collector);
}

void instances_collect(Instances *instances, Program *program, const Survey *survey, BodySource bodies) {
    *instances = (Instances){0};
    Collector collector = {.instances = instances, .program = program, .survey = survey, .source = bodies};
    collector.families = (Families){.program = program, .arena = &collector.tables};
    collector.bodies = ARENA_ARRAY(&collector.tables, NirBody *, program->functions.count);
    VEC_PUSH(program->arena, &instances->list, (Instance){0});
    VEC_PUSH(&collector.tables, &collector.origins, (Origin){0});
    find_roots(&collector);
    make_instances(&collector);
    find_callers_to_report(&collector, INTRINSIC_CALL_SITE);
    find_callers_to_report(&collector, INTRINSIC_PANIC);
    arena_free(&collector.tables);
    arena_free(&collector.scratch);
}
