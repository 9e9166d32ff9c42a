#!/bin/sh
# Installing from each way the sources are handed out, and using the result once those sources are gone.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

unpack_release() {
    make -C "$root" dist BUILD="$PWD/dist"
    tar -xzf dist/ceesafec-*.tar.gz
    mv ceesafec-* "$1"
}

is_installed() {
    holds_only "$1" bin/ceesafec include/ceesafe.mk share/bash-completion/completions/ceesafec \
        share/ceesafec/ceesafe.tmLanguage.json share/ceesafec/ceesafe_gdb.py share/ceesafec/vim/ftdetect/ceesafe.vim \
        share/ceesafec/vim/syntax/ceesafe.vim share/man/man1/ceesafec.1
}

# works_from_elsewhere BIN_FOLDER
works_from_elsewhere() {
    rm -rf sources
    mkdir elsewhere
    cd elsewhere || exit
    echo 'fn main() { Console.writeLine(6 * 7); }' >answer.cee
    exits 0 env PATH="$1:$PATH" ceesafec run answer.cee
    is "$stdout" 42
    env PATH="$1:$PATH" ceesafec new hello
    cd hello || exit
    exits 0 env PATH="$1:$PATH" ceesafec run
    is "$stdout" 'Hello from hello'
}

from_a_tarball() {
    unpack_release sources
    make -C sources -j2 install CC=gcc CFLAGS=-O0 PREFIX="$PWD/pre fix"
    is_installed 'pre fix'
    exits 0 make -C sources demo CC=gcc CFLAGS=-O0
    has "$stdout" 'U ceesafe_panic'
    exits 0 make -C sources help
    has "$stdout" 'make test-targets'
    make -C sources clean
    [ ! -e sources/build ]
    works_from_elsewhere "$PWD/pre fix/bin"
}

from_a_clone() {
    origin=$root
    if [ ! -e "$root/.git" ]; then
        origin=$PWD/origin
        unpack_release origin
        git -C origin init
        git -C origin add .
        git -C origin -c user.name=test -c user.email=test@example.invalid commit -q -m Sources
    fi
    git clone -q "file://$origin" sources
    make -C sources -j2 install CC=clang CFLAGS=-O0 PREFIX=/opt/cee DESTDIR="$PWD/staged"
    is_installed staged/opt/cee
    [ "$(cd staged && echo */*)" = opt/cee ]
    [ -z "$(git -C sources status --porcelain)" ]
    works_from_elsewhere "$PWD/staged/opt/cee/bin"
}

run_tests from_a_tarball from_a_clone
