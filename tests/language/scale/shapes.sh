# shellcheck shell=sh
# Valid programs that are large in one way. Each `shape_NAME N` prints one of size N, which exits with status 0.

# each COUNT TEXT: a line for each number from 0. In the text, @ is the number and # the next one.
each() {
    awk -v count="$1" -v text="$2" 'BEGIN {
        parts = split(text, part, /[@#]/)
        marks = text
        gsub(/[^@#]/, "", marks)
        for (i = 0; i < count; i++) {
            for (p = 1; p < parts; p++) printf "%s%d", part[p], i + (substr(marks, p, 1) == "#")
            print part[parts]
        }
    }'
}

# list_shapes THIS_FILE
list_shapes() {
    sed -n 's/^shape_\([a-z_]*\)().*/\1/p' "$1"
}

# run_f: a `main` that calls `fn f(n: u32) -> u32` with a value that is not known before it runs.
run_f() {
    echo 'static SEED: AtomicU32 = AtomicU32.constant(1);'
    echo 'fn main() { f(SEED.load()); }'
}

# in_f: standard input is the body of `f`, which has a `var sum`.
in_f() {
    echo 'struct Owned { id: u32; drop { } }'
    echo 'fn take(owned: Owned) { }'
    echo 'fn f(n: u32) -> u32 { var sum: u32 = 0;'
    cat
    echo 'return sum; }'
    run_f
}

# One function.

shape_statements() { each "$1" 'sum = (sum ^ n) % 1000 + @;' | in_f; }
shape_branches() { each "$1" 'if (n > @) { sum += 1; } else { sum ^= 3; }' | in_f; }
shape_else_ifs() { { each "$1" 'if (n == @) { sum = #; } else' && echo '{ sum = 0; }'; } | in_f; }
shape_loops() { each "$1" 'for (i in 0..n) { if (i == @) { break; } sum += i; }' | in_f; }
shape_branches_in_a_loop() {
    { echo 'while (sum < n) { sum += 1;' && each "$1" 'if (sum == #0) { continue; } if (n == #1) { break; }' && echo '}'; } | in_f
}
shape_indexes() { { echo 'var a = [0u32; 64]; let s = a[..];' && each "$1" 'sum ^= s[(n as usize + @) % 64];'; } | in_f; }
shape_guarded_indexes() {
    { echo 'let a = [n; 64]; let s = a[..n as usize]; var at: usize = 0;' && each "$1" 'if (at < s.length) { sum ^= s[at]; at += 1; }'; } | in_f
}
shape_ordered_locals() {
    { echo 'let v0 = n;' && each "$1" 'let v# = v@ + n; if (v# <= v@) { return 0; }' && each "$1" 'sum ^= v# - v0;'; } | in_f
}
shape_counters_in_a_loop() {
    { each "$1" 'var v@: u32 = 0;' && echo "var v$1 = n; for (i in 0..n) {" && each "$1" 'if (v@ < v#) { v@ = v# + 1; }' && echo '}'; } | in_f
}
shape_nested_loops() { { each "$1" 'for (i@ in 0..n) { sum += 1;' && each "$1" '}'; } | in_f; }
shape_locals() { { each "$1" 'let v@ = n + @;' && each "$1" 'sum ^= v@;'; } | in_f; }
shape_locals_across_branches() {
    { each "$1" 'var v@ = n; if (n > @) { v@ = @; }' && each "$1" 'if (v@ < 9) { sum += v@; }'; } | in_f
}
shape_late_locals() { { each "$1" 'var v@: u32;' && each "$1" 'if (n > @) { v@ = 1; } else { v@ = 2; }' && each "$1" 'sum ^= v@;'; } | in_f; }
shape_owners_and_exits() { each "$1" 'let v@ = Owned { id: @ }; if (n == #0) { return @; }' | in_f; }
shape_drop_flags() { { each "$1" 'let v@ = Owned { id: @ };' && each "$1" 'if (n > @) { take(v@); }'; } | in_f; }
shape_defers() { each "$1" 'defer { take(Owned { id: n }); } if (n == #0) { return @; }' | in_f; }
shape_tries() {
    echo 'fn step(n: u32) -> u32? => n;'
    echo 'fn all(n: u32) -> u32? { var sum: u32 = 0;'
    each "$1" 'sum ^= step(n)?;'
    echo 'return sum; }'
    echo 'sum = all(n)!;' | in_f
}
shape_closures() { each "$1" 'let c@ = (x: u32) => { sum ^= x + n; }; c@(@);' | in_f; }
shape_captures() { { each "$1" 'let v@ = n + @;' && echo 'let c = () => {' && each "$1" 'sum ^= v@;' && echo '}; c();'; } | in_f; }

# Loans.

shape_live_loans() { { each "$1" 'var v@ = n; let r@ = borrow mut v@;' && each "$1" 'r@ += 1;'; } | in_f; }
shape_loans_of_one_local() { { echo 'let a = [n, n];' && each "$1" 'let r@ = a[..];' && each "$1" 'sum ^= r@[0];'; } | in_f; }
shape_loans_across_branches() {
    { each "$1" 'let v@ = [n]; let r@ = v@[..]; if (n > @) { sum += 1; }' && each "$1" 'sum ^= r@[0];'; } | in_f
}
shape_reborrows() { { echo 'var a = [n]; let r0 = a[..];' && each "$1" 'let r# = r@[0..];' && echo "sum = r$1[0];"; } | in_f; }
shape_loans_in_one_variable() {
    { each "$1" 'let v@ = [n];' && echo 'var r = v0[..];' && each "$1" 'if (n == @) { r = v@[..]; }' && echo 'sum = r[0];'; } | in_f
}
shape_loans_in_one_struct() {
    echo 'struct Many<region r> {' && each "$1" 'm@: Slice<r, u32>;' && echo '}'
    { each "$1" 'let v@ = [n];' && echo 'let many = Many {' && each "$1" 'm@: v@[..],' && echo '};' && each "$1" 'sum ^= many.m@[0];'; } | in_f
}
shape_loans_stored_one_by_one() {
    echo 'struct One<region r> { last: Slice<r, u32>; n: u32; }'
    { each "$1" 'let v@ = [n];' && echo 'var one = One { last: v0[..], n: 0 };' && each "$1" 'one.last = v@[..]; sum ^= one.last[0];'; } | in_f
}
shape_mutable_loans_in_one_struct() {
    echo 'struct Many<region r> {' && each "$1" 'm@: SliceMut<r, u32>;' && echo '}'
    { each "$1" 'var v@ = [n];' && echo 'var many = Many {' && each "$1" 'm@: borrow mut v@[..],' && echo '};' && each "$1" 'many.m@[0] += 1;'; } | in_f
}
shape_loans_stored_by_calls() {
    echo 'struct One<region r> { last: Slice<r, u32>; fn set(borrow mut this, items: Slice<r, u32>) { this.last = items; } }'
    { each "$1" 'let v@ = [n];' && echo 'var one = One { last: v0[..] };' && each "$1" 'one.set(v@[..]);' && echo 'sum = one.last[0];'; } | in_f
}
shape_writable_stores() {
    echo 'struct View<region r> { items: Slice<r, u32>; }'
    echo 'struct Grip<region a, region r> { view: borrow mut(a) View<r>; }'
    { echo 'let a = [n]; var first = View { items: a[..] };' && each "$1" 'var v@ = View { items: a[..] };' &&
        echo 'var grip = Grip { view: borrow mut first }; let hand = borrow mut grip;' && each "$1" 'hand.view = borrow mut v@;'; } | in_f
}
shape_nested_writable_stores() {
    echo 'struct View<region r> { items: Slice<r, u32>; }'
    echo 'struct Grip<region a, region r> { view: borrow mut(a) View<r>; }'
    echo 'struct Arm<region b, region a, region r> { grip: borrow mut(b) Grip<a, r>; }'
    { echo 'let a = [n];' && each "$1" 'var v@ = View { items: a[..] }; var g@ = Grip { view: borrow mut v@ };' &&
        echo 'var v = View { items: a[..] }; var g = Grip { view: borrow mut v };' &&
        echo 'var arm = Arm { grip: borrow mut g }; let hand = borrow mut arm;' && each "$1" 'hand.grip = borrow mut g@;'; } | in_f
}
shape_calls_on_one_cursor() {
    echo 'struct Cursor<region r> { out: SliceMut<r, u32>; fn put(borrow mut this, n: u32) { this.out[0] = n; } }'
    { echo 'var a = [n]; var cursor = Cursor { out: borrow mut a[..] };' && each "$1" 'cursor.put(@);'; } | in_f
}
shape_loans_of_fields() {
    echo 'struct Wide {' && each "$1" 'm@: u32;' && echo '}'
    { echo 'var wide = Wide {' && each "$1" 'm@: n,' && echo '};' && each "$1" 'let r@ = borrow mut wide.m@;' && each "$1" 'r@ += 1;'; } | in_f
}
shape_moves_of_fields() {
    echo 'struct Wide {' && each "$1" 'm@: Owned;' && echo '}'
    { echo 'let wide = Wide {' && each "$1" 'm@: Owned { id: n },' && echo '};' && each "$1" 'if (n > @) { take(wide.m@); }'; } | in_f
}

# Matches.

shape_integer_arms() { { echo 'sum = match (n) {' && each "$1" '@ => #,' && echo '_ => 0, };'; } | in_f; }
shape_guarded_arms() { { echo 'sum = match (n) {' && each "$1" 'x if (x == @) => #,' && echo '_ => 0, };'; } | in_f; }
shape_range_arms() { { echo 'sum = match (n) {' && each "$1" '#0..=#5 => @,' && echo '_ => 0, };'; } | in_f; }
shape_overlapping_ranges() { { echo 'sum = match (n) {' && each "$1" '0..=@ => @,' && echo '_ => 0, };'; } | in_f; }
shape_concentric_ranges() { { echo 'sum = match (n as i64) {' && each "$1" '-#..=# => @,' && echo '_ => 0, };'; } | in_f; }
shape_alternatives() { { echo 'sum = match (n) { 0' && each "$1" '| #' && echo '=> 1, _ => 0, };'; } | in_f; }
shape_text_arms() { { echo 'sum = match ("k7") {' && each "$1" '"k@" => #,' && echo '_ => 0, };'; } | in_f; }
shape_pair_arms() { { echo 'sum = match ([n, n]) {' && each "$1" '[@, #] => #,' && echo '_ => 0, };'; } | in_f; }
shape_variant_arms() {
    echo 'enum Big {' && each "$1" 'V@(u32, Owned),' && echo '}'
    { echo 'sum = match (Big.V0(n, Owned { id: n })) {' && each "$1" 'Big.V@(x, o) => x + o.id,' && echo '};'; } | in_f
}

# Data.

shape_static_table() { echo "static TABLE: [u32; $1] = [" && each "$1" '@,' && echo '];' && echo 'sum = TABLE[n as usize];' | in_f; }
shape_table_of_structs() {
    echo 'struct Row { id: u32; key: [u8; 2]; }'
    echo "static TABLE: [Row; $1] = [" && each "$1" 'Row { id: @, key: [1, 2] },' && echo '];'
    echo 'sum = TABLE[n as usize].id;' | in_f
}
shape_local_table() { { echo 'let table = [' && each "$1" 'n + @,' && echo ']; sum = table[n as usize];'; } | in_f; }
shape_arrays_in_arrays() { { echo 'let v0 = n;' && each "$1" 'let v# = [v@];'; } | in_f; }
shape_structs_in_structs() {
    each "$1" 'struct S@ { next: S#; } fn g@() -> S@ => S@ { next: g#() };'
    echo "struct S$1 { last: Owned; } fn g$1() -> S$1 => S$1 { last: Owned { id: 0 } };" && echo 'let whole = g0();' | in_f
}
shape_texts() { each "$1" 'if ("text @".startsWith("x")) { sum += 1; }' | in_f; }

# Declarations.

shape_call_chain() { each "$1" 'fn g@(n: u32) -> u32 => g#(n) + 1;' && echo "fn g$1(n: u32) -> u32 => n;" && echo 'sum = g0(n);' | in_f; }
shape_call_chain_with_effects() { echo '@effects() fn quiet(n: u32) -> u32 => g0(n);' && shape_call_chain "$1"; }
shape_chain_of_stores() {
    echo 'struct View<region r> { items: Slice<r, u32>; }'
    echo 'struct Grip<region a, region r> { view: borrow mut(a) View<r>; }'
    each "$1" 'fn g@(grip: borrow mut Grip) { g#(grip); }'
    echo "fn g$1(grip: borrow mut Grip) { grip.view.items = grip.view.items[0..]; }"
    echo 'let a = [n]; var view = View { items: a[..] }; var grip = Grip { view: borrow mut view }; g0(mut grip);' | in_f
}
shape_parameters() { echo 'fn g(' && each "$1" 'p@: borrow u32,' && echo ') -> u32 => p0;' && { echo 'sum = g(' && each "$1" 'n,' && echo ');'; } | in_f; }
shape_constants() { echo 'const C0: u32 = 0;' && each "$1" 'const C#: u32 = C@ + 1;' && echo "sum = C$1;" | in_f; }
shape_statics() { each "$1" 'static S@: u32 = @;' && each "$1" 'sum ^= S@;' | in_f; }
shape_methods() { echo 'struct Many { id: u32;' && each "$1" 'fn m@(borrow this) -> u32 => this.id;' && echo '}' && { echo 'let many = Many { id: n };' && each "$1" 'sum ^= many.m@();'; } | in_f; }
shape_instances() {
    echo 'fn same<T>(value: T) -> T? => value;'
    each "$1" 'struct T@ { id: u32; } fn g@(n: u32) -> u32 => same(T@ { id: n })!.id;'
    each "$1" 'sum ^= g@(n);' | in_f
}
shape_impls_of_one_interface() {
    echo 'interface Id { fn id(borrow this) -> u32; }'
    each "$1" 'struct T@ { n: u32; } impl Id for T@ { fn id(borrow this) -> u32 => @; }'
    each "$1" '{ let t = T@ { n: n }; let d: borrow dyn Id = borrow t; sum ^= t.id() + d.id(); }' | in_f
}
shape_impls_on_one_struct() {
    echo 'interface Id { fn id(borrow this) -> u32; } struct Wrap<T> { inner: T; }'
    each "$1" 'struct T@ { n: u32; } impl Id for Wrap<T@> { fn id(borrow this) -> u32 => @; }'
    each "$1" 'sum ^= (Wrap { inner: T@ { n: n } }).id();' | in_f
}
shape_interfaces_of_one_struct() {
    echo 'struct Wrap<T> { inner: T; }'
    each "$1" 'interface I@ { fn m@(borrow this) -> u32; } impl<T> I@ for Wrap<T> { fn m@(borrow this) -> u32 => @; }'
    { echo 'let wrap = Wrap { inner: n };' && each "$1" 'sum ^= wrap.m@();'; } | in_f
}
shape_exports() { each "$1" 'export("e@") fn e@(n: u32) -> u32 => n;' | sed 's/^/@/' && echo | in_f; }

# The loan analysis across functions.
job_type() { echo 'struct Job<region r> { name: StringView<r>; lines: borrow mut(r) Vector<StringView<r>>; }'; }
with_job() { echo "var lines = Vector<StringView>.create(); var job = Job { name: \"a\", lines: borrow mut lines }; $1"; }
shape_cycle_of_calls() {
    job_type
    each "$1" 'fn g@(job: borrow mut Job, n: u32) { if (n > 9) { g#(job, n - 1); } }'
    echo "fn g$1(job: borrow mut Job, n: u32) { job.lines.push(job.name)!; g0(job, n); }"
    with_job 'g0(mut job, 1);' | in_f
}
shape_calls_both_ways() {
    job_type
    echo 'fn g0(job: borrow mut Job, n: u32) { job.lines.push(job.name)!; up0(job, n); }'
    each "$1" 'fn up@(job: borrow mut Job, n: u32) { if (n > 9) { g#(job, n - 1); } }'
    each "$1" 'fn g#(job: borrow mut Job, n: u32) { g@(job, n); up#(job, n); }'
    echo "fn up$1(job: borrow mut Job, n: u32) { }"
    with_job 'g0(mut job, 1);' | in_f
}
shape_instances_with_links() {
    echo 'struct Label<region r> { text: StringView<r>; }'
    echo 'fn keep<T>(all: borrow mut Vector<T>, one: T) { all.push(one)!; }'
    each "$1" 'struct S@<region r> { label: borrow mut(r) Label<r>; }
fn g@(one: S@) { var all = Vector<S@>.create(); keep(mut all, one); }'
    echo | in_f
}
shape_chain_of_links() {
    each "$1" 'struct L@<region r> { text: StringView<r>; next: borrow mut(r) L#<r>; }
fn g@(link: borrow mut L@) { link.next.text = link.text; }'
    echo "struct L$1<region r> { text: StringView<r>; }"
    echo | in_f
}
shape_chain_of_owners() {
    each "$1" 'struct O@<region r> { next: Vector<O#<r>>; } fn g@(owner: O@) { }'
    job_type
    echo "struct O$1<region r> { job: Job<r>; drop { this.job.lines.push(this.job.name)!; } }"
    echo | in_f
}
shape_walk_down_a_chain() {
    each "$1" 'struct L@<region r> { text: StringView<r>; next: borrow mut(r) L#<r>; }
fn g@(link: borrow mut L@) { link.next.text = link.text; g#(link.next); }'
    echo "struct L$1<region r> { text: StringView<r>; } fn g$1(link: borrow mut L$1) { }"
    echo | in_f
}
shape_members_of_one_dyn() {
    job_type
    echo 'interface Runs { fn run(borrow mut this); }'
    each "$1" 'struct M@<region r> { job: Job<r>; }
impl<region r> Runs for M@<r> { fn run(borrow mut this) { this.job.lines.push(this.job.name)!; } }
fn g@(member: borrow mut M@) { let any: borrow mut dyn Runs = member; any.run(); }'
    echo | in_f
}

# run_task: a `main` that runs `async fn f(n: u32) -> u32`, and a function for it to await.
run_task() {
    echo 'async fn later(n: u32) -> u32 { await Timer.sleep(0)!; return n; }'
    echo 'fn main() { Async.run(f(1)); }'
}

shape_awaits() {
    run_task
    echo 'async fn f(n: u32) -> u32 { var sum = n;'
    each "$1" 'if (sum != @) { sum ^= await later(@); }'
    echo 'return sum; }'
}

shape_values_across_awaits() {
    run_task
    echo 'async fn f(n: u32) -> u32 { var sum = n;'
    each "$1" 'let v@ = await later(@);'
    each "$1" 'sum ^= v@;'
    echo 'return sum; }'
}

shape_await_chain() {
    run_task
    echo 'async fn f(n: u32) -> u32 => await f0(n);'
    each "$1" 'async fn f@(n: u32) -> u32 => n ^ await f#(n);'
    echo "async fn f$1(n: u32) -> u32 => await later(n);"
}
