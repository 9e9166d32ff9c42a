#!/bin/sh
# Large programs, and programs past a limit, in 1 GiB of address space. Nothing is timed: tools/scale.sh measures.
# shellcheck source=tests/lib.sh disable=SC2317,SC3045
. "$(dirname "$0")/../../lib.sh"
. "$root/tests/language/scale/shapes.sh"

# The sanitizers reserve far more address space.
bounded() {
    (ulimit -v 1048576 && exec "$CEESAFEC" "$@")
}

size_of() {
    case $1 in
    static_table | table_of_structs | local_table) echo 100000 ;;
    statements) echo 20000 ;;
    locals | live_loans | loans_in_one_struct | call_chain) echo 10000 ;;
    *_arms | *_ranges) echo 5000 ;;
    else_ifs) echo 990 ;;
    nested_loops) echo 490 ;;
    *) echo 2000 ;;
    esac
}

large_programs_build_and_run() {
    for shape in $(list_shapes "$root/tests/language/scale/shapes.sh"); do
        "shape_$shape" "$(size_of "$shape")" >"$shape.cee"
        exits 0 bounded build --emit c --verify -o c "$shape.cee"
        exits 0 bounded run --interp "$shape.cee"
    done
}

run_tests large_programs_build_and_run
. "$root/tests/language/scale/limits.sh"
exit "$suite_status"
