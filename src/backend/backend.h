// The final program as C11 text.
#ifndef BACKEND_BACKEND_H
#define BACKEND_BACKEND_H

#include "instances/instances.h"

typedef struct {
    // The path given to `--exports-header`, or null. With it, the unit includes that header and leaves the `@repr`
    // types to it; without it, the unit stands alone.
    const char *exports_header;
    bool line_directives;
    bool defines_main; // Also write C's `main`, which starts the hosted runtime and calls the program's.
} BackendOptions;

#define DEFAULT_EXPORTS_HEADER "ceesafe_exports.h"

void backend_write_unit(Buffer *out, Program *program, const Instances *instances, const BackendOptions *options);

// Whether the program has an export or a `@repr` type.
bool backend_has_exports(const Program *program);
void backend_write_exports_header(Buffer *out, Program *program, const BackendOptions *options);

#endif
