// The index is a set of singly linked lists, stored in one array. A look-up merges two of them.
#include "types/target_index.h"

#include "types/program.h"

static TypeHead head_of_kind(TypeKind kind) {
    return (TypeHead){(uint32_t)kind + 1};
}

TypeHead type_head(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_ADT)
        return (TypeHead){head_of_kind(TYPE_GENERIC).index + type->adt.index};
    if (type_is_integer(program, id))
        return head_of_kind(TYPE_INT);
    return head_of_kind(type_is_view(program, id) ? type_kind(program, type->inner) : type->kind);
}

static void append(Arena *arena, TargetIndex *index, Map *lists, uint64_t key, uint32_t id) {
    if (index->links.count == 0)
        VEC_PUSH(arena, &index->links, (TargetLink){0});
    const uint32_t link = index->links.count, first = map_get(lists, key);
    VEC_PUSH(arena, &index->links, (TargetLink){.id = id, .last = link});
    if (first == 0) {
        map_put(arena, lists, key, link);
        return;
    }
    TargetLink *links = index->links.items;
    links[links[first].last].next = link;
    links[first].last = link;
}

void target_index_add(Program *program, TargetIndex *index, uint32_t key, TypeId target, uint32_t id) {
    const Type *type = type_get(program, target);
    const uint64_t by_head = map_pair(key, type_head(program, target).index);
    if (type->kind != TYPE_ADT || type->has_generic || !PRESENT(type->arguments)) {
        append(program->arena, index, &index->general, by_head, id);
        return;
    }
    append(program->arena, index, &index->instances_by_head, by_head, id);
    append(program->arena, index, &index->instances_by_type, map_pair(key, target.index), id);
}

Candidates candidates_for_type(const Program *program, const TargetIndex *index, uint32_t key, TypeId type) {
    return (Candidates){index, map_get(&index->general, map_pair(key, type_head(program, type).index)),
                        map_get(&index->instances_by_type, map_pair(key, type.index))};
}

Candidates candidates_for_head(const Program *program, const TargetIndex *index, uint32_t key, TypeId type) {
    const uint64_t by_head = map_pair(key, type_head(program, type).index);
    return (Candidates){index, map_get(&index->general, by_head), map_get(&index->instances_by_head, by_head)};
}

uint32_t candidates_next(Candidates *candidates) {
    const bool is_general_first =
        candidates->instance == 0 || (candidates->general != 0 && candidates->general < candidates->instance);
    uint32_t *cursor = is_general_first ? &candidates->general : &candidates->instance;
    if (*cursor == 0)
        return 0;
    const TargetLink *link = &candidates->index->links.items[*cursor];
    *cursor = link->next;
    return link->id;
}
