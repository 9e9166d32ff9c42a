// Rejects combinations of options and files that make no sense. The rules for a kernel, a module or `test` are defined
// beside the code that relies on them, and are called from here.
#include "driver/combinations.h"

#include "driver/commands/cbind.h"
#include "driver/commands/test.h"
#include "driver/kernels/kernel.h"
#include "driver/report.h"
#include "driver/toolchain/cross.h"

// The name goes between the quotes of an `#include`, and must stay inside the output folder.
static bool is_header_name(const char *name) {
    for (const char *part = name;; part += strcspn(part, "/") + 1) {
        const size_t length = strcspn(part, "/");
        if (strspn(part, ".") == length || strcspn(part, "\"'\\*?\t\r\n") < length)
            return false;
        if (part[length] == '\0')
            return true;
    }
}

static bool check_files(const Options *options, Arena *arena) {
    const char *command = options_command_name(options->command);
    if (options->command == COMMAND_MCP)
        return options->sources.count + options->c_files.count == 0 ||
               driver_fail(arena, "'mcp' takes no file: each call of a tool names its own");
    if (options->sources.count == 0 && !options->check_library && options->command != COMMAND_LSP)
        return driver_fail(arena, "'%s' needs a CeeSafe source file, or a 'ceesafe.toml' in this folder or above it",
                           command);
    if (options->c_files.count != 0 && (!options_generate_c(options) || options->emit == EMIT_C))
        return driver_fail(arena, "'%s' is a C file, which '%s' does not compile", options->c_files.items[0],
                           options->emit == EMIT_C ? "--emit c" : command);
    return true;
}

static bool check_verify(const Options *options, Arena *arena) {
    if (options->format == FORMAT_SARIF)
        return driver_fail(arena, "'verify' reports as text or JSON: its findings have no place in a source file");
    const Kernel *kernel = options->kernel;
    if (kernel && !kernel_has(kernel, KERNEL_KNOWN_LOADER))
        return driver_fail(arena, "'verify' knows the loader of %s only; %s checks %s modules",
                           kernels_having(arena, KERNEL_KNOWN_LOADER), kernel->module_checker, kernel->title);
    return (options->sources.count == 1 && options->c_files.count == 0) ||
           driver_fail(arena, "'verify' takes one object file");
}

// The interpreter would run another build than the one meant if it passed over a C flag or a misspelled macro.
static bool check_interpreter(const Options *options, Arena *arena) {
    if (!options->interpret)
        return options->macros.count == 0 ||
               driver_fail(arena, "'--cfg' needs '--interp'; for the C compiler, write '--cflag -DNAME'");
    if (options->c_files.count != 0)
        return driver_fail(arena, "'%s' is a C file, which '--interp' cannot run", options->c_files.items[0]);
    if (options->cflags.count != 0)
        return driver_fail(arena, "'--interp' runs no C compiler to take '--cflag'; set a macro with '--cfg NAME'");
    if (options->cc || options->split)
        return driver_fail(arena, "'--interp' runs no C compiler, so it takes no '%s'",
                           options->cc ? "--cc" : "--split");
    FOR_EACH (const Word, macro, options->macros)
        if (strpbrk(*macro, "=!,- "))
            return driver_fail(arena, "'--cfg' takes the name of a macro, not '%s'", *macro);
    return true;
}

// These take no source file.
static bool checks_its_own(Command command) {
    return command == COMMAND_NEW || command == COMMAND_AGENTS || command == COMMAND_FETCH ||
           command == COMMAND_PUBLISH || command == COMMAND_INDEX_CHECK;
}

bool combinations_check(const Options *options, Arena *arena) {
    if (options->command == COMMAND_NONE)
        return driver_fail(arena, "no command given; see 'ceesafec --help'");
    if (checks_its_own(options->command))
        return true;
    if (options->command == COMMAND_VERIFY)
        return check_verify(options, arena);
    if (options->command == COMMAND_CBIND)
        return cbind_check_options(options, arena);
    if (options->command == COMMAND_EXPLAIN)
        return (options->sources.count == 1 && options->c_files.count == 0) ||
               driver_fail(arena, "'explain' takes one code, such as N0249");
    if (options->kernel && options->profile != PROFILE_FREESTANDING)
        return driver_fail(arena, "'--kernel' needs '--profile freestanding'");
    if (!check_interpreter(options, arena))
        return false;
    if (options->ld && options->emit != EMIT_OBJ)
        return driver_fail(arena, "'--ld' needs '--emit obj'");
    if ((options->ar || options->lib_main) && options->emit != EMIT_LIB)
        return driver_fail(arena, "'%s' needs '--emit lib'", options->ar ? "--ar" : "--lib-main");
    if (options->exports_header && !is_header_name(options->exports_header))
        return driver_fail(arena, "'--exports-header' takes a plain relative path such as 'kernel/types.h', not '%s'",
                           options->exports_header);
    return test_check_options(options, arena) && kernel_check_options(options, arena) &&
           cross_check_options(options, arena) && check_files(options, arena);
}
