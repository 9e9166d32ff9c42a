#ifndef C_INTEGERS_H
#define C_INTEGERS_H

#include <stdint.h>

#define MINUS_ONE (-1)
#define ALL_32 0xFFFFFFFFu
#define ALL_64 0xFFFFFFFFFFFFFFFFu
#define WIDE 0x100000005
#define LEVEL 2

enum colour { RED, GREEN, BLUE };
typedef enum { FAILED = -1, PASSED = 1 } verdict_t;
enum __attribute__((packed)) tiny { TINY = 200 };

struct lamp {
    enum colour colour;
    enum tiny size;
    unsigned long hours;
};

static inline enum colour colour_after(enum colour colour) {
    return colour == BLUE ? RED : (enum colour)(colour + 1);
}

static inline verdict_t judge(enum colour *colour, long *by) {
    *colour = BLUE;
    *by = -7;
    return FAILED;
}

#endif
