// What the cases of this folder import.
#ifndef DEVICE_H
#define DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct link {
    struct link *next, *prev;
};

typedef struct {
    uint32_t owner;
    const char *name;
} lock_t;

union address {
    uint8_t first;
    uint8_t bytes[16];
    uint32_t words[4];
};

struct queue {
    uint64_t hidden;
    uint16_t depth;
};

struct device {
    char letter;
    signed char level;
    const uint32_t serial;
    volatile uint32_t status;
    const char model[4];
    char label[8];
    const char *name;
    const char *const *aliases;
    size_t *sizes;
    size_t length;
    bool is_up;
    uint32_t type;
    uint32_t opens;
    union {
        uint32_t whole;
        uint16_t halves[2];
    };
    union address address;
    struct queue queues[3];
    const char *names[2];
    uint32_t (*scale)(const struct device *, uint32_t);
    struct link link;
    unsigned flag : 1;
    uint32_t tail_count;
};

struct __attribute__((packed)) wire {
    uint8_t kind;
    uint32_t length;
    uint8_t body[3];
};

struct message {
    uint32_t count;
    uint8_t text[];
};

static inline void link_init(struct link *link) {
    link->next = link->prev = link;
}

static inline bool link_is_alone(const struct link *link) {
    return link->next == link;
}

static inline struct device *device_get(void) {
    static const char *const aliases[] = {"first", "second"};
    static struct device only = {.letter = (char)200, .level = -2, .serial = 77, .model = "abc", .aliases = aliases};
    return &only;
}

static inline uint32_t device_serial(struct device copy) {
    copy.status = 9;
    return copy.serial + copy.type;
}

static inline bool is_zero(const void *start, size_t size) {
    const unsigned char *bytes = start;
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != 0)
            return false;
    return true;
}

static inline size_t device_size(void) {
    return sizeof(struct device);
}

static inline uint32_t sum_of_two(const uint32_t pair[2]) {
    return pair[0] + pair[1];
}

static inline uint32_t(larger)(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

#define larger(a, b) ((a) > (b) ? (a) : (b))
#define first_byte(bytes) ((bytes)[0])

// Names that a kernel's headers take for themselves.
#define current (device_get())
#define min(a, b) ((a) < (b) ? (a) : (b))
#define errno (*device_errno())
#define tail tail_count

#endif
