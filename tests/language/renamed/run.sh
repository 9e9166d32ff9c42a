#!/bin/sh
# The compiler depends on the library's attributes, and not on the names of its methods or the order of its fields.
# renamed.mk builds a compiler whose library has others, and each case must mean the same to it.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

renamed=$(dirname "$CEESAFEC")/renamed

the_library_is_changed_and_valid() {
    echo 'fn main() { let _ = Box.create(1); }' >old.cee
    exits 1 "$renamed/ceesafec" check old.cee
    has "$stderr" "no member 'create'"
    grep -A 1 'private room:' "$renamed/lib/core/vector.cee" | grep -q vectorElements
    grep -A 1 'private right:' "$renamed/lib/std/regions.cee" | grep -q frameMemory
    grep -A 1 'private isFilling:' "$renamed/lib/core/cells.cee" | grep -q 'private raw:'
    exits 0 "$renamed/ceesafec" check --check-library --verify --deny-warnings
}

# outcome COMPILER: the output and the status of case.cee, and the line and the code of each diagnostic.
outcome() {
    "$1" run --interp case.cee 2>errors || echo "status $?"
    sed -n 's/^case.cee:\([0-9]*\):[0-9]*: [a-z]*\[\(N[0-9]*\)\].*/\1 \2/p' errors
}

cases_mean_the_same() {
    for topic in boxes cells collections threads; do
        for file in "$root/tests/cases/$topic"/*.cee; do
            cp "$file" case.cee
            outcome "$CEESAFEC" >wanted
            sed -E -f "$suite_folder/rename.sed" "$file" >case.cee
            outcome "$renamed/ceesafec" >found
            diff wanted found || fail "$file differs"
        done
    done
}

run_tests the_library_is_changed_and_valid cases_mean_the_same
