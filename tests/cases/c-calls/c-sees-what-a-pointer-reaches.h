#include <stddef.h>
#include <stdint.h>

typedef enum { CACHED, UNCACHED } caching_t;

struct request {
    uint8_t tag;
    uint64_t words[2];
    uint8_t last;
};

struct endpoint {
    uint16_t family;
    union {
        uint32_t narrow;
        uint32_t wide[4];
    };
};

extern struct endpoint home;

void count_up(uint8_t *bytes, size_t length);
uint64_t add_up(const struct request *request, caching_t *caching);
void remember(uint64_t *counter);
void bump(void);
