// Orders the instances so that callees come first, and computes the parts of each summary that need no proof.
#include "optimise/summary.h"

#include "optimise/escapes.h"
#include "optimise/loops.h"

const Function *bodiless_callee(const Optimiser *optimiser, InstanceId id) {
    const Instance *instance = instances_get(optimiser->instances, id);
    return instance->body ? NULL : program_function(optimiser->program, instance->callee.function);
}

PanicKind bodiless_panic(const Program *program, const Function *function) {
    if (function->kind == FUNCTION_INTRINSIC)
        return function->intrinsic == INTRINSIC_PANIC ? PANIC_EXPLICIT : 0;
    // The runtime starts a thread with code of the program's, which is not followed.
    FOR_EACH (const Parameter, parameter, function->parameters)
        if (type_is_c_function(program, parameter->type) &&
            package_binds_hosted_runtime(program_package(program, &function->declaration)))
            return PANIC_EXPLICIT;
    return type_is_enum(program, function->result) ? PANIC_FFI_ENUM : 0;
}

// The hosted runtime writes only where it is told to.
static bool is_harmless_runtime_call(const Program *program, const Function *function) {
    if (!package_binds_hosted_runtime(program_package(program, &function->declaration)))
        return false;
    FOR_EACH (const Parameter, parameter, function->parameters) {
        const Type *type = type_get(program, parameter->type);
        const bool is_text = type->kind == TYPE_POINTER && !type->is_mutable && SAME(type->inner, TY(U8));
        if (!is_text && (type->kind == TYPE_POINTER || type->kind == TYPE_FUNCTION))
            return false;
    }
    return true;
}

// An access that orders others counts as a write, since another thread's may become visible with it.
static Writes bodiless_writes(const Program *program, const Function *function) {
    if (function->kind == FUNCTION_EXTERN)
        return is_harmless_runtime_call(program, function) ? WRITES_NOTHING : WRITES_ANYTHING;
    return intrinsic_has(function->intrinsic, TRAIT_MAY_WRITE) ? WRITES_ANYTHING : WRITES_NOTHING;
}

static bool takes_address(const Program *program, const NirBody *body, const NirStatement *statement) {
    return statement->kind == NIR_CAST && statement->cast == CAST_TO_POINTER &&
           type_is_thin_reference(program, nir_operand(body, statement, 0)->type);
}

// Apart from what a known callee writes.
static Writes own_writes(const Program *program, const NirBody *body, const NirStatement *statement) {
    const NirPlace *destination = nir_place(body, statement->destination);
    const Writes plain = destination->is_indirect ? WRITES_THROUGH_ARGUMENTS : WRITES_NOTHING;
    switch (statement->kind) {
    case NIR_CALL_INDIRECT:
    case NIR_SUSPEND:
        return WRITES_ANYTHING;
    case NIR_STATIC_ADDRESS:
        return type_get(program, destination->type)->is_mutable ? WRITES_ANYTHING : plain;
    case NIR_CAST:
        return takes_address(program, body, statement) ? WRITES_ANYTHING : plain;
    case NIR_USE:
    case NIR_UNARY:
    case NIR_BINARY:
    case NIR_BORROW:
    case NIR_SLICE:
    case NIR_LENGTH:
    case NIR_TAG:
    case NIR_AGGREGATE:
    case NIR_REPEAT:
    case NIR_EMPTY_SLICE:
    case NIR_CONSTANT_ADDRESS:
    case NIR_FUNCTION_ADDRESS:
    case NIR_CLOSURE:
    case NIR_ADAPTER:
    case NIR_CALL:
    case NIR_CHECK:
    case NIR_STORAGE_LIVE:
    case NIR_STORAGE_DEAD:
    case NIR_DROP:
    case NIR_FORGET:
    case NIR_KEEP_ALIVE:
    case NIR_GOTO:
    case NIR_BRANCH:
    case NIR_SWITCH:
    case NIR_RETURN:
    case NIR_PANIC:
    case NIR_UNREACHABLE:
        return plain;
    }
    UNREACHABLE();
}

// A callee that has no weight yet is waiting for this function, in a recursion.
static void absorb_callee(Summary *summary, const Summary *callee) {
    const bool is_recursive = callee->weight == 0;
    const Writes writes = is_recursive ? WRITES_ANYTHING : callee->writes;
    summary->weight += is_recursive ? WEIGHT_UNBOUNDED : callee->weight;
    summary->weight = summary->weight < WEIGHT_UNBOUNDED ? summary->weight : WEIGHT_UNBOUNDED;
    summary->writes = writes > summary->writes ? writes : summary->writes;
    summary->has_loops |= callee->has_loops;
}

static Summary summarise_body(const Optimiser *optimiser, const Instance *instance) {
    const Program *program = optimiser->program;
    const NirBody *body = instance->body;
    INVARIANT(body);
    Summary summary = {
        .promises = PRESENT(instance->callee.function) &&
                    program_function(program, instance->callee.function)->effects.no_panic,
        .loop_ends = find_loop_ends(body, optimiser->arena),
    };
    summary.has_loops = summary.loop_ends != NULL;
    if (instance->drives_frames) // Only the fact oracle sees such a body.
        return (Summary){.weight = WEIGHT_UNBOUNDED, .writes = WRITES_ANYTHING, .has_checks = true};
    FOR_EACH (const NirStatement, statement, body->statements) {
        summary.weight += !nir_marks_storage(statement->kind);
        summary.has_checks |= nir_may_panic(statement) || statement->kind == NIR_CALL_INDIRECT;
        summary.takes_addresses |= takes_address(program, body, statement);
        const Writes writes = own_writes(program, body, statement);
        summary.writes = writes > summary.writes ? writes : summary.writes;
        if (statement->kind != NIR_CALL)
            continue;
        absorb_callee(&summary, summary_of(optimiser, statement->instance));
        summary.makes_boxes |= calls_library_function(optimiser, statement, program->lang.reserveBox);
    }
    return summary;
}

static Summary summarise(const Optimiser *optimiser, InstanceId id) {
    const Function *function = bodiless_callee(optimiser, id);
    if (!function)
        return summarise_body(optimiser, instances_get(optimiser->instances, id));
    return (Summary){.weight = 1,
                     .writes = bodiless_writes(optimiser->program, function),
                     .has_checks = bodiless_panic(optimiser->program, function) != 0};
}

typedef struct {
    InstanceId instance;
    uint32_t next_statement;
} Visit;

typedef struct {
    Optimiser *optimiser;
    Arena *scratch;
    VEC(Visit) path;
    bool *is_seen;
    InstanceIds *callers; // By InstanceId.
} Search;

static void queue(Search *search, InstanceId id) {
    if (!search->is_seen[id.index])
        VEC_PUSH(search->scratch, &search->path, (Visit){id, 0});
    search->is_seen[id.index] = true;
}

// Null at the end of the body.
static const NirStatement *next_use_of_function(Optimiser *optimiser, const NirBody *body, Visit *visit) {
    for (uint32_t i = visit->next_statement; i < body->statements.count; i++) {
        const NirKind kind = body->statements.items[i].kind;
        if (kind != NIR_CALL_INDIRECT && !nir_names_function(kind))
            continue;
        optimiser->has_function_values |= kind != NIR_CALL;
        visit->next_statement = i + 1;
        if (kind != NIR_CALL_INDIRECT)
            return &body->statements.items[i];
    }
    return NULL;
}

static void search_from(Search *search, InstanceId root) {
    Optimiser *optimiser = search->optimiser;
    queue(search, root);
    while (search->path.count != 0) {
        Visit *visit = &VEC_LAST(&search->path);
        const NirBody *body = instances_get(optimiser->instances, visit->instance)->body;
        const NirStatement *statement = body ? next_use_of_function(optimiser, body, visit) : NULL;
        if (!statement) {
            optimiser->summaries[visit->instance.index] = summarise(optimiser, visit->instance);
            if (body)
                VEC_PUSH(optimiser->arena, &optimiser->order, visit->instance);
            search->path.count--;
            continue;
        }
        const InstanceId caller = visit->instance;
        const InstanceId code = instances_code_of(optimiser->instances, optimiser->program, statement->instance);
        if (statement->kind == NIR_CALL)
            VEC_PUSH(search->scratch, &search->callers[code.index], caller);
        queue(search, statement->instance);
        queue(search, code);
    }
}

static void spread_checks(const Search *search, uint32_t count) {
    Summary *summaries = search->optimiser->summaries;
    InstanceIds pending = {0};
    for (InstanceId id = {1}; id.index < count; id.index++)
        if (summaries[id.index].has_checks)
            VEC_PUSH(search->scratch, &pending, id);
    while (pending.count != 0) {
        const InstanceIds callers = search->callers[VEC_POP(&pending).index];
        FOR_EACH (const InstanceId, caller, callers) {
            if (!summaries[caller->index].has_checks)
                VEC_PUSH(search->scratch, &pending, *caller);
            summaries[caller->index].has_checks = true;
        }
    }
}

void summarise_instances(Optimiser *optimiser) {
    Arena scratch = {0};
    const uint32_t count = optimiser->instances->list.count;
    Search search = {optimiser, &scratch, .is_seen = ARENA_ARRAY(&scratch, bool, count),
                     .callers = ARENA_ARRAY(&scratch, InstanceIds, count)};
    optimiser->summaries = ARENA_ARRAY(optimiser->arena, Summary, count);
    optimiser->summary_count = count;
    for (InstanceId id = {1}; id.index < count; id.index++)
        if (!search.is_seen[id.index])
            search_from(&search, id);
    spread_checks(&search, count);
    arena_free(&scratch);
}

void summarise_changed_body(Optimiser *optimiser, InstanceId id) {
    Summary *summary = &optimiser->summaries[id.index];
    summary->loop_ends = find_loop_ends(instances_get(optimiser->instances, id)->body, optimiser->arena);
    summary->is_fleeting = NULL;
    summary->obstacles = NULL;
    summary->is_analysed = false;
}
