// The bus that the example's driver sits on. It is made up: in a kernel, another module would export these.
#ifndef MAILBOX_BUS_H
#define MAILBOX_BUS_H

#include <kernel/spinlock.h>
#include <stddef.h>
#include <stdint.h>

struct mailbox_driver {
    // Binds the device whose registers are mapped at `address`, and lends its lock until it is removed.
    // Gives 0 and sets `*state`, or gives -errno.
    int (*probe)(size_t address, spinlock_t *lock, void **state);
    // Between probe and remove, these two may run at once, on any processor. `interrupt` cannot sleep.
    int (*submit)(void *state, const uint8_t *bytes, size_t length);
    void (*interrupt)(void *state);
    void (*remove)(void *state);
};

int mailbox_bus_register(const struct mailbox_driver *driver);
void mailbox_bus_unregister(const struct mailbox_driver *driver);

#endif
