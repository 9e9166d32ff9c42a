// The whole C file. The entry points are written first; every function they name is queued and written in turn, so a
// call that turned out to be unreachable leaves no unused function behind.
#include "backend/unit.h"

void unit_init(Unit *unit, Arena *arena, Program *program, const BackendOptions *options) {
    const Buffer empty = {.arena = arena};
    *unit = (Unit){
        .program = program,
        .options = options,
        .arena = arena,
        .macros = empty,
        .types = empty,
        .assertions = empty,
        .data = empty,
        .prototypes = empty,
        .functions = empty,
        .commented_path = empty,
        .local_prefix = name_local_prefix(program),
        .shows_field_names = options->exports_header != NULL,
        .constant_names = ARENA_ARRAY(arena, const char *, program->constants.count),
        .statics = ARENA_ARRAY(arena, CStatic, program->statics.count),
        .static_definitions = empty,
    };
    interner_init(&unit->stems, arena);
}

void unit_start(Unit *unit, Arena *arena, Arena *text_arena, Program *program, const Instances *instances,
                const BackendOptions *options) {
    unit_init(unit, arena, program, options);
    unit->functions.arena = text_arena;
    unit->instances = instances;
    unit->function_names = ARENA_ARRAY(arena, const char *, instances->list.count);
    start_literal_pool(unit);
    index_constants(unit);
}

static void define_main(Unit *unit, InstanceId instance) {
    const Program *program = unit->program;
    const char *name = c_function(unit, instance);
    Buffer *out = &unit->functions;
    buffer_text(out, "int main(int cee_argc, char **cee_argv) {\n    ceesafe_start(cee_argc, cee_argv);\n");
    if (type_is_erased(program, program_function(program, program->main)->result))
        buffer_format(out, "    %s();\n    return ceesafe_finish(0);\n}\n\n", name);
    else
        buffer_format(out, "    return ceesafe_finish(%s());\n}\n\n", name);
}

// For each queued function and static, the item of the program's own that it is written on behalf of.
typedef struct {
    VEC(Span) functions, statics;
    uint32_t layout_count;
} Users;

static void note_user(Unit *unit, Users *users, Span user) {
    while (users->functions.count < unit->wanted.count)
        VEC_PUSH(unit->arena, &users->functions, user);
    while (users->statics.count < unit->wanted_statics.count)
        VEC_PUSH(unit->arena, &users->statics, user);
    for (; users->layout_count < unit->c_layouts.count; users->layout_count++)
        if (user.start != 0)
            unit->c_layouts.items[users->layout_count].user = user;
}

static Span user_of(const Unit *unit, const Declaration *declaration, Span inherited) {
    return program_package(unit->program, declaration)->reports_at_caller ? inherited : declaration->span;
}

// After a `#line`, the rest of a broken line would claim to be the next line of the source.
static void lay_out(const Unit *unit, Buffer *code, size_t start, Arena *scratch) {
    if (!unit->options->line_directives)
        break_long_lines(code, start, scratch);
}

static void lay_out_functions(Unit *unit, Arena *scratch) {
    lay_out(unit, &unit->functions, unit->laid_out, scratch);
    unit->laid_out = unit->functions.length;
}

void define_wanted(Unit *unit) {
    Arena scratch = {0};
    Users users = {0};
    note_user(unit, &users, (Span){0});
    for (uint32_t function = 0, object = 0; function < unit->wanted.count || object < unit->wanted_statics.count;) {
        Span user;
        if (object < unit->wanted_statics.count) {
            const StaticId id = unit->wanted_statics.items[object];
            user = user_of(unit, &program_static(unit->program, id)->declaration, users.statics.items[object++]);
            define_static(unit, id);
        } else {
            const InstanceId id = unit->wanted.items[function];
            const FunctionId source = instances_get(unit->instances, id)->callee.function;
            user = users.functions.items[function++];
            if (PRESENT(source))
                user = user_of(unit, &program_function(unit->program, source)->declaration, user);
            define_function(unit, id, &scratch);
        }
        note_user(unit, &users, user);
        lay_out_functions(unit, &scratch);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

void define_root(Unit *unit, InstanceId root) {
    if (!SAME(instances_get(unit->instances, root)->callee.function, unit->program->main))
        define_export(unit, root);
    else if (unit->options->defines_main)
        define_main(unit, root);
}

void take_types_from_exports_header(Unit *unit) {
    define_repr_structs(unit);
    unit->types.length = 0;
}

// Otherwise C checks only those that the unit names.
static void assert_functions_and_statics(Unit *unit) {
    const Program *program = unit->program;
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++) {
        const Function *function = program_function(program, id);
        if (function->kind == FUNCTION_EXTERN && program_package(program, &function->declaration)->has_c_interface)
            declare_extern(unit, function);
    }
    for (StaticId id = {1}; id.index < program->statics.count; id.index++)
        if (program_package(program, &program_static(program, id)->declaration)->has_c_interface)
            assert_static(unit, id);
}

void define_program_facts(Unit *unit) {
    if (unit->options->exports_header)
        take_types_from_exports_header(unit);
    else
        define_repr_structs(unit);
    assert_field_names(unit);
    assert_c_integers(unit);
    assert_imported_types(unit);
    if (unit->options->asserts_all)
        assert_functions_and_statics(unit);
    define_exported_constants(unit);
}

static void end_section(Buffer *out) {
    if (out->bytes[out->length - 2] != '\n')
        buffer_char(out, '\n');
}

static void write_section(Buffer *out, const Buffer *section) {
    buffer_bytes(out, section->bytes, section->length);
    end_section(out);
}

// All that precedes the functions.
static void write_head(Buffer *out, const Unit *unit) {
    buffer_text(out, GENERATED_BANNER "#define CEE_UNIT\n");
    if (unit->program->target.pointer_bits != TARGET_LP64.pointer_bits)
        buffer_format(out, "#define CEE_POINTER_BITS %d\n", unit->program->target.pointer_bits);
    if (unit->program->target.max_scalar_align != TARGET_LP64.max_scalar_align)
        buffer_format(out, "#define CEE_SCALAR_ALIGN %d\n", unit->program->target.max_scalar_align);
    buffer_text(out, unit->probes_frames ? "#define CEE_PROBES\n" : "");
    for (uint32_t i = 0; i < unit->integer_suffixes.count; i++)
        buffer_format(out, "#define CEE_USES_%s\n", unit->integer_suffixes.items[i]);
    buffer_text(out, "#include \"ceesafe/rt.h\"\n");
    write_header_includes(out, unit);
    write_implied_includes(out, unit);
    if (unit->options->exports_header)
        buffer_format(out, "#include \"%s\"\n", unit->options->exports_header);
    if (unit->options
            ->names_for_debugger) // A local with its own name may hide something of a header's: see debugger.c.
        buffer_text(out, "#pragma GCC diagnostic ignored \"-Wshadow\"\n");
    buffer_char(out, '\n');
    if (unit->computes_floats)
        buffer_text(out, "#define CEE_FLOATS\n#include \"ceesafe/rt.h\"\n\n");
    write_section(out, &unit->macros);
    write_section(out, &unit->types);
    write_section(out, &unit->assertions);
    write_literal_pool(out, unit);
    write_section(out, &unit->data);
    write_section(out, &unit->prototypes);
    write_section(out, &unit->static_definitions);
}

Buffer join_sections(Unit *unit) {
    lay_out(unit, &unit->prototypes, 0, unit->arena);
    lay_out_functions(unit, unit->arena);
    Buffer head = {.arena = unit->arena}, text = unit->functions;
    write_head(&head, unit);
    buffer_prepend(&text, head.bytes, head.length);
    end_section(&text);
    return text;
}

static size_t count_statements(const Instances *instances) {
    size_t count = 0;
    FOR_EACH (const Instance, instance, instances->list)
        count += instance->body ? instance->body->statements.count : 0;
    return count;
}

CLayouts backend_write_unit(Buffer *out, CParts *parts, Program *program, const Instances *instances,
                            const BackendOptions *options) {
    Arena arena = {0};
    Unit unit;
    unit_start(&unit, &arena, options->splits ? &arena : out->arena, program, instances, options);
    buffer_grow(&unit.functions,
                count_statements(instances) * USUAL_BYTES_PER_STATEMENT / 2); // It makes room for twice that.
    unit.frames = measure_frames(&arena, program, instances);
    unit.is_behind_builtin = instances_behind_builtins(instances, program, &arena);
    define_program_facts(&unit);
    want_exported_statics(&unit);
    FOR_EACH (const InstanceId, root, instances->roots)
        define_root(&unit, *root);
    define_wanted(&unit);
    if (options->splits) {
        write_split(out, parts, &unit);
    } else {
        *out = join_sections(&unit);
        write_literal_or(out, &unit, c_literal_or(&unit), &(CNames){0});
        write_site_table(out, &unit);
    }
    arena_free(&arena);
    return unit.c_layouts;
}
