#!/bin/sh
# What a case cannot show of async functions: the sizes of their frames, their C, gdb, and the bound on their stack.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

here=$root/tests/language/frames
cases=$root/tests/cases/frames

# frame_is_at_most PATTERN BYTES: of each function in "$stdout" whose line starts with the pattern.
frame_is_at_most() {
    sed -n "s/^$1.* has a frame of \([0-9]*\) bytes*$/\1/p" "$stdout" >sizes
    [ -s sizes ] || fail "$(cat "$stdout")" "no frame for $1"
    [ "$(sort -n sizes | tail -n 1)" -le "$2" ] || fail "$(cat "$stdout")" "$1 has more than $2 bytes"
}

ten_wrappers_hold_their_kibibyte_once() {
    exits 0 cee run --interp --verify --explain-frames "$root/tools/bench/frames/wrappers.cee"
    frame_is_at_most ".*'wrapper10'" 1535
    frame_is_at_most ".*a task in 'main'" 1535
}

frames_hold_only_what_an_await_needs() {
    cp "$here/sizes.cee" .
    exits 0 cee run --interp --verify --explain-frames sizes.cee
    grep -n '// at most [0-9]' sizes.cee | sed 's|:.*// at most | |' >marks
    [ "$(wc -l <marks)" -eq 9 ] || fail "$(cat marks)" 'a mark is lost'
    while read -r line bytes; do frame_is_at_most "sizes.cee:$line:" "$bytes"; done <marks
}

the_report_names_each_part() {
    cat >a.cee <<'END'
async fn plain(n: u16) -> u16 => n;
async fn down(n: u16) -> u16 => if (n == 0) 0 else await down(n - 1) ^ await plain(n);
fn main() { Async.run(down(3)); }
END
    exits 0 cee run --interp --explain-frames a.cee
    is "$stdout" "a.cee:1:10: 'plain' never suspends, and has no frame
a.cee:2:10: 'down' has a frame of 16 bytes
    0..8         its place on the frame stack
    0..8         await of 'down', stacked (line 2)
    0..2         the result: u16
    8..10        n: u16 (line 2)
    10..11       where to resume
a.cee:3:23: a task in 'main' has a frame of 24 bytes
    0..16        await of 'down' (line 3)
    0..2         the result: u16
    0..2         captures: closure<u16> (line 3)
    16..17       where to resume"
}

a_plain_await_neither_allocates_nor_zeroes() {
    exits 0 cee build --emit c -o c "$here/debugged.cee"
    lacks c/main.c ceesafe_heap_allocate
    sed -n '/_resume(.*{$/,/^}/p' c/main.c >resumes
    has resumes f_await_twice
    lacks resumes cee_set_bytes
    lacks resumes '{0}'
}

# with_frames_of BYTES: two children of that size, side by side.
with_frames_of() {
    echo "async fn half() -> Result<void, AsyncError> { var a: [u8; $1] = [0; $1]; await Timer.sleep(1)?; a[0] = a[1]; return Ok(); }"
    echo 'async fn whole() -> Result<void, AsyncError> => await Async.all(async () => await half(), async () => await half());'
    echo 'fn main() { Async.run(whole())!; }'
}

a_frame_is_no_larger_than_any_value() {
    with_frames_of 1073740000 >a.cee
    exits 0 cee build --emit c -o c a.cee
    exits 0 cee check a.cee
    with_frames_of 1073741824 >a.cee
    for command in 'build --emit c -o c' check; do
        # shellcheck disable=SC2086 # It is several words.
        exits 1 cee $command a.cee
        has "$stderr" 'a.cee:2:10: error[N0259]: a task that runs this would need more than 2147483647 bytes'
    done
}

# Frames differ with `-g`, and in a split build a frame's type is in several units.
the_cases_agree_in_other_builds() {
    for name in values-keep-their-bytes-when-storage-is-shared an-await-through-a-dyn-has-room-for-every-type; do
        sed -n 's|.*// expect-stdout: ||p' "$cases/$name.cee" >wanted
        for options in -g '--split --cflag -Os'; do
            # shellcheck disable=SC2086 # The options are separate words.
            exits 0 "$CEESAFEC" run --verify $options --cflag -Wall --cflag -Wextra --cflag -Werror "$cases/$name.cee"
            is "$stdout" "$(cat wanted)"
        done
    done
}

split_units_await_each_other() {
    sed -n '1,7p' "$here/debugged.cee" >twice.cee
    sed '1,7d' "$here/debugged.cee" >sum.cee
    # Only a function of some size is shared between units.
    awk 'NR == 2 { for (i = 0; i < 40; i++) print "await Timer.sleep(0)!;" } 1' twice.cee >long.cee
    exits 0 "$CEESAFEC" build --split --emit c -o c long.cee sum.cee
    [ "$(grep -l 'CEE_SHARED bool .*twice_resume' c/*.c | wc -l)" -eq 2 ] || fail "'twice' is not shared by two units"
    exits 0 "$CEESAFEC" run --split --cflag -Wall --cflag -Werror long.cee sum.cee
    is "$stdout" 6
}

# The root's frame is a local of `Async.run`, whose size is known only after the optimiser.
a_large_root_frame_is_probed() {
    cat >a.cee <<'END'
async fn large(at: usize) -> u8 { var bytes: [u8; 20000000] = [0; 20000000]; await Timer.sleep(0)!; return bytes[at]; }
fn main() { Console.writeLine(Async.run(large(Process.argumentCount()))); }
END
    for cc in gcc clang; do
        "$CEESAFEC" build --cc $cc -o program a.cee
        exits 134 sh -c 'ulimit -s 8192 && exec ./program'
        has "$stderr" 'stack overflow'
    done
}

# Up to 512 KiB, a `main` that the program does not call has no probes.
a_large_main_overflows_cleanly() {
    for size in 500000 3000000; do
        printf '%s\n' "fn main() { var bytes: [u8; $size] = [0; $size]; bytes[Process.argumentCount()] = 1;" \
            'Console.writeBytes(bytes[..]); }' >a.cee
        "$CEESAFEC" build --emit c -o c a.cee
        if [ $size = 500000 ]; then lacks c/main.c CEE_PROBES; else has c/main.c CEE_PROBES; fi
        for cc in gcc clang; do
            "$CEESAFEC" build --cc $cc -o program a.cee
            exits 134 sh -c 'ulimit -s 256 && exec ./program'
            has "$stderr" 'stack overflow'
        done
    done
    echo 'fn main() { var bytes: [u8; 9000] = [0; 9000]; Console.writeBytes(bytes[..]); if (bytes[0] == 1) { main(); } }' >a.cee
    "$CEESAFEC" build --emit c -o c a.cee
    has c/main.c CEE_PROBES
}

a_frame_stack_without_memory_panics() {
    cat >a.cee <<'END'
async fn down(at: usize) -> u8 {
    let bytes: [u8; 20000000] = [0; 20000000];
    return if (at == 100) 0 else await down(at + 1) ^ bytes[at];
}
async fn start() -> u8 => await Async.boxed(SystemHeap {}, down(0))!;
fn main() { Async.run(start()); }
END
    "$CEESAFEC" build -o program a.cee
    exits 134 sh -c 'ulimit -v 100000 && exec ./program'
    has "$stderr" 'ceesafe panic: async frame stack: out of memory at a.cee:3:'
    exits 134 "$CEESAFEC" run --interp a.cee
    has "$stderr" 'ceesafe panic: async frame stack: out of memory at a.cee:3:'
}

gdb_stops_inside_a_task() {
    cp "$here/debugged.cee" .
    for cc in gcc clang; do
        "$CEESAFEC" build -g --cc $cc -o program debugged.cee
        exits 0 gdb -batch -nx -x "$root/tools/editors/ceesafe_gdb.py" -ex 'break debugged.cee:4' -ex 'ignore 1 2' -ex run \
            -ex 'ceesafe-locals n early' -ex next -ex 'ceesafe-locals doubled' -ex backtrace -ex up \
            -ex 'ceesafe-locals count total i' ./program
        lacks "$stdout" locations
        grep '^[a-z]* = ' "$stdout" | LC_ALL=C sort | paste -s -d , >locals
        is locals 'count = 3,doubled = 4,early = 102,i = 2,n = 2,total = 2'
        sed -n 's/^#.* \(ceeF_[a-z_]*\) .*debugged.cee:\([0-9]*\)$/\1 \2/p' "$stdout" | head -n 2 | paste -s -d , >frames
        is frames 'ceeF_twice_resume 5,ceeF_sum_resume 11'
    done
}

verify_bounds_the_stack_of_tasks() {
    for cc in gcc clang; do
        exits 0 "$CEESAFEC" build --profile freestanding --cc $cc --cflag -mgeneral-regs-only --emit obj -o m.o "$here/bounded.cee"
        # shellcheck disable=SC2046 # An option for each symbol.
        exits 0 "$CEESAFEC" verify --max-frame 2048 --max-stack 4096 $(printf -- ' --allow %s' frame_take frame_give \
            ceesafe_env_now_ms ceesafe_env_idle ceesafe_env_wake ceesafe_env_slot) m.o
    done
}

run_tests ten_wrappers_hold_their_kibibyte_once frames_hold_only_what_an_await_needs the_report_names_each_part \
    a_plain_await_neither_allocates_nor_zeroes a_frame_is_no_larger_than_any_value the_cases_agree_in_other_builds \
    split_units_await_each_other a_large_root_frame_is_probed a_frame_stack_without_memory_panics \
    a_large_main_overflows_cleanly gdb_stops_inside_a_task verify_bounds_the_stack_of_tasks
