#!/bin/sh
# `ceesafec verify` on objects from gcc and clang, for x86-64 and AArch64.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
unset OBJDUMP

here=$root/tests/tools/verify
kernel_flags='-O2 -ffreestanding -mgeneral-regs-only -fno-pic -fno-pie -fno-common -fno-stack-protector
    -fno-asynchronous-unwind-tables -fno-unwind-tables'

# choose TOOLCHAIN: sets $cc, $arch, and the flags and the objdump that go with them.
choose() {
    echo "with $1"
    arch=${1#*-}
    case $1 in
    gcc-*) cc=$arch-linux-gnu-gcc OBJDUMP=$arch-linux-gnu-objdump ;;
    clang-*) cc="clang --target=$arch-linux-gnu" OBJDUMP=llvm-objdump ;;
    esac
    export OBJDUMP
    if [ "$arch" = x86_64 ]; then arch_flags=-mno-red-zone; else arch_flags=''; fi
}

with_each_toolchain() {
    for toolchain in gcc-x86_64 clang-x86_64 gcc-aarch64 clang-aarch64; do
        choose "$toolchain"
        "$@"
    done
}

# compile FILE FLAG...: gives ./m.o and ./m.su.
compile() {
    rm -f m.su
    # shellcheck disable=SC2086 # The flags are separate words.
    $cc $kernel_flags $arch_flags -fstack-usage -c -o m.o "$@"
}

# verdict STATUS OPTION...: verifies ./m.o, and leaves the JSON in "$stdout".
verdict() {
    status=$1
    shift
    exits "$status" "$CEESAFEC_SANITIZED" verify --diagnostics-format json "$@" m.o
    is "$stderr" ''
}

holds() {
    jq -e "$1" "$stdout" >/dev/null || fail "$(cat "$stdout")" "not so: $1"
}

accepts() {
    verdict 0 --kernel cosmoos --max-frame 2048 --max-stack 16384 --allow use "$@"
}

# rejects CHECK SUBJECT WORDS OPTION...: one of the failures is this one.
rejects() {
    wanted=".check == \"$1\" and (.subject // \"\" | test(\"^($2)$\")) and (.message | contains(\"$3\"))"
    shift 3
    verdict 1 --kernel cosmoos --max-frame 2048 --max-stack 16384 --allow use "$@"
    holds "any(.failures[]; $wanted) and (.passed | not)"
}

# module.c is a module that has the near twin of each fault, and a macro that turns it into the fault.
module_faults() {
    compile "$here/module.c"
    accepts
    holds '[.checks[]] | unique == ["passed"]'
    compile "$here/module.c" -fcommon
    rejects symbols tentative COMMON
    compile "$here/module.c" -fasynchronous-unwind-tables
    rejects sections .eh_frame 'unwind tables'
    compile "$here/module.c" -fPIC
    rejects relocations tentative GOT
    compile "$here/module.c" -DSTORAGE=_Thread_local
    rejects symbols counter TLS
    holds 'any(.failures[]; .subject == ".tbss")'
    compile "$here/module.c" '-DSTARTUP=__attribute__((constructor))'
    rejects sections .init_array constructors
    compile "$here/module.c" -DCALLEE=unexported
    rejects symbols unexported undefined
    accepts --allow unexported
    compile "$here/module.c" -DFRAME=4096
    rejects frame wide 'over the limit of 2048'
    holds '.checks.stack == "passed"'
    compile "$here/module.c" -DLINK=1940
    rejects stack link9 'over the limit of 16384'
    holds '.checks.frame == "passed" and .stack.bytes > 17408 and (.stack.chain | length) == 9'
    compile "$here/module.c" -DABI=10
    rejects metadata .cosmo.module 'ABI version 10'

    echo 'double half(double x) { return x / 2; } long twin(long x) { return x / 2; }' >float.c
    $cc -O2 -c -o m.o float.c
    rejects registers half floating-point
    holds '[.failures[] | select(.check == "registers")] | length == 1'
}

each_fault_of_a_module_is_rejected() {
    with_each_toolchain module_faults
}

metadata_is_checked_field_by_field() {
    choose clang-aarch64
    while IFS='|' read -r flag words; do
        compile "$here/module.c" -w "$flag"
        if [ -n "$words" ]; then rejects metadata .cosmo.module "$words"; else accepts; fi
    done <<'END'
-DMAGIC="COSMOMOd"|magic
-DNAME=""|has a name
-DNAME="a.b"|has a name
-DNAME="0123456789012345678901234567890"|
-DNAME="01234567890123456789012345678901"|has a name
-DVERSION="0123456789012345"|has a version
-DDEPENDENCIES="a,b,c,d,e,f,g,h"|
-DDEPENDENCIES="a,b,c,d,e,f,g,h,i"|dependencies
-DDEPENDENCIES="a,"|dependencies
-DINIT=0|no init
-DSHUTDOWN=&tentative|no shutdown
-DRESERVED=0,0,0,1|reserved
-DWORDS=5|240 bytes
-DACCESS=|read-only
END
}

# assemble LINE...
assemble() {
    printf '%s\n' "$@" >m.s
    $cc -c -o m.o m.s
}

# refuses_assembly CHECK WORDS LINE...
refuses_assembly() {
    check=$1 words=$2
    shift 2
    assemble "$@"
    verdict 1 --kernel cosmoos
    holds "any(.failures[]; .check == \"$check\" and (.message | contains(\"$words\")))"
}

loader_rules_hold_at_their_limits() {
    choose clang-x86_64
    sections=$(seq 29 | sed 's/.*/.section .s&,"a"; .byte 1/')
    assemble 'f: ret' "$sections" '.section .ksymtab,"a"; .balign 4096; .quad f, f' '.bss; .zero 1 << 30'
    verdict 0 --kernel cosmoos
    refuses_assembly loader 'than the 32' 'f: ret' "$sections" '.data; .byte 1' '.bss; .zero 1' '.section .x,"a"; .byte 1'
    verdict 0
    refuses_assembly loader 'writable and executable' '.section .x,"awx"; f: ret'
    refuses_assembly loader 'has no contents' '.section .x,"ax",@nobits; f: .zero 4'
    refuses_assembly loader alignment '.data; .balign 8192; f: .byte 1'
    refuses_assembly loader '1 GiB' '.bss; f: .zero (1 << 30) + 1'
    refuses_assembly loader '2 GiB' '.data; f: .byte 1' '.bss; .zero 1 << 30' '.section .x,"aw",@nobits; .zero 1 << 30'
    refuses_assembly loader 'entries of 16' '.section .ksymtab,"a"; .balign 8; f: .quad 0'
    refuses_assembly loader 'multiple of 8' 'f: ret' '.section .ksymtab,"a"; .quad 0, 0'
    refuses_assembly loader 'neither PROGBITS' '.section .note.x,"a",@note; f: .long 0, 0, 0'
    refuses_assembly relocations 'type 24' '.data; .quad memcpy - .'
    choose clang-aarch64
    assemble '.data; .quad memcpy - .'
    verdict 0 --kernel cosmoos
    refuses_assembly relocations MOVW 'movz x0, #:abs_g0:memcpy'
}

# GNU's objdump writes the target of the first branch as `d0 <d8>`.
registers_are_told_from_names_and_addresses() {
    for family in gcc clang; do
        choose "$family-aarch64"
        assemble 'b 1f' '.rept 51; nop; .endr' '"d8": 1: tbz w0, 1, 1b' 'mrs x0, s3_0_c15_c2_0' 'dmb sy'
        verdict 0
        for instruction in 'ldr q0, [x0]' 'ld1 {v0.16b}, [x0]' 'str b1, [x0]' 'umov w0, v1.s[1]' 'mrs x0, fpcr'; do
            refuses_assembly registers floating-point "$instruction"
        done
        choose "$family-x86_64"
        assemble 'xmm0: mov %fs:0, %rax' 'rep stosb' 'mfence' 'jmp xmm0'
        verdict 0
        for instruction in 'fldl (%rax)' 'vpxor %ymm0, %ymm0, %ymm0' 'movq %mm0, %rax' 'kmovw %k1, %eax' vzeroupper; do
            refuses_assembly registers floating-point "$instruction"
        done
        refuses_assembly registers 'no instruction at .text+0x1' 'ret' '.byte 6' 'ret'
    done
}

# The object is run on a painted stack, and must not touch more of it than its bound.
bound_covers_run() {
    $arch-linux-gnu-gcc -O1 -c -o painter.o "$here/painter.c"
    for shape in LEAF ARGUMENTS REALIGNED COLD TAIL SWITCH LARGE; do
        compile "$here/shapes.c" "-D$shape" "$@"
        verdict 0 --max-stack 100000 --allow rare
        $arch-linux-gnu-gcc -static -o painter painter.o m.o
        if [ "$arch" = "$(uname -m)" ]; then used=$(./painter); else used=$("qemu-$arch" ./painter); fi
        holds "$used >= 90 and .stack.bytes >= $used and .stack.bytes <= $used + 600"
    done
}

the_bound_covers_what_a_run_uses() {
    with_each_toolchain bound_covers_run
}

red_zone_users() {
    jq -r '[.failures[] | select(.check == "red-zone").subject] | sort | join(" ")' "$stdout" >users
    is users "$*"
}

the_red_zone_is_refused() {
    for family in gcc clang; do
        choose "$family-x86_64"
        for level in -O0 -O2 '-O2 -fno-omit-frame-pointer' -Os; do
            # shellcheck disable=SC2086 # The flags are separate words.
            compile "$here/leaves.c" $level
            accepts
            # shellcheck disable=SC2086
            compile "$here/leaves.c" $level -mred-zone
            rm m.su # The check needs neither figures nor a limit.
            verdict 1 --allow use
            red_zone_users indexed larger_than_the_zone scalar walked
        done
    done
}

# in_function LINE...: assembles them as the body of `f`.
in_function() {
    assemble '.globl f' 'f:' "$@"
}

the_red_zone_is_told_from_what_resembles_it() {
    frame='push %rbp; mov %rsp, %rbp; sub $16, %rsp'
    for family in gcc clang; do
        choose "$family-x86_64"
        while IFS='|' read -r expected code; do
            in_function "$code"
            verdict "$expected"
            [ "$expected" -eq 0 ] || red_zone_users f
        done <<END
1|movb \$1, -1(%rsp); ret
0|movb \$1, (%rsp); ret
1|call memcpy; push -16(%rsp); pop %rax; ret
1|$frame; movb \$1, -17(%rbp); leave; ret
0|$frame; movb \$1, -16(%rbp); leave; ret
1|$frame; add \$16, %rsp; mov -8(%rbp), %rax; pop %rbp; ret
0|$frame; 1: leave; ret; movb \$1, -16(%rbp); jmp 1b
0|$frame; mov %rdi, %rbp; movb \$1, -17(%rbp); add \$16, %rsp; pop %rbp; ret
1|lock addl \$1, -4(%rsp); ret
0|lock addl \$0, -4(%rsp); ret
END
    done
}

# These are the instructions that clang gives a function under -fsanitize=kcfi.
kcfi_preambles_are_no_functions() {
    for family in gcc clang; do
        printf 'm.c:1:f\t8\tstatic\nm.c:2:g\t8\tstatic\n' >m.su
        choose "$family-x86_64"
        typed='.type __cfi_N, @function; __cfi_N: .rept 11; nop; .endr; mov $0x56e5b5a5, %eax; .size __cfi_N, 16
            .type N, @function; N: ret; .size N, 1'
        assemble "$(echo "$typed" | sed s/N/f/g)" '.balign 16' "$(echo "$typed" | sed s/N/g/g)"
        accepts
        assemble "$(echo "$typed" | sed s/N/f/g)" "$(echo "$typed" | sed 's/N/g/g; s/nop/push %rax/')"
        rejects stack '' "no figure for '__cfi_g'"
        choose "$family-aarch64"
        typed='.word 0xd63f0000; .type N, @function; N: ret; .size N, 4' # As an instruction, the hash is `blr x0`.
        assemble "$(echo "$typed" | sed s/N/f/g)" "$(echo "$typed" | sed s/N/g/g)"
        accepts
    done
}

# After `ld -r`, the weak function's code is still there, without a symbol, right after the function that it calls.
overridden_weak_function() {
    echo 'void use(void *); void first(void) { use(0); }
        __attribute__((weak)) int hook(void) { first(); return 1; }' >weak.c
    echo 'int hook(void) { return 2; }' >strong.c
    for name in weak strong; do
        compile "$name.c" -O0
        mv m.o "$name.o"
        mv m.su "$name.su"
    done
    cat weak.su strong.su >m.su
    for order in 'weak.o strong.o' 'strong.o weak.o'; do
        # shellcheck disable=SC2086 # Two files.
        ld.lld -r -o m.o $order
        accepts
    done
}

an_overridden_weak_function_is_no_part_of_its_neighbour() {
    with_each_toolchain overridden_weak_function
}

unbounded_shapes() {
    for level in '-O0' '-O2' '-O0 -fPIE' '-Os -fPIE -ffunction-sections'; do
        # shellcheck disable=SC2086 # The flags are separate words.
        compile "$here/unbounded.c" $level
        verdict 1 --max-stack 16384 --allow use --allow _GLOBAL_OFFSET_TABLE_
        holds '[.failures[].subject | sub("p[io]ng"; "cycle")] | sort ==
            ["by_pointer", "by_table", "by_tail", "cycle", "recursive", "switch_then_pointer", "switch_then_sum",
            "variable"]'
        holds '.stack.bytes == null and .frame.bytes == null and .stack.external == ["use"]'
    done
    rejects frame variable 'dynamic frame'
}

what_has_no_bound_is_named() {
    with_each_toolchain unbounded_shapes
}

retpolines_are_indirect_calls() {
    echo 'int f(int (*p)(void)) { return p() + 1; } int twin(void) { return 1; }' >m.c
    for flags in 'gcc -mindirect-branch=thunk -mfunction-return=thunk' 'gcc -mindirect-branch=thunk-inline' \
        'gcc -mindirect-branch=thunk-extern -mfunction-return=thunk-extern' 'clang -mretpoline'; do
        choose "${flags%% *}-x86_64"
        # shellcheck disable=SC2086 # The flags are separate words.
        compile m.c -fcf-protection=none ${flags#* }
        rejects stack f unbounded
        holds '[.stack.unbounded[].function] == ["f"] and .stack.external == []'
    done
}

limits_are_exact() {
    choose gcc-x86_64
    compile "$here/module.c"
    accepts
    frame=$(jq .frame.bytes "$stdout") stack=$(jq .stack.bytes "$stdout")
    [ "$frame" -eq "$(cut -f 2 m.su | sort -n | tail -n 1)" ]
    [ "$stack" -eq "$(awk '/:link/ { sum += $2 } END { print sum }' m.su)" ]
    accepts --max-frame "$frame" --max-stack "$stack"
    rejects frame wide over --max-frame $((frame - 1))
    rejects stack link9 over --max-stack $((stack - 1))
}

stale_figures() {
    compile "$here/module.c"
    mv m.su good.su
    rejects stack '' 'cannot read'
    verdict 0 --allow use
    holds '.checks.stack == "skipped" and .stack == null'
    grep -v link3 good.su >m.su
    rejects stack '' "no figure for 'link3'"
    { cat good.su && printf 'm.c:1:gone\t8\tstatic\n'; } >m.su
    rejects frame '' "no function 'gone'"
    { echo nonsense && cat good.su; } >m.su
    rejects frame '' 'line 1'
    for size in 100 2000; do
        compile "$here/module.c" -DFRAME=$size
        cp good.su m.su
        rejects frame '' "stale: it gives 'wide'"
    done
    echo 'void use(void *); void grown(unsigned long n) { use(__builtin_alloca(n)); }' >m.c
    compile m.c
    for kind in static dynamic,bounded; do
        printf 'm.c:1:grown\t32\t%s\n' "$kind" >m.su
        rejects frame grown 'dynamic frame'
        rejects stack grown 'dynamic frame'
    done
}

missing_or_stale_figures_fail() {
    with_each_toolchain stale_figures
}

a_check_that_cannot_run_fails() {
    choose gcc-aarch64
    compile "$here/module.c"
    rejects registers '' 'cannot run' --objdump ./missing
    holds '.checks.frame == "failed" and .checks.stack == "failed"'
    rejects registers '' failed --objdump false
    rejects registers '' "lacks section '.text'" --objdump true
    printf '#!/bin/sh\n%s "$@" | sed 20d\n' "$OBJDUMP" >lossy
    rejects registers '' 'no instruction' --objdump 'sh lossy'
    unset OBJDUMP
    accepts
}

# The C file's static function has the name of one in the other, and a larger frame.
built_object() {
    for unit in 100 900; do
        echo "void use(void *); __attribute__((noinline)) static void same(void) { char a[$unit]; use(a); }
            void c$unit(void) { same(); use(0); }" >"c$unit.c"
    done
    # shellcheck disable=SC2046,SC2086 # A pair of words for each flag.
    set -- build --profile freestanding --emit obj --cc "$cc" --ld ld.lld $(printf ' --cflag %s' $kernel_flags)
    echo '@export fn pick(at: usize) -> u8 { let bytes: [u8; 2] = [1, 2]; return bytes[at]; }' >m.cee
    "$CEESAFEC_SANITIZED" "$@" -o other.ko m.cee
    "$CEESAFEC" "$@" -o m.o m.cee c100.c c900.c
    lacks m.su "$TMPDIR"
    head -c 88 /dev/zero >>m.o # Where a signature goes.
    accepts
    holds '.frame.bytes >= 900 and .stack.chain[1].function == "same" and (.stack.external | sort) == ["ceesafe_panic", "use"]'
    cp other.su m.su
    rejects stack '' 'written for other code'
}

build_writes_figures_that_fit_only_its_object() {
    with_each_toolchain built_object
}

# Nothing here asks for -mno-red-zone or -mno-outline-atomics, and each is an error for the other architecture.
default_flags() {
    cat >m.cee <<'END'
static COUNT: AtomicU32 = AtomicU32.constant(0);
@export fn count() -> u32 => COUNT.fetchAdd(1);
@export fn pick(at: u8, from: u8) -> u8 {
    var bytes: [u8; 8] = [0; 8];
    bytes[at as usize & 7] = 1;
    return bytes[from as usize & 7];
}
END
    set -- build --profile freestanding --emit obj --ld ld.lld --cc "${cc%% *}" \
        --cflag -mgeneral-regs-only --cflag -Werror
    [ "$cc" = "${cc%% *}" ] || set -- "$@" --cflag "${cc#* }"
    "$CEESAFEC_SANITIZED" "$@" -o m.o m.cee
    verdict 0
    printf '%s\n' 'CEE_SOURCES = m.cee' 'include ceesafe.mk' >Makefile
    make -B -I "$root/tools" CEESAFEC="'$CEESAFEC'" CC="$cc" CFLAGS="$(echo "$kernel_flags" | xargs) -Werror" \
        build/cee/m.o
    "$CEESAFEC_SANITIZED" verify build/cee/m.o
    if [ "$arch" = x86_64 ]; then
        "$CEESAFEC" "$@" --cflag -mred-zone -o m.o m.cee
        verdict 1
        holds '.checks["red-zone"] == "failed"'
    else
        "$CEESAFEC" "$@" --cflag -moutline-atomics -o m.o m.cee
        rejects symbols '__aarch64_ldadd.*' undefined
    fi
}

freestanding_code_is_fit_by_default() {
    with_each_toolchain default_flags
}

an_export_list_replaces_the_assumed_one() {
    choose gcc-x86_64
    compile "$here/module.c" -DCALLEE=kfree
    accepts
    printf '# The heap.\n\n kmalloc # Allocates.\r\n' >exports
    rejects symbols kfree undefined --exports exports
    printf kfree >>exports
    accepts --exports exports
    compile "$here/module.c" -DCALLEE=ceesafe_panic
    rejects symbols ceesafe_panic undefined
    echo 'two words' >exports
    exits 2 "$CEESAFEC_SANITIZED" verify --exports exports m.o
    has "$stderr" exports:1:
}

the_table_and_the_usage() {
    choose gcc-x86_64
    compile "$here/module.c"
    exits 0 "$CEESAFEC_SANITIZED" verify --allow use --max-stack 16384 m.o
    has "$stdout" 'm.o: passed'
    has "$stdout" 'module demo, version 1.0'
    has "$stdout" ') > link8 ('
    has "$stdout" 'not counted: use'
    assemble "$(printf 'call "a\033b"')"
    exits 1 "$CEESAFEC_SANITIZED" verify m.o
    has "$stdout" 'symbols      FAIL'
    lacks "$stdout" "$(printf '\033')"
    verdict 1
    holds '.undefined == ["a\u001bb"]'
    for arguments in '' 'm.o m.o' missing.o '--max-frame 0 m.o' '--max-stack 4k m.o' '--kernel linux m.o'; do
        # shellcheck disable=SC2086 # Separate words.
        exits 2 "$CEESAFEC_SANITIZED" verify $arguments
    done
}

truncated_objects_get_an_error() {
    choose clang-aarch64
    compile "$here/module.c"
    mv m.o whole.o
    size=$(wc -c <whole.o)
    for length in 0 3 4 63 $(seq 64 251 "$size" | sed '$d') $((size - 1)); do
        head -c "$length" whole.o >m.o
        exits 1 "$CEESAFEC_SANITIZED" verify m.o
        grep -q -E 'format +FAIL +(truncated|not an ELF file)' "$stdout" || fail "$(cat "$stdout")"
    done
    cp "$CEESAFEC" m.o
    rejects format '' 'not a relocatable object'
}

corrupt_objects() {
    compile "$here/shapes.c" -DSWITCH
    mv m.o whole.o
    for offset in $(seq 5 197 $(($(wc -c <whole.o) - 1))); do
        cp whole.o m.o
        printf '\377' | dd of=m.o bs=1 seek="$offset" conv=notrunc 2>/dev/null
        "$CEESAFEC_SANITIZED" verify --kernel cosmoos --max-stack 16384 m.o >"$stdout" 2>"$stderr" || :
        grep -q -E '^m.o: (passed|failed)$' "$stdout" || fail "$(cat "$stderr")" "no verdict at offset $offset"
        lacks "$stderr" Sanitizer
    done
}

corrupt_objects_get_a_verdict() {
    for toolchain in gcc-x86_64 gcc-aarch64; do
        choose "$toolchain"
        corrupt_objects
    done
}

run_tests each_fault_of_a_module_is_rejected metadata_is_checked_field_by_field loader_rules_hold_at_their_limits \
    registers_are_told_from_names_and_addresses the_bound_covers_what_a_run_uses what_has_no_bound_is_named \
    retpolines_are_indirect_calls limits_are_exact missing_or_stale_figures_fail a_check_that_cannot_run_fails \
    build_writes_figures_that_fit_only_its_object an_export_list_replaces_the_assumed_one the_table_and_the_usage \
    truncated_objects_get_an_error corrupt_objects_get_a_verdict the_red_zone_is_refused \
    the_red_zone_is_told_from_what_resembles_it kcfi_preambles_are_no_functions \
    an_overridden_weak_function_is_no_part_of_its_neighbour freestanding_code_is_fit_by_default
