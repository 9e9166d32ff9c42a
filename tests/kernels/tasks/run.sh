#!/bin/sh
# Tasks in freestanding code: the files that a kernel's build expects, its flags, `verify`, and the host model.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

here=$root/tests/kernels/tasks
warnings='-Wall -Wextra -Werror -Wshadow -Wvla -Wundef -Wpointer-arith -Wwrite-strings -Wstrict-prototypes
    -Wmissing-prototypes -Wmissing-declarations -Wimplicit-fallthrough -Wcast-qual -Wformat=2 -Wframe-larger-than=2048'

freestanding() {
    subcommand=$1
    shift
    cee "$subcommand" --profile freestanding --no-float --verify --deny-warnings "$@"
}

the_runtime_is_one_text_and_only_for_tasks() {
    freestanding build --emit c -o device "$here/device.cee"
    holds_output device ceesafe/embed.h ceesafe/foreign.h ceesafe/rt.h ceesafe_exports.h ceesafe_rt_async.c \
        ceesafe_rt_core.c main.c
    echo '@export fn uptime() -> u64 => Timer.now();' >clock.cee
    freestanding build --kernel cosmoos --emit c -o clock clock.cee
    cmp device/ceesafe_rt_async.c clock/ceesafe_rt_async.c
    echo '@export fn one() -> u64 => 1;' >plain.cee
    freestanding build --emit c -o plain plain.cee
    [ ! -e plain/ceesafe_rt_async.c ]
}

the_stack_is_bounded_on_both_architectures() {
    for tools in 'x86_64 clang' 'aarch64 clang' 'x86_64 gcc' 'aarch64 aarch64-linux-gnu-gcc'; do
        for level in -O1 -O2; do
            # shellcheck disable=SC2046,SC2086 # Flags are separate words.
            freestanding build --kernel cosmoos --arch "${tools% *}" --cc "${tools#* }" \
                $(printf ' --cflag %s' $warnings $level) --emit obj -o device.o "$here/device.cee"
            exits 0 "$CEESAFEC" verify --kernel cosmoos --max-frame 2048 --max-stack 4096 --allow device_start \
                --allow device_take --allow device_give device.o
            # The signal is the only data.
            [ "$(nm device.o | grep -c ' [bBdDC] [^$]')" -eq 1 ] || fail "$(nm device.o)"
        done
    done
}

an_interrupt_resumes_a_task_on_the_host_model() {
    for sanitizers in address,undefined thread; do
        exits 0 freestanding run --kernel cosmoos --kernel-model --cc clang --cflag "-fsanitize=$sanitizers" \
            --cflag -fno-sanitize-recover=all "$here/device.cee" "$here/device.c"
        is "$stdout" '8 transfers'
    done
}

a_program_may_bring_its_own_hooks_to_the_model() {
    case=$root/tests/cases/tasks/timers-fire-by-deadline-and-then-by-arrival
    exits 0 freestanding run --kernel cosmoos --kernel-model "$case.cee" "$case.c"
    is "$stdout" '400 woke in order, 200 timed out'
}

run_tests the_runtime_is_one_text_and_only_for_tasks the_stack_is_bounded_on_both_architectures \
    an_interrupt_resumes_a_task_on_the_host_model a_program_may_bring_its_own_hooks_to_the_model
