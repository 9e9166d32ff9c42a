# shellcheck shell=sh disable=SC2154 # run.sh sets the variables.

each_closure_call_is_explained() {
    explains --explain-closure-calls "$cases/known-closures-are-called-directly.cee"
    exits 0 "$CEESAFEC" build marked.cee --emit c -o c --no-closure-specialisation --explain-closure-calls
    lacks "$stdout" 'goes'
    lacks c/main.c _for_main
}

a_sort_with_a_comparator_has_a_bounded_stack() {
    cat >a.cee <<'END'
@export
fn arrange(a: u32, b: u32, pivot: u32) -> u32 {
    var items: [u32; 4] = [a, b, a ^ b, 7];
    items[..].sortBy((x, y) => if ((x ^ pivot) < (y ^ pivot)) -1 else 1);
    return items[1];
}
END
    set -- "$CEESAFEC" build a.cee --profile freestanding --emit obj -o a.o --cflag -O0
    "$@"
    exits 0 "$CEESAFEC" verify a.o --allow ceesafe_panic --max-stack 8192
    "$@" --no-closure-specialisation
    exits 1 "$CEESAFEC" verify a.o --allow ceesafe_panic --max-stack 8192
}

# Two shuffles of nine functions reach all 362,880 orders.
variants_are_limited() {
    {
        for name in a b c d e f g h i; do
            echo "fn $name$name(x: i32) -> i32 => x + 1;"
            parameters="${parameters:-}$name: fn(i32) -> i32, "
        done
        echo "fn shuffle(${parameters}n: i32) -> i32 => if (n == 0) a(0) else"
        echo '    shuffle(b, a, c, d, e, f, g, h, i, n - 1) + shuffle(b, c, d, e, f, g, h, i, a, n - 1);'
        echo 'fn main() { Console.writeLine(shuffle(aa, bb, cc, dd, ee, ff, gg, hh, ii, 16)); }'
    } >a.cee
    exits 0 "$CEESAFEC" run --interp --verify --explain-closure-calls a.cee
    has "$stdout" "the growth limit allows no variant of 'shuffle'"
    [ "$(tail -n 1 "$stdout")" = 65536 ]
}

a_chain_has_no_indirect_call() {
    cat >a.cee <<'END'
@export
fn total(least: u32) -> u64 =>
    [least, 2, 3].values().filter((n) => n > least).skip(1).map((n) => n as u64).fold(0u64, (sum, n) => sum + n);
END
    set -- build a.cee --profile freestanding --emit obj -o a.o --cflag=-O0
    exits 0 "$CEESAFEC" "$@"
    objdump -d a.o >direct
    exits 0 "$CEESAFEC" "$@" --no-closure-specialisation
    objdump -d a.o >indirect
    grep -q -E 'call +\*|blr' indirect || fail "no indirect call without the optimisation"
    ! grep -E 'call +\*|blr' direct || fail "an indirect call is left"
}

run_tests a_chain_has_no_indirect_call each_closure_call_is_explained a_sort_with_a_comparator_has_a_bounded_stack variants_are_limited
