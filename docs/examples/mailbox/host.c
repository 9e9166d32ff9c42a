// Plays the bus and the device, so that the driver runs on the host model. The registers are ordinary memory.
#include "mailbox_bus.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

int mailbox_module_init(void);
void mailbox_module_shutdown(void);

enum { SLOTS = 8, CONTROL_ENABLE = 2, STATUS_READY = 1, ROUNDS = 1000 };

struct registers {
    uint32_t control, status, doorbell, finished, slots[SLOTS];
};

static const struct mailbox_driver *driver;

int mailbox_bus_register(const struct mailbox_driver *added) {
    driver = added;
    return 0;
}

void mailbox_bus_unregister(const struct mailbox_driver *removed) {
    if (driver == removed)
        driver = NULL;
}

static void expect(int holds, const char *what) {
    if (holds)
        return;
    (void)fprintf(stderr, "not so: %s\n", what);
    exit(1);
}
#define EXPECT(condition) expect(condition, #condition)

static int send_word(void *state, uint8_t slot) {
    const uint8_t command[] = {1, slot, 0x78, 0x56, 0x34, 0x12};
    return driver->submit(state, command, sizeof command);
}

static void check_commands(void *state, struct registers *registers) {
    EXPECT(send_word(state, 3) == 0);
    EXPECT(registers->slots[3] == 0x12345678 && registers->doorbell == 1 << 3);
    EXPECT(send_word(state, 3) == -EBUSY);
    EXPECT(send_word(state, SLOTS) == -EINVAL);
    EXPECT(driver->submit(state, (const uint8_t[]){1, 0, 0}, 3) == -EINVAL);
    EXPECT(driver->submit(state, NULL, 0) == -EINVAL);
    EXPECT(driver->submit(state, (const uint8_t[]){0}, 1) == 0);
}

static void *send_many(void *state) {
    for (int sent = 0; sent < ROUNDS; driver->interrupt(state))
        sent += send_word(state, 0) == 0;
    return NULL;
}

// Two threads compete for one slot, of a device that has always finished with everything.
static void check_contention(void *state, struct registers *registers) {
    registers->finished = UINT32_MAX;
    pthread_t other;
    EXPECT(pthread_create(&other, NULL, send_many, state) == 0);
    send_many(state);
    EXPECT(pthread_join(other, NULL) == 0);
}

int main(void) {
    struct registers registers = {0};
    spinlock_t lock = SPINLOCK_INIT("mailbox");
    void *state = NULL;
    EXPECT(mailbox_module_init() == 0);
    EXPECT(driver->probe((size_t)&registers, &lock, &state) == -ETIMEDOUT);
    registers.status = STATUS_READY;
    EXPECT(driver->probe((size_t)&registers, &lock, &state) == 0);
    EXPECT(registers.control == CONTROL_ENABLE);
    check_commands(state, &registers);
    check_contention(state, &registers);
    driver->remove(state);
    EXPECT(registers.control == 0);
    mailbox_module_shutdown();
    EXPECT(driver == NULL);
    return 0;
}
