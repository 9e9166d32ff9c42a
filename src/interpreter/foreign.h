// The C functions that the interpreter stands in for.
#ifndef INTERPRETER_FOREIGN_H
#define INTERPRETER_FOREIGN_H

#include "interpreter/machine.h"

enum { MODEL_MAX_ARGUMENTS = 6 };

// Arguments and the result are scalars. The result of a `void` function is ignored.
typedef uint64_t ModelFunction(Machine *machine, const uint64_t *arguments);

typedef struct Model {
    const char *name;
    // A letter for each parameter, `>`, and one for the result: `p` for a pointer, `f` for a float, `v` for none, `z`
    // for an integer as wide as `usize`, and for any other integer or a `bool` its size. A declaration of another shape
    // is not the function that is modelled.
    const char *shape;
    ModelFunction *run;
} Model;

// Each list ends with a null name.
extern const Model libc_models[], runtime_models[], thread_models[], async_models[], socket_models[], io_models[],
    math_models[], system_models[];

// Null if there is none.
const Model *find_model(const Program *program, const Function *function);

// Writes a result of `size` bytes through a pointer that the program passed.
void store_through(Machine *machine, Address pointer, uint64_t value, uint32_t size);

// Text that lasts as long as the program. Its length goes through the pointer.
Address give_text(Machine *machine, const char *text, Address length);

// Faults unless it is defined up to a NUL.
const uint8_t *reach_c_text(Machine *machine, Address text);

// These two fault in a sandbox. A file may be standard output under another name, so the second flushes that.
const uint8_t *reach_path(Machine *machine, Address address);
int32_t file_descriptor(Machine *machine, uint64_t argument);

// Defines the bytes that a read of `count` has filled, and gives the count.
uint64_t note_read(Bytes buffer, int64_t count);

#endif
