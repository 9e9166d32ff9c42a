// Sockets as an interpreted program has them. These are the functions of runtime/net, which describes them.
#ifndef HOST_SOCKETS_H
#define HOST_SOCKETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HOST_ADDRESS_RECORD_BYTES = 24, HOST_MOST_EVENTS = 128, HOST_MOST_PARTS = 8 };

// NOLINTBEGIN(readability-redundant-declaration)
int64_t ceesafe_net_open(bool is_v6, bool is_datagram);
void ceesafe_net_close(int32_t descriptor);
int64_t ceesafe_net_set(int32_t descriptor, uint32_t option, int32_t value);
int64_t ceesafe_net_bind(int32_t descriptor, const uint8_t *record);
int64_t ceesafe_net_listen(int32_t descriptor, int32_t backlog);
int64_t ceesafe_net_accept(int32_t descriptor);
int64_t ceesafe_net_connect(int32_t descriptor, const uint8_t *record);
int64_t ceesafe_net_name(int32_t descriptor, bool is_peer, uint8_t *record);
int64_t ceesafe_net_receive(int32_t descriptor, uint8_t *bytes, size_t length, uint8_t *sender);
int64_t ceesafe_net_send(int32_t descriptor, const uint8_t *bytes, size_t length, const uint8_t *receiver);
int64_t ceesafe_net_send_parts(int32_t descriptor, const uint64_t *parts, size_t count);
int64_t ceesafe_net_send_file(int32_t descriptor, int32_t file, int64_t offset, size_t length);
int64_t ceesafe_net_shutdown(int32_t descriptor, bool ends_writing);
bool ceesafe_net_parse(const uint8_t *text, uint8_t *record);
uint32_t ceesafe_net_interface(const uint8_t *name);
int64_t ceesafe_net_doorbell(int32_t *button);
void ceesafe_net_ring(int32_t button);
bool ceesafe_net_await(int32_t descriptor, bool is_writing, int32_t doorbell, int32_t limit_ms);
int64_t ceesafe_net_poller(void);
int64_t ceesafe_net_watch(int32_t poller, int32_t descriptor);
uint32_t ceesafe_net_poll(int32_t poller, int32_t limit_ms, uint64_t *events, uint32_t query_count);
// NOLINTEND(readability-redundant-declaration)

// Stands in for runtime/dns without asking a resolver: `localhost` has the two loopback addresses, a name under
// `invalid` has none (RFC 6761 §6.4), and any other is unsupported.
int64_t host_begin_fixed_lookup(const char *name);

#endif
