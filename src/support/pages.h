// Advice to the kernel about large blocks of memory.
#ifndef SUPPORT_PAGES_H
#define SUPPORT_PAGES_H

#include "support/base.h"

enum { HUGE_PAGE_BYTES = 2 * 1024 * 1024 };

// Asks for huge pages under a block that will be filled from its start. Faults on small pages would otherwise take a
// quarter of the time of checking a large program. Does nothing on a system without them.
void pages_prefer_huge(void *block, size_t bytes);

#endif
