// What the names of a program mean, for an editor. The checker fills one in only when it is given one, and then also
// takes a tree with syntax errors, of which it understands what it can.
#ifndef CHECK_INDEX_H
#define CHECK_INDEX_H

#include "types/program.h"

typedef enum { MEANS_ITEM, MEANS_LET, MEANS_VAR, MEANS_USING, MEANS_PARAMETER, MEANS_GENERIC, MEANS_VALUE } MeaningKind;

// An item or a member of one is known by the place of its name, which leads to its syntax.
typedef struct {
    MeaningKind kind;
    Span span;     // Of a name, or of the whole expression for MEANS_VALUE.
    Span declared; // The name in its declaration. Nowhere for MEANS_VALUE.
    TypeId type;   // Of a local or a value.
} Meaning;

// Something that may follow a dot.
typedef struct {
    Symbol name;
    Span declared; // Nowhere for what is built in, which has a signature instead.
    const char *signature;
} Candidate;

typedef struct {
    uint32_t completed; // Where the token after a dot starts, if `candidates` are wanted for that dot.
    VEC(Candidate) candidates;
    VEC(Meaning) meanings; // In the program's own files, in the order checked. Some are there twice.
} NameIndex;

#endif
