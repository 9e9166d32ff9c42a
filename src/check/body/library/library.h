// The rules for the library's boxes, collections and threads that their signatures cannot express.
// The library marks the types, functions and fields concerned with attributes, which spec/library.md lists.
#ifndef CHECK_BODY_LIBRARY_LIBRARY_H
#define CHECK_BODY_LIBRARY_LIBRARY_H

#include "check/body/body.h"

static inline bool is_name_of(const Body *body, Symbol name, FunctionId function) {
    return SAME(name, program_function(body->program, function)->declaration.name);
}

// boxes.c

HirId read_through(Body *body, HirId value);                      // through_reference, and then through every box.
bool boxes_hold(const Body *body, TypeId owner, TypeId contents); // In one box, or in several nested.
HirId unbox(Body *body, HirId box, TypeId wanted);                // Its contents, on the way to a value (§18.3).

// Where `reference` is wanted, the contents of a box, or a reborrow of those of a borrowed box. Else the value itself.
HirId offer_contents(Body *body, HirId value, TypeId reference, BorrowPhase phase);

// What inference matches `declared` with: a box stands for its contents unless it can be what is declared.
TypeId type_matched_with(Body *body, TypeId declared, TypeId actual);

Symbol box_constructor_name(const Body *body, bool takes_allocator); // `createIn`, or else `create`.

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

// threads.c

// A call of a function of `Thread`. Absent if it is left to the ordinary rules, for which `owner` may be completed.
HirId check_thread_function(Body *body, TypeName *owner, const AstNode *call, Expectation expected);

#endif
