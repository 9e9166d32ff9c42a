// `file:` URIs (RFC 8089) and paths.
#include "support/digits.h"
#include "tooling/lsp/server.h"

#include <strings.h>

static const char *skip_prefix(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

// The path as it is written in the URI, or null.
static const char *encoded_path(const char *uri) {
    const char *rest = skip_prefix(uri, "file:");
    const char *host = rest ? skip_prefix(rest, "//") : NULL;
    if (host)
        rest = skip_prefix(host, "localhost") ? host + strlen("localhost") : host;
    return rest && *rest == '/' ? rest : NULL;
}

const char *path_of_uri(Arena *arena, const char *uri) {
    const char *at = encoded_path(uri);
    if (!at)
        return NULL;
    Buffer path = {.arena = arena};
    while (*at) {
        const bool is_escape = *at == '%' && digit_value(at[1]) != NOT_A_DIGIT && digit_value(at[2]) != NOT_A_DIGIT;
        buffer_char(&path, (char)(is_escape ? (int)(digit_value(at[1]) << 4 | digit_value(at[2])) : *at));
        at += is_escape ? 3 : 1;
    }
    return strlen(buffer_string(&path)) == path.length ? path.bytes : NULL;
}

const char *uri_of_path(Arena *arena, const char *path) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    Buffer uri = {.arena = arena};
    buffer_text(&uri, "file://");
    for (; *path; path++) {
        if (strchr(PLAIN, *path))
            buffer_char(&uri, *path);
        else
            buffer_format(&uri, "%%%02X", (uint8_t)*path);
    }
    return buffer_string(&uri);
}
