// Writes a CosmoOS module's metadata and panic hook. Every text that goes into the C is first checked to have only
// plain characters, so none needs quoting.
#include "driver/kernels/cosmo_module.h"

#include "backend/backend.h"
#include "driver/output/outputs.h"
#include "driver/report.h"
#include "object/metadata.h"

typedef struct {
    const char *version;
    Buffer dependencies; // With commas between them.
    uint32_t dependency_count;
    uint32_t capabilities;
} ModuleInfo;

// `--module-info`.

static bool set_version(ModuleInfo *info, Arena *arena, const char *text) {
    const size_t length = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.+_-");
    info->version = text;
    return (length != 0 && length < METADATA_VERSION_BYTES && text[length] == '\0') ||
           driver_fail(arena, "a module's version is 1 to %d letters, digits and '.+_-', not '%s'",
                       METADATA_VERSION_BYTES - 1, text);
}

static bool add_dependency(ModuleInfo *info, Arena *arena, const char *name) {
    if (!metadata_is_name(name))
        return driver_fail(arena, "'depends' takes one module's name, of 1 to %d letters, digits and '_-', not '%s'",
                           METADATA_NAME_BYTES - 1, name);
    buffer_format(&info->dependencies, "%s%s", info->dependency_count++ == 0 ? "" : ",", name);
    if (info->dependency_count > METADATA_MAX_DEPENDENCIES || info->dependencies.length >= METADATA_DEPENDENCIES_BYTES)
        return driver_fail(arena, "a module depends on at most %d others, whose names and commas fill at most %d bytes",
                           METADATA_MAX_DEPENDENCIES, METADATA_DEPENDENCIES_BYTES - 1);
    return true;
}

static bool add_capability(ModuleInfo *info, Arena *arena, const char *name) {
    static const struct {
        const char *name;
        uint32_t bit;
    } capabilities[] = {{"driver", 0}, {"fs", 1}, {"net", 2}, {"test", 31}};
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        if (strcmp(name, capabilities[i].name) == 0) {
            info->capabilities |= UINT32_C(1) << capabilities[i].bit;
            return true;
        }
    }
    return driver_fail(arena, "'capability' takes driver|fs|net|test, not '%s'", name);
}

static bool read_setting(ModuleInfo *info, Arena *arena, const char *setting) {
    static const struct {
        const char *start;
        bool (*read)(ModuleInfo *info, Arena *arena, const char *value);
    } keys[] = {{"version=", set_version}, {"depends=", add_dependency}, {"capability=", add_capability}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const size_t length = strlen(keys[i].start);
        if (strncmp(setting, keys[i].start, length) == 0)
            return keys[i].read(info, arena, setting + length);
    }
    return driver_fail(arena, "'--module-info' takes version=, depends= or capability= and a value, not '%s'", setting);
}

static bool read_info(ModuleInfo *info, Arena *arena, const Options *options) {
    *info = (ModuleInfo){.version = "0", .dependencies = {.arena = arena}};
    FOR_EACH (const Word, setting, options->module_info)
        if (!read_setting(info, arena, *setting))
            return false;
    return true;
}

bool cosmo_module_check_options(const Options *options, Arena *arena) {
    if (!options->module)
        return true;
    if (options->emit != EMIT_OBJ && options->emit != EMIT_C)
        return driver_fail(arena, "a CosmoOS module needs '--emit obj' or '--emit c'");
    if (options->emit == EMIT_OBJ && options->arch == ARCH_UNNAMED)
        return driver_fail(arena, "a CosmoOS module needs '--arch x86_64' or '--arch aarch64'");
    ModuleInfo info;
    return read_info(&info, arena, options);
}

// The unit.

// The body has a name of its own, so that `verify` can still tell where it starts when the weak one is overridden.
static void write_panic_hook(Buffer *out) {
    buffer_text(out, "static _Noreturn void cee_module_panic(cee_panic_kind kind, cee_loc loc) {\n"
                     "    panic(\"ceesafe panic: %s at %s:%u:%u\", ceesafe_panic_text(kind, loc), loc.file, loc.line, "
                     "loc.column);\n"
                     "}\n\n"
                     "/* Weak, so that a C file of the module may define its own. */\n"
                     "_Noreturn void ceesafe_panic(cee_panic_kind kind, cee_loc loc) "
                     "__attribute__((__weak__, __alias__(\"cee_module_panic\")));\n\n");
}

// A kernel tree's own macro is preferred, since it follows that tree's ABI version.
static void write_metadata(Buffer *out, const char *name, ModuleInfo *info) {
    const char *values = arena_format(out->arena, "\"%s\", \"%s\"", name, info->version);
    const char *entries = arena_format(out->arena, "%s_module_init, %s_module_shutdown", name, name);
    const char *dependencies = buffer_string(&info->dependencies);
    buffer_format(out, "#ifdef COSMO_MODULE\nCOSMO_MODULE(%s, %s, \"%s\", %uu);\n#else\n", values, entries,
                  dependencies, info->capabilities);
    buffer_format(out,
                  "struct cee_module_info {\n"
                  "    char magic[%d];\n"
                  "    uint32_t abi_version, capabilities;\n"
                  "    char name[%d], version[%d], deps[%d];\n"
                  "    int (*init)(void);\n"
                  "    void (*shutdown)(void);\n"
                  "    uint8_t reserved[%d];\n"
                  "};\n"
                  "_Static_assert(sizeof(struct cee_module_info) == %d, \"the loader's record\");\n\n",
                  METADATA_MAGIC_BYTES, METADATA_NAME_BYTES, METADATA_VERSION_BYTES, METADATA_DEPENDENCIES_BYTES,
                  METADATA_RESERVED_BYTES, METADATA_BYTES);
    buffer_text(out, "__attribute__((__section__(\"" METADATA_SECTION "\"), __used__))\n"
                     "const struct cee_module_info " METADATA_SYMBOL " = {\n    {");
    for (const char *letter = METADATA_MAGIC; *letter; letter++)
        buffer_format(out, "'%c'%s", *letter, letter[1] ? ", " : "},\n");
    buffer_format(out, "    %d, %uu, %s, \"%s\",\n    %s, {0},\n};\n#endif\n", METADATA_ABI_VERSION, info->capabilities,
                  values, dependencies, entries);
}

static void write_unit(Buffer *out, const Options *options) {
    ModuleInfo info;
    const bool is_valid = read_info(&info, out->arena, options);
    INVARIANT(is_valid);
    buffer_format(out,
                  GENERATED_BANNER "#include \"ceesafe/rt.h\"\n\n"
                                   "#include <kernel/panic.h>\n"
                                   "#if __has_include(<kernel/module.h>)\n#include <kernel/module.h>\n#endif\n\n"
                                   "int %s_module_init(void);\n"
                                   "void %s_module_shutdown(void);\n\n",
                  options->module, options->module);
    write_panic_hook(out);
    write_metadata(out, options->module, &info);
}

void cosmo_module_add_files(Arena *arena, const Options *options, const char *description, OutputFiles *units) {
    INVARIANT(!description);
    Buffer unit = {.arena = arena};
    write_unit(&unit, options);
    outputs_add(arena, units, "ceesafe_module.c", &unit);
}
