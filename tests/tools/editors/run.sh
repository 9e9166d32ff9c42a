#!/bin/sh
# What is installed beside the compiler, each in the real tool: the man page, completion, highlighting and gdb.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"
editors=$root/tools/editors

commands() {
    sed -n 's/^ *\[COMMAND_[A-Z_]*\] = {"\([a-z-]*\)".*/\1/p' "$root/src/driver/options.c"
}

# Those that the parser knows, and those of them that are not hidden.
write_options() {
    tr -d '\n' <"$root/src/driver/options.c" | grep -o '{"-[^}]*}' >rows
    cut -d '"' -f 2 rows | sort >known
    grep -v 'NULL}$' rows | cut -d '"' -f 2 | sort >shown
    has shown --emit
}

# complete_line WORD...: what bash offers for the last word.
complete_line() {
    # shellcheck disable=SC2016
    bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _ceesafec "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf "%s\n" "${COMPREPLY[@]}"' \
        "$editors/completion.bash" "$CEESAFEC" "$@" | LC_ALL=C sort
}

offers() {
    wanted=$1
    shift
    complete_line "$@" | paste -s -d , >offered
    is offered "$wanted"
}

man_page_has_every_command_and_option() {
    write_options
    sh "$root/tools/man.sh" "$CEESAFEC" >ceesafec.1
    exits 0 env LC_ALL=C MANWIDTH=80 man --warnings=w -l ceesafec.1
    is "$stderr" ''
    sed -n '/^COMMANDS/,/^OPTIONS/s/^       \([a-z][a-z-]*\).*/\1/p' "$stdout" >listed
    is listed "$(commands)"
    sed -n '/^OPTIONS/,/^EXIT/s/^       \(-[A-Za-z-]*\).*/\1/p' "$stdout" | sort >listed
    diff shown listed
    has "$stdout" '--diagnostics-format text|json|sarif'
    has "$stdout" "Run each '@test' function"
}

manual_has_every_command_and_no_other_option() {
    write_options
    for command in $(commands); do
        grep '^| `' "$root/docs/command-line.md" | cut -d '|' -f 2 | grep -q "\`${command}[ \`]" || fail "no '$command'"
    done
    sed -n '/^## Options/,/^## Outputs/p' "$root/docs/command-line.md" | sed 's/\\|//g' | grep '^| `-' | cut -d '|' -f 2 |
        grep -o '`-[A-Za-z-]*' | tr -d '`' | sort -u | comm -23 - known >unknown
    is unknown ''
}

bash_completes() {
    write_options
    { complete_line -; for command in $(commands); do complete_line "$command" -; done; } | sort -u >found
    diff shown found
    complete_line '' | grep -v '^-' >found
    is found "$(commands | LC_ALL=C sort)"
    offers --emit build --em
    offers '' check --em
    offers c,exe,lib,obj build --emit ''
    offers obj build --emit = o
    offers freestanding,hosted check --profile =
    offers '' test --jobs ''
    mkdir folder
    touch 'f a.cee' f.c f.txt
    offers 'f a.cee,f.c,folder' build -g f
    offers f.txt build -o f.t
}

keywords() {
    sed -n '/^#define KEYWORDS/,/^$/s/.*"\(.*\)".*/\1/p' "$root/src/syntax/token.h"
}

# colours FILE: each run of text that Neovim gives a group, after its name.
colours() {
    cat >show.vim <<'END'
let runs = []
for row in range(1, line('$'))
  let last = ''
  for column in range(1, len(getline(row)))
    let group = substitute(synIDattr(synID(row, column, 1), 'name'), 'ceesafe', '', '')
    if group != '' && group != last | call add(runs, group . ' ') | endif
    if group != '' | let runs[-1] .= getline(row)[column - 1] | endif
    let last = group
  endfor
endfor
call writefile(runs, 'colours')
END
    EDITORS=$editors HOME=$PWD nvim --headless --clean -n --cmd 'let &runtimepath .= "," . $EDITORS . "/vim"' \
        -S show.vim -c 'quit!' "$1"
}

neovim_highlights() {
    keywords >keywords.cee
    colours keywords.cee
    cut -d ' ' -f 2 colours | diff keywords.cee -
    colours "$root/tests/tools/editors/coloured.cee"
    diff "$root/tests/tools/editors/coloured.txt" colours
}

textmate_grammar_has_every_keyword() {
    keywords >words
    has words while
    jq -r --rawfile words words '[.patterns[] | select(.name // "" | test("^(keyword|storage|.*language)")).match] as $all
        | $words | split("\n")[:-1][] | select(. as $word | any($all[]; . as $rule | $word | test($rule)))' \
        "$editors/ceesafe.tmLanguage.json" | diff words -
}

gdb_stops_at_lines_and_shows_locals() {
    cp "$root/tests/tools/editors/debugged.cee" .
    for cc in gcc clang; do
        "$CEESAFEC" build -g --cc $cc --cflag -Wall --cflag -Wpedantic --cflag -Werror -o program debugged.cee
        exits 0 gdb -batch -nx -x "$editors/ceesafe_gdb.py" -ex 'break debugged.cee:7' -ex 'tbreak debugged.cee:18' \
            -ex 'ignore 2 2' -ex 'break ceesafe_panic' -ex run -ex ceesafe-locals -ex up -ex 'ceesafe-locals data' \
            -ex continue -ex next -ex continue -ex backtrace ./program
        lacks "$stdout" locations
        grep '^[a-z]* = ' "$stdout" | LC_ALL=C sort >locals
        is locals 'at = { x: -1, y: 2 }
bytes = [1, 2, 3]
data = [1, 2, 3]
i = 2
int = true
name = "f_x = é"
step = 3
total = 3'
        sed -n 's/^\([0-9][0-9]*\)\t.*/\1/p' "$stdout" | head -n 4 | paste -s -d ' ' >lines
        is lines '18 4 7 8'
        sed -n 's/^#.* in \(ceeF_[a-z]*\) .*debugged.cee:\([0-9]*\)$/\1 \2/p' "$stdout" | tail -n 2 >frames
        is frames "$(printf '%s\n' 'ceeF_measure 21' 'ceeF_main 4')"
    done
}

gdb_takes_the_names_of_the_source() {
    cp "$root/tests/tools/editors/debugged.cee" .
    for cc in gcc clang; do
        "$CEESAFEC" build -g --cc $cc -o program debugged.cee
        exits 0 gdb -batch -nx -ex 'break measure' -ex 'break Point::sum' -ex 'break debugged.cee:20' -ex run \
            -ex 'print at.f_y' -ex continue -ex 'print total' -ex 'print v_int' -ex continue -ex 'print this->f_x' ./program
        sed -n 's/^\$[0-9] = //p' "$stdout" | paste -s -d ' ' >values
        is values '2 6 true -1'
    done
}

# Each local has the name of something in the header. The object is optimised, as a kernel's is.
gdb_takes_names_beside_a_header() {
    cat >k.h <<'END'
#include <stdint.h>
struct device { uint32_t name; };
extern uint32_t ticks;
typedef uint32_t word;
uint32_t observe(const struct device *device);
#define current (ticks + 1)
#define later(by) (ticks + (by))
END
    cat >k.cee <<'END'
@header("k.h")
extern "C" {
    struct device { name: u32; }
    fn observe(device: *device) -> u32;
    @cmacro fn later(by: u32) -> u32;
}

/// Safety: C passes a device.
fn named(device: *device, name: u32, ticks: u32, word: u32, current: u32) -> u32 =>
    unsafe { Ptr.toBorrow(device).name + observe(device) } + name + ticks + word + current;

/// Safety: `later` takes any number.
fn expanding(ticks: u32) -> u32 => unsafe { later(ticks) };

@export fn entry(device: *device) -> u32 => named(device, 2, 3, 4, 5) * 1000 + expanding(6);
END
    cat >main.c <<'END'
#include "k.h"
#include <stdio.h>
#include <stdlib.h>
uint32_t ticks = 100, entry(const struct device *device);
uint32_t observe(const struct device *device) { return device->name; }
void ceesafe_panic(void) { abort(); }
int main(void) { printf("gives %u\n", entry(&(struct device){1})); }
END
    for cc in gcc clang; do
        "$CEESAFEC" build -g --profile freestanding --emit obj --cc $cc -o k.o k.cee --cflag -I. --cflag -O2 \
            --cflag -Wall --cflag -Wshadow --cflag -Werror
        $cc -no-pie -o program main.c k.o
        exits 0 gdb -batch -nx -x "$editors/ceesafe_gdb.py" -ex 'break named' -ex 'break expanding' -ex run \
            -ex 'print device->name' -ex 'print name' -ex 'print ticks' -ex 'print word' -ex 'print v_current' \
            -ex continue -ex 'print v_ticks' -ex 'ceesafe-locals ticks' -ex continue ./program
        sed -n 's/^\$[0-9] = //p; s/^ticks = //p; s/^gives //p' "$stdout" | paste -s -d ' ' >values
        is values '1 2 3 4 5 6 6 16106'
    done
}

export LC_ALL=C.UTF-8
run_tests man_page_has_every_command_and_option manual_has_every_command_and_no_other_option bash_completes \
    neovim_highlights textmate_grammar_has_every_keyword gdb_stops_at_lines_and_shows_locals gdb_takes_the_names_of_the_source \
    gdb_takes_names_beside_a_header
