// The table of kernels, and the rules for options that hold for all of them.
#include "driver/kernels/kernel.h"

#include "driver/kernels/headers.h"
#include "driver/report.h"

static const Kernel *const kernels[] = {
#define X(name) &name##_kernel,
    KERNELS(X)
#undef X
};

const Kernel *kernel_at(unsigned row) {
    INVARIANT(row < COUNT_OF(kernels));
    return kernels[row];
}

const Kernel *kernel_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        if (strcmp(kernels[i]->name, name) == 0)
            return kernels[i];
    return NULL;
}

const char *kernels_having(Arena *arena, KernelFeature feature) {
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        if (kernel_has(kernels[i], feature))
            buffer_format(&text, "%s'--kernel %s'", text.length != 0 ? " or " : "", kernels[i]->name);
    return buffer_string(&text);
}

enum { MODULE_NAME_LIMIT = 31 };

// The name starts C identifiers, and must fit the loader's record.
static bool is_module_name(const char *name) {
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    return name[length] == '\0' && length <= MODULE_NAME_LIMIT && strspn(name, "0123456789") == 0;
}

static bool check_module(const Options *options, Arena *arena) {
    if (!options->module)
        return true;
    if (!options->kernel)
        return driver_fail(arena, "'--module' needs '--kernel'");
    if (!is_module_name(options->module))
        return driver_fail(arena, "'--module' takes a C identifier of at most %d characters, not '%s'",
                           MODULE_NAME_LIMIT, options->module);
    return true;
}

static bool check_features(const Options *options, Arena *arena) {
    const struct {
        const char *option;
        KernelFeature feature;
        bool is_given, needs_module;
    } needs[] = {
        {"--arch", KERNEL_TOOLCHAIN, options->kernel && options->arch != ARCH_UNNAMED, false},
        {"--module-info", KERNEL_MODULE_INFO, options->module_info.count != 0, true},
        {"--license", KERNEL_LICENSE, options->license != NULL, true},
        {"--kernel-model", KERNEL_MODEL, options->kernel_model, false},
        {"--kernel-src", KERNEL_HEADERS, options->kernel_src != NULL, false},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        const bool is_met =
            kernel_has(options->kernel, needs[i].feature) && (options->module || !needs[i].needs_module);
        if (needs[i].is_given && !is_met)
            return driver_fail(arena, "'%s' needs %s%s", needs[i].option, kernels_having(arena, needs[i].feature),
                               needs[i].needs_module ? " and '--module'" : "");
    }
    return true;
}

static bool check_arch(const Options *options, Arena *arena) {
    if (options->arch == ARCH_UNNAMED)
        return true;
    if (options->arch != ARCH_X86_64 && options->arch != ARCH_AARCH64)
        return driver_fail(arena, "%s runs on x86_64 and aarch64, not on %s", options->kernel->title,
                           target_of(options->arch).name);
    return !options_generate_c(options) || options->emit == EMIT_OBJ || options->emit == EMIT_LIB ||
           driver_fail(arena, "'--arch' needs '--emit obj' or '--emit lib'; one C text serves every architecture");
}

bool kernel_check_options(const Options *options, Arena *arena) {
    if (!check_module(options, arena) || !check_features(options, arena))
        return false;
    return !options->kernel || (check_arch(options, arena) && options->kernel->check_options(options, arena) &&
                                kernel_headers_check_options(options, arena));
}
