// Paths, and the promises of reading and writing files that the command line cannot show by itself.
#include "host/output.h"
#include "support/text.h"

#include <errno.h>
#include <setjmp.h>

#include <cmocka.h>

typedef struct {
    Arena arena;
    const char *folder;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = test_calloc(1, sizeof *fixture);
    *state = fixture;
    return host_make_temporary_folder(&fixture->arena, &fixture->folder);
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    host_remove_folder(fixture->folder);
    const bool remains = host_path_kind(fixture->folder) != PATH_MISSING;
    arena_free(&fixture->arena);
    test_free(fixture);
    return remains;
}

static const char *add_output(Fixture *fixture, OutputFiles *files, const char *name, const char *text) {
    const char *path = path_join(&fixture->arena, fixture->folder, name);
    VEC_PUSH(&fixture->arena, files, (OutputFile){.path = path, .bytes = text, .length = strlen(text)});
    return path;
}

static void paths_are_taken_apart(void **state) {
    Arena *arena = &((Fixture *)*state)->arena;
    assert_string_equal(path_name("a.b/c.d.e"), "c.d.e");
    assert_string_equal(path_stem(arena, "a.b/c.d.e"), "c.d");
    assert_string_equal(path_stem(arena, "a.b/c"), "c");
    assert_string_equal(path_stem(arena, ".cee"), ".cee");
    assert_string_equal(path_beside(arena, "c", "x"), "x");
    assert_string_equal(path_beside(arena, "/c", "x"), "/x");
    assert_string_equal(path_join(arena, "a/", "x"), "a/x");
    assert_false(text_ends("c", ".c"));
}

static void reading_stops_at_the_limit(void **state) {
    Fixture *fixture = *state;
    OutputFiles files = {0};
    const char *path = add_output(fixture, &files, "new/folders/four", "1234");
    const char *failed = NULL;
    assert_int_equal(host_write_files(&fixture->arena, &files, &failed), 0);

    Buffer text = {.arena = &fixture->arena};
    assert_int_equal(host_read_file(&text, path, 3), EFBIG);
    assert_int_equal(host_read_file(&text, path, 4), 0);
    assert_string_equal(buffer_string(&text), "1234");
    assert_int_equal(host_read_file(&text, "/dev/zero", 1000), EFBIG);
}

static void a_failed_write_removes_the_folders_it_made(void **state) {
    Fixture *fixture = *state;
    OutputFiles files = {0};
    add_output(fixture, &files, "made/deeper/first", "text");
    const char *folder = add_output(fixture, &files, "made/deeper", "text");
    const char *failed = NULL;
    assert_int_equal(host_write_files(&fixture->arena, &files, &failed), EISDIR);
    assert_string_equal(failed, folder);
    assert_int_equal(host_path_kind(path_join(&fixture->arena, fixture->folder, "made")), PATH_MISSING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(paths_are_taken_apart, set_up, tear_down),
        cmocka_unit_test_setup_teardown(reading_stops_at_the_limit, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_failed_write_removes_the_folders_it_made, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
