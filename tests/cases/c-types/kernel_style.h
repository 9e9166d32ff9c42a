#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum duplex { HALF, FULL };
struct link {
    unsigned speed : 3;
    int trim : 5;
    bool up : 1;
    unsigned mode : 8;
    __extension__ enum duplex duplex : 2;
    __extension__ uint64_t serial : 40;
    uint16_t id;
    bool ready;
    char name[4];
    union {
        struct {
            unsigned low : 4, high : 4;
        };
        uint8_t both;
    };
};
struct tagged {
    union {
        struct {
            unsigned kind : 4;
        };
        struct {
            bool is_set;
        };
    };
};
struct message {
    uint32_t count;
    uint16_t words[];
};
struct __range {
    uint32_t __first, last;
};

static inline struct __range __range_from(uint32_t first) {
    return (struct __range){first, first + 9};
}
static inline struct message *message_create(uint32_t count) {
    static uint32_t storage[4];
    struct message *made = (void *)storage;
    made->count = count;
    return made;
}
static inline uint32_t read32(const volatile void *address) {
    return *(const volatile uint32_t *)address;
}
static inline void set_bit(long bit, volatile unsigned long *word) {
    *word |= 1UL << bit;
}
static inline void leave(int status) {
    exit(status);
}
