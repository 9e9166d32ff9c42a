# shellcheck shell=sh disable=SC2154,SC2317
# `audit` and `--forbid-unsafe`.

# Everything here is trusted, and only the last three items say `unsafe`.
write_trusting() {
    cat >trusting.cee <<'END'
@header("time.h", "limits.h")
extern "C" {
    @effects()
    fn time(at: *mut i64) -> i64;
    static daylight: i32;
    static mut timezone: CLong;
    @cvalue("INT_MAX - 1") const MOST: i32;
    struct timespec { tv_sec: i64; }
}
static mut TICKS: u64 = 0;
@export("ticks_first") fn first() -> u32 => 1;
@callback fn onTick() {}

/// The time.
/// Safety: `time` accepts
///   "null".
fn now() -> i64 {
    // A comment is no line.
    return unsafe { time(0 as *mut i64) };
}
struct Heap {
    /// Safety: none needed.
    drop { let f = () => { unsafe {
        /* unsafe */
    } }; }
}
impl Allocator for Heap {
    fn allocate(borrow this, layout: Layout) -> Result<*mut u8, AllocError> => Ok(8 as *mut u8);
    /// Safety: nothing is freed.
    unsafe fn deallocate(borrow this, block: *mut u8, layout: Layout) {
    }
}
END
}

audit_lists_all_that_is_trusted() {
    write_trusting
    write_hello
    exits 0 cee audit trusting.cee hello.cee
    is "$stdout" 'trusting.cee:1:9: header time.h
trusting.cee:1:19: header limits.h
trusting.cee:4:8: extern function time: @effects()
trusting.cee:5:12: extern static daylight
trusting.cee:6:16: extern static timezone: mut
trusting.cee:7:34: extern constant MOST: @cvalue("INT_MAX - 1")
trusting.cee:8:12: extern type timespec
trusting.cee:10:12: static mut TICKS
trusting.cee:11:27: export first: @export("ticks_first")
trusting.cee:12:14: callback onTick: @callback
trusting.cee:19:12: unsafe block in now
    Safety: `time` accepts "null".
trusting.cee:23:28: unsafe block in Heap.drop
    Safety: none needed.
trusting.cee:27:1: allocator Heap
trusting.cee:30:15: unsafe function Heap.deallocate
    Safety: nothing is freed.

trusting.cee: 5 of 24 lines unsafe (20.84%)
hello.cee: 0 of 1 line unsafe (0.00%)
total: 5 of 25 lines unsafe (20.00%)'
    exits 0 cee audit --format json trusting.cee hello.cee
    json '.lines == 25 and .unsafeLines == 5 and .unsafePercent == 20 and (.findings | length) == 14'
    json '.files[1] == {file: "hello.cee", lines: 1, unsafeLines: 0, unsafePercent: 0}'
    json '.findings[2] | .kind == "extern function" and .claims == ["@effects()"] and .safety == null'
    json '.findings[10] | .start == {line: 19, column: 12} and .name == "now" and (.safety | endswith("\"null\"."))'
}

audit_needs_a_program_that_checks() {
    write_wrong
    exits 1 cee audit wrong.cee
    has "$stderr" N0205
    is "$stdout" ''
    : >empty.cee
    exits 0 cee audit --profile freestanding --no-float empty.cee
    is "$stdout" "$(printf '%s\n' 'The program asks for no trust of its own.' 'empty.cee: 0 of 0 lines unsafe (0.00%)')"
    refuses "'--format' takes text|json" audit --format xml empty.cee
}

unsafe_can_be_forbidden() {
    write_trusting
    write_hello
    exits 1 cee check --forbid-unsafe --diagnostics-format json trusting.cee
    json '[.diagnostics[] | [.code, .start.line]] == [["N0901", 19], ["N0901", 23], ["N0901", 30]]'
    exits 1 cee build --forbid-unsafe trusting.cee hello.cee -o program
    holds_only . hello.cee trusting.cee
    exits 0 cee run --forbid-unsafe hello.cee
    is "$stdout" hello
}

c_data_needs_a_header_when_unsafe_is_forbidden() {
    printf '%s\n' 'extern "C" { static table: [u8; 64]; static mut count: u32; }' \
        '@export("last") fn last() -> u8 => table[63];' >bare.cee
    exits 0 cee check bare.cee
    exits 1 cee check --forbid-unsafe --diagnostics-format json bare.cee
    json '[.diagnostics[] | [.code, .start.column]] == [["N0901", 21]]'
    { echo '@header("table.h")' && cat bare.cee; } >named.cee
    echo 'extern const unsigned char table[64];' >table.h
    exits 0 cee build --forbid-unsafe --emit obj --cflag -I. -o named.o named.cee
    echo 'extern const unsigned char table[];' >table.h
    exits 0 cee build --emit obj --cflag -I. -o named.o named.cee
    exits 2 cee build --forbid-unsafe --emit obj --cflag -I. -o named.o named.cee
    has "$stderr" 'incomplete type'
}

run_tests c_data_needs_a_header_when_unsafe_is_forbidden
lists_a_claim_of_thread_safety() {
    printf '/// Safety: never followed.\n@threadSafe struct Token { at: *u8; }\n' >token.cee
    exits 1 cee audit token.cee
    exits 0 cee audit --trusted token.cee
    has "$stdout" 'token.cee:2:20: thread-safe struct Token'
    has "$stdout" 'Safety: never followed.'
}

run_tests lists_a_claim_of_thread_safety audit_lists_all_that_is_trusted audit_needs_a_program_that_checks unsafe_can_be_forbidden

marks_a_macro() {
    echo 'extern "C" { @cmacro @lvalue(count) fn bump(count: *mut i32); }' >bump.cee
    exits 0 cee audit bump.cee
    has "$stdout" 'extern macro bump: @cmacro @lvalue(count)'
}

run_tests marks_a_macro
