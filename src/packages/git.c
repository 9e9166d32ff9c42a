#include "packages/git.h"

#include "support/text.h"

// Of those that `git rev-parse --local-env-vars` lists, all but the ones that carry configuration.
static const char REPOSITORY_VARIABLES[] =
    "GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_OBJECT_DIRECTORY GIT_DIR GIT_WORK_TREE GIT_IMPLICIT_WORK_TREE GIT_GRAFT_FILE "
    "GIT_INDEX_FILE GIT_NO_REPLACE_OBJECTS GIT_REPLACE_REF_BASE GIT_PREFIX GIT_INTERNAL_SUPER_PREFIX GIT_SHALLOW_FILE "
    "GIT_COMMON_DIR GIT_NAMESPACE GIT_QUARANTINE_PATH GIT_DEFAULT_HASH";

static const char *const NOTHING_ELSE_RUNS[] = {"core.hooksPath=/dev/null", "core.fsmonitor=false",
                                                "protocol.ext.allow=never", "gc.auto=0", "maintenance.auto=false"};

// One line, and nothing that a terminal would obey: a server chooses part of this text.
static const char *summarise(Arena *arena, Captured *captured) {
    Buffer out = {.arena = arena};
    const char *line = buffer_string(&captured->errors);
    while (text_matches(line, "warning:* Warning:* hint:*"))
        line = text_next_line(line);
    for (; *line && *line != '\n'; line++)
        buffer_char(&out, (char)((uint8_t)*line < ' ' ? ' ' : *line));
    return out.length != 0 ? arena_format(arena, "git says: %s", buffer_string(&out)) : "git failed";
}

GitResult git_run(Arena *arena, const char *folder, const char *const *arguments) {
    Words command = {0};
    VEC_PUSH(arena, &command, "git");
    VEC_PUSH(arena, &command, "-C");
    VEC_PUSH(arena, &command, folder);
    for (size_t i = 0; i < COUNT_OF(NOTHING_ELSE_RUNS); i++) {
        VEC_PUSH(arena, &command, "-c");
        VEC_PUSH(arena, &command, NOTHING_ELSE_RUNS[i]);
    }
    for (; *arguments; arguments++)
        VEC_PUSH(arena, &command, *arguments);

    Captured captured;
    const HostError error = host_capture(arena, &command, REPOSITORY_VARIABLES, &captured);
    GitResult result = {.output = buffer_string(&captured.output), .length = captured.output.length};
    result.line = arena_text(arena, result.output, strcspn(result.output, "\n"));
    if (error)
        result.failure = arena_format(arena, "git cannot be run: %s", host_error_text(error));
    else if (captured.end.status != 0 || captured.end.signal != 0)
        result.failure = summarise(arena, &captured);
    return result;
}

const char *git_without_credentials(Arena *arena, const char *repository) {
    if (!text_matches(repository, "https://* http://*"))
        return repository;
    const char *authority = strstr(repository, "//") + 2;
    const char *host = authority + strcspn(authority, "/");
    while (host != authority && host[-1] != '@')
        host--;
    return arena_format(arena, "%.*s%s", (int)(authority - repository), repository, host);
}
