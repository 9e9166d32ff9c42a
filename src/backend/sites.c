// The table of *sites*: the source locations at which the unit may panic. A check passes only a row number, which keeps
// its code small. The table holds no pointer, so it needs no relocation. Row 0 means no location.
#include "backend/unit.h"

enum { SITES_PER_LINE = 6 };

uint32_t site_at(Unit *unit, Span span) {
    uint32_t site = map_get(&unit->site_by_position, span.start);
    if (site != 0 || span.start == 0)
        return site;
    VEC_PUSH(unit->arena, &unit->sites, source_locate(unit->program->sources, span.start));
    map_put(unit->arena, &unit->site_by_position, span.start, unit->sites.count);
    return unit->sites.count;
}

void note_panic_message(Unit *unit, Span span, Symbol message) {
    map_put(unit->arena, &unit->site_messages, site_at(unit, span), message.index);
}

// In a freestanding program each name has a message behind it, for ceesafe_panic_text. Most are empty.
static void write_file(Buffer *out, const Unit *unit, const char *path, Symbol message) {
    Buffer text = {.arena = unit->arena};
    buffer_bytes(&text, path, strlen(path) + (unit->program->profile == PROFILE_FREESTANDING));
    if (PRESENT(message))
        buffer_text(&text, program_text(unit->program, message));
    const bool is_cut = PRESENT(message) && text.length > STRING_MAX_LENGTH && strlen(path) < STRING_MAX_LENGTH;
    write_string(out, buffer_string(&text), is_cut ? STRING_MAX_LENGTH : text.length);
}

// Gives the number of each site's file in the list.
static const uint32_t *write_files(Buffer *out, const Unit *unit) {
    uint32_t *numbers = ARENA_ARRAY(unit->arena, uint32_t, unit->sites.count);
    Map listed = {0};
    buffer_text(out, "    static const char *const cee_files[] = {");
    write_file(out, unit, "", (Symbol){0});
    for (uint32_t i = 0; i < unit->sites.count; i++) {
        const FileId file = unit->sites.items[i].file;
        const Symbol message = {map_get(&unit->site_messages, i + 1)};
        const uint64_t key = map_pair(file.index, message.index);
        if (!map_get(&listed, key)) {
            map_put(unit->arena, &listed, key, listed.count + 1);
            buffer_text(out, PRESENT(message) ? ",\n        " : ", ");
            write_file(out, unit, source_file(unit->program->sources, file)->path, message);
        }
        numbers[i] = map_get(&listed, key);
    }
    buffer_text(out, "};\n");
    return numbers;
}

static void write_lookup(Buffer *out, const Unit *unit) {
    const uint32_t *file_numbers = write_files(out, unit);
    buffer_text(out, "    static const uint32_t cee_sites[][3] = { /* File, line and column. */\n        {0, 0, 0},");
    for (uint32_t i = 0; i < unit->sites.count; i++) {
        const Location *site = &unit->sites.items[i];
        buffer_text(out, i % SITES_PER_LINE == 0 ? "\n        {" : " {");
        buffer_decimal(out, file_numbers[i]);
        buffer_text(out, ", ");
        buffer_decimal(out, site->line);
        buffer_text(out, ", ");
        buffer_decimal(out, site->column);
        buffer_text(out, "},");
    }
    buffer_text(out, "\n    };\n"
                     "    const uint32_t *cee_row = cee_sites[cee_site];\n"
                     "    return (cee_loc){cee_files[cee_row[0]], cee_row[1], cee_row[2]};\n"
                     "}\n");
}

void write_site_table(Buffer *out, const Unit *unit) {
    buffer_text(out, "static cee_loc cee_locate(uint32_t cee_site) {\n");
    write_lookup(out, unit);
}

void write_distant_site_table(Buffer *out, Buffer *elsewhere, const Unit *unit, const char *name) {
    const char *head = arena_format(unit->arena, "CEE_SHARED cee_loc %s(uint32_t cee_site)", name);
    buffer_format(out, "%s;\n\nstatic cee_loc cee_locate(uint32_t cee_site) {\n    return %s(cee_site);\n}\n", head,
                  name);
    buffer_format(elsewhere, "%s;\n%s {\n", head, head);
    write_lookup(elsewhere, unit);
    buffer_char(elsewhere, '\n');
}
