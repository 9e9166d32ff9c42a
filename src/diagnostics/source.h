// The source files of one compilation, and the packages that they belong to. Every file occupies its own range of one
// 32-bit position space, so a Span needs no file id. Position 0 is nowhere.
//
// Text that the compiler synthesises (syntax/synthesis.h) is no file, and has the positions above those of all files.
// The file and the location of such a position are those of the text's cause.
#ifndef DIAGNOSTICS_SOURCE_H
#define DIAGNOSTICS_SOURCE_H

#include "diagnostics/package.h"

DEFINE_ID(FileId);

typedef struct {
    uint32_t start, end; // Half-open.
} Span;
typedef LIST(const Span) SpanList;

// Where synthesised text comes from.
typedef struct {
    Span cause;   // The written code that asked for it, where its faults are reported.
    Span subject; // The written code that it was made from. Empty if that may be anywhere in the program.
} TextOrigin;

typedef struct {
    const char *path; // As given on the command line.
    const char *text; // `length` bytes and a NUL, without a leading byte-order mark.
    uint32_t length;
    uint32_t base; // The position of text[0].
    PackageId package;
    bool has_byte_order_mark;
    TextOrigin origin;         // Of synthesised text.
    VEC(uint32_t) line_starts; // Filled by the first source_locate in this file, as the next two are.
    uint32_t *lines_before;    // For each fixed-size block of the text: the lines that end before it.
    uint32_t *units_before;    // Likewise, the UTF-16 units. Null if the text is ASCII.
} SourceFile;

typedef struct {
    Arena *arena;
    VEC(SourceFile *) files;       // By FileId.
    VEC(SourceFile *) synthesised; // By position.
    VEC(Package *) packages;       // By PackageId.
} SourceMap;

typedef struct {
    FileId file;
    uint32_t line, column; // From 1. Columns count UTF-16 code units.
} Location;

enum { SOURCE_MAX_BYTES = 256 << 20 }; // Of all files together.

// The map starts with no files, and with the root package.
void source_map_init(SourceMap *sources, Arena *arena);

// Gives the package's record, with its id filled in.
Package *source_add_package(SourceMap *sources, Package package);

// Keeps `path` and `text`, which has a NUL after its `length` bytes. None when SOURCE_MAX_BYTES would be passed.
FileId source_add(SourceMap *sources, const char *path, const char *text, size_t length, PackageId package);

// Like source_add, for synthesised text, which may have another SOURCE_MAX_BYTES in all. Null when that would be
// passed.
const SourceFile *source_add_synthesised(SourceMap *sources, TextOrigin origin, const char *text, size_t length);

static inline bool source_is_synthesised(uint32_t position) {
    return position > SOURCE_MAX_BYTES;
}

// Of the synthesised text at that position.
TextOrigin source_origin(const SourceMap *sources, uint32_t position);

// The span itself if it is in a file, and its cause if it is in synthesised text.
Span source_blame(const SourceMap *sources, Span span);

// The byte-order mark that the file began with, or "".
const char *source_mark(const SourceFile *file);

FileId source_file_at(const SourceMap *sources, uint32_t position);
Location source_locate(const SourceMap *sources, uint32_t position);

// `path:line:column`.
const char *source_describe(const SourceMap *sources, uint32_t position, Arena *arena);

// The inverse of source_locate. A line past the last gives the file's end, and a column past its line's end gives that.
uint32_t source_position(const SourceMap *sources, Location location);

// The line that `location`, from source_locate, is in, without its terminator.
Span source_line(const SourceMap *sources, Location location);

static inline const SourceFile *source_file(const SourceMap *sources, FileId file) {
    return sources->files.items[file.index];
}

static inline Span source_file_span(const SourceFile *file) {
    return (Span){file->base, file->base + file->length};
}

// The rest of the file or of the synthesised text, from that position on.
const char *source_text_at(const SourceMap *sources, uint32_t position);

static inline const Package *source_package(const SourceMap *sources, FileId file) {
    return sources->packages.items[source_file(sources, file)->package.index];
}

static inline const Package *source_package_at(const SourceMap *sources, uint32_t position) {
    return source_package(sources, source_file_at(sources, position));
}

// For `qsort`.
int span_compare_starts(const void *left, const void *right);

static inline bool span_is_same(Span one, Span other) {
    return one.start == other.start && one.end == other.end;
}

static inline Span span_join(Span first, Span last) {
    return (Span){first.start, last.end};
}

#endif
