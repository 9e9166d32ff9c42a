// Synthesised text has positions of its own (source.h), so the passes can tell its nodes apart and order them by span.
// Only what is shown to the user is moved to the cause.
#include "syntax/synthesis.h"

#include "syntax/parse.h"

AstItemId synthesise_items(const Synthesiser *synthesiser, Span cause, const Buffer *text) {
    SourceMap *sources = synthesiser->sources;
    const SourceFile *source =
        source_add_synthesised(sources, cause, arena_text(sources->arena, text->bytes, text->length), text->length);
    if (!source) {
        diag_report(synthesiser->diagnostics, DIAG_LIMIT, cause, "the code that the compiler generates exceeds %d MiB",
                    SOURCE_MAX_BYTES >> 20);
        return (AstItemId){0};
    }
    Ast *ast = synthesiser->ast;
    const AstItemList items = syntax_parse_text(ast, synthesiser->interner, source, synthesiser->diagnostics).items;
    VEC_PUSH(ast->arena, &ast->files,
             (AstFile){.file = source_file_at(sources, cause.start), .items = items, .is_synthesised = true});
    return items.count != 0 ? items.items[0] : (AstItemId){0};
}

// The label and the repairs are about text that the user cannot see or edit, so they are left behind.
static void report_at_cause(Diagnostics *to, const Diagnostic *found, const SourceMap *sources) {
    Diagnostic *moved = diag_report(to, found->code, source_blame(sources, found->span), "%s", found->message);
    moved->help = found->help;
    moved->notes = found->notes;
    diag_note(moved, (Span){0}, "the fault is in code that the compiler generates for this");
}

// A diagnostic in written code may still point into synthesised code.
static void blame_notes(Diagnostic *diagnostic, const SourceMap *sources) {
    FOR_EACH (DiagNote, note, diagnostic->notes)
        note->span = source_blame(sources, note->span);
}

void synthesis_blame_causes(Diagnostics *diagnostics, const SourceMap *sources) {
    if (sources->synthesised.count == 0)
        return;
    Arena *arena = diagnostics->arena;
    Diagnostics written = {.arena = arena}, synthesised = {.arena = arena, .deny_warnings = diagnostics->deny_warnings};
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        Diagnostic *diagnostic = diagnostics->list.items[i];
        blame_notes(diagnostic, sources);
        if (source_is_synthesised(diagnostic->span.start)) {
            report_at_cause(&synthesised, diagnostic, sources);
        } else {
            VEC_PUSH(arena, &written.list, diagnostic);
            written.error_count += diagnostic->is_error;
        }
    }
    diagnostics->list.count = diagnostics->error_count = 0;
    diagnostics->seen = (Map){0};
    diag_append(diagnostics, &written);
    if (written.error_count == 0)
        diag_append(diagnostics, &synthesised);
}
