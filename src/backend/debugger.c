// What lets a debugger take CeeSafe's own names in a program that is built with `-g`.
//
// A local loses its prefix by a macro that lasts for its function. Headers are not read here, so the preprocessor
// decides whether that is safe. It is not if the local's name is a macro. Nor is it if the function uses any macro of a
// header, since that may expand to the name, meaning a global, and would silently get the local:
//
//     #if !defined(kmalloc) && !defined(flags)
//     #ifndef total
//     #define v_total total
//     #endif
//     #endif
//
// What a function uses is read from its finished text, so no way of naming something of a header's can be missed.
#include "backend/function.h"
#include "support/text.h"

#define KEYWORDS                                                                                                  \
    "alignas alignof asm auto bool break case char const constexpr continue default defined do double else enum " \
    "extern false float for goto if inline int long nullptr register restrict return short signed sizeof static " \
    "static_assert struct switch thread_local true typedef typeof typeof_unqual union unsigned void volatile while"

// These may be macros, but expand to no name that a local can have.
#define STANDARD_NAMES                                                                                             \
    "NULL INT32_MIN INT64_MIN int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t size_t " \
    "ptrdiff_t"

#define VARIADIC_PREFIX "CEE_CALL_" // See c_calls.c.

// The identifiers in one function.
typedef struct {
    Interner all;
    Interner ordinary; // Those that a local could hide.
    Interner members;  // Those that follow `.` or `->`, and the tags of types.
} Mentions;

static bool has(const Interner *names, const char *name) {
    return PRESENT(interner_find(names, name, strlen(name)));
}

// `at` is within the function's signature or body, which begins at `start`.
static bool follows(const char *start, const char *at, const char *text) {
    return (size_t)(at - start) >= strlen(text) && text_starts(at - strlen(text), text);
}

static void note_identifier(Mentions *mentions, const char *start, const char *at, const char *end) {
    const bool is_member = follows(start, at, ".") || follows(start, at, "->") || follows(start, at, "struct ") ||
                           follows(start, at, "union ") || follows(start, at, "enum ");
    at += text_starts(at, VARIADIC_PREFIX) ? strlen(VARIADIC_PREFIX) : 0;
    intern(&mentions->all, at, (size_t)(end - at));
    intern(is_member ? &mentions->members : &mentions->ordinary, at, (size_t)(end - at));
}

static Mentions find_mentions(const char *text, Arena *arena) {
    Mentions mentions;
    interner_init(&mentions.all, arena);
    interner_init(&mentions.ordinary, arena);
    interner_init(&mentions.members, arena);
    for (const char *at = text, *const limit = text + strlen(text); at < limit;) {
        const size_t length = word_length(at);
        if (length != 0 && (*at < '0' || *at > '9'))
            note_identifier(&mentions, text, at, at + length);
        at = *at == '#' ? text_next_line(at) : length != 0 ? at + length : end_of_token(at, limit) + 1;
    }
    return mentions;
}

static bool may_be_macro_of_header(const Unit *unit, const Mentions *mentions, const char *name) {
    if (!has(&mentions->ordinary, name))
        return !text_matches(name, "f_* v_*");
    const bool is_ours = text_matches(name, "cee_* CEE_*") || (!*unit->local_prefix && looks_like_a_local(name)) ||
                         (text_starts(name, "cee") && name[3] >= 'A' && name[3] <= 'Z');
    return !is_ours && !text_matches(name, KEYWORDS " " STANDARD_NAMES);
}

// Null unless the local may have the name that it has in the source. `offsetof` names a member without a dot.
static const char *plain_name(const Emitter *emitter, const Mentions *mentions, LocalId id) {
    const char *c_name = emitter->locals[id.index].name;
    const char *prefixed = c_name ? c_name + strlen(emitter->unit->local_prefix) : "";
    if (!text_starts(prefixed, "v_") || has(&mentions->members, c_name) || has(&mentions->ordinary, "offsetof"))
        return NULL;
    const char *name = prefixed + strlen("v_");
    const bool is_free = name[0] >= 'a' && name[0] <= 'z' && !looks_like_a_local(name) && !text_ends(name, "_t") &&
                         !text_matches(name, KEYWORDS " main offsetof cee*") && !has(&mentions->ordinary, name);
    return is_free ? name : NULL;
}

void rename_locals_for_debugger(Buffer *out, size_t start, const Emitter *emitter) {
    Arena *arena = emitter->arena;
    const char *function = arena_text(arena, out->bytes + start, out->length - start);
    const Mentions mentions = find_mentions(function, arena);
    Buffer definitions = {.arena = arena}, endings = {.arena = arena}, test = {.arena = arena};
    for (LocalId id = NIR_RESULT; id.index < emitter->body->locals.count; id.index++) {
        const char *name = plain_name(emitter, &mentions, id), *c_name = emitter->locals[id.index].name;
        if (!name)
            continue;
        buffer_format(&definitions, "#ifndef %s\n#define %s %s\n#endif\n", name, c_name, name);
        buffer_format(&endings, "#undef %s\n", c_name);
    }
    if (definitions.length == 0)
        return;
    for (Symbol name = {1}; name.index < mentions.all.texts.count; name.index++)
        if (may_be_macro_of_header(emitter->unit, &mentions, symbol_text(&mentions.all, name)))
            buffer_format(&test, "%s!defined(%s)", test.length ? " && " : "#if ", symbol_text(&mentions.all, name));
    out->length = start;
    if (test.length != 0)
        buffer_format(out, "%s\n%s#endif\n", buffer_string(&test), buffer_string(&definitions));
    else
        buffer_text(out, buffer_string(&definitions));
    buffer_format(out, "%s%s", function, buffer_string(&endings));
}

bool has_debugger_alias(const Unit *unit, const Function *function) {
    return unit->options->names_for_debugger && function && !PRESENT(function->closure.enclosing) &&
           function->role != ROLE_DROP_BLOCK && !program_package(unit->program, &function->declaration)->is_standard;
}

static void write_mangled_part(Buffer *out, const char *part) {
    buffer_format(out, "%zu%s", strlen(part), part);
}

// The symbol is that of the C++ function `ceeF_Ring_push::Ring::push`. It can clash with no C name, and a debugger
// finds such a function by its last parts.
void write_debugger_alias(Buffer *out, Unit *unit, const Function *function, const char *c_name) {
    const Program *program = unit->program;
    const TypeId owner = PRESENT(function->impl) ? program_impl(program, function->impl)->target : (TypeId){0};
    buffer_format(out, "CEE_DEBUGGER_NAME(%s, \"_ZN", c_name);
    write_mangled_part(out, c_name);
    if (PRESENT(owner) && type_kind(program, owner) == TYPE_ADT)
        write_mangled_part(out, unmarked_name(program_text(program, type_adt_of(program, owner)->declaration.name)));
    write_mangled_part(out, unmarked_name(program_text(program, function->declaration.name)));
    buffer_text(out, "E\")\n");
}
