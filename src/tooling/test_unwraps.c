// A test may unwrap an allocation with `!` when a failure there is of no interest to it, but the code under test may
// not. This file tells the two apart by the location in the panic's message.
#include "host/files.h"
#include "support/text.h"
#include "tooling/tests.h"

#include <stdlib.h>

enum { DECIMAL = 10 };

// The `PATH:LINE:COLUMN` that ends the message, or null for another kind of panic.
static const char *place_of_unwrap(const char *message) {
    static const char *const openings[] = {"ceesafe panic: unwrapped an Err value at ",
                                           "ceesafe panic: unwrapped null at "};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        const char *found = strstr(message, openings[i]);
        if (found)
            return found + strlen(openings[i]);
    }
    return NULL;
}

static uint32_t cut_number(char *place) {
    char *colon = strrchr(place, ':');
    if (!colon)
        return 0;
    *colon = '\0';
    return (uint32_t)strtoul(colon + 1, NULL, DECIMAL);
}

static FileId find_file(const SourceMap *sources, const char *path) {
    for (FileId id = {1}; id.index < sources->files.count; id.index++)
        if (source_package(sources, id)->is_editable && strcmp(source_file(sources, id)->path, path) == 0)
            return id;
    return (FileId){0};
}

static bool is_test_file(Arena *arena, Words test_folders, const char *path) {
    FOR_EACH (const Word, folder, test_folders)
        if (text_starts(host_resolve_path(arena, path), path_join(arena, host_resolve_path(arena, *folder), "")))
            return true;
    return false;
}

bool test_is_own_unwrap(const SourceMap *sources, Words test_folders, const Test *test, const TestRun *run) {
    const char *place = run->outcome == TEST_PANICKED ? place_of_unwrap(run->message) : NULL;
    if (!place)
        return false;
    char *path = arena_text(sources->arena, place, strlen(place));
    Location location = {.column = cut_number(path)};
    location.line = cut_number(path);
    location.file = find_file(sources, path);
    if (!PRESENT(location.file) || location.line == 0)
        return false;
    const uint32_t position = source_position(sources, location);
    return (test->span.start <= position && position < test->span.end) ||
           is_test_file(sources->arena, test_folders, path);
}
