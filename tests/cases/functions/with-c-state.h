#include <stdint.h>

struct extent {
    uint32_t start, length;
};

struct extent_ops {
    uint32_t (*end)(struct extent);
    void (*grow)(struct extent *, const struct extent *);
};
