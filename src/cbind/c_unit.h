// What the headers declare in one configuration, in C's own terms, and the three runs of clang that find it out.
#ifndef CBIND_C_UNIT_H
#define CBIND_C_UNIT_H

#include "cbind/job.h"
#include "support/json_reader.h"
#include "support/map.h"

// Types. No typedef is left in one, except as the `meaning` of an integer.

typedef enum {
    C_UNKNOWN, // `spelling` is how clang writes it.
    C_VOID,
    C_BOOL,
    C_CHAR,
    C_FLOAT,
    C_DOUBLE,
    C_INTEGER,
    C_POINTER,
    C_ARRAY,
    C_FUNCTION,
    C_TAGGED,
} CTypeKind;

typedef enum { RANK_CHAR, RANK_SHORT, RANK_INT, RANK_LONG, RANK_LONG_LONG } CRank;

// What a typedef says of an integer that C holds to be the same type as another.
typedef enum { MEANS_NOTHING, MEANS_WIDTH, MEANS_SIZE } CMeaning;

typedef struct CTag CTag;
typedef struct CType CType;

typedef struct {
    const CType *type;
    Symbol name; // May be absent.
} CParameter;

struct CType {
    CTypeKind kind;
    bool is_const, is_volatile, is_restrict;
    bool is_unsigned, has_prototype, is_variadic, never_returns;
    CRank rank;
    CMeaning meaning;
    uint32_t depth, part_count; // Of its whole tree, which may share parts.
    uint64_t length;            // Zero for an array without one.
    const CType *inner;         // The pointee, the element or the result.
    CTag *tag;
    const char *spelling;
    VEC(CParameter) parameters;
};

typedef struct {
    Symbol name; // Absent for an anonymous struct or union.
    const CType *type;
    uint32_t bits; // Zero unless it is a bit-field.
    bool is_deprecated;
} CMember;

typedef enum { TAG_STRUCT, TAG_UNION, TAG_ENUM } CTagKind;

struct CTag {
    CTagKind kind;
    Symbol name; // Without a tag, its first typedef, if it has one.
    bool is_named_by_typedef, is_defined, is_deprecated;
    bool takes_any_bits; // It holds only integers and pointers, so that a union may hold it (§31.1).
    HeaderId owner;
    VEC(CMember) members;
    uint32_t bits; // Of an enum. Zero if C cannot say.
    bool is_signed;
};

// Ordinary names.

typedef enum { ITEM_C_FUNCTION, ITEM_C_VARIABLE, ITEM_C_ENUMERATOR } CItemKind;

typedef struct {
    bool is_negative;
    uint64_t magnitude;
} CValue;

typedef struct {
    CItemKind kind;
    Symbol name;
    HeaderId owner;
    const CType *type; // Of a function or a variable.
    CTag *tag;         // Of an enumerator.
    CValue value;
    const char *obstacle; // Why it cannot be declared, whatever its type.
} CItem;

DEFINE_ID(CFileId);

typedef struct {
    const char *path;
    Words includes; // As they are written, or from the root.
    HeaderId owner;
} CFile;

typedef enum { MACRO_OTHER, MACRO_INTEGER, MACRO_STRING } CMacroKind;

typedef struct {
    Symbol name;
    HeaderId owner;
    VEC(CFileId) files; // Those that define it.
    const char *body;
    bool is_defined, takes_arguments;
    CMacroKind kind; // Known only for those that may be written.
    const CType *type;
    CValue value;
} CMacro;

// From `start` in the preprocessed text, up to the next region.
typedef struct {
    size_t start;
    CFileId file;
} Region;

// An owner is the header that a declaration is written for, if any. A map goes from a name to a position plus one.
typedef struct {
    Job *job;
    Arena *arena;
    const Configuration *configuration;
    const char *preprocessed; // The file's path.
    VEC(CFile) files;
    Map files_by_path; // To a CFileId.
    VEC(Region) regions;
    VEC(CMacro) macros;
    VEC(CTag *) tags;
    VEC(const CType *) typedefs;
    VEC(CItem) items;
    Map macros_by_name, tags_by_name, typedefs_by_name, items_by_name;
} CUnit;

// Whether C keeps the name for its implementation, so that only an attribute can import it (§28.2).
static inline bool c_is_reserved(const char *name) {
    return name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'));
}

// preprocess.c

bool c_preprocess(CUnit *unit);

// Null unless it is defined after the last header.
const CMacro *c_find_macro(const CUnit *unit, Symbol name);

// Whether the name, written alone, expands to something else.
bool c_is_hidden_by_macro(const CUnit *unit, Symbol name);

// owners.c

CFileId c_enter_file(CUnit *unit, const char *path);

// `log` is what `clang -v` printed. Fails if a header cannot be found.
bool c_assign_owners(CUnit *unit, const char *log);

HeaderId c_owner_at(const CUnit *unit, uint64_t offset);
HeaderId c_owner_of_macro(const CUnit *unit, const CMacro *macro);

// dump.c

typedef struct {
    void (*visit)(void *context, const Json *declaration);
    void *context;
    const char *filter; // If not null, only declarations with this in their names are visited, at any depth.
} DumpVisitor;

// Visits each top-level declaration of the file at `path`, which may have errors.
bool c_dump_declarations(const CUnit *unit, const char *path, DumpVisitor visitor, ToolEnd *end);

// type_parser.c

// `unnamed` is the struct, union or enum that the text means if it has one without a name. Never null.
const CType *c_parse_type(CUnit *unit, const char *text, CTag *unnamed);

// The same for the "type" of a node.
const CType *c_type_of_node(CUnit *unit, const Json *node, CTag *unnamed);

const CType *c_find_typedef(const CUnit *unit, const char *name);

static inline const char *c_tag_keyword(const CTag *tag) {
    return tag->kind == TAG_STRUCT ? "struct" : tag->kind == TAG_UNION ? "union" : "enum";
}

// declarations.c

bool c_read_declarations(CUnit *unit);
bool c_takes_any_bits(const CType *type);

// The constant that a node holds, and its value. Null if there is none, or it needs over 64 bits.
const Json *c_read_constant(const Json *node, CValue *value);

// probes.c

// Finds the integers of the enums, and the values of the macros that have an owner or are in `wanted`.
bool c_run_probes(CUnit *unit, const Map *wanted);

#endif
