// The header comes last, and the C compiler holds its declarations to the runtime's.
#include "../../runtime/floats/ceesafe_rt_floats.c" // NOLINT(bugprone-suspicious-include)
#include "../../runtime/io/ceesafe_rt_io.c"         // NOLINT(bugprone-suspicious-include)

#include "host/services.h"

void ceesafe_console_flush(void) {
    (void)fflush(stdout);
}
