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
@export fn uses(n: usize) -> u8 {
    var to: [u8; 8] = [0; 8];
    copy(mut to[..], "12345678".bytes(), n);
    return at(to[..], n);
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

run_tests reports_name_the_missing_fact each_switch_keeps_its_own no_switch_changes_a_promise
