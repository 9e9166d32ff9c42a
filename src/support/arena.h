// Memory by lifetime: allocate from an arena, release it whole. A zeroed Arena is an empty one.
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include "support/base.h"

#include <stdarg.h>

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    char *next;         // What is left of the current chunk,
    size_t room;        // and its size.
    ArenaBlock *chunks; // Shared by small allocations, newest first.
    ArenaBlock *spare;  // Chunks that arena_reset kept.
    ArenaBlock *large;  // One allocation each, so that they can grow in place.
} Arena;

// Zeroed room for `count` elements, aligned for any type the compiler uses. Never null.
void *arena_alloc(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *elements, size_t count, size_t size);

// Moves `old_count` elements to room for `new_count`. The added room is not zeroed, and `old` is no longer valid.
void *arena_grow(Arena *arena, void *old, size_t old_count, size_t new_count, size_t size);

char *arena_text(Arena *arena, const char *bytes, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

// Ends every allocation but keeps the chunks, for an arena that is filled again for each function.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))

#endif
