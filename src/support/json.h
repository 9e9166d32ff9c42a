// Writing JSON.
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include "support/buffer.h"

// Appends `text` as a quoted string, on one line. Any input gives valid JSON: a byte that is not UTF-8 becomes U+FFFD.
void json_string(Buffer *out, const char *text);

// The same for bytes that may have NULs among them, and have one after them.
void json_bytes(Buffer *out, const char *bytes, size_t length);

// Appends JSON from a template, in which `'` stands for `"`, `%s` for a json_string, `%u` for a number, and `%d` for a
// truth value.
void json_write(Buffer *out, const char *form, ...) PRINTF_LIKE(2, 3);

// Appends the comma that comes before an element or a member, unless that is the first.
void json_separate(Buffer *out);

// Appends `"key":"text"` to the object being written, or `"key":null` for no text.
void json_text_member(Buffer *out, const char *key, const char *text);

// Starts an object in the array being written.
void json_open_element(Buffer *out);

#endif
