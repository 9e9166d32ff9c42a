#!/bin/sh
# The two examples that stand on a kernel's C types, each against a twin in C, and the examples of docs/floors.md.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

examples=$root/docs/examples
strict='-std=c11 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wmissing-prototypes -Wundef -Werror'
sanitized='-fsanitize=address,undefined -fno-sanitize-recover=all'

emit() {
    "$CEESAFEC" build --profile freestanding --no-float --deny-warnings --emit c -o out "$1"
}

# build_with_twin EXAMPLE COMPILER FLAG...
build_with_twin() {
    example=$1
    compiler=$2
    shift 2
    # shellcheck disable=SC2086
    "$compiler" $strict "$@" -Iout -I"$examples/$example" out/main.c out/ceesafe_rt_core.c \
        "$root/tests/examples/floors/$example.c" -o against_twin
}

validator_agrees_with_its_twin() {
    emit "$examples/framebuffer/validate.cee"
    for compiler in gcc clang; do
        # shellcheck disable=SC2086
        build_with_twin framebuffer "$compiler" -O2 $sanitized
        ./against_twin
    done
}

validator_cannot_panic() {
    emit "$examples/framebuffer/validate.cee"
    for compiler in 'gcc -O1' 'gcc -O2' 'clang -O0' 'clang -O2'; do
        $compiler -ffreestanding -fno-pic -fno-stack-protector -Iout -I"$examples/framebuffer" -c out/main.c
        nm --undefined-only main.o >imports
        lacks imports ceesafe_panic
    done
}

file_system_agrees_with_its_twin_in_every_build() {
    emit "$examples/ramfs/ramfs.cee"
    for build in gcc "clang $sanitized"; do
        for flags in -O0 -O2 '-O0 -DCONFIG_DEBUG=1' '-O2 -DCONFIG_DEBUG=1'; do
            # shellcheck disable=SC2086
            build_with_twin ramfs $build $flags
            exits 0 ./against_twin
            is "$stdout" 'ramfs: every error, 0 blocks left'
        done
    done
}

file_system_keeps_its_frames_small() {
    emit "$examples/ramfs/ramfs.cee"
    clang -std=c11 -O1 -Wframe-larger-than=2048 -Werror -Iout -I"$examples/ramfs" -c out/main.c
}

# refuses_changed_header EXAMPLE SOURCE HEADER EDIT DECLARATION
refuses_changed_header() {
    sed "$4" "$examples/$1/$3" >"$3"
    cp "$examples/$1/$2" .
    emit "$2"
    exits 1 gcc -std=c11 -fsyntax-only -Iout -I. out/main.c
    has "$stderr" "$2:$(grep -n -F "$5" "$2" | cut -d : -f 1)"
}

changed_headers_fail_to_compile_naming_the_line() {
    refuses_changed_header framebuffer validate.cee bootinfo.h 's/uint64_t fb_phys/int64_t fb_phys/' 'fb_phys: u64'
    refuses_changed_header ramfs ramfs.cee vfs.h 's/VFS_FILE_MAX 4096/VFS_FILE_MAX 2048/' 'const VFS_FILE_MAX'
}

# Each `ceesafe` block of the page is a program, and the `c` block before it is its "kernel.h".
manual_examples_compile() {
    awk '/^```c$/ { n++; file = n ".h"; next } /^```ceesafe$/ { file = n ".cee"; next } /^```/ { file = ""; next }
        file != "" { print >file }' "$root/docs/floors.md"
    [ -f 10.cee ] || fail 'fewer than ten examples'
    for source in *.cee; do
        printf '#include <%s.h>\n' stdbool stddef stdint | cat - "${source%.cee}.h" >kernel.h
        emit "$source"
        for build in gcc 'clang -DCONFIG_DEBUG=1'; do
            # shellcheck disable=SC2086
            $build $strict -O2 -ffreestanding -Iout -I. -c out/main.c || fail "example $source"
        done
    done
}

run_tests validator_cannot_panic
run_tests validator_agrees_with_its_twin file_system_agrees_with_its_twin_in_every_build \
    file_system_keeps_its_frames_small changed_headers_fail_to_compile_naming_the_line manual_examples_compile
