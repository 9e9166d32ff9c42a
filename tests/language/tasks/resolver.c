// Takes the place of getaddrinfo and freeaddrinfo, by -D, so that no resolver is asked.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

#include <netdb.h>
#include <netinet/in.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

uint32_t stuck_lookups(void);

static atomic_uint stuck;

uint32_t stuck_lookups(void) {
    return atomic_load(&stuck);
}

static struct sockaddr_in v4 = {.sin_family = AF_INET};
static struct sockaddr_in6 v6 = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
static struct addrinfo entries[] = {
    {.ai_addr = (struct sockaddr *)&v6, .ai_addrlen = sizeof v6, .ai_next = &entries[1]},
    {.ai_addr = (struct sockaddr *)&v4, .ai_addrlen = sizeof v4, .ai_next = &entries[2]},
    {.ai_addr = (struct sockaddr *)&v6, .ai_addrlen = sizeof v6},
};

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints, struct addrinfo **found) {
    (void)service, (void)hints;
    if (strcmp(name, "stuck.invalid") == 0)
        for (atomic_fetch_add(&stuck, 1);;)
            pause();
    *found = entries;
    return strcmp(name, "twice.invalid") == 0 ? 0 : strcmp(name, "later.invalid") == 0 ? EAI_AGAIN : EAI_NONAME;
}

void freeaddrinfo(struct addrinfo *found) {
    (void)found;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
