// What the parts of the instances pass share.
#ifndef INSTANCES_COLLECTOR_H
#define INSTANCES_COLLECTOR_H

#include "instances/instances.h"

// Why an instance is wanted.
typedef struct {
    uint32_t depth; // How many instances of the program's generic functions lead to it, itself included.
    Span span;      // The program's call that asked for it, or for the library code that did.
} Request;

// limits.c

// The request for `callee`, made at `span` by an instance of `caller`, which is absent in drop glue.
Request nested_request(const Program *program, Request outer, FunctionId caller, Callee callee, Span span);

// Reports an instance that is too deep, too large or one too many.
bool admit_instance(Program *program, Callee callee, Request request, uint32_t count, Diagnostics *diagnostics);

// Reports a type that is too large to be a value, or a box that these type arguments make invalid.
bool admit_type(Program *program, TypeId type, Span span, Diagnostics *diagnostics);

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

// What such a call is for one member of the family.
Callee callee_for_member(Program *program, Callee dynamic, TypeId member);

// Its glue, once the family is complete.
NirBody *build_dispatcher(Families *families, Callee dynamic, Arena *scratch);

// nesting.c

// Has the large parts of literals made in place, and not in temporaries.
void nest_literals(Program *program, NirBody *body, Arena *scratch);

// glue.c

// Built NIR that destroys what its one parameter refers to.
NirBody *build_drop_glue(Program *program, TypeId type, Arena *scratch);

// Ends the block with a switch on an enum. Gives an edge for each variant that needs drop, and one for the others.
NirEdgeList switch_on_variants(Program *program, NirBody *body, BlockId block, PlaceId value);

// opaque_calls.c

// A call that may move loans: of a function value, through a bound, or of a generic function of the program, which may
// make such calls. Making a `dyn` counts as one.
typedef struct {
    FunctionId caller, callee; // A function value has no callee.
    TypeList operands;
    TypeId result;
    Span span;
} OpaqueCall;

// False if the statement, in a generic body, is no such call.
bool find_opaque_call(Program *program, const NirBody *body, const NirStatement *statement, OpaqueCall *call);

// Reports at `span` an instance in which the call gives out a writable reference that the body was checked without.
bool admit_opaque_call(Program *program, const OpaqueCall *call, TypeListId arguments, Span span,
                       Diagnostics *diagnostics);

// chain.c

// Writes the rest of the glue if `box` is a box whose contents can end in one of its own type. False otherwise.
bool destroy_chain(Program *program, NirBody *body, BlockId entry, PlaceId box);

// configured.c

void isolate_configured_tests(const Program *program, NirBody *body, Arena *scratch);

#endif
