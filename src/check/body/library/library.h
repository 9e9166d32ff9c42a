// The rules for the library's boxes, collections, threads and templates that their signatures cannot express.
// The library marks the types, functions and fields concerned with attributes, which spec/library.md lists.
#ifndef CHECK_BODY_LIBRARY_LIBRARY_H
#define CHECK_BODY_LIBRARY_LIBRARY_H

#include "check/body/body.h"
#include "check/body/calls/calls.h"

static inline bool is_name_of(const Body *body, Symbol name, FunctionId function) {
    return SAME(name, program_function(body->program, function)->declaration.name);
}

// boxes.c

// Dereferences `value` if it is a reference, and then opens every box around what is left.
HirId read_through(Body *body, HirId value);

// Whether `owner` is a box of `contents`, directly or through nested boxes.
bool boxes_hold(const Body *body, TypeId owner, TypeId contents);

// The contents of a box, as one step of converting it to `wanted`. That consumes the box unless `wanted` is Copy
// (§18.3).
HirId unbox(Body *body, HirId box, TypeId wanted);

// Prepares a value for a place where `reference` is expected. A box of the referent becomes its contents, and a
// reference to such a box is reborrowed as a reference to them. Any other value is returned as it is.
HirId offer_contents(Body *body, HirId value, TypeId reference, BorrowPhase phase);

// The type that inference should match with `declared`: `actual`, or its contents if it is a box that cannot match.
TypeId type_matched_with(Body *body, TypeId declared, TypeId actual);

// `createIn`, or else `create`.
Symbol box_constructor_name(const Body *body, bool takes_allocator);

// The type to expect of `call` in `call?` or `call!` (§17). For `let v: Vector<u8> = Vector.withCapacity(8)?` it is a
// `Result` of `Vector<u8>`, from which the call takes its type arguments. Absent unless a collection or thread is made.
// The first argument of the call if `is_given`, and else the default allocator.
HirId check_allocator(Body *body, const AstNode *call, bool is_given);

TypeId hint_for_unwrapped(Body *body, const AstNode *operation, Expectation expected);

// Checks `Box.name(…)`. Absent if the ordinary rules for a call apply, for which `*owner` may have been completed.
HirId check_box_function(Body *body, TypeName *owner, const AstNode *call, Expectation expected);

// collections.c

// `Slice<T>` for a vector and `StringView` for a string, also behind a reference or in a box. Absent for other types.
TypeId viewed_type(Body *body, TypeId type);

// The `[T]` place of a vector, or the `str` of a string. Absent for any other value.
HirId collection_elements(Body *body, HirId owner);

// Borrows a vector or a string as its view.
HirId lend_collection(Body *body, HirId value, bool is_mutable, BorrowPhase phase);

// The place `vector[index]` of a stable vector (§24.2).
HirId stable_element(Body *body, HirId vector, HirId index, Span span);

// `owner.name` as a call of a `@property` method. Absent if there is no such property.
HirId read_property(Body *body, HirId owner, AstName name, Span span);

// What `receiver.method(…)` is really called on: a field, for a `@forwarded` method, and otherwise the receiver.
HirId receiving_part(Body *body, HirId receiver, AstName method);

// Gives `Name.function(…)` the type arguments of the expected collection. Without one, `owner` stays open, and they
// are inferred from the call's arguments.
TypeName complete_collection(Body *body, TypeName owner, const AstNode *callee, Expectation expected);

// secrets.c

// Checks `Secret.wipe(…)`. Absent for any other call of a function of `owner`.
HirId check_wipe(Body *body, TypeName owner, const AstNode *call);

// text_views.c

// Whether `type` is what the library's `conversion` makes of text. The function may be absent.
bool is_view_made_by(const Body *body, TypeId type, FunctionId conversion);

// A `StringView` or a `String`, lent, as the argument of `conversion`. Any other value is returned as it is.
HirId convert_text(Body *body, HirId value, FunctionId conversion);

bool is_byte_view(const Body *body, TypeId type);

// The `Slice<u8>` in a `ByteStringView`, as a place. Any other value is returned as it is.
HirId bytes_of_view(Body *body, HirId value);

// A string literal as its bytes, if it is for a needle of `callee`, a search of bytes (§16.6).
HirId literal_as_needle(Body *body, HirId value, TypeId parameter, const Function *callee);

// threads.c

// Whether a value may be used on a thread that ends before the value's loans do (§38.6).
bool may_be_lent_across(Program *program, TypeId type, bool is_exclusive);

// Holds the function or closure that `callee` runs on such a thread to that rule.
HirId require_fit_for_thread(Body *body, HirId value, AstId written, const Function *callee);

// Refuses a literal without `move` as the body of a thread.
HirId fail_borrowing_body(Body *body, const AstNode *literal);

// Checks `Thread.name(…)`. Absent if the ordinary rules for a call apply, for which `*owner` may have been completed.
HirId check_thread_function(Body *body, TypeName *owner, const AstNode *call, Expectation expected);

// templates.c

// Before and after the arguments of a `@takesTemplate` method are checked. The first keeps N0400 off the template.
void prepare_template(Body *body, const Function *callee, Slot *slots);
void check_template(Body *body, const Function *callee, const Slot *slots);

#endif
