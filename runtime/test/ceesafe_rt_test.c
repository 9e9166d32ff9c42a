// What a test's process has beyond its program. `ceesafec test` sets CEESAFE_TEST to the test's number and that of the
// allocation that is to fail, and reads descriptor 3. The linker's --wrap puts this file in front of the heap, so no
// other program pays for the counting.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// What lib/core declares in its `extern "C"` block.
uint64_t ceesafe_test_begin(void);
void ceesafe_test_report(const uint8_t *bytes, size_t length);

enum { REPORT_DESCRIPTOR = 3, DECIMAL = 10 };

static uint64_t failing_allocation; // From 1.
static _Atomic uint64_t allocations;
static atomic_bool has_returned;

// Gives the test's number. Output is not held back, since the test may crash.
uint64_t ceesafe_test_begin(void) {
    char *text = getenv("CEESAFE_TEST");
    if (!text)
        abort();
    const uint64_t number = strtoull(text, &text, DECIMAL);
    failing_allocation = strtoull(text, NULL, DECIMAL);
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    return number;
}

static void send(const void *bytes, size_t length) {
    if (length != 0 && write(REPORT_DESCRIPTOR, bytes, length) < 0)
        abort();
}

void ceesafe_test_report(const uint8_t *bytes, size_t length) {
    has_returned = true;
    send(bytes, length);
}

// A '!' before the report says that the failure was met.
static bool may_allocate(void) {
    if (atomic_fetch_add_explicit(&allocations, 1, memory_order_relaxed) + 1 != failing_allocation)
        return true;
    send("!", 1);
    return false;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names.
#ifdef CEESAFE_TEST_KERNEL // The model finds leaks itself.

struct kmem_cache;
void *__real_kmalloc(size_t size, unsigned flags), *__wrap_kmalloc(size_t size, unsigned flags);
void *__real_kzalloc(size_t size), *__wrap_kzalloc(size_t size);
void *__real_kmem_cache_alloc(struct kmem_cache *cache, unsigned flags);
void *__wrap_kmem_cache_alloc(struct kmem_cache *cache, unsigned flags);

void *__wrap_kmalloc(size_t size, unsigned flags) {
    return may_allocate() ? __real_kmalloc(size, flags) : NULL;
}

void *__wrap_kzalloc(size_t size) {
    return may_allocate() ? __real_kzalloc(size) : NULL;
}

void *__wrap_kmem_cache_alloc(struct kmem_cache *cache, unsigned flags) {
    return may_allocate() ? __real_kmem_cache_alloc(cache, flags) : NULL;
}

#else

uint8_t *__real_ceesafe_heap_allocate(size_t size, size_t align);
uint8_t *__wrap_ceesafe_heap_allocate(size_t size, size_t align);
uint8_t *__real_ceesafe_heap_enlarge(uint8_t *block, size_t size);
uint8_t *__wrap_ceesafe_heap_enlarge(uint8_t *block, size_t size);
void __real_ceesafe_heap_free(uint8_t *block), __wrap_ceesafe_heap_free(uint8_t *block);

static atomic_size_t live_blocks;

uint8_t *__wrap_ceesafe_heap_allocate(size_t size, size_t align) {
    uint8_t *block = may_allocate() ? __real_ceesafe_heap_allocate(size, align) : NULL;
    atomic_fetch_add_explicit(&live_blocks, block != NULL, memory_order_relaxed);
    return block;
}

uint8_t *__wrap_ceesafe_heap_enlarge(uint8_t *block, size_t size) {
    uint8_t *larger = may_allocate() ? __real_ceesafe_heap_enlarge(block, size) : NULL;
    atomic_fetch_add_explicit(&live_blocks, larger && !block, memory_order_relaxed);
    return larger;
}

void __wrap_ceesafe_heap_free(uint8_t *block) {
    atomic_fetch_sub_explicit(&live_blocks, block != NULL, memory_order_relaxed);
    __real_ceesafe_heap_free(block);
}

__attribute__((__destructor__)) static void check_at_exit(void) {
    const size_t count = live_blocks;
    if (!has_returned || count == 0)
        return;
    (void)fprintf(stderr, "ceesafe: %zu block%s leaked\n", count, count == 1 ? " is" : "s are");
    _Exit(EXIT_FAILURE);
}

#endif
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
