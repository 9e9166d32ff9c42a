// Synthesised text has positions of its own (source.h), so the passes can tell its nodes apart and order them by span.
// Only what is shown to the user is moved to the cause.
#include "syntax/synthesis.h"

#include "syntax/parse.h"

#include <stdlib.h>

AstItemId synthesise_items(const Synthesiser *synthesiser, TextOrigin origin, const Buffer *text) {
    const Span cause = origin.cause;
    SourceMap *sources = synthesiser->sources;
    const SourceFile *source =
        source_add_synthesised(sources, origin, arena_text(sources->arena, text->bytes, text->length), text->length);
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

// `errors` are in order of place.
static bool has_error_in(SpanList errors, Span subject) {
    uint32_t low = 0;
    for (uint32_t high = errors.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (errors.items[middle].start < subject.start)
            low = middle + 1;
        else
            high = middle;
    }
    return low < errors.count && (subject.end == 0 || errors.items[low].start < subject.end);
}

void synthesis_blame_causes(Diagnostics *diagnostics, const SourceMap *sources) {
    if (sources->synthesised.count == 0)
        return;
    Arena *arena = diagnostics->arena;
    Diagnostics written = {.arena = arena}, synthesised = {.arena = arena, .deny_warnings = diagnostics->deny_warnings};
    VEC(Span) errors = {0};
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        Diagnostic *diagnostic = diagnostics->list.items[i];
        blame_notes(diagnostic, sources);
        if (source_is_synthesised(diagnostic->span.start))
            continue;
        VEC_PUSH(arena, &written.list, diagnostic);
        if (diagnostic->is_error)
            VEC_PUSH(arena, &errors, diagnostic->span);
    }
    written.error_count = errors.count;
    if (errors.count != 0)
        qsort(errors.items, errors.count, sizeof *errors.items, span_compare_starts);
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const Diagnostic *diagnostic = diagnostics->list.items[i];
        const uint32_t position = diagnostic->span.start;
        if (source_is_synthesised(position) &&
            !has_error_in((SpanList){errors.items, errors.count}, source_origin(sources, position).subject))
            report_at_cause(&synthesised, diagnostic, sources);
    }
    diagnostics->list.count = diagnostics->error_count = 0;
    diagnostics->seen = (Map){0};
    diag_append(diagnostics, &written);
    diag_append(diagnostics, &synthesised);
}
