/* The heap, caches and counted objects. Every block is one of the C library's, with nothing around it, so that
 * AddressSanitizer knows its exact bounds and lifetime. The counts are relaxed, and order nothing between threads. */
#include "ceesafe_model.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/kmalloc.h"
#include "kernel/model.h"
#include "kernel/object.h"

enum { LEAST_ALIGNMENT = 16, POISON = 0xA5 };

static atomic_size_t live_blocks;
static _Atomic uint64_t allowance = UINT64_MAX;

void cosmo_model_fail_after(uint64_t count) {
    atomic_store_explicit(&allowance, count, memory_order_relaxed);
}

size_t cosmo_model_live_blocks(void) {
    return atomic_load_explicit(&live_blocks, memory_order_relaxed);
}

static bool take_allowance(void) {
    uint64_t left = atomic_load_explicit(&allowance, memory_order_relaxed);
    while (left != 0 && left != UINT64_MAX &&
           !atomic_compare_exchange_weak_explicit(&allowance, &left, left - 1, memory_order_relaxed,
                                                  memory_order_relaxed))
        continue;
    return left != 0;
}

static void *allocate(size_t size, size_t align, unsigned flags) {
    void *block = NULL;
    if (size == 0 || size > INT32_MAX || !take_allowance() || posix_memalign(&block, align, size) != 0)
        return NULL;
    atomic_fetch_add_explicit(&live_blocks, 1, memory_order_relaxed);
    return memset(block, flags & KMEM_ZERO ? 0 : POISON, size);
}

void *kmalloc(size_t size, unsigned flags) {
    return allocate(size, LEAST_ALIGNMENT, flags);
}

void *kzalloc(size_t size) {
    return kmalloc(size, KMEM_ZERO);
}

void kfree(void *block) {
    if (!block)
        return;
    free(block);
    if (atomic_fetch_sub_explicit(&live_blocks, 1, memory_order_relaxed) == 0)
        ceesafe_model_fail("more blocks are freed than were allocated");
}

/* After the program's own `atexit` functions, and before a sanitizer's report. */
__attribute__((__destructor__)) static void check_at_exit(void) {
    const struct thread *self = ceesafe_model_thread();
    if (self->preemption_depth != 0 || self->masks_interrupts)
        ceesafe_model_fail("the program ends in an atomic context");
    cosmo_model_settle();
    const size_t count = cosmo_model_live_blocks();
    if (count != 0)
        ceesafe_model_fail("%zu block%s leaked", count, count == 1 ? " is" : "s are");
}

/* Caches. One that is never destroyed is no leak, but an object in it is. */

struct kmem_cache {
    const char *name;
    size_t size, align;
    atomic_size_t live_objects;
};

struct kmem_cache *kmem_cache_create(const char *name, size_t size, size_t align) {
    if (size == 0 || (align & (align - 1)) != 0)
        ceesafe_model_fail("the cache '%s' cannot have size %zu and alignment %zu", name, size, align);
    struct kmem_cache *cache = take_allowance() ? malloc(sizeof *cache) : NULL;
    if (cache)
        *cache = (struct kmem_cache){name, size, align > LEAST_ALIGNMENT ? align : LEAST_ALIGNMENT, 0};
    return cache;
}

void kmem_cache_destroy(struct kmem_cache *cache) {
    if (atomic_load_explicit(&cache->live_objects, memory_order_relaxed) != 0)
        ceesafe_model_fail("the cache '%s' is destroyed with objects in use", cache->name);
    free(cache);
}

void *kmem_cache_alloc(struct kmem_cache *cache, unsigned flags) {
    void *object = allocate(cache->size, cache->align, flags);
    atomic_fetch_add_explicit(&cache->live_objects, object != NULL, memory_order_relaxed);
    return object;
}

void kmem_cache_free(struct kmem_cache *cache, void *object) {
    if (object && atomic_fetch_sub_explicit(&cache->live_objects, 1, memory_order_relaxed) == 0)
        ceesafe_model_fail("the cache '%s' is given back an object that is not its own", cache->name);
    kfree(object);
}

/* Counted objects. */

void kobject_init(struct kobject *object, const struct kobject_type *type) {
    if (!type || !type->release)
        ceesafe_model_fail("kobject_init is given no release function");
    *object = (struct kobject){.type = type, .references = 1};
}

uint32_t kobject_refcount(const struct kobject *object) {
    return __atomic_load_n(&object->references, __ATOMIC_RELAXED);
}

bool kobject_tryget(struct kobject *object) {
    uint32_t count = kobject_refcount(object);
    while (count != 0 &&
           !__atomic_compare_exchange_n(&object->references, &count, count + 1, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
    return count != 0;
}

void kobject_get(struct kobject *object) {
    if (!kobject_tryget(object))
        ceesafe_model_fail("kobject_get is given an object that has been released");
}

void kobject_put(struct kobject *object) {
    const uint32_t count = __atomic_fetch_sub(&object->references, 1, __ATOMIC_ACQ_REL);
    if (count == 0)
        ceesafe_model_fail("kobject_put is given an object that has been released");
    if (count == 1)
        object->type->release(object);
}
