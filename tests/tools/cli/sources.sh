# shellcheck shell=sh disable=SC2154
# Reading sources: encodings, line endings and file names.

unreadable_files_are_named() {
    write_hello
    mkdir folder.cee
    refuses "cannot read 'absent.cee'" check hello.cee absent.cee
    refuses "there is no '.cee' file in 'folder.cee'" check folder.cee
    refuses "cannot read 'absent.c'" build hello.cee absent.c
}

files_form_one_program() {
    write_twice
    : >empty.cee
    echo 'fn main() { Console.writeLine(twice(21)); }' >main.cee
    exits 0 cee run main.cee empty.cee twice.cee
    is "$stdout" 42
}

a_source_may_be_a_pipe() {
    write_wrong
    sed '' wrong.cee | exits 1 cee check /dev/stdin
    has "$stderr" '/dev/stdin:2:22: error[N0205]'
}

bom_crlf_and_tabs_keep_positions() {
    printf '\357\273\277fn a() -> bool => 1;\r\nfn b() {\r\n\tlet flag: bool = 1;\r\n}' >windows.cee
    exits 1 cee check windows.cee
    has "$stderr" 'windows.cee:1:19: error[N0205]'
    has "$stderr" 'windows.cee:3:19: error[N0205]'
    lacks "$stderr" "$(printf '\r')"
}

columns_count_utf16_units() {
    printf '/* \360\237\230\200\303\251 */ fn a() -> bool => 1;\n' >wide.cee
    exits 1 cee check --diagnostics-format=json wide.cee
    json '.diagnostics[0].start.column == 29'
}

binary_input_is_an_error() {
    printf 'fn a() {\000\377\300 }' >binary.cee
    exits 1 cee check --diagnostics-format=json binary.cee
    json '.errors > 0'
}

odd_paths_survive_everywhere() {
    # shellcheck disable=SC2016
    folder='sp ace/"é\n$(x)*/??/%s'
    mkdir -p "$folder"
    printf 'fn div(n: u32) -> u32 => 1 / n;\nfn main() { div(0); }\n' >"$folder/p.cee"
    exits 0 cee build -g --cflag -Wall --cflag -Werror -o "$folder/p" "$folder/p.cee"
    exits 134 "$folder/p"
    has "$stderr" "division by zero at $folder/p.cee:1:"
    echo 'fn' >"$folder/p.cee"
    exits 1 cee check --diagnostics-format=json "$folder/p.cee"
    [ "$(jq -r '.diagnostics[0].file' "$stdout")" = "$folder/p.cee" ]
}

names_may_start_with_a_dash() {
    echo 'fn main() {}' >-a.cee
    echo 'int unused;' >-b.c
    exits 0 cee build -o -out -- -a.cee -b.c
    ./-out
}

run_tests unreadable_files_are_named files_form_one_program a_source_may_be_a_pipe \
    bom_crlf_and_tabs_keep_positions columns_count_utf16_units binary_input_is_an_error \
    odd_paths_survive_everywhere names_may_start_with_a_dash
