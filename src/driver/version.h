// The compiler's own version. The Makefile reads it from here.
#ifndef DRIVER_VERSION_H
#define DRIVER_VERSION_H

#define CEESAFEC_VERSION "0.1.0"

#endif
