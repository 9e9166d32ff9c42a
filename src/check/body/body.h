// The body checker: AST expressions and statements to HIR, in one bidirectional pass (§5).
//
// check_expression gives a node of whatever type the expression has, a place if it is one; the expectation only guides
// literals and branches. coerce then converts it to what the context needs. After an error a node has TY(ERROR), which
// every rule accepts in silence. Checking order need not be evaluation order: an operand that takes its type from
// its neighbour is checked after it.
//
// This header has what every rule uses: the state of the body, new nodes, errors, locals, the dispatch over expressions
// and the implicit conversions. The rules are in the folders beside it, each with a header of its own name:
//
//   values/     names, literals, operators, casts, aggregates, optionals and results
//   places/     fields, elements, dereferences, mutability and borrowing
//   calls/      member lookup, inference of type arguments, and passing arguments
//   control/    statements, loops, branches and patterns
//   closures/   function values, closure literals and captures
//   constants/  constants, statics and their evaluation
//   interop/    calls to C, C's structs, and conditional compilation
//   tasks/      `await`, async literals and scopes
//   library/    boxes, collections and threads
#ifndef CHECK_BODY_BODY_H
#define CHECK_BODY_BODY_H

#include "check/checker.h"

typedef struct {
    bool has_break;
} Loop;

// A `?`.
typedef struct {
    Span span;
    HirLocalId failure; // The error of a `Result`. Absent for an optional.
    HirId exit;         // Its `return`.
} Propagation;

// The extra state that is needed while the body of a closure literal is checked.
typedef struct {
    Body *outer;
    HirBody *declared;            // That of the declared function around it all.
    Map stand_ins;                // A name, to the local that stands for the outer one.
    VEC(HirLocalId) outer_locals; // By the HirLocalId of a stand-in.
    bool runs_once, infers_result;
    bool is_typed_by_return;             // A block's first `return` may give its result type (§20.2, §38.2).
    VEC(Propagation) early_propagations; // Those before that `return`, whose own have no value yet.
} Closure;

typedef struct {
    DiagCode code;
    HirId place;
    Span construct;
} ChangedCopy;

typedef struct Evaluation Evaluation;
typedef struct TaskScope TaskScope;

struct Body {
    Checker *checker;
    Program *program;
    const Ast *ast;
    Arena *arena;
    HirBody *hir;
    Scope scope;
    const Function *function;     // Null in a constant expression.
    Closure *closure;             // Null outside a closure literal.
    VEC(HirLocalId) environments; // Of the closures made in the open blocks, which declare them as they close.
    VEC(HirLocalId) visible;      // The named locals in scope, oldest first.
    Loop *loop;                   // The innermost.
    const TaskScope *task_scope;  // Null outside the body of an `Async.scope`.
    Span task_call;             // The one call that may be of an async function: the operand of the innermost `await`.
    const AstNode *kept_result; // The one call whose `Result` its context asks for, whatever the package says (§17.7).
    VEC(ChangedCopy) changed_copies;
    bool in_unsafe, in_defer;
    bool is_initialiser;    // Of a static, or the body of a `@constant` function.
    Evaluation *evaluation; // While a static's initialiser is being evaluated.
    Span first_unsafe;
    bool is_poisoned; // It holds an error, perhaps one reported elsewhere.

    // Where C state may be made (§33.2).
    bool is_static_data;          // Anywhere: this is a static's initialiser, and what a literal leaves out is absent.
    const AstNode *boxed_literal; // This struct literal and those nested in it; what they leave out is zeroed.
    const AstNode *local_value;   // This call, if it is of C and initialises a local.
};

typedef struct {
    TypeId type;   // Absent when nothing is expected.
    bool is_exact; // The value will be coerced to `type`, so branches may be. Otherwise `type` is only a hint.
} Expectation;

#define NO_EXPECTATION ((Expectation){0})

static inline Expectation exactly(TypeId type) {
    return (Expectation){type, true};
}

static inline Expectation hinted(TypeId type) {
    return (Expectation){type, false};
}

// A type written before a dot or a brace. A generic one without its arguments is open: they are to be inferred.
typedef struct {
    TypeId type; // Absent when the expression names no type. When open, only its head means anything.
    bool is_open;
} TypeName;

// For a member whose base names a dependency.
bool is_base_a_local(const Body *body, const AstNode *member);

// `dependency.item` is given as one AST_NAME, unless a local hides the dependency at the place being checked.
static inline const AstNode *syntax(const Body *body, AstId id) {
    const AstNode *node = ast_node(body->ast, id);
    const AstId qualified = ast_qualified(body->ast, node);
    return PRESENT(qualified) && !is_base_a_local(body, node) ? ast_node(body->ast, qualified) : node;
}

// Valid until the next node is added.
static inline const HirNode *node_at(const Body *body, HirId id) {
    return hir_node(body->hir, id);
}

static inline TypeId type_of(const Body *body, HirId id) {
    return node_at(body, id)->type;
}

static inline Span span_of(const Body *body, HirId id) {
    return node_at(body, id)->span;
}

static inline const Type *shape(const Body *body, TypeId type) {
    return type_get(body->program, type);
}

static inline bool is_error(const Body *body, HirId id) {
    return shape(body, type_of(body, id))->has_error;
}

static inline bool diverges(const Body *body, HirId id) {
    return SAME(type_of(body, id), TY(NEVER));
}

// Whether the operand is an error or never completes. An operation on such an operand just gives the operand.
static inline bool is_valueless(const Body *body, HirId id) {
    return is_error(body, id) || diverges(body, id);
}

static inline const char *text_of(const Body *body, Symbol symbol) {
    return program_text(body->program, symbol);
}

static inline const char *name_of(const Body *body, TypeId type) {
    return type_name(body->program, type);
}

static inline bool is_named(const Body *body, Symbol symbol, const char *text) {
    return symbol_is(body->program->interner, symbol, text);
}

// Looking for a similar name takes time in proportion to the number of names, so it stops once there are more errors
// than anyone would read.
static inline bool wants_suggestions(const Body *body) {
    enum { ERRORS_WITH_SUGGESTIONS = 100 };
    return body->checker->diagnostics->error_count <= ERRORS_WITH_SUGGESTIONS;
}

// body.c: nodes, errors and locals.

void body_init(Body *body, Checker *checker, const Scope *scope, FunctionId function, Arena *arena);
HirId add_node(Body *body, const HirNode *node);
#define NODE(body, node_kind, node_type, node_span, ...) \
    add_node((body), &(HirNode){.kind = (node_kind), .type = (node_type), .span = (node_span), __VA_ARGS__})
HirId add_leaf(Body *body, HirKind kind, TypeId type, Span span);
HirId add_integer(Body *body, TypeId type, uint64_t value, Span span);
HirId add_local_use(Body *body, HirLocalId local, Span span);
HirList list_of(Body *body, HirId only);

HirId poison(Body *body, Span span);
Diagnostic *report(Body *body, DiagCode code, Span span, const char *format, ...) PRINTF_LIKE(4, 5);
HirId fail(Body *body, DiagCode code, Span span, const char *format, ...) PRINTF_LIKE(4, 5);
HirId fail_unbuilt(Body *body, Span span, const char *what);

HirLocalId find_local(const Body *body, Symbol name);
HirLocalId declare_local(Body *body, AstName name, TypeId type, HirLocalKind kind);
HirLocalId hidden_local(Body *body, TypeId type, HirLocalKind kind, Span span);
uint32_t open_scope(const Body *body);
void close_scope(Body *body, uint32_t opened);
HirLocalId find_this(const Body *body);

// Sets the root from a function's or a closure's block or expression.
void check_code(Body *body, AstId code);

// expression.c

HirId check_expression(Body *body, AstId id, Expectation expected);
HirId check_value(Body *body, AstId id, TypeId type);         // Coerced to `type`.
HirId check_untyped_value(Body *body, AstId id, TypeId hint); // Of its own type, which is not `void`.
HirId check_operand(Body *body, AstId id, TypeId hint);       // The same, read through a reference or a box.
void check_for_errors(Body *body, AstList expressions);       // Where their context is in error.
const AstNode *without_parentheses(const Body *body, AstId id);

// coerce.c

HirId coerce(Body *body, HirId value, TypeId type);
bool can_coerce(const Body *body, TypeId from, TypeId to);
HirId as_value(Body *body, HirId value); // A `borrow mut` place is reborrowed, not moved.
HirId require_value(Body *body, HirId value);
HirId wrap_in_some(Body *body, HirId value, TypeId optional);
HirId fail_mismatch(Body *body, HirId value, TypeId wanted);

// dyn.c

// Whether the types have the forms of a conversion to a reference or a box of a `dyn` (§37.2). make_dyn then converts
// the value, or says why it cannot.
bool converts_to_dyn(const Body *body, TypeId from, TypeId to);
HirId make_dyn(Body *body, HirId value, TypeId type);
bool require_fit_for_dyn(Body *body, TypeId concrete, TypeId dyn, Span span);

// What a value of type `given` is lent as, on its way to a reference to `dyn`: it is read through boxes as needed.
TypeId type_behind_dyn(const Body *body, TypeId given, TypeId dyn);

// indexing.c

typedef struct {
    TypeName owner;
    AstName name;
    bool is_of_value; // Otherwise it follows the name of a type.
    uint32_t argument_count;
} MemberUse;

void index_member(Body *body, MemberUse use);
void index_body(Body *body);

static inline void note_member(Body *body, MemberUse use) {
    if (body->checker->options.index)
        index_member(body, use);
}

#endif
