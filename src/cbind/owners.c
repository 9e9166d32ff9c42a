// Which of the named headers each file belongs to. A header owns itself and its *parts*: the files that it includes and
// that are not meant to be included alone. That follows from the `#include` lines, and not from which of them first
// entered a file, so it does not depend on what was included earlier.
#include "cbind/c_unit.h"

#include "support/text.h"

typedef struct {
    CUnit *unit;
    Words folders; // Where clang looks for headers.
    bool is_linux;
    VEC(CFileId) pending;
} Claims;

static Symbol identity_of(const CUnit *unit, const char *path) {
    return intern_text(&unit->job->names, host_resolve_path(unit->arena, path));
}

CFileId c_enter_file(CUnit *unit, const char *path) {
    const Symbol identity = identity_of(unit, path);
    if (!map_get(&unit->files_by_path, identity.index)) {
        map_put(unit->arena, &unit->files_by_path, identity.index, unit->files.count);
        VEC_PUSH(unit->arena, &unit->files, (CFile){.path = path});
    }
    return (CFileId){map_get(&unit->files_by_path, identity.index)};
}

static Words read_search_folders(Arena *arena, const char *log) {
    Words folders = {0};
    const char *start = strstr(log, "#include \"...\" search starts here:");
    for (const char *line = start ? start : ""; *line == '#' || *line == ' '; line = text_next_line(line))
        if (*line == ' ')
            VEC_PUSH(arena, &folders, arena_text(arena, line + 1, strcspn(line + 1, "\n")));
    return folders;
}

// As clang searches. Null if there is no such file.
static const char *find_file(const Claims *claims, const char *name) {
    FOR_EACH (const Word, folder, claims->folders) {
        const char *path = name[0] == '/' ? name : path_join(claims->unit->arena, *folder, name);
        if (host_path_kind(path) == PATH_FILE)
            return path;
    }
    return NULL;
}

static void claim(Claims *claims, const char *path, HeaderId owner) {
    CUnit *unit = claims->unit;
    const CFileId id = {map_get(&unit->files_by_path, identity_of(unit, path).index)};
    if (!PRESENT(id) || PRESENT(unit->files.items[id.index].owner))
        return;
    unit->files.items[id.index].owner = owner;
    VEC_PUSH(unit->arena, &claims->pending, id);
}

static bool is_part(const Claims *claims, const char *path, const CFile *includer) {
    Arena *arena = claims->unit->arena;
    const char *folder = path_folder(arena, path), *name = path_name(path);
    if (strcmp(name, path_name(includer->path)) == 0 || text_matches(path_name(folder), "bits asm-generic") ||
        text_matches(path_name(path_folder(arena, folder)), "bits asm-generic uapi"))
        return true;
    const char *stem = path_stem(arena, job_header(claims->unit->job, includer->owner));
    return claims->is_linux &&
           (strcmp(path_name(folder), stem) == 0 || (text_starts(name, stem) && name[strlen(stem)] == '_'));
}

static void claim_parts(Claims *claims, const CFile *includer) {
    FOR_EACH (const Word, name, includer->includes) {
        const char *path = find_file(claims, *name);
        if (path && is_part(claims, path, includer))
            claim(claims, path, includer->owner);
    }
}

bool c_assign_owners(CUnit *unit, const char *log) {
    Job *job = unit->job;
    Claims claims = {.unit = unit,
                     .folders = read_search_folders(unit->arena, log),
                     .is_linux = c_find_macro(unit, intern_text(&job->names, "__KERNEL__")) != NULL};
    for (HeaderId id = {1}; id.index <= job->options->headers.count && claims.folders.count != 0; id.index++) {
        const char *path = find_file(&claims, job_header(job, id));
        if (!path)
            return job_fail(job, EXIT_PROGRAM_ERRORS, "cannot find the header '%s'; name its folder with '-I'",
                            job_header(job, id));
        claim(&claims, path, id);
    }
    for (uint32_t i = 0; i < claims.pending.count; i++)
        claim_parts(&claims, &unit->files.items[claims.pending.items[i].index]);
    return true;
}

HeaderId c_owner_at(const CUnit *unit, uint64_t offset) {
    uint32_t low = 0, high = unit->regions.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (unit->regions.items[middle].start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low == 0 ? (HeaderId){0} : unit->files.items[unit->regions.items[low - 1].file.index].owner;
}

// The C library's own settings are in `bits/`, under reserved names.
HeaderId c_owner_of_macro(const CUnit *unit, const CMacro *macro) {
    HeaderId owner = {0};
    FOR_EACH (const CFileId, id, macro->files) {
        const CFile *file = &unit->files.items[id->index];
        if (!PRESENT(owner) && !(c_is_reserved(job_text(unit->job, macro->name)) && strstr(file->path, "/bits/")))
            owner = file->owner;
    }
    return owner;
}
