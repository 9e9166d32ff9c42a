// The syntax tree of all files of a compilation: four tables of tagged records, named by ids.
// It holds the whole grammar, built or not. After a syntax error it is well formed but incomplete, with ERROR nodes.
// No tree is deeper than AST_MAX_DEPTH levels (grammar §2.2), so later passes may recurse over it.
#ifndef SYNTAX_AST_H
#define SYNTAX_AST_H

#include "diagnostics/source.h"
#include "support/interner.h"
#include "support/map.h"
#include "support/stable.h"
#include "syntax/operator.h"

enum { AST_MAX_DEPTH = 1000 };
enum { AST_CLOSURE_NUMBER_BITS = 30 }; // A closure takes more than four bytes of text, whose places have 32 bits.

DEFINE_ID(AstId); // An expression or a statement.
DEFINE_ID(AstTypeId);
DEFINE_ID(AstPatternId);
DEFINE_ID(AstItemId);

typedef LIST(AstId) AstList;
typedef LIST(AstTypeId) AstTypeList;
typedef LIST(AstPatternId) AstPatternList;
typedef LIST(AstItemId) AstItemList;

// Where the grammar allows them as names, `Self`, `this` and `static` are names with that spelling.
typedef struct {
    Symbol symbol;
    Span span;
} AstName;
typedef LIST(AstName) AstNameList;

// Only a name in synthesised text (synthesis.h) may start with this, so no written name hides it or is hidden by it. As
// the name of an item, `$Hasher` is the standard library's `Hasher`.
enum { HYGIENIC_MARK = '$' };

static inline const char *unmarked_name(const char *name) {
    return name + (*name == HYGIENIC_MARK);
}

typedef enum { AST_ARGUMENT_NAME, AST_ARGUMENT_STRING, AST_ARGUMENT_INT } AstArgumentKind;

typedef struct {
    AstArgumentKind kind;
    Span span;
    Symbol text;
    uint64_t value;
} AstAttributeArgument;

typedef struct {
    AstName name;
    Span span;
    LIST(AstAttributeArgument) arguments;
} AstAttribute;
typedef LIST(AstAttribute) AstAttributeList;

// Types. Parentheses leave no node.

typedef enum {
    AST_TYPE_ERROR,
    AST_TYPE_NAMED,     // named: also a region or constant argument that is written as a name.
    AST_TYPE_REFERENCE, // indirect
    AST_TYPE_POINTER,   // indirect
    AST_TYPE_OPTIONAL,  // inner
    AST_TYPE_ARRAY,     // array
    AST_TYPE_FUNCTION,  // function
    AST_TYPE_DYN,       // indirect, with the markers in `names`
    AST_TYPE_VALUE,     // value: a constant argument that is a literal or parenthesised.
} AstTypeKind;

typedef struct {
    AstAttributeList attributes;
    Symbol abi; // Present for `extern "C" fn`.
    AstTypeList parameters;
    AstTypeId result;
} AstFunctionType;

typedef struct {
    AstTypeKind kind;
    Span span;
    union {
        struct {
            AstNameList path;
            AstTypeList arguments;
        } named;
        struct {
            AstTypeId inner;
            bool is_mutable;
            AstNameList names; // A reference's sources, `borrow(a, b) T`.
        } indirect;
        AstTypeId inner;
        struct {
            AstTypeId element;
            AstId length;
        } array;
        const AstFunctionType *function;
        AstId value;
    };
} AstType;

// Patterns. Parentheses leave no node.

typedef enum {
    AST_PATTERN_ERROR,
    AST_PATTERN_WILDCARD,
    AST_PATTERN_LITERAL, // literal: AST_INT, AST_UNARY (minus) of one, AST_BOOL, AST_STRING or AST_NULL.
    AST_PATTERN_RANGE,   // range: each bound is an integer literal as above, or an AST_NAME.
    AST_PATTERN_NAME,    // name: one bare identifier, `var x`, or `x @ P`.
    AST_PATTERN_PATH,    // path: `E.V`, `E.V(…)`, `Some(…)`, `Type.CONSTANT`.
    AST_PATTERN_STRUCT,  // structure
    AST_PATTERN_SLICE,   // list
    AST_PATTERN_REST,    // name: `..` or `rest @ ..`; at most one, directly in a slice pattern.
    AST_PATTERN_OR,      // list
} AstPatternKind;

typedef struct {
    AstName name;
    AstPatternId pattern; // The shorthands `x` and `var x` get an AST_PATTERN_NAME.
} AstFieldPattern;

typedef struct {
    AstPatternKind kind;
    Span span;
    union {
        AstId literal;
        struct {
            AstId low, high;
            bool is_inclusive;
        } range;
        struct {
            AstName name;
            bool is_var;
            AstPatternId inner;
        } name;
        struct {
            AstNameList names;
            AstPatternList payloads;
            bool has_payloads; // Parentheses were written.
        } path;
        struct {
            AstNameList names;
            LIST(AstFieldPattern) fields;
            bool has_rest;
        } structure;
        AstPatternList list;
    };
} AstPattern;

// Expressions and statements. In a block's statement list, IF, MATCH, UNSAFE and BLOCK are the statement forms, and
// any other expression is an expression statement.

typedef enum {
    AST_ERROR,
    AST_INT,    // integer
    AST_FLOAT,  // text: as spelled.
    AST_STRING, // text: the bytes meant, after escapes.
    AST_BOOL,   // integer
    AST_NULL,
    AST_THIS,
    AST_NAME,          // member, without a base
    AST_MEMBER,        // member
    AST_PAREN,         // unary
    AST_UNARY,         // unary
    AST_DEREF,         // unary
    AST_BORROW,        // unary
    AST_MOVE,          // unary
    AST_MUT_ARGUMENT,  // unary: `mut p`, only in an argument list.
    AST_AWAIT,         // unary
    AST_TRY,           // unary: `e?`
    AST_UNWRAP,        // unary: `e!`
    AST_BINARY,        // binary
    AST_AND,           // binary
    AST_OR,            // binary
    AST_FALLBACK,      // binary: `a ?? b`; the right may be an AST_BLOCK.
    AST_CAST,          // cast
    AST_IS,            // is
    AST_CALL,          // call
    AST_INDEX,         // binary
    AST_SLICE,         // slice
    AST_STRUCT,        // structure
    AST_ARRAY,         // list; empty for `[]`.
    AST_REPEAT,        // binary: `[left; right]`
    AST_INDEXED_ARRAY, // list: index, value, index, value, …
    AST_CLOSURE,       // closure
    AST_IF,            // branch
    AST_MATCH,         // match
    AST_UNSAFE,        // unary: around an AST_BLOCK as a statement, around an expression otherwise.
    AST_BLOCK,         // block

    AST_LOCAL,           // local
    AST_DISCARD,         // unary: `let _ = e;`
    AST_LET_PATTERN,     // let_pattern
    AST_ASSIGN,          // binary
    AST_COMPOUND_ASSIGN, // binary
    AST_WHILE,           // binary: the condition and the body.
    AST_LOOP,            // unary
    AST_FOR,             // loop
    AST_BREAK,
    AST_CONTINUE,
    AST_RETURN, // unary; the operand may be absent.
    AST_DEFER,  // unary
} AstKind;

typedef enum { AST_LET, AST_VAR, AST_USING } AstLocalKind;

typedef struct {
    AstName name;
    AstId value;
} AstFieldValue;

typedef struct {
    AstPatternId pattern;
    AstId guard, body;
} AstArm;

typedef enum { AST_NO_RECEIVER, AST_RECEIVER_VALUE, AST_RECEIVER_BORROW, AST_RECEIVER_BORROW_MUT } AstReceiver;

typedef struct {
    AstName name;
    AstTypeId type; // Absent for a receiver and for an untyped closure parameter.
    AstReceiver receiver;
} AstParameter;
typedef LIST(AstParameter) AstParameterList;

typedef struct {
    AstKind kind;
    Span span;
    AstId id; // Its own.
    union {
        struct {
            uint64_t value;
            Symbol suffix;
            bool is_character;
        } integer;
        struct {
            Symbol bytes;
            bool is_c_string;
            bool has_plain_brace; // A `{` written without a backslash in a "…" literal (N0400).
        } text;
        struct {
            AstId base;
            AstName name;
            const AstTypeList *type_arguments; // Null if there are none: see ast_type_arguments.
        } member;
        struct {
            AstId operand;
            Operator op;     // AST_UNARY
            bool is_mutable; // AST_BORROW
        } unary;
        struct {
            AstId left, right;
            Operator op; // AST_BINARY and AST_COMPOUND_ASSIGN
            Span operator_span;
        } binary;
        struct {
            AstId operand;
            AstTypeId type;
        } cast;
        struct {
            AstId operand;
            AstPatternId pattern;
        } is;
        struct {
            AstId callee;
            AstList arguments;
        } call;
        struct {
            AstId base, low, high;
        } slice;
        struct {
            AstTypeId type; // An AST_TYPE_NAMED.
            LIST(AstFieldValue) fields;
        } structure;
        AstList list;
        struct {
            AstParameterList parameters;
            AstId body;
            unsigned number : AST_CLOSURE_NUMBER_BITS; // Among the closures of all files.
            bool is_move : 1, is_async : 1;
        } closure;
        struct {
            AstId condition, then, otherwise;
        } branch;
        struct {
            AstId scrutinee;
            LIST(AstArm) arms;
        } match;
        struct {
            AstList statements;
            AstId value; // Present in a value block.
        } block;
        struct {
            AstLocalKind kind;
            AstName name;
            AstTypeId type;
            AstId value;
        } local;
        struct {
            AstPatternId pattern;
            AstId value, otherwise;
        } let_pattern;
        struct {
            AstName name;
            AstId sequence; // The lower bound of a range.
            AstId high;     // Present for a range.
            AstId body;
        } loop;
    };
} AstNode;

_Static_assert(sizeof(AstNode) <= 40, "AstNode grew");

// Items, and the members of items.

typedef enum {
    AST_ITEM_FUNCTION,     // function
    AST_ITEM_DROP,         // function, with only a body.
    AST_ITEM_CONST,        // value
    AST_ITEM_STATIC,       // value
    AST_ITEM_FIELD,        // value, with only a type.
    AST_ITEM_TYPE,         // associated_type
    AST_ITEM_STRUCT,       // container
    AST_ITEM_UNION,        // container; without a name, an anonymous member.
    AST_ITEM_ENUM,         // container of AST_ITEM_VARIANT; an imported enum has only `target`, its integer type.
    AST_ITEM_VARIANT,      // payloads, number
    AST_ITEM_INTERFACE,    // container
    AST_ITEM_IMPL,         // container
    AST_ITEM_EXTERN_BLOCK, // container; the name is the ABI string.
    AST_ITEM_IMPORT,       // path
    AST_ITEM_NAMESPACE,    // path
} AstItemKind;

typedef enum { VISIBILITY_INTERNAL, VISIBILITY_PUBLIC, VISIBILITY_PRIVATE } Visibility;

typedef enum { AST_GENERIC_TYPE, AST_GENERIC_REGION, AST_GENERIC_CONST } AstGenericKind;

typedef struct {
    AstGenericKind kind;
    AstName name;
    AstTypeList bounds; // For a const parameter, its one type.
} AstGeneric;
typedef LIST(AstGeneric) AstGenericList;

typedef struct {
    AstItemKind kind;
    Visibility visibility;
    Span span;
    AstName name; // An impl or drop block has only the span, that of its keyword.
    Symbol doc;   // The doc comment's lines, joined by "\n".
    AstAttributeList attributes;
    AstGenericList generics;
    union {
        struct {
            AstParameterList parameters;
            AstTypeId result;
            AstId body; // An AST_BLOCK, the expression after `=>`, or absent.
            bool is_unsafe, is_async, is_variadic;
        } function;
        struct {
            AstTypeId type;
            AstId value;
            bool is_mutable;
        } value;
        struct {
            AstTypeList bounds;
            AstTypeId definition;
        } associated_type;
        struct {
            AstItemList members;
            AstTypeList interfaces; // An interface's supertraits, or the one interface of `impl I for T`.
            AstTypeId target;
            bool is_opaque; // `struct S;` in an extern block.
        } container;
        struct {
            AstTypeList payloads;
            AstId number; // After `=`.
        };
        AstNameList path;
    };
} AstItem;

typedef struct {
    FileId file;
    AstItemList items;
    LIST(Span) comments; // Every comment, in order.
    bool is_synthesised; // These items are added to the written ones of `file` (synthesis.h).
} AstFile;

typedef struct {
    Arena *arena;
    STABLE(AstNode) nodes;
    STABLE(AstType) types;
    STABLE(AstPattern) patterns;
    STABLE(AstItem) items;
    VEC(AstFile) files; // The library's first, and synthesised ones last.
    Map qualified;      // By AstId: see ast_qualified.

    // What the checker must know before it looks at any body.
    uint32_t closure_count;
    VEC(AstId) calls_of_calls; // Each `a.b(…, c(…))`.
    bool has_async_closure, names_debug_assert;
    bool has_effect_lists; // On a function type.
} Ast;

void ast_init(Ast *ast, Arena *arena);

// Zeroed, apart from its id.
static inline AstNode *ast_add_node(Ast *ast) {
    const AstId id = {ast->nodes.count};
    AstNode *node = STABLE_ADD(ast->arena, &ast->nodes);
    node->id = id;
    return node;
}

static inline const AstNode *ast_node(const Ast *ast, AstId id) {
    return STABLE_AT(&ast->nodes, id.index);
}

// Of an AST_NAME or an AST_MEMBER.
static inline AstTypeList ast_type_arguments(const AstNode *node) {
    return node->member.type_arguments ? *node->member.type_arguments : (AstTypeList){0};
}

// For an AST_MEMBER whose base names a dependency, the two as one AST_NAME (qualified_names.h). Otherwise absent.
static inline AstId ast_qualified(const Ast *ast, const AstNode *node) {
    return (AstId){ast->qualified.count != 0 && node->kind == AST_MEMBER ? map_get(&ast->qualified, node->id.index)
                                                                         : 0};
}

static inline const AstType *ast_type(const Ast *ast, AstTypeId id) {
    return STABLE_AT(&ast->types, id.index);
}

static inline const AstPattern *ast_pattern(const Ast *ast, AstPatternId id) {
    return STABLE_AT(&ast->patterns, id.index);
}

static inline const AstItem *ast_item(const Ast *ast, AstItemId id) {
    return STABLE_AT(&ast->items, id.index);
}

// Calls `visit` for each expression or statement directly inside `node`, in source order.
void ast_visit_children(const Ast *ast, const AstNode *node, void (*visit)(void *context, AstId child), void *context);

// The first of that name, or null.
const AstAttribute *ast_find_attribute(const Interner *interner, const AstItem *item, const char *name);

// The rest of the doc comment after a `Safety:` that starts a line (§27.4), or null.
const char *ast_safety_text(const Interner *interner, const AstItem *item);

#endif
