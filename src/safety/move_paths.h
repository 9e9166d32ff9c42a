// The places whose initialisation is followed: locals, and the fields that are moved out of them.
//
// Each path has one fact, which stands for everything in it that is not in a longer path. Facts are numbered in
// preorder, so those of a path and of all the paths in it are one range, with its own first.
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
