// Finds the copies of large values that a body does not need. C compilers keep most such copies, and each takes room in
// the stack frame.
#ifndef OPTIMISE_LARGE_VALUES_H
#define OPTIMISE_LARGE_VALUES_H

#include "instances/instances.h"

typedef struct {
    uint32_t read_count;
    uint32_t write_count, last_write, last_mention; // The last two are statements.
    BlockId block;                                  // Of its first mention.
    bool spans_blocks, has_storage_marks, is_lent, is_lent_mutably;
} LocalUses;

// A bulky value is not copied where that can be helped. Smaller data is left to the C compiler, which keeps it in
// registers. It seldom can for a value with a destructor, whose address is taken, so that is bulky sooner.
// A large value is also worth a change in the order of evaluation, or in what a task's frame holds.
bool type_is_bulky(Program *program, TypeId type);
bool type_is_large(Program *program, TypeId type);
bool has_bulky_local(Program *program, const NirBody *body);

// By LocalId.
const LocalUses *find_local_uses(const NirBody *body, Arena *arena);

// A temporary without storage marks that is used in one block, and so can be ended at its last mention.
bool is_brief(const NirBody *body, const LocalUses *uses, LocalId local);

// Whether a loan of the place is allowed in C, and keeps no storage alive for longer than it is now.
bool may_lend(const Program *program, const NirBody *body, const LocalUses *uses, PlaceId id);

// Whether nothing can change the operand while the call runs.
bool is_stable_during(const NirBody *body, const LocalUses *uses, const NirStatement *call, const NirOperand *operand);

// For a local that is only ever a copy of a constant: the reference to that constant. Otherwise none.
LocalId constant_behind(Program *program, const NirBody *body, const LocalUses *uses, LocalId local);

// The local whose value every path returns, if it is left alone from there on. Otherwise none.
LocalId find_returned_local(const NirBody *body);

#endif
