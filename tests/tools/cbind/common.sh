# shellcheck shell=sh disable=SC2154
# What run.sh and linux.sh share.

here=$root/tests/tools/cbind
# shellcheck disable=SC2016 # The format is dpkg's.
release=$(dpkg-query -W -f '${Depends}' linux-headers-cloud-amd64 | sed 's/^linux-headers-\([^ ,]*\).*/\1/')
tree=/usr/src/linux-headers-$release

# declares_enough HEADER PROTOTYPES PREPROCESSED FOLDER: at least 95% of the header's functions and structs are
# declared. gcc, and not cbind, says which those are, with `-aux-info PROTOTYPES` and `-E`.
declares_enough() {
    awk -v header="/$1" '
        function is_own(path) { return substr(path, length(path) - length(header) + 1) == header }
        FILENAME == ARGV[1] && split($2, place, ":") && is_own(place[1]) && match($0, /[A-Za-z_0-9]+ \([^*]/) {
            if (!/__compiletime_assert_/) # Linux declares those inside the bodies of functions.
                wanted["fn " substr($0, RSTART, RLENGTH - 3)]
        }
        FILENAME == ARGV[2] && /^# [0-9]+ "/ { split($0, quoted, "\""); is_inside = is_own(quoted[2]); next }
        FILENAME == ARGV[2] && is_inside { text = text " " $0 }
        FILENAME != ARGV[1] && FILENAME != ARGV[2] && !/^ *\/\// && match($0, /(fn|struct|union) [A-Za-z_0-9]+( \{|\()/) {
            split(substr($0, RSTART, RLENGTH), word, /[ (]/)
            if (match($0, /@c(name|type)\("[^"]*/)) word[2] = substr($0, RSTART + 8, RLENGTH - 8)
            declared[(word[1] == "fn" ? "fn " : "struct ") word[2]]
        }
        END {
            # A struct with a tag, or one without a tag that has a typedef at the top level.
            for (count = split(text, piece, /[{}]/); ++i < count;) {
                offset += length(piece[i]) + 1
                if (substr(text, offset, 1) == "}") {
                    if (--depth == 0 && is_typedef && match(piece[i + 1], /[A-Za-z_0-9]+/))
                        wanted["struct " substr(piece[i + 1], RSTART, RLENGTH)]
                    continue
                }
                if (depth++ == 0) is_typedef = piece[i] ~ /typedef[ \t]+(struct|union)[ \t]*$/
                if (match(piece[i], /(struct|union)[ \t]+[A-Za-z_0-9]+[ \t]*$/) && split(substr(piece[i], RSTART), word, " "))
                    wanted["struct " word[2]]
            }
            for (name in wanted) {
                total++
                if (name in declared) found++; else missing = missing ", " name
            }
            printf "%s: %d of %d%s\n", substr(header, 2), found, total, missing
            exit total == 0 || found < 0.95 * total
        }' "$2" "$3" "$4"/*.cee
}

# survey_linux HEADER...: gives what declares_enough reads, as survey/prototypes and survey/all.i.
survey_linux() {
    mkdir survey
    printf '#include <%s>\n' "$@" >survey/all.c
    printf 'obj-m := all.o\nccflags-y := -aux-info %s\n' "$PWD/survey/prototypes" >survey/Kbuild
    exits 0 make -C "$tree" M="$PWD/survey" all.i all.o
}

# kbuild_accepts MODULE TARGET SOURCE...: with every assertion, and without a warning.
kbuild_accepts() {
    module=$1
    target=$2
    shift 2
    exits 0 "$CEESAFEC" build --profile freestanding --kernel linux --deny-warnings --assert-all --emit c --license GPL \
        --module "$module" -o "$module" "$@"
    exits 0 make -C "$tree" M="$PWD/$module" "$target"
    ! grep -i -E 'warning|objtool|error' "$stdout" "$stderr" || fail 'Kbuild has a warning'
}
