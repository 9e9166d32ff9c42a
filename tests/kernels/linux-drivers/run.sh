#!/bin/sh
# The safe library for drivers: what it refuses, and drivers over it in Debian's Linux 6.1 and 6.12, inside QEMU.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/kernels/linux-drivers/rig.sh
. "$root/tests/kernels/linux-drivers/rig.sh"

# drivers_work KERNEL_FOLDER IMAGE
drivers_work() {
    build_drivers "$1" edu entropy loopback ticks
    stack_is_bounded "$1" edu
    stack_is_bounded "$1" entropy
    stack_is_bounded "$1" loopback
    boot_drivers "$2" <"$here/guest.sh"
    for text in 'edu: 0000:00:04.0: is /dev/edu1' 'edu: 0000:00:03.0: removed' 'vectors: 2, shared: false' \
        'vectors: 1, shared: true' 'ticks: too late for a timer: 19' 'revision 3, EEPROM starts 5452'; do
        has "$stdout" "$text"
    done

    for name in edu entropy ticks; do tr '\0' '\n' <$name/$name.ko; done | grep -a -E '^(alias|author|description|parm)' >info
    for line in 'alias=pci:v00001234d000011E8*' 'alias=pci:v00001AF4d00001005sv00001AF4sd00000004*' \
        'alias=pci:v*d*sv*sd*bc0Csc03i30*' 'author=First' 'author=Second' 'description=A "test" of 100%s' \
        'parmtype=timeout_ms:uint' 'parm=timeout_ms:How long to wait for the device, in milliseconds'; do
        has info "$line"
    done
    grep -q 'ticks_live.*EXPORT_SYMBOL_GPL' ticks/Module.symvers

    # A module refers to no part of Linux that it does not use.
    nm -u edu/edu.ko >undefined
    lacks undefined workqueue
    lacks undefined timer
    nm -u ticks/ticks.ko >undefined
    lacks undefined pci_
}

drivers_work_on_6_1() {
    # shellcheck disable=SC2016 # The format is dpkg's.
    release=$(dpkg-query -W -f '${Depends}' linux-headers-cloud-amd64 | sed 's/^linux-headers-\([^ ,]*\).*/\1/')
    drivers_work "/usr/src/linux-headers-$release" "/var/cache/ceesafec/vmlinuz-$release"
}

drivers_work_on_6_12() {
    drivers_work /var/cache/ceesafec/6.12/build /var/cache/ceesafec/6.12/vmlinuz
}

example_is_short_and_has_no_c() {
    [ "$(wc -l <"$example/edu.cee")" -le 200 ] || fail 'edu.cee is over 200 lines'
    lacks "$example/edu.cee" extern
    lacks "$example/squeeze.cee" extern
}

run_tests example_is_short_and_has_no_c drivers_work_on_6_1 drivers_work_on_6_12
