// Reads standard input from its file descriptor. stdio is not used, because it cannot say whether it has buffered
// input, and because the exit of a forked child would move the file offset.
#include "host/input.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// How many bytes are at hand, after waiting for some. An error counts as the end.
static size_t available(Input *input) {
    while (input->at == input->end) {
        const ssize_t count = read(STDIN_FILENO, input->block, sizeof input->block);
        if (count < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
        else if (count == 0 || (count < 0 && errno != EINTR))
            return 0;
        input->at = 0;
        input->end = count < 0 ? 0 : (size_t)count;
    }
    return input->end - input->at;
}

bool host_read_line(Input *input, Buffer *out, size_t limit) {
    const size_t start = out->length;
    const bool has_line = available(input) != 0;
    for (const char *end = NULL; has_line && !end && available(input) != 0;) {
        const char *bytes = input->block + input->at;
        end = memchr(bytes, '\n', input->end - input->at);
        const size_t count = end ? (size_t)(end - bytes) : input->end - input->at;
        buffer_bytes(out, bytes, least(count, limit - (out->length - start)));
        input->at += count + (end != NULL);
    }
    out->length -= out->length > start && out->bytes[out->length - 1] == '\r';
    return has_line;
}

bool host_read_bytes(Input *input, Buffer *out, size_t count) {
    while (count != 0 && available(input) != 0) {
        const size_t taken = least(count, input->end - input->at);
        buffer_bytes(out, input->block + input->at, taken);
        input->at += taken;
        count -= taken;
    }
    return count == 0;
}

bool host_input_is_ready(const Input *input) {
    return input->at != input->end || poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
}
