// Standard input, for the servers.
#ifndef HOST_INPUT_H
#define HOST_INPUT_H

#include "support/buffer.h"

enum { INPUT_BLOCK_BYTES = 1 << 16 };

// What has been read but not yet taken. A zeroed Input has nothing.
typedef struct {
    char block[INPUT_BLOCK_BYTES];
    size_t at, end;
} Input;

// Appends the next line, without its "\n" or "\r\n" and cut short at `limit` bytes. False when the input has ended.
bool host_read_line(Input *input, Buffer *out, size_t limit);

// False when the input ends first.
bool host_read_bytes(Input *input, Buffer *out, size_t count);

// Whether a read would start without waiting.
bool host_input_is_ready(const Input *input);

#endif
