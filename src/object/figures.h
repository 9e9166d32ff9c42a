// The C compiler's own frame sizes: the `.su` file of `-fstack-usage`, gcc's or clang's.
#ifndef OBJECT_FIGURES_H
#define OBJECT_FIGURES_H

#include "object/elf.h"
#include "support/buffer.h"
#include "support/interner.h"

// For all the functions of one name: clones, and static functions of several files.
typedef struct {
    const char *name;
    uint64_t least, most;
    bool is_unbounded; // `dynamic`, as opposed to `static` or `dynamic,bounded`.
    bool is_used;
} Figure;

typedef struct {
    Interner names;
    VEC(Figure) list; // By Symbol.
    bool is_sealed;   // It is known to be this object's.
} Figures;

// Null, or what is wrong with the file, to follow its name.
const char *figures_read(Figures *figures, Arena *arena, const ElfObject *object, const char *text);

// Null if there is none for that symbol.
Figure *figures_find(Figures *figures, const char *name);

// Appends a line that ties the figures to the object's code. Signing it or stripping debug information keeps the tie.
void figures_seal(Buffer *text, const ElfObject *object);

// `a/b.su` for `a/b.o` or `a/b.ko`, as the C compilers name it.
const char *figures_path(Arena *arena, const char *object_path);

#endif
