#!/bin/sh
# `demo.sh COMPILER FOLDER` takes the LZ4 example from CeeSafe to a kernel object, and then uses that object from C.
set -eu

compiler=$1
out=$2
example=docs/examples/lz4kernel

heading() {
    printf '\n== %s\n' "$1"
}

show() {
    echo "\$ $*"
    "$@"
}

heading 'Compile the codec to an object that needs no C library'
show "$compiler" build --exports-header lz4_exports.h -o "$out/lz4.o" "$example"

heading 'All that it imports'
show nm -u "$out/lz4.o"

heading 'Link it into a C program, and round-trip a file'
# shellcheck disable=SC2086 # CC may be several words.
show ${CC:-cc} -std=c11 -O2 -I "$out" "$example/roundtrip.c" "$out/lz4.o" -o "$out/roundtrip"
show "$out/roundtrip" "$compiler"
