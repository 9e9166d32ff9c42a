// Which functions of a hosted program probe their frames. A frame that is larger than the guard below a stack could
// step over it, into other memory. Probing touches each page in turn, so the guard is met first.
//
// GCC writes the probes itself, when rt.h asks. Clang can be asked only by a flag, and before version 18 not at all on
// AArch64. For Clang such a function is therefore two: the first touches as much stack as the second may need, and
// calls it. That need is a bound: the sum of the function's large locals, and the largest need among the callees that
// may be inlined into it. A probed callee is never inlined, so it counts for nothing.
//
// The frame of `main` is the first on its stack. A stack of 1 MiB holds half that much beside the program's arguments,
// and below a smaller one Linux keeps 1 MiB unmapped. So a `main` that only the runtime calls needs no probe up to
// there.
#include "backend/unit.h"

enum { GUARD_MIN_BYTES = 4096, FIRST_FRAME_BYTES = 512 << 10 };

// A value that fits in a pair of registers has no memory of its own.
static uint64_t bulk_of(Program *program, TypeId type) {
    const uint32_t register_pair = 2 * target_pointer_bytes(program->target);
    Layout layout;
    return type_least_layout(program, type, &layout) && layout.size > register_pair ? layout.size : 0;
}

// By LocalId: how many statements write it or lend it mutably. One that has none, and is no parameter, is not declared.
static const uint32_t *count_writes(const NirBody *body, Arena *arena) {
    uint32_t *counts = ARENA_ARRAY(arena, uint32_t, body->locals.count);
    FOR_EACH (const NirStatement, statement, body->statements) {
        const bool lends = statement->kind == NIR_BORROW && statement->borrow == BORROW_MUTABLE;
        if (!nir_place(body, statement->destination)->is_indirect)
            counts[nir_place(body, statement->destination)->root.index]++;
        if (lends && !nir_place(body, statement->source)->is_indirect)
            counts[nir_place(body, statement->source)->root.index]++;
    }
    return counts;
}

// An argument is copied for the call, and again by a callee that probes. A closure's code makes one more copy. A
// result is copied unless it initialises a local.
static uint64_t bulk_of_call(Program *program, const NirBody *body, const uint32_t *writes, const NirStatement *call) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < call->operands.count; i++)
        bytes += bulk_of(program, nir_operand(body, call, i)->type) * (call->kind == NIR_CALL ? 2 : 3);
    const NirPlace *destination = nir_place(body, call->destination);
    const bool is_copied =
        PRESENT(call->destination) && (destination->kind != PLACE_LOCAL || writes[destination->root.index] > 1);
    return bytes + (is_copied ? bulk_of(program, destination->type) : 0);
}

static FrameBound measure(Program *program, const NirBody *body, const FrameBound *frames, Arena *scratch) {
    const uint32_t *writes = count_writes(body, scratch);
    FrameBound frame = {0};
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++) {
        const NirLocal *local = nir_local(body, id);
        frame.bytes += local->kind == LOCAL_PARAMETER || writes[id.index] == 0 ? 0 : bulk_of(program, local->type);
        frame.is_probed |= type_holds_c_state(program, local->type);
    }
    uint64_t largest_call = 0;
    FOR_EACH (const NirStatement, call, body->statements) {
        if (!nir_is_call(call->kind))
            continue;
        const FrameBound callee = call->kind == NIR_CALL ? frames[call->instance.index] : (FrameBound){0};
        const uint64_t bytes = bulk_of_call(program, body, writes, call) + (callee.is_probed ? 0 : callee.bytes);
        largest_call = bytes > largest_call ? bytes : largest_call;
    }
    frame.bytes += largest_call;
    return frame;
}

static bool is_used_by_program(const Instances *instances, InstanceId id) {
    FOR_EACH (const InstanceId, addressed, instances->addressed)
        if (SAME(*addressed, id))
            return true;
    FOR_EACH (const Instance, user, instances->list) {
        for (uint32_t i = 0; user->body && i < user->body->statements.count; i++) {
            const NirStatement *statement = &user->body->statements.items[i];
            if (nir_names_function(statement->kind) && SAME(statement->instance, id))
                return true;
        }
    }
    return false;
}

static bool needs_probe(const Program *program, const Instances *instances, InstanceId id, uint64_t bytes) {
    if (bytes <= GUARD_MIN_BYTES)
        return false;
    const FunctionId function = instances_get(instances, id)->callee.function;
    return bytes > FIRST_FRAME_BYTES || !PRESENT(function) || !SAME(function, program->main) ||
           program_function(program, function)->is_async || is_used_by_program(instances, id);
}

const FrameBound *measure_frames(Arena *arena, Program *program, const Instances *instances) {
    FrameBound *frames = ARENA_ARRAY(arena, FrameBound, instances->list.count);
    if (program->profile != PROFILE_HOSTED)
        return frames;
    const InstanceIds order = instances_callees_first(instances, arena);
    Arena scratch = {0};
    FOR_EACH (const InstanceId, id, order) {
        frames[id->index] = measure(program, instances_get(instances, *id)->body, frames, &scratch);
        frames[id->index].is_probed |= needs_probe(program, instances, *id, frames[id->index].bytes);
        frames[id->index].is_first = !frames[id->index].is_probed && frames[id->index].bytes > GUARD_MIN_BYTES;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return frames;
}

void write_probe(Buffer *out, Unit *unit, InstanceId id) {
    const NirBody *body = instances_get(unit->instances, id)->body;
    unit->probes_frames = true;
    buffer_text(out, "    cee_probe(");
    buffer_decimal(out, unit->frames[id.index].bytes);
    for (LocalId local = NIR_RESULT; local.index < body->locals.count; local.index++) {
        if (!type_holds_c_state(unit->program, nir_local(body, local)->type))
            continue;
        buffer_text(out, " + ");
        write_size(out, unit, nir_local(body, local)->type);
    }
    buffer_text(out, ");\n");
}
