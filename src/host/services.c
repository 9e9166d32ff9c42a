#include "host/services.h"

#include "../../runtime/floats/ceesafe_rt_floats.c" // NOLINT(bugprone-suspicious-include)
#include "../../runtime/io/ceesafe_rt_io.c"         // NOLINT(bugprone-suspicious-include)

void ceesafe_console_flush(void) {
    (void)fflush(stdout);
}
