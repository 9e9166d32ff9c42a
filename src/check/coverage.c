// Exhaustiveness and reachability of a `match` (§15.2), by usefulness (Maranget, "Warnings for pattern matching",
// 2007), decided for all arms in one walk.
//
// A matrix has a row for each way that an arm can still match, and a column for each part of the value not looked at
// yet. The walk splits the values of the first column into classes that no row tells apart, and for each class goes on
// with the rows that accept it. Where the first row has nothing left to test, that row is reached; where no row is
// left, the choices made so far describe a value that no arm matches.
//
// Every constructor is an interval of numbers: an integer's values, a variant's index, a slice's lengths, a string's
// symbol. So one sort and one sweep split any column.
//
// Two rules keep the walk short. If some value of a column is named by no row, then a row with a wildcard there is
// reachable exactly if it is for that value, and likewise a gap exists exactly if there is one for that value; the
// other classes need not ask again. And a class is skipped once all that it could reach has been reached. The problem
// is NP-hard all the same, so the walk has a budget.
#include "check/checker.h"
#include "types/integer.h"

#include <stdlib.h>

enum { MOST_STEPS = 1 << 26, MOST_DEPTH = 2048, STEPS_PER_RECORD = 4, MOST_WITNESS_BYTES = 200 };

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
    uint64_t last;        // Constructors are numbered from 0 to this. For a slice it means "this long or longer".
    uint64_t bias;        // What makes a signed value its number, when added.
    uint32_t array_arity; // How many of an array's elements any row looks at.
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

static void explore(Coverage *coverage, uint32_t first_row, bool seeks_gap);

static bool is_exhausted(const Coverage *coverage) {
    return coverage->steps > MOST_STEPS;
}

// Rows.

static const HirPattern *pattern_at(const Coverage *coverage, HirPatternId id) {
    return hir_pattern(coverage->body, id);
}

// What the pattern tests, without the names it binds. Null if nothing.
static const HirPattern *test_of(const Coverage *coverage, const HirPattern *pattern) {
    while (pattern->kind == HIR_PATTERN_BINDING && PRESENT(pattern->binding.inner))
        pattern = pattern_at(coverage, pattern->binding.inner);
    return pattern->kind == HIR_PATTERN_ANY || pattern->kind == HIR_PATTERN_BINDING ? NULL : pattern;
}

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

static Cell first_cell(const Coverage *coverage, uint32_t row) {
    return coverage->cells.items[coverage->rows.items[row].columns];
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

// Columns and constructors.

// A slice pattern, or a string taken as one.
typedef struct {
    uint32_t count, prefix;
    bool has_rest;
} Sequence;

static Sequence sequence_of(const Coverage *coverage, const HirPattern *pattern) {
    if (pattern->kind == HIR_PATTERN_SLICE)
        return (Sequence){pattern->slice.elements.count, pattern->slice.prefix_count, pattern->slice.has_rest};
    const uint32_t length = symbol_length(coverage->program->interner, pattern->text);
    return (Sequence){length, length, false};
}

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

// Lengths past the longest fixed pattern, with room for the longest prefix and suffix, are all alike.
static Column describe_sequences(const Coverage *coverage, Range rows, TypeId id) {
    uint32_t past_fixed = 0;
    uint32_t prefix = 0;
    uint32_t suffix = 0;
    bool has_slice_pattern = false;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const HirPattern *pattern = first_cell(coverage, row).pattern;
        if (!pattern)
            continue;
        const Sequence sequence = sequence_of(coverage, pattern);
        has_slice_pattern |= pattern->kind == HIR_PATTERN_SLICE;
        past_fixed = larger(past_fixed, sequence.has_rest ? 0 : sequence.count + 1);
        prefix = larger(prefix, sequence.prefix);
        suffix = larger(suffix, sequence.count - sequence.prefix);
    }
    const Type *type = type_get(coverage->program, id);
    if (type->kind == TYPE_ARRAY)
        return (Column){.shape = SHAPE_ARRAY,
                        .type = id,
                        .array_arity = type->length < prefix + suffix ? (uint32_t)type->length : prefix + suffix};
    if (!has_slice_pattern)
        return (Column){.shape = SHAPE_TEXT, .type = id, .last = UINT64_MAX};
    return (Column){.shape = SHAPE_SLICE, .type = id, .last = larger(past_fixed, prefix + suffix)};
}

static Column describe_numbers(const Coverage *coverage, TypeId id) {
    const Type *type = type_get(coverage->program, id);
    if (type->kind == TYPE_GENERIC)
        return (Column){.shape = SHAPE_NUMBER, .type = TY(U64), .last = UINT64_MAX};
    return (Column){.shape = SHAPE_NUMBER,
                    .type = id,
                    .last = integer_max(type) - integer_min(type),
                    .bias = 0 - integer_min(type)};
}

static Column describe_column(const Coverage *coverage, Range rows) {
    const HirPattern *pattern = NULL;
    for (uint32_t row = rows.begin; row < rows.end && !pattern; row++)
        pattern = first_cell(coverage, row).pattern;
    if (!pattern)
        return (Column){.shape = SHAPE_ANY};
    if (pattern->kind == HIR_PATTERN_RANGE)
        return describe_numbers(coverage, pattern->type);
    if (pattern->kind == HIR_PATTERN_STRUCT)
        return (Column){.shape = SHAPE_STRUCT, .type = pattern->type};
    if (pattern->kind == HIR_PATTERN_VARIANT)
        return (Column){.shape = SHAPE_VARIANT,
                        .type = pattern->type,
                        .last = type_adt_of(coverage->program, pattern->type)->variants.count - 1};
    return describe_sequences(coverage, rows, pattern->type);
}

static Entry entry_of(const Coverage *coverage, const Column *column, const HirPattern *pattern, uint32_t row) {
    switch (column->shape) {
    case SHAPE_NUMBER:
        return (Entry){pattern->range.low + column->bias, pattern->range.high + column->bias, row};
    case SHAPE_TEXT:
        return (Entry){pattern->text.index, pattern->text.index, row};
    case SHAPE_VARIANT:
        return (Entry){pattern->fields.variant, pattern->fields.variant, row};
    case SHAPE_SLICE: {
        const Sequence sequence = sequence_of(coverage, pattern);
        return (Entry){sequence.count, sequence.has_rest ? column->last : sequence.count, row};
    }
    case SHAPE_ANY:
    case SHAPE_STRUCT:
    case SHAPE_ARRAY:
        return (Entry){0, 0, row};
    }
    UNREACHABLE();
}

static const Variant *variant_of(const Coverage *coverage, const Choice *choice) {
    return &type_adt_of(coverage->program, choice->column.type)->variants.items[choice->constructor];
}

static uint32_t arity_of(const Coverage *coverage, const Choice *choice) {
    switch (choice->column.shape) {
    case SHAPE_VARIANT:
    case SHAPE_STRUCT:
        return variant_of(coverage, choice)->fields.count;
    case SHAPE_ARRAY:
        return choice->column.array_arity;
    case SHAPE_SLICE:
        return (uint32_t)choice->constructor;
    case SHAPE_ANY:
    case SHAPE_NUMBER:
    case SHAPE_TEXT:
        return 0;
    }
    UNREACHABLE();
}

static const HirPattern *byte_pattern(Coverage *coverage, uint8_t byte) {
    if (!coverage->bytes) {
        coverage->bytes = ARENA_ARRAY(coverage->arena, HirPattern, UINT8_MAX + 1);
        for (uint64_t value = 0; value <= UINT8_MAX; value++)
            coverage->bytes[value] = (HirPattern){.kind = HIR_PATTERN_RANGE, .type = TY(U8), .range = {value, value}};
    }
    return &coverage->bytes[byte];
}

// What the pattern asks of part `index`, in a value that has `arity` parts.
static const HirPattern *part_of(Coverage *coverage, const HirPattern *pattern, uint32_t index, uint32_t arity) {
    if (!pattern)
        return NULL;
    if (pattern->kind == HIR_PATTERN_TEXT)
        return byte_pattern(coverage, (uint8_t)program_text(coverage->program, pattern->text)[index]);
    if (pattern->kind != HIR_PATTERN_SLICE)
        return test_of(coverage, pattern_at(coverage, pattern->fields.patterns.items[index]));
    const uint32_t skipped = arity - pattern->slice.elements.count;
    if (index >= pattern->slice.prefix_count && index - pattern->slice.prefix_count < skipped)
        return NULL;
    return test_of(
        coverage,
        pattern_at(coverage,
                   pattern->slice.elements.items[index < pattern->slice.prefix_count ? index : index - skipped]));
}

// The witness.

static void write_value(const Coverage *coverage, Buffer *out, uint32_t *next);

static void write_number(const Coverage *coverage, Buffer *out, const Choice *choice) {
    const uint64_t value = choice->constructor - choice->column.bias;
    if (SAME(choice->column.type, TY(BOOL)))
        buffer_text(out, value ? "true" : "false");
    else if (SAME(choice->column.type, TY(U8)) && value >= ' ' && value <= '~')
        buffer_format(out, value == '\'' || value == '\\' ? "'\\%c'" : "'%c'", (char)value);
    else
        integer_print(out, type_get(coverage->program, choice->column.type), value);
}

static void write_parts(const Coverage *coverage, Buffer *out, const Choice *choice, uint32_t *next) {
    for (uint32_t i = 0; i < arity_of(coverage, choice); i++) {
        buffer_text(out, i ? ", " : "");
        if (choice->has_parts)
            write_value(coverage, out, next);
        else
            buffer_char(out, '_');
    }
}

static void write_variant(const Coverage *coverage, Buffer *out, const Choice *choice, uint32_t *next) {
    const Program *program = coverage->program;
    const TypeId type = choice->column.type;
    if (type_is_optional(program, type) && choice->constructor == VARIANT_NULL) {
        buffer_text(out, "null");
        return;
    }
    if (!type_is_optional(program, type) && !type_is_result(program, type))
        buffer_format(out, "%s.", program_text(program, type_adt_of(program, type)->declaration.name));
    buffer_text(out, program_text(program, variant_of(coverage, choice)->name));
    if (arity_of(coverage, choice) > 0) {
        buffer_char(out, '(');
        write_parts(coverage, out, choice, next);
        buffer_char(out, ')');
    }
}

static bool is_unconstrained(const Coverage *coverage, uint32_t index) {
    return index >= coverage->choices.count || coverage->choices.items[index].column.shape == SHAPE_ANY;
}

static void write_struct(const Coverage *coverage, Buffer *out, const Choice *choice, uint32_t *next) {
    const Program *program = coverage->program;
    const char *separator = "";
    bool has_rest = false;
    buffer_format(out, "%s { ", program_text(program, type_adt_of(program, choice->column.type)->declaration.name));
    FOR_EACH (const Field, field, variant_of(coverage, choice)->fields) {
        if (is_unconstrained(coverage, *next)) {
            has_rest = true;
            ++*next;
            continue;
        }
        buffer_format(out, "%s%s: ", separator, program_text(program, field->name));
        write_value(coverage, out, next);
        separator = ", ";
    }
    if (has_rest)
        buffer_format(out, "%s..", separator);
    buffer_text(out, " }");
}

// In a long sequence the parts are a prefix and a suffix with nothing between: any longer middle would do as well.
static void write_sequence(const Coverage *coverage, Buffer *out, const Choice *choice, uint32_t *next) {
    const uint32_t arity = arity_of(coverage, choice);
    const bool is_open = choice->column.shape == SHAPE_SLICE
                             ? !choice->has_parts && choice->constructor == choice->column.last
                             : arity < type_get(coverage->program, choice->column.type)->length;
    buffer_char(out, '[');
    write_parts(coverage, out, choice, next);
    buffer_text(out, !is_open ? "]" : arity ? ", ..]" : "..]");
}

static void write_value(const Coverage *coverage, Buffer *out, uint32_t *next) {
    const Choice any = {.column.shape = SHAPE_ANY};
    const Choice *choice = is_unconstrained(coverage, *next) ? &any : &coverage->choices.items[*next];
    ++*next;
    switch (choice->column.shape) {
    case SHAPE_ANY:
    case SHAPE_TEXT:
        buffer_char(out, '_');
        break;
    case SHAPE_NUMBER:
        write_number(coverage, out, choice);
        break;
    case SHAPE_VARIANT:
        write_variant(coverage, out, choice, next);
        break;
    case SHAPE_STRUCT:
        write_struct(coverage, out, choice, next);
        break;
    case SHAPE_ARRAY:
    case SHAPE_SLICE:
        write_sequence(coverage, out, choice, next);
        break;
    }
}

static void record_witness(Coverage *coverage) {
    Buffer out = {.arena = coverage->arena};
    uint32_t next = 0;
    write_value(coverage, &out, &next);
    if (out.length > MOST_WITNESS_BYTES) {
        out.length = MOST_WITNESS_BYTES;
        buffer_text(&out, "…");
    }
    coverage->witness = buffer_string(&out);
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
                     pattern ? entry_of(coverage, column, pattern, row) : (Entry){.row = row});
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
        row.columns = prepend(coverage, part_of(coverage, first.pattern, part, arity), row.columns);
    push_alternatives(coverage, row);
}

// Explores one class of values: with the rows of `named`, which accept it, and the wildcard rows, merged in order.
static void explore_class(Coverage *coverage, const Split *split, Range named, uint64_t constructor, bool seeks_gap) {
    const Choice choice = {split->column, constructor, .has_parts = named.begin < named.end};
    const uint32_t arity = choice.has_parts ? arity_of(coverage, &choice) : 0;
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

// Moves the sweep to `constructor`. `active` holds, in row order, the entries that accept it; those still to come
// follow it directly. Returns the last constructor for which exactly these are active.
static uint64_t sweep_to(Coverage *coverage, const Split *split, Range *active, uint64_t constructor) {
    Entry *entries = coverage->entries.items;
    for (; active->end < split->named.end && entries[active->end].low <= constructor; active->end++) {
        const Entry entry = entries[active->end];
        uint32_t at = active->end;
        for (; at > active->begin && entries[at - 1].row > entry.row; at--, coverage->steps++)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
    uint64_t last = active->end < split->named.end ? entries[active->end].low - 1 : split->column.last;
    uint32_t kept = active->end;
    for (uint32_t at = active->end; at-- > active->begin; coverage->steps++) {
        if (entries[at].high < constructor)
            continue;
        last = entries[at].high < last ? entries[at].high : last;
        entries[--kept] = entries[at];
    }
    active->begin = kept;
    return split->column.shape == SHAPE_SLICE && active->begin < active->end ? constructor : last;
}

static void explore_split(Coverage *coverage, const Split *split, bool seeks_gap) {
    Range active = {split->named.begin, split->named.begin};
    if (split->has_unnamed)
        explore_class(coverage, split, active, split->lowest_unnamed, seeks_gap);
    for (uint64_t constructor = 0; !is_exhausted(coverage);) {
        const uint64_t last = sweep_to(coverage, split, &active, constructor);
        if (active.begin < active.end)
            explore_class(coverage, split, active, constructor, seeks_gap);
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
    if (is_exhausted(coverage) || !trim_matrix(coverage, &rows, seeks_gap))
        return;
    if (coverage->depth == MOST_DEPTH) {
        coverage->steps += MOST_STEPS;
        return;
    }
    Column column;
    while ((column = describe_column(coverage, rows)).shape == SHAPE_ANY && !is_exhausted(coverage))
        rows = skip_column(coverage, rows);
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

static void report_gap(const Coverage *coverage, Diagnostics *diagnostics, HirArmList arms, Span span) {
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
}

void check_coverage(Checker *checker, const HirBody *body, TypeId scrutinee, HirArmList arms, Span span) {
    Program *program = checker->program;
    Arena arena = {0};
    Coverage coverage = {.arena = &arena, .program = program, .body = body};
    VEC_PUSH(&arena, &coverage.cells, (Cell){0});
    FOR_EACH (const HirArm, arm, arms) {
        const HirPattern *pattern = hir_pattern(body, arm->pattern);
        Row row = {.taken = prepend(&coverage, pattern, 0), .has_guard = PRESENT(arm->guard), .is_asked = true};
        row.columns = prepend(&coverage, test_of(&coverage, pattern), 0);
        push_alternatives(&coverage, row);
    }
    const bool has_values = !type_is_enum(program, scrutinee) || type_adt_of(program, scrutinee)->variants.count > 0;
    explore(&coverage, 0, has_values);
    if (is_exhausted(&coverage)) {
        diag_help(
            diag_report(checker->diagnostics, DIAG_LIMIT, span, "this 'match' is too intricate to check for coverage"),
            "split it into nested matches, each on fewer parts of the value");
    } else {
        report_arms(&coverage, checker->diagnostics, arms);
        if (coverage.witness)
            report_gap(&coverage, checker->diagnostics, arms, span);
    }
    arena_free(&arena);
}
