/* Objects whose references are counted. */
#ifndef KERNEL_OBJECT_H
#define KERNEL_OBJECT_H

#include <stdbool.h>
#include <stdint.h>

#include "private.h"

struct kobject;
struct kobject_type;

#if COSMO_MODEL_LAYOUTS
struct kobject_type {
    const char *name;
    void (*release)(struct kobject *object);
    uint32_t flags;
};

struct kobject {
    const struct kobject_type *type;
    uint32_t references;
};
#endif

/* An object starts with one reference, and is released when it has none. */
void kobject_init(struct kobject *object, const struct kobject_type *type);
void kobject_get(struct kobject *object);
bool kobject_tryget(struct kobject *object);
void kobject_put(struct kobject *object);
uint32_t kobject_refcount(const struct kobject *object);

#endif
