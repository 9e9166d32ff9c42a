# shellcheck shell=sh
# What the suites' run.sh scripts share. Sourcing it sets `root` (the repository) and `scratch` (removed at exit).

suite_folder=$(cd "$(dirname "$0")" && pwd)
root=${suite_folder%/tests/*}
suite=${suite_folder##*/tests/}
CEESAFEC=${CEESAFEC:-$root/build/ceesafec}
CEESAFEC_SANITIZED=${CEESAFEC_SANITIZED:-$CEESAFEC}
unset CEESAFEC_COMPAT CC

scratch=$(mktemp -d) || exit 2
suite_status=0
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' HUP INT TERM

# run_tests FUNCTION...: runs each under `set -e` in an empty folder, with a TMPDIR that it must leave empty.
run_tests() {
    for test_name; do
        mkdir "$scratch/$test_name" "$scratch/$test_name.tmp"
        (
            set -e
            cd "$scratch/$test_name"
            export TMPDIR="$scratch/$test_name.tmp"
            "$test_name"
            holds_only "$TMPDIR"
        ) >"$scratch/log" 2>&1 </dev/null
        # shellcheck disable=SC2181 # As a condition, the subshell would ignore `set -e`.
        if [ $? -eq 0 ]; then
            echo "ok $suite/$test_name"
        else
            echo "FAIL $suite/$test_name"
            tail -n 40 "$scratch/log" | cut -c 1-300 | sed 's/^/    /'
            suite_status=1
        fi
    done
    return "$suite_status"
}

cee() {
    "$CEESAFEC_SANITIZED" "$@"
}

fail() {
    printf '%s\n' "$@"
    exit 1
}

# exits STATUS COMMAND...: the command's streams are then in the files "$stdout" and "$stderr".
stdout=$scratch/stdout
stderr=$scratch/stderr
exits() {
    wanted_status=$1
    shift
    found_status=0
    "$@" >"$stdout" 2>"$stderr" || found_status=$?
    [ "$found_status" -eq "$wanted_status" ] || fail "$(cat "$stderr")" "status $found_status, not $wanted_status: $*"
}

# is FILE TEXT: the whole file, less the newlines that end it.
is() {
    [ "$(cat "$1")" = "$2" ] || fail "found: $(cat "$1")" "wanted: $2"
}

has() {
    grep -q -F -e "$2" "$1" || fail "$(cat "$1")" "no '$2' in $1"
}

lacks() {
    [ -f "$1" ] || fail "no file $1"
    ! grep -q -F -e "$2" "$1" || fail "'$2' is in $1"
}

# holds_only FOLDER PATH...: the files below the folder, in bytewise order, and no empty folder.
holds_only() {
    found_files=$(cd "$1" && find . ! -name . \( ! -type d -o -empty \) | cut -c 3- | LC_ALL=C sort | tr '\n' ' ')
    shift
    [ "${found_files% }" = "$*" ] || fail "found: $found_files" "wanted: $*"
}

# holds_output FOLDER PATH...: the same, for a folder that also has the manifest of one build.
holds_output() {
    output_folder=$1
    shift
    holds_only "$output_folder" "$(cd "$output_folder" && echo .????????.generated)" "$@"
}
