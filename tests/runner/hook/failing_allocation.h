// What the runner and the hook that it links into cases agree on.
#ifndef RUNNER_HOOK_FAILING_ALLOCATION_H
#define RUNNER_HOOK_FAILING_ALLOCATION_H

#define FAILING_ALLOCATION_VARIABLE "CEESAFE_TEST_FAILING_ALLOCATION"
#define FAILING_ALLOCATION_NOTICE "runner: this allocation fails\n"
#define FAILING_ALLOCATION_WRAPS "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc"
#define FAILING_ALLOCATION_OBJECT "objects/tests/runner/hook/failing_allocation.o" // Beside the runner.

#endif
