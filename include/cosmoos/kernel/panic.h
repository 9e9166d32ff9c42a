/* Stopping the kernel. */
#ifndef KERNEL_PANIC_H
#define KERNEL_PANIC_H

__attribute__((__format__(__printf__, 1, 2), __noreturn__)) void panic(const char *format, ...);

#endif
