// Ranks names by edit distance, ignoring case, and counting a swap of two adjacent characters as one edit. Up to a
// third of a name may differ.
#include "diagnostics/suggest.h"

#include "support/buffer.h"

enum { LONGEST_COMPARED = 64 };

static bool same_letter(char a, char b) {
    const int folded = a | ('a' - 'A');
    return a == b || (folded >= 'a' && folded <= 'z' && folded == (b | ('a' - 'A')));
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// Exact up to `limit`; beyond it, just something larger.
static uint32_t edit_distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length, uint32_t limit) {
    uint32_t rows[3][LONGEST_COMPARED + 1];
    for (uint32_t k = 0; k <= b_length; k++)
        rows[0][k] = k;
    for (uint32_t i = 1; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i - 1) % 3];
        uint32_t best = row[0] = i;
        for (uint32_t k = 1; k <= b_length; k++) {
            row[k] = least(least(above[k], row[k - 1]) + 1, above[k - 1] + !same_letter(a[i - 1], b[k - 1]));
            if (i > 1 && k > 1 && same_letter(a[i - 1], b[k - 2]) && same_letter(a[i - 2], b[k - 1]))
                row[k] = least(row[k], rows[(i - 2) % 3][k - 2] + 1);
            best = least(best, row[k]);
        }
        if (best > limit)
            return best;
    }
    return rows[a_length % 3][b_length];
}

static void keep(Suggester *suggester, const char *candidate, uint32_t distance) {
    for (uint32_t i = 0; i < suggester->count; i++)
        if (strcmp(suggester->best[i], candidate) == 0)
            return;
    if (suggester->count == MOST_SUGGESTIONS && suggester->distance[MOST_SUGGESTIONS - 1] <= distance)
        return;
    suggester->count = least(suggester->count + 1, MOST_SUGGESTIONS);
    uint32_t at = suggester->count - 1;
    for (; at > 0 && suggester->distance[at - 1] > distance; at--) {
        suggester->best[at] = suggester->best[at - 1];
        suggester->distance[at] = suggester->distance[at - 1];
    }
    suggester->best[at] = candidate;
    suggester->distance[at] = distance;
}

void suggest_offer(Suggester *suggester, const char *candidate) {
    const uint32_t wanted = (uint32_t)strnlen(suggester->wanted, LONGEST_COMPARED + 1);
    const uint32_t offered = (uint32_t)strnlen(candidate, LONGEST_COMPARED + 1);
    const uint32_t limit = (wanted + 1) / 3;
    if (offered == 0 || wanted > LONGEST_COMPARED || offered > LONGEST_COMPARED || wanted > offered + limit ||
        offered > wanted + limit || strcmp(suggester->wanted, candidate) == 0)
        return;
    const uint32_t distance = edit_distance(suggester->wanted, wanted, candidate, offered, limit);
    if (distance <= limit)
        keep(suggester, candidate, distance);
}

bool suggest_attach(const Suggester *suggester, Diagnostic *diagnostic, Span span) {
    if (suggester->count == 0)
        return false;
    uint32_t tied = 1;
    while (tied < suggester->count && suggester->distance[tied] == suggester->distance[0])
        tied++;
    Buffer names = {.arena = diagnostic->arena};
    for (uint32_t i = 0; i < tied; i++)
        buffer_format(&names, "%s'%s'", i == 0 ? "" : i + 1 == tied ? " or " : ", ", suggester->best[i]);
    diag_help(diagnostic, "did you mean %s?", buffer_string(&names));
    if (tied == 1)
        diag_fix(diagnostic, REPAIR_GUESS, arena_format(diagnostic->arena, "write %s", buffer_string(&names)), span,
                 suggester->best[0]);
    return true;
}
