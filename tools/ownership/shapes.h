// The types of generated programs. Each family of programs has a few of them, so that values often fit together.
#ifndef TOOLS_OWNERSHIP_SHAPES_H
#define TOOLS_OWNERSHIP_SHAPES_H

#include "../../tests/random.h"
#include "support/buffer.h"
#include "support/vec.h"

typedef enum {
    SHAPE_ANY, // In a table: no particular kind.
    SHAPE_INT,
    SHAPE_OWN,  // A struct whose number is in a box, and whose `drop` block reads it.
    SHAPE_TASK, // A boxed `move` closure.
    SHAPE_DYN,
    SHAPE_PARAMETER,
    SHAPE_STRUCT,
    SHAPE_BOX,
    SHAPE_CELL,
    SHAPE_OPTIONAL,
    SHAPE_ARRAY,
    SHAPE_VECTOR,
    SHAPE_SHARED,
    SHAPE_MUTABLE,
    SHAPE_SLICE,
    SHAPE_SLICE_MUT,
    SHAPE_READ_GUARD,
    SHAPE_WRITE_GUARD,
    SHAPE_EITHER,
    SHAPE_BOTH,
    SHAPE_READER, // A `borrow fn` from the first shape to the second.
    SHAPE_WRITER,
    SHAPE_KIND_COUNT
} ShapeKind;

typedef struct Shape Shape;
typedef const Shape *ShapeRef;
typedef VEC(ShapeRef) ShapeRefs;

// Interned, so equal shapes have one address.
struct Shape {
    ShapeKind kind;
    ShapeRef first, second;
    bool is_scoped, is_copy, is_generic;
    uint32_t size; // Roughly, of the text that makes or reads one.

    // For a struct, which is named S and its number, with fields f0, f1, ….
    uint32_t number, region_count;
    ShapeRefs fields;
    bool has_drop_block;
};

typedef struct {
    Arena *arena;
    Random *random;
    ShapeRefs all;
    ShapeRefs pool; // The family's own.
    bool nests; // Its shapes are mostly mutable references to what holds references, where loans are hardest to follow.
} Shapes;

// Null if a part is null, or the language has no such type.
ShapeRef shape_make(Shapes *shapes, ShapeKind kind, ShapeRef first, ShapeRef second);

// A random shape with `part` in it, or `part` itself.
ShapeRef shape_around(Shapes *shapes, ShapeRef part);
ShapeRef shape_from_pool(Shapes *shapes);
ShapeRef shape_substitute(Shapes *shapes, ShapeRef shape, ShapeRef argument);

// A struct with random fields, which is not yet in the pool.
Shape *shape_new_struct(Shapes *shapes);

bool shape_is_reference(ShapeRef shape);

// Using one as a value lends it again, so it needs mutable access and is not moved.
bool shape_is_exclusive(ShapeRef shape);

// How the regions of a declaration are chosen: each is one of the first `count` of a and b.
typedef struct {
    Random *random;
    uint32_t count;
    bool may_elide;
    bool is_used[2];
} Regions;

// With null `regions`, as it is written in a body.
void shape_write(Buffer *out, ShapeRef shape, Regions *regions);

#endif
