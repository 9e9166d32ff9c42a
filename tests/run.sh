#!/bin/sh
# Runs every suite against what `make test` built in the folder $1, two at a time, and counts their `ok` and `FAIL`
# lines. With a suite's name as $2, such as tools/cli, it runs that one.
set -u

build=$(cd "$1" && pwd) || exit 2
cd "$(dirname "$0")/.." || exit 2
export CEESAFEC="$build/ceesafec" CEESAFEC_SANITIZED="$build/sanitized/ceesafec" RUNNER="$build/runner"
[ -z "${COVERED:-}" ] || CEESAFEC_SANITIZED=$CEESAFEC
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
unset MAKEFLAGS MFLAGS MAKELEVEL BUILD CFLAGS PREFIX DESTDIR
logs=$build/test-logs
results=$build/test-results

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

run_suite() {
    case $1 in
    unit/*_test) unit_tests "${1#unit/}" ;;
    library) check_library ;;
    cases) "$RUNNER" "$CEESAFEC" "$CEESAFEC_SANITIZED" tests/cases ;;
    *) sh "tests/$1/run.sh" ;;
    esac
}

# A suite that runs no test, or fails without saying which test did, is itself a failure.
report_suite() {
    log=$logs/$(echo "$1" | tr / -)
    start=$(date +%s)
    run_suite "$1" >"$log" 2>&1 </dev/null
    status=$?
    if ! grep -q '^FAIL ' "$log" && { [ "$status" -ne 0 ] || ! grep -q '^ok ' "$log"; }; then
        echo "FAIL $1 (status $status)" >>"$log"
    fi
    echo "# $1 took $(($(date +%s) - start)) s" >>"$log"
    cat "$log"
}

list_suites() {
    printf '%s\n' cases library
    find tests -path 'tests/*/run.sh' | sed -e 's|^tests/||' -e 's|/run.sh$||' | sort
    for source in tests/unit/*_test.c; do echo "unit/$(basename "$source" .c)"; done
}

if [ $# -gt 1 ]; then
    mkdir -p "$logs" && report_suite "$2" && ! grep -q '^FAIL ' "$log"
    exit
fi
rm -rf "$logs"
mkdir "$logs" || exit 2
list_suites | xargs -n 1 -P 2 sh tests/run.sh "$build"
cat "$logs"/* >"$results"

failed=$(grep -c '^FAIL ' "$results")
if [ "$failed" -ne 0 ]; then
    echo
    grep '^FAIL ' "$results"
fi
echo "$(grep -c '^ok ' "$results") passed, $failed failed"
[ "$failed" -eq 0 ]
