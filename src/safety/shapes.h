// Where a value of a type keeps references.
//
// The loan analysis tells two sorts of reference apart. A *link* is a reference to something that can hold loans in
// its turn, such as `borrow mut Vector<StringView>`: loans can be read and stored through it. Any other reference is
// *plain*, such as `StringView` or `borrow mut u64`.
//
// A value has one *slot* for all of its plain references, and one for each type of link in it, however many fields,
// payloads and elements there are of that type. The *key* of a slot is that type, or PLAIN. Since keys do not depend on
// paths, a part of a value has its references under the same keys as the whole, and a recursive type has finitely many.
#ifndef SAFETY_SHAPES_H
#define SAFETY_SHAPES_H

#include "types/program.h"

#define PLAIN NO_TYPE

typedef struct {
    TypeList keys;  // In increasing order, so PLAIN is first.
    bool has_plain; // False if PLAIN is there only for a type parameter, whose references cannot be seen.
} Shape;

// The shapes found so far, for a whole program.
typedef struct Shapes Shapes;
Shapes *shapes_start(Program *program);

Shape shapes_get(Shapes *shapes, TypeId type);
bool shape_has(Shape shape, TypeId key);

static inline bool shape_has_links(Shape shape) {
    return shape.keys.count != 0 && PRESENT(shape.keys.items[shape.keys.count - 1]);
}

// The key of a reference type: the type itself if it is a link.
TypeId key_of(Program *program, TypeId reference);

// The key under which the graph keeps a slot. All links that lead on to very many types of link share one, which keeps
// summaries small along a long chain of types. Any other key is its own.
TypeId shapes_merged_key(Shapes *shapes, TypeId key);

bool is_mutable_link(Program *program, TypeId type);

// Whether the type may have a link inside an aggregate, behind a reference or behind a `dyn`. A signature says all that
// a call can do with loans only if none of its types is nested.
bool is_nested(Shapes *shapes, TypeId type);

#endif
