/* A model of CosmoOS over pthreads (spec/kernel.md). It aborts where the kernel's rules are broken. Each file includes
 * this first. Being a kernel, the model has global state. */
#ifndef CEESAFE_MODEL_H
#define CEESAFE_MODEL_H

#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include <pthread.h>
#include <stdbool.h>

struct thread {
    unsigned cpu_plus_one; /* 0 until it needs one. */
    unsigned preemption_depth, spin_locks_held;
    bool masks_interrupts;

    pthread_mutex_t blocking; /* Guards is_blocked. */
    pthread_cond_t woken;
    bool is_blocked;
};

struct thread *ceesafe_model_thread(void);

/* Aborts, naming `operation`, if this thread is in an atomic context. */
void ceesafe_model_may_sleep(const char *operation);

__attribute__((__format__(__printf__, 1, 2))) _Noreturn void ceesafe_model_fail(const char *format, ...);

#endif
