// The first run of clang: `-E -dD` gives the macros, and its line markers say which header each line belongs to. The
// text is kept for the second run, whose tree is then much smaller, and has plain offsets for its places.
#include "cbind/c_unit.h"

#include "support/digits.h"
#include "support/text.h"

typedef struct {
    const char *name; // Without its folder.
    HeaderId owner;
} OpenFile;

typedef struct {
    CUnit *unit;
    Words paths; // Of the headers.
    VEC(OpenFile) open;
} Scanner;

// Where the headers are. One that an earlier one includes leaves no marker of its own, so the folders that `-v` lists
// are searched as clang searches them.

static Words read_search_folders(Arena *arena, const char *log) {
    Words folders = {0};
    const char *start = strstr(log, "#include \"...\" search starts here:");
    for (const char *line = start ? start : ""; *line == '#' || *line == ' '; line = text_next_line(line))
        if (*line == ' ')
            VEC_PUSH(arena, &folders, arena_text(arena, line + 1, strcspn(line + 1, "\n")));
    return folders;
}

static const char *find_header(Arena *arena, const Words *folders, const char *header) {
    FOR_EACH (const Word, folder, *folders) {
        const char *path = header[0] == '/' ? header : path_join(arena, *folder, header);
        if (host_path_kind(path) == PATH_FILE)
            return path;
    }
    return NULL;
}

static bool find_headers(Scanner *scanner, const char *log) {
    Job *job = scanner->unit->job;
    const Words folders = read_search_folders(scanner->unit->arena, log);
    FOR_EACH (const Word, header, job->options->headers) {
        const char *path = find_header(scanner->unit->arena, &folders, *header);
        if (!path && folders.count != 0)
            return job_fail(job, EXIT_PROGRAM_ERRORS, "cannot find the header '%s'; name its folder with '-I'",
                            *header);
        VEC_PUSH(scanner->unit->arena, &scanner->paths, path ? path : *header);
    }
    return true;
}

// Which header a file belongs to.

// The C library and Linux keep there what is only included through another header.
static bool is_in_folder_of_parts(Arena *arena, const char *path) {
    const char *folder = path_folder(arena, path);
    return text_matches(path_name(folder), "bits asm-generic") ||
           text_matches(path_name(path_folder(arena, folder)), "bits uapi");
}

static HeaderId owner_of_file(const Scanner *scanner, const char *path) {
    Arena *arena = scanner->unit->arena;
    for (HeaderId id = {1}; id.index <= scanner->paths.count; id.index++) {
        const char *own = scanner->paths.items[id.index - 1];
        if (strcmp(path_name(own), path_name(path)) == 0 &&
            (host_is_same_file(own, path) ||
             text_ends(path, arena_format(arena, "/uapi/%s", job_header(scanner->unit->job, id)))))
            return id;
    }
    const OpenFile *includer = &VEC_LAST(&scanner->open);
    const bool is_part = strcmp(includer->name, path_name(path)) == 0 || is_in_folder_of_parts(arena, path);
    return is_part ? includer->owner : (HeaderId){0};
}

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

// `# LINE "PATH" 1` enters a file, and `# LINE "PATH" 2` returns to one.
static void read_marker(Scanner *scanner, const char *line, size_t offset) {
    Arena *arena = scanner->unit->arena;
    const char *at = line + strspn(line, "# 0123456789");
    const char *path = *at == '"' ? read_quoted_path(arena, &at) : "";
    if (text_starts(at, "\" 1")) {
        const OpenFile file = {path_name(path), owner_of_file(scanner, path)};
        VEC_PUSH(arena, &scanner->open, file);
    } else if (text_starts(at, "\" 2") && scanner->open.count > 1) {
        scanner->open.count--;
    }
    VEC_PUSH(arena, &scanner->unit->regions, (Region){offset, VEC_LAST(&scanner->open).owner});
}

HeaderId c_owner_at(const CUnit *unit, uint64_t offset) {
    uint32_t low = 0, high = unit->regions.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (unit->regions.items[middle].start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low == 0 ? (HeaderId){0} : unit->regions.items[low - 1].owner;
}

// Macros.

static void read_macro(Scanner *scanner, const char *text, bool is_defined) {
    CUnit *unit = scanner->unit;
    const size_t length = strcspn(text, "( \n");
    const char *body = text + length + strspn(text + length, " ");
    const CMacro macro = {.name = intern(&unit->job->names, text, length),
                          .owner = VEC_LAST(&scanner->open).owner,
                          .body = arena_text(unit->arena, body, strcspn(body, "\n")),
                          .is_defined = is_defined,
                          .takes_arguments = text[length] == '('};
    const uint32_t position = map_get(&unit->macros_by_name, macro.name.index);
    CMacro *earlier = position ? &unit->macros.items[position - 1] : NULL;
    if (!earlier) {
        VEC_PUSH(unit->arena, &unit->macros, macro);
        map_put(unit->arena, &unit->macros_by_name, macro.name.index, unit->macros.count);
    } else if (!earlier->is_defined || !PRESENT(earlier->owner) || strcmp(earlier->body, macro.body) != 0) {
        *earlier = macro;
    }
}

const CMacro *c_find_macro(const CUnit *unit, Symbol name) {
    const uint32_t position = map_get(&unit->macros_by_name, name.index);
    return position && unit->macros.items[position - 1].is_defined ? &unit->macros.items[position - 1] : NULL;
}

bool c_is_hidden_by_macro(const CUnit *unit, Symbol name) {
    const CMacro *macro = c_find_macro(unit, name);
    return macro && !macro->takes_arguments && strcmp(macro->body, job_text(unit->job, name)) != 0;
}

// The definitions are blanked, or the second run would expand them again.
static void scan(Scanner *scanner, char *text) {
    VEC_PUSH(scanner->unit->arena, &scanner->open, (OpenFile){.name = ""});
    for (char *line = text; *line; line += text_next_line(line) - line) {
        const bool defines = text_starts(line, "#define ");
        if (defines || text_starts(line, "#undef ")) {
            read_macro(scanner, strchr(line, ' ') + 1, defines);
            memset(line, ' ', strcspn(line, "\n"));
        } else if (text_starts(line, "# ")) {
            read_marker(scanner, line, (size_t)(line - text));
        }
    }
}

bool c_preprocess(CUnit *unit) {
    Job *job = unit->job;
    Scanner scanner = {.unit = unit};
    Buffer source = {.arena = unit->arena}, text = {.arena = unit->arena};
    const char *path = NULL;
    ToolEnd end;
    job_write_includes(job, &source);
    if (!job_write_file(job, "cee_headers.c", &source, &path) ||
        !job_run_clang(job, unit->configuration, (const char *[]){"-E", "-dD", "-v", NULL}, path, host_sink_into(&text),
                       &end) ||
        !find_headers(&scanner, buffer_string(&end.log)))
        return false;
    if (!end.has_succeeded) // Again, for the errors without what `-v` adds.
        return job_run_clang(job, unit->configuration, (const char *[]){"-E", NULL}, path, host_sink_into(&text),
                             &end) &&
               job_fail_to_compile(job, unit->configuration, &end);
    buffer_string(&text);
    scan(&scanner, text.bytes);
    return job_write_file(job, "cee_headers.i", &text, &unit->preprocessed);
}
