#include "../common.h"

typedef struct {
    uint8_t bytes[1024];
    size_t head, count;
} Ring;

static size_t ring_write(Ring *ring, const uint8_t *data, size_t length) {
    const size_t taken = length < 1024 - ring->count ? length : 1024 - ring->count;
    for (size_t i = 0; i < taken; i++) {
        ring->bytes[(ring->head + ring->count) % 1024] = data[i];
        ring->count++;
    }
    return taken;
}

static size_t ring_read(Ring *ring, uint8_t *into, size_t length) {
    size_t given = 0;
    while (given < length && ring->count > 0) {
        into[given++] = ring->bytes[ring->head];
        ring->head = (ring->head + 1) % 1024;
        ring->count--;
    }
    return given;
}

static uint64_t work(uint64_t *random, size_t one) {
    (void)one;
    Ring ring = {0};
    uint8_t data[256], line[256] = {0};
    random_fill(random, data, sizeof data);
    uint64_t sum = 0;
    for (int round = 0; round < 500000; round++) {
        const size_t taken = ring_write(&ring, data, random_next(random) & 255);
        const size_t given = ring_read(&ring, line, random_next(random) & 255);
        sum = mix(sum, taken + given + line[given / 2]);
    }
    return sum;
}
