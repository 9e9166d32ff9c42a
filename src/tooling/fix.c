// Chooses fixes whose edits do not overlap. An edit claims its range with both ends included, so two insertions at the
// same position conflict too.
#include "tooling/fix.h"

#include "support/json.h"

#include <stdlib.h>

static bool is_free(const bool *claimed, const DiagFix *fix, const SourceMap *sources) {
    FOR_EACH (const DiagEdit, edit, fix->edits) {
        if (edit->span.start == 0 || !source_package_at(sources, edit->span.start)->is_editable)
            return false;
        for (uint32_t at = edit->span.start; at <= edit->span.end; at++)
            if (claimed[at])
                return false;
    }
    return true;
}

static const DiagFix *certain_fix(const Diagnostic *diagnostic) {
    FOR_EACH (const DiagFix, fix, diagnostic->fixes)
        if (fix->applicability == REPAIR_CERTAIN)
            return fix;
    return NULL;
}

static int compare_edits(const void *left, const void *right) {
    const DiagEdit *a = left, *b = right;
    return (a->span.start > b->span.start) - (a->span.start < b->span.start);
}

FixRound fix_choose(Arena *arena, const Diagnostics *diagnostics, const SourceMap *sources) {
    FixRound round = {0};
    const SourceFile *last = VEC_LAST(&sources->files);
    bool *claimed = ARENA_ARRAY(arena, bool, (size_t)last->base + last->length + 1);
    const DiagnosticList sorted = diag_sorted(diagnostics, arena);
    for (uint32_t i = 0; i < sorted.count; i++) {
        const Diagnostic *diagnostic = sorted.items[i];
        const DiagFix *fix = certain_fix(diagnostic);
        if (!fix || !is_free(claimed, fix, sources))
            continue;
        VEC_PUSH(arena, &round.fixed, diagnostic);
        FOR_EACH (const DiagEdit, edit, fix->edits) {
            memset(claimed + edit->span.start, true, (size_t)(edit->span.end - edit->span.start) + 1);
            VEC_PUSH(arena, &round.edits, *edit);
        }
    }
    if (round.edits.count != 0)
        qsort(round.edits.items, round.edits.count, sizeof(DiagEdit), compare_edits);
    return round;
}

static uint32_t count_edits_before(const FixRound *round, uint32_t position) {
    uint32_t low = 0;
    for (uint32_t high = round->edits.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (round->edits.items[middle].span.start < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void fix_write_file(Buffer *out, const FixRound *round, const SourceFile *file) {
    uint32_t written = 0;
    buffer_text(out, source_mark(file));
    const uint32_t end = count_edits_before(round, file->base + file->length + 1);
    for (uint32_t i = count_edits_before(round, file->base); i < end; i++) {
        const DiagEdit *edit = &round->edits.items[i];
        buffer_bytes(out, file->text + written, edit->span.start - file->base - written);
        buffer_text(out, edit->replacement);
        written = edit->span.end - file->base;
    }
    buffer_bytes(out, file->text + written, file->length - written);
}

static void describe_edit(Buffer *out, const DiagEdit *edit, const SourceMap *sources) {
    const Location start = source_locate(sources, edit->span.start);
    const SourceFile *file = source_file(sources, start.file);
    buffer_format(out, "  %u:%u: ", start.line, start.column);
    json_string(
        out, arena_text(out->arena, file->text + (edit->span.start - file->base), edit->span.end - edit->span.start));
    buffer_text(out, " -> ");
    json_string(out, edit->replacement);
    buffer_char(out, '\n');
}

void fix_describe(Buffer *out, const FixRound *round, const SourceMap *sources) {
    for (uint32_t i = 0; i < round->fixed.count; i++) {
        const Diagnostic *diagnostic = round->fixed.items[i];
        const DiagFix *fix = certain_fix(diagnostic);
        buffer_format(out, "%s: fix[N%04d]: %s\n", source_describe(sources, diagnostic->span.start, out->arena),
                      (int)diagnostic->code, fix->title);
        FOR_EACH (const DiagEdit, edit, fix->edits)
            describe_edit(out, edit, sources);
    }
}
