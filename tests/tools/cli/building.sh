# shellcheck shell=sh disable=SC2154,SC2016
# Each kind of output, and how the C tools are run.

headers='ceesafe/embed.h ceesafe/foreign.h ceesafe/rt.h'

write_host() {
    printf '#include "ceesafe_exports.h"\nint main(void) { return twice(21); }\n' >host.c
}

default_outputs_go_under_out() {
    write_hello
    for kind in exe obj lib c; do
        exits 0 cee build --emit "$kind" hello.cee
    done
    ls out/hello.o out/hello.a out/hello-c/main.c
    exits 0 out/hello
    is "$stdout" hello
}

hosted_c_builds_by_itself() {
    write_hello
    exits 0 cee build --emit c -o c --cc absent-cc hello.cee
    holds_output c "$headers" ceesafe_rt_core.c ceesafe_rt_hosted.c main.c
    cc -std=c11 c/*.c -o hello
    exits 0 ./hello
    is "$stdout" hello
}

freestanding_c_has_the_kernels_files() {
    write_twice
    exits 0 cee build --profile freestanding --no-float --exports-header kernel/twice.h --emit c -o "$PWD/a/b" twice.cee
    holds_output a/b "$headers" ceesafe_rt_core.c kernel/twice.h main.c
    has a/b/kernel/twice.h KERNEL_TWICE_H
    has a/b/main.c kernel/twice.h
    exits 0 cee build --profile freestanding --emit c -o plain twice.cee
    rm plain/ceesafe_exports.h
    cc -std=c11 -c plain/main.c
    refuses "cannot be 'ceesafe/rt.h'" build --emit c --exports-header ceesafe/rt.h twice.cee
}

an_object_imports_only_the_panic_hook() {
    write_twice
    for cc in gcc clang; do
        exits 0 cee build --profile freestanding --emit obj --cc "$cc" --cflag -Werror -o "$cc/twice.o" twice.cee
        is "$stderr" ''
        holds_output "$cc" "$headers" ceesafe_exports.h twice.o twice.su
        [ "$(nm -u "$cc/twice.o" | awk '{ print $2 }')" = ceesafe_panic ]
    done
}

objects_are_built_for_other_targets() {
    write_twice
    set -- build --profile freestanding --emit obj --cc clang --cflag --target=aarch64-unknown-none-elf twice.cee
    exits 0 cee "$@" --ld ld.lld -o by-ld.o
    exits 0 cee "$@" -o by-cc.o
    readelf -h by-ld.o | grep AArch64
    readelf -h by-cc.o | grep AArch64
}

a_library_links_into_c() {
    write_twice
    write_hello
    write_host
    exits 0 cee build --emit lib -o lib/twice.a twice.cee hello.cee
    cc -I lib host.c lib/twice.a -o host
    exits 42 ./host
    exits 0 cee build --emit lib --lib-main --ar 'ar' -o lib/hello.a hello.cee
    cc lib/hello.a -o hello
    exits 0 ./hello
    is "$stdout" hello
}

c_files_are_compiled_and_linked() {
    write_twice
    write_host
    mv host.c main.c
    exits 42 cee run twice.cee main.c
    exits 0 cee build --emit obj -o all.o twice.cee main.c
    cc all.o -o all
    exits 42 ./all
}

the_c_compiler_is_chosen_by_flag_then_variable() {
    write_hello
    stand_in 'my cc' 'touch used; exec cc "$@"'
    exits 0 env CC=absent-cc "$CEESAFEC" build --cc './my cc' hello.cee
    rm used
    exits 0 env CC='ccache gcc' CCACHE_DIR="$PWD/cache" CCACHE_TEMPDIR="$PWD/cache" "$CEESAFEC" run hello.cee
    is "$stdout" hello
    [ -d cache ]
}

cflags_follow_the_defaults() {
    write_twice
    stand_in logging-cc 'echo "$*" >>log; exec cc "$@"'
    exits 0 cee build --emit obj --profile freestanding --cc ./logging-cc --cflag -Os --cflag='-DA=b c' twice.cee
    grep -e '^-std=c11 -O2 -fno-strict-aliasing -ffreestanding -fno-stack-protector .* -Os -DA=b c -o' log
    exits 0 cee build --emit obj -g --cc ./logging-cc twice.cee
    has log '-std=c11 -g -O0'
}

line_directives_are_optional() {
    write_hello
    exits 0 cee build --emit c -o plain hello.cee
    lacks plain/main.c '#line'
    for flag in -g --line-directives; do
        exits 0 cee build --emit c -o "with$flag" "$flag" hello.cee
        has "with$flag/main.c" '#line 1 "hello.cee"'
    done
}

failing_tools_are_named() {
    write_hello
    stand_in killed-cc 'kill -KILL $$'
    refuses "cannot run the C compiler 'absent-cc'" build --cc absent-cc hello.cee
    refuses "cannot run the linker 'absent-ld'" build --emit obj --ld absent-ld hello.cee
    refuses "cannot run the archiver 'absent-ar'" build --emit lib --ar absent-ar hello.cee
    refuses "the C compiler 'false' failed with status 1" build --cc false hello.cee
    refuses 'was ended by signal 9' build --cc ./killed-cc hello.cee
    refuses 'wrote no output' build --cc true hello.cee
    holds_only . hello.cee killed-cc
}

run_tests default_outputs_go_under_out hosted_c_builds_by_itself freestanding_c_has_the_kernels_files \
    an_object_imports_only_the_panic_hook objects_are_built_for_other_targets a_library_links_into_c \
    c_files_are_compiled_and_linked the_c_compiler_is_chosen_by_flag_then_variable cflags_follow_the_defaults \
    line_directives_are_optional failing_tools_are_named
