# What CeeSafe cannot say: setting the stack pointer, and the processor's control registers.

    .section .vectors, "ax"
    .globl start
start:
    la sp, __stack_top
    la t0, on_trap
    csrw mtvec, t0
    li t0, 1 << 7 # The timer may interrupt, once interrupts are enabled.
    csrw mie, t0
    tail reset

    .text
    .globl trap_cause
trap_cause:
    csrr a0, mcause
    ret
