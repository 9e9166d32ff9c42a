// Recursive descent over the bytes of one file. Every function that gives false has reported why.
#include "packages/toml.h"

#include "support/digits.h"
#include "support/text.h"
#include "support/utf8.h"

enum { MAX_DEPTH = 8, DELETE = 0x7F };

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const SourceFile *file;
    const char *at;
} Parser;

static bool is_at_end(const Parser *parser) {
    return parser->at == parser->file->text + parser->file->length;
}

static Span span_from(const Parser *parser, const char *start) {
    const SourceFile *file = parser->file;
    return (Span){file->base + (uint32_t)(start - file->text), file->base + (uint32_t)(parser->at - file->text)};
}

static bool fail(const Parser *parser, const char *start, const char *message) {
    diag_report(parser->diagnostics, DIAG_BAD_TOML, span_from(parser, start), "%s", message);
    return false;
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static bool is_control(uint32_t scalar) {
    return scalar < ' ' || scalar == DELETE;
}

static const char *describe_next(const Parser *parser) {
    const Utf8Character next = utf8_decode(parser->at);
    if (is_at_end(parser))
        return "the end of the file";
    if (is_line_end(*parser->at))
        return "the end of the line";
    if (!next.is_valid)
        return "a byte that is not UTF-8";
    if (is_control(next.scalar) || next.scalar > DELETE)
        return arena_format(parser->arena, "the character U+%04X", (unsigned)next.scalar);
    return arena_format(parser->arena, "'%c'", *parser->at);
}

static bool fail_expecting(const Parser *parser, const char *wanted) {
    return fail(parser, parser->at,
                arena_format(parser->arena, "expected %s, found %s", wanted, describe_next(parser)));
}

static void skip_blanks(Parser *parser) {
    parser->at += strspn(parser->at, " \t");
    if (*parser->at == '#')
        parser->at += strcspn(parser->at, "\r\n");
}

static void skip_lines(Parser *parser) {
    for (skip_blanks(parser); is_line_end(*parser->at); skip_blanks(parser))
        parser->at++;
}

static bool take(Parser *parser, const char *text) {
    const bool is_next = text_starts(parser->at, text);
    parser->at += is_next ? strlen(text) : 0;
    return is_next;
}

static bool expect(Parser *parser, const char *text) {
    skip_blanks(parser);
    return take(parser, text) || fail_expecting(parser, arena_format(parser->arena, "'%s'", text));
}

static bool parse_escape(Parser *parser, uint32_t *scalar) {
    const char *start = parser->at++;
    *scalar = (uint8_t)*parser->at;
    if (take(parser, "\\") || take(parser, "\""))
        return true;
    unsigned digits = take(parser, "u") ? 4 : take(parser, "U") ? 8 : 0;
    if (digits == 0)
        return fail(parser, start, "the escapes here are \\\\, \\\", \\u and \\U; write a path with '/'");
    for (*scalar = 0; digits != 0 && digit_value(*parser->at) != NOT_A_DIGIT; digits--)
        *scalar = *scalar << 4 | digit_value(*parser->at++);
    return (digits == 0 && utf8_is_scalar(*scalar)) || fail(parser, start, "this escape names no character");
}

static bool parse_string(Parser *parser, const char **text) {
    const char *start = parser->at;
    if (take(parser, "\"\"\"") || take(parser, "'''"))
        return fail(parser, start, "a string here is written on one line, without triple quotation marks");
    Buffer out = {.arena = parser->arena};
    for (parser->at++; *parser->at != *start;) {
        const char *character = parser->at;
        Utf8Character next = utf8_decode(character);
        if (is_at_end(parser) || is_line_end(*character))
            return fail(parser, start, "this string is not closed");
        if (!next.is_valid)
            return fail_expecting(parser, "text");
        if (*character != '\\' || *start == '\'')
            parser->at += next.length;
        else if (!parse_escape(parser, &next.scalar))
            return false;
        if (is_control(next.scalar))
            return fail(parser, character, "a string here holds no tab or other control character");
        utf8_append(&out, next.scalar);
    }
    parser->at++;
    *text = buffer_string(&out);
    return true;
}

static bool is_at_string(const Parser *parser) {
    return *parser->at == '"' || *parser->at == '\'';
}

static bool parse_word(Parser *parser, const char **word) {
    if (is_at_string(parser))
        return parse_string(parser, word);
    const size_t length = strspn(parser->at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    *word = arena_text(parser->arena, parser->at, length);
    parser->at += length;
    return length != 0 || fail_expecting(parser, "a name");
}

static bool parse_part(Parser *parser, Toml *whole, unsigned depth);

static bool parse_parts(Parser *parser, Toml *whole, const char *closer, unsigned depth) {
    if (depth == MAX_DEPTH)
        return fail(parser, parser->at - 1, "arrays and tables are nested too deeply here");
    for (skip_lines(parser); !take(parser, closer); skip_lines(parser)) {
        if (!parse_part(parser, whole, depth + 1))
            return false;
        skip_lines(parser);
        if (!take(parser, ",") && *parser->at != *closer)
            return fail_expecting(parser, arena_format(parser->arena, "',' or '%s'", closer));
    }
    return true;
}

static bool parse_value(Parser *parser, Toml *value, unsigned depth) {
    if (is_at_string(parser))
        return parse_string(parser, &value->text);
    value->kind = TOML_ARRAY;
    if (take(parser, "["))
        return parse_parts(parser, value, "]", depth);
    value->kind = TOML_TABLE;
    if (take(parser, "{"))
        return parse_parts(parser, value, "}", depth);
    value->kind = TOML_BOOLEAN;
    value->is_true = take(parser, "true");
    return value->is_true || take(parser, "false") ||
           fail_expecting(parser, "a string in quotation marks, 'true', 'false', '[' or '{'");
}

// An element of an array, or `key = value`.
static bool parse_part(Parser *parser, Toml *whole, unsigned depth) {
    Toml part = {.kind = TOML_STRING};
    const char *start = parser->at;
    if (whole->kind == TOML_TABLE) {
        if (!parse_word(parser, &part.key))
            return false;
        part.key_span = span_from(parser, start);
        if (!expect(parser, "="))
            return false;
        skip_blanks(parser);
        start = parser->at;
    }
    if (!parse_value(parser, &part, depth))
        return false;
    part.span = span_from(parser, start);
    VEC_PUSH(parser->arena, &whole->parts, part);
    return true;
}

static bool parse_header(Parser *parser, Toml *document) {
    const char *start = parser->at++;
    Toml table = {.kind = TOML_TABLE, .is_repeatable = take(parser, "[")};
    Buffer name = {.arena = parser->arena};
    do {
        const char *word = NULL;
        skip_blanks(parser);
        if (!parse_word(parser, &word))
            return false;
        buffer_format(&name, "%s%s", name.length != 0 ? "." : "", word);
        skip_blanks(parser);
    } while (take(parser, "."));
    if (!expect(parser, table.is_repeatable ? "]]" : "]"))
        return false;
    table.key = buffer_string(&name);
    table.key_span = table.span = span_from(parser, start);
    VEC_PUSH(parser->arena, &document->parts, table);
    return true;
}

static bool parse_line(Parser *parser, Toml *document, Toml **table) {
    if (text_starts(parser->at, "<<<<<<<"))
        return fail(parser, parser->at, "this file holds an unresolved merge conflict");
    if (*parser->at != '[')
        return parse_part(parser, *table, 0);
    if (!parse_header(parser, document))
        return false;
    *table = &VEC_LAST(&document->parts);
    return true;
}

const Toml *toml_parse(const SourceFile *file, Diagnostics *diagnostics) {
    Parser parser = {diagnostics->arena, diagnostics, file, file->text};
    Toml *document = ARENA_NEW(parser.arena, Toml);
    *document = (Toml){.kind = TOML_TABLE, .span = span_from(&parser, parser.at)};
    if (text_starts(parser.at, "\xFF\xFE") || text_starts(parser.at, "\xFE\xFF")) {
        fail(&parser, parser.at, "this file is in UTF-16; save it as UTF-8");
        return NULL;
    }
    Toml *table = document;
    for (skip_lines(&parser); !is_at_end(&parser); skip_lines(&parser)) {
        if (!parse_line(&parser, document, &table))
            return NULL;
        skip_blanks(&parser);
        if (!is_at_end(&parser) && !is_line_end(*parser.at)) {
            fail_expecting(&parser, "the end of the line");
            return NULL;
        }
    }
    return document;
}

void toml_write_string(Buffer *out, const char *text) {
    buffer_char(out, '"');
    for (; *text; text++) {
        if (is_control((uint8_t)*text))
            buffer_format(out, "\\u%04X", (unsigned)*text);
        else
            buffer_format(out, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    }
    buffer_char(out, '"');
}

void toml_write_field(Buffer *out, const char *key, const char *text) {
    if (!text)
        return;
    buffer_format(out, "%s = ", key);
    toml_write_string(out, text);
    buffer_char(out, '\n');
}
