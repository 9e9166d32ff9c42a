// What the JSON reader accepts and refuses, and the template that writes JSON.
#include "support/json.h"
#include "support/json_reader.h"

#include <setjmp.h>

#include <cmocka.h>

static const Json *read_text(Arena *arena, const char *text) {
    JsonError error;
    return json_read(arena, text, strlen(text), &error);
}

static void values_are_read(void **state) {
    (void)state;
    Arena arena = {0};
    const Json *root = read_text(&arena, " {\"a\":1,\"list\":[null,true,false,-0.5e+3,{}],\r\n\t\"a\":2,\"a\\u0000\":3,"
                                         "\"s\":\"\\ud83d\\ude00\\ud83d\\u00e9\\n\\/\",\"z\":\"x\\u0000y\"} ");
    assert_non_null(root);
    assert_string_equal(json_member(root, "a")->text.bytes, "2");
    const Json *list = json_member(root, "list");
    assert_int_equal(list->parts.count, 5);
    assert_int_equal(list->parts.items[0].kind, JSON_NULL);
    assert_true(list->parts.items[1].is_true && !list->parts.items[2].is_true);
    assert_string_equal(list->parts.items[3].text.bytes, "-0.5e+3");
    assert_string_equal(json_name(json_member(root, "s")), "\xF0\x9F\x98\x80\xEF\xBF\xBD\xC3\xA9\n/");
    assert_int_equal(json_member(root, "z")->text.length, 3);
    assert_null(json_name(json_member(root, "z")));
    assert_int_equal(json_member(json_member(list, "a"), "b")->kind, JSON_ABSENT);
    arena_free(&arena);
}

static void what_is_not_json_is_refused(void **state) {
    (void)state;
    static const char *const TEXTS[] = {
        "",
        "nul",
        "True",
        "01",
        "-",
        "+1",
        "1.",
        ".5",
        "1e",
        "0x1",
        "NaN",
        "1 2",
        "[1,]",
        "[,1]",
        "[1",
        "[1}",
        "{a:1}",
        "{\"a\"}",
        "{\"a\":}",
        "{\"a\":1,}",
        "'a'",
        "\"a",
        "\"\\",
        "\"\\x\"",
        "\"\\u12\"",
        "\"\t\"",
        "\"\xC0\x80\"",
        "\"\xED\xA0\x80\"",
        "\"\xE2\x82",
        "\xEF\xBB\xBF{}",
        "/**/1",
        "\f1",
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        if (read_text(&arena, TEXTS[i]))
            fail_msg("accepted: %s", TEXTS[i]);
    JsonError error;
    assert_null(json_read(&arena, "[1]\0", 4, &error));
    assert_int_equal(error.offset, 3);
    arena_free(&arena);
}

static void depth_is_limited(void **state) {
    (void)state;
    Arena arena = {0};
    for (size_t depth = JSON_MAX_DEPTH; depth <= JSON_MAX_DEPTH + 1; depth++) {
        Buffer text = {.arena = &arena};
        buffer_repeat(&text, '[', depth);
        buffer_repeat(&text, ']', depth);
        assert_int_equal(read_text(&arena, buffer_string(&text)) != NULL, depth == JSON_MAX_DEPTH);
    }
    arena_free(&arena);
}

static void only_whole_numbers_that_fit_are_unsigned(void **state) {
    (void)state;
    static const char *const OTHERS[] = {"18446744073709551616", "-1", "1.0", "1e2", "\"1\""};
    Arena arena = {0};
    uint64_t number = 0;
    assert_true(json_unsigned(read_text(&arena, "18446744073709551615"), &number) && number == UINT64_MAX);
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
        assert_false(json_unsigned(read_text(&arena, OTHERS[i]), &number));
    arena_free(&arena);
}

static void a_template_keeps_text_as_text(void **state) {
    (void)state;
    Arena arena = {0};
    Buffer out = {.arena = &arena};
    json_write(&out, "{'s':%s,'n':%u,'b':%d,'z':[", "'%s\"", 7U, false);
    for (int i = 0; i < 2; i++) {
        json_separate(&out);
        json_bytes(&out, "\0\xFF", 2);
    }
    assert_string_equal(
        buffer_string(&out),
        "{\"s\":\"'%s\\\"\",\"n\":7,\"b\":false,\"z\":[\"\\u0000\xEF\xBF\xBD\",\"\\u0000\xEF\xBF\xBD\"");
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_read),
        cmocka_unit_test(what_is_not_json_is_refused),
        cmocka_unit_test(depth_is_limited),
        cmocka_unit_test(only_whole_numbers_that_fit_are_unsigned),
        cmocka_unit_test(a_template_keeps_text_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
