// That the Target is the only source of widths: the same programs are compiled for three targets, and every stage must
// follow.
#include "fixture.h"

#define ARM32 target_of(ARCH_ARMV7)
#define I386 target_of(ARCH_X86)

// Gives the number of errors.
static uint32_t compile(Fixture *fixture, Target target, Options options, const char *text) {
    options.verify = true;
    fixture_load(fixture, options, text)->target = target;
    compilation_run(&fixture->compilation);
    return fixture->compilation.diagnostics.error_count;
}

static void assert_accepted(Fixture *fixture, Target target, const char *text) {
    assert_int_equal(compile(fixture, target, (Options){.command = COMMAND_CHECK}, text), 0);
}

static void assert_refused(Fixture *fixture, Target target, const char *text, DiagCode code) {
    assert_int_equal(compile(fixture, target, (Options){.command = COMMAND_CHECK}, text), 1);
    assert_int_equal(fixture->compilation.diagnostics.list.items[0]->code, code);
}

static void assert_needs_64_bits(Fixture *fixture, const char *text, DiagCode code) {
    assert_accepted(fixture, TARGET_LP64, text);
    assert_refused(fixture, ARM32, text, code);
}

static void assert_needs_32_bits(Fixture *fixture, const char *text, DiagCode code) {
    assert_accepted(fixture, ARM32, text);
    assert_refused(fixture, TARGET_LP64, text, code);
}

// Interprets the program, with the prover's facts checked. Gives its output, and then its errors.
static const char *run(Fixture *fixture, Target target, const char *text) {
    assert_int_equal(compile(fixture, target, (Options){.command = COMMAND_RUN, .interpret = true}, text), 0);
    const Buffer empty = {.arena = &fixture->arena};
    Sandbox sandbox = {.output = empty, .errors = empty, .max_output_bytes = 1000, .max_steps = 1000000};
    interpret(fixture->compilation.program, &fixture->compilation.instances,
              &(InterpreterOptions){.checks_facts = true, .sandbox = &sandbox});
    return arena_format(&fixture->arena, "%s%s", buffer_string(&sandbox.output), buffer_string(&sandbox.errors));
}

static const char *generate_c(Fixture *fixture, Target target, const char *text) {
    assert_int_equal(compile(fixture, target, (Options){.command = COMMAND_BUILD}, text), 0);
    return buffer_string(&fixture->compilation.unit);
}

static void layouts_follow_the_target(void **state) {
    const char *text = "struct Mixed { flag: bool; wide: u64; count: usize; }"
                       "enum Choice { Nothing, Wide(f64) }"
                       "fn show<T>() {"
                       "    Console.write(layoutOf<T>().size); Console.write(\"/\");"
                       "    Console.write(layoutOf<T>().align); Console.write(\" \");"
                       "}"
                       "fn main() {"
                       "    show<isize>(); show<CLong>(); show<*u8>(); show<Box<u8>?>(); show<StringView>();"
                       "    show<Mixed>(); show<Choice>();"
                       "}";
    assert_string_equal(run(*state, TARGET_LP64, text), "8/8 8/8 8/8 8/8 16/8 24/8 16/8 ");
    assert_string_equal(run(*state, ARM32, text), "4/4 4/4 4/4 4/4 8/4 24/8 16/8 ");
    assert_string_equal(run(*state, I386, text), "4/4 4/4 4/4 4/4 8/4 16/4 12/4 ");
}

static void usize_has_the_range_of_a_pointer(void **state) {
    assert_accepted(*state, ARM32, "const A: usize = 4294967295; const B: isize = -2147483648;");
    assert_needs_64_bits(*state, "const A: usize = 4294967296;", DIAG_LITERAL_OUT_OF_RANGE);
    assert_needs_64_bits(*state, "const B: isize = -2147483649;", DIAG_LITERAL_OUT_OF_RANGE);
    const char *text = "fn main() { var n: usize = 4294967295; n += 1; Console.write(n); }";
    assert_string_equal(run(*state, TARGET_LP64, text), "4294967296");
    assert_non_null(strstr(run(*state, ARM32, text), "overflow"));
}

static void constants_are_evaluated_at_the_width(void **state) {
    const char *text = "const ALL: usize = ~0usize; const CUT: isize = truncate<isize>(0x1_8000_0000u64);"
                       "fn main() { Console.writeLine(ALL); Console.writeLine(CUT); }";
    assert_string_equal(run(*state, TARGET_LP64, text), "18446744073709551615\n6442450944\n");
    assert_string_equal(run(*state, ARM32, text), "4294967295\n-2147483648\n");
    assert_needs_64_bits(*state, "const AREA: usize = 65536 * 65536;", DIAG_NOT_CONSTANT);
}

static void array_lengths_have_the_limit_of_the_target(void **state) {
    Fixture *fixture = *state;
    assert_accepted(fixture, ARM32, "fn f(a: *[u8; 2147483647]) {}");
    assert_refused(fixture, ARM32, "fn f(a: *[u8; 2147483648]) {}", DIAG_BAD_ARRAY);
    assert_non_null(strstr(fixture->compilation.diagnostics.list.items[0]->message, "from 1 to 2^31 - 1 elements"));
}

static void a_conversion_narrows_only_on_some_targets(void **state) {
    const char *conversions[][2] = {
        {"u64 = 4294967295; Console.write(n as usize)", "4294967295"},
        {"u64 = 4294967296; Console.write(n as usize)", NULL},
        {"i64 = -2147483648; Console.write(n as isize)", "-2147483648"},
        {"i64 = -2147483649; Console.write(n as isize)", NULL},
        {"u32 = 2147483647; Console.write(n as CLong)", "2147483647"},
        {"u32 = 2147483648; Console.write(n as CLong)", NULL},
        {"u8 = 0; Console.write(n); Console.write((1u64 << 32) as usize)", NULL},
    };
    Fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(conversions); i++) {
        const char *text = arena_format(&fixture->arena, "fn main() { let n: %s; }", conversions[i][0]);
        assert_null(strstr(run(fixture, TARGET_LP64, text), "panic"));
        if (conversions[i][1])
            assert_string_equal(run(fixture, ARM32, text), conversions[i][1]);
        else
            assert_non_null(strstr(run(fixture, ARM32, text), "conversion loses information"));
    }
}

// A view has at most as many bytes as `isize` can count, so twice its length fits in a `usize` and no more does.
static void the_prover_bounds_lengths_by_the_address_space(void **state) {
    assert_accepted(*state, ARM32, "@noPanic fn f(s: Slice<u8>) -> usize => s.length + 2147483648;");
    assert_needs_64_bits(*state, "@noPanic fn f(s: Slice<u8>) -> usize => s.length + 2147483649;", DIAG_MAY_PANIC);
    assert_accepted(*state, ARM32, "@noPanic fn f(s: Slice<u32>) -> usize => s.length * 8;");
    assert_needs_32_bits(*state, "@noPanic fn f(s: Slice<u8>) -> u64 => s.length as u64 * 8;", DIAG_MAY_PANIC);
}

static void a_loop_is_versioned_with_sums_that_fit(void **state) {
    const char *text =
        "fn sum(s: Slice<u8>, from: usize, count: usize) -> u8 {"
        "    var total: u8 = 0;"
        "    for (i in 0..count) { total ^= s[from + i]; }"
        "    return total;"
        "}"
        "@export(\"f\") fn f(from: usize, count: usize) -> u8 { let a = [1u8; 64]; return sum(a[..], from, count); }"
        "fn main() {}";
    assert_non_null(strstr(generate_c(*state, TARGET_LP64, text), "0x1000000000000000u"));
    assert_non_null(strstr(generate_c(*state, ARM32, text), "<= 268435456"));
}

static void the_library_is_valid_and_runs_with_32_bits(void **state) {
    assert_int_equal(compile(*state, I386, (Options){.command = COMMAND_CHECK, .check_library = true}, ""), 0);
    const char *text = "fn main() {"
                       "    var words = Vector<u64>.create();"
                       "    for (i in 0..20u64) { words.push(i << 32)!; }"
                       "    let shared = Arc.create(words[19])!;"
                       "    let other = shared.clone();"
                       "    Console.write(*other.get());"
                       "}";
    assert_string_equal(run(*state, I386, text), "81604378624");
}

static void generated_c_states_its_width(void **state) {
    const char *text = "fn last(s: Slice<u16>) -> u16 => s[s.length - 1];"
                       "fn main() { let a = [1u16; 3]; Console.write(last(a[..])); }";
    assert_null(strstr(generate_c(*state, TARGET_LP64, text), "CEE_POINTER_BITS"));
    const char *narrow = generate_c(*state, ARM32, text);
    assert_non_null(strstr(narrow, "#define CEE_POINTER_BITS 32\n"));
    assert_non_null(strstr(narrow, "uint32_t f_length;"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(layouts_follow_the_target),
        TEST(usize_has_the_range_of_a_pointer),
        TEST(constants_are_evaluated_at_the_width),
        TEST(array_lengths_have_the_limit_of_the_target),
        TEST(a_conversion_narrows_only_on_some_targets),
        TEST(the_prover_bounds_lengths_by_the_address_space),
        TEST(a_loop_is_versioned_with_sums_that_fit),
        TEST(the_library_is_valid_and_runs_with_32_bits),
        TEST(generated_c_states_its_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
