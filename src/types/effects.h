// What calling a function may do besides computing (§32.1).
#ifndef TYPES_EFFECTS_H
#define TYPES_EFFECTS_H

#include "support/base.h"

enum {
    EFFECT_SLEEP = 1 << 0,
    EFFECT_ALLOC = 1 << 1,
    EFFECT_SUSPEND = 1 << 2,
    // Takes a spin lock that is also held with interrupts enabled (§32.6). Only an extern function declares it, and no
    // list bounds it.
    EFFECT_SPIN = 1 << 3,
    EFFECTS_BOUNDED = EFFECT_SLEEP | EFFECT_ALLOC | EFFECT_SUSPEND,
    EFFECTS_UNKNOWN = EFFECT_SLEEP | EFFECT_ALLOC, // Of code that cannot be seen.
};

typedef uint8_t Effects; // A set of the above.

enum { EFFECT_COUNT = 4 };

// Of the effect whose bit has this number.
static inline const char *effect_name(unsigned number) {
    static const char *const names[EFFECT_COUNT] = {"sleep", "alloc", "suspend", "spin"};
    return names[number];
}

// `@context` (§32.3)
typedef enum { CONTEXT_ANY, CONTEXT_ATOMIC, CONTEXT_MASKED, CONTEXT_SOFTIRQ, CONTEXT_IRQ, CONTEXT_COUNT } EffectContext;

static inline const char *context_name(EffectContext context) {
    static const char *const names[CONTEXT_COUNT] = {"", "atomic", "masked", "softirq", "irq"};
    return names[context];
}

#endif
