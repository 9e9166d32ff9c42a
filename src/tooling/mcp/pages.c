// The tools and resources that give documentation: the specification, and the pages of the codes.
#include "host/process.h"
#include "support/text.h"
#include "tooling/explain.h"
#include "tooling/mcp/tools.h"

#include <stdlib.h>
#include <strings.h>

enum { DEFAULT_RESULTS = 10, HEADING_SCORE = 20, MOST_COUNTED = 5, SNIPPET_BYTES = 300 };

static const char SCHEME[] = "ceesafe://docs/";

// Sections.

typedef struct {
    const SourceText *page;
    unsigned level;
    const char *heading;
    const char *start, *body, *end; // The next heading of any level is at `end`.
    unsigned score;
} Section;
typedef VEC(Section) Sections;

static void add_sections(Arena *arena, Sections *sections, const SourceText *page) {
    const uint32_t first = sections->count;
    bool in_code = false;
    for (const char *line = page->text; *line; line = text_next_line(line)) {
        const size_t level = strspn(line, "#");
        in_code ^= text_starts(line, "```");
        if (in_code || level == 0 || line[level] != ' ')
            continue;
        if (sections->count != first)
            VEC_LAST(sections).end = line;
        const char *title = line + level + 1;
        VEC_PUSH(arena, sections,
                 (Section){page, (unsigned)level, arena_text(arena, title, strcspn(title, "\n")), line,
                           text_next_line(line), .end = page->text + page->length});
    }
}

static Sections all_sections(Arena *arena, SourceTexts spec) {
    Sections sections = {0};
    FOR_EACH (const SourceText, page, spec)
        add_sections(arena, &sections, page);
    return sections;
}

static const char *uri_of(Arena *arena, const SourceText *page) {
    return arena_format(arena, "%s%s", SCHEME, page->path);
}

// Resources.

void write_resources(Buffer *out, SourceTexts spec) {
    const Sections sections = all_sections(out->arena, spec);
    const SourceText *listed = NULL;
    buffer_char(out, '[');
    FOR_EACH (const Section, section, sections) {
        if (section->page == listed)
            continue;
        listed = section->page;
        json_separate(out);
        json_write(out, "{'uri':%s,'name':%s,'mimeType':'text/markdown'}", uri_of(out->arena, listed),
                   section->heading);
    }
    buffer_char(out, ']');
}

const SourceText *find_resource(SourceTexts spec, const char *uri) {
    FOR_EACH (const SourceText, page, spec)
        if (text_starts(uri, SCHEME) && strcmp(uri + strlen(SCHEME), page->path) == 0)
            return page;
    return NULL;
}

// Searching.

// Whatever its case. Null if it does not start before `end`.
static const char *find_word(const char *at, const char *end, const char *word) {
    for (const size_t length = strlen(word); at < end; at++)
        if (strncasecmp(at, word, length) == 0)
            return at;
    return NULL;
}

// 0 unless it has every word.
static unsigned score(const Section *section, Words words) {
    unsigned total = 0;
    FOR_EACH (const Word, word, words) {
        unsigned found = 0;
        for (const char *at = section->body; found < MOST_COUNTED && (at = find_word(at, section->end, *word)); at++)
            found++;
        found += find_word(section->start, section->body, *word) ? HEADING_SCORE : 0;
        if (found == 0)
            return 0;
        total += found;
    }
    return total;
}

static int compare_sections(const void *left, const void *right) {
    const Section *a = left, *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return a->page != b->page ? strcmp(a->page->path, b->page->path) : (a->start > b->start) - (a->start < b->start);
}

// Whole lines, from the first that has the word.
static const char *snippet(Arena *arena, const Section *section, const char *word) {
    const char *start = find_word(section->body, section->end, word);
    start = start ? start : section->body + strspn(section->body, "\n");
    while (start > section->body && start[-1] != '\n')
        start--;
    const char *end = start;
    while (end < section->end && end - start < SNIPPET_BYTES)
        end = text_next_line(end);
    return arena_text(arena, start, (size_t)(end - start));
}

static Words split_words(Arena *arena, const char *text) {
    static const char SPACE[] = " \t\r\n";
    Words words = {0};
    for (text += strspn(text, SPACE); *text; text += strspn(text, SPACE)) {
        const size_t length = strcspn(text, SPACE);
        VEC_PUSH(arena, &words, arena_text(arena, text, length));
        text += length;
    }
    return words;
}

static bool search(ToolCall *call) {
    Arena *arena = call->arena;
    const Words words = split_words(arena, json_name(argument(call, "query")));
    if (words.count == 0)
        return refuse(call, "the query has no word");
    const Sections sections = all_sections(arena, call->spec);
    FOR_EACH (Section, section, sections)
        section->score = score(section, words);
    if (sections.count > 1)
        qsort(sections.items, sections.count, sizeof(Section), compare_sections);
    const uint64_t limit = count_argument(call, "limit", DEFAULT_RESULTS);
    json_write(&call->result, "{'results':[");
    for (uint32_t i = 0; i < sections.count && i < limit && sections.items[i].score != 0; i++) {
        const Section *section = &sections.items[i];
        json_separate(&call->result);
        json_write(&call->result, "{'document':%s,'heading':%s,'snippet':%s,'uri':%s}",
                   path_stem(arena, section->page->path), section->heading, snippet(arena, section, words.items[0]),
                   uri_of(arena, section->page));
    }
    buffer_text(&call->result, "]}");
    return true;
}

const Tool SEARCH_TOOL = {
    "ceesafe_spec_search",
    "Find the sections of the language's specification that have every word of a query, best first.",
    .inputs = (const Property[]){{"query", SHAPE_NAME, .is_required = true},
                                 {"limit", SHAPE_COUNT, .description = "Default: 10."},
                                 {0}},
    .outputs = (const Property[]){{"results", SHAPE_OBJECTS, .is_required = true}, {0}},
    .run = search,
};

// Reading one section.

// The original has one page where this specification has many, with the same section numbers.
static bool is_of_document(Arena *arena, const Section *section, const char *document) {
    const char *name = path_stem(arena, section->page->path);
    return strcmp(name, document) == 0 || (strcmp(document, "type-system") == 0 && strcmp(name, "grammar") != 0);
}

static const char *without_sign(const char *text) {
    return text_starts(text, "§") ? text + strlen("§") : text;
}

// By its number, its title or both.
static bool is_called(const Section *section, const char *wanted) {
    const char *heading = without_sign(section->heading);
    const size_t digits = strspn(heading, "0123456789.");
    return strcasecmp(heading, wanted) == 0 ||
           (digits != 0 && ((strlen(wanted) == digits && strncmp(heading, wanted, digits) == 0) ||
                            strcasecmp(heading + digits + strspn(heading + digits, " "), wanted) == 0));
}

static bool read_section(ToolCall *call) {
    const char *document = json_name(argument(call, "document"));
    const char *wanted = without_sign(json_name(argument(call, "section")));
    const Sections sections = all_sections(call->arena, call->spec);
    const Section *open = NULL;
    Buffer text = {.arena = call->arena};
    FOR_EACH (const Section, section, sections) {
        if (!open || section->page != open->page || section->level <= open->level)
            open = is_called(section, wanted) && is_of_document(call->arena, section, document) ? section : NULL;
        if (open)
            buffer_bytes(&text, section->start, (size_t)(section->end - section->start));
    }
    if (text.length == 0)
        return refuse(call, "'%s' has no section '%s': look for it with %s", document, wanted, SEARCH_TOOL.name);
    json_write(&call->result, "{'text':%s}", buffer_string(&text));
    return true;
}

const Tool SECTION_TOOL = {
    "ceesafe_spec_section",
    "Give one section of the specification, with its subsections.",
    .inputs =
        (const Property[]){
            {"document", SHAPE_NAME, .is_required = true,
             .description = "As a search gives it, or 'type-system' for any page but the grammar."},
            {"section", SHAPE_NAME, .is_required = true, .description = "A number such as '14.1', or a heading."},
            {0}},
    .outputs = (const Property[]){{"text", SHAPE_TEXT, .is_required = true}, {0}},
    .run = read_section,
};

// Codes.

static bool explain(ToolCall *call) {
    const char *written = json_name(argument(call, "code"));
    Buffer page = {.arena = call->arena};
    if (!call->front_end->explain(&page, written))
        return refuse(call, "there is no code '%s'", written);
    const DiagCode code = explain_find_code(written);
    // A title, then prose, then the example, with an empty line after each paragraph.
    const char *at = text_next_line(buffer_string(&page));
    json_write(&call->result, "{'code':%s,'meaning':%s,'paragraphs':[", arena_format(call->arena, "N%04d", (int)code),
               diag_summary(code));
    const char *example = strstr(at, "\n\nWrong");
    INVARIANT(example);
    while (at += strspn(at, "\n"), at < example) {
        const char *end = strstr(at, "\n\n");
        json_separate(&call->result);
        json_string(&call->result, arena_text(call->arena, at, (size_t)(end - at)));
        at = end;
    }
    json_write(&call->result, "],'example':%s}", at);
    return true;
}

const Tool EXPLAIN_TOOL = {
    "ceesafe_explain",
    "Describe a diagnostic's code, with a wrong and a right example.",
    .inputs = (const Property[]){{"code", SHAPE_NAME, .is_required = true, .description = "Such as N0249."}, {0}},
    .outputs = (const Property[]){{"code", SHAPE_TEXT, .is_required = true},
                                  {"meaning", SHAPE_TEXT, .is_required = true},
                                  {"paragraphs", SHAPE_NAMES, .is_required = true},
                                  {"example", SHAPE_TEXT, .is_required = true},
                                  {0}},
    .run = explain,
};
