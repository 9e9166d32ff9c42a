// Compiles runtime/io and runtime/floats into the compiler. services.h is included last, so that the C compiler checks
// its declarations against the runtime's definitions.
#include "../../runtime/floats/ceesafe_rt_floats.c" // NOLINT(bugprone-suspicious-include)
#include "../../runtime/io/ceesafe_rt_io.c"         // NOLINT(bugprone-suspicious-include)

#include "host/services.h"

void ceesafe_console_flush(void) {
    (void)fflush(stdout);
}
