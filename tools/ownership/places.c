#include "places.h"

static void add_place(Shapes *shapes, Variable *variable, Place place);

static void add_part(Shapes *shapes, Variable *variable, Place whole, const char *step, ShapeRef shape,
                     bool is_movable) {
    add_place(shapes, variable,
              (Place){.text = arena_format(shapes->arena, "%s%s", whole.text, step),
                      .shape = shape,
                      .is_mutable = whole.is_mutable,
                      .is_assignable = whole.is_mutable && !strchr(step, '('),
                      .is_movable = whole.is_movable && is_movable,
                      .is_shared = whole.is_shared});
}

static void add_fields(Shapes *shapes, Variable *variable, Place place) {
    ShapeRef shape = place.shape;
    if (shape->kind == SHAPE_BOTH) {
        add_part(shapes, variable, place, ".f0", shape->first, true);
        add_part(shapes, variable, place, ".f1", shape->second, true);
    }
    for (uint32_t i = 0; i < shape->fields.count; i++)
        add_part(shapes, variable, place, arena_format(shapes->arena, ".f%u", i), shape->fields.items[i],
                 !shape->has_drop_block);
}

static void add_elements(Shapes *shapes, Variable *variable, Place place) {
    static const char *const indexes[] = {"[0]", "[1]", "[k & 1]"};
    const size_t first = random_below(shapes->random, COUNT_OF(indexes));
    add_part(shapes, variable, place, indexes[first], place.shape->first, false);
    add_part(shapes, variable, place, indexes[(first + 1) % COUNT_OF(indexes)], place.shape->first, false);
}

static Place behind(Place reference, bool is_exclusive) {
    const bool is_shared = reference.is_shared || !is_exclusive;
    return (Place){.text = reference.text, .shape = reference.shape, .is_mutable = !is_shared, .is_shared = is_shared};
}

// A reference stands for its referent. Assigning to a variable writes through it, and to a field replaces it.
static void add_referent(Shapes *shapes, Variable *variable, Place reference) {
    Place referent = behind(reference, reference.shape->kind == SHAPE_MUTABLE);
    referent.shape = reference.shape->first;
    referent.is_assignable = referent.is_mutable && variable->places.count == 1;
    add_place(shapes, variable, referent);
}

static void add_place(Shapes *shapes, Variable *variable, Place place) {
    VEC_PUSH(shapes->arena, &variable->places, place);
    ShapeRef shape = place.shape, number = shape_make(shapes, SHAPE_INT, NULL, NULL);
    switch (shape->kind) {
    case SHAPE_OWN:
        add_part(shapes, variable, place, ".leaf.n", number, false);
        break;
    case SHAPE_DYN:
        add_part(shapes, variable, behind(place, false), ".peek()", number, false);
        break;
    case SHAPE_BOX:
        place.shape = shape->first;
        add_fields(shapes, variable, place);
        break;
    case SHAPE_STRUCT:
    case SHAPE_BOTH:
        add_fields(shapes, variable, place);
        break;
    case SHAPE_ARRAY:
    case SHAPE_VECTOR:
        add_elements(shapes, variable, place);
        break;
    case SHAPE_SLICE:
    case SHAPE_SLICE_MUT:
        add_elements(shapes, variable, behind(place, shape->kind == SHAPE_SLICE_MUT));
        break;
    case SHAPE_SHARED:
    case SHAPE_MUTABLE:
        add_referent(shapes, variable, place);
        break;
    case SHAPE_READ_GUARD:
        add_part(shapes, variable, behind(place, false), ".data()", shape->first, false);
        break;
    case SHAPE_CELL:
    case SHAPE_WRITE_GUARD:
        if (place.is_mutable)
            add_part(shapes, variable, place, shape->kind == SHAPE_CELL ? ".getMut()" : ".data()", shape->first, false);
        break;
    case SHAPE_ANY:
    case SHAPE_INT:
    case SHAPE_TASK:
    case SHAPE_PARAMETER:
    case SHAPE_OPTIONAL:
    case SHAPE_EITHER:
    case SHAPE_READER:
    case SHAPE_WRITER:
    case SHAPE_KIND_COUNT:
        break;
    }
}

Variable variable_make(Shapes *shapes, const char *name, ShapeRef shape, bool is_mutable) {
    Variable variable = {0};
    add_place(shapes, &variable, (Place){name, shape, is_mutable, is_mutable, .is_movable = true});
    return variable;
}

static void inspect_through(Buffer *out, const char *opening, const char *name, ShapeRef shape) {
    buffer_text(out, opening);
    write_inspection(out, name, shape);
    buffer_text(out, "} ");
}

static void inspect_part(Buffer *out, const char *place, const char *step, ShapeRef shape) {
    write_inspection(out, arena_format(out->arena, "%s%s", place, step), shape);
}

// The parts of a shape are smaller than it, so a name made of its size hides no other.
void write_inspection(Buffer *out, const char *place, ShapeRef shape) {
    Arena *arena = out->arena;
    const char *name = arena_format(arena, "u%u", shape->size);
    switch (shape->kind) {
    case SHAPE_INT:
        buffer_format(out, "see(%s); ", place);
        break;
    case SHAPE_OWN:
        buffer_format(out, "see(%s.leaf.n); ", place);
        break;
    case SHAPE_DYN:
        buffer_format(out, "see(%s.peek()); ", place);
        break;
    case SHAPE_BOX:
    case SHAPE_SHARED:
    case SHAPE_MUTABLE:
        write_inspection(out, place, shape->first);
        break;
    case SHAPE_BOTH:
        inspect_part(out, place, ".f0", shape->first);
        inspect_part(out, place, ".f1", shape->second);
        break;
    case SHAPE_STRUCT:
        for (uint32_t i = 0; i < shape->fields.count; i++)
            inspect_part(out, place, arena_format(arena, ".f%u", i), shape->fields.items[i]);
        break;
    case SHAPE_ARRAY:
    case SHAPE_VECTOR:
    case SHAPE_SLICE:
    case SHAPE_SLICE_MUT:
        inspect_through(out, arena_format(arena, "for (%s in 0..%s.length) { ", name, place),
                        arena_format(arena, "%s[%s]", place, name), shape->first);
        break;
    case SHAPE_OPTIONAL:
        inspect_through(out, arena_format(arena, "if (borrow %s is Some(%s)) { ", place, name), name, shape->first);
        break;
    case SHAPE_EITHER:
        inspect_through(out, arena_format(arena, "if (borrow %s is Either.Left(%s)) { ", place, name), name,
                        shape->first);
        inspect_through(out, arena_format(arena, "if (borrow %s is Either.Right(%s)) { ", place, name), name,
                        shape->second);
        break;
    case SHAPE_READ_GUARD:
        inspect_part(out, place, ".data()", shape->first);
        break;
    case SHAPE_READER:
        if (shape->first->kind == SHAPE_INT)
            buffer_format(out, "let _ = %s(0); ", place);
        break;
    case SHAPE_ANY:
    case SHAPE_TASK:
    case SHAPE_PARAMETER:
    case SHAPE_CELL:
    case SHAPE_WRITE_GUARD:
    case SHAPE_WRITER:
    case SHAPE_KIND_COUNT:
        break;
    }
}
