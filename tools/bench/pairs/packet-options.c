#include "../common.h"

static uint64_t read_be32(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static uint64_t parse(const uint8_t *options, size_t length) {
    uint64_t found = 0;
    size_t at = 0;
    while (at < length && options[at] != 0) {
        if (options[at] == 1) {
            at++;
            continue;
        }
        if (length - at < 2)
            return 0;
        const size_t size = options[at + 1];
        if (size < 2 || size > length - at)
            return 0;
        if (options[at] == 2 && size == 4)
            found ^= (uint16_t)(options[at + 2] << 8 | options[at + 3]);
        else if (options[at] == 3 && size == 3)
            found ^= (uint64_t)options[at + 2] << 16;
        else if (options[at] == 8 && size == 10)
            found ^= read_be32(options + at + 2) << 24 ^ read_be32(options + at + 6);
        at += size;
    }
    return found;
}

static uint64_t work(uint64_t *random, size_t one) {
    const uint8_t kinds[] = {1, 2, 3, 8}, sizes[] = {1, 4, 3, 10};
    uint8_t packets[4096];
    random_fill(random, packets, sizeof packets);
    for (size_t packet = 0; packet < 64; packet++) {
        size_t at = packet * 64;
        while (at < packet * 64 + 30) {
            const size_t choice = random_next(random) & 3;
            packets[at] = kinds[choice];
            packets[at + 1] = sizes[choice];
            at += sizes[choice];
        }
        packets[at] = 0;
    }
    const size_t length = 40 / one;
    uint64_t sum = 0;
    for (size_t round = 0; round < 12000000; round++)
        sum = mix(sum, parse(packets + round % 64 * 64, length));
    return sum;
}
