// Positions to files, lines and columns. A file's tables are built when it is first asked about, so a clean `check`
// builds none. A look-up is a search for the file and a scan of at most three blocks, however long the line.
#include "diagnostics/source.h"

#include "support/text.h"
#include "support/utf8.h"

enum { BLOCK_BYTES = 64 };

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

void source_map_init(SourceMap *sources, Arena *arena) {
    *sources = (SourceMap){.arena = arena};
    SourceFile *nowhere = ARENA_NEW(arena, SourceFile);
    *nowhere = (SourceFile){.path = "", .text = "", .package = ROOT_PACKAGE};
    VEC_PUSH(arena, &sources->files, nowhere);
    VEC_PUSH(arena, &sources->packages, NULL);
    source_add_package(sources, (Package){.name = "main", .has_c_interface = true, .is_editable = true});
}

Package *source_add_package(SourceMap *sources, Package package) {
    package.id.index = sources->packages.count;
    VEC_PUSH(sources->arena, &sources->packages, arena_copy(sources->arena, &package, 1, sizeof package));
    return VEC_LAST(&sources->packages);
}

FileId source_add(SourceMap *sources, const char *path, const char *text, size_t length, PackageId package) {
    const size_t skipped = text_starts(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    const SourceFile *last = VEC_LAST(&sources->files);
    const uint32_t base = last->base + last->length + 1; // The end of a file is a position of its own.
    if (length > SOURCE_MAX_BYTES || base + length > SOURCE_MAX_BYTES)
        return (FileId){0};
    SourceFile *file = ARENA_NEW(sources->arena, SourceFile);
    *file = (SourceFile){
        .path = path, .text = text + skipped, .length = (uint32_t)(length - skipped), .base = base, .package = package};
    file->has_byte_order_mark = skipped != 0;
    VEC_PUSH(sources->arena, &sources->files, file);
    return (FileId){sources->files.count - 1};
}

const char *source_mark(const SourceFile *file) {
    return file->has_byte_order_mark ? BYTE_ORDER_MARK : "";
}

// The index of the last of `files` that starts at or before the position. The program's own files come after the
// libraries' and are asked about most, so the search starts from the end, in steps that double.
static uint32_t find_file(SourceFile *const *files, uint32_t count, uint32_t position) {
    uint32_t low = count - 1, high = count;
    for (uint32_t step = 1; low != 0 && files[low]->base > position; step *= 2) {
        high = low;
        low = low > step ? low - step : 0;
    }
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (files[middle]->base <= position)
            low = middle;
        else
            high = middle;
    }
    return low;
}

const SourceFile *source_add_synthesised(SourceMap *sources, TextOrigin origin, const char *text, size_t length) {
    const SourceFile *last = sources->synthesised.count != 0 ? VEC_LAST(&sources->synthesised) : NULL;
    const uint32_t base = (last ? last->base + last->length : SOURCE_MAX_BYTES) + 1;
    if (length > SOURCE_MAX_BYTES || base + length > 2 * (size_t)SOURCE_MAX_BYTES)
        return NULL;
    SourceFile *source = ARENA_NEW(sources->arena, SourceFile);
    origin.cause = source_blame(sources, origin.cause);
    *source = (SourceFile){.path = "", .text = text, .length = (uint32_t)length, .base = base, .origin = origin};
    VEC_PUSH(sources->arena, &sources->synthesised, source);
    return source;
}

static const SourceFile *synthesised_at(const SourceMap *sources, uint32_t position) {
    return sources->synthesised.items[find_file(sources->synthesised.items, sources->synthesised.count, position)];
}

TextOrigin source_origin(const SourceMap *sources, uint32_t position) {
    return synthesised_at(sources, position)->origin;
}

Span source_blame(const SourceMap *sources, Span span) {
    return source_is_synthesised(span.start) ? source_origin(sources, span.start).cause : span;
}

static uint32_t written_position(const SourceMap *sources, uint32_t position) {
    return source_blame(sources, (Span){position, position}).start;
}

FileId source_file_at(const SourceMap *sources, uint32_t position) {
    return (FileId){find_file(sources->files.items, sources->files.count, written_position(sources, position))};
}

const char *source_text_at(const SourceMap *sources, uint32_t position) {
    const SourceFile *file = source_is_synthesised(position) ? synthesised_at(sources, position)
                                                             : source_file(sources, source_file_at(sources, position));
    return file->text + (position - file->base);
}

// A character's UTF-16 units are counted at its first byte.
static uint32_t units_of_byte(char byte) {
    return utf8_is_continuation(byte) ? 0 : (uint8_t)byte >= 0xF0 ? 2 : 1;
}

static bool is_ascii(const char *text, uint32_t length) {
    uint64_t bits = 0;
    uint32_t at = 0;
    for (uint64_t word; length - at >= sizeof word; at += sizeof word) {
        memcpy(&word, text + at, sizeof word);
        bits |= word;
    }
    for (; at < length; at++)
        bits |= (uint8_t)text[at];
    return (bits & UINT64_C(0x8080808080808080)) == 0;
}

static uint32_t units_in(const char *text, uint32_t length) {
    if (is_ascii(text, length))
        return length;
    uint32_t units = 0;
    for (uint32_t at = 0; at < length; at++)
        units += units_of_byte(text[at]);
    return units;
}

// The index of the line that holds the offset, which is `line` or a later one.
static uint32_t line_from(const SourceFile *file, uint32_t line, uint32_t offset) {
    while (line + 1 < file->line_starts.count && file->line_starts.items[line + 1] <= offset)
        line++;
    return line;
}

static void index_file(Arena *arena, SourceFile *file) {
    const char *text = file->text;
    VEC_PUSH(arena, &file->line_starts, 0);
    for (uint32_t at = 0; at < file->length; at++) {
        at += (uint32_t)strcspn(text + at, "\r\n");
        if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))
            VEC_PUSH(arena, &file->line_starts, at + 1);
    }
    const uint32_t blocks = file->length / BLOCK_BYTES + 1;
    file->lines_before = ARENA_ARRAY(arena, uint32_t, blocks);
    for (uint32_t i = 1; i < blocks; i++)
        file->lines_before[i] = line_from(file, file->lines_before[i - 1], i * BLOCK_BYTES);
    if (is_ascii(text, file->length))
        return;
    file->units_before = ARENA_ARRAY(arena, uint32_t, blocks);
    for (uint32_t i = 1; i < blocks; i++, text += BLOCK_BYTES)
        file->units_before[i] = file->units_before[i - 1] + units_in(text, BLOCK_BYTES);
}

static uint32_t units_up_to(const SourceFile *file, uint32_t offset) {
    if (!file->units_before)
        return offset;
    const uint32_t within = offset % BLOCK_BYTES;
    return file->units_before[offset / BLOCK_BYTES] + units_in(file->text + (offset - within), within);
}

Location source_locate(const SourceMap *sources, uint32_t position) {
    position = written_position(sources, position);
    const FileId id = source_file_at(sources, position);
    if (!PRESENT(id))
        return (Location){0};
    SourceFile *file = sources->files.items[id.index];
    if (file->line_starts.count == 0)
        index_file(sources->arena, file);
    const uint32_t offset = position - file->base < file->length ? position - file->base : file->length;
    const uint32_t line = line_from(file, file->lines_before[offset / BLOCK_BYTES], offset);
    return (Location){id, line + 1, units_up_to(file, offset) - units_up_to(file, file->line_starts.items[line]) + 1};
}

Span source_line(const SourceMap *sources, Location location) {
    const SourceFile *file = source_file(sources, location.file);
    const uint32_t start = file->line_starts.items[location.line - 1];
    uint32_t end = location.line < file->line_starts.count ? file->line_starts.items[location.line] : file->length;
    while (end > start && (file->text[end - 1] == '\n' || file->text[end - 1] == '\r'))
        end--;
    return (Span){file->base + start, file->base + end};
}

const char *source_describe(const SourceMap *sources, uint32_t position, Arena *arena) {
    const Location at = source_locate(sources, position);
    return arena_format(arena, "%s:%u:%u", source_file(sources, at.file)->path, at.line, at.column);
}

uint32_t source_position(const SourceMap *sources, Location location) {
    const SourceFile *file = source_file(sources, location.file);
    const uint32_t end = file->base + file->length;
    if (location.line > source_locate(sources, end).line)
        return end;
    const Span line = source_line(sources, location);
    uint32_t position = line.start;
    for (uint32_t column = 1; position < line.end; position++) {
        column += units_of_byte(file->text[position - file->base]);
        if (column > location.column)
            break;
    }
    return position;
}

int span_compare_starts(const void *left, const void *right) {
    const Span *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}
