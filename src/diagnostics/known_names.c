// Hints for names that a kernel's C programmer is likely to write, and that no spelling suggestion would correct.
#include <string.h>

#include "diagnostics/suggest.h"

typedef struct {
    const char *names; // A space follows each.
    const char *help;
} KnownNames;

static const KnownNames KNOWN[] = {
    {"int unsigned short long uint8_t uint16_t uint32_t uint64_t int8_t int16_t int32_t int64_t s8 s16 s32 s64 ",
     "the integer types are 'u8' to 'u64' and 'i8' to 'i64'; C's 'int' is 'i32', and its 'long' is 'CLong'"},
    {"size_t uintptr_t ssize_t ptrdiff_t ", "a size is a 'usize', or with a sign an 'isize'"},
    {"char ", "a byte is a 'u8', text is a 'StringView', and C's own 'char' is 'CChar'"},
    {"float double ", "C's 'float' is 'f32', and its 'double' is 'f64'"},
    {"NULL ", "an absent optional is 'null', and a null raw pointer is '0 as *T'"},
    {"sizeof ", "the size of a type is 'layoutOf<T>().size'"},
    {"printf printk pr_info pr_err ", "print with 'Console.writeLine', or in a kernel with 'KernelLog.write'"},
    {"SpinLock IrqSpinLock KernelHeap KernelLog LogLevel ",
     "it is in the kernel library: pass '--profile freestanding' and '--kernel cosmoos' or '--kernel linux'"},
};

static bool is_listed(const char *list, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = list; *at; at += strcspn(at, " ") + 1)
        if (strncmp(at, name, length) == 0 && at[length] == ' ')
            return true;
    return false;
}

bool suggest_for_known_name(Diagnostic *diagnostic, const char *name) {
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        if (is_listed(KNOWN[i].names, name)) {
            diag_help(diagnostic, "%s", KNOWN[i].help);
            return true;
        }
    return false;
}
