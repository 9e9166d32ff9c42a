// A text that parses is formatted faithfully, and formatting the result changes nothing.
#include "target.h"
#include "tooling/format/format.h"

const bool fuzz_reads_text = true;

void fuzz_one(Arena *arena, const char *bytes, size_t length) {
    Buffer once = {.arena = arena};
    Buffer twice = {.arena = arena};
    const FormatOutcome outcome = format_text(&once, bytes, length);
    INVARIANT(outcome != FORMAT_UNFAITHFUL);
    if (outcome != FORMATTED)
        return;
    INVARIANT(format_text(&twice, buffer_string(&once), once.length) == FORMATTED);
    INVARIANT(once.length == twice.length && memcmp(once.bytes, buffer_string(&twice), once.length) == 0);
}
