// Threads and locks over POSIX threads, for the programs that use them. A handle is an address that only this file
// follows, and is null where there was no room for one.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

#include "ceesafe/rt.h"

#include <pthread.h>
#include <stdlib.h>

// What lib/std declares in its `extern "C"` blocks.
void *ceesafe_thread_start(void (*entry)(void *), void *argument);
void ceesafe_thread_join(void *handle);
void *ceesafe_thread_lock_create(void);
void ceesafe_thread_lock_destroy(void *handle);
bool ceesafe_thread_lock(void *handle, bool waits);
void ceesafe_thread_unlock(void *handle);
void ceesafe_thread_lock_once(bool takes);

uint8_t *ceesafe_heap_allocate(size_t size, size_t align);
void ceesafe_heap_free(uint8_t *block);

typedef struct {
    pthread_t id;
    void (*entry)(void *);
    void *argument;
} Thread;

static void *run_thread(void *handle) {
    const Thread *thread = handle;
    thread->entry(thread->argument);
    return NULL;
}

void *ceesafe_thread_start(void (*entry)(void *), void *argument) {
    Thread *thread = (void *)ceesafe_heap_allocate(sizeof(Thread), _Alignof(Thread));
    if (!thread)
        return NULL;
    *thread = (Thread){.entry = entry, .argument = argument};
    if (pthread_create(&thread->id, NULL, run_thread, thread) == 0)
        return thread;
    ceesafe_heap_free((uint8_t *)thread);
    return NULL;
}

// Waits for the thread, and ends the handle. Only unsafe code can make this fail, by having a thread wait for itself.
void ceesafe_thread_join(void *handle) {
    const Thread *thread = handle;
    if (pthread_join(thread->id, NULL) != 0)
        abort();
    ceesafe_heap_free(handle);
}

// With error checking, so that locking twice is defined.
static bool init_lock(pthread_mutex_t *lock) {
    pthread_mutexattr_t attributes;
    if (pthread_mutexattr_init(&attributes) != 0)
        return false;
    const bool is_ready = pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK) == 0 &&
                          pthread_mutex_init(lock, &attributes) == 0;
    (void)pthread_mutexattr_destroy(&attributes);
    return is_ready;
}

void *ceesafe_thread_lock_create(void) {
    pthread_mutex_t *lock = (void *)ceesafe_heap_allocate(sizeof(pthread_mutex_t), _Alignof(pthread_mutex_t));
    if (lock && init_lock(lock))
        return lock;
    ceesafe_heap_free((uint8_t *)lock);
    return NULL;
}

// A lock whose guard was leaked is still held, and may not be destroyed: it is leaked too.
void ceesafe_thread_lock_destroy(void *handle) {
    if (!ceesafe_thread_lock(handle, false))
        return;
    ceesafe_thread_unlock(handle);
    (void)pthread_mutex_destroy(handle);
    ceesafe_heap_free(handle);
}

// False if this thread holds the lock or, unless it `waits`, if any does.
bool ceesafe_thread_lock(void *handle, bool waits) {
    return (waits ? pthread_mutex_lock(handle) : pthread_mutex_trylock(handle)) == 0;
}

void ceesafe_thread_unlock(void *handle) {
    (void)pthread_mutex_unlock(handle);
}

// Takes or gives back the one lock that initialisers run under. Its holder may take it again.
void ceesafe_thread_lock_once(bool takes) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static _Thread_local size_t depth;
    if (takes && depth++ == 0)
        (void)pthread_mutex_lock(&lock);
    if (!takes && --depth == 0)
        (void)pthread_mutex_unlock(&lock);
}
