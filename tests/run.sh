#!/bin/sh
# Runs every suite against what `make test` built in the folder $1, and counts their `ok` and `FAIL` lines.
set -u

build=$(cd "$1" && pwd) || exit 2
cd "$(dirname "$0")/.." || exit 2
export CEESAFEC="$build/ceesafec" CEESAFEC_SANITIZED="$build/sanitized/ceesafec" RUNNER="$build/runner"
[ -z "${COVERED:-}" ] || CEESAFEC_SANITIZED=$CEESAFEC
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
unset MAKEFLAGS MFLAGS MAKELEVEL BUILD CFLAGS PREFIX DESTDIR
results=$build/test-results
log=$build/suite-log
: >"$results"

# suite NAME COMMAND...: one that runs no test, or fails without saying which test did, is itself a failure.
suite() {
    name=$1
    shift
    { "$@" 2>&1 </dev/null; echo $? >"$log.status"; } | tee "$log"
    status=$(cat "$log.status")
    if ! grep -q '^FAIL ' "$log" && { [ "$status" -ne 0 ] || ! grep -q '^ok ' "$log"; }; then
        echo "FAIL $name (status $status)" | tee -a "$log"
    fi
    cat "$log" >>"$results"
}

unit_tests() {
    output=$(CMOCKA_MESSAGE_OUTPUT=TAP "$build/sanitized/unit/$1" 2>&1)
    unit_status=$?
    printf '%s\n' "$output" | sed -e '/^1\.\./d' -e '/^# \(not \)*ok - /d' -e '/^TAP version/d' \
        -e "s|^ok [0-9]* - |ok unit/$1/|" -e "s|^not ok [0-9]* - |FAIL unit/$1/|"
    return "$unit_status"
}

check_library() {
    "$CEESAFEC_SANITIZED" check --check-library --verify --deny-warnings && echo 'ok library'
}

for source in tests/unit/*_test.c; do
    program=$(basename "$source" .c)
    suite "unit/$program" unit_tests "$program"
done
suite library check_library
suite cases "$RUNNER" "$CEESAFEC" "$CEESAFEC_SANITIZED" tests/cases
for script in tests/*/run.sh; do
    suite "$script" sh "$script"
done

failed=$(grep -c '^FAIL ' "$results")
if [ "$failed" -ne 0 ]; then
    echo
    grep '^FAIL ' "$results"
fi
echo "$(grep -c '^ok ' "$results") passed, $failed failed"
[ "$failed" -eq 0 ]
