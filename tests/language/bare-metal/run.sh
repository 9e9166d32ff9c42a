#!/bin/sh
# What a program without C around it needs: hooks, interrupt handlers, masks and fences, and the memory functions.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
unset CC

handler='@hook(panic) fn onPanic(reason: StringView, file: Slice<u8>, line: u32, column: u32) -> never { loop {} }'
sleeper='extern "C" { @effects(sleep) fn nap(); }
/// Safety: it takes nothing.
fn sleep() { unsafe { nap(); } }'

# checks STATUS LINE...
checks() {
    status=$1
    shift
    printf '%s\n' "$@" >m.cee
    exits "$status" cee check --profile freestanding --arch riscv32 m.cee
}

handlers_keep_their_promises() {
    checks 0 "$sleeper" "$handler" '@hook(idle) fn idle(executor: *mut void, deadline: u64) => sleep();' '@interrupt fn f() {}'
    checks 1 "$sleeper" '@hook(wake) @effects(sleep) fn wake(executor: *mut void) => sleep();'
    has "$stderr" N0295
    checks 1 "$sleeper" '@interrupt fn f() => sleep();'
    has "$stderr" N0295
    checks 1 '@interrupt fn f(n: u32) {}'
    has "$stderr" N0946
    checks 1 "$(echo "$handler" | sed 's/loop {}/loop { let last = file[0]; }/')"
    has "$stderr" N0900
}

the_audit_lists_them() {
    checks 0 "$handler" '@interrupt fn onTimer() {}' 'extern "C" { @linkerSymbol("end") const END: *u8; }'
    exits 0 cee audit --profile freestanding --arch riscv32 m.cee
    has "$stdout" 'hook onPanic: @hook(panic)'
    has "$stdout" 'interrupt handler onTimer'
    has "$stdout" 'linker symbol END: @linkerSymbol("end")'
    exits 0 cee check --profile freestanding --arch riscv32 --forbid-unsafe m.cee
    for trusted in '@section(".noinit") static FLAG: bool = true;' '@hook(slot) fn slot() -> *mut *mut void => 0 as *mut *mut void;'; do
        checks 0 '/// Safety: it is so.' "$trusted"
        exits 1 cee check --profile freestanding --forbid-unsafe m.cee
        has "$stderr" N0901
    done
}

each_processor_has_its_instructions() {
    cat >m.cee <<'END'
@export fn pause() {
    Cpu.withoutInterrupts(() => Cpu.waitForInterrupt());
    Cpu.deviceFence();
}
END
    while read -r arch instructions; do
        exits 0 cee build --profile freestanding --arch "$arch" --cc clang --cflag -Werror --emit obj -o m.o m.cee
        llvm-objdump -d m.o >listing
        for instruction in $instructions; do has listing "$instruction"; done
    done <<'END'
x86_64 cli sti mfence
aarch64 DAIFSet DAIFClr wfi dsb
armv7 cpsid cpsie wfi dsb
cortex-m0 primask cpsid cpsie wfi dsb
riscv64 csrrci csrsi wfi fence
END
}

# The driver is C, so that it can call them with every overlap. The host's own are linked under other names.
the_memory_functions_are_right() {
    checks 0 "$handler"
    exits 0 cee build --profile freestanding --emit c -o out m.cee
    cat >driver.c <<'END'
#include <string.h>
void *my_move(void *, const void *, size_t), *my_copy(void *, const void *, size_t), *my_set(void *, int, size_t);
int my_compare(const void *, const void *, size_t);
int main(void) {
    for (size_t n = 0; n < 16 * 16 * 16; n++) {
        char ours[33] = "0123456789abcdef\xf0\x81ghijklmnopqrst", theirs[33], copy[33];
        const size_t to = n % 16, from = n / 16 % 16, count = n / 256;
        memcpy(theirs, ours, 33);
        memmove(theirs + to, theirs + from, count);
        memset(theirs + 30, (int)n, count % 3);
        if (my_move(ours + to, ours + from, count) != ours + to || my_set(ours + 30, (int)n, count % 3) != ours + 30 ||
            memcmp(my_copy(copy, ours, 33), theirs, 33) != 0)
            return 1;
        const int found = my_compare(ours + to, ours + from, count), wanted = memcmp(ours + to, ours + from, count);
        if ((found < 0) != (wanted < 0) || (found > 0) != (wanted > 0))
            return 2;
    }
    return 0;
}
END
    for cc in gcc clang; do
        $cc -O3 -Dmemmove=my_move -Dmemcpy=my_copy -Dmemset=my_set -Dmemcmp=my_compare -c out/ceesafe_rt_memory.c
        nm -u ceesafe_rt_memory.o >undefined
        is undefined ''
        $cc -o driver driver.c ceesafe_rt_memory.o
        ./driver
    done
}

a_package_with_hooks_can_be_tested() {
    checks 0 "$handler" '@hook(now) fn now() -> u64 => 7;' '@test fn isSeven() { assert(now() == 7, "seven"); }'
    exits 0 cee test --profile freestanding m.cee
}

run_tests handlers_keep_their_promises the_audit_lists_them each_processor_has_its_instructions \
    the_memory_functions_are_right a_package_with_hooks_can_be_tested
