#!/bin/sh
# The runner itself: a case that does not do what its comments say must fail.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../lib.sh"
RUNNER=${RUNNER:-$root/build/runner}

# fails REASON LINE...
fails() {
    reason=$1
    shift
    printf '%s\n' "$@" >case.cee
    exits 1 "$RUNNER" "$CEESAFEC" "$CEESAFEC_SANITIZED" case.cee
    has "$stdout" 'FAIL case.cee'
    has "$stdout" "$reason"
}

wrong_diagnostics_fail() {
    fails 'line 1: missing error[N0205]' 'fn f() {} // error[N0205]'
    fails 'line 2: unexpected error[N0205]' 'fn f() -> bool => 1; // error[N0200|N0205]' 'fn g() -> bool => 1;'
    fails 'unexpected warning[N0404]' 'fn main() { if (1u32 is _) {} } // expect-exit: 0'
}

wrong_outcomes_fail() {
    fails "output line 1 is '1' and not '2'" 'fn main() { Console.writeLine(1); } // expect-stdout: 2'
    fails 'ended with status 0' 'fn main() {} // expect-exit: 3'
    fails "no 'ceesafe panic: division by zero at case.cee:2:'" 'fn div(n: u32) -> u32 => 1 / n;' \
        'fn main() { div(0); } // expect-panic: division by zero'
    fails "no 'ceesafe interp: fault: double free'" 'fn main() {} // expect-fault: double free'
    fails 'at case.cee:2:' 'fn main() { main(); }' '// expect-fault: stack overflow'
    fails "did not name 'word'" 'fn main() {} // expect-c-error: word'
}

faulty_cases_fail() {
    fails 'expects nothing' 'fn main() {}'
    fails 'unknown expectation' 'fn main() {} // expect-stdot: 1'
}

faults_after_a_failed_allocation_fail() {
    first='fn main() { let first = Box.intoRaw(Box.create(1)!);'
    free='unsafe { let back: Box<i32> = Box.fromRaw(first); }'
    fails 'when allocation 2 fails' '/// Safety: none.' "$first" "if (Box.create(2).isOk()) { $free } } // expect-exit: 0"
    has "$stdout" 'detected memory leaks'
    fails 'when allocation 2 fails' '/// Safety: none.' "$first $free" \
        "if (Box.create(2).isErr()) { $free } } // expect-exit: 0"
    has "$stdout" 'double-free'
    fails 'when allocation 1 fails' 'fn main() { Box.create(1)!; } // expect-recovery'
    fails 'no allocation to recover from' 'fn main() {} // expect-recovery'
}

a_missing_tool_fails() {
    echo 'fn main() {} // expect-exit: 0' >case.cee
    exits 0 "$RUNNER" "$CEESAFEC" "$CEESAFEC_SANITIZED" .
    exits 1 env PATH="$PWD" "$RUNNER" "$CEESAFEC" "$CEESAFEC_SANITIZED" .
    has "$stdout" "cannot run the C compiler 'gcc'"
}

run_tests wrong_diagnostics_fail wrong_outcomes_fail faulty_cases_fail faults_after_a_failed_allocation_fail \
    a_missing_tool_fails
