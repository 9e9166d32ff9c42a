// Small tests on names and lines.
#ifndef OBJECT_TEXT_H
#define OBJECT_TEXT_H

#include "support/buffer.h"

static inline bool text_starts(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// `patterns` has a space between words, and a word that ends in `*` stands for all that start so.
bool text_matches(const char *text, const char *patterns);

// Cuts the next line off `*rest`, in place. Null at the end.
char *text_take_line(char **rest);

#endif
