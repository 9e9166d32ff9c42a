// What every file needs: fixed-width types, distinct ids, and the exit for a broken invariant.
#ifndef SUPPORT_BASE_H
#define SUPPORT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define NOINLINE __attribute__((noinline)) // For the rare path of a function that is called very often.
#else
#define NOINLINE
#define PRINTF_LIKE(format_at, first_at)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// An index into one table. Zero means none, so every table keeps its first entry unused.
#define DEFINE_ID(Name) \
    typedef struct {    \
        uint32_t index; \
    } Name

#define PRESENT(id) ((id).index != 0)

// The conditional makes comparing ids of two different tables a compile error.
#define SAME(a, b) ((1 ? (a) : (b)).index == (b).index)

typedef enum {
    EXIT_OK = 0,
    EXIT_PROGRAM_ERRORS = 1,
    EXIT_ENVIRONMENT = 2, // Usage, files, tools, memory.
    EXIT_INTERNAL = 101,
} ExitStatus;

_Noreturn void internal_error(const char *file, int line, const char *what);
_Noreturn void out_of_memory(void);

// Invariants hold in release builds too. Input never reaches these: it gets a diagnostic.
#define INVARIANT(condition) ((condition) ? (void)0 : internal_error(__FILE__, __LINE__, #condition))
#define UNREACHABLE() internal_error(__FILE__, __LINE__, "unreachable code")

#endif
