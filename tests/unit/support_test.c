// The containers keep what they are given as they grow, and text is encoded strictly.
#include "support/interner.h"
#include "support/json.h"
#include "support/map.h"
#include "support/utf8.h"

#include <setjmp.h>

#include <cmocka.h>

enum { MANY = 50000 }; // Enough to leave the arena's shared chunks.

static int set_up(void **state) {
    *state = test_calloc(1, sizeof(Arena));
    return 0;
}

static int tear_down(void **state) {
    arena_free(*state);
    test_free(*state);
    return 0;
}

static void reused_memory_is_zeroed_and_aligned(void **state) {
    memset(arena_alloc(*state, 100, 1), 0xFF, 100);
    arena_reset(*state);
    arena_alloc(*state, 3, 1);
    const uint64_t *word = ARENA_NEW(*state, uint64_t);
    assert_int_equal((uintptr_t)word % sizeof *word, 0);
    assert_int_equal(*word, 0);
}

static void vectors_grow(void **state) {
    VEC(uint32_t) numbers = {0};
    for (uint32_t i = 0; i < MANY; i++)
        VEC_PUSH(*state, &numbers, i);
    for (uint32_t i = MANY; i-- > 0;)
        assert_int_equal(VEC_POP(&numbers), i);
}

static void maps_grow_and_overwrite(void **state) {
    Map map = {0};
    assert_int_equal(map_get(&map, 0), 0);
    for (uint32_t i = 0; i < MANY; i++)
        map_put(*state, &map, map_pair(i, 0), i + 1);
    map_put(*state, &map, 0, 7);
    assert_int_equal(map_get(&map, 0), 7);
    assert_int_equal(map_get(&map, 1), 0);
    for (uint32_t i = 1; i < MANY; i++)
        assert_int_equal(map_get(&map, map_pair(i, 0)), i + 1);
}

static void symbols_are_dense_and_compare_all_bytes(void **state) {
    Interner interner;
    interner_init(&interner, *state);
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 1; i < MANY; i++)
            assert_int_equal(intern_text(&interner, arena_format(*state, "%u", i)).index, i);
    const Symbol with_nul = intern(&interner, "1\0", 2);
    assert_int_equal(with_nul.index, MANY);
    assert_false(symbol_is(&interner, with_nul, "1"));
}

static void buffers_format(void **state) {
    Buffer out = {.arena = *state};
    assert_string_equal(buffer_string(&out), "");
    buffer_decimal(&out, UINT64_MAX);
    buffer_repeat(&out, '-', 2);
    buffer_format(&out, "%s%d", "x", 1);
    assert_string_equal(buffer_string(&out), "18446744073709551615--x1");
    out.length = 0;
    buffer_format(&out, "%u %u %s%%%03u %s%200s", 0U, 4000000000U, "a", 7U, "b", "");
    buffer_prepend(&out, ">", 1);
    assert_int_equal(out.length, strlen(">0 4000000000 a%007 b") + 200);
    assert_memory_equal(out.bytes, ">0 4000000000 a%007 b ", strlen(">0 4000000000 a%007 b "));
}

static void every_scalar_round_trips(void **state) {
    Buffer out = {.arena = *state};
    for (uint32_t scalar = 0; scalar <= 0x10FFFF; scalar++) {
        out.length = 0;
        utf8_append(&out, scalar);
        const Utf8Character read = utf8_decode(buffer_string(&out));
        assert_int_equal(read.is_valid, utf8_is_scalar(scalar));
        assert_true(!read.is_valid || (read.scalar == scalar && read.length == out.length));
    }
}

static void malformed_utf8_is_refused_a_byte_at_a_time(void **state) {
    static const char *const MALFORMED[] = {"\x80", "\xC0\xAF", "\xE0\x9F\xBF", "\xE2\x82", "\xF4\x90\x80\x80", "\xFF"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(MALFORMED); i++) {
        assert_false(utf8_decode(MALFORMED[i]).is_valid);
        assert_int_equal(utf8_decode(MALFORMED[i]).length, 1);
    }
}

static void json_strings_are_always_valid(void **state) {
    Buffer out = {.arena = *state};
    json_string(&out, "\"\\\n\t\r\x7Fé\xFF");
    assert_string_equal(buffer_string(&out), "\"\\\"\\\\\\n\\t\\u000d\\u007fé\xEF\xBF\xBD\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(reused_memory_is_zeroed_and_aligned, set_up, tear_down),
        cmocka_unit_test_setup_teardown(vectors_grow, set_up, tear_down),
        cmocka_unit_test_setup_teardown(maps_grow_and_overwrite, set_up, tear_down),
        cmocka_unit_test_setup_teardown(symbols_are_dense_and_compare_all_bytes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(buffers_format, set_up, tear_down),
        cmocka_unit_test_setup_teardown(every_scalar_round_trips, set_up, tear_down),
        cmocka_unit_test_setup_teardown(malformed_utf8_is_refused_a_byte_at_a_time, set_up, tear_down),
        cmocka_unit_test_setup_teardown(json_strings_are_always_valid, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
