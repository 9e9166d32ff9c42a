// The list of diagnostics. Repeats are found by a hash of code, place and message, and confirmed by comparing them.
#include "diagnostics/diagnostics.h"

#include <stdlib.h>
#include <string.h>

static bool is_warning(DiagCode code) {
    enum { FIRST_PUBLIC = 400, LAST_PUBLIC = 499 };
    return ((int)code >= FIRST_PUBLIC && (int)code <= LAST_PUBLIC) || code == DIAG_LEADING_ZERO ||
           code == DIAG_UNPROVED_PROMISE || code == DIAG_FIELD_NAME_TAKEN || code == DIAG_RISKY_SPIN ||
           code == DIAG_BAD_TEMPLATE;
}

static uint64_t hash_of(const Diagnostic *diagnostic) {
    uint64_t hash = map_pair(diagnostic->span.start, (uint32_t)diagnostic->code);
    for (const char *at = diagnostic->message; *at; at++)
        hash = (hash ^ (uint8_t)*at) * UINT64_C(0x100000001B3);
    return hash;
}

static void add_unless_seen(Diagnostics *diagnostics, Diagnostic *diagnostic) {
    uint64_t key = hash_of(diagnostic);
    for (uint32_t number; (number = map_get(&diagnostics->seen, key)) != 0; key++) {
        const Diagnostic *other = diagnostics->list.items[number - 1];
        if (other->code == diagnostic->code && other->span.start == diagnostic->span.start &&
            strcmp(other->message, diagnostic->message) == 0)
            return;
    }
    VEC_PUSH(diagnostics->arena, &diagnostics->list, diagnostic);
    map_put(diagnostics->arena, &diagnostics->seen, key, diagnostics->list.count);
}

Diagnostic *diag_vreport(Diagnostics *diagnostics, DiagCode code, Span span, const char *format, va_list arguments) {
    Diagnostic *diagnostic = ARENA_NEW(diagnostics->arena, Diagnostic);
    *diagnostic = (Diagnostic){
        .arena = diagnostics->arena,
        .code = code,
        .is_error = diagnostics->deny_warnings || !is_warning(code),
        .span = span,
        .message = arena_vformat(diagnostics->arena, format, arguments),
    };
    if (is_warning(code) && span.start >= diagnostics->quiet.start && span.start < diagnostics->quiet.end)
        return diagnostic;
    diagnostics->error_count += diagnostic->is_error;
    add_unless_seen(diagnostics, diagnostic);
    return diagnostic;
}

Diagnostic *diag_report(Diagnostics *diagnostics, DiagCode code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = diag_vreport(diagnostics, code, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

void diag_label(Diagnostic *diagnostic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic->label = arena_vformat(diagnostic->arena, format, arguments);
    va_end(arguments);
}

void diag_note(Diagnostic *diagnostic, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const DiagNote note = {span, arena_vformat(diagnostic->arena, format, arguments)};
    va_end(arguments);
    VEC_PUSH(diagnostic->arena, &diagnostic->notes, note);
}

void diag_help(Diagnostic *diagnostic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic->help = arena_vformat(diagnostic->arena, format, arguments);
    va_end(arguments);
}

void diag_fix(Diagnostic *diagnostic, Applicability applicability, const char *title, Span span,
              const char *replacement) {
    Arena *arena = diagnostic->arena;
    VEC_PUSH(arena, &diagnostic->fixes, (DiagFix){applicability, .title = arena_format(arena, "%s", title)});
    diag_edit(diagnostic, span, replacement);
}

void diag_edit(Diagnostic *diagnostic, Span span, const char *replacement) {
    Arena *arena = diagnostic->arena;
    VEC_PUSH(arena, &VEC_LAST(&diagnostic->fixes).edits, (DiagEdit){span, arena_format(arena, "%s", replacement)});
}

void diag_append(Diagnostics *to, const Diagnostics *from) {
    to->error_count += from->error_count;
    for (uint32_t i = 0; i < from->list.count; i++) {
        Diagnostic *diagnostic = from->list.items[i];
        if (to->deny_warnings && !diagnostic->is_error) {
            diagnostic->is_error = true;
            to->error_count++;
        }
        add_unless_seen(to, diagnostic);
    }
}

static int compare_keys(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

DiagnosticList diag_sorted(const Diagnostics *diagnostics, Arena *arena) {
    DiagnosticList sorted;
    LIST_ALLOC(arena, &sorted, diagnostics->list.count);
    uint64_t *keys = ARENA_ARRAY(arena, uint64_t, sorted.count);
    for (uint32_t i = 0; i < sorted.count; i++) {
        const uint32_t start = diagnostics->list.items[i]->span.start;
        keys[i] = map_pair(start ? start : UINT32_MAX, i);
    }
    qsort(keys, sorted.count, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < sorted.count; i++)
        sorted.items[i] = diagnostics->list.items[(uint32_t)keys[i]];
    return sorted;
}
