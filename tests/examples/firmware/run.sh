#!/bin/sh
# Builds docs/examples/firmware with its own Makefile, and boots it in QEMU on a Cortex-M3 and on riscv32.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
unset CC MAKEFLAGS

copy_example() {
    cp -R "$root/docs/examples/firmware" "$root/docs/examples/lz4" .
    rm -rf firmware/out
}

# build STATUS TARGET VARIABLE=VALUE...
build() {
    status=$1
    shift
    exits "$status" timeout 100 make -s -C firmware CEESAFEC="$CEESAFEC" "$@" </dev/null
}

# boots BOARD VARIABLE=VALUE...: the image does its work, and its stack stays within the bound.
boots() {
    board=$1
    shift
    build 0 "run-$board" "$@"
    has "$stdout" 'tick, tock, tick, tock, tick, tock: this line was packed in flash'
    has "$stdout" 'beats: 3'
    has "$stdout" '0 undefined'
    has "$stdout" '[interrupt]'
    bound=$(sed -n 's/^ *stack *ok *at most \([0-9]*\) bytes$/\1/p' "$stdout")
    used=$(sed -n 's/^stack used: //p' "$stdout")
    if [ "$used" -gt "$bound" ] || [ "$used" -lt $((bound / 2)) ]; then
        fail "$board used $used bytes of stack, and its bound is $bound"
    fi
}

both_boards_boot() {
    copy_example
    for board in cortex-m3 riscv32; do
        boots "$board"
        flash=$(llvm-size "firmware/out/$board.elf" | awk 'NR == 2 { print $1 + $2 }')
        [ "$flash" -le 14336 ] || fail "$board takes $flash bytes of flash"
    done
}

gcc_builds_them_too() {
    copy_example
    CC=arm-none-eabi-gcc boots cortex-m3
    CC=riscv64-unknown-elf-gcc boots riscv32 C_FLAGS='-Os -ffunction-sections -mno-relax'
}

a_panic_reaches_the_hook() {
    copy_example
    sed 's/PACKED\[\.\.\]/PACKED[..10]/' firmware/app/src/tasks.cee >edited
    mv edited firmware/app/src/tasks.cee
    line=$(grep -n lz4.decompress firmware/app/src/tasks.cee | cut -d : -f 1)
    for board in cortex-m3 riscv32; do
        build 0 "run-$board"
        grep -q "^panic: unwrapped null at .*tasks.cee:$line\$" "$stdout" || fail "$(cat "$stdout")"
    done
}

a_stack_that_could_overflow_gives_no_image() {
    copy_example
    build 2 out/cortex-m3.elf STACK_BYTES=512
    has "$stdout" 'over the limit of 512'
    [ ! -e firmware/out/cortex-m3.elf ] || fail 'the image was kept'
}

run_tests both_boards_boot gcc_builds_them_too a_panic_reaches_the_hook a_stack_that_could_overflow_gives_no_image
