/* Processors, atomic contexts and grace periods. Threads are dealt to the processors in turn, and a thread holds its
 * processor's mutex while it is in an atomic context. So a grace period is taking each of those mutexes once. */
#include "ceesafe_model.h"

#include <stdatomic.h>

#include "arch/cpu.h"
#include "arch/irq.h"
#include "kernel/model.h"
#include "kernel/percpu.h"
#include "kernel/quiesce.h"

enum { CPU_COUNT = 64 };

static pthread_mutex_t cpus[CPU_COUNT];
static pthread_once_t cpus_started = PTHREAD_ONCE_INIT;
static atomic_uint threads_dealt;

static void start_cpus(void) {
    for (unsigned i = 0; i < CPU_COUNT; i++)
        pthread_mutex_init(&cpus[i], NULL);
}

static pthread_mutex_t *cpu_mutex(unsigned cpu) {
    pthread_once(&cpus_started, start_cpus);
    return &cpus[cpu];
}

struct thread *ceesafe_model_thread(void) {
    static _Thread_local struct thread self = {.blocking = PTHREAD_MUTEX_INITIALIZER,
                                               .woken = PTHREAD_COND_INITIALIZER};
    return &self;
}

unsigned arch_cpu_id(void) {
    struct thread *self = ceesafe_model_thread();
    if (self->cpu_plus_one == 0)
        self->cpu_plus_one = atomic_fetch_add_explicit(&threads_dealt, 1, memory_order_relaxed) % CPU_COUNT + 1;
    return self->cpu_plus_one - 1;
}

/* Atomic contexts. */

static bool is_atomic(const struct thread *self) {
    return self->preemption_depth != 0 || self->masks_interrupts;
}

static void change_context(unsigned preemption_depth, bool masks_interrupts) {
    struct thread *self = ceesafe_model_thread();
    const bool was_atomic = is_atomic(self);
    self->preemption_depth = preemption_depth;
    self->masks_interrupts = masks_interrupts;
    if (is_atomic(self) && !was_atomic)
        pthread_mutex_lock(cpu_mutex(arch_cpu_id()));
    else if (was_atomic && !is_atomic(self))
        pthread_mutex_unlock(cpu_mutex(arch_cpu_id()));
}

void ceesafe_model_may_sleep(const char *operation) {
    const struct thread *self = ceesafe_model_thread();
    if (is_atomic(self))
        ceesafe_model_fail("%s sleeps %s", operation,
                           self->spin_locks_held != 0 ? "under a spin lock"
                           : self->masks_interrupts   ? "with interrupts masked"
                                                      : "with preemption disabled");
}

void preempt_disable(void) {
    const struct thread *self = ceesafe_model_thread();
    change_context(self->preemption_depth + 1, self->masks_interrupts);
}

void preempt_enable(void) {
    const struct thread *self = ceesafe_model_thread();
    if (self->preemption_depth <= self->spin_locks_held)
        ceesafe_model_fail("preempt_enable has no preempt_disable to undo");
    change_context(self->preemption_depth - 1, self->masks_interrupts);
}

arch_irq_state_t arch_irq_save(void) {
    const struct thread *self = ceesafe_model_thread();
    const arch_irq_state_t saved = self->masks_interrupts;
    change_context(self->preemption_depth, true);
    return saved;
}

void arch_irq_restore(arch_irq_state_t saved) {
    const struct thread *self = ceesafe_model_thread();
    if (!self->masks_interrupts)
        ceesafe_model_fail("interrupts are restored twice, or not in the reverse order of their saving");
    change_context(self->preemption_depth, saved != 0);
}

/* Grace periods. */

void synchronize_quiesce(void) {
    ceesafe_model_may_sleep("synchronize_quiesce");
    for (unsigned i = 0; i < CPU_COUNT; i++) {
        pthread_mutex_lock(cpu_mutex(i));
        pthread_mutex_unlock(cpu_mutex(i));
    }
}

/* The worker thread lasts only while there are callbacks. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t is_idle;
    struct quiesce_head *first, **end;
    pthread_t worker;
    enum { WORKER_NONE, WORKER_RUNNING, WORKER_ENDED } state;
} deferred = {.lock = PTHREAD_MUTEX_INITIALIZER, .is_idle = PTHREAD_COND_INITIALIZER, .end = &deferred.first};

static struct quiesce_head *take_batch(void) {
    pthread_mutex_lock(&deferred.lock);
    struct quiesce_head *batch = deferred.first;
    deferred.first = NULL;
    deferred.end = &deferred.first;
    if (!batch) {
        deferred.state = WORKER_ENDED;
        pthread_cond_broadcast(&deferred.is_idle);
    }
    pthread_mutex_unlock(&deferred.lock);
    return batch;
}

static void *run_callbacks(void *unused) {
    for (struct quiesce_head *batch = take_batch(); batch; batch = take_batch()) {
        synchronize_quiesce();
        while (batch) {
            struct quiesce_head *head = batch;
            const struct quiesce_head entry = *head;
            *head = (struct quiesce_head){0};
            batch = entry.next;
            entry.callback(head);
        }
    }
    return unused;
}

static void join_ended_worker(void) {
    if (deferred.state != WORKER_ENDED)
        return;
    pthread_join(deferred.worker, NULL);
    deferred.state = WORKER_NONE;
}

void call_quiesce(struct quiesce_head *head, void (*callback)(struct quiesce_head *head)) {
    if (head->callback)
        ceesafe_model_fail("call_quiesce is given a head that is queued already, or was not zeroed");
    *head = (struct quiesce_head){.callback = callback};
    pthread_mutex_lock(&deferred.lock);
    *deferred.end = head;
    deferred.end = &head->next;
    join_ended_worker();
    if (deferred.state == WORKER_NONE && pthread_create(&deferred.worker, NULL, run_callbacks, NULL) != 0)
        ceesafe_model_fail("cannot start a thread");
    deferred.state = WORKER_RUNNING;
    pthread_mutex_unlock(&deferred.lock);
}

void cosmo_model_settle(void) {
    ceesafe_model_may_sleep("cosmo_model_settle");
    pthread_mutex_lock(&deferred.lock);
    while (deferred.state == WORKER_RUNNING)
        pthread_cond_wait(&deferred.is_idle, &deferred.lock);
    join_ended_worker();
    pthread_mutex_unlock(&deferred.lock);
}
