// Refuses the atomic operations that the processor has no instructions for, which C would turn into calls of libatomic
// (§38.3). Only code that the entry points reach counts. The library's own operations are blamed on the line of the
// program that leads to them, as a panic in the library is.
#include "instances/instances.h"

enum { ALWAYS_LOADED_BITS = 32 }; // Every processor loads and stores an aligned word in one piece.

// The width of the atomic operation that the instance is, if the processor lacks it, or 0.
static uint8_t lacking_bits(const Program *program, const Instance *instance) {
    const Function *function = instance_function(program, instance);
    const Intrinsic intrinsic = function ? function->intrinsic : INTRINSIC_NONE;
    const bool is_plain = intrinsic == INTRINSIC_ATOMIC_LOAD || intrinsic == INTRINSIC_ATOMIC_STORE;
    if (!is_plain && !intrinsic_has(intrinsic, TRAIT_CHANGES_ATOMIC))
        return 0;
    const uint8_t bits = type_get(program, type_list(program, instance->callee.arguments).items[0])->bits;
    return bits <= program->target.atomic_bits || (is_plain && bits <= ALWAYS_LOADED_BITS) ? 0 : bits;
}

static bool is_the_programs(const Program *program, const Instance *instance) {
    return PRESENT(instance->callee.function) && !function_package(program, instance->callee.function)->is_lazy;
}

static uint8_t bits_needed_by(const uint8_t *needs, const NirStatement *statement) {
    const bool names_code =
        statement->kind == NIR_CALL || statement->kind == NIR_CLOSURE || statement->kind == NIR_FUNCTION_ADDRESS;
    return names_code ? needs[statement->instance.index] : 0;
}

// By InstanceId, for the library and for glue: the width of a lacking operation that it leads to, or 0.
static const uint8_t *find_needs(const Instances *instances, const Program *program, Arena *arena) {
    uint8_t *needs = ARENA_ARRAY(arena, uint8_t, instances->list.count);
    for (InstanceId id = {1}; id.index < instances->list.count; id.index++)
        needs[id.index] = lacking_bits(program, instances_get(instances, id));
    const InstanceIds order = instances_callees_first(instances, arena);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (const InstanceId, id, order) {
            const Instance *instance = instances_get(instances, *id);
            if (needs[id->index] != 0 || is_the_programs(program, instance))
                continue;
            for (uint32_t i = 0; needs[id->index] == 0 && i < instance->body->statements.count; i++)
                needs[id->index] = bits_needed_by(needs, &instance->body->statements.items[i]);
            has_changed |= needs[id->index] != 0;
        }
    }
    return needs;
}

static void report(const Program *program, Span span, uint8_t bits, Diagnostics *diagnostics) {
    const char *name = program->target.name;
    if (bits > ALWAYS_LOADED_BITS)
        diag_help(diag_report(diagnostics, DIAG_LACKING_ATOMIC, span,
                              "this needs a %d-bit atomic operation, which %s does not have", bits, name),
                  "'AtomicU32' and 'AtomicUSize' have instructions there");
    else
        diag_help(diag_report(diagnostics, DIAG_LACKING_ATOMIC, span,
                              "this needs an atomic read-modify-write operation, which %s does not have", name),
                  "only 'load' and 'store' have instructions there");
}

void instances_check_atomics(const Instances *instances, const Program *program, Diagnostics *diagnostics) {
    Arena arena = {0};
    const uint8_t *needs = find_needs(instances, program, &arena);
    Map reported = {0}; // A generic function has the same line in each instance.
    for (InstanceId id = {1}; id.index < instances->list.count; id.index++) {
        const Instance *instance = instances_get(instances, id);
        if (!instance->body || !is_the_programs(program, instance))
            continue;
        FOR_EACH (const NirStatement, statement, instance->body->statements) {
            const uint8_t bits = bits_needed_by(needs, statement);
            if (bits == 0 || map_get(&reported, statement->span.start))
                continue;
            map_put(&arena, &reported, statement->span.start, 1);
            report(program, statement->span, bits, diagnostics);
        }
    }
    arena_free(&arena);
}
