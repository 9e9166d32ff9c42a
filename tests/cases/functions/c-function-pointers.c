#include "c-function-pointers.h"

#include <string.h>

size_t measure(const char *text) {
    return strlen(text);
}

int32_t visit(const uint8_t *bytes, size_t count, int32_t (*each)(const uint8_t *, size_t *)) {
    int32_t sum = 0;
    for (size_t at = 0; at < count;)
        sum += each(bytes, &at);
    return sum;
}

size_t (*find_measure(void))(const char *) {
    return measure;
}

void find_into(size_t (**out)(const char *)) {
    *out = measure;
}

size_t call_first(size_t (*const *table)(const char *)) {
    return table[0]("four");
}
