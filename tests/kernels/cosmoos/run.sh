#!/bin/sh
# lib/kernel for CosmoOS: on the host model, and what a build for the real kernel includes and refuses.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

here=$root/tests/kernels/cosmoos
warnings='-Wall -Wextra -Werror -Wshadow -Wvla -Wundef -Wpointer-arith -Wwrite-strings -Wstrict-prototypes
    -Wmissing-prototypes -Wmissing-declarations -Wimplicit-fallthrough -Wcast-qual -Wformat=2'

# kernel COMMAND ARGUMENT...
kernel() {
    subcommand=$1
    shift
    "$CEESAFEC_SANITIZED" "$subcommand" --profile freestanding --no-float --kernel cosmoos --verify --deny-warnings "$@"
}

# on_model COMMAND COMPILER ARGUMENT...
on_model() {
    subcommand=$1
    compiler=$2
    shift 2
    for flag in $warnings -O1; do
        set -- "$@" --cflag "$flag"
    done
    kernel "$subcommand" --kernel-model --cc "$compiler" "$@"
}

library_is_checked() {
    kernel check --check-library
}

every_type_works() {
    for compiler in 'clang -fsanitize=address,undefined -fno-sanitize-recover=all' gcc; do
        exits 0 on_model run "$compiler" "$here/every_type.cee" "$here/model.cee"
        is "$stdout" "[info] raw has 2 references
[debug] 100%s%n
[warn] cut
[error] 00ab
[info] 00ab$(printf '%0251d' 0)"
    done
}

locks_hold_under_contention() {
    kernel build --kernel-model --emit c -o out "$here/contention.cee" "$here/model.cee"
    clang -std=c11 -O1 -fsanitize=thread -c out/*.c
    clang -fsanitize=thread ./*.o -o protected
    exits 0 timeout 120 ./protected
    is "$stdout" '[info] every count is right'
    is "$stderr" ''
    # The model does not order its threads so much that a race would be hidden.
    clang -std=c11 -O1 -fsanitize=thread -DRACE -c out/main.c
    clang -fsanitize=thread ./*.o -o racy
    exits 66 env -u UBSAN_OPTIONS TSAN_OPTIONS=halt_on_error=1:symbolize=0 ./racy
    has "$stderr" 'data race'
}

guards_end_in_any_order() {
    exits 0 on_model run gcc "$here/masking.cee"
}

model_stops_each_misuse() {
    on_model build gcc -o misuse "$here/misuse.cee"
    exits 0 env MISUSE=none ./misuse
    is "$stderr" ''
    lent_line=$(grep -n 'Lent again' "$here/misuse.cee" | cut -d : -f 1)
    while read -r misuse message; do
        exits 134 env MISUSE="$misuse" ./misuse
        has "$stderr" "$message"
    done <<END
spin-mutex     kernel model: mutex_lock sleeps under a spin lock
spin-sleep     kernel model: thread_sleep_ns sleeps under a spin lock
preempt-sleep  kernel model: synchronize_quiesce sleeps with preemption disabled
irq-sleep      kernel model: synchronize_quiesce sleeps with interrupts masked
spin-unlock    kernel model: 'the spin lock' is unlocked by a thread that does not hold it
mutex-unlock   kernel model: 'the mutex' is unlocked by a thread that does not hold it
spin-twice     kernel model: 'the spin lock' is locked again by its holder
mutex-twice    kernel model: 'the mutex' is locked again by its holder
mutex-zeros    kernel model: a mutex is used that was not initialised
spin-kept      kernel model: the program ends in an atomic context
preempt-enable kernel model: preempt_enable has no preempt_disable to undo
irq-restore    kernel model: interrupts are restored twice
leak           kernel model: 1 block is leaked
cache-leak     kernel model: 1 block is leaked
cache-busy     kernel model: the cache 'the cache' is destroyed with objects in use
panic-line     kernel panic: 50%d
panic-format   kernel panic: code 7
panic-text     kernel panic: ceesafe panic: 100%s gone at $here/misuse.cee:
lent-twice     kernel panic: ceesafe panic: unwrapped null at $here/misuse.cee:$lent_line:
END
}

only_literals_become_names() {
    printf '%s\n' 'fn nameFromAnotherFile() -> *CChar {' "$(seq 200 | sed 's/.*/assert(c"padding".length() != 1&);/')" \
        'return "elsewhere\0".ptr as *CChar; }' >large.cee
    printf '%s\n' spin constant mutex unnamed unnamed unnamed >wanted
    for name in literal c-text constant first second static tail elsewhere unnamed unnamed unnamed unnamed unnamed; do
        printf '%s\n' "$name" "$name" "$name" "$name" >>wanted
    done
    for mode in --verify --split; do
        for compiler in 'clang -fsanitize=address,undefined -fno-sanitize-recover=all' gcc; do
            exits 0 on_model run "$compiler" "$mode" "$here/names.cee" large.cee "$here/names.c"
            diff wanted "$stdout"
        done
    done
}

# unloads HOW STARTED UNLOADED
unloads() {
    exits 0 ./loader "$1"
    is "$stdout" "started: $2
$3"
}

# The C is made as the kernel's own build makes it, without `--module`.
a_module_gives_its_caches_back() {
    both='small unnamed (2 blocks)'
    for mode in --verify --split; do
        kernel build "$mode" --emit c -o "c$mode" "$here/unloading.cee"
        set -- -std=c11 -O2 "-Ic$mode" "-I$root/include/cosmoos"
        gcc "$@" -rdynamic -o loader "$here/loader.c" -ldl
        # shellcheck disable=SC2086 # The flags are separate words.
        gcc "$@" $warnings -shared -fPIC -DCOSMO_MODULE_BUILD=1 -o m.so "c$mode"/*.c
        unloads clean "$both" 'unloaded: (0 blocks)'
        unloads failing '(0 blocks)' 'unloaded: (0 blocks)'
        unloads late "$both" 'unloaded: (0 blocks)'
        unloads leaking "$both" 'still usable
unloaded: small unnamed (4 blocks)'
    done
    # Built into the kernel, or run on the model, the same code is never unloaded.
    # shellcheck disable=SC2086
    gcc "$@" $warnings -shared -fPIC -o m.so "c$mode"/*.c
    unloads clean "$both" "still usable
unloaded: $both"
    kernel build --arch aarch64 --module m --emit obj --cflag -Werror -o m.ko "$here/unloading.cee"
    "$CEESAFEC" verify --allow status_to_give --max-frame 2048 --max-stack 16384 m.ko
}

# includes FILE HEADER...: all that it includes between quotes.
includes() {
    sed -n 's/^#include "\(.*\)"/\1/p' "$1" | tr '\n' ' ' >included
    shift
    is included "${*:+$* }"
}

includes_only_what_is_used() {
    echo '@export fn twice(n: u32) -> u32 => n * 2;' >pure.cee
    kernel build --emit c -o pure pure.cee
    "$CEESAFEC" build --profile freestanding --emit c -o plain pure.cee
    diff -r pure plain

    cat >mixed.cee <<'END'
@header("kernel/log.h") extern "C" { }
@repr(C) struct job { link: list_node; }
@export fn note() { KernelLog.write(LogLevel.Info, "note"); let boxed = Box.createIn(KernelHeap {}, 1); }
fn unused() { Quiesce.synchronize(); }
END
    kernel build --emit c --exports-header job.h -o mixed mixed.cee
    includes mixed/main.c ceesafe/rt.h kernel/log.h kernel/kmalloc.h kernel/list.h job.h
    includes mixed/job.h kernel/log.h kernel/list.h
    kernel build --emit obj -o objects/mixed.o mixed.cee
    holds_output objects ceesafe/embed.h ceesafe/foreign.h ceesafe/rt.h ceesafe_exports.h mixed.o mixed.su
    nm -u objects/mixed.o | awk '$2 !~ /^mem|^_GLOBAL|^ceesafe_panic/ { printf "%s ", $2 }' >undefined
    is undefined 'kfree klog kmalloc '
}

# An inline function and a macro are imported from headers that the program neither names nor uses otherwise.
imports_reach_the_library_headers() {
    mkdir -p tree/kernel
    echo 'static inline int readers(void) { return 3; }' >tree/kernel/quiesce.h
    echo '#define ZEROED 8' >tree/kernel/kmalloc.h
    : >tree/own.h
    echo 'extern "C" { fn readers() -> i32; }' >inline.cee
    printf '/// Safety: it has no effect.\n@export unsafe fn count() -> i32 => readers();\n' >>inline.cee
    echo '@header("own.h") extern "C" { const ZEROED: u32 = 8; }' >macro.cee
    for name in inline macro; do
        kernel build --emit c -o "$name" "$name.cee"
        cc -std=c11 -Wall -Werror -Itree -c "$name/main.c" -o "$name.o"
        nm -u "$name.o" >undefined
        lacks undefined readers
    done
}

# The kernel's own sources declare and define what the library binds.
programs_may_take_the_same_names() {
    cat >own.cee <<'END'
@header("kernel/kmalloc.h", "kernel/list.h", "kernel/mutex.h")
extern "C" {
    struct list_node { prev: *mut list_node; }
    fn kmalloc(size: usize, flags: u32) -> *mut void;
    @cname("kfree") fn giveBack(block: *mut void);
    fn kzalloc(size: usize) -> *mut void;
    fn mutex_trylock(lock: *mut mutex) -> bool;
}
@repr(C) struct waitqueue { waiters: u32; }
struct List { length: u32; }
fn waitEvent(list: List) -> u32 => list.length;
@export("kobject_peek") fn peek(object: *kobject) -> bool => object.isNull();
/// Safety: each block is freed once.
fn main() {
    let boxed = Box.createIn(KernelHeap {}, 1)!;
    unsafe { giveBack(kmalloc(1, 0)); kfree(kzalloc(1)); }
    assert(waitEvent(List { length: 2 }) == 2);
}
END
    on_model run gcc own.cee

    cat >defines.cee <<'END'
@repr(C) struct mutex { word: u32; }
/// Safety: `lock` is valid.
@export unsafe fn mutex_lock(lock: *mut mutex) { Ptr.toBorrowMut(lock).word = 1; }
@export fn arch_cpu_id() -> u64 => 0;
END
    kernel build --emit obj --cflag -Werror -o defines.o defines.cee
}

write_modules() {
    entry_points='@export fn m_module_shutdown() { } @export fn m_module_init() -> i32 { use(); return 0; }'
    while read -r name declarations; do
        echo "$entry_points $declarations" >"$name.cee"
    done <<'END'
spinlock_t   static L: SpinLock<u8> = SpinLock<u8>.constant("l\0".ptr as *CChar, 0); fn use() { L.lock(); }
mutex        fn use() { let lock = Mutex<u8>.create(c"l".ptr(), 0); }
kobject      fn use() { let size = layoutOf<kobject>().size; assert(size != 0); }
quiesce_head fn use() { let value = Deferred<u8>.create(0); }
waitqueue    @header("kernel/wait.h") extern "C" { struct waitqueue; } @repr(C) struct s { q: waitqueue; } fn use() { }
inline       fn use() { let guard = PreemptGuard.enter(); }
END
    cat >public.cee <<END
$entry_points
static CACHE: ObjectCache<u8> = ObjectCache<u8>.constant();
/// Safety: the caller's lock and list are valid.
@export unsafe fn borrowed(lock: *mut mutex, head: *mut list_node) { mutex_lock(lock); List.init(head); }
fn use() { KernelLog.write(LogLevel.Info, "up"); let a = Box.createIn(KernelHeap {}, 1); let b = CACHE.alloc(1); }
END
}

module() {
    kernel build --arch x86_64 --module m --emit obj -o m.ko "$@"
}

private_layouts_need_the_tree() {
    write_modules
    for type in spinlock_t mutex kobject quiesce_head waitqueue; do
        exits 2 module "$type.cee"
        has "$stderr" "$type', which only the kernel's own headers know; name its source tree with '--kernel-src DIR'"
        has "$stderr" "$type.cee:1:"
        exits 2 kernel build --emit obj -o m.ko "$type.cee"
        has "$stderr" "$type.cee:1:"
        has "$stderr" "$type', which only the kernel's own headers know"
    done
    exits 2 module inline.cee
    has "$stderr" 'give --kernel-src'
    printf '#include <kernel/mutex.h>\nstruct mutex in_c;\n' >own.c
    exits 2 module public.cee own.c
    exits 2 kernel build --emit obj -o m.ko public.cee own.c
    [ ! -e m.ko ] || fail 'a refused module was written'
    module public.cee
}

the_tree_gives_the_layouts() {
    write_modules
    tree='a tree'
    mkdir -p "$tree/kernel/include/kernel" "$tree/out/cee/kernel/include/kernel"
    echo 'typedef struct { char bytes[1000]; } spinlock_t;' >"$tree/out/cee/kernel/include/kernel/types.h"
    printf '#include <kernel/types.h>\n#define SPINLOCK_INIT(name) {{1}}\n' >"$tree/kernel/include/kernel/spinlock.h"
    echo '_Noreturn void panic(const char *format, ...);' >"$tree/kernel/include/kernel/panic.h"
    module --kernel-src "$tree" spinlock_t.cee
    size=$(nm -S -t d m.ko | awk '$4 == "ceeS_L" { print $2 + 0 }')
    [ "$size" -eq 1016 ] || fail "the lock has $size bytes"
    # A header that the tree lacks does not come from the bundled ones.
    exits 2 module --kernel-src "$tree" inline.cee
    has "$stderr" 'kernel/percpu.h'
}

refuses() {
    message=$1
    shift
    exits 2 "$@" empty.cee
    has "$stderr" "$message"
}

options_must_agree() {
    echo 'fn main() { }' >empty.cee
    refuses "'--kernel-model' needs '--kernel cosmoos'" "$CEESAFEC" run --kernel-model
    refuses "'--kernel-src' needs '--kernel cosmoos'" "$CEESAFEC" build --kernel-src .
    refuses "'.' has no kernel/include/kernel" kernel build --emit obj --kernel-src .
    refuses "which '--emit c' does not run" kernel build --emit c --kernel-src .
    refuses "cannot go with '--kernel-src'" kernel build --kernel-model --kernel-src .
    refuses "cannot go with '--module'" kernel build --emit obj --kernel-model --arch x86_64 --module m
    refuses "cannot go with '--arch'" kernel build --emit obj --kernel-model --arch x86_64
    refuses "cannot go with '--interp'" kernel run --kernel-model --interp
    kernel check --kernel-model empty.cee
    exits 1 kernel check empty.cee
    has "$stderr" N0293
}

run_tests library_is_checked every_type_works locks_hold_under_contention model_stops_each_misuse \
    includes_only_what_is_used programs_may_take_the_same_names private_layouts_need_the_tree \
    the_tree_gives_the_layouts options_must_agree imports_reach_the_library_headers only_literals_become_names \
    a_module_gives_its_caches_back guards_end_in_any_order
