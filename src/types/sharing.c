// Each property here holds if every part of a type passes a test. The parts are walked from a worklist, and one that is
// met again counts as passing, which handles recursive types. When a walk succeeds, the result is cached for all the
// types that it visited.
#include "types/sharing.h"

#include "types/table.h"

typedef enum { IS_SEND = 1 << 0, IS_SHARE = 1 << 1, LACKS_THREAD_SAFE = 1 << 2 } Question;
typedef enum { PASSES, FAILS, ASK_PARTS } Verdict;

// A part, and the way to it.
typedef struct {
    TypeId type;
    uint32_t from;      // A step. The first comes from itself.
    const Field *field; // Null unless it is a field or a payload.
} Step;

typedef struct {
    Program *program;
    Arena arena;
    VEC(Step) steps;
    Map seen;
    uint32_t current; // The step whose parts are being added.
} Walk;

static Verdict passes_if(bool condition) {
    return condition ? PASSES : FAILS;
}

// Any other allocator may be tied to one thread.
static bool serves_every_thread(const Program *program, TypeId allocator) {
    const Adt *adt = type_kind(program, allocator) == TYPE_ADT ? type_adt_of(program, allocator) : NULL;
    return adt &&
           (adt->marks.is_thread_safe || package_binds_hosted_runtime(program_package(program, &adt->declaration)));
}

static Verdict judge_crossing(Program *program, TypeId id, Question question) {
    const Type *type = type_get(program, id);
    const Marker marker = question == IS_SEND ? MARKER_SEND : MARKER_SHARE;
    if (type->kind == TYPE_GENERIC)
        return passes_if(program_generic(program, type->generic)->markers & marker);
    if (type->kind == TYPE_DYN)
        return passes_if(type->markers & marker);
    if (type->kind == TYPE_POINTER || type_is_imported(program, id) || type_may_hold_loans(program, id))
        return FAILS;
    if (type->kind != TYPE_ADT)
        return type->kind == TYPE_ARRAY ? ASK_PARTS : PASSES;
    const Adt *adt = program_adt(program, type->adt);
    if (adt->marks.is_guard) // The atomic context is that of one thread.
        return FAILS;
    if (adt->marks.is_thread_safe)
        return PASSES;
    if (adt->marks.has_allocator && !serves_every_thread(program, type_allocator(program, id)))
        return FAILS;
    return adt->marks.is_interior_mutable && question == IS_SHARE ? FAILS : ASK_PARTS;
}

static Verdict judge(Program *program, TypeId id, Question question) {
    const Type *type = type_get(program, id);
    if (type->has_error || (type->facts->sharing & question))
        return PASSES;
    if (question != LACKS_THREAD_SAFE)
        return judge_crossing(program, id, question);
    if (type->kind == TYPE_ADT)
        return program_adt(program, type->adt)->marks.is_thread_safe ? FAILS : ASK_PARTS;
    return type->kind == TYPE_ARRAY ? ASK_PARTS : PASSES;
}

static void visit(Walk *walk, TypeId type, const Field *field) {
    if (map_get(&walk->seen, type.index))
        return;
    map_put(&walk->arena, &walk->seen, type.index, 1);
    VEC_PUSH(&walk->arena, &walk->steps, (Step){type, walk->current, field});
}

static void visit_parts(Walk *walk, TypeId id, Question question) {
    const Type *type = type_get(walk->program, id);
    if (type->kind == TYPE_ARRAY) {
        visit(walk, type->inner, NULL);
        return;
    }
    const bool owns = type_is_box(walk->program, id) ||
                      type_is_instance(walk->program, id, walk->program->lang.elements) ||
                      type_is_instance(walk->program, id, walk->program->lang.mmioPtr);
    if (owns && question != LACKS_THREAD_SAFE) {
        visit(walk, type_argument(walk->program, id, 0), NULL);
        return;
    }
    for (uint32_t i = 0; i < program_adt(walk->program, type->adt)->variants.count; i++) {
        const TypeList fields = type_fields(walk->program, id, i);
        for (uint32_t at = 0; at < fields.count; at++)
            visit(walk, fields.items[at], &program_adt(walk->program, type->adt)->variants.items[i].fields.items[at]);
    }
}

// On failure, `current` is the part that failed.
static bool walk_passes(Walk *walk, TypeId type, Question question) {
    visit(walk, type, NULL);
    for (; walk->current < walk->steps.count; walk->current++) {
        const TypeId part = walk->steps.items[walk->current].type;
        const Verdict verdict = walk->current < TYPE_MAX_WEIGHT ? judge(walk->program, part, question) : FAILS;
        if (verdict == FAILS)
            return false;
        if (verdict == ASK_PARTS)
            visit_parts(walk, part, question);
    }
    return true;
}

static bool every_part_passes(Program *program, TypeId type, Question question) {
    const Verdict verdict = judge(program, type, question);
    if (verdict != ASK_PARTS)
        return verdict == PASSES;
    Walk walk = {.program = program};
    const bool passes = walk_passes(&walk, type, question);
    if (passes && program->is_complete)
        FOR_EACH (const Step, step, walk.steps)
            type_get(program, step->type)->facts->sharing |= question;
    arena_free(&walk.arena);
    return passes;
}

SharingFault type_sharing_fault(Program *program, TypeId type, Marker marker) {
    Walk walk = {.program = program};
    SharingFault fault = {0};
    const bool passes = walk_passes(&walk, type, marker == MARKER_SEND ? IS_SEND : IS_SHARE);
    for (uint32_t at = passes ? 0 : walk.current; at != 0 && !fault.field; at = walk.steps.items[at].from) {
        const Step *step = &walk.steps.items[at];
        const TypeId owner = walk.steps.items[step->from].type;
        if (step->field && !program_package(program, &type_adt_of(program, owner)->declaration)->is_standard)
            fault = (SharingFault){owner, step->field, step->type};
    }
    arena_free(&walk.arena);
    return fault;
}

bool type_is_send(Program *program, TypeId type) {
    return every_part_passes(program, type, IS_SEND);
}

bool type_is_share(Program *program, TypeId type) {
    return every_part_passes(program, type, IS_SHARE);
}

bool type_holds_thread_safe(Program *program, TypeId type) {
    return !every_part_passes(program, type, LACKS_THREAD_SAFE);
}

bool type_is_cell(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && type_adt_of(program, type)->marks.is_cell;
}
