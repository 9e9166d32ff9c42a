#!/bin/sh
# What a case cannot show of the optimiser: its reports, and what the C holds. Each other script here is one topic.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

here=$root/tests/language/optimise
cases=$root/tests/cases/optimised

# explains OPTION FILE: the report's line for each `// => TEXT` in the file has that text. It is left in "$stdout".
explains() {
    cp "$2" marked.cee
    exits 0 "$CEESAFEC_SANITIZED" build marked.cee --verify --emit c -o c "$1"
    grep -n '; *// => \|} *// => ' marked.cee | sed 's|:.*// => |:|' >marks
    [ -s marks ] || fail "no marks in $2"
    while IFS=: read -r line text; do
        grep "^marked.cee:$line:" "$stdout" >found || fail "nothing about line $line"
        has found "$text"
    done <marks
}

for topic in "$here"/*.sh; do
    # shellcheck disable=SC1090
    [ "$topic" = "$here/run.sh" ] || . "$topic"
done
exit "$suite_status"
