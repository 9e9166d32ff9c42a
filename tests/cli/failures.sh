# shellcheck shell=sh disable=SC2154,SC2016
# A host that fails, and sources as other systems save them. outputs.sh has more of the first.

a_full_device_is_reported() {
    write_twice
    refuses "cannot write '/dev/full': No space left on device" build --emit obj -o /dev/full twice.cee
    exits 2 sh -c '"$0" check --diagnostics-format=json twice.cee >/dev/full' "$CEESAFEC"
    has "$stderr" 'cannot write to standard output'
    holds_only . twice.cee
}

# Permissions do not bind root.
unprivileged() {
    if [ "$(id -u)" -eq 0 ]; then setpriv --reuid=65534 --regid=65534 --clear-groups "$@"; else "$@"; fi
}

a_read_only_folder_is_left_as_it_was() {
    write_hello
    cp "$CEESAFEC" ceesafec
    mkdir out
    echo earlier >out/main.c
    chmod a+rX . ceesafec hello.cee
    chmod 555 out
    found=0
    unprivileged ./ceesafec build --emit c -o out hello.cee 2>log || found=$?
    chmod 755 out
    [ "$found" -eq 2 ] || fail "$(cat log)" "status $found"
    has log "cannot write 'out/"
    has log 'Permission denied'
    holds_only out main.c
    is out/main.c earlier
}

a_killed_build_keeps_earlier_output() {
    write_hello
    stand_in killing-cc 'for last; do :; done; echo torn >"$last"; kill -KILL $PPID'
    exits 0 cee build -o out/program hello.cee
    cp -R out before
    mkdir temporary
    exits 137 env TMPDIR="$PWD/temporary" "$CEESAFEC" build -o out/program --cc ./killing-cc hello.cee
    diff -r before out
    exits 0 env TMPDIR="$PWD/temporary" "$CEESAFEC" build -o out/program hello.cee
}

builds_at_once_leave_one_whole_result() {
    for n in 1 2 3 4; do
        echo "fn main() { Console.writeLine($n); }" >"$n.cee"
        exits 0 "$CEESAFEC" build --emit c -o "alone$n" "$n.cee"
    done
    builds=
    for n in 1 2 3 4 1 2 3 4; do
        "$CEESAFEC" build --emit c -o shared/c "$n.cee" &
        builds="$builds $!"
    done
    for build in $builds; do
        wait "$build"
    done
    diff -r shared/c alone1 || diff -r shared/c alone2 || diff -r shared/c alone3 || diff -r shared/c alone4
}

# No known input breaks an invariant, so a program of its own does.
an_internal_error_says_what_to_report() {
    printf '#include "support/base.h"\nint main(int count, char **words) { INVARIANT(count == 0); }\n' >broken.c
    cc -I"$root/src" -o broken broken.c "$root/src/support/base.c"
    exits 101 ./broken
    has "$stderr" 'internal error at broken.c:2: count == 0'
    has "$stderr" 'report it with the command line, the source files'
}

line_ends_do_not_change_the_program() {
    printf '// A comment.\nfn main() {\n    let text = """\n    a\n    b\n    """;\n    Console.writeLine(text);\n}\n' >p.cee
    exits 0 cee build --emit c -g -o plain p.cee
    cp p.cee original
    for change in 'sed s/$/\r/' 'tr \n \r' 'head -c -1' 'sed 1s/^/\xEF\xBB\xBF/'; do
        $change <original >p.cee
        ! cmp -s original p.cee || fail "no change: $change"
        exits 0 cee build --emit c -g -o changed p.cee
        diff -r plain changed
    done
}

other_encodings_are_named_with_a_place() {
    printf 'fn main() {\n    // caf\351\n}\n' >latin.cee
    exits 1 cee check latin.cee
    has "$stderr" 'latin.cee:2:11:'
    has "$stderr" 'not UTF-8: byte 0xE9'
    printf '\377\376f\000n\000 \000' >wide.cee
    exits 1 cee check wide.cee
    has "$stderr" 'wide.cee:1:1:'
    has "$stderr" 'not UTF-8'
}

a_line_break_in_a_path_stays_text() {
    name=$(printf 'a\n#error b.cee')
    printf 'fn div(n: u32) -> u32 => 1 / n;\nfn main() { div(0); }\n' >"$name"
    exits 0 cee build -g --cflag -Wall --cflag -Werror -o p "$name"
    exits 134 ./p
    has "$stderr" '#error b.cee:1:'
}

run_tests a_full_device_is_reported a_read_only_folder_is_left_as_it_was a_killed_build_keeps_earlier_output \
    builds_at_once_leave_one_whole_result an_internal_error_says_what_to_report line_ends_do_not_change_the_program \
    other_encodings_are_named_with_a_place a_line_break_in_a_path_stays_text
