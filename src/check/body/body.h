// The body checker: AST expressions and statements to HIR, in one bidirectional pass (§5).
//
// check_expression gives a node of whatever type the expression has, a place if it is one; the expectation only guides
// literals and branches. coerce then converts it to what the context needs. After an error a node has TY(ERROR), which
// every rule accepts in silence. Checking order need not be evaluation order: an operand that takes its type from
// its neighbour is checked after it.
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

// What the body of a closure literal has besides.
typedef struct {
    Body *outer;
    HirBody *declared;            // That of the declared function around it all.
    Map stand_ins;                // A name, to the local that stands for the outer one.
    VEC(HirLocalId) outer_locals; // By the HirLocalId of a stand-in.
    bool infers_result;
    bool runs_once;                      // So a block's first `return` may give its result type (§38.2).
    VEC(Propagation) early_propagations; // Those before that `return`, whose own have no value yet.
} Closure;

typedef struct {
    DiagCode code;
    HirId place;
    Span construct;
} ChangedCopy;

typedef struct Evaluation Evaluation;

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
    VEC(ChangedCopy) changed_copies;
    bool in_unsafe, in_defer;
    bool is_initialiser;    // Of a static, or the body of a `@constant` function.
    Evaluation *evaluation; // While a static's initialiser is being evaluated.
    Span first_unsafe;
    bool is_poisoned; // It holds an error, perhaps one reported elsewhere.

    // Where C state may be made (§33.2).
    bool is_static_data;          // Anywhere: this is a static's initialiser, and what a literal leaves out is absent.
    const AstNode *boxed_literal; // This struct literal and those nested in it; what they leave out is zeroed.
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

static inline const AstNode *syntax(const Body *body, AstId id) {
    return ast_node(body->ast, id);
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

// An operand that has no value to look at. Whatever is applied to it is that operand again.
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

// Looking for a similar name costs as much as there are names, so it stops where nobody is still reading.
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

// literals.c

// How much an expression's type depends on its context. Of several that must agree, the lowest is checked first.
typedef enum {
    OWN_TYPE,
    FLEXIBLE,      // Unsuffixed literals and operators on them (§5).
    NEEDS_CONTEXT, // `null`, `Ok(…)`, `Err(…)`, `[]`.
} Dependence;

Dependence dependence_of(const Body *body, AstId id);
bool is_literal_arithmetic(const Body *body, AstId id);

// What a value must be to meet the expectation once it is wrapped in `Some` as often as needed.
TypeId expected_payload(const Body *body, Expectation expected);

// The `T` of an expected `Result<T, E>`; absent otherwise.
static inline TypeId expected_success(const Body *body, Expectation expected) {
    const TypeId result = expected_payload(body, expected);
    return PRESENT(result) && type_is_result(body->program, result) ? type_argument(body->program, result, 0) : NO_TYPE;
}

HirId check_integer_literal(Body *body, const AstNode *literal, bool is_negated, Span span, Expectation expected);
HirId check_string_literal(Body *body, const AstNode *literal);

// names.c

// A type written before a dot or a brace. A generic one without its arguments is open: they are to be inferred.
typedef struct {
    TypeId type; // Absent when the expression names no type. When open, only its head means anything.
    bool is_open;
} TypeName;

HirId check_name(Body *body, const AstNode *name, Expectation expected);
HirId check_this(Body *body, Span span);
HirId use_constant(Body *body, ConstantId constant, Span span);
HirId fail_unknown_name(Body *body, AstName name);
TypeName type_named_by(Body *body, AstId id);
TypeName resolve_type_name(Body *body, AstName name, AstTypeList arguments, Span span);
TypeName resolve_type_path(Body *body, AstNameList path, AstTypeList arguments, Span span);
bool names_builtin(const Body *body, const AstNode *callee, const char *name);

// coerce.c

HirId coerce(Body *body, HirId value, TypeId type);
bool can_coerce(const Body *body, TypeId from, TypeId to);
HirId as_value(Body *body, HirId value); // A `borrow mut` place is reborrowed, not moved.
HirId require_value(Body *body, HirId value);
HirId wrap_in_some(Body *body, HirId value, TypeId optional);
HirId fail_mismatch(Body *body, HirId value, TypeId wanted);

// places.c

HirId deref(Body *body, HirId reference);
HirId through_reference(Body *body, HirId value); // The referent of a thin reference; anything else unchanged.
HirId elements_of(Body *body, HirId value);       // The array, `[T]` or `str` it is or refers to; none otherwise.
HirId check_field(Body *body, const AstNode *member);
HirId select_field(Body *body, HirId base, AstName name, Span span);
HirId check_index(Body *body, const AstNode *index);
HirId check_slice(Body *body, const AstNode *slice);
HirId check_deref(Body *body, const AstNode *operation);
HirId check_move(Body *body, const AstNode *operation);
bool is_rooted_place(const Body *body, HirId id); // Not a temporary or a part of one.

// boxes.c

HirId read_through(Body *body, HirId value);                      // through_reference, and then through every box.
bool boxes_hold(const Body *body, TypeId owner, TypeId contents); // In one box, or in several nested.
HirId unbox(Body *body, HirId box, TypeId wanted);                // Its contents, on the way to a value (§18.3).

// Where `reference` is wanted, the contents of a box, or a reborrow of those of a borrowed box. Else the value itself.
HirId offer_contents(Body *body, HirId value, TypeId reference, BorrowPhase phase);

// What inference matches `declared` with: a box stands for its contents unless it can be what is declared.
TypeId type_matched_with(Body *body, TypeId declared, TypeId actual);

TypeId hint_for_unwrapped(Body *body, const AstNode *operation, Expectation expected); // §17.4

// None when the call is an ordinary one, of a function of `*owner`.
HirId check_box_function(Body *body, TypeName *owner, const AstNode *call, Expectation expected);

// collections.c

TypeId viewed_type(Body *body, TypeId type);        // The shared view of a vector or a string, also if lent or boxed.
HirId collection_elements(Body *body, HirId owner); // The `[T]` or `str` of one; none for any other value.
HirId lend_collection(Body *body, HirId value, bool is_mutable, BorrowPhase phase); // As a view.
HirId stable_element(Body *body, HirId vector, HirId index, Span span);             // §24.2
HirId read_property(Body *body, HirId owner, AstName name, Span span);              // None if it has no such thing.
HirId receiving_part(Body *body, HirId receiver, AstName method);                   // Usually all of it.

// The instance that `Name.function(…)` means for a collection. It stays open if the arguments are to decide.
TypeName complete_collection(Body *body, TypeName owner, const AstNode *callee, Expectation expected);

// dyn.c

// Whether the types have the forms of a conversion to a reference or a box of a `dyn` (§37.2). make_dyn then converts
// the value, or says why it cannot.
bool converts_to_dyn(const Body *body, TypeId from, TypeId to);
HirId make_dyn(Body *body, HirId value, TypeId type);
bool require_fit_for_dyn(Body *body, TypeId concrete, TypeId dyn, Span span);

// What a value of type `given` is lent as, on its way to a reference to `dyn`: it is read through boxes as needed.
TypeId type_behind_dyn(const Body *body, TypeId given, TypeId dyn);

// borrows.c

bool is_mutable_place(const Body *body, HirId place);

// A fix that puts `marker` before the place, and makes its `let` a `var` if that is needed. None if it cannot be lent.
void offer_mutable_loan(const Body *body, Diagnostic *diagnostic, HirId place, const char *marker);
bool require_mutable(Body *body, HirId place, DiagCode code);
HirId lend(Body *body, HirId place, bool is_mutable, BorrowPhase phase, Span span);
HirId lend_slice_mutably(Body *body, HirId slice, BorrowPhase phase);
HirId check_borrow(Body *body, const AstNode *operation);
HirId fail_not_a_place(Body *body, HirId value, const char *verb);

// operators.c

HirId check_unary(Body *body, const AstNode *operation, Expectation expected);
HirId check_binary(Body *body, AstId id, Expectation expected);
HirId check_shift_amount(Body *body, AstId id);
bool require_arithmetic(Body *body, Operator op, Span span, TypeId left, TypeId right);
void check_operand_pair(Body *body, AstId left_syntax, AstId right_syntax, TypeId hint, HirId pair[2]);
HirId fail_operands(Body *body, Operator op, Span span, TypeId left, TypeId right);
HirId add_binary(Body *body, Operator op, HirId left, HirId right, Span span);
HirId add_not(Body *body, HirId operand, Span span);

// equality.c, casts.c

HirId check_equality(Body *body, const AstNode *comparison);
HirId check_cast(Body *body, const AstNode *cast);
HirId check_conversion(Body *body, const AstNode *call); // `truncate` or `round`.
HirId fail_conversion_target(Body *body, AstName name);

// floats.c

bool has_float_suffix(const Body *body, const AstNode *literal);
HirId check_float_literal(Body *body, const AstNode *literal, Expectation expected);

// Refuses flexible integer literals where `wanted` is a float, and flexible floats where it is an integer (§35.2).
HirId require_kind_of_number(Body *body, HirId value, AstId written, TypeId wanted);

// `as` from or to a float, `round`, and `truncate` from a float to an integer.
HirId check_float_cast(Body *body, HirId operand, TypeId type, Span span);
HirId add_rounding(Body *body, HirId operand, TypeId type, Span span);
HirId add_float_truncation(Body *body, HirId operand, TypeId type, Span span);

// inference.c

// The type arguments of one call or literal, as far as they are known.
typedef struct {
    GenericList generics;
    TypeId *bindings;       // By Generic.position.
    const Function *callee; // Null for a literal, whose values are converted as initialisers and not as arguments.
} Inference;

// A value and the declared type of the parameter, field or payload that it is for.
typedef struct {
    AstId syntax;
    TypeId declared;
    HirId value;
} Slot;

Inference start_inference(Body *body, GenericList generics, const Function *callee);
bool is_determined(const Body *body, const Inference *inference, TypeId declared);
TypeId instantiate(Body *body, const Inference *inference, TypeId declared);

// Checks every slot and binds what it can. False after an error.
bool check_slots(Body *body, Inference *inference, Slot *slots, uint32_t count);

// Reports a parameter that is still unknown (N0265) or a bound that fails.
bool finish_inference(Body *body, Inference *inference, const char *what, Span span, TypeListId *arguments);

// arguments.c

Expectation argument_expectation(const Body *body, TypeId parameter);
// `callee` is null in a call through a value.
HirId pass_argument(Body *body, HirId value, const AstNode *written, TypeId parameter, const Function *callee);
HirId pass_receiver(Body *body, HirId receiver, const Function *method, TypeId parameter);
HirId lend_payload(Body *body, HirId optional, bool is_mutable);

// members.c

typedef struct {
    FunctionId function;
    Inference inference; // With what the type it was found on determines.
} FoundFunction;

// False when there is none; nothing is reported but an ambiguity, which gives true and no function.
bool find_function(Body *body, TypeName owner, AstName name, uint32_t argument_count, FoundFunction *found);
ConstantId find_associated_constant(Body *body, TypeId owner, AstName name);
HirId fail_no_function(Body *body, TypeId owner, AstName name);
HirId fail_no_field(Body *body, TypeId owner, AstName name);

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

// calls.c

HirId check_call(Body *body, const AstNode *call, Expectation expected);
HirId call_method(Body *body, HirId receiver, AstName name, AstTypeList type_arguments, AstList arguments, Span span);
HirId add_call(Body *body, FunctionId function, TypeListId type_arguments, HirList arguments, Span span);
HirId fail_argument_count(Body *body, const char *what, uint32_t wanted, AstList arguments, Span span);

// The instance that a function's name and written type arguments mean without a call. False after an error.
bool name_instance_of(Body *body, FunctionId function, const AstNode *name, TypeListId *arguments);

// assertions.c

HirId check_assert(Body *body, const AstNode *call);
HirId check_debug_assert(Body *body, const AstNode *call);

// stale_copies.c

// `construct` changes a copy of `place`. Once the body is checked, a read of the variable after it is warned of.
void note_changed_copy(Body *body, DiagCode code, HirId place, Span construct);
void warn_of_changed_copies(Body *body);

// function_values.c

TypeId type_of_instance(Body *body, Callee callee, FunctionForm form, Effects effects);
HirId check_function_name(Body *body, FunctionId function, const AstNode *name, Expectation expected);

// Reports a call or a value of a `@test` function.
bool reject_test(Body *body, const Function *function, Span span);
bool is_callable(const Body *body, TypeId type); // Once it is read through references and boxes.
HirId call_value(Body *body, HirId called, AstList arguments, Span span);

// `f.isNull()`, or a call through a field. None if `receiver.name(…)` is neither.
HirId call_function_member(Body *body, HirId receiver, AstName name, AstList arguments, Span span);

// Whether both are called alike. convert_function then converts the value, or says why it cannot.
bool have_one_signature(const Body *body, TypeId from, TypeId to);
HirId convert_function(Body *body, HirId value, TypeId type);

// closures.c

// What the context knows of a closure literal's type. Absent types are unknown.
typedef struct {
    TypeId type; // The function or closure type that is wanted, for its form and effects.
    TypeList parameters;
    TypeId result;
} ClosureHint;

ClosureHint closure_hint(const Body *body, TypeId expected);
HirId check_closure(Body *body, const AstNode *literal, ClosureHint hint);
HirId make_adapter(Body *body, HirId function, TypeId closure_type);

// The function of a literal, with its body checked and its captures still to be added. False after an error.
bool check_closure_code(Body *inner, Closure *closure, const AstNode *literal, ClosureHint hint);
void finish_closure_code(Body *inner, const Parameter *captures, uint32_t count);
Callee closure_callee(const Body *inner);
void infer_closure_result(Body *inner, TypeId result);

// Starts a block with the environments made since there were `opened`.
void declare_environments(Body *body, HirList *statements, uint32_t opened);
HirId fail_untyped_return(Body *body, Span span);

// move_closures.c

// These give the struct of the captures. The first is for a box of `dyn`, and the second for `parameter`, which has the
// library's `RunsOnce` bound with `result` as its argument, if that is known.
HirId check_boxed_closure(Body *body, const AstNode *literal, TypeId dyn);
HirId check_run_once_closure(Body *body, const AstNode *literal, const Generic *parameter, TypeId result);
HirId fail_misplaced_move(Body *body, const AstNode *literal);

// captures.c

HirId root_of_place(const Body *body, HirId place);   // What is left without its projections.
HirLocalId root_local(const Body *body, HirId place); // None if that is no local.

// The place that the node itself assigns to or lends mutably, or none.
HirId changed_place(const HirBody *hir, const HirNode *node);

// `local` has that name in this body or one around it. Gives it, or what stands for it here.
HirLocalId reach_local(const Body *body, HirLocalId local, Symbol name);

// Once a closure's body is checked: fills in HirBody.captures, and gives the loans that the outer body makes for them.
HirList lend_captures(Body *body, Span span);

// The same for a `move` literal, whose captures are whole variables.
typedef struct {
    HirId place; // In the outer body.
    bool is_changed;
} OwnedCapture;
typedef VEC(OwnedCapture) OwnedCaptures;

OwnedCaptures take_captures(Body *body);

// aggregates.c

HirId check_struct_literal(Body *body, const AstNode *literal, Expectation expected);
HirId check_variant(Body *body, TypeName owner, uint32_t variant, AstList payloads, Span span, Expectation expected);
HirId check_array_literal(Body *body, const AstNode *literal, Expectation expected);
HirId check_repeat(Body *body, const AstNode *literal, Expectation expected);
HirId check_type_member(Body *body, TypeName owner, const AstNode *member, Expectation expected);

// Finds a field that a literal or a pattern names, and marks it in `seen`. False after an error.
bool claim_field(Body *body, TypeId owner, AstName name, bool *seen, uint32_t *index);
void report_missing_fields(Body *body, TypeId owner, const bool *seen, Span span);

// configured.c

// Reports a use of `name` where its condition is not known to hold.
void require_condition(Body *body, BuildCondition condition, Symbol name, Span span);

// Reports a field that is not visible here, or not in every build that has this code.
void check_field_access(Body *body, const Adt *adt, uint32_t index, AstName name);

bool is_configured_block(const Body *body, const AstNode *branch);
HirId check_configured_block(Body *body, const AstNode *branch);
HirId fail_misplaced_cfg(Body *body, Span span);

// Makes the checked body one side of a test, and a call of the function's stand-in the other.
void join_stand_in(Body *body);

// c_calls.c

HirId check_further_argument(Body *body, AstId id);
HirId check_caller_address(Body *body, const AstNode *call);
HirId check_c_string(Body *body, const AstNode *literal);

// c_state.c

// `value`, unless it holds C state that is somewhere already.
HirId require_movable(Body *body, HirId value);

// False after reporting that the call would give C state by value. A result that is not known yet passes.
bool check_c_state_result(Body *body, const Inference *inference, Span span);

// The copy that C makes of an imported struct that is passed by value.
HirId copy_for_c(Body *body, HirId place, TypeId parameter);

// The value that a C local starts with.
HirId start_c_local(Body *body, TypeId type, Span span);

// False after reporting that this HIR_BORROW or HIR_SLICE is of something that C keeps to itself.
bool require_lendable(Body *body, const HirNode *loan);

// Before the values of a struct literal are checked: whether it may stand here and name the fields that it does, which
// are `seen`. Those that it may leave out are marked too.
bool admit_c_state_literal(Body *body, const AstNode *literal, TypeId type, bool *seen);

// Gives a boxed literal the zeros for what it leaves out.
void fill_c_state_literal(Body *body, HirNode *literal);

HirId check_offset_of(Body *body, const AstNode *call);

// fallible.c

HirId check_null(Body *body, Span span, Expectation expected);
HirId check_some(Body *body, const AstNode *call, Expectation expected);
HirId check_result_value(Body *body, const AstNode *call, uint32_t variant, Expectation expected);
HirId check_unwrap(Body *body, const AstNode *operation, Expectation expected);
HirId check_try(Body *body, const AstNode *operation, Expectation expected);
// Once a closure's result type is known.
void finish_early_propagations(Body *body);
HirId check_fallback(Body *body, const AstNode *operation);

// branches.c

HirId check_condition(Body *body, AstId id); // Its bindings stay in the current scope.
HirId check_logical(Body *body, AstId id);   // `&&`, `||` or `is` outside a condition.
HirId check_branch_value(Body *body, AstId id, Expectation expected);
HirId check_branch(Body *body, AstId id, Expectation expected);
HirId check_if(Body *body, const AstNode *branch, bool is_statement, Expectation expected);
HirId check_match(Body *body, const AstNode *match, bool is_statement, Expectation expected);
HirId check_let_pattern(Body *body, const AstNode *statement);

// patterns.c

typedef enum {
    ACCESS_OWNED,   // Bindings copy or move.
    ACCESS_SHARED,  // Bindings refer.
    ACCESS_MUTABLE, // Bindings refer, mutably.
    ACCESS_ELEMENT, // Of a slice: bindings copy what is Copy and refer to the rest.
    ACCESS_COPY,    // Of an array held by value: bindings only copy.
} Access;

typedef struct {
    HirId place;
    TypeId type;
    Access access;
} Scrutinee;

Scrutinee check_scrutinee(Body *body, AstId id);

// Declares the pattern's names in the current scope. Sets `*is_valid` to false if the pattern has an error.
HirPatternId check_pattern(Body *body, AstPatternId id, const Scrutinee *scrutinee, bool *is_valid);

// statements.c, loops.c

HirId check_statement(Body *body, AstId id);
HirId check_block(Body *body, AstId id, Expectation expected);
HirId check_unsafe(Body *body, const AstNode *block, bool is_statement, Expectation expected);
HirId add_block(Body *body, HirId statement);
HirId add_discard(Body *body, HirId operand, Span span); // `let _ = operand;`
HirId check_while(Body *body, const AstNode *loop);
HirId check_loop(Body *body, const AstNode *loop);
HirId check_for(Body *body, const AstNode *loop);
HirId check_loop_exit(Body *body, const AstNode *exit);
HirId fail_in_defer(Body *body, Span span, const char *what);
void check_var_type(Body *body, AstName name, TypeId type);

// instance_values.c

// What only an instance knows: a const parameter, and `owner.name` for a type parameter. The second may be absent.
HirId use_const_parameter(Body *body, TypeId parameter, Span span);
HirId use_interface_constant(Body *body, TypeId owner, AstName name, Span span);
bool reads_const_parameter(const Body *body, HirId value);

// constants.c

HirId fail_arithmetic(Body *body, Operator op, TypeId type, uint64_t left, uint64_t right, Span span);
Value *new_value(Body *body, ValueKind kind, TypeId type, uint32_t element_count);
const Value *evaluate(Body *body, HirId id); // Null after an error.
const Value *evaluate_constant_form(Body *body, const HirNode *node);

static inline DiagCode not_constant_code(const Body *body) {
    return body->is_initialiser ? DIAG_BAD_INITIALISER : DIAG_NOT_CONSTANT;
}

// statics.c

HirId use_static(Body *body, StaticId id, const AstNode *name);
bool names_c_value(const Body *body, Symbol name); // A `const NAME: T;`.
bool names_here(const Body *body, const AstNode *node);
HirId check_here(Body *body, Span span, Expectation expected);
HirId check_table(Body *body, const AstNode *literal, Expectation expected);
bool reject_run_time_call(Body *body, const Function *callee, Span span);

// Gives a byte array's slot the value of a string literal. False after an error.
bool prepare_imported_literal(Body *body, const Adt *adt, const HirNode *literal, Slot *slots);

// initialiser_forms.c

bool require_initialiser(Body *body, HirId value); // Reports N0338 otherwise.
bool is_repeatable(Body *body, HirId value);       // Though it is not Copy (§16.2).
HirId returned_value(const HirBody *hir);          // None unless returning it is all that the function does.
void check_constant_function(Body *body);

// initialisers.c

const Value *evaluate_initialiser(Body *body, HirId id);
const Value *evaluate_initialiser_form(Body *body, const HirNode *node);

// Within a `@constant` function, that function's node with the types and the span of the call.
HirNode node_to_evaluate(Body *body, HirId id);

// threads.c

// A call of a function of `Thread`. Absent if it is left to the ordinary rules, for which `owner` may be completed.
HirId check_thread_function(Body *body, TypeName *owner, const AstNode *call, Expectation expected);

#endif
