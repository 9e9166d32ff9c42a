#!/bin/sh
# The systems library against the world outside a program: object code, other tools, files, children and signals.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

here=$root/tests/language/systems

# stores_zeros FUNCTION: whether its x86-64 code in ./code stores a zero or calls memset. The tests' functions have no
# other use for either.
stores_zeros() {
    sed -n "/<$1>:/,/^\$/p" code >body
    [ -s body ] || fail "no code for $1"
    grep -q -E 'memset|rep +stos|xorps|pxor|mov[a-z]* +[$]0x0, *-?(0x[0-9a-f]+)?[(]' body
}

# The twins that use `fill` show that the compiler does drop such stores, and that this test would see it.
wipes_survive_optimisation() {
    cat >keys.cee <<'END'
extern "C" { fn derive(key: *mut u8); }

/// Safety: `derive` writes 64 bytes.
@export unsafe fn wiped() {
    var key = [1u8; 64];
    derive((borrow mut key[..]).ptr);
    Secret.wipe(mut key);
}

/// Safety: as `wiped`.
@export unsafe fn wipedInPart() {
    var key = [1u8; 64];
    derive((borrow mut key[..]).ptr);
    Secret.wipe(mut key[16..]);
}

/// Safety: as `wiped`.
@export unsafe fn filled() {
    var key = [1u8; 64];
    derive((borrow mut key[..]).ptr);
    key.fill(0);
}
END
    "$CEESAFEC" build --profile freestanding --emit c -o c keys.cee
    for cc in gcc clang; do
        $cc -O2 -fno-stack-protector -Ic -c c/main.c -o keys.o
        objdump -dr keys.o >code
        stores_zeros wiped || fail "$(cat body)" "$cc dropped a wipe"
        stores_zeros wipedInPart || fail "$(cat body)" "$cc dropped the wipe of a slice"
        ! stores_zeros filled || fail "$(cat body)" "$cc kept a dead store, so this shows nothing"
    done
}

# The linker sends each `free` and `realloc` to a spy, which says whether the block still holds a key.
secret_blocks_are_freed_clean() {
    cat >spy.c <<'END'
#define _GNU_SOURCE
#include <malloc.h>
#include <string.h>
#include <unistd.h>

void __real_free(void *block);
void *__real_realloc(void *block, size_t size);

static void inspect(void *block) {
    if (block && memmem(block, malloc_usable_size(block), "KKKKKKKK", 8))
        (void)!write(1, "K", 1);
}

void __wrap_free(void *block) { inspect(block); __real_free(block); }
void *__wrap_realloc(void *block, size_t size) { inspect(block); return __real_realloc(block, size); }
END
    cat >keys.cee <<'END'
fn main() {
    let key = [0x4Bu8; 40];
    var grown = Vector<u8, Heap>.create();
    for (i in 0..2) { grown.extend(key[..])!; }
    let boxed = Box.createIn(Heap {}, key)!;
    var slots = SlotMap<[u8; 40], Heap>.create();
    slots.insert(key)!;
    let stable = StableVector<[u8; 40], Heap>.create();
    stable.push(key)!;
    let arena = Arena.create(Heap {}, 64);
    arena.alloc(key)!;
    let pool: Pool<[u8; 40]> = Pool.create(Heap {}, 2);
    pool.take(key)!;
}
END
    cc -c spy.c
    for heap in SecretHeap:'' FailingAllocator:KKKKKKK; do
        sed "s/Heap/${heap%:*}/" keys.cee >chosen.cee
        "$CEESAFEC" build --emit c -o "${heap%:*}" chosen.cee
        for cc in gcc clang; do
            # Without a level, the twin's keys are really stored.
            $cc "$([ -n "${heap#*:}" ] && echo -O0 || echo -O2)" "${heap%:*}"/*.c spy.o -Wl,--wrap=free,--wrap=realloc
            exits 0 ./a.out
            is "$stdout" "${heap#*:}"
        done
    done
}

first_word() {
    "$@" | cut -d ' ' -f 1
}

# The CRC-32 is in the trailer of a gzip file.
sums_of() {
    for tool in md5sum sha1sum sha256sum xxh64sum; do printf '%s ' "$(first_word $tool <"$1" 2>/dev/null)"; done
    gzip -c "$1" | tail -c 8 | od -A n -t x4 -N 4 | tr -d ' '
}

adler32_of() {
    od -A n -v -t u1 "$1" | awk 'BEGIN { a = 1 } { for (i = 1; i <= NF; i++) { a = (a + $i) % 65521; b = (b + a) % 65521 } }
        END { printf "%04x%04x\n", b, a }'
}

# The interpreter has only the portable code, so it is also the reference for the processors' instructions.
digests_agree_with_other_tools() {
    "$CEESAFEC" build --emit c -o c "$here/sums.cee"
    cc -O2 -Wall -Wextra -Werror c/*.c -o sums
    aarch64-linux-gnu-gcc -static -Wall -Wextra -Werror c/*.c -o sums-aarch64
    set -- 0 1 3 4 31 32 33 55 56 57 63 64 65 96 119 120 128 500 3001
    for length in "$@" 100003; do
        ./sums make "$length" >made
        mv made "$length"
        ./sums "$length" >line
        cut -d ' ' -f 1-5,8 line >found
        is found "$(sums_of "$length") $(adler32_of "$length")"
    done
    "$CEESAFEC" run --interp "$here/sums.cee" -- "$@" >portable
    ./sums "$@" | cmp - portable
    qemu-aarch64 ./sums-aarch64 "$@" | cmp - portable
}

a_kernel_gets_portable_checksums() {
    cat >sum.cee <<'END'
/// Safety: `bytes` has `length` bytes.
@export unsafe fn sum(bytes: *u8, length: usize) -> u32 {
    let all = Slice.fromRaw(bytes, length);
    return Crc32c.of(all) ^ Sha256.of(all)[0] as u32;
}
END
    "$CEESAFEC" build --profile freestanding --emit c -o c sum.cee
    ls c/*.c >written
    is written "$(printf 'c/%s.c\n' ceesafe_rt_core main)"
    lacks c/main.c ceesafe_crc32_prefix
    lacks c/main.c CRC64
}

ordered_maps_agree_with_a_model() {
    "$CEESAFEC" run --cflag -O1 --cflag -fsanitize=address,undefined "$here/ordered.cee" >found
    is found agreed
}

# in_a_home COMMAND...: with what host.cee expects of its surroundings.
in_a_home() {
    HERE=$(pwd -P) HOME=$PWD/home XDG_DATA_HOME='' sh -c 'ulimit -S -n 64 && exec "$@"' sh "$@"
}

host_services_compiled() {
    "$CEESAFEC" build --cc clang --cflag -O0 --cflag -fsanitize=address,undefined --cflag -fno-sanitize-recover=all \
        --cflag -Wall --cflag -Wextra --cflag -Werror "$here/host.cee" -o program
    exits 0 in_a_home ./program
    is "$stdout" 'done'
    holds_only . home/.local/share/app program
}

host_services_interpreted() {
    exits 0 in_a_home "$CEESAFEC_SANITIZED" run --interp "$here/host.cee"
    is "$stdout" 'done'
}

# Each of these ends the program, and none lets it see memory that is not the file's.
misuse_stops_the_program() {
    cat >misuse.cee <<'END'
fn main() {
    let file = File.createReadWrite("mapped")!;
    let mapping = file.mapShared(1, 8192)!;
    var bytes = [0u8; 2];
    match (Process.argument(1)!) {
        "past" => { mapping.readAt(8191, mut bytes[..]); }
        "wrapping" => { mapping.writeAt(~0usize, bytes[..]); }
        "misaligned" => { mapping.store32(0, 1, StoreOrdering.Relaxed); }
        "truncated" => {
            file.setLength(0)!;
            mapping.readAt(0, mut bytes[..]);
        }
        "unsubscribed" => {
            ProcessSignals.subscribe()!;
            let arguments = ["-c", "kill $PPID"];
            Process.run("sh", arguments[..])!;
        }
        _ => {
            mapping.store32(3, 1, StoreOrdering.Relaxed);
            Console.writeLine(Process.executable()!);
        }
    }
}
END
    "$CEESAFEC" build --cflag -O0 misuse.cee -o misuse
    exits 0 ./misuse nothing
    is "$stdout" "$(pwd -P)/misuse"
    for way in past wrapping; do
        exits 134 ./misuse $way
        has "$stderr" 'slice range out of bounds at misuse.cee'
    done
    exits 134 ./misuse misaligned
    has "$stderr" 'misaligned atomic access'
    exits 135 ./misuse truncated
    exits 143 ./misuse unsubscribed
}

# The inputs are empty, short, text of several blocks, one long run, and bytes that do not compress.
deflate_agrees_with_gzip() {
    "$CEESAFEC" build --cflag -O1 --cflag -Wall --cflag -Wextra --cflag -Werror "$here/packer.cee" -o packer
    : >empty
    echo abcabcabc >short
    cat "$root"/spec/*.md >text
    head -c 200000 /dev/zero >zeros
    gzip -c text >noise
    for name in empty short text zeros noise; do
        ./packer check <$name
        for level in 0 1 6 9; do
            ./packer $level <$name >ours
            gzip -d <ours | cmp - $name
            gzip -c -$((level + (level == 0))) $name >theirs
            ./packer unpack <theirs | cmp - $name
        done
        [ "$(wc -c <ours)" -le $(($(wc -c <theirs) * 102 / 100 + 40)) ] || fail "$name is packed worse than by gzip"
    done
    cat short text >both
    gzip -c short text | ./packer unpack | cmp - both
}

only_its_own_file_wipes_a_private_pointer() {
    cat >port.cee <<'END'
struct Port { private at: *u8; }
struct Open { at: *u8; private count: usize; }
fn close(port: borrow mut Port) => Secret.wipe(mut port);
END
    printf '%s\n' 'fn main() {}' 'fn open(it: borrow mut Open) => Secret.wipe(mut it);' >user.cee
    exits 0 "$CEESAFEC" check port.cee user.cee
    echo 'fn ports(all: borrow mut [Port; 2]) => Secret.wipe(mut all);' >>user.cee
    exits 1 "$CEESAFEC" check port.cee user.cee
    grep -q '^user.cee:3:.*N0365' "$stderr" || fail "a private pointer of another file is wiped"
}

run_tests deflate_agrees_with_gzip only_its_own_file_wipes_a_private_pointer
run_tests ordered_maps_agree_with_a_model host_services_compiled host_services_interpreted misuse_stops_the_program
run_tests wipes_survive_optimisation secret_blocks_are_freed_clean digests_agree_with_other_tools \
    a_kernel_gets_portable_checksums
