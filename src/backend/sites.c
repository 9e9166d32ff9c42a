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
static Buffer text_of_file(const Unit *unit, const char *path, Symbol message) {
    Buffer text = {.arena = unit->arena};
    buffer_bytes(&text, path, strlen(path) + (unit->program->profile == PROFILE_FREESTANDING));
    if (PRESENT(message))
        buffer_text(&text, program_text(unit->program, message));
    if (PRESENT(message) && text.length > STRING_MAX_LENGTH && strlen(path) < STRING_MAX_LENGTH)
        text.length = STRING_MAX_LENGTH;
    return text;
}

typedef VEC(Buffer) FileTexts;

// Gives the offset of each site's file in the table, which starts with the texts.
static const uint32_t *list_files(FileTexts *texts, const Unit *unit) {
    uint32_t *offsets = ARENA_ARRAY(unit->arena, uint32_t, unit->sites.count);
    Map listed = {0};
    VEC_PUSH(unit->arena, texts, text_of_file(unit, "", (Symbol){0}));
    size_t size = VEC_LAST(texts).length + 1;
    for (uint32_t i = 0; i < unit->sites.count; i++) {
        const FileId file = unit->sites.items[i].file;
        const Symbol message = {map_get(&unit->site_messages, i + 1)};
        const uint64_t key = map_pair(file.index, message.index);
        if (!map_get(&listed, key)) {
            map_put(unit->arena, &listed, key, (uint32_t)size);
            VEC_PUSH(unit->arena, texts, text_of_file(unit, source_file(unit->program->sources, file)->path, message));
            size += VEC_LAST(texts).length + 1;
        }
        offsets[i] = map_get(&listed, key);
    }
    return offsets;
}

static void write_table_head(Buffer *out, const Unit *unit, FileTexts texts) {
    buffer_text(out, "    static const struct {\n");
    for (uint32_t i = 0; i < texts.count; i++)
        buffer_format(out, "        char cee_file%u[%zu];\n", i, texts.items[i].length + 1);
    buffer_format(out,
                  "        uint32_t cee_sites[%u][3]; /* The offset of the file's name, the line and the column. */\n"
                  "    } cee_table = {\n",
                  unit->sites.count + 1);
    FOR_EACH (Buffer, text, texts) {
        buffer_text(out, "        ");
        write_string(out, buffer_string(text), text->length);
        buffer_text(out, ",\n");
    }
}

static void write_lookup(Buffer *out, const Unit *unit) {
    FileTexts texts = {0};
    const uint32_t *offsets = list_files(&texts, unit);
    write_table_head(out, unit, texts);
    buffer_text(out, "        {{0, 0, 0},");
    for (uint32_t i = 0; i < unit->sites.count; i++) {
        const Location *site = &unit->sites.items[i];
        buffer_text(out, (i + 1) % SITES_PER_LINE == 0 ? "\n         {" : " {");
        buffer_decimal(out, offsets[i]);
        buffer_text(out, ", ");
        buffer_decimal(out, site->line);
        buffer_text(out, ", ");
        buffer_decimal(out, site->column);
        buffer_text(out, "},");
    }
    buffer_text(out, "},\n    };\n"
                     "    const uint32_t *cee_row = cee_table.cee_sites[cee_site];\n"
                     "    return (cee_loc){(const char *)&cee_table + cee_row[0], cee_row[1], cee_row[2]};\n"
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
