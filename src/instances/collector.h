// What the parts of the instances pass share.
#ifndef INSTANCES_COLLECTOR_H
#define INSTANCES_COLLECTOR_H

#include "instances/instances.h"

// specialise.c

// Replaces the type parameters, and whatever is decided by knowing them: a drop becomes a loan and a call without a
// function, whose type argument is the dropped type.
void specialise(Program *program, NirBody *body, TypeListId arguments, Arena *scratch);

// dispatch.c

// The types that become one `dyn` type, numbered by position.
typedef struct {
    VEC(TypeId) members;
} Family;

typedef struct {
    Program *program;
    Arena *arena;
    VEC(Family *) list;
    Map by_dyn, numbers;
} Families;

Family *family_of(Families *families, TypeId dyn);

// Leaves no statement that looks behind a `dyn`: each becomes casts, or a call for which callee_is_dynamic.
void lower_dyn(Families *families, NirBody *body, Arena *scratch);

// The function that a call on a `dyn` runs when the value has the type `member`.
Callee callee_for_member(Program *program, Callee dynamic, TypeId member);

// Builds the function that performs such a call, by a switch over the family's members. The family must be complete.
NirBody *build_dispatcher(Families *families, Callee dynamic, Arena *scratch);

// nesting.c

// Has the large parts of literals made in place, and not in temporaries.
void nest_literals(Program *program, NirBody *body, Arena *scratch);

// glue.c

// Built NIR that destroys what its one parameter refers to.
NirBody *build_drop_glue(Program *program, TypeId type, Arena *scratch);

// Ends the block with a switch on an enum. Gives an edge for each variant that needs drop, and one for the others.
NirEdgeList switch_on_variants(Program *program, NirBody *body, BlockId block, PlaceId value);

// chain.c

// Writes the rest of the glue if `box` is a box whose contents can end in one of its own type. False otherwise.
bool destroy_chain(Program *program, NirBody *body, BlockId entry, PlaceId box);

// configured.c

void isolate_configured_tests(const Program *program, NirBody *body, Arena *scratch);

#endif
