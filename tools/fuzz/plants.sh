#!/bin/sh
# `plants.sh BUILD FOLDER [NAME...]` shows that the generators can fail. Each bug of plants.txt, or each one named, is put
# into a copy of one source file in FOLDER, which is compiled and linked with the objects in BUILD. A generator must then
# find a program that fails with the bug and not without it. The Makefile gives COMPILE, and PASSES, the objects.
# shellcheck disable=SC2086,SC2317 # The flags and the objects are separate words, and `by_` functions are called by name.
set -u

build=$1
plants=$2
shift 2
wanted=" $* "
only=
most_valid=2000
most_ownership=50000
most_rewritten=20000

# The text to replace must be there exactly once.
plant() {
    OLD=$old NEW=$new awk '
        (at = index($0, ENVIRON["OLD"])) {
            $0 = substr($0, 1, at - 1) ENVIRON["NEW"] substr($0, at + length(ENVIRON["OLD"]))
            found++
        }
        { print }
        END { exit found != 1 }' "$file" >"$folder/planted.c"
}

# link PROGRAM OBJECT...
link() {
    program=$1
    shift
    for object in $PASSES; do
        [ "$object" = "$build/objects/${file%.c}.o" ] || set -- "$@" "$object"
    done
    $COMPILE -w "$folder/planted.c" "$@" -pthread -lm -o "$folder/$program"
}

# Each of these leaves what it saw in the log, and says how soon it caught the bug.
by_ownership() {
    link ownership "$build"/objects/tools/ownership/*.o || return
    "$folder/ownership" "$folder" 1 "$most_ownership" >"$folder/log" 2>&1
    set -- "$folder"/*-shrunk.cee
    [ -f "$1" ] || return
    "$build/ceesafec" run --interp "$1" >>"$folder/log" 2>&1
    [ $? -le 1 ] && sed -n 's/^\([0-9]*\) programs, .*/ownership program \1/p' "$folder/log"
}

by_rewrites() {
    link rewrites "$build"/objects/tools/rewrites/*.o "$build"/objects/tools/ownership/campaign.o \
        "$build"/objects/tools/ownership/trial.o -Wl,--wrap=check_borrows || return
    "$folder/rewrites" "$folder" 1 "$most_rewritten" >"$folder/log" 2>&1
    set -- "$folder"/*-shrunk.cee
    [ -f "$1" ] || return
    "$build/ceesafec" run --interp "$1" >>"$folder/log" 2>&1
    [ $? -eq 1 ] && sed -n 's/^Program \([0-9]*\) was accepted .*/rewritten program \1/p' "$folder/log"
}

by_valid() {
    link ceesafec "$build/objects/src/driver/main.o" || return
    "$build/generate" $only "$folder/ceesafec" 1 "$most_valid" --stop --shrink 0 --save "$folder" "$@" >"$folder/log" 2>&1
    # shellcheck disable=SC2013 # A seed is one word.
    for seed in $(sed -n 's/^seed \([0-9]*\), .*/\1/p' "$folder/log"); do
        "$build/generate" $only "$build/ceesafec" "$seed" 1 --shrink 0 --save "$folder" "$@" >"$folder/control" 2>&1 || continue
        sed -n "s/^seed $seed, /valid program $seed, /p" "$folder/log"
        return 0
    done
    return 1
}

by_interpreted() {
    by_valid --interp-only
}

by_members() {
    only='--only member'
    by_valid
}

by_facts() {
    by_valid --facts-only
}

try() {
    folder=$plants/$name
    rm -rf "$folder"
    mkdir -p "$folder"
    if ! plant; then
        echo "FAIL plants/$name: $file no longer has exactly one '$old'"
    elif ! caught=$("by_$generator" </dev/null); then
        echo "FAIL plants/$name: not caught, or the compiler fails without it too; see $folder/log"
    else
        echo "ok plants/$name: caught by $caught"
        rm -rf "$folder"
        return 0
    fi
    return 1
}

status=0
tried=0
while read -r name generator file; do
    case $name in '' | '#'*) continue ;; esac
    read -r _ old
    read -r _ new
    case $wanted in '  ' | *" $name "*) ;; *) continue ;; esac
    tried=$((tried + 1))
    try || status=1
done <tools/fuzz/plants.txt
if [ "$tried" -eq 0 ] || [ "$tried" -lt $# ]; then
    echo "FAIL plants: not all of '$*' are in tools/fuzz/plants.txt"
    status=1
fi
exit "$status"
