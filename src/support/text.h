// Small tests on names, and steps through lines.
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/base.h"

#include <string.h>

static inline bool text_starts(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix);

// `patterns` has a space between words, and a word that ends in `*` stands for all that start so.
bool text_matches(const char *text, const char *patterns);

// After the next newline, or else at the end.
static inline const char *text_next_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

// Cuts the next line off `*rest`, in place. Null at the end.
char *text_take_line(char **rest);

#endif
