// The `doc` command makes its page from the formatted sources, and its list of undocumented items from the sources as
// they are written.
#include "driver/commands/doc.h"

#include "driver/inputs.h"
#include "driver/output/outputs.h"
#include "driver/output/provenance.h"
#include "driver/report.h"
#include "syntax/parse.h"
#include "tooling/doc.h"
#include "tooling/format/format.h"

typedef struct {
    const Options *options;
    const char *title;
    SourceMap sources;
    Diagnostics diagnostics;
    Buffer text;
} Documenting;

// A file that the formatter refuses is kept as it is, to report its errors at their own places.
static SourceMap formatted(const SourceMap *sources) {
    SourceMap result;
    source_map_init(&result, sources->arena);
    for (FileId id = {1}; id.index < sources->files.count; id.index++) {
        const SourceFile *file = source_file(sources, id);
        Buffer text = {.arena = sources->arena};
        if (format_text(&text, file->text, file->length) != FORMATTED)
            buffer_bytes(&text, file->text, file->length);
        if (!PRESENT(source_add(&result, file->path, buffer_string(&text), text.length, file->package)))
            return *sources;
    }
    return result;
}

static void document(void *context) {
    Documenting *documenting = context;
    SourceMap *sources = &documenting->sources;
    if (!documenting->options->lists_missing)
        *sources = formatted(sources);
    Interner interner;
    Ast ast;
    interner_init(&interner, sources->arena);
    ast_init(&ast, sources->arena);
    for (FileId id = {1}; id.index < sources->files.count; id.index++)
        syntax_parse_file(&ast, &interner, sources, id, &documenting->diagnostics);
    if (documenting->diagnostics.error_count != 0)
        return;
    const DocSources from = {&ast, &interner, sources};
    if (documenting->options->lists_missing)
        doc_write_missing(&documenting->text, &from);
    else
        doc_write_page(&documenting->text, &from, documenting->title);
}

static bool write_output(Buffer *text, const char *path, const Words *inputs) {
    Outputs outputs;
    outputs_init(&outputs, text->arena);
    FOR_EACH (const Word, input, *inputs)
        file_set_add(&outputs.inputs, *input);
    buffer_text(text, GENERATED_PAGE_FOOTER);
    outputs_add(text->arena, &outputs.files, path, text);
    return outputs_publish(&outputs);
}

bool doc_command(Arena *arena, const Options *options, ChildEnd *end) {
    Documenting documenting = {.options = options, .diagnostics = {.arena = arena}, .text = {.arena = arena}};
    source_map_init(&documenting.sources, arena);
    if (options->lists_missing && (options->output || options->title))
        return driver_fail(arena, "'--missing' writes no page, so it takes no '%s'",
                           options->output ? "-o" : "--title");
    if (!inputs_read_sources(&documenting.sources, options))
        return false;
    documenting.title = options->title ? options->title : path_stem(arena, options_program_name(options));
    if (!inputs_call_on_large_stack(arena, document, &documenting))
        return false;
    driver_print_diagnostics(&documenting.diagnostics, &documenting.sources);
    if (documenting.diagnostics.error_count != 0 || (options->lists_missing && documenting.text.length != 0))
        end->status = EXIT_PROGRAM_ERRORS;
    if (options->output && documenting.diagnostics.error_count == 0)
        return write_output(&documenting.text, options->output, &options->sources);
    return driver_print(&documenting.text);
}
