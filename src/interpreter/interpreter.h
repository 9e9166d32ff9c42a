// Runs final NIR without a C compiler, and stops at the first invalid use of memory. It is the reference that the
// backend and the optimiser are compared with, so it shares no arithmetic with the runtime and evaluates every check.
#ifndef INTERPRETER_INTERPRETER_H
#define INTERPRETER_INTERPRETER_H

#include "host/process.h"
#include "instances/instances.h"

enum {
    INTERPRETER_FAULT_STATUS = 70,
    INTERPRETER_MAX_STACK_BYTES = 128 << 20, // Of all threads' frames together.
    INTERPRETER_MAX_HEAP_BYTES = 256 << 20,  // An allocation past this fails.
};

// C compilers set it under -Os. With it, the interpreter too takes the paths that are meant for small code.
#define SMALL_CODE_MACRO "__OPTIMIZE_SIZE__"

// What a program may see of the world when it must have no access to the host: its input and output are here.
// Its environment is empty, its clocks stand at zero, and any use of a file is a fault.
typedef struct {
    const char *input; // What has not been read yet.
    size_t input_length;
    Buffer output, errors;
    size_t max_output_bytes; // Kept of each stream. The program goes on.
    uint64_t max_steps;
    bool is_truncated, has_faulted;
} Sandbox;

typedef struct {
    Words arguments;      // The program's name is the first.
    Words macros;         // Those that `cfg` finds set.
    uint32_t test_number; // For the harness of `ceesafec test`.
    bool checks_facts;    // It evaluates what the prover holds, and faults on a false fact (oracle.h).
    Sandbox *sandbox;     // Null to use this process's streams, files and environment.
} InterpreterOptions;

// Runs `main`. A panic ends as SIGABRT does, and a fault with INTERPRETER_FAULT_STATUS, each after its report.
ChildEnd interpret(Program *program, const Instances *instances, const InterpreterOptions *options);

#endif
