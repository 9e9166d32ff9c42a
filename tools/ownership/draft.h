// A program as a list of lines, and the writing of new lines for one position in it.
#ifndef TOOLS_OWNERSHIP_DRAFT_H
#define TOOLS_OWNERSHIP_DRAFT_H

#include "places.h"

// Every function's first parameter is `k: usize`, which decides its branches.
typedef struct {
    const char *name;
    ShapeRefs parameters;
    ShapeRef result;   // Null for none.
    ShapeRef argument; // What every call gives for T, if it is generic.
} Signature;

typedef VEC(Variable) Variables;

typedef struct {
    const char *text;
    Variables declared;         // In the block that is open after this line.
    const Signature *signature; // If it starts a function.
} Line;

typedef VEC(Line) Lines;

bool line_opens(const Line *line);
bool line_closes(const Line *line);

typedef struct {
    uint32_t first_variable;
    bool is_in_loop, can_return, holds_arms, is_bare;
} Block;

typedef struct {
    Shapes *shapes;
    Arena *arena;
    Random *random;
    uint32_t *name_count;

    // What is known at the position.
    VEC(const Signature *) functions; // The last is the one that is open, and the others can be called.
    VEC(Block) blocks;
    Variables variables;
    bool has_returned;
    bool declares_nothing; // No place is declared for a hole.

    Lines lines;             // Those written.
    Buffer text;             // The line being written.
    Variables bound;         // By that line, so far.
    uint32_t depth;          // Of forms within forms.
    const Place *last_place; // Not chosen twice running.
    bool is_stuck;           // Some hole could not be filled, so the draft is of no use.
} Draft;

// Moves the position past a line.
void draft_pass(Draft *draft, const Line *line);
bool draft_can_hold_statement(const Draft *draft);

// Ends the line being written.
void draft_end_line(Draft *draft, const Signature *signature);

// Writes a new name, for a variable that is not yet declared.
Variable draft_name(Draft *draft, ShapeRef shape, bool is_mutable);

void draft_form(Draft *draft, const char *form, ShapeRef about);
void draft_statement(Draft *draft);

// A statement that gives some place a value with references in it.
void draft_store(Draft *draft);

// A statement that calls the last function before the open one.
void draft_newest_call(Draft *draft);

#endif
