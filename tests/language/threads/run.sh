#!/bin/sh
# The thread cases that end normally, under ThreadSanitizer.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

build() {
    # shellcheck disable=SC2046 # One word for each of the case's options.
    "$CEESAFEC" build $(sed -n 's|^// option: |--|p' "$1") --cc clang --cflag -O1 --cflag -fsanitize=thread -o program "$1"
}

cases_do_not_race() {
    count=0
    for case in "$root"/tests/cases/threads/*.cee; do
        if grep -q -e expect-stdout -e expect-recovery "$case" && ! grep -q expect-panic "$case"; then
            build "$case"
            exits 0 ./program
            is "$stdout" "$(sed -n 's|.*// expect-stdout: ||p' "$case")"
            count=$((count + 1))
        fi
    done
    [ $count -ge 4 ] || fail "only $count cases ran"
}

a_race_would_be_seen() {
    cat >race.cee <<'END'
static mut COUNT: u32 = 0;

/// Safety: none.
fn bump() { unsafe { COUNT += 1; } }

/// Safety: the threads have ended.
fn main() {
    for (i in 0..20) { Thread.both(bump, bump); }
    Console.writeLine(unsafe { COUNT });
}
END
    build race.cee
    exits 66 env -u UBSAN_OPTIONS ./program
    has "$stderr" 'data race'
}

run_tests cases_do_not_race a_race_would_be_seen
