// Words, punctuation and comments (grammar §1), in one pass over the file. The pass also pairs `(` with `)` and `{`
// with `}`, which is what lets the parser look ahead and recover in constant time.
#include "syntax/lexer.h"

#include "syntax/ast.h"

#define CLASS_OF(c)                                                                              \
    (((c) >= 'a' && (c) <= 'z') || ((c) >= 'A' && (c) <= 'Z') || (c) == '_'   ? CHARACTER_LETTER \
     : (c) >= '0' && (c) <= '9'                                               ? CHARACTER_DIGIT  \
     : (c) == ' ' || (c) == '\n' || (c) == '\t' || (c) == '\r' || (c) == '\f' ? CHARACTER_SPACE  \
                                                                              : CHARACTER_OTHER)
#define CLASSES_4(c) CLASS_OF(c), CLASS_OF((c) + 1), CLASS_OF((c) + 2), CLASS_OF((c) + 3)
#define CLASSES_16(c) CLASSES_4(c), CLASSES_4((c) + 4), CLASSES_4((c) + 8), CLASSES_4((c) + 12)
#define CLASSES_64(c) CLASSES_16(c), CLASSES_16((c) + 16), CLASSES_16((c) + 32), CLASSES_16((c) + 48)

const uint8_t CHARACTER_CLASSES[UINT8_MAX + 1] = {CLASSES_64(0), CLASSES_64(64)};

const char *token_text(TokenKind kind) {
    static const char *const TEXTS[] = {
#define X(name, text) text,
        TOKENS(X)
#undef X
    };
    return TEXTS[kind];
}

Diagnostic *lex_error(Lexer *lexer, DiagCode code, const char *start, const char *end, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = diag_vreport(lexer->diagnostics, code, span_between(lexer, start, end), format, arguments);
    va_end(arguments);
    return diagnostic;
}

// The characters with Unicode's property Bidi_Control. With one, an editor shows a line in another order than it is
// compiled in, so that code can look like part of a comment or a string. Null for any other character.
static const char *direction_control_name(uint32_t scalar) {
    static const struct {
        uint32_t scalar;
        const char *name;
    } CONTROLS[] = {
        {0x061C, "ARABIC LETTER MARK"},      {0x200E, "LEFT-TO-RIGHT MARK"},
        {0x200F, "RIGHT-TO-LEFT MARK"},      {0x202A, "LEFT-TO-RIGHT EMBEDDING"},
        {0x202B, "RIGHT-TO-LEFT EMBEDDING"}, {0x202C, "POP DIRECTIONAL FORMATTING"},
        {0x202D, "LEFT-TO-RIGHT OVERRIDE"},  {0x202E, "RIGHT-TO-LEFT OVERRIDE"},
        {0x2066, "LEFT-TO-RIGHT ISOLATE"},   {0x2067, "RIGHT-TO-LEFT ISOLATE"},
        {0x2068, "FIRST STRONG ISOLATE"},    {0x2069, "POP DIRECTIONAL ISOLATE"},
    };
    for (size_t i = 0; i < COUNT_OF(CONTROLS) && CONTROLS[i].scalar <= scalar; i++)
        if (CONTROLS[i].scalar == scalar)
            return CONTROLS[i].name;
    return NULL;
}

Utf8Character lex_scalar(Lexer *lexer, const char *at) {
    const Utf8Character character = utf8_decode(at);
    const char *control = direction_control_name(character.scalar);
    if (control)
        diag_help(lex_error(lexer, DIAG_DIRECTION_CONTROL, at, at + character.length,
                            "U+%04X %s can make this line look different from how it is compiled", character.scalar,
                            control),
                  "remove it; a string or character literal that needs it can use '\\u{%X}'", character.scalar);
    if (!character.is_valid && !lexer->has_bad_encoding) {
        lexer->has_bad_encoding = true;
        Diagnostic *diagnostic = lex_error(lexer, DIAG_UNEXPECTED_CHARACTER, at, at + 1,
                                           "the file is not UTF-8: byte 0x%02X starts no character", (uint8_t)*at);
        diag_help(diagnostic, "save the file as UTF-8");
    }
    return character;
}

// Words.

static uint8_t keyword_slot(const char *word, size_t length) {
    return (uint8_t)((uint8_t)word[0] * 31U + (uint8_t)word[length - 1] * 7U + length * 17U);
}

static void index_keywords(Lexer *lexer) {
    for (int kind = FIRST_KEYWORD; kind < TOKEN_KIND_COUNT; kind++) {
        const char *word = token_text((TokenKind)kind);
        uint8_t slot = keyword_slot(word, strlen(word));
        while (lexer->keywords[slot])
            slot++;
        lexer->keywords[slot] = (uint8_t)kind;
    }
}

static TokenKind kind_of_word(const Lexer *lexer, const char *word, size_t length) {
    for (uint8_t slot = keyword_slot(word, length); lexer->keywords[slot]; slot++) {
        const TokenKind kind = (TokenKind)lexer->keywords[slot];
        const char *keyword = token_text(kind);
        size_t same = 0;
        while (same < length && keyword[same] == word[same])
            same++;
        if (same == length && keyword[length] == '\0')
            return kind;
    }
    return length == 1 && *word == '_' ? TOKEN_UNDERSCORE : TOKEN_NAME;
}

static ShortWord look_up_word(Lexer *lexer, const char *word, size_t length, uint64_t letters) {
    const TokenKind kind = kind_of_word(lexer, word, length);
    return (ShortWord){letters, kind, kind == TOKEN_NAME ? intern(lexer->interner, word, length) : (Symbol){0}};
}

static inline const char *lex_word(Lexer *lexer, const char *start) {
    const char *end = start + 1;
    if (*end == '"' && is_letter(*start))
        return lex_string(lexer, start);
    uint64_t letters = (uint8_t)*start;
    for (; is_word_character(*end); end++)
        letters = letters << 8 | (uint8_t)*end;
    const size_t length = (size_t)(end - start);
    ShortWord word;
    if (length <= sizeof letters) {
        ShortWord *recent = &lexer->recent_words[letters * UINT64_C(0x9E3779B97F4A7C15) >> (64 - RECENT_WORD_BITS)];
        if (recent->letters != letters)
            *recent = look_up_word(lexer, start, length, letters);
        word = *recent;
    } else {
        word = look_up_word(lexer, start, length, 0);
    }
    add_token(lexer, word.kind, start, end)->symbol = word.symbol;
    return end;
}

// Comments.

static const char *skip_character(Lexer *lexer, const char *at) {
    return at + ((uint8_t)*at < 0x80 ? 1 : lex_scalar(lexer, at).length);
}

static const char *add_comment(Lexer *lexer, const char *start, const char *end) {
    VEC_PUSH(lexer->arena, &lexer->tokens.comments, span_between(lexer, start, end));
    return end;
}

static const char *lex_line_comment(Lexer *lexer, const char *start) {
    const char *at = start;
    while ((*at >= ' ' && *at <= '~') || !at_line_end(lexer, at))
        at = skip_character(lexer, at);
    return add_comment(lexer, start, at);
}

static const char *lex_block_comment(Lexer *lexer, const char *start) {
    for (const char *at = start + 2; at != lexer->end; at = skip_character(lexer, at))
        if (at[0] == '*' && at[1] == '/')
            return add_comment(lexer, start, at + 2);
    diag_help(lex_error(lexer, DIAG_UNTERMINATED_COMMENT, start, start + 2, "this comment is never closed"),
              "end it with '*/'");
    add_token(lexer, TOKEN_ERROR, start, lexer->end);
    return lexer->end;
}

// Punctuation.

static inline const char *lex_fixed(Lexer *lexer, const char *start, size_t length, TokenKind kind) {
    add_token(lexer, kind, start, start + length);
    return start + length;
}

// The one-character token `alone`, or `with_equal` if a `=` follows.
static inline const char *lex_operator(Lexer *lexer, const char *start, TokenKind alone, TokenKind with_equal) {
    return start[1] == '=' ? lex_fixed(lexer, start, 2, with_equal) : lex_fixed(lexer, start, 1, alone);
}

static inline const char *lex_opening(Lexer *lexer, const char *start, TokenKind kind) {
    VEC_PUSH(lexer->arena, &lexer->unclosed, lexer->tokens.list.count);
    return lex_fixed(lexer, start, 1, kind);
}

static TokenKind innermost_unclosed(const Lexer *lexer) {
    return lexer->unclosed.count ? (TokenKind)lexer->tokens.list.items[VEC_LAST(&lexer->unclosed)].kind : TOKEN_END;
}

// Braces outrank parentheses, so a stray parenthesis never unpairs a block.
static inline const char *lex_closing(Lexer *lexer, const char *start, TokenKind opening, TokenKind kind) {
    while (opening == TOKEN_OPEN_BRACE && innermost_unclosed(lexer) == TOKEN_OPEN_PAREN)
        lexer->unclosed.count--;
    if (innermost_unclosed(lexer) == opening) {
        const uint32_t index = VEC_POP(&lexer->unclosed);
        lexer->tokens.list.items[index].partner = lexer->tokens.list.count - index;
    }
    return lex_fixed(lexer, start, 1, kind);
}

static const char *lex_dots(Lexer *lexer, const char *start) {
    if (start[1] != '.')
        return lex_fixed(lexer, start, 1, TOKEN_DOT);
    if (start[2] == '.' || start[2] == '=')
        return lex_fixed(lexer, start, 3, start[2] == '.' ? TOKEN_ELLIPSIS : TOKEN_DOT_DOT_EQUAL);
    return lex_fixed(lexer, start, 2, TOKEN_DOT_DOT);
}

// Read as what was meant, so that it causes no other error (grammar §1.7).
static const char *lex_double_colon(Lexer *lexer, const char *start) {
    const char *end = start + 2;
    const bool before_arguments = end[strspn(end, " \t")] == '<';
    Diagnostic *diagnostic = lex_error(lexer, DIAG_EXPECTED_TOKEN, start, end, "there is no '::': %s",
                                       before_arguments ? "type arguments follow a name directly" : "write '.'");
    diag_fix(diagnostic, REPAIR_CERTAIN, before_arguments ? "remove '::'" : "write '.'", diagnostic->span,
             before_arguments ? "" : ".");
    return before_arguments ? end : lex_fixed(lexer, start, 2, TOKEN_DOT);
}

// Stray characters that touch each other are one fault, and a file in another encoding is one in all.
static const char *lex_unexpected(Lexer *lexer, const char *start) {
    const Utf8Character character = lex_scalar(lexer, start);
    const char *end = start + character.length;
    const Span span = span_between(lexer, start, end);
    Token *previous = &VEC_LAST(&lexer->tokens.list);
    if (previous->kind == TOKEN_ERROR && previous->span.end == span.start) {
        previous->span.end = span.end;
        return end;
    }
    add_token(lexer, TOKEN_ERROR, start, end);
    if (lexer->has_bad_encoding || direction_control_name(character.scalar))
        return end;
    if (character.scalar > ' ' && character.scalar <= '~') {
        Diagnostic *diagnostic =
            lex_error(lexer, DIAG_UNEXPECTED_CHARACTER, start, end, "unexpected character '%c'", *start);
        if (*start == '#')
            diag_help(diagnostic, "there is no preprocessor: write 'const' for '#define', '@header' on an extern block "
                                  "for '#include', and '@cfg' for '#if'");
        return end;
    }
    Diagnostic *diagnostic =
        lex_error(lexer, DIAG_UNEXPECTED_CHARACTER, start, end, "unexpected character U+%04X", character.scalar);
    if (character.length > 1)
        diag_help(diagnostic, "only comments, strings and character literals may hold text that is not ASCII");
    return end;
}

static const char *lex_punctuation(Lexer *lexer, const char *start) {
    const char next = start[1];
    switch (*start) {
    case '(':
        return lex_opening(lexer, start, TOKEN_OPEN_PAREN);
    case '{':
        return lex_opening(lexer, start, TOKEN_OPEN_BRACE);
    case ')':
        return lex_closing(lexer, start, TOKEN_OPEN_PAREN, TOKEN_CLOSE_PAREN);
    case '}':
        return lex_closing(lexer, start, TOKEN_OPEN_BRACE, TOKEN_CLOSE_BRACE);
    case '[':
        return lex_fixed(lexer, start, 1, TOKEN_OPEN_BRACKET);
    case ']':
        return lex_fixed(lexer, start, 1, TOKEN_CLOSE_BRACKET);
    case ',':
        return lex_fixed(lexer, start, 1, TOKEN_COMMA);
    case ';':
        return lex_fixed(lexer, start, 1, TOKEN_SEMICOLON);
    case '@':
        return lex_fixed(lexer, start, 1, TOKEN_AT);
    case '~':
        return lex_fixed(lexer, start, 1, TOKEN_TILDE);
    case '.':
        return lex_dots(lexer, start);
    case ':':
        return next == ':' ? lex_double_colon(lexer, start) : lex_fixed(lexer, start, 1, TOKEN_COLON);
    case '?':
        return next == '?' ? lex_fixed(lexer, start, 2, TOKEN_QUESTION_QUESTION)
                           : lex_fixed(lexer, start, 1, TOKEN_QUESTION);
    case '+':
        return lex_operator(lexer, start, TOKEN_PLUS, TOKEN_PLUS_EQUAL);
    case '*':
        return lex_operator(lexer, start, TOKEN_STAR, TOKEN_STAR_EQUAL);
    case '%':
        return lex_operator(lexer, start, TOKEN_PERCENT, TOKEN_PERCENT_EQUAL);
    case '^':
        return lex_operator(lexer, start, TOKEN_CARET, TOKEN_CARET_EQUAL);
    case '!':
        return lex_operator(lexer, start, TOKEN_BANG, TOKEN_BANG_EQUAL);
    case '>':
        return lex_operator(lexer, start, TOKEN_GREATER, TOKEN_GREATER_EQUAL);
    case '-':
        return next == '>' ? lex_fixed(lexer, start, 2, TOKEN_ARROW)
                           : lex_operator(lexer, start, TOKEN_MINUS, TOKEN_MINUS_EQUAL);
    case '=':
        return next == '>' ? lex_fixed(lexer, start, 2, TOKEN_FAT_ARROW)
                           : lex_operator(lexer, start, TOKEN_EQUAL, TOKEN_EQUAL_EQUAL);
    case '&':
        return next == '&' ? lex_fixed(lexer, start, 2, TOKEN_AND_AND)
                           : lex_operator(lexer, start, TOKEN_AMPERSAND, TOKEN_AMPERSAND_EQUAL);
    case '|':
        return next == '|' ? lex_fixed(lexer, start, 2, TOKEN_BAR_BAR)
                           : lex_operator(lexer, start, TOKEN_BAR, TOKEN_BAR_EQUAL);
    case '<':
        if (next != '<')
            return lex_operator(lexer, start, TOKEN_LESS, TOKEN_LESS_EQUAL);
        return start[2] == '=' ? lex_fixed(lexer, start, 3, TOKEN_LESS_LESS_EQUAL)
                               : lex_fixed(lexer, start, 2, TOKEN_LESS_LESS);
    case '/':
        if (next == '/')
            return lex_line_comment(lexer, start);
        return next == '*' ? lex_block_comment(lexer, start)
                           : lex_operator(lexer, start, TOKEN_SLASH, TOKEN_SLASH_EQUAL);
    case '"':
        return lex_string(lexer, start);
    case '\'':
        return lex_character(lexer, start);
    default:
        return lex_unexpected(lexer, start);
    }
}

// Stops early, after a `}` that leaves no bracket open, once there are `enough` tokens.
static void lex_part(Lexer *lexer, Span *part, uint32_t enough) {
    const char *at = lexer->file->text + (part->start - lexer->file->base), *end = at + (part->end - part->start);
    const bool has_marks = source_is_synthesised(lexer->file->base);
    for (;;) {
        while (character_class(*at) == CHARACTER_SPACE)
            at++;
        if (at >= end)
            break;
        if (character_class(*at) == CHARACTER_LETTER || (*at == HYGIENIC_MARK && has_marks)) {
            at = lex_word(lexer, at);
        } else if (character_class(*at) == CHARACTER_DIGIT) {
            at = lex_number(lexer, at);
        } else {
            const bool is_brace = *at == '}';
            at = lex_punctuation(lexer, at);
            if (is_brace && lexer->unclosed.count == 0 && lexer->tokens.list.count >= enough)
                break;
        }
    }
    *part = span_between(lexer, at < end ? at : end, end);
}

static void add_ends(Lexer *lexer) {
    for (int i = 0; i <= TOKEN_LOOK_AHEAD; i++)
        add_token(lexer, TOKEN_END, lexer->end, lexer->end);
}

void lexer_init(Lexer *lexer, Arena *arena, Interner *interner, const SourceFile *file, SpanList parts,
                Diagnostics *diagnostics) {
    *lexer = (Lexer){.arena = arena,
                     .interner = interner,
                     .diagnostics = diagnostics,
                     .file = file,
                     .end = file->text + file->length,
                     .origin = (uintptr_t)file->text - file->base,
                     .parts = {arena_copy(arena, parts.items, parts.count, sizeof(Span)), parts.count},
                     .bytes = {.arena = arena}};
    index_keywords(lexer);
    add_token(lexer, TOKEN_END, file->text, file->text);
    add_ends(lexer);
}

uint32_t lex_more(Lexer *lexer, uint32_t wanted) {
    const uint32_t enough = lexer->tokens.list.count + wanted;
    lexer->tokens.list.count -= TOKEN_LOOK_AHEAD + 1;
    for (; lexer->parts.count != 0; lexer->parts.items++, lexer->parts.count--) {
        lex_part(lexer, lexer->parts.items, enough);
        if (lexer->parts.items->start != lexer->parts.items->end)
            break;
    }
    const uint32_t end = lexer->tokens.list.count;
    add_ends(lexer);
    return end;
}

Tokens lex_file(Arena *arena, Interner *interner, const SourceFile *file, Diagnostics *diagnostics) {
    const Span whole = source_file_span(file);
    Lexer lexer;
    lexer_init(&lexer, arena, interner, file, (SpanList){&whole, 1}, diagnostics);
    while (lexer.parts.count != 0)
        lex_more(&lexer, file->length);
    return lexer.tokens;
}
