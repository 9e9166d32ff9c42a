#include <stddef.h>
#include <stdint.h>
struct stack {
    int32_t top;
    size_t used;
    uint32_t slots[4];
    volatile size_t fifo;
    union {
        size_t whole;
        uint8_t bytes[8];
    };
};
