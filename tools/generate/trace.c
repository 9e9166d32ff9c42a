#include "trace.h"

#include "expand.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

typedef VEC(uint32_t) Numbers;

typedef struct {
    Arena *arena;
    Numbers latest; // Of each thread that has had an effect.
    Numbers alive;
} Trace;

static uint32_t *latest_of_thread(Trace *trace, uint32_t number) {
    FOR_EACH (uint32_t, latest, trace->latest)
        if (*latest / TRACES_PER_THREAD == number / TRACES_PER_THREAD)
            return latest;
    VEC_PUSH(trace->arena, &trace->latest, number - number % TRACES_PER_THREAD);
    return &VEC_LAST(&trace->latest);
}

static const char *advance(Trace *trace, uint32_t number) {
    uint32_t *latest = latest_of_thread(trace, number);
    if (number <= *latest)
        return "effects are out of order";
    *latest = number;
    return NULL;
}

static const char *destroy(Trace *trace, uint32_t number) {
    FOR_EACH (uint32_t, alive, trace->alive)
        if (*alive == number) {
            *alive = VEC_POP(&trace->alive);
            return NULL;
        }
    return "a value is destroyed twice";
}

static const char *end_round(Trace *trace) {
    trace->latest.count = 0;
    return trace->alive.count != 0 ? "a value is never destroyed" : NULL;
}

static const char *follow(Trace *trace, char sign, uint32_t number) {
    switch (sign) {
    case '^':
        *latest_of_thread(trace, number) = number;
        return NULL;
    case '+':
        VEC_PUSH(trace->arena, &trace->alive, number);
        return advance(trace, number);
    case '@':
        return advance(trace, number);
    case '~':
        return destroy(trace, number);
    case '=':
        return end_round(trace);
    case '!':
        return "a law does not hold";
    default:
        return NULL;
    }
}

const char *trace_fault(Arena *arena, const char *output, bool has_returned) {
    Trace trace = {.arena = arena};
    for (const char *end = strchr(output, '\n'); end; output = end + 1, end = strchr(output, '\n')) {
        const char *fault = follow(&trace, *output, (uint32_t)strtoul(output + 1, NULL, 10));
        if (fault)
            return fault;
    }
    return has_returned ? end_round(&trace) : NULL;
}

// Only the round after which the program returns is not cancelled.
uint32_t trace_cancellations(const char *output, bool has_returned) {
    uint32_t rounds = 0;
    for (const char *end = strchr(output, '\n'); end; output = end + 1, end = strchr(output, '\n'))
        rounds += *output == '=';
    return rounds - (has_returned && rounds != 0);
}

static bool ends_with(const char *start, const char *end, const char *suffix) {
    return (size_t)(end - start) >= strlen(suffix) && text_starts(end - strlen(suffix), suffix);
}

const char *trace_wrong_removal(Arena *arena, const char *output, const char *report, const char *path) {
    const char *lines = arena_format(arena, "\n%s", output);
    for (const char *end = strchr(report, '\n'); end; report = end + 1, end = strchr(report, '\n')) {
        if (!text_starts(report, path) || !ends_with(report, end, "check removed"))
            continue;
        if (strstr(lines, arena_format(arena, "\n?%lu\n", strtoul(report + strlen(path) + 1, NULL, 10))))
            return arena_text(arena, report, (size_t)(end - report));
    }
    return NULL;
}
