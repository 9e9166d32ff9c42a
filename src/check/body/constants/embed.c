// `embed` and `embedText` (§10.1). A file's bytes become a literal's, so no later stage knows of files.
#include "check/body/constants/constants.h"
#include "host/confined.h"
#include "support/utf8.h"

// Null if the path is one that means the same on every system, and that no shell would expand.
static const char *path_fault(const Body *body, Symbol written) {
    const char *path = text_of(body, written);
    if (program_text_has_nul(body->program, written))
        return "has a NUL in it";
    if (*path == '\0')
        return "is empty";
    if (*path == '/' || *path == '~')
        return "must be relative to the folder of this source file";
    return strpbrk(path, "\\:$%") ? "may not have '\\', ':', '$' or '%' in it" : NULL;
}

// Nothing here tells whether a file outside exists, or where a link leads.
static const EmbeddedData *fail_to_read(Body *body, const char *written, ConfinedOutcome outcome, Span span) {
    if (outcome == CONFINED_TOO_LARGE)
        report(body, DIAG_BAD_EMBED, span, "'%s' is larger than %d MiB", written, LONGEST_CONSTANT_TEXT >> 20);
    else if (outcome == CONFINED_NOT_A_FILE)
        report(body, DIAG_BAD_EMBED, span, "'%s' is not a regular file", written);
    else if (outcome == CONFINED_UNREADABLE)
        report(body, DIAG_BAD_EMBED, span, "'%s' cannot be read", written);
    else
        diag_help(report(body, DIAG_BAD_EMBED, span, "there is no file '%s' that this code may embed", written), "%s",
                  body->scope.package->embed_roots.count != 0
                      ? "it must be in the package's folder, or in one of its '[embed] roots'"
                      : "it must be in the folder of this source file, or below that");
    return NULL;
}

static bool is_utf8(const Buffer *bytes, const char *text) {
    for (size_t at = 0; at < bytes->length;) {
        const Utf8Character character = utf8_decode(text + at);
        if (!character.is_valid)
            return false;
        at += character.length;
    }
    return true;
}

// A file is read once, so that all its uses agree. Null after an error.
static const EmbeddedData *read_once(Body *body, const char *written, ConfinedPath path, Span span) {
    Checker *checker = body->checker;
    Program *program = body->program;
    const Symbol key = intern_text(program->interner, path.real);
    const uint32_t known = map_get(&checker->embedded_positions, key.index);
    if (known)
        return &checker->embedded.items[known - 1];
    Arena scratch = {0};
    Buffer bytes = {.arena = &scratch};
    const ConfinedOutcome outcome = confined_read(&bytes, path, LONGEST_CONSTANT_TEXT);
    if (outcome == CONFINED_READ) {
        const char *text = buffer_string(&bytes);
        VEC_PUSH(program->arena, &checker->embedded,
                 (EmbeddedData){intern(program->interner, text, bytes.length), is_utf8(&bytes, text)});
        map_put(program->arena, &checker->embedded_positions, key.index, checker->embedded.count);
    }
    arena_free(&scratch);
    return outcome == CONFINED_READ ? &VEC_LAST(&checker->embedded) : fail_to_read(body, written, outcome, span);
}

static const EmbeddedData *find_data(Body *body, const char *written, Span span) {
    Program *program = body->program;
    const Package *package = body->scope.package;
    const char *folder = path_folder(body->arena, source_file(program->sources, body->scope.file)->path);
    if (package->embed_roots.count == 0 && body->checker->options.has_no_files) {
        report(body, DIAG_BAD_EMBED, span, "this source is not a file on disk, so it cannot embed one");
        return NULL;
    }
    const Folders roots = package->embed_roots.count != 0 ? package->embed_roots : (Folders){&folder, 1};
    const char *path = path_join(program->arena, folder, written);
    const ConfinedPath confined = confined_resolve(body->arena, path, roots);
    if (!confined.real)
        return fail_to_read(body, written, CONFINED_MISSING, span);
    VEC_PUSH(program->arena, &program->embedded_paths, path);
    return read_once(body, written, confined, span);
}

HirId check_embed(Body *body, const AstNode *call, bool is_text) {
    if (call->call.arguments.count != 1)
        return fail_argument_count(body, is_text ? "embedText" : "embed", 1, call->call.arguments, call->span);
    const HirId argument = check_expression(body, call->call.arguments.items[0], hinted(TY(STRING_VIEW)));
    const HirNode path = *node_at(body, argument);
    if (is_error(body, argument))
        return argument;
    if (path.kind != HIR_TEXT || !SAME(path.type, TY(STRING_VIEW)))
        return fail(body, DIAG_BAD_EMBED, path.span, "the path must be a string literal or a constant text");
    const char *fault = path_fault(body, path.text);
    if (fault)
        return fail(body, DIAG_BAD_EMBED, path.span, "the path of an embedded file %s", fault);
    const EmbeddedData *data = find_data(body, text_of(body, path.text), path.span);
    if (!data)
        return poison(body, call->span);
    if (is_text && !data->is_utf8) {
        diag_help(report(body, DIAG_EMBED_NOT_TEXT, path.span, "'%s' is not UTF-8", text_of(body, path.text)),
                  "'embed' gives its bytes");
        return poison(body, call->span);
    }
    return NODE(body, HIR_TEXT, is_text ? TY(STRING_VIEW) : type_slice(body->program, TY(U8), false), call->span,
                .text = data->bytes);
}
