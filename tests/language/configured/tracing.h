#if !defined(TRACE) || !TRACE
#error "only a build with TRACE has this header"
#endif

#include <stdint.h>

static inline uint32_t trace_id(void) {
    return 5;
}
