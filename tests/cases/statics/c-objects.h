#ifndef C_OBJECTS_H
#define C_OBJECTS_H

#include <stddef.h>
#include <stdint.h>

struct link {
    struct link *next;
};

union cell {
    uint32_t word;
    uint16_t half;
};

struct unit {
    uint64_t hidden;
    uint32_t id;
    uint32_t users;
    char name[4];
    char mark;
    union cell cell;
    struct link peers;
    size_t (*size)(void);
};

#define UNIT_LIMIT 12u
#define UNIT_VERSION "v1"
#define LINK_AT(place) \
    { .next = (place) }
#define TWICE(n) ((n)*2u)

extern const char *const unit_names[2];
extern const char unit_banner[];
extern uint32_t unit_grid[2][3];
extern const size_t unit_sizes[2];

size_t unit_size(void);

#endif
