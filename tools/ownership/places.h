// Variables, and the places that can be reached from them.
#ifndef TOOLS_OWNERSHIP_PLACES_H
#define TOOLS_OWNERSHIP_PLACES_H

#include "shapes.h"

typedef struct {
    const char *text;
    ShapeRef shape;
    bool is_mutable, is_assignable, is_movable;
    bool is_shared; // Behind a shared reference, where a mutable one gives no mutable access.
} Place;

typedef struct {
    VEC(Place) places; // The first is the variable itself.
} Variable;

Variable variable_make(Shapes *shapes, const char *name, ShapeRef shape, bool is_mutable);

// Statements that read all that a value owns or refers to, and so fault if any of it is gone.
void write_inspection(Buffer *out, const char *place, ShapeRef shape);

#endif
