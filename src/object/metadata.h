// The 240 bytes by which CosmoOS's loader knows a module: its `struct cosmo_module_info`, little-endian.
#ifndef OBJECT_METADATA_H
#define OBJECT_METADATA_H

#include "support/base.h"

#include <string.h>

#define METADATA_SECTION ".cosmo.module"
#define METADATA_SYMBOL "__cosmo_module_info"
#define METADATA_MAGIC "COSMOMOD" // Stored without a NUL.

enum { METADATA_ABI_VERSION = 11, METADATA_MAX_DEPENDENCIES = 8 };

// Offsets, and the sizes of the fields that are not scalars. Each text ends in a NUL within its field.
enum {
    METADATA_MAGIC_AT = 0,
    METADATA_MAGIC_BYTES = 8,
    METADATA_ABI_VERSION_AT = 8,   // uint32_t
    METADATA_CAPABILITIES_AT = 12, // uint32_t
    METADATA_NAME_AT = 16,
    METADATA_NAME_BYTES = 32,
    METADATA_VERSION_AT = 48,
    METADATA_VERSION_BYTES = 16,
    METADATA_DEPENDENCIES_AT = 64, // Names, with commas between them.
    METADATA_DEPENDENCIES_BYTES = 128,
    METADATA_INIT_AT = 192,     // int (*)(void)
    METADATA_SHUTDOWN_AT = 200, // void (*)(void)
    METADATA_RESERVED_AT = 208, // Zero.
    METADATA_RESERVED_BYTES = 32,
    METADATA_BYTES = 240,
};

static inline bool metadata_is_name(const char *name) {
    const size_t length = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    return length != 0 && length < METADATA_NAME_BYTES && name[length] == '\0';
}

#endif
