#!/bin/sh
# What the hosted runtime does that a case cannot show: arguments, the streams' order, columns and failing output.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

# program [C_FILE]: builds the source on standard input as ./program.
program() {
    cat >program.cee
    "$CEESAFEC" build program.cee "$@" -o program
}

arguments_are_text_or_null() {
    program <<'END'
fn main() {
    for (i in 1..Process.argumentCount() + 1) {
        Console.writeLine(Process.argument(i) ?? "null");
    }
}
END
    exits 0 ./program 'é b' '' "$(printf '\377')"
    is "$stdout" "$(printf '%s\n' 'é b' '' null null)"
}

streams_keep_their_order() {
    printf '%s\n' '#include <stdio.h>' 'void speak(void);' 'void speak(void) { printf("2"); }' >speak.c
    program speak.c <<'END'
extern "C" { fn speak(); }

/// Safety: `speak` only prints.
fn main() {
    Console.write(1);
    unsafe { speak(); }
    Console.writeErrorLine("3");
    Console.writeErrorLine();
    Console.write(4);
    panic("5");
}
END
    exits 134 sh -c 'exec ./program >both 2>&1'
    is both "$(printf '%s\n' 123 '' '4ceesafe panic: 5 at program.cee:10:5')"
}

index_panics_at_the_index() {
    program <<'END'
fn main() {
    let table = [1, 2];
    Console.writeLine(table[Process.argumentCount()]);
}
END
    exits 0 ./program
    exits 134 ./program one
    has "$stderr" 'ceesafe panic: index out of bounds at program.cee:3:29'
}

lost_output_is_a_failure() {
    program <<'END'
fn main() {
    Console.writeLine("lost");
    if (Process.argument(1) is Some(status)) {
        Console.flush();
        Process.exit(status.parseInt<i32>()!);
    }
}
END
    exits 0 ./program
    for status in '' 0 256; do
        exits 1 sh -c "./program $status >/dev/full"
        is "$stderr" 'ceesafe: cannot write to standard output: No space left on device'
    done
    exits 7 sh -c './program 7 >/dev/full'
}

only_the_runtime_in_use_is_written() {
    echo 'fn main() { let lock = Mutex<u8>.create(0)!; }' >locks.cee
    echo 'fn main() { Clock.now(); }' >clock.cee
    for name in locks clock; do
        "$CEESAFEC" build --emit c -o $name $name.cee
        cc -std=c11 $name/*.c -pthread -o program
        ./program
    done
    ls locks/*.c clock/*.c >written
    is written "$(printf '%s.c\n' clock/ceesafe_rt_core clock/ceesafe_rt_hosted clock/ceesafe_rt_io clock/main \
        locks/ceesafe_rt_core locks/ceesafe_rt_hosted locks/ceesafe_rt_threads locks/main)"
}

runs_without_float_registers() {
    echo 'fn main() { Console.writeLine(Process.argumentCount() + 7); }' >plain.cee
    for cc in gcc clang; do
        "$CEESAFEC" run --cc $cc --cflag -mgeneral-regs-only plain.cee >found
        is found 8
    done
}

files_do_as_specified() {
    program --cflag -fsanitize=address,undefined --cflag -fno-sanitize-recover=all <"$root/tests/language/hosted/files.cee"
    mkdir folder
    mkfifo pipe
    touch -d @1234567890.25 dated
    exits 0 ./program
    is kept 'Hello, world!'
    [ "$(stat -c %a kept)" = 640 ] || fail 'wrong mode'
    holds_only . dated folder kept pipe program program.cee
}

lines_and_bytes_share_the_input() {
    program <<'END'
fn main() {
    var line = String.create();
    var bytes = [0u8; 3];
    Console.readLine(mut line)!;
    Console.writeBytes(bytes[..Console.read(mut bytes[..])!]);
    loop {
        match (Console.readLine(mut line)) {
            Ok(true) => { Console.write(line.length); }
            Ok(false) => { return; }
            Err(error) => { Console.write(error.message()); }
        }
        Console.write(" ");
    }
}
END
    printf 'first\nabcd\r\n\n\377\n%10000s\na\rb\r' '' >input
    exits 0 ./program <input
    is "$stdout" 'abc1 0 Invalid argument 10000 4 '
}

environment_and_clocks() {
    program <<'END'
fn main() {
    let start = Clock.monotonicNanos();
    for (i in 1..Process.argumentCount()) {
        Console.writeLine(Environment.variable(Process.argument(i)!) ?? "null");
    }
    Console.writeLine(Clock.localOffset(UnixTime { seconds: 0, nanoseconds: 0 }));
    Console.writeLine(Clock.localOffset(UnixTime { seconds: 180 * 86400, nanoseconds: 0 }));
    Console.writeLine(UnixTime { seconds: -1, nanoseconds: 1_999_999 }.millis());
    Console.writeError(if (Clock.monotonicNanos() >= start) "" else "backwards");
    Console.writeLine(Clock.unixMillis() / 1000);
}
END
    before=$(date +%s)
    exits 0 env SET=a=b EMPTY= BAD="$(printf '\377')" TZ=EST5EDT,M3.2.0,M11.1.0 ./program SET EMPTY BAD SE SET=a
    now=$(tail -n 1 "$stdout")
    [ "$before" -le "$now" ] && [ "$now" -le "$(date +%s)" ] || fail "$now is not the time"
    is "$stdout" "$(printf '%s\n' a=b '' null null null -18000 -14400 -999 "$now")"
    is "$stderr" ''
}

# The same tests, with ./program standing for a run in the interpreter.
interpreted() {
    # shellcheck disable=SC2317 # Called by the tests.
    program() {
        cat >program.cee
        # shellcheck disable=SC2016
        printf '%s\n' '#!/bin/sh' 'exec "$INTERPRETER" run --interp program.cee -- "$@"' >program
        chmod +x program
    }
    export INTERPRETER="$CEESAFEC_SANITIZED"
    for test in files_do_as_specified lines_and_bytes_share_the_input environment_and_clocks \
        arguments_are_text_or_null lost_output_is_a_failure; do
        mkdir "$test"
        cd "$test"
        "$test"
        cd ..
    done
}

run_tests interpreted
run_tests only_the_runtime_in_use_is_written runs_without_float_registers \
    files_do_as_specified lines_and_bytes_share_the_input environment_and_clocks
run_tests arguments_are_text_or_null streams_keep_their_order index_panics_at_the_index lost_output_is_a_failure
