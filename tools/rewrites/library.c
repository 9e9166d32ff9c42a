// Reading the library takes several times as long as all else that is done with a small program, so a campaign prunes
// it once. The files are cut into pieces by their indentation, which `ceesafec fmt` fixes: a piece is a whole function,
// or any other line, with its attributes. Starting from the words of the generated programs, a piece is kept once what
// it declares is named, and its own words are then named too. What is kept is not changed, but for its comments.
#include "library.h"

#include "driver/libraries.h"
#include "support/buffer.h"
#include "support/interner.h"
#include "support/text.h"

// The names that the printer takes from the library.
static const char VOCABULARY[] =
    "Box HashMap Result SlotMap String Thread Vector both clear create forEach from insert isNull ok "
    "panic pop push put remove replace swap view viewMut";

static const char WORD_CHARACTERS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

typedef struct {
    FileId file;
    const char *text;
    const char *name;   // Where the name that it declares starts. Null if it is kept whether named or not.
    uint32_t container; // The piece that starts the item that it is in, which may be itself.
    bool is_kept;
} Piece;

typedef struct {
    Arena *arena;
    Interner named;
    Interner types; // The library's structs, enums and interfaces.
    VEC(Piece) pieces;
} Pruner;

static size_t indentation(const char *line) {
    return strspn(line, " ");
}

static size_t word_length(const char *text) {
    return strspn(text, WORD_CHARACTERS);
}

static const char *next_word(const char *text) {
    return text + strcspn(text, WORD_CHARACTERS);
}

static bool has_word(const Interner *words, const char *text) {
    return PRESENT(interner_find(words, text, word_length(text)));
}

static const char *skip(const char *text, const char *prefix) {
    return text_starts(text, prefix) ? text + strlen(prefix) : text;
}

// Null unless the line declares something with `keyword`.
static const char *name_after(const char *line, const char *keyword) {
    line = skip(skip(skip(line + indentation(line), "public "), "private "), "unsafe ");
    return text_starts(line, keyword) ? line + strlen(keyword) : NULL;
}

static const char *declared_type(const char *line) {
    const char *name = name_after(line, "struct ");
    name = name ? name : name_after(line, "enum ");
    return name ? name : name_after(line, "interface ");
}

static const char *end_of_function(const char *first) {
    const size_t depth = indentation(first);
    const char *line = text_next_line(first);
    while (*line == '\n' || indentation(line) > depth ||
           (indentation(line) == depth && (line[depth] == '}' || line[depth] == ')')))
        line = text_next_line(line);
    return line;
}

// Keeps only the comments that the compiler reads.
static const char *without_comments(Arena *arena, const char *start, const char *end) {
    Buffer out = {.arena = arena};
    for (const char *line = start; line < end; line = text_next_line(line)) {
        const char *content = line + indentation(line);
        if (text_starts(content, "/// Safety:"))
            buffer_text(&out, "/// Safety:\n");
        else if (*content != '\n' && (!text_starts(content, "//") || text_starts(content, "// Needed by:")))
            buffer_bytes(&out, content, (size_t)(text_next_line(content) - content));
    }
    return buffer_string(&out);
}

static void cut_file(Pruner *pruner, FileId file, const char *text) {
    uint32_t container = 0;
    bool is_in_interface = false; // Or in an impl of one, where no member can be left out.
    for (const char *start = text, *line = text; *line;) {
        const char *content = line + indentation(line);
        if (*content == '@' || text_starts(content, "///")) {
            line = text_next_line(line);
            continue;
        }
        const char *function = name_after(line, "fn "), *type = declared_type(line);
        const char *end = function ? end_of_function(line) : text_next_line(line);
        const char *piece = without_comments(pruner->arena, start, end);
        if (content == line && *line != '\n' && *line != '}') {
            container = pruner->pieces.count;
            is_in_interface = name_after(line, "interface ") || (text_starts(line, "impl") && strstr(piece, " for "));
        }
        if (type)
            (void)intern(&pruner->types, type, word_length(type));
        const char *name = type ? type : is_in_interface ? NULL : function ? function : name_after(line, "const ");
        VEC_PUSH(pruner->arena, &pruner->pieces,
                 (Piece){file, piece, strstr(piece, "@lang") ? NULL : name, container, false});
        start = line = end;
    }
}

static bool is_wanted(const Pruner *pruner, const Piece *piece) {
    const Piece *container = &pruner->pieces.items[piece->container];
    if (container != piece && !container->is_kept)
        return false;
    if (text_starts(piece->text, "impl"))
        for (const char *word = piece->text; *word; word = next_word(word + word_length(word)))
            if (has_word(&pruner->types, word) && !has_word(&pruner->named, word))
                return false;
    return !piece->name || has_word(&pruner->named, piece->name);
}

static void note_words(Pruner *pruner, const char *text) {
    for (const char *word = next_word(text); *word; word = next_word(word + word_length(word)))
        (void)intern(&pruner->named, word, word_length(word));
}

static void keep_what_is_named(Pruner *pruner) {
    note_words(pruner, VOCABULARY);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (Piece, piece, pruner->pieces) {
            if (piece->is_kept || !is_wanted(pruner, piece))
                continue;
            piece->is_kept = has_grown = true;
            if (!text_starts(piece->text, "// Needed by:"))
                note_words(pruner, piece->text);
        }
    }
}

const SourceMap *library_pruned(Arena *arena) {
    SourceMap whole, *pruned = ARENA_NEW(arena, SourceMap);
    source_map_init(&whole, arena);
    source_map_init(pruned, arena);
    libraries_add(&whole, &(Options){0});

    Pruner pruner = {.arena = arena};
    interner_init(&pruner.named, arena);
    interner_init(&pruner.types, arena);
    for (FileId id = {1}; id.index < whole.files.count; id.index++)
        cut_file(&pruner, id, source_file(&whole, id)->text);
    keep_what_is_named(&pruner);

    for (FileId id = {1}; id.index < whole.files.count; id.index++) {
        Buffer text = {.arena = arena};
        FOR_EACH (const Piece, piece, pruner.pieces)
            if (SAME(piece->file, id) && piece->is_kept)
                buffer_text(&text, piece->text);
        const SourceFile *file = source_file(&whole, id);
        const char *kept = buffer_string(&text);
        source_add(pruned, file->path, kept, text.length, file->package);
    }
    return pruned;
}
