# shellcheck shell=sh disable=SC2154
# Removed checks, copies of loops and block operations. tests/cases/no-panic has what can and cannot be proved.

write_checked_program() {
    cat >checks.cee <<'END'
@export fn sum(n: u8) -> u32 {
    let bytes: [u8; 8] = [n; 8];
    var total: u32 = 0;
    for (i in 0..8) { total += bytes[i] as u32; } // => removed
    return total + bytes[..].readLE<u32>(4) / 2; // => removed
}
fn at(bytes: Slice<u8>, i: usize) -> u8 { return bytes[i + 1]; } // => kept
fn copy(to: SliceMut<u8>, from: Slice<u8>, n: usize) {
    for (i in 0..n) { to[i] = from[i]; } // => one test before the loop
}
@export fn uses(n: usize, m: usize) -> u8 {
    var to: [u8; 8] = [0; 8];
    copy(mut to[..], "12345678".bytes(), n);
    return at(to[..], m);
}
END
}

reports_name_the_missing_fact() {
    write_checked_program
    explains --explain-bounds-checks checks.cee
    has "$stdout" "marked.cee:7:56: in 'at': index check kept: index out of bounds: 'i + 1 < bytes.length' is not known"
    has "$stdout" 'the loop becomes a block copy'
    lacks "$stdout" overflow
    explains --explain-overflow-checks checks.cee
    has "$stdout" "overflow check kept: integer overflow: 'i + 1' may not fit in 'usize'"
    lacks "$stdout" 'index check'
}

reports_are_about_the_c_and_in_the_users_words() {
    cat >words.cee <<'END'
struct Disk { size: usize; }
fn word(s: Slice<u8>, at: usize) -> u8 { return s[at]; } // => index check removed
fn blocks(d: borrow Disk, f: borrow fn()) -> usize { f(); return 64 / d.size; } // => division check removed
fn changed(d: borrow Disk, f: borrow fn()) -> usize { f(); return 64 / d.size; } // => division check kept
fn either(s: Slice<u8>, at: usize) -> u8 { return s[at]; } // => index check kept
fn twinned(s: Slice<u8>, at: usize) -> u8 { return s[at]; } // => index check removed
fn unused(s: Slice<u8>, at: usize) -> u8 { return s[at]; } // => index check left out
@noPanic fn promise(s: Slice<u8>, i: usize) -> u8 => if (i < s.length) unused(s, i) else 0;
fn main() {
    let s = (Process.argument(1) ?? "").bytes();
    let n = Process.argumentCount();
    let disk = Disk { size: n % 8 + 1 };
    var other = Disk { size: 1 };
    let shrink = () => { other.size = n; };
    shrink();
    other.size = n % 8 + 1;
    Console.writeLine(blocks(disk, () => {}) ^ changed(other, () => {}));
    if (s.length > 8) { Console.writeLine(word(s, 0) ^ word(s, 8) ^ either(s, 8) ^ either(s, 9)); }
    if (n < s.length) { Console.writeLine(twinned(s, n)); }
    Console.writeLine(s[if (n > 1) 1 else 2]); // => '(if (n > 1) 1 else 2) < s.length' is not known
    Console.writeLine(s[n..].length); // => 'n <= s.length' is not known
    Console.writeLine(s[..3].length); // => '3 <= s.length' is not known
    var to = [0u8; 4];
    to[..].copyFrom(s); // => 'to[..].length == s.length' is not known
    Console.writeLine(s.readLE<u32>(n)); // => index out of bounds: it is not known that this cannot happen
}
END
    sed -i '/division/s| // =>| // ==>|' words.cee
    explains --explain-bounds-checks words.cee
    lacks "$stdout" this.
    sed -i 's| // => .*||; s| // ==>| // =>|' words.cee
    explains --explain-overflow-checks words.cee
}

advice_fits_the_check() {
    printf '%s\n' '@noPanic fn at(s: Slice<u8>, i: usize) -> u8 => s[i];' 'fn main() {}' >advice.cee
    exits 1 "$CEESAFEC" check advice.cee
    has "$stderr" 'compare the index with the length first'
    printf '%s\n' '@noPanic fn less(a: u8, b: u8) -> u8 => a - b;' 'fn main() {}' >advice.cee
    exits 1 "$CEESAFEC" check advice.cee
    has "$stderr" checkedSub
}

a_tested_member_is_loaded_once() {
    "$CEESAFEC" build --verify --emit c -o c "$cases/reused-loads-see-every-write.cee"
    sed -n '/ ceeF_push(.*{$/,/^}/p' c/main.c >body
    has body cee_once
    [ "$(grep -c -- '->used' body)" = 2 ] || fail "'used' is not loaded once and stored once"
}

# body_of NAME OPTION...: writes that function's C to the file `body`.
body_of() {
    name=$1
    shift
    "$CEESAFEC" build --verify --profile freestanding --emit c -o c checks.cee "$@"
    sed -n "/ ceeF_$name(.*{\$/,/^}/p" c/main.c >body
    [ -s body ] || fail "no function $name"
}

each_switch_keeps_its_own() {
    write_checked_program
    body_of sum
    lacks body CEE_FAIL
    lacks body cee_add_
    has body readLE_u32_unchecked
    body_of sum --no-bce
    has body 'CEE_FAIL(INDEX'
    lacks body cee_add_u32
    lacks body unchecked
    body_of sum --no-oce
    lacks body CEE_FAIL
    has body cee_add_u32
    body_of copy
    has body cee_copy_forward
    body_of copy --no-block-operations
    lacks body cee_copy_forward
    has body 'v_n <= v_to.f_length'
    body_of copy --no-loop-versioning
    lacks body 'v_n <= v_to.f_length'
}

no_switch_changes_a_promise() {
    for case in guards loops memory callees; do
        source=$root/tests/cases/no-panic/$case.cee
        exits 1 "$CEESAFEC" check "$source"
        mv "$stderr" checked
        exits 1 "$CEESAFEC" build --emit c -o c --no-bce --no-oce --no-closure-specialisation "$source"
        cmp checked "$stderr"
    done
}

run_tests reports_name_the_missing_fact each_switch_keeps_its_own no_switch_changes_a_promise \
    reports_are_about_the_c_and_in_the_users_words advice_fits_the_check a_tested_member_is_loaded_once
