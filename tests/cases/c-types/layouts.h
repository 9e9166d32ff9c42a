// Layouts that a declaration of the members alone does not show.
#include <stdbool.h>
#include <stdint.h>

struct pair {
    uint32_t first;
    uint8_t bytes[2];
};

struct __attribute__((packed)) frame {
    uint8_t kind;
    uint32_t words[4];
    struct pair pair;
    struct pair pairs[2];
    uint8_t body[3];
};

struct halves {
    uint32_t tag;
    union {
        struct {
            uint16_t low, high;
        };
        uint32_t word;
        bool is_set;
    };
    uint32_t after;
};

struct port {
    const uint32_t serial;
    const uint8_t model[4];
    volatile uint32_t status;
    volatile uint16_t ring[2];
    struct port *peers[2];
    const char *names[2];
};

static inline void find_peer(struct port *port, struct port **out) {
    *out = port;
}
