// Versions, and requirements on them (docs/packages.md).
#ifndef PACKAGES_VERSION_H
#define PACKAGES_VERSION_H

#include "support/base.h"

// The release of the original compiler whose language this one implements, as docs/compatibility.md states it. It is
// what a manifest's `ceesafec` is compared with.
#define LANGUAGE_LEVEL "0.96.0"

enum { VERSION_PARTS = 3 };

typedef struct {
    uint64_t parts[VERSION_PARTS];
} Version;

// Every requirement is a range, which may be empty.
typedef struct {
    Version least, limit; // The limit is not in it.
} Requirement;

// Both are a Form (fields.h).
const char *form_version(const char *text);
const char *form_requirement(const char *text);

// The text has that form.
Version version_of(const char *text);
Requirement requirement_of(const char *text);

int version_compare(Version one, Version other);

static inline bool requirement_allows(Requirement requirement, Version version) {
    return version_compare(requirement.least, version) <= 0 && version_compare(version, requirement.limit) < 0;
}

#endif
