// What the corpus cannot show of the interpreter: that its models are complete, and what a sandbox hides.
#include "fixture.h"
#include "interpreter/foreign.h"

#include <stdlib.h>

static int run_in_sandbox(Fixture *fixture, const char *text) {
    fixture_compile(fixture, (Options){.command = COMMAND_RUN, .interpret = true}, text);
    const Buffer empty = {.arena = &fixture->arena};
    fixture->sandbox = (Sandbox){.output = empty, .errors = empty, .max_output_bytes = 100, .max_steps = 100000};
    const InterpreterOptions options = {.checks_facts = true, .sandbox = &fixture->sandbox};
    return interpret(fixture->compilation.program, &fixture->compilation.instances, &options).status;
}

static void assert_faults(Fixture *fixture, const char *text, const char *reason) {
    assert_int_equal(run_in_sandbox(fixture, text), INTERPRETER_FAULT_STATUS);
    assert_non_null(strstr(buffer_string(&fixture->sandbox.errors), reason));
}

static void every_c_function_of_the_library_has_a_model(void **state) {
    Fixture *fixture = *state;
    const Program *program = fixture_compile(fixture, (Options){.command = COMMAND_CHECK, .check_library = true}, "");
    uint32_t count = 0;
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++) {
        const Function *function = program_function(program, id);
        count += function->kind == FUNCTION_EXTERN;
        if (function->kind == FUNCTION_EXTERN && !find_model(program, function))
            fail_msg("'%s' has no model", program_text(program, function->c.name));
    }
    assert_true(count > 30);
}

static void a_sandbox_has_no_environment_input_or_time(void **state) {
    Fixture *fixture = *state;
    assert_int_equal(setenv("VISIBLE", "yes", true), 0);
    assert_int_equal(run_in_sandbox(fixture, "fn main() {"
                                             "    var line = String.create();"
                                             "    Console.writeLine(Environment.variable(\"VISIBLE\") ?? \"no\");"
                                             "    Console.writeLine(Console.readLine(mut line)!);"
                                             "    Console.writeLine(Clock.unixMillis());"
                                             "    Console.writeLine(Clock.monotonicNanos());"
                                             "}"),
                     0);
    assert_string_equal(buffer_string(&fixture->sandbox.output), "no\nfalse\n0\n0\n");
}

static void a_sandbox_has_no_files_and_has_limits(void **state) {
    assert_faults(*state, "fn main() { let file = File.open(\"missing\"); }", "has no files");
    assert_faults(*state, "fn main() { let done = File.remove(\"missing\"); }", "has no files");
    assert_faults(*state, "fn main() { loop {} }", "more than 100000 steps");
    const Sandbox *sandbox = &((Fixture *)*state)->sandbox;
    assert_int_equal(run_in_sandbox(*state, "fn main() { for (i in 0..101) { Console.write(1); } }"), 0);
    assert_true(sandbox->is_truncated && sandbox->output.length == 100);
}

// Only unsafe code that breaks its contract can make a sound prover wrong. `escape` hides that a loan goes on.
#define ESCAPE                                                                                     \
    "fn escape(place: borrow mut usize, depth: u8) -> *mut usize {"                                \
    "    return if (depth == 0) borrow mut place as *mut usize else escape(mut place, depth - 1);" \
    "}"

static void the_oracle_refutes_a_range(void **state) {
    assert_faults(*state,
                  "fn size(words: Slice<u64>) -> usize => words.length;\n"
                  "/// Safety: none.\n"
                  "fn main() {"
                  "    let words = [1u64];"
                  "    let huge = unsafe { Slice<u64>.fromRaw(words[..].ptr, 1 << 62) };"
                  "    size(huge);"
                  "}",
                  "the proof of 'size' holds a false fact ([u1 = 4611686018427387904]");
}

// The sum is there because a function without any check is not proved.
static void the_oracle_refutes_a_value_that_no_check_needs(void **state) {
    assert_faults(*state,
                  ESCAPE "\n/// Safety: none.\n"
                         "fn main() {"
                         "    var count: usize = 0;"
                         "    let pointer = escape(mut count, 1);"
                         "    count = 3;"
                         "    unsafe { pointer.write(4); }"
                         "    Console.writeLine(count);"
                         "    Console.writeLine(Clock.unixMillis() + 1);"
                         "}",
                  "'count' has 3 where it really has 4");
}

static void the_oracle_follows_loops_closures_and_recursion(void **state) {
    assert_int_equal(run_in_sandbox(*state, "fn down(n: u8) -> u8 => if (n == 0) 0 else down(n - 1) + 1;"
                                            "fn main() {"
                                            "    var last: u8? = Some(250);"
                                            "    var kept = Box.create(0u8)!;"
                                            "    let step = () => { last = (last ?? 0).checkedAdd(2); };"
                                            "    for (i in 0u8..9) { step(); kept = Box.create(down(i * 10) / 3)!; }"
                                            "    Console.write(last ?? 0);"
                                            "}"),
                     0);
    assert_string_equal(buffer_string(&((Fixture *)*state)->sandbox.output), "12");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_c_function_of_the_library_has_a_model),    TEST(a_sandbox_has_no_environment_input_or_time),
        TEST(a_sandbox_has_no_files_and_has_limits),          TEST(the_oracle_refutes_a_range),
        TEST(the_oracle_refutes_a_value_that_no_check_needs), TEST(the_oracle_follows_loops_closures_and_recursion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
