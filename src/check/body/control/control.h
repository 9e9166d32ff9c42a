// Statements and control flow: blocks, assignments, loops, `if`, `match` and patterns.
#ifndef CHECK_BODY_CONTROL_CONTROL_H
#define CHECK_BODY_CONTROL_CONTROL_H

#include "check/body/body.h"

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

#endif
