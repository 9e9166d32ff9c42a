// How a plan is written down. No choice here changes what the program does; with all of them zero, it is concrete.
#ifndef TOOLS_REWRITES_STYLE_H
#define TOOLS_REWRITES_STYLE_H

#include "plan.h"

// How a function is declared, and how its one call reaches it.
typedef enum {
    ROUTE_DIRECT,
    ROUTE_RECURSIVE, // It calls itself once before it does its work.
    ROUTE_VALUE,     // Through a local function value.
    ROUTE_PASSED,    // Through a function value that the caller is given.
    ROUTE_STATIC,    // It is a static function in the bound of a type parameter of the caller.
    ROUTE_METHOD,    // It is a method of the struct of its arguments,
    ROUTE_BOUND,     // which generic code calls through a bound,
    ROUTE_DYN,       // or which is called through a `borrow mut dyn`.
    ROUTE_DROP,      // It is that struct's `drop` block.
    ROUTE_CLOSURE,   // It is a closure with a parameter,
    ROUTE_CAPTURE,   // or one that captures the struct of its arguments,
    ROUTE_THREAD,    // or one that `Thread.both` runs.
    ROUTE_TASK,      // It is async, and `Async.run` runs it. Only `--async` chooses this one.
    ROUTE_COUNT
} Route;

// Who makes the call, for a function value, a closure, a `dyn` or a `drop` block. In a task, a relay is the
// child of a scope, of `Async.all` or of `Async.shield` that does the work.
typedef enum {
    RELAY_NONE,    // The caller does.
    RELAY_GENERIC, // A generic function that is given the value.
    RELAY_WRAPPED, // The caller does, after putting it in a pair or behind an adapter.
    RELAY_LIBRARY, // A vector that holds the struct, or `forEach`.
    RELAY_COUNT
} Relay;

typedef enum { PACK_AS_PLANNED, PACK_STRUCT, PACK_PAIR, PACK_LENT_STRUCT } Pack;

// The types that a piece of code knows only as type parameters.
typedef struct {
    TypeSet abstract;
    const Type *holder; // If not null, an abstract struct, of which `item` is the associated type.
    const Type *item;
} Generics;

typedef struct {
    Route route;
    Relay relay;
    Pack pack;
    Generics generics;
    TypeSet by_method; // The structs whose fields it reaches through methods, although it knows them.
} FunctionStyle;

// What the value of a step passes through on its way.
typedef enum {
    DETOUR_NONE,
    DETOUR_GENERIC,
    DETOUR_OPTIONAL,
    DETOUR_SWAP,
    DETOUR_BRANCH,
    DETOUR_LOOP,
    DETOUR_RESULT,
    DETOUR_VECTOR,
    DETOUR_BOX,
    DETOUR_SLOT_MAP,
    DETOUR_HASH_MAP,
    DETOUR_COUNT
} Detour;

typedef enum { STORE_ASSIGN, STORE_REPLACE, STORE_SWAP, STORE_DEFERRED, STORE_COUNT } StoreStyle;

typedef struct {
    unsigned step; // Its id.
    Detour detour;
    StoreStyle store;
} StepStyle;

enum { MAX_REWRITES = 12 };

typedef struct {
    FunctionStyle functions[MAX_FUNCTIONS];
    StepStyle steps[MAX_REWRITES];
    unsigned step_count;
    TypeSet parameters; // A struct that contains one of these has a type parameter for it.
    TypeSet dyns;       // The references to structs that are `dyn` references.
    TypeSet by_field;   // The structs with a method for each field. Others have one that gives the whole struct.
} Style;

// The first field of the holder that has the associated type.
static inline unsigned item_field(Generics generics) {
    unsigned field = 0;
    while (generics.holder->parts[field] != generics.item)
        field++;
    return field;
}

// The function gets to its caller from its caller's caller, so the two need not agree on what is abstract.
static inline bool is_supplied(Route route) {
    return route == ROUTE_PASSED || route == ROUTE_STATIC;
}

static inline bool is_inline(Route route) {
    return route == ROUTE_CLOSURE || route == ROUTE_CAPTURE || route == ROUTE_THREAD;
}

#endif
