#include "ceesafe_exports.h"

bool sites_differ(void);

bool sites_differ(void) {
    const size_t start = (size_t)sites_differ, first = site_of(0), second = site_of(0);
    return first != second && first - start < 1024 && second - start < 1024;
}
