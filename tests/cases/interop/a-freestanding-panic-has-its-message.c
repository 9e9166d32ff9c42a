#include "ceesafe/rt.h"

#include <setjmp.h>
#include <stdio.h>

uint8_t fail(uint8_t step);

static jmp_buf next;

void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    printf("%u: %s\n", loc.line, ceesafe_panic_text(kind, loc));
    longjmp(next, 1);
}

int main(void) {
    for (volatile uint8_t step = 1; step <= 5; step++)
        if (setjmp(next) == 0)
            fail(step);
    return 0;
}
