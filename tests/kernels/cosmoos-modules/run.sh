#!/bin/sh
# CosmoOS modules, as docs/cosmoos.md describes them. The metadata is read back with binutils, not with `verify`.
# shellcheck source=tests/lib.sh disable=SC2317,SC2016
. "$(dirname "$0")/../../lib.sh"

example=$root/docs/examples/mailbox

kernel_build() {
    "$CEESAFEC_SANITIZED" build --profile freestanding --no-float --kernel cosmoos "$@"
}

module() {
    kernel_build --module hello --emit obj "$@"
}

write_hello() {
    sed -n '/^@export("hello_module_init")/,/^fn shutdown/p' "$root/docs/cosmoos.md" >hello.cee
}

# metadata OBJECT: its bytes in the file `info`.
metadata() {
    objcopy -I elf64-little --dump-section .cosmo.module=info "$1" copy
    [ "$(wc -c <info)" -eq 240 ]
}

text_at() {
    [ "$(tail -c "+$(($1 + 1))" info | head -c "$2" | tr -d '\0')" = "$3" ] || fail "$(od -c info)" "no '$3' at $1"
}

word_at() {
    [ "$(od -A n -t x4 -j "$1" -N 4 info)" = " $2" ] || fail "$(od -t x4 info)" "no $2 at $1"
}

the_example_is_verified_on_both_architectures() {
    for tools in 'x86_64 clang' 'aarch64 clang' 'x86_64 gcc' 'aarch64 aarch64-linux-gnu-gcc'; do
        for mode in --deny-warnings -g; do
            exits 0 kernel_build --arch "${tools% *}" --cc "${tools#* }" "$mode" --module mailbox --emit obj \
                --cflag "-I$example" "$example/mailbox.cee"
            is "$stderr" ''
            exits 0 "$CEESAFEC" verify --allow mailbox_bus_register --allow mailbox_bus_unregister --max-frame 2048 \
                --max-stack 16384 --diagnostics-format json out/mailbox.ko
            jq -e --arg arch "${tools% *}" '.machine == $arch and all(.checks[]; . == "passed")' "$stdout"
        done
    done
}

the_example_runs_on_the_host_model() {
    for sanitizers in address,undefined thread; do
        exits 0 "$CEESAFEC_SANITIZED" run --profile freestanding --kernel cosmoos --kernel-model --cc clang \
            --cflag "-fsanitize=$sanitizers" --cflag -fno-sanitize-recover=all --cflag "-I$example" \
            "$example/mailbox.cee" "$example/host.c"
        cat "$stdout" "$stderr" >log
        has log 'mailbox: the device stays in reset'
        has log 'mailbox: delivered 2000'
    done
}

the_metadata_holds_what_was_given() {
    write_hello
    for arch in x86_64 aarch64; do
        exits 0 env CC=false "$CEESAFEC" build --profile freestanding --kernel cosmoos --module hello --emit obj \
            --arch "$arch" --module-info version=1.22.333-rc.444 --module-info depends=virtio \
            --module-info depends=usb-core --module-info capability=net --module-info capability=test hello.cee
        metadata out/hello.ko
        text_at 0 8 COSMOMOD
        word_at 8 0000000b
        word_at 12 80000004
        text_at 16 32 hello
        text_at 48 16 1.22.333-rc.444
        text_at 64 128 virtio,usb-core
        text_at 192 48 ''
        readelf -rW out/hello.ko | sed -n '/cosmo.module/,/^$/p' | awk '/^0/ { print substr($1, 15), $5 }' >entries
        is entries "$(printf 'c0 hello_module_init\nc8 hello_module_shutdown')"
    done
    exits 0 module --arch aarch64 -o first.ko hello.cee
    exits 0 module --arch aarch64 -o second.ko hello.cee
    cmp first.ko second.ko
}

# The module is linked with a stand-in for the loader, which finds `init` through the metadata alone.
a_failed_check_reaches_the_kernels_panic() {
    cat >hello.cee <<'END'
fn pick(at: usize) -> i32 => [1, 2][at];
@export("hello_module_init") fn init() -> i32 => pick(2);
@export("hello_module_shutdown") fn shutdown() {}
END
    cat >loader.c <<'END'
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
extern int (*const __cosmo_module_info[30])(void);
void panic(const char *format, ...) { va_list list; va_start(list, format); vprintf(format, list); exit(3); }
int main(void) { return __cosmo_module_info[24](); }
END
    cat >floor.c <<'END'
#include "ceesafe/rt.h"
#include <kernel/panic.h>
void ceesafe_panic(cee_panic_kind kind, cee_loc loc) { panic("mine: %d %u", (int)kind, loc.line); }
END
    panics_with 'ceesafe panic: index out of bounds at hello.cee:1:'
    panics_with 'mine: 5 1' floor.c
}

# The canary's register belongs to the kernel, so this build does without it.
panics_with() {
    text=$1
    shift
    exits 0 module --arch aarch64 --cflag -fno-stack-protector hello.cee "$@"
    exits 0 "$CEESAFEC" verify --max-stack 16384 out/hello.ko
    aarch64-linux-gnu-gcc -static loader.c out/hello.ko -o loaded
    exits 3 qemu-aarch64 ./loaded
    has "$stdout" "$text"
}

c_files_get_the_kernels_flags() {
    write_hello
    cat >side.c <<'END'
_Static_assert(COSMO_MODULE_BUILD == 1 && CONFIG_DEBUG == 0 && CONFIG_LOCKDEP == 1 && CONFIG_SELFTEST == 0, "");
void fill(char *bytes), guarded(void);
void guarded(void) { char bytes[32]; fill(bytes); }
END
    exits 0 module --arch x86_64 --cflag -Werror --cflag -DCONFIG_LOCKDEP hello.cee side.c
    objdump -d out/hello.ko >code
    has code '%gs:0x18'
    exits 0 module --arch aarch64 --cflag -Werror --cflag -D --cflag CONFIG_LOCKDEP=1 hello.cee side.c
    aarch64-linux-gnu-objdump -d out/hello.ko >code
    has code sp_el0
}

a_kernel_tree_supplies_its_own_metadata() {
    printf '@export("hello_module_init") fn a() -> i32 => 0;\n@export("hello_module_shutdown") fn b() {}\n' >hello.cee
    mkdir -p tree/kernel/include/kernel
    echo '_Noreturn void panic(const char *format, ...);' >tree/kernel/include/kernel/panic.h
    printf '%s\n' '#define COSMO_MODULE(name, version, init, shutdown, deps, caps) \' \
        '__attribute__((section(".cosmo.module"))) const char info[240] = name "/" version "/" deps "/" #caps "/" #init' \
        >tree/kernel/include/kernel/module.h
    for header in kmalloc spinlock mutex log; do : >"tree/kernel/include/kernel/$header.h"; done
    exits 0 module --arch x86_64 --kernel-src tree --module-info depends=bus --module-info capability=fs hello.cee
    metadata out/hello.ko
    text_at 0 240 hello/0/bus/2u/hello_module_init
}

entry_points_are_checked() {
    echo '@export("other_module_init") fn init() -> i32 => 0;' >hello.cee
    exits 1 module --arch x86_64 hello.cee
    has "$stderr" "error[N0903]: the module 'hello' does not export 'hello_module_init'"
    has "$stderr" "does not export 'hello_module_shutdown'"
    printf '@export("hello_module_init") fn a() -> u64 => 0;\n@export("hello_module_shutdown") fn b(n: i32) {}\n' >hello.cee
    exits 1 module --arch x86_64 hello.cee
    has "$stderr" "hello.cee:1:33: error[N0903]: the kernel calls 'hello_module_init' as 'fn() -> i32'"
    has "$stderr" 'hello.cee:2:37: error[N0903]'
    holds_only . hello.cee
}

refuses() {
    refusal=$1
    shift
    exits 2 kernel_build "$@" hello.cee
    has "$stderr" "$refusal"
}

wrong_options_are_refused() {
    write_hello
    refuses "needs '--arch x86_64'" --module hello --emit obj
    refuses "needs '--emit obj' or '--emit c'" --module hello
    refuses "'--arch' needs '--emit obj'" --module hello --arch x86_64 --emit c
    refuses "'--module-info' needs" --module-info version=1 --emit c
    for name in a-b 1a 'a"b' abcdefghijklmnopqrstuvwxyz012345; do
        refuses "'--module' takes a C identifier" --module "$name" --emit c
    done
    for setting in version= 'version=1"' version=0123456789abcdef depends= depends=a,b capability=all colour=red; do
        refuses ", not '" --module hello --emit c --module-info "$setting"
    done
    long=depends=abcdefghijklmnopqrstuvwxyz01234
    set -- --module hello --emit c --module-info "$long" --module-info "$long" --module-info "$long"
    refuses 'at most 127 bytes' "$@" --module-info "$long" --module-info depends=a
    holds_only . hello.cee
    exits 0 kernel_build "$@" --module-info "$long" hello.cee
    set -- --module hello --emit c
    for n in 1 2 3 4 5 6 7 8; do set -- "$@" --module-info "depends=m$n"; done
    refuses 'at most 8 others' "$@" --module-info depends=m9
    exits 0 kernel_build "$@" hello.cee
    has out/hello-c/ceesafe_module.c '"m1,m2,m3,m4,m5,m6,m7,m8"'
}

make_builds_modules() {
    mkdir drivers
    write_hello
    cp hello.cee "$example/mailbox.cee" "$example/mailbox_bus.h" drivers
    printf '%s\n' 'CEE_MODULES = drivers/hello.cee drivers/mailbox.cee' 'drivers/mailbox_CEEFLAGS = --cflag -Idrivers' \
        'include ceesafe.mk' 'all: $(CEE_KOS)' >Makefile
    set -- -I "$root/tools" CEESAFEC="'$CEESAFEC'" CEE_ARCH=aarch64
    exits 0 make -j2 "$@"
    exits 0 "$CEESAFEC" verify --max-stack 16384 build/cee/aarch64/drivers/hello.ko
    find . -type f -exec touch -t 200101010000 {} +
    exits 0 make -q "$@"
    touch drivers/mailbox_bus.h
    exits 0 make "$@"
    has "$stdout" drivers/mailbox.cee
    lacks "$stdout" drivers/hello.cee
}

run_tests the_example_is_verified_on_both_architectures the_example_runs_on_the_host_model \
    the_metadata_holds_what_was_given a_failed_check_reaches_the_kernels_panic c_files_get_the_kernels_flags \
    a_kernel_tree_supplies_its_own_metadata entry_points_are_checked wrong_options_are_refused make_builds_modules
