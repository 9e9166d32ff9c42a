# shellcheck shell=sh disable=SC2154,SC2317
# What a reviewer sees in the C, and what -Os leaves of it.

# emits FILE: leaves the C in c/main.c, which both compilers must take in silence.
emits() {
    exits 0 cee build "$1" --profile freestanding --emit c -o c
    for compiler in gcc clang; do
        exits 0 "$compiler" -std=c11 -O2 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -c c/main.c -o main.o
    done
}

trivial_library_functions_are_expressions() {
    cat >program.cee <<'END'
fn same(n: u32) -> u32 => n;
/// Safety: `p` points to a number.
@export unsafe fn scramble(p: *mut u32, n: u32) -> u32 {
    p.write(same(n).wrappingMul(31).rotateLeft(5));
    return p.read().saturatingAdd(n);
}
END
    emits program.cee
    has c/main.c 'ceeF_same(v_n) * 31'
    has c/main.c ' << 5) | (t_'
    has c/main.c 'ceeF_u32_saturatingAdd(*v_p, v_n)'
    has c/main.c 'if (cee_add_overflows_u32(v_this, v_other)) return 0xFFFFFFFFu;'
    lacks c/main.c ceeF_Ptr
}

constants_keep_their_spelling() {
    cat >program.cee <<'END'
const EINVAL: i32 = 22;
const LOWEST: i32 = -5;
const ROOM: u8 = 64;
@export fn judge(n: i32, byte: u8) -> i32 {
    if (n - LOWEST > ROOM as i32) { return -EINVAL; }
    if (byte == '"' || byte & 0xF0 == 0x80) { return -LOWEST; }
    return if (byte == ROOM - 1) 22 else 0;
}
END
    emits program.cee
    for text in '#define ceeC_LOWEST (-5)' 'return -ceeC_EINVAL;' '> ceeC_ROOM)' "== '\"'" '& 0xF0' '5 /* -LOWEST */' \
        '63 /* ROOM - 1 */' 'return 22;'; do
        has c/main.c "$text"
    done
}

error_paths_are_flat() {
    cat >program.cee <<'END'
extern "C" { fn take(n: i32) -> i32; fn give(n: i32); }
struct Device {
    id: i32;
    /// Safety: it was taken.
    drop { unsafe { give(this.id); } }
}
/// Safety: any number may be asked for.
fn open(n: i32) -> Result<Device, i32> {
    let id = unsafe { take(n) };
    return if (id < 0) Err(id) else Ok(Device { id: id });
}
fn keep(device: Device) {}
fn probe(n: i32) -> Result<i32, i32> {
    let first = open(1)?;
    let second = open(2)?;
    let third = open(3)?;
    if (n == 7) { keep(second); }
    let fourth = open(4)?;
    return Ok(first.id + third.id + fourth.id);
}
@export fn entry(n: i32) -> i32 => probe(n).ok() ?? 0;
END
    emits program.cee
    sed -n '/^static .*ceeF_probe.*{$/,/^}/p' c/main.c >body
    for text in 'goto cee_drop_first_' 'if (t_second_is_live)' '.f_tag == ceeV_Result_Err)'; do has body "$text"; done
    lacks body '            '
}

a_doc_comment_stays_a_comment() {
    mkdir 'b*'
    # shellcheck disable=SC1003
    printf '%s\n' '/// Ends */ int x; /* and ??/' '///' '/// joins *\' '/// / or é' \
        '@export fn one() -> i32 => 1;' >'b*/a.cee'
    emits 'b*/a.cee'
    sed -n '/^\/\* b/,/\*\/$/p' c/main.c >comment
    is comment "/* b* /a.cee:5
 * Ends * / int x; / * and ? ?/
 *
 * joins *'\\'
 * / or é */"
}

long_lines_are_broken() {
    name=aParameterWithQuiteALongName
    cat >program.cee <<END
fn pick(${name}1: u32, ${name}2: u32, ${name}3: u32, text: StringView) -> usize {
    if (${name}1 == ${name}2 && ${name}2 != ${name}3 && ${name}3 > 9) { return text.length; }
    return 0;
}
@export fn entry(n: u32) -> usize => pick(n, n ^ 1, n ^ 2, "a text, with (spaces) and \\" that is not broken") +
    pick(n, n, n, "") + pick(1, n, 2, "another text, with spaces in it");
END
    emits program.cee
    [ "$(awk 'length > 120' c/main.c)" = '' ] || fail "$(awk 'length > 120' c/main.c)"
    has c/main.c '"a text, with (spaces) and \" that is not broken"'
}

# Each is compared with the same program built without the optimisation.
small_code_has_one_copy_of_a_loop() {
    cat >program.cee <<'END'
/// Safety: `data` has `length` bytes.
@export unsafe fn repeat(data: *mut u8, length: usize, at: usize, from: usize, count: usize) -> u8 {
    let bytes = SliceMut.fromRaw(data, length);
    for (i in 0..count) { bytes[at + i] = bytes[from + i]; }
    return 0;
}
END
    for level in -Os -O2; do
        for option in --verify --no-loop-versioning; do
            exits 0 cee build program.cee --profile freestanding --emit obj --cc gcc --cflag $level $option -o program.o
            size -A program.o | awk '/^\.text/ { sum += $2 } END { print sum }' >"size$level$option"
        done
    done
    is size-Os--verify "$(cat size-Os--no-loop-versioning)"
    [ "$(cat size-O2--verify)" -gt "$(cat size-O2--no-loop-versioning)" ] || fail 'the loop has no second copy at -O2'
}

a_zeroed_array_is_not_data() {
    for size in 40 70000; do
        printf '%s\n' 'fn main() {' "    var bytes: [u8; $size] = [0; $size];" '    bytes[Process.argumentCount() % 40] = 1;' \
            '    Console.writeBytes(bytes[..]);' '}' >program.cee
        exits 0 cee build program.cee --emit c -o c
        gcc -Os -c c/main.c -o main.o
        size -A main.o >sections
        lacks sections .rodata
    done
}

small_code_has_one_copy_of_a_function() {
    exits 0 cee build "$cases/small-code-keeps-the-checks-of-both-copies.cee" --emit c -o c
    has c/main.c 'if (cee_for_speed())'
    has c/main.c 'return ceeF_scrambled(v_state, v_bound);'
}

only_what_is_in_doubt_is_tested() {
    exits 0 cee build "$cases/a-range-in-order-is-still-checked-against-its-end.cee" --emit c -o c
    is_count() { [ "$(grep -c "$2" c/main.c)" = "$1" ] || fail "'$2' is not there $1 times"; }
    is_count 1 'cee_check_range('
    is_count 1 'cee_check_range(0, '
    is_count 2 'cee_set_bytes('
}

a_three_way_comparison_is_no_difference() {
    cat >program.cee <<'END'
fn order(a: i8, b: i8) -> i32 => (a > b) as i32 - (a < b) as i32;
fn mirrored(a: i8, b: i8) -> i32 => (b > a) as i32 - (a > b) as i32;
fn same(a: i8, b: i8) -> i32 => (a > b) as i32 - (b < a) as i32;
fn flip(n: borrow mut i8) -> i32 { n = -*n; return 0; }
fn changed(a: i8, b: i8) -> i32 { var c = a; let above = (c > b) as i32; let _ = flip(mut c); return above - (c < b) as i32; }
fn main() {
    for (a in [-1i8, 0, 1]) { Console.writeLine("{} {} {} {}", order(a, 0), mirrored(a, 0), same(a, 0), changed(a, 0)); }
}
END
    exits 0 cee build program.cee --emit c -o c
    [ "$(grep -c ' | -' c/main.c)" = 2 ] || fail 'not just two of the differences are rewritten'
    exits 0 cee run program.cee
    is "$stdout" "$(printf '%s\n' '-1 1 0 0' '0 0 0 0' '1 -1 0 0')"
}

run_tests trivial_library_functions_are_expressions constants_keep_their_spelling error_paths_are_flat \
    a_doc_comment_stays_a_comment long_lines_are_broken small_code_has_one_copy_of_a_loop a_zeroed_array_is_not_data \
    small_code_has_one_copy_of_a_function only_what_is_in_doubt_is_tested a_three_way_comparison_is_no_difference
