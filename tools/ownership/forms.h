// The grammar of generated programs, as texts with holes. A line that ends in `{` opens a block and one that starts
// with
// `}` closes it. A hole is `$` and a letter:
//
//   $c a condition         $j a jump            $s a statement on this line     $B some lines of statements
//   $D declares the name of the last $N or $V   $- forgets the names that this form has bound
//   $F the fields of a struct literal           $P a pattern for those fields   $A a call of any function
//
// These are followed by a shape:
//
//   $e a value    $g an argument    $C a call that gives it    $T its spelling
//   $I `<T>`, if it can be written in an expression   $H likewise all of it, or else its name   $o a whole variable
//   $p a place    $m a mutable one  $a an assignable one       $q an array, a vector or a view of it; $Q a mutable one
//   $n binds a name at once         $N and $V make one for `let` and `var`; $X is that name again
//
// A shape is `t` (what the form is about), `1` or `2` (its parts), `x` (another, the same throughout the form), `i`
// (i32) or `w` (Own), after any of: `r` borrow, `m` borrow mut, `o` optional, `a` array, `v` vector, `c` cell, `s`
// slice.
#ifndef TOOLS_OWNERSHIP_FORMS_H
#define TOOLS_OWNERSHIP_FORMS_H

#include "shapes.h"

typedef struct {
    ShapeKind about;
    uint32_t weight;
    const char *text;
} Form;

typedef struct {
    const Form *items;
    size_t count;
} Forms;

extern const Forms LITERALS;    // Each ends in smaller shapes, or in a place.
extern const Forms EXPRESSIONS; // Of any shape, from others as large.
extern const Forms CONDITIONS;
extern const Forms ACTIONS; // Statements that fit within a line.
extern const Forms STATEMENTS;
extern const Forms STORES;

// What every program starts and ends with. `main` calls `scene` with numbers that take each branch both ways.
extern const char PRELUDE[], EPILOGUE[];

// Only a program that calls it has it, since the vector library takes time to read.
extern const char VECTOR_MAKER[];

#endif
