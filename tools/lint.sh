#!/bin/sh
# `lint.sh COMPILER FOLDER` holds the project's C to clang-format, to the warnings of gcc and clang, and to clang-tidy,
# its CeeSafe to `ceesafec fmt`, its folders to their order, and its comments to the documents that they cite.
# The Makefile gives DIALECT and WARNINGS. Every check runs, even after another has failed.
set -u

compiler=$1
generated=$2
status=0

# The C halves of test programs are left to the tests, which build them with their generated headers, and Linux's
# runtime to tests/kernels/linux, which builds it with Kbuild.
units=$(find src tools runtime docs tests -name '*.c' ! -path 'tests/cases/*' \
    ! -path 'tests/language/optimise/split/*' ! -path 'runtime/*linux/*' | sort)
flags="$DIALECT $WARNINGS -Werror -Iinclude -Iinclude/cosmoos -I$generated"

step() {
    echo "lint: $1"
    shift
    "$@" || status=1
}

# shellcheck disable=SC2317 # Called by `step`.
for_each_unit() {
    echo "$units" | xargs -P 2 -I @ "$@"
}

# clang-tidy counts aloud what it ignores in system headers, unless carets are off.
# shellcheck disable=SC2086 # The flags are separate words.
check_all() {
    step layers sh tools/layers.sh
    step citations sh tools/citations.sh
    step fmt "$compiler" fmt --check lib docs/examples
    step clang-format find src tools include runtime docs tests -name '*.[ch]' -exec clang-format --dry-run -Werror {} +
    step gcc for_each_unit gcc $flags -O2 -S -o /dev/null @
    step clang for_each_unit clang $flags -fsyntax-only @
    step clang-tidy for_each_unit clang-tidy --quiet @ -- $flags -fno-caret-diagnostics
}

"$compiler" build --emit c --exports-header lz4_exports.h -o "$generated" docs/examples/lz4kernel || exit
"$compiler" build --profile freestanding --emit c --exports-header tuned_lz4.h -o "$generated" \
    tools/bench/tuned_lz4.cee || exit
check_all
exit "$status"
