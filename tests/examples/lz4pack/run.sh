#!/bin/sh
# The lz4pack example against Debian's lz4, and on damaged files.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

# build NAME OPTION...
build() {
    name=$1
    shift
    "$CEESAFEC" build --forbid-unsafe --deny-warnings "$@" -o "$scratch/$name" "$root/docs/examples/lz4pack"
}

lz4pack() {
    "$scratch/lz4pack" "$@"
}

# bytes OCTAL...
bytes() {
    for byte; do printf '%b' "\\0$byte"; done
}

# unpacks_to FILE PACKED
unpacks_to() {
    lz4pack -d "$2" - >unpacked
    cmp "$1" unpacked
}

# is_refused MESSAGE: the file `bad` is, and nothing is left of the output.
is_refused() {
    mkdir -p out
    exits 1 lz4pack -d bad out/result
    is "$stderr" "lz4pack: bad: $1"
    holds_only out
}

# change FILE PLACE OCTAL: copies it to `bad` with another byte there.
change() {
    { head -c "$2" "$1" && bytes "$3" && tail -c +$(($2 + 2)) "$1"; } >bad
}

# Text, and a stretch that does not compress: several blocks, the last one short.
large=$scratch/large
small=$scratch/small
{ seq 300000 && seq 700000 | gzip -1 && cat "$root"/spec/*.md; } >"$large"
printf 'abcabcabcabcabcabcabcabcabcabc, and so on\n' >"$small"

builds_with_nothing_to_trust() {
    build lz4pack --cc clang --cflag -O1 --cflag -fsanitize=address,undefined --cflag -fno-sanitize-recover=all
    exits 0 "$CEESAFEC" audit "$root/docs/examples/lz4pack"
    has "$stdout" 'asks for no trust'
}

lz4_reads_what_it_writes() {
    for size in 0 1 15 16 17 1048576 2097153 99999999; do
        head -c $size "$large" >plain
        lz4pack -j 2 plain $size.lz4
        lz4 -d -c $size.lz4 | cmp - plain
        unpacks_to plain $size.lz4
    done
    [ "$(wc -c <1048576.lz4)" -lt 900000 ] || fail 'text did not get smaller'
    lz4pack -j 7 - - <"$large" | cmp - 99999999.lz4
}

it_reads_what_lz4_writes() {
    for options in '' -B4 '-B4 -BD' '-B5 -BD -BX -3' '-B6 -BX --content-size' --no-frame-crc '-B1000 -BD'; do
        # shellcheck disable=SC2086 # Several words.
        lz4 -q -f $options "$large" packed
        unpacks_to "$large" packed
    done
    : >empty
    lz4 -q -f --content-size empty empty.lz4
    unpacks_to empty empty.lz4
    unpacks_to empty empty
    lz4 -q -f -B4 -BD "$small" small.lz4
    { bytes 137 052 115 030 003 0 0 0 1 2 3 && cat packed empty.lz4 small.lz4 && bytes 120 052 115 030 0 0 0 0; } >joined
    cat "$large" "$small" >both
    lz4 -d -c joined | cmp - both
    unpacks_to both joined
}

damage_is_named() {
    lz4 -q -B4 "$small" plain.lz4
    lz4 -q -B4 -BX --content-size "$small" checked.lz4
    cp "$small" bad
    is_refused 'at byte 0: this is not the start of an LZ4 frame'
    cat plain.lz4 "$small" >bad
    is_refused "at byte $(wc -c <plain.lz4): this is not the start of an LZ4 frame"
    lz4 -q -f -l "$small" bad
    is_refused "at byte 0: the legacy format of 'lz4 -l' is not supported"
    change plain.lz4 4 244
    is_refused 'at byte 4: the frame header has an unknown version or flag'
    change plain.lz4 5 120
    is_refused 'at byte 4: the frame header does not match its checksum'
    change plain.lz4 9 001
    is_refused 'at byte 7: the block is larger than its frame allows'
    change plain.lz4 15 011
    is_refused 'at byte 7: the block is not valid LZ4 data'
    change plain.lz4 12 172
    is_refused "at byte $(($(wc -c <plain.lz4) - 4)): the content does not match its checksum"
    change checked.lz4 20 172
    is_refused 'at byte 15: the block does not match its checksum'
    { head -c 15 checked.lz4 && bytes 0 0 0 0 0 0 0 0; } >bad
    is_refused 'at byte 19: the content is not of the size that the frame header gives'
    lz4 -q -f -B4 "$large" packed
    head -c 1000000 packed >bad
    is_refused 'at byte 1000000: the file ends in the middle of a frame'
    head -c 100000 /dev/zero | lz4 -q -B5 >zeros.lz4
    { head -c 7 plain.lz4 && tail -c +8 zeros.lz4; } >bad
    is_refused 'at byte 7: the block is not valid LZ4 data'
}

every_cut_and_change_is_refused() {
    lz4 -q -B4 "$small" packed
    mkdir out
    for place in $(seq $(($(wc -c <packed) - 1))); do
        head -c "$place" packed >short
        change packed "$place" 357
        for file in short bad; do
            exits 1 lz4pack -d $file out/result
            has "$stderr" "lz4pack: $file: at byte "
        done
    done
    holds_only out
}

files_and_usage_are_checked() {
    exits 1 lz4pack absent out
    is "$stderr" 'lz4pack: cannot read absent: No such file or directory'
    exits 1 lz4pack . out
    is "$stderr" 'lz4pack: cannot read .: Is a directory'
    echo earlier >kept
    exits 1 lz4pack "$small" kept
    is "$stderr" 'lz4pack: cannot write kept: File exists'
    is kept earlier
    exits 1 lz4pack "$small" /dev/full
    is "$stderr" 'lz4pack: cannot write /dev/full: No space left on device'
    for arguments in '' a 'a b c' '-x a' '-j 0 a b' '-j 65 a b' '-j a b'; do
        # shellcheck disable=SC2086 # Several words.
        exits 2 lz4pack $arguments
        has "$stderr" 'usage: lz4pack'
    done
    holds_only . kept
}

threads_do_not_race() {
    build racing --cc clang --cflag -O1 --cflag -fsanitize=thread
    head -c 2200000 "$large" >plain
    "$scratch/racing" plain packed
    "$scratch/racing" -d packed unpacked
    cmp plain unpacked
}

run_tests builds_with_nothing_to_trust lz4_reads_what_it_writes it_reads_what_lz4_writes damage_is_named \
    every_cut_and_change_is_refused files_and_usage_are_checked threads_do_not_race
