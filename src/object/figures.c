// Parses a `.su` file, whose lines are `PLACE:NAME <tab> BYTES <tab> KIND`. The place is a path, which may hold any
// character, so a line is read from its end.
#include "object/figures.h"

#include "support/path.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define SEAL_PREFIX "#code="

enum { MAX_DIGITS = 12 };

// FNV-1a. It tells one build from another, and is no defence against forgery.
static const char *seal_of(Arena *arena, const ElfObject *object) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    FOR_EACH (const ElfSection, section, object->sections)
        for (uint64_t i = 0; elf_holds_code(section) && i < section->size; i++)
            hash = (hash ^ section->bytes[i]) * UINT64_C(0x100000001b3);
    return arena_format(arena, SEAL_PREFIX "%016" PRIx64, hash);
}

void figures_seal(Buffer *text, const ElfObject *object) {
    buffer_format(text, "%s\n", seal_of(text->arena, object));
}

const char *figures_path(Arena *arena, const char *object_path) {
    const char *stem = text_ends(object_path, ".su") ? path_name(object_path) : path_stem(arena, object_path);
    return path_beside(arena, object_path, arena_format(arena, "%s.su", stem));
}

// gcc lists the symbol `f.part.0.isra.0` with only some of its numbers, so none of them counts.
static Symbol key_of(Figures *figures, const char *name) {
    Buffer key = {.arena = figures->names.arena};
    while (*name) {
        const size_t length = 1 + strcspn(name + 1, ".");
        if (*name != '.' || strspn(name + 1, DIGITS) != length - 1)
            buffer_bytes(&key, name, length);
        name += length;
    }
    return intern_text(&figures->names, buffer_string(&key));
}

Figure *figures_find(Figures *figures, const char *name) {
    const uint32_t index = key_of(figures, name).index;
    return index < figures->list.count && figures->list.items[index].name ? &figures->list.items[index] : NULL;
}

static const char *cut_last(char *line, char separator) {
    char *at = strrchr(line, separator);
    if (!at)
        return "";
    *at = '\0';
    return at + 1;
}

static bool read_figure(Figures *figures, char *line) {
    const char *kind = cut_last(line, '\t');
    const char *digits = cut_last(line, '\t');
    const char *name = cut_last(line, ':');
    const size_t length = strspn(digits, DIGITS);
    if (!*name || length == 0 || length > MAX_DIGITS || digits[length] ||
        !text_matches(kind, "static dynamic dynamic,bounded"))
        return false;
    const uint64_t bytes = strtoull(digits, NULL, 10);
    const uint32_t index = key_of(figures, name).index;
    while (figures->list.count <= index)
        VEC_PUSH(figures->names.arena, &figures->list, (Figure){0});
    Figure *figure = &figures->list.items[index];
    if (!figure->name || bytes < figure->least)
        figure->least = bytes;
    if (bytes > figure->most)
        figure->most = bytes;
    figure->name = name;
    figure->is_unbounded |= strcmp(kind, "dynamic") == 0;
    return true;
}

const char *figures_read(Figures *figures, Arena *arena, const ElfObject *object, const char *text) {
    *figures = (Figures){0};
    interner_init(&figures->names, arena);
    const char *seal = seal_of(arena, object);
    char *rest = arena_text(arena, text, strlen(text));
    unsigned number = 1;
    for (char *line = text_take_line(&rest); line; line = text_take_line(&rest), number++) {
        if (strcmp(line, seal) == 0)
            figures->is_sealed = true;
        else if (text_starts(line, SEAL_PREFIX))
            return "is stale: it was written for other code";
        else if (!read_figure(figures, line))
            return arena_format(arena, "is corrupt: line %u is not a function's stack usage", number);
    }
    return NULL;
}
