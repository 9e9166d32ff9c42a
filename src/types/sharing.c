// Each property here holds if every part of a type passes a test. The parts are walked from a worklist, and one that is
// met again counts as passing, which handles recursive types. When a walk succeeds, the result is cached for all the
// types that it visited.
#include "types/sharing.h"

#include "types/table.h"

typedef enum { IS_SEND = 1 << 0, IS_SHARE = 1 << 1, LACKS_THREAD_SAFE = 1 << 2 } Question;
typedef enum { PASSES, FAILS, ASK_PARTS } Verdict;

typedef struct {
    Program *program;
    Arena arena;
    VEC(TypeId) types;
    Map seen;
} Walk;

static Verdict passes_if(bool condition) {
    return condition ? PASSES : FAILS;
}

// Any other allocator may be tied to one thread.
static bool is_hosted_heap(const Program *program, TypeId allocator) {
    return type_kind(program, allocator) == TYPE_ADT &&
           package_binds_hosted_runtime(program_package(program, &type_adt_of(program, allocator)->declaration));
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
    if (adt->marks.has_allocator && !is_hosted_heap(program, type_allocator(program, id)))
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

static void visit(Walk *walk, TypeId type) {
    if (map_get(&walk->seen, type.index))
        return;
    map_put(&walk->arena, &walk->seen, type.index, 1);
    VEC_PUSH(&walk->arena, &walk->types, type);
}

static void visit_parts(Walk *walk, TypeId id, Question question) {
    const Type *type = type_get(walk->program, id);
    if (type->kind == TYPE_ARRAY) {
        visit(walk, type->inner);
        return;
    }
    const bool owns =
        type_is_box(walk->program, id) || type_is_instance(walk->program, id, walk->program->lang.elements);
    if (owns && question != LACKS_THREAD_SAFE) {
        visit(walk, type_argument(walk->program, id, 0));
        return;
    }
    for (uint32_t i = 0; i < program_adt(walk->program, type->adt)->variants.count; i++) {
        const TypeList fields = type_fields(walk->program, id, i);
        FOR_EACH (const TypeId, field, fields)
            visit(walk, *field);
    }
}

static bool every_part_passes(Program *program, TypeId type, Question question) {
    Verdict verdict = judge(program, type, question);
    if (verdict != ASK_PARTS)
        return verdict == PASSES;
    Walk walk = {.program = program};
    visit(&walk, type);
    for (uint32_t i = 0; verdict != FAILS && i < walk.types.count; i++) {
        verdict = i < TYPE_MAX_WEIGHT ? judge(program, walk.types.items[i], question) : FAILS;
        if (verdict == ASK_PARTS)
            visit_parts(&walk, walk.types.items[i], question);
    }
    if (verdict != FAILS && program->is_complete)
        FOR_EACH (const TypeId, part, walk.types)
            type_get(program, *part)->facts->sharing |= question;
    arena_free(&walk.arena);
    return verdict != FAILS;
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
