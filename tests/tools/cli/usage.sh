# shellcheck shell=sh disable=SC2154
# Help, the version, and every way to misuse the options.

version_is_our_own() {
    exits 0 cee --version
    is "$stdout" "ceesafec $(sed -n 's/.*CEESAFEC_VERSION "\(.*\)"/\1/p' "$root/src/driver/version.h")"
    exits 0 env CEESAFEC_COMPAT=0.57.1 "$CEESAFEC" --version
    is "$stdout" 'ceesafec 0.57.1'
}

help_lists_each_commands_options() {
    exits 0 cee --help
    has "$stdout" 'Usage: ceesafec COMMAND'
    for command in check build run parse; do
        exits 0 cee "$command" --help
        has "$stdout" "Usage: ceesafec $command"
        cp "$stdout" "$command"
        exits 0 cee help "$command"
        cmp "$stdout" "$command"
    done
    has build '--emit exe|c|obj|lib'
    lacks check --emit
    lacks check --verify
}

manual_has_every_option() {
    sed -n 's/^ *{"\(-[a-z-]*\)".*/\1/p' "$root/src/driver/options.c" >options
    has options --verify
    cat "$root/docs/command-line.md" "$root/docs/cbind.md" >manual
    while read -r option; do
        has manual "\`$option"
    done <options
}

unknown_words_get_a_suggestion() {
    refuses "unknown command 'biuld'; did you mean 'build'?" biuld a.cee
    refuses "unknown option '--profiel'; did you mean '--profile'?" check --profiel=hosted a.cee
    refuses "unknown option '--frobnicate'; see 'ceesafec check --help'" check --frobnicate a.cee
    refuses "'ceesafec run a.cee'" a.cee
    refuses "unknown option '-O2'; a build gives a flag to the C compiler with '--cflag'" build -O2 a.cee
    refuses "unknown option '-x'; see" build -x a.cee
}

values_are_checked() {
    refuses "'--emit' takes exe|c|obj|lib, not 'ob'" build --emit ob a.cee
    refuses "'--profile' takes hosted|freestanding" check --profile=kernel a.cee
    refuses "'--diagnostics-format' takes text|json|sarif" check --diagnostics-format=xml a.cee
    refuses "'-o' needs a value" build a.cee -o
    refuses "'--cc' needs a value" build a.cee --cc ' '
    refuses "'--no-float' takes no value" check --no-float=yes a.cee
    for name in /abs.h ../up.h a//b.h folder/ 'quo"te.h'; do
        refuses "not '$name'" build --exports-header "$name" a.cee
    done
}

combinations_are_checked() {
    refuses 'no command given'
    refuses "'check' needs a CeeSafe source file" check
    refuses "'build' needs a CeeSafe source file" build only.c
    refuses "'--no-float' comes after a command" --no-float check a.cee
    refuses "'--emit' is not an option of 'check'" check --emit c a.cee
    refuses "'--ld' needs '--emit obj'" build --ld ld a.cee
    refuses "'--ar' needs '--emit lib'" build --ar ar a.cee
    refuses "'--lib-main' needs '--emit lib'" build --lib-main a.cee
    refuses "'b.c' is a C file" check a.cee b.c
    refuses "'b.c' is a C file" build --emit c a.cee b.c
}

run_tests version_is_our_own help_lists_each_commands_options manual_has_every_option \
    unknown_words_get_a_suggestion values_are_checked combinations_are_checked
