// Every kind of output starts from the same generated files. `--emit c` writes them where the user asked; the other
// kinds write them to a temporary folder, run the C tools there, and then copy the product out.
#include "driver/output/deliver.h"

#include "driver/inputs.h"
#include "driver/kernels/headers.h"
#include "driver/output/generated.h"
#include "driver/output/manifest.h"
#include "driver/output/outputs.h"
#include "driver/project.h"
#include "driver/report.h"
#include "driver/toolchain/depfile.h"
#include "driver/toolchain/toolchain.h"
#include "object/figures.h"
#include "support/text.h"

typedef struct {
    Arena *arena;
    const Compilation *compilation;
    const Options *options;
    HeldInterrupts held;
    Recipient recipient;
    Generated generated;
} Delivery;

static bool write_temporary(const Delivery *delivery, const Generated *generated, const char *folder) {
    const OutputFiles files = generated_in(generated, folder);
    return outputs_overwrite(delivery->arena, &files);
}

// Where the C compiler may look for a `@header`, and where its author would expect it to.
static Words header_folders(const Delivery *delivery, const char *output_folder) {
    Arena *arena = delivery->arena;
    const Project *project = delivery->options->project;
    Words folders = project ? project_include_folders(project, NULL, arena) : (Words){0};
    VEC_PUSH(arena, &folders, ".");
    VEC_PUSH(arena, &folders, output_folder);
    FOR_EACH (const Word, flag, delivery->options->cflags) {
        const char *folder = text_starts(*flag, "-I") ? *flag + strlen("-I") : *flag;
        if (host_path_kind(folder) == PATH_FOLDER)
            VEC_PUSH(arena, &folders, folder);
    }
    return folders;
}

// A header of the runtime is this build's own to write, whoever includes it.
static void add_read_headers(const Delivery *delivery, FileSet *inputs, const char *output_folder) {
    Arena *arena = delivery->arena;
    const Words folders = header_folders(delivery, output_folder);
    const Program *program = delivery->compilation->program;
    FOR_EACH (const Header, header, program->headers) {
        const char *name = generated_header_name(arena, program, header);
        if (outputs_have(&delivery->generated.headers, name))
            continue;
        const SourceFile *user = source_file(program->sources, source_file_at(program->sources, header->span.start));
        file_set_add(inputs, *name == '/' ? name : path_beside(arena, user->path, name));
        FOR_EACH (const Word, folder, folders)
            file_set_add(inputs, path_join(arena, *folder, name));
    }
}

// All that the compiler itself reads.
static Words own_inputs(const Delivery *delivery) {
    const SourceMap *sources = &delivery->compilation->sources;
    const Project *project = delivery->options->project;
    Words inputs = project ? project_other_inputs(project, delivery->arena) : (Words){0};
    for (FileId file = {1}; file.index < sources->files.count; file.index++)
        if (!source_package(sources, file)->is_lazy)
            VEC_PUSH(delivery->arena, &inputs, source_file(sources, file)->path);
    FOR_EACH (const Word, path, delivery->compilation->program->embedded_paths)
        VEC_PUSH(delivery->arena, &inputs, *path);
    return inputs;
}

// Those of the packages, and then those of the command line.
static Words written_c_files(const Delivery *delivery) {
    const Options *options = delivery->options;
    Words files = options->project ? project_c_files(options->project, delivery->arena) : (Words){0};
    FOR_EACH (const Word, path, options->c_files)
        VEC_PUSH(delivery->arena, &files, *path);
    inputs_drop_repeats(delivery->arena, &files);
    return files;
}

// What a build by hand must add to the generated C, or to an object: one argument a line. Empty if there is nothing.
static Buffer link_line(const Delivery *delivery) {
    Buffer text = {.arena = delivery->arena};
    const Project *project = delivery->options->project;
    if (!project)
        return text;
    FOR_EACH (const WorkspaceMember, member, project->workspace.members) {
        if (delivery->options->emit != EMIT_C)
            break;
        FOR_EACH (const Word, folder, member->include_folders)
            buffer_format(&text, "-I%s\n", *folder);
        FOR_EACH (const Word, file, member->c_files)
            buffer_format(&text, "%s\n", *file);
    }
    FOR_EACH (const Word, argument, project->workspace.link_arguments)
        buffer_format(&text, "%s\n", *argument);
    return text;
}

// With every file that the build reads as an input. A flag may name one, such as an object to link.
static Outputs start_outputs(const Delivery *delivery, const char *folder) {
    const Options *options = delivery->options;
    Outputs outputs;
    outputs_init(&outputs, delivery->arena);
    const Words own = own_inputs(delivery), c_files = written_c_files(delivery);
    const Words *const lists[] = {&own, &c_files, &options->cflags};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (const Word, path, *lists[i])
            file_set_add(&outputs.inputs, *path);
    add_read_headers(delivery, &outputs.inputs, folder);
    return outputs;
}

// `c_inputs` is what the C compiler read.
static bool add_depfile(const Delivery *delivery, OutputFiles *files, const char *target, const Words *c_inputs) {
    Arena *arena = delivery->arena;
    const char *path = delivery->options->depfile;
    if (!path)
        return true;
    Words inputs = own_inputs(delivery);
    FOR_EACH (const Word, input, *c_inputs)
        VEC_PUSH(arena, &inputs, *input);
    Buffer text = {.arena = arena};
    if (!depfile_write(&text, target, &inputs))
        return false;
    outputs_add(arena, files, path, &text);
    return true;
}

static bool write_c_folder(const Delivery *delivery, const char *folder) {
    OutputFiles names = generated_files(&delivery->generated);
    Outputs outputs = start_outputs(delivery, folder);
    outputs.files = generated_in(&delivery->generated, folder);
    Buffer links = link_line(delivery);
    if (links.length != 0) {
        outputs_add(delivery->arena, &names, "ceesafe_link.txt", &links);
        outputs_add(delivery->arena, &outputs.files, path_join(delivery->arena, folder, "ceesafe_link.txt"), &links);
    }
    manifest_update(&outputs, delivery->compilation, folder, NULL, &names);
    return add_depfile(delivery, &outputs.files, path_join(delivery->arena, folder, "main.c"), &(Words){0}) &&
           outputs_publish(&outputs);
}

static const char *output_path(const Delivery *delivery) {
    static const char *const suffixes[] = {[EMIT_EXE] = "", [EMIT_C] = "-c", [EMIT_OBJ] = ".o", [EMIT_LIB] = ".a"};
    const Options *options = delivery->options;
    if (options->output)
        return options->output;
    Arena *arena = delivery->arena;
    const char *stem = options->project ? options->package_name : path_stem(arena, options->sources.items[0]);
    const char *path = options->module && options->emit == EMIT_OBJ
                           ? arena_format(arena, "out/%s.ko", options->module)
                           : arena_format(arena, "out/%s%s", stem, suffixes[options->emit]);
    return options->project ? path_beside(arena, options->project->root->manifest_path, path) : path;
}

static void place_companions(const Delivery *delivery, Outputs *outputs, const char *output) {
    Arena *arena = delivery->arena;
    OutputFiles companions = {0};
    FOR_EACH (const OutputFile, header, delivery->generated.headers)
        VEC_PUSH(arena, &companions, *header);
    Buffer links = link_line(delivery);
    if (links.length != 0)
        outputs_add(arena, &companions, arena_format(arena, "%s.link.txt", path_name(output)), &links);
    FOR_EACH (const OutputFile, file, companions) {
        VEC_PUSH(arena, &outputs->files, *file);
        VEC_LAST(&outputs->files).path = path_beside(arena, output, file->path);
    }
    manifest_update(outputs, delivery->compilation, path_folder(arena, output), path_name(output), &companions);
}

// An object that `verify` cannot read gets its figures too, but no seal.
static void place_figures_beside(OutputFiles *placed, const char *output, const Buffer *bytes, Buffer *figures) {
    Arena *arena = figures->arena;
    ElfObject object;
    if (!elf_read(&object, arena, bytes->bytes, bytes->length))
        figures_seal(figures, &object);
    outputs_add(arena, placed, figures_path(arena, output), figures);
}

static bool copy_out(const Delivery *delivery, const char *product, const Words *c_inputs, Buffer *figures) {
    Buffer bytes = {.arena = delivery->arena};
    const HostError error = host_read_file(&bytes, product, SIZE_MAX);
    if (error)
        return driver_fail(delivery->arena, "cannot read '%s': %s", product, host_error_text(error));
    const char *output = output_path(delivery);
    const bool is_executable = delivery->options->emit == EMIT_EXE;
    const bool has_companions = !is_executable && host_path_kind(output) != PATH_SPECIAL;
    Outputs outputs = start_outputs(delivery, path_folder(delivery->arena, output));
    if (has_companions)
        place_companions(delivery, &outputs, output);
    if (has_companions && delivery->options->emit == EMIT_OBJ)
        place_figures_beside(&outputs.files, output, &bytes, figures);
    outputs_add(delivery->arena, &outputs.files, output, &bytes);
    VEC_LAST(&outputs.files).is_executable = is_executable;
    return add_depfile(delivery, &outputs.files, output, c_inputs) && outputs_publish(&outputs);
}

static bool run_program(const Delivery *delivery, const char *program, ChildEnd *end) {
    Words command = {0};
    VEC_PUSH(delivery->arena, &command, program);
    FOR_EACH (const Word, argument, delivery->options->program_arguments)
        VEC_PUSH(delivery->arena, &command, *argument);
    const HostError error = host_run(delivery->arena, &delivery->held, &command, STREAM_OUTPUT, end);
    return !error || driver_fail(delivery->arena, "cannot run '%s': %s", program, host_error_text(error));
}

static bool build_in(const Delivery *delivery, const char *folder, ChildEnd *end) {
    Arena *arena = delivery->arena;
    const Recipient recipient = delivery->recipient;
    if (recipient.use && delivery->options->interpret)
        return recipient.use(recipient.context, &delivery->held, folder, NULL);
    const Generated fallback = generated_fallback_headers(arena, delivery->options);
    if (!write_temporary(delivery, &delivery->generated, folder) || !write_temporary(delivery, &fallback, folder))
        return false;
    Words c_files = {0};
    FOR_EACH (const OutputFile, unit, delivery->generated.units)
        VEC_PUSH(arena, &c_files, path_join(arena, folder, unit->path));
    const Words written = written_c_files(delivery);
    FOR_EACH (const Word, path, written)
        VEC_PUSH(arena, &c_files, *path);

    Toolchain toolchain = {arena,
                           delivery->options,
                           &delivery->held,
                           folder,
                           delivery->generated.uses_threads,
                           delivery->generated.uses_math,
                           NULL};
    const char *product = toolchain_find_target(&toolchain) ? toolchain_build(&toolchain, &c_files) : NULL;
    Words c_inputs = {0};
    if (!product || (delivery->options->depfile && !toolchain_list_inputs(&toolchain, &c_files, &c_inputs)))
        return false;
    if (recipient.use)
        return recipient.use(recipient.context, &delivery->held, folder, product);
    Buffer figures = {.arena = arena};
    if (delivery->options->emit == EMIT_OBJ)
        toolchain_gather_figures(&toolchain, &c_files, &figures);
    return delivery->options->command == COMMAND_RUN ? run_program(delivery, product, end)
                                                     : copy_out(delivery, product, &c_inputs, &figures);
}

static bool build_with_tools(const Delivery *delivery, ChildEnd *end) {
    const char *folder = NULL;
    const Options *options = delivery->options;
    // A compiler cache takes a file in another folder for another file.
    const HostError error =
        options->split ? host_make_recurring_folder(delivery->arena, hash_text(options_program_name(options)), &folder)
                       : host_make_temporary_folder(delivery->arena, &folder);
    if (error)
        return driver_fail(delivery->arena, "cannot make a temporary folder in '%s': %s", host_temporary_root(),
                           host_error_text(error));
    const bool is_built = build_in(delivery, folder, end);
    host_remove_folder(folder);
    return is_built;
}

static bool make_delivery(const Compilation *compilation, Recipient recipient, ChildEnd *end) {
    Delivery delivery = {compilation->arena, compilation, compilation->options, .recipient = recipient};
    if (!kernel_headers_check_layouts(&compilation->sources, delivery.options, &compilation->c_layouts) ||
        !generated_gather(&delivery.generated, compilation))
        return false;
    delivery.held = host_hold_interrupts();
    const bool is_delivered = delivery.options->emit == EMIT_C ? write_c_folder(&delivery, output_path(&delivery))
                                                               : build_with_tools(&delivery, end);
    host_release_interrupts(&delivery.held);
    return is_delivered;
}

bool deliver(const Compilation *compilation, ChildEnd *end) {
    return make_delivery(compilation, (Recipient){0}, end);
}

bool deliver_to(const Compilation *compilation, Recipient recipient) {
    return make_delivery(compilation, recipient, &(ChildEnd){0});
}
