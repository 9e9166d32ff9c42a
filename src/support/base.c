// The two ways the compiler gives up.
#include "support/base.h"

#include <stdio.h>
#include <stdlib.h>

_Noreturn void internal_error(const char *file, int line, const char *what) {
    (void)fprintf(stderr,
                  "ceesafec: internal error at %s:%d: %s\n"
                  "This is a fault in the compiler. Please report it with the command line, the source files and the "
                  "output of 'ceesafec --version'.\n",
                  file, line, what);
    exit(EXIT_INTERNAL);
}

_Noreturn void out_of_memory(void) {
    (void)fputs("ceesafec: error: out of memory\n", stderr);
    exit(EXIT_ENVIRONMENT);
}
