/* The heap, and caches of objects of one size. Nothing here sleeps, and a failure is a null pointer. */
#ifndef KERNEL_KMALLOC_H
#define KERNEL_KMALLOC_H

#include <stddef.h>

#define KMEM_ZERO 1U

/* A block is aligned to 16. */
void *kmalloc(size_t size, unsigned flags);
void *kzalloc(size_t size);
void kfree(void *block);

struct kmem_cache;

/* An `align` of 0 means 16. */
struct kmem_cache *kmem_cache_create(const char *name, size_t size, size_t align);
void kmem_cache_destroy(struct kmem_cache *cache);
void *kmem_cache_alloc(struct kmem_cache *cache, unsigned flags);
void kmem_cache_free(struct kmem_cache *cache, void *object);

#endif
