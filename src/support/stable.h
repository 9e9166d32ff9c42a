// A table that grows by pages, so that its elements never move and may be filled in where they stay. A zeroed one is
// empty. The macros evaluate their arguments more than once.
#ifndef SUPPORT_STABLE_H
#define SUPPORT_STABLE_H

#include "support/vec.h"

enum { STABLE_PAGE = 128 }; // Elements.

#define STABLE(Type)       \
    struct {               \
        VEC(Type *) pages; \
        uint32_t count;    \
    }

#define STABLE_AT(table, index) (&(table)->pages.items[(index) / STABLE_PAGE][(index) % STABLE_PAGE])
#define STABLE_LAST(table) STABLE_AT((table), (table)->count - 1)

// Adds a zeroed element, and gives its address.
#define STABLE_ADD(arena, table)                                                                                \
    ((table)->count % STABLE_PAGE == 0                                                                          \
         ? VEC_PUSH((arena), &(table)->pages, arena_alloc((arena), STABLE_PAGE, sizeof **(table)->pages.items)) \
         : (void)0,                                                                                             \
     &VEC_LAST(&(table)->pages)[(table)->count++ % STABLE_PAGE])

// As FOR_EACH, for a table that is not empty.
#define FOR_EACH_STABLE(Type, name, table)                                                                    \
    for (Type *name = (table).pages.items[0], *const *name##_page = (Type *const *)(table).pages.items; name; \
         name = name == STABLE_LAST(&(table))            ? NULL                                               \
                : name + 1 == *name##_page + STABLE_PAGE ? *++name##_page                                     \
                                                         : name + 1)

#endif
