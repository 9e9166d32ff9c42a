// Running programs in every way, and comparing what they do.
#ifndef GENERATE_TRIAL_H
#define GENERATE_TRIAL_H

#include "../../tests/runner/machines.h"
#include "expand.h"

// The first that is used is the reference, which the others must agree with. It has no optimisation, so what a program
// should do rests on no pass of src/optimise that an option controls.
typedef enum {
    WAY_PLAIN,
    WAY_OPTIMISED,
    WAY_SMALL,
    WAY_GCC_O0,
    WAY_GCC_O2,
    WAY_GCC_OS,
    WAY_CLANG,
    WAY_QUICK_GCC,
    WAY_QUICK_CLANG,
    WAY_CROSS,
    WAY_COUNT
} Way;

typedef uint32_t Ways; // One bit for each.
enum {
    WAYS_INTERPRETED = 1 << WAY_PLAIN | 1 << WAY_OPTIMISED | 1 << WAY_SMALL,
    WAYS_COMPILED = 1 << WAY_GCC_O0 | 1 << WAY_GCC_O2 | 1 << WAY_GCC_OS | 1 << WAY_CLANG,
    WAYS_THOROUGH = WAYS_INTERPRETED | WAYS_COMPILED,
    WAYS_QUICK = 1 << WAY_PLAIN | 1 << WAY_QUICK_GCC | 1 << WAY_QUICK_CLANG,
    WAYS_CROSS = 1 << WAY_PLAIN | 1 << WAY_CROSS,
};

typedef struct {
    const Grammar *grammar;
    const char *compiler;
    const char *scratch;        // A folder that nothing else uses.
    const TestMachine *machine; // Null for this one.
    Ways ways;
    bool skips_oracle; // The interpreter runs without `--verify`, in half the time.
} Bench;

typedef struct {
    const char *fault; // Null if all is well. Says nothing particular to the program, so it is kept by shrinking.
    Way way;
    const char *detail;
    bool has_panicked;
    uint32_t cancellations; // The rounds of an async program that were cancelled, and ran to their end.
} Verdict;

const char *way_name(Way way);

// One verdict for each program. Each way that needs a C compiler builds them all as one executable.
Verdict *try_programs(Arena *arena, const Bench *bench, const Generated *programs, uint32_t count);

// The program with a `main` and the prelude, as one file.
const char *standalone_text(Arena *arena, const Grammar *grammar, const Generated *program);

// Ends the tool if it cannot.
void write_text_file(Arena *arena, const char *path, const char *text);

#endif
