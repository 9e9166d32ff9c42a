// Functions whose stack has no bound, beside twins that have one.
#define KEPT __attribute__((noinline, used)) static

typedef long Callback(long n);
long use(long n);

static Callback *volatile callback;

KEPT long by_pointer(long n) {
    return callback(n) + 1;
}

KEPT long by_tail(long n) {
    return callback(n);
}

KEPT long direct(long n) {
    return use(n);
}

KEPT long by_table(long n) {
    static Callback *const table[] = {direct, by_pointer, by_tail, use};
    return table[n](n);
}

#define CASE(k) \
    case k:     \
        return use(n + (k)) % ((k) + 2);
#define CASES CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8) CASE(9) CASE(10) CASE(11)

KEPT long only_switch(long n) {
    switch (n) {
        CASES
    default:
        return 0;
    }
}

KEPT long switch_then_pointer(long n) {
    switch (n) {
        CASES
    default:
        return callback(n);
    }
}

// The jump is to a sum, as that of a position-independent switch is.
KEPT long switch_then_sum(long n, long base) {
    switch (n) {
        CASES
    default:
        return ((Callback *)(base + n))(n); // NOLINT(performance-no-int-to-ptr)
    }
}

KEPT long recursive(long n) {
    return n ? use(recursive(n - 1)) : 0;
}

KEPT long pong(long n);

KEPT long ping(long n) {
    return n ? use(pong(n - 1)) : 0;
}

static long pong(long n) {
    return use(ping(n));
}

KEPT long variable(long n) {
    return use((long)__builtin_alloca((unsigned long)n)) + 1;
}
