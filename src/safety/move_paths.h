// *Move paths* are the places whose initialisation is tracked: locals, and the fields that are moved out of them.
//
// Each path has one dataflow fact, which covers all of its contents that no longer path covers. If only `p.a` is ever
// moved, the paths are `p` and `p.a`, and the fact of `p` stands for the other fields. Facts are numbered in preorder,
// so a path and all the paths inside it have one range of facts, which starts with its own.
#ifndef SAFETY_MOVE_PATHS_H
#define SAFETY_MOVE_PATHS_H

#include "safety/dataflow.h"

typedef struct {
    uint32_t first, count;
} Facts;

typedef struct {
    Facts *of_place; // By PlaceId; empty for a place that is not a path.
    uint32_t fact_count;
    uint32_t parameter_fact_count; // The parameters' facts come first.
    LIST(Events) batches;          // Fact `n` is in batch `n / WORD_BITS`, where it means "may be missing".
} MovePaths;

// Finds the paths and solves every batch. An event asks for the facts that its access needs, or that it destroys.
MovePaths move_paths_solve(Analysis *analysis);

// The facts of a batch that are initialised when the function starts.
Bits move_paths_on_entry(const MovePaths *paths, uint32_t batch);

// The facts that an access sets, by an assignment, or clears.
Facts move_paths_changed(const MovePaths *paths, const Access *access);

// The projection, or the `using` local, that keeps a place from being moved out. None if it may be.
PlaceId move_obstacle(const Analysis *analysis, PlaceId place);

#endif
