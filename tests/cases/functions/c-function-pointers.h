#include <stddef.h>
#include <stdint.h>

size_t measure(const char *text);
int32_t visit(const uint8_t *bytes, size_t count, int32_t (*each)(const uint8_t *, size_t *));
size_t (*find_measure(void))(const char *);
void find_into(size_t (**out)(const char *));
size_t call_first(size_t (*const *table)(const char *));
