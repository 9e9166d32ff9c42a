// The `Kernel` record of CosmoOS (kernel.h). docs/cosmoos.md is the manual.
#include "driver/kernels/cosmo_flags.h"
#include "driver/kernels/cosmo_module.h"
#include "driver/kernels/kernel.h"

// The kernel's own build generates the first.
static const char *const TREE_FOLDERS[] = {"out/cee/kernel/include", "kernel/include", "drivers/include",
                                           "boot/protocol", NULL};

// What include/cosmoos defines under COSMO_MODEL_LAYOUTS.
static const char *const MODEL_LAYOUTS[] = {
    "spinlock_t",        "struct spinlock",     "struct mutex",
    "struct kobject",    "struct kobject_type", "struct quiesce_head",
    "struct wait_entry", "struct waitqueue",    NULL,
};

static const char *const TEST_FLAGS[] = {"-Wl,--wrap=kmalloc,--wrap=kzalloc,--wrap=kmem_cache_alloc",
                                         "-DCEESAFE_TEST_KERNEL", NULL};

const Kernel cosmoos_kernel = {
    .name = "cosmoos",
    .title = "CosmoOS",
    .tolerates_spin = true,
    .library = "lib/kernel/cosmoos/",
    .features = KERNEL_TOOLCHAIN | KERNEL_HEADERS | KERNEL_MODEL | KERNEL_MODULE_INFO | KERNEL_KNOWN_LOADER,
    .toolchain = {.cc = "clang",
                  .ld = "ld.lld",
                  .ld_flags = "--no-dynamic-linker -z noexecstack --build-id=none",
                  .compile_flags = cosmo_compile_flags},
    .headers = {.bundled = "include/cosmoos/",
                .model_layouts = MODEL_LAYOUTS,
                .tree_landmark = "kernel/include/kernel",
                .tree_folders = TREE_FOLDERS},
    .model = {.runtime = "runtime/model/", .test_flags = TEST_FLAGS},
    .check_options = cosmo_module_check_options,
    .add_module_files = cosmo_module_add_files,
};
