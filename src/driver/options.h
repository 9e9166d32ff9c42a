// The command line, parsed. docs/command-line.md is its manual.
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "cbind/cbind.h"
#include "host/process.h"
#include "types/program.h"

typedef enum {
    COMMAND_NONE,
    COMMAND_CHECK,
    COMMAND_BUILD,
    COMMAND_RUN,
    COMMAND_TEST,
    COMMAND_PARSE,
    COMMAND_VERIFY,
    COMMAND_AUDIT,
    COMMAND_FMT,
    COMMAND_FIX,
    COMMAND_EXPLAIN,
    COMMAND_DOC,
    COMMAND_CBIND,
    COMMAND_LSP,
    COMMAND_MCP,
    COMMAND_NEW,
    COMMAND_AGENTS,
    COMMAND_FETCH,
    COMMAND_PUBLISH,
    COMMAND_INDEX_CHECK,
    COMMAND_COUNT
} Command;
typedef enum { EMIT_EXE, EMIT_C, EMIT_OBJ, EMIT_LIB } Emit;
typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF } DiagnosticsFormat;

typedef struct Kernel Kernel;   // kernels/kernel.h
typedef struct Project Project; // project.h

// A text that was not given is null.
typedef struct {
    Command command;
    bool shows_help, shows_version;
    bool names_profile, names_emit; // Otherwise a manifest decides.
    Words sources, c_files;
    Words program_arguments; // What `run` passes on.

    const Project *project; // Null for loose files. `sources` are then its root's, and `c_files` add to its own.
    const char *package_name;

    Profile profile;
    const Kernel *kernel; // Null unless the code is for one.
    const char *kernel_src;
    bool kernel_model;
    bool has_no_files; // The sources are texts that a client sent.
    bool no_float, deny_warnings;
    const char *out_of_memory; // Null, "result" or "panic".
    bool forbid_unsafe, trusted, offline;
    DiagnosticsFormat format, report_format;

    Emit emit;
    const char *output, *exports_header, *depfile;
    const char *module; // Letters, digits and `_`: it starts the names of the entry points.
    Words module_info;
    const char *license;
    Arch arch;
    const char *cc, *ld, *ar;
    Words cflags;
    bool split;
    uint32_t jobs; // 0 if it was not given.
    bool debug, line_directives, lib_main, asserts_all;
    bool debug_assertions, no_debug_assertions;

    bool no_bce, no_oce, no_loop_versioning, no_block_operations, explain_bounds, explain_overflow;
    bool placement, no_placement, explain_allocations; // Placement is on without being asked for.
    bool no_closure_specialisation, explain_closure_calls, explain_frames;
    bool time_passes;

    bool interpret;
    Words macros; // What `--cfg` sets.

    const char *filter, *timeout, *sweep; // For `test`.

    Words allowed; // For `verify`, whose object is the one source.
    const char *kernel_exports, *max_frame, *max_stack, *interrupt_levels, *objdump;

    bool only_lists, sweeps_strictly; // For `test`.
    bool only_checks, to_stdout;      // For `fmt`, and the first for `cbind`.
    bool dry_run;                     // For `fix`.
    bool lists_missing;               // For `doc`.
    bool uses_stdio;                  // For `lsp`, whose clients pass this and the next unasked.
    const char *client_process;
    const char *title; // For `doc`.

    CbindOptions cbind;
    const char *output_folder; // For `cbind`.

    Words agents;              // For `new` and `agents`.
    bool is_library, no_agent; // For `new`.
    bool updates;              // For `fetch`, whose one source, if any, is the package to update.

    bool dump_ast, dump_hir, dump_nir;
    bool check_library, verify;
} Options;

// `arguments` does not include the program's name. False after reporting a usage error.
bool options_parse(Options *options, Arena *arena, const Words *arguments);

// Follows options_parse, and whatever a manifest adds. False after reporting options that do not go together.
bool options_finish(Options *options, Arena *arena);

// Null for COMMAND_NONE.
const char *options_command_name(Command command);

// The summary, for COMMAND_NONE.
void options_write_help(Buffer *out, Command command);

static inline bool options_generate_c(const Options *options) {
    return options->command == COMMAND_BUILD || options->command == COMMAND_RUN || options->command == COMMAND_TEST;
}

// The profile of the runtime and of the C compiler's flags. It is the one that the code is checked for, except that
// tests of freestanding code that needs no kernel run as a hosted program.
static inline Profile options_runtime_profile(const Options *options) {
    return options->command == COMMAND_TEST && !options->kernel ? PROFILE_HOSTED : options->profile;
}

static inline const char *options_program_name(const Options *options) {
    return options->module ? options->module : options->project ? options->package_name : options->sources.items[0];
}

#endif
