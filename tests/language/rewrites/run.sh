#!/bin/sh
# A short run of the generator of rewritten programs: `make fuzz` has the long one.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

export MALLOC_TOP_PAD_=16777216
rewrites=$(dirname "$CEESAFEC")/rewrites

no_rewrite_loses_a_loan() {
    "$rewrites" . 1 4000
    holds_only .
}

no_task_loses_a_loan() {
    "$rewrites" . 1 1000 --async
    holds_only .
}

the_pruned_library_changes_no_verdict() {
    "$rewrites" . 3001 400 >quick || :
    "$rewrites" . 3001 400 --verify >thorough || :
    has quick 'accepted programs that fault: 0 of 400 '
    cmp quick thorough
}

a_written_program_is_the_one_that_its_seed_prints() {
    "$rewrites" written 6 4 --write
    holds_only written 6-safe.cee 6-unsafe.cee 7-safe.cee 7-unsafe.cee
    for twin in safe unsafe; do
        "$rewrites" --print 7 $twin >printed
        cmp printed written/7-$twin.cee
    done
}

run_tests no_rewrite_loses_a_loan no_task_loses_a_loan the_pruned_library_changes_no_verdict \
    a_written_program_is_the_one_that_its_seed_prints
