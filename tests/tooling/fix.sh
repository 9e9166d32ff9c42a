# shellcheck shell=sh disable=SC2154

write_unmarked() {
    printf 'fn bump(n: borrow mut u32) {}\nfn work() {\n    let count: u32 = 0;\n    bump(count);\n}\n' >count.cee
}

every_kind_of_fix_is_made() {
    cp "$samples/faulty.txt" a.cee
    exits 0 cee fix a.cee
    diff "$samples/fixed.txt" a.cee
    exits 0 cee fix a.cee
    is "$stdout" ''
}

a_dry_run_shows_the_edits() {
    write_unmarked
    cp count.cee before
    exits 1 cee fix --dry-run count.cee
    sed -n '/^\$ ceesafec fix count.cee/,/^```/p' "$root/docs/tools.md" | sed '1d;$d' | diff - "$stdout"
    exits 1 cee fix --dry-run --diagnostics-format=json count.cee
    [ "$(jq -c '[.diagnostics[0].fixes[0].edits[].newText]' "$stdout")" = '["mut ","var"]' ] || fail "$(cat "$stdout")"
    cmp before count.cee
}

no_fix_is_offered_that_would_not_help() {
    cat >a.cee <<'END'
fn bump(n: borrow mut u32) {}
fn parameter(n: u32) { bump(n); }
fn temporary() { bump(1u32); }
fn counter() { for (i in 0..4u32) { i = 1; } }
fn escapes(n: borrow u32) -> borrow u32 { let local: u32 = 1; return local; }
fn number(n: u32?) -> u32 => match (n) { Some(0) => 0, null => 1 };
fn tie(abc: u32, abd: u32) -> u32 => abe;
END
    cp a.cee before
    exits 1 cee fix --diagnostics-format=json a.cee
    [ "$(jq -c '[.errors, [.diagnostics[].fixes[]]]' "$stdout")" = '[6,[]]' ] || fail "$(cat "$stdout")"
    cmp before a.cee
}

fixing_keeps_all_else() {
    mkdir src
    printf '\357\273\277fn f(n: u8?) {\r\n\tmatch (n) {\r\n\t\tnull => {}\r\n\t}\r\n}\r\n' >real
    ln -s ../real src/a.cee
    echo 'fn g() -> bool => 1;' >src/b.cee
    chmod 600 real
    touch -t 200001010000 src/b.cee stamp
    exits 1 cee fix --profile freestanding src
    has "$stderr" 'src/b.cee:1:19: error[N0205]'
    printf '\357\273\277fn f(n: u8?) {\r\n\tmatch (n) {\r\n\t\tnull => {}\r\n\t    Some(_) => { panic("not handled"); }\r\n\t}\r\n}\r\n' |
        cmp - real
    [ "$(stat -c %a real)" = 600 ] && [ -z "$(find src/b.cee -newer stamp)" ] || fail 'a mode or a date changed'
}

fixing_stops_after_eight_rounds() {
    { echo 'enum E { A, B, C, D, E, F, G, H, I, J }' && echo 'fn f(e: E) { match (e) { E.A => {} } }'; } >a.cee
    exits 1 cee fix a.cee
    [ "$(grep -c 'fix\[N0256' "$stdout")" -eq 8 ] || fail "$(cat "$stdout")"
    exits 0 cee fix a.cee
}

run_tests every_kind_of_fix_is_made a_dry_run_shows_the_edits no_fix_is_offered_that_would_not_help \
    fixing_keeps_all_else fixing_stops_after_eight_rounds
