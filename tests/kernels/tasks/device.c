// The device of device.cee: a thread that answers each start with an interrupt.
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

uint8_t *device_take(size_t size);
void device_give(uint8_t *block);
void device_start(void);
void device_interrupt(void);
uint32_t device_drive(void);

static pthread_t transfer;
static bool is_started;

uint8_t *device_take(size_t size) {
    return malloc(size);
}

void device_give(uint8_t *block) {
    free(block);
}

static void *interrupt(void *unused) {
    device_interrupt();
    return unused;
}

static void finish_transfer(void) {
    if (is_started && pthread_join(transfer, NULL) != 0)
        abort();
}

void device_start(void) {
    finish_transfer();
    is_started = pthread_create(&transfer, NULL, interrupt, NULL) == 0;
    if (!is_started)
        abort();
}

int main(void) {
    printf("%u transfers\n", (unsigned)device_drive());
    finish_transfer();
    return 0;
}
