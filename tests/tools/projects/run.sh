#!/bin/sh
# The commands in a package (docs/command-line.md). Its dependencies here are all found by path.
# shellcheck source=tests/lib.sh disable=SC2317,SC2016
. "$(dirname "$0")/../../lib.sh"

# package NAME LINE...: the lines follow its name in the manifest.
package() {
    name=$1
    shift
    mkdir -p "$name/src"
    printf '%s\n' '[package]' "name = \"$name\"" "$@" >"$name/ceesafe.toml"
}

write_app() {
    package math 'kind = "library"' 'trusted = true'
    cat >math/src/lib.cee <<'END'
/// Twice as much.
public fn twice(n: i32) -> i32 => n * 2;
@threadSafe public struct Token { at: *u8; }
@test fn neverRun() { assert(false); }
END
    package app 'tests = ["checks"]' '[dependencies]' 'math = { path = "../math" }'
    echo 'fn main() { Console.writeLine(math.twice(21)); }' >app/src/main.cee
    mkdir app/checks
    printf 'import math;\n\n@test\nfn doubles() {\n    assert(twice(2) == 4);\n}\n' >app/checks/main.cee
}

the_nearest_manifest_or_the_one_named_is_used() {
    write_app
    exits 2 cee check
    has "$stderr" "or a 'ceesafe.toml'"
    for operand in app app/ app/ceesafe.toml; do
        exits 0 cee run --interp --offline "$operand"
        is "$stdout" 42
    done
    exits 2 cee check app math
    has "$stderr" "'app' is a package"
    exits 1 cee check app/checks
    has "$stderr" 'name its folder'
    exits 2 cee run math
    has "$stderr" 'not an executable'
    cd app/src
    exits 0 cee build
    exits 0 ../out/app
    is "$stdout" 42
    rm main.cee
    exits 2 cee check
    has "$stderr" "no '.cee' file"
}

tests_are_the_roots_and_are_not_built() {
    write_app
    cd app
    exits 0 cee test --interp
    is "$stdout" "$(printf 'passed    doubles\n1 passed, 0 failed')"
    echo 'fn wrong() -> bool => 1;' >checks/wrong.cee
    exits 1 cee check
    exits 0 cee build --emit c
    exits 0 cee audit
}

a_fault_in_a_manifest_is_a_diagnostic() {
    write_app
    rm math/ceesafe.toml
    exits 1 cee check --diagnostics-format json app
    has "$stdout" '"code":"N0322"'
    exits 0 cee parse app
    package kern 'profile = "freestanding"' 'kernel = "mach"'
    exits 1 cee check kern
    has "$stderr" 'kern/ceesafe.toml:4:'
}

the_manifest_gives_options_and_the_command_line_adds() {
    package bare 'kind = "object"' 'profile = "freestanding"' 'float = false'
    echo '@export("one") fn one() -> i32 => 1;' >bare/src/one.cee
    exits 0 cee build bare
    exits 0 nm bare/out/bare.o
    has "$stdout" 'T one'
    printf 'fn half() -> f32 => 0.5;\nfn say() { Console.writeLine(1); }\n' >bare/src/more.cee
    exits 1 cee check bare
    has "$stderr" N0297
    has "$stderr" N0293
    exits 1 cee check --profile hosted bare
    lacks "$stderr" N0293
}

the_tools_change_only_the_package() {
    write_app
    echo 'fn count() { let n=1; n = 2; }' | tee -a math/src/lib.cee >>app/src/main.cee
    cp math/src/lib.cee before
    cd app
    exits 1 cee fix
    has src/main.cee 'var n'
    exits 1 cee fmt --check
    is "$stdout" src/main.cee
    exits 0 cee fmt
    cmp ../before ../math/src/lib.cee
    exits 0 cee doc ../math
    has "$stdout" '# math'
    has "$stdout" 'Twice as much.'
}

audit_reports_each_package() {
    write_app
    cd app
    exits 0 cee audit
    has "$stdout" '../math/src/lib.cee:3:27: thread-safe struct Token'
    has "$stdout" 'package math (trusted, 1 finding): 0 of 3 lines unsafe'
    has "$stdout" 'package app (0 findings): 0 of 1 line unsafe'
    exits 0 cee audit --format json
    jq -c '[.packages[] | .name, .trusted, .findings], [.findings[].package]' "$stdout" >found
    is found "$(printf '%s\n' '["math",true,1,"app",false,0]' '["math"]')"
    exits 1 cee check --forbid-unsafe
    has "$stderr" N0901
}

# with_c NAME NUMBER LINE...: a package whose C file has a header of a name that all of them use.
with_c() {
    name=$1
    number=$2
    shift 2
    package "$name" 'c = ["shim.c"]' 'include-dirs = ["my headers"]' "$@"
    mkdir "$name/my headers"
    echo "#define NUMBER $number" >"$name/my headers/own.h"
    echo "int ${name}_number(void);" >"$name/my headers/$name.h"
    printf '#include "own.h"\nint %s_number(void) { return NUMBER; }\n' "$name" >"$name/shim.c"
    cat >"$name/src/number.cee" <<END
@header("$name.h") extern "C" { fn ${name}_number() -> i32; }
/// Safety: it touches nothing.
public fn number() -> i32 => unsafe { ${name}_number() };
END
}

c_files_have_their_own_headers_and_links_reach_the_program() {
    with_c low 'extra()' 'kind = "library"' 'links = ["extra"]' 'lib-dirs = ["$EXTRA"]'
    echo 'int extra(void);' >>'low/my headers/own.h'
    echo 'int extra(void) { return 40; }' | cc -x c -c - -o extra.o
    ar rc libextra.a extra.o
    export EXTRA="$PWD"
    with_c top 2 '[dependencies]' 'low = { path = "../low" }'
    echo 'fn main() { Console.writeLine(low.number() + number()); }' >top/src/main.cee
    exits 0 cee run top
    is "$stdout" 42
    exits 0 cee build --emit c top
    is top/out/top-c/ceesafe_link.txt \
        "$(printf '%s\n' '-Itop/my headers' top/shim.c '-Ilow/my headers' low/shim.c "-L$PWD" -lextra)"
    exits 0 cee build low
    is low/out/low.a.link.txt "$(printf '%s\n' "-L$PWD" -lextra)"
    exits 2 cee build top -o low/shim.c
    exits 2 cee build top -o low/ceesafe.toml
}

a_package_embeds_from_its_own_folder() {
    write_app
    echo data >math/table.txt
    echo 'public fn table() -> StringView => embedText("../table.txt");' >math/src/table.cee
    echo 'fn main() { Console.write(math.table()); }' >app/src/main.cee
    exits 0 cee run --interp app
    is "$stdout" data
    echo 'fn stolen() -> StringView => embedText("../../math/table.txt");' >app/src/stolen.cee
    exits 1 cee check app
    has "$stderr" N0362
}

# is_stale_after COMMAND...: make has nothing to do before the command, and something after it.
is_stale_after() {
    find . -exec touch -t 200101010000 {} +
    exits 0 make -q -I "$root/tools"
    "$@"
    exits 1 make -q -I "$root/tools"
}

make_builds_a_package_as_a_module_and_as_an_object() {
    with_c low 0 'kind = "library"'
    package hello 'kind = "object"' 'profile = "freestanding"' 'kernel = "cosmoos"' \
        '[dependencies]' 'low = { path = "../low" }'
    cat >hello/src/main.cee <<'END'
@export("hello_module_init") fn init() -> i32 { KernelLog.write(LogLevel.Info, "hello"); return low.number(); }
@export("hello_module_shutdown") fn shutdown() {}
END
    printf '[[package]]\nname = "low"\nsource = "path+../low"\n' >hello/ceesafe.lock
    mkdir low/src/empty
    package plain 'kind = "object"'
    echo '@export("one") fn one() -> i32 => 1;' >plain/src/one.cee
    printf '%s\n' "CEESAFEC = '$CEESAFEC'" 'CEE_MODULES = hello' 'CEE_SOURCES = plain/' 'include ceesafe.mk' \
        'all: $(CEE_KOS) $(CEE_OBJECTS)' >Makefile
    exits 0 make -j2 -I "$root/tools"
    exits 0 "$CEESAFEC" verify build/cee/x86_64/hello.ko
    has build/cee/plain-c/plain_exports.h 'one(void)'
    for path in hello/ceesafe.lock low/ceesafe.toml low/src/number.cee low/shim.c 'low/my headers/own.h' \
        low/src/empty/new.cee plain/src/new.cee; do
        is_stale_after touch "$path"
    done
    is_stale_after rm low/src/empty/new.cee
}

run_tests the_nearest_manifest_or_the_one_named_is_used tests_are_the_roots_and_are_not_built \
    a_fault_in_a_manifest_is_a_diagnostic the_manifest_gives_options_and_the_command_line_adds \
    the_tools_change_only_the_package audit_reports_each_package a_package_embeds_from_its_own_folder \
    c_files_have_their_own_headers_and_links_reach_the_program make_builds_a_package_as_a_module_and_as_an_object
