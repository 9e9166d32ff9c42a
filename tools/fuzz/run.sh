#!/bin/sh
# `run.sh PROGRAM FOLDER SECONDS` runs the fuzz target PROGRAM, whose name is NAME_target. Its seeds and dictionary are
# made anew in FOLDER, where the corpus grows from run to run and where the input of a finding is left.
set -eu

program=$1
name=$(basename "$program" _target)
folder=$2/$name
seeds=$folder/seeds
max_bytes=6000

# One error in a case keeps the rest of it from the later passes, so each also comes without its refused lines.
seed_with_cases() {
    find tests/cases docs/examples -name '*.cee' -size "-${max_bytes}c" | while read -r source; do
        seed=$seeds/$(printf %s "$source" | tr / -)
        sed -E '/^ *\/\/ (profile|option):/!s,(^| +)// .*,,' "$source" >"$seed"
        sed -E -e '/\/\/ error\[/d' -e '/^ *\/\/ (profile|option):/!s,(^| +)// .*,,' "$source" >"$seed.accepted"
    done
    {
        sed -n 's/^ *X([A-Z_]*, \("[^" ]*"\)).*/\1/p' src/syntax/token.h
        find lib/core lib/std -name '*.cee' -exec sed -n -E 's/^ *public (unsafe )?(fn|struct|enum|interface) ([A-Za-z0-9]+).*/"\3"/p' {} +
        find tests/cases -name '*.cee' -exec sed -n -E 's/^ *(@[A-Za-z]+).*/"\1"/p' {} +
        printf '"%s"\n' u8 i8 u16 i32 u64 i64 usize f32 f64 bool void 0 255 2147483648 18446744073709551615 'region r'
    } | sort -u >"$folder/dictionary"
}

# Comments are what the formatter must not lose, so its seeds keep them.
seed_format() {
    seed_with_cases
    cp tests/tools/tooling/untidy.txt "$seeds"
    find lib -name '*.cee' -size "-${max_bytes}c" -exec cp {} "$seeds" \;
    printf '"%s"\n' '\x0a' '\x0d\x0a' '// c\x0a' '/// d\x0a\x0a' '/* c */' '/*\x0a*/' >>"$folder/dictionary"
}

# add_object NAME COMPILER OBJDUMP SOURCE FLAG...
add_object() {
    seed=$seeds/$1 objdump=$3 cc=$2
    shift 3
    $cc -O2 -w -ffreestanding -fno-pic -fno-asynchronous-unwind-tables -fstack-usage -c -o "$folder/m.o" "$@"
    { cat "$folder/m.su" && printf '\0' && $objdump -d -z --no-show-raw-insn "$folder/m.o" && printf '\0' && cat "$folder/m.o"; } >"$seed"
}

seed_object() {
    max_bytes=32768
    for arch in x86_64 aarch64; do
        for source in module.c unbounded.c 'shapes.c -DSWITCH' 'shapes.c -DREALIGNED' 'shapes.c -DCOLD'; do
            # shellcheck disable=SC2086 # A source and its flags.
            set -- tests/tools/verify/$source
            add_object "$source-gcc-$arch" "$arch-linux-gnu-gcc" "$arch-linux-gnu-objdump" "$@"
            add_object "$source-clang-$arch" "clang --target=$arch-linux-gnu" llvm-objdump "$@"
        done
    done
    cat "$seeds"/* | tr -c 'A-Za-z0-9_.%' '\n' | sed -n -E 's/^[a-z.%][A-Za-z0-9_.]{1,24}$/"&"/p' | sort -u >"$folder/dictionary"
}

seed_json() {
    printf %s '{"jsonrpc":"2.0","id":1,"params":{"list":[null,true,false,-0.5e+3,[],{}],"text":"é\n\ud83d\ude00"}}' >"$seeds/message"
    printf '%0127d1%0127d' 0 0 | sed -e ':a' -e 's/0\(\[*1\)/[\1/' -e 'ta' -e 's/0/]/g' >"$seeds/deep"
    printf '"%s"\n' null true false '\\u0000' '\\ud800' '\\udc00' 18446744073709551615 e- '\":' >"$folder/dictionary"
}

seed_manifest() {
    find tests/tools/packages -name '*.toml' -o -name '*.lock' | while read -r sample; do
        cp "$sample" "$seeds/$(printf %s "$sample" | tr / -)"
    done
    {
        cat "$seeds"/* | tr -c 'a-z.+-' '\n' | sed -n -E 's/^[a-z][a-z.+-]{1,24}$/"&"/p'
        printf '"%s"\n' '[[' ']]' '\\u0041' '\x0d\x0a' '\xef\xbb\xbf' '::' '://' '../' '>=' "\${"
    } | sort -u >"$folder/dictionary"
}

rm -rf "$seeds"
mkdir -p "$seeds" "$folder/corpus"
if command -v "seed_$name" >/dev/null; then "seed_$name"; else seed_with_cases; fi

# The compiler gives itself a stack of this size.
# shellcheck disable=SC3045 # Every sh that has libFuzzer beside it has this option.
ulimit -s 262144
status=0
ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=32:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1 \
    "$program" -max_total_time="$3" -max_len="$max_bytes" -len_control=0 -timeout=20 -rss_limit_mb=2048 \
    -dict="$folder/dictionary" -artifact_prefix="$folder/" "$folder/corpus" "$seeds" >"$folder/log" 2>&1 || status=$?
if [ "$status" -ne 0 ]; then
    grep -v '^#[0-9]' "$folder/log" | tail -n 60
    echo "FAIL fuzz/$name: see $folder/log"
    exit 1
fi
echo "ok fuzz/$name: $(sed -n 's/^#\([0-9]*\).*DONE *cov: \([0-9]*\).*/\1 inputs reached \2 edges/p' "$folder/log") in $3 s"
