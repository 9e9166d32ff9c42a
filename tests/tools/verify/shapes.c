// Code whose stack use is easy to understate. A macro chooses the shape of `entry`.
#define APART __attribute__((noinline, unused)) static

long entry(long n);
__attribute__((cold)) void rare(void);

// The call with a constant makes gcc clone it.
APART long fill(volatile char *bytes, long count, long value) {
    for (long i = 0; i < count; i++)
        bytes[i] = (char)value;
    return bytes[value];
}

APART long deep(long n) {
    char bytes[1000];
    return fill(bytes, sizeof bytes, n) + 1;
}

#if defined(LEAF)
long entry(long n) {
    volatile char bytes[100];
    bytes[n] = 1;
    return bytes[n];
}
#elif defined(ARGUMENTS)
#define TWELVE(n) n, n, n, n, n, n, n, n, n, n, n, n
APART long many(long n, ...) {
    return deep(n) + 1;
}

__attribute__((weak)) long entry(long n) {
    long (*const call)(long, ...) = many;
    return call(TWELVE(n), TWELVE(n), TWELVE(n)) + 1;
}
#elif defined(REALIGNED)
long entry(long n) {
    _Alignas(256) char bytes[16];
    return fill(bytes, sizeof bytes, n) + deep(n);
}
#elif defined(COLD)
long entry(long n) {
    char bytes[800];
    if (n == 7) {
        rare();
        n += deep(n) & 1;
    }
    return fill(bytes, sizeof bytes, n) + 1;
}
#elif defined(TAIL)
long entry(long n) {
    {
        volatile char bytes[800];
        bytes[n] = 1;
        n = bytes[n];
    }
    return deep(n);
}
#elif defined(SWITCH)
#define CASE(k)                        \
    case k:                            \
        bytes[k * 3] = (char)(n << k); \
        return bytes[k + n] % (k + 2)
long entry(long n) {
    volatile char bytes[800];
    switch (n) {
        CASE(0);
        CASE(1);
        CASE(2);
        CASE(3);
        CASE(4);
        CASE(5);
        CASE(6);
        CASE(7);
        CASE(8);
        CASE(9);
        CASE(10);
        CASE(11);
    case 12:
        return deep(n) + bytes[0];
    default:
        return 0;
    }
}
#else
long entry(long n) {
    char bytes[70001];
    return fill(bytes, sizeof bytes, n) + deep(n);
}
#endif
