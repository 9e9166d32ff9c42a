// The copies of repositories, and the checkouts made from them, under `$CEESAFE_HOME/git`.
//
// A checkout appears whole, by one rename, and never changes, so using one takes no lock and runs no git. All else is
// done under one lock, whose next holder clears away what a killed process left.
//
// A function that gives null or false has reported why, at `blame`.
#ifndef PACKAGES_CACHE_H
#define PACKAGES_CACHE_H

#include "host/file_lock.h"
#include "packages/manifest.h"
#include "support/interner.h"

typedef enum {
    CACHE_READ_ONLY, // Only the checkouts that are there.
    CACHE_OFFLINE,   // And what the copies of repositories already hold.
    CACHE_ONLINE,
} CacheAccess;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    CacheAccess access;
    bool is_quiet;      // Otherwise it says on standard error what it fetches.
    const char *folder; // Absolute. Null if neither `$CEESAFE_HOME` nor `$HOME` is set.
    FileLock lock;
    Interner done; // What this command has fetched or verified, and need not again.
} Cache;

void cache_init(Cache *cache, Diagnostics *diagnostics, CacheAccess access);
void cache_close(Cache *cache);

// The commit that the reference names now. A repository is fetched once, so that one name gives one commit.
const char *cache_resolve(Cache *cache, const char *repository, Reference reference, Span blame);

// The real path of a folder with that commit's files, which have not been changed.
const char *cache_checkout(Cache *cache, const char *repository, const char *commit, Span blame);

// One file of a commit that cache_resolve gave. False, with no report, if there is none.
bool cache_read(Cache *cache, const char *repository, const char *commit, const char *path, Buffer *out);

// The checkout that a real path is in, or null.
const char *cache_checkout_around(const Cache *cache, const char *path);

// Where a note about that text may be kept. Null without a folder.
const char *cache_note_path(const Cache *cache, const char *subject);

#endif
