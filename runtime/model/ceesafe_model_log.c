/* The log, which is standard output, and the ways to stop, which write to standard error and abort. */
#include "ceesafe_model.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "ceesafe/rt.h"
#include "kernel/log.h"
#include "kernel/panic.h"

__attribute__((__format__(__printf__, 3, 0))) static void write_line(FILE *stream, const char *prefix,
                                                                     const char *format, va_list values) {
    flockfile(stream);
    (void)fputs(prefix, stream);
    (void)vfprintf(stream, format, values);
    (void)fputc('\n', stream);
    (void)fflush(stream);
    funlockfile(stream);
}

void klog(enum klog_level level, const char *format, ...) {
    static const char *const prefixes[] = {"[debug] ", "[info] ", "[warn] ", "[error] "};
    if (level > KLOG_ERROR)
        ceesafe_model_fail("klog is given the level %u", (unsigned)level);
    va_list values;
    va_start(values, format);
    write_line(stdout, prefixes[level], format, values);
    va_end(values);
}

void ceesafe_model_fail(const char *format, ...) {
    (void)fflush(stdout);
    va_list values;
    va_start(values, format);
    write_line(stderr, "kernel model: ", format, values);
    va_end(values);
    abort();
}

void panic(const char *format, ...) {
    (void)fflush(stdout);
    va_list values;
    va_start(values, format);
    write_line(stderr, "kernel panic: ", format, values);
    va_end(values);
    abort();
}

/* A test may define its own. */
__attribute__((__weak__)) void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    panic("ceesafe panic: %s at %s:%u:%u", ceesafe_panic_reason(kind), loc.file, loc.line, loc.column);
}
