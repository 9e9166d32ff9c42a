// Members by name and impls by interface, filed under their targets. A target such as `Wrap<u8>` matches one type only,
// so it is filed apart: a look-up for another instance of `Wrap` never meets it.
#ifndef TYPES_TARGET_INDEX_H
#define TYPES_TARGET_INDEX_H

#include "support/map.h"
#include "support/vec.h"
#include "types/type.h"

// A type without its arguments: one for each ADT, one for all integers (an integer type parameter among them), one for
// both slice views, one for both raw pointers, one for StringView, one for `bool`, and so on.
DEFINE_ID(TypeHead);

TypeHead type_head(const Program *program, TypeId type);

typedef struct {
    uint32_t id;
    uint32_t next;
    uint32_t last; // Of the list that starts here.
} TargetLink;

// Each map leads from a key and a head, or a key and a type, to a list of links.
typedef struct {
    VEC(TargetLink) links;
    Map general, instances_by_head, instances_by_type;
} TargetIndex;

// `id` is not zero, and is greater than those added before.
void target_index_add(Program *program, TargetIndex *index, uint32_t key, TypeId target, uint32_t id);

typedef struct {
    const TargetIndex *index;
    uint32_t general, instance; // Links.
} Candidates;

// Those whose targets may match the type, whose own type parameters stand for nothing else.
Candidates candidates_for_type(const Program *program, const TargetIndex *index, uint32_t key, TypeId type);

// Those whose targets have the type's head.
Candidates candidates_for_head(const Program *program, const TargetIndex *index, uint32_t key, TypeId type);

// Ids come in the order they were added, and then zero.
uint32_t candidates_next(Candidates *candidates);

#endif
