#!/bin/sh
# `boot.sh KERNEL FILE... <SCRIPT` boots a Linux image in QEMU, with no disk and no network, and with the files in its
# root folder. It runs the script there under `set -e`, prints the console, and succeeds only if the script did.
# A machine that is still running after $BOOT_SECONDS, 300 by default, is stopped.
# $BOOT_OPTIONS has more words for QEMU, such as `-device edu`, and $BOOT_ARGUMENTS for Linux.
set -eu

[ $# -ge 1 ] || { echo 'usage: boot.sh KERNEL FILE... <SCRIPT' >&2; exit 2; }
kernel=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM

mkdir -p "$work/root/bin" "$work/root/dev" "$work/root/proc" "$work/root/sys"
cp -- /bin/busybox "$@" "$work/root"
cat >"$work/root/script"
cat >"$work/root/init" <<'END'
#!/busybox sh
/busybox --install -s /bin
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
dmesg -c >/dev/null
echo
sh -e /script </dev/null
echo "boot.sh: the script ended with status $?"
stty sane # Waits until the console has sent everything.
poweroff -f
END
chmod +x "$work/root/init"
(cd "$work/root" && find . | cpio --quiet -o -H newc) >"$work/initrd"

# QEMU exits with 0 after a kernel panic too, so only the console tells how it went.
# shellcheck disable=SC2086 # One word for each option.
timeout --foreground "${BOOT_SECONDS:-300}" qemu-system-x86_64 -accel tcg -smp 2 -m 256 -nic none -display none \
    -monitor none -serial stdio -no-reboot -kernel "$kernel" -initrd "$work/initrd" \
    -append "console=ttyS0 loglevel=1 panic=-1 no_timer_check ${BOOT_ARGUMENTS-}" ${BOOT_OPTIONS-} </dev/null |
    sed -u 's|\r||g' | tee "$work/console"
grep -q -x 'boot.sh: the script ended with status 0' "$work/console"
