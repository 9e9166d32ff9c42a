// Source text as a terminal may safely show it, and how many columns it then takes.
#ifndef DIAGNOSTICS_DISPLAY_H
#define DIAGNOSTICS_DISPLAY_H

#include "support/buffer.h"

// A tab is four spaces. Control characters, those that reorder text, and bytes that are not UTF-8 get a visible
// stand-in. A NUL follows the text, at `length` or later.
void display_write(Buffer *out, const char *text, size_t length);
uint32_t display_width(const char *text, size_t length);

#endif
