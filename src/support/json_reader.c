// A recursive-descent parser for JSON. No rule accepts a NUL, so the one after the text stops them all, and none needs
// to know the length.
#include "support/json_reader.h"

#include "support/digits.h"
#include "support/utf8.h"

enum { HIGH_SURROGATES = 0xD800, LOW_SURROGATES = 0xDC00, SURROGATE_BITS = 10, FIRST_PAIRED = 0x10000 };

typedef struct {
    Arena *arena;
    const char *at;
    const char *failure;
    Buffer string; // The one being read.
} Reader;

static bool fail(Reader *reader, const char *reason) {
    reader->failure = reason;
    return false;
}

static bool accept(Reader *reader, const char *text) {
    const size_t length = strlen(text);
    const bool is_there = strncmp(reader->at, text, length) == 0;
    reader->at += is_there ? length : 0;
    return is_there;
}

static void skip_space(Reader *reader) {
    while (*reader->at == ' ' || *reader->at == '\t' || *reader->at == '\r' || *reader->at == '\n')
        reader->at++;
}

static JsonText keep(Reader *reader, const char *bytes, size_t length) {
    return (JsonText){arena_text(reader->arena, bytes, length), length};
}

// Numbers.

static bool read_digits(Reader *reader) {
    const char *start = reader->at;
    while (is_digit(*reader->at))
        reader->at++;
    return reader->at != start || fail(reader, "expected a digit");
}

static bool read_number(Reader *reader, JsonText *spelling) {
    const char *start = reader->at;
    accept(reader, "-");
    if ((!accept(reader, "0") && !read_digits(reader)) || (accept(reader, ".") && !read_digits(reader)))
        return false;
    if (accept(reader, "e") || accept(reader, "E")) {
        reader->at += *reader->at == '+' || *reader->at == '-';
        if (!read_digits(reader))
            return false;
    }
    *spelling = keep(reader, start, (size_t)(reader->at - start));
    return true;
}

// Strings.

// `\uXXXX`.
static bool decode_unit(const char *escape, uint32_t *unit) {
    if (escape[0] != '\\' || escape[1] != 'u')
        return false;
    *unit = 0;
    for (int i = 2; i < 6; i++) {
        const unsigned digit = digit_value(escape[i]);
        if (digit == NOT_A_DIGIT)
            return false;
        *unit = *unit << 4 | digit;
    }
    return true;
}

static bool is_surrogate(uint32_t unit, uint32_t first) {
    return unit >> SURROGATE_BITS == first >> SURROGATE_BITS;
}

static bool read_escape(Reader *reader) {
    static const char WRITTEN[] = "\"\\/bfnrt", MEANT[] = "\"\\/\b\f\n\r\t";
    const char *simple = reader->at[1] ? strchr(WRITTEN, reader->at[1]) : NULL;
    if (simple) {
        buffer_char(&reader->string, MEANT[simple - WRITTEN]);
        reader->at += 2;
        return true;
    }
    uint32_t scalar = 0, low = 0;
    if (!decode_unit(reader->at, &scalar))
        return fail(reader, "invalid escape");
    reader->at += 6;
    if (is_surrogate(scalar, HIGH_SURROGATES) && decode_unit(reader->at, &low) && is_surrogate(low, LOW_SURROGATES)) {
        scalar = FIRST_PAIRED + ((scalar - HIGH_SURROGATES) << SURROGATE_BITS) + (low - LOW_SURROGATES);
        reader->at += 6;
    }
    utf8_append(&reader->string, utf8_is_scalar(scalar) ? scalar : UTF8_REPLACEMENT);
    return true;
}

static bool read_character(Reader *reader) {
    const Utf8Character character = utf8_decode(reader->at);
    if (character.scalar < ' ')
        return fail(reader, "the string is not closed, or has a control character");
    if (!character.is_valid)
        return fail(reader, "invalid UTF-8");
    buffer_bytes(&reader->string, reader->at, character.length);
    reader->at += character.length;
    return true;
}

static bool read_string(Reader *reader, JsonText *text) {
    if (!accept(reader, "\""))
        return fail(reader, "expected a string");
    reader->string.length = 0;
    while (*reader->at != '"')
        if (!(*reader->at == '\\' ? read_escape(reader) : read_character(reader)))
            return false;
    reader->at++;
    *text = keep(reader, buffer_string(&reader->string), reader->string.length);
    return true;
}

// Values.

static bool read_value(Reader *reader, Json *value, unsigned depth);

static bool read_key(Reader *reader, JsonText *key) {
    skip_space(reader);
    if (!read_string(reader, key))
        return false;
    skip_space(reader);
    return accept(reader, ":") || fail(reader, "expected ':'");
}

static bool read_parts(Reader *reader, Json *value, unsigned depth) {
    if (depth == JSON_MAX_DEPTH)
        return fail(reader, "nested too deeply");
    const bool is_object = *reader->at++ == '{';
    const char *closing = is_object ? "}" : "]";
    value->kind = is_object ? JSON_OBJECT : JSON_ARRAY;
    skip_space(reader);
    if (accept(reader, closing))
        return true;
    do {
        Json part = {0};
        if ((is_object && !read_key(reader, &part.key)) || !read_value(reader, &part, depth + 1))
            return false;
        VEC_PUSH(reader->arena, &value->parts, part);
    } while (accept(reader, ","));
    return accept(reader, closing) || fail(reader, is_object ? "expected ',' or '}'" : "expected ',' or ']'");
}

static bool read_bare_value(Reader *reader, Json *value, unsigned depth) {
    const char first = *reader->at;
    if (first == '{' || first == '[')
        return read_parts(reader, value, depth);
    if (first == '"') {
        value->kind = JSON_STRING;
        return read_string(reader, &value->text);
    }
    if (first == '-' || is_digit(first)) {
        value->kind = JSON_NUMBER;
        return read_number(reader, &value->text);
    }
    value->kind = first == 'n' ? JSON_NULL : JSON_BOOL;
    value->is_true = first == 't';
    return accept(reader, "null") || accept(reader, "true") || accept(reader, "false") ||
           fail(reader, "expected a value");
}

static bool read_value(Reader *reader, Json *value, unsigned depth) {
    skip_space(reader);
    if (!read_bare_value(reader, value, depth))
        return false;
    skip_space(reader);
    return true;
}

const Json *json_read(Arena *arena, const char *text, size_t length, JsonError *error) {
    Reader reader = {.arena = arena, .at = text, .string = {.arena = arena}};
    Json *root = ARENA_NEW(arena, Json);
    if (read_value(&reader, root, 0) && (reader.at == text + length || fail(&reader, "expected the end of the text")))
        return root;
    *error = (JsonError){reader.failure, (size_t)(reader.at - text)};
    return NULL;
}

const Json *json_member(const Json *object, const char *key) {
    static const Json ABSENT;
    for (uint32_t i = object->kind == JSON_OBJECT ? object->parts.count : 0; i-- > 0;) {
        const Json *member = &object->parts.items[i];
        if (member->key.length == strlen(key) && strcmp(member->key.bytes, key) == 0)
            return member;
    }
    return &ABSENT;
}

const char *json_name(const Json *value) {
    return value->kind == JSON_STRING && strlen(value->text.bytes) == value->text.length ? value->text.bytes : NULL;
}

bool json_unsigned(const Json *value, uint64_t *number) {
    if (value->kind != JSON_NUMBER)
        return false;
    *number = 0;
    for (const char *at = value->text.bytes; *at; at++) {
        const unsigned digit = digit_value(*at);
        if (!is_digit(*at) || *number > (UINT64_MAX - digit) / 10)
            return false;
        *number = *number * 10 + digit;
    }
    return true;
}
