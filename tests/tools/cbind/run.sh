#!/bin/sh
# `ceesafec cbind`: a header with one of each kind of declaration, its options and errors, and real headers.
# shellcheck source=tests/lib.sh disable=SC2046,SC2086
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/tools/cbind/common.sh
. "$root/tests/tools/cbind/common.sh"

# builds COMPILER ARGUMENT...: gives ./program, with every assertion and without a warning.
builds() {
    exits 0 "$CEESAFEC" build --deny-warnings --assert-all --cflag -Werror --cflag -O0 -o program --cc "$@"
    is "$stderr" ''
}

prints() {
    exits 0 ./program
    tr '\n' ' ' <"$stdout" >printed
    is printed "$1 "
}

# refuses STATUS MESSAGE ARGUMENT...
refuses() {
    status=$1
    message=$2
    shift 2
    exits "$status" cee cbind "$@"
    has "$stderr" "$message"
    [ "$(grep -c '^ceesafec: ' "$stderr")" -eq 1 ] || fail "$(cat "$stderr")" 'not one message'
    [ ! -e out.cee ] || fail 'out.cee was written'
}

every_kind_is_declared_or_listed() {
    exits 0 cee cbind --header kinds.h -I"$here" -okinds.cee
    diff "$here/kinds.cee" kinds.cee
    for compiler in gcc clang; do
        builds $compiler --cflag -I"$here" kinds.cee "$here/use_kinds.cee"
        prints '5 -3 6 1 7 11 9 36 -1 -1'
    done
}

saved_and_placed_any_way_a_header_gives_the_same() {
    folder='odd "(a) at b:1:2) é\x'
    mkdir "$folder"
    cp "$here/other.h" "$folder"
    { printf '\357\273\277' && sed 's/$/\r/' "$here/kinds.h"; } >"$folder/kinds.h"
    exits 0 cee cbind --header=kinds.h -I "$folder" --out-dir made/here
    diff "$here/kinds.cee" made/here/kinds.cee
}

check_finds_a_stale_file() {
    echo '#define SIZE 4' >a.h
    exits 1 cee cbind --header a.h -o a.cee --check
    exits 0 cee cbind --header a.h -o a.cee
    sed -i 's/$/\r/' a.cee
    exits 0 cee cbind --header a.h -o a.cee --check
    echo '#define SIZE 8' >a.h
    exits 1 cee cbind --header a.h -o a.cee --check
    has "$stderr" "'a.cee' is out of date"
    has a.cee 'SIZE: i32 = 4;'
    exits 0 cee cbind --header a.h -o a.cee
    has a.cee 'SIZE: i32 = 8;'
}

only_what_is_used_is_asserted() {
    cat >a.h <<'END'
#define USED 1
#define SPARE 2
#define SPARE_TEXT "x"
enum used { U };
enum spare { S };
struct held { int used, spare, first, second; };
extern int spare_data;
static inline int take(enum used u) { return (int)u; }
int spare_function(int);
END
    cat >main.cee <<'END'
/// Safety: `take` takes any value.
fn main() {
    var value: held;
    value.used = unsafe { take(0) };
    let lent = borrow value.first;
    Console.writeLine(value.used + USED + lent + value.second);
}
END
    exits 0 cee cbind --header a.h -o a.cee
    cp a.h true.h
    exits 0 cee build --emit c -o lean a.cee main.cee
    exits 0 cee build --emit c --assert-all -o whole a.cee main.cee
    gcc -fsyntax-only -I. -Iwhole whole/main.c
    # STATUS of the lean C|EDIT|what the C compiler names
    while IFS='|' read -r status edit name; do
        sed "$edit" true.h >a.h
        exits "$status" gcc -fsyntax-only -I. -Ilean lean/main.c
        exits 1 gcc -fsyntax-only -I. -Iwhole whole/main.c
        has "$stderr" "$name"
    done <<'END'
1|s/USED 1/USED 5/|USED is declared
1|s/{ U }/{ U = -1 }/|used is declared
1|s/int used,/long used; int/|held.used is declared
1|s/, first, second;/; union { int first, second; };/|overlaps another member
0|s/SPARE 2/SPARE 5/|SPARE is declared
0|s/"x"/1/|SPARE_TEXT is declared
0|s/{ S }/{ S, T = -1 }/|spare is declared
0|s/ spare,/ *spare,/|held.spare is declared
0|s/int spare_data/long spare_data/|spare_data is declared
0|s/spare_function(int)/spare_function(long)/|spare_function
END
}

each_name_is_declared_once() {
    printf '#include "other.h"\nint look(struct owner *);\nint both(void);\nint mine(void);\n' >a.h
    mkdir sub
    printf '#include "a.h"\nint both(void);\nstruct mine { struct owner *o; };\n' >b.h
    echo '#define INNER 1' >sub/b.h
    exits 0 cee cbind --header b.h --header a.h --header sub/b.h -I "$here" --out-dir three
    holds_only three a.cee b.cee sub_b.cee
    exits 0 cee check --profile freestanding three/*.cee
    has three/a.cee 'fn both('
    has three/b.cee 'struct distant;'
    has three/b.cee 'seconds: i64;'

    cat >own.cee <<'END'
@header("a.h")
extern "C" { struct owner; @cname("both") fn either() -> i32; }
struct mine { count: u32; }
END
    exits 0 cee cbind --header a.h -I "$here" --with own.cee --leave look -o a.cee
    exits 0 cee check --profile freestanding a.cee own.cee
    grep -v '^[/@e}]\|^$' a.cee >declared
    is declared '    @cname("mine") fn mine_() -> i32;'

    exits 0 cee cbind --header a.h -I "$here" --only look,OTHER_LIMIT -o a.cee
    grep -o '\(struct\|const\|fn\) [A-Za-z_]*' a.cee | tr '\n' , >declared
    is declared 'struct distant,struct stamp,struct owner,const OTHER_LIMIT,fn look,'
}

a_header_has_its_parts_whoever_included_them_first() {
    mkdir bits
    printf '#pragma once\n#define PART 1\n#define __SETTING 2\nint in_part(void);\n' >bits/part.h
    printf '#include <bits/part.h>\n#define PEER 3\n' >a_peer.h
    printf '#include <a_peer.h>\n#include <bits/part.h>\n' >a.h
    exits 0 cee cbind --header a.h -o a.cee
    grep -o '\(const\|fn\) [A-Za-z_]*' a.cee | tr '\n' , >declared
    is declared 'const PART,fn in_part,'
    exits 0 cee cbind --header a.h -D__KERNEL__ -o a.cee
    has a.cee 'const PEER'
}

configurations_keep_what_they_share() {
    cat >a.h <<'END'
struct queue {
    int length;
    WORD stamp;
#ifdef DEBUG
    int longest;
#endif
};
enum level { LEVEL = sizeof(WORD) == 8 ? -1 : 1 };
#define SAME 1
#define BYTES sizeof(WORD)
int push(struct queue *);
int set_level(enum level);
#ifdef DEBUG
int dump(void);
#endif
END
    exits 0 cee cbind --header a.h -o a.cee --config "debug=-DDEBUG '-DWORD=unsigned int'" \
        --config 'arm=--target=aarch64-none-elf -DWORD=long'
    tail -n +6 a.cee >written
    is written "    // Not declared: stamp (not the same in each configuration)
    // Not declared: longest (absent in arm)
    struct queue {
        length: i32;
    }

    const SAME: i32 = 1;

    fn push(p0: *mut queue) -> i32;
}

// Not declared:
//   enum level (not the same in each configuration)
//   LEVEL (not the same in each configuration)
//   set_level (it needs 'enum level': not the same in each configuration)
//   dump (absent in arm)
//   BYTES (not the same in each configuration)"
}

flags_come_from_a_compilation_database() {
    mkdir -p tree/include
    printf '#ifdef __aarch64__\n#define VALUE (GIVEN + FORCED)\n#endif\n' >tree/include/a.h
    echo '#define FORCED 100' >tree/forced.h
    cat >commands.json <<END
[{"directory": "$PWD/tree", "file": "one.c",
  "command": "aarch64-linux-gnu-gcc-12 -ffreestanding -fconserve-stack -Iinclude -include forced.h '-DGIVEN=1 + 1' -o one.o -c one.c"},
 {"directory": "$PWD/tree", "file": "sub/two.c",
  "arguments": ["ccache", "clang", "-target", "aarch64-none-elf", "-I", "include", "-D", "GIVEN=5", "-Wp,-DFORCED=0", "sub/two.c"]}]
END
    refuses 2 "name one source with '--flags-of'" --header a.h --compile-commands commands.json -o out.cee
    refuses 2 "no command for 'wo.c'" --header a.h --compile-commands commands.json --flags-of wo.c -o out.cee
    exits 0 cee cbind --header a.h --compile-commands commands.json --flags-of one.c -o a.cee
    has a.cee 'VALUE: i32 = 102;'
    exits 0 cee cbind --header a.h --compile-commands commands.json --flags-of sub/two.c -o a.cee
    has a.cee 'VALUE: i32 = 5;'
    holds_only tree forced.h include/a.h
}

faults_have_one_message_and_write_nothing() {
    echo 'int good(void); int old();' >good.h
    printf 'int fine;\nunknown_t broken;\n' >bad.h
    echo '#include "absent.h"' >includes.h
    echo '#define DEEP ((((((((((1))))))))))' >deep.h
    echo 'fn (' >broken.cee
    refuses 1 "clang cannot compile 'bad.h'" --header bad.h -o out.cee
    has "$stderr" "bad.h:2:1: error: unknown type name 'unknown_t'"
    refuses 1 "'absent.h' file not found" --header includes.h -o out.cee
    refuses 1 'macros: fatal error: bracket nesting' --header deep.h --cflag -fbracket-depth=8 -o out.cee
    refuses 1 "cannot find the header 'absent.h'" --header absent.h -o out.cee
    refuses 1 "unknown argument: '-fno-such'" --header good.h --cflag -fno-such -o out.cee
    refuses 1 "'old', which cannot be written: it has no prototype" --header good.h --only good,old -o out.cee
    refuses 1 "'other', which cannot be written: the headers do not declare it" --header good.h --only other -o out.cee
    refuses 1 "'broken.cee' has a syntax error" --header good.h --with broken.cee -o out.cee
    refuses 1 'ceesafec did not generate it' --header good.h -o broken.cee
    is broken.cee 'fn ('
    refuses 2 "'gcc' is not clang" --header good.h --cc gcc -o out.cee
    refuses 2 "cannot run 'no-clang'" --header good.h --cc no-clang -o out.cee
    refuses 2 "'@header' cannot name" --header 'a"b.h' -o out.cee
    refuses 2 "'--config' takes NAME=FLAGS" --header good.h --config "a='" -o out.cee
    refuses 2 "not a kernel's build folder" --header good.h --kbuild . -o out.cee
    refuses 2 'not a compilation database' --header good.h --compile-commands good.h -o out.cee
    refuses 2 "several need '--out-dir'" --header good.h --header bad.h -o out.cee
    exits 2 env PATH="$PWD" "$CEESAFEC" cbind --header good.h -o out.cee
    has "$stderr" "there is no 'clang' on PATH"
    exits 0 env CC=gcc "$CEESAFEC" cbind --header good.h -o out.cee
}

glibc_and_zlib_need_nothing_else() {
    headers='sys/stat.h sys/socket.h netinet/ip.h elf.h zlib.h'
    exits 0 cee cbind $(printf -- '--header %s ' $headers) -D_DEFAULT_SOURCE --out-dir bound
    exits 0 cee fmt --check bound
    printf '#include <%s>\n' $headers >all.c
    gcc -std=c11 -D_DEFAULT_SOURCE -fsyntax-only -aux-info prototypes all.c
    gcc -std=c11 -D_DEFAULT_SOURCE -E -o all.i all.c
    for header in $headers; do declares_enough "$header" prototypes all.i bound; done
    for compiler in gcc clang; do
        builds $compiler --cflag -D_DEFAULT_SOURCE --cflag -lz bound/*.cee "$here/use_libraries.cee"
        prints '1000 3421780262 4 6 64 true'
    done
    exits 0 cee cbind --header limits.h -D_DEFAULT_SOURCE --only MB_LEN_MAX,PATH_MAX -o limits.cee
    has limits.cee 'MB_LEN_MAX: i32 = 16;'
    sed -i '/fn gz/d' bound/zlib.cee
    ! declares_enough zlib.h prototypes all.i bound || fail 'missing functions were not noticed'
}

a_header_of_linux_takes_its_flags_from_kbuild() {
    exits 0 cee cbind --kbuild "$tree" --header linux/timer.h --out-dir bound
    has bound/timer.cee 'fn mod_timer(timer: *mut timer_list, expires: usize) -> i32;'
    survey_linux linux/timer.h
    declares_enough linux/timer.h survey/prototypes survey/all.i bound
    printf '@export("idle_module_init")\nfn start() -> i32 => 0;\n@export("idle_module_shutdown")\nfn stop() {}\n' >idle.cee
    kbuild_accepts idle main.o idle.cee bound/timer.cee
}

run_tests every_kind_is_declared_or_listed saved_and_placed_any_way_a_header_gives_the_same check_finds_a_stale_file \
    only_what_is_used_is_asserted each_name_is_declared_once configurations_keep_what_they_share \
    a_header_has_its_parts_whoever_included_them_first \
    flags_come_from_a_compilation_database faults_have_one_message_and_write_nothing glibc_and_zlib_need_nothing_else \
    a_header_of_linux_takes_its_flags_from_kbuild
