#include "c-objects.h"

const char *const unit_names[2] = {"a", "b"};
const char unit_banner[] = "hey";
uint32_t unit_grid[2][3] = {{1, 2, 3}, {4, 5, 6}};

size_t unit_size(void) {
    return unit_sizes[1];
}
