// How operators are written.
#include "syntax/operator.h"

const char *operator_text(Operator op) {
    static const char *const TEXTS[] = {
#define X(name, text, group) text,
        OPERATORS(X)
#undef X
    };
    return TEXTS[op];
}
