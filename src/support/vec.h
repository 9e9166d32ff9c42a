// Typed arrays in an arena. A VEC grows, so no element pointer is held across a push; a LIST is finished.
// Both are empty when zeroed. The macros evaluate their vector argument more than once.
#ifndef SUPPORT_VEC_H
#define SUPPORT_VEC_H

#include "support/arena.h"

#define VEC(Type)                 \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

#define LIST(Type)      \
    struct {            \
        Type *items;    \
        uint32_t count; \
    }

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t size);

// Clang's analyzer cannot tell that a vector with room has storage.
#ifdef __clang_analyzer__
#define VEC_HAS_STORAGE(vec) INVARIANT((vec)->items)
#else
#define VEC_HAS_STORAGE(vec) ((void)0)
#endif

#define VEC_RESERVE(arena, vec, wanted)                                                                             \
    ((size_t)(wanted) > (vec)->capacity                                                                             \
         ? (void)((vec)->items = vec_grow((arena), (vec)->items, &(vec)->capacity, (wanted), sizeof *(vec)->items)) \
         : (void)0)

// For one more element.
#define VEC_MAKE_ROOM(arena, vec)                                                                      \
    ((vec)->count < (vec)->capacity ? (void)0 : VEC_RESERVE((arena), (vec), (size_t)(vec)->count + 1), \
     VEC_HAS_STORAGE(vec))

// The value is computed after the vector has grown, and must not itself push to that vector.
#define VEC_PUSH(arena, vec, ...) \
    (VEC_MAKE_ROOM((arena), (vec)), (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)

// Adds an element that is not yet initialised, and gives its address.
#define VEC_ADD(arena, vec) (VEC_MAKE_ROOM((arena), (vec)), &(vec)->items[(vec)->count++])

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])
#define VEC_POP(vec) ((vec)->items[--(vec)->count])

// Gives a LIST `wanted` zeroed elements.
#define LIST_ALLOC(arena, list, wanted) \
    ((list)->count = (wanted), (void)((list)->items = arena_alloc((arena), (list)->count, sizeof *(list)->items)))

// Visits a VEC or LIST that does not grow meanwhile; `name` points to each element in turn.
#define FOR_EACH(Type, name, array) \
    for (Type *name = (array).items, *name##_end = name ? name + (array).count : name; name != name##_end; name++)

#endif
