#include "../common.h"

static void blend(uint8_t *screen, size_t pitch, size_t x, size_t y, const uint8_t *glyph, size_t size, size_t width,
                  uint8_t alpha) {
    for (size_t row = 0; row < size / width; row++) {
        for (size_t column = 0; column < width; column++) {
            const size_t at = (y + row) * pitch + x + column;
            const uint32_t mixed = (uint32_t)glyph[row * width + column] * alpha + screen[at] * (255U - alpha);
            screen[at] = (uint8_t)(mixed >> 8);
        }
    }
}

static uint32_t brightness(const uint8_t *row, size_t length) {
    uint32_t total = 0;
    for (size_t i = 0; i < length; i++)
        total += row[i];
    return total;
}

static uint64_t work(uint64_t *random, size_t one) {
    uint8_t screen[65536] = {0}, glyph[1024];
    random_fill(random, glyph, sizeof glyph);
    const size_t pitch = 256 / one, width = 32 / one;
    uint64_t sum = 0;
    for (int round = 0; round < 150000; round++) {
        const size_t choice = random_next(random), y = choice >> 8 & 127;
        blend(screen, pitch, choice & 127, y, glyph, sizeof glyph, width, (uint8_t)(choice >> 16));
        sum = mix(sum, brightness(screen + y * pitch, pitch));
    }
    return sum;
}
