#!/bin/sh
# `--arch`. With TARGETS=all, as `make test-targets` sets it, every build is tried in place of a sample.
# shellcheck disable=SC2317 # run_tests calls the tests.
. "$(dirname "$0")/../../lib.sh"

RUNNER=${RUNNER:-$root/build/runner}
WARNINGS='-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wcast-qual -Wundef -Werror'

{
    for type in i8 u16 i32 u32 i64 u64; do sed "s/TYPE/$type/g" "$suite_folder/integers.in"; done
    for type in u16 u32 u64; do sed "s/TYPE/$type/g" "$suite_folder/unsigned.in"; done
} >"$scratch/each_type.cee"

# digests ARCH CC LEVEL: links arithmetic.cee with no library, runs it, and prints what it wrote. The files that suit
# the processor are in `parts`.
digests() {
    case $1 in
    x86) gcc=i686-linux-gnu-gcc emulator=qemu-i386 ;;
    armv7 | cortex-*) gcc=arm-linux-gnueabihf-gcc emulator=qemu-arm ;;
    riscv*) gcc=riscv64-linux-gnu-gcc emulator=qemu-$1 ;;
    x86_64) gcc=x86_64-linux-gnu-gcc emulator=qemu-x86_64 ;;
    esac
    cc=clang link=ld.lld
    [ "$2" = clang ] || cc=$gcc link="$gcc -nostdlib -static -Wl,--no-relax"
    [ "$1 $2" != 'riscv32 gcc' ] || link="$link -march=rv32imac -mabi=ilp32"
    # shellcheck disable=SC2046,SC2086 # One word for each flag and file.
    (cd "$suite_folder" && "$CEESAFEC" build --profile freestanding --arch "$1" --cc "$cc" --emit obj \
        -o "$OLDPWD/program.o" $(printf -- '--cflag=%s ' "$3" $WARNINGS) arithmetic.cee "$scratch/each_type.cee" $parts start.c) >&2
    $link program.o -o program >&2
    "$emulator" ./program >bytes
    od -A n -t x8 -w8 -v bytes
}

# agrees_with_native ARCH 'CC LEVEL'...
agrees_with_native() {
    arch=$1
    shift
    [ "${TARGETS:-}" != all ] || set -- 'gcc -O0' 'gcc -O2' 'gcc -Os' 'clang -O0' 'clang -O2' 'clang -Os' 'clang -Oz'
    digests x86_64 clang -O0 >native
    [ "$(sort -u native | wc -l)" -eq 12 ] || fail "$(cat native)" 'not 12 digests'
    for build; do
        echo "$arch $build"
        # shellcheck disable=SC2086 # Two words.
        digests "$arch" $build >found
        diff native found
    done
}

cortex_m0_needs_no_library() {
    parts='loads.cee narrow.cee'
    agrees_with_native cortex-m0 'gcc -Os' 'clang -O2'
}

cortex_m3_needs_no_library() {
    parts='updates.cee narrow.cee'
    agrees_with_native cortex-m3 'gcc -O0' 'clang -Os'
}

riscv32_needs_no_library() {
    parts='updates.cee narrow.cee'
    agrees_with_native riscv32 'gcc -Os' 'clang -O0'
}

riscv64_needs_no_library() {
    parts='updates.cee wide.cee'
    agrees_with_native riscv64 'gcc -O0'
}

armv7_needs_no_library() {
    parts='updates.cee wide.cee'
    agrees_with_native armv7 'gcc -O2'
}

x86_needs_no_library() {
    parts='updates.cee wide.cee'
    agrees_with_native x86 'clang -O2'
}

c_for_another_target_names_the_option() {
    echo '@export("next") fn next(n: usize) -> usize => n + 1;' >next.cee
    exits 0 cee build --profile freestanding --emit c -o wide next.cee
    exits 0 cee build --profile freestanding --emit c -o narrow --arch armv7 next.cee
    compile() { clang --target="$1" -ffreestanding -fsyntax-only -I "$2" "$2"/*.c; }
    exits 0 compile riscv64-none-elf wide
    exits 0 compile armv7a-none-eabi narrow
    for wrong in 'armv7a-none-eabi wide' 'riscv64-none-elf narrow' 'i686-none-elf narrow'; do
        # shellcheck disable=SC2086 # Two words.
        exits 1 compile $wrong
        has "$stderr" 'ceesafec --arch'
    done
}

# The flags make this gcc like arm-none-eabi-gcc.
int32_t_may_be_long() {
    printf '#include <stdint.h>\n#include <stddef.h>\nint take(unsigned *a, uint32_t *b, size_t *c, long d);\n' >take.h
    echo '@header("take.h") extern "C" { fn take(a: *mut u32, b: *mut u32, c: *mut usize, d: CLong) -> i32; }
        /// Safety: it is never run.
        @export("give") fn give(a: *mut u32, c: *mut usize) -> i32 => unsafe { take(a, a, c, 1) };' >give.cee
    exits 0 cee build --profile freestanding --arch cortex-m3 --cc arm-linux-gnueabihf-gcc --emit obj -o give.o \
        --cflag -U__INT32_TYPE__ --cflag -D__INT32_TYPE__=long --cflag -U__UINT32_TYPE__ \
        --cflag '-D__UINT32_TYPE__=unsigned long' --cflag -I. --cflag -Wall --cflag -Werror give.cee
}

what_a_processor_cannot_run_is_refused() {
    echo 'fn main() { Console.writeLine(layoutOf<usize>().size); }' >size.cee
    exits 2 cee build --arch cortex-m3 size.cee
    has "$stderr" "add '--profile freestanding'"
    exits 2 cee run --arch riscv32 size.cee
    has "$stderr" "add '--interp'"
    exits 2 cee check --arch mips size.cee
    has "$stderr" 'riscv32'
    exits 2 cee check --profile freestanding --kernel cosmoos --arch x86 size.cee
    has "$stderr" 'not on x86'
    exits 0 cee run --arch riscv32 --interp size.cee
    is "$stdout" 4
}

the_interpreter_is_the_target() {
    echo 'fn main() {
        var large = Vector<u8>.create();
        large.resize(3 << 20, 7)!;
        Console.write(Target.pointerBits() + large[large.length - 1] as u32);
        Console.write(Target.isX86_64());
        Console.write(Target.isAArch64());
    }' >ask.cee
    for answer in 'cortex-m0 39falsefalse' 'arm64 71falsetrue' 'x86_64 71truefalse'; do
        exits 0 cee run --interp --arch "${answer% *}" ask.cee
        is "$stdout" "${answer#* }"
    done
}

# Only the environment's hooks and the memory functions may be left undefined.
the_executor_needs_32_bit_atomics_only() {
    echo 'async fn later(n: u64) -> u64 { await Timer.sleep(n / 3)!; return n; }
        @export("wait_for") fn waitFor(n: u64) -> u64 => Async.run(later(n));' >wait.cee
    for arch in cortex-m3 riscv32; do
        exits 0 cee build --profile freestanding --arch $arch --emit obj -o wait.o wait.cee
        llvm-nm -u wait.o >undefined
        has undefined ceesafe_env_idle
        lacks undefined ' __'
    done
    exits 1 cee check --profile freestanding --arch cortex-m0 wait.cee
    has "$stderr" 'wait.cee:2:'
    has "$stderr" N0940
}

# Sizes and offsets past 4 GiB, in a file that is one hole.
a_32_bit_program_sees_large_files() {
    truncate -s 5G large
    echo 'fn main() {
        let file = File.open("large")!;
        var bytes = [1u8; 8];
        Console.writeLine(file.readAt(mut bytes[..], 5 * (1 << 30) - 3)!);
        Console.writeLine(ReadOnlyMapping.mapSharedReadOnly(file, 100, ~0usize).isErr());
    }' >large.cee
    exits 0 cee build --arch armv7 --cflag -static --cflag -O0 -o program large.cee
    exits 0 qemu-arm ./program
    is "$stdout" "$(printf '3\ntrue')"
}

# run_cases ARCH CASE...
run_cases() {
    arch=$1
    shift
    [ "${TARGETS:-}" != all ] || set -- .
    (cd "$root/tests/cases" && "$RUNNER" "$CEESAFEC" "--arch=$arch" "$@") >"$scratch/cases" || suite_status=1
    sed -e "s#^\(ok\|FAIL\) \(\./\)*#\1 $suite/$arch/#" "$scratch/cases"
}

run_tests cortex_m0_needs_no_library cortex_m3_needs_no_library riscv32_needs_no_library riscv64_needs_no_library \
    armv7_needs_no_library x86_needs_no_library c_for_another_target_names_the_option int32_t_may_be_long \
    what_a_processor_cannot_run_is_refused the_interpreter_is_the_target the_executor_needs_32_bit_atomics_only \
    a_32_bit_program_sees_large_files
run_cases x86 atomics/shared-with-c-threads.cee async/a-scope-is-an-expression.cee
run_cases armv7 async/any-call-may-be-a-task.cee
run_cases riscv64 atomics/every-operation.cee
exit "$suite_status"
