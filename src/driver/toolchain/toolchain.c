// Builds the command lines of the C tools. An executable is compiled and linked by one command, unless it is built in
// parallel. In every other case each file is compiled separately, and the objects are then combined.
#include "driver/toolchain/toolchain.h"

#include "driver/kernels/headers.h"
#include "driver/kernels/kernel.h"
#include "driver/project.h"
#include "driver/report.h"
#include "driver/toolchain/cross.h"
#include "driver/toolchain/depfile.h"
#include "support/text.h"

#define BLANKS " \t"

// An executable's flags are for compiling and linking at once, and clang warns of those that one step does not need.
#define ALLOW_UNUSED_FLAGS "-Wno-unused-command-line-argument"

typedef struct {
    Arena *arena;
    const char *role, *option; // What to call the tool, and what chooses it.
    Words words;
} Invocation;

static void add(Invocation *invocation, const char *word) {
    VEC_PUSH(invocation->arena, &invocation->words, word);
}

static void add_all(Invocation *invocation, const Words *words) {
    FOR_EACH (const Word, word, *words)
        add(invocation, *word);
}

static void add_split(Invocation *invocation, const char *text) {
    for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS)) {
        const size_t length = strcspn(text, BLANKS);
        add(invocation, arena_text(invocation->arena, text, length));
        text += length;
    }
}

// A tool would take a path that starts with '-' or '@' for an option.
static void add_path(Invocation *invocation, const char *path) {
    add(invocation, path[0] == '-' || path[0] == '@' ? path_join(invocation->arena, ".", path) : path);
}

// `ccache gcc` is two words, but the path of a file is one whatever it contains.
static Invocation invoke(const Toolchain *toolchain, const char *role, const char *option, const char *command) {
    Invocation invocation = {.arena = toolchain->arena, .role = role, .option = option};
    if (host_path_kind(command) != PATH_FILE)
        add_split(&invocation, command);
    if (invocation.words.count == 0)
        add(&invocation, command);
    return invocation;
}

Words toolchain_command(const Toolchain *toolchain, const char *command) {
    return invoke(toolchain, NULL, NULL, command).words;
}

// Null unless `--arch` asks to compile as the kernel's own build does.
static const KernelToolchain *kernel_tools(const Options *options) {
    return options->kernel && options->arch != ARCH_UNNAMED ? &options->kernel->toolchain : NULL;
}

// `$CC` is for the machine that builds, which need not be the one that `--arch` names.
static const char *cc_command(const Options *options) {
    if (options->cc)
        return options->cc;
    const KernelToolchain *tools = kernel_tools(options);
    return tools ? tools->cc : cross_is_needed(options) ? "clang" : host_variable("CC", "cc");
}

static Invocation invoke_cc(const Toolchain *toolchain) {
    return invoke(toolchain, "C compiler", "--cc", cc_command(toolchain->options));
}

static bool has_succeeded(const Invocation *invocation, HostError error, ChildEnd end) {
    Arena *arena = invocation->arena;
    const char *name = invocation->words.items[0];
    if (error)
        return driver_fail(arena, "cannot run the %s '%s': %s; choose one with '%s'", invocation->role, name,
                           host_error_text(error), invocation->option);
    if (end.signal)
        return driver_fail(arena, "the %s '%s' was ended by signal %d", invocation->role, name, end.signal);
    if (end.status)
        return driver_fail(arena, "the %s '%s' failed with status %d", invocation->role, name, end.status);
    return true;
}

// A tool's words go to standard error, since standard output may carry JSON.
static bool run(const Toolchain *toolchain, const Invocation *invocation) {
    ChildEnd end = {0};
    const HostError error = host_run(toolchain->arena, toolchain->held, &invocation->words, STREAM_ERROR, &end);
    return has_succeeded(invocation, error, end);
}

static uint32_t job_limit(const Options *options) {
    return options->jobs != 0 ? options->jobs : options->split ? host_processor_count() : 1;
}

// What the tools print is shown in their order, whichever ends first, up to the first that failed.
static bool run_together(const Toolchain *toolchain, const Invocation *invocations, uint32_t count) {
    Arena *arena = toolchain->arena;
    ToolRun *tools = ARENA_ARRAY(arena, ToolRun, count);
    for (uint32_t i = 0; i < count; i++)
        tools[i] =
            (ToolRun){.command = invocations[i].words, .log = arena_format(arena, "%s/%u.log", toolchain->folder, i)};
    host_run_tools(arena, toolchain->held, tools, count, job_limit(toolchain->options));
    for (uint32_t i = 0; i < count; i++) {
        if (!tools[i].was_tried)
            return driver_fail(arena, "interrupted");
        Buffer log = {.arena = arena};
        if (!host_read_file(&log, tools[i].log, SIZE_MAX))
            (void)host_print(STREAM_ERROR, &log);
        if (!has_succeeded(&invocations[i], tools[i].error, tools[i].end))
            return false;
    }
    return true;
}

static bool run_all(const Toolchain *toolchain, const Invocation *invocations, uint32_t count) {
    if (job_limit(toolchain->options) > 1)
        return run_together(toolchain, invocations, count);
    for (uint32_t i = 0; i < count; i++)
        if (!run(toolchain, &invocations[i]))
            return false;
    return true;
}

static bool run_to(const Toolchain *toolchain, Invocation *invocation, const char *output) {
    add(invocation, "-o");
    add(invocation, output);
    return run(toolchain, invocation);
}

static bool is_for_bare_machine(const Options *options) {
    return options_runtime_profile(options) == PROFILE_FREESTANDING && !options->kernel_model;
}

static Invocation invoke_cc_with_defaults(const Toolchain *toolchain) {
    const Options *options = toolchain->options;
    Invocation cc = invoke_cc(toolchain);
    add_split(&cc, options->debug ? "-std=c11 -g -O0 -fno-strict-aliasing" : "-std=c11 -O2 -fno-strict-aliasing");
    if (is_for_bare_machine(options))
        add_split(&cc, "-ffreestanding -fno-stack-protector -fno-asynchronous-unwind-tables -fno-unwind-tables");
    add_split(&cc, toolchain->target_flags);
    add(&cc, "-ffp-contract=off");
    add(&cc, arena_format(cc.arena, "-I%s", toolchain->folder));
    kernel_headers_add_flags(cc.arena, options, toolchain->folder, &cc.words);
    // The folder's name is random, and must not reach the output.
    add(&cc, arena_format(cc.arena, "-ffile-prefix-map=%s=.", toolchain->folder));
    return cc;
}

// `-I` and its folder are two words, so that no folder's name is taken for anything else.
static void add_c_file(const Toolchain *toolchain, Invocation *cc, const char *c_file) {
    const Project *project = toolchain->options->project;
    const bool is_generated = text_starts(c_file, toolchain->folder);
    const Words folders =
        project ? project_include_folders(project, is_generated ? NULL : c_file, cc->arena) : (Words){0};
    FOR_EACH (const Word, folder, folders) {
        add(cc, "-I");
        add_path(cc, *folder);
    }
    add_path(cc, c_file);
}

// A package's include folders are not for the C files of another.
static bool links_separately(const Toolchain *toolchain) {
    const Options *options = toolchain->options;
    return options->emit == EMIT_EXE &&
           (options->split || job_limit(options) > 1 ||
            (options->project && project_include_folders(options->project, NULL, toolchain->arena).count != 0));
}

// The user's flags follow the files, where a `-l` has to be.
static bool link_executable(const Toolchain *toolchain, const Words *files, const char *product) {
    Invocation cc = invoke_cc_with_defaults(toolchain);
    if (links_separately(toolchain))
        add(&cc, ALLOW_UNUSED_FLAGS);
    FOR_EACH (const Word, file, *files)
        add_path(&cc, *file);
    if (toolchain->uses_threads)
        add(&cc, "-pthread");
    add_all(&cc, &toolchain->options->cflags);
    if (toolchain->options->project)
        add_all(&cc, &toolchain->options->project->workspace.link_arguments);
    if (toolchain->uses_math)
        add(&cc, "-lm");
    return run_to(toolchain, &cc, product);
}

// The objects are numbered, because two files may have one name.
static const char *unit_output(const Toolchain *toolchain, const char *c_file, uint32_t number, const char *extension) {
    const char *stem = path_stem(toolchain->arena, c_file);
    return arena_format(toolchain->arena, "%s/%s-%u.%s", toolchain->folder, stem, number, extension);
}

// A file that is given as a flag belongs to the link.
static bool is_link_input(const char *flag) {
    static const char *const suffixes[] = {".c", ".s", ".S", ".o", ".a", ".so"};
    for (size_t i = 0; flag[0] != '-' && i < COUNT_OF(suffixes); i++)
        if (text_ends(flag, suffixes[i]))
            return true;
    return false;
}

static Invocation invoke_cc_on(const Toolchain *toolchain, const char *c_file, const char *object) {
    const Options *options = toolchain->options;
    Invocation cc = invoke_cc_with_defaults(toolchain);
    if (options->emit == EMIT_OBJ)
        add(&cc, "-fstack-usage");
    if (options->emit == EMIT_EXE)
        add(&cc, ALLOW_UNUSED_FLAGS);
    if (options->emit == EMIT_EXE && toolchain->uses_threads)
        add(&cc, "-pthread");
    add(&cc, "-c");
    add_c_file(toolchain, &cc, c_file);
    FOR_EACH (const Word, flag, options->cflags)
        if (options->emit != EMIT_EXE || !is_link_input(*flag))
            add(&cc, *flag);
    add(&cc, "-o");
    add(&cc, object);
    return cc;
}

static bool compile_each(const Toolchain *toolchain, const Words *c_files, Words *objects) {
    Invocation *invocations = ARENA_ARRAY(toolchain->arena, Invocation, c_files->count);
    for (uint32_t i = 0; i < c_files->count; i++) {
        VEC_PUSH(toolchain->arena, objects, unit_output(toolchain, c_files->items[i], i, "o"));
        invocations[i] = invoke_cc_on(toolchain, c_files->items[i], objects->items[i]);
    }
    return run_all(toolchain, invocations, c_files->count);
}

static bool chooses_linker(const char *flag) {
    static const char *const prefixes[] = {"--target=", "-m32", "-m64", "-fuse-ld=", "--ld-path=", "-B", "-flto"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts(flag, prefixes[i]))
            return true;
    return false;
}

// Most flags are left out: one such as `-fsanitize` would link its runtime into the object.
static Invocation invoke_cc_as_linker(const Toolchain *toolchain) {
    Invocation cc = invoke_cc(toolchain);
    if (toolchain->options->arch != ARCH_UNNAMED)
        add_split(&cc, toolchain->target_flags);
    bool follows_target = false;
    FOR_EACH (const Word, flag, toolchain->options->cflags) {
        const bool is_target = strcmp(*flag, "-target") == 0;
        if (is_target || follows_target || chooses_linker(*flag))
            add(&cc, *flag);
        follows_target = is_target;
    }
    add(&cc, "-nostdlib");
    return cc;
}

// An interrupt overwrites x86-64's red zone, and AArch64's outlined atomics are calls into libgcc. Each flag is an
// error for the other architecture, so the C compiler is asked which one it compiles for.
static bool ask_for_target(Toolchain *toolchain) {
    Arena *arena = toolchain->arena;
    const char *answer = path_join(arena, toolchain->folder, "target");
    Invocation cc = invoke_cc_as_linker(toolchain);
    add(&cc, "-dumpmachine");
    ChildEnd end = {0};
    HostError error = host_run_into(arena, toolchain->held, &cc.words, answer, &end);
    if (!has_succeeded(&cc, error, end))
        return false;
    Buffer triple = {.arena = arena};
    error = host_read_file(&triple, answer, SIZE_MAX);
    if (error)
        return driver_fail(arena, "cannot read the C compiler's target: %s", host_error_text(error));
    if (text_matches(buffer_string(&triple), "x86_64* amd64*"))
        toolchain->target_flags = "-mno-red-zone";
    else if (text_matches(buffer_string(&triple), "aarch64* arm64*"))
        toolchain->target_flags = "-mno-outline-atomics";
    return true;
}

bool toolchain_find_target(Toolchain *toolchain) {
    const Options *options = toolchain->options;
    const KernelToolchain *tools = kernel_tools(options);
    const Words cc = invoke_cc(toolchain).words;
    toolchain->target_flags = tools ? tools->compile_flags(toolchain->arena, options, cc_command(options))
                              : options->arch != ARCH_UNNAMED ? cross_flags(toolchain->arena, options, &cc)
                                                              : "";
    return options->arch != ARCH_UNNAMED || !is_for_bare_machine(options) || ask_for_target(toolchain);
}

static bool join_objects(const Toolchain *toolchain, const Words *objects, const char *product) {
    const Options *options = toolchain->options;
    const KernelToolchain *tools = kernel_tools(options);
    const Words cc = invoke_cc(toolchain).words;
    const char *usual = tools ? tools->ld : cross_is_needed(options) && cross_is_plain_clang(&cc) ? "ld.lld" : NULL;
    const char *chosen = options->ld ? options->ld : usual;
    Invocation ld = chosen ? invoke(toolchain, "linker", "--ld", chosen) : invoke_cc_as_linker(toolchain);
    add(&ld, "-r");
    if (tools)
        add_split(&ld, tools->ld_flags);
    add_all(&ld, objects);
    return run_to(toolchain, &ld, product);
}

static bool archive_objects(const Toolchain *toolchain, const Words *objects, const char *product) {
    const char *chosen = toolchain->options->ar;
    Invocation ar = invoke(toolchain, "archiver", "--ar", chosen ? chosen : "ar");
    add(&ar, "rcs");
    add(&ar, product);
    add_all(&ar, objects);
    return run(toolchain, &ar);
}

static bool make_product(const Toolchain *toolchain, const Words *c_files, const char *product) {
    Words objects = {0};
    switch (toolchain->options->emit) {
    case EMIT_EXE:
        if (!links_separately(toolchain))
            return link_executable(toolchain, c_files, product);
        return compile_each(toolchain, c_files, &objects) && link_executable(toolchain, &objects, product);
    case EMIT_OBJ:
        return compile_each(toolchain, c_files, &objects) && join_objects(toolchain, &objects, product);
    case EMIT_LIB:
        return compile_each(toolchain, c_files, &objects) && archive_objects(toolchain, &objects, product);
    case EMIT_C:
        break;
    }
    UNREACHABLE();
}

const char *toolchain_build(const Toolchain *toolchain, const Words *c_files) {
    const char *product = path_join(toolchain->arena, toolchain->folder, "program");
    if (!make_product(toolchain, c_files, product))
        return NULL;
    if (host_path_kind(product) == PATH_FILE)
        return product;
    driver_fail(toolchain->arena, "the C tools reported success, but wrote no output");
    return NULL;
}

// clang writes no file for a unit without functions. One that is lost is found by `verify`, which wants every figure.
void toolchain_gather_figures(const Toolchain *toolchain, const Words *c_files, Buffer *figures) {
    const char *folder = path_name(toolchain->folder);
    for (uint32_t i = 0; i < c_files->count; i++) {
        Buffer text = {.arena = toolchain->arena};
        if (host_read_file(&text, unit_output(toolchain, c_files->items[i], i, "su"), SIZE_MAX))
            continue;
        char *rest = arena_text(text.arena, buffer_string(&text), text.length);
        for (const char *line = text_take_line(&rest); line; line = text_take_line(&rest)) {
            const char *temporary = strstr(line, folder); // Its name is random, and must not reach the output.
            buffer_format(figures, "%s\n", temporary ? temporary + strlen(folder) + 1 : line);
        }
    }
}

// A run of the preprocessor alone, since compilers disagree on where a command with several files puts its lists.
static bool list_inputs_of(const Toolchain *toolchain, const char *c_file, Words *inputs) {
    Arena *arena = toolchain->arena;
    const char *list = path_join(arena, toolchain->folder, "inputs.d");
    Invocation cc = invoke_cc_with_defaults(toolchain);
    add_c_file(toolchain, &cc, c_file);
    add_all(&cc, &toolchain->options->cflags);
    add_split(&cc, "-w -MM -MT unit -MF");
    add(&cc, list);
    if (!run(toolchain, &cc))
        return false;
    Buffer text = {.arena = arena};
    const HostError error = host_read_file(&text, list, SIZE_MAX);
    if (error)
        return driver_fail(arena, "cannot read the C compiler's list of headers: %s", host_error_text(error));
    depfile_read(arena, buffer_string(&text), inputs);
    return true;
}

bool toolchain_list_inputs(const Toolchain *toolchain, const Words *c_files, Words *inputs) {
    Words all = {0};
    FOR_EACH (const Word, file, *c_files)
        if (!list_inputs_of(toolchain, *file, &all))
            return false;
    // The temporary folder's last name is unique, and survives whatever the C compiler does to tidy a path.
    FOR_EACH (const Word, path, all)
        if (!strstr(*path, path_name(toolchain->folder)))
            VEC_PUSH(toolchain->arena, inputs, *path);
    return true;
}
