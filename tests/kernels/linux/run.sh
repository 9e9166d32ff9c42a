#!/bin/sh
# Modules written in CeeSafe, built by Kbuild and loaded into Debian's Linux in QEMU. None is loaded anywhere else.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

here=$root/tests/kernels/linux
example=$root/docs/examples/linux
# shellcheck disable=SC2016 # The format is dpkg's.
release=$(dpkg-query -W -f '${Depends}' linux-headers-cloud-amd64 | sed 's/^linux-headers-\([^ ,]*\).*/\1/')
export BOOT_SECONDS=900

# for_linux STATUS ARGUMENT...
for_linux() {
    status=$1
    shift
    exits "$status" "$CEESAFEC_SANITIZED" build --profile freestanding --kernel linux --deny-warnings "$@"
}

# objtool's warnings do not fail a build.
has_no_warning() {
    ! grep -i -E 'warning|objtool|error' "$1" || fail "a warning in $1"
}

kbuild() {
    make -j2 -C "/usr/src/linux-headers-$release" M="$PWD/$1" modules >kbuild.log 2>&1 || fail "$(cat kbuild.log)"
    has_no_warning kbuild.log
}

# module NAME ARGUMENT...: gives NAME/NAME.ko.
module() {
    for_linux 0 --emit c -o "$1" --license GPL --verify --module "$@"
    kbuild "$1"
}

# boot STATUS FILE... <SCRIPT: the console is then in "$stdout".
boot() {
    status=$1
    shift
    found=0
    sh "$example/boot.sh" "/var/cache/ceesafec/vmlinuz-$release" "$@" >"$stdout" 2>&1 || found=$?
    [ "$found" -eq "$status" ] || fail "$(cat "$stdout")" "status $found, not $status"
}

has_line() {
    grep -q -x -F -e "$2" "$1" || fail "$(cat "$1")" "no line '$2' in $1"
}

modules_load_work_and_unload() {
    # shellcheck disable=SC2016 # Nothing may expand it.
    text='$(error x) `false` $HOME #1  it'\''s -pg ; \\ */ %s'
    module squeeze "$example/squeeze.cee" "$root/docs/examples/lz4/src/lz4.cee"
    module oracle "$here/oracle.cee" "$here/misc_device.cee" --exports-header oracle/exports.h
    module locks "$here/locks.cee"
    module portable "$here/portable.cee" -g
    module primitives "$here/primitives.cee" --cflag "-DGREETING=\"$text\"" --license "\"); $text ??/"
    tr '\0' '\n' <primitives/primitives.ko | grep -a '^license=' >license
    is license "license=\"); $text ??/"

    cat "$example"/*.cee "$example"/*.cee | head -c 16000 >text
    boot 0 squeeze/squeeze.ko oracle/oracle.ko portable/portable.ko primitives/primitives.ko locks/locks.ko text \
        <"$here/guest.sh"
    for line in '<6> squeeze: loaded' '<6> squeeze: unloaded' '<7> portable: statics 327' '<6> portable: boxes 4566' \
        '<4> portable: 100%s %n text' '<3> portable: gone' "<6> primitives: $(printf %s "$text" | tr -s '\134')"; do
        has_line "$stdout" "$line"
    done
    ! grep -E 'WARNING|BUG|Oops|Call Trace' "$stdout" || fail 'the kernel complained'
}

# The licence shows that the executor needs no symbol that only GPL modules get.
an_interrupt_resumes_a_task() {
    module pulse "$example/pulse.cee" --license Proprietary
    boot 0 pulse/pulse.ko <<'END'
insmod pulse.ko
rmmod pulse
dmesg
END
    [ "$(grep -c 'pulse: an interrupt resumed the task' "$stdout")" -eq 3 ] || fail "$(cat "$stdout")"
    has "$stdout" 'pulse: gave up on a silent device'
    ! grep -E 'WARNING|BUG|Oops|Call Trace' "$stdout" || fail 'the kernel complained'
}

# The source that the first of these tests loads into Linux. A CosmoOS module with locks needs that kernel's tree, so this is
# its host model.
one_source_runs_on_cosmoos_too() {
    cat >load.c <<'END'
#include "ceesafe_exports.h"
int main(void) { int status = portable_module_init(); portable_module_shutdown(); return status; }
END
    "$CEESAFEC" run --profile freestanding --no-float --kernel cosmoos --kernel-model "$here/portable.cee" load.c \
        >log 2>&1 || fail "$(cat log)"
    for line in 'statics 327' 'boxes 4566' '100%s %n text' gone; do
        has log "$line"
    done
}

# The example with a bug: it forgets to see that a write fits.
failed_check_is_a_kernel_report() {
    sed 's/^        let length = input.readBytes.*/        let length = input.remaining(); input.skip(length);/' "$example/squeeze.cee" >squeeze.cee
    module squeeze squeeze.cee "$root/docs/examples/lz4/src/lz4.cee"
    boot 1 squeeze/squeeze.ko <<'END'
insmod squeeze.ko
dd if=/dev/zero of=/dev/squeeze bs=16384 count=1
echo 'the last size that fits is accepted'
echo 1 >/proc/sys/kernel/panic_on_oops
dd if=/dev/zero of=/dev/squeeze bs=16385 count=1
END
    has_line "$stdout" 'the last size that fits is accepted'
    line=$(grep -n -F 'input[..length]' squeeze.cee | cut -d : -f 1)
    has "$stdout" "squeeze: ceesafe panic: slice range out of bounds at squeeze.cee:$line:"
    has "$stdout" 'Call Trace:'
    has "$stdout" 'Kernel panic - not syncing: Fatal exception'
}

code_joins_a_c_module_and_can_halt_the_kernel() {
    cat >halt.cee <<'END'
@export("halt_with")
fn haltWith(number: i64) {
    var buffer: [u8; 32] = [0; 32];
    var line = TextWriter.create(mut buffer[..]);
    line.text("%d is ");
    line.signed(number.max(-9223372036854775808));
    KernelLog.panic(line);
}
END
    for_linux 0 --emit c -o mixed/cee halt.cee
    cat >mixed/host.c <<'END'
#include <linux/module.h>
#include "ceesafe_exports.h"
static int __init start(void) { halt_with(-7); return 0; }
module_init(start);
MODULE_LICENSE("GPL");
END
    cat >mixed/Kbuild <<'END'
obj-m := mixed.o
mixed-y := host.o cee/main.o cee/ceesafe_rt_core.o cee/ceesafe_rt_linux.o
ccflags-y := -I$(src)/cee -Wno-declaration-after-statement
END
    kbuild mixed
    echo 'insmod mixed.ko' | boot 1 mixed/mixed.ko
    has "$stdout" 'Kernel panic - not syncing: mixed: %d is -7'
}

# The page's `sh` blocks are one script, but for the first, which installs. Each line of a `text` block is printed.
manual_runs_as_written() {
    awk '/^```sh$/ { file = n++ ? "script" : ""; next } /^```text$/ { file = "wanted"; next }
        /^```/ { file = ""; next } file != "" { print >file }' "$root/docs/linux.md"
    mkdir build
    ln -s "$CEESAFEC" build/ceesafec
    ln -s "$root/docs" docs
    sh -e script >output 2>&1 || fail "$(cat output)"
    grep -v -x -F -f wanted output >rest
    has_no_warning rest
    [ "$(wc -l <wanted)" -ge 5 ] || fail 'the page shows too little output'
    while IFS= read -r line; do
        has output "$line"
    done <wanted
}

refuses() {
    message=$1
    shift
    for_linux 2 -o out "$here/portable.cee" "$@"
    has "$stderr" "$message"
}

bad_usage_writes_nothing() {
    refuses "needs '--license'" --emit c --module portable
    refuses "'--license' needs" --emit c --license GPL
    refuses "needs 'build --emit c'" --emit obj --module portable --license GPL
    refuses "cannot be named 'main'" --emit c --module main --license GPL
    refuses 'C identifier' --emit c --module 'a b' --license GPL
    refuses 'line break' --emit c --module portable --license GPL --cflag "$(printf -- '-DA\nB')"
    refuses 'another generated file' --emit c --module portable --license GPL --exports-header Kbuild
    for_linux 1 -o out "$here/portable.cee" --emit c --module other --license GPL
    has "$stderr" other_module_init
    holds_only .
}

# Debian has no arm64 headers for this machine, so the Kbuild file is read with Linux's `cc-option` alone.
atomics_need_no_libgcc_on_arm64() {
    cat >count.cee <<'END'
static COUNT: AtomicU32 = AtomicU32.constant(0);
@export("count_module_init") fn start() -> i32 => truncate<i32>(COUNT.fetchAdd(1));
@export("count_module_shutdown") fn stop() {}
END
    for_linux 0 --emit c -o module --module count --license GPL count.cee
    "$CEESAFEC" build --profile freestanding --emit c -o plain count.cee
    # shellcheck disable=SC2016 # The variables are make's.
    printf '%s\n' "include /usr/src/linux-headers-${release%-cloud-amd64}-common/scripts/Makefile.compiler" \
        'include module/Kbuild' 'all: ; $(CC) -O2 $(ccflags-y) -c plain/main.c' >Makefile
    make CC=aarch64-linux-gnu-gcc src=plain CONFIG_ARM64=y
    nm -u main.o >undefined
    lacks undefined __aarch64_
    make CC=aarch64-linux-gnu-gcc src=plain
    nm -u main.o >undefined
    has undefined __aarch64_
}

library_is_checked_and_guards_hold() {
    exits 0 "$CEESAFEC_SANITIZED" check --profile freestanding --kernel linux --check-library --verify --deny-warnings
    cat >bad.cee <<'END'
fn good(sleepy: borrow Mutex<u8>, spin: borrow SpinLock<u8>) { let a = sleepy.lock(); let b = spin.lock(); }
fn bad(sleepy: borrow Mutex<u8>, spin: borrow SpinLock<u8>) { let a = spin.lock(); let b = sleepy.lock(); }
END
    exits 1 "$CEESAFEC" check --profile freestanding --kernel linux bad.cee
    grep -o '^bad.cee:[0-9]*\|error\[N[0-9]*' "$stderr" | tr '\n' ' ' >found
    is found 'bad.cee:2 error[N0295 '
    echo 'fn half(x: f64) -> f64 => x / 2.0;' >float.cee
    exits 1 "$CEESAFEC" check --profile freestanding --kernel linux float.cee
    has "$stderr" N0297
}

# The guest waits to unload the module until gdb has set its breakpoint and cleared the parameter.
gdb_stops_in_a_module_by_its_own_names() {
    cat >debugged.cee <<'END'
@parameter("Whether the guest waits")
static WAITS: AtomicU32 = AtomicU32.constant(1);

struct Ring { used: u32; }

impl Ring {
    fn push(borrow mut this, jiffies: u32, current: u32) { this.used += jiffies + current; }
}

@module
@description("debugged")
struct Debugged {
    ring: Ring;
    drop { this.ring.push(20, 300); }
}

impl Module for Debugged {
    fn load(loader: borrow Loader) -> Result<Debugged, Errno> => Ok(Debugged { ring: Ring { used: 1 } });
}
END
    module debugged debugged.cee -g
    BOOT_OPTIONS='-gdb unix:stub,server=on,wait=off' BOOT_ARGUMENTS=nopti \
        sh "$example/boot.sh" "/var/cache/ceesafec/vmlinuz-$release" debugged/debugged.ko >console 2>&1 <<'END' &
insmod debugged.ko
cd /sys/module/debugged
echo "loaded at $(cat sections/.text) -s .data $(cat sections/.data) ."
while [ "$(cat parameters/waits)" = 1 ]; do sleep 1; done
cd /
rmmod debugged
END
    guest=$!
    until grep -q '^loaded at .* \.$' console; do
        kill -0 $guest || fail "$(cat console)"
        sleep 1
    done
    timeout "$BOOT_SECONDS" gdb -batch -nx -ex 'set architecture i386:x86-64' -ex 'target remote stub' \
        -ex "add-symbol-file debugged/debugged.ko $(sed -n 's/^loaded at \(.*\) \.$/\1/p' console)" \
        -ex 'break Ring::push' -ex 'set var ceeS_WAITS = 0' -ex continue \
        -ex 'print this->f_used' -ex 'print jiffies' -ex 'print v_current' -ex detach >session 2>&1 || :
    sed -n 's/^\$[0-9] = //p' session | paste -s -d ' ' >values
    wait $guest || fail "$(cat session console)"
    [ "$(cat values)" = '1 20 300' ] || fail "$(cat session)"
}

run_tests bad_usage_writes_nothing library_is_checked_and_guards_hold modules_load_work_and_unload \
    one_source_runs_on_cosmoos_too failed_check_is_a_kernel_report code_joins_a_c_module_and_can_halt_the_kernel \
    an_interrupt_resumes_a_task manual_runs_as_written atomics_need_no_libgcc_on_arm64 \
    gdb_stops_in_a_module_by_its_own_names
