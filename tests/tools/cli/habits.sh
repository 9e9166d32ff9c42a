# shellcheck shell=sh disable=SC2154
# The help for what a C programmer writes out of habit.

c_is_answered_with_ceesafe() {
    while IFS='|' read -r advice source; do
        printf '%s\n' "$source" >a.cee
        exits 1 cee check a.cee
        grep -m 1 '= help' "$stderr" >help || fail "no help for: $source"
        has help "$advice"
    done <<'END'
no preprocessor|#define SLOTS 16
no 'typedef'|typedef u32 word;
no ';' follows|struct R { head: u32; };
name comes before the type|int f(void) { return 0; }
name comes before the type|static char *name;
'fn name()'|fn f(void) {}
'*mut T'|fn f(p: u8*) {}
'*mut T'|fn f(p: *const u8) {}
'[T; N]'|struct R { bytes: u8[4]; }
'[0; N]'|fn f() { var a: [u8; 4] = {0}; }
'Name { field: value }'|fn f() -> R => R { .head = 1 };
'+= 1'|fn f() { var x = 1; x++; }
'+= 1'|fn f() { var x = 1; ++x; }
'-= 1'|fn f() { var x = 1; x--; }
reached with '.'|fn f(r: borrow R) -> u32 { return r->head; }
'if (c) a else b'|fn f(x: u32) -> u32 { return x > 1 ? 1 : 2; }
'x as T'|fn f(x: u32) -> u8 { return (u8)x; }
'for (i in 0..n)'|fn f() { for (var i = 0; i < 4; i += 1) {} }
in braces|fn f(x: bool) { if (x) return; }
'match (x)|fn f(x: u32) { switch (x) { case 1: break; } }
no 'goto'|fn f() { goto out; }
no 'do'|fn f() { do {} while (true); }
'int' is 'i32'|fn f(x: int) {}
variant is 'K.A'|enum K { A, B } fn f() -> K => A;
'usize'|fn f(x: size_t) {}
'null'|fn f() -> u8? => NULL;
'layoutOf<T>().size'|fn f() -> usize => sizeof(u32);
write 'Cell<u64>' in full|fn f() -> Cell<u64> => Cell.create(0);
'--kernel linux'|fn f(lock: borrow SpinLock<u8>) {}
END
}

other_faults_get_no_such_answer() {
    while IFS='|' read -r advice source; do
        printf '%b\n' "$source" >a.cee
        exits 1 cee check a.cee
        lacks "$stderr" "$advice"
    done <<'END'
a cast|fn f(x: u32) { g(x) x; }
a cast|fn f(x: bool) { if (x) {} else if (x) g(); }
integer types|fn f(x: in8) {}
'++'|fn f() { let a = 1 + + 2; }
c ? a|fn f() { let a = b?\nc(); }
a field|fn f(x: u8) { match (x) { n -> {} } }
before the type|class Ring {}
the variant|struct S { a: u8; } fn f() -> u8 => a;
END
}

run_tests c_is_answered_with_ceesafe other_faults_get_no_such_answer
