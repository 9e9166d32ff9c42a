// Places, which are expressions that name storage: their parts, which of them may change, and borrowing them.
#ifndef CHECK_BODY_PLACES_PLACES_H
#define CHECK_BODY_PLACES_PLACES_H

#include "check/body/body.h"

// places.c

HirId deref(Body *body, HirId reference);
HirId through_reference(Body *body, HirId value); // The referent of a thin reference; anything else unchanged.
HirId elements_of(Body *body, HirId value);       // The array, `[T]` or `str` it is or refers to; none otherwise.
HirId check_field(Body *body, const AstNode *member);
HirId select_field(Body *body, HirId base, AstName name, Span span);
HirId check_index(Body *body, const AstNode *index, Expectation expected);
HirId check_slice(Body *body, const AstNode *slice, Expectation expected);
HirId check_deref(Body *body, const AstNode *operation);
HirId check_move(Body *body, const AstNode *operation);
bool is_rooted_place(const Body *body, HirId id); // Not a temporary or a part of one.

// borrows.c

bool is_mutable_place(const Body *body, HirId place);
bool is_behind_shared_reference(const Body *body, HirId place); // So not even a `borrow mut` in it can write.

// Attaches a fix that puts `marker` before the place, and makes its `let` a `var` if that is needed. It attaches none
// if the place cannot be borrowed mutably.
void offer_mutable_loan(const Body *body, Diagnostic *diagnostic, HirId place, const char *marker);
bool require_mutable(Body *body, HirId place, DiagCode code);
HirId lend(Body *body, HirId place, bool is_mutable, BorrowPhase phase, Span span);
HirId lend_slice_mutably(Body *body, HirId slice, BorrowPhase phase);
HirId check_borrow(Body *body, const AstNode *operation, Expectation expected);
HirId fail_not_a_place(Body *body, HirId value, const char *verb);

// stale_copies.c

// `construct` changes a copy of `place`. Once the body is checked, a read of the variable after it is warned of.
void note_changed_copy(Body *body, DiagCode code, HirId place, Span construct);
void warn_of_changed_copies(Body *body);

#endif
