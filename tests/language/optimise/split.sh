# shellcheck shell=sh disable=SC2154 # run.sh sets the variables.

strict='-Wall -Wextra -Wpedantic -Wmissing-prototypes -Wredundant-decls -Wconversion -Werror'

# build_split OPTION...: of the files that were copied from split/.
build_split() {
    "$CEESAFEC" build --split main.cee counter.cee order.cee "$@"
}

a_split_program_behaves_as_one() {
    cp "$here"/split/* .
    for cc in gcc clang; do
        # shellcheck disable=SC2046,SC2086 # The flags are separate words.
        build_split notifiers.c -o program --cc $cc --cflag -lm $(printf -- '--cflag %s ' $strict) --depfile program.d
        exits 0 ./program
        is "$stdout" "$(printf '%s\n' 9 23 115 true)"
    done
    exits 134 ./program x y
    has "$stderr" 'index out of bounds at counter.cee:4:53'
    has program.d 'order.cee'
    has program.d 'notifiers.c'
    lacks program.d unit_
}

an_edit_changes_only_its_own_unit() {
    cp "$here"/split/* .
    build_split --emit c -o before
    has before/unit_order.c 'static inline uint8_t ceeF_pick('
    {
        echo 'struct Early { a: u8; b: u64; }'
        echo '@export fn counter_early(a: u8) -> u8 => Early { a: a, b: 1 }.a * 3 + pick("early".bytes(), a as usize);'
        cat "$here/split/counter.cee"
    } >counter.cee
    build_split --emit c -o after
    cmp before/unit_order.c after/unit_order.c
    cmp before/unit_main.c after/unit_main.c
    has after/unit_counter.c counter_early
    has after/main.c '6, 53}'
}

misses() {
    ccache --print-stats | sed -n 's/^cache_miss.//p'
}

ccache_compiles_only_what_changed() {
    cp "$here"/split/* .
    export CCACHE_DIR="$PWD/cache" CCACHE_TEMPDIR="$PWD/cache/tmp"
    set -- notifiers.c -o program --cc 'ccache gcc' --cflag -O0
    build_split "$@"
    first=$(misses)
    [ "$first" -ge 5 ]
    build_split "$@"
    [ "$(misses)" -eq "$first" ] || fail "$(ccache -sv)"
    { echo && sed 's/code + 1/1 + code/' "$here/split/counter.cee"; } >counter.cee
    build_split "$@"
    [ "$(misses)" -eq $((first + 2)) ] || fail "$(ccache -sv)" 'not just its unit and main.c'
}

a_split_object_is_verified() {
    cp "$here"/split/* .
    sed -i 's/^    return if (steps < 2).*/    return steps;/' counter.cee
    for jobs in 1 3; do
        "$CEESAFEC" build --split --jobs $jobs --profile freestanding --emit obj -o $jobs.o counter.cee order.cee \
            --exports-header api.h
    done
    cmp 1.o 3.o
    exits 0 "$CEESAFEC" verify 3.o --allow ceesafe_panic --max-stack 4096
    readelf -sW 3.o | awk '$5 == "GLOBAL" && $6 == "DEFAULT" && $8 ~ /^ceeX/' >visible
    is visible ''
}

files_of_one_name_get_a_unit_each() {
    mkdir a b
    echo 'fn main() { Console.writeLine(down(3)); }' >'a/My file.cee'
    echo 'fn down(n: u32) -> u32 => if (n == 0) 5 else down(n - 1);' >'b/my-file.cee'
    "$CEESAFEC_SANITIZED" build --split --emit c -o c a/* b/*
    has c/unit_my_file.c 'int main('
    has c/unit2_my_file.c F_down
    cc -std=c11 -o program c/*.c
    exits 0 ./program
    is "$stdout" 5
}

# A compiler that says which file it has, and then does as the arguments say.
fake_cc() {
    cp "$here"/split/* .
    # shellcheck disable=SC2016
    printf '%s\n' '#!/bin/sh' 'for word; do case $word in *.c) file=${word##*/} ;; esac; done' 'echo "$file"' "$@" >fake
    chmod +x fake
}

a_failed_compiler_stops_the_build() {
    # shellcheck disable=SC2016 # The first waits for the second, so they run at once and end out of order.
    fake_cc 'if [ "$file" = main.c ]; then read -r _ <gate; else echo >gate; fi' 'exit 3'
    mkfifo gate
    exits 2 timeout 60 "$CEESAFEC_SANITIZED" build --split --jobs 2 main.cee counter.cee order.cee --cc ./fake -o program
    is "$stderr" "$(printf '%s\n' main.c "ceesafec: error: the C compiler './fake' failed with status 3")"
    [ ! -e program ]
    exits 2 build_split --jobs 2 --cc ./missing
    has "$stderr" "cannot run the C compiler './missing'"
    for count in 0 1025 two -1; do
        exits 2 build_split --jobs $count
        has "$stderr" "'--jobs' takes a number from 1 to 1024"
    done
}

an_interrupt_reaches_every_compiler() {
    # shellcheck disable=SC2016
    fake_cc 'echo $$ >>started' 'if [ "$file" = main.c ]; then read -r _ <gate; kill $PPID; else echo >gate; fi' \
        'exec sleep 60'
    mkfifo gate
    exits 143 build_split --jobs 2 --cc ./fake -o program
    [ "$(wc -l <started)" -eq 2 ]
    while read -r process; do
        ! kill -0 "$process" 2>/dev/null || fail "$process is still running"
    done <started
}

run_tests a_split_program_behaves_as_one an_edit_changes_only_its_own_unit ccache_compiles_only_what_changed \
    a_split_object_is_verified files_of_one_name_get_a_unit_each a_failed_compiler_stops_the_build \
    an_interrupt_reaches_every_compiler
