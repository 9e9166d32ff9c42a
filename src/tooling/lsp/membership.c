// Which files are one program. A manifest says so of its package. Otherwise a folder may hold one program in many
// files, or many programs, so the names decide: starting from the document, a file beside it joins if one of the two
// sides uses a name that only the other declares, and no name is declared by both. Files that are needed join before
// those that only use the program.
#include "host/file_set.h"
#include "host/folders.h"
#include "support/text.h"
#include "syntax/parse.h"
#include "tooling/lsp/server.h"

typedef VEC(Symbol) Symbols;

typedef struct {
    SourceText source;
    const char *uri;
    Symbols declared, used; // The second has only what the file does not declare in any way.
    bool is_decided;
} File;

typedef struct {
    Arena *arena;
    const Workspace *workspace;
    VEC(File) files; // The document is first.
    FileSet seen;
    Interner interner;
    Map declared, used; // By the files that have joined.
    Members members;
} Search;

// The files.

static bool is_same_path(const char *first, const char *second) {
    return strcmp(first, second) == 0 || host_is_same_file(first, second);
}

static void add_file(Search *search, const char *path) {
    if (is_same_path(path, search->files.items[0].source.path) || !file_set_add(&search->seen, path))
        return;
    FOR_EACH (const Document, open, search->workspace->documents) {
        if (open->is_file && is_same_path(open->source.path, path)) {
            VEC_PUSH(search->arena, &search->files, (File){.source = open->source, .uri = open->uri});
            return;
        }
    }
    Buffer text = {.arena = search->arena};
    if (host_path_kind(path) == PATH_FILE && !host_read_file(&text, path, RPC_MAX_BYTES))
        VEC_PUSH(search->arena, &search->files,
                 (File){.source = {path, buffer_string(&text), text.length}, .uri = uri_of_path(search->arena, path)});
}

// These three give false, and add nothing, if the document is not among the files.

static bool add_files(Search *search, Words paths) {
    bool has_document = false;
    FOR_EACH (const Word, path, paths)
        has_document |= is_same_path(*path, search->files.items[0].source.path);
    for (uint32_t i = 0; has_document && i < paths.count; i++)
        add_file(search, paths.items[i]);
    return has_document;
}

static bool add_package_files(Search *search, const char *manifest) {
    OpenPackage *package = &search->members.package;
    *package = search->workspace->front_end->open_package(search->arena, manifest);
    Words paths = {0};
    FOR_EACH (const Word, path, package->sources)
        VEC_PUSH(search->arena, &paths, *path);
    FOR_EACH (const Word, path, package->tests)
        VEC_PUSH(search->arena, &paths, *path);
    if (!add_files(search, paths))
        package->project = NULL;
    return package->project != NULL;
}

static bool add_named_files(Search *search) {
    const Words *named = &search->workspace->program;
    Words paths = {0};
    FOR_EACH (const Word, path, *named) {
        const char *unreadable = NULL;
        if (host_path_kind(*path) == PATH_FOLDER)
            (void)host_find_files(search->arena, &paths, *path, ".cee", &unreadable);
        else
            VEC_PUSH(search->arena, &paths, *path);
    }
    return add_files(search, paths);
}

static void add_neighbours(Search *search, const char *path) {
    Words paths = {0};
    (void)host_list_folder(search->arena, &paths, path_beside(search->arena, path, ""));
    FOR_EACH (const Word, entry, paths)
        if (*path_name(*entry) != '.' && text_ends(*entry, ".cee"))
            add_file(search, *entry);
}

// Their names.

typedef struct {
    Arena *arena;
    Map own; // The names that mean something of the file's, at least somewhere in it.
    Symbols used;
} Names;

static void own(Names *names, AstName name) {
    map_put(names->arena, &names->own, name.symbol.index, 1);
}

static void use(Names *names, AstName name) {
    if (PRESENT(name.symbol))
        VEC_PUSH(names->arena, &names->used, name.symbol);
}

static void read_items(Names *names, const Ast *ast) {
    FOR_EACH_STABLE (const AstItem, item, ast->items) {
        FOR_EACH (const AstGeneric, generic, item->generics)
            own(names, generic->name);
        if (item->kind == AST_ITEM_FUNCTION)
            FOR_EACH (const AstParameter, parameter, item->function.parameters)
                own(names, parameter->name);
    }
}

static void read_code(Names *names, const Ast *ast) {
    FOR_EACH_STABLE (const AstNode, node, ast->nodes) {
        if (node->kind == AST_NAME)
            use(names, node->member.name);
        else if (node->kind == AST_LOCAL || node->kind == AST_FOR)
            own(names, node->kind == AST_LOCAL ? node->local.name : node->loop.name);
        else if (node->kind == AST_CLOSURE)
            FOR_EACH (const AstParameter, parameter, node->closure.parameters)
                own(names, parameter->name);
    }
    FOR_EACH_STABLE (const AstType, type, ast->types)
        if (type->kind == AST_TYPE_NAMED && type->named.path.count != 0)
            use(names, type->named.path.items[0]);
}

// Whether a bare name binds or is a constant depends on the other files, so the custom of capitals decides.
static void read_patterns(Names *names, const Ast *ast, const Interner *interner) {
    FOR_EACH_STABLE (const AstPattern, pattern, ast->patterns) {
        if (pattern->kind == AST_PATTERN_PATH || pattern->kind == AST_PATTERN_STRUCT) {
            use(names, (pattern->kind == AST_PATTERN_PATH ? pattern->path.names : pattern->structure.names).items[0]);
        } else if (pattern->kind == AST_PATTERN_NAME) {
            const char initial = *symbol_text(interner, pattern->name.name.symbol);
            (initial >= 'A' && initial <= 'Z' ? use : own)(names, pattern->name.name);
        }
    }
}

static void read_declarations(Search *search, File *file, Names *names, const Ast *ast, AstItemList items) {
    FOR_EACH (const AstItemId, id, items) {
        const AstItem *item = ast_item(ast, *id);
        if (item->kind == AST_ITEM_EXTERN_BLOCK) {
            read_declarations(search, file, names, ast, item->container.members);
        } else if (PRESENT(item->name.symbol) && item->kind != AST_ITEM_IMPORT && item->kind != AST_ITEM_NAMESPACE) {
            own(names, item->name);
            VEC_PUSH(search->arena, &file->declared, item->name.symbol);
        }
    }
}

static void read_names(Search *search, File *file) {
    Arena scratch = {0};
    SourceMap sources;
    source_map_init(&sources, &scratch);
    Ast ast;
    ast_init(&ast, &scratch);
    syntax_parse_file(&ast, &search->interner, &sources,
                      source_add(&sources, file->source.path, file->source.text, file->source.length, ROOT_PACKAGE),
                      &(Diagnostics){.arena = &scratch});
    Names names = {.arena = &scratch};
    read_declarations(search, file, &names, &ast, ast.files.items[0].items);
    read_items(&names, &ast);
    read_code(&names, &ast);
    read_patterns(&names, &ast, &search->interner);
    FOR_EACH (const Symbol, name, names.used) {
        if (!map_get(&names.own, name->index))
            VEC_PUSH(search->arena, &file->used, *name);
        own(&names, (AstName){.symbol = *name});
    }
    arena_free(&scratch);
}

// Joining.

static void join(Search *search, File *file) {
    file->is_decided = true;
    VEC_PUSH(search->arena, &search->members.sources, file->source);
    VEC_PUSH(search->arena, &search->members.uris, file->uri);
    FOR_EACH (const Symbol, name, file->declared)
        map_put(search->arena, &search->declared, name->index, 1);
    FOR_EACH (const Symbol, name, file->used)
        map_put(search->arena, &search->used, name->index, 1);
}

static bool has_any(const Map *set, Symbols names) {
    FOR_EACH (const Symbol, name, names)
        if (map_get(set, name->index))
            return true;
    return false;
}

// One round, of the files that are needed or else of one that uses the program. False if none joined.
static bool join_more(Search *search, bool takes_user) {
    const uint32_t before = search->members.sources.count;
    FOR_EACH (File, file, search->files) {
        file->is_decided = file->is_decided || has_any(&search->declared, file->declared);
        if (file->is_decided ||
            !(takes_user ? has_any(&search->declared, file->used) : has_any(&search->used, file->declared)))
            continue;
        join(search, file);
        if (takes_user)
            break;
    }
    return search->members.sources.count != before;
}

Members find_members(Arena *arena, const Workspace *workspace, const Document *document) {
    Search search = {.arena = arena, .workspace = workspace};
    file_set_init(&search.seen, arena);
    VEC_PUSH(arena, &search.files, (File){.source = document->source, .uri = document->uri});
    const bool is_packaged = document->manifest && add_package_files(&search, document->manifest);
    if (document->is_file && !is_packaged && !add_named_files(&search)) {
        add_neighbours(&search, document->source.path);
        interner_init(&search.interner, arena);
        for (uint32_t i = 0; search.files.count > 1 && i < search.files.count; i++)
            read_names(&search, &search.files.items[i]);
        join(&search, &search.files.items[0]);
        for (bool has_grown = true; has_grown;)
            has_grown = join_more(&search, false) || join_more(&search, true);
    } else {
        FOR_EACH (File, file, search.files)
            join(&search, file);
    }
    return search.members;
}
