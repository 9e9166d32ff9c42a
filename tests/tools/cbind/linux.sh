#!/bin/sh
# `make test-bindings`: cbind on four large headers of Linux, in 1 GiB, and a driver over the result, loaded in QEMU.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/tools/cbind/common.sh
. "$root/tests/tools/cbind/common.sh"

headers='linux/pci.h linux/fs.h linux/interrupt.h linux/skbuff.h'

# shellcheck disable=SC2046,SC2086,SC3045 # Each header is a word, and every sh of Debian's has `ulimit -v`.
large_headers_are_declared_and_drive_a_device() {
    (ulimit -v 1048576 && exits 0 "$CEESAFEC" cbind --kbuild "$tree" $(printf -- '--header %s ' $headers) --out-dir bound)
    survey_linux $headers
    for header in $headers; do declares_enough "$header" survey/prototypes survey/all.i bound >&3; done
    kbuild_accepts bridge modules "$here/bridge.cee" bound/*.cee
    echo "$(grep -c _Static_assert bridge/main.c) assertions with --assert-all" >&3
    printf 'insmod bridge.ko\nrmmod bridge\ndmesg\n' >script
    BOOT_SECONDS=900 exits 0 sh "$root/docs/examples/linux/boot.sh" "/var/cache/ceesafec/vmlinuz-$release" \
        bridge/bridge.ko <script
    has "$stdout" 'bridge: found'
    exits 0 "$CEESAFEC" build --profile freestanding --kernel linux --emit c -o lean "$here/bridge.cee" bound/*.cee
    echo "$(grep -c _Static_assert lean/main.c) without it" >&3
}

run_tests large_headers_are_declared_and_drive_a_device 3>&1
