// A Linux program with no library at all. It writes the digests of arithmetic.cee as bytes.
#include "ceesafe/rt.h"

enum { KIND_COUNT = 12 };

uint64_t digest_of(uint32_t kind);
void *memcpy(void *to, const void *from, size_t count);
void *memset(void *to, int value, size_t count);
_Noreturn void _start(void); // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#if defined(__x86_64__)
enum { WRITE = 1, EXIT = 60 };
#elif defined(__i386__) || defined(__arm__)
enum { WRITE = 4, EXIT = 1 };
#else
enum { WRITE = 64, EXIT = 93 };
#endif

static void call_linux(long number, long a, const void *b, size_t c) {
#if defined(__x86_64__)
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
#elif defined(__i386__)
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(a), "c"(b), "d"(c) : "memory");
#elif defined(__arm__) // r7 may be the frame pointer.
    register long r0 __asm__("r0") = a, r1 __asm__("r1") = (long)b, r2 __asm__("r2") = (long)c;
    register long r3 __asm__("r3") = number;
    __asm__ volatile("mov ip, r7; mov r7, r3; svc 0; mov r7, ip"
                     : "+r"(r0)
                     : "r"(r1), "r"(r2), "r"(r3)
                     : "ip", "memory");
#elif defined(__aarch64__)
    register long x0 __asm__("x0") = a, x1 __asm__("x1") = (long)b, x2 __asm__("x2") = (long)c;
    register long x8 __asm__("x8") = number;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x1), "r"(x2), "r"(x8) : "memory");
#else
    register long a0 __asm__("a0") = a, a1 __asm__("a1") = (long)b, a2 __asm__("a2") = (long)c;
    register long a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
#endif
}

static _Noreturn void leave(long status) {
    for (;;)
        call_linux(EXIT, status, NULL, 0);
}

void *memcpy(void *to, const void *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memset(void *to, int value, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((volatile char *)to)[i] = (char)value;
    return to;
}

void ceesafe_panic(cee_panic_kind kind, cee_loc loc) {
    (void)loc;
    leave((long)kind);
}

#if defined(__x86_64__) || defined(__i386__)
__attribute__((force_align_arg_pointer))
#endif
void _start(void) { // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++) {
        const uint64_t digest = digest_of(kind);
        call_linux(WRITE, 1, &digest, sizeof digest);
    }
    leave(0);
}
