#!/bin/sh
# `ceesafec verify` on objects and linked images for Arm and RISC-V, from gcc and clang.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

here=$root/tests/tools/images
sources=$root/tests/tools/verify
arm_gcc=arm-none-eabi-gcc
riscv_gcc=riscv64-unknown-elf-gcc
rv32='-march=rv32imac -mabi=ilp32'
rv64='-march=rv64imac -mabi=lp64 -mcmodel=medany'

# Each line is the emulator, the gcc whose libgcc is linked, and a compiler. Between them they have every kind of jump
# table, frames with and without a frame pointer, save and restore millicode, and outlined code.
compilers="arm|$arm_gcc -mcpu=cortex-m0|$arm_gcc -mcpu=cortex-m0 -Os
arm|$arm_gcc -mcpu=cortex-m3|$arm_gcc -mcpu=cortex-m3 -O1 -fno-omit-frame-pointer
arm|$arm_gcc -march=armv7-a|$arm_gcc -march=armv7-a -marm -O2
arm|$arm_gcc -mcpu=cortex-m0|clang --target=thumbv6m-none-eabi -O2
arm|$arm_gcc -mcpu=cortex-m3|clang --target=thumbv7m-none-eabi -Oz
riscv32|$riscv_gcc $rv32|$riscv_gcc $rv32 -Os -msave-restore
riscv64|$riscv_gcc $rv64|$riscv_gcc $rv64 -O2
riscv32|$riscv_gcc $rv32|clang --target=riscv32 $rv32 -mno-relax -O2"

with_each_compiler() {
    while IFS='|' read -r emulator linker cc; do
        echo "with $cc"
        "$@" </dev/null
    done <<END
$compilers
END
}

# verdict STATUS FILE OPTION...: leaves the JSON in "$stdout".
verdict() {
    status=$1
    shift
    exits "$status" "$CEESAFEC_SANITIZED" verify --diagnostics-format json --max-stack 100000 "$@"
    is "$stderr" ''
}

holds() {
    jq -e "$1" "$stdout" >/dev/null || fail "$(cat "$stdout")" "not so: $1"
}

# The image is run on a painted stack. Its bound has the painter's own frame too.
bound_covers_run() {
    $linker -O1 -ffreestanding -c -o painter.o "$here/painter.c"
    for shape in ARGUMENTS REALIGNED TAIL SWITCH LARGE; do
        $cc -ffreestanding -ffunction-sections -c -o m.o "-D$shape" "$sources/shapes.c"
        $linker -nostdlib -Wl,--gc-sections -o image painter.o m.o -lgcc
        used=$("qemu-$emulator" ./image | od -A n -t d4)
        "$CEESAFEC_SANITIZED" verify --diagnostics-format json m.o >"$stdout" || :
        holds "$used >= 800 and .stack.bytes >= $used and .stack.bytes <= $used + 600"
        verdict 0 image
        holds "[.stack.chain[1:][].bytes] | add >= $used and add <= $used + 600"
    done
}

the_bound_covers_what_a_run_uses() {
    with_each_compiler bound_covers_run
}

unbounded_are_named() {
    $cc -ffreestanding -w -c -o m.o "$sources/unbounded.c"
    verdict 1 m.o
    jq -r '[.stack.unbounded[].function | sub("p[io]ng"; "cycle")] | unique | join(" ")' "$stdout" >names
    is names 'by_pointer by_table by_tail cycle recursive switch_then_pointer switch_then_sum variable'
}

what_has_no_bound_is_named() {
    with_each_compiler unbounded_are_named
}

# thumb LINE... and riscv LINE...: link these as ./image, which starts at `start`.
link_lines() {
    printf '%s\n' '.macro fn name' '.type \name, %function' '\name:' .endm '.globl start' "$@" >image.s
    $cc -nostdlib -Wl,-e,start,-Ttext=0x1000 -o image image.s
}

thumb() {
    cc="$arm_gcc -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=softfp"
    link_lines '.syntax unified' .thumb "$@"
}

riscv() {
    cc="$riscv_gcc -march=rv32imac_zicsr -mabi=ilp32 -mno-relax"
    link_lines "$@"
}

bound_is() {
    bytes=$1
    shift
    verdict 0 image "$@"
    holds ".stack.bytes == $bytes"
}

refused() {
    verdict 1 image
    holds ".stack.bytes == null and any(.stack.unbounded[]; .reason | contains(\"$1\"))"
}

thumb_is_followed() {
    # The literal is `sub sp, #508` twice, if it is taken for code.
    thumb 'fn start; push {r4, lr}; ldr r0, 1f; b 2f; .align 2; 1: .word 0xb0ffb0ff; 2: pop {r4, pc}'
    bound_is 8
    thumb 'fn start; push {r4, lr}; sub sp, #16; cmp r0, #0; itt eq; addeq sp, #16; popeq {r4, pc}' \
        'bl leaf; add sp, #16; pop {r4, pc}' 'fn leaf; vpush {d8-d9}; vpop {d8-d9}; bx lr'
    bound_is 40
    thumb 'fn start; push {r4, lr}; pop {r4, lr}; ldr r3, =leaf; bx r3; .ltorg' 'fn leaf; sub sp, #4; add sp, #4; bx lr'
    bound_is 8
    thumb 'fn start; push {r4, lr}; b leaf' 'fn leaf; sub sp, #40; 1: b 1b'
    bound_is 48
    thumb 'fn start; push {r4, lr}' 'fn next; sub sp, #40; 1: b 1b'
    bound_is 48
    thumb 'fn start; push {r4, lr}; str r0, [sp, #4]; pop {r4, pc}'
    refused 'indirect call'
    thumb 'fn start; mov lr, r0; bx lr'
    refused 'indirect call'
    thumb 'fn start; 1: push {r0}; subs r0, #1; bne 1b; 2: b 2b'
    refused dynamic
    thumb 'fn start; bl leaky; 1: b 1b' 'fn leaky; push {r0}; bx lr'
    refused 'stack pointer moved'
    thumb 'fn start; movs r0, #2; msr control, r0; 1: b 1b'
    refused 'another stack'
    thumb 'fn start; nop; .word 0'
    refused 'not code'
}

riscv_is_followed() {
    riscv 'fn start; li sp, 0x80001234; call far; 1: j 1b' \
        'fn far; li t0, -5000; add sp, sp, t0; li t0, 5000; add sp, sp, t0; tail leaf' \
        'fn leaf; addi sp, sp, -16; addi sp, sp, 16; ret'
    bound_is 5000
    riscv 'fn start; jal t0, save; call leaf; 1: j 1b' 'save: addi sp, sp, -48; jr t0' \
        'fn leaf; addi sp, sp, -16; addi sp, sp, 16; ret'
    bound_is 64
    riscv 'fn start; call other; 1: j 1b' 'fn other; li sp, 0x80001000; ret'
    refused 'another stack'
    riscv 'fn start; la t0, hook; lw t0, (t0); jr t0' 'fn leaf; ret' '.data; hook: .word leaf'
    refused 'indirect call'
    riscv 'fn start; la t0, hook; lw t0, (t0); jr t0' 'fn leaf; addi sp, sp, -16; 1: j 1b' \
        '.section .rodata; hook: .word leaf'
    bound_is 16
    riscv 'fn start; .insn r 0x0b, 0, 0, sp, sp, a0; ret'
    refused 'does not know'
    riscv 'fn start; csrw mepc, a0; mret'
    refused 'returns from a trap'
}

interrupts_go_on_top() {
    handlers='fn small; push {r4, lr}; pop {r4, pc}; fn large; sub sp, #100; add sp, #100; bx lr'
    vectors='.word 0x20001000, start, small, small, 0, large'
    thumb "$vectors" 'fn start; sub sp, #200; 1: b 1b' "$handlers"
    bound_is $((200 + 3 * 36 + 100 + 8 + 8))
    bound_is $((200 + 36 + 100)) --interrupt-levels 1
    holds '[.stack.chain[].function] == ["start", "[interrupt]", "large"]'
    thumb "$vectors" 'fn start; sub sp, #200; vmov s0, r0; bl large; 1: b 1b' "$handlers"
    bound_is $((300 + 108 + 100)) --interrupt-levels 1
    move='ldr r1, =0xe000ed00; str r0, [r1, #8]; 1: b 1b; .ltorg'
    thumb "$vectors" 'fn start; ldr r0, =0x1000' "$move" "$handlers"
    bound_is $((36 + 100)) --interrupt-levels 1
    thumb "$vectors" 'fn start; ldr r0, =0x20000000' "$move" "$handlers"
    refused 'installs vectors'
    # Nothing names these, so they may be installed later.
    thumb 'fn start; sub sp, #200; 1: b 1b' "$handlers"
    bound_is $((200 + 2 * 36 + 108))

    start='fn start; addi sp, sp, -32; la t0, trap; csrw mtvec, t0; 1: j 1b; .align 2'
    riscv "$start" 'trap: addi sp, sp, -64; addi sp, sp, 64; mret'
    bound_is $((32 + 2 * 64))
    riscv "$start" 'trap: addi sp, sp, -64; csrsi mstatus, 8; addi sp, sp, 64; mret'
    refused interrupt-levels
    bound_is $((32 + 3 * 64)) --interrupt-levels 3
    riscv 'fn start; la t0, table + 1; csrw mtvec, t0; 1: j 1b; .align 2; .option norvc' 'table: j 2f; j 2f; j 3f' \
        '2: mret; 3: addi sp, sp, -80; addi sp, sp, 80; mret'
    bound_is 80 --interrupt-levels 1
    riscv 'fn start; csrw mtvec, a0; 1: j 1b'
    refused 'installs vectors'
}

what_cannot_be_read_fails() {
    thumb 'fn start; vmov s0, r0; 1: b 1b'
    arm-none-eabi-strip -o stripped image
    verdict 1 stripped
    has "$stdout" 'before it is stripped'
    exits 2 "$CEESAFEC_SANITIZED" verify --interrupt-levels 0 image
    $cc -c image.s
    exits 2 "$CEESAFEC_SANITIZED" verify --interrupt-levels 1 image.o
    verdict 1 image.o
    holds '[.failures[].check] == ["registers"]'
}

corrupt_files_get_a_verdict() {
    for cc in "$arm_gcc -mcpu=cortex-m3" "$riscv_gcc $rv32"; do
        $cc -O2 -c -DSWITCH -o whole "$sources/shapes.c"
        for offset in $(seq 5 61 $(($(wc -c <whole) - 1))); do
            cp whole m.o
            printf '\377' | dd of=m.o bs=1 seek="$offset" conv=notrunc 2>/dev/null
            "$CEESAFEC_SANITIZED" verify --max-stack 16384 m.o >"$stdout" 2>"$stderr" || :
            grep -q -E '^m.o: (passed|failed)$' "$stdout" || fail "$(cat "$stderr")" "no verdict at offset $offset"
        done
    done
}

run_tests the_bound_covers_what_a_run_uses what_has_no_bound_is_named thumb_is_followed riscv_is_followed \
    interrupts_go_on_top what_cannot_be_read_fails corrupt_files_get_a_verdict
