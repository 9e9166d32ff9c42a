// The C files and headers that a program is made of: its own, and the parts of the runtime that it needs.
#ifndef DRIVER_OUTPUT_GENERATED_H
#define DRIVER_OUTPUT_GENERATED_H

#include "driver/compile.h"
#include "host/output.h"

typedef struct {
    Arena *arena;
    OutputFiles units, headers; // With paths relative to the folder they go to.
    bool uses_threads, uses_math;
} Generated;

// False after reporting a failure.
bool generated_gather(Generated *generated, const Compilation *compilation);

// What stands in for a kernel's headers. Only the C compiler sees these: beside an object they could hide the real
// ones.
Generated generated_fallback_headers(Arena *arena, const Options *options);

// The path in a `@header`, without its angle brackets.
const char *generated_header_name(Arena *arena, const Program *program, const Header *header);

// Every file, and every file with its path in `folder`.
OutputFiles generated_files(const Generated *generated);
OutputFiles generated_in(const Generated *generated, const char *folder);

#endif
