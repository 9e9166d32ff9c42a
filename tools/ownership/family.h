// A family of programs grows from one seed. Each is the last one that was kept and a little more: a function, or a
// statement with late uses of what it declares. So the programs that are kept become dense with loans, and each that is
// refused is one step from an accepted one, which is where a checker goes wrong.
#ifndef TOOLS_OWNERSHIP_FAMILY_H
#define TOOLS_OWNERSHIP_FAMILY_H

#include "draft.h"

typedef struct {
    Arena *arena;
    uint64_t seed;
    Random random;
    Shapes shapes;
    Buffer structs;
    uint32_t name_count, function_count, proposal_count;
    Lines kept, proposed;
    uint32_t calls_owed; // To the newest function, by the next proposals.
    bool is_passing;     // The proposal is not to be kept: it frees what later ones could use.
} Family;

void family_start(Family *family, Arena *arena, uint64_t seed);

// Writes the next program.
void family_propose(Family *family, Buffer *out);

// Makes it the one that the next is made from.
void family_keep(Family *family);

#endif
