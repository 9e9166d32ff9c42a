// HIR to NIR: evaluation order, temporaries, scopes and patterns become explicit statements and edges.
#ifndef NIR_BUILD_H
#define NIR_BUILD_H

#include "nir/nir.h"

// The body and everything used to make it are in `arena`.
NirBody *nir_build(Program *program, const HirBody *hir, Arena *arena);

#endif
