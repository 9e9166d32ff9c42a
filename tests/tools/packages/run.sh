#!/bin/sh
# The package manager, with local repositories and a local index. Each topic file ends by running its tests.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

samples=$root/tests/tools/packages

# No test reaches a network, or the settings and the cache of whoever runs it.
unset CEESAFE_HOME CEESAFE_INDEX XDG_CONFIG_HOME
export GIT_ALLOW_PROTOCOL=file GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL="$scratch/gitconfig" HOME="$scratch/home"
export GIT_AUTHOR_DATE='2026-01-01T00:00:00Z' GIT_COMMITTER_DATE='2026-01-01T00:00:00Z'
printf '[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n' >"$GIT_CONFIG_GLOBAL"

# start: a cache of the test's own, and `top` for its folder.
start() {
    top=$(pwd -P)
    export CEESAFE_HOME="$top/cache"
}

# manifest FOLDER KIND VERSION DEPENDENCY...
manifest() {
    mkdir -p "$1/src"
    printf '[package]\nname = "%s"\nkind = "%s"\nversion = "%s"\n[dependencies]\n' "${1##*/}" "$2" "$3" >"$1/ceesafe.toml"
    manifest_file=$1/ceesafe.toml
    shift 3
    printf '%s\n' "$@" >>"$manifest_file"
}

# library FOLDER VERSION VALUE DEPENDENCY...: its function `value` gives that expression.
library() {
    library_folder=$1 library_version=$2 library_value=$3
    shift 3
    manifest "$library_folder" library "$library_version" "$@"
    echo "public fn value() -> u32 => $library_value;" >"$library_folder/src/lib.cee"
}

# program VALUE DEPENDENCY...: the package `app`, which prints that expression.
program() {
    program_value=$1
    shift
    manifest app executable 0.1.0 "$@"
    echo "fn main() => Console.writeLine($program_value);" >app/src/main.cee
}

commit() {
    [ -d "$1/.git" ] || git -C "$1" init -q --template=
    git -C "$1" add -A
    git -C "$1" commit -q --allow-empty -m change
}

head_of() {
    git -C "$1" rev-parse HEAD
}

# within FOLDER ARGUMENT...: ceesafec there.
within() (
    cd "$1" && shift && cee "$@"
)

fetches() {
    exits 0 within app fetch "$@"
}

# prints TEXT OPTION...
prints() {
    wanted_text=$1
    shift
    exits 0 within app run --interp "$@"
    is "$stdout" "$wanted_text"
}

# refuses CODE TEXT ARGUMENT...: in `app`, and the lock stays as it is.
refuses() {
    wanted_code=$1 wanted_text=$2
    shift 2
    lock_before=$(cat app/ceesafe.lock 2>&1 || :)
    exits 1 within app "$@"
    has "$stderr" "error[$wanted_code]"
    has "$stderr" "$wanted_text"
    [ "$(cat app/ceesafe.lock 2>&1 || :)" = "$lock_before" ] || fail 'the lock was changed'
}

# release NAME VERSION VALUE DEPENDENCY...: commits, pushes and publishes it in the index at $CEESAFE_INDEX.
release() {
    library "$@"
    [ $# -eq 3 ] || within "$1" fetch --update 2>/dev/null
    commit "$1"
    if [ ! -d "$1.git" ]; then
        git init -q --bare --template= "$1.git"
        git -C "$1" remote add origin "../$1.git"
    fi
    git -C "$1" push -q origin main
    exits 0 within "$1" publish
    mkdir -p "$CEESAFE_INDEX/packages"
    cat "$stdout" >>"$CEESAFE_INDEX/packages/$1.toml"
    commit "$CEESAFE_INDEX"
}

for topic in new paths git registry safety stored explain; do
    # shellcheck source=/dev/null
    . "$samples/$topic.sh"
done
exit "$suite_status"
