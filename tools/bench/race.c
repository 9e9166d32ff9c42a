// race ROUNDS COMMAND... -- COMMAND...
// Runs two commands in turn, and prints the median ratio of the first's processor time to the second's, then each one's
// median time in milliseconds and peak memory in MiB. Their own output is discarded.
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ROUNDS = 999, FAILED_TO_START = 127 };

typedef struct {
    double milliseconds, mebibytes;
} Cost;

static double milliseconds(struct timeval time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

// In a process of its own, since the peak memory of children is kept for as long as their parent lives.
static _Noreturn void measure_and_report(char **command, int report) {
    const pid_t child = fork();
    if (child == 0) {
        if (dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO) >= 0)
            execvp(command[0], command);
        _exit(FAILED_TO_START);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0 || getrusage(RUSAGE_CHILDREN, &usage) != 0)
        _exit(EXIT_FAILURE);
    const Cost cost = {milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime), (double)usage.ru_maxrss / 1024};
    _exit(write(report, &cost, sizeof cost) != sizeof cost);
}

static Cost measure(char **command) {
    int ends[2];
    Cost cost;
    const pid_t reporter = pipe(ends) == 0 ? fork() : -1;
    if (reporter == 0)
        measure_and_report(command, ends[1]);
    if (reporter < 0 || close(ends[1]) != 0 || read(ends[0], &cost, sizeof cost) != sizeof cost) {
        (void)fprintf(stderr, "race: '%s' failed\n", command[0]);
        exit(EXIT_FAILURE);
    }
    close(ends[0]);
    waitpid(reporter, NULL, 0);
    return cost;
}

static int compare(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

int main(int argc, char **argv) {
    const size_t rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    int divider = 2;
    while (divider < argc && strcmp(argv[divider], "--") != 0)
        divider++;
    if (rounds == 0 || rounds > MOST_ROUNDS || divider == 2 || divider + 1 >= argc) {
        (void)fputs("usage: race ROUNDS COMMAND... -- COMMAND...\n", stderr);
        return EXIT_FAILURE;
    }
    argv[divider] = NULL;
    double ratios[MOST_ROUNDS], first_times[MOST_ROUNDS], second_times[MOST_ROUNDS];
    Cost first = {0}, second = {0};
    for (size_t i = 0; i < rounds; i++) {
        first = measure(argv + 2);
        second = measure(argv + divider + 1);
        first_times[i] = first.milliseconds;
        second_times[i] = second.milliseconds;
        ratios[i] = first.milliseconds / second.milliseconds;
    }
    printf("%.3f %.1f %.1f %.0f %.0f\n", median(ratios, rounds), median(first_times, rounds),
           median(second_times, rounds), first.mebibytes, second.mebibytes);
    return EXIT_SUCCESS;
}
