// Checks that a `match` is exhaustive and that each of its arms is reachable (§15.2). This is the usefulness algorithm
// (Maranget, "Warnings for pattern matching", 2007), run for all the arms in one walk.
//
// The arms form a matrix, with a row for each way that an arm can still match, and a column for each part of the value
// that has not been examined yet. The walk splits the values of the first column into classes that no row tells apart,
// and for each class it recurses with the rows that accept that class. When the first row has nothing left to test, its
// arm is reachable. When no row is left, the choices made so far describe a value that no arm matches: a *gap*. For
// example, with two columns of `bool`:
//
//     row 1:  true  _
//     row 2:  _     true
//
// Where the first column is `true`, row 1 has nothing left to test, and is reached. Where it is `false`, only row 2
// remains, and the second column is split: `true` reaches row 2, and `false` leaves no row. So `false, false` is a gap.
//
// Every pattern accepts an interval of constructors (columns.c), so one sort and one sweep split any column.
//
// Two rules keep the walk short. First, suppose that no row names some value of a column. Then a row with a wildcard in
// that column is reachable exactly if it is reachable for that value, and a gap exists exactly if there is one for that
// value, so the other classes need not ask those questions again. Second, a class is skipped once every arm that it
// could reach has been reached. The problem is NP-hard all the same, so the walk has a budget.
#include "check/coverage/coverage.h"

#include <stdlib.h>

enum { MOST_STEPS = 1 << 26, MOST_DEPTH = 2048, STEPS_PER_RECORD = 4 };

static void explore(Coverage *coverage, uint32_t first_row, bool seeks_gap);

static bool is_exhausted(const Coverage *coverage) {
    return coverage->steps > MOST_STEPS;
}

// Rows.

static uint32_t prepend(Coverage *coverage, const HirPattern *pattern, uint32_t next) {
    const Cell cell = {pattern, next, pattern || coverage->cells.items[next].has_tests};
    VEC_PUSH(coverage->arena, &coverage->cells, cell);
    coverage->steps += STEPS_PER_RECORD;
    return coverage->cells.count - 1;
}

static void push_row(Coverage *coverage, Row row) {
    VEC_PUSH(coverage->arena, &coverage->rows, row);
    coverage->steps += STEPS_PER_RECORD;
}

// Pushes a row for each alternative of the first pattern, so that none begins with an or-pattern.
static void push_alternatives(Coverage *coverage, Row row) {
    const Cell first = coverage->cells.items[row.columns];
    if (!first.pattern || first.pattern->kind != HIR_PATTERN_OR) {
        push_row(coverage, row);
        return;
    }
    FOR_EACH (const HirPatternId, id, first.pattern->alternatives) {
        Row chosen = row;
        chosen.taken = prepend(coverage, pattern_at(coverage, *id), row.taken);
        chosen.columns = prepend(coverage, test_of(coverage, pattern_at(coverage, *id)), first.next);
        push_alternatives(coverage, chosen);
    }
}

// Whether the last row pushed matches every value, so that no later one can be reached.
static bool is_matrix_closed(const Coverage *coverage, uint32_t first_row) {
    const uint32_t last = coverage->rows.count - 1;
    return coverage->rows.count > first_row && !first_cell(coverage, last).has_tests &&
           !coverage->rows.items[last].has_guard;
}

// What has been reached.

static uint64_t key_of(const Coverage *coverage, const HirPattern *pattern) {
    return (uint64_t)(pattern - coverage->body->patterns.items);
}

static bool is_reached(const Coverage *coverage, const HirPattern *pattern) {
    return map_get(&coverage->reached, key_of(coverage, pattern)) != 0;
}

static void reach(Coverage *coverage, Row row) {
    for (uint32_t at = row.taken; at != 0; at = coverage->cells.items[at].next, coverage->steps++)
        map_put(coverage->arena, &coverage->reached, key_of(coverage, coverage->cells.items[at].pattern), 1);
}

static bool has_unreached_alternative(Coverage *coverage, const HirPattern *pattern) {
    coverage->steps++;
    if (!pattern || pattern->kind == HIR_PATTERN_RANGE) // Which also leaves out the bytes, as they are in no body.
        return false;
    const HirPatternList parts = hir_pattern_parts(coverage->body, (HirPatternId){(uint32_t)key_of(coverage, pattern)});
    FOR_EACH (const HirPatternId, id, parts) {
        const HirPattern *part = pattern_at(coverage, *id);
        if ((pattern->kind == HIR_PATTERN_OR && !is_reached(coverage, part)) ||
            has_unreached_alternative(coverage, part))
            return true;
    }
    return false;
}

static bool could_reach_more(Coverage *coverage, Row row) {
    if (!row.is_asked)
        return false;
    for (uint32_t at = row.taken; at != 0; at = coverage->cells.items[at].next, coverage->steps++)
        if (!is_reached(coverage, coverage->cells.items[at].pattern))
            return true;
    for (uint32_t at = row.columns; coverage->cells.items[at].has_tests; at = coverage->cells.items[at].next)
        if (has_unreached_alternative(coverage, coverage->cells.items[at].pattern))
            return true;
    return false;
}

// The walk.

// One column, split. Both ranges are in `entries`.
typedef struct {
    Column column;
    Range wild;  // The rows with a wildcard, in order.
    Range named; // The others, by their lowest constructor.
    bool has_unnamed;
    uint64_t lowest_unnamed;
} Split;

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left;
    const Entry *b = right;
    if (a->low != b->low)
        return a->low < b->low ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static Range push_entries(Coverage *coverage, const Column *column, Range rows, bool wildcards) {
    const uint32_t begin = coverage->entries.count;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const HirPattern *pattern = first_cell(coverage, row).pattern;
        if (wildcards == !pattern)
            VEC_PUSH(coverage->arena, &coverage->entries,
                     pattern ? column_entry(coverage, column, pattern, row) : (Entry){.row = row});
    }
    return (Range){begin, coverage->entries.count};
}

static Split split_column(Coverage *coverage, Column column, Range rows) {
    Split split = {.column = column, .has_unnamed = true};
    split.wild = push_entries(coverage, &column, rows, true);
    split.named = push_entries(coverage, &column, rows, false);
    Entry *entries = coverage->entries.items;
    qsort(entries + split.named.begin, split.named.end - split.named.begin, sizeof *entries, compare_entries);
    for (uint32_t i = split.named.begin; i < split.named.end && entries[i].low <= split.lowest_unnamed; i++) {
        split.has_unnamed &= entries[i].high != column.last;
        if (entries[i].high >= split.lowest_unnamed)
            split.lowest_unnamed = entries[i].high + 1;
    }
    return split;
}

// Pushes the row with its first pattern replaced by that pattern's `arity` parts.
static void push_specialised(Coverage *coverage, uint32_t index, uint32_t arity, bool is_asked) {
    Row row = coverage->rows.items[index];
    const Cell first = first_cell(coverage, index);
    row.is_asked &= is_asked;
    if (row.has_guard && !row.is_asked)
        return;
    row.columns = first.next;
    for (uint32_t part = arity; part-- > 0;)
        row.columns = prepend(coverage, test_of_part(coverage, first.pattern, part, arity), row.columns);
    push_alternatives(coverage, row);
}

// Explores one class of values: with the rows of `named`, which accept it, and the wildcard rows, merged in order.
static void explore_class(Coverage *coverage, const Split *split, Range named, uint64_t constructor, bool seeks_gap) {
    const Choice choice = {split->column, constructor, .has_parts = named.begin < named.end};
    const uint32_t arity = choice.has_parts ? choice_arity(coverage, &choice) : 0;
    const bool asks_wildcards = !choice.has_parts || !split->has_unnamed;
    const uint32_t first_row = coverage->rows.count;
    const uint32_t cell_count = coverage->cells.count;
    const uint32_t choice_count = coverage->choices.count;
    const Entry *entries = coverage->entries.items;
    for (Range wild = split->wild; !is_matrix_closed(coverage, first_row) && !is_exhausted(coverage);
         coverage->steps++) {
        const bool has_named = named.begin < named.end;
        if (wild.begin < wild.end && (has_named ? entries[wild.begin].row < entries[named.begin].row : asks_wildcards))
            push_specialised(coverage, entries[wild.begin++].row, arity, asks_wildcards);
        else if (has_named)
            push_specialised(coverage, entries[named.begin++].row, arity, true);
        else
            break;
    }
    VEC_PUSH(coverage->arena, &coverage->choices, choice);
    explore(coverage, first_row, seeks_gap && asks_wildcards);
    coverage->rows.count = first_row;
    coverage->cells.count = cell_count;
    coverage->choices.count = choice_count;
}

// The entries that the sweep has passed the start of are a heap by row, in the room that they left in `split.named`.

static void heap_push(Coverage *coverage, Range *heap, Entry entry) {
    Entry *entries = coverage->entries.items + heap->begin;
    uint32_t at = heap->end++ - heap->begin;
    for (; at != 0 && entries[(at - 1) / 2].row > entry.row; at = (at - 1) / 2)
        entries[at] = entries[(at - 1) / 2];
    entries[at] = entry;
}

static Entry heap_pop(Coverage *coverage, Range *heap) {
    Entry *entries = coverage->entries.items + heap->begin;
    const uint32_t count = --heap->end - heap->begin;
    const Entry first = entries[0], moved = entries[count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && entries[child + 1].row < entries[child].row;
        if (moved.row < entries[child].row)
            break;
        entries[at] = entries[child];
    }
    entries[at] = moved;
    coverage->steps += STEPS_PER_RECORD;
    return first;
}

// Whether the row takes every value that starts with a number in its range.
static bool hides_later_rows(const Coverage *coverage, const Split *split, uint32_t row) {
    return split->column.shape == SHAPE_NUMBER && !coverage->rows.items[row].has_guard &&
           !coverage->cells.items[first_cell(coverage, row).next].has_tests;
}

// Moves the entries that matter for `constructor` to the top of `entries`, in row order. Lowers `last` to the last
// constructor that all of them accept.
static Range take_class(Coverage *coverage, const Split *split, Range *heap, uint64_t constructor, uint64_t *last) {
    const uint32_t begin = coverage->entries.count;
    while (heap->begin < heap->end) {
        const Entry entry = heap_pop(coverage, heap);
        if (entry.high < constructor)
            continue;
        VEC_PUSH(coverage->arena, &coverage->entries, entry);
        const uint64_t high = split->column.shape == SHAPE_SLICE ? constructor : entry.high;
        *last = high < *last ? high : *last;
        if (hides_later_rows(coverage, split, entry.row))
            break;
    }
    return (Range){begin, coverage->entries.count};
}

static void explore_split(Coverage *coverage, const Split *split, bool seeks_gap) {
    Range heap = {split->named.begin, split->named.begin}, ahead = split->named;
    if (split->has_unnamed)
        explore_class(coverage, split, heap, split->lowest_unnamed, seeks_gap);
    for (uint64_t constructor = 0; !is_exhausted(coverage);) {
        while (ahead.begin < ahead.end && coverage->entries.items[ahead.begin].low <= constructor)
            heap_push(coverage, &heap, coverage->entries.items[ahead.begin++]);
        uint64_t last = ahead.begin < ahead.end ? coverage->entries.items[ahead.begin].low - 1 : split->column.last;
        const Range named = take_class(coverage, split, &heap, constructor, &last);
        if (named.begin < named.end)
            explore_class(coverage, split, named, constructor, seeks_gap);
        for (uint32_t i = named.begin; i < named.end; i++)
            if (coverage->entries.items[i].high > last)
                heap_push(coverage, &heap, coverage->entries.items[i]);
        coverage->entries.count = named.begin;
        if (last == split->column.last)
            break;
        constructor = last + 1;
    }
}

// Takes out of the matrix the rows that are decided, or cannot matter. False if there is nothing left to find.
static bool trim_matrix(Coverage *coverage, Range *rows, bool seeks_gap) {
    for (; rows->begin < rows->end && !first_cell(coverage, rows->begin).has_tests; rows->begin++) {
        const Row row = coverage->rows.items[rows->begin];
        reach(coverage, row);
        if (!row.has_guard)
            return false;
    }
    if (seeks_gap && rows->begin == rows->end)
        record_witness(coverage);
    while (!seeks_gap && rows->begin < rows->end && !could_reach_more(coverage, coverage->rows.items[rows->end - 1]))
        rows->end--;
    return rows->begin < rows->end;
}

// Drops the first column, in which every row has a wildcard. The new rows are pushed, since they may be more.
static Range skip_column(Coverage *coverage, Range rows) {
    const uint32_t begin = coverage->rows.count;
    for (uint32_t row = rows.begin; row < rows.end; row++)
        push_specialised(coverage, row, 0, true);
    VEC_PUSH(coverage->arena, &coverage->choices, (Choice){.column.shape = SHAPE_ANY});
    return (Range){begin, coverage->rows.count};
}

static void explore(Coverage *coverage, uint32_t first_row, bool seeks_gap) {
    Range rows = {first_row, coverage->rows.count};
    seeks_gap &= !coverage->witness;
    if (coverage->depth == MOST_DEPTH) {
        coverage->steps += MOST_STEPS;
        return;
    }
    Column column;
    for (;; rows = skip_column(coverage, rows)) {
        if (is_exhausted(coverage) || !trim_matrix(coverage, &rows, seeks_gap))
            return;
        column = describe_column(coverage, rows);
        if (column.shape != SHAPE_ANY)
            break;
    }
    const uint32_t entry_count = coverage->entries.count;
    const Split split = split_column(coverage, column, rows);
    coverage->depth++;
    explore_split(coverage, &split, seeks_gap);
    coverage->depth--;
    coverage->entries.count = entry_count;
}

// Reports.

static void report_alternatives(const Coverage *coverage, Diagnostics *diagnostics, HirPatternId id) {
    const HirPatternList parts = hir_pattern_parts(coverage->body, id);
    FOR_EACH (const HirPatternId, part, parts) {
        if (pattern_at(coverage, id)->kind == HIR_PATTERN_OR && !is_reached(coverage, pattern_at(coverage, *part)))
            diag_report(diagnostics, DIAG_UNREACHABLE_ARM, pattern_at(coverage, *part)->span,
                        "this alternative can never match: earlier patterns take all its values");
        else
            report_alternatives(coverage, diagnostics, *part);
    }
}

static void report_arms(const Coverage *coverage, Diagnostics *diagnostics, HirArmList arms) {
    const HirPattern *catch_all = NULL;
    FOR_EACH (const HirArm, arm, arms) {
        const HirPattern *pattern = pattern_at(coverage, arm->pattern);
        if (is_reached(coverage, pattern)) {
            report_alternatives(coverage, diagnostics, arm->pattern);
            if (!PRESENT(arm->guard) && !test_of(coverage, pattern))
                catch_all = pattern;
            continue;
        }
        Diagnostic *diagnostic = diag_report(diagnostics, DIAG_UNREACHABLE_ARM, pattern->span,
                                             "this arm can never match: earlier arms take all its values");
        if (catch_all)
            diag_note(diagnostic, catch_all->span,
                      catch_all->kind == HIR_PATTERN_BINDING ? "this name is not a constant, so it binds any value"
                                                             : "this matches any value");
    }
}

static Gap report_gap(const Coverage *coverage, Diagnostics *diagnostics, HirArmList arms, Span span) {
    const char *quote = coverage->witness[0] == '\'' ? "" : "'";
    Diagnostic *diagnostic =
        strcmp(coverage->witness, "_") == 0
            ? diag_report(diagnostics, DIAG_NOT_EXHAUSTIVE, span, "this 'match' does not cover every value")
            : diag_report(diagnostics, DIAG_NOT_EXHAUSTIVE, span, "this 'match' does not cover %s%s%s", quote,
                          coverage->witness, quote);
    diag_help(diagnostic, "add an arm for what is missing, or end with '_'");
    FOR_EACH (const HirArm, arm, arms) {
        if (PRESENT(arm->guard)) {
            diag_note(diagnostic, hir_node(coverage->body, arm->guard)->span, "arms with a guard do not count");
            break;
        }
    }
    return (Gap){diagnostic, coverage->witness};
}

Gap check_coverage(Checker *checker, const HirBody *body, TypeId scrutinee, HirArmList arms, Span span) {
    Program *program = checker->program;
    Coverage coverage = {.arena = body->arena, .program = program, .body = body};
    VEC_PUSH(coverage.arena, &coverage.cells, (Cell){0});
    FOR_EACH (const HirArm, arm, arms) {
        const HirPattern *pattern = hir_pattern(body, arm->pattern);
        Row row = {.taken = prepend(&coverage, pattern, 0), .has_guard = PRESENT(arm->guard), .is_asked = true};
        row.columns = prepend(&coverage, test_of(&coverage, pattern), 0);
        push_alternatives(&coverage, row);
    }
    const bool has_values = !type_is_enum(program, scrutinee) || type_adt_of(program, scrutinee)->variants.count > 0;
    explore(&coverage, 0, has_values);
    if (is_exhausted(&coverage)) {
        diag_help(diag_report(checker->diagnostics, DIAG_LIMIT, span,
                              "checking this 'match' for coverage takes more than %d steps, or %d tests of one value",
                              MOST_STEPS, MOST_DEPTH),
                  "split it into nested matches, each on fewer parts of the value");
    } else {
        report_arms(&coverage, checker->diagnostics, arms);
        if (coverage.witness)
            return report_gap(&coverage, checker->diagnostics, arms, span);
    }
    return (Gap){0};
}
