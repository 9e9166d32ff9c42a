# shellcheck shell=sh disable=SC2154,SC2317
# Each limit of docs/limits.md from both sides. tests/tools/cli/limits.sh has those on the text.

# limit PROGRAM BELOW PAST CODE TEXT: `PROGRAM N` prints a program, which builds at one size and not at the other.
limit() {
    { "$1" "$2" && echo 'fn main() { }'; } >below.cee
    exits 0 bounded build --emit c -o c below.cee
    { "$1" "$3" && echo 'fn main() { }'; } >past.cee
    exits 1 bounded build --emit c -o c past.cee
    has "$stderr" "error[$4]"
    has "$stderr" "$5"
}

forward_constants() { each $(($1 - 1)) 'const C@: u32 = C#;' && echo "const C$(($1 - 1)): u32 = 1;"; }
doubled_text() { echo 'const T0: StringView = "x";' && each "$1" 'const T#: StringView = T@ + T@;'; }
byte_array() { echo "static mut BYTES: [u8; $1] = [0; $1];"; }
initialiser_calls() {
    echo '@constant fn g0(b: bool) -> [bool; 1] => [b];'
    each "$1" 'constant fn g#(b: bool) -> [bool; 1] => first(g@(b), g@(b));' | sed 's/^/@/'
    echo '@constant fn first(a: [bool; 1], b: [bool; 1]) -> [bool; 1] => a;'
    echo "static S: [bool; 1] = g$1(true);"
}
initialiser_depth() {
    echo '@constant fn g0(b: bool) -> bool => b;'
    each "$1" 'constant fn g#(b: bool) -> bool => g@(b);' | sed 's/^/@/'
    echo "static S: bool = g$1(true);"
}
initialiser_parts() {
    echo "@constant fn two<T: Copy>(part: T) -> [T; 2] => [part, part];"
    echo "static S: $(each "$1" '[')u8$(each "$1" '; 2]') = $(each "$1" 'two(')1u8$(each "$1" ')');" | tr -d '\n'
}

constants_are_limited() {
    limit forward_constants 1000 1001 N0902 'more than 1000 constants'
    limit doubled_text 24 25 N0217 'at most 16 MiB'
    limit byte_array 2147483647 2147483648 N0259 'larger than 2^31 - 1 bytes'
    limit initialiser_calls 15 16 N0902 'more than 262144 steps'
    limit initialiser_depth 1998 1999 N0902 'more than 2000 levels'
    limit initialiser_parts 23 24 N0902 'more than 2^24 parts'
}

type_parameters() { echo "fn g<T$(each $(($1 - 1)) ', T@' | tr -d '\n')>() { }"; }
bounds() { each "$1" 'interface I@ { }' && echo 'fn g<T: I0' && each $(($1 - 1)) '+ I#' && echo '>() { }'; }
nested_instances() {
    each $(($1 - 1)) 'fn g@<T: Copy>(value: T) { g#([value]); }'
    echo "fn g$(($1 - 1))<T>(value: T) { } @export fn start() { g0(1); }"
}
nested_fields() {
    each $(($1 - 1)) 'struct S@<T: Copy> { next: *S#<[T; 1]>; }'
    echo "struct S$(($1 - 1))<T> { } fn g(s: S0<u8>) { }"
}
branching_fields() {
    each "$1" 'struct S@<T: Copy> { left: *S#<[T; 1]>; right: *S#<[T; 2]>; }'
    echo "struct S$1<T> { } fn g(s: S0<u8>) { }"
}
doubled_type() {
    echo 'struct Two<A, B> { } fn two<A>(a: A) -> Two<A, A> => Two<A, A> { }; fn g() { let v0 = 1;'
    each "$1" 'let v# = two(v@);' && echo '}'
}
deep_type() {
    each 10 "struct S@<T> { next: $(each "$1" '*' | tr -d '\n')S#<T>; }"
    echo 'struct S10<T> { } fn g(s: S0<u8>) { }'
}
doubled_instances() {
    each "$1" 'fn g@<T: Copy>() { g#<[T; 1]>(); g#<[T; 2]>(); }'
    echo "fn g$1<T>() { } @export fn start() { g0<u8>(); }"
}

generics_are_limited() {
    limit type_parameters 256 257 N0902 'at most 256 generic parameters'
    limit bounds 256 257 N0902 'at most 256 bounds'
    limit nested_instances 64 65 N0266 'nested in 64 others'
    limit nested_fields 64 65 N0266 'more than 64 deep'
    limit branching_fields 11 12 N0266 'more than 4096'
    limit doubled_type 19 20 N0266 'more than 2^20 types'
    limit deep_type 398 399 N0266 'at most 4000 levels'
    limit doubled_instances 16 17 N0902 'more than 262144 functions and instances'
}

long_pattern() { echo "fn g(a: [bool; $1]) -> u32 => match (a) { [" && each "$1" 'true,' && echo '] => 1, _ => 0, };'; }
branching_pattern() { echo "fn g(a: [bool; $1]) -> u32 => match (a) { [" && each "$1" 'true | false,' && echo '] => 1, };'; }
binding_alternatives() {
    echo 'fn g(rows: Slice<[u8; 2]>) { if (rows is [' && each "$1" '[x@, 0] | [0, x@],' && echo ']) { } }'
}
stores_through_many() {
    echo 'struct View<region r> { items: Slice<r, u32>; } struct Grip<region r> { view: borrow mut(r) View<r>; }'
    echo 'fn g(a: Slice<u32>) {' && each "$1" 'var v@ = View { items: a };'
    echo 'var grips = Vector<Grip>.create();'
    each "$1" 'grips.push(Grip { view: borrow mut v@ })!;'
    each "$1" 'grips[@].view.items = a;' && echo '}'
}

patterns_and_loans_are_limited() {
    limit long_pattern 2046 2047 N0902 '2048 tests of one value'
    limit branching_pattern 20 21 N0902 'more than 67108864 steps'
    limit binding_alternatives 12 13 N0902 'more than 4096 ways'
    limit stores_through_many 1000 3000 N0902 'more than 4194304 steps'
}

errors_are_limited() {
    each 100 'fn g@() -> bool => 1;' >errors.cee
    exits 1 bounded check errors.cee
    [ "$(grep -c 'error\[N0205\]' "$stderr")" -eq 100 ]
    lacks "$stderr" 'not shown'
    each 101 'fn g@() -> bool => 1;' >errors.cee
    exits 1 bounded check errors.cee
    [ "$(grep -c 'error\[N0205\]' "$stderr")" -eq 100 ]
    has "$stderr" 'not shown'

    for size in 1000 20000; do
        { each "$size" 'var v@ = n; let r@ = borrow v@; v@ = 1;' && each "$size" 'sum += r@;'; } | in_f >conflicts.cee
        exits 1 bounded check --diagnostics-format=json conflicts.cee
        jq -e '.errors >= 1000 and .errors < 1064' "$stdout"
    done
}

# proved_through COUNT: `n + 1` passes only for the argument that the first of the calls is given.
proved_through() {
    echo '@noPanic fn first() -> u32 => g0(1);'
    each "$1" 'fn g@(n: u32) -> u32 => g#(n);'
    echo "fn g$1(n: u32) -> u32 => n + 1;"
}

promises_are_limited_by_size_alone() {
    limit proved_through 4095 4096 N0900 'more than 8192 statements'
    has "$stderr" "in 'g4096', integer overflow"
}

# Each of these errors has the rest of the chain behind it. For the last 4,000 that is short enough to be entered, and
# the search ends among those. As many errors that are cheap to find are all found.
broken_promises_share_their_chain() {
    each 12000 'noPanic fn p@(n: u32) -> u32 => g@(n); fn g@(n: u32) -> u32 => g#(n);' | sed 's/^/@/' >chain.cee
    echo 'fn g12000(n: u32) -> u32 => n + 1;' >>chain.cee
    exits 1 bounded check --diagnostics-format=json chain.cee
    jq -e '.errors > 7900 and .errors < 8100' "$stdout"
    each 12000 'noPanic fn p@(n: u32) -> u32 => g@(n); fn g@(n: u32) -> u32 => n + 1;' | sed 's/^/@/' >short.cee
    exits 1 bounded check --diagnostics-format=json short.cee
    jq -e '.errors == 12000' "$stdout"
}

the_interpreter_is_limited() {
    for size in 100000 100000000; do
        echo "fn g(n: u64) -> u64 => if (n == 0) 0 else g(n - 1) + 1; fn main() { g($size); }" >"$size.cee"
    done
    exits 0 bounded run --interp 100000.cee
    exits 70 bounded run --interp 100000000.cee
    has "$stderr" 'the limit is 128 MiB'
    cat >heap.cee <<'END'
fn main() {
    assert(Vector<u8>.withCapacity(255 << 20).isOk());
    assert(Vector<u8>.withCapacity(257 << 20).isErr());
}
END
    exits 0 bounded run --interp heap.cee
}

run_tests constants_are_limited generics_are_limited patterns_and_loans_are_limited errors_are_limited \
    promises_are_limited_by_size_alone broken_promises_share_their_chain the_interpreter_is_limited
