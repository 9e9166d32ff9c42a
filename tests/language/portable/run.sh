#!/bin/sh
# The C of `--emit c`, compiled with no special flag by each compiler, for each architecture and C library.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

# emit: writes the C for the source on standard input to ./c.
emit() {
    cat >program.cee
    "$CEESAFEC" build --emit c -o c program.cee
}

# compile TOOLCHAIN FLAG...: builds ./c, and makes ./program run it.
compile() {
    runner=
    case $1 in
    gcc | clang) command=$1 ;;
    musl) command='musl-gcc -static' ;;
    arm-gcc) command='aarch64-linux-gnu-gcc -static' runner=qemu-aarch64 ;;
    arm-clang) command='clang --target=aarch64-linux-gnu -fuse-ld=lld -static' runner=qemu-aarch64 ;;
    esac
    shift
    $command -Wall -Wextra -Werror "$@" c/*.c -pthread -o binary
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nulimit -c 0\nulimit -s 8192\nexec %s ./binary "$@"\n' "$runner" >program
    chmod +x program
}

overflows() {
    exits 134 ./program "$@"
    is "$stdout" before
    has "$stderr" 'ceesafe panic: stack overflow'
}

# The array of `leap` is larger than a stack and its guard together, so without probes its first write is beyond both.
an_overflow_is_reported() {
    emit <<'END'
fn fill(bytes: SliceMut<u8>) -> u8 {
    Console.writeBytes(bytes[..Process.argumentCount() / 100]);
    return bytes[bytes.length - 1];
}

fn leap() -> u8 {
    var bytes = [1u8; 12_000_000];
    return fill(mut bytes[..]);
}

fn fits() -> u8 {
    var bytes = [1u8; 6_000_000];
    return fill(mut bytes[..]);
}

fn descend(depth: u64) -> u8 {
    var bytes = [1u8; 100];
    return if (depth == 0) 0 else descend(depth - 1) ^ fill(mut bytes[..]);
}

fn work() -> u8 {
    let routes: [fn() -> u8; 2] = [leap, fits];
    let route = Process.argument(1)!.parseInt<usize>()!;
    return if (route < 2) routes[route]() else descend(1 << 40);
}

fn main() {
    Console.writeLine("before");
    Console.writeLine(if (Process.argumentCount() > 2) Thread.spawn(move () => work())!.join() else work());
}
END
    for build in 'gcc -O0' 'gcc -O2' 'clang -O0' 'clang -O2' 'musl -O2' 'arm-gcc -O2' 'arm-clang -O2'; do
        echo "$build"
        # shellcheck disable=SC2086
        compile $build
        for place in '' thread; do
            overflows 0 $place
            overflows 2 $place
            exits 0 ./program 1 $place
        done
    done
}

another_fault_is_no_overflow() {
    emit <<'END'
/// Safety: none; it is meant to fault.
fn main() => Console.writeLine(unsafe { (Process.argumentCount() as *u8).read() });
END
    compile gcc
    exits 139 ./program
    lacks "$stderr" overflow
}

the_runtime_builds_with_musl() {
    emit <<'END'
fn main() {
    var map = HashMap<u32, f64>.create();
    map.put(1, 0.5)!;
    let lock = Mutex<u8>.create(0)!;
    Clock.localOffset(Clock.now());
    Console.writeLine(File.kind(".")! is Some(PathKind.Directory));
    Console.writeLine(1.5f64);
}
END
    for dialect in c11 gnu11; do
        compile musl -std=$dialect
        exits 0 ./program
        is "$stdout" "$(printf '%s\n' true 1.5)"
    done
}

own_memory_functions_call_none() {
    cat >own.cee <<'END'
fn forward(target: SliceMut<u8>, source: Slice<u8>) {
    for (i in 0..target.length) { target[i] = source[i]; }
}

/// Safety: C's contract.
@export
unsafe fn memmove(to: *mut void, from: *void, count: usize) -> *mut void {
    SliceMut.fromRaw(to as *mut u8, count).copyFrom(Slice.fromRaw(from as *u8, count));
    return to;
}

/// Safety: C's contract.
@export
unsafe fn memcpy(to: *mut void, from: *void, count: usize) -> *mut void {
    if (count == 8) {
        (to as *mut u64).writeUnaligned((from as *u64).readUnaligned());
    } else {
        forward(SliceMut.fromRaw(to as *mut u8, count), Slice.fromRaw(from as *u8, count));
    }
    return to;
}

/// Safety: C's contract.
@export
unsafe fn memset(to: *mut void, value: i32, count: usize) -> *mut void {
    let target = SliceMut.fromRaw(to as *mut u8, count);
    let byte = truncate<u8>(value);
    for (i in 0..count) { target[i] = byte; }
    return to;
}

/// Safety: C's contract.
@export
unsafe fn memcmp(a: *void, b: *void, count: usize) -> i32 {
    let left = Slice.fromRaw(a as *u8, count);
    let right = Slice.fromRaw(b as *u8, count);
    if (left == right) { return 0; }
    var i: usize = 0;
    while (left[i] == right[i]) { i += 1; }
    return left[i] as i32 - right[i] as i32;
}

/// Safety: C's contract.
@export
unsafe fn strlen(text: *CChar) -> usize {
    var length: usize = 0;
    while ((text as *u8).add(length).read() != 0) { length = length.wrappingAdd(1); }
    return length;
}
END
    "$CEESAFEC" build --profile freestanding --emit c -o c own.cee
    for cc in gcc clang aarch64-linux-gnu-gcc 'clang --target=aarch64-linux-gnu'; do
        for level in -O0 -O2 -O3 -Os; do
            $cc $level -Wall -Wextra -Werror -S c/main.c -o own.s
            ! grep -E '^\s(callq?|jmp|bl?)\s+(mem|bcmp|strlen)' own.s || fail "$cc $level"
        done
    done
}

a_field_that_meets_a_macro_is_named() {
    cat >status.cee <<'END'
@header("limits.h")
extern "C" {}

@repr(C)
struct Status { code: i32; CHAR_BIT: i32; }
END
    "$CEESAFEC" build --emit obj status.cee -o status.o
    exits 2 "$CEESAFEC" build --emit obj --exports-header status.h status.cee -o status.o
    has "$stderr" 'status.cee:5: Status.CHAR_BIT has the name of a macro'
    echo '@repr(C) struct Task { current: i32; }' >task.cee
    exits 0 "$CEESAFEC" build --profile freestanding --kernel linux --emit c -o c --exports-header task.h task.cee
    has "$stderr" "'current' is a macro of Linux"
}

only_exposed_padding_is_cleared() {
    emit <<'END'
struct Private { small: u8; large: u64; }
@repr(C)
struct Shown { small: u8; large: u64; }

/// Safety: C's contract.
@export
unsafe fn reset(shown: *mut Shown) => shown.write(Shown { small: 1, large: 1 });

fn main() {
    var values = Vector<Private>.create();
    values.push(Private { small: 1, large: 2 })!;
    let boxed = Box.create(values[0])!;
    Console.writeLine(boxed.small);
}
END
    grep -o 'ceeZ[A-Za-z0-9_]*' c/main.c | sort -u >clearers
    is clearers ceeZ_Shown
}

run_tests an_overflow_is_reported another_fault_is_no_overflow the_runtime_builds_with_musl \
    own_memory_functions_call_none a_field_that_meets_a_macro_is_named only_exposed_padding_is_cleared
