// `index_library FILE...` prints the C that defines src/syntax/library_index.h's index of those library files. It
// uses the compiler's own parser, so a syntax error in the library fails the build.
#include "diagnostics/render.h"
#include "host/files.h"
#include "support/map.h"
#include "syntax/library_index.h"
#include "syntax/parse.h"
#include "syntax/token.h"

#include <stdio.h>
#include <stdlib.h>

// A piece with one of these attributes is a root: the compiler or C refers to it, or it says which headers to include.
// One that is also `@onDemand` is not: the compiler needs it only where some code names it.
static const char *const ROOT_ATTRIBUTES[] = {"lang", "export", "header"};

typedef VEC(PieceId) PieceIds;

typedef struct {
    Arena arena;
    SourceMap sources;
    Interner interner;
    Ast ast;
    VEC(const char *) names; // Sorted.
    Map name_numbers;        // By Symbol.
    Map declared_types;      // A Symbol, to the AstItemId of the struct, enum or interface.
    Map inherent_members;    // By the pair of a type's name and a member's.

    const SourceFile *file; // The one being divided, with its number and tokens.
    uint32_t file_number;
    Tokens tokens;

    VEC(Piece) pieces;
    VEC(KeyId) keys;
    VEC(Span) spans;
    PieceIds roots;
} Indexer;

static const AstItem *item_at(const Indexer *indexer, AstItemId id) {
    return ast_item(&indexer->ast, id);
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool has_attribute(const Indexer *indexer, const AstItem *item, const char *name) {
    FOR_EACH (const AstAttribute, attribute, item->attributes)
        if (symbol_is(&indexer->interner, attribute->name.symbol, name))
            return true;
    return false;
}

static bool is_root_attribute(const Indexer *indexer, Symbol name) {
    for (size_t i = 0; i < COUNT_OF(ROOT_ATTRIBUTES); i++)
        if (symbol_is(&indexer->interner, name, ROOT_ATTRIBUTES[i]))
            return true;
    return false;
}

// Reading the files and numbering their names.

static bool parse_files(Indexer *indexer, char **paths, size_t count) {
    Diagnostics diagnostics = {.arena = &indexer->arena};
    qsort(paths, count, sizeof *paths, compare_texts);
    for (size_t i = 0; i < count; i++) {
        Buffer text = {.arena = &indexer->arena};
        const HostError error = host_read_file(&text, paths[i], SOURCE_MAX_BYTES);
        if (error) {
            (void)fprintf(stderr, "%s: %s\n", paths[i], host_error_text(error));
            return false;
        }
        const FileId file = source_add(&indexer->sources, paths[i], buffer_string(&text), text.length, ROOT_PACKAGE);
        syntax_parse_file(&indexer->ast, &indexer->interner, &indexer->sources, file, &diagnostics);
    }
    Buffer report = {.arena = &indexer->arena};
    diag_render_text(&report, &diagnostics, &indexer->sources, false);
    (void)fputs(buffer_string(&report), stderr);
    return diagnostics.error_count == 0;
}

// The first name of a type such as `Vector<T, A>`, and otherwise none.
static Symbol head_name(const Indexer *indexer, AstTypeId id) {
    const AstType *type = ast_type(&indexer->ast, id);
    return type->kind == AST_TYPE_NAMED ? type->named.path.items[0].symbol : (Symbol){0};
}

static void number_names(Indexer *indexer) {
    Arena *arena = &indexer->arena;
    Map seen = {0};
    VEC_PUSH(arena, &indexer->names, "");
    for (AstItemId id = {1}; id.index < indexer->ast.items.count; id.index++) {
        const AstItem *item = item_at(indexer, id);
        const Symbol name =
            item->kind == AST_ITEM_IMPL ? head_name(indexer, item->container.target) : item->name.symbol;
        if (item->kind == AST_ITEM_STRUCT || item->kind == AST_ITEM_ENUM || item->kind == AST_ITEM_INTERFACE)
            map_put(arena, &indexer->declared_types, name.index, id.index);
        if (!PRESENT(name) || item->kind == AST_ITEM_FIELD || item->kind == AST_ITEM_VARIANT ||
            map_get(&seen, name.index))
            continue;
        map_put(arena, &seen, name.index, 1);
        VEC_PUSH(arena, &indexer->names, symbol_text(&indexer->interner, name));
    }
    qsort(indexer->names.items, indexer->names.count, sizeof *indexer->names.items, compare_texts);
    for (uint32_t i = 1; i < indexer->names.count; i++)
        map_put(arena, &indexer->name_numbers, intern_text(&indexer->interner, indexer->names.items[i]).index, i);
}

// Zero if nothing has that name.
static uint32_t number_of(const Indexer *indexer, Symbol name) {
    return map_get(&indexer->name_numbers, name.index);
}

// Dividing a file into pieces.

// `range` is the last one in `keys`.
static void add_key(Indexer *indexer, IndexRange *range, KeyId key) {
    if (range->count == 0)
        range->first = indexer->keys.count;
    for (uint32_t i = 0; i < range->count; i++)
        if (SAME(indexer->keys.items[range->first + i], key))
            return;
    VEC_PUSH(&indexer->arena, &indexer->keys, key);
    range->count++;
}

// The first token that starts at or after the position.
static const Token *token_from(const Indexer *indexer, uint32_t position) {
    const Token *token = indexer->tokens.list.items + 1;
    while (token->span.start < position)
        token++;
    return token;
}

// The item's text, with the comments before it.
static Span text_of(const Indexer *indexer, const AstItem *item) {
    return (Span){token_from(indexer, item->span.start)[-1].span.end, item->span.end};
}

// Adds to the latest piece.
static void add_text(Indexer *indexer, Span span) {
    if (span.start == span.end)
        return;
    Piece *piece = &VEC_LAST(&indexer->pieces);
    const uint32_t base = indexer->file->base;
    VEC_PUSH(&indexer->arena, &indexer->spans, (Span){span.start - base, span.end - base});
    piece->text.count++;
    bool is_root = false, is_on_demand = false;
    for (const Token *token = token_from(indexer, span.start); token->span.start < span.end; token++) {
        if (token->kind != TOKEN_NAME)
            continue;
        is_root |= token[-1].kind == TOKEN_AT && is_root_attribute(indexer, token->symbol);
        is_on_demand |= token[-1].kind == TOKEN_AT && symbol_is(&indexer->interner, token->symbol, "onDemand");
        const uint32_t name = number_of(indexer, token->symbol);
        if (name != 0)
            add_key(indexer, &piece->uses, token[-1].kind == TOKEN_DOT ? member_key(name) : item_key(name));
    }
    if (is_root && !is_on_demand)
        VEC_PUSH(&indexer->arena, &indexer->roots, (PieceId){indexer->pieces.count - 1});
}

static PieceId start_piece(Indexer *indexer, Piece piece) {
    piece.file = indexer->file_number;
    piece.text.first = indexer->spans.count;
    VEC_PUSH(&indexer->arena, &indexer->pieces, piece);
    return (PieceId){indexer->pieces.count - 1};
}

static void add_whole_piece(Indexer *indexer, Piece piece, const AstItem *item) {
    start_piece(indexer, piece);
    add_text(indexer, text_of(indexer, item));
}

static bool is_separable(const AstItem *container, const AstItem *member) {
    return container->kind == AST_ITEM_EXTERN_BLOCK || member->kind == AST_ITEM_FUNCTION ||
           member->kind == AST_ITEM_CONST;
}

// The container's text without its separable members.
static PieceId add_container(Indexer *indexer, Piece piece, const AstItem *item) {
    const PieceId id = start_piece(indexer, piece);
    Span rest = text_of(indexer, item);
    FOR_EACH (const AstItemId, each, item->container.members) {
        const AstItem *member = item_at(indexer, *each);
        if (!is_separable(item, member))
            continue;
        add_text(indexer, (Span){rest.start, text_of(indexer, member).start});
        rest.start = member->span.end;
    }
    add_text(indexer, rest);
    return id;
}

static Piece named_piece(Indexer *indexer, const AstItem *item, PieceId container) {
    const bool is_value =
        item->kind == AST_ITEM_FUNCTION || item->kind == AST_ITEM_CONST || item->kind == AST_ITEM_STATIC;
    Piece piece = {.kind = is_value ? PIECE_VALUE : PIECE_TYPE,
                   .is_public = item->visibility == VISIBILITY_PUBLIC && !has_attribute(indexer, item, "template"),
                   .container = container};
    add_key(indexer, &piece.keys, item_key(number_of(indexer, item->name.symbol)));
    return piece;
}

// A PIECE_MEMBERS with the target and the owner that a struct or an impl gives its members.
static Piece members_of(const Indexer *indexer, const AstItem *block) {
    Piece piece = {.kind = PIECE_MEMBERS};
    Symbol name = block->name.symbol;
    if (block->kind == AST_ITEM_IMPL) {
        const AstTypeKind kind = ast_type(&indexer->ast, block->container.target)->kind;
        name = head_name(indexer, block->container.target);
        piece.target = kind == AST_TYPE_POINTER    ? TARGET_ANY_POINTER
                       : kind == AST_TYPE_OPTIONAL ? TARGET_ANY_OPTIONAL
                                                   : TARGET_NAMED;
        FOR_EACH (const AstGeneric, generic, block->generics)
            if (SAME(generic->name.symbol, name))
                piece.target = TARGET_ANY_INTEGER;
    }
    piece.target_name = number_of(indexer, name);
    if (map_get(&indexer->declared_types, name.index))
        piece.owner = item_key(piece.target_name);
    return piece;
}

static void add_members(Indexer *indexer, const AstItem *block, PieceId container) {
    FOR_EACH (const AstItemId, each, block->container.members) {
        const AstItem *member = item_at(indexer, *each);
        if (!is_separable(block, member))
            continue;
        Piece piece = members_of(indexer, block);
        piece.container = container;
        piece.is_public = member->visibility == VISIBILITY_PUBLIC;
        add_key(indexer, &piece.keys, member_key(number_of(indexer, member->name.symbol)));
        // These are called without being named, so they are selected whenever their type is.
        if (has_attribute(indexer, member, "into") || has_attribute(indexer, member, "placed") ||
            has_attribute(indexer, member, "onDemand"))
            add_key(indexer, &piece.keys, piece.owner);
        add_whole_piece(indexer, piece, member);
    }
}

static void note_inherent_members(Indexer *indexer, const AstItem *item) {
    if (item->kind != AST_ITEM_STRUCT && (item->kind != AST_ITEM_IMPL || item->container.interfaces.count != 0))
        return;
    const Piece piece = members_of(indexer, item);
    FOR_EACH (const AstItemId, each, item->container.members) {
        const AstItem *member = item_at(indexer, *each);
        if (piece.target == TARGET_NAMED && member->kind == AST_ITEM_FUNCTION &&
            member->visibility == VISIBILITY_PUBLIC)
            map_put(&indexer->arena, &indexer->inherent_members,
                    map_pair(piece.target_name, number_of(indexer, member->name.symbol)), true);
    }
}

// A name that the type has by itself hides the interface's, and so does not lead to the impl.
static void add_member_keys(Indexer *indexer, Piece *piece, const AstItem *container) {
    FOR_EACH (const AstItemId, member, container->container.members) {
        const uint32_t name = number_of(indexer, item_at(indexer, *member)->name.symbol);
        if (!map_get(&indexer->inherent_members, map_pair(piece->target_name, name)))
            add_key(indexer, &piece->keys, member_key(name));
    }
}

// The impl is found by its interface, or by any member that it defines or inherits. One whose interface does not exist
// is left for the checker to report.
static void add_interface_impl(Indexer *indexer, const AstItem *impl) {
    const Symbol name = head_name(indexer, impl->container.interfaces.items[0]);
    const AstItem *interface = item_at(indexer, (AstItemId){map_get(&indexer->declared_types, name.index)});
    Piece piece = members_of(indexer, impl);
    add_member_keys(indexer, &piece, impl);
    if (interface->kind == AST_ITEM_INTERFACE) {
        piece.is_public = interface->visibility == VISIBILITY_PUBLIC;
        add_member_keys(indexer, &piece, interface);
        add_key(indexer, &piece.keys, item_key(number_of(indexer, name)));
    }
    add_whole_piece(indexer, piece, impl);
}

static void add_item(Indexer *indexer, const AstItem *item) {
    const Piece block = {.kind = PIECE_BLOCK};
    if (item->kind == AST_ITEM_STRUCT) {
        add_members(indexer, item, add_container(indexer, named_piece(indexer, item, (PieceId){0}), item));
    } else if (item->kind == AST_ITEM_IMPL && item->container.interfaces.count == 0) {
        add_members(indexer, item, add_container(indexer, block, item));
    } else if (item->kind == AST_ITEM_IMPL) {
        add_interface_impl(indexer, item);
    } else if (item->kind == AST_ITEM_EXTERN_BLOCK) {
        const PieceId container = add_container(indexer, block, item);
        FOR_EACH (const AstItemId, each, item->container.members)
            add_whole_piece(indexer, named_piece(indexer, item_at(indexer, *each), container), item_at(indexer, *each));
    } else {
        add_whole_piece(indexer, named_piece(indexer, item, (PieceId){0}), item);
    }
}

static void divide_files(Indexer *indexer) {
    Arena *arena = &indexer->arena;
    start_piece(indexer, (Piece){.kind = PIECE_BLOCK}); // The id zero means none.
    FOR_EACH (const AstFile, file, indexer->ast.files)
        FOR_EACH (const AstItemId, id, file->items)
            note_inherent_members(indexer, item_at(indexer, *id));
    FOR_EACH (const AstFile, file, indexer->ast.files) {
        indexer->file = source_file(&indexer->sources, file->file);
        indexer->tokens = lex_file(arena, &indexer->interner, indexer->file, &(Diagnostics){.arena = arena});
        FOR_EACH (const AstItemId, id, file->items)
            add_item(indexer, item_at(indexer, *id));
        indexer->file_number++;
    }
}

// Printing.

// Arrays are used because C limits the length of a string literal.
static uint32_t print_characters(const char *text) {
    for (const char *at = text; *at; at++)
        printf("%d,", *at);
    printf("0,\n");
    return (uint32_t)strlen(text) + 1;
}

static void print_texts(const Indexer *indexer) {
    Buffer paths = {.arena = indexer->sources.arena}, names = paths;
    uint32_t offset = 0;
    printf("\nstatic const char characters[] = {\n");
    FOR_EACH (const AstFile, file, indexer->ast.files) {
        buffer_format(&paths, "%u,\n", offset);
        offset += print_characters(source_file(&indexer->sources, file->file)->path);
    }
    for (uint32_t i = 0; i < indexer->names.count; i++) {
        buffer_format(&names, "%u,\n", offset);
        offset += print_characters(indexer->names.items[i]);
    }
    printf("};\n\nstatic const uint32_t paths[] = {\n%s};\n\nstatic const uint32_t names[] = {\n%s};\n",
           buffer_string(&paths), buffer_string(&names));
}

static void print_pieces(const Indexer *indexer) {
    printf("\nstatic const Piece pieces[] = {\n");
    FOR_EACH (const Piece, piece, indexer->pieces)
        printf("{.kind = %d, .is_public = %d, .target = %d, .target_name = %u, .file = %u, .container = {%u},\n"
               " .owner = {%u}, .keys = {%u, %u}, .uses = {%u, %u}, .text = {%u, %u}},\n",
               (int)piece->kind, piece->is_public, (int)piece->target, piece->target_name, piece->file,
               piece->container.index, piece->owner.index, piece->keys.first, piece->keys.count, piece->uses.first,
               piece->uses.count, piece->text.first, piece->text.count);
    printf("};\n\nstatic const KeyId keys[] = {\n");
    FOR_EACH (const KeyId, key, indexer->keys)
        printf("{%u},\n", key->index);
    printf("};\n\nstatic const Span spans[] = {\n");
    FOR_EACH (const Span, span, indexer->spans)
        printf("{%u, %u},\n", span->start, span->end);
    printf("};\n");
}

// The roots come first in `piece_ids`, and then the pieces of each key.
static void print_pieces_by_key(Indexer *indexer) {
    Arena *arena = &indexer->arena;
    const uint32_t key_count = item_key(indexer->names.count).index;
    PieceIds *by_key = ARENA_ARRAY(arena, PieceIds, key_count);
    for (PieceId id = {1}; id.index < indexer->pieces.count; id.index++) {
        const Piece *piece = &indexer->pieces.items[id.index];
        for (uint32_t i = 0; i < piece->keys.count; i++)
            VEC_PUSH(arena, &by_key[indexer->keys.items[piece->keys.first + i].index], id);
        if (PRESENT(piece->owner))
            VEC_PUSH(arena, &by_key[piece->owner.index], id);
    }
    printf("\nstatic const PieceId piece_ids[] = {\n");
    FOR_EACH (const PieceId, id, indexer->roots)
        printf("{%u},\n", id->index);
    for (uint32_t key = 0; key < key_count; key++)
        FOR_EACH (const PieceId, id, by_key[key])
            printf("{%u},\n", id->index);
    printf("};\n\nstatic const IndexRange pieces_with[] = {\n");
    for (uint32_t key = 0, first = indexer->roots.count; key < key_count; first += by_key[key++].count)
        printf("{%u, %u},\n", first, by_key[key].count);
    printf("};\n");
}

static bool print_index(Indexer *indexer) {
    printf("// Generated by tools/index_library.c.\n#include \"syntax/library_index.h\"\n");
    print_texts(indexer);
    print_pieces(indexer);
    print_pieces_by_key(indexer);
    printf("\nconst LibraryIndex library_index = {\n"
           "    .characters = characters, .paths = {paths, COUNT_OF(paths)}, .names = {names, COUNT_OF(names)},\n"
           "    .pieces = {pieces, COUNT_OF(pieces)}, .pieces_with = pieces_with, .roots = {0, %u},\n"
           "    .keys = keys, .piece_ids = piece_ids, .spans = spans,\n};\n",
           indexer->roots.count);
    return fflush(stdout) == 0 && !ferror(stdout);
}

int main(int argc, char **argv) {
    Indexer indexer = {0};
    source_map_init(&indexer.sources, &indexer.arena);
    interner_init(&indexer.interner, &indexer.arena);
    ast_init(&indexer.ast, &indexer.arena);
    bool is_done = parse_files(&indexer, argv + 1, (size_t)argc - 1);
    if (is_done) {
        number_names(&indexer);
        divide_files(&indexer);
        is_done = print_index(&indexer);
    }
    arena_free(&indexer.arena);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
