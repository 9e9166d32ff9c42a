#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct queue {
    int32_t waits;
};

#define wait_until(queue, condition) \
    do {                             \
        while (!(condition))         \
            (&(queue))->waits++;     \
    } while (0)
#define spin_until(condition) \
    while (!(condition))      \
    continue
#define bump(counter) ((counter)++)
#define waits_at(queue) (&(queue))->waits
#define larger(a, b) ((a) > (b) ? (a) : (b))
#define note(format, ...) printf("note: " format, __VA_ARGS__)
#define say(text) puts("say: " text)
#define truth_of truth_of

static inline int32_t truth_of(bool value) {
    return value;
}
static inline int16_t next_level(int16_t level) {
    return level == -1 ? 300 : (int16_t)(level + 1);
}
