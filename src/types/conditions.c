// The target systems that a condition may name, and what follows from a condition (§28.4).
#include "types/conditions.h"

#include "support/text.h"

#include <string.h>

#define IS_IPHONE "defined(__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__)"

static const TargetSystem TARGETS[] = {
    {"linux", "defined(__linux__) && !defined(__ANDROID__)", "__linux__", true},
    {"android", "defined(__ANDROID__)", "__ANDROID__", true},
    {"macos", "defined(__APPLE__) && !" IS_IPHONE, "__APPLE__", true},
    {"ios", "defined(__APPLE__) && " IS_IPHONE, "__IPHONE_OS_VERSION_MIN_REQUIRED", true},
    {"windows", "defined(_WIN32)", "_WIN32", false},
    {"freebsd", "defined(__FreeBSD__)", "__FreeBSD__", true},
    {"unix", "(defined(__unix__) || defined(__APPLE__))", "__unix__", true},
};

const TargetSystem *target_named(const char *name) {
    if (!text_starts(name, TARGET_PREFIX))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++)
        if (strcmp(name + strlen(TARGET_PREFIX), TARGETS[i].name) == 0)
            return &TARGETS[i];
    return NULL;
}

const TargetSystem *target_of_macro(const char *name) {
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++)
        if (strcmp(name, TARGETS[i].macro) == 0)
            return &TARGETS[i];
    return NULL;
}

bool condition_implies(const Interner *interner, BuildCondition known, BuildCondition wanted) {
    if (condition_equals(known, wanted))
        return true;
    const TargetSystem *target = target_named(symbol_text(interner, known.name));
    return target && target->is_unix && !known.is_negated && !wanted.is_negated &&
           symbol_is(interner, wanted.name, TARGET_PREFIX "unix");
}
