#!/bin/sh
# `coverage.sh FOLDER` prints the files of src/ with the most lines that no run reached, and the share of all lines
# that some run did, from the counts that a build with gcc's `--coverage` left in that folder.
set -eu

find "$1/objects/src" -name '*.gcno' -exec gcov --stdout {} + 2>/dev/null | awk -F : '
    $3 == "Source" && $2 + 0 == 0 { file = $4 }
    file ~ /^src\// && $1 ~ /[0-9#]/ && $2 + 0 > 0 { reached[file ":" ($2 + 0)] += $1 ~ /[0-9]/ }
    END {
        for (line in reached) {
            split(line, place, ":")
            lines[place[1]]++
            missed[place[1]] += !reached[line]
            total++
            covered += reached[line] != 0
        }
        worst = "sort -r -n | head -n 15"
        for (file in lines) printf "%5d of %4d lines missed in %s\n", missed[file], lines[file], file | worst
        close(worst)
        if (!covered) { print "no counts were found"; exit 1 }
        printf "%.1f%% of the %d lines of src/ are covered\n", 100 * covered / total, total
    }'
