# shellcheck shell=sh disable=SC2154,SC3045
# The limits of docs/limits.md on the text. tests/language/scale has the others.

repeat() {
    awk -v count="$1" -v text="$2" 'BEGIN { while (count-- > 0) printf "%s", text }'
}

# nest DEPTH BEFORE OPEN MIDDLE CLOSE AFTER
nest() {
    echo "$2$(repeat "$1" "$3")$4$(repeat "$1" "$5")$6" >nested.cee
}

# deepest_compiles BEFORE OPEN MIDDLE CLOSE AFTER: finds the depth at which the parser stops, and takes the one before
# it through every pass on a small `ulimit -s`.
deepest_compiles() {
    low=1
    high=1001
    while [ $((high - low)) -gt 1 ]; do
        depth=$(((low + high) / 2))
        nest "$depth" "$@"
        if "$CEESAFEC" parse nested.cee 2>/dev/null; then low=$depth; else high=$depth; fi
    done
    [ "$low" -ge 300 ] || fail "only $low levels of '$2$4' parse"
    nest "$high" "$@"
    exits 1 cee check --diagnostics-format=json nested.cee
    json '[.diagnostics[].code] == ["N0110"]'
    nest "$low" "$@"
    (
        ulimit -s 256
        exits 0 cee build --emit c --verify --dump-ast --dump-hir --dump-nir nested.cee
    )
}

expressions_nest_to_the_limit() {
    deepest_compiles '@export("f") fn f(n: u32) -> u32 => ' '(' n ')' ';'
    deepest_compiles '@export("f") fn f(n: u32) -> u32 => ' '' n ' + n' ';'
    deepest_compiles '@export("f") fn f(n: u32) -> u32 => ' 'f(' n ')' ';'
    deepest_compiles '@export("f") fn f(b: bool) -> bool => ' '!' b '' ';'
}

statements_nest_to_the_limit() {
    deepest_compiles '@export("f") fn f(b: bool) {' '{' 'f(b);' '}' '}'
    deepest_compiles '@export("f") fn f(b: bool) {' 'if (b) {' 'f(b);' '}' '}'
    deepest_compiles '@export("f") fn f(b: bool) {' 'while (b) {' 'f(b);' '}' '}'
}

far_deeper_nesting_is_still_one_error() {
    nest 200000 'fn f() -> u32 => ' '(' 1 ')' ';'
    exits 1 cee check --diagnostics-format=json nested.cee
    json '[.diagnostics[].code] == ["N0110"]'
}

sources_stay_under_256_mebibytes() {
    head -c $((256 * 1024 * 1024 - 1)) /dev/zero | tr '\0' ' ' >large.cee
    echo >newline.cee
    exits 0 "$CEESAFEC" parse large.cee
    refuses "cannot read 'newline.cee': the sources exceed 256 MiB" parse large.cee newline.cee
    echo >>large.cee
    refuses "cannot read 'large.cee'" parse large.cee
    rm large.cee
}

run_tests expressions_nest_to_the_limit statements_nest_to_the_limit far_deeper_nesting_is_still_one_error \
    sources_stay_under_256_mebibytes
