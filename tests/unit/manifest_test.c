// Reading manifests and locks: what each fault is called and where it is, and what a requirement allows.
#include "fixture.h"
#include "packages/lock.h"
#include "packages/version.h"
#include "support/sha256.h"

#define HEAD "[package]\nname = \"a\"\n"
#define NEEDS HEAD "[dependencies]\n"
#define COMMIT "0123456789012345678901234567890123456789"
#define HASH "sha256:" COMMIT "012345678901234567890123"

typedef struct {
    SourceMap sources;
    Diagnostics diagnostics;
    const SourceFile *file;
} Input;

static Input *open_input(void **state, const char *text) {
    Arena *arena = &((Fixture *)*state)->arena;
    Input *input = ARENA_NEW(arena, Input);
    source_map_init(&input->sources, arena);
    input->diagnostics.arena = arena;
    input->file = source_file(&input->sources, source_add(&input->sources, "file", text, strlen(text), ROOT_PACKAGE));
    return input;
}

typedef struct {
    const char *text;
    const char *verdict; // The start of `CODE LINE:COLUMN message` for its one fault, or null.
} Case;

static void assert_verdict(Input *input, bool is_read, const Case *wanted) {
    const Diagnostic *first = input->diagnostics.list.count != 0 ? input->diagnostics.list.items[0] : NULL;
    const Location at = first ? source_locate(&input->sources, first->span.start) : (Location){0};
    const char *found =
        first ? arena_format(first->arena, "%d %u:%u %s", (int)first->code, at.line, at.column, first->message) : "";
    if (is_read != !wanted->verdict || input->diagnostics.list.count > 1 ||
        (wanted->verdict && strncmp(found, wanted->verdict, strlen(wanted->verdict)) != 0))
        fail_msg("%s\ngives %u faults: %s", wanted->text, input->diagnostics.list.count, found);
}

static void faults_of_manifests_have_a_code_and_a_place(void **state) {
    static const Case cases[] = {
        {"\xEF\xBB\xBF# \xE9\r\n[ package ]\r\n\t'name'\t='a' # c\r\nlinks = [\r\n \"z\", # c\r\n]", NULL},
        {"", "321 1:1 this manifest has no"},
        {"\xFF\xFE[", "320 1:1 this file is in UTF-16"},
        {"[package\n", "320 1:9 expected ']', found the end of the line"},
        {"[[package]]\n", "321 1:1 there is one"},
        {"[package]\n", "321 1:1 this has no 'name'"},
        {"[package]\nname = a", "320 2:8 expected a string"},
        {"[package]\nname = \xE2\x80\x9C"
         "a",
         "320 2:8 expected a string in quotation marks, 'true', 'false', '[' or '{', found the character U+201C"},
        {"[package]\nname = \"a\n", "320 2:8 this string is not closed"},
        {"[package]\nname = \"a\" b", "320 2:12 expected the end of the line"},
        {"[package]\nname = \"my-app\"", "321 2:8 'my-app' cannot name"},
        {"[package]\nname = \"while\"", "321 2:8 'while' cannot name a package: it is a keyword"},
        {"[package]\nname = \"core\"", "321 2:8"},
        {"[package]\nname = true", "321 2:8 'name' must be a string"},
        {"kind = \"library\"\n" HEAD, "321 1:1 'kind' comes before the first table"},
        {HEAD "name = \"b\"", "320 3:1 'name' is given twice"},
        {HEAD "[package]", "320 3:1 'package' is given twice"},
        {HEAD "<<<<<<< HEAD", "320 3:1 this file holds an unresolved merge conflict"},
        {HEAD "sorces = []", "321 3:1 'package' has no field 'sorces'"},
        {HEAD "[dependency]", "321 3:1 unknown table"},
        {HEAD "kind = \"lib\"", "321 3:8 'kind' is 'executable', 'library' or 'object'"},
        {HEAD "version = \"1.0\"", "328 3:11"},
        {HEAD "version = \"1.01.0\"", "328 3:11"},
        {HEAD "version = \"1.0.0-rc1\"", "328 3:11"},
        {HEAD "ceesafec = \">=" LANGUAGE_LEVEL "\"", NULL},
        {HEAD "future = true\nceesafec = \">" LANGUAGE_LEVEL "\"", "321 4:12 this package needs ceesafec >"},
        {HEAD "kernel = \"linux\"", "321 3:10 'kernel' needs"},
        {HEAD "windowed = true\npolls = true", NULL},
        {HEAD "windowed = true\nkind = \"library\"", "321 3:12"},
        {HEAD "polls = true\nprofile = \"freestanding\"", "321 3:9"},
        {HEAD "c = \"a.c\"", "321 3:5 'c' must be an array"},
        {HEAD "c = [true]", "321 3:6 this must be a string"},
        {HEAD "c = [\"src\\a.c\"]", "320 3:10 the escapes here are"},
        {HEAD "c = [\"\\u000A\"]", "320 3:7 a string here holds no"},
        {HEAD "c = [\"\\uD800\"]", "320 3:7 this escape names no"},
        {HEAD "c = [[[[[[[[[]]]]]]]]]", "320 3:13 arrays and tables are nested"},
        {HEAD "links = [\"stdc++\", \"-Wl\"]", "321 3:20 '-Wl' starts with '-'"},
        {HEAD "links = [\"a b\"]", "321 3:10"},
        {HEAD "lib-dirs = [\"${A}/b\", \"$A\", \"${A\"]", "321 3:29 '${A' names no variable"},
        {HEAD "frameworks = []", "321 3:1"},
        {HEAD "[target.ios]\nframeworks = [\"UIKit\"]", NULL},
        {HEAD "[target.windows]\nframeworks = []", "321 4:1"},
        {HEAD "[target.windows]\nlinks = [\"-x\"]", "321 4:10"},
        {HEAD "[target.plan9]", "321 3:1 unknown table"},
        {HEAD "[embed]\nroots = [\"../a\", \"/b\"]", "321 4:18"},
        {HEAD "[patch]\nb = \"1\"", "321 4:1 a patch gives"},
        {HEAD "[patch]\nb = { path = \"b\" }\nb = { path = \"c\" }", "321 5:1 'b' is given twice"},
        {NEEDS "b = \"1.x\"", "328 4:5"},
        {NEEDS "b = {}", "321 4:5 'b' needs exactly one"},
        {NEEDS "b = { path = \"b\", version = \"1\" }", "321 4:5 'b' needs exactly one"},
        {NEEDS "b = { path = \"b\", dir = \"c\" }", "321 4:19 'b' has no field 'dir'"},
        {NEEDS "b = { git = \"me@host:a-b/-c.git\", branch = \"a/b-c\", dir = \"./a/../b/\" }", NULL},
        {NEEDS "b = { git = \"ssh://[::1]/a\" }", NULL},
        {NEEDS "b = { git = \"--upload-pack=a\" }", "321 4:13"},
        {NEEDS "b = { git = \"ssh://-oProxyCommand=a/b\" }", "321 4:13"},
        {NEEDS "b = { git = \"me@-o:b\" }", "321 4:13"},
        {NEEDS "b = { git = \"ext::a\" }", "321 4:13"},
        {NEEDS "b = { git = \"helper://a\" }", "321 4:13"},
        {NEEDS "b = { version = \"1\", index = \"fd::3\" }", "321 4:30"},
        {NEEDS "b = { git = \"r\", rev = \"-abcd\" }", "321 4:24"},
        {NEEDS "b = { git = \"r\", tag = \"-v\" }", "321 4:24"},
        {NEEDS "b = { git = \"r\", branch = \"main~1\" }", "321 4:27"},
        {NEEDS "b = { git = \"r\", rev = \"abcd\", tag = \"v\" }", "321 4:38 give only one"},
        {NEEDS "b = { git = \"r\", dir = \"a/../..\" }", "321 4:24 'a/../..' leads out"},
        {NEEDS "b = { git = \"r\", dir = \"/a\" }", "321 4:24"},
    };
    for (const Case *at = cases; at != cases + COUNT_OF(cases); at++) {
        Input *input = open_input(state, at->text);
        assert_verdict(input, manifest_read(&(Manifest){0}, input->file, "linux", &input->diagnostics), at);
    }
}

static void the_table_of_one_system_is_added(void **state) {
    Input *input =
        open_input(state, "[target.macos]\nlinks = [\"m\"]\n[target.linux]\nlinks = [\"l\"]\n" HEAD "links = [\"p\"]");
    Manifest manifest;
    assert_true(manifest_read(&manifest, input->file, "macos", &input->diagnostics));
    assert_int_equal(manifest.links.count, 2);
    assert_string_equal(manifest.links.items[0].text, "p");
    assert_string_equal(manifest.links.items[1].text, "m");
}

#define PIN "[[package]]\nname = \"a\"\n"

static void faults_of_locks_have_a_code_and_a_place(void **state) {
    static const Case cases[] = {
        {"", NULL},
        {PIN "source = \"git+/r\"\ncommit = \"" COMMIT "\"\nhash = \"" HASH "\"", NULL},
        {PIN "source = \"git+/r\"\ncommit = \"" COMMIT "\"", "320 1:1 this has no 'hash'"},
        {PIN "source = \"git+/r\"\ncommit = \"../../a\"\nhash = \"" HASH "\"", "320 4:10"},
        {PIN "source = \"git+ext::a\"\ncommit = \"" COMMIT "\"\nhash = \"" HASH "\"", "320 3:10"},
        {PIN "source = \"git+/r\"\ncommit = \"" COMMIT "\"\nhash = \"" HASH "\"\ndir = \"..\"", "320 6:7"},
        {PIN "source = \"svn+/r\"", "320 3:10"},
        {PIN "source = \"path+a\"\n" PIN "source = \"path+b\"", "320 4:1 'a' is locked twice"},
        {"[package]", "320 1:1 each entry starts with"},
    };
    for (const Case *at = cases; at != cases + COUNT_OF(cases); at++) {
        Input *input = open_input(state, at->text);
        Lock lock;
        lock_init(&lock, input->diagnostics.arena);
        assert_verdict(input, lock_read(&lock, input->file, &input->diagnostics), at);
    }
}

static void requirements_are_ranges(void **state) {
    // A requirement, then versions just below it, at its two ends, and just above it.
    static const char *const rows[][5] = {
        {"1.4", "1.3.9", "1.4.0", "1.99.0", "2.0.0"},
        {"^1.4.2", "1.4.1", "1.4.2", "1.10.0", "2.0.0"},
        {"0.3", "0.2.9", "0.3.0", "0.3.10", "0.4.0"},
        {"0.0.3", "0.0.2", "0.0.3", "0.0.3", "0.0.4"},
        {"0", NULL, "0.0.0", "0.9.0", "1.0.0"},
        {"=1.4", "1.3.9", "1.4.0", "1.4.0", "1.4.1"},
        {"> 1.4 ,<2", "1.4.0", "1.4.1", "1.9.9", "2.0.0"},
        {">=1, <=1.9.3", "0.9.9", "1.0.0", "1.9.3", "1.9.4"},
        {"*", NULL, "0.0.0", "999999999999999999.0.0", NULL},
    };
    static const char *const malformed[] = {"", "1,", "1.", "1.2.3.4", "~1", "1 2", "==1", "01", "1000000000000000000"};
    (void)state;
    for (size_t row = 0; row < COUNT_OF(rows); row++)
        for (size_t i = 1; i < COUNT_OF(rows[row]); i++)
            if (rows[row][i])
                assert_int_equal(requirement_allows(requirement_of(rows[row][0]), version_of(rows[row][i])),
                                 i == 2 || i == 3);
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_non_null(form_requirement(malformed[i]));
}

static void paths_are_normalised_and_made_relative(void **state) {
    static const char *const normal[][2] = {
        {"a/./../../c/", "../c"}, {"a/..", "."}, {"/../a//b", "/a/b"}, {"/a/..", "/"}, {"../../...", "../../..."}};
    static const char *const between[][3] = {
        {"/a/b", "/a/bc", "../bc"}, {"/a", "/a", "."}, {"/", "/a", "a"}, {"/a/b", "/", "../.."}};
    Arena *arena = &((Fixture *)*state)->arena;
    for (size_t i = 0; i < COUNT_OF(normal); i++)
        assert_string_equal(path_normalise(arena, normal[i][0]), normal[i][1]);
    for (size_t i = 0; i < COUNT_OF(between); i++)
        assert_string_equal(path_between(arena, between[i][0], between[i][1]), between[i][2]);
}

// The examples of FIPS 180. The second's padding takes a block of its own.
static void sha256_gives_the_published_digests(void **state) {
    static const char *const rows[][2] = {
        {"abc", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
        {"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
         "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Sha256 hash = sha256_start();
        sha256_add(&hash, rows[i][0], strlen(rows[i][0]));
        assert_string_equal(sha256_finish(hash, &((Fixture *)*state)->arena), rows[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(faults_of_manifests_have_a_code_and_a_place), TEST(the_table_of_one_system_is_added),
        TEST(faults_of_locks_have_a_code_and_a_place),     TEST(requirements_are_ranges),
        TEST(paths_are_normalised_and_made_relative),      TEST(sha256_gives_the_published_digests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
