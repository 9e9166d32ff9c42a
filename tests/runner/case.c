// Reading expectations out of a case's comments, and diagnostics out of the compiler's text, line by line.
#include "case.h"

#include "support/text.h"

#include <stdlib.h>

enum { DECIMAL = 10 };

// Gives the line at `*text` without its ending, and moves past it.
static const char *take_line(Arena *arena, const char **text) {
    const char *start = *text;
    size_t length = strcspn(start, "\n");
    *text += length + (start[length] == '\n');
    if (length != 0 && start[length - 1] == '\r')
        length--;
    return arena_text(arena, start, length);
}

static const char *after(const char *text, const char *prefix) {
    return text_starts(text, prefix) ? text + strlen(prefix) : NULL;
}

// Adds the `error[N…]` or `warning[N…]` that `text` starts with, if there is one.
static void read_mark(Arena *arena, Marks *marks, const char *text, uint32_t line) {
    static const char *const severities[] = {"error", "warning"};
    for (size_t i = 0; i < COUNT_OF(severities); i++) {
        const char *bracket = after(text, severities[i]);
        if (bracket && after(bracket, "[N")) {
            const char *codes = arena_text(arena, bracket + 1, strcspn(bracket + 1, "]"));
            VEC_PUSH(arena, marks, (Mark){line, severities[i], codes});
        }
    }
}

static const char *directive(Arena *arena, const char *comment, const char *name) {
    const char *opening = arena_format(arena, "// %s:", name);
    const char *found = strstr(comment, opening);
    if (!found)
        return NULL;
    const char *value = found + strlen(opening);
    return value + (*value == ' ');
}

static void read_flags(Arena *arena, Case *test, const char *comment) {
    const char *profile = directive(arena, comment, "profile");
    if (profile)
        VEC_PUSH(arena, &test->options, arena_format(arena, "--profile=%s", profile));
    const char *option = directive(arena, comment, "option");
    if (option)
        VEC_PUSH(arena, &test->options, arena_format(arena, "--%s", option));
    const char *need = directive(arena, comment, "needs");
    test->needs_64_bits |= need && text_starts(need, "64 bits");
    test->needs_host |= need && text_starts(need, "the host");
    if (need && !test->needs_64_bits && !test->needs_host)
        test->fault = "a case needs '64 bits' or 'the host'";
    const char *cflag = directive(arena, comment, "cflag");
    if (cflag)
        VEC_PUSH(arena, &test->cflags, cflag);
}

static void read_outcome(Arena *arena, Case *test, const char *comment, const char *name, uint32_t line) {
    const char *output = directive(arena, comment, "expect-stdout");
    if (output)
        buffer_format(&test->output, "%s\n", output);
    const char *status = directive(arena, comment, "expect-exit");
    if (status)
        test->status = (int)strtol(status, NULL, DECIMAL);
    const char *reason = directive(arena, comment, "expect-panic");
    if (reason)
        test->panic = arena_format(arena, "ceesafe panic: %s at %s:%u:", reason, name, line);
    const char *c_error = directive(arena, comment, "expect-c-error");
    if (c_error)
        test->c_error = c_error;
    const bool recovers = strstr(comment, "// expect-recovery") != NULL;
    test->recovers |= recovers;
    const char *fault = directive(arena, comment, "expect-fault");
    if (fault) {
        test->interpreter_fault = arena_format(arena, "ceesafe interp: fault: %s", fault);
        test->fault_line = line;
    }
    const bool is_outcome = output || status || reason || recovers || fault;
    test->is_run |= is_outcome;
    if (strstr(comment, "// expect-") && !is_outcome && !c_error)
        test->fault = arena_format(arena, "line %u has an unknown expectation", line);
}

const char *case_c_half(Arena *arena, const char *name) {
    return arena_format(arena, "%s.c", path_stem(arena, name));
}

Case case_read(Arena *arena, const char *name) {
    Case test = {.output = {.arena = arena}};
    Buffer source = {.arena = arena};
    const HostError error = host_read_file(&source, name, SIZE_MAX);
    if (error)
        return (Case){.fault = host_error_text(error)};

    const char *text = buffer_string(&source);
    test.calls_c = strstr(text, "extern \"C\" {") || host_path_kind(case_c_half(arena, name)) == PATH_FILE;
    for (uint32_t line = 1; *text; line++) {
        const char *comment = strstr(take_line(arena, &text), "//");
        if (!comment)
            continue;
        for (const char *rest = comment; *rest; rest++)
            read_mark(arena, &test.marks, rest, line);
        read_flags(arena, &test, comment);
        read_outcome(arena, &test, comment, name, line);
    }
    FOR_EACH (const Mark, mark, test.marks)
        test.is_rejected |= strcmp(mark->severity, "error") == 0;
    if (test.is_rejected && (test.is_run || test.c_error))
        test.fault = "the case expects both to be rejected and to be built";
    if (!test.fault && test.marks.count == 0 && !test.is_run && !test.c_error)
        test.fault = "the case expects nothing";
    return test;
}

// A diagnostic's first line is `path:line:column: severity[code]: message`. Quoted source has a blank before any colon.
Marks marks_reported(Arena *arena, const char *name, const char *text) {
    Marks marks = {0};
    const char *own_place = arena_format(arena, "%s:", name);
    while (*text) {
        const char *line = take_line(arena, &text);
        const char *blank = strchr(line, ' ');
        if (!blank || blank == line || blank[-1] != ':')
            continue;
        const char *number = after(line, own_place);
        read_mark(arena, &marks, blank + 1, number ? (uint32_t)strtoul(number, NULL, DECIMAL) : 0);
    }
    return marks;
}
