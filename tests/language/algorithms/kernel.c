// Gives kernel.cee each length at each alignment, at the end of an allocation.
#include "ceesafe/rt.h"

#include <stdio.h>
#include <stdlib.h>

void check_bytes(uint8_t *first, size_t length, uint32_t seed);

void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    (void)fprintf(stderr, "%s at %s:%u\n", ceesafe_panic_reason(kind), loc.file, (unsigned)loc.line);
    abort();
}

int main(void) {
    uint32_t seed = 0;
    for (size_t length = 1; length <= 70; length++) {
        for (size_t offset = 0; offset <= 8; offset++) {
            uint8_t *block = calloc(offset + length, 1);
            if (!block)
                return EXIT_FAILURE;
            check_bytes(block + offset, length, seed++);
            free(block);
        }
    }
    return puts("agreed") < 0;
}
