# shellcheck shell=sh disable=SC2154,SC2016
# Output is reproducible, and is written whole or not at all.

output_is_the_same_from_every_folder() {
    for folder in one two/deeper; do
        mkdir -p "$folder"
        (
            cd "$folder" || exit
            write_hello
            write_twice
            for kind in c exe obj lib; do
                exits 0 cee build --emit "$kind" -o "$PWD/out/$kind" hello.cee twice.cee
            done
            exits 0 cee build --emit obj --cc clang -o out/clang.o twice.cee
        )
    done
    [ -s one/out/exe ]
    diff -r one two/deeper
}

debug_output_is_the_same_on_every_run() {
    write_hello
    for cc in gcc clang; do
        exits 0 cee build -g --cc "$cc" -o first hello.cee
        exits 0 cee build -g --cc "$cc" -o second hello.cee
        cmp first second
    done
}

a_failed_build_keeps_earlier_output() {
    write_hello
    write_wrong
    stand_in torn-cc 'for last; do :; done; echo torn >"$last"; exit 1'
    exits 0 cee build -o out/program hello.cee
    exits 0 cee build --emit c -o out/c hello.cee
    cp -R out before
    exits 1 cee build -o out/program wrong.cee
    exits 1 cee build --emit c -o out/c wrong.cee
    exits 2 cee build -o out/program --cc ./torn-cc hello.cee
    diff -r before out
}

one_unwritable_file_stops_all() {
    write_hello
    mkdir -p out/ceesafe_rt_hosted.c
    echo earlier >out/main.c
    refuses "cannot write 'out/ceesafe_rt_hosted.c'" build --emit c -o out hello.cee
    is out/main.c earlier
    holds_only out ceesafe_rt_hosted.c main.c
    refuses "cannot write 'hello.cee/" build --emit c -o hello.cee/c hello.cee
}

a_write_cut_short_leaves_nothing() {
    write_hello
    (
        trap '' XFSZ
        ulimit -f 1
        refuses 'cannot write' build --emit c -o out/c hello.cee
    )
    holds_only . hello.cee
}

inputs_and_foreign_headers_are_not_replaced() {
    write_twice
    refuses 'it is one of the input files' build --emit obj -o ./twice.cee twice.cee
    echo mine >ceesafe_exports.h
    exits 0 cee build --emit obj -o twice.o twice.cee
    has "$stderr" "'ceesafe_exports.h' is left as it is"
    is ceesafe_exports.h mine
    rm ceesafe_exports.h
    exits 0 cee build --emit obj -o twice.o twice.cee
    exits 0 cee build --emit obj -o twice.o twice.cee
    is "$stderr" ''
}

links_and_pipes_are_written_through() {
    write_twice
    : >real.o
    ln -s real.o link.o
    exits 0 cee build --emit obj -o link.o twice.cee
    [ -L link.o ]
    [ -s real.o ]
    mkdir special
    mkfifo special/pipe
    timeout 60 cat special/pipe >piped.o &
    exits 0 cee build --emit obj -o special/pipe twice.cee
    wait
    cmp real.o piped.o
    holds_only special pipe
}

an_interrupt_leaves_no_temporary_files() {
    write_hello
    stand_in interrupted-cc 'kill -TERM $PPID; exec sleep 60'
    exits 143 "$CEESAFEC" build --cc ./interrupted-cc hello.cee
    holds_only . hello.cee interrupted-cc
}

environment_faults_are_status_2() {
    write_hello
    (
        TMPDIR=$PWD/absent
        refuses "cannot make a temporary folder in '$PWD/absent'" run hello.cee
    )
    exits 2 sh -c '"$0" --help >&-' "$CEESAFEC"
    has "$stderr" 'cannot write to standard output'
}

run_tests output_is_the_same_from_every_folder debug_output_is_the_same_on_every_run \
    a_failed_build_keeps_earlier_output one_unwritable_file_stops_all a_write_cut_short_leaves_nothing \
    inputs_and_foreign_headers_are_not_replaced links_and_pipes_are_written_through \
    an_interrupt_leaves_no_temporary_files environment_faults_are_status_2
