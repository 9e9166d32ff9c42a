// All that the driver knows about a kernel is in its `Kernel` record; no other code asks which kernel it is.
//
// To add one, write NAME.c beside this file to define `NAME_kernel`, add its row to KERNELS, and put its library in
// lib/kernel/NAME.
#ifndef DRIVER_KERNELS_KERNEL_H
#define DRIVER_KERNELS_KERNEL_H

#include "backend/backend.h"
#include "driver/options.h"
#include "host/output.h"
#include "syntax/synthesis.h"

// Each name is a value of `--kernel`.
#define KERNELS(X) \
    X(cosmoos)     \
    X(linux)

// The kernels' names with a bar before each, less the first bar.
#define AFTER_BAR(name) "|" #name
#define KERNEL_CHOICES (&KERNELS(AFTER_BAR)[1])

// What only some kernels have. An option that needs a feature is refused for the others.
typedef enum {
    KERNEL_TOOLCHAIN = 1 << 0,    // `--arch`: `Kernel.toolchain` is filled in.
    KERNEL_HEADERS = 1 << 1,      // `--kernel-src`: `Kernel.headers` is filled in.
    KERNEL_MODEL = 1 << 2,        // `--kernel-model` and `test`: `Kernel.model` is filled in.
    KERNEL_MODULE_INFO = 1 << 3,  // `--module-info`
    KERNEL_LICENSE = 1 << 4,      // `--license`
    KERNEL_KNOWN_LOADER = 1 << 5, // `verify`: its module loader is the one that object/loader.c describes.
    KERNEL_ARC = 1 << 6,          // Its library has an `Arc`, in place of the hosted one.
} KernelFeature;

// The tools and flags of the kernel's own build.
typedef struct {
    const char *cc, *ld, *ld_flags;
    // With blanks between them. They follow those of the freestanding profile. `cc` is the C compiler's command.
    const char *(*compile_flags)(Arena *arena, const Options *options, const char *cc);
} KernelToolchain;

// Where the C compiler finds the kernel's headers (headers.h). Each list ends with a null.
typedef struct {
    const char *bundled;              // The embedded folder that stands in for a source tree.
    const char *const *model_layouts; // The C types that have the model's layout there, and not the kernel's.
    const char *tree_landmark;        // A folder that every source tree has.
    const char *const *tree_folders;  // A source tree's include folders, in the order of its own build.
} KernelHeaders;

// An implementation of the bundled headers that runs on the host.
typedef struct {
    const char *runtime;           // An embedded folder.
    const char *const *test_flags; // The C flags that let `test` count allocations. The list ends with a null.
} KernelModel;

struct Kernel {
    const char *name;    // As `--kernel` takes it.
    const char *title;   // As a message gives it.
    const char *library; // The embedded folder that is added to lib/kernel/common.
    const char *runtime; // The embedded folder of C that every program for it needs, or null.
    bool forbids_floats;
    bool tolerates_spin;        // A plain spin lock where an interrupt may wait for it is a warning, and not an error.
    TakenNames macros;          // Its macros whose names a field of a `@repr(C)` struct might have.
    const char *module_checker; // What checks its modules, unless it has KERNEL_KNOWN_LOADER.

    unsigned features; // Of KernelFeature.
    KernelToolchain toolchain;
    KernelHeaders headers;
    KernelModel model;

    // Its own rules for the options. False after reporting a usage error.
    bool (*check_options)(const Options *options, Arena *arena);

    // Reads `@module` and its kin, and synthesises the items that they stand for. It gives the C that goes with them,
    // for `add_module_files`. Null if the kernel has no such attributes.
    const char *(*describe_module)(const Synthesiser *synthesiser, const Options *options);

    // For `--module`: appends what makes the generated C files in `units` a loadable module.
    void (*add_module_files)(Arena *arena, const Options *options, const char *description, OutputFiles *units);
};

#define X(name) extern const Kernel name##_kernel;
KERNELS(X)
#undef X

// The kernel in that row of KERNELS, counted from 0.
const Kernel *kernel_at(unsigned row);

// Null if there is none.
const Kernel *kernel_named(const char *name);

// `kernel` is null for a program that is not for a kernel, and then has no feature.
static inline bool kernel_has(const Kernel *kernel, KernelFeature feature) {
    return kernel && (kernel->features & feature);
}

// For a message: "'--kernel a' or '--kernel b'", naming those that have the feature.
const char *kernels_having(Arena *arena, KernelFeature feature);

// The options that concern kernels go with the chosen one, or with none. False after reporting a usage error.
bool kernel_check_options(const Options *options, Arena *arena);

#endif
