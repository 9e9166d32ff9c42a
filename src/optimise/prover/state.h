// What the prover knows at one point of a program: the symbolic value of each variable, and the bounds and inequalities
// of the unknowns that occur in those values.
//
// States are never copied. There is one set of tables, which describes the current point, and one tree of all the
// changes made so far, in which a Point is a node. Moving to another point undoes the changes up to the common ancestor
// and redoes those below it. So saving a point is free, and going from one arm of an `if` to the other costs only as
// much as the two arms changed. A value that no other path can see, such as a temporary's, stays out of the tree.
#ifndef OPTIMISE_PROVER_STATE_H
#define OPTIMISE_PROVER_STATE_H

#include "optimise/prover/linear.h"
#include "support/vec.h"
#include "types/ids.h"

DEFINE_ID(Point); // The last change on the way to it. 0 is the start.
DEFINE_ID(VariableId);

typedef struct Symbolic Symbolic;

// Whether code that does not name a variable may change it.
typedef enum {
    LENT_NOT,
    LENT_UNTIL_USED, // A scalar: by the rules of loans, using it by name shows that its loans are over.
    LENT_FOR_GOOD,
} Lending;

typedef struct {
    Symbolic *value; // Null when nothing is known.
    Lending lending;
} Binding;

// A local of one call, or the referent of one reference that came from elsewhere.
typedef struct {
    Binding binding;
    TypeId type;
    uint32_t visit; // For listing each once.
    bool is_local;
    bool is_fleeting;  // Only the block that binds it reads it (fleeting.c).
    bool is_over;      // Its call has returned.
    bool is_watched;   // It is in Prover.watched.
    bool is_untracked; // There was no room for it there, so its binding is never believed again.
    bool is_exposed;   // A raw pointer leads to it, so its type says nothing of what may overlap it.
    bool is_frozen;    // It is in a local of some caller, which nothing can change during this call.
} Variable;

// The facts in which an unknown has a factor of one sign, newest first.
typedef struct Mention {
    const Linear *fact;
    const struct Mention *next;
    int32_t scale; // The factor, without its sign.
} Mention;

typedef struct {
    Interval bounds;
    const Mention *mentions[2]; // By whether the factor is positive.
    uint32_t birth;             // The time from which it has had its value.
} Unknown;

// An inequality, `form >= 0`, or an *exclusion*, `form != 0`. The kind of its Change says which.
typedef struct Fact {
    Linear form;
    const struct Fact *earlier_exclusion;
    Mention mentions[]; // By term.
} Fact;

typedef enum { CHANGE_BINDING, CHANGE_BOUNDS, CHANGE_FACT, CHANGE_EXCLUSION } ChangeKind;

// One node of the tree of changes. Applying or undoing it swaps its binding or bounds with those in the table, so while
// the change is in force it holds the old ones.
typedef struct {
    ChangeKind kind;
    Point parent;
    uint32_t depth, time, visit;
    VariableId variable;
    UnknownId unknown;
    union {
        Binding binding;
        Interval bounds;
        Fact *fact;
    };
} Change;

typedef VEC(VariableId) VariableIds;

// How many goals one proof may try.
typedef enum { EFFORT_SLIGHT = 1, EFFORT_USUAL = 12, EFFORT_THOROUGH = 48 } Effort;

typedef struct {
    Arena *arena;
    VEC(Variable) variables;
    VEC(Unknown) unknowns;
    VEC(Change) changes;
    const Fact *exclusions;
    Point point;
    VEC(Point) route; // Room for state_move.
    uint32_t time, visit;
    uint64_t distance; // Changes undone and redone so far.
    Effort effort;
} State;

void state_init(State *state, Arena *arena, Effort effort);

static inline Variable *state_variable(const State *state, VariableId id) {
    return &state->variables.items[id.index];
}

static inline const Unknown *state_unknown(const State *state, UnknownId id) {
    return &state->unknowns.items[id.index];
}

static inline const Change *state_change(const State *state, Point point) {
    return &state->changes.items[point.index];
}

static inline VariableId state_add_variable(State *state, TypeId type, bool is_local) {
    const Binding binding = {.lending = is_local ? LENT_NOT : LENT_FOR_GOOD};
    VEC_PUSH(state->arena, &state->variables, (Variable){.binding = binding, .type = type, .is_local = is_local});
    return (VariableId){state->variables.count - 1};
}

// The bounds hold at every point.
UnknownId state_add_unknown(State *state, Interval bounds, uint32_t birth);

// These three make a new point below the current one.
void state_bind(State *state, VariableId variable, Binding binding);
void state_set_bounds(State *state, UnknownId unknown, Interval bounds);
void state_add_fact(State *state, ChangeKind kind, const Linear *form);

// Paths are about to part at the current point, and every unknown that there is so far is older than that.
static inline void state_fork(State *state) {
    state->changes.items[state->point.index].time = state->time++;
}

void state_move(State *state, Point target);

// Makes `target` the current point.
static inline void state_go(State *state, Point target) {
    if (!SAME(state->point, target))
        state_move(state, target);
}

Point state_common_ancestor(State *state, Point first, Point second);

// Lists the variables that are bound between a point and an ancestor of it. One that has been listed since the last
// state_begin_listing is left out, and the walk ends at a point that has been passed since then.
void state_begin_listing(State *state);
void state_list_bound(State *state, Point from, Point ancestor, VariableIds *list);

// Whether every unknown in it had its value before that time.
bool state_is_older(const State *state, const Linear *form, uint32_t time);

// Reasoning (reason.c). A form stands for the claim that it is at least 0.

// The range of the form by interval arithmetic, which uses the bounds of its unknowns and no other fact.
Interval bounds_of(const State *state, const Linear *form);

// Whether all that it says is that something fits its type.
static inline bool is_about_overflow(const Linear *form) {
    return wide_abs(form->constant) >= INT32_MAX / 2;
}

bool prove_with(const State *state, const Linear *claim, Effort effort);

static inline bool prove(const State *state, const Linear *claim) {
    return prove_with(state, claim, state->effort);
}

bool prove_at_most(const State *state, const Linear *smaller, const Linear *larger);
bool prove_within(const State *state, const Linear *form, Interval interval);
bool prove_nonzero(const State *state, const Linear *form);

// These add a fact at the current point. They give false if they notice that it contradicts what is known, so that the
// point cannot be reached.
bool assume(State *state, const Linear *claim);
bool assume_at_most(State *state, const Linear *smaller, const Linear *larger);
bool assume_within(State *state, const Linear *form, Interval interval);
bool assume_outside(State *state, const Linear *form, Interval interval);

#endif
