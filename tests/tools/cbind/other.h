#ifndef OTHER_H
#define OTHER_H
struct distant {
    int depth;
};
struct stamp {
    long seconds;
};
struct owner {
    struct stamp since;
    struct distant *next;
};
struct unmentioned {
    int unused;
};
#define OTHER_LIMIT 12
static inline int other_twice(int value) {
    return 2 * value;
}
#endif
