#include "ceesafe_exports.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 3 };

void tally_on_threads(struct Tally *tally);

static void *work(void *argument) {
    struct Tally *tally = argument;
    tally_count(tally, &tally->plain);
    return NULL;
}

void tally_on_threads(struct Tally *tally) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, work, tally) != 0)
            abort();
    __atomic_fetch_add(&tally->added, 7, __ATOMIC_RELAXED);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}
