# shellcheck shell=sh disable=SC2154

# try CODE FILE: an example of imports.md is the source of a package that has dependencies.
try() {
    if grep -q -x "## $1" "$root/docs/diagnostics/imports.md"; then
        [ -d accepted ] || { cp -R "$root"/tests/language/packages/*/ . && rm accepted/src/*; }
        cp "$2" accepted/src/main.cee
        set -- "$1" accepted
    fi
    # shellcheck disable=SC2086 # A command and its options.
    "$CEESAFEC" ${command:-check} "$2" >said 2>&1
}

# The examples are taken from what `explain` prints. The plain compiler is used, for there are hundreds of runs.
page_is_true() {
    "$CEESAFEC" explain "$1" >page || return
    command=$(sed -n "s/^Wrong, for 'ceesafec \(.*\)':\$/\1/p" page)
    sed -n '/^Wrong.*:$/,/^Right:$/s/^    //p' page >wrong.cee
    sed -n '/^Right:$/,$s/^    //p' page >right.cee
    try "$1" wrong.cee
    [ "$(grep -o -E '(error|warning)\[N[0-9]+' said | sed 's/.*\[//' | sort -u)" = "$1" ] || return
    try "$1" right.cee && [ ! -s said ]
}

every_code_has_a_page_with_true_examples() {
    sed -n 's/^ *X([A-Z_]*, \([0-9]*\)).*/\1/p' "$root/src/diagnostics/catalogue.h" | xargs printf 'N%04d\n' | sort >codes
    has codes N0249
    printf '\211PNG' >logo.png # For the examples of `embed`.
    untrue=
    while read -r code; do
        ! grep -q -x "## $code" "$root/docs/diagnostics/manifests.md" || continue # tests/tools/packages tries those.
        : >said
        page_is_true "$code" || untrue="$untrue $code: $(grep 'N[0-9]*\]' said | head -n 2)"
    done <codes
    [ -z "$untrue" ] || fail "no page in docs/diagnostics, or an untrue example:" "$untrue"
    sed -n 's/^## //p' "$root"/docs/diagnostics/*.md | sort | diff codes -
}

explain_takes_one_known_code() {
    exits 0 cee explain N0249
    has "$stdout" "N0249: an argument lacks the 'mut'"
    cp "$stdout" page
    exits 0 cee explain 249
    cmp page "$stdout"
    for name in N0002 N N249x 18446744073709551865 ''; do
        exits 2 cee explain "$name"
        has "$stderr" "'$name' is not a diagnostic code"
    done
    exits 2 cee explain
    exits 2 cee explain N0249 N0250
}

run_tests every_code_has_a_page_with_true_examples explain_takes_one_known_code
