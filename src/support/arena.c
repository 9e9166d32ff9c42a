// Bump allocation from chunks, which are huge pages once the arena is large. Under AddressSanitizer every allocation is
// a block of its own, so that an overrun or a stale element pointer is caught.
#include "support/arena.h"

#include "support/pages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SEPARATE_BLOCKS
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define SEPARATE_BLOCKS
#endif

// A program of usual size fits in the small chunks. Clearing a huge page would cost it more than it saves.
enum { ALIGNMENT = 8, SMALL_CHUNK_BYTES = 256 * 1024, SMALL_CHUNKS = 10 };
#ifdef SEPARATE_BLOCKS
enum { LARGE_BYTES = 1 };
#else
enum { LARGE_BYTES = 32 * 1024 };
#endif

struct ArenaBlock {
    ArenaBlock *next;
    union {
        ArenaBlock *previous; // Of a large block.
        size_t older_count;   // Of a chunk: how many its arena had made before it.
    };
    char bytes[];
};

static size_t total_bytes(size_t count, size_t size) {
    const size_t limit = SIZE_MAX / 2;
    const bool surely_fits = (count | size) < (size_t)1 << (sizeof(size_t) * 4 - 1);
    if (!surely_fits && size != 0 && count > limit / size)
        out_of_memory();
    return count * size;
}

static ArenaBlock *checked(ArenaBlock *block) {
    if (!block)
        out_of_memory();
    return block;
}

static void *link_large(Arena *arena, ArenaBlock *block, size_t bytes) {
    if (bytes >= HUGE_PAGE_BYTES)
        pages_prefer_huge(block, sizeof *block + bytes);
    block->previous = NULL;
    block->next = arena->large;
    if (block->next)
        block->next->previous = block;
    arena->large = block;
    return block->bytes;
}

static void unlink_large(Arena *arena, const ArenaBlock *block) {
    if (block->next)
        block->next->previous = block->previous;
    if (block->previous)
        block->previous->next = block->next;
    else
        arena->large = block->next;
}

static size_t chunk_bytes(size_t older_count) {
    return older_count < SMALL_CHUNKS ? SMALL_CHUNK_BYTES : HUGE_PAGE_BYTES;
}

static ArenaBlock *make_chunk(size_t older_count) {
    const size_t bytes = chunk_bytes(older_count);
    ArenaBlock *chunk = checked(bytes == HUGE_PAGE_BYTES ? aligned_alloc(bytes, bytes) : malloc(bytes));
    if (bytes == HUGE_PAGE_BYTES)
        pages_prefer_huge(chunk, bytes);
    chunk->older_count = older_count;
    return chunk;
}

static void start_chunk(Arena *arena) {
    ArenaBlock *chunk = arena->spare;
    if (chunk)
        arena->spare = chunk->next;
    else
        chunk = make_chunk(arena->chunks ? arena->chunks->older_count + 1 : 0);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->room = chunk_bytes(chunk->older_count) - sizeof *chunk;
}

static void *take_large(Arena *arena, size_t bytes) {
    if (bytes < HUGE_PAGE_BYTES)
        return link_large(arena, checked(malloc(sizeof(ArenaBlock) + bytes)), bytes);
    const size_t pages = (sizeof(ArenaBlock) + bytes + HUGE_PAGE_BYTES - 1) / HUGE_PAGE_BYTES;
    return link_large(arena, checked(aligned_alloc(HUGE_PAGE_BYTES, pages * HUGE_PAGE_BYTES)), bytes);
}

// The room is a multiple of the alignment, so rounding up does not exceed it.
static inline void *bump(Arena *arena, size_t bytes) {
    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    void *memory = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return memory;
}

static NOINLINE void *take_slowly(Arena *arena, size_t bytes) {
    if (bytes >= LARGE_BYTES)
        return take_large(arena, bytes);
    start_chunk(arena);
    return bump(arena, bytes);
}

static inline void *take(Arena *arena, size_t bytes) {
    return bytes < LARGE_BYTES && bytes < arena->room ? bump(arena, bytes) : take_slowly(arena, bytes);
}

static NOINLINE void *take_zeroed(Arena *arena, size_t bytes) {
    return link_large(arena, checked(calloc(1, sizeof(ArenaBlock) + bytes)), bytes);
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    const size_t bytes = total_bytes(count, size);
    return bytes < LARGE_BYTES ? memset(take(arena, bytes), 0, bytes) : take_zeroed(arena, bytes);
}

void *arena_copy(Arena *arena, const void *elements, size_t count, size_t size) {
    const size_t bytes = total_bytes(count, size);
    void *memory = take(arena, bytes);
    return bytes ? memcpy(memory, elements, bytes) : memory;
}

static NOINLINE void *grow_large(Arena *arena, void *old, size_t new_bytes) {
    ArenaBlock *block = (ArenaBlock *)(void *)((char *)old - offsetof(ArenaBlock, bytes));
    unlink_large(arena, block);
    return link_large(arena, checked(realloc(block, sizeof(ArenaBlock) + new_bytes)), new_bytes);
}

void *arena_grow(Arena *arena, void *old, size_t old_count, size_t new_count, size_t size) {
    INVARIANT(new_count >= old_count);
    const size_t old_bytes = old_count * size;
    const size_t new_bytes = total_bytes(new_count, size);
    if (old_bytes == 0)
        return take(arena, new_bytes);
    return old_bytes >= LARGE_BYTES ? grow_large(arena, old, new_bytes)
                                    : memcpy(take(arena, new_bytes), old, old_bytes);
}

char *arena_text(Arena *arena, const char *bytes, size_t length) {
    char *text = take(arena, total_bytes(length, 1) + 1);
    if (length)
        memcpy(text, bytes, length);
    text[length] = '\0';
    return text;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    INVARIANT(length >= 0);
    char *text = take(arena, (size_t)length + 1);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

static void free_blocks(ArenaBlock *block) {
    while (block) {
        ArenaBlock *next = block->next;
        free(block);
        block = next;
    }
}

void arena_reset(Arena *arena) {
    free_blocks(arena->large);
    ArenaBlock *spare = arena->spare;
    while (arena->chunks) {
        ArenaBlock *chunk = arena->chunks;
        arena->chunks = chunk->next;
        chunk->next = spare;
        spare = chunk;
    }
    *arena = (Arena){.spare = spare};
}

void arena_free(Arena *arena) {
    arena_reset(arena);
    free_blocks(arena->spare);
    arena->spare = NULL;
}
