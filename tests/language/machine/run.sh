#!/bin/sh
# The instructions that atomics, volatile accesses and floats become, and what they ask of the C compiler.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

aarch64='clang --target=aarch64-unknown-none-elf -march=armv8-a -mno-outline-atomics'
x86_64='clang --target=x86_64-unknown-linux-gnu'

# unit: generates C in ./c from the source on standard input.
unit() {
    cat >unit.cee
    "$CEESAFEC" build --profile freestanding --emit c -o c unit.cee
}

# assemble 'COMPILER FLAG...': gives ./unit.s.
assemble() {
    $1 -ffreestanding -Wall -Wextra -Werror -Ic -S -o unit.s c/main.c
}

# memory_accesses: the AArch64 mnemonics in ./unit.s that load, store or call.
memory_accesses() {
    awk '$1 ~ /^(ld|st|bl$)/ { printf "%s ", $1 }' unit.s >accesses
}

constant_orderings_give_their_instructions() {
    unit <<'END'
@repr(C) struct Device { count: AtomicU32; status: Volatile<u16>; }

/// Safety: `pointer` holds a `Device`.
@export unsafe fn touch(pointer: *Device) {
    let device = Ptr.toBorrow(pointer);
    device.count.storeWith(device.count.loadWith(LoadOrdering.Acquire), StoreOrdering.Relaxed);
    device.count.storeWith(device.count.loadWith(LoadOrdering.Relaxed), StoreOrdering.Release);
    device.count.fetchAddWith(1, Ordering.Relaxed);
    let _ = device.count.compareExchangeWith(1, 2, Ordering.Release);
    device.count.swap(3);
    device.status.read();
    device.status.read();
}
END
    for level in -O1 -O2; do
        assemble "$aarch64 -mgeneral-regs-only $level"
        memory_accesses
        is accesses 'ldar str ldr stlr ldxr stxr ldxr stlxr ldaxr stlxr ldrh ldrh '
    done
}

integers_need_no_float_unit_and_no_library() {
    unit <<'END'
@export fn count(n: u64, relaxed: bool) -> u8 {
    let total = AtomicU8.create(saturatingTruncate<u8>(n));
    Cpu.spinHint();
    return total.fetchOrWith(1, if (relaxed) Ordering.Relaxed else Ordering.AcquireRelease);
}
END
    lacks c/main.c double
    lacks c/main.c FLOAT
    for compiler in "$aarch64" "$x86_64"; do
        assemble "$compiler -mgeneral-regs-only -O0"
        lacks unit.s __atomic
        lacks unit.s __aarch64
    done
}

floats_are_exact_or_refused() {
    unit <<'END'
@export fn length(x: f64, y: f64) -> f64 => (x * x + y * y).sqrt().floor();
END
    for compiler in "$aarch64" "$x86_64 -mfma" 'gcc -march=native -std=gnu11' 'gcc -march=native -std=c11'; do
        assemble "$compiler -O2"
        lacks unit.s fmadd
        exits 1 grep -E '(call|jmp|bl|b)[[:space:]]+(sqrt|floor)' unit.s
    done
    for compiler in "$x86_64 -ffast-math" "$x86_64 -mgeneral-regs-only"; do
        exits 1 assemble "$compiler"
        has "$stderr" 'exact IEEE 754 arithmetic'
    done
}

run_tests constant_orderings_give_their_instructions integers_need_no_float_unit_and_no_library \
    floats_are_exact_or_refused
