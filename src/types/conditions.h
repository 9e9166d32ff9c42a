// The conditions of configured code (§28.4): a C macro that is not zero, a target system, or the negation of one.
// The compiler never knows which hold. It checks that what one build has is used only where its condition is assumed.
#ifndef TYPES_CONDITIONS_H
#define TYPES_CONDITIONS_H

#include "support/interner.h"

typedef struct {
    Symbol name; // Absent in the condition that every build meets.
    bool is_negated;
} BuildCondition;

static inline bool condition_equals(BuildCondition a, BuildCondition b) {
    return SAME(a.name, b.name) && a.is_negated == b.is_negated;
}

static inline BuildCondition condition_negated(BuildCondition condition) {
    return (BuildCondition){condition.name, !condition.is_negated};
}

#define TARGET_PREFIX "target."

typedef struct {
    const char *name;  // After TARGET_PREFIX.
    const char *test;  // For `#if`, where it may be an operand of `&&`.
    const char *macro; // What C programs test in its place.
    bool is_unix;
} TargetSystem;

// Null unless the name is a target condition's.
const TargetSystem *target_named(const char *name);

// Null unless the name is one of the macros by which C compilers tell systems apart.
const TargetSystem *target_of_macro(const char *name);

// Whether every build that meets `known` meets `wanted`.
bool condition_implies(const Interner *interner, BuildCondition known, BuildCondition wanted);

#endif
