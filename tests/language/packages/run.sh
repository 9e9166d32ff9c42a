#!/bin/sh
# Names across packages (spec/packages.md). The packages beside this file are marked as the cases are.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

# copy PACKAGE: copies all of them, and enters that one.
copy() {
    cp -R "$root"/tests/language/packages/*/ .
    cd "$1"
}

prints_what_is_marked() {
    exits 0 cee run --verify --deny-warnings "$@"
    is "$stderr" ''
    is "$stdout" "$(cat src/*.cee | sed -n 's|.*// expect-stdout: ||p')"
}

accepted_names_mean_what_they_say() {
    copy accepted
    strict='--cflag -DCOMPILED --cflag -Wall --cflag -Wextra --cflag -Werror'
    prints_what_is_marked --interp
    # shellcheck disable=SC2086
    prints_what_is_marked $strict --cc gcc
    # shellcheck disable=SC2086
    prints_what_is_marked $strict --cc clang --split -g --cflag -fsanitize=address,undefined
}

c_names_have_the_package_and_stay_distinct() {
    copy accepted
    exits 0 cee build -g --emit c
    for name in ceeT_geometry_Point ceeT_plane_Point ceeT_Tile ceeS_plane_CALLS ceeF_geometry_Pair_u8_of \
        ceeF_geometry_origin ceeF2_geometry_origin ceeF_describe; do
        grep -q -w "$name" out/accepted-c/main.c || fail "no $name"
    done
}

refused_names_are_reported_where_they_stand() {
    copy refused
    exits 1 cee check
    sed -n -E 's/^(src[^:]*:[0-9]+):[0-9]+: ((error|warning)\[N[0-9]+\]).*/\1 \2/p' "$stderr" >found
    grep -n -E '// (error|warning)\[' src/*.cee | sed -E 's|^([^:]*:[0-9]+):.*// |\1 |' | diff - found
    has "$stderr" "'plane.Point'"
    has "$stderr" "import geometry.origin;"
    has "$stderr" "use 'geometry.abs'"
}

a_dependency_has_its_errors_and_not_its_warnings() {
    copy geometry
    exits 1 cee check --deny-warnings
    has "$stderr" N0402
    echo 'public fn wrong() -> bool => 1;' >>src/lib.cee
    cd ../accepted
    exits 1 cee check --diagnostics-format json
    jq -r '.diagnostics[] | "\(.code) \(.package) \(.file)"' "$stdout" >found
    is found 'N0205 geometry ../geometry/src/lib.cee'
}

a_library_struct_is_plain_only_with_public_fields() {
    copy units
    cat >src/plain.cee <<'END'
@repr(C) struct Checked { below16: u8; }
@repr(C) struct Open { public any: u8; }
fn read<K: Plain>() {}
fn readBoth() {
    read<Checked>();
    read<Open>();
}
END
    exits 1 cee check --diagnostics-format json
    jq -r '.diagnostics[] | select(.code == "N0268") | .message' "$stdout" >found
    has found "'Checked' is not Plain"
    lacks found Open
}

each_file_has_its_private_items() {
    cat >a.cee <<'END'
@derive(Equal)
private struct Layout { small: u8; }
private const STEP: u32 = 10;
private fn helper() -> u32 => 1;
private fn assert(n: u32) -> u32 => n;
private fn onlyHere() {}
fn fromA() -> u32 => assert(helper() + STEP) + (Layout { small: 1 } == Layout { small: 1 }) as u32;
END
    cat >b.cee <<'END'
private const STEP: u32 = 20;
fn helper() -> u32 => 2;
fn main() {
    assert(Layout { size: 1, align: 1 }.size == 1);
    Console.writeLine(fromA() * 100 + helper() + STEP);
}
END
    exits 0 cee run a.cee b.cee
    is "$stdout" 1222
    printf '%s\n' 'fn reach() => onlyHere();' 'private fn STEP() {}' 'const STEP: u8 = 0;' 'private fn main() {}' >c.cee
    exits 1 cee check b.cee a.cee c.cee
    sed -n -E 's/^(c.cee:[0-9]+):[0-9]+: error\[(N[0-9]+)\].*/\1 \2/p' "$stderr" | tr '\n' ' ' >found
    echo >>found
    is found 'c.cee:1 N0296 c.cee:3 N0201 c.cee:4 N0201 '
}

a_package_chooses_what_failing_to_allocate_does() {
    mkdir -p app/src app/tests names/src
    printf '[package]\nname = "names"\nkind = "library"\n' >names/ceesafe.toml
    echo 'public fn make() -> Result<String, AllocError> { let made = String.from("Ada"); return made; }' >names/src/lib.cee
    printf '[package]\nname = "app"\nout-of-memory = "panic"\n[dependencies]\nnames = { path = "../names" }\n' >app/ceesafe.toml
    echo 'fn main() { Console.writeLine(names.make()); }' >app/src/main.cee
    echo '@test fn fails() -> Result<void, AllocError> => Err(AllocError.OutOfMemory);' >app/tests/all.cee
    cd app
    exits 0 cee run --interp
    is "$stdout" Ada
    exits 1 cee test --interp
    grep -q 'out of memory' "$stdout" "$stderr" && fail "the harness unwrapped the result of a test"
    sed -i 's/"panic"/"result"/' ceesafe.toml
    exits 1 cee check
    has "$stderr" N0207
}

run_tests a_library_struct_is_plain_only_with_public_fields \
    each_file_has_its_private_items a_package_chooses_what_failing_to_allocate_does \
    accepted_names_mean_what_they_say c_names_have_the_package_and_stay_distinct \
    refused_names_are_reported_where_they_stand a_dependency_has_its_errors_and_not_its_warnings
