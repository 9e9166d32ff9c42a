// What calling a function may do besides computing (§32.1).
#ifndef TYPES_EFFECTS_H
#define TYPES_EFFECTS_H

#include "support/base.h"

enum {
    EFFECT_SLEEP = 1 << 0,
    EFFECT_ALLOC = 1 << 1,
    EFFECT_SUSPEND = 1 << 2,
    EFFECTS_UNKNOWN = EFFECT_SLEEP | EFFECT_ALLOC, // Of code that cannot be seen.
};

typedef uint8_t Effects; // A set of the above.

enum { EFFECT_COUNT = 3 };

// Of the effect whose bit has this number.
static inline const char *effect_name(unsigned number) {
    return number == 0 ? "sleep" : number == 1 ? "alloc" : "suspend";
}

typedef enum { CONTEXT_ANY, CONTEXT_ATOMIC, CONTEXT_IRQ } EffectContext; // `@context` (§32.3)

#endif
