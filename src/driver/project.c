// The workspace lists each package before those that it depends on. A compilation takes them the other way round, so
// that a C name belongs to the dependency that declares it.
#include "driver/project.h"

#include "driver/kernels/kernel.h"
#include "host/folders.h"

const Project *project_load(SourceMap *manifests, Diagnostics *diagnostics, const char *manifest_path,
                            FetchPolicy policy) {
    Project *project = ARENA_NEW(manifests->arena, Project);
    if (!workspace_load(&project->workspace, manifests, diagnostics, manifest_path, policy))
        return NULL;
    const WorkspaceMember *root = project->root = &project->workspace.members.items[0];
    if (root->kernel && !kernel_named(root->kernel)) {
        diag_report(diagnostics, DIAG_BAD_MANIFEST_FIELD, root->kernel_span, "'kernel' is one of %s, not '%s'",
                    KERNEL_CHOICES, root->kernel);
        return NULL;
    }
    return project;
}

// Options.

static void add_all(Arena *arena, Words *to, const Words *words) {
    FOR_EACH (const Word, word, *words)
        VEC_PUSH(arena, to, *word);
}

// What is built, audited or documented is the package as its users get it.
static bool reads_tests(Command command) {
    return command != COMMAND_BUILD && command != COMMAND_RUN && command != COMMAND_AUDIT && command != COMMAND_DOC;
}

void project_complete_options(const Project *project, Options *options, Arena *arena) {
    static const Emit EMITS[] = {
        [PACKAGE_EXECUTABLE] = EMIT_EXE, [PACKAGE_LIBRARY] = EMIT_LIB, [PACKAGE_OBJECT] = EMIT_OBJ};
    const WorkspaceMember *root = project->root;
    options->project = project;
    options->package_name = root->name;
    options->sources = (Words){0};
    add_all(arena, &options->sources, &root->sources);
    if (reads_tests(options->command))
        add_all(arena, &options->sources, &root->tests);

    if (!options->names_profile && root->is_freestanding)
        options->profile = PROFILE_FREESTANDING;
    if (!options->kernel && root->kernel)
        options->kernel = kernel_named(root->kernel);
    options->no_float |= root->has_no_float;
    options->trusted |= root->is_trusted;
    if (!options->names_emit && options->command == COMMAND_BUILD)
        options->emit = EMITS[root->kind];
}

// Packages.

// The dependencies' records are the last, in the reverse of the workspace's order.
PackageId project_package_id(const SourceMap *sources, WorkspaceMemberId member) {
    return member.index == 1 ? ROOT_PACKAGE : (PackageId){sources->packages.count - (member.index - 1)};
}

static void describe_package(SourceMap *sources, Package *package, const WorkspaceMember *member) {
    package->name = member->name;
    package->has_manifest = true;
    package->is_library = member->kind == PACKAGE_LIBRARY;
    package->may_claim_thread_safety |= member->is_trusted;
    package->panics_without_memory |= member->panics_without_memory;
    Words roots = {0};
    VEC_PUSH(sources->arena, &roots, member->folder);
    add_all(sources->arena, &roots, &member->embed_roots);
    package->embed_roots = (Folders){roots.items, roots.count};
    PackageList direct;
    LIST_ALLOC(sources->arena, &direct, member->dependencies.count);
    for (uint32_t i = 0; i < direct.count; i++)
        direct.items[i] = sources->packages.items[project_package_id(sources, member->dependencies.items[i]).index];
    package_set_dependencies(package, direct, sources->arena, sources->packages.count);
}

void project_add_packages(const Project *project, SourceMap *sources) {
    const Package *root = sources->packages.items[ROOT_PACKAGE.index];
    const uint32_t count = project->workspace.members.count;
    for (uint32_t i = 1; i < count; i++)
        source_add_package(sources, (Package){.sees = root->sees, .qualifies_names = true, .has_c_interface = true});
    for (WorkspaceMemberId id = {count}; PRESENT(id); id.index--)
        describe_package(sources, sources->packages.items[project_package_id(sources, id).index],
                         &project->workspace.members.items[id.index - 1]);
}

// Inputs.

Words project_c_files(const Project *project, Arena *arena) {
    Words files = {0};
    FOR_EACH (const WorkspaceMember, member, project->workspace.members)
        add_all(arena, &files, &member->c_files);
    return files;
}

Words project_include_folders(const Project *project, const char *c_file, Arena *arena) {
    Words folders = {0};
    FOR_EACH (const WorkspaceMember, member, project->workspace.members) {
        if (!c_file)
            add_all(arena, &folders, &member->include_folders);
        FOR_EACH (const Word, file, member->c_files)
            if (c_file && strcmp(*file, c_file) == 0)
                return member->include_folders;
    }
    return c_file ? project->root->include_folders : folders;
}

Words project_other_inputs(const Project *project, Arena *arena) {
    Words inputs = {0};
    add_all(arena, &inputs, &project->workspace.files_read);
    FOR_EACH (const WorkspaceMember, member, project->workspace.members) {
        FOR_EACH (const Word, folder, member->source_folders)
            if (!member->is_fetched)
                host_find_folders(arena, &inputs, *folder);
    }
    return inputs;
}
