#include "grammar.h"

#include "driver/embedded.h"
#include "host/files.h"
#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

Text text_of(const char *string) {
    return (Text){string, string + strlen(string)};
}

bool text_is(Text text, Text other) {
    return text_length(text) == text_length(other) && memcmp(text.start, other.start, text_length(text)) == 0;
}

_Noreturn void grammar_fail(const char *what, Text where) {
    (void)fprintf(stderr, "generate: %s in the rules: %.*s\n", what, (int)text_length(where), where.start);
    exit(EXIT_INTERNAL);
}

static Rule *find_rule(const Grammar *grammar, Text name) {
    FOR_EACH (Rule, rule, grammar->rules)
        if (text_is(rule->name, name))
            return rule;
    return NULL;
}

const Rule *grammar_rule(const Grammar *grammar, Text name) {
    const Rule *rule = find_rule(grammar, name);
    if (!rule)
        grammar_fail("an unknown name", name);
    return rule;
}

// Gives the rule that the alternatives after this heading belong to.
static Rule *read_heading(Arena *arena, Grammar *grammar, Text line) {
    const char *start = strchr(line.start, ' ') + 1;
    const Text name = {start, start + strcspn(start, " \n")};
    Rule *rule = find_rule(grammar, name);
    if (text_starts(line.start, "extend ")) {
        if (!rule)
            grammar_fail("an unknown name", name);
        return rule;
    }
    if (!rule) {
        VEC_PUSH(arena, &grammar->rules, (Rule){0});
        rule = &VEC_LAST(&grammar->rules);
    }
    *rule = (Rule){.name = name, .most_nested = *name.end == ' ' ? (uint32_t)strtoul(name.end, NULL, 10) : 0};
    return rule;
}

static void read_alternative(Arena *arena, Rule *rule, Text line) {
    if (!rule)
        grammar_fail("text before the first rule", line);
    const char *first = line.start + strspn(line.start, " ");
    char *colon = NULL;
    const uint32_t weight = (uint32_t)strtoul(first, &colon, 10);
    if (isdigit((unsigned char)*first) && *colon == ':')
        VEC_PUSH(arena, &rule->alternatives, (Alternative){weight, {colon + 1 + (colon[1] == ' '), line.end}});
    else if (rule->alternatives.count != 0)
        VEC_LAST(&rule->alternatives).text.end = line.end;
    else
        grammar_fail("text without a weight", line);
}

static void read_rules(Arena *arena, Grammar *grammar, const char *text) {
    Rule *rule = NULL;
    while (*text) {
        const Text line = {text, text + strcspn(text, "\n")};
        const char *first = text + strspn(text, " ");
        if (text_starts(text, "rule ") || text_starts(text, "extend "))
            rule = read_heading(arena, grammar, line);
        else if (first != line.end && !text_starts(first, "//"))
            read_alternative(arena, rule, line);
        text = *line.end ? line.end + 1 : line.end;
    }
}

static const char *embedded_text(const char *name) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (text_ends(file->path, name))
            return file->text;
    grammar_fail("a missing file", text_of(name));
}

const char *without_async(Arena *arena, const char *text) {
    static const char blank[] = "     ";
    char *twin = arena_copy(arena, text, strlen(text) + 1, 1);
    for (char *at = twin; *at; at++)
        if (text_starts(at, "async ") || text_starts(at, "await "))
            memcpy(at, blank, sizeof blank - 1);
    return twin;
}

Grammar grammar_load(Arena *arena, bool is_async) {
    Grammar grammar = {.root = "program"};
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (text_ends(file->path, ".rules") && !strstr(file->path, "/async/"))
            read_rules(arena, &grammar, file->text);
    grammar.prelude = arena_format(arena, "%s\n%s", embedded_text("/prelude.cee"),
                                   embedded_text(is_async ? "/tasks.cee" : "/plain.cee"));
    if (is_async) {
        read_rules(arena, &grammar, embedded_text("/tasks.rules"));
        grammar.twin_prelude =
            arena_format(arena, "%s\n%s", without_async(arena, grammar.prelude), embedded_text("/twin.cee"));
    }
    return grammar;
}
