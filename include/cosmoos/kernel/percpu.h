/* Keeping a thread on its processor. The calls nest. */
#ifndef KERNEL_PERCPU_H
#define KERNEL_PERCPU_H

#include "private.h"

COSMO_PRIVATE_INLINE void preempt_disable(void);
void preempt_enable(void);

#endif
