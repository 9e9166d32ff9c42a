#!/bin/sh
# Checks that the comments of the compiler, the libraries and the runtime cite only what this repository has.
#
#   §14.5           a heading of spec/ has this number, or a paragraph starts with it
#   grammar §2.2    a heading of spec/grammar.md has it; the grammar is numbered separately
#   C11 §7.17.3     a clause of a public standard (C11, SARIF or an RFC), which is not checked
#   docs/limits.md  the page exists

cd "$(dirname "$0")/.." || exit 1

find src lib include runtime -type f -exec awk '
    function complain(citation, problem) {
        printf "%s:%d: %s %s\n", FILENAME, FNR, citation, problem
        failed = 1
    }

    # Records the sections of one heading, which may name a range: "§29.1 to §29.3".
    function define(document, heading,    number, first, last, at) {
        while (match(heading, /§[0-9]+(\.[0-9]+)?/)) {
            number = substr(heading, RSTART, RLENGTH)
            split(number, last, ".")
            if (substr(heading, 1, RSTART - 1) == " to ")
                for (at = first + 1; at < last[2]; at++)
                    sections[document last[1] "." at]
            sections[document number]
            sections[document last[1]]
            first = last[2]
            heading = substr(heading, RSTART + RLENGTH)
        }
    }

    BEGIN {
        while (("find docs spec -name \"*.md\"" | getline page) > 0) {
            pages[page]
            while (page ~ /^spec/ && (getline line <page) > 0)
                if (match(line, /^#.*|^§[0-9.]+/))
                    define(page == "spec/grammar.md" ? "grammar " : "", substr(line, 1, RLENGTH))
            close(page)
        }
    }

    {
        # A word before the number names a document, unless it is a preposition or the like. In a list such as
        # "grammar §1.4, §1.5", that name holds for every number.
        for (rest = $0; match(rest, /§[0-9]+(\.[0-9]+)*/); rest = substr(rest, after)) {
            before = substr(rest, 1, RSTART - 1)
            number = substr(rest, RSTART, RLENGTH)
            after = RSTART + RLENGTH
            if (rest == $0 || before !~ /^(,| and| to) $/)
                document = match(before, /(RFC )?[A-Za-z0-9][A-Za-z0-9.-]*[A-Za-z0-9] $/) ? substr(before, RSTART) : ""
            if (document ~ /^(and|by|in|of|see|See|to) $/)
                document = ""
            if (document !~ /^(C11|SARIF|RFC [0-9]+) $/ && !((document number) in sections))
                complain(document number, "is not a section of spec/")
        }
        for (rest = $0; match(rest, /[A-Za-z0-9_\/-]*[a-z]\.md/); rest = substr(rest, RSTART + RLENGTH))
            if (substr(rest, 1, RSTART) ~ /\/\/|\/\*|^ \* / && !(substr(rest, RSTART, RLENGTH) in pages))
                complain(substr(rest, RSTART, RLENGTH), "is not a page of docs/ or spec/")
    }

    END { exit failed }
' {} +
