#!/bin/sh
# `reference.sh COMPILER FOLDER` writes the library reference: what `ceesafec doc` gives, without the list of links and
# with each member as one bullet. The `Safety:` text of a safe member is about its body, and is left out. It runs at the
# root of the repository.
set -eu

compiler=$1
folder=$2

compact() {
    awk '
        function flush() {
            if (bullet !~ /unsafe fn/) sub(/:? Safety: .*/, "", bullet)
            if (bullet != "") { gsub(/\( /, "(", bullet); gsub(/, \)/, ")", bullet); print bullet }
            bullet = ""
        }
        /^# / { print $0 "\n\nWritten by `make docs` from the doc comments of `lib/`."; next }
        /^- \[`/ { next }
        /^## / { flush(); in_member = 0; print "\n" $0; next }
        /^### / { flush(); if (!in_member) print ""; in_member = 1; next }
        /^Implements `/ { flush(); in_member = 0 }
        in_member && /^```ceesafe/ { bullet = "- `"; glue = ""; next }
        in_member && /^```/ { bullet = bullet "`"; glue = ": "; next }
        in_member && NF { sub(/^ *(public )?/, ""); bullet = bullet glue $0; glue = " "; next }
        !in_member && NF { if (after_blank) print ""; print }
        { after_blank = !NF }
        END { flush() }
    '
}

# page NAME TITLE PATH...
page() {
    name=$1 title=$2
    shift 2
    whole=$("$compiler" doc --title "$title" "$@")
    printf '%s\n' "$whole" | compact >"$folder/$name.md"
}

mkdir -p "$folder"
page core 'lib/core: in every program' lib/core
page std 'lib/std: in hosted programs' lib/std
page kernel 'lib/kernel: with either kernel' lib/kernel/common
page cosmoos 'lib/kernel: with `--kernel cosmoos`' lib/kernel/cosmoos
page linux 'lib/kernel: with `--kernel linux`' lib/kernel/linux
