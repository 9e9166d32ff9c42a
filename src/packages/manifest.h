// What a `ceesafe.toml` says, with every text checked for its form. Nothing here looks at another file or at the
// environment. docs/packages.md describes the fields.
#ifndef PACKAGES_MANIFEST_H
#define PACKAGES_MANIFEST_H

#include "packages/fields.h"
#include "packages/workspace.h"

typedef enum { FROM_PATH, FROM_GIT, FROM_REGISTRY } SourceKind;
typedef enum { REFERENCE_DEFAULT, REFERENCE_COMMIT, REFERENCE_TAG, REFERENCE_BRANCH } ReferenceKind;

// What names a commit of a repository.
typedef struct {
    ReferenceKind kind;
    const char *name; // Empty for the default branch.
} Reference;

// A line of `[dependencies]` or `[patch]`.
typedef struct {
    const char *name;
    Span span;
    SourceKind kind;
    const char *location; // The path, the repository, or the index, which may be null.
    Reference reference;
    const char *dir; // In normal form. Null for the top of the repository.
    const char *requirement;
} Request;
typedef VEC(Request) Requests;

typedef struct {
    Span start, header; // The file's first position, and `[package]`.
    Setting name, version, kernel;
    PackageKind kind;
    Span kind_span; // The header, if it states none.
    bool is_freestanding, has_no_float, is_trusted, panics_without_memory;
    bool names_sources;
    Settings sources, tests, c_files, embed_roots;
    Settings links, frameworks, library_folders, include_folders; // With those of this system's `[target.OS]`.
    Requests dependencies, patches;
} Manifest;

// False after reporting its faults. `system` chooses the `[target.OS]` table that applies.
bool manifest_read(Manifest *manifest, const SourceFile *file, const char *system, Diagnostics *diagnostics);

// Reads a table in the form of `[dependencies]`, which may be null.
void manifest_read_requests(const Fields *outer, const Toml *table, Requests *requests);

// The value of a `dir` field, as in a Request.
const char *manifest_read_dir(Fields *fields);

#endif
