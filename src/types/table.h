// The inside of the type table, shared by the files of this folder only.
#ifndef TYPES_TABLE_H
#define TYPES_TABLE_H

#include "types/program.h"

typedef enum { LAYOUT_UNKNOWN, LAYOUT_KNOWN, LAYOUT_NONE } LayoutState;

typedef struct {
    TypeList fields;   // Substituted; `items` is null until they are asked for.
    uint32_t *offsets; // Set with the layout.
} VariantFacts;

typedef enum { GUARD_UNKNOWN, GUARD_ABSENT, GUARD_OWNED } GuardOwnership;

struct TypeFacts {
    unsigned sharing; // The questions of sharing.c that it is known to pass.
    LayoutState layout_state;
    enum { FACTS_UNSETTLED, FACTS_SETTLING, FACTS_SETTLED } state;
    GuardOwnership guard, masking_guard, must_drop;
    enum { PADDING_UNKNOWN, PADDING_NONE, PADDING_SOME } padding;
    Layout layout;
    bool has_open_layout; // See frames.h. Set with the layout.
    VariantFacts *variants;
    Bounds bounds; // Of a `dyn`, once they are asked for.
};

// Every key is exact, so a hit needs no confirmation.
struct TypeTable {
    VEC(Type *) records; // Program.types, writable.
    VEC(TypeList) lists;
    Map lists_by_prefix;     // A list and one more type.
    Map indirections;        // A kind with its mutability, and the inner type.
    Map lengths;             // An array length, to a small number.
    Map arrays;              // That number and the element.
    Map open_arrays;         // A const parameter and the element.
    Map values;              // The number of a value, as of a length, and its type.
    Map projections;         // A numbered base and bound, and an associated type.
    Map projected;           // A base and the arguments of a bound, to a small number.
    Map instances;           // An ADT and its arguments.
    Map signatures;          // A result and parameters, to a small number.
    Map functions;           // That number, and a form with its effects.
    Map dyn_shapes;          // An interface or a signature, with markers, to a small number.
    Map dyns;                // That number and the arguments.
    Map environments;        // A count of fields, to an ADT.
    Map substitutions;       // A type and the arguments put into it.
    Map bounds;              // An interface and its arguments, to a small number.
    Map verdicts;            // That number and a type, to whether the type meets the bound.
    Map sole_instantiations; // An interface and a type, to the arguments of type_sole_instantiation plus one.
    uint32_t proof_depth;
    uint32_t holding_depth; // See type_settle_facts.
    bool is_endless;
    uint32_t bounding_depth; // Of projections that are being given their bounds.
    VEC(TypeId) awaiting_layout;
    VEC(TypeId) open_layouts;
};

void type_table_init(Program *program);

// Sets the properties and the weight from those of the types it names.
void type_derive_facts(Program *program, Type *type);

// The same for a type that is interned, with what an ADT has from the associated types that it holds.
void type_settle_facts(Program *program, TypeId id);

VariantFacts *type_variant_facts(Program *program, TypeId adt_type, uint32_t variant);

// The small number that stands for `key`, counting from 1 in order of first use.
static inline uint32_t number_key(Arena *arena, Map *numbers, uint64_t key) {
    if (!map_get(numbers, key))
        map_put(arena, numbers, key, numbers->count + 1);
    return map_get(numbers, key);
}

#endif
