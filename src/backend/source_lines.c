// Writes `#line` directives, one for every line of a function. C counts on from a directive, so a line without its own
// would claim to be a later line of the source, perhaps in another function, and a breakpoint there would stop in the
// wrong place.
#include "backend/function.h"
#include "support/text.h"

#define DIRECTIVE "#line "

void write_source_line(Buffer *out, const SourceMap *sources, Span span) {
    const Location location = span.start != 0 ? source_locate(sources, span.start) : (Location){.line = 1};
    const char *path = span.start != 0 ? source_file(sources, location.file)->path : "<generated>";
    buffer_text(out, DIRECTIVE);
    buffer_decimal(out, location.line);
    buffer_char(out, ' ');
    write_string(out, path, strlen(path));
    buffer_char(out, '\n');
}

// A line belongs to the statement before it, unless it can be reached without that: then it is the function's own.
void pin_source_lines(Buffer *out, size_t start, const SourceMap *sources, Span home, Arena *scratch) {
    Buffer own = {.arena = scratch};
    write_source_line(&own, sources, home);
    const char *const own_directive = buffer_string(&own), *directive = own_directive;
    const char *line = arena_text(scratch, out->bytes + start, out->length - start);
    out->length = start;
    for (size_t length = 0; *line; line += length + 1) {
        length = strcspn(line, "\n");
        const bool is_code = length != 0 && *line != '#';
        if (text_starts(line, DIRECTIVE)) {
            directive = line;
            continue;
        }
        if (*line == '}')
            directive = own_directive;
        if (is_code)
            buffer_bytes(out, directive, strcspn(directive, "\n") + 1);
        buffer_bytes(out, line, length + 1);
        if (is_code && (line[strspn(line, " ")] == '}' || line[length - 1] == ':'))
            directive = own_directive;
    }
    write_source_line(out, sources, (Span){0});
}
