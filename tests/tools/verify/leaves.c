// Functions that keep their locals in x86-64's red zone, if they may. Without it, some of them still have an operand
// that starts below the stack pointer.
long use(volatile char *bytes);
long scalar(long n), indexed(long n), larger_than_the_zone(long n), walked(long n), calling(long n);

long scalar(long n) {
    volatile long copy = n;
    return copy;
}

long indexed(long n) {
    volatile char bytes[64];
    bytes[n - 1] = 1;
    return bytes[n - 1];
}

long larger_than_the_zone(long n) {
    volatile char bytes[400];
    bytes[n - 1] = 1;
    return bytes[n - 1];
}

long walked(long n) {
    volatile char bytes[64];
    for (volatile char *at = bytes + n; at != bytes; at--)
        at[-1] = 1;
    return n;
}

long calling(long n) {
    volatile char bytes[400];
    bytes[n - 120] = 1;
    return use(bytes) + 1;
}
