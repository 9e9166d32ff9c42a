#!/bin/sh
# The command line, as docs/command-line.md describes it. Each topic file ends by running its tests.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

# refuses TEXT ARGUMENT...: a fault of usage or the environment is status 2 and one line.
refuses() {
    refusal=$1
    shift
    exits 2 cee "$@"
    has "$stderr" "$refusal"
    is "$stdout" ''
    [ "$(wc -l <"$stderr")" -eq 1 ] || fail "$(cat "$stderr")" 'not one line'
}

# json FILTER: true of the one document on standard output.
json() {
    jq -e -s "length == 1 and (.[0] | $1)" "$stdout" >/dev/null || fail "$(cat "$stdout")" "false: $1"
}

# stand_in NAME BODY: a script that plays a tool.
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

write_hello() {
    echo 'fn main() { Console.writeLine("hello"); }' >hello.cee
}

write_wrong() {
    printf 'fn main() {\n    let flag: bool = 1;\n}\n' >wrong.cee
}

write_warned() {
    printf 'fn main() {\n    let n: u32 = 1;\n    Console.writeLine("{n}");\n}\n' >warned.cee
}

write_twice() {
    echo '@export("twice") fn twice(n: i32) -> i32 => n * 2;' >twice.cee
}

for topic in usage diagnostics habits sources embedding building outputs replacing failures running audit testing limits; do
    # shellcheck source=/dev/null
    . "$root/tests/tools/cli/$topic.sh"
done
exit "$suite_status"
