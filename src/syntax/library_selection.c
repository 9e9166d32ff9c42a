// Selects pieces of the library as a linker selects the members of an archive. A key is reached when the program or a
// selected piece contains the name. A piece is selected when one of its keys is reached and so is its owner, if it has
// one. This repeats until nothing changes, and the work is proportional to what is selected.
//
// Take `v.push(1)`, where `v` is a `Vector<u8>`. The keys `Vector` and `.push` select the struct and that one method,
// but not `StableVector.push`, whose owner is not reached. The method's body then reaches the helpers that it calls.
//
// Every look-up of an item, a member or an impl starts from a name in some parsed code, and a value can have a
// library type only if some parsed code names that type. So the selection includes whatever a look-up could find. It
// usually includes more, since a local called `push` reaches the key too, but a declaration that no look-up finds has
// no effect. The compiler's own uses of the library are the index's roots, and the `next` of a `for` loop.
#include "syntax/library_selection.h"

#include "support/bitset.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"

#include <stdlib.h>

typedef struct {
    Arena arena;
    const SourceMap *sources;
    const FileId *files;
    BitSet reached, selected; // Of keys, and of pieces.
    VEC(KeyId) pending;       // Keys that are reached, and whose pieces have not been looked at.
    VEC(Span) text;           // Of the selected pieces.
} Selector;

static int compare_to_entry(const void *text, const void *offset) {
    return strcmp(text, library_index.characters + *(const uint32_t *)offset);
}

static const FileId *find_files(Arena *arena, const SourceMap *sources) {
    FileId *files = ARENA_ARRAY(arena, FileId, library_index.paths.count);
    for (FileId file = {1}; file.index < sources->files.count; file.index++) {
        if (!source_package(sources, file)->is_lazy)
            continue;
        const uint32_t *path = bsearch(source_file(sources, file)->path, library_index.paths.items,
                                       library_index.paths.count, sizeof *path, compare_to_entry);
        INVARIANT(path);
        files[path - library_index.paths.items] = file;
    }
    return files;
}

static void reach(Selector *selector, KeyId key) {
    if (bitset_has(selector->reached, key.index))
        return;
    bitset_add(selector->reached, key.index);
    VEC_PUSH(&selector->arena, &selector->pending, key);
}

static void reach_name(Selector *selector, const char *text) {
    const uint32_t *found =
        bsearch(text, library_index.names.items, library_index.names.count, sizeof *found, compare_to_entry);
    if (!found)
        return;
    reach(selector, item_key((uint32_t)(found - library_index.names.items)));
    reach(selector, member_key((uint32_t)(found - library_index.names.items)));
}

// The checker looks up the `name` of a string's `{name}`, to warn that strings are not interpolated.
static void reach_names_in_braces(Selector *selector, const InternedText *text) {
    const char *end = text->bytes + text->length;
    for (const char *at = text->bytes; (at = memchr(at, '{', (size_t)(end - at)));) {
        const char *name = ++at;
        while (is_word_character(*at))
            at++;
        if (*at == '}')
            reach_name(selector, arena_text(&selector->arena, name, (size_t)(at - name)));
    }
}

// The interner has every name and string of the code that is parsed so far.
static void reach_programs_names(Selector *selector, const Interner *interner) {
    FOR_EACH (const InternedText, text, interner->texts) {
        reach_name(selector, unmarked_name(text->bytes));
        reach_names_in_braces(selector, text);
    }
    reach_name(selector, "next");
}

static void select_piece(Selector *selector, PieceId id) {
    const Piece *piece = &library_index.pieces.items[id.index];
    const FileId file = selector->files[piece->file];
    if (!PRESENT(file) || bitset_has(selector->selected, id.index))
        return;
    bitset_add(selector->selected, id.index);
    if (PRESENT(piece->container))
        select_piece(selector, piece->container);
    for (uint32_t i = 0; i < piece->uses.count; i++)
        reach(selector, library_index.keys[piece->uses.first + i]);
    const uint32_t base = source_file(selector->sources, file)->base;
    for (uint32_t i = 0; i < piece->text.count; i++) {
        const Span span = library_index.spans[piece->text.first + i];
        VEC_PUSH(&selector->arena, &selector->text, (Span){base + span.start, base + span.end});
    }
}

static bool is_reachable(const Selector *selector, const Piece *piece) {
    if (PRESENT(piece->owner) && !bitset_has(selector->reached, piece->owner.index))
        return false;
    for (uint32_t i = 0; i < piece->keys.count; i++)
        if (bitset_has(selector->reached, library_index.keys[piece->keys.first + i].index))
            return true;
    return false;
}

static void select_pieces(Selector *selector) {
    for (uint32_t i = 0; i < library_index.roots.count; i++)
        select_piece(selector, library_index.piece_ids[library_index.roots.first + i]);
    while (selector->pending.count != 0) {
        const IndexRange candidates = library_index.pieces_with[VEC_POP(&selector->pending).index];
        for (uint32_t i = 0; i < candidates.count; i++) {
            const PieceId id = library_index.piece_ids[candidates.first + i];
            if (is_reachable(selector, &library_index.pieces.items[id.index]))
                select_piece(selector, id);
        }
    }
}

static void parse_selected_text(Selector *selector, Ast *ast, Interner *interner, Diagnostics *diagnostics) {
    Span *text = selector->text.items;
    const uint32_t count = selector->text.count;
    if (count != 0)
        qsort(text, count, sizeof *text, span_compare_starts);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const FileId file = source_file_at(selector->sources, text[first].start);
        const Span whole = source_file_span(source_file(selector->sources, file));
        while (end < count && text[end].start < whole.end)
            end++;
        syntax_parse_parts(ast, interner, selector->sources, file, (SpanList){text + first, end - first}, diagnostics);
    }
}

static void move_files_to_front(Selector *selector, Ast *ast, uint32_t first_moved) {
    const uint32_t count = ast->files.count;
    const AstFile *before = arena_copy(&selector->arena, ast->files.items, count, sizeof *before);
    for (uint32_t i = 0; i < count; i++)
        ast->files.items[i] = before[(first_moved + i) % count];
}

const LibrarySelection *syntax_parse_library(Ast *ast, Interner *interner, const SourceMap *sources,
                                             Diagnostics *diagnostics) {
    LibrarySelection *selection = ARENA_NEW(sources->arena, LibrarySelection);
    selection->files = find_files(sources->arena, sources);
    Selector selector = {.sources = sources, .files = selection->files};
    selector.reached = bitset_make(&selector.arena, item_key(library_index.names.count).index);
    selector.selected = bitset_make(&selector.arena, library_index.pieces.count);
    reach_programs_names(&selector, interner);
    select_pieces(&selector);
    const uint32_t first_added = ast->files.count;
    parse_selected_text(&selector, ast, interner, diagnostics);
    move_files_to_front(&selector, ast, first_added);
    arena_free(&selector.arena);
    return selection;
}
