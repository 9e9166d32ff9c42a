// The set-up that the unit tests share: an arena for each test, and a compilation of a program that is given as text.
#ifndef TESTS_UNIT_FIXTURE_H
#define TESTS_UNIT_FIXTURE_H

#include "driver/compile.h"
#include "interpreter/interpreter.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    Arena arena;
    Options options;
    Compilation compilation;
    Sandbox sandbox;
} Fixture;

static inline int set_up(void **state) {
    *state = test_calloc(1, sizeof(Fixture));
    return 0;
}

static inline int tear_down(void **state) {
    arena_free(&((Fixture *)*state)->arena);
    test_free(*state);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static inline void assert_no_errors(const Diagnostics *diagnostics) {
    if (diagnostics->error_count != 0)
        fail_msg("%s", diagnostics->list.items[0]->message);
}

// Starts a compilation of `text` as the file main.cee, and runs no pass.
static inline Compilation *fixture_load(Fixture *fixture, Options options, const char *text) {
    fixture->options = options;
    compilation_init(&fixture->compilation, &fixture->arena, &fixture->options);
    source_add(&fixture->compilation.sources, "main.cee", text, strlen(text), ROOT_PACKAGE);
    return &fixture->compilation;
}

// Compiles a program that must have no error.
static inline Program *fixture_compile(Fixture *fixture, Options options, const char *text) {
    Compilation *compilation = fixture_load(fixture, options, text);
    compilation_run(compilation);
    assert_no_errors(&compilation->diagnostics);
    return compilation->program;
}

// A program with no declarations of its own, for a test that needs only the built-in types.
static inline Program *fixture_empty_program(Fixture *fixture) {
    return fixture_compile(fixture, (Options){.command = COMMAND_CHECK}, "");
}

// The first function with that name in main.cee.
static inline FunctionId function_named(const Program *program, const char *name) {
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++)
        if (function_package(program, id)->is_editable && strcmp(program_function_name(program, id), name) == 0)
            return id;
    fail_msg("there is no function '%s'", name);
    return (FunctionId){0};
}

#endif
