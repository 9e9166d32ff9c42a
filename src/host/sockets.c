// Compiles runtime/net into the compiler. sockets.h is included last, so that the C compiler checks its declarations
// against the runtime's definitions.
#include "../../runtime/net/ceesafe_rt_net.c" // NOLINT(bugprone-suspicious-include)

#include "host/sockets.h"

#include <strings.h>

_Static_assert(sizeof(AddressRecord) == HOST_ADDRESS_RECORD_BYTES && (int)MOST_EVENTS == (int)HOST_MOST_EVENTS &&
                   (int)MOST_PARTS == (int)HOST_MOST_PARTS,
               "sockets.h disagrees with the runtime");

int64_t host_begin_fixed_lookup(const char *name) {
    static const char loopback[] = "\000127.0.0.1\n::1\n", not_found[] = "\377";
    const char *dot = strrchr(name, '.');
    const bool is_local = strcasecmp(name, "localhost") == 0;
    if (!is_local && strcasecmp(dot ? dot + 1 : name, "invalid") != 0)
        return -EOPNOTSUPP;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) != 0)
        return -(int64_t)errno;
    (void)send(ends[1], is_local ? loopback : not_found, (is_local ? sizeof loopback : sizeof not_found) - 1, 0);
    (void)close(ends[1]);
    return ends[0];
}
