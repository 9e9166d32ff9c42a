// That parsing only the reachable part of the library changes no result, and that little of it is reachable.
#include "diagnostics/render.h"
#include "driver/compile.h"
#include "driver/kernels/kernel.h"
#include "host/files.h"
#include "syntax/library_index.h"

#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const char HELLO[] = "fn main() { Console.writeLine(\"hello\"); }";

static const Compilation *compile(Arena *arena, Options options, const char *text, bool parses_whole_library) {
    Compilation *compilation = ARENA_NEW(arena, Compilation);
    compilation_init(compilation, arena, arena_copy(arena, &options, 1, sizeof options));
    compilation->parses_whole_library = parses_whole_library;
    source_add(&compilation->sources, "main.cee", text, strlen(text), ROOT_PACKAGE);
    compilation_run(compilation);
    return compilation;
}

// The diagnostics, and then the generated C.
static const char *result_of(const Compilation *compilation) {
    Buffer result = {.arena = compilation->arena};
    diag_render_text(&result, &compilation->diagnostics, &compilation->sources, false);
    buffer_bytes(&result, compilation->unit.bytes, compilation->unit.length);
    return buffer_string(&result);
}

static void assert_same_result(const char *name, Options options, const char *text) {
    Arena arena = {0};
    const bool is_same =
        strcmp(result_of(compile(&arena, options, text, false)), result_of(compile(&arena, options, text, true))) == 0;
    arena_free(&arena);
    if (!is_same)
        fail_msg("the whole library gives another result for %s", name);
}

static void assert_same_results(const char *pattern, Options options) {
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Arena arena = {0};
        Buffer text = {.arena = &arena};
        assert_int_equal(host_read_file(&text, found.gl_pathv[i], SOURCE_MAX_BYTES), 0);
        Options own = options;
        if (strstr(buffer_string(&text), "// profile: freestanding"))
            own.profile = PROFILE_FREESTANDING;
        assert_same_result(found.gl_pathv[i], own, buffer_string(&text));
        arena_free(&arena);
    }
    globfree(&found);
}

static void every_case_compiles_as_with_the_whole_library(void **state) {
    (void)state;
    Options options = {.command = COMMAND_BUILD, .emit = EMIT_C};
    assert_same_results("tests/cases/*/*.cee", options);
    options.profile = PROFILE_FREESTANDING;
    options.kernel = &cosmoos_kernel;
    assert_same_results("tests/cases/kernel/*.cee", options);
    options.kernel = &linux_kernel;
    assert_same_results("tests/cases/kernel/linux-*.cee", options);
    assert_same_results("tests/kernels/linux-drivers/*.cee", options);
}

// Misspells every name of the library, in programs short enough for each error to get suggestions.
static void assert_same_suggestions(const char *before, const char *after) {
    enum { NAMES_PER_PROGRAM = 90 };
    Arena arena = {0};
    Buffer text = {.arena = &arena};
    for (uint32_t name = 1; name < library_index.names.count; name++) {
        buffer_format(&text, "fn f%u%s%sq%s\n", name, before, library_name(name), after);
        if (name % NAMES_PER_PROGRAM == 0 || name + 1 == library_index.names.count) {
            assert_same_result(before, (Options){.command = COMMAND_CHECK}, buffer_string(&text));
            text.length = 0;
        }
    }
    arena_free(&arena);
}

static void suggestions_include_what_is_not_parsed(void **state) {
    (void)state;
    assert_same_suggestions("() { let v = ", "; }");
    assert_same_suggestions("(v: ", ") {}");
    static const char *const RECEIVERS[] = {"u8", "f32", "SliceMut<u8>", "*u8", "u8?", "String", "AtomicU32"};
    for (size_t i = 0; i < COUNT_OF(RECEIVERS); i++) {
        Arena arena = {0};
        assert_same_suggestions(arena_format(&arena, "(v: %s) { v.", RECEIVERS[i]), "(); }");
        arena_free(&arena);
    }
}

static bool declares(const char *text, const char *function) {
    Arena arena = {0};
    const Program *program = compile(&arena, (Options){.command = COMMAND_CHECK}, text, false)->program;
    bool is_found = false;
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++)
        is_found |= strcmp(program_function_name(program, id), function) == 0;
    arena_free(&arena);
    return is_found;
}

static void a_method_is_parsed_only_if_it_and_its_type_are_named(void **state) {
    (void)state;
    assert_true(declares(HELLO, "Console.writeLine"));
    assert_false(declares(HELLO, "Console.readLine"));
    assert_false(declares("fn f(m: HashMap<u8, u8>) {}", "HashMap.remove"));
    assert_false(declares("fn remove() {}", "HashMap.remove"));
    assert_true(declares("fn f(m: borrow mut HashMap<u8, u8>) { m.remove(1); }", "HashMap.remove"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_compiles_as_with_the_whole_library),
        cmocka_unit_test(suggestions_include_what_is_not_parsed),
        cmocka_unit_test(a_method_is_parsed_only_if_it_and_its_type_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
