#!/bin/sh
# Sorting, searching, UTF-8, decimals and the hash map against plain models, with each way of scanning bytes.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

here=$root/tests/language/algorithms
warnings='-std=c11 -fno-strict-aliasing -Wall -Wextra -Wconversion -Werror'
sanitizers='-fsanitize=address,undefined -fno-sanitize-recover=all'

# agrees COMMAND...
agrees() {
    exits 0 "$@"
    is "$stdout" agreed
}

# shellcheck disable=SC2086 # Flags are separate words.
hosted_programs_agree() {
    "$CEESAFEC" build --verify --emit c -o c "$here/hosted.cee" "$here/models.cee"
    clang $warnings $sanitizers -O1 c/*.c -o vectors
    agrees ./vectors
    gcc $warnings -O2 -mgeneral-regs-only c/*.c -o words
    agrees ./words
    aarch64-linux-gnu-gcc $warnings -O1 -static c/*.c -o aarch64
    agrees qemu-aarch64 ./aarch64
}

the_interpreter_agrees() {
    agrees "$CEESAFEC" run --interp --verify "$here/hosted.cee" "$here/models.cee" -- briefly
}

# shellcheck disable=SC2086
freestanding_code_agrees() {
    "$CEESAFEC" build --profile freestanding --emit c -o c "$here/kernel.cee" "$here/models.cee"
    lacks c/main.c cee_lanes
    gcc $warnings $sanitizers -O1 -Ic c/*.c "$here/kernel.c" -o wide
    agrees ./wide
    gcc $warnings $sanitizers -Os -Ic c/*.c "$here/kernel.c" -o small
    agrees ./small
    "$CEESAFEC" build --profile freestanding --arch x86 --emit c -o c32 "$here/kernel.cee" "$here/models.cee"
    i686-linux-gnu-gcc $warnings -O2 -static -Ic32 c32/*.c "$here/kernel.c" -o narrow
    agrees qemu-i386 ./narrow
}

# A C compiler that sees how short an array is must not warn of the wide reads that are made only of longer ones.
short_arrays_draw_no_warning() {
    cat >short.cee <<'END'
fn main() {
    var bytes: [u8; 7] = [7, 6, 5, 4, 3, 2, 1];
    let length = Process.argumentCount() * 7;
    bytes[..length].sortBy((a, b) => a as i32 - b as i32);
    let part = bytes[Process.argumentCount()..];
    Console.writeLine("{} {} {}", part.indexOfByte(4)!, part.lastIndexOf(bytes[4..6])!, part.indexOf(bytes[2..5])!);
    Console.writeLine(StringView.fromUtf8(bytes[..length]).isSome());
}
END
    "$CEESAFEC" build --emit c -o c short.cee
    for level in -O2 -O3; do
        # shellcheck disable=SC2086
        gcc $warnings $level c/*.c -o short
        exits 0 ./short
        is "$stdout" "$(printf '2 3 1\ntrue')"
    done
}

run_tests hosted_programs_agree the_interpreter_agrees freestanding_code_agrees short_arrays_draw_no_warning
