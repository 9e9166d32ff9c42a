#!/bin/sh
# Prints the figures of docs/performance.md: run.sh COMPILER RACE FOLDER [PART]...
# shellcheck disable=SC2086 # Flags are separate words.
set -eu

absolute() {
    echo "$(cd "$(dirname "$1")" && pwd)/$(basename "$1")"
}

here=$(dirname "$(absolute "$0")")
compiler=$(absolute "$1")
race=$(absolute "$2")
rounds=${BENCH_ROUNDS:-9}
mkdir -p "$3"
cd "$3"
shift 3

# As a kernel is built: without vector registers.
kernel='-O2 -mgeneral-regs-only -fno-strict-aliasing'

# pair CC SOURCE: prints the name, and the times against the C twin.
pair() {
    # shellcheck disable=SC2046
    "$compiler" build --cc "$1" $(printf ' --cflag %s' $kernel) -o safe "$2" "$here/common.cee"
    $1 -std=c11 $kernel -o plain "${2%ee}"
    [ "$(./safe)" = "$(./plain)" ] || { echo "$2: the checksums differ" >&2 && exit 1; }
    times=$("$race" "$rounds" ./safe -- ./plain)
    echo "$(basename "$2" .cee) $times"
}

pairs() {
    for cc in gcc clang; do
        echo "Safe CeeSafe's time against unchecked C's, with $cc $kernel"
        for source in "$here"/pairs/*.cee; do pair $cc "$source"; done >ratios
        awk '{ printf "  %-16s %.2f\n", $1, $2; sum += log($2) } END { printf "  %-16s %.2f\n", "geometric mean", exp(sum / NR) }' ratios
    done
}

# code_bytes ARGUMENT...: the bytes of instructions that gcc -Os makes of a C file.
code_bytes() {
    gcc -std=c11 $kernel -Os -c -o small.o "$@"
    size -A small.o | awk '/^\.text/ { sum += $2 } END { print sum }'
}

sizes() {
    for source in "$here"/pairs/*.cee; do
        "$compiler" build --emit c -o sized "$source" "$here/common.cee"
        times=$("$race" "$rounds" gcc -std=c11 $kernel -c -o safe.o sized/main.c -- gcc -std=c11 $kernel -c -o plain.o "${source%ee}")
        echo "$(basename "$source" .cee) $(code_bytes sized/main.c) $(code_bytes "${source%ee}") $times"
    done >ratios
    echo "Against unchecked C: the size of the code with gcc -Os, and the time that gcc -O2 takes"
    awk '{ printf "  %-16s %.2f  %.2f\n", $1, $2 / $3, $4; size += log($2 / $3); time += log($4) }
        END { printf "  %-16s %.2f  %.2f\n", "geometric mean", exp(size / NR), exp(time / NR) }' ratios
}

# share_removed TITLE: sums up the compiler's reports.
share_removed() {
    awk -v title="$1" '/ check removed/ { removed++ } / check kept/ { kept++ }
        END { printf "  %-16s %d of %d, or %.0f%%\n", title, removed, removed + kept, 100 * removed / (removed + kept) }' reports
}

checks() {
    explain='build --emit c -o explained --explain-bounds-checks --explain-overflow-checks'
    echo 'Checks that are removed'
    for source in "$here"/pairs/*.cee; do "$compiler" $explain "$source" "$here/common.cee"; done >reports
    share_removed 'the pairs'
    if [ -z "${COSMOOS:-}" ]; then
        echo "  COSMOOS does not name a folder of its files, so there is no figure for CosmoOS"
        return
    fi
    for source in "$COSMOOS"/*.cee; do "$compiler" $explain --profile freestanding --kernel cosmoos "$source"; done >reports
    share_removed CosmoOS
}

library() {
    if ! command -v rustc >/dev/null; then
        echo "rustc is not installed, so there are no figures for the library"
        return
    fi
    echo "The hosted library's time against Rust's, with gcc and with clang"
    for source in "$here"/library/*.cee; do
        rustc --edition 2021 -C opt-level=3 -o plain "${source%cee}rs"
        printf '  %-16s' "$(basename "$source" .cee)"
        for cc in gcc clang; do
            "$compiler" build --cc $cc -o safe "$source" "$here/common.cee"
            [ "$(./safe)" = "$(./plain)" ] || { echo "$source: the checksums differ" >&2 && exit 1; }
            times=$("$race" "$rounds" ./safe -- ./plain)
            echo "$times" | awk '{ printf " %.2f", $1 }'
        done
        echo
    done
}

frames() {
    echo "A chain of awaits against hand-written C state machines, with $kernel"
    for cc in gcc clang; do
        pair $cc "$here/frames/await-chain.cee" >ratios
        awk -v cc=$cc '{ printf "  %-16s %.2f\n", cc, $2 }' ratios
    done
    echo 'Ten async wrappers around 1 KiB'
    "$compiler" build --explain-frames --emit c -o wrappers "$here/frames/wrappers.cee" >frames
    sed -n "s/.* 'wrapper10' has /  /p" frames
}

tasks() {
    echo 'Sleeping tasks, in processor time'
    "$compiler" build --cflag -O2 -o sleepers "$here/sleepers.cee"
    compare '100,000 to 10,000' ./sleepers 100000 -- ./sleepers 10000
}

# The client takes as long as the server does, so only the server's own processor time is compared.
echo_servers() {
    "$compiler" build --cflag -O2 -o echo_ours "$here/../../docs/examples/echo/echo.cee"
    "$compiler" build --cflag -O2 -o echo_load "$here/echo/load.cee"
    cc -O2 -o echo_uv "$here/echo/uv_echo.c" -luv
    rm -f port && mkfifo port
    echo "The echo server's requests for each second of its processor time, against libuv's"
    for clients in 1 100; do
        for _ in $(seq "$rounds"); do
            for server in echo_uv echo_ours; do
                "./$server" >port &
                read -r number <port
                ./echo_load "$number" $clients $((30000 / clients)) || { kill $! && exit 1; }
                printf '%s ' "$(cut -d ' ' -f 1 "/proc/$!/schedstat")"
                kill $!
                wait $! 2>/dev/null || :
            done
            echo
        done >times
        awk '{ print $1 / $2 }' times | sort -n | awk -v clients=$clients \
            '{ ratio[NR] = $1 } END { printf "  %3d at once  %.2f\n", clients, ratio[int((NR + 1) / 2)] }'
    done
}

lz4() {
    "$compiler" build --profile freestanding --exports-header tuned_lz4.h --emit c -o tuned "$here/tuned_lz4.cee"
    for cc in gcc clang; do
        echo "The tuned LZ4 against liblz4, with $cc -O2"
        $cc -O2 -Ituned tuned/*.c "$here/lz4_speed.c" -llz4 -o lz4_speed
        ./lz4_speed
    done
}

# program LANGUAGE LINES
program() {
    awk -v language="$1" -v lines="$2" '
        /^---/ { is_wanted = $2 == language; next }
        is_wanted { unit[count++] = $0 }
        END {
            print unit[0]
            for (i = 0; i < lines / (count - 1); i++)
                for (line = 1; line < count; line++) {
                    parts = split(unit[line], part, "#")
                    for (j = 1; j < parts; j++) printf "%s%d", part[j], i
                    print part[parts]
                }
        }' "$here/program.txt" >"$2.$1"
}

# compare TITLE COMMAND... -- COMMAND...
compare() {
    title=$1
    shift
    times=$("$race" "$rounds" "$@")
    echo "$times" | awk -v title="$title" \
        '{ printf "  %-44s %5.2f  (%.0f and %.0f ms, %d and %d MiB)\n", title, $1, $2, $3, $4, $5 }'
}

compiler() {
    check='check --profile freestanding'
    emit='build --profile freestanding --emit c -o out'
    gcc='gcc -std=c11 -fsyntax-only'
    for language in cee c rs; do program $language 100000; done
    program cee 1000000
    echo 'fn main() { Console.writeLine("hello"); }' >hello.cee
    head -n 7 100000.c >ten.c
    printf 'int main(void) {\n    return 0;\n}\n' >>ten.c
    echo "The compiler's time"
    compare 'check, to gcc parsing 100,000 lines' "$compiler" $check 100000.cee -- $gcc 100000.c
    compare 'build --emit c, to the same' "$compiler" $emit 100000.cee -- $gcc 100000.c
    echo "  $(($(wc -c <out/main.c) / 100000)) bytes of C for each line"
    rounds=101 compare 'check of hello world, to gcc on ten lines' "$compiler" check hello.cee -- $gcc ten.c
    rounds=3
    compare 'check, 1,000,000 lines to 100,000' "$compiler" $check 1000000.cee -- "$compiler" $check 100000.cee
    compare 'build --emit c, likewise' "$compiler" $emit 1000000.cee -- "$compiler" $emit 100000.cee
    if command -v rustc >/dev/null; then
        compare 'check, to rustc checking 100,000 lines' "$compiler" $check 100000.cee -- \
            rustc --crate-name large --crate-type lib --emit metadata 100000.rs
    else
        echo '  rustc is not installed, so there is no figure for it'
    fi
}

# gcc gets the flags with which Kbuild compiles the same four headers.
bindings() {
    # shellcheck disable=SC2016 # The format is dpkg's.
    tree=/usr/src/$(dpkg-query -W -f '${Depends}' linux-headers-cloud-amd64 | sed 's/[ ,].*//')
    headers='linux/pci.h linux/fs.h linux/interrupt.h linux/skbuff.h'
    mkdir -p headers
    printf '#include <%s>\n' $headers >headers/all.c
    echo 'obj-m := all.o' >headers/Kbuild
    make -s -C "$tree" M="$PWD/headers" all.o
    sed -n '1s/.* := *[^ ]* *[^ ]*\(.*\) -c -o .*/\1/p' headers/.all.o.cmd >headers/flags
    gcc="env -C $tree gcc @$PWD/headers/flags -fsyntax-only $PWD/headers/all.c"
    echo "Four headers of Linux"
    # shellcheck disable=SC2046
    rounds=1 compare 'cbind, to gcc parsing them' "$compiler" cbind --kbuild "$tree" $(printf -- '--header %s ' $headers) \
        --out-dir bound -- $gcc
    compare 'check of a driver with them, to the same' "$compiler" check --profile freestanding --kernel linux \
        "$here/../../tests/tools/cbind/bridge.cee" bound/*.cee -- $gcc
}

# workspace COUNT: so many libraries of 200 lines, each of which depends on the three before it.
workspace() {
    for number in $(seq "$1"); do
        folder=packages$1/p$number
        mkdir -p "$folder/src"
        printf '[package]\nname = "p%s"\nkind = "library"\n[dependencies]\n' "$number" >"$folder/ceesafe.toml"
        cp 200.cee "$folder/src/lib.cee"
        sum=1
        for used in $((number - 1)) $((number - 2)) $((number - 3)); do
            [ "$used" -ge 1 ] || continue
            echo "p$used = { path = \"../p$used\" }" >>"$folder/ceesafe.toml"
            sum="$sum ^ p$used.value()"
        done
        echo "public fn value() -> u32 => $sum;" >"$folder/src/value.cee"
    done
    (cd "$folder" && "$compiler" fetch 2>/dev/null)
}

packages() {
    program cee 200
    sed -i 's/^@export/public/' 200.cee
    for count in 50 500; do workspace $count; done
    echo 'Packages of 200 lines'
    compare 'check, 500 packages to 50' "$compiler" check packages500/p500 -- "$compiler" check packages50/p50
}

parts='compiler packages bindings pairs sizes checks library frames tasks echo lz4'
[ $# -ne 0 ] || set -- $parts
for part; do
    case $part in
    pairs | sizes | checks | library | frames | tasks | lz4 | compiler | packages | bindings) $part ;;
    echo) echo_servers ;;
    *) echo "run.sh: '$part' is not one of: $parts" >&2 && exit 2 ;;
    esac
done
