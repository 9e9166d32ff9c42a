// A Linux program without a C library, which writes how many bytes of stack `entry` has written to, as a binary word.
enum { PAINTED = 90000, PAINT = 0xA5 };

long entry(long n);
void rare(void);
void _start(void); // NOLINT(bugprone-reserved-identifier)

void rare(void) {
}

void ask_linux(long first, const void *second, long third, long number);

#ifdef __riscv
enum { WRITE = 64, EXIT = 93 };
#define READ_STACK_POINTER "mv %0, sp"
__asm__(".text; .type ask_linux, %function; ask_linux: mv a7, a3; ecall; ret");
#else
enum { WRITE = 4, EXIT = 1 };
#define READ_STACK_POINTER "mov %0, sp"
__asm__(".text; .type ask_linux, %function; ask_linux: mov r12, r7; mov r7, r3; svc 0; mov r7, r12; bx lr");
#endif

void _start(void) { // NOLINT(bugprone-reserved-identifier)
    volatile unsigned char *top;
    __asm__ volatile(READ_STACK_POINTER : "=r"(top));
    for (long i = 1; i <= PAINTED; i++)
        top[-i] = PAINT;
    for (long n = 0; n < 16; n++)
        entry(n);
    int used = PAINTED;
    while (used > 0 && top[-used] == PAINT)
        used--;
    ask_linux(1, &used, sizeof used, WRITE);
    ask_linux(0, 0, 0, EXIT);
}
