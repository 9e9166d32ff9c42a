// The state of one coverage check. coverage.c explains the method.
#ifndef CHECK_COVERAGE_COVERAGE_H
#define CHECK_COVERAGE_COVERAGE_H

#include "check/checker.h"

// A link in a list of patterns. Lists share their tails, and 0 is the empty one.
typedef struct {
    const HirPattern *pattern; // Null for a wildcard.
    uint32_t next;
    bool has_tests; // The list from here is not all wildcards.
} Cell;

typedef struct {
    uint32_t columns;
    uint32_t taken; // The arm's pattern, and the alternatives chosen in it: what reaching this row reaches.
    bool has_guard;
    bool is_asked; // Otherwise the row is here only to hide those below it.
} Row;

// A row, and the constructors that its first pattern accepts.
typedef struct {
    uint64_t low, high;
    uint32_t row;
} Entry;

typedef struct {
    uint32_t begin, end;
} Range;

typedef enum { SHAPE_ANY, SHAPE_NUMBER, SHAPE_TEXT, SHAPE_VARIANT, SHAPE_STRUCT, SHAPE_ARRAY, SHAPE_SLICE } Shape;

typedef struct {
    Shape shape;
    TypeId type;
    uint64_t last;         // Constructors are numbered from 0 to this. For a slice it means "this long or longer".
    uint64_t bias;         // What makes a signed value its number, when added.
    uint32_t array_arity;  // How many of an array's elements any row looks at,
    uint32_t array_prefix; // and how many of those are at its start.
} Column;

// One step of the way to the current matrix. In order, the steps spell a value in prefix notation.
typedef struct {
    Column column;
    uint64_t constructor;
    bool has_parts; // The steps that follow are its parts; otherwise any parts will do.
} Choice;

// The vectors are stacks: what a step of the walk pushes, it pops. The current matrix is the top of `rows`.
typedef struct {
    Arena *arena;
    Program *program;
    const HirBody *body;
    VEC(Cell) cells;
    VEC(Row) rows;
    VEC(Entry) entries;
    VEC(Choice) choices;
    HirPattern *bytes; // A pattern for each byte, made when a string first meets a slice pattern.
    Map reached;
    const char *witness;
    uint64_t steps;
    uint32_t depth;
} Coverage;

static inline const HirPattern *pattern_at(const Coverage *coverage, HirPatternId id) {
    return hir_pattern(coverage->body, id);
}

// What the pattern tests, without the names it binds. Null if nothing.
static inline const HirPattern *test_of(const Coverage *coverage, const HirPattern *pattern) {
    while (pattern->kind == HIR_PATTERN_BINDING && PRESENT(pattern->binding.inner))
        pattern = pattern_at(coverage, pattern->binding.inner);
    if (pattern->kind == HIR_PATTERN_DEREF)
        return test_of(coverage, pattern_at(coverage, pattern->referent));
    return pattern->kind == HIR_PATTERN_ANY || pattern->kind == HIR_PATTERN_BINDING ? NULL : pattern;
}

static inline Cell first_cell(const Coverage *coverage, uint32_t row) {
    return coverage->cells.items[coverage->rows.items[row].columns];
}

// The first column of `rows`, none of which begins with an or-pattern.
Column describe_column(const Coverage *coverage, Range rows);
Entry column_entry(const Coverage *coverage, const Column *column, const HirPattern *pattern, uint32_t row);
const Variant *choice_variant(const Coverage *coverage, const Choice *choice);
uint32_t choice_arity(const Coverage *coverage, const Choice *choice);

// What the pattern asks of part `index`, in a value that has `arity` parts. Null for a wildcard.
const HirPattern *test_of_part(Coverage *coverage, const HirPattern *pattern, uint32_t index, uint32_t arity);

void record_witness(Coverage *coverage);

#endif
