#!/bin/sh
# What the cases cannot show of tasks on a host: races, signal handlers, full streams, files, and the sweep.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

here=$root/tests/language/tasks

cases_do_not_race() {
    count=0
    for case in "$root"/tests/cases/tasks/*.cee "$root"/tests/cases/sockets/*.cee; do
        if grep -q -e Thread.spawn -e Async.blocking -e AsyncDns -e runWorkers -e '@callback' "$case" && grep -q expect-stdout "$case"; then
            set -- "$case"
            [ ! -f "${case%ee}" ] || set -- "$case" "${case%ee}" --cflag "-I${case%/*}"
            "$CEESAFEC" build --cc clang --cflag -O1 --cflag -fsanitize=thread -o program "$@"
            exits 0 timeout 120 ./program
            is "$stdout" "$(sed -n 's|.*// expect-stdout: ||p' "$case")"
            count=$((count + 1))
        fi
    done
    [ $count -ge 4 ] || fail "only $count cases ran"
}

# A handler interrupts the executor's own thread, as a device's interrupt may.
a_signal_handler_resumes_a_task() {
    for sanitizers in address,undefined thread; do
        "$CEESAFEC" build --cc clang --cflag "-fsanitize=$sanitizers" -o program "$here/alarm.cee" "$here/alarm.c"
        exits 0 timeout 120 ./program
        is "$stdout" 500
    done
}

# The reader starts only when a second task has run, which it can only if the first is suspended on the full pipe.
a_full_stream_suspends_only_its_writer() {
    "$CEESAFEC" build -o program "$here/flood.cee"
    mkfifo progress
    timeout 120 ./program 2>progress | { read -r line <progress && echo "$line" && wc -c; } >seen
    is seen "$(printf 'the writer waits\n1000001')"
}

files_work_compiled_and_interpreted() {
    for way in --cflag=-fsanitize=address,undefined --interp; do
        exits 0 "$CEESAFEC" run "$way" "$here/files.cee"
        is renamed 'one 2'
        rm renamed
    done
}

# The last way has no sendfile, and copies.
a_file_is_sent() {
    seq 50000 >source
    for way in --cflag=-fsanitize=address,undefined --interp --cflag=-DCEESAFE_PORTABLE_NET; do
        exits 0 timeout 120 "$CEESAFEC" run "$way" "$here/sent.cee"
        cmp source arrived
        rm arrived
    done
}

# Neither program reaches the system's resolver.
lookups_fail_and_are_abandoned() {
    "$CEESAFEC" build --cflag -Dgetaddrinfo=fake_getaddrinfo --cflag -Dfreeaddrinfo=fake_freeaddrinfo -o program \
        "$here/resolved.cee" "$here/resolver.c"
    exits 0 timeout 120 ./program
    cat >fixed.cee <<'END'
fn main() {
    assert(Async.run(AsyncDns.resolve("a.invalid", 1)) is Err(AsyncError.Io(IoError.HostNotFound)));
    assert(Async.run(AsyncDns.resolve("a.test", 1)) is Err(AsyncError.Io(IoError.Unsupported)));
}
END
    exits 0 cee run --interp fixed.cee
}

sockets_work_without_epoll() {
    for case in "$root"/tests/cases/sockets/*.cee; do
        if ! grep -q -e Async -e TcpListener "$case" || ! grep -q expect-stdout "$case"; then continue; fi
        set -- "$case"
        [ ! -f "${case%ee}" ] || set -- "$case" "${case%ee}" --cflag "-I${case%/*}"
        "$CEESAFEC" build --cflag -DCEESAFE_PORTABLE_NET --cflag -O0 --cflag -fsanitize=address,undefined -o program "$@"
        nm -u program >needed
        lacks needed ' U epoll_'
        exits 0 timeout 120 ./program
        is "$stdout" "$(sed -n 's|.*// expect-stdout: ||p' "$case")"
    done
    [ -f needed ]
}

# No child suspends, so they end only if all four run at once.
workers_run_at_once() {
    cat >meet.cee <<'END'
static ARRIVED: AtomicU32 = AtomicU32.constant(0);

async fn meet() -> Result<void, AsyncError> {
    ARRIVED.fetchAdd(1);
    while (ARRIVED.load() < 4) { Cpu.spinHint(); }
    return Ok();
}

async fn four() -> Result<void, AsyncError> => await Async.scope(AsyncError.Closed, (s) => {
    for (child in 0..4) { s.spawnSend(async () => await meet()); }
});

fn main() => Async.runWorkers(4, four())!;
END
    exits 0 timeout 120 "$CEESAFEC" run meet.cee
    exits 0 timeout 120 "$CEESAFEC" run --interp meet.cee
}

a_sweep_cancels_at_every_point() {
    exits 1 cee test --sweep cancel --cflag -fsanitize=address "$here/swept.cee"
    grep -q '^passed  *unwinds (and cancelled at each of [0-9][0-9] points)' "$stdout" || fail "$(cat "$stdout")"
    grep -q '^leaked  *leaksWhenCancelled when cancelled at point 3$' "$stdout" || fail "$(cat "$stdout")"
    exits 1 cee test --sweep cancel --format json "$here/swept.cee"
    jq -e '[.tests[] | .cancelledAt, .failingAllocation] == [3, 0, 0, 0]' "$stdout"
    exits 0 cee test --sweep alloc "$here/swept.cee"
}

run_tests cases_do_not_race a_signal_handler_resumes_a_task a_full_stream_suspends_only_its_writer \
    files_work_compiled_and_interpreted workers_run_at_once a_sweep_cancels_at_every_point a_file_is_sent \
    lookups_fail_and_are_abandoned sockets_work_without_epoll
