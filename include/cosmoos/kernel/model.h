/* The host model of CosmoOS, as a test sees it. The real kernel has no such header. */
#ifndef KERNEL_MODEL_H
#define KERNEL_MODEL_H

#include <stddef.h>
#include <stdint.h>

/* Lets the next `count` allocations succeed, and fails every later one. UINT64_MAX stops the failures. */
void cosmo_model_fail_after(uint64_t count);

/* The blocks and cache objects that are allocated and not freed. */
size_t cosmo_model_live_blocks(void);

/* Sleeps until every callback given to call_quiesce has returned. */
void cosmo_model_settle(void);

#endif
