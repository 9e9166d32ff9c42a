// Compiles four folders of runtime/ into the compiler. system.h is included last, so that the C compiler checks its
// declarations against the runtime's definitions.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../../runtime/directories/ceesafe_rt_directories.c"
#include "../../runtime/file-sharing/ceesafe_rt_file_sharing.c"
#include "../../runtime/process/ceesafe_rt_process.c"
#include "../../runtime/signals/ceesafe_rt_signals.c"
// NOLINTEND(bugprone-suspicious-include)

#include "host/system.h"

_Static_assert((int)STANDARD_STREAMS == (int)HOST_STANDARD_STREAMS, "system.h disagrees with the runtime");
