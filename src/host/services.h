// Files, standard input, the environment and clocks as an interpreted program has them. These are the functions of
// runtime/io, which describes them, so that a program meets the same system whether it is compiled or not.
#ifndef HOST_SERVICES_H
#define HOST_SERVICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HOST_STATUS_FACTS = 4 };

// NOLINTBEGIN(readability-redundant-declaration)
int64_t ceesafe_host_open(const uint8_t *path, uint32_t how);
void ceesafe_host_close(int32_t file);
int64_t ceesafe_host_read(int32_t file, uint8_t *bytes, size_t length, int64_t offset);
int64_t ceesafe_host_write(int32_t file, const uint8_t *bytes, size_t length, int64_t offset);
int64_t ceesafe_host_sync(int32_t file, bool with_metadata);
int64_t ceesafe_host_set_length(int32_t file, int64_t length);
int64_t ceesafe_host_status(int32_t file, const uint8_t *path, int64_t *facts);
int64_t ceesafe_host_set_permissions(const uint8_t *path, uint32_t mode);
int64_t ceesafe_host_rename(const uint8_t *from, const uint8_t *to);
int64_t ceesafe_host_remove(const uint8_t *path);
int64_t ceesafe_host_read_input(uint8_t *bytes, size_t length, bool stops_at_line_end);
const uint8_t *ceesafe_host_variable(const uint8_t *name, size_t name_length, size_t *length);
int64_t ceesafe_host_clock(bool is_monotonic, uint32_t *nanoseconds);
int32_t ceesafe_host_local_offset(int64_t seconds);
int64_t ceesafe_host_random(uint8_t *bytes, size_t length);

// Of runtime/floats.
uint64_t ceesafe_float_digits(double value, bool is_single, int32_t *exponent);
// NOLINTEND(readability-redundant-declaration)

#endif
