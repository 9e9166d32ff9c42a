// The index of lib/, which tools/index_library.c makes when the compiler is built. It divides the files into pieces
// that can be parsed separately, and records the names by which each is found and the names that each uses.
// library_selection.h reads it. It holds numbers and no pointers, so loading the compiler need not relocate it.
#ifndef SYNTAX_LIBRARY_INDEX_H
#define SYNTAX_LIBRARY_INDEX_H

#include "diagnostics/source.h"

// Consecutive elements of one of the index's arrays.
typedef struct {
    uint32_t first, count;
} IndexRange;

// A name in one of its two uses: on its own, as an item's, or after a dot, as a member's. None is zero.
DEFINE_ID(KeyId);

static inline KeyId item_key(uint32_t name) {
    return (KeyId){2 * name};
}

static inline KeyId member_key(uint32_t name) {
    return (KeyId){2 * name + 1};
}

static inline uint32_t key_name(KeyId key) {
    return key.index / 2;
}

static inline bool key_is_member(KeyId key) {
    return key.index % 2 != 0;
}

DEFINE_ID(PieceId);

typedef enum {
    PIECE_VALUE,   // A function, a constant or a static, at the top level or in an `extern` block.
    PIECE_TYPE,    // A type or an interface. A struct's functions and constants are separate pieces.
    PIECE_MEMBERS, // One function or constant of a type, or a whole impl of an interface.
    PIECE_BLOCK,   // The head and braces of an inherent impl or an `extern` block.
} PieceKind;

// The types that PIECE_MEMBERS adds members to.
typedef enum { TARGET_NAMED, TARGET_ANY_INTEGER, TARGET_ANY_POINTER, TARGET_ANY_OPTIONAL } PieceTarget;

typedef struct {
    PieceKind kind;
    bool is_public; // For an impl of an interface, whether the interface is.
    PieceTarget target;
    uint32_t target_name; // Of TARGET_NAMED.
    uint32_t file;
    PieceId container; // The piece that it is written in, if any.
    KeyId owner;       // The library's type that it adds members to, if any.
    IndexRange keys;   // In `keys`: the names that it declares, and for an impl its interface's.
    IndexRange uses;   // In `keys`: every name in its text that some piece declares.
    IndexRange text;   // In `spans`: its text, without that of the pieces inside it.
} Piece;

typedef struct {
    const char *characters;     // Every path and name, each ended by a NUL.
    LIST(const uint32_t) paths; // By file, sorted: an offset in `characters`.
    LIST(const uint32_t) names; // The same by name. The first is empty.
    LIST(const Piece) pieces;   // By PieceId, in source order.
    const IndexRange
        *pieces_with; // By KeyId. In `piece_ids`: the pieces that have the key as one of theirs or as owner.
    IndexRange roots; // In `piece_ids`: the pieces that the compiler needs even if no code names them.
    const KeyId *keys;
    const PieceId *piece_ids;
    const Span *spans; // Counted from the start of the file.
} LibraryIndex;

extern const LibraryIndex library_index;

static inline const char *library_name(uint32_t name) {
    return library_index.characters + library_index.names.items[name];
}

#endif
