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

const Rule *grammar_rule(const Grammar *grammar, Text name) {
    FOR_EACH (const Rule, rule, grammar->rules)
        if (text_is(rule->name, name))
            return rule;
    grammar_fail("an unknown name", name);
}

static Rule read_heading(const char *name) {
    const char *end = name + strcspn(name, " \n");
    return (Rule){.name = {name, end}, .most_nested = *end == ' ' ? (uint32_t)strtoul(end, NULL, 10) : 0};
}

static void read_line(Arena *arena, Grammar *grammar, Text line) {
    static const char heading[] = "rule ";
    const char *first = line.start + strspn(line.start, " ");
    if (first == line.end || text_starts(first, "//"))
        return;
    if (text_starts(line.start, heading)) {
        VEC_PUSH(arena, &grammar->rules, read_heading(line.start + strlen(heading)));
        return;
    }
    if (grammar->rules.count == 0)
        grammar_fail("text before the first rule", line);
    Rule *rule = &VEC_LAST(&grammar->rules);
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
    while (*text) {
        const char *end = text + strcspn(text, "\n");
        read_line(arena, grammar, (Text){text, end});
        text = *end ? end + 1 : end;
    }
}

Grammar grammar_load(Arena *arena) {
    Grammar grammar = {0};
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (text_ends(file->path, ".rules"))
            read_rules(arena, &grammar, file->text);
        else
            grammar.prelude = file->text;
    }
    return grammar;
}
