#ifndef ANCHOR_H
#define ANCHOR_H

#include <stdint.h>

struct anchor {
    struct anchor *self;
    uint32_t uses;
};

#endif
