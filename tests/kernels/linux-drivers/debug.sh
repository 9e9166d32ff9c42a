#!/bin/sh
# `make test-linux-debug`: the drivers in a kernel with lockdep, KASAN and more (debug.config), inside QEMU, and their
# build for arm64. Its arguments are Linux's source and the two build folders. Whichever is missing is made.
set -u
[ $# -eq 3 ] || { echo 'usage: debug.sh SOURCE X86_64_BUILD ARM64_BUILD' >&2; exit 2; }
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/kernels/linux-drivers/rig.sh
. "$root/tests/kernels/linux-drivers/rig.sh"

unset MAKEFLAGS MFLAGS MAKELEVEL
linux=$1 x86_64=$2 arm64=$3
archive=/usr/src/linux-source-6.12.tar.xz

unpack_source() {
    [ ! -f "$linux/Makefile" ] || return 0
    [ -f $archive ] || fail "no $archive: install linux-source-6.12, flex, bison, bc and libelf-dev"
    mkdir -p "$linux.part"
    tar -x -f $archive -C "$linux.part" --strip-components 1
    mv -T "$linux.part" "$linux"
}

# configure FOLDER FRAGMENT
configure() {
    unpack_source
    make -s -C "$linux" O="$1" tinyconfig
    (cd "$1" && sh "$linux/scripts/kconfig/merge_config.sh" -m .config "$2")
    make -s -C "$linux" O="$1" olddefconfig
}

build_debug_kernel() {
    if ! [ -f "$x86_64/arch/x86/boot/bzImage" ] || ! [ -f "$x86_64/Module.symvers" ]; then
        configure "$x86_64" "$here/debug.config"
        make -s -j"$(nproc)" -C "$linux" O="$x86_64" bzImage modules
    fi
    ! grep '^CONFIG' "$here/debug.config" | grep -v -x -F -f "$x86_64/.config" || fail "$x86_64 lacks these options"
}

checks_find_nothing() {
    build_debug_kernel
    build_drivers "$x86_64" edu entropy loopback ticks squeeze
    # Lockdep switches itself off when it runs out of room.
    echo "grep 'debug_locks: *1' /proc/lockdep_stats" | cat "$here/stress.sh" "$here/guest.sh" - >script
    # The guest's clock counts instructions. By the host's, so slow a kernel can spend all its time on timers. Each probe
    # would also take it half a minute to ask ACPI about the interrupt pin.
    boot_drivers "$x86_64/arch/x86/boot/bzImage" '-icount shift=1,sleep=off' acpi=noirq <script
    grep ' faults$' "$stdout" >&3
}

# Only a whole kernel lists its exports, so modpost cannot say whether the symbols exist.
drivers_build_for_arm64() {
    export ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-
    if ! [ -f "$arm64/scripts/module.lds" ]; then
        printf 'CONFIG_%s=y\n' PRINTK BUG MODULES MODULE_UNLOAD PCI PCI_MSI SYSFS >arm64.config
        configure "$arm64" "$PWD/arm64.config"
        make -s -j"$(nproc)" -C "$linux" O="$arm64" modules_prepare
    fi
    export KBUILD_MODPOST_WARN=1
    expected_warnings='^WARNING: (modpost: |Module.symvers)|^ +(Modules may not|You may get|You can set|if you want)'
    build_drivers "$arm64" edu entropy loopback ticks squeeze
    for name in edu entropy loopback ticks squeeze; do
        readelf -h $name/$name.ko >header
        has header AArch64
        nm -u $name/$name.ko >undefined
        lacks undefined __aarch64_
    done
}

exec 3>&1
run_tests drivers_build_for_arm64 checks_find_nothing
