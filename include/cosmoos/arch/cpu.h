/* The processor that is running. */
#ifndef ARCH_CPU_H
#define ARCH_CPU_H

/* From 0, and below 64. */
unsigned arch_cpu_id(void);

#endif
