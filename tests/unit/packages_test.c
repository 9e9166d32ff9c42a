// The scopes of packages, with a package besides the program and the libraries.
#include "driver/compile.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const char SHAPES[] = "public struct Square { public side: u32; area: u32; }\n"
                             "public fn sides() -> u32 => corners();\n"
                             "fn corners() -> u32 => 4;\n";

// The code of the one error, or 0. The program sees the package as `access` says, and both see `core`.
static int error_in(const char *package_text, PackageAccess access, const char *program_text) {
    Arena arena = {0};
    const Options options = {.command = COMMAND_CHECK};
    Compilation compilation;
    compilation_init(&compilation, &arena, &options);
    Package *root = compilation.sources.packages.items[ROOT_PACKAGE.index];
    Package *package = source_add_package(&compilation.sources, (Package){.name = "shapes"});
    VEC_PUSH(&arena, &package->sees, root->sees.items[0]);
    VEC_PUSH(&arena, &root->sees, (Dependency){package->id, access});
    source_add(&compilation.sources, "shapes.cee", package_text, strlen(package_text), package->id);
    source_add(&compilation.sources, "main.cee", program_text, strlen(program_text), ROOT_PACKAGE);
    compilation_run(&compilation);
    assert_in_range(compilation.diagnostics.error_count, 0, 1);
    const int code = compilation.diagnostics.error_count ? (int)compilation.diagnostics.list.items[0]->code : 0;
    arena_free(&arena);
    return code;
}

static void access_decides_which_items_are_found(void **state) {
    (void)state;
    assert_int_equal(error_in(SHAPES, SEES_NOTHING, "fn f() -> u32 => sides();"), DIAG_UNKNOWN_NAME);
    assert_int_equal(error_in(SHAPES, SEES_PUBLIC, "fn f() -> u32 => sides();"), 0);
    assert_int_equal(error_in(SHAPES, SEES_PUBLIC, "fn f() -> u32 => corners();"), DIAG_UNKNOWN_NAME);
    assert_int_equal(error_in(SHAPES, SEES_INTERNAL, "fn f() -> u32 => corners();"), 0);
    assert_int_equal(error_in(SHAPES, SEES_PUBLIC, "fn f(s: Square) -> u32 => s.side;"), 0);
    assert_int_equal(error_in(SHAPES, SEES_PUBLIC, "fn f(s: Square) -> u32 => s.area;"), DIAG_NOT_PUBLIC);
}

static void each_package_has_its_own_scope(void **state) {
    (void)state;
    assert_int_equal(error_in(SHAPES, SEES_PUBLIC, "fn sides() -> bool => true; fn f() -> bool => sides();"), 0);
    assert_int_equal(error_in("fn f() => g();", SEES_PUBLIC, "public fn g() {}"), DIAG_UNKNOWN_NAME);
    assert_int_equal(error_in(SHAPES, SEES_PUBLIC, "impl Square { fn grow() {} }"), DIAG_BAD_IMPL);
}

static void being_a_dependency_gives_no_privilege(void **state) {
    (void)state;
    assert_int_equal(error_in("impl u32 { fn twice(this) {} }", SEES_PUBLIC, ""), DIAG_BAD_IMPL);
    assert_int_equal(error_in("fn unused() -> u32 => true;", SEES_PUBLIC, ""), DIAG_TYPE_MISMATCH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(access_decides_which_items_are_found),
        cmocka_unit_test(each_package_has_its_own_scope),
        cmocka_unit_test(being_a_dependency_gives_no_privilege),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
