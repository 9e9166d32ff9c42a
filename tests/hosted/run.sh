#!/bin/sh
# What the hosted runtime does that a case cannot show: arguments, the streams' order, columns and failing output.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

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
    Console.write(4);
    panic("5");
}
END
    exits 134 sh -c 'exec ./program >both 2>&1'
    is both "$(printf '%s\n' 123 '4ceesafe panic: 5 at program.cee:9:5')"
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

run_tests arguments_are_text_or_null streams_keep_their_order index_panics_at_the_index lost_output_is_a_failure
