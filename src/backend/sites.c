// The table of *sites*: the source locations at which the unit may panic. A check passes only a row number, which keeps
// its code small. The table holds no pointer, so it needs no relocation. Row 0 means no location.
#include "backend/unit.h"

enum { SITES_PER_LINE = 8 };

// Sites are asked for in nearly the order of the source. So one is found in the short list of its stretch of text,
// which was used a moment ago, where a table of them all would miss the cache each time.
uint32_t site_at(Unit *unit, Span span) {
    enum { STRETCH_BYTES = 256 };
    unit->has_placeless_site |= span.start == 0;
    if (span.start == 0)
        return 0;
    const uint32_t latest = map_get(&unit->site_by_stretch, span.start / STRETCH_BYTES);
    for (uint32_t site = latest; site != 0; site = unit->sites.items[site - 1].earlier)
        if (unit->sites.items[site - 1].position == span.start)
            return site;
    VEC_PUSH(unit->arena, &unit->sites,
             (PanicSite){source_locate(unit->program->sources, span.start), span.start, latest});
    map_put(unit->arena, &unit->site_by_stretch, span.start / STRETCH_BYTES, unit->sites.count);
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

// Gives the offset of each row's text among the texts, which lie one after another.
static const uint32_t *list_files(FileTexts *texts, const Unit *unit) {
    uint32_t *offsets = ARENA_ARRAY(unit->arena, uint32_t, unit->sites.count + 1);
    Map listed = {0}; // To the offset plus 1.
    size_t size = 0;
    if (unit->has_placeless_site || unit->sites.count == 0) {
        VEC_PUSH(unit->arena, texts, text_of_file(unit, "", (Symbol){0}));
        size = VEC_LAST(texts).length + 1;
    }
    for (uint32_t row = 1; row <= unit->sites.count; row++) {
        const FileId file = unit->sites.items[row - 1].location.file;
        const Symbol message = {map_get(&unit->site_messages, row)};
        const uint64_t key = map_pair(file.index, message.index);
        if (!map_get(&listed, key)) {
            map_put(unit->arena, &listed, key, (uint32_t)size + 1);
            VEC_PUSH(unit->arena, texts, text_of_file(unit, source_file(unit->program->sources, file)->path, message));
            size += VEC_LAST(texts).length + 1;
        }
        offsets[row] = map_get(&listed, key) - 1;
    }
    return offsets;
}

static void write_table_head(Buffer *out, const Unit *unit, FileTexts texts) {
    const uint32_t rows = unit->sites.count + 1;
    buffer_text(out, "    static const struct {\n");
    for (uint32_t i = 0; i < texts.count; i++)
        buffer_format(out, "        char cee_file%u[%zu];\n", i, texts.items[i].length + 1);
    buffer_format(out, "        cee_position cee_positions[%u];\n", rows);
    if (texts.count > 1)
        buffer_format(out, "        uint32_t cee_file_offsets[%u];\n", rows);
    buffer_text(out, "    } cee_table = {\n");
    FOR_EACH (Buffer, text, texts) {
        buffer_text(out, "        ");
        write_string(out, buffer_string(text), text->length);
        buffer_text(out, ",\n");
    }
}

static void begin_cell(Buffer *out, uint32_t row) {
    buffer_text(out, row == 0 ? "        {" : row % SITES_PER_LINE == 0 ? ",\n         " : ", ");
}

static void write_positions(Buffer *out, const Unit *unit) {
    for (uint32_t row = 0; row <= unit->sites.count; row++) {
        const Location site = row == 0 ? (Location){0} : unit->sites.items[row - 1].location;
        begin_cell(out, row);
        buffer_char(out, '{');
        buffer_decimal(out, site.line);
        buffer_text(out, ", ");
        buffer_decimal(out, site.column);
        buffer_char(out, '}');
    }
    buffer_text(out, "},\n");
}

static void write_offsets(Buffer *out, const Unit *unit, const uint32_t *offsets) {
    for (uint32_t row = 0; row <= unit->sites.count; row++) {
        begin_cell(out, row);
        buffer_decimal(out, offsets[row]);
    }
    buffer_text(out, "},\n");
}

// Most units have one text, and so need no column of offsets.
static void write_lookup(Buffer *out, const Unit *unit) {
    FileTexts texts = {0};
    const uint32_t *offsets = list_files(&texts, unit);
    write_table_head(out, unit, texts);
    write_positions(out, unit);
    if (texts.count > 1)
        write_offsets(out, unit, offsets);
    buffer_format(out, "    };\n    return cee_place_in(%s, cee_table.cee_positions[cee_site]);\n}\n",
                  texts.count > 1 ? "(const char *)&cee_table + cee_table.cee_file_offsets[cee_site]"
                                  : "cee_table.cee_file0");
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
