// Which types have bytes that something other than typed CeeSafe code can see.
#ifndef OPTIMISE_EXPOSURE_H
#define OPTIMISE_EXPOSURE_H

#include "instances/instances.h"

typedef struct {
    Program *program;
    Arena *arena;
    Map exposed;      // The TypeIds.
    Map verdicts;     // Of holds_exposed_padding, by TypeId.
    bool has_padding; // Some exposed type has.
} Exposure;

Exposure find_exposed_types(Program *program, const Instances *instances, Arena *arena);

static inline bool is_exposed(const Exposure *exposure, TypeId type) {
    return map_get(&exposure->exposed, type.index) != 0;
}

// Whether the type, or a part of it, is exposed and has padding.
bool holds_exposed_padding(Exposure *exposure, TypeId type);

// Whether the statement is a call of C code, directly or through a pointer.
bool calls_c(const Program *program, const Instances *instances, const NirBody *body, const NirStatement *statement);

#endif
