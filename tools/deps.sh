#!/bin/sh
# Installs the Debian packages that `make test` and `make lint` need, if any is missing.
set -eu

packages='gcc clang clang-format clang-tidy lld llvm libcmocka-dev liblz4-dev lz4 qemu-user gcc-aarch64-linux-gnu
libc6-dev-arm64-cross
gcc-i686-linux-gnu libc6-dev-i386-cross gcc-arm-linux-gnueabihf libc6-dev-armhf-cross gcc-riscv64-linux-gnu libc6-dev-riscv64-cross
qemu-system-arm qemu-system-misc gcc-arm-none-eabi gcc-riscv64-unknown-elf
jq neovim ccache git linux-headers-cloud-amd64 qemu-system-x86 busybox-static cpio
gdb man-db strace musl-tools libuv1-dev xxhash zlib1g-dev'

if ! command -v apt-get >/dev/null; then
    printf 'This is not a Debian system. Install its equivalents of these, and of libclang-rt-dev:\n%s\n' "$packages" >&2
    exit 1
fi

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -q "$@"
}

install_missing() {
    for package; do
        shift
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || set -- "$@" "$package"
    done
    [ $# -ne 0 ] || return 0
    apt_get update
    apt_get install -y --no-install-recommends "$@"
}

# shellcheck disable=SC2086 # One word for each package.
install_missing $packages

# The sanitizers' runtime is named after clang's version. Older releases ship it with clang itself.
if ! [ -f "$(clang -rtlib=compiler-rt -print-libgcc-file-name)" ]; then
    install_missing "libclang-rt-$(clang -dumpversion | cut -d . -f 1)-dev"
fi

# The kernel that QEMU boots is only unpacked: installing it would change what this machine boots. The archive keeps
# few releases, so the headers are first brought up to the one that it has.
linux_release() {
    dpkg-query -W -f '${Depends}' linux-headers-cloud-amd64 | sed 's/^linux-headers-\([^ ,]*\).*/\1/'
}
images=/var/cache/ceesafec
download=$(mktemp -d)
trap 'rm -rf "$download"' EXIT
if ! [ -f "$images/vmlinuz-$(linux_release)" ]; then
    apt_get update
    apt_get install -y --no-install-recommends linux-headers-cloud-amd64
    release=$(linux_release)
    (cd "$download" && apt-get -q download "linux-image-$release" && dpkg -x ./*.deb . && rm ./*.deb)
    as_root install -D -m 644 "$download/boot/vmlinuz-$release" "$images/vmlinuz-$release"
fi

# The headers of Linux 6.12 depend on its image, so they are unpacked too, with the folders that their links lead to.
if ! [ -f "$images/6.12/vmlinuz" ]; then
    install_missing libelf1
    apt_get update
    release=$(apt-cache depends linux-headers-6.12-cloud-amd64 | sed -n 's/^ *Depends: linux-headers-//p')
    version=${release%-cloud-amd64}
    (
        cd "$download"
        apt-get -q download "linux-image-$release" "linux-headers-$release" "linux-headers-$version-common" \
            "linux-kbuild-$version"
        for package in ./*.deb; do dpkg -x "$package" tree; done
        sed -i "s|/usr/src/|$images/6.12/usr/src/|" "tree/usr/src/linux-headers-$release/Makefile"
        # Only type information for BPF is made from it, and that would need pahole.
        rm "tree/usr/src/linux-headers-$release/vmlinux"
    )
    as_root rm -rf "$images/6.12"
    as_root mkdir -p "$images/6.12"
    as_root cp -R "$download/tree/usr" "$images/6.12"
    as_root ln -s "usr/src/linux-headers-$release" "$images/6.12/build"
    as_root cp "$download/tree/boot/vmlinuz-$release" "$images/6.12/vmlinuz"
fi
echo 'Every package that the tests need is installed.'
