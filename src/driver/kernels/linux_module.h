// The attributes that describe a Linux module (docs/linux.md): `@module`, `@description`, `@author`, `@parameter`,
// `@pciIds` and `@exportSymbol`.
#ifndef DRIVER_KERNELS_LINUX_MODULE_H
#define DRIVER_KERNELS_LINUX_MODULE_H

#include "driver/options.h"
#include "syntax/synthesis.h"

// `Kernel.describe_module`. The checker reports an attribute that is misplaced, repeated or has arguments of the wrong
// kind.
const char *linux_describe_module(const Synthesiser *synthesiser, const Options *options);

#endif
