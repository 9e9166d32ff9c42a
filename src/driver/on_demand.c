// Every name that has been parsed is in the interner, so that says what is needed, by the program or by the library.
#include "driver/on_demand.h"

#include "support/text.h"

#include <stdlib.h>

static const char MARK[] = "// Needed by:";

static bool is_marked(const char *line) {
    return text_starts(line, MARK);
}

static bool is_needed(const Interner *interner, const char *text) {
    for (; is_marked(text); text += *text == '\n') {
        for (text += strlen(MARK); *text == ' ';) {
            const char *word = text + 1;
            text = word + strcspn(word, " \n");
            if (PRESENT(interner_find(interner, word, (size_t)(text - word))))
                return true;
        }
    }
    return false;
}

static int compare_files(const void *left, const void *right) {
    const AstFile *a = left, *b = right;
    return (a->file.index > b->file.index) - (a->file.index < b->file.index);
}

bool parse_needed_files(Ast *ast, Interner *interner, const SourceMap *sources, bool wants_all,
                        Diagnostics *diagnostics) {
    VEC(FileId) waiting = {0};
    for (FileId file = {1}; file.index < sources->files.count; file.index++) {
        if (!wants_all && source_package(sources, file)->is_lazy && is_marked(source_file(sources, file)->text))
            VEC_PUSH(ast->arena, &waiting, file);
        else
            syntax_parse_file(ast, interner, sources, file, diagnostics);
    }
    for (uint32_t i = 0; i < waiting.count;) {
        const FileId file = waiting.items[i];
        if (!is_needed(interner, source_file(sources, file)->text)) {
            i++;
            continue;
        }
        syntax_parse_file(ast, interner, sources, file, diagnostics);
        const FileId last = VEC_POP(&waiting);
        waiting.items[i] = last;
        i = 0;
    }
    if (ast->files.count > 1)
        qsort(ast->files.items, ast->files.count, sizeof(AstFile), compare_files);
    return waiting.count == 0;
}
