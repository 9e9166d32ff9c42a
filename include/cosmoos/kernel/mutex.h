/* Locks that sleep. One points into itself, so it never moves. */
#ifndef KERNEL_MUTEX_H
#define KERNEL_MUTEX_H

#include <stdbool.h>

#include "private.h"

struct mutex;
struct thread;

#if COSMO_MODEL_LAYOUTS
struct mutex {
    struct thread *holder;
    const char *name;
    const struct mutex *self;
};

#define MUTEX_INIT_AT(place, text) {.name = (text), .self = (place)}
#endif

void mutex_init(struct mutex *lock, const char *name);
void mutex_lock(struct mutex *lock);
bool mutex_trylock(struct mutex *lock);
void mutex_unlock(struct mutex *lock);

#endif
