#include "driver/commands/new.h"

#include "driver/commands/agents.h"
#include "driver/embedded.h"
#include "driver/kernels/kernel.h"
#include "driver/output/outputs.h"
#include "driver/report.h"
#include "packages/forms.h"
#include "support/text.h"

typedef struct {
    Arena *arena;
    const char *folder, *name;
    const char *kernel; // Empty unless it is a module.
    OutputFiles files;
} NewPackage;

static Buffer fill_in(const NewPackage *package, const char *template) {
    Buffer text = {.arena = package->arena};
    while (*template) {
        const char *word = text_starts(template, "NAME") ? "NAME" : text_starts(template, "KERNEL") ? "KERNEL" : NULL;
        if (word)
            buffer_text(&text, *word == 'N' ? package->name : package->kernel);
        else
            buffer_char(&text, *template);
        template += word ? strlen(word) : 1;
    }
    return text;
}

static void add_file(NewPackage *package, const char *name, const char *template) {
    const Buffer text = fill_in(package, template);
    outputs_add(package->arena, &package->files, path_join(package->arena, package->folder, name), &text);
}

static void add_template(NewPackage *package, const char *name) {
    const char *folder = arena_format(package->arena, "tools/templates/%s/", name);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (embedded_path_below(file, folder))
            add_file(package, embedded_path_below(file, folder), file->text);
}

// A folder that is there already, such as a fresh clone, is used as long as no file of it would be replaced.
static bool check_nothing_is_replaced(const NewPackage *package) {
    FOR_EACH (const OutputFile, file, package->files)
        if (host_path_kind(file->path) != PATH_MISSING)
            return driver_fail(package->arena, "'%s' exists already, so nothing was written", file->path);
    return true;
}

static bool check_options(Arena *arena, const Options *options) {
    if (options->sources.count != 1 || options->c_files.count != 0)
        return driver_fail(arena, "'new' takes the name of the package's folder, as in 'ceesafec new hello'");
    if (options->is_library && options->kernel)
        return driver_fail(arena, "'--lib' and '--kernel' exclude each other");
    return !options->no_agent || options->agents.count == 0 ||
           driver_fail(arena, "'--agent' and '--no-agent' exclude each other");
}

bool new_command(Arena *arena, const Options *options) {
    if (!check_options(arena, options))
        return false;
    const char *folder = options->sources.items[0];
    NewPackage package = {arena, folder, path_name(host_resolve_path(arena, folder)),
                          .kernel = options->kernel ? options->kernel->name : ""};
    const char *fault = *folder ? form_package_name(package.name) : "is no folder's name";
    if (fault)
        return driver_fail(arena, "'%s' %s", *folder ? package.name : folder, fault);

    const char *kind = options->kernel ? "module" : options->is_library ? "library" : "executable";
    add_template(&package, kind);
    if (options->kernel)
        add_template(&package, package.kernel);
    if (host_path_kind(path_join(arena, folder, ".gitignore")) == PATH_MISSING)
        add_file(&package, ".gitignore", "out/\n");
    Buffer unused = {.arena = arena}, report = {.arena = arena};
    if (!check_nothing_is_replaced(&package) ||
        (!options->no_agent && !agents_add_files(&package.files, &unused, folder, &options->agents)) ||
        !outputs_overwrite(arena, &package.files))
        return false;
    buffer_format(&report, "Created the %s '%s'. Next, in '%s': %s\n", kind, package.name, folder,
                  options->kernel       ? "make"
                  : options->is_library ? "ceesafec test"
                                        : "ceesafec run");
    return driver_print(&report);
}
