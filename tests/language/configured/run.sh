#!/bin/sh
# One generated C file in each of its builds: it compiles without a warning, links, and does what that build should.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

flags='-std=c11 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wundef -Wmissing-prototypes
    -Wimplicit-fallthrough -Wformat=2 -Werror'

# says OUTPUT DEFINITION...: under both compilers, with and without optimisation.
says() {
    wanted=$1
    shift
    "$CEESAFEC" build --verify --deny-warnings --emit c -o out "$root/tests/language/configured/builds.cee"
    for compiler in 'gcc -O0' 'gcc -O2' 'clang -O0' 'clang -O2'; do
        # shellcheck disable=SC2086
        $compiler $flags "$@" -Iout -I"$root/tests/language/configured" out/*.c -o builds
        ./builds >found
        is found "$wanted"
    done
}

has_neither() {
    says '0 0 pass pass pass end outer dropped 7 77 unix ' -DTRACE=0
}

has_stats() {
    says 'many 14 3 3 pass consumed pass 3 end outer dropped 9 9 unix ' -DSTATS=2
}

has_tracing() {
    says '0 0 inner pass consumed outer inner pass kept dropped 13 77 unix ' -DSTATS=0 -DTRACE
}

has_both() {
    says 'many 14 3 3 pass consumed pass 3 end outer kept dropped 15 9 unix ' -DSTATS -DTRACE
}

run_tests has_neither has_stats has_tracing has_both
