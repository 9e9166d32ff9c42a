// A Linux program without a C library, which writes how many bytes of stack `entry` has written to, as a binary word.
enum { PAINTED = 90000, PAINT = 0xA5 };

long entry(long n);
void rare(void);
void _start(void); // NOLINT(bugprone-reserved-identifier)

void rare(void) {
}

#ifdef __riscv
enum { WRITE = 64, EXIT = 93 };
#define READ_STACK_POINTER "mv %0, sp"
#define SYSTEM_CALL "mv a7, %3; ecall"
#define ARGUMENT(n) __asm__("a" #n)
#else
enum { WRITE = 4, EXIT = 1 };
#define READ_STACK_POINTER "mov %0, sp"
#define SYSTEM_CALL "mov r12, r7; mov r7, %3; svc 0; mov r7, r12"
#define ARGUMENT(n) __asm__("r" #n)
#endif

static void ask_linux(long number, long first, const void *second, long third) {
    register long a ARGUMENT(0) = first;
    register const void *b ARGUMENT(1) = second;
    register long c ARGUMENT(2) = third;
    register long d ARGUMENT(3) = number;
    __asm__ volatile(SYSTEM_CALL : "+r"(a) : "r"(b), "r"(c), "r"(d) : "memory");
}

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
    ask_linux(WRITE, 1, &used, sizeof used);
    ask_linux(EXIT, 0, 0, 0);
}
