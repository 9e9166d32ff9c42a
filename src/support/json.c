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

void json_string(Buffer *out, const char *text) {
    buffer_char(out, '"');
    while (*text) {
        const Utf8Character character = utf8_decode(text);
        write_character(out, character.scalar);
        text += character.length;
    }
    buffer_char(out, '"');
}
