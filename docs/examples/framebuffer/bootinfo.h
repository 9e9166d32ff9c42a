// The kernel's side: what a boot loader says about its framebuffer, and what the kernel keeps of it.
#ifndef BOOTINFO_H
#define BOOTINFO_H

#include <stdbool.h>
#include <stdint.h>

struct cosmoboot_info {
    uint64_t magic;
    const char *command_line;
    uint64_t fb_phys, fb_size;
    uint32_t fb_width, fb_height, fb_pitch, fb_bpp;
    uint8_t fb_red_shift, fb_red_bits, fb_green_shift, fb_green_bits, fb_blue_shift, fb_blue_bits;
    uint32_t cpu_count;
};

struct bootinfo_framebuffer {
    uint64_t phys, size;
    uint32_t width, height, pitch, bpp;
    uint8_t red_shift, red_bits, green_shift, green_bits, blue_shift, blue_bits;
};

// Any of the pointers may be null. On failure `*out` is left alone and `*why` is the first reason that applies.
bool bootinfo_fb_validate(const struct cosmoboot_info *info, struct bootinfo_framebuffer *out, const char **why);

#endif
