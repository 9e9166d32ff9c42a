// Directories, children, signals, locks and mappings as an interpreted program has them. These are the functions of
// runtime/, which describes them.
#ifndef HOST_SYSTEM_H
#define HOST_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HOST_STANDARD_STREAMS = 3 };

// NOLINTBEGIN(readability-redundant-declaration)
// Of runtime/directories.
int64_t ceesafe_directory_make(const uint8_t *path, uint32_t mode);
int64_t ceesafe_directory_remove(const uint8_t *path);
int64_t ceesafe_directory_read(int32_t directory, uint8_t *bytes, size_t length);
int64_t ceesafe_directory_current(uint8_t *bytes, size_t length);
int64_t ceesafe_directory_space(const uint8_t *path, uint64_t *sizes);
int64_t ceesafe_directory_link(const uint8_t *existing, const uint8_t *path);

// Of runtime/process.
int64_t ceesafe_process_spawn(uint8_t *words, size_t words_length, uint8_t *variables, size_t variables_length,
                              const int32_t *streams);
int64_t ceesafe_process_reap(int32_t child);
void ceesafe_process_await(int32_t child);
int64_t ceesafe_process_end(int32_t child, bool by_force);
int64_t ceesafe_process_pipe(int32_t *ends);
int64_t ceesafe_process_memory_file(void);
int64_t ceesafe_process_await_either(int32_t first, int32_t second, int32_t limit_ms);
const uint8_t *ceesafe_process_variable_at(size_t index, size_t *length);
uint64_t ceesafe_process_id(void);
int64_t ceesafe_process_executable(uint8_t *bytes, size_t length);
int64_t ceesafe_process_open_files(uint64_t wanted, uint64_t *limits);
bool ceesafe_process_is_terminal(int32_t stream);
uint32_t ceesafe_process_cpu_count(void);
void ceesafe_process_sleep(uint64_t ms);

// Of runtime/signals.
int64_t ceesafe_signals_take(void);
void ceesafe_signals_await(void);
int64_t ceesafe_signals_subscribe(void);
void ceesafe_signals_unsubscribe(void);

// Of runtime/file-sharing.
int64_t ceesafe_file_lock(int32_t file, uint32_t kind, int64_t start, int64_t length);
int64_t ceesafe_file_try_lock(int32_t file, bool only_tests, uint32_t kind, int64_t start, int64_t length);
void ceesafe_mapping_close(size_t address, size_t length);
int64_t ceesafe_mapping_open(int32_t file, int64_t offset, size_t length, bool is_writable);
int64_t ceesafe_mapping_sync(size_t address, size_t length);
void ceesafe_mapping_read(size_t address, uint8_t *bytes, size_t length);
void ceesafe_mapping_write(size_t address, const uint8_t *bytes, size_t length);
uint64_t ceesafe_mapping_access(size_t address, size_t size, uint32_t operation, uint64_t value, uint64_t expected);
void ceesafe_mapping_fence(void);
// NOLINTEND(readability-redundant-declaration)

#endif
