# shellcheck shell=sh disable=SC2154
# Where diagnostics and dumps go, and what they do to the exit status.

success_is_silent() {
    write_hello
    for command in parse check; do
        exits 0 cee "$command" hello.cee
        is "$stdout" ''
        is "$stderr" ''
    done
    holds_only . hello.cee
}

errors_are_status_1() {
    write_wrong
    for command in check build run; do
        exits 1 cee "$command" wrong.cee
        has "$stderr" 'wrong.cee:2:22: error[N0205]'
        lacks "$stderr" "$(printf '\033')"
        is "$stdout" ''
    done
    exits 0 cee parse wrong.cee
    holds_only . wrong.cee
}

a_terminal_gets_colour() {
    write_wrong
    # shellcheck disable=SC2016
    set -- script -q -e -c '"$CEESAFEC" check wrong.cee' /dev/null
    exits 1 env CEESAFEC="$CEESAFEC" TERM=xterm NO_COLOR= "$@"
    has "$stdout" "$(printf '\033')"
    exits 1 env CEESAFEC="$CEESAFEC" TERM=xterm NO_COLOR=1 "$@"
    has "$stdout" 'error[N0205]'
    lacks "$stdout" "$(printf '\033')"
}

each_stage_hides_the_next() {
    echo 'fn unassigned() -> u32 { var n: u32; return n; }' >moves.cee
    echo 'fn broken( {}' >syntax.cee
    write_wrong
    exits 1 cee check --diagnostics-format=json moves.cee wrong.cee syntax.cee
    json '[.diagnostics[].file] == ["syntax.cee"]'
    exits 1 cee check --diagnostics-format=json moves.cee wrong.cee
    json '[.diagnostics[].code] == ["N0205"]'
    exits 1 cee check --diagnostics-format=json moves.cee
    json '[.diagnostics[].code] == ["N0212"]'
}

warnings_fail_only_when_denied() {
    write_warned
    exits 0 cee build --emit c -o allowed warned.cee
    has "$stderr" 'warning[N0400]'
    exits 1 cee build --emit c -o denied --deny-warnings warned.cee
    has "$stderr" '[N0400]'
    [ ! -e denied ]
}

json_is_one_line_on_standard_output() {
    write_wrong
    for command in check build run; do
        exits 1 cee "$command" --diagnostics-format=json wrong.cee
        is "$stderr" ''
        [ "$(wc -l <"$stdout")" -eq 1 ]
        json '.version == 1 and .errors == 1 and .warnings == 0'
        json '.diagnostics[0] | [.code, .severity, .file] == ["N0205", "error", "wrong.cee"]'
        json '.diagnostics[0] | [.start.line, .start.column, .end.column] == [2, 22, 23]'
    done
}

json_after_success() {
    write_hello
    write_warned
    exits 0 cee check --diagnostics-format json hello.cee
    json '.errors == 0 and .diagnostics == []'
    stand_in noisy-cc 'echo noise; exec cc "$@"'
    exits 0 cee build --diagnostics-format=json --cc ./noisy-cc hello.cee
    is "$stdout" ''
    exits 0 cee run --diagnostics-format=json warned.cee
    [ "$(head -n 1 "$stdout")" = '{n}' ]
    tail -n +2 "$stdout" | jq -e '.warnings == 1 and .diagnostics[0].severity == "warning"'
}

an_executable_needs_main() {
    write_twice
    exits 0 cee check twice.cee
    exits 1 cee build twice.cee
    has "$stderr" 'twice.cee:1:1: error[N0300]'
    exits 1 cee run --profile freestanding twice.cee
    has "$stderr" 'error[N0300]'
}

profile_and_no_float_reach_the_checker() {
    write_hello
    exits 0 cee check --profile hosted --no-float hello.cee
    exits 1 cee check --profile freestanding hello.cee
    has "$stderr" 'error[N0293]'
    echo 'fn half(x: f64) {}' >float.cee
    exits 1 cee check --no-float float.cee
    has "$stderr" 'error[N0297]'
}

dumps_show_the_program() {
    write_twice
    for arguments in 'parse --dump-ast' 'check --dump-ast' 'check --dump-hir' 'check --dump-nir --verify' \
        'build --emit c --dump-nir --verify'; do
        # shellcheck disable=SC2086
        exits 0 cee $arguments twice.cee
        has "$stdout" twice
        lacks "$stdout" Console
    done
}

sarif_has_rules_places_notes_and_fixes() {
    printf 'fn main() {\n    let n = 1;\n    /* 😀 */ n = 2;\n    n = 3;\n}\n' >'a b#é.cee'
    exits 1 cee check --diagnostics-format=sarif 'a b#é.cee'
    is "$stderr" ''
    json '.version == "2.1.0" and (.runs | length == 1) and (.runs[0].tool.driver | .name == "ceesafec"
        and (.rules | map(.id) == ["N0211"]))'
    json '.runs[0].results | length == 2 and (.[0] | .ruleId == "N0211" and .level == "error" and .message.text != ""
        and .locations == [{physicalLocation: {artifactLocation: {uri: "a%20b%23%C3%A9.cee"},
                                               region: {startLine: 3, startColumn: 14, endLine: 3, endColumn: 15}}}]
        and .relatedLocations[0].physicalLocation.region.startLine == 2
        and .fixes[0].artifactChanges[0].replacements[0].insertedContent.text == "var")'
    write_warned
    exits 0 cee check --diagnostics-format=sarif "$PWD/warned.cee"
    json '.runs[0].results[0] | .level == "warning"
        and (.locations[0].physicalLocation.artifactLocation.uri | startswith("file:///"))'
    write_hello
    exits 0 cee check --diagnostics-format=sarif hello.cee
    json '.runs[0].results == []'
    refuses "'verify' reports as text or JSON" verify --diagnostics-format=sarif hello.o
}

# The sources are made here, so that no file of the project holds such a character.
direction_controls_are_named() {
    override=$(printf '\342\200\256') isolate=$(printf '\342\201\247') mark=$(printf '\330\234')
    printf '%s\n' "// $override" "/* $isolate */" "const A: StringView = \"$mark\";" "const B: u32 = '$override';" \
        'const C: StringView = """' "$isolate" '""";' "$override" >hidden.cee
    exits 1 cee check --diagnostics-format json hidden.cee
    json '[.diagnostics[] | select(.code == "N0904") | .start.line] == [1, 2, 3, 4, 6, 8]'
    exits 1 cee check hidden.cee
    has "$stderr" 'U+202E RIGHT-TO-LEFT OVERRIDE'
    for control in "$override" "$isolate" "$mark"; do
        lacks "$stderr" "$control"
    done
    printf '%s\n' '// שלום' 'const A: StringView = "\u{202E}";' >plain.cee
    exits 0 cee check plain.cee
}

a_leading_zero_gets_a_hint_and_no_fix() {
    echo 'const MODE: u32 = 0644u32;' >mode.cee
    cp mode.cee before
    exits 0 cee check mode.cee
    has "$stderr" "write '0o644u32' for octal, or '644u32' for decimal"
    exits 0 cee fix mode.cee
    cmp before mode.cee
}

run_tests direction_controls_are_named a_leading_zero_gets_a_hint_and_no_fix

sarif_doubles_braces_in_messages_only() {
    write_warned
    exits 0 cee check --diagnostics-format=sarif warned.cee
    json '.runs[0].results[0] | (.message.text | contains("{{n}}")) and (.relatedLocations[0].message.text | contains("{{"))
        and .fixes[0].artifactChanges[0].replacements[0].insertedContent.text == "\\{"'
}

fmt_reports_as_json() {
    echo 'fn f( {' >broken.cee
    echo 'fn  g( ){ }' >untidy.cee
    exits 0 cee fmt --stdout --diagnostics-format=json untidy.cee
    is "$stdout" 'fn g() {}'
    for options in --stdout untidy.cee; do
        exits 1 cee fmt --diagnostics-format=json "$options" broken.cee
        is "$stderr" ''
        json '.errors > 0 and .diagnostics[0].file == "broken.cee"'
    done
    exits 0 cee fmt --check --diagnostics-format=json untidy.cee
    json '.diagnostics == []'
}

run_tests sarif_has_rules_places_notes_and_fixes sarif_doubles_braces_in_messages_only fmt_reports_as_json
run_tests success_is_silent errors_are_status_1 a_terminal_gets_colour each_stage_hides_the_next \
    warnings_fail_only_when_denied json_is_one_line_on_standard_output json_after_success an_executable_needs_main \
    profile_and_no_float_reach_the_checker dumps_show_the_program

what_is_not_send_is_named() {
    printf '%s\n' 'struct Raw { id: u32; base: *mut u8; }' 'struct Outer { id: u32; raw: Box<Raw>?; }' \
        'fn share(lock: borrow Mutex<Outer>) {}' >raw.cee
    exits 1 cee check raw.cee
    has "$stderr" "the field 'base' of 'Raw' is a '*mut u8', which is not Send"
}

run_tests what_is_not_send_is_named
