// Clang's syntax tree as JSON, one declaration at a time. For a kernel's header the dump is hundreds of megabytes, and
// nearly all of it is function bodies, source ranges and indentation. So it is read from a pipe, those are dropped as
// they pass, and only what is left of one declaration is ever held and parsed.
#include "cbind/c_unit.h"

#include "support/text.h"

// The nodes whose children are kept.
static const char PARENTS[] = "\"FunctionDecl\" \"FieldDecl\" \"RecordDecl\" \"EnumConstantDecl\" \"EnumDecl\" "
                              "\"TypedefDecl\" \"VarDecl\" \"ImplicitCastExpr\" \"ElaboratedType\" \"QualType\"";

typedef enum { KEY_OTHER, KEY_KIND, KEY_INNER, KEY_RANGE } Key;

typedef struct {
    DumpVisitor visitor;
    Arena tree;
    Buffer kept;
    size_t string_start;                     // Of the last string, in `kept`.
    uint32_t depth;                          // How many objects and arrays are open.
    uint32_t declaration_depth;              // How many are open around a declaration.
    uint32_t dropped_depth;                  // That of the value being dropped, or zero.
    bool keeps_children[JSON_MAX_DEPTH + 1]; // For the object that is open at each depth.
    bool is_in_string, is_escaped;
    Key key; // Of the value that comes next.
    const char *failure;
} Pruner;

static bool is_keeping(const Pruner *pruner) {
    return pruner->dropped_depth == 0 && pruner->depth > pruner->declaration_depth;
}

static const char *last_string(Pruner *pruner) {
    return buffer_string(&pruner->kept) + pruner->string_start;
}

static void visit_declaration(Pruner *pruner) {
    JsonError error = {0};
    const Json *declaration = json_read(&pruner->tree, buffer_string(&pruner->kept), pruner->kept.length, &error);
    if (declaration)
        pruner->visitor.visit(pruner->visitor.context, declaration);
    else
        pruner->failure = error.reason;
    pruner->kept.length = 0;
    pruner->string_start = 0;
    arena_reset(&pruner->tree);
}

static void open_value(Pruner *pruner, char bracket) {
    if (is_keeping(pruner) &&
        (pruner->key == KEY_RANGE || (pruner->key == KEY_INNER && !pruner->keeps_children[pruner->depth]))) {
        buffer_char(&pruner->kept, '0');
        pruner->dropped_depth = pruner->depth + 1;
    }
    pruner->depth++;
    pruner->key = KEY_OTHER;
    if (is_keeping(pruner) && pruner->depth > JSON_MAX_DEPTH)
        pruner->failure = "a declaration is nested too deeply";
    else if (is_keeping(pruner))
        buffer_char(&pruner->kept, bracket);
}

static void close_value(Pruner *pruner, char bracket) {
    const bool was_keeping = is_keeping(pruner);
    if (pruner->dropped_depth == pruner->depth)
        pruner->dropped_depth = 0;
    pruner->depth -= pruner->depth != 0;
    if (was_keeping)
        buffer_char(&pruner->kept, bracket);
    if (was_keeping && !is_keeping(pruner))
        visit_declaration(pruner);
}

static void keep_outside_string(Pruner *pruner, char c) {
    if (c == '"') {
        pruner->string_start = pruner->kept.length;
    } else if (c == ':') {
        const char *key = last_string(pruner);
        pruner->key = strcmp(key, "\"kind\"") == 0    ? KEY_KIND
                      : strcmp(key, "\"inner\"") == 0 ? KEY_INNER
                      : strcmp(key, "\"range\"") == 0 ? KEY_RANGE
                                                      : KEY_OTHER;
    } else if (c == ',') {
        if (pruner->key == KEY_KIND)
            pruner->keeps_children[pruner->depth] = text_matches(last_string(pruner), PARENTS);
        pruner->key = KEY_OTHER;
    }
    buffer_char(&pruner->kept, c);
}

// Each takes some of the text, which ends in a NUL, and gives the rest.

static const char *take_string_part(Pruner *pruner, const char *text) {
    const char *end = text + (pruner->is_escaped ? 1 : strcspn(text, "\"\\"));
    if (pruner->is_escaped) {
        pruner->is_escaped = false;
    } else if (*end) {
        pruner->is_escaped = *end == '\\';
        pruner->is_in_string = *end++ != '"';
    }
    if (is_keeping(pruner))
        buffer_bytes(&pruner->kept, text, (size_t)(end - text));
    return end;
}

static const char *take_punctuation(Pruner *pruner, const char *text) {
    text += is_keeping(pruner) ? strspn(text, " \r\n") : strcspn(text, "\"{}[]");
    if (*text == '\0')
        return text;
    pruner->is_in_string = *text == '"';
    if (*text == '{' || *text == '[')
        open_value(pruner, *text);
    else if (*text == '}' || *text == ']')
        close_value(pruner, *text);
    else if (is_keeping(pruner))
        keep_outside_string(pruner, *text);
    return text + 1;
}

static void take_block(void *context, const char *text, size_t length) {
    Pruner *pruner = context;
    if (strlen(text) != length)
        pruner->failure = "it has a NUL";
    while (*text && !pruner->failure)
        text = pruner->is_in_string ? take_string_part(pruner, text) : take_punctuation(pruner, text);
}

bool c_dump_declarations(const CUnit *unit, const char *path, DumpVisitor visitor, ToolEnd *end) {
    const char *const whole[] = {"-fsyntax-only", "-Xclang", "-ast-dump=json", "-Xclang", "-undef", NULL};
    const char *const filtered[] = {
        "-fsyntax-only",    "-ferror-limit=0", "-fno-caret-diagnostics", "-Xclang", "-ast-dump=json", "-Xclang",
        "-ast-dump-filter", "-Xclang",         visitor.filter,           NULL};
    // The whole tree is one object, with the declarations in an array. A filter gives them one after another.
    Pruner pruner = {.visitor = visitor, .kept = {.arena = unit->arena}, .declaration_depth = visitor.filter ? 0 : 2};
    const bool has_run = job_run_clang(unit->job, unit->configuration, visitor.filter ? filtered : whole, path,
                                       (ByteSink){take_block, &pruner}, end);
    arena_free(&pruner.tree);
    if (!pruner.failure && pruner.depth != 0)
        pruner.failure = "it ends too soon";
    return has_run && (!pruner.failure ||
                       job_fail(unit->job, EXIT_PROGRAM_ERRORS, "cannot read clang's syntax tree: %s", pruner.failure));
}
