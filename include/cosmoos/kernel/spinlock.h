/* Spin locks. Their holder cannot be preempted, and must not sleep. */
#ifndef KERNEL_SPINLOCK_H
#define KERNEL_SPINLOCK_H

#include "../arch/irq.h"
#include "private.h"

struct thread;
typedef struct spinlock spinlock_t;

#if COSMO_MODEL_LAYOUTS
struct spinlock {
    struct thread *holder;
    const char *name;
};

#define SPINLOCK_INIT(text) {.name = (text)}
#endif

void spinlock_init(spinlock_t *lock, const char *name);
void spin_lock(spinlock_t *lock);
void spin_unlock(spinlock_t *lock);
arch_irq_state_t spin_lock_irqsave(spinlock_t *lock);
void spin_unlock_irqrestore(spinlock_t *lock, arch_irq_state_t saved);

#endif
