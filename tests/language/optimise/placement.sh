# shellcheck shell=sh disable=SC2154 # run.sh sets the variables.

each_box_is_explained() {
    explains --explain-allocations "$cases/placed-boxes-keep-their-drops.cee"
    [ "$(wc -l <"$stdout")" -eq "$(wc -l <marks)" ] || fail "$(cat "$stdout")" 'not one line for each site'
}

# The corpus has sanitizers only where placement is off.
placed_boxes_stay_inside_their_storage() {
    "$CEESAFEC" run --interp --no-placement "$cases/placed-boxes-keep-their-drops.cee" >wanted
    exits 0 "$CEESAFEC" run --placement "$cases/placed-boxes-keep-their-drops.cee" --cc clang --cflag -O0 \
        --cflag -fsanitize=address,undefined --cflag -fno-sanitize-recover=all
    cmp "$stdout" wanted
}

a_placed_box_is_no_allocation() {
    echo 'fn main() -> i32 { let number = Box.create(7)!; return 0; }' >a.cee
    "$CEESAFEC" build a.cee --emit c -o placed
    lacks placed/main.c ceesafe_heap_
    exits 0 "$CEESAFEC" build a.cee --emit c -o kept --no-placement --explain-allocations
    is "$stdout" "a.cee:1:33: in 'main': Box<i32> stays on heap: placement is switched off"
    has kept/main.c ceesafe_heap_allocate
}

a_late_use_of_a_placed_box_faults() {
    cat >a.cee <<'END'
struct Cell1 { value: i32; }
fn address(cell: borrow Cell1) -> *Cell1 => cell as *Cell1;

/// Safety: none; the read is late.
fn main() {
    var pointer: *Cell1;
    {
        let owner = Box.create(Cell1 { value: 1 })!;
        pointer = address(owner);
    }
    Console.writeLine(unsafe { pointer.read() }.value);
}
END
    exits 70 "$CEESAFEC_SANITIZED" run --interp --explain-allocations a.cee
    has "$stdout" 'placed on stack'
    has "$stderr" a.cee:11:
}

a_sweep_can_fail_every_box() {
    echo '@test fn boxes() { let _ = Box.create(7); }' >a.cee
    exits 0 "$CEESAFEC" test a.cee --sweep alloc
    has "$stdout" 'each of 1 allocations'
}

run_tests each_box_is_explained placed_boxes_stay_inside_their_storage a_placed_box_is_no_allocation \
    a_late_use_of_a_placed_box_faults a_sweep_can_fail_every_box
