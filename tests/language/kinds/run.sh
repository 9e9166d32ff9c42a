#!/bin/sh
# A new kind of NIR statement must not compile until each pass that gives kinds their meaning has a case for it.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

passes='nir/verify.c safety/analysis.c safety/statements.c instances/effects/summary.c optimise/summary.c
    optimise/boxed_results.c optimise/prover/statements.c optimise/prover/blocks.c backend/usage.c
    backend/expressions.c interpreter/statements.c'

# The Makefile's own flags, with a copy of nir/kinds.h found first.
a_new_kind_stops_every_pass() {
    mkdir nir
    sed 's/^    X(GOTO, /    X(NEW, "new", JUMP, 0) &/' "$root/src/nir/kinds.h" >nir/kinds.h
    for pass in $passes; do
        exits 2 env MAKEFLAGS= make -C "$root" BUILD="$PWD" CPPFLAGS="-iquote $PWD" CFLAGS=-fsyntax-only \
            "$PWD/objects/src/${pass%.c}.o"
        has "$stderr" NIR_NEW
    done
}

run_tests a_new_kind_stops_every_pass
