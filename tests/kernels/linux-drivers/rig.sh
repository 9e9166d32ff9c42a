# shellcheck shell=sh
# What run.sh and debug.sh share. They source it after tests/lib.sh.

here=$root/tests/kernels/linux-drivers
example=$root/docs/examples/linux
expected_warnings='^$'

sources_of() {
    case $1 in
    edu) echo "$example/edu.cee" ;;
    squeeze) printf '%s\n' "$example/squeeze.cee" "$root/docs/examples/lz4/src/lz4.cee" ;;
    *) echo "$here/$1.cee" ;;
    esac
}

# build_drivers KERNEL_FOLDER NAME...: gives NAME/NAME.ko for each. objtool's warnings do not fail a build.
build_drivers() {
    kernel_folder=$1
    shift
    for name; do
        sources_of "$name" | tr '\n' '\0' | xargs -0 "$CEESAFEC_SANITIZED" build --profile freestanding --kernel linux \
            --module "$name" --license GPL --forbid-unsafe --deny-warnings --verify --cflag -fstack-usage --emit c -o "$name"
        make -j2 -C "$kernel_folder" M="$PWD/$name" modules >kbuild.log 2>&1 || fail "$(cat kbuild.log)"
        ! grep -v -E "$expected_warnings" kbuild.log | grep -i -E 'warning|objtool|error' || fail "a warning for $name"
    done
}

# stack_is_bounded KERNEL_FOLDER NAME
stack_is_bounded() {
    cat "$2/main.su" "$2"/ceesafe_*.su >"$2/$2.su"
    cut -f 2 "$1/Module.symvers" >exports
    "$CEESAFEC" verify --exports exports --max-frame 1024 --max-stack 2048 "$2/$2.ko" >verdict || fail "$(cat verdict)"
}

# boot_drivers IMAGE [QEMU_OPTIONS KERNEL_ARGUMENTS] <SCRIPT: with every module that has been built. The console, with the log, is then in "$stdout".
# The two virtio devices and the network card, which has no network, share an interrupt line. Linux's own driver for virtio is kept out.
boot_drivers() {
    devices='-device edu -device edu -device virtio-rng-pci,addr=10 -device virtio-rng-pci,addr=14'
    devices="$devices -device e1000,addr=18,romfile=,mac=52:54:00:00:00:01"
    gcc -static -O1 -Wall -Wextra -Werror -o client "$here/client.c"
    { echo 'trap "dmesg -r" EXIT' && cat; } |
        BOOT_SECONDS=3000 BOOT_ARGUMENTS="initcall_blacklist=virtio_pci_driver_init ${3-}" \
            BOOT_OPTIONS="$devices ${2-}" sh "$example/boot.sh" "$1" ./*/*.ko client >"$stdout" 2>&1 ||
        fail "$(grep -v '^<' "$stdout" | tail -n 20)" "$(tail -n 15 "$stdout")"
    # Linux goes on if it has no memory for a file of /proc/irq, and then warns when it cannot remove that file.
    sed -E "/name '([a-z_]*affinity[a-z_]*|node|spurious)'/,/end trace/d" "$stdout" >log
    ! grep -A 30 -E 'WARNING|BUG|Oops|INFO:|DMA-API|nobody cared' log || fail 'the kernel complained'
}
