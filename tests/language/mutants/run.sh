#!/bin/sh
# A short run of the mutants of the cases: `make fuzz` has the long one.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

export MALLOC_TOP_PAD_=16777216
mutants=$(dirname "$CEESAFEC")/mutants

no_mutant_harms_the_compiler() {
    "$mutants" . 1 2000 "$root"/tests/cases/*/*.cee
    holds_only .
}

# In so little memory the compiler cannot have its stack, which makes each mutant a finding.
# shellcheck disable=SC3045 # dash and bash have this option.
starved() {
    (ulimit -v 100000 && "$mutants" "$@")
}

findings_are_saved_and_repeatable() {
    echo 'fn main() { let first = 1; let second = first + 2; Console.writeLine(second); }' >case.cee
    exits 1 starved early 7 3 case.cee
    is "$stdout" '3 mutants, 3 findings'
    holds_only early 7.cee 8.cee 9.cee
    exits 1 starved late 9 1 case.cee
    cmp early/9.cee late/9.cee
    exits 1 cmp early/8.cee early/9.cee
}

run_tests no_mutant_harms_the_compiler findings_are_saved_and_repeatable
