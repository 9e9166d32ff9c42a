#!/bin/sh
# Holds the folders of src/ to the order of the table in docs/architecture.md: each includes only those above it.
set -eu

# shellcheck disable=SC2016 # The program is awk's.
find src -name '*.[ch]' -exec awk '
    function complain(text) {
        print FILENAME ":" FNR ": " text
        status = 1
    }
    FILENAME !~ /^src\// {
        if (/^\| `[a-z]+` \|/ && split($0, cell, "`"))
            row[cell[2]] = FNR
        next
    }
    FNR == 1 && split(FILENAME, own, "/") && !(own[2] in row) {
        complain("docs/architecture.md does not list " own[2])
    }
    /^#include "/ && split($2, used, "[\"/]") && used[2] in row && own[2] in row && row[used[2]] > row[own[2]] {
        complain(own[2] " comes before " used[2] ", and may not include it")
    }
    END { exit status }
' docs/architecture.md {} +
