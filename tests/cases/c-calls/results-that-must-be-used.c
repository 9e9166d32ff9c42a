#include "results-that-must-be-used.h"

struct pair {
    uint32_t left, right;
};

volatile uint32_t calls;

int32_t give_number(void) {
    return (int32_t)++calls;
}

const char *give_text(void) {
    calls++;
    return "";
}

enum mode give_mode(void) {
    calls++;
    return MODE_ON;
}

struct pair give_pair(void) {
    return (struct pair){++calls, 0};
}

void *give_block(void) {
    calls++;
    return 0;
}
