// Holds the framebuffer validator to a twin in plain C: answer, reason and output, on descriptions that start valid and
// are then damaged. Every refusal must come up.
#include "../../../docs/examples/framebuffer/bootinfo.h"
#include "../../random.h"
#include "ceesafe/rt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DESCRIPTIONS = 20000, UNTOUCHED = 0xA5 };

static const char *const REASONS[] = {
    "",
    "no boot information",
    "no framebuffer",
    "framebuffer at physical zero",
    "zero width or height",
    "bits per pixel is not 8, 16, 24 or 32",
    "pitch is shorter than a row of pixels",
    "the rows do not fit the framebuffer",
    "the framebuffer wraps the address space",
    "a colour channel has no usable width",
    "a colour channel runs off the end of a pixel",
};
enum { REASON_COUNT = sizeof REASONS / sizeof REASONS[0] };

void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    (void)fprintf(stderr, "panic: %s at %s:%u\n", ceesafe_panic_reason(kind), loc.file, loc.line);
    abort();
}

// The index of the reason in REASONS.
static int twin(const struct cosmoboot_info *in) {
    if (!in)
        return 1;
    const uint32_t bpp = in->fb_bpp;
    const bool fails[] = {
        !in->fb_phys && !in->fb_size && !in->fb_width && !in->fb_height,
        !in->fb_phys,
        !in->fb_width || !in->fb_height,
        bpp != 8 && bpp != 16 && bpp != 24 && bpp != 32,
        in->fb_pitch<(uint64_t)in->fb_width *(bpp / 8), (uint64_t)in->fb_pitch * in->fb_height> in->fb_size,
        in->fb_size > UINT64_MAX - in->fb_phys,
    };
    for (int i = 0; i < (int)(sizeof fails / sizeof fails[0]); i++)
        if (fails[i])
            return i + 2;
    const uint32_t shifts[] = {in->fb_red_shift, in->fb_green_shift, in->fb_blue_shift};
    const uint32_t bits[] = {in->fb_red_bits, in->fb_green_bits, in->fb_blue_bits};
    for (int i = 0; i < 3; i++) {
        if (bits[i] == 0 || bits[i] > bpp)
            return 9;
        if (shifts[i] + bits[i] > bpp)
            return 10;
    }
    return 0;
}

// Usually the value; sometimes a neighbour, an extreme, or anything.
static uint64_t damaged(Random *random, uint64_t value) {
    const uint64_t choices[] = {0, value - 1, value + 1, UINT64_MAX, 0 - value, random_bits(random)};
    const size_t choice = random_below(random, 60);
    return choice < sizeof choices / sizeof choices[0] ? choices[choice] : value;
}

static struct cosmoboot_info make_description(Random *random) {
    struct cosmoboot_info info = {.magic = random_bits(random), .command_line = "quiet"};
    if (random_below(random, 50) == 0)
        return info;
    const uint64_t bpp = 8 * (1 + random_below(random, 4));
    const uint64_t width = 1 + random_below(random, 4096);
    const uint64_t height = 1 + random_below(random, 2048);
    const uint64_t pitch = width * (bpp / 8) + random_below(random, 2);
    const uint64_t size = pitch * height + random_below(random, 2);
    const uint64_t bits = bpp / 3;
    info.fb_phys = damaged(random, random_below(random, 8) ? 1 + random_bits(random) / 2 : UINT64_MAX - size);
    info.fb_size = damaged(random, size);
    info.fb_width = (uint32_t)damaged(random, width);
    info.fb_height = (uint32_t)damaged(random, height);
    info.fb_pitch = (uint32_t)damaged(random, pitch);
    info.fb_bpp = (uint32_t)damaged(random, bpp);
    info.fb_red_shift = (uint8_t)damaged(random, bpp - bits);
    info.fb_red_bits = (uint8_t)damaged(random, bits);
    info.fb_green_shift = (uint8_t)damaged(random, bits);
    info.fb_green_bits = (uint8_t)damaged(random, bits);
    info.fb_blue_shift = (uint8_t)damaged(random, 0);
    info.fb_blue_bits = (uint8_t)damaged(random, bits);
    return info;
}

static bool is_copy_of(const struct bootinfo_framebuffer *out, const struct cosmoboot_info *in) {
    return out->phys == in->fb_phys && out->size == in->fb_size && out->width == in->fb_width &&
           out->height == in->fb_height && out->pitch == in->fb_pitch && out->bpp == in->fb_bpp &&
           out->red_shift == in->fb_red_shift && out->red_bits == in->fb_red_bits &&
           out->green_shift == in->fb_green_shift && out->green_bits == in->fb_green_bits &&
           out->blue_shift == in->fb_blue_shift && out->blue_bits == in->fb_blue_bits;
}

static bool is_untouched(const struct bootinfo_framebuffer *out) {
    for (size_t i = 0; i < sizeof *out; i++)
        if (((const unsigned char *)out)[i] != UNTOUCHED)
            return false;
    return true;
}

static bool agrees(const struct cosmoboot_info *info, int reason) {
    struct bootinfo_framebuffer out;
    memset(&out, UNTOUCHED, sizeof out);
    const char *why = "unset";
    const bool is_valid = reason == 0;
    return bootinfo_fb_validate(info, &out, &why) == is_valid && strcmp(why, REASONS[reason]) == 0 &&
           (info && is_valid ? is_copy_of(&out, info) : is_untouched(&out)) &&
           bootinfo_fb_validate(info, NULL, NULL) == is_valid;
}

int main(void) {
    unsigned counts[REASON_COUNT] = {0};
    for (unsigned seed = 0; seed < DESCRIPTIONS; seed++) {
        Random random = {seed};
        const struct cosmoboot_info description = make_description(&random);
        const struct cosmoboot_info *info = random_below(&random, 100) ? &description : NULL;
        const int reason = twin(info);
        counts[reason]++;
        if (!agrees(info, reason)) {
            (void)printf("seed %u: the twin says '%s'\n", seed, REASONS[reason]);
            return 1;
        }
    }
    bool is_covered = true;
    for (int reason = 0; reason < REASON_COUNT; reason++) {
        (void)printf("%5u '%s'\n", counts[reason], REASONS[reason]);
        is_covered &= counts[reason] != 0;
    }
    return !is_covered;
}
