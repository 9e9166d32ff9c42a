#include "ceesafe/rt.h"
#include "ceesafe_exports.h"

#include <stdio.h>
#include <stdlib.h>

uint8_t *heap_take(size_t size, size_t align);
void heap_give(uint8_t *block, size_t size, size_t align);

static size_t owed;

uint8_t *heap_take(size_t size, size_t align) {
    uint8_t *block = malloc(size);
    owed += block ? size * size * align : 0;
    return block;
}

void heap_give(uint8_t *block, size_t size, size_t align) {
    owed -= size * size * align;
    free(block);
}

_Noreturn void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    (void)kind;
    (void)loc;
    abort();
}

int main(void) {
    const bool are_right = names_are_right();
    printf("%d %zu\n", are_right, owed);
    return owed != 0;
}
