# shellcheck shell=sh disable=SC2154

the_page_has_the_public_items() {
    exits 0 cee doc "$samples/documented.txt"
    diff "$samples/documented.md" "$stdout"
    exits 0 cee doc --title Rings -o out/api.md "$samples/documented.txt"
    sed '1s/.*/# Rings/' "$samples/documented.md" | diff - out/api.md
}

missing_comments_are_listed() {
    cp "$samples/documented.txt" a.cee
    exits 1 cee doc --missing a.cee
    is "$stdout" "$(printf 'a.cee:%s\n' '14: const Ring.LIMIT' '16: enum Mode' '19: type Sink.Error' '22: fn Sink.flush')"
    printf '/// Yes.\npublic fn f() {}\nfn g() {}\n' >b.cee
    exits 0 cee doc --missing b.cee
}

a_fault_writes_no_page() {
    printf '\n\n\npublic  fn f( {}\n' >a.cee
    exits 1 cee doc -o api.md a.cee
    has "$stderr" 'a.cee:4:'
    echo 'public fn f() {}' >a.cee
    exits 2 cee doc -o a.cee a.cee
    exits 2 cee doc --missing -o api.md a.cee
    is a.cee 'public fn f() {}'
    holds_only . a.cee
}

the_library_reference_is_current() {
    here=$PWD
    (cd "$root" && sh tools/reference.sh "$CEESAFEC_SANITIZED" "$here/library")
    diff -r "$root/docs/library" library || fail "run 'make docs'"
}

run_tests the_page_has_the_public_items missing_comments_are_listed a_fault_writes_no_page \
    the_library_reference_is_current
