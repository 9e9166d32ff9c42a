/* One of each kind of declaration. kinds.cee is what cbind writes for it. */
#ifndef KINDS_H
#define KINDS_H
#include "other.h"
#include <stdarg.h>

#define LIMIT (OTHER_LIMIT * 2)
#define LOWEST (-9223372036854775807LL - 1)
#define ALL_BITS (~0ULL)
#define LETTER 'k'
#define IS_ON ((_Bool)1)
#define PORT_BYTES sizeof(struct port)
#define TITLE \
    "kinds "  \
    "1.0"
#define __SECRET 7u
#define OPENS (1 +
#define USES_OPENS OPENS
#define AFTER_OPENS 3
#define WHERE __LINE__
#define HALF 0.5
#define NOWHERE ((void *)0)
#define FOLDED (level_limit + 1)
#define TWICE(x) (2 * (x))
#define GONE 1
#undef GONE

enum color { RED, GREEN = 5, BLUE };
#define GREEN GREEN
enum __attribute__((packed)) sign { MINUS = -2, LESS, NONE };
typedef enum { MODE_READ = 1 } mode;
enum { SMALL = 1, NEGATIVE = -1 };

struct port {
    uint8_t speed : 3;
    uint8_t : 2;
    bool up : 1;
    int offset : 4;
    enum color type;
    char name[8];
    volatile uint32_t status;
    unsigned long long __cookie;
    const struct owner *owner;
    int (*open)(struct port *, const char *const *);
    void (*handlers[2])(void);
    union {
        uint64_t whole;
        struct {
            uint32_t low, high;
        };
        float real;
    };
    union {
        uint16_t word;
        uint8_t bytes[2];
    } as;
    int grid[2][2];
    int (*log)(const char *, ...);
    long double precise;
    uint8_t data[];
};

struct action {
    union {
        void (*plain)(int);
        void (*rich)(int, void *);
    } __handler;
};
#define plain __handler.plain

struct packet {
    union {
        struct {
            bool is_last;
            uint8_t hops;
        };
        struct {
            bool is_last;
            uint8_t hops;
        } headers;
    };
};

typedef struct {
    int first, last;
} span, *span_pointer;
union number {
    int32_t whole;
    uint8_t parts[4];
};
struct File {
    int descriptor;
};
struct __hidden;
struct measure {
    size_t size;
    ptrdiff_t step;
    unsigned long word;
    int64_t exact;
};

static const int level_limit = 9;
extern int counter;
extern volatile unsigned long ticks;
extern const char banner[4];
extern __typeof__(counter) same_as_counter;
extern __typeof__(struct measure) *latest;
extern const char names[];
extern _Thread_local int per_thread;

static inline span span_from(int first) {
    return (span){first, first + 9};
}
static inline int span_length(span whole) {
    return whole.last - whole.first;
}
static inline int measure(span_pointer in, int in_, int __x) {
    return in->first + in_ + __x;
}
static inline uint32_t read32(const volatile void *address) {
    return *(const volatile uint32_t *)address;
}
static inline long long __widen(int value) {
    return value;
}
int toggle(bool on);
#define toggle(on) (toggle)(on)
int report(const char *restrict format, ...);
_Noreturn void stop(void);
void (*swap_handler(int, void (*)(int)))(int);
void fill(int values[4], struct __hidden *, union number *);
int report_list(const char *format, va_list arguments);
int sum_rows(int (*rows)[4]);
int renamed(void);
#define renamed other_twice
int cee_taken(void);
#endif
