// Compiles a program to answer a request, and converts to and from the protocol's positions, which are lines and UTF-16
// columns counted from 0.
#include "host/files.h"
#include "support/text.h"
#include "tooling/lsp/server.h"

static bool asks_for_freestanding(const char *text) {
    static const char MARK[] = "// profile: freestanding";
    return text_starts(text, MARK) && strchr(" \r\n", text[strlen(MARK)]);
}

void compile_document(Query *query, Goal goal, uint32_t completed_offset) {
    const FrontEnd *front_end = query->workspace->front_end;
    const Members members = find_members(query->arena, query->workspace, query->document);
    CompileRequest request = {.goal = goal,
                              .project = members.package.project,
                              .files = members.sources,
                              .is_freestanding = asks_for_freestanding(query->document->source.text),
                              .completed_offset = completed_offset};
    query->uris = members.uris;
    query->package = members.package;
    if (front_end->compile(front_end, query->arena, &request, &query->compiled))
        return;
    request.project = NULL;
    request.files.count = 1; // What came in one message is never too large.
    INVARIANT(front_end->compile(front_end, query->arena, &request, &query->compiled));
}

void load_document(Query *query) {
    const SourceText *source = &query->document->source;
    SourceMap *sources = ARENA_NEW(query->arena, SourceMap);
    source_map_init(sources, query->arena);
    query->compiled =
        (Compiled){.sources = sources,
                   .first_file = source_add(sources, source->path, source->text, source->length, ROOT_PACKAGE)};
}

// The compiler leaves out a byte-order mark, which is a column to an editor that sends it.
static uint32_t hidden_columns(const Query *query, Location location) {
    return SAME(location.file, query->compiled.first_file) && location.line == 1 &&
           document_file(query)->has_byte_order_mark;
}

static bool read_coordinate(const Json *position, const char *key, uint32_t *from_one) {
    uint64_t number = 0;
    const bool is_number = json_unsigned(json_member(position, key), &number);
    *from_one = number < UINT32_MAX ? (uint32_t)number + 1 : UINT32_MAX;
    return is_number;
}

bool is_position(const Json *position) {
    uint32_t unused = 0;
    return read_coordinate(position, "line", &unused) && read_coordinate(position, "character", &unused);
}

uint32_t read_position(const Query *query, const Json *position) {
    Location location = {.file = query->compiled.first_file};
    read_coordinate(position, "line", &location.line);
    read_coordinate(position, "character", &location.column);
    location.column -= hidden_columns(query, location);
    return source_position(query->compiled.sources, location);
}

bool is_in_document(const Query *query, Span span) {
    return SAME(source_file_at(query->compiled.sources, span.start), query->compiled.first_file);
}

const char *uri_at(const Query *query, Span span) {
    const SourceMap *sources = query->compiled.sources;
    const FileId file = source_file_at(sources, span.start);
    if (source_package(sources, file)->qualifies_names)
        return uri_of_path(query->arena, host_resolve_path(query->arena, source_file(sources, file)->path));
    const uint32_t first = query->compiled.first_file.index;
    return file.index >= first && file.index - first < query->uris.count ? query->uris.items[file.index - first] : NULL;
}

static void write_position(Buffer *out, const Query *query, const char *key, uint32_t position) {
    const Location location = source_locate(query->compiled.sources, position);
    json_write(out, "%s:{'line':%u,'character':%u}", key, location.line - 1,
               location.column - 1 + hidden_columns(query, location));
}

void write_range(Buffer *out, const Query *query, Span span) {
    buffer_char(out, '{');
    write_position(out, query, "start", span.start);
    buffer_char(out, ',');
    write_position(out, query, "end", span.end > span.start ? span.end : span.start);
    buffer_char(out, '}');
}

void write_location(Buffer *out, const Query *query, Span span) {
    json_write(out, "{'uri':%s,'range':", uri_at(query, span));
    write_range(out, query, span);
    buffer_char(out, '}');
}

void write_edit(Buffer *out, const Query *query, Span span, const char *text) {
    json_write(out, "{'newText':%s,'range':", text);
    write_range(out, query, span);
    buffer_char(out, '}');
}
