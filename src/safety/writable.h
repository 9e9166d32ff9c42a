// What a type says of where loans can be stored (§25.7). A *writable* reference is a mutable one to something that
// holds loans, so loans can be stored through it. Any other reference is *plain*.
#ifndef SAFETY_WRITABLE_H
#define SAFETY_WRITABLE_H

#include "support/map.h"
#include "types/program.h"

// The answers so far, for one body.
typedef struct {
    Program *program;
    Arena *arena;
    Map known;
} Writability;

bool holds_loans(Program *program, TypeId id);

// Whether a value of the type may have a writable reference in it.
bool is_writable(Writability *types, TypeId id);

// The same, but for the referent if the type is a reference.
bool is_writable_inside(Writability *types, TypeId id);

// Whether destroying the value, or its referent, runs code that has a writable reference of it.
bool drop_may_store(Writability *types, TypeId id);

// Whether a type parameter in the type may stand for something with a writable reference in it.
bool may_hide_writable(Writability *types, TypeId id);

// Whether the arguments put a writable reference in the type by way of a parameter that some caller may take for plain.
// Only loans in what its bounds are given rule that out: a generic caller need not have what set is_stored_into.
bool brings_unseen_writable(Writability *types, TypeId generic, TypeListId arguments);

// Whether one writable reference in the value, or in its referent, can be moved behind another.
bool nests_inside(Writability *types, TypeId id);

// Whether generic code, to which an argument has the type `declared`, may make such a move without knowing.
bool nests_unseen(Writability *types, TypeId id, TypeId declared);

// Whether a function from `from`, which is writable, may give a plain reference made from a writable one in its `to`.
bool may_become_plain(Writability *types, TypeId from, TypeId to);

// Whether a writable reference that follows the flow arrives as nothing but a writable reference. The body is held to
// this, and the caller relies on it.
bool flow_stays_writable(Writability *types, const Function *function, const Flow *flow);

#endif
