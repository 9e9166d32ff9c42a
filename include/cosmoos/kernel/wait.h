/* Queues of threads that wait for a condition. */
#ifndef KERNEL_WAIT_H
#define KERNEL_WAIT_H

#include <stdint.h>

#include "list.h"
#include "spinlock.h"

struct wait_entry;
struct waitqueue;

#if COSMO_MODEL_LAYOUTS
struct wait_entry {
    struct list_node link;
    struct thread *thread;
};

struct waitqueue {
    spinlock_t lock;
    struct list_node waiters;
};
#endif

void waitqueue_init(struct waitqueue *queue, const char *name);
bool waitqueue_empty(struct waitqueue *queue);

/* A waiter prepares before each test of its condition, calls sched_block_current while that fails, and finishes. */
COSMO_PRIVATE_INLINE void wait_entry_init(struct wait_entry *entry);
void waitqueue_prepare(struct waitqueue *queue, struct wait_entry *entry);
void waitqueue_finish(struct waitqueue *queue, struct wait_entry *entry);

/* Each gives the number of threads woken. */
unsigned waitqueue_wake_one(struct waitqueue *queue);
unsigned waitqueue_wake_all(struct waitqueue *queue);

void thread_sleep_ns(uint64_t duration);

#endif
