/* Grace periods. One ends when every processor has been outside an atomic context. */
#ifndef KERNEL_QUIESCE_H
#define KERNEL_QUIESCE_H

#include "private.h"

struct quiesce_head;

#if COSMO_MODEL_LAYOUTS
struct quiesce_head {
    struct quiesce_head *next;
    void (*callback)(struct quiesce_head *head);
};
#endif

void synchronize_quiesce(void);

/* Returns at once. Another thread calls `callback` after a grace period. `head` starts as zeros. */
void call_quiesce(struct quiesce_head *head, void (*callback)(struct quiesce_head *head));

#endif
