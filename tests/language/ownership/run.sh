#!/bin/sh
# A short run of the generator of ownership programs: `make fuzz` has the long one.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

export MALLOC_TOP_PAD_=16777216
ownership=$(dirname "$CEESAFEC")/ownership

accepted_programs_run_clean() {
    "$ownership" . 1 3000
    holds_only .
}

a_seed_gives_the_same_programs_again() {
    "$ownership" . 7 100 --show >first || :
    "$ownership" . 8 50 --show >second || :
    for run in first second; do
        awk '/^[0-9]+ programs/ { exit } / of seed 8[.]$/ { is_wanted = 1 } is_wanted' $run >$run.8
    done
    has second.8 '// Program 50 of seed 8.'
    cmp first.8 second.8
}

run_tests accepted_programs_run_clean a_seed_gives_the_same_programs_again
