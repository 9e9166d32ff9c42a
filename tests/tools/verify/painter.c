// Prints how many bytes of stack `entry` writes to, its return address included.
#include <stdio.h>

enum { PAINTED = 90000, PAINT = 0xA5 };

long entry(long n);
void rare(void);

void rare(void) {
}

int main(void) {
    volatile unsigned char *top;
#ifdef __x86_64__
    __asm__ volatile("mov %%rsp, %0" : "=r"(top));
#else
    __asm__ volatile("mov %0, sp" : "=r"(top));
#endif
    for (long i = 1; i <= PAINTED; i++)
        top[-i] = PAINT;
    for (long n = 0; n < 16; n++)
        entry(n);
    long used = PAINTED;
    while (used > 0 && top[-used] == PAINT)
        used--;
    printf("%ld\n", used);
    return 0;
}
