// `--split`: a C file for each source file, and a main.c for what belongs to none.
//
// Each unit stands alone, with the types, prototypes and names that it needs itself, so there is no common header for
// an edit to change. What must exist once, or is too large to repeat, is *shared*: it is defined in the unit of its
// source file, under a name that depends on that file alone. Everything else is `static` in each unit that uses it, and
// so can be inlined. Line numbers are kept out of the units: their tables of sites are in main.c.
#include "backend/unit.h"
#include "support/path.h"

// A function is repeated only if it has at most this many statements with the small functions that it calls.
enum { REPEATED_MAX_STATEMENTS = 4 * INLINE_MAX_STATEMENTS };

// What a unit defines whether or not it uses it.
typedef struct {
    VEC(InstanceId) functions, callbacks, roots;
    VEC(StaticId) statics;
    const char *prefix; // Of its shared names.
} Contents;

typedef struct {
    Unit *whole; // The program as one unit, which shows what is used.
    Arena *arena;
    SharedNames names;
    Contents *contents; // By FileId; main.c has the first.
    CNames literal_ors; // Of the parts that have been written.
    Map tags;
} Splitter;

static FileId home_of(const Program *program, const Declaration *declaration) {
    return program_package(program, declaration)->is_lazy ? (FileId){0} : declaration->file;
}

static FileId home_of_instance(const Unit *whole, InstanceId id) {
    const Function *function = program_function(whole->program, instances_get(whole->instances, id)->callee.function);
    return function ? home_of(whole->program, &function->declaration) : (FileId){0};
}

// An instance of generic code or a variant depends on its user, and goes with that.
static bool may_be_shared(const Unit *whole, InstanceId id) {
    const Instance *instance = instances_get(whole->instances, id);
    return instance->body && PRESENT(home_of_instance(whole, id)) && !PRESENT(instance->callee.arguments) &&
           !PRESENT(instance->specialised_for);
}

static uint32_t size_of(const Unit *whole, InstanceId id) {
    return instances_get(whole->instances, id)->body->statements.count;
}

// Every level takes room, which bounds the recursion.
static bool fits(const Unit *whole, InstanceId id, uint32_t *room) {
    if (size_of(whole, id) > *room)
        return false;
    *room -= size_of(whole, id);
    FOR_EACH (const NirStatement, call, instances_get(whole->instances, id)->body->statements)
        if (nir_names_function(call->kind) && may_be_shared(whole, call->instance) &&
            size_of(whole, call->instance) <= INLINE_MAX_STATEMENTS && !fits(whole, call->instance, room))
            return false;
    return true;
}

static bool is_shared(const Unit *whole, InstanceId id) {
    uint32_t room = REPEATED_MAX_STATEMENTS;
    return may_be_shared(whole, id) && (size_of(whole, id) > INLINE_MAX_STATEMENTS || !fits(whole, id, &room));
}

// In source order, since the order of instances depends on who calls whom.
static void assign_functions(Splitter *splitter) {
    const Unit *whole = splitter->whole;
    const uint32_t count = 2 * whole->program->functions.count;
    InstanceId *ordered = ARENA_ARRAY(splitter->arena, InstanceId, count);
    FOR_EACH (const InstanceId, id, whole->wanted) {
        const Instance *instance = instances_get(whole->instances, *id);
        if (is_shared(whole, *id))
            ordered[2 * instance->callee.function.index + instance->is_unchecked] = *id;
        if (has_callback(whole, *id))
            VEC_PUSH(splitter->arena, &splitter->contents[home_of_instance(whole, *id).index].callbacks, *id);
    }
    for (const InstanceId *id = ordered; id != ordered + count; id++)
        if (PRESENT(*id))
            VEC_PUSH(splitter->arena, &splitter->contents[home_of_instance(whole, *id).index].functions, *id);
    FOR_EACH (const InstanceId, id, whole->instances->roots)
        VEC_PUSH(splitter->arena, &splitter->contents[home_of_instance(whole, *id).index].roots, *id);
}

// A constant of C's is repeated, so that it can be folded.
static void assign_statics(Splitter *splitter) {
    const Program *program = splitter->whole->program;
    for (StaticId id = {1}; id.index < program->statics.count; id.index++) {
        const Static *record = program_static(program, id);
        if (splitter->whole->statics[id.index].name && record->kind != STATIC_IMPORTED &&
            record->kind != STATIC_C_VALUE)
            VEC_PUSH(splitter->arena, &splitter->contents[home_of(program, &record->declaration).index].statics, id);
    }
}

// The tag keeps apart the units of one program, and two programs that are linked together.
static const char *choose_prefix(Splitter *splitter, const char *path) {
    uint32_t tag = hash_text(arena_format(splitter->arena, "%s\n%s", splitter->whole->options->program_name, path));
    while (map_get(&splitter->tags, tag))
        tag++;
    map_put(splitter->arena, &splitter->tags, tag, 1);
    return arena_format(splitter->arena, "ceeX%08x_", (unsigned)tag);
}

static SharedName share(const Splitter *splitter, FileId home, const char *name) {
    return (SharedName){
        arena_format(splitter->arena, "%s%s", splitter->contents[home.index].prefix, name + strlen("cee")), home};
}

static void name_contents(Splitter *splitter, FileId file) {
    const Unit *whole = splitter->whole;
    Contents *contents = &splitter->contents[file.index];
    contents->prefix = choose_prefix(splitter, PRESENT(file) ? source_file(whole->program->sources, file)->path : "");
    Arena scratch = {0};
    Unit namer = {.program = whole->program, .arena = &scratch};
    interner_init(&namer.stems, &scratch);
    FOR_EACH (const InstanceId, id, contents->functions)
        splitter->names.functions[id->index] =
            share(splitter, file, name_instance(&namer, instances_get(whole->instances, *id)));
    FOR_EACH (const InstanceId, id, contents->callbacks)
        splitter->names.callbacks[id->index] =
            share(splitter, file, name_entry(&namer, name_instance(&namer, instances_get(whole->instances, *id))));
    FOR_EACH (const StaticId, id, contents->statics)
        splitter->names.statics[id->index] =
            share(splitter, file, name_static(&namer, program_static(whole->program, *id)));
    arena_free(&scratch);
}

static void start_unit(Unit *unit, Arena *arena, Arena *text_arena, const Splitter *splitter, FileId file) {
    unit_start(unit, arena, text_arena, splitter->whole->program, splitter->whole->instances, splitter->whole->options);
    unit->frames = splitter->whole->frames;
    unit->is_behind_builtin = splitter->whole->is_behind_builtin;
    unit->shared = &splitter->names;
    unit->file = file;
}

static void define_contents(Unit *unit, const Contents *contents) {
    FOR_EACH (const StaticId, id, contents->statics)
        c_static(unit, *id);
    FOR_EACH (const InstanceId, id, contents->functions)
        c_function_for_c(unit, *id);
    FOR_EACH (const InstanceId, id, contents->callbacks)
        c_callback(unit, *id);
    FOR_EACH (const InstanceId, id, contents->roots)
        define_root(unit, *id);
    define_wanted(unit);
}

static const char *name_literal_or(const Splitter *splitter, FileId file) {
    return arena_format(splitter->arena, "%sliteral_or", splitter->contents[file.index].prefix);
}

static void write_part(Buffer *out, Buffer *site_tables, Splitter *splitter, FileId file) {
    const Contents *contents = &splitter->contents[file.index];
    Arena arena = {0};
    Unit unit;
    start_unit(&unit, &arena, out->arena, splitter, file);
    if (unit.options->exports_header)
        take_types_from_exports_header(&unit);
    define_contents(&unit, contents);
    *out = join_sections(&unit);
    VEC_PUSH(splitter->arena, &splitter->literal_ors, name_literal_or(splitter, file));
    write_literal_or(out, &unit, VEC_LAST(&splitter->literal_ors), &(CNames){0});
    if (unit.sites.count == 0)
        write_site_table(out, &unit);
    else
        write_distant_site_table(out, site_tables, &unit, arena_format(&arena, "%slocate", contents->prefix));
    arena_free(&arena);
}

static void write_main(Buffer *out, const Buffer *site_tables, const Splitter *splitter) {
    Arena arena = {0};
    Unit unit;
    start_unit(&unit, &arena, out->arena, splitter, (FileId){0});
    define_program_facts(&unit);
    define_contents(&unit, &splitter->contents[0]);
    *out = join_sections(&unit);
    write_literal_or(out, &unit, c_literal_or(&unit), &splitter->literal_ors);
    buffer_bytes(out, site_tables->bytes, site_tables->length);
    write_site_table(out, &unit);
    arena_free(&arena);
}

// `unit_ring.c`, then `unit2_ring.c`: lower case, and with nothing that make or Kbuild would have to quote.
static const char *name_part(Arena *arena, Map *uses, const char *path) {
    enum { STEM_MAX_LENGTH = 64 };
    Buffer stem = {.arena = arena};
    for (const char *c = path_stem(arena, path); *c && stem.length < STEM_MAX_LENGTH; c++) {
        const bool is_kept = (*c >= 'a' && *c <= 'z') || (*c >= '0' && *c <= '9');
        buffer_char(&stem, (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : is_kept ? *c : '_'));
    }
    const char *text = buffer_string(&stem);
    const uint32_t use = map_get(uses, hash_text(text)) + 1;
    map_put(arena, uses, hash_text(text), use);
    return use == 1 ? arena_format(arena, "unit_%s.c", text) : arena_format(arena, "unit%u_%s.c", use, text);
}

void write_split(Buffer *out, CParts *parts, Unit *whole) {
    const Program *program = whole->program;
    Arena *arena = whole->arena;
    Splitter splitter = {
        .whole = whole,
        .arena = arena,
        .names = {ARENA_ARRAY(arena, SharedName, whole->instances->list.count),
                  ARENA_ARRAY(arena, SharedName, whole->instances->list.count),
                  ARENA_ARRAY(arena, SharedName, program->statics.count), NULL},
        .contents = ARENA_ARRAY(arena, Contents, program->sources->files.count),
    };
    assign_functions(&splitter);
    assign_statics(&splitter);
    for (FileId file = {0}; file.index < program->sources->files.count; file.index++)
        if (!PRESENT(file) || !source_package(program->sources, file)->is_lazy)
            name_contents(&splitter, file);
    splitter.names.literal_or = name_literal_or(&splitter, (FileId){0});

    Buffer site_tables = {.arena = arena};
    Map name_uses = {0};
    for (FileId file = {1}; file.index < program->sources->files.count; file.index++) {
        if (source_package(program->sources, file)->is_lazy)
            continue;
        CPart part = {name_part(out->arena, &name_uses, source_file(program->sources, file)->path),
                      {.arena = out->arena}};
        write_part(&part.text, &site_tables, &splitter, file);
        VEC_PUSH(out->arena, parts, part);
    }
    write_main(out, &site_tables, &splitter);
}
