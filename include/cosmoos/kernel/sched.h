/* The scheduler. */
#ifndef KERNEL_SCHED_H
#define KERNEL_SCHED_H

/* Sleeps if waitqueue_prepare has marked this thread as blocked, and nothing has woken it since. */
void sched_block_current(void);

#endif
