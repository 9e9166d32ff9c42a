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

# Each export holds its value once, of 168 or 808 bytes, beside the results that are on their way into it.
a_value_is_not_copied_by_each_move() {
    cat >device.cee <<'END'
extern "C" { fn acquire(kind: u32, words: *mut u64) -> i32; fn release(word: u64); fn take(size: usize) -> *mut u8; }

struct Heap {}
impl Allocator for Heap {
    /// Safety: `take` gives so many bytes, or null.
    fn allocate(borrow this, layout: Layout) -> Result<*mut u8, AllocError> => Ok(unsafe { take(layout.size) });
    /// Safety: it does nothing.
    unsafe fn deallocate(borrow this, block: *mut u8, layout: Layout) {}
}

struct Resource<const N: usize> {
    words: [u64; N];
    kind: u64;

    /// Safety: `acquire` writes at most three words.
    fn open(kind: u32) -> Result<Resource<N>, i32> {
        var words: [u64; N] = [0; N];
        let status = unsafe { acquire(kind, borrow mut words[0] as *mut u64) };
        if (status != 0) { return Err(status); }
        return Ok(Resource<N> { words: words, kind: kind as u64 });
    }

    /// Safety: `release` takes any number.
    drop { unsafe { release(this.words[0]); } }
}

struct Device { a: Resource<3>; b: Resource<5>; c: Resource<5>; d: Resource<3>; id: u64; }
struct Counted<T> { owners: usize; value: T; }

fn share<T>(value: T) -> Result<*mut Counted<T>, i32> =>
    Ok(Box.intoRaw(Box.createIn(Heap {}, Counted<T> { owners: 1, value: value }).ok().okOr(-12)?));
END
    cat >probe.cee <<'END'
fn device(id: u64) -> Result<*mut Counted<Device>, i32> => share(Device {
    a: Resource<3>.open(1)?, b: Resource<5>.open(2)?, c: Resource<5>.open(3)?, d: Resource<3>.open(4)?, id: id });
@export fn probe(id: u64) -> bool => device(id).isOk();
END
    cat >ring.cee <<'END'
fn ring() -> Result<*mut Counted<Resource<100>>, i32> { let slots = Resource<100>.open(1)?; return share(slots); }
@export fn start() -> bool => ring().isOk();
END
    for cc in gcc clang; do
        for program in probe:480 ring:960; do
            "$CEESAFEC" build device.cee "${program%:*}.cee" --profile freestanding --emit obj -o a.o --cc $cc \
                --cflag -mgeneral-regs-only
            exits 0 "$CEESAFEC" verify a.o --allow acquire --allow release --allow take --allow ceesafe_panic \
                --max-stack "${program#*:}"
        done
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

run_tests a_large_value_is_on_the_stack_once a_value_is_not_copied_by_each_move \
    a_configured_program_passes_by_reference
