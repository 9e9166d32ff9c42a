// One table of commands and one of options drive the parsing, the help and the suggestions.
#include "driver/options.h"

#include "diagnostics/suggest.h"
#include "driver/combinations.h"
#include "driver/kernels/kernel.h"
#include "driver/report.h"
#include "support/text.h"

#include <stdlib.h>

typedef struct {
    const char *name, *operands, *summary;
} CommandInfo;

static const CommandInfo commands[COMMAND_COUNT] = {
    [COMMAND_CHECK] = {"check", "[FILE.cee|FOLDER...]", "Check syntax, types and ownership; write nothing"},
    [COMMAND_BUILD] = {"build", "[FILE.cee|FOLDER...] [FILE.c...]",
                       "Compile to an executable, C, an object or a library"},
    [COMMAND_RUN] = {"run", "[FILE.cee|FOLDER...] [FILE.c...] [-- ARGUMENT...]",
                     "Build in a temporary folder, and run"},
    [COMMAND_TEST] = {"test", "[FILE.cee|FOLDER...] [FILE.c...]", "Run each '@test' function in a process of its own"},
    [COMMAND_PARSE] = {"parse", "[FILE.cee|FOLDER...]", "Check syntax only"},
    [COMMAND_VERIFY] = {"verify", "OBJECT", "Check that an ELF object is fit for a kernel, and bound its stack"},
    [COMMAND_AUDIT] = {"audit", "[FILE.cee|FOLDER...]", "Check, and list all that the program asks to be trusted"},
    [COMMAND_FMT] = {"fmt", "[FILE.cee|FOLDER...]", "Rewrite sources in the canonical style"},
    [COMMAND_FIX] = {"fix", "[FILE.cee|FOLDER...]", "Check, and make the repairs that cannot change the meaning"},
    [COMMAND_EXPLAIN] = {"explain", "CODE", "Describe a diagnostic, with a wrong and a right example"},
    [COMMAND_DOC] = {"doc", "[FILE.cee|FOLDER...]", "Write Markdown for the public items and their doc comments"},
    [COMMAND_CBIND] = {"cbind", "--header HEADER...", "Write 'extern' blocks for what C headers declare"},
    [COMMAND_LSP] = {"lsp", "[FILE.cee|FOLDER...]", "Serve an editor with the Language Server Protocol"},
    [COMMAND_MCP] = {"mcp", "", "Serve an agent with the Model Context Protocol"},
    [COMMAND_NEW] = {"new", "FOLDER", "Start a package, named after its folder"},
    [COMMAND_AGENTS] = {"agents", "", "Write or refresh the package's instructions for coding agents"},
    [COMMAND_FETCH] = {"fetch", "[NAME]", "Resolve and fetch the package's dependencies, and write ceesafe.lock"},
    [COMMAND_PUBLISH] = {"publish", "", "Check the package, and print its entry for an index"},
    [COMMAND_INDEX_CHECK] = {"index-check", "[FOLDER]", "Check each entry of an index against its commit"},
};

// Sets of commands.
enum {
    ALONE = 1 << COMMAND_NONE,
    CHECK = 1 << COMMAND_CHECK,
    BUILD = 1 << COMMAND_BUILD,
    RUN = 1 << COMMAND_RUN,
    TEST = 1 << COMMAND_TEST,
    VERIFY = 1 << COMMAND_VERIFY,
    AUDIT = 1 << COMMAND_AUDIT,
    FMT = 1 << COMMAND_FMT,
    FIX = 1 << COMMAND_FIX,
    DOC = 1 << COMMAND_DOC,
    CBIND = 1 << COMMAND_CBIND,
    LSP = 1 << COMMAND_LSP,
    NEW = 1 << COMMAND_NEW,
    FETCH = 1 << COMMAND_FETCH,
    RESOLVING = FETCH | 1 << COMMAND_INDEX_CHECK,
    SERVING = LSP | 1 << COMMAND_MCP,
    EVERY = (1 << COMMAND_COUNT) - 1,
    COMPILING = BUILD | RUN | TEST,
    CHECKING = CHECK | COMPILING,
    PARSING = CHECKING | 1 << COMMAND_PARSE,
};

typedef enum {
    STORE_FLAG,
    STORE_TEXT,
    STORE_WORD,
    STORE_JOBS,
    STORE_EMIT,
    STORE_PROFILE,
    STORE_KERNEL,
    STORE_ARCH,
    STORE_FORMAT
} Store;

typedef struct {
    const char *name;
    const char *value; // Its name in the help, or the choices in the order of their enum. Null for a flag.
    Store store;
    unsigned commands;
    size_t offset;    // In Options.
    const char *help; // Null for what only the manual lists.
} Option;

#define AT(field) offsetof(Options, field)

static const Option table[] = {
    {"-o", "PATH", STORE_TEXT, BUILD | DOC | CBIND, AT(output),
     "the output file, or folder for C (a build's default: under out/)"},
    {"--emit", "exe|c|obj|lib", STORE_EMIT, BUILD, AT(emit), "what to produce (default: exe)"},
    {"--profile", "hosted|freestanding", STORE_PROFILE, CHECKING | FIX | SERVING | AUDIT, AT(profile),
     "freestanding code needs no C library"},
    {"--kernel", KERNEL_CHOICES, STORE_KERNEL, CHECKING | FIX | SERVING | AUDIT | VERIFY | NEW, AT(kernel),
     "the kernel that the code is for"},
    {"--kernel-src", "DIR", STORE_TEXT, BUILD | RUN, AT(kernel_src), "compile with the headers of this CosmoOS tree"},
    {"--kernel-model", NULL, STORE_FLAG, CHECKING | FIX, AT(kernel_model),
     "link a model of CosmoOS, to run on this host"},
    {"--module", "NAME", STORE_TEXT, BUILD, AT(module), "with '--kernel', build a loadable module"},
    {"--module-info", "KEY=VALUE", STORE_WORD, BUILD, AT(module_info),
     "a CosmoOS module's version, depends or capability"},
    {"--license", "TEXT", STORE_TEXT, BUILD, AT(license), "a Linux module's MODULE_LICENSE, such as GPL"},
    {"--arch", "x86_64|aarch64|arm64|riscv64|x86|armv7|riscv32|cortex-m0|cortex-m3|cortex-m4", STORE_ARCH,
     CHECKING | FIX | SERVING | AUDIT, AT(arch), "the processor (default: any with 64 bits)"},
    {"--no-float", NULL, STORE_FLAG, SERVING | CHECKING | AUDIT | FIX, AT(no_float),
     "refuse floating-point types and literals"},
    {"--forbid-unsafe", NULL, STORE_FLAG, SERVING | CHECKING, AT(forbid_unsafe), "refuse any 'unsafe' in the program"},
    {"--trusted", NULL, STORE_FLAG, SERVING | CHECKING | AUDIT | FIX, AT(trusted),
     "let the program declare a struct '@threadSafe'"},
    {"--out-of-memory", "result|panic", STORE_TEXT, SERVING | CHECKING | AUDIT | FIX, AT(out_of_memory),
     "with 'panic', a call that fails to allocate panics"},
    {"--offline", NULL, STORE_FLAG, CHECKING | AUDIT | FIX | RESOLVING | 1 << COMMAND_PUBLISH, AT(offline),
     "never fetch a package's dependencies"},
    {"--format", "text|json", STORE_FORMAT, AUDIT | TEST, AT(report_format), "the form of the report"},
    {"--exports-header", "NAME", STORE_TEXT, COMPILING, AT(exports_header), "the header that declares the exports"},
    {"--depfile", "PATH", STORE_TEXT, BUILD, AT(depfile), "list the files that were read, as a rule for make"},
    {"--cc", "COMMAND", STORE_TEXT, COMPILING | CBIND, AT(cc),
     "the C compiler (default: $CC, or else cc; for 'cbind', clang)"},
    {"--cflag", "FLAG", STORE_WORD, COMPILING | CBIND, AT(cflags), "a C compiler flag, after the defaults; repeatable"},
    {"--assert-all", NULL, STORE_FLAG, COMPILING, AT(asserts_all),
     "have C check the unused declarations of headers too"},
    {"--split", NULL, STORE_FLAG, COMPILING, AT(split), "write a C file for each source, and compile them in parallel"},
    {"--jobs", "N", STORE_JOBS, COMPILING, AT(jobs), "how many C compilers, or tests, run at a time"},
    {"--ld", "COMMAND", STORE_TEXT, BUILD, AT(ld), "with '--emit obj', the linker that joins the objects"},
    {"--ar", "COMMAND", STORE_TEXT, BUILD, AT(ar), "with '--emit lib', the archiver (default: ar)"},
    {"--lib-main", NULL, STORE_FLAG, BUILD, AT(lib_main), "with '--emit lib', keep the program's 'main'"},
    {"-g", NULL, STORE_FLAG, COMPILING, AT(debug), "a debug build: '-g -O0' and line directives"},
    {"--debug-assertions", NULL, STORE_FLAG, CHECKING, AT(debug_assertions), "evaluate 'debugAssert', as '-g' does"},
    {"--no-debug-assertions", NULL, STORE_FLAG, CHECKING, AT(no_debug_assertions),
     "leave 'debugAssert' out in any case"},
    {"--line-directives", NULL, STORE_FLAG, COMPILING, AT(line_directives), "map the C to source lines with #line"},
    {"--no-bce", NULL, STORE_FLAG, COMPILING, AT(no_bce), "keep every bounds check"},
    {"--no-oce", NULL, STORE_FLAG, COMPILING, AT(no_oce), "keep every overflow, shift and division check"},
    {"--no-loop-versioning", NULL, STORE_FLAG, COMPILING, AT(no_loop_versioning), "give no loop a copy without checks"},
    {"--no-block-operations", NULL, STORE_FLAG, COMPILING, AT(no_block_operations),
     "keep copy, fill and compare loops"},
    {"--explain-bounds-checks", NULL, STORE_FLAG, COMPILING, AT(explain_bounds),
     "list each as removed, or say why it is kept"},
    {"--explain-overflow-checks", NULL, STORE_FLAG, COMPILING, AT(explain_overflow), "the same for arithmetic"},
    {"--no-placement", NULL, STORE_FLAG, COMPILING, AT(no_placement),
     "keep every box on the heap, and give a moved value new storage"},
    {"--placement", NULL, STORE_FLAG, COMPILING, AT(placement), NULL},
    {"--explain-allocations", NULL, STORE_FLAG, COMPILING, AT(explain_allocations),
     "say where each box lives, and why"},
    {"--no-closure-specialisation", NULL, STORE_FLAG, COMPILING, AT(no_closure_specialisation),
     "keep every call of a closure indirect"},
    {"--explain-closure-calls", NULL, STORE_FLAG, COMPILING, AT(explain_closure_calls),
     "list each as direct, or say why it is not"},
    {"--explain-frames", NULL, STORE_FLAG, COMPILING, AT(explain_frames),
     "print the size of each async function's frame, and what fills it"},
    {"--time-passes", NULL, STORE_FLAG, PARSING, AT(time_passes), "print the time that each pass took"},
    {"--interp", NULL, STORE_FLAG, RUN | TEST, AT(interpret), "run in the checking interpreter, with no C compiler"},
    {"--cfg", "NAME", STORE_WORD, RUN | TEST, AT(macros), "with '--interp', a macro that is set; repeatable"},
    {"--filter", "TEXT", STORE_TEXT, TEST, AT(filter), "only the tests whose names contain this"},
    {"--list", NULL, STORE_FLAG, TEST, AT(only_lists), "print the tests' names, and run nothing"},
    {"--timeout", "SECONDS", STORE_TEXT, TEST, AT(timeout), "the limit for each test; 0 for none (default: 60)"},
    {"--sweep", "alloc|cancel", STORE_TEXT, TEST, AT(sweep),
     "run each test again with each allocation failing, or cancelled at each wait"},
    {"--sweep-strict", NULL, STORE_FLAG, TEST, AT(sweeps_strictly),
     "in a sweep, a test's own '!' may not panic either"},
    {"--allow", "SYMBOL", STORE_WORD, VERIFY, AT(allowed), "a symbol that may be undefined; repeatable"},
    {"--exports", "FILE", STORE_TEXT, VERIFY, AT(kernel_exports), "the symbols that the kernel exports, one a line"},
    {"--max-frame", "BYTES", STORE_TEXT, VERIFY, AT(max_frame), "the limit for one function's stack frame"},
    {"--max-stack", "BYTES", STORE_TEXT, VERIFY, AT(max_stack), "the limit for the deepest chain of calls"},
    {"--interrupt-levels", "N", STORE_TEXT, VERIFY, AT(interrupt_levels), "how many handlers of an image may nest"},
    {"--objdump", "COMMAND", STORE_TEXT, VERIFY, AT(objdump), "the disassembler (default: $OBJDUMP, or one on PATH)"},
    {"--check", NULL, STORE_FLAG, FMT | CBIND, AT(only_checks), "change nothing, and list the files that would change"},
    {"--stdout", NULL, STORE_FLAG, FMT, AT(to_stdout), "print one file's formatted text"},
    {"--header", "HEADER", STORE_WORD, CBIND, AT(cbind.headers), "a header, as C includes it; repeatable"},
    {"--out-dir", "DIR", STORE_TEXT, CBIND, AT(output_folder), "the folder that gets a file for each header"},
    {"-I", "DIR", STORE_WORD, CBIND, AT(cbind.include_folders), "a folder of headers; repeatable"},
    {"-D", "NAME[=VALUE]", STORE_WORD, CBIND, AT(cbind.macros), "a macro; repeatable"},
    {"--target", "TRIPLE", STORE_TEXT, CBIND, AT(cbind.target), "clang's target"},
    {"--config", "NAME=FLAGS", STORE_WORD, CBIND, AT(cbind.configurations),
     "a configuration; with several, only what is alike in all is written"},
    {"--kbuild", "DIR", STORE_TEXT, CBIND, AT(cbind.kbuild), "take the flags of a module for this Linux build"},
    {"--compile-commands", "FILE", STORE_TEXT, CBIND, AT(cbind.compile_commands),
     "take the flags from a compile_commands.json"},
    {"--flags-of", "SOURCE", STORE_TEXT, CBIND, AT(cbind.flags_of), "the C file in it whose flags to take"},
    {"--only", "NAME,...", STORE_WORD, CBIND, AT(cbind.only), "write only these, and the types that they mention"},
    {"--leave", "NAME,...", STORE_WORD, CBIND, AT(cbind.leave), "do not write these, which are declared elsewhere"},
    {"--with", "FILE.cee", STORE_WORD, CBIND, AT(cbind.with), "do not write what this file declares; repeatable"},
    {"--no-fmt", NULL, STORE_FLAG, CBIND, AT(cbind.keeps_long_lines), "one declaration on each line, however long"},
    {"--stdio", NULL, STORE_FLAG, LSP, AT(uses_stdio), "no effect: some clients always pass it"},
    {"--clientProcessId", "PID", STORE_TEXT, LSP, AT(client_process), "no effect: the server ends with its input"},
    {"--dry-run", NULL, STORE_FLAG, FIX, AT(dry_run), "change nothing, and print the edits of the first round"},
    {"--title", "TEXT", STORE_TEXT, DOC, AT(title), "the page's heading (default: the first file's name)"},
    {"--missing", NULL, STORE_FLAG, DOC, AT(lists_missing), "only list the public items without a doc comment"},
    {"--lib", NULL, STORE_FLAG, NEW, AT(is_library), "a library, not an executable"},
    {"--agent", "NAMES", STORE_WORD, NEW | 1 << COMMAND_AGENTS, AT(agents),
     "any of agents,claude,gemini,copilot,cursor"},
    {"--no-agent", NULL, STORE_FLAG, NEW, AT(no_agent), "write no instructions for coding agents"},
    {"--update", NULL, STORE_FLAG, FETCH, AT(updates), "choose the newest version of NAME, or of every package"},
    {"--deny-warnings", NULL, STORE_FLAG, PARSING | FIX, AT(deny_warnings), "treat warnings as errors"},
    {"--diagnostics-format", "text|json|sarif", STORE_FORMAT, PARSING | VERIFY | FIX | FMT | RESOLVING, AT(format),
     "JSON and SARIF go to standard output"},
    {"--dump-ast", NULL, STORE_FLAG, PARSING, AT(dump_ast), "print the syntax tree"},
    {"--dump-hir", NULL, STORE_FLAG, CHECKING, AT(dump_hir), "print the typed tree"},
    {"--dump-nir", NULL, STORE_FLAG, CHECKING, AT(dump_nir), "print the control-flow graph"},
    {"--check-library", NULL, STORE_FLAG, CHECK, AT(check_library), NULL},
    {"--verify", NULL, STORE_FLAG, CHECKING, AT(verify), NULL},
    {"--help", NULL, STORE_FLAG, EVERY, AT(shows_help), "print this help"},
    {"-h", NULL, STORE_FLAG, EVERY, AT(shows_help), NULL},
    {"--version", NULL, STORE_FLAG, ALONE, AT(shows_version), "print the version"},
};

const char *options_command_name(Command command) {
    return commands[command].name;
}

static bool applies(const Option *option, Command command) {
    return (option->commands & 1U << command) != 0;
}

// Help. tools/man.sh and the shell completion read it: two spaces part a row's term from its text.

enum { HELP_COLUMN = 34 };

static void write_row(Buffer *out, const char *name, const char *value, const char *help) {
    const char *term = value ? arena_format(out->arena, "%s %s", name, value) : name;
    buffer_format(out, "  %-*s  %s\n", HELP_COLUMN - 4, term, help);
}

static void write_summary(Buffer *out) {
    buffer_text(out, "Compile CeeSafe, a memory-safe systems language, to C11.\n\n"
                     "Usage: ceesafec COMMAND [OPTION...] FILE...\n\nCommands:\n");
    for (Command command = COMMAND_CHECK; command < COMMAND_COUNT; command++)
        write_row(out, commands[command].name, NULL, commands[command].summary);
}

void options_write_help(Buffer *out, Command command) {
    const CommandInfo *info = &commands[command];
    if (command == COMMAND_NONE)
        write_summary(out);
    else
        buffer_format(out, "%s.\n\nUsage: ceesafec %s [OPTION...] %s\n", info->summary, info->name, info->operands);
    buffer_text(out, "\nOptions:\n");
    for (const Option *option = table; option != table + COUNT_OF(table); option++)
        if (option->help && applies(option, command))
            write_row(out, option->name, option->value, option->help);
    if (command == COMMAND_NONE)
        buffer_text(out, "\n'ceesafec COMMAND --help' lists a command's options.\n"
                         "Exit status: 0, 1 for errors in the program, 2 for usage or the environment.\n");
}

// Parsing.

typedef struct {
    Options *options;
    Arena *arena;
    const Words *arguments;
    uint32_t next;
} Parser;

static const char *take_argument(Parser *parser) {
    return parser->next < parser->arguments->count ? parser->arguments->items[parser->next++] : NULL;
}

static const char *help_command(const Parser *parser) {
    const char *name = commands[parser->options->command].name;
    return name ? arena_format(parser->arena, "ceesafec %s --help", name) : "ceesafec --help";
}

static bool fail_unknown(const Parser *parser, const char *what, const Suggester *suggester) {
    if (suggester->count != 0)
        return driver_fail(parser->arena, "unknown %s '%s'; did you mean '%s'?", what, suggester->wanted,
                           suggester->best[0]);
    return driver_fail(parser->arena, "unknown %s '%s'; see '%s'", what, suggester->wanted, help_command(parser));
}

static bool parse_command(Parser *parser, const char *name) {
    if (strcmp(name, "help") == 0) {
        parser->options->shows_help = true;
        return true;
    }
    Suggester suggester = {.wanted = name};
    for (Command command = COMMAND_CHECK; command < COMMAND_COUNT; command++) {
        if (strcmp(name, commands[command].name) == 0) {
            parser->options->command = command;
            return true;
        }
        suggest_offer(&suggester, commands[command].name);
    }
    if (text_ends(name, ".cee"))
        return driver_fail(parser->arena, "a command comes before the files, as in 'ceesafec run %s'", name);
    return fail_unknown(parser, "command", &suggester);
}

// Such as `-O2`, `-Iinclude` or `-mno-red-zone`.
static bool is_c_compiler_flag(const char *name) {
    return name[1] != '\0' && strchr("DILOWflm", name[1]) && name[2] != '\0';
}

static const Option *find_option(const Parser *parser, const char *name) {
    Suggester suggester = {.wanted = name};
    for (const Option *option = table; option != table + COUNT_OF(table); option++) {
        if (strcmp(name, option->name) == 0)
            return option;
        if (option->name[1] == '-' && applies(option, parser->options->command))
            suggest_offer(&suggester, option->name);
    }
    if (suggester.count == 0 && is_c_compiler_flag(name))
        driver_fail(parser->arena, "unknown option '%s'; a build gives a flag to the C compiler with '--cflag'", name);
    else
        fail_unknown(parser, "option", &suggester);
    return NULL;
}

static bool find_choice(const Parser *parser, const Option *option, const char *value, unsigned *position) {
    const char *choice = option->value;
    for (*position = 0;; ++*position) {
        const size_t length = strcspn(choice, "|");
        if (strlen(value) == length && strncmp(value, choice, length) == 0)
            return true;
        if (choice[length] == '\0')
            return driver_fail(parser->arena, "'%s' takes %s, not '%s'", option->name, option->value, value);
        choice += length + 1;
    }
}

static bool store_jobs(const Parser *parser, const char *value, uint32_t *jobs) {
    enum { MAX_JOBS = 1024, DECIMAL = 10 };
    const unsigned long count = value[strspn(value, "0123456789")] == '\0' ? strtoul(value, NULL, DECIMAL) : 0;
    if (count == 0 || count > MAX_JOBS)
        return driver_fail(parser->arena, "'--jobs' takes a number from 1 to %d, not '%s'", MAX_JOBS, value);
    *jobs = (uint32_t)count;
    return true;
}

static bool store(Parser *parser, const Option *option, const char *value) {
    unsigned choice = 0;
    if (value && strchr(option->value, '|') && !find_choice(parser, option, value, &choice))
        return false;
    void *field = (char *)parser->options + option->offset;
    switch (option->store) {
    case STORE_FLAG:
        *(bool *)field = true;
        break;
    case STORE_TEXT:
        *(const char **)field = value;
        break;
    case STORE_WORD:
        VEC_PUSH(parser->arena, (Words *)field, value);
        break;
    case STORE_JOBS:
        return value && store_jobs(parser, value, field);
    case STORE_EMIT:
        *(Emit *)field = (Emit)choice;
        parser->options->names_emit = true;
        break;
    case STORE_PROFILE:
        *(Profile *)field = (Profile)choice;
        parser->options->names_profile = true;
        break;
    case STORE_KERNEL:
        *(const Kernel **)field = kernel_at(choice);
        break;
    case STORE_ARCH:
        *(Arch *)field = arch_named(value);
        break;
    case STORE_FORMAT:
        *(DiagnosticsFormat *)field = (DiagnosticsFormat)choice;
        break;
    }
    return true;
}

// `--name`, `--name value` or `--name=value`.
static bool parse_option(Parser *parser, const char *argument) {
    Arena *arena = parser->arena;
    const Command command = parser->options->command;
    if (command == COMMAND_CBIND && text_matches(argument, "-I* -D* -o*") && argument[2] != '\0' && argument[2] != '=')
        argument = arena_format(arena, "%.2s=%s", argument, argument + 2); // As C compilers take them.
    const size_t name_length = strcspn(argument, "=");
    const Option *option = find_option(parser, arena_text(arena, argument, name_length));
    if (!option)
        return false;
    if (!applies(option, command) && command == COMMAND_NONE)
        return driver_fail(arena, "'%s' comes after a command; see 'ceesafec --help'", option->name);
    if (!applies(option, command))
        return driver_fail(arena, "'%s' is not an option of '%s'; see '%s'", option->name, commands[command].name,
                           help_command(parser));

    const char *value = argument[name_length] == '=' ? argument + name_length + 1 : NULL;
    if (!option->value)
        return value ? driver_fail(arena, "'%s' takes no value", option->name) : store(parser, option, NULL);
    if (!value)
        value = take_argument(parser);
    if (!value || value[strspn(value, " \t")] == '\0')
        return driver_fail(arena, "'%s' needs a value: %s", option->name, option->value);
    return store(parser, option, value);
}

static void add_file(Parser *parser, const char *path) {
    Words *files = text_ends(path, ".c") ? &parser->options->c_files : &parser->options->sources;
    VEC_PUSH(parser->arena, files, path);
}

// What follows `--` is never an option.
static void take_rest(Parser *parser) {
    for (const char *argument = take_argument(parser); argument; argument = take_argument(parser)) {
        if (parser->options->command == COMMAND_RUN)
            VEC_PUSH(parser->arena, &parser->options->program_arguments, argument);
        else
            add_file(parser, argument);
    }
}

static bool parse_argument(Parser *parser, const char *argument) {
    if (strcmp(argument, "--") == 0)
        take_rest(parser);
    else if (argument[0] == '-')
        return parse_option(parser, argument);
    else if (parser->options->command == COMMAND_NONE)
        return parse_command(parser, argument);
    else
        add_file(parser, argument);
    return true;
}

bool options_parse(Options *options, Arena *arena, const Words *arguments) {
    *options = (Options){0};
    Parser parser = {.options = options, .arena = arena, .arguments = arguments};
    for (const char *argument = take_argument(&parser); argument; argument = take_argument(&parser))
        if (!parse_argument(&parser, argument))
            return false;
    return true;
}

bool options_finish(Options *options, Arena *arena) {
    options->kernel_model |= options->command == COMMAND_TEST && kernel_has(options->kernel, KERNEL_MODEL);
    return combinations_check(options, arena);
}
