// `errno` is a macro over a reserved name, which a program cannot import.
#ifndef LAST_ERROR_H
#define LAST_ERROR_H

#include <errno.h>

static inline int last_error(void) {
    return errno;
}

#endif
