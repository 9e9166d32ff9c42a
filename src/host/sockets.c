// Compiles runtime/net into the compiler. sockets.h is included last, so that the C compiler checks its declarations
// against the runtime's definitions.
#include "../../runtime/net/ceesafe_rt_net.c" // NOLINT(bugprone-suspicious-include)

#include "host/sockets.h"

_Static_assert(sizeof(AddressRecord) == HOST_ADDRESS_RECORD_BYTES && (int)MOST_EVENTS == (int)HOST_MOST_EVENTS,
               "sockets.h disagrees with the runtime");
