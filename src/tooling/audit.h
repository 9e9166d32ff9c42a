// The `audit` report: the places where a program's own files rely on something that the compiler does not check
// (spec/safety.md). It is read from their syntax.
#ifndef TOOLING_AUDIT_H
#define TOOLING_AUDIT_H

#include "diagnostics/diagnostics.h"
#include "support/buffer.h"
#include "syntax/ast.h"

// Name, and what the report calls it.
#define AUDIT_KINDS(X)                    \
    X(UNSAFE_BLOCK, "unsafe block")       \
    X(UNSAFE_FUNCTION, "unsafe function") \
    X(ALLOCATOR, "allocator")             \
    X(THREAD_SAFE, "thread-safe struct")  \
    X(STATIC_MUT, "static mut")           \
    X(HEADER, "header")                   \
    X(EXTERN_FUNCTION, "extern function") \
    X(EXTERN_MACRO, "extern macro")       \
    X(EXTERN_STATIC, "extern static")     \
    X(EXTERN_CONSTANT, "extern constant") \
    X(EXTERN_TYPE, "extern type")         \
    X(EXPORT, "export")                   \
    X(SECTION, "section")                 \
    X(LINKER_SYMBOL, "linker symbol")     \
    X(HOOK, "hook")                       \
    X(INTERRUPT, "interrupt handler")     \
    X(CALLBACK, "callback")

typedef enum {
#define X(name, text) AUDIT_##name,
    AUDIT_KINDS(X)
#undef X
        AUDIT_KIND_COUNT
} AuditKind;

typedef struct {
    AuditKind kind;
    Span span;
    const char *name;         // What it is, or for a block what it is in.
    const char *safety;       // The `Safety:` text on one line, or null.
    bool is_unchecked;        // An extern static that safe code may read, and whose type no header confirms.
    const char *trusted_mark; // An attribute that nothing checks and on which safe code relies, or null.
    VEC(const char *) claims; // What it asserts about C, such as `@effects(alloc)`.
} AuditFinding;

// Blank lines and comments are not counted.
typedef struct {
    FileId file;
    uint32_t lines, unsafe_lines;
} AuditedFile;

typedef struct {
    const SourceMap *sources;
    VEC(AuditFinding) findings; // In source order.
    VEC(AuditedFile) files;
} Audit;

// The tree has no syntax error.
Audit audit_program(Arena *arena, const Ast *ast, const Interner *interner, const SourceMap *sources);

// N0901 at each `unsafe` and trusted mark, and at each static of C's that is unchecked.
void audit_forbid_unsafe(const Audit *audit, Diagnostics *diagnostics);

// The reports of docs/audit.md.
void audit_write_text(Buffer *out, const Audit *audit);
void audit_write_json(Buffer *out, const Audit *audit);

#endif
