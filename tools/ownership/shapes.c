#include "shapes.h"

enum { MAX_SHAPE_SIZE = 11 };

// In a spelling, $1 and $2 are the parts, `(@)` is a region after `borrow`, and `@, ` one in a list.
static const struct {
    const char *spelling;
    uint32_t arity;
    bool is_scoped, is_copy, moves;
} KINDS[SHAPE_KIND_COUNT] = {
    [SHAPE_INT] = {"i32", 0, .is_copy = true},
    [SHAPE_OWN] = {"Own", 0, .moves = true},
    [SHAPE_TASK] = {"Box<dyn mut fn()>", 0, .moves = true},
    [SHAPE_DYN] = {"borrow(@) dyn Peek", 0, .is_scoped = true, .is_copy = true},
    [SHAPE_PARAMETER] = {"T", 0, .is_scoped = true, .moves = true},
    [SHAPE_BOX] = {"Box<$1>", 1, .moves = true},
    [SHAPE_CELL] = {"RefCell<$1>", 1, .moves = true},
    [SHAPE_OPTIONAL] = {"$1?", .arity = 1},
    [SHAPE_ARRAY] = {"[$1; 2]", .arity = 1},
    [SHAPE_VECTOR] = {"Vector<$1>", 1, .moves = true},
    [SHAPE_SHARED] = {"borrow(@) $1", 1, .is_scoped = true, .is_copy = true},
    [SHAPE_MUTABLE] = {"borrow mut(@) $1", 1, .is_scoped = true, .moves = true},
    [SHAPE_SLICE] = {"Slice<@, $1>", 1, .is_scoped = true, .is_copy = true},
    [SHAPE_SLICE_MUT] = {"SliceMut<@, $1>", 1, .is_scoped = true, .moves = true},
    [SHAPE_READ_GUARD] = {"CellRef<@, $1>", 1, .is_scoped = true, .moves = true},
    [SHAPE_WRITE_GUARD] = {"CellRefMut<@, $1>", 1, .is_scoped = true, .moves = true},
    [SHAPE_EITHER] = {"Either<$1, $2>", .arity = 2},
    [SHAPE_BOTH] = {"Both<$1, $2>", .arity = 2},
    [SHAPE_READER] = {"borrow(@) fn($1) -> $2", 2, .is_scoped = true, .is_copy = true},
    [SHAPE_WRITER] = {"borrow mut(@) fn($1) -> $2", 2, .is_scoped = true, .moves = true},
};

static bool is_closure(ShapeKind kind) {
    return kind == SHAPE_READER || kind == SHAPE_WRITER;
}

bool shape_is_reference(ShapeRef shape) {
    return (shape->kind >= SHAPE_SHARED && shape->kind <= SHAPE_SLICE_MUT) || shape->kind == SHAPE_DYN ||
           is_closure(shape->kind);
}

bool shape_is_exclusive(ShapeRef shape) {
    return shape_is_reference(shape) && !shape->is_copy;
}

static bool can_hold(ShapeKind kind, ShapeRef first, ShapeRef second) {
    if (kind == SHAPE_BOX)
        return !first->is_scoped && (first->kind == SHAPE_STRUCT || first->kind == SHAPE_BOTH);
    if (kind == SHAPE_CELL || kind == SHAPE_READ_GUARD || kind == SHAPE_WRITE_GUARD)
        return !first->is_scoped;
    if (kind == SHAPE_ARRAY || kind == SHAPE_SLICE || kind == SHAPE_SLICE_MUT)
        return !shape_is_reference(first) && (first->is_copy || (kind != SHAPE_ARRAY && !first->is_scoped));
    if (kind == SHAPE_OPTIONAL)
        return first->kind != SHAPE_OPTIONAL;
    if (!second)
        return !shape_is_reference(first);
    if (!is_closure(kind))
        return true;
    return !is_closure(first->kind) && !is_closure(second->kind) &&
           (!second->is_scoped || (first->is_scoped && (!shape_is_exclusive(second) || !first->is_copy)));
}

static void include_part(Shape *whole, ShapeRef part) {
    whole->is_scoped |= part->is_scoped;
    whole->is_generic |= part->is_generic;
    whole->is_copy &= part->is_copy;
    whole->size += part->size;
}

ShapeRef shape_make(Shapes *shapes, ShapeKind kind, ShapeRef first, ShapeRef second) {
    const uint32_t arity = KINDS[kind].arity;
    first = arity >= 1 ? first : NULL;
    second = arity == 2 ? second : NULL;
    if (arity != 0 && (!first || (arity == 2 && !second) || !can_hold(kind, first, second)))
        return NULL;
    FOR_EACH (const ShapeRef, known, shapes->all)
        if ((*known)->kind == kind && (*known)->first == first && (*known)->second == second)
            return *known;
    Shape *shape = ARENA_NEW(shapes->arena, Shape);
    *shape = (Shape){.kind = kind,
                     .first = first,
                     .second = second,
                     .size = 1,
                     .is_scoped = KINDS[kind].is_scoped,
                     .is_copy = !KINDS[kind].moves,
                     .is_generic = kind == SHAPE_PARAMETER};
    if (first)
        include_part(shape, first);
    if (second)
        include_part(shape, second);
    shape->is_copy |= KINDS[kind].is_copy;
    VEC_PUSH(shapes->arena, &shapes->all, shape);
    return shape;
}

// The later ones, which are built from the earlier, are the likelier.
ShapeRef shape_from_pool(Shapes *shapes) {
    const size_t one = random_below(shapes->random, shapes->pool.count);
    const size_t other = random_below(shapes->random, shapes->pool.count);
    return shapes->pool.items[one > other && random_below(shapes->random, 2) ? one : other];
}

ShapeRef shape_around(Shapes *shapes, ShapeRef part) {
    static const ShapeKind kinds[] = {
        SHAPE_SHARED,    SHAPE_SHARED,     SHAPE_SHARED,      SHAPE_MUTABLE,  SHAPE_MUTABLE,  SHAPE_MUTABLE,
        SHAPE_MUTABLE,   SHAPE_MUTABLE,    SHAPE_MUTABLE,     SHAPE_OPTIONAL, SHAPE_OPTIONAL, SHAPE_OPTIONAL,
        SHAPE_BOX,       SHAPE_BOX,        SHAPE_ARRAY,       SHAPE_VECTOR,   SHAPE_VECTOR,   SHAPE_SLICE,
        SHAPE_SLICE_MUT, SHAPE_EITHER,     SHAPE_BOTH,        SHAPE_BOTH,     SHAPE_READER,   SHAPE_WRITER,
        SHAPE_CELL,      SHAPE_READ_GUARD, SHAPE_WRITE_GUARD, SHAPE_TASK,     SHAPE_DYN,
    };
    static const ShapeKind nesting[] = {SHAPE_MUTABLE, SHAPE_MUTABLE,  SHAPE_MUTABLE, SHAPE_MUTABLE,
                                        SHAPE_MUTABLE, SHAPE_OPTIONAL, SHAPE_SHARED,  SHAPE_BOTH};
    const ShapeKind kind = shapes->nests && random_below(shapes->random, 8) != 0
                               ? nesting[random_below(shapes->random, COUNT_OF(nesting))]
                               : kinds[random_below(shapes->random, COUNT_OF(kinds))];
    ShapeRef second = shape_from_pool(shapes);
    if (is_closure(kind) && random_below(shapes->random, 2))
        second = shape_make(shapes, SHAPE_INT, NULL, NULL);
    ShapeRef shape = shape_make(shapes, kind, part, second);
    return shape && shape->size <= MAX_SHAPE_SIZE ? shape : part;
}

ShapeRef shape_substitute(Shapes *shapes, ShapeRef shape, ShapeRef argument) {
    if (!shape || !shape->is_generic)
        return shape;
    if (shape->kind == SHAPE_PARAMETER)
        return argument;
    ShapeRef first = shape_substitute(shapes, shape->first, argument);
    return shape_make(shapes, shape->kind, first, shape_substitute(shapes, shape->second, argument));
}

Shape *shape_new_struct(Shapes *shapes) {
    Shape *shape = ARENA_NEW(shapes->arena, Shape);
    const bool has_drop_block = random_below(shapes->random, 4) == 0;
    *shape = (Shape){.kind = SHAPE_STRUCT,
                     .number = shapes->pool.count,
                     .size = 1,
                     .is_copy = !has_drop_block,
                     .has_drop_block = has_drop_block};
    for (size_t wanted = 1 + random_below(shapes->random, 3) + shapes->nests; wanted != 0; wanted--) {
        ShapeRef field = shape_from_pool(shapes);
        if (shapes->nests && shape->fields.count == 0)
            field = VEC_LAST(&shapes->pool);
        else if (random_below(shapes->random, shapes->nests ? 4 : 2) == 0)
            field = shape_around(shapes, field);
        if (shape->fields.count != 0 && shape->size + field->size > MAX_SHAPE_SIZE)
            break;
        VEC_PUSH(shapes->arena, &shape->fields, field);
        include_part(shape, field);
    }
    return shape;
}

static char choose_region(Regions *regions) {
    const size_t region = random_below(regions->random, regions->count);
    regions->is_used[region] = true;
    return "ab"[region];
}

static bool is_elided(Regions *regions) {
    return regions->may_elide && random_below(regions->random, 4) == 0;
}

static void write_struct(Buffer *out, ShapeRef shape, Regions *regions) {
    buffer_format(out, "S%u", shape->number);
    if (shape->region_count == 0 || !regions || is_elided(regions))
        return;
    for (uint32_t i = 0; i < shape->region_count; i++)
        buffer_format(out, "%s%c", i == 0 ? "<" : ", ", choose_region(regions));
    buffer_char(out, '>');
}

static void write_part(Buffer *out, ShapeKind whole, ShapeRef part, Regions *regions) {
    const bool is_grouped = whole == SHAPE_OPTIONAL
                                ? is_closure(part->kind)
                                : part->kind == SHAPE_OPTIONAL && (whole == SHAPE_SHARED || whole == SHAPE_MUTABLE);
    buffer_text(out, is_grouped ? "(" : "");
    shape_write(out, part, is_closure(whole) ? NULL : regions);
    buffer_text(out, is_grouped ? ")" : "");
}

void shape_write(Buffer *out, ShapeRef shape, Regions *regions) {
    if (shape->kind == SHAPE_STRUCT) {
        write_struct(out, shape, regions);
        return;
    }
    for (const char *at = KINDS[shape->kind].spelling; *at; at++) {
        if (at[0] == '(' && at[1] == '@') {
            if (regions && !is_elided(regions))
                buffer_format(out, "(%c)", choose_region(regions));
            at += strlen("@)");
        } else if (*at == '@') {
            if (regions && !is_elided(regions))
                buffer_format(out, "%c, ", choose_region(regions));
            at += strlen(", ");
        } else if (*at == '$') {
            write_part(out, shape->kind, *++at == '1' ? shape->first : shape->second, regions);
        } else {
            buffer_char(out, *at);
        }
    }
}
