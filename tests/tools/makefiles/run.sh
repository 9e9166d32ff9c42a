#!/bin/sh
# ceesafe.mk and `--depfile`, under a real make (docs/makefiles.md). No test waits: it moves dates into the past.
# shellcheck source=tests/lib.sh disable=SC2317,SC2016
. "$(dirname "$0")/../../lib.sh"

mkdir "$scratch/bin"
ln -s "$CEESAFEC_SANITIZED" "$scratch/bin/ceesafec"
PATH=$scratch/bin:$PATH

age() {
    find . -type f -exec touch -t 200101010000 {} +
}

# The part of the runtime that a freestanding program may or may not have is looked for whenever C is generated.
optional='build/cee/ceesafe_rt_async.c build/cee/ceesafe_rt_async.o'

# remade PATH...: the products that changed since `age`, other than dependency files, manifests and settings.
remade() {
    touch -t 200201010000 "$scratch/then"
    found=$(find build -type f -newer "$scratch/then" ! -name '*.d' ! -name '*.generated' ! -name '*.settings' |
        LC_ALL=C sort | tr '\n' ' ')
    [ "${found% }" = "$*" ] || fail "remade: $found" "wanted: $*"
    age
}

build() {
    exits 0 make -j4 -I "$root/tools" "$@"
    is "$stderr" ''
    exits 0 make -q -I "$root/tools" "$@"
}

prints() {
    exits 0 build/program
    is "$stdout" "$1"
}

write_project() {
    mkdir math
    echo '@export("twice") fn twice(n: i32) -> i32 => n * factor();' >math/twice.cee
    echo 'fn factor() -> i32 => 2;' >factor.cee
    printf '#pragma once\nstatic inline int step(void) { return 1; }\n' >step.h
    cat >next.cee <<'END'
@header("step.h") extern "C" { fn step() -> i32; }
/// Safety: `step` touches nothing.
@export("next") fn next(n: i32) -> i32 => n + unsafe { step() };
END
    cat >main.c <<'END'
#include "ceesafe/rt.h"
#include "math/twice_exports.h"
#include "next_exports.h"
#include <stdio.h>
#include <stdlib.h>
void ceesafe_panic(cee_panic_kind kind, cee_loc loc) { exit(ceesafe_panic_reason(kind)[0] + (int)loc.line); }
int main(void) { printf("%s %d\n", GREETING, twice(next(20))); }
END
    cat >Makefile <<'END'
CPPFLAGS = -I. -DGREETING='"it is"'
CEE_SOURCES = math/twice.cee next.cee
math/twice_SOURCES = factor.cee
include ceesafe.mk

build/program: build/main.o $(CEE_OBJECTS)
	$(CC) $^ -o $@
build/main.o: main.c | $(CEE_HEADERS)
	$(CC) $(CEE_CPPFLAGS) $(CPPFLAGS) -MMD -MP -c $< -o $@
-include build/main.d
END
}

an_edit_rebuilds_what_it_must() {
    write_project
    build
    prints 'it is 42'
    age
    echo 'fn factor() -> i32 => 3;' >factor.cee
    build
    prints 'it is 63'
    remade "$optional" build/cee/math/twice-c/main.c build/cee/math/twice.o build/program
    printf '#pragma once\nstatic inline int step(void) { return 2; }\n' >step.h
    build
    prints 'it is 66'
    remade build/cee/next.o build/main.o build/program # The exports header includes it too.
    echo '@export("other") fn other() {}' >>next.cee
    build
    remade "$optional" build/cee/next-c/main.c build/cee/next-c/next_exports.h build/cee/next.o build/main.o build/program
}

removed_files_do_not_stop_a_build() {
    write_project
    build
    cat factor.cee >>math/twice.cee
    rm factor.cee build/cee/next-c/next_exports.h
    build math/twice_SOURCES=
    prints 'it is 42'
}

a_generated_source_is_made_first() {
    write_project
    mv factor.cee factor.in
    echo 'factor.cee: factor.in ; cp $< $@' >>Makefile
    build
    prints 'it is 42'
}

an_error_fails_every_build_until_it_is_fixed() {
    write_project
    build
    age
    echo 'fn factor() -> i32 => true;' >factor.cee
    for _ in 1 2; do
        exits 2 make -I "$root/tools"
        has "$stderr" 'factor.cee:1:'
    done
    remade
}

a_hosted_program_gets_its_runtime() {
    echo 'fn main() { Console.writeLine(6 * 7); }' >answer.cee
    printf '%s\n' 'CEEFLAGS = --profile hosted' 'CEE_SOURCES = answer.cee' 'include ceesafe.mk' \
        'build/program: $(CEE_OBJECTS) ; $(CC) $^ -o $@' >Makefile
    build
    prints 42
    echo 'fn main() { Clock.now(); Console.writeLine(4.5); }' >answer.cee
    age
    touch answer.cee
    build
    prints 4.5
}

a_changed_setting_rebuilds_what_it_must() {
    write_project
    echo 'fn factor() -> i32 => 5;' >other.cee
    build
    age
    build math/twice_SOURCES=other.cee
    prints 'it is 105'
    remade "$optional" build/cee/math/twice-c/main.c build/cee/math/twice.o build/program
    build math/twice_SOURCES=other.cee "CFLAGS=-DNOTE='a#\$\$b,c'"
    remade build/cee/ceesafe_rt_async.o build/cee/ceesafe_rt_core.o build/cee/math/twice.o build/cee/next.o build/program
    for version in 1 2; do
        printf '#!/bin/sh\n# Version %s.\nexec ceesafec "$@"\n' $version >compiler
        chmod +x compiler
        age
        build CEESAFEC=./compiler
        [ build/cee/next-c/main.c -nt next.cee ] || fail "version $version rebuilt nothing"
    done
}

parallel_builds_share_one_folder() {
    for n in 1 2 3 4 5 6; do
        echo "@export(\"f$n\") fn f() -> i32 => $n;" >"f$n.cee"
    done
    printf '%s\n' 'all: $(patsubst %.cee,build/%.o,$(wildcard *.cee))' \
        'build/%.o: %.cee ; ceesafec build --profile freestanding --emit obj --exports-header $*.h -o $@ $<' >Makefile
    exits 0 make -j6
    is "$stderr" ''
    [ -z "$(find build -name '.ceesafec*')" ]
    age
    touch f3.cee
    build
    touch -t 200101010000 build/f3.su
    remade build/f3.o
}

# Each file alone must make the target stale, and its removal must not stop make.
odd_paths_reach_make_intact() {
    for cc in gcc clang; do
        odd="$cc a#b\$c:d%e=f*g?[h]|i'j\"(k)é&"
        goal="$cc a#b\$c:d%e|f&/out"
        mkdir "$odd"
        echo 'static inline int one(void) { return 1; }' >"$odd/one.h"
        echo '#include "one.h"' >"$odd/side.c"
        echo 'fn main() {}' >"$odd/$odd"
        exits 0 ceesafec build --cc "$cc" --cflag -Werror --cflag -lm --depfile rules -o "$goal" "$odd/$odd" "$odd/side.c"
        lacks rules "$TMPDIR"
        printf '%s\n' 'include rules' '%out: ; @true' >Makefile
        for input in "$odd" side.c one.h; do
            age
            exits 0 make -q -- "$goal"
            touch "$odd/$input"
            exits 1 make -q -- "$goal"
        done
        rm "$odd/$odd" "$odd/side.c" "$odd/one.h"
        exits 0 make -- "$goal"
        exits 1 make -q -- "$goal"
    done
}

what_make_cannot_name_is_refused() {
    for name in 'a;b.cee' 'a\b.cee' '~a.cee' 'a(b)' "$(printf 'a\nb.cee')"; do
        echo 'fn main() {}' >"$name"
        exits 2 ceesafec build --emit c --depfile out/rules -o out "$name"
        has "$stderr" "'--depfile' cannot name"
    done
    echo 'fn main() {}' >plain.cee
    exits 2 ceesafec build --emit c --depfile out/main.c -o out plain.cee
    has "$stderr" 'another output goes there'
    exits 2 ceesafec build --emit c --depfile plain.cee -o out plain.cee
    has "$stderr" 'one of the input files'
    [ ! -e out ]
    exits 0 ceesafec build --emit c --depfile out/rules -o out plain.cee
    is out/rules "$(printf 'out/main.c: plain.cee\nplain.cee:')"
}

run_tests an_edit_rebuilds_what_it_must removed_files_do_not_stop_a_build an_error_fails_every_build_until_it_is_fixed \
    a_generated_source_is_made_first a_changed_setting_rebuilds_what_it_must a_hosted_program_gets_its_runtime \
    parallel_builds_share_one_folder odd_paths_reach_make_intact what_make_cannot_name_is_refused
