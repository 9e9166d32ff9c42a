// A case is tried twice: by the plain compiler with gcc, and by the sanitized compiler with clang, ASan and UBSan. Each
// trial checks it, builds it unless it is to be rejected, and runs and interprets it if it has an outcome. The
// sanitized program is also run again for each of its allocations, with that one failing. For another processor
// there is one trial, with its gcc.
#include "judge.h"

#include "capture.h"
#include "case.h"
#include "hook/failing_allocation.h"
#include "interpreter/interpreter.h"
#include "strict_flags.h"
#include "support/text.h"
#include "types/target.h"

#include <stdlib.h>

enum { MOST_QUOTED_BYTES = 2000 };

// Of the allocations after this many, only those whose number is this times a power of two are made to fail.
enum { ALLOCATIONS_ALL_FAILED = 128 };

static const char *const sanitizer_flags[] = {"-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"};

typedef struct {
    Arena *arena;
    const Case *test;
    const char *name, *scratch;
    const char *compiler, *cc;
    bool is_sanitized;
    const char *hook;
    const TestMachine *machine;
} Trial;

static const char *describe(const Trial *trial, const char *step, const Transcript *result) {
    const ChildEnd end = result->end;
    const char *how = arena_format(trial->arena, "ended with %s %d", end.signal ? "signal" : "status",
                                   end.signal ? end.signal : end.status);
    return arena_format(trial->arena, "%s %s\n%.*s", step, end.signal == SIGALRM ? "ran out of time" : how,
                        MOST_QUOTED_BYTES, result->errors);
}

static bool exited_with(const Transcript *result, int status) {
    return result->end.signal == 0 && result->end.status == status;
}

static Words compiler_command(const Trial *trial, const char *command, bool verifies) {
    const Word fixed[] = {trial->compiler, command, trial->name};
    Words words = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        VEC_PUSH(trial->arena, &words, fixed[i]);
    if (verifies)
        VEC_PUSH(trial->arena, &words, "--verify");
    if (trial->machine)
        VEC_PUSH(trial->arena, &words, arena_format(trial->arena, "--arch=%s", trial->machine->arch));
    FOR_EACH (const Word, option, trial->test->options)
        VEC_PUSH(trial->arena, &words, *option);
    return words;
}

// A reported mark has one code, so it matches when either list of codes contains the other.
static bool has_match(const Marks *marks, const Mark *wanted) {
    FOR_EACH (const Mark, mark, *marks)
        if (mark->line == wanted->line && strcmp(mark->severity, wanted->severity) == 0 &&
            (strstr(mark->codes, wanted->codes) || strstr(wanted->codes, mark->codes)))
            return true;
    return false;
}

static void list_unmatched(Buffer *out, const char *adjective, const Marks *marks, const Marks *others) {
    FOR_EACH (const Mark, mark, *marks)
        if (!has_match(others, mark))
            buffer_format(out, "\nline %u: %s %s[%s]", mark->line, adjective, mark->severity, mark->codes);
}

static const char *check(const Trial *trial) {
    const Words command = compiler_command(trial, "check", true);
    const Transcript result = capture(trial->arena, &command, trial->scratch);
    if (!exited_with(&result, EXIT_OK) && !exited_with(&result, EXIT_PROGRAM_ERRORS))
        return describe(trial, "check", &result);
    const Marks reported = marks_reported(trial->arena, trial->name, result.errors);
    Buffer differences = {.arena = trial->arena};
    list_unmatched(&differences, "missing", &trial->test->marks, &reported);
    list_unmatched(&differences, "unexpected", &reported, &trial->test->marks);
    if (differences.length != 0)
        return arena_format(trial->arena, "the diagnostics differ%s", buffer_string(&differences));
    const bool is_right = exited_with(&result, trial->test->is_rejected ? EXIT_PROGRAM_ERRORS : EXIT_OK);
    return is_right ? NULL : describe(trial, "check", &result);
}

static void add_option(const Trial *trial, Words *command, const char *option, const char *value) {
    VEC_PUSH(trial->arena, command, arena_format(trial->arena, "%s=%s", option, value));
}

static void add_cflags(const Trial *trial, Words *command, const Word *flags, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_option(trial, command, "--cflag", flags[i]);
}

static const char *build(const Trial *trial, const char *product) {
    const Case *test = trial->test;
    Words command = compiler_command(trial, "build", true);
    const char *c_half = case_c_half(trial->arena, trial->name);
    if (host_path_kind(c_half) == PATH_FILE)
        VEC_PUSH(trial->arena, &command, c_half);
    add_option(trial, &command, "--emit", test->is_run || test->c_error ? "exe" : "obj");
    add_option(trial, &command, "-o", product);
    add_option(trial, &command, "--cc", trial->cc);
    add_cflags(trial, &command, strict_flags, COUNT_OF(strict_flags));
    if (trial->is_sanitized)
        add_cflags(trial, &command, sanitizer_flags, COUNT_OF(sanitizer_flags));
    if (trial->machine)
        add_cflags(trial, &command, (Word[]){"-O1", "-static"}, 2);
    if (trial->hook && test->is_run) {
        add_cflags(trial, &command, (Word[]){trial->hook, FAILING_ALLOCATION_WRAPS}, 2);
        VEC_PUSH(trial->arena, &command, "--no-placement"); // So that every box can be made to fail.
    }
    add_cflags(trial, &command, test->cflags.items, test->cflags.count);

    const Transcript result = capture(trial->arena, &command, trial->scratch);
    if (!test->c_error)
        return exited_with(&result, EXIT_OK) ? NULL : describe(trial, "build", &result);
    if (exited_with(&result, EXIT_ENVIRONMENT) && strstr(result.errors, test->c_error))
        return NULL;
    return describe(trial, arena_format(trial->arena, "the C compiler did not name '%s': build", test->c_error),
                    &result);
}

static const char *compare_output(const Trial *trial, Buffer wanted, Buffer found) {
    const char *left = buffer_string(&wanted);
    const char *right = buffer_string(&found);
    uint32_t line = 1;
    size_t line_start = 0;
    size_t at = 0;
    for (; at < wanted.length && at < found.length && left[at] == right[at]; at++) {
        if (left[at] == '\n') {
            line++;
            line_start = at + 1;
        }
    }
    if (at == wanted.length && at == found.length)
        return NULL;
    left += line_start;
    right += line_start;
    return arena_format(trial->arena, "output line %u is '%.*s' and not '%.*s'; the program", line,
                        (int)strcspn(right, "\n"), right, (int)strcspn(left, "\n"), left);
}

static const char *judge_fault(const Trial *trial, const Transcript *result) {
    const Case *test = trial->test;
    const char *place = arena_format(trial->arena, " %s:%u:", trial->name, test->fault_line);
    const char *report = strstr(result->errors, test->interpreter_fault);
    if (report && exited_with(result, INTERPRETER_FAULT_STATUS) &&
        strstr(strrchr(arena_text(trial->arena, report, strcspn(report, "\n")), ' '), place))
        return NULL;
    return describe(trial, arena_format(trial->arena, "no '%s' at%s the program", test->interpreter_fault, place),
                    result);
}

static const char *run(const Trial *trial, const Words *command) {
    const Case *test = trial->test;
    const Transcript result = capture(trial->arena, command, trial->scratch);
    const char *difference = compare_output(trial, test->output, result.output);
    if (difference)
        return describe(trial, difference, &result);
    if (test->interpreter_fault)
        return judge_fault(trial, &result);
    if (!test->panic)
        return exited_with(&result, test->status) ? NULL : describe(trial, "the program", &result);
    if (result.end.signal == SIGABRT && strstr(result.errors, test->panic))
        return NULL;
    return describe(trial, arena_format(trial->arena, "no '%s': the program", test->panic), &result);
}

// A program may give up when it has no memory, unless it is said to recover. A sanitizer must have nothing to say.
static bool has_coped(const Case *test, const Transcript *result) {
    if (strstr(result->errors, "Sanitizer") || strstr(result->errors, "runtime error:"))
        return false;
    if (test->recovers)
        return exited_with(result, test->status);
    return result->end.signal == 0 || result->end.signal == SIGABRT;
}

// Each case has a process of its own, so the variable reaches no other.
static const char *run_with_failing_allocations(const Trial *trial, const char *program) {
    Words command = {0};
    VEC_PUSH(trial->arena, &command, program);
    for (unsigned long failing = 1;; failing += failing < ALLOCATIONS_ALL_FAILED ? 1 : failing) {
        if (setenv(FAILING_ALLOCATION_VARIABLE, arena_format(trial->arena, "%lu", failing), true) != 0)
            give_up("cannot set a variable");
        const Transcript result = capture(trial->arena, &command, trial->scratch);
        if (!strstr(result.errors, FAILING_ALLOCATION_NOTICE))
            return failing == 1 && trial->test->recovers ? "the program has no allocation to recover from" : NULL;
        if (!has_coped(trial->test, &result))
            return describe(trial, arena_format(trial->arena, "when allocation %lu fails, the program", failing),
                            &result);
    }
}

static bool has_word(const Words *words, const char *wanted) {
    FOR_EACH (const Word, word, *words)
        if (strcmp(*word, wanted) == 0)
            return true;
    return false;
}

// With the macros and the assertions that the compiled program had. The fact oracle and the sanitizers each make a run
// several times slower, so it has only one of them.
static const char *interpret_case(const Trial *trial) {
    Words command = compiler_command(trial, "run", !trial->is_sanitized);
    VEC_PUSH(trial->arena, &command, "--interp");
    if (!has_word(&trial->test->options, "--debug-assertions"))
        VEC_PUSH(trial->arena, &command, "--no-debug-assertions");
    FOR_EACH (const Word, flag, trial->test->cflags)
        if (text_starts(*flag, "-D") && !text_ends(*flag, "=0"))
            add_option(trial, &command, "--cfg", arena_text(trial->arena, *flag + 2, strcspn(*flag + 2, "=")));
    if (has_word(&trial->test->cflags, "-Os"))
        add_option(trial, &command, "--cfg", SMALL_CODE_MACRO);
    const char *failure = run(trial, &command);
    return failure ? arena_format(trial->arena, "in the interpreter, %s", failure) : NULL;
}

static const char *run_product(const Trial *trial, const char *product) {
    Words command = {0};
    if (trial->machine && trial->machine->emulator)
        VEC_PUSH(trial->arena, &command, trial->machine->emulator);
    VEC_PUSH(trial->arena, &command, product);
    return run(trial, &command);
}

static bool has_32_bits(const TestMachine *machine) {
    return target_of(arch_named(machine->arch)).pointer_bits == 32;
}

static const char *attempt(const Trial *trial) {
    const char *product = path_join(trial->arena, trial->scratch, "case");
    const char *failure = check(trial);
    const Case *test = trial->test;
    const bool is_compiled = !test->is_rejected && !test->interpreter_fault;
    if (!failure && is_compiled)
        failure = build(trial, product);
    if (!failure && is_compiled && test->is_run)
        failure = run_product(trial, product);
    if (!failure && is_compiled && test->is_run && trial->hook)
        failure = run_with_failing_allocations(trial, product);
    const bool is_new_to_interpreter = !trial->machine || has_32_bits(trial->machine);
    if (!failure && test->is_run && (!test->calls_c || test->interpreter_fault) && is_new_to_interpreter)
        failure = interpret_case(trial);
    return failure && trial->is_sanitized ? arena_format(trial->arena, "with sanitizers, %s", failure) : failure;
}

bool case_suits(Arena *arena, const TestMachine *machine, const char *path) {
    const Case test = case_read(arena, path);
    return test.fault || (test.is_run && !test.needs_host && !(test.needs_64_bits && has_32_bits(machine)));
}

const char *judge_case(Arena *arena, Compilers compilers, const char *name, const char *scratch) {
    const Case test = case_read(arena, name);
    if (test.fault)
        return test.fault;
    const TestMachine *machine = compilers.machine;
    const char *gcc = machine ? machine->cc : "gcc";
    const char *failure = attempt(&(Trial){arena, &test, name, scratch, compilers.plain, gcc, false, NULL, machine});
    if (failure || machine)
        return failure;
    return attempt(&(Trial){arena, &test, name, scratch, compilers.sanitized, "clang", true, compilers.hook, NULL});
}
