// Writing JSON.
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include "support/buffer.h"

// Appends `text` as a quoted string, on one line. Any input gives valid JSON: a byte that is not UTF-8 becomes U+FFFD.
void json_string(Buffer *out, const char *text);

#endif
