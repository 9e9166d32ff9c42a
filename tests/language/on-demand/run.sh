#!/bin/sh
# The library files that are parsed only on demand: that their `// Needed by:` lines leave nothing out.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

# What FILE offers: `public NAME` for its public items and the methods it adds to types of other files, and
# `private NAME` for its other items.
offered() {
    awk '
        function name_after(keyword, line) {
            sub(".*" keyword " ", "", line)
            sub(/[^A-Za-z0-9_].*/, "", line)
            return line
        }
        match($0, /^(public )?(unsafe )?(struct|enum|interface|fn|const) [A-Za-z0-9_]+/) {
            name = name_after("", substr($0, 1, RLENGTH))
            own[name] = 1
            print ($1 == "public" ? "public" : "private"), name
        }
        /^[^ ]/ { extends = /^impl/ && !/ for / && !(name_after("^impl(<[^>]*>)?", $0) in own) }
        extends && /^    public / { print "public", name_after(" fn", substr($0, 1, index($0, "("))) }
    ' "$1"
}

every_name_brings_its_file_in() {
    grep -rl '^// Needed by:' "$root/lib" >files
    while read -r file; do
        words=" $(sed -n 's|^// Needed by:||p' "$file" | tr -d '\n') "
        find "$root/lib" -name '*.cee' ! -path "$file" -exec sed 's|//.*||; s|fn [[:alnum:]]*||' {} + >others
        offered "$file" >names
        [ -s names ]
        while read -r visibility name; do
            case $words in *" $name "*) continue ;; esac
            if [ "$visibility" = public ] || grep -qE "(^|[^.[:alnum:]_])${name}[(<.]" others; then
                echo "$file does not list $name" >&2
                return 1
            fi
        done <names
    done <files
}

a_misspelled_name_is_looked_for_in_all_of_it() {
    echo 'fn f(m: HashMpa<u8, u8>) {}' >typos.cee
    echo 'fn g(s: SliceMut<u8>) { s.sortby(1); }' >>typos.cee
    exits 1 "$CEESAFEC" check typos.cee
    has "$stderr" "'HashMap'"
    has "$stderr" "'sortBy'"
}

run_tests every_name_brings_its_file_in a_misspelled_name_is_looked_for_in_all_of_it
