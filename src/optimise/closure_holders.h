// A *holder* is a struct with closures in its fields, or in those of the structs that it has by value, as the stages of
// an iterator chain are. Its closures are numbered in the order of the fields.
#ifndef OPTIMISE_CLOSURE_HOLDERS_H
#define OPTIMISE_CLOSURE_HOLDERS_H

#include "instances/instances.h"

typedef struct {
    Program *program;
    Arena *arena;
    Map widths;    // A struct, to its number of closures plus one.
    Map rewritten; // The holders that are overwritten through a reference somewhere, or have a closure that is.
} Holders;

Holders find_holders(Program *program, const Instances *instances, Arena *arena);

// How many closures a field of this type adds to a holder.
uint32_t closures_in(Holders *holders, TypeId type);
uint32_t closures_before(Holders *holders, TypeId holder, uint32_t field);
bool is_holder(Holders *holders, TypeId type);

// Whether it is a holder whose closures no code of the program can change through a reference to it.
bool keeps_its_closures(Holders *holders, TypeId type);

#endif
