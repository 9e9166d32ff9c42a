#include "support/text.h"

bool text_ends(const char *text, const char *suffix) {
    const size_t length = strlen(text);
    const size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_matches(const char *text, const char *patterns) {
    for (const char *word = patterns; *word; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        const bool is_prefix = word[length - 1] == '*';
        if (strncmp(text, word, length - is_prefix) == 0 && (is_prefix || text[length] == '\0'))
            return true;
        word += length;
    }
    return false;
}

char *text_take_line(char **rest) {
    char *line = *rest;
    if (*line == '\0')
        return NULL;
    *rest += strcspn(line, "\n");
    if (**rest)
        *(*rest)++ = '\0';
    return line;
}
