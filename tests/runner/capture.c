// The streams go to files, so nothing has to be read while the program runs. An alarm outlives exec and is the limit.
#include "capture.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_SECONDS = 120, MOST_FILE_BYTES = 256 << 20, PRIVATE_MODE = 0600 };

_Noreturn void give_up(const char *what) {
    perror(what);
    _exit(EXIT_ENVIRONMENT);
}

static void redirect(int stream, const char *path, int flags) {
    const int descriptor = open(path, flags | O_CLOEXEC, PRIVATE_MODE);
    if (descriptor < 0 || dup2(descriptor, stream) < 0)
        give_up(path);
}

static _Noreturn void become(Arena *arena, const Words *command, const char *output, const char *errors,
                             unsigned processor_seconds) {
    char **argv = ARENA_ARRAY(arena, char *, (size_t)command->count + 1);
    memcpy(argv, command->items, command->count * sizeof *argv);
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_TRUNC);
    redirect(STDERR_FILENO, errors, O_WRONLY | O_CREAT | O_TRUNC);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_FILE_BYTES, MOST_FILE_BYTES});
    if (processor_seconds != 0)
        setrlimit(RLIMIT_CPU, &(struct rlimit){processor_seconds, (rlim_t)processor_seconds + 1});
    else
        alarm(TIME_LIMIT_SECONDS);
    execvp(argv[0], argv);
    give_up(argv[0]);
}

static Buffer read_stream(Arena *arena, const char *path) {
    Buffer text = {.arena = arena};
    if (host_read_file(&text, path, MOST_FILE_BYTES))
        give_up(path);
    return text;
}

Transcript capture(Arena *arena, const Words *command, const char *scratch) {
    return capture_within(arena, command, scratch, 0);
}

Transcript capture_within(Arena *arena, const Words *command, const char *scratch, unsigned processor_seconds) {
    const char *output = path_join(arena, scratch, "stdout");
    const char *errors = path_join(arena, scratch, "stderr");
    const pid_t child = fork();
    if (child == 0)
        become(arena, command, output, errors, processor_seconds);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        give_up("cannot start a process");
    Buffer error_text = read_stream(arena, errors);
    return (Transcript){
        .end = host_child_end(status),
        .output = read_stream(arena, output),
        .errors = buffer_string(&error_text),
    };
}
