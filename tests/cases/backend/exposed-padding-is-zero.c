#include <stddef.h>
#include <stdint.h>

struct Wide {
    uint8_t kind;
    uint64_t value, more[2];
};

uint32_t stray_bytes(const uint8_t *bytes, size_t length);
uint32_t stray_bytes_in_copy(struct Wide wide);
void dirty(void *memory, size_t length);
void dirty_stack(void);

uint32_t stray_bytes(const uint8_t *bytes, size_t length) {
    uint32_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += bytes[i] > 1;
    return count;
}

uint32_t stray_bytes_in_copy(struct Wide wide) {
    return stray_bytes((const uint8_t *)&wide, sizeof wide);
}

void dirty(void *memory, size_t length) {
    for (size_t i = 0; i < length; i++)
        ((volatile uint8_t *)memory)[i] = 0xAA;
}

__attribute__((noinline)) void dirty_stack(void) {
    uint8_t old[8192];
    dirty(old, sizeof old);
}
