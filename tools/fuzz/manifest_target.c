// The readers of manifests, locks and indexes. Each either accepts an input or reports a fault, which is then shown.
// A lock or an entry that is accepted is written out again, and must then read as the same.
#include "diagnostics/render.h"
#include "packages/index.h"
#include "target.h"

const bool fuzz_reads_text = true;

typedef struct {
    SourceMap sources;
    Diagnostics diagnostics;
} Reading;

static const SourceFile *start(Reading *reading, Arena *arena, const char *bytes, size_t length) {
    *reading = (Reading){.diagnostics.arena = arena};
    source_map_init(&reading->sources, arena);
    return source_file(&reading->sources, source_add(&reading->sources, "input", bytes, length, ROOT_PACKAGE));
}

static bool finish(const Reading *reading, bool is_accepted) {
    INVARIANT(is_accepted == (reading->diagnostics.error_count == 0));
    for (uint32_t i = 0; i < reading->diagnostics.list.count; i++)
        INVARIANT(reading->diagnostics.list.items[i]->span.start != 0);
    diag_render_text(&(Buffer){.arena = reading->diagnostics.arena}, &reading->diagnostics, &reading->sources, false);
    return is_accepted;
}

static const char *rewrite_lock(Arena *arena, const char *bytes, size_t length) {
    Reading reading;
    const SourceFile *file = start(&reading, arena, bytes, length);
    Lock lock;
    lock_init(&lock, arena);
    return finish(&reading, lock_read(&lock, file, &reading.diagnostics)) ? lock_text(&lock, arena) : NULL;
}

static const char *rewrite_index(Arena *arena, const char *bytes, size_t length) {
    Reading reading;
    const SourceFile *file = start(&reading, arena, bytes, length);
    IndexEntries entries = {0};
    if (!finish(&reading, index_read(&entries, "name", file, &reading.diagnostics)))
        return NULL;
    Buffer text = {.arena = arena};
    FOR_EACH (const IndexEntry, entry, entries)
        index_write_entry(&text, entry);
    return buffer_string(&text);
}

static void check_round_trip(Arena *arena, const char *bytes, size_t length,
                             const char *(*rewrite)(Arena *, const char *, size_t)) {
    const char *text = rewrite(arena, bytes, length);
    const char *again = text ? rewrite(arena, text, strlen(text)) : NULL;
    INVARIANT(!text || (again && strcmp(text, again) == 0));
}

void fuzz_one(Arena *arena, const char *bytes, size_t length) {
    Reading reading;
    const SourceFile *file = start(&reading, arena, bytes, length);
    Manifest manifest;
    if (finish(&reading, manifest_read(&manifest, file, "linux", &reading.diagnostics)))
        FOR_EACH (const Request, request, manifest.dependencies)
            INVARIANT(request->kind == FROM_REGISTRY ? request->requirement : request->location);
    check_round_trip(arena, bytes, length, rewrite_lock);
    check_round_trip(arena, bytes, length, rewrite_index);
}
