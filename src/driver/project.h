// A project is the package that a command works on, with all that it depends on. This turns its manifests into what the
// rest of the driver knows: options, the Package records of a compilation, and source files.
#ifndef DRIVER_PROJECT_H
#define DRIVER_PROJECT_H

#include "driver/options.h"
#include "packages/workspace.h"

struct Project {
    Workspace workspace;
    const WorkspaceMember *root;
};

// Null after a fault in a manifest, the lock or a fetch, which is in `diagnostics` and has its place in `manifests`.
const Project *project_load(SourceMap *manifests, Diagnostics *diagnostics, const char *manifest_path,
                            FetchPolicy policy);

// Makes the root's files the sources, and takes from its manifest what the command line leaves open.
void project_complete_options(const Project *project, Options *options, Arena *arena);

// Describes the root package and adds a record for each dependency. The libraries have theirs already.
void project_add_packages(const Project *project, SourceMap *sources);

// The record that project_add_packages made for the member.
PackageId project_package_id(const SourceMap *sources, WorkspaceMemberId member);

Words project_c_files(const Project *project, Arena *arena);

// Where a C file's headers are: in the folders of the package that lists it, or else of the root. With a null `c_file`,
// the folders of all packages, since the generated C has every package's `@header`s.
Words project_include_folders(const Project *project, const char *c_file, Arena *arena);

// What a build depends on besides its sources: the manifests, the lock, and the folders in which a new file would be a
// source.
Words project_other_inputs(const Project *project, Arena *arena);

#endif
