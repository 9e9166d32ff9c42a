#include "packages/registry.h"

#include <stdlib.h>

// One package of one index.
struct Shelf {
    Listing listing; // First, so that the solver's pointer to it is one to the shelf.
    Remote index;
    IndexEntries entries; // In the order of the releases.
};

void registry_init(Registry *registry) {
    interner_init(&registry->keys, registry->cache->arena);
    interner_init(&registry->indexes, registry->cache->arena);
}

static const char *key_of(const Registry *registry, const char *name, Remote index) {
    return arena_format(registry->cache->arena, "%s %s", name, index.address);
}

static bool is_updated(const Registry *registry, const char *name) {
    return registry->updated && strcmp(registry->updated, name) == 0;
}

static Shelf *find_shelf(Registry *registry, const char *name, Remote index) {
    const Symbol key = intern_text(&registry->keys, key_of(registry, name, index));
    if (key.index > registry->shelves.count) {
        Shelf *shelf = ARENA_NEW(registry->cache->arena, Shelf);
        *shelf = (Shelf){{.name = name, .goes_first = is_updated(registry, name)}, .index = index};
        VEC_PUSH(registry->cache->arena, &registry->shelves, shelf);
    }
    return registry->shelves.items[key.index - 1];
}

static void add_need(Registry *registry, Needs *needs, const Request *request, Remote index, const char *by) {
    Listing *listing = &find_shelf(registry, request->name, index)->listing;
    VEC_PUSH(registry->cache->arena, needs,
             (Need){listing, requirement_of(request->requirement), request->requirement, by, request->span});
}

void registry_require(Registry *registry, const Request *request, Remote index, const char *by) {
    add_need(registry, &registry->roots, request, index, by);
}

static const char *index_commit(Registry *registry, Remote index, Span blame) {
    const Symbol key = intern_text(&registry->indexes, index.address);
    if (key.index > registry->index_commits.count)
        VEC_PUSH(registry->cache->arena, &registry->index_commits,
                 cache_resolve(registry->cache, index.address, (Reference){REFERENCE_DEFAULT, ""}, blame));
    return registry->index_commits.items[key.index - 1];
}

static bool read_entries(Registry *registry, Shelf *shelf, Span blame) {
    Cache *cache = registry->cache;
    const char *commit = index_commit(registry, shelf->index, blame);
    const char *path = index_file_of(cache->arena, shelf->listing.name);
    Buffer text = {.arena = cache->arena};
    if (!commit || !cache_read(cache, shelf->index.address, commit, path, &text))
        return commit;
    const SourceFile *file = contents_add_file(registry->sources, cache->diagnostics,
                                               arena_format(cache->arena, "index:%s", path), &text, blame);
    return file && index_read(&shelf->entries, shelf->listing.name, file, cache->diagnostics);
}

static int compare_newest_first(const void *left, const void *right) {
    const IndexEntry *a = left, *b = right;
    return version_compare(version_of(b->pin.version), version_of(a->pin.version));
}

static Release make_release(Registry *registry, Shelf *shelf, const IndexEntry *entry) {
    const Pin *pin = &entry->pin;
    Release release = {&shelf->listing, version_of(pin->version), pin->version, .is_yanked = entry->is_yanked};
    const char *by = arena_format(registry->cache->arena, "%s %s", pin->name, pin->version);
    FOR_EACH (const Request, request, entry->dependencies)
        if (!PRESENT(interner_find(registry->patched, request->name, strlen(request->name))))
            add_need(registry, &release.needs, request,
                     request->location ? (Remote){request->location, request->location} : shelf->index, by);
    return release;
}

// A published version never changes, so one that has is no longer what the user chose to trust.
static bool keep_locked_version(const Registry *registry, Shelf *shelf) {
    const Pin *kept = lock_find(registry->kept, shelf->listing.name);
    if (!kept || kept->kind != FROM_REGISTRY || is_updated(registry, kept->name))
        return true;
    for (uint32_t i = 0; i < shelf->entries.count; i++) {
        const Pin *now = &shelf->entries.items[i].pin;
        if (strcmp(now->version, kept->version) != 0)
            continue;
        shelf->listing.preferred = &shelf->listing.releases.items[i];
        if (strcmp(now->hash, kept->hash) == 0 && strcmp(now->commit, kept->commit) == 0)
            return true;
        Diagnostic *changed =
            diag_report(registry->cache->diagnostics, DIAG_CHANGED_CHECKOUT, now->span,
                        "the index's entry for %s %s has changed since it was locked", now->name, now->version);
        diag_note(changed, kept->span, "the lock has another commit or hash");
        diag_help(changed, "if you trust the change, run 'ceesafec fetch --update %s'", now->name);
        return false;
    }
    return true;
}

static bool load(void *context, Listing *listing, Span blame) {
    Registry *registry = context;
    Shelf *shelf = (Shelf *)listing;
    if (!read_entries(registry, shelf, blame))
        return false;
    if (shelf->entries.count != 0)
        qsort(shelf->entries.items, shelf->entries.count, sizeof(IndexEntry), compare_newest_first);
    FOR_EACH (IndexEntry, entry, shelf->entries) {
        entry->pin.location = shelf->index.written;
        VEC_PUSH(registry->cache->arena, &listing->releases, make_release(registry, shelf, entry));
    }
    return keep_locked_version(registry, shelf);
}

bool registry_solve(Registry *registry) {
    return solver_solve(&(Problem){registry->cache->diagnostics, load, .context = registry}, &registry->roots);
}

const IndexEntry *registry_chosen(const Registry *registry, const char *name, Remote index) {
    const char *text = key_of(registry, name, index);
    const Symbol key = interner_find(&registry->keys, text, strlen(text));
    const Shelf *shelf = PRESENT(key) ? registry->shelves.items[key.index - 1] : NULL;
    return shelf && shelf->listing.chosen ? &shelf->entries.items[shelf->listing.chosen - shelf->listing.releases.items]
                                          : NULL;
}
