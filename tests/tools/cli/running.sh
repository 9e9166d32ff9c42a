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

the_interpreter_ignores_no_option() {
    echo 'fn main() { if (cfg("CHOSEN")) { Console.writeLine("chosen"); } }' >chosen.cee
    exits 0 cee run --interp --cfg CHOSEN chosen.cee
    is "$stdout" chosen
    refuses "'--cfg NAME'" run --interp --cflag -DCHOSEN chosen.cee
    refuses "no '--cc'" run --interp --cc clang chosen.cee
    refuses "no '--split'" run --interp --split chosen.cee
    refuses "not 'CHOSEN=1'" run --interp --cfg CHOSEN=1 chosen.cee
    refuses "'--cfg' needs '--interp'" run --cfg CHOSEN chosen.cee
}

run_tests arguments_and_status_are_passed_on a_signal_is_passed_on the_interpreter_ignores_no_option
