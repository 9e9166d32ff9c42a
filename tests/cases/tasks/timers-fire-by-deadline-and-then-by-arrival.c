#include "ceesafe/rt.h"

#include <stdio.h>
#include <stdlib.h>

uint8_t *block_take(size_t size);
void block_give(uint8_t *block);
uint32_t run_crowd(void);

static uint64_t clock_ms;

uint8_t *block_take(size_t size) {
    return malloc(size);
}

void block_give(uint8_t *block) {
    free(block);
}

uint64_t ceesafe_env_now_ms(void) {
    return clock_ms;
}

void ceesafe_env_idle(void *executor, uint64_t deadline_ms) {
    (void)executor;
    clock_ms = deadline_ms;
}

void ceesafe_env_wake(void *executor) {
    (void)executor;
    abort();
}

void **ceesafe_env_slot(void) {
    static void *slot;
    return &slot;
}

void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    fprintf(stderr, "%s at line %u\n", ceesafe_panic_reason(kind), (unsigned)loc.line);
    abort();
}

int main(void) {
    const unsigned counts = run_crowd();
    printf("%u woke in order, %u timed out\n", counts / 1000, counts % 1000);
    return 0;
}
