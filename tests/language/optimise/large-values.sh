# shellcheck shell=sh disable=SC2154 # run.sh sets the variables.

a_large_value_is_on_the_stack_once() {
    cat >a.cee <<'END'
extern "C" { fn sink(bytes: *u8); }
struct Big { bytes: [u8; 5000]; count: u32; }
const TABLE: [u32; 2000] = [7; 2000];

/// Safety: `sink` only reads.
fn show(bytes: Slice<u8>) { unsafe { sink(bytes.ptr); } }
fn make(count: u32) -> Big { let made = Big { bytes: [1; 5000], count: count }; show(made.bytes[..]); return made; }
fn take(given: Big) { show(given.bytes[..]); }

@export fn pass(count: u32) { let kept = make(count); take(kept); }
@export fn passTwice(count: u32) { take(make(count)); take(make(0)); }
@export fn look(at: usize) -> u32 { let table = TABLE; return table[at]; }
END
    for cc in gcc clang; do
        "$CEESAFEC" build a.cee --profile freestanding --emit obj -o a.o --cc $cc
        exits 0 "$CEESAFEC" verify a.o --allow sink --allow ceesafe_panic --max-stack 5400
    done
}

a_configured_program_passes_by_reference() {
    cat >a.cee <<'END'
@cfg("FAST") fn pick(table: [u64; 64]) -> u64 => table[0];
@cfg("!FAST") fn pick(table: [u64; 64]) -> u64 => table[1];
fn ends(table: [u64; 64]) -> u64 => table[0] ^ table[63];
@export fn both(value: u64) -> u64 { let table = [value; 64]; return ends(table) ^ pick(table); }
END
    exits 0 "$CEESAFEC" build a.cee --profile freestanding --emit c -o c
    has c/main.c 'ceeF_ends(ceeT_Array64_u64 *);'
    has c/main.c 'ceeF_pick(ceeT_Array64_u64 *);'
}

run_tests a_large_value_is_on_the_stack_once a_configured_program_passes_by_reference
