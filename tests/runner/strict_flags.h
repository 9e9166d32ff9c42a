// The flags under which all generated C must compile.
#ifndef RUNNER_STRICT_FLAGS_H
#define RUNNER_STRICT_FLAGS_H

static const char *const strict_flags[] = {
    "-Wall",
    "-Wextra",
    "-Wpedantic",
    "-Wshadow",
    "-Wconversion",
    "-Wsign-conversion",
    "-Wcast-qual",
    "-Wmissing-prototypes",
    "-Wstrict-prototypes",
    "-Wvla",
    "-Wundef",
    "-Wimplicit-fallthrough",
    "-Werror",
    "-I.",
};

#endif
