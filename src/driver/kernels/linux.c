// Linux. docs/linux.md is the manual. Linux's own build, Kbuild, compiles a module, since only it knows the kernel's
// flags and symbol versions. So the output is a folder for `make M=FOLDER`, and no tool is run here.
#include "driver/kernels/kernel.h"
#include "driver/kernels/linux_module.h"
#include "driver/output/provenance.h"
#include "driver/report.h"

// Kbuild reads NAME-y and NAME-m as a module's parts, and links them to NAME.o.
static bool is_taken_by_kbuild(const char *module) {
    return strcmp(module, "main") == 0 || strcmp(module, "obj") == 0 || strcmp(module, "ccflags") == 0;
}

static bool has_control_character(const char *text) {
    for (const char *c = text; *c; c++)
        if ((unsigned char)*c < ' ')
            return true;
    return false;
}

static bool check_module(const Options *options, Arena *arena) {
    if (!options->license)
        return driver_fail(arena, "a Linux module needs '--license', such as 'GPL', 'Dual MIT/GPL' or 'Proprietary'");
    if (is_taken_by_kbuild(options->module))
        return driver_fail(arena, "a Linux module cannot be named '%s': its Kbuild file uses that name",
                           options->module);
    FOR_EACH (const Word, flag, options->cflags)
        if (has_control_character(*flag))
            return driver_fail(arena, "a '--cflag' for Kbuild cannot hold a line break or another control character");
    return true;
}

static bool check_options(const Options *options, Arena *arena) {
    if (options_generate_c(options) && options->emit != EMIT_C)
        return driver_fail(arena, "'--kernel linux' needs 'build --emit c': the kernel's own build compiles the C");
    return !options->module || check_module(options, arena);
}

static void write_entry_points(Buffer *out, const Options *options) {
    const char *name = options->module;
    buffer_format(out,
                  GENERATED_BANNER "#include <linux/module.h>\n\n"
                                   "int %s_module_init(void);\n"
                                   "void %s_module_shutdown(void);\n\n"
                                   "static int __init ceesafe_load(void) {\n    return %s_module_init();\n}\n\n"
                                   "static void __exit ceesafe_unload(void) {\n    %s_module_shutdown();\n}\n\n"
                                   "module_init(ceesafe_load);\n"
                                   "module_exit(ceesafe_unload);\n"
                                   "MODULE_LICENSE(",
                  name, name, name, name);
    write_string(out, options->license, strlen(options->license));
    buffer_text(out, ");\n");
}

// One argument, through make and then the shell. A blank is quoted by itself, since make splits and filters at blanks.
static void write_argument(Buffer *out, const char *text) {
    buffer_char(out, '\'');
    for (const char *c = text; *c; c++) {
        if (*c == '$')
            buffer_text(out, "$$");
        else if (*c == '#')
            buffer_text(out, "$(pound)");
        else if (*c == '\'' || *c == ' ')
            buffer_format(out, "'\\%c'", *c);
        else
            buffer_char(out, *c);
    }
    buffer_char(out, '\'');
}

static void write_kbuild(Buffer *out, const Options *options, const OutputFiles *units) {
    buffer_format(out, GENERATED_HASH_BANNER "obj-m := %s.o\n%s-objs :=", options->module, options->module);
    FOR_EACH (const OutputFile, unit, *units)
        buffer_format(out, " %s.o", path_stem(out->arena, unit->path));
    buffer_text(out, "\n\n# Generated C declares a local where it is first needed.\n"
                     "ccflags-y := -I$(src) -Wno-declaration-after-statement\n"
                     "# Linux has none of libgcc's functions for atomics.\n"
                     "ccflags-$(CONFIG_ARM64) += $(call cc-option,-mno-outline-atomics)\n");
    FOR_EACH (const Word, flag, options->cflags) {
        buffer_text(out, "ccflags-y += ");
        write_argument(out, *flag);
        buffer_char(out, '\n');
    }
}

// The module is linked to NAME.o, so no part of it may be compiled to that. No other generated name has a '-'.
static void rename_namesake(Arena *arena, const char *module, const OutputFiles *units) {
    const char *taken = arena_format(arena, "%s.c", module);
    FOR_EACH (OutputFile, unit, *units)
        if (strcmp(unit->path, taken) == 0)
            unit->path = arena_format(arena, "%s-part.c", module);
}

// The module's own unit, and then the Kbuild file that lists all the units.
static void add_module_files(Arena *arena, const Options *options, const char *description, OutputFiles *units) {
    Buffer entry_points = {.arena = arena};
    write_entry_points(&entry_points, options);
    buffer_text(&entry_points, description);
    VEC_PUSH(arena, units,
             (OutputFile){.path = "ceesafe_module.c", .bytes = entry_points.bytes, .length = entry_points.length});
    rename_namesake(arena, options->module, units);
    Buffer kbuild = {.arena = arena};
    write_kbuild(&kbuild, options, units);
    VEC_PUSH(arena, units, (OutputFile){.path = "Kbuild", .bytes = kbuild.bytes, .length = kbuild.length});
}

const Kernel linux_kernel = {
    .name = "linux",
    .title = "Linux",
    .library = "lib/kernel/linux/",
    .runtime = "runtime/linux/",
    .forbids_floats = true,
    .macros = {"current", "a macro of Linux"},
    .module_checker = "Kbuild",
    .features = KERNEL_LICENSE | KERNEL_ARC,
    .check_options = check_options,
    .describe_module = linux_describe_module,
    .add_module_files = add_module_files,
};
