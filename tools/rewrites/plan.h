// A concrete program, as functions of steps over typed variables. One plan holds both twins: a step belongs to the
// safe one, the unsafe one or both. Every function but `main` is called from one place.
#ifndef TOOLS_REWRITES_PLAN_H
#define TOOLS_REWRITES_PLAN_H

#include "../../tests/random.h"
#include "types.h"

enum { MAX_FUNCTIONS = 16, MAX_PARAMETERS = 3 };

typedef enum { TWIN_SAFE = 1, TWIN_UNSAFE = 2, TWIN_BOTH = 3 } Twins;

typedef struct {
    unsigned id;
    const Type *type;
    uint32_t lent_at; // The position of the step that last borrowed from its own storage.
} Variable;

// From a value to one of its parts: a field, the payload, the first element or the referent.
typedef struct {
    const Type *from;
    unsigned part;
    Variable *owner; // From a reference: the variable that owns the referent.
    bool is_on_heap; // From a reference: assigning to the owner frees the referent.
} Edge;

typedef struct {
    Variable *root;
    const Edge *edges;
    unsigned length;
} Place;

static inline const Type *place_type(Place place) {
    if (place.length == 0)
        return place.root->type;
    const Edge *last = &place.edges[place.length - 1];
    return last->from->parts[last->part];
}

static inline Place place_prefix(Place place, unsigned length) {
    return (Place){place.root, place.edges, length};
}

typedef enum {
    VALUE_CONSTANT, // A number, a literal text, null, an empty vector, or a struct or box of those.
    VALUE_USE,      // Copies, moves or reborrows `place`.
    VALUE_BORROW,   // Lends `place`. A view is of a string, and a slice of a vector.
    VALUE_WRAP,     // A struct, an optional or a box of `parts`.
    VALUE_UNWRAP,   // Consumes the optional at `place`.
    VALUE_TAKE,     // Takes the payload or the element out of `place`, which is left empty.
    VALUE_REPLACE,  // Takes what is at `place`, and leaves a constant there.
    VALUE_CHOICE,   // The first of two `parts`, by a condition that the compiler does not evaluate.
    VALUE_CALL,
} ValueKind;

typedef struct Function Function;

typedef struct Value Value;
struct Value {
    ValueKind kind;
    const Type *type;
    Place place;
    const Value *parts[MAX_PARTS];
    const Function *callee;
};

typedef enum {
    STEP_LET,     // Declares the root of `place`, with `value`.
    STEP_STORE,   // Assigns `value` to `place`.
    STEP_PUSH,    // Adds `value` to the vector at `place`.
    STEP_READ,    // Branches on the number at `place`.
    STEP_DISCARD, // Moves out of `place`.
    STEP_CALL,    // Evaluates `value`, a call without a result.
    STEP_OPEN,    // Starts a block.
    STEP_CLOSE,
} StepKind;

typedef struct {
    StepKind kind;
    Twins twins;
    unsigned id;
    Place place;
    const Value *value;
} Step;

typedef VEC(Step) Steps;

typedef struct {
    Variable *argument, *variable; // The caller's, and the function's own.
    bool is_writer;                // The function stores its first parameter through this one, and does not keep it.
} Parameter;

// The first parameter has the loan that travels. Without a pack, a second can only be a writer.
struct Function {
    unsigned id;
    const Function *caller;
    Parameter parameters[MAX_PARAMETERS];
    unsigned parameter_count;
    Variable *result; // Null if there is none.
    Steps steps;
    bool borrows_holder; // One parameter is a reference to a holder, for its own use.
    bool is_packed;      // Its arguments come in one struct.
    bool names_regions;  // It does so even where they could be left out.
    bool has_region_bound;
};

typedef struct {
    Types types;
    Function functions[MAX_FUNCTIONS]; // The first is `main`.
    unsigned function_count, variable_count, step_count;
} Plan;

// The plan refers to itself, so it cannot be copied.
void plan_make(Plan *plan, Arena *arena, Random *random);

#endif
