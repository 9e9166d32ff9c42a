// What the three parts of the printer share: print_types.c, print_steps.c and print_functions.c.
//
// Names come from ids. For the type with id 3, `S3` is the struct, `Has3` the interface of its accessors and `T3` the
// type parameter that stands for it. For function 2, `f2` is the function and `Job2` the struct of its arguments.
#ifndef TOOLS_REWRITES_PRINTER_H
#define TOOLS_REWRITES_PRINTER_H

#include "print.h"
#include "support/buffer.h"

// The bounds that a body turns out to need.
typedef struct {
    TypeSet copied; // `Copy`.
    TypeSet opened; // The interface of its accessors.
} Needs;

// The members of a struct's interfaces that the program uses.
typedef struct {
    bool has_interface, has_whole, has_whole_shared;
    bool has_getter[MAX_PARTS], has_item[MAX_PARTS];
} Accessors;

typedef enum {
    HELPER_PAIR,
    HELPER_RUN,
    HELPER_LAUNCH,
    HELPER_APPLY,
    HELPER_PERFORM,
    HELPER_DISCARD,
    HELPER_SAME,
    HELPER_YES,
    HELPER_COUNT
} Helper;

typedef struct {
    Arena *arena;
    const Plan *plan;
    const Style *style;
    Twins twins;
    bool has_failed;
    unsigned temporary_count;
    Buffer items;
    Needs needs[MAX_FUNCTIONS];
    Accessors accessors[MAX_SET_TYPES];
    bool uses_helper[HELPER_COUNT];
} Printer;

// A body that is being printed. A closure has the generics and the needs of the function around it.
typedef struct {
    Printer *printer;
    const Function *function;
    Generics generics;
    Needs *needs;
    Buffer *out;
    unsigned indent;
    unsigned accessor_count; // In the current step.
} Body;

static inline void require(Printer *printer, bool condition) {
    printer->has_failed |= !condition;
}

// Knows only `%s` and `%u`, and is several times faster than `arena_format` for it.
const char *text(const Printer *printer, const char *format, ...) PRINTF_LIKE(2, 3);
void line(Body *body, const char *format, ...) PRINTF_LIKE(2, 3);

// Joins two lists, either of which may be empty, with a comma.
const char *join(const Printer *printer, const char *first, const char *second);

// `<list>`, or nothing for an empty list.
const char *angled(const Printer *printer, const char *list);

// print_types.c

// The members of `set` that are written when `type` is, if nothing is written of what is inside them.
TypeSet outermost(const Printer *printer, const Type *type, TypeSet set);
TypeSet struct_parameters(const Printer *printer, const Type *type);

// The abstract types that need the bound `Copy` for `type` to be Copy.
TypeSet copied_with(const Type *type, TypeSet abstract);

// Whether a region can be written in the type, where the types in `abstract` are parameters.
bool shows_region(const Printer *printer, const Type *type, TypeSet abstract);

// With a null `region`, regions are left out.
const char *type_text(Printer *printer, const Type *type, Generics generics, const char *region);
const char *argument_list(Printer *printer, TypeSet set, Generics generics, const char *region);

// The types that are declared as parameters, and that list with its bounds.
TypeSet declared_parameters(Generics generics);
const char *parameter_list(Printer *printer, Generics generics, Needs needs);

// Comes last, when it is known which accessors are used.
void print_structs(Printer *printer);

// print_steps.c

const char *declaration_keyword(const Body *body, const Type *type);
void print_steps(Body *body);

// print_functions.c

// Declares the callee, prints the statements that the call needs before it, and gives the expression that makes it.
// For a callee without a result it prints the whole call.
const char *print_call(Body *caller, const Function *callee);

#endif
