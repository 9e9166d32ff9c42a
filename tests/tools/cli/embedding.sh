# shellcheck shell=sh disable=SC2154,SC2317
# `embed` and `embedText`.

# embeds PATH: writes app/main.cee, which prints the file.
embeds() {
    mkdir -p app
    printf 'fn main() { Console.writeBytes(embed("%s")); }\n' "$1" >app/main.cee
}

# cannot_embed PATH TEXT
cannot_embed() {
    embeds "$1"
    exits 1 cee check app/main.cee
    has "$stderr" 'error[N0362]'
    has "$stderr" "$2"
}

embedded_bytes_are_exact() {
    embeds 'data/all bytes.bin'
    mkdir app/data
    for _ in $(seq 40); do seq 0 255; done | while read -r byte; do
        printf '\\0%o' "$byte"
    done >escapes
    printf '%b??/\r\n' "$(cat escapes)" >'app/data/all bytes.bin'
    for way in --interp '--cc gcc' '--cc clang'; do
        # shellcheck disable=SC2086 # An option and its value.
        exits 0 cee run $way app/main.cee
        cmp "$stdout" 'app/data/all bytes.bin'
        is "$stderr" ''
    done
}

embedded_files_are_constants() {
    printf '\357\273\277caf\303\251' >motto.txt
    : >empty.txt
    cat >main.cee <<'END'
const NAME: StringView = "motto" + ".txt";
const QUOTED: StringView = "<" + embedText(NAME) + embedText("empty.txt") + ">";
static FILES: [Slice<u8>; 2] = [embed("motto.txt"), embed("./empty.txt")];
fn main() { Console.writeLine(QUOTED == "<\u{feff}café>" && FILES[0].length == 8 && FILES[1].length == 0); }
END
    exits 0 cee run --interp main.cee
    is "$stdout" true
    printf 'caf\351' >motto.txt
    exits 1 cee check main.cee
    has "$stderr" "error[N0361]: 'motto.txt' is not UTF-8"
}

embedding_stays_in_the_folder() {
    mkdir app app/inner app-other
    echo secret | tee secret.txt >app-other/secret.txt
    echo inside >app/inside.txt
    ln -s ../secret.txt app/out.txt
    ln -s .. app/up
    ln -s ../inside.txt app/inner/in.txt
    for path in ../secret.txt ../missing.txt ../app-other/secret.txt out.txt up/secret.txt missing.txt; do
        cannot_embed "$path" "there is no file '$path' that this code may embed"
    done
    for path in inner/in.txt inner/../inside.txt up/app/inside.txt; do
        embeds "$path"
        exits 0 cee run --interp app/main.cee
        is "$stdout" inside
    done
}

only_plain_paths_of_regular_files_are_embedded() {
    mkdir app
    mkfifo app/pipe
    cannot_embed pipe 'not a regular file'
    cannot_embed . 'not a regular file'
    cannot_embed '' 'is empty'
    cannot_embed 'main.cee\0' 'has a NUL'
    cannot_embed "$PWD/app/main.cee" 'must be relative'
    cannot_embed '~main.cee' 'must be relative'
    for path in 'a\\b' a:b 'a$' a%b; do
        cannot_embed "$path" 'may not have'
    done
}

an_embedded_file_has_at_most_16_mib() {
    embeds large.bin
    truncate -s 16M app/large.bin
    exits 0 cee check app/main.cee
    truncate -s +1 app/large.bin
    cannot_embed large.bin 'is larger than 16 MiB'
}

an_embedded_file_is_an_input() {
    embeds table.d
    echo 1 >app/table.d
    exits 0 cee build --emit c -o out --depfile out.d app/main.cee
    has out.d 'app/table.d:'
    cp out.d app/table.d
    exits 2 cee build --emit c -o out --depfile app/table.d app/main.cee
    cmp out.d app/table.d
}

run_tests embedded_bytes_are_exact embedded_files_are_constants embedding_stays_in_the_folder \
    only_plain_paths_of_regular_files_are_embedded an_embedded_file_has_at_most_16_mib an_embedded_file_is_an_input
