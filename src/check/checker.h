// What the declaration checker and the body checker share. Declarations are checked first, in phases, and call into
// the body checker only for constant expressions.
#ifndef CHECK_CHECKER_H
#define CHECK_CHECKER_H

#include "check/check.h"
#include "diagnostics/suggest.h"

typedef struct Declarations Declarations; // The declaration checker's own tables.
typedef struct Body Body;                 // A function body or constant expression being checked.

// What `embed` has read from one file.
typedef struct {
    Symbol bytes;
    bool is_utf8;
} EmbeddedData;

struct Checker {
    Program *program;
    const Ast *ast;
    Diagnostics *diagnostics;
    CheckOptions options;
    Declarations *declarations;
    VEC(HirLocalId) local_by_name; // By Symbol, for the one function body being checked: locals do not shadow (§2).
    uint32_t constant_depth;       // Constants whose values are being worked out.
    Map constant_body_positions;   // A `@constant` function, to its place in `constant_bodies` plus one.
    VEC(const HirBody *) constant_bodies;
    Map embedded_positions; // The Symbol of a file's real path, to its place in `embedded` plus one.
    VEC(EmbeddedData) embedded;
    Map task_calls; // The AstId of a call that may become a task, to its position among those plus one.
};

// A condition that holds wherever some code runs (§28.4), and the others that do.
typedef struct Assumption {
    BuildCondition condition;
    const struct Assumption *outer;
} Assumption;

// What names mean at one place in the source.
typedef struct {
    FileId file;
    const Package *package;
    GenericList generics;
    AstGenericList outer_regions, own_regions; // The syntax of the enclosing item's and the function's parameters.
    TypeId self;                               // Absent where `Self` names nothing.
    TypeAlias template_argument;               // In a struct that expands a template.
    const Body *body;                          // The enclosing function body, if any.
    const Assumption *assumed;
} Scope;

Scope scope_of_file(const Checker *checker, FileId file);
Scope scope_of_function(const Checker *checker, FunctionId function);
Scope scope_of_constant(const Checker *checker, ConstantId constant);

// Names.

typedef enum {
    ITEM_NONE,
    ITEM_ERROR, // Known, and either reported now or at its declaration: not built, or not in this profile.
    ITEM_FUNCTION,
    ITEM_CONSTANT,
    ITEM_CONST_PARAMETER, // `type` is the parameter.
    ITEM_STATIC,
    ITEM_ADT,
    ITEM_INTERFACE,
    ITEM_TYPE,      // A primitive type, StringView, a type parameter or `Self`.
    ITEM_SLICE,     // `Slice`
    ITEM_SLICE_MUT, // `SliceMut`
} ItemKind;

typedef struct {
    ItemKind kind;
    union {
        FunctionId function;
        ConstantId constant;
        StaticId static_id;
        AdtId adt;
        InterfaceId interface;
        TypeId type;
    };
} Item;

// Looks through the type parameters, the items of the scope's package, its file's imports, the libraries
// and the built-in types (§2). An item that may not be used here is reported (N0296, N0293, N0297, N0216); an unknown
// name is not.
Item lookup_item(Checker *checker, const Scope *scope, AstName name);

// The same, reporting nothing.
Item peek_item(const Checker *checker, const Scope *scope, Symbol name);

typedef enum { SUGGEST_VALUES, SUGGEST_TYPES, SUGGEST_ALL } SuggestedItems;
void suggest_items(const Checker *checker, const Scope *scope, SuggestedItems which, Suggester *suggester);

// Offers the members that the library has for types like `owner`, including those that were not parsed.
void suggest_library_members(const Checker *checker, const Scope *scope, TypeId owner, Suggester *suggester);

// Whether code in `viewer` can find something that `file` declares with this visibility. If that is private, it is
// found wherever an internal one would be, and check_visible then reports the use.
bool is_offered_to(const Checker *checker, const Package *viewer, FileId file, Visibility visibility);

// Whether member look-up in `viewer` skips the member. One that an interface gives has the interface's visibility.
bool is_hidden_member(const Checker *checker, const Package *viewer, const Member *member);

// Reports N0296 or N0312, unless something declared in `file` with this visibility may be named from `scope`.
// `what` is "item", "method" and so on.
void check_visible(Checker *checker, const Scope *scope, FileId file, Visibility visibility, const char *what,
                   AstName name);

// The same, except that a private field is N0296 in another package too.
void check_field_visible(Checker *checker, const Scope *scope, FileId file, Visibility visibility, AstName name);

// Reports N0310.
void report_unknown_package(Checker *checker, const Scope *scope, AstName name);

bool names_public_item(const Checker *checker, const Scope *scope, Symbol qualified);

// Adds help to the diagnostic of an unknown name, if a dependency has or is that name.
bool suggest_import(const Checker *checker, const Scope *scope, Diagnostic *diagnostic, Symbol name);

// Adds to CheckOptions.index, which is there.
void index_name(Checker *checker, const Scope *scope, Meaning meaning);

// Reports N0216: "<what> is not supported yet".
void report_unbuilt(Checker *checker, Span span, const char *what);

// Whether `--no-float` forbids the float type or literal written here, which is then reported.
bool refuses_floats(Checker *checker, const Scope *scope, Span span);

// The condition in the string of a `cfg`, which has no name after an error.
BuildCondition read_condition(Checker *checker, Symbol written, Span span);

// Types.

typedef enum {
    POSITION_PARAMETER,
    POSITION_RESULT, // May be `void` or `never`, and may name sources.
    POSITION_FIELD,
    POSITION_LOCAL, // Also the target of a cast.
    POSITION_CONSTANT,
    POSITION_STATIC,
    POSITION_ARGUMENT, // A type argument of a call; may be `void`.
} TypePosition;

// Reports whatever is wrong with the type as written there, unmet bounds included, and then gives TY(ERROR).
TypeId resolve_type(Checker *checker, const Scope *scope, AstTypeId syntax, TypePosition position);

// resolve_type for the argument of a parameter, which may be a const parameter.
TypeId resolve_argument_for(Checker *checker, const Scope *scope, AstTypeId syntax, GenericId parameter,
                            TypePosition position);

// The same for `name<arguments>` in an expression, where `item` is a type's and `name` is how it was written.
TypeId resolve_type_application(Checker *checker, const Scope *scope, Item item, AstName name, AstTypeList arguments,
                                Span span);

// Checks arguments against their parameters' bounds and reports the first that fails, as `code`.
bool check_bounds(Checker *checker, GenericList generics, TypeListId arguments, Span span, DiagCode code);

// Checks a type that inference or substitution made as resolve_type checks a written one: array elements and size,
// bounds and `void` in an ADT's arguments. A reference to a reference or a pointer to a scoped type is N0274.
bool check_made_type(Checker *checker, const Scope *scope, TypeId type, Span span);

// The same for a type that an expression spells out, so that a fault in it is no type argument's.
bool check_written_type(Checker *checker, const Scope *scope, TypeId type, Span span);

// `base.name`, or the error type after reporting that there is no such associated type.
TypeId resolve_projection(Checker *checker, TypeId base, AstName name);
bool has_associated_type(Checker *checker, TypeId base, Symbol name);

// Reports N0330.
Diagnostic *report_misplaced_dyn(Checker *checker, TypeId dyn, Span span);

// `I<A, B>`, for a message.
const char *bound_text(Program *program, Bound bound);

// Reports N0268, unless `type` implements the interface.
bool require_bound(Checker *checker, TypeId type, Bound bound, Span span);

// SystemHeap, for a box that names no allocator. The error type after reporting that the profile has none.
TypeId default_allocator(Checker *checker, const Scope *scope, Span span);

// Reports a member that lib/std adds to a type of lib/core, in a freestanding program.
void check_in_profile(Checker *checker, const Scope *scope, const Declaration *member, AstName name);

// Reports a function or closure type whose result is scoped and has no one parameter to borrow from (§36.1).
bool check_result_source(Checker *checker, TypeId type, Span span);

// Constants: the body checker's.

// Resolves the constant's type and works out its value, unless that is done. `use` is blamed for a cycle (N0218).
const Constant *check_constant(Checker *checker, ConstantId constant, Span use);

// The argument of a const parameter of the type (§20.5): a TYPE_VALUE, another such parameter, or the error type.
TypeId check_const_argument(Checker *checker, const Scope *scope, AstTypeId written, TypeId type);

// The same for an array length (§16.1).
TypeId check_array_length(Checker *checker, const Scope *scope, AstId length);

// A StringView or a Slice<u8>.
bool type_is_constant_text(Program *program, TypeId type);

// The value of a static's initialiser (§39.4), or null after an error. Every static has its type by now.
const Value *check_initialiser(Checker *checker, const Scope *scope, AstId expression, TypeId type);

// Signatures.

// Works out Function.flows from a resolved signature (§25.6) and reports a result without valid sources (N0245).
// An interface's methods come before the impls' whose flows they narrow (§21.1).
void check_flows(Checker *checker, FunctionId function);

// Whether the function's doc comment has a line that starts with `Safety:` (§27.4). A drop block may have one too.
bool has_safety_comment(const Checker *checker, FunctionId function);

// Patterns.

typedef struct {
    Diagnostic *diagnostic; // Null if the arms cover every value.
    const char *pattern;    // Of a value that they miss.
} Gap;

// Reports arms and alternatives that can never match (N0257), and values that no arm matches (N0256, at `span`).
// The patterns have no errors.
Gap check_coverage(Checker *checker, const HirBody *body, TypeId scrutinee, HirArmList arms, Span span);

// Adds a note at the field that keeps the type from being Send or Share, if one does, and gives the diagnostic.
Diagnostic *note_sharing_fault(Checker *checker, TypeId type, Marker marker, Diagnostic *diagnostic);

#endif
