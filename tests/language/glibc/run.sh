#!/bin/sh
# Imported types against headers that were not written for them: the C library's.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

program=$root/tests/language/glibc/listing.cee
flags='-std=c11 -O2 -D_DEFAULT_SOURCE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Werror'

# compile COMPILER SOURCE: builds ./listing.
compile() {
    "$CEESAFEC" build --verify --deny-warnings --emit c -o out "$2" || return 2
    # shellcheck disable=SC2086
    "$1" $flags -Iout -I"$root/tests/language/glibc" out/*.c -o listing
}

lists_a_folder() {
    compile "$1" "$program"
    mkdir folder folder/inner
    printf 'seven b' >folder/file
    (cd folder && ../listing) >found
    sort found >sorted
    is sorted "$(printf '%s\n' 'file 7 1000000000.500000000' 'inner folder' 'no such entry' 'not a folder')"
}

# refuses RIGHT WRONG NAME: with that change, neither compiler takes the program, and both point to the changed line.
refuses() {
    sed "s/$1/$2/" "$program" >wrong.cee
    line=$(grep -n -F -e "$2" wrong.cee | cut -d : -f 1)
    for compiler in gcc clang; do
        exits 1 compile "$compiler" wrong.cee
        has "$stderr" "wrong.cee:$line"
        has "$stderr" "$3"
    done
}

lists_a_folder_with_gcc() {
    lists_a_folder gcc
}

lists_a_folder_with_clang() {
    lists_a_folder clang
}

refuses_a_field_of_another_sign() {
    refuses 'st_size: i64' 'st_size: u64' stat.st_size
}

refuses_an_array_of_another_length() {
    refuses 'u8; 256' 'u8; 255' dirent.d_name
}

refuses_a_field_that_is_not_there() {
    refuses 'tv_sec: i64;' 'tv_sec: i64; tv_usec: i64;' timespec.tv_usec
}

refuses_a_constant_of_another_value() {
    refuses 'ENOTDIR: i32 = 20' 'ENOTDIR: i32 = 21' ENOTDIR
}

refuses_a_prototype_that_differs() {
    refuses 'flags: i32' 'flags: u32' utimensat
}

run_tests lists_a_folder_with_gcc lists_a_folder_with_clang refuses_a_field_of_another_sign \
    refuses_an_array_of_another_length refuses_a_field_that_is_not_there refuses_a_constant_of_another_value \
    refuses_a_prototype_that_differs
