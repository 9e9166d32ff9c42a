#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/time.h>

void alarm_every(uint32_t microseconds);
void alarm_rings(void);

static void handle(int number) {
    (void)number;
    alarm_rings();
}

void alarm_every(uint32_t microseconds) {
    const struct timeval period = {.tv_usec = microseconds};
    if (sigaction(SIGALRM, &(struct sigaction){.sa_handler = handle}, NULL) != 0 ||
        setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL) != 0)
        abort();
}
