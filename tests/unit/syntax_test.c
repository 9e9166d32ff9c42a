// The shape of the tree, above all for syntax that no later stage accepts yet; and input that is awkward to keep in a
// file: other encodings, the nesting limit, and text that would make a naive parser quadratic.
#include "syntax/parse.h"

#include <setjmp.h>

#include <cmocka.h>

static int set_up(void **state) {
    *state = test_calloc(1, sizeof(Arena));
    return 0;
}

static int tear_down(void **state) {
    arena_free(*state);
    test_free(*state);
    return 0;
}

// The codes of the errors, if there are any, and otherwise the dump.
static const char *parse_bytes(Arena *arena, const char *text, size_t length) {
    Interner interner;
    SourceMap sources;
    Ast ast;
    Diagnostics diagnostics = {.arena = arena};
    interner_init(&interner, arena);
    source_map_init(&sources, arena);
    ast_init(&ast, arena);
    const FileId file = source_add(&sources, "f", arena_text(arena, text, length), length, ROOT_PACKAGE);
    syntax_parse_file(&ast, &interner, &sources, file, &diagnostics);
    Buffer out = {.arena = arena};
    ast_dump_file(&out, &ast, &interner, &ast.files.items[0]);
    if (diagnostics.list.count > 0)
        out.length = 0;
    for (uint32_t i = 0; i < diagnostics.list.count; i++)
        buffer_format(&out, "N%04d", (int)diagnostics.list.items[i]->code);
    return buffer_string(&out);
}

static const char *parse(Arena *arena, const char *text) {
    return parse_bytes(arena, text, strlen(text));
}

typedef struct {
    const char *source, *tree;
} Example;

// Each example goes between `before` and `after`.
static void check_examples(Arena *arena, Example before, Example after, const Example *examples, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_string_equal(
            parse(arena, arena_format(arena, "%s%s%s", before.source, examples[i].source, after.source)),
            arena_format(arena, "%s%s%s", before.tree, examples[i].tree, after.tree));
}

static void expressions_have_their_shape(void **state) {
    static const Example EXAMPLES[] = {
        {"a - b - c", "(- (- a b) c)"},
        {"a ?? b ?? { c }", "(?? a (?? b (block => c)))"},
        {"-x as u64 < b", "(< (as (- x) u64) b)"},
        {"borrow mut a[0] as *mut u8", "(as (borrow mut (index a 0)) (* mut u8))"},
        {"await f(x)?.n", "(. (try (await (call f x))) n)"},
        {"f(i < k, true, j > (k))", "(call f (call (name i (<> k (value true) j)) k))"},
        {"f(i < k, j >> (k))", "(call f (< i k) (>> j (paren k)))"},
        {"g(release<T>, mut x)", "(call g (name release (<> T)) (mut x))"},
        {"V<B<P>?>.create()", "(call (. (name V (<> (? (B (<> P))))) create))"},
        {"dep.Pair<u8> { a: 1 }", "(struct (dep.Pair (<> u8)) a 1)"},
        {"async move (x, y: u8) => x", "(closure async move (parameter x) (parameter y u8) x)"},
        {"move (x)", "(move (paren x))"},
        {"[A: 1.5e3, B: c\"x\",]", "(indexed-array A 1.5e3 B c \"x\")"},
        {"s[1..2][..]", "(slice (slice s 1 .. 2) ..)"},
        {"x is | n @ -1..=HI | P { var a, .. }",
         "(is x (or (name n (range (- 1) ..= HI)) (struct P a (name var a) ..)))"},
        {"\"\"\"\r\n  a\r\n\r\n   b\r\n  \"\"\"", "\"a\\n\\n b\""},
    };
    check_examples(*state, (Example){"fn f() => ", "(fn f "}, (Example){";", ")\n"}, EXAMPLES, COUNT_OF(EXAMPLES));
}

static void types_have_their_shape(void **state) {
    static const Example EXAMPLES[] = {
        {"borrow T?", "(? (borrow T))"},
        {"borrow (T?)", "(borrow (? T))"},
        {"borrow mut(a, this) T", "(borrow mut T a this)"},
        {"*mut T??", "(? (? (* mut T)))"},
        {"G<static, 4, (N), (T)?, (*T)>", "(G (<> static (value 4) (value (paren N)) (? T) (* T)))"},
        {"[u8; N * 2]", "(array u8 (* N 2))"},
        {"extern \"C\" fn(i32) -> u8?", "(fn C (parameters i32) (-> (? u8)))"},
        {"Box<dyn mut @effects() fn() + Send>", "(Box (<> (dyn mut (fn (@effects)) Send)))"},
        {"dyn", "dyn"},
    };
    check_examples(*state, (Example){"const C: ", "(const C "}, (Example){" = 0;", " 0)\n"}, EXAMPLES,
                   COUNT_OF(EXAMPLES));
}

static void items_have_their_shape(void **state) {
    static const Example EXAMPLES[] = {
        {"/// no\n// x\n///  a\n@b(1) /// c\r\npublic fn f() {}", "(fn f public (doc \"a\\nc\") (@b 1) (block))"},
        {"//// no\nstruct S { /// d\n drop {} }", "(struct S\n  (drop (doc \"d\") (block)))"},
        {"impl<region r: s, T: A + B, const N: u8> I for T? { type X = u8; }",
         "(impl (region r (: s)) (type T (: A B)) (const N (: u8)) (? T) (: I)\n  (type X u8))"},
        {"interface I: J { const C: u8; fn f(borrow mut this); }",
         "(interface I (: J)\n  (const C u8)\n  (fn f (parameter borrow mut this)))"},
        {"extern \"C\" { struct s; enum e: u8; static mut x: u8; }",
         "(extern C\n  (struct s opaque)\n  (enum e u8)\n  (static x mut u8))"},
    };
    check_examples(*state, (Example){"", ""}, (Example){"", "\n"}, EXAMPLES, COUNT_OF(EXAMPLES));
}

static void another_encoding_is_one_error(void **state) {
    static const char UTF16[] = "\xFF\xFE"
                                "f\0n\0 \0f\0(\0)\0{\0}\0";
    assert_string_equal(parse_bytes(*state, UTF16, sizeof UTF16 - 1), "N0001");
    assert_string_equal(parse(*state, "// caf\xE9\nfn f() => \"\xE9\";"), "N0001");
    assert_string_equal(parse_bytes(*state, "\0", 1), "N0001");
}

// `start`, `count` times `opening`, `middle`, `count` times `closing`, `end`.
typedef struct {
    const char *start, *opening, *middle, *closing, *end;
    uint32_t count;
} Nest;

static const char *parse_nest(Arena *arena, Nest nest, uint32_t count) {
    Buffer text = {.arena = arena};
    buffer_text(&text, nest.start);
    for (uint32_t i = 0; i < count; i++)
        buffer_text(&text, nest.opening);
    buffer_text(&text, nest.middle);
    for (uint32_t i = 0; i < count; i++)
        buffer_text(&text, nest.closing);
    buffer_text(&text, nest.end);
    return parse(arena, buffer_string(&text));
}

static void nesting_stops_just_past_the_limit(void **state) {
    static const Nest DEEPEST[] = {
        {"fn f() => ", "(", "1", ")", ";", AST_MAX_DEPTH},
        {"fn f() => ", "-", "1", "", ";", AST_MAX_DEPTH},
        {"fn f() => ", "", "1", "+1", ";", AST_MAX_DEPTH},
        {"fn f() => ", "", "a", ".b", ";", AST_MAX_DEPTH},
        {"fn f() => ", "a ?? ", "a", "", ";", AST_MAX_DEPTH},
        {"fn f() => ", "(", "1", "+1+1+1)", ";", AST_MAX_DEPTH / 4},
        {"fn f() {", "{", "", "}", "}", AST_MAX_DEPTH},
        {"fn f() {", "if (a) {} else ", "{}", "", "}", AST_MAX_DEPTH},
        {"fn f(a: ", "B<", "T", ">", ") {}", AST_MAX_DEPTH - 1},
        {"fn f(a: ", "", "T", "? ", ") {}", AST_MAX_DEPTH - 1},
        {"fn f() => a is ", "[", "_", "]", ";", AST_MAX_DEPTH - 2},
    };
    for (size_t i = 0; i < COUNT_OF(DEEPEST); i++) {
        assert_int_equal(parse_nest(*state, DEEPEST[i], DEEPEST[i].count)[0], '(');
        assert_string_equal(parse_nest(*state, DEEPEST[i], DEEPEST[i].count + 1), "N0110");
        assert_string_equal(parse_nest(*state, DEEPEST[i], 100000), "N0110");
    }
}

// Rescanning from each `<` would take 10^10 steps.
static void look_ahead_is_linear(void **state) {
    const Nest comparisons = {"fn f() => [", "a < b, ", "", "", "];", 100000};
    assert_int_equal(parse_nest(*state, comparisons, comparisons.count)[0], '(');
}

static void a_file_may_end_anywhere(void **state) {
    static const char TEXT[] =
        "/// d\n@a(\"\\u{41}\") fn f<T: A>(a: borrow(x) G<(1), [T; 2]>) { let P { a: [b @ .., 'c'..='d'] } = "
        "if (a) { match (b<c>.d) { _ if (e) => (f) => 0x1u8 } } else { if (g) \"\"\"\n\"\"\" else 1.5 }; /* c */ }";
    assert_int_equal(parse(*state, TEXT)[0], '(');
    for (size_t length = strlen("/// d\n@"); length < strlen(TEXT); length++)
        assert_int_equal(parse_bytes(*state, TEXT, length)[0], 'N');
}

// A large file is lexed in pieces.
static void a_large_file_reads_as_its_parts_do(void **state) {
    static const char *const PARTS[] = {
        "/// d\nfn f() { 1; }\nconst C: S = S { a: 2 };\n/// e\npublic struct S { a: u8; }\nimpl S { fn g() {} }\n",
        "fn f() { ( }\nconst C: S = S { a: 2 }\nfn g() {}\n}\nfn h() { fn i() {} }\nenum E { A B }\n",
    };
    enum { COPIES = 1000 };
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        Buffer text = {.arena = *state}, expected = {.arena = *state};
        const char *one = parse(*state, PARTS[i]);
        assert_int_equal(one[0], i == 0 ? '(' : 'N');
        for (int copy = 0; copy < COPIES; copy++) {
            buffer_text(&text, PARTS[i]);
            buffer_text(&expected, one);
        }
        assert_string_equal(parse(*state, buffer_string(&text)), buffer_string(&expected));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(expressions_have_their_shape, set_up, tear_down),
        cmocka_unit_test_setup_teardown(types_have_their_shape, set_up, tear_down),
        cmocka_unit_test_setup_teardown(items_have_their_shape, set_up, tear_down),
        cmocka_unit_test_setup_teardown(another_encoding_is_one_error, set_up, tear_down),
        cmocka_unit_test_setup_teardown(nesting_stops_just_past_the_limit, set_up, tear_down),
        cmocka_unit_test_setup_teardown(look_ahead_is_linear, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_file_may_end_anywhere, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_large_file_reads_as_its_parts_do, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
