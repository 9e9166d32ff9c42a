#include "c-sees-what-a-pointer-reaches.h"

struct endpoint home = {.family = 2};
static uint64_t *remembered;

void count_up(uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)(i + 1);
}

uint64_t add_up(const struct request *request, caching_t *caching) {
    return request->tag + request->words[0] + request->words[1] + request->last + (caching != NULL);
}

void remember(uint64_t *counter) {
    remembered = counter;
}

void bump(void) {
    ++*remembered;
}
