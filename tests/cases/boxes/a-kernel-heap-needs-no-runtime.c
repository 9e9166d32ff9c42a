#include "ceesafe/rt.h"
#include "ceesafe_exports.h"

#include <stdio.h>
#include <stdlib.h>

uint8_t *pool_take(size_t size, size_t align);
void pool_give(uint8_t *block, size_t size);

static int blocks;

uint8_t *pool_take(size_t size, size_t align) {
    if (blocks == 3 || align > 8)
        return NULL;
    blocks++;
    return malloc(size);
}

void pool_give(uint8_t *block, size_t size) {
    blocks -= size == 4096 + sizeof(void *);
    free(block);
}

_Noreturn void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    (void)kind;
    (void)loc;
    abort();
}

int main(void) {
    const unsigned total = fill_pool();
    printf("%u %d\n", total, blocks);
    return 0;
}
