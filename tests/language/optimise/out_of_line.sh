# shellcheck shell=sh disable=SC2154,SC2317
# `@outOfLine`.

a_marked_function_is_not_inlined() {
    cat >program.cee <<'END'
@outOfLine fn marked(n: u32) -> u32 => n ^ 5;
fn plain(n: u32) -> u32 => n ^ 9;
@export fn both(n: u32) -> u32 => marked(n) ^ plain(n);
END
    for compiler in gcc clang; do
        exits 0 cee build program.cee --profile freestanding --emit obj --cc "$compiler" -o program.o
        nm program.o >symbols
        has symbols marked
        lacks symbols plain
    done
}

run_tests a_marked_function_is_not_inlined
