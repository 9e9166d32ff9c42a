// Finding the instances that `main` and the exports reach, breadth first. The list of instances is the worklist.
#include "instances/collector.h"
#include "safety/safety.h"

typedef struct {
    Request request;
    VEC(InstanceId) callers; // Those in the library, which may have to pass a location on.
    uint32_t members_served; // Of a dispatcher: how many of its family have their callees.
} Origin;

typedef struct {
    Instances *instances;
    Program *program;
    BodySource source;
    Diagnostics *diagnostics;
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

// Drop glue counts as library code. A closure never does: its callers cannot give it a location.
static bool is_library_code(const Collector *collector, InstanceId id) {
    const FunctionId function = instance_at(collector, id)->callee.function;
    const Function *record = program_function(collector->program, function);
    return !record || (program_is_library(collector->program, &record->declaration) && !PRESENT(record->enclosing));
}

// A callee without a function is the drop glue of its one argument. None after an error.
static InstanceId find_instance(Collector *collector, Callee callee, Request request) {
    Program *program = collector->program;
    const uint64_t key = map_pair(callee.function.index, callee.arguments.index);
    InstanceId id = {map_get(&collector->by_callee, key)};
    if (PRESENT(id))
        return id;
    id.index = collector->instances->list.count;
    if (!admit_instance(program, callee, request, id.index, collector->diagnostics))
        return (InstanceId){0};
    Instance instance = {0};
    if (!PRESENT(callee.function))
        instance.dropped = type_list(program, callee.arguments).items[0];
    if (callee_is_dynamic(program, callee)) {
        instance.dispatched = callee;
        VEC_PUSH(&collector->tables, &collector->dispatchers, id);
    } else if (PRESENT(callee.function)) {
        instance.callee = callee;
    }
    VEC_PUSH(program->arena, &collector->instances->list, instance);
    VEC_PUSH(&collector->tables, &collector->origins, (Origin){.request = request});
    map_put(&collector->tables, &collector->by_callee, key, id.index);
    return id;
}

// A function without type arguments has one instance, which takes over its body.
static NirBody *body_for(Collector *collector, Callee callee) {
    NirBody **generic = &collector->bodies[callee.function.index];
    if (!*generic) {
        *generic = collector->source.get(collector->source.context, callee.function);
        if (!*generic)
            return NULL;
        safety_elaborate_drops(collector->program, *generic, &collector->scratch);
    }
    return PRESENT(callee.arguments) ? nir_copy(*generic, collector->program->arena) : *generic;
}

static bool resolve_calls(Collector *collector, InstanceId caller, NirBody *body) {
    Program *program = collector->program;
    FOR_EACH (NirStatement, statement, body->statements) {
        if (!nir_names_function(statement->kind))
            continue;
        const Callee written = statement->callee;
        const Callee callee = PRESENT(written.function) ? program_dispatch(program, written) : written;
        const Request request = nested_request(program, collector->origins.items[caller.index].request, body->function,
                                               callee, statement->span);
        const InstanceId id = statement->instance = find_instance(collector, callee, request);
        if (!PRESENT(id))
            return false;
        if (is_library_code(collector, caller))
            VEC_PUSH(&collector->tables, &collector->origins.items[id.index].callers, caller);
    }
    return true;
}

static bool admit_types(Collector *collector, TypeList types, Span span) {
    FOR_EACH (const TypeId, type, types)
        if (!admit_type(collector->program, *type, span, collector->diagnostics))
            return false;
    return true;
}

static bool admit_places(Collector *collector, const NirBody *body, Span span) {
    for (PlaceId id = {1}; id.index < body->places.count; id.index++) {
        const NirPlace *place = nir_place(body, id);
        const TypeKind kind = type_kind(collector->program, place->type);
        if ((kind == TYPE_ADT || kind == TYPE_ARRAY) && !admit_types(collector, (TypeList){&place->type, 1}, span))
            return false;
    }
    return true;
}

// The walk of `check` does not come by what only the library calls, such as the `hash` of a key.
static bool admit_opaque_calls(Collector *collector, InstanceId id, const NirBody *generic, Span span) {
    Program *program = collector->program;
    const TypeListId arguments = instance_at(collector, id)->callee.arguments;
    if (!PRESENT(arguments) || is_library_code(collector, id))
        return true;
    OpaqueCall call;
    FOR_EACH (const NirStatement, statement, generic->statements)
        if (find_opaque_call(program, generic, statement, &call) &&
            !admit_opaque_call(program, &call, arguments, span, collector->diagnostics))
            return false;
    return true;
}

static bool make_instance(Collector *collector, InstanceId id) {
    Program *program = collector->program;
    const Instance instance = *instance_at(collector, id);
    const Span span = collector->origins.items[id.index].request.span;
    const FunctionId function = instance.callee.function;
    if (PRESENT(instance.dispatched.arguments))
        return true;
    if (PRESENT(function) && program_function(program, function)->kind != FUNCTION_DEFINED)
        return admit_types(collector, type_list(program, instance.callee.arguments), span);
    arena_reset(&collector->scratch);
    NirBody *body = PRESENT(function) ? body_for(collector, instance.callee)
                                      : build_drop_glue(program, instance.dropped, &collector->scratch);
    if (!body || !admit_opaque_calls(collector, id, body, span))
        return false;
    specialise(program, body, instance.callee.arguments, &collector->scratch);
    lower_dyn(&collector->families, body, &collector->scratch);
    instance_at(collector, id)->body = body;
    if (PRESENT(function) && SAME(function, program->lang.openCache)) {
        const Callee close = {.function = program->lang.closeCaches};
        collector->instances->close_caches = find_instance(collector, close, (Request){.span = span});
        if (!PRESENT(collector->instances->close_caches))
            return false;
    }
    return admit_places(collector, body, span) && resolve_calls(collector, id, body);
}

// Asks for what a dispatcher calls on the types that have joined its family since the last time.
static bool serve_members(Collector *collector, InstanceId id) {
    Program *program = collector->program;
    const Callee dynamic = instance_at(collector, id)->dispatched;
    const Family *family = family_of(&collector->families, type_list(program, dynamic.arguments).items[0]);
    while (collector->origins.items[id.index].members_served < family->members.count) {
        const TypeId member = family->members.items[collector->origins.items[id.index].members_served++];
        if (!PRESENT(dynamic.function) && !type_needs_drop(program, member))
            continue;
        const Callee written = callee_for_member(program, dynamic, member);
        const Callee callee = PRESENT(written.function) ? program_dispatch(program, written) : written;
        const Request request = collector->origins.items[id.index].request;
        if (!PRESENT(find_instance(collector, callee,
                                   nested_request(program, request, (FunctionId){0}, callee, request.span))))
            return false;
    }
    return true;
}

// A dispatcher's body waits until no instance is left that could add to its family.
static bool make_instances(Collector *collector) {
    for (InstanceId next = {1}; next.index < collector->instances->list.count;) {
        for (; next.index < collector->instances->list.count; next.index++)
            if (!make_instance(collector, next))
                return false;
        for (uint32_t i = 0; i < collector->dispatchers.count; i++)
            if (!serve_members(collector, collector->dispatchers.items[i]))
                return false;
    }
    for (uint32_t i = 0; i < collector->dispatchers.count; i++) {
        const InstanceId id = collector->dispatchers.items[i];
        arena_reset(&collector->scratch);
        NirBody *body =
            build_dispatcher(&collector->families, instance_at(collector, id)->dispatched, &collector->scratch);
        instance_at(collector, id)->body = body;
        if (!resolve_calls(collector, id, body))
            return false;
    }
    return true;
}

static bool may_panic_itself(const Collector *collector, const NirBody *body) {
    FOR_EACH (const NirStatement, statement, body->statements) {
        if (nir_may_panic(statement))
            return true;
        if (statement->kind != NIR_CALL)
            continue;
        const FunctionId callee = instance_at(collector, statement->instance)->callee.function;
        if (PRESENT(callee) && program_function(collector->program, callee)->intrinsic == INTRINSIC_PANIC)
            return true;
    }
    return false;
}

static void find_callers_to_report(Collector *collector) {
    VEC(InstanceId) pending = {0};
    for (InstanceId id = {1}; id.index < collector->instances->list.count; id.index++) {
        const NirBody *body = instance_at(collector, id)->body;
        if (body && is_library_code(collector, id) && may_panic_itself(collector, body))
            VEC_PUSH(&collector->tables, &pending, id);
    }
    while (pending.count != 0) {
        const InstanceId id = VEC_POP(&pending);
        if (instance_at(collector, id)->reports_caller)
            continue;
        instance_at(collector, id)->reports_caller = true;
        FOR_EACH (const InstanceId, caller, collector->origins.items[id.index].callers)
            VEC_PUSH(&collector->tables, &pending, *caller);
    }
}

// A promise is checked whether or not anything calls the function. A generic one is checked in each instance that any
// function asks for.
static bool find_promising_functions(Collector *collector) {
    const Program *program = collector->program;
    bool wants_all = false;
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++)
        wants_all |= program_function(program, id)->no_panic && program_function(program, id)->generics.count != 0;
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++) {
        const Function *function = program_function(program, id);
        const bool is_wanted =
            function->no_panic || (wants_all && !program_is_library(program, &function->declaration));
        if (is_wanted && function->kind == FUNCTION_DEFINED && function->generics.count == 0 &&
            !function->is_compile_time &&
            !PRESENT(find_instance(collector, (Callee){.function = id}, (Request){.span = function->declaration.span})))
            return false;
    }
    return true;
}

static bool collect(Collector *collector) {
    Program *program = collector->program;
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++) {
        const Function *function = program_function(program, id);
        if (!function->is_exported && !SAME(id, program->main))
            continue;
        const InstanceId root =
            find_instance(collector, (Callee){.function = id}, (Request){.span = function->declaration.span});
        if (!PRESENT(root))
            return false;
        VEC_PUSH(program->arena, &collector->instances->roots, root);
    }
    FOR_EACH (const FunctionAddress, address, program->function_addresses) {
        const InstanceId id =
            find_instance(collector, (Callee){address->function, address->arguments}, (Request){.span = address->span});
        if (!PRESENT(id))
            return false;
        VEC_PUSH(program->arena, &collector->instances->addressed, id);
    }
    if ((program->has_no_panic && !find_promising_functions(collector)) || !make_instances(collector))
        return false;
    find_callers_to_report(collector);
    return true;
}

bool instances_collect(Instances *instances, Program *program, BodySource bodies, Diagnostics *diagnostics) {
    *instances = (Instances){0};
    Collector collector = {.instances = instances, .program = program, .source = bodies, .diagnostics = diagnostics};
    collector.families = (Families){.program = program, .arena = &collector.tables};
    collector.bodies = ARENA_ARRAY(&collector.tables, NirBody *, program->functions.count);
    VEC_PUSH(program->arena, &instances->list, (Instance){0});
    VEC_PUSH(&collector.tables, &collector.origins, (Origin){0});
    const bool is_complete = collect(&collector);
    arena_free(&collector.tables);
    arena_free(&collector.scratch);
    return is_complete;
}
