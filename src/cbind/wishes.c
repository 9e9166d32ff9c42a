// The names that `--only` and `--leave` list, and those that the files of `--with` declare.
#include "cbind/bindings.h"

#include "syntax/parse.h"

typedef struct {
    Job *job;
    Wishes *wishes;
    Ast ast;
    bool has_failed;
} Reader;

static void read_lists(Job *job, const Words *lists, Map *set, Wishes *ordered) {
    FOR_EACH (const Word, list, *lists)
        for (const char *at = *list + strspn(*list, ", "); *at; at += strspn(at, ", ")) {
            const Symbol name = intern(&job->names, at, strcspn(at, ", "));
            map_put(job->arena, set, name.index, 1);
            if (ordered)
                VEC_PUSH(job->arena, &ordered->only_in_order, name);
            at += strcspn(at, ", ");
        }
}

// None if C does not see the item.
static Symbol c_symbol_of(const Reader *reader, const AstItem *item, bool is_imported) {
    FOR_EACH (const AstAttribute, attribute, item->attributes)
        if (symbol_is(&reader->job->names, attribute->name.symbol, is_imported ? "cname" : "export"))
            return attribute->arguments.count != 0 ? attribute->arguments.items[0].text : item->name.symbol;
    return is_imported ? item->name.symbol : (Symbol){0};
}

static void read_item(Reader *reader, AstItemId id, bool is_imported) {
    Arena *arena = reader->job->arena;
    const AstItem *item = ast_item(&reader->ast, id);
    if (item->kind == AST_ITEM_EXTERN_BLOCK) {
        FOR_EACH (const AstItemId, member, item->container.members)
            read_item(reader, *member, true);
    } else if (item->kind == AST_ITEM_FUNCTION || item->kind == AST_ITEM_CONST || item->kind == AST_ITEM_STATIC) {
        map_put(arena, &reader->wishes->values, item->name.symbol.index, 1);
        map_put(arena, &reader->wishes->c_symbols, c_symbol_of(reader, item, is_imported).index, 1);
    } else {
        map_put(arena, &reader->wishes->types, item->name.symbol.index, 1);
    }
}

static bool read_file(Reader *reader, const char *path) {
    Job *job = reader->job;
    Buffer text = {.arena = job->arena};
    const HostError error = host_read_file(&text, path, SOURCE_MAX_BYTES);
    if (error)
        return job_fail(job, EXIT_PROGRAM_ERRORS, "cannot read '%s': %s", path, host_error_text(error));
    SourceMap sources;
    Diagnostics diagnostics = {.arena = job->arena};
    source_map_init(&sources, job->arena);
    const FileId file = source_add(&sources, path, buffer_string(&text), text.length, ROOT_PACKAGE);
    if (PRESENT(file))
        syntax_parse_file(&reader->ast, &job->names, &sources, file, &diagnostics);
    if (!PRESENT(file) || diagnostics.error_count != 0)
        return job_fail(job, EXIT_PROGRAM_ERRORS, "'%s' has a syntax error, which 'ceesafec parse' shows", path);
    FOR_EACH (const AstItemId, id, VEC_LAST(&reader->ast.files).items)
        read_item(reader, *id, false);
    return true;
}

static void read_files(void *context) {
    Reader *reader = context;
    FOR_EACH (const Word, path, reader->job->options->with)
        reader->has_failed = reader->has_failed || !read_file(reader, *path);
}

bool wishes_read(Job *job, Wishes *wishes) {
    Reader reader = {.job = job, .wishes = wishes};
    ast_init(&reader.ast, job->arena);
    read_lists(job, &job->options->only, &wishes->only, wishes);
    read_lists(job, &job->options->leave, &wishes->left, NULL);
    const HostError error = host_call_on_large_stack(read_files, &reader);
    if (error)
        return job_fail(job, EXIT_ENVIRONMENT, "cannot reserve the parser's stack: %s", host_error_text(error));
    return !reader.has_failed;
}

bool wishes_leave(const Wishes *wishes, const Binding *binding) {
    if (map_get(&wishes->left, binding->c_name.index))
        return true;
    if (binding_is_type(binding))
        return PRESENT(binding->name) && map_get(&wishes->types, binding->name.index);
    return map_get(&wishes->c_symbols, binding->c_name.index) ||
           (PRESENT(binding->name) && map_get(&wishes->values, binding->name.index));
}
