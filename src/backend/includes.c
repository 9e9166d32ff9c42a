// The `#include` lines. Every `@header` of the program is included. One of the library's is included only if the C
// names something from its block, so that a file depends on no more of a kernel than it uses. But a program's own
// imports may rest on the library's `@implied` headers, so a program that has any gets those too, where they exist.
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

static bool has_own_imports(const Program *program) {
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++) {
        const Function *function = program_function(program, id);
        if (function->kind == FUNCTION_EXTERN && program_package(program, &function->declaration)->has_c_interface)
            return true;
    }
    return program->headers.count != 0;
}

void write_implied_includes(Buffer *out, const Unit *unit) {
    const Program *program = unit->program;
    if (!has_own_imports(program))
        return;
    FOR_EACH (const Header, header, program->library_headers) {
        if (!header->is_implied || map_get(&unit->wanted_headers, header->path.index))
            continue;
        const char *path = program_text(program, header->path);
        buffer_format(out, "#if __has_include(\"%s\")\n#    include \"%s\"\n#endif\n", path, path);
    }
}
