// String escaping as in RFC 8259 §7.
#include "support/json.h"

#include "support/utf8.h"

static void write_character(Buffer *out, uint32_t scalar) {
    if (scalar == '"' || scalar == '\\')
        buffer_format(out, "\\%c", (char)scalar);
    else if (scalar == '\n')
        buffer_text(out, "\\n");
    else if (scalar == '\t')
        buffer_text(out, "\\t");
    else if (scalar < ' ' || scalar == 0x7F)
        buffer_format(out, "\\u%04x", scalar);
    else
        utf8_append(out, scalar);
}

void json_bytes(Buffer *out, const char *bytes, size_t length) {
    buffer_char(out, '"');
    for (size_t at = 0; at < length;) {
        const Utf8Character character = utf8_decode(bytes + at);
        write_character(out, character.scalar);
        at += character.length;
    }
    buffer_char(out, '"');
}

void json_string(Buffer *out, const char *text) {
    json_bytes(out, text, strlen(text));
}

void json_write(Buffer *out, const char *form, ...) {
    va_list arguments;
    va_start(arguments, form);
    for (; *form; form++) {
        if (*form != '%')
            buffer_char(out, (char)(*form == '\'' ? '"' : *form));
        else if (*++form == 's')
            json_string(out, va_arg(arguments, const char *));
        else if (*form == 'u')
            buffer_decimal(out, va_arg(arguments, unsigned));
        else if (*form == 'd')
            buffer_text(out, va_arg(arguments, int) ? "true" : "false");
        else
            UNREACHABLE();
    }
    va_end(arguments);
}

void json_separate(Buffer *out) {
    const char last = out->bytes[out->length - 1];
    if (last != '[' && last != '{')
        buffer_char(out, ',');
}

void json_text_member(Buffer *out, const char *key, const char *text) {
    json_separate(out);
    buffer_format(out, "\"%s\":", key);
    if (text)
        json_string(out, text);
    else
        buffer_text(out, "null");
}

void json_open_element(Buffer *out) {
    json_separate(out);
    buffer_char(out, '{');
}
