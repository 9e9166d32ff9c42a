# shellcheck shell=sh disable=SC2154
# `ceesafec test`, as docs/test-functions.md describes it.

write_outcomes() {
    mkdir -p suite/deep
    cat >suite/code.cee <<'END'
enum Mine<T> { Fine, Broke(T, u8) }
struct Odd {}
static COUNT: AtomicU32 = AtomicU32.constant(0);
fn main() { panic("main is not run"); }
@test fn aloneOnce() { assert(COUNT.fetchAdd(1) == 0, "shared"); Console.writeLine("unseen"); }
@test fn aloneTwice() { assert(COUNT.fetchAdd(1) == 0, "shared"); }
@test fn checks() -> Result<void, TestFailure> {
    Check.isTrue(true, "")?;
    Check.isFalse(false, "")?;
    Check.equalU64(1, 1)?;
    Check.equalI64(-1, -1)?;
    Check.equalText("a", "a")?;
    Check.equalBytes("a".bytes(), "a".bytes())?;
    Check.isTrue(Check.fail("").isErr(), "")?;
    let one: Result<u8, u8> = Ok(1);
    Check.isTrue(CheckResult<u8, u8>.isErr(one, "").isErr(), "")?;
    return CheckResult<u8, u8>.isOk(one, "");
}
END
    cat >suite/deep/bad.cee <<'END'
extern "C" { fn abort(); }
@test fn errBytes() -> Result<void, TestFailure> => Check.equalBytes("ab".bytes(), "ac".bytes());
@test fn errEnum() -> Result<void, Mine<bool>> { Console.write("seen"); return Err(Mine.Broke(true, 1)); }
@test fn errFile() -> Result<void, IoError> => File.remove("missing");
@test fn errLength() -> Result<void, TestFailure> => Check.equalBytes("a".bytes(), "ac".bytes());
@test fn errNumber() -> Result<void, i32> => Err(-12);
@test fn errSigned() -> Result<void, TestFailure> => Check.equalI64(-1, 2);
@test fn errStruct() -> Result<void, Odd> => Err(Odd {});
@test fn errText() -> Result<void, TestFailure> => Check.equalText("a", "b");
@test fn errTruth() -> Result<void, TestFailure> => Check.isFalse(true, "it rains");
@test fn exits() { Process.exit(0); }
@test fn leaks() { Box.intoRaw(Box.create(1)!); }
@test fn loops() { loop { COUNT.load(); } }
@test fn panics() { debugAssert(false, "asserted"); }
@test @cfg("ABSENT") fn skipped() {}
/// Safety: it ends the process.
@test fn usesC() { unsafe { abort(); } }
END
}

async_tests_are_run_as_tasks() {
    cat >waits.cee <<'END'
@test async fn closed() -> Result<void, AsyncError> { await Timer.sleep(1)?; return Err(AsyncError.Closed); }
@test async fn panics() { await Timer.sleep(1)!; panic("late"); }
@test async fn passes() -> Result<void, AsyncError> => await Timer.sleep(1);
END
    for mode in --verify --interp; do
        exits 1 cee test waits.cee $mode --format json
        jq -r '.tests[] | "\(.name) \(.outcome)"' "$stdout" >found
        is found 'closed failed
panics panicked
passes passed'
        has "$stdout" 'returned Err(AsyncError.Closed)'
    done
}

every_outcome_is_told_apart() {
    write_outcomes
    for mode in --verify --interp; do
        exits 1 cee test suite $mode --timeout 2 --jobs 3 --format json
        jq -r '.tests[] | "\(.name) \(.outcome): \(.message)"' "$stdout" | sed -e '/^leaks/s/:.*//' -e '$d' >found
        is found 'aloneOnce passed: 
aloneTwice passed: 
checks passed: 
errBytes failed: byte 1: expected 98, found 99
errEnum failed: returned Err(Mine.Broke)
errFile failed: No such file or directory
errLength failed: length: expected 1, found 2
errNumber failed: returned Err(-12)
errSigned failed: expected -1, found 2
errStruct failed: returned an Err of type Odd
errText failed: expected "a", found "b"
errTruth failed: expected false: it rains
exits exited: ended with status 0
leaks leaked
loops timed out: 
panics panicked: ceesafe panic: asserted at suite/deep/bad.cee:14:21
skipped skipped: it needs ABSENT'
        json ".tests[-1].outcome == \"$([ $mode = --interp ] && echo skipped || echo crashed)\" and .counts.failed == 9"
    done
    holds_only . found suite/code.cee suite/deep/bad.cee
}

tests_are_chosen_and_shown() {
    write_outcomes
    exits 0 cee test --list --filter alone suite
    is "$stdout" "$(printf '%s\n' aloneOnce aloneTwice)"
    exits 0 cee test --interp --filter Once suite
    is "$stdout" "$(printf '%s\n' 'passed    aloneOnce' '1 passed, 0 failed')"
    exits 1 cee test --interp --filter Enum suite
    is "$stdout" "$(printf '%s\n' 'failed    errEnum' '    returned Err(Mine.Broke)' '    stdout: seen' '0 passed, 1 failed')"
    exits 0 cee test --interp --filter skipped --cfg ABSENT suite
    has "$stdout" '1 passed'
    exits 1 cee test --filter nothing suite
    has "$stderr" "no test's name contains 'nothing'"
    write_hello
    exits 0 cee test hello.cee
    is "$stdout" '0 passed, 0 failed'
    write_wrong
    exits 1 cee test wrong.cee
    has "$stderr" 'error[N0205]'
    refuses "'--jobs' takes a number" test --jobs 0 hello.cee
    refuses "'--timeout' takes a number" test --timeout 1s hello.cee
    refuses "'--sweep' takes alloc|cancel" test --sweep time hello.cee
    refuses "cannot go with '--interp'" test --sweep alloc --interp hello.cee
    refuses 'no model of Linux to test on: move the code to a library package' test --profile freestanding --kernel linux hello.cee
}

each_kind_of_error_is_described() {
    cat >kinds.cee <<'END'
@header("codes.h") extern "C" { enum Code: i32; }
enum TestFailure { Mine }
private enum Secret { Kept }
@test fn a() -> Result<void, TestFailure> => Err(TestFailure.Mine);
@test private fn b() -> Result<void, Secret> => Err(Secret.Kept);
@test fn c() -> Result<void, Code> => Err(3);
@test fn d() -> Result<void, CLong> => Err(4);
@test fn e() -> Result<void, bool> => Err(true);
@test fn f() -> Result<void, String> => Err(String.create());
@test fn g() -> Result<void, [u8; 1]> => Err([1]);
END
    exits 1 cee test --interp --format json kinds.cee
    jq -r '.tests[].message' "$stdout" >found
    is found 'returned Err(TestFailure.Mine)
returned Err(Secret.Kept)
returned Err(3)
returned Err(4)
returned Err
returned an Err of type String
returned Err'
}

a_test_may_need_a_macro_to_be_unset() {
    echo '@test @cfg("!SET") fn unset() {}' >unset.cee
    exits 0 cee test --interp unset.cee
    has "$stdout" 'passed    unset'
    exits 0 cee test --interp --cfg SET unset.cee
    has "$stdout" 'skipped   unset'
}

# The harness is synthesised before anything is checked, and adds no error to those of a wrong program.
test_refuses_what_check_refuses() {
    cat >wrong.cee <<'END'
fn main(n: u8) { fine(); }
@test fn fine() {}
@test fn takes(n: u8) {}
@test fn gives() -> Result<u8, Missing> => Ok(1);
@test @cfg("a\"b") fn quoted() {}
END
    echo '@test fn prints() { Console.writeLine(1); }' >hosted.cee
    for arguments in wrong.cee '--profile freestanding hosted.cee'; do
        # shellcheck disable=SC2086 # They are separate words.
        exits 1 cee check $arguments
        mv "$stderr" checked
        # shellcheck disable=SC2086
        exits 1 cee test $arguments
        diff checked "$stderr"
    done
}

an_error_in_the_harness_is_blamed_on_the_test() {
    printf '%s\n' 'struct CeesafeTestRun {}' '@test fn innocent() {}' >hides.cee
    exits 1 cee test hides.cee
    sed -n 's/: error.*//p' "$stderr" | sort -u >places
    is places hides.cee:2:10
    has "$stderr" 'in code that the compiler generates'
}

a_build_has_no_tests() {
    awk '/^```/ { block++; next } block == 1' "$root/docs/test-functions.md" >half.cee
    exits 0 cee test half.cee
    is "$stdout" "$(awk '/^```/ { block++; next } block == 3 && !/^\$/' "$root/docs/test-functions.md")"
    echo 'fn main() { Console.writeLine(half(2)); }' >>half.cee
    exits 0 cee build --emit c -o c half.cee
    has c/main.c half
    lacks c/main.c halvesRoundDown
}

sweeps_find_bad_recovery() {
    cat >sweep.cee <<'END'
@test fn copes() -> Result<void, AllocError> { let a = Box.create(1)?; let b = Box.create(2)?; return Ok(); }
@test fn leaks() -> Result<void, AllocError> {
    let a = Box.create(1)?;
    if (Box.create(2).isErr()) { Box.intoRaw(a); return Err(AllocError.OutOfMemory); }
    return Ok();
}
@test fn unwraps() { let a = Box.create(1)!; }
END
    for kernel in '' '--profile freestanding --kernel cosmoos'; do
        # shellcheck disable=SC2086
        exits 1 cee test $kernel --sweep alloc --sweep-strict sweep.cee
        grep -v '^ ' "$stdout" >found
        sed 's/Box.create(/Box.createIn(KernelHeap {}, /g' sweep.cee >next && mv next sweep.cee
        is found 'passed    copes (and with each of 2 allocations failing)
leaked    leaks when allocation 2 fails
panicked  unwraps when allocation 1 fails
1 passed, 0 failed, 1 panicked, 1 leaked'
    done
}

a_sweep_excuses_only_the_unwraps_of_tests() {
    mkdir tests
    echo 'fn helper() { let a = Box.createIn(Heap {}, 1)!; }' >helper.txt
    cat >code.txt <<'END'
fn product() { let a = Box.createIn(Heap {}, 1)!; }
@test fn callsHelper() { helper(); }
@test fn callsProduct() { let a = Box.createIn(Heap {}, 1)!; product(); }
@test fn panics() { if (Box.createIn(Heap {}, 1).isErr()) { panic("no"); } }
@test fn unwraps() { let a = Box.createIn(Heap {}, 1)!; let b = Box.createIn(Heap {}, 2).ok()!; }
END
    for heap in SystemHeap 'KernelHeap --profile freestanding --kernel cosmoos'; do
        # shellcheck disable=SC2086
        set -- $heap
        sed "s/Heap/$1/g" helper.txt >tests/helper.cee
        sed "s/Heap/$1/g" code.txt >code.cee
        shift
        exits 1 cee test "$@" --sweep alloc code.cee tests
        grep -v '^ ' "$stdout" >found
        is found 'passed    callsHelper (and with each of 1 allocations failing)
panicked  callsProduct when allocation 2 fails
panicked  panics when allocation 1 fails
passed    unwraps (and with each of 2 allocations failing)
2 passed, 0 failed, 2 panicked (4 unwrapped by the test itself)'
    done
    exits 0 cee test "$@" --sweep alloc --filter unwraps --format json code.cee tests
    json '.sweepUnwrappedByTest == 2'
    refuses "'--sweep-strict' needs" test --sweep-strict code.cee
}

freestanding_code_is_tested_with_its_c() {
    echo 'int two(void) { return 2; }' >two.c
    printf '%s\n' 'extern "C" { fn two() -> i32; }' '/// Safety: none needed.' \
        '@test fn calls() { assert(unsafe { two() } == 2, "two"); }' >two.cee
    exits 0 cee test --profile freestanding two.cee two.c
    has "$stdout" '1 passed'
}

an_interrupt_ends_the_tests() {
    echo '@test fn waits() { let mark = File.create("started"); loop { Clock.now(); } }' >waits.cee
    "$CEESAFEC" test --interp waits.cee &
    while [ ! -f started ] && kill -0 $!; do sleep 0.1; done
    kill $!
    exits 143 wait $!
}

run_tests async_tests_are_run_as_tasks \
    every_outcome_is_told_apart tests_are_chosen_and_shown each_kind_of_error_is_described \
    test_refuses_what_check_refuses an_error_in_the_harness_is_blamed_on_the_test a_build_has_no_tests \
    sweeps_find_bad_recovery a_sweep_excuses_only_the_unwraps_of_tests freestanding_code_is_tested_with_its_c \
    a_test_may_need_a_macro_to_be_unset an_interrupt_ends_the_tests
