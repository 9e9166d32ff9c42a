// String, raw string and character literals (grammar §1.6). Each kind finds its end first and decodes afterwards, so
// one that is never closed gets that error alone.
#include "syntax/lexer.h"

enum { RAW_QUOTES = 3, MOST_ESCAPE_DIGITS = 6 };

static bool is_raw_quote(const char *at) {
    return at[0] == '"' && at[1] == '"' && at[2] == '"';
}

// The closing `quote` of the literal whose content begins at `at`, or else the end of the line.
static const char *find_closing(const Lexer *lexer, const char *at, char quote) {
    while (*at != quote && !at_line_end(lexer, at))
        at += *at == '\\' && !at_line_end(lexer, at + 1) ? 2 : 1;
    return at;
}

static uint32_t read_unicode_escape(Lexer *lexer, const char **cursor) {
    const char *start = *cursor;
    const char *at = start + strlen("\\u");
    const bool is_opened = *at == '{';
    uint32_t scalar = 0;
    uint32_t digits = 0;
    for (at += is_opened; digit_value(*at) != NOT_A_DIGIT; at++, digits++)
        scalar = scalar << 4 | digit_value(*at);
    const bool is_closed = *at == '}';
    *cursor = at + is_closed;
    if (!is_opened || !is_closed || digits == 0 || digits > MOST_ESCAPE_DIGITS)
        lex_error(lexer, DIAG_BAD_ESCAPE, start, *cursor,
                  "'\\u' takes one to six hexadecimal digits in braces, as in '\\u{e9}'");
    else if (!utf8_is_scalar(scalar))
        lex_error(lexer, DIAG_BAD_ESCAPE, start, *cursor, "U+%04X is not a Unicode scalar value", scalar);
    else
        return scalar;
    return UTF8_REPLACEMENT;
}

static uint32_t read_escape(Lexer *lexer, const char **cursor) {
    static const char LETTERS[] = "nrt0\\\"'{}";
    static const char VALUES[] = "\n\r\t\0\\\"'{}";
    const char *start = *cursor;
    if (start[1] == 'u')
        return read_unicode_escape(lexer, cursor);
    *cursor = start + 1 + lex_scalar(lexer, start + 1).length;
    const char *letter = start[1] ? strchr(LETTERS, start[1]) : NULL;
    if (letter)
        return (uint8_t)VALUES[letter - LETTERS];
    Diagnostic *diagnostic =
        lex_error(lexer, DIAG_BAD_ESCAPE, start, *cursor, "unknown escape '%.*s'", (int)(*cursor - start), start);
    diag_help(diagnostic, "the escapes are \\n \\r \\t \\0 \\\\ \\\" \\' \\{ \\} and \\u{…}");
    return UTF8_REPLACEMENT;
}

static uint32_t read_plain(Lexer *lexer, const char **cursor) {
    const Utf8Character character = lex_scalar(lexer, *cursor);
    *cursor += character.length;
    return character.scalar;
}

static uint32_t read_character(Lexer *lexer, const char **cursor) {
    return **cursor == '\\' ? read_escape(lexer, cursor) : read_plain(lexer, cursor);
}

static Token *add_string(Lexer *lexer, const char *start, const char *end) {
    Token *token = add_token(lexer, TOKEN_STRING, start, end);
    token->symbol = intern(lexer->interner, buffer_string(&lexer->bytes), lexer->bytes.length);
    lexer->bytes.length = 0;
    return token;
}

static const char *lex_quoted(Lexer *lexer, const char *start, const char *quote) {
    const char *closing = find_closing(lexer, quote + 1, '"');
    if (*closing != '"') {
        Diagnostic *diagnostic =
            lex_error(lexer, DIAG_UNTERMINATED_STRING, start, closing, "this string is not closed on its line");
        diag_help(diagnostic, "end it with '\"'; text of several lines goes between '\"\"\"' lines");
        add_token(lexer, TOKEN_ERROR, start, closing);
        return closing;
    }
    const bool is_c_string = *start == 'c';
    bool has_plain_brace = false;
    for (const char *at = quote + 1; at < closing;) {
        const char *written = at;
        const uint32_t scalar = read_character(lexer, &at);
        has_plain_brace |= *written == '{';
        if (is_c_string && scalar == 0)
            lex_error(lexer, DIAG_BAD_ESCAPE, written, at,
                      "a C string cannot hold a NUL: the compiler adds the one that ends it");
        utf8_append(&lexer->bytes, scalar);
    }
    Token *token = add_string(lexer, start, closing + 1);
    token->is_c_string = is_c_string;
    token->has_plain_brace = has_plain_brace;
    return closing + 1;
}

// Raw strings.

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}

static const char *next_line(const Lexer *lexer, const char *at) {
    while (!at_line_end(lexer, at))
        at++;
    return at == lexer->end ? at : at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

// Decodes the lines from `first` up to `last`, the closing one, whose indentation each of them loses.
static void read_raw_lines(Lexer *lexer, const char *first, const char *last) {
    const size_t indentation = (size_t)(skip_blanks(last) - last);
    for (const char *line = first; line != last; line = next_line(lexer, line)) {
        if (line != first)
            buffer_char(&lexer->bytes, '\n');
        const char *text = skip_blanks(line);
        if (at_line_end(lexer, text))
            continue;
        if (strncmp(line, last, indentation) != 0) {
            Diagnostic *diagnostic =
                lex_error(lexer, DIAG_BAD_RAW_STRING, text, text + 1,
                          "this line of a raw string lacks the indentation of its closing '\"\"\"'");
            diag_note(diagnostic, span_between(lexer, last, last + indentation), "every line must start with this");
            return;
        }
        for (const char *at = line + indentation; !at_line_end(lexer, at);)
            utf8_append(&lexer->bytes, read_plain(lexer, &at));
    }
}

// For `"""text"""` on one line, which is an error: where the writer meant it to end. Null if it is not of that form.
static const char *end_on_same_line(const Lexer *lexer, const char *at) {
    for (; !at_line_end(lexer, at); at++)
        if (is_raw_quote(at))
            return at + RAW_QUOTES;
    return NULL;
}

static const char *lex_raw(Lexer *lexer, const char *start, const char *quote) {
    const char *rest = skip_blanks(quote + RAW_QUOTES);
    const bool opens_well = at_line_end(lexer, rest);
    if (!opens_well)
        lex_error(lexer, DIAG_BAD_RAW_STRING, rest, rest + 1,
                  "the text of a raw string starts on the line after its '\"\"\"'");
    const char *end = end_on_same_line(lexer, rest);
    if (!end) {
        const char *first = next_line(lexer, rest);
        const char *last = first;
        while (last != lexer->end && !is_raw_quote(skip_blanks(last)))
            last = next_line(lexer, last);
        if (last == lexer->end) {
            if (opens_well)
                lex_error(lexer, DIAG_UNTERMINATED_STRING, start, quote + RAW_QUOTES,
                          "no line that starts with '\"\"\"' closes this raw string");
            add_token(lexer, TOKEN_ERROR, start, last);
            return last;
        }
        read_raw_lines(lexer, first, last);
        end = skip_blanks(last) + RAW_QUOTES;
    }
    add_string(lexer, start, end);
    return end;
}

const char *lex_string(Lexer *lexer, const char *start) {
    const char *quote = *start == '"' ? start : start + 1;
    const bool is_raw = is_raw_quote(quote);
    if (quote != start && (*start != 'c' || is_raw)) {
        Diagnostic *diagnostic = lex_error(lexer, DIAG_EXPECTED_TOKEN, start, quote,
                                           "'%c' is not a prefix of a %sstring", *start, is_raw ? "raw " : "");
        if (*start == 'b')
            diag_help(diagnostic, "a string's bytes are '\"…\".bytes()'");
    }
    return is_raw ? lex_raw(lexer, start, quote) : lex_quoted(lexer, start, quote);
}

const char *lex_character(Lexer *lexer, const char *start) {
    const char *closing = find_closing(lexer, start + 1, '\'');
    if (*closing != '\'') {
        lex_error(lexer, DIAG_BAD_CHARACTER_LITERAL, start, start + 1,
                  "this character literal is not closed on its line");
        add_token(lexer, TOKEN_ERROR, start, closing);
        return closing;
    }
    const char *at = start + 1;
    const uint32_t errors_before = lexer->diagnostics->error_count;
    const uint32_t scalar = at == closing ? 0 : read_character(lexer, &at);
    if (closing == start + 1)
        lex_error(lexer, DIAG_BAD_CHARACTER_LITERAL, start, closing + 1, "this character literal is empty");
    else if (at != closing && lexer->diagnostics->error_count == errors_before)
        diag_help(lex_error(lexer, DIAG_BAD_CHARACTER_LITERAL, start, closing + 1,
                            "this character literal holds more than one character"),
                  "a string is written in double quotes");
    add_integer(lexer, TOKEN_CHARACTER, start, closing + 1, (IntegerLiteral){.value = scalar});
    return closing + 1;
}
