// The `verify` command runs objdump on a private copy of the bytes that were read, and only after our own ELF reader
// has accepted them.
#include "driver/commands/verify.h"

#include "driver/kernels/kernel.h"
#include "driver/report.h"
#include "driver/toolchain/toolchain.h"
#include "host/output.h"
#include "object/figures.h"
#include "object/verify.h"
#include "support/text.h"

#include <stdlib.h>

#define BLANKS " \t\r"

enum { MAX_FILE_BYTES = 1 << 30, MAX_LIMIT_DIGITS = 12, MAX_INTERRUPT_LEVELS = 512 };

static bool parse_limit(Arena *arena, const char *option, const char *text, uint64_t *limit) {
    if (!text)
        return true;
    const size_t digits = strspn(text, "0123456789");
    *limit = text[digits] == '\0' && digits <= MAX_LIMIT_DIGITS ? strtoull(text, NULL, 10) : 0;
    return *limit != 0 || driver_fail(arena, "'%s' takes a positive number of bytes, not '%s'", option, text);
}

static bool parse_levels(Arena *arena, const char *text, uint64_t *levels) {
    if (!text)
        return true;
    *levels = text[strspn(text, "0123456789")] == '\0' ? strtoull(text, NULL, 10) : 0;
    return (*levels != 0 && *levels <= MAX_INTERRUPT_LEVELS) ||
           driver_fail(arena, "'--interrupt-levels' takes a number from 1 to %d, not '%s'", MAX_INTERRUPT_LEVELS, text);
}

static bool read_file(Buffer *text, const char *path) {
    const HostError error = host_read_file(text, path, MAX_FILE_BYTES);
    return !error || driver_fail(text->arena, "cannot read '%s': %s", path, host_error_text(error));
}

// One name on a line, and comments from `#` on.
static bool read_exports(Arena *arena, const char *path, ObjectNames *names) {
    Buffer text = {.arena = arena};
    if (!read_file(&text, path))
        return false;
    if (strlen(buffer_string(&text)) != text.length)
        return driver_fail(arena, "'%s' is not a text file of symbol names", path);
    char *rest = text.bytes;
    unsigned number = 1;
    for (char *line = text_take_line(&rest); line; line = text_take_line(&rest), number++) {
        const char *name = line + strspn(line, BLANKS);
        const size_t length = strcspn(name, BLANKS "#");
        if (!strchr("#", name[length + strspn(name + length, BLANKS)]))
            return driver_fail(arena, "%s:%u: expected one symbol name on the line", path, number);
        if (length != 0)
            VEC_PUSH(arena, names, arena_text(arena, name, length));
    }
    return true;
}

static bool read_request(Arena *arena, const Options *options, ObjectRequest *request) {
    *request = (ObjectRequest){.is_for_cosmoos = kernel_has(options->kernel, KERNEL_KNOWN_LOADER),
                               .has_export_list = options->kernel_exports != NULL};
    FOR_EACH (const Word, name, options->allowed)
        VEC_PUSH(arena, &request->allowed, *name);
    return parse_limit(arena, "--max-frame", options->max_frame, &request->max_frame) &&
           parse_limit(arena, "--max-stack", options->max_stack, &request->max_stack) &&
           parse_levels(arena, options->interrupt_levels, &request->interrupt_levels) &&
           (!options->kernel_exports || read_exports(arena, options->kernel_exports, &request->allowed));
}

static ObjectInput failure(Arena *arena, const char *action, const char *path, HostError error) {
    return (ObjectInput){.fault = arena_format(arena, "cannot %s '%s': %s", action, path, host_error_text(error))};
}

static ObjectInput read_input(Arena *arena, const char *path) {
    Buffer text = {.arena = arena};
    const HostError error = host_read_file(&text, path, MAX_FILE_BYTES);
    return error ? failure(arena, "read", path, error) : (ObjectInput){.text = buffer_string(&text)};
}

// The first of the commands that can be started is the one that counts.
static ObjectInput run_objdump(const Toolchain *toolchain, const Words *commands, const char *object) {
    Arena *arena = toolchain->arena;
    const char *listing = path_join(arena, toolchain->folder, "listing");
    const char *const arguments[] = {"-d", "-z", "--no-show-raw-insn", object};
    HostError error = 0;
    FOR_EACH (const Word, command, *commands) {
        Words words = toolchain_command(toolchain, *command);
        for (size_t i = 0; i < COUNT_OF(arguments); i++)
            VEC_PUSH(arena, &words, arguments[i]);
        ChildEnd end;
        error = host_run_into(arena, toolchain->held, &words, listing, &end);
        if (error)
            continue;
        if (end.signal || end.status)
            return (ObjectInput){.fault =
                                     arena_format(arena, "'%s' failed; choose another with '--objdump'", *command)};
        return read_input(arena, listing);
    }
    return (ObjectInput){.fault = arena_format(arena, "cannot run '%s': %s; choose one with '--objdump'",
                                               VEC_LAST(commands), host_error_text(error))};
}

static ObjectInput disassemble_in(const Toolchain *toolchain, const Buffer *bytes, ElfMachine machine) {
    Arena *arena = toolchain->arena;
    const char *copy = path_join(arena, toolchain->folder, "object.o");
    OutputFiles files = {0};
    VEC_PUSH(arena, &files, (OutputFile){.path = copy, .bytes = bytes->bytes, .length = bytes->length});
    const HostError error = host_write_files(arena, &files, &(const char *){NULL});
    if (error)
        return failure(arena, "write", copy, error);

    const char *chosen = toolchain->options->objdump ? toolchain->options->objdump : host_variable("OBJDUMP", NULL);
    Words commands = {0};
    if (!chosen) {
        VEC_PUSH(arena, &commands, machine == ELF_X86_64 ? "x86_64-linux-gnu-objdump" : "aarch64-linux-gnu-objdump");
        VEC_PUSH(arena, &commands, "llvm-objdump");
    }
    VEC_PUSH(arena, &commands, chosen ? chosen : "objdump");
    return run_objdump(toolchain, &commands, copy);
}

static ObjectInput disassemble(Arena *arena, const Options *options, const Buffer *bytes, ElfMachine machine) {
    const HeldInterrupts held = host_hold_interrupts();
    Toolchain toolchain = {.arena = arena, .options = options, .held = &held};
    const HostError error = host_make_temporary_folder(arena, &toolchain.folder);
    const ObjectInput listing = error ? failure(arena, "make a temporary folder in", host_temporary_root(), error)
                                      : disassemble_in(&toolchain, bytes, machine);
    if (!error)
        host_remove_folder(toolchain.folder);
    host_release_interrupts(&held);
    return listing;
}

bool verify_command(Arena *arena, const Options *options, ChildEnd *end) {
    const char *path = options->sources.items[0];
    ObjectRequest request;
    Buffer bytes = {.arena = arena};
    if (!read_request(arena, options, &request) || !read_file(&bytes, path))
        return false;

    ObjectReport report = {.arena = arena};
    ElfObject object;
    const char *fault = elf_read(&object, arena, bytes.bytes, bytes.length);
    if (fault) {
        object_fail(&report, OBJECT_CHECK_FORMAT, NULL, "%s", fault);
    } else if (request.interrupt_levels != 0 && !object.is_image) {
        return driver_fail(arena, "'--interrupt-levels' is for a linked image, and '%s' is an object", path);
    } else if (elf_is_traced(&object)) {
        object_verify(&report, &object, &request);
    } else {
        request.listing = disassemble(arena, options, &bytes, object.machine);
        request.figures_path = figures_path(arena, path);
        request.figures = read_input(arena, request.figures_path);
        object_verify(&report, &object, &request);
    }
    Buffer text = {.arena = arena};
    (options->format == FORMAT_JSON ? object_write_json : object_write_table)(&text, &report, path);
    end->status = report.failures.count == 0 ? EXIT_OK : EXIT_PROGRAM_ERRORS;
    return driver_print(&text);
}
