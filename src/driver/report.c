// Prints the driver's messages. Each is written whole, so that the messages of parallel builds do not interleave.
#include "driver/report.h"

#include "diagnostics/render.h"
#include "driver/version.h"
#include "host/process.h"

static void say(Arena *arena, const char *severity, const char *message) {
    Buffer line = {.arena = arena};
    buffer_format(&line, "ceesafec: %s: %s\n", severity, message);
    (void)host_print(STREAM_ERROR, &line);
}

bool driver_fail(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(arena, "error", arena_vformat(arena, format, arguments));
    va_end(arguments);
    return false;
}

void driver_warn(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(arena, "warning", arena_vformat(arena, format, arguments));
    va_end(arguments);
}

bool driver_print(const Buffer *text) {
    const HostError error = host_print(STREAM_OUTPUT, text);
    return !error || driver_fail(text->arena, "cannot write to standard output: %s", host_error_text(error));
}

void driver_print_diagnostics(const Diagnostics *diagnostics, const SourceMap *sources) {
    Buffer text = {.arena = diagnostics->arena};
    diag_render_text(&text, diagnostics, sources, host_wants_colour(STREAM_ERROR));
    (void)host_print(STREAM_ERROR, &text);
}

bool driver_print_document(const Diagnostics *diagnostics, const SourceMap *sources, DiagnosticsFormat format) {
    Buffer text = {.arena = diagnostics->arena};
    if (format == FORMAT_SARIF)
        diag_render_sarif(&text, diagnostics, sources, CEESAFEC_VERSION);
    else
        diag_render_json(&text, diagnostics, sources);
    return driver_print(&text);
}
