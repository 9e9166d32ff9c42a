/* What these headers cannot know of the real kernel. */
#ifndef KERNEL_PRIVATE_H
#define KERNEL_PRIVATE_H

/* The structs that are defined under COSMO_MODEL_LAYOUTS have the host model's members, not the kernel's. ceesafec
 * defines CEE_REAL_KERNEL for a module, where they stay incomplete, so that no C can depend on them by accident. */
#ifdef CEE_REAL_KERNEL
#define COSMO_MODEL_LAYOUTS 0
#define COSMO_PRIVATE_INLINE __attribute__((__error__("this is inline in the kernel's headers: give --kernel-src")))
#else
#define COSMO_MODEL_LAYOUTS 1
#define COSMO_PRIVATE_INLINE
#endif

#endif
