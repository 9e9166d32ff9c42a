// A package is a set of source files with one scope of top-level names. The program is one, and so are each of its
// dependencies, `core`, `std` and a kernel's library. Wherever the compiler treats packages differently, it asks for
// one of the properties here, and never which package it has. driver/libraries.c and driver/project.c give them theirs.
#ifndef DIAGNOSTICS_PACKAGE_H
#define DIAGNOSTICS_PACKAGE_H

#include "support/bitset.h"
#include "support/path.h"

DEFINE_ID(PackageId);

// The package that is being compiled. Only its `main` is an entry point.
#define ROOT_PACKAGE ((PackageId){1})

// Which declarations of a package some code may use. Each level includes those before it.
typedef enum { SEES_NOTHING, SEES_PUBLIC, SEES_INTERNAL } PackageAccess;

typedef struct {
    PackageId package;
    PackageAccess access;
} Dependency;

typedef struct Package Package;
typedef LIST(const Package *) PackageList;

struct Package {
    PackageId id;
    const char *name;

    // The built-in libraries. A name that the package neither declares nor imports is looked for in these, in order.
    VEC(Dependency) sees;

    // Those that its manifest names, by name. It can import from them, and qualify their items.
    PackageList dependencies;

    // By PackageId, those and all that they depend on. A value of any of their types may reach it, with its public
    // members. Not made if it has no dependencies.
    BitSet reaches;

    // It has a `ceesafe.toml`, and so a name of its own.
    bool has_manifest;

    // Other packages may depend on it, so its public signatures may name only public types.
    bool is_library;

    // It is a dependency, so messages and C names give its name before those of its items.
    bool qualifies_names;

    // The folders below which its `embed` may read, its own included (§10.1). Without any, that is each file's folder.
    Folders embed_roots;

    // It needs the hosted runtime, so freestanding code may not name its items.
    bool needs_host;

    // It may write what the language otherwise forbids: intrinsics, attributes such as `@lang`, members of any type,
    // pointers to values that hold loans, the runtime's C names, and floats under `--no-float`.
    bool is_privileged;

    // The analyses rely on it to keep its signatures' promises, in unsafe code too, and `audit` does not list it.
    bool is_relied_on;

    // It may mark a struct `@threadSafe`. A manifest's `trusted` and `--trusted` give this, and nothing more.
    bool may_claim_thread_safety;

    // In its code, a call that gives a `Result<T, AllocError>` gives the `T` or panics (§17.7).
    bool panics_without_memory;

    // It is in the library's index, and is parsed, checked and compiled only as far as other code reaches it.
    bool is_lazy;

    // A panic in its code, or a diagnostic that is found there, is reported at the call from outside.
    bool reports_at_caller;

    // The language's specification defines its items, so the rules and the diagnostic codes for built-in types and
    // functions apply to them.
    bool is_standard;

    // Its C declarations are part of the output: their names must be unique, their headers are always included, and
    // the exports header shows its types. Otherwise the output has only those that it uses.
    bool has_c_interface;

    // The user works on its files, so warnings, fixes, dumps and an editor's answers cover them.
    bool is_editable;
};

// Those of the dependencies are set already. `package_count` is above every PackageId of the compilation.
void package_set_dependencies(Package *package, PackageList dependencies, Arena *arena, uint32_t package_count);

// Null unless the package's manifest names it.
const Package *package_dependency(const Package *package, const char *name);

// Whether its C functions are those of our own hosted runtime, and its allocators that runtime's heaps.
static inline bool package_binds_hosted_runtime(const Package *package) {
    return package->is_relied_on && package->needs_host;
}

static inline PackageAccess package_access(const Package *viewer, PackageId owner) {
    if (SAME(viewer->id, owner))
        return SEES_INTERNAL;
    FOR_EACH (const Dependency, dependency, viewer->sees)
        if (SAME(dependency->package, owner))
            return dependency->access;
    return viewer->dependencies.count != 0 && bitset_has(viewer->reaches, owner.index) ? SEES_PUBLIC : SEES_NOTHING;
}

#endif
