// How packages see each other.
#include "diagnostics/package.h"

#include <stdlib.h>
#include <string.h>

static int compare_to_package(const void *name, const void *package) {
    return strcmp(name, (*(const Package *const *)package)->name);
}

static int compare_packages(const void *left, const void *right) {
    return compare_to_package((*(const Package *const *)left)->name, right);
}

void package_set_dependencies(Package *package, PackageList dependencies, Arena *arena, uint32_t package_count) {
    package->dependencies = dependencies;
    if (dependencies.count == 0)
        return;
    qsort((void *)dependencies.items, dependencies.count, sizeof *dependencies.items, compare_packages);
    package->reaches = bitset_make(arena, package_count);
    for (uint32_t i = 0; i < dependencies.count; i++) {
        bitset_add(package->reaches, dependencies.items[i]->id.index);
        if (dependencies.items[i]->dependencies.count != 0)
            bitset_add_all(package->reaches, dependencies.items[i]->reaches);
    }
}

const Package *package_dependency(const Package *package, const char *name) {
    const PackageList all = package->dependencies;
    if (all.count == 0)
        return NULL;
    const void *found = bsearch(name, (const void *)all.items, all.count, sizeof *all.items, compare_to_package);
    return found ? *(const Package *const *)found : NULL;
}
