#!/bin/sh
# The examples and the links of README.md, docs/ and spec/. docs/README.md says how an example is written.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

export LC_ALL=C

list_pages() {
    find "$root/README.md" "$root/docs" "$root/spec" -name '*.md' | sort
}

# outline link|anchor PAGE
outline() {
    awk -f "$root/tests/tools/manual/outline.awk" "$2" | sed -n "s/^$1 //p"
}

# example_is_true LINE: what the compiler and the program print is left in `said`.
example_is_true() {
    cp "$1.cee" example.cee
    command=check
    ! grep -q '^fn main(' example.cee || command='run --interp'
    status=0
    # In a subshell, so that the shell's own word on a panic stays out of `said`.
    # shellcheck disable=SC2046,SC2086 # A command and its options.
    (exec "$CEESAFEC" $command --deny-warnings $(cat "$1.options") example.cee >said 2>&1 </dev/null) || status=$?
    if [ -f "$1.output" ]; then
        cmp -s said "$1.output"
        return
    fi
    marked=$(grep -n '// error\[' example.cee | sed 's/:.*\/\/ \(error\[N[0-9]*\]\).*/ \1/')
    if [ -z "$marked" ]; then
        [ "$status" -eq 0 ] && [ ! -s said ]
    else
        [ "$(sed -n 's/^example.cee:\([0-9]*\):[0-9]*: \(error\[N[0-9]*\]\).*/\1 \2/p' said)" = "$marked" ]
    fi
}

# judge_examples PAGE: prints `true` for each true example, and the place and the output of any other.
judge_examples() (
    mkdir page && cd page
    awk -f "$root/tests/tools/manual/examples.awk" "$1"
    for source in [0-9]*.cee; do
        [ -f "$source" ] || continue
        if example_is_true "${source%.cee}"; then echo true; else echo "$1:${source%.cee}: untrue" && cat said; fi
    done
    cd .. && rm -r page
)

broken_links() {
    outline link "$1" | while IFS='#' read -r path anchor; do
        target=$1
        [ -z "$path" ] || target=${1%/*}/$path
        [ -e "$target" ] && { [ -z "$anchor" ] || outline anchor "$target" | grep -q -x -F -e "$anchor"; } ||
            echo "$1: $path#$anchor"
    done
}

# docs/library has signatures and no programs. tests/tools/tooling holds it to lib/.
examples_are_true() {
    list_pages | grep -v '/docs/library/[^/]*$' >pages
    while IFS= read -r page; do judge_examples "$page"; done <pages >verdicts
    ! grep -v -x true verdicts || fail 'the manual has an untrue example'
    fences=$(while IFS= read -r page; do cat "$page"; done <pages | grep -c '^ *```ceesafe')
    [ "$(wc -l <verdicts)" -eq "$fences" ] || fail "not all $fences examples were tried"
}

links_resolve() {
    list_pages | while IFS= read -r page; do broken_links "$page"; done >broken
    is broken ''
}

indexes_list_every_page() {
    for folder in docs spec; do
        outline link "$root/$folder/README.md" >listed
        for page in "$root/$folder"/*.md; do
            name=${page##*/}
            [ "$name" = README.md ] || grep -q -x -F "$name" listed || fail "$folder/README.md lacks $name"
        done
    done
}

an_untrue_page_is_found() {
    cat >wrong.md <<'END'
# A `real` heading
[good](#a-real-heading) [no file](absent.md) `[code](ignored)` [no heading](wrong.md#absent)
```ceesafe
fn refused() -> bool => 1;
```
```ceesafe
fn accepted() {} // error[N0205]
```
```ceesafe
fn another() -> bool => 1; // error[N0250]
```
```ceesafe
fn main() { assert(false); }
```
```ceesafe
fn main() { Console.writeLine(1); }
```
```output
2
```
```ceesafe --no-float
fn float(x: f32) {}
```
END
    judge_examples "$PWD/wrong.md" | sed -n 's/.*wrong.md:\(.*\): untrue$/\1/p' | sort -n | xargs >untrue
    is untrue '3 6 9 12 15 21'
    broken_links ./wrong.md | xargs >broken
    is broken './wrong.md: absent.md# ./wrong.md: wrong.md#absent'
}

run_tests examples_are_true links_resolve indexes_list_every_page an_untrue_page_is_found
