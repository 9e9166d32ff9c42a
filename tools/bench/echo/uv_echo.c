// The twin of docs/examples/echo on libuv, written for speed: one buffer for each client, and uv_try_write. The
// benchmark's client waits for each answer, so a write never blocks.
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { BUFFER_BYTES = 16384 };

typedef struct {
    uv_tcp_t stream;
    char buffer[BUFFER_BYTES];
} Client;

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    *buffer = uv_buf_init(((Client *)handle)->buffer, BUFFER_BYTES);
}

static void on_close(uv_handle_t *handle) {
    free(handle);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    if (count < 0) {
        uv_close((uv_handle_t *)stream, on_close);
    } else if (count > 0) {
        const uv_buf_t answer = uv_buf_init(buffer->base, (unsigned)count);
        if (uv_try_write(stream, &answer, 1) != count)
            abort();
    }
}

static void on_connection(uv_stream_t *listener, int status) {
    Client *client = malloc(sizeof *client);
    if (status != 0 || !client || uv_tcp_init(listener->loop, &client->stream) != 0 ||
        uv_accept(listener, (uv_stream_t *)&client->stream) != 0 || uv_tcp_nodelay(&client->stream, 1) != 0 ||
        uv_read_start((uv_stream_t *)&client->stream, lend_buffer, on_read) != 0)
        abort();
}

int main(void) {
    uv_tcp_t listener;
    struct sockaddr_in address;
    int length = sizeof address;
    if (uv_ip4_addr("127.0.0.1", 0, &address) != 0 || uv_tcp_init(uv_default_loop(), &listener) != 0 ||
        uv_tcp_bind(&listener, (struct sockaddr *)&address, 0) != 0 ||
        uv_listen((uv_stream_t *)&listener, SOMAXCONN, on_connection) != 0 ||
        uv_tcp_getsockname(&listener, (struct sockaddr *)&address, &length) != 0)
        abort();
    printf("%u\n", (unsigned)ntohs(address.sin_port));
    (void)fflush(stdout);
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
