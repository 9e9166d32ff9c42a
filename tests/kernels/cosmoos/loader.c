// Stands in for the kernel around unloading.cee, which is a shared object so that it can really be unmapped. Like the
// kernel, it keeps a list of the caches with their names. The argument is `clean`, `failing`, `late` or `leaking`.
#include <dlfcn.h>
#include <kernel/kmalloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ceesafe/rt.h"

struct kmem_cache {
    const char *name;
    size_t size;
    int objects;
};

static struct kmem_cache caches[4];
static int cache_count, block_count, status;

int status_to_give(void);

int status_to_give(void) {
    return status;
}

void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    (void)kind;
    (void)loc;
    abort();
}

void *kmalloc(size_t size, unsigned flags) {
    (void)flags;
    block_count++;
    return malloc(size);
}

void kfree(void *block) {
    block_count--;
    free(block);
}

struct kmem_cache *kmem_cache_create(const char *name, size_t size, size_t align) {
    (void)align;
    if (cache_count == 4)
        abort();
    caches[cache_count] = (struct kmem_cache){name, size, 0};
    return &caches[cache_count++];
}

void kmem_cache_destroy(struct kmem_cache *cache) {
    if (cache->objects != 0 || !cache->name)
        abort();
    cache->name = NULL;
}

void *kmem_cache_alloc(struct kmem_cache *cache, unsigned flags) {
    if (!cache->name)
        abort();
    cache->objects++;
    return kmalloc(cache->size, flags);
}

void kmem_cache_free(struct kmem_cache *cache, void *object) {
    cache->objects--;
    kfree(object);
}

static void list_caches(const char *when) {
    printf("%s:", when);
    for (int i = 0; i < cache_count; i++)
        if (caches[i].name)
            printf(" %s", caches[i].name);
    printf(" (%d blocks)\n", block_count);
}

#define CALL(result, name, parameters) (__extension__(result(*) parameters) dlsym(module, name))

int main(int count, char **arguments) {
    void *module = count == 2 ? dlopen("./m.so", RTLD_NOW) : NULL;
    if (!module)
        return EXIT_FAILURE;
    const bool is_late = strcmp(arguments[1], "late") == 0, is_leaking = strcmp(arguments[1], "leaking") == 0;
    status = strcmp(arguments[1], "failing") == 0 ? -5 : 0;
    if (CALL(int, "m_module_init", (void))() != status)
        abort();
    list_caches("started");
    void *kept = is_late || is_leaking ? CALL(void *, "keep", (void))() : NULL;
    if (status == 0)
        CALL(void, "m_module_shutdown", (void))();
    if (is_late)
        CALL(void, "release", (void *))(kept);
    if (CALL(bool, "can_allocate", (void))())
        puts("still usable");
    dlclose(module);
    list_caches("unloaded");
    return EXIT_SUCCESS;
}
