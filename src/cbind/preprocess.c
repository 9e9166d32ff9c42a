// The first run of clang: `-E -dD -dI` gives the macros, the files and what each includes. The text is kept for the
// second run, whose tree is then much smaller, and has plain offsets for its places.
#include "cbind/c_unit.h"

#include "support/digits.h"
#include "support/text.h"

typedef struct {
    CUnit *unit;
    VEC(CFileId) open; // The first is none.
} Scanner;

// Files.

// Leaves `*at` on the closing quote.
static const char *read_quoted_path(Arena *arena, const char **at) {
    Buffer path = {.arena = arena};
    const char *c = *at + 1;
    for (; *c && *c != '"'; c++) {
        if (c[0] == '\\' && is_digit(c[1]) && is_digit(c[2]) && is_digit(c[3])) {
            buffer_char(&path, (char)(digit_value(c[1]) << 6 | digit_value(c[2]) << 3 | digit_value(c[3])));
            c += 3;
        } else {
            c += c[0] == '\\' && c[1];
            buffer_char(&path, *c);
        }
    }
    *at = c;
    return buffer_string(&path);
}

static void add_include(Scanner *scanner, const char *name) {
    VEC_PUSH(scanner->unit->arena, &scanner->unit->files.items[VEC_LAST(&scanner->open).index].includes, name);
}

// `# LINE "PATH" 1` enters a file, and `# LINE "PATH" 2` returns to one.
static void read_marker(Scanner *scanner, const char *line, size_t offset) {
    Arena *arena = scanner->unit->arena;
    const char *at = line + strspn(line, "# 0123456789");
    const char *path = *at == '"' ? read_quoted_path(arena, &at) : "";
    if (text_starts(at, "\" 1")) {
        const CFileId file = c_enter_file(scanner->unit, path);
        add_include(scanner, host_resolve_path(arena, path)); // A search may find another, as for `#include_next`.
        VEC_PUSH(arena, &scanner->open, file);
    } else if (text_starts(at, "\" 2") && scanner->open.count > 1) {
        scanner->open.count--;
    }
    VEC_PUSH(arena, &scanner->unit->regions, (Region){offset, VEC_LAST(&scanner->open)});
}

// Macros.

static void read_macro(Scanner *scanner, const char *text, bool is_defined) {
    CUnit *unit = scanner->unit;
    const size_t length = strcspn(text, "( \n");
    const Symbol name = intern(&unit->job->names, text, length);
    if (!map_get(&unit->macros_by_name, name.index)) {
        VEC_PUSH(unit->arena, &unit->macros, (CMacro){.name = name});
        map_put(unit->arena, &unit->macros_by_name, name.index, unit->macros.count);
    }
    CMacro *macro = &unit->macros.items[map_get(&unit->macros_by_name, name.index) - 1];
    const char *body = text + length + strspn(text + length, " ");
    macro->body = arena_text(unit->arena, body, strcspn(body, "\n"));
    macro->is_defined = is_defined;
    macro->takes_arguments = text[length] == '(';
    if (is_defined)
        VEC_PUSH(unit->arena, &macro->files, VEC_LAST(&scanner->open));
    else
        macro->files.count = 0;
}

const CMacro *c_find_macro(const CUnit *unit, Symbol name) {
    const uint32_t position = map_get(&unit->macros_by_name, name.index);
    return position && unit->macros.items[position - 1].is_defined ? &unit->macros.items[position - 1] : NULL;
}

bool c_is_hidden_by_macro(const CUnit *unit, Symbol name) {
    const CMacro *macro = c_find_macro(unit, name);
    return macro && !macro->takes_arguments && strcmp(macro->body, job_text(unit->job, name)) != 0;
}

// The directives are blanked, or the second run would obey them again.
static void scan(CUnit *unit, char *text) {
    Scanner scanner = {.unit = unit};
    VEC_PUSH(unit->arena, &unit->files, (CFile){.path = ""});
    VEC_PUSH(unit->arena, &scanner.open, (CFileId){0});
    for (char *line = text; *line; line += text_next_line(line) - line) {
        if (text_starts(line, "# "))
            read_marker(&scanner, line, (size_t)(line - text));
        if (line[0] != '#' || !text_matches(line, "#define* #undef* #include* #import* #__include_macros*"))
            continue;
        const char *operand = line + strcspn(line, " \n");
        operand += *operand == ' ';
        if (*operand == '<' || *operand == '"')
            add_include(&scanner, arena_text(unit->arena, operand + 1, strcspn(operand + 1, ">\"\n")));
        else
            read_macro(&scanner, operand, text_starts(line, "#define"));
        memset(line, ' ', strcspn(line, "\n"));
    }
}

bool c_preprocess(CUnit *unit) {
    Job *job = unit->job;
    Buffer source = {.arena = unit->arena}, text = {.arena = unit->arena};
    const ByteSink sink = host_sink_into(&text);
    const char *path = NULL;
    ToolEnd end;
    job_write_includes(job, &source);
    if (!job_write_file(job, "cee_headers.c", &source, &path) ||
        !job_run_clang(job, unit->configuration, (const char *[]){"-E", "-dD", "-dI", "-v", NULL}, path, sink, &end))
        return false;
    buffer_string(&text);
    scan(unit, text.bytes);
    if (!c_assign_owners(unit, buffer_string(&end.log)))
        return false;
    if (!end.has_succeeded) // Again, for the errors without what `-v` adds.
        return job_run_clang(job, unit->configuration, (const char *[]){"-E", NULL}, path, sink, &end) &&
               job_fail_to_compile(job, unit->configuration, &end);
    FOR_EACH (CMacro, macro, unit->macros)
        macro->owner = c_owner_of_macro(unit, macro);
    return job_write_file(job, "cee_headers.i", &text, &unit->preprocessed);
}
