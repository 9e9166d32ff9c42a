// The `#include` lines. Every `@header` of the program is included. One of the library's is included only if the C
// names something from its block, so that a file depends on no more of a kernel than it uses.
#include "backend/unit.h"

void want_header_of(Unit *unit, const Declaration *declaration) {
    const uint32_t at = declaration->span.start;
    FOR_EACH (const Header, header, unit->program->library_headers)
        if (header->span.start <= at && at < header->span.end)
            map_put(unit->arena, &unit->wanted_headers, header->path.index, 1);
}

static void write_include(Buffer *out, const Program *program, const Header *header) {
    const char *path = program_text(program, header->path);
    begin_configured(out, program, header->condition);
    buffer_format(out, path[0] == '<' ? "#include %s\n" : "#include \"%s\"\n", path);
    end_configured(out, header->condition);
}

void write_header_includes(Buffer *out, const Unit *unit) {
    const Program *program = unit->program;
    Map included = {0};
    FOR_EACH (const Header, header, program->headers) {
        write_include(out, program, header);
        if (!PRESENT(header->condition.name))
            map_put(unit->arena, &included, header->path.index, 1);
    }
    FOR_EACH (const Header, header, program->library_headers) {
        if (!map_get(&unit->wanted_headers, header->path.index) || map_get(&included, header->path.index))
            continue;
        write_include(out, program, header);
        map_put(unit->arena, &included, header->path.index, !PRESENT(header->condition.name));
    }
}
