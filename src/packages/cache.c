// The layout, where NAME is the end of a repository's address and a digest of all of it:
//
//     mirrors/NAME/                 a bare repository with the branches and tags
//     checkouts/NAME/COMMIT/        the files
//     checkouts/NAME/COMMIT.digest  the seal: their digest when they were checked out
//     notes/NAME
//     lock, work/                   the lock, and what its holder has not finished
#include "packages/cache.h"

#include "host/folders.h"
#include "host/output.h"
#include "packages/contents.h"
#include "packages/forms.h"
#include "packages/git.h"
#include "support/sha256.h"
#include "support/text.h"

#include <strings.h>

// The user's settings must not change a checkout's bytes, or run a filter on them.
#define PLAIN_CHECKOUT                                                                             \
    "-c", "core.autocrlf=false", "-c", "core.eol=lf", "-c", "core.attributesFile=/dev/null", "-c", \
        "core.sparseCheckout=false", "-c", "core.symlinks=true"
static const char NO_FILTERS[] = "* -filter\n";

void cache_init(Cache *cache, Diagnostics *diagnostics, CacheAccess access) {
    Arena *arena = diagnostics->arena;
    const char *user = host_variable("HOME", NULL);
    const char *home = host_variable("CEESAFE_HOME", user ? path_join(arena, user, ".ceesafe") : NULL);
    *cache = (Cache){arena, diagnostics, access,
                     .folder = home ? host_resolve_path(arena, path_join(arena, home, "git")) : NULL};
    interner_init(&cache->done, arena);
}

void cache_close(Cache *cache) {
    host_unlock(&cache->lock);
}

static const char *folder_for(const Cache *cache, const char *kind, const char *subject) {
    Sha256 hash = sha256_start();
    sha256_add(&hash, subject, strlen(subject));
    const char *name = path_name(path_normalise(cache->arena, git_without_credentials(cache->arena, subject)));
    const char *word = arena_text(cache->arena, name, identifier_length(name));
    return arena_format(cache->arena, "%s/%s/%.40s-%.32s", cache->folder, kind, word,
                        sha256_finish(hash, cache->arena));
}

const char *cache_note_path(const Cache *cache, const char *subject) {
    return cache->folder ? folder_for(cache, "notes", subject) : NULL;
}

const char *cache_checkout_around(const Cache *cache, const char *path) {
    const char *checkouts = cache->folder ? path_join(cache->arena, cache->folder, "checkouts/") : NULL;
    const char *commit = checkouts && text_starts(path, checkouts) ? strchr(path + strlen(checkouts), '/') : NULL;
    return commit ? arena_text(cache->arena, path, (size_t)(commit - path) + 1 + strcspn(commit + 1, "/")) : NULL;
}

static bool is_first_time(Cache *cache, const char *action, const char *subject) {
    const uint32_t known = cache->done.texts.count;
    return intern_text(&cache->done, arena_format(cache->arena, "%s %s", action, subject)).index == known;
}

static void say(const Cache *cache, const char *action, const char *subject) {
    Buffer line = {.arena = cache->arena};
    buffer_format(&line, "%s %s\n", action, git_without_credentials(cache->arena, subject));
    if (!cache->is_quiet)
        (void)host_print(STREAM_ERROR, &line);
}

static bool check_host(const Cache *cache, HostError error, Span blame) {
    if (error)
        diag_report(cache->diagnostics, DIAG_CANNOT_FETCH, blame, "cannot write in '%s': %s", cache->folder,
                    host_error_text(error));
    return !error;
}

static bool check_git(const Cache *cache, GitResult result, const char *repository, Span blame) {
    if (result.failure)
        diag_report(cache->diagnostics, DIAG_CANNOT_FETCH, blame, "cannot fetch %s; %s",
                    git_without_credentials(cache->arena, repository), result.failure);
    return !result.failure;
}

static bool has_folder(const Cache *cache, Span blame) {
    if (!cache->folder)
        diag_report(cache->diagnostics, DIAG_CANNOT_FETCH, blame,
                    "there is no folder for fetched packages: neither CEESAFE_HOME nor HOME is set");
    return cache->folder;
}

static HostError write_text(const Cache *cache, const char *path, const char *text) {
    OutputFile file = {.path = path, .bytes = text, .length = strlen(text)};
    return host_write_files(cache->arena, &(OutputFiles){.items = &file, .count = 1}, &path);
}

// The lock.

static bool take_lock(Cache *cache, Span blame) {
    if (cache->lock.is_held)
        return true;
    const char *path = path_join(cache->arena, cache->folder, "lock");
    HostError error = host_make_folders(cache->arena, cache->folder);
    if (!error)
        error = host_lock(&cache->lock, path, false);
    if (!error && !cache->lock.is_held) {
        say(cache, "Waiting for another ceesafec to finish with", cache->folder);
        error = host_lock(&cache->lock, path, true);
    }
    return check_host(cache, error, blame);
}

// An empty folder, to be filled and then put in its place.
static const char *start_work(const Cache *cache, Span blame) {
    const char *work = path_join(cache->arena, cache->folder, "work");
    host_remove_folder(work);
    return check_host(cache, host_make_folders(cache->arena, work), blame) ? work : NULL;
}

static bool finish_work(const Cache *cache, const char *work, const char *place, Span blame) {
    return check_host(cache, host_make_folders(cache->arena, path_folder(cache->arena, place)), blame) &&
           check_host(cache, host_move_folder(work, place), blame);
}

// Mirrors.

// git is told where the repository is, and so never looks for one in the folders above.
#define IN_MIRROR(cache, mirror, ...) GIT((cache)->arena, (mirror), "--git-dir=.", __VA_ARGS__)

static bool make_mirror(const Cache *cache, const char *mirror, const char *repository, Span blame) {
    const char *work = start_work(cache, blame);
    return work &&
           check_git(cache,
                     GIT(cache->arena, work, "-c", "init.defaultObjectFormat=sha1", "init", "--quiet", "--bare",
                         "--template="),
                     repository, blame) &&
           check_host(cache, write_text(cache, path_join(cache->arena, work, "info/attributes"), NO_FILTERS), blame) &&
           finish_work(cache, work, mirror, blame);
}

// No git is running while our lock is held, so any lock file of git's is that of one that was killed.
static void remove_stale_locks(const Cache *cache, const char *mirror) {
    Words stale = {0};
    const char *failed = NULL;
    (void)host_find_files(cache->arena, &stale, mirror, ".lock", &failed);
    FOR_EACH (const Word, path, stale)
        (void)host_remove_below(cache->arena, path_folder(cache->arena, *path), path_name(*path));
}

static const char *open_mirror(Cache *cache, const char *repository, Span blame) {
    if (!has_folder(cache, blame) || !take_lock(cache, blame))
        return NULL;
    const char *mirror = folder_for(cache, "mirrors", repository);
    if (host_path_kind(mirror) == PATH_MISSING)
        return make_mirror(cache, mirror, repository, blame) ? mirror : NULL;
    if (is_first_time(cache, "open", mirror))
        remove_stale_locks(cache, mirror);
    return mirror;
}

// The objects stay in the pack that they come in, so that a commit is there with all its files or not at all.
static GitResult fetch(const Cache *cache, const char *mirror, const char *repository, const char *first,
                       const char *second) {
    return IN_MIRROR(cache, mirror, "-c", "fetch.unpackLimit=1", "fetch", "--quiet", "--prune", "--no-tags",
                     "--no-recurse-submodules", "--update-shallow", "--", repository, first, second);
}

static bool refresh(Cache *cache, const char *mirror, const char *repository, bool wants_default, Span blame) {
    if (cache->access != CACHE_ONLINE || !is_first_time(cache, wants_default ? "fetch default" : "fetch", repository))
        return true;
    if (is_first_time(cache, "say", repository))
        say(cache, "Fetching", repository);
    const GitResult result =
        wants_default ? fetch(cache, mirror, repository, "+HEAD:refs/default/head", NULL)
                      : fetch(cache, mirror, repository, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*");
    return check_git(cache, result, repository, blame);
}

static const char *find_commit(const Cache *cache, const char *mirror, const char *name) {
    const GitResult found =
        IN_MIRROR(cache, mirror, "rev-parse", "--quiet", "--verify", arena_format(cache->arena, "%s^{commit}", name));
    return found.failure || form_commit(found.line) ? NULL : found.line;
}

// git would prefer a branch or a tag that is named like the start of an id.
static const char *find_revision(const Cache *cache, const char *mirror, const char *revision) {
    const char *commit = find_commit(cache, mirror, revision);
    return commit && strncasecmp(commit, revision, strlen(revision)) == 0 ? commit : NULL;
}

static void report_absent(const Cache *cache, const char *repository, const char *what, Span blame) {
    repository = git_without_credentials(cache->arena, repository);
    if (cache->access == CACHE_ONLINE)
        diag_report(cache->diagnostics, DIAG_CANNOT_FETCH, blame, "%s has no %s", repository, what);
    else
        diag_help(diag_report(cache->diagnostics, DIAG_CANNOT_FETCH, blame,
                              "the %s of %s has not been fetched, and this command works offline", what, repository),
                  "run 'ceesafec fetch'");
}

static const char *obtain_revision(Cache *cache, const char *mirror, const char *repository, const char *revision,
                                   Span blame) {
    const char *commit = find_revision(cache, mirror, revision);
    if (!commit && !refresh(cache, mirror, repository, false, blame))
        return NULL;
    if (!commit)
        commit = find_revision(cache, mirror, revision);
    // Many servers also hand out a commit that no branch or tag leads to.
    if (!commit && cache->access == CACHE_ONLINE && !form_commit(revision) &&
        !fetch(cache, mirror, repository, revision, NULL).failure)
        commit = find_revision(cache, mirror, revision);
    if (!commit)
        report_absent(cache, repository, arena_format(cache->arena, "commit %s", revision), blame);
    return commit;
}

const char *cache_resolve(Cache *cache, const char *repository, Reference reference, Span blame) {
    INVARIANT(cache->access != CACHE_READ_ONLY);
    const char *mirror = open_mirror(cache, repository, blame);
    if (!mirror)
        return NULL;
    if (reference.kind == REFERENCE_COMMIT)
        return obtain_revision(cache, mirror, repository, reference.name, blame);
    const bool is_default = reference.kind == REFERENCE_DEFAULT, is_tag = reference.kind == REFERENCE_TAG;
    if (!refresh(cache, mirror, repository, is_default, blame))
        return NULL;
    const char *space = is_default ? "default/head" : is_tag ? "tags/" : "heads/";
    const char *commit = find_commit(cache, mirror, arena_format(cache->arena, "refs/%s%s", space, reference.name));
    if (!commit)
        report_absent(cache, repository,
                      is_default ? "default branch"
                                 : arena_format(cache->arena, "%s '%s'", is_tag ? "tag" : "branch", reference.name),
                      blame);
    return commit;
}

bool cache_read(Cache *cache, const char *repository, const char *commit, const char *path, Buffer *out) {
    const GitResult file = IN_MIRROR(cache, folder_for(cache, "mirrors", repository), "cat-file", "blob",
                                     arena_format(cache->arena, "%s:%s", commit, path));
    buffer_bytes(out, file.output, file.length);
    return !file.failure;
}

// Checkouts.

// The hash in a lock covers only the manifest and the sources, and not a checkout that was changed before the lock was
// written. The seal covers every file, since a package may embed any of them, and its C may include or link any.
static const char *compute_seal(const Cache *cache, const char *checkout) {
    Words files = {0}, inside = {0};
    const char *failed = NULL;
    if (host_find_files(cache->arena, &files, checkout, "", &failed))
        return NULL;
    FOR_EACH (const Word, path, files)
        if (path_is_within(host_resolve_path(cache->arena, *path), checkout))
            VEC_PUSH(cache->arena, &inside, *path);
    return contents_hash(cache->arena, checkout, &inside);
}

static const char *seal_path(const Cache *cache, const char *checkout) {
    return arena_format(cache->arena, "%s.digest", checkout);
}

// A checkout without a seal cannot be checked, and so is made again.
static bool is_checked_out(const Cache *cache, const char *checkout) {
    return host_path_kind(seal_path(cache, checkout)) != PATH_MISSING && host_path_kind(checkout) != PATH_MISSING;
}

static bool check_seal(const Cache *cache, const char *checkout, Span blame) {
    enum { LONGEST_SEAL = 256 };
    Buffer recorded = {.arena = cache->arena};
    const char *seal = compute_seal(cache, checkout);
    if (seal && !host_read_file(&recorded, seal_path(cache, checkout), LONGEST_SEAL) &&
        strcmp(seal, buffer_string(&recorded)) == 0)
        return true;
    diag_help(diag_report(cache->diagnostics, DIAG_CHANGED_CHECKOUT, blame,
                          "the files in '%s' have been changed since they were fetched", checkout),
              "delete that folder, and it is fetched again; to work on a dependency, name a copy of it in '[patch]'");
    return false;
}

static bool make_checkout(Cache *cache, const char *checkout, const char *repository, const char *commit, Span blame) {
    const char *mirror = open_mirror(cache, repository, blame);
    if (mirror && is_checked_out(cache, checkout)) // The process that had the lock made it.
        return true;
    if (!mirror || !obtain_revision(cache, mirror, repository, commit, blame))
        return false;
    say(cache, arena_format(cache->arena, "Checking out %.12s of", commit), repository);
    const char *work = start_work(cache, blame);
    if (!work)
        return false;
    const char *tree = arena_format(cache->arena, "--work-tree=%s", work);
    if (!check_host(cache, host_remove_below(cache->arena, mirror, "index"), blame) ||
        !check_git(cache,
                   IN_MIRROR(cache, mirror, tree, PLAIN_CHECKOUT, "read-tree", "--reset", "-u",
                             "--no-recurse-submodules", commit),
                   repository, blame))
        return false;
    host_remove_folder(checkout);
    const char *seal = compute_seal(cache, work);
    return check_host(cache, write_text(cache, seal_path(cache, checkout), seal ? seal : ""), blame) &&
           finish_work(cache, work, checkout, blame);
}

const char *cache_checkout(Cache *cache, const char *repository, const char *commit, Span blame) {
    if (!has_folder(cache, blame))
        return NULL;
    const char *checkout = path_join(cache->arena, folder_for(cache, "checkouts", repository), commit);
    const bool is_missing = !is_checked_out(cache, checkout);
    if (is_missing && cache->access == CACHE_READ_ONLY) {
        report_absent(cache, repository, arena_format(cache->arena, "commit %.12s", commit), blame);
        return NULL;
    }
    if (is_missing && !make_checkout(cache, checkout, repository, commit, blame))
        return NULL;
    checkout = host_resolve_path(cache->arena, checkout);
    return !is_first_time(cache, "verify", checkout) || check_seal(cache, checkout, blame) ? checkout : NULL;
}
