// Widths come from a short table of the main wide and combining blocks, so output does not depend on the locale.
#include "diagnostics/display.h"

#include "support/utf8.h"

enum { TAB_WIDTH = 4, CONTROL_PICTURES = 0x2400, DELETE = 0x7F, DELETE_PICTURE = 0x2421 };

static const struct {
    uint32_t first, last, width;
} WIDTHS[] = {
    {'\t', '\t', TAB_WIDTH}, {0x0300, 0x036F, 0}, {0x1100, 0x115F, 2},   {0x1AB0, 0x1AFF, 0},   {0x1DC0, 0x1DFF, 0},
    {0x20D0, 0x20FF, 0},     {0x2E80, 0xA4CF, 2}, {0xAC00, 0xD7A3, 2},   {0xF900, 0xFAFF, 2},   {0xFE00, 0xFE0F, 0},
    {0xFE30, 0xFE6F, 2},     {0xFF00, 0xFF60, 2}, {0x1F300, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2},
};

static bool is_invisible(uint32_t scalar) {
    return (scalar > DELETE && scalar < 0xA0) || (scalar >= 0x200B && scalar <= 0x200F) ||
           (scalar >= 0x2028 && scalar <= 0x202E) || (scalar >= 0x2060 && scalar <= 0x2069) || scalar == 0x061C ||
           scalar == 0xFEFF;
}

static uint32_t stand_in(uint32_t scalar) {
    if (scalar < ' ')
        return CONTROL_PICTURES + scalar;
    return scalar == DELETE ? DELETE_PICTURE : is_invisible(scalar) ? UTF8_REPLACEMENT : scalar;
}

static uint32_t width_of(uint32_t scalar) {
    for (size_t i = 0; i < COUNT_OF(WIDTHS) && WIDTHS[i].first <= scalar; i++)
        if (scalar <= WIDTHS[i].last)
            return WIDTHS[i].width;
    return 1;
}

void display_write(Buffer *out, const char *text, size_t length) {
    for (size_t at = 0; at < length;) {
        const Utf8Character character = utf8_decode(text + at);
        if (character.scalar == '\t')
            buffer_repeat(out, ' ', TAB_WIDTH);
        else
            utf8_append(out, stand_in(character.scalar));
        at += character.length;
    }
}

uint32_t display_width(const char *text, size_t length) {
    uint32_t width = 0;
    for (size_t at = 0; at < length;) {
        const Utf8Character character = utf8_decode(text + at);
        width += width_of(character.scalar);
        at += character.length;
    }
    return width;
}
