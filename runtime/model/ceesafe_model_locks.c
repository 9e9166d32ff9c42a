/* Spin locks, mutexes and wait queues. A lock is the address of its holder, changed with acquire and release and nothing
 * stronger, so ThreadSanitizer sees no more order than the kernel's locks give. */
#include "ceesafe_model.h"

#include <errno.h>
#include <limits.h>
#include <time.h>

#include "kernel/mutex.h"
#include "kernel/percpu.h"
#include "kernel/sched.h"
#include "kernel/wait.h"

enum { NANOSECONDS = 1000 * 1000 * 1000, RETRY_NANOSECONDS = 10 * 1000 };

static void pause_for(uint64_t duration) {
    struct timespec left = {(time_t)(duration / NANOSECONDS), (long)(duration % NANOSECONDS)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

static const char *shown(const char *name) {
    return name ? name : "(no name)";
}

static bool is_mine(struct thread **holder) {
    return __atomic_load_n(holder, __ATOMIC_RELAXED) == ceesafe_model_thread();
}

static bool try_acquire(struct thread **holder) {
    struct thread *nobody = NULL;
    return __atomic_compare_exchange_n(holder, &nobody, ceesafe_model_thread(), false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
}

/* The host may preempt the holder, so even a spin lock's waiter gives way. */
static void acquire(struct thread **holder, const char *name) {
    if (is_mine(holder))
        ceesafe_model_fail("'%s' is locked again by its holder", shown(name));
    while (!try_acquire(holder))
        pause_for(RETRY_NANOSECONDS);
}

static void release(struct thread **holder, const char *name) {
    if (!is_mine(holder))
        ceesafe_model_fail("'%s' is unlocked by a thread that does not hold it", shown(name));
    __atomic_store_n(holder, NULL, __ATOMIC_RELEASE);
}

/* Spin locks. */

void spinlock_init(spinlock_t *lock, const char *name) {
    *lock = (spinlock_t)SPINLOCK_INIT(name);
}

void spin_lock(spinlock_t *lock) {
    preempt_disable();
    acquire(&lock->holder, lock->name);
    ceesafe_model_thread()->spin_locks_held++;
}

void spin_unlock(spinlock_t *lock) {
    release(&lock->holder, lock->name);
    ceesafe_model_thread()->spin_locks_held--;
    preempt_enable();
}

arch_irq_state_t spin_lock_irqsave(spinlock_t *lock) {
    const arch_irq_state_t saved = arch_irq_save();
    spin_lock(lock);
    return saved;
}

void spin_unlock_irqrestore(spinlock_t *lock, arch_irq_state_t saved) {
    spin_unlock(lock);
    arch_irq_restore(saved);
}

/* Mutexes. */

static struct thread **holder_of(struct mutex *lock) {
    if (lock->self != lock)
        ceesafe_model_fail("a mutex is used that was not initialised, or has moved since");
    return &lock->holder;
}

void mutex_init(struct mutex *lock, const char *name) {
    *lock = (struct mutex)MUTEX_INIT_AT(lock, name);
}

void mutex_lock(struct mutex *lock) {
    ceesafe_model_may_sleep("mutex_lock");
    acquire(holder_of(lock), lock->name);
}

bool mutex_trylock(struct mutex *lock) {
    return try_acquire(holder_of(lock));
}

void mutex_unlock(struct mutex *lock) {
    release(holder_of(lock), lock->name);
}

/* Waiting. */

/* Gives what it was before. */
static bool set_blocked(struct thread *thread, bool is_blocked) {
    pthread_mutex_lock(&thread->blocking);
    const bool was_blocked = thread->is_blocked;
    thread->is_blocked = is_blocked;
    pthread_cond_signal(&thread->woken);
    pthread_mutex_unlock(&thread->blocking);
    return was_blocked;
}

void sched_block_current(void) {
    ceesafe_model_may_sleep("sched_block_current");
    struct thread *self = ceesafe_model_thread();
    pthread_mutex_lock(&self->blocking);
    while (self->is_blocked)
        pthread_cond_wait(&self->woken, &self->blocking);
    pthread_mutex_unlock(&self->blocking);
}

void thread_sleep_ns(uint64_t duration) {
    ceesafe_model_may_sleep("thread_sleep_ns");
    pause_for(duration);
}

void waitqueue_init(struct waitqueue *queue, const char *name) {
    spinlock_init(&queue->lock, name);
    list_init(&queue->waiters);
}

void wait_entry_init(struct wait_entry *entry) {
    list_init(&entry->link);
    entry->thread = NULL;
}

static arch_irq_state_t lock_queue(struct waitqueue *queue) {
    const arch_irq_state_t saved = spin_lock_irqsave(&queue->lock);
    if (!queue->waiters.next)
        ceesafe_model_fail("a wait queue is used that was not initialised");
    return saved;
}

bool waitqueue_empty(struct waitqueue *queue) {
    const arch_irq_state_t saved = lock_queue(queue);
    const bool is_empty = list_empty(&queue->waiters);
    spin_unlock_irqrestore(&queue->lock, saved);
    return is_empty;
}

void waitqueue_prepare(struct waitqueue *queue, struct wait_entry *entry) {
    ceesafe_model_may_sleep("waitqueue_prepare");
    const arch_irq_state_t saved = lock_queue(queue);
    entry->thread = ceesafe_model_thread();
    if (list_empty(&entry->link))
        list_push_back(&queue->waiters, &entry->link);
    set_blocked(entry->thread, true);
    spin_unlock_irqrestore(&queue->lock, saved);
}

void waitqueue_finish(struct waitqueue *queue, struct wait_entry *entry) {
    const arch_irq_state_t saved = lock_queue(queue);
    list_remove(&entry->link);
    set_blocked(ceesafe_model_thread(), false);
    spin_unlock_irqrestore(&queue->lock, saved);
}

/* An entry starts with its link. */
static unsigned wake(struct waitqueue *queue, unsigned most) {
    const arch_irq_state_t saved = lock_queue(queue);
    unsigned woken = 0;
    for (struct list_node *link = queue->waiters.next; link != &queue->waiters && woken < most; link = link->next)
        woken += set_blocked(((struct wait_entry *)link)->thread, false);
    spin_unlock_irqrestore(&queue->lock, saved);
    return woken;
}

unsigned waitqueue_wake_one(struct waitqueue *queue) {
    return wake(queue, 1);
}

unsigned waitqueue_wake_all(struct waitqueue *queue) {
    return wake(queue, UINT_MAX);
}
