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
    [ "$(jq -c '[.errors, [.diagnostics[] | .fixes[], .guesses[]]]' "$stdout")" = '[6,[]]' ] || fail "$(cat "$stdout")"
    cmp before a.cee
}

fixing_keeps_all_else() {
    mkdir src
    printf '\357\273\277fn f() {\r\n\tlet n = 1\r\n\tn = 2;\r\n}\r\n' >real
    ln -s ../real src/a.cee
    echo 'fn g() -> bool => 1;' >src/b.cee
    chmod 600 real
    touch -t 200001010000 src/b.cee stamp
    exits 1 cee fix --profile freestanding src
    has "$stderr" 'src/b.cee:1:19: error[N0205]'
    printf '\357\273\277fn f() {\r\n\tvar n = 1;\r\n\tn = 2;\r\n}\r\n' | cmp - real
    [ "$(stat -c %a real)" = 600 ] && [ -z "$(find src/b.cee -newer stamp)" ] || fail 'a mode or a date changed'
}

a_guess_is_offered_and_never_made() {
    cat >a.cee <<'END'
const MAX_RX: u32 = 1;
fn decode(n: u32) {}
struct Ring { used: u32; fn room(borrow this) -> u32 => used; }
fn names() -> u32 { encode(1); return MAX_TX; }
fn narrow(n: u32) -> u8 => n as u8;
fn marked() { var n: u32 = 1; decode(mut n); }
fn arms(n: u8?) -> u8 => match (n) { null => 0 };
fn thread() { var n: u32 = 0; let t = Thread.spawn(() => { n += 1; }); }
END
    cp a.cee before
    exits 1 cee fix --diagnostics-format=json a.cee
    cmp before a.cee
    jq -r '.diagnostics[] | "\(.fixes | length) \([.guesses[].edits[].newText] | join("|"))."' "$stdout" >found
    is found '0 this..
0 decode.
0 MAX_RX.
0 truncate<u8>(|).
0 .
0 Some(_) => panic("not handled"), |,.
0 move .'
}

one_run_repairs_thousands() {
    { echo 'fn f(n: u32) {' && seq 5000 | sed 's/.*/    f(&)/' && echo '}'; } >calls.cee
    seq 5000 | sed 's/.*/fn g&() { let n = 1; n = 2 }/' >locals.cee
    exits 0 cee fix calls.cee locals.cee
    [ "$(grep -c 'fix\[' "$stdout")" -eq 15000 ] || fail "$(grep -c 'fix\[' "$stdout") repairs"
}

run_tests every_kind_of_fix_is_made a_dry_run_shows_the_edits no_fix_is_offered_that_would_not_help \
    fixing_keeps_all_else a_guess_is_offered_and_never_made one_run_repairs_thousands
