#include "driver/timing.h"

#include "host/process.h"

void timing_start(Timing *timing) {
    *timing = (Timing){.is_on = true, .running = PASS_READ, .since = host_nanoseconds()};
}

Pass timing_enter(Timing *timing, Pass pass) {
    const Pass previous = timing->running;
    if (timing->is_on) {
        const uint64_t now = host_nanoseconds();
        timing->spent[previous] += now > timing->since ? now - timing->since : 1;
        timing->since = now;
    }
    timing->running = pass;
    return previous;
}

static void write_row(Buffer *out, const char *name, uint64_t spent, uint64_t total) {
    buffer_format(out, "%-12s %10.3f ms %5.1f%%\n", name, (double)spent / 1e6, 100 * (double)spent / (double)total);
}

void timing_write(Buffer *out, Timing *timing) {
    static const char *const names[] = {
#define X(name, text) text,
        PASSES(X)
#undef X
    };
    if (!timing->is_on)
        return;
    timing_enter(timing, timing->running);
    uint64_t total = 0;
    for (Pass pass = PASS_READ; pass < PASS_COUNT; pass++)
        total += timing->spent[pass];
    for (Pass pass = PASS_READ; pass < PASS_COUNT; pass++)
        if (timing->spent[pass] != 0)
            write_row(out, names[pass], timing->spent[pass], total);
    write_row(out, "total", total, total);
}
