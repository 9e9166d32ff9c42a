#!/bin/sh
# `scale.sh COMPILER SIZE [SHAPE...]` prints the user time and the memory that `check` and `build --emit c` take for
# the shapes of tests/language/scale, at that size and at four times it. Needs GNU time.
set -eu
shapes=$(dirname "$0")/../tests/language/scale/shapes.sh
# shellcheck source=tests/language/scale/shapes.sh
. "$shapes"
compiler=$1
size=$2
shift 2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

measure() {
    env time -q -o "$folder/figures" -f '%U %M %x' "$compiler" "$@" "$folder/p.cee" 2>/dev/null || :
    awk '{ printf $3 ? "%20s" : "%9.2f s %4d MiB", $3 ? "refused" : $1, $2 / 1024 }' "$folder/figures"
}

printf '%-28s%20s%20s%20s%20s\n' shape "check $size" "build $size" "check $((4 * size))" "build $((4 * size))"
for shape in ${*:-$(list_shapes "$shapes")}; do
    printf '%-28s' "$shape"
    for count in "$size" $((4 * size)); do
        "shape_$shape" "$count" >"$folder/p.cee"
        measure check
        measure build --emit c -o "$folder/c"
    done
    echo
done
