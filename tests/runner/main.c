// `runner COMPILER SANITIZED_COMPILER PATH...` judges each case file, and those below each folder. A case gets a
// process of its own, as many at a time as there are processors, which prints `ok PATH`, or `FAIL PATH` and the reason.
// `runner COMPILER --arch=NAME PATH...` judges those that run, as programs of another processor (machines.h).
#define _XOPEN_SOURCE 700 // realpath

#include "capture.h"
#include "hook/failing_allocation.h"
#include "judge.h"
#include "support/text.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_PATH_ARGUMENT = 3 };

static void find_cases(Arena *arena, Words *cases, const char *path) {
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        VEC_PUSH(arena, cases, path);
    for (int i = 0; i < count; i++) {
        const char *entry = path_join(arena, path, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' && (text_ends(entry, ".cee") || host_path_kind(entry) == PATH_FOLDER))
            find_cases(arena, cases, entry);
        free(entries[i]);
    }
    free(entries);
}

// The reason is indented, so that no line of it can pass for a verdict.
static void print_verdict(Arena *arena, const char *path, const char *failure) {
    Buffer verdict = {.arena = arena};
    buffer_format(&verdict, "%s %s\n", failure ? "FAIL" : "ok", path);
    for (const char *line = failure; line && *line; line += strspn(line, "\n")) {
        const size_t length = strcspn(line, "\n");
        buffer_format(&verdict, "    %.*s\n", (int)length, line);
        line += length;
    }
    (void)host_print(STREAM_OUTPUT, &verdict);
}

static const char *absolute(Arena *arena, const char *path) {
    const char *resolved = realpath(path, ARENA_ARRAY(arena, char, PATH_MAX));
    if (!resolved)
        give_up(path);
    return resolved;
}

static _Noreturn void work(Arena *arena, Compilers compilers, const char *path) {
    const char *scratch = NULL;
    if (host_make_temporary_folder(arena, &scratch))
        give_up(host_temporary_root());
    scratch = absolute(arena, scratch);
    const bool is_there = chdir(path_beside(arena, path, ".")) == 0;
    const char *failure = is_there ? judge_case(arena, compilers, path_name(path), scratch) : "no such folder";
    host_remove_folder(scratch);
    print_verdict(arena, path, failure);
    _exit(failure ? EXIT_FAILURE : EXIT_SUCCESS);
}

static bool next_worker_passed(void) {
    int status = 0;
    return wait(&status) > 0 && status == 0;
}

static bool judge_all(Arena *arena, Compilers compilers, const Words *cases) {
    const long most_workers = sysconf(_SC_NPROCESSORS_ONLN);
    bool have_passed = cases->count != 0;
    long workers = 0;
    FOR_EACH (const Word, path, *cases) {
        if (compilers.machine && !case_suits(arena, compilers.machine, *path))
            continue;
        const pid_t worker = fork();
        if (worker < 0)
            give_up("cannot start a process");
        if (worker == 0)
            work(arena, compilers, *path);
        if (++workers >= most_workers) {
            have_passed &= next_worker_passed();
            workers--;
        }
    }
    for (; workers > 0; workers--)
        have_passed &= next_worker_passed();
    return have_passed;
}

static Compilers find_compilers(Arena *arena, char **argv) {
    Compilers compilers = {.plain = absolute(arena, argv[1])};
    if (text_starts(argv[2], "--arch="))
        compilers.machine = test_machine_named(strchr(argv[2], '=') + 1);
    if (!compilers.machine) {
        compilers.sanitized = absolute(arena, argv[2]);
        compilers.hook = absolute(arena, path_beside(arena, argv[0], FAILING_ALLOCATION_OBJECT));
    }
    return compilers;
}

int main(int argc, char **argv) {
    if (argc <= FIRST_PATH_ARGUMENT) {
        (void)fputs("usage: runner COMPILER SANITIZED_COMPILER|--arch=NAME FILE_OR_FOLDER...\n", stderr);
        return EXIT_ENVIRONMENT;
    }
    // A sanitizer's default status, 1, would read as a rejected program.
    setenv("ASAN_OPTIONS", "exitcode=99", true);
    setenv("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1", true);

    Arena arena = {0};
    const Compilers compilers = find_compilers(&arena, argv);
    Words cases = {0};
    for (int i = FIRST_PATH_ARGUMENT; i < argc; i++)
        find_cases(&arena, &cases, argv[i]);
    const bool have_passed = judge_all(&arena, compilers, &cases);
    arena_free(&arena);
    return have_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
