// The program's output, and the three ways in which a run ends: an exit, a panic and a fault.
#include "interpreter/machine.h"

#include <stdlib.h>

enum { OUTPUT_BUFFER_BYTES = 8192, MOST_FRAMES_SHOWN = 24 };

static void send(Machine *machine, Stream stream, const Buffer *text) {
    Sandbox *sandbox = machine->options->sandbox;
    if (sandbox) {
        Buffer *kept = stream == STREAM_OUTPUT ? &sandbox->output : &sandbox->errors;
        const size_t room = sandbox->max_output_bytes - kept->length;
        sandbox->is_truncated |= text->length > room;
        buffer_bytes(kept, text->bytes, text->length > room ? room : text->length);
        return;
    }
    const HostError error = host_print(stream, text);
    if (error && stream == STREAM_OUTPUT)
        machine->output_error = error;
}

void flush_output(Machine *machine) {
    send(machine, STREAM_OUTPUT, &machine->output);
    machine->output.length = 0;
}

void write_output(Machine *machine, Stream stream, const void *bytes, size_t length) {
    Buffer *pending = &machine->output;
    if (stream == STREAM_ERROR)
        flush_output(machine);
    buffer_bytes(pending, bytes, length);
    if (stream == STREAM_ERROR || pending->length >= OUTPUT_BUFFER_BYTES) {
        send(machine, stream, pending);
        pending->length = 0;
    }
}

static _Noreturn void stop(Machine *machine, const Buffer *report, ChildEnd end) {
    flush_output(machine);
    send(machine, STREAM_ERROR, report);
    machine->end = end;
    longjmp(machine->stop, 1);
}

Span current_site(const Machine *machine) {
    const Frame *frame = current_frame(machine);
    return frame->routine->instance->reports_caller ? frame->site : frame->statement->span;
}

const char *describe_position(Machine *machine, Span span) {
    return span.start == 0 ? ":0:0" : source_describe(machine->program->sources, span.start, &machine->arena);
}

static void write_frame(Machine *machine, Buffer *out, const Frame *frame) {
    const Instance *instance = frame->routine->instance;
    buffer_text(out, "    in ");
    if (!PRESENT(instance->dropped))
        instance_write_name(out, machine->program, instance);
    else
        buffer_format(out, "the drop of '%s'", type_name(machine->program, instance->dropped));
    if (frame->statement->span.start != 0)
        buffer_format(out, " at %s", describe_position(machine, frame->statement->span));
    buffer_char(out, '\n');
}

static void write_backtrace(Machine *machine, Buffer *out) {
    uint32_t depth = 0;
    for (const Frame *frame = current_frame(machine); frame; frame = frame->caller)
        if (++depth <= MOST_FRAMES_SHOWN)
            write_frame(machine, out, frame);
    if (depth > MOST_FRAMES_SHOWN)
        buffer_format(out, "    and %u more calls\n", depth - MOST_FRAMES_SHOWN);
}

Span program_span(const Machine *machine) {
    const SourceMap *sources = machine->program->sources;
    for (const Frame *frame = current_frame(machine); frame; frame = frame->caller) {
        const Span span = frame->statement->span;
        if (span.start != 0 && !source_package_at(sources, span.start)->reports_at_caller)
            return span;
    }
    return (Span){0};
}

_Noreturn void fault(Machine *machine, const char *format, ...) {
    Buffer report = {.arena = &machine->arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_format(&report, "ceesafe interp: fault: %s", arena_vformat(&machine->arena, format, arguments));
    va_end(arguments);
    const Span span = program_span(machine);
    if (span.start != 0)
        buffer_format(&report, " at %s", describe_position(machine, span));
    buffer_char(&report, '\n');
    write_backtrace(machine, &report);
    if (machine->options->sandbox)
        machine->options->sandbox->has_faulted = true;
    stop(machine, &report, (ChildEnd){.status = INTERPRETER_FAULT_STATUS});
}

_Noreturn void panic_with(Machine *machine, const void *message, size_t length) {
    Buffer report = {.arena = &machine->arena};
    buffer_text(&report, "ceesafe panic: ");
    buffer_bytes(&report, message, length);
    buffer_format(&report, " at %s\n", describe_position(machine, current_site(machine)));
    stop(machine, &report, (ChildEnd){.signal = SIGABRT});
}

_Noreturn void panic(Machine *machine, PanicKind kind) {
    const char *reason = panic_reason(kind);
    panic_with(machine, reason, strlen(reason));
}

_Noreturn void exit_with(Machine *machine, int32_t status) {
    Buffer report = {.arena = &machine->arena};
    ChildEnd end = {.status = (uint8_t)status};
    flush_output(machine);
    if (machine->output_error) {
        buffer_format(&report, "ceesafe: cannot write to standard output: %s\n",
                      host_error_text(machine->output_error));
        end.status = end.status == EXIT_SUCCESS ? EXIT_FAILURE : end.status;
    }
    stop(machine, &report, end);
}
