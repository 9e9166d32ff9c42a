// A report as a table or as JSON. Names come from the file, so each is escaped for where it goes.
#include "diagnostics/display.h"
#include "object/verify.h"
#include "support/json.h"

#include <inttypes.h>

static const char *const check_names[] = {
#define X(id, name) name,
    OBJECT_CHECKS(X)
#undef X
};

static void write_shown(Buffer *out, const char *text) {
    display_write(out, text, strlen(text));
}

static void write_row(Buffer *out, const char *name, const char *verdict, const char *text) {
    buffer_format(out, "  %-13s%-6s", name, verdict);
    write_shown(out, text);
    buffer_char(out, '\n');
}

static void write_check(Buffer *out, const ObjectReport *report, ObjectCheck check) {
    const ObjectOutcome *outcome = &report->outcomes[check];
    if (!outcome->has_failed && outcome->summary)
        write_row(out, check_names[check], outcome->has_run ? "ok" : "-", outcome->summary);
    FOR_EACH (const ObjectFailure, failure, report->failures)
        if (failure->check == check)
            write_row(out, check_names[check], "FAIL", failure->message);
}

static void write_stack(Buffer *out, const ObjectReport *report) {
    const StackReport *stack = &report->stack;
    if (!report->outcomes[OBJECT_CHECK_STACK].has_failed)
        FOR_EACH (const StackUnknown, unknown, stack->unbounded)
            write_row(out, "", "", arena_format(out->arena, "'%s' %s", unknown->function, unknown->reason));
    Buffer chain = {.arena = out->arena}, calls = {.arena = out->arena};
    FOR_EACH (const StackShare, share, stack->chain)
        buffer_format(&chain, "%s%s (%" PRIu64 ")", chain.length ? " > " : "", share->function, share->bytes);
    FOR_EACH (const ObjectName, name, stack->external_calls)
        buffer_format(&calls, "%s%s", calls.length ? ", " : "not counted: ", *name);
    if (chain.length)
        write_row(out, "deepest", "", buffer_string(&chain));
    if (calls.length)
        write_row(out, "calls out", "", buffer_string(&calls));
}

void object_write_table(Buffer *out, const ObjectReport *report, const char *path) {
    write_shown(out, path);
    buffer_text(out, report->failures.count ? ": failed\n" : ": passed\n");
    for (ObjectCheck check = 0; check < OBJECT_CHECK_COUNT; check++)
        write_check(out, report, check);
    write_stack(out, report);
}

// JSON.

static void open_with(Buffer *out, const char *text) {
    json_separate(out);
    buffer_text(out, text);
}

static void bytes_member(Buffer *out, bool is_bounded, uint64_t bytes) {
    open_with(out, is_bounded ? arena_format(out->arena, "\"bytes\":%" PRIu64, bytes) : "\"bytes\":null");
}

static void names_member(Buffer *out, const char *key, const ObjectNames *names) {
    open_with(out, arena_format(out->arena, "\"%s\":[", key));
    FOR_EACH (const ObjectName, name, *names) {
        json_separate(out);
        json_string(out, *name);
    }
    buffer_char(out, ']');
}

static void checks_member(Buffer *out, const ObjectReport *report) {
    open_with(out, "\"checks\":{");
    for (ObjectCheck check = 0; check < OBJECT_CHECK_COUNT; check++) {
        const ObjectOutcome *outcome = &report->outcomes[check];
        json_text_member(out, check_names[check],
                         outcome->has_failed ? "failed"
                         : outcome->has_run  ? "passed"
                                             : "skipped");
    }
    buffer_text(out, "},\"failures\":[");
    FOR_EACH (const ObjectFailure, failure, report->failures) {
        json_open_element(out);
        json_text_member(out, "check", check_names[failure->check]);
        json_text_member(out, "subject", failure->subject);
        json_text_member(out, "message", failure->message);
        buffer_char(out, '}');
    }
    buffer_char(out, ']');
}

static void stack_members(Buffer *out, const StackReport *stack) {
    open_with(out, "\"frame\":{");
    json_text_member(out, "function", stack->are_frames_bounded ? stack->largest_frame.function : NULL);
    bytes_member(out, stack->are_frames_bounded, stack->largest_frame.bytes);
    buffer_text(out, "},\"stack\":{");
    bytes_member(out, stack->unbounded.count == 0, stack->depth);
    open_with(out, "\"chain\":[");
    FOR_EACH (const StackShare, share, stack->chain) {
        json_open_element(out);
        json_text_member(out, "function", share->function);
        bytes_member(out, true, share->bytes);
        buffer_char(out, '}');
    }
    buffer_text(out, "],\"unbounded\":[");
    FOR_EACH (const StackUnknown, unknown, stack->unbounded) {
        json_open_element(out);
        json_text_member(out, "function", unknown->function);
        json_text_member(out, "reason", unknown->reason);
        buffer_char(out, '}');
    }
    buffer_char(out, ']');
    names_member(out, "external", &stack->external_calls);
    buffer_char(out, '}');
}

void object_write_json(Buffer *out, const ObjectReport *report, const char *path) {
    buffer_format(out, "{\"version\":1,\"passed\":%s", report->failures.count ? "false" : "true");
    json_text_member(out, "file", path);
    json_text_member(out, "machine", report->machine);
    checks_member(out, report);
    names_member(out, "undefined", &report->undefined);
    if (report->stack.is_measured)
        stack_members(out, &report->stack);
    else
        open_with(out, "\"frame\":null,\"stack\":null");
    buffer_text(out, "}\n");
}
