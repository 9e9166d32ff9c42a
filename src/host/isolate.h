// Runs a function in isolation, so that a crash in it does not end its caller, and it leaves no memory or state behind.
#ifndef HOST_ISOLATE_H
#define HOST_ISOLATE_H

#include "support/buffer.h"

enum { ISOLATED_MAX_SECONDS = 60 }; // Of processor time.

// Calls `work` in a copy of this process, on the large stack and without standard input or output, and appends to `out`
// what it appended to its own. Gives null, or else why the work did not finish. The caller has no other thread.
const char *host_call_isolated(void (*work)(void *context, Buffer *out), void *context, Buffer *out);

#endif
