// The one use of the operating system outside src/host, on which the arenas cannot depend.
#define _DEFAULT_SOURCE // madvise

#include "support/pages.h"

#include <sys/mman.h>
#include <unistd.h>

void pages_prefer_huge(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    // The advice covers the block's first page too. It would otherwise split the mapping, which realloc could then no
    // longer move without copying.
    const size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)block - before, before + bytes, MADV_HUGEPAGE);
#else
    (void)block;
    (void)bytes;
#endif
}
