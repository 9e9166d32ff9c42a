#!/bin/sh
# The LZ4 example as a kernel uses it: built with CosmoOS's flags for both architectures, and run against liblz4 and a
# model of the algorithm.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

codec=$root/docs/examples/lz4
example=$root/docs/examples/lz4kernel
here=$root/tests/examples/lz4
inputs=20000

warnings='-Wall -Wextra -Werror -Wshadow -Wvla -Wundef -Wpointer-arith -Wwrite-strings -Wstrict-prototypes
    -Wmissing-prototypes -Wmissing-declarations -Wimplicit-fallthrough -Wcast-qual -Wformat=2 -Wdate-time'
kernel="-std=c11 -g -ffreestanding -nostdlib -nostdinc -fno-stack-protector -fno-omit-frame-pointer -fno-strict-aliasing
    -fno-asynchronous-unwind-tables -fno-unwind-tables $warnings -Wframe-larger-than=2048 -mgeneral-regs-only -fno-pic
    -fno-pie -fstack-protector-strong -mstack-protector-guard-offset=24"
x86_64='--target=x86_64-unknown-linux-gnu -mcmodel=kernel -mno-red-zone -mstack-protector-guard=tls
    -mstack-protector-guard-reg=gs'
aarch64='--target=aarch64-unknown-none-elf -march=armv8-a -mcmodel=small -mno-outline-atomics
    -mno-omit-leaf-frame-pointer -ffixed-x18 -mstack-protector-guard=sysreg -mstack-protector-guard-reg=sp_el0'
sanitized='-O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all'

# The kernel's stack protector brings the last of these, not the generated C.
imports='ceesafe_panic memcmp memcpy memmove memset __stack_chk_fail'

# emit PACKAGE: writes the C to out/.
emit() {
    "$CEESAFEC" build --deny-warnings --exports-header lz4_exports.h --emit c -o out "$1"
}

copy_packages() {
    cp -R "$codec" "$example" .
}

# kernel_object FLAGS: links out/ into lz4.o, as a module is linked.
kernel_object() {
    for unit in main ceesafe_rt_core; do
        # shellcheck disable=SC2086
        clang $kernel $1 -isystem "$(clang -print-resource-dir)/include" -Iout -c "out/$unit.c" -o "$unit.o"
    done
    ld.lld -r --no-dynamic-linker -z noexecstack --build-id=none main.o ceesafe_rt_core.o -o lz4.o
}

# test_program COMPILER NAME ARGUMENT...: builds NAME.c of this folder.
test_program() {
    compiler=$1
    name=$2
    shift 2
    # shellcheck disable=SC2086
    "$compiler" -std=c11 $warnings -Wpedantic -Wconversion -Iout "$here/$name.c" "$here/harness.c" "$@" -o "$name"
}

# sanitized_program COMPILER NAME
sanitized_program() {
    # shellcheck disable=SC2086
    test_program "$1" "$2" $sanitized out/main.c out/ceesafe_rt_core.c -llz4
}

# fits_a_kernel FLAGS: in a debug and a release build, the object has no writable data and needs only the imports.
fits_a_kernel() {
    emit "$example"
    for level in -O1 -O2; do
        kernel_object "$1 $level"
        nm --defined-only --extern-only --format=just-symbols lz4.o >exports
        is exports "$(printf '%s\n' ceesafe_panic_reason lz4_compress lz4_decompress)"
        readelf --wide --section-headers lz4.o >sections
        for section in .eh_frame .data .bss .tbss .tdata .init_array; do
            lacks sections " $section"
        done
        # A static link fails on any undefined symbol but those given here.
        # shellcheck disable=SC2046,SC2086
        ld.lld -nostdlib -static --no-dynamic-linker -z noexecstack -e lz4_compress \
            $(printf ' --defsym=%s=lz4_compress' $imports) lz4.o -o kernel
    done
}

builds_for_an_x86_64_kernel() {
    fits_a_kernel "$x86_64"
}

builds_for_an_aarch64_kernel() {
    fits_a_kernel "$aarch64"
}

aarch64_code_follows_the_model() {
    emit "$example"
    # The kernel's canary is found through a register that user code may not read.
    kernel_object "$aarch64 -O2 -fno-stack-protector"
    test_program aarch64-linux-gnu-gcc against_model -O2 -static lz4.o
    qemu-aarch64 ./against_model "$inputs"
}

follows_the_model() {
    emit "$example"
    sanitized_program gcc against_model
    ./against_model "$inputs"
}

agrees_with_liblz4_and_survives_corruption() {
    emit "$example"
    sanitized_program clang against_liblz4
    ./against_liblz4 "$inputs"
}

plant_off_by_one() {
    copy_packages
    sed -i 's/offset > produced)/offset > produced + 1)/' lz4/src/lz4.cee
    has lz4/src/lz4.cee 'offset > produced + 1)'
}

planted_off_by_one_is_refused() {
    plant_off_by_one
    exits 1 "$CEESAFEC" check lz4
    has "$stderr" 'error[N0900]'
    has "$stderr" "'at - offset' may not fit"
}

planted_off_by_one_panics_at_its_line() {
    plant_off_by_one
    sed -i '/^@noPanic$/d' lz4/src/lz4.cee lz4kernel/src/exports.cee
    line=$(grep -n 'let from = at - offset;' lz4/src/lz4.cee | cut -d : -f 1)
    emit lz4kernel
    sanitized_program clang against_liblz4
    exits 3 ./against_liblz4 "$inputs"
    is "$stderr" "ceesafe panic: integer overflow at lz4/src/lz4.cee:$line:16"
}

decoder_cannot_panic() {
    copy_packages
    sed -i '/^\/\/\/ Returns the block.s length/,/^}/d' lz4kernel/src/exports.cee
    emit lz4kernel
    for level in -O0 -O2; do
        kernel_object "$x86_64 $level -Wno-frame-larger-than"
        nm lz4.o >symbols
        has symbols 'T lz4_decompress'
        lacks symbols 'U ceesafe_panic'
    done
}

tuned_codec_agrees_with_liblz4() {
    "$CEESAFEC" build --profile freestanding --no-float --deny-warnings --exports-header tuned_lz4.h --emit c -o out \
        "$root/tools/bench/tuned_lz4.cee"
    # shellcheck disable=SC2086
    gcc -std=c11 $warnings $sanitized -Iout out/main.c out/ceesafe_rt_core.c "$root/tools/bench/lz4_speed.c" -llz4 -o speed
    ./speed 0
}

is_unsafe_only_in_its_exports() {
    grep -h -v '^ *//' "$codec"/src/*.cee "$example"/src/*.cee | grep -w unsafe | cut -d '(' -f 1 >uses
    is uses "$(printf 'unsafe fn %s\n' compressForC decompressForC)"
}

example_round_trips_files() {
    emit "$example"
    # shellcheck disable=SC2086
    gcc -std=c11 $warnings $sanitized -Iout out/main.c out/ceesafe_rt_core.c "$example/roundtrip.c" -o roundtrip
    : >empty
    exits 0 ./roundtrip empty
    is "$stdout" 'empty: 0 bytes -> 1 compressed -> 0 restored, identical'
    exits 0 ./roundtrip "$CEESAFEC"
    exits 2 ./roundtrip missing
    has "$stderr" missing
}

run_tests builds_for_an_x86_64_kernel builds_for_an_aarch64_kernel aarch64_code_follows_the_model follows_the_model \
    agrees_with_liblz4_and_survives_corruption planted_off_by_one_panics_at_its_line is_unsafe_only_in_its_exports \
    example_round_trips_files
run_tests planted_off_by_one_is_refused decoder_cannot_panic tuned_codec_agrees_with_liblz4
