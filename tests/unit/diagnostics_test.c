// Places, and the exact text and JSON that diagnostics become.
#include "diagnostics/render.h"
#include "diagnostics/suggest.h"

#include <setjmp.h>

#include <cmocka.h>

typedef struct {
    Arena arena;
    SourceMap sources;
    Diagnostics diagnostics;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = test_calloc(1, sizeof *fixture);
    source_map_init(&fixture->sources, &fixture->arena);
    fixture->diagnostics.arena = &fixture->arena;
    *state = fixture;
    return 0;
}

static int tear_down(void **state) {
    arena_free(&((Fixture *)*state)->arena);
    test_free(*state);
    return 0;
}

static const SourceFile *add_file(Fixture *fixture, const char *path, const char *text) {
    return source_file(&fixture->sources, source_add(&fixture->sources, path, text, strlen(text), ROOT_PACKAGE));
}

static Span span_of(const SourceFile *file, const char *part) {
    const uint32_t start = file->base + (uint32_t)(strstr(file->text, part) - file->text);
    return (Span){start, start + (uint32_t)strlen(part)};
}

static Diagnostic *report(Fixture *fixture, DiagCode code, Span span) {
    return diag_report(&fixture->diagnostics, code, span, "wrong");
}

static const char *rendered(Fixture *fixture, bool colour) {
    Buffer out = {.arena = &fixture->arena};
    diag_render_text(&out, &fixture->diagnostics, &fixture->sources, colour);
    return buffer_string(&out);
}

static const char *rendered_json(Fixture *fixture) {
    Buffer out = {.arena = &fixture->arena};
    diag_render_json(&out, &fixture->diagnostics, &fixture->sources);
    return buffer_string(&out);
}

static const char *place(Fixture *fixture, uint32_t position) {
    const Location at = source_locate(&fixture->sources, position);
    return arena_format(&fixture->arena, "%u:%u:%u", at.file.index, at.line, at.column);
}

static void places_count_every_line_end_and_utf16_units(void **state) {
    add_file(*state, "empty", "");
    const SourceFile *file = add_file(*state, "f", "\xEF\xBB\xBFx\r\ny\rz\né😀w");
    assert_string_equal(place(*state, 0), "0:0:0");
    assert_string_equal(place(*state, 1), "1:1:1");
    assert_string_equal(place(*state, span_of(file, "x").start), "2:1:1");
    assert_string_equal(place(*state, span_of(file, "z").start), "2:3:1");
    assert_string_equal(place(*state, span_of(file, "w").start), "2:4:4");
    assert_string_equal(place(*state, span_of(file, "w").end), "2:4:5");
}

static void notes_share_the_excerpt_of_their_file(void **state) {
    const SourceFile *file = add_file(*state, "a.cee", "one\ntwo\nthree four\n\n\n\n\n\n\nten\n");
    const SourceFile *other = add_file(*state, "b.cee", "far\naway");
    Diagnostic *diagnostic = report(*state, DIAG_BORROW_CONFLICT, span_of(file, "four"));
    diag_label(diagnostic, "here");
    diag_note(diagnostic, span_of(file, "ten"), "later");
    diag_note(diagnostic, span_of(file, "three"), "beside");
    diag_note(diagnostic, span_of(file, "one"), "first");
    diag_note(diagnostic, span_of(other, "far\naway"), "elsewhere");
    diag_note(diagnostic, (Span){0}, "nowhere");
    diag_help(diagnostic, "mend it");
    assert_string_equal(rendered(*state, false), "a.cee:3:7: error[N0241]: wrong\n"
                                                 "   |\n"
                                                 " 1 | one\n"
                                                 "   | --- first\n"
                                                 " 2 | two\n"
                                                 " 3 | three four\n"
                                                 "   | ----- beside\n"
                                                 "   |       ^^^^ here\n"
                                                 "...\n"
                                                 "10 | ten\n"
                                                 "   | --- later\n"
                                                 "b.cee:1:1: note: elsewhere\n"
                                                 "   |\n"
                                                 " 1 | far\n"
                                                 "   | ---\n"
                                                 "   = note: nowhere\n"
                                                 "   = help: mend it\n");
}

static void marks_line_up_under_tabs_wide_and_control_characters(void **state) {
    const SourceFile *file = add_file(*state, "f", "\t日\033\xFF x\r\n");
    report(*state, DIAG_UNUSED_RESULT, span_of(file, "x"));
    assert_non_null(
        strstr(rendered(*state, false), "warning[N0402]: wrong\n  |\n1 |     日␛\xEF\xBF\xBD x\n  |          ^\n"));
    assert_non_null(strstr(rendered(*state, true), "\033[1;33mwarning[N0402]\033[0m"));
}

static void a_huge_line_is_cut_around_the_mark(void **state) {
    Fixture *fixture = *state;
    Buffer text = {.arena = &fixture->arena};
    buffer_repeat(&text, 'a', 1000000);
    buffer_char(&text, '#');
    buffer_repeat(&text, 'b', 1000000);
    report(fixture, DIAG_UNEXPECTED_CHARACTER, span_of(add_file(fixture, "f", buffer_string(&text)), "#"));
    const char *shown = rendered(fixture, false);
    assert_non_null(strstr(shown, "f:1:1000001: "));
    assert_non_null(strstr(shown, "1 | …aaa"));
    assert_non_null(strstr(shown, "bbb…\n"));
    assert_true(strlen(shown) < 300);
}

static void repeats_are_dropped_but_counted(void **state) {
    Fixture *fixture = *state;
    const Span span = span_of(add_file(fixture, "f", "x"), "x");
    report(fixture, DIAG_UNKNOWN_NAME, span);
    diag_help(report(fixture, DIAG_UNKNOWN_NAME, span), "unseen");
    report(fixture, DIAG_UNUSED_RESULT, span);
    assert_int_equal(fixture->diagnostics.list.count, 2);
    assert_int_equal(fixture->diagnostics.error_count, 2);
    assert_null(strstr(rendered(fixture, false), "unseen"));
    Diagnostics strict = {.arena = &fixture->arena, .deny_warnings = true};
    diag_append(&strict, &fixture->diagnostics);
    assert_int_equal(strict.error_count, 3);
}

static void a_hundred_are_shown_and_warnings_give_way(void **state) {
    Fixture *fixture = *state;
    const uint32_t base = add_file(fixture, "f", arena_format(&fixture->arena, "%200s", ""))->base;
    for (uint32_t at = base + 150; at-- > base;)
        report(fixture, at == base + 149 ? DIAG_UNKNOWN_NAME : DIAG_UNUSED_RESULT, (Span){at, at + 1});
    const char *shown = rendered(fixture, false);
    assert_ptr_equal(strstr(shown, "f:1:1: warning"), shown);
    assert_non_null(strstr(shown, "f:1:99: warning"));
    assert_null(strstr(shown, "f:1:100: warning"));
    assert_non_null(strstr(shown, "f:1:150: error"));
    assert_non_null(strstr(shown, "\n50 more not shown"));
}

static void json_has_its_keys_in_order(void **state) {
    assert_string_equal(rendered_json(*state), "{\"version\":1,\"errors\":0,\"warnings\":0,\"diagnostics\":[]}\n");
    const Span span = span_of(add_file(*state, "f", "ab"), "b");
    Diagnostic *diagnostic = report(*state, DIAG_UNKNOWN_NAME, span);
    diag_help(diagnostic, "h");
    diag_fix(diagnostic, REPAIR_CERTAIN, "t", span, "\"");
#define PLACE "\"file\":\"f\",\"start\":{\"line\":1,\"column\":2},\"end\":{\"line\":1,\"column\":3},"
    assert_string_equal(
        rendered_json(*state),
        "{\"version\":1,\"errors\":1,\"warnings\":0,\"diagnostics\":[{\"code\":\"N0200\",\"severity\":\"error\"," PLACE
        "\"message\":\"wrong\",\"summary\":\"a name that nothing in scope has\",\"notes\":[{" PLACE
        "\"message\":\"h\"}],"
        "\"fixes\":[{\"title\":\"t\",\"edits\":[{" PLACE "\"newText\":\"\\\"\"}]}],\"guesses\":[]}]}\n");
#undef PLACE
}

static const Diagnostic *suggested(Fixture *fixture, const char *wanted) {
    static const char *const NAMES[] = {"length", "x", "writeLine", "left", "lift", "left"};
    Suggester suggester = {.wanted = wanted};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        suggest_offer(&suggester, NAMES[i]);
    Diagnostic *diagnostic = report(fixture, DIAG_UNKNOWN_NAME, (Span){0});
    return suggest_attach(&suggester, diagnostic, diagnostic->span) ? diagnostic : NULL;
}

static void only_close_names_are_suggested(void **state) {
    assert_string_equal(suggested(*state, "lenght")->fixes.items[0].edits.items[0].replacement, "length");
    assert_string_equal(suggested(*state, "WRITELINE")->help, "did you mean 'writeLine'?");
    assert_string_equal(suggested(*state, "loft")->help, "did you mean 'left' or 'lift'?");
    assert_int_equal(suggested(*state, "loft")->fixes.count, 0);
    assert_null(suggested(*state, "y"));
    assert_null(suggested(*state, "width"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(places_count_every_line_end_and_utf16_units, set_up, tear_down),
        cmocka_unit_test_setup_teardown(notes_share_the_excerpt_of_their_file, set_up, tear_down),
        cmocka_unit_test_setup_teardown(marks_line_up_under_tabs_wide_and_control_characters, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_huge_line_is_cut_around_the_mark, set_up, tear_down),
        cmocka_unit_test_setup_teardown(repeats_are_dropped_but_counted, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_hundred_are_shown_and_warnings_give_way, set_up, tear_down),
        cmocka_unit_test_setup_teardown(json_has_its_keys_in_order, set_up, tear_down),
        cmocka_unit_test_setup_teardown(only_close_names_are_suggested, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
