# shellcheck shell=sh disable=SC2154
# `run` stands in for the program.

arguments_and_status_are_passed_on() {
    cat >echo.cee <<'END'
fn main() {
    for (i in 1..Process.argumentCount()) {
        Console.writeLine(Process.argument(i)!);
    }
    Process.exit(7);
}
END
    exits 7 cee run echo.cee -- --help 'a b' '' -- x.c
    is "$stdout" "$(printf '%s\n' --help 'a b' '' -- x.c)"
    holds_only . echo.cee
}

a_signal_is_passed_on() {
    echo 'fn main() { panic("on purpose"); }' >panic.cee
    exits 134 cee run panic.cee
    has "$stderr" 'on purpose'
}

run_tests arguments_and_status_are_passed_on a_signal_is_passed_on
