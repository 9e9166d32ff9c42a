# shellcheck shell=sh disable=SC2154

# Everything but what `fmt` may change, comments included.
essence() {
    find "$1" -name '*.cee' | LC_ALL=C sort | xargs cat | tr -d ' \t\r\n\f,'
}

trees() {
    (cd "$1" && find . -name '*.cee' | LC_ALL=C sort | xargs "$CEESAFEC" parse --dump-ast 2>/dev/null) || true
}

the_style_is_canonical() {
    exits 0 cee fmt --stdout "$samples/untidy.txt"
    diff "$samples/tidy.txt" "$stdout"
    exits 0 cee fmt --check "$samples/tidy.txt"
}

every_source_keeps_its_tree_and_comments() {
    mkdir before
    cp -R "$root/tests/cases" "$root/lib" "$root/docs/examples" before
    cp -R before after
    exits 1 cee fmt after # Some cases have syntax errors.
    lacks "$stderr" 'ceesafec:'
    ! diff -r before after >/dev/null || fail 'nothing was formatted'
    exits 1 cee fmt --check after
    is "$stdout" ''
    for tree in before after; do
        essence $tree >$tree.text
        trees $tree >$tree.ast
    done
    has before.ast writeLine
    cmp before.text after.text
    diff before.ast after.ast
}

a_line_of_120_columns_fits() {
    printf 'const A: u8 = f(%s); // Not counted.\n' "$(printf '%0102d' 0)" >fits.cee
    printf 'const A: u8 = f(%s);\n' "$(printf '%0103d' 0)" >long.cee
    exits 1 cee fmt --check fits.cee long.cee
    is "$stdout" long.cee
}

line_ends_and_marks() {
    printf '\357\273\277fn f() { // a \r\n/* b\r\n c */\r\n\r\n\r\ng(); }' >dos.cee
    printf '\n \n' >blank.cee
    : >empty.cee
    exits 0 cee fmt .
    printf '\357\273\277fn f() { // a\n    /* b\n c */\n\n    g();\n}\n' | cmp - dos.cee
    cmp empty.cee blank.cee
}

files_are_replaced_with_care() {
    mkdir -p src/deep elsewhere
    for file in src/deep/a.cee elsewhere/real.cee src/notes.txt; do echo 'fn  f( ) { }' >$file; done
    echo 'fn  f( {' >src/broken.cee
    ln -s ../elsewhere/real.cee src/link.cee
    ln -s .. src/deep/loop
    chmod 751 src/deep/a.cee
    ln src/deep/a.cee old
    exits 1 cee fmt --check src
    is "$stdout" "$(printf 'src/deep/a.cee\nsrc/link.cee')"
    exits 1 cee fmt src
    has "$stderr" 'src/broken.cee:1:'
    is src/broken.cee 'fn  f( {'
    is src/notes.txt 'fn  f( ) { }'
    is src/deep/a.cee 'fn f() {}'
    is old 'fn  f( ) { }' # It was renamed over, and never open for writing.
    is elsewhere/real.cee 'fn f() {}'
    [ -L src/link.cee ] && [ "$(stat -c %a src/deep/a.cee)" = 751 ] || fail 'a link or a mode was lost'
    holds_only src broken.cee deep/a.cee deep/loop link.cee notes.txt
}

fmt_refuses_bad_usage() {
    mkdir none
    echo 'fn  f() {}' | tee a.cee >b.cee
    for arguments in '' none 'a.cee missing.cee' '--stdout a.cee b.cee' '--check --stdout a.cee'; do
        # shellcheck disable=SC2086
        exits 2 cee fmt $arguments
    done
    is a.cee 'fn  f() {}'
}

run_tests the_style_is_canonical every_source_keeps_its_tree_and_comments a_line_of_120_columns_fits \
    line_ends_and_marks files_are_replaced_with_care fmt_refuses_bad_usage
