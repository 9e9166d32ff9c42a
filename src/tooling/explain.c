// A page starts at `## N0000`. It has one example, in a `diff` block: the lines with `-` are only in the wrong
// program, and those with `+` only in the right one. What follows `diff` is the command, if that is not `check`.
#include "tooling/explain.h"

#include "support/text.h"

#include <stdlib.h>

static const char FENCE[] = "```diff";

DiagCode explain_find_code(const char *text) {
    static const DiagCode CODES[] = {
#define X(name, number) DIAG_##name,
        DIAGNOSTIC_CODES(X)
#undef X
    };
    const char *digits = text + (*text == 'N' || *text == 'n');
    if (digits[strspn(digits, "0123456789")] != '\0')
        return DIAG_NONE;
    for (size_t i = 0; i < COUNT_OF(CODES); i++)
        if (strtoul(digits, NULL, 10) == (unsigned long)CODES[i])
            return CODES[i];
    return DIAG_NONE;
}

static void write_example(Buffer *out, const char *line, char left_out) {
    for (; *line && *line != '`'; line = text_next_line(line)) {
        const size_t length = strcspn(line, "\n");
        if (*line != left_out)
            buffer_format(out, "%s%.*s\n", length > 1 ? "    " : "", length ? (int)length - 1 : 0, line + 1);
    }
}

bool explain_write_page(Buffer *out, const char *chapter, DiagCode code) {
    const char *heading = strstr(chapter, arena_format(out->arena, "\n## N%04d\n", (int)code));
    if (!heading)
        return false;
    const char *prose = text_next_line(heading + 1);
    const char *fence = strstr(prose, FENCE);
    INVARIANT(fence);
    const char *command = fence + strlen(FENCE);
    const int length = (int)strcspn(command, "\n");
    buffer_format(out, "N%04d: %s\n%.*s", (int)code, diag_summary(code), (int)(fence - prose), prose);
    if (length != 0)
        buffer_format(out, "Wrong, for 'ceesafec%.*s':\n\n", length, command);
    else
        buffer_text(out, "Wrong:\n\n");
    write_example(out, text_next_line(fence), '+');
    buffer_text(out, "\nRight:\n\n");
    write_example(out, text_next_line(fence), '-');
    return true;
}
