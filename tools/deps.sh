#!/bin/sh
# Installs the Debian packages that `make test` and `make lint` need, if any is missing.
set -eu

packages='gcc clang clang-format clang-tidy lld libcmocka-dev liblz4-dev qemu-user gcc-aarch64-linux-gnu
libc6-dev-arm64-cross jq ccache git'

if ! command -v apt-get >/dev/null; then
    printf 'This is not a Debian system. Install its equivalents of these, and of libclang-rt-dev:\n%s\n' "$packages" >&2
    exit 1
fi

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -q "$@"
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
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
echo 'Every package that the tests need is installed.'
