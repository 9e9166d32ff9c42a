// AST to Program and HIR: names, types, constants, patterns, attributes and C declarations.
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "check/index.h"
#include "diagnostics/diagnostics.h"
#include "hir/hir.h"
#include "syntax/library_selection.h"

typedef struct {
    bool no_float;
    bool calls_main;                 // Something does, although the profile is freestanding.
    bool has_kernel, runs_on_host;   // Either way, something else defines the hooks.
    bool has_no_files;               // The sources are only texts, so they embed nothing.
    bool describes_module;           // `@module` and its kin have a meaning.
    const LibrarySelection *library; // Null if all of the library was parsed.
    NameIndex *index;                // Null unless an editor asks.
} CheckOptions;

typedef struct Checker Checker;

// Fills `program` with every declaration of `ast`, which has the libraries' files first, and no syntax error unless
// an index is asked for. The checker lives in the program's arena.
Checker *check_declarations(Program *program, const Ast *ast, Diagnostics *diagnostics, CheckOptions options);

// Checks the body of a FUNCTION_DEFINED, in any order and at most once. Null when the body, or something it relies on,
// has an error. The result and everything used to make it are in `arena`, except that the body of a `@constant`
// function is kept, and may be asked for again.
const HirBody *check_body(Checker *checker, FunctionId function, Arena *arena);

// Whether only the library may write the attribute of that name.
bool check_is_library_attribute(const char *name);

// Whether no item of a program may have the name (§2).
bool check_is_reserved_name(const char *name);

// Why no attribute can import the C name (§28.2), as in "is reserved for …". Null if one can.
const char *check_c_name_fault(const char *name);

// Whether `@header` takes the path.
bool check_is_header_path(const char *path);

#endif
