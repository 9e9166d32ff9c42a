#!/bin/sh
# Generated programs do the same in every way, and each check of the generator's driver can fail.
# shellcheck disable=SC2317 # Tests are called by name.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

generate=${GENERATE:-$(dirname "$CEESAFEC")/generate}

# agrees FIRST COUNT OPTION...: some programs panic, and some do not.
agrees() {
    "$generate" "$CEESAFEC" "$@" --shrink 0 --save failures >report || fail "$(cat report)"
    grep -q "^$2 programs, [1-9][0-9]* ended in a panic, 0 failed$" report || fail "$(cat report)"
    lacks report ", $2 ended"
}

programs_agree_in_every_way() {
    agrees 0 40
}

programs_agree_in_the_interpreter() {
    agrees 1000 300 --interp-only --jobs 2
}

# The second compiler makes a sync twin print something else.
# shellcheck disable=SC2016 # The script expands these.
async_programs_agree_with_their_twins() {
    "$generate" --async "$CEESAFEC" 0 5 --shrink 0 --save failures >report || fail "$(cat report)"
    "$generate" --async "$CEESAFEC" 5 20 --quick --progress --shrink 0 --save failures >report || fail "$(cat report)"
    grep -q '^20 programs, [1-9][0-9][0-9]* cancelled rounds, .* 0 failed$' report || fail "$(cat report)"
    has report 'job 0 so far: 20 programs'
    printf '%s\n' '#!/bin/sh' 'for file; do case $file in */0.cee) grep -q await "$file" || echo 1 ;; esac; done' >faulty
    chmod +x faulty
    exits 1 "$generate" --async ./faulty 0 1 --interp-only --save failures --shrink 0
    has "$stdout" 'in the sync twin, the output differs'
}

# The compiler's stand-in edits the prelude, so that a task loses a box only if it is cancelled.
# shellcheck disable=SC2016 # The script expands these.
a_leak_on_cancellation_is_caught() {
    for command in run build; do
        printf '%s\n' '#!/bin/sh' 'for file; do case $1:$file in '$command':*/prelude.cee)' \
            'sed -i "s/{ CANCEL.raise(); }/{ CANCEL.raise(); let _ = Box.intoRaw(Box.create(hidden(1u64))!); }/" "$file"' \
            ';; esac; done' 'exec "$CEESAFEC" "$@"' >faulty
        chmod +x faulty
        exits 1 "$generate" --async ./faulty 0 1 --quick --save failures --shrink 0
        has "$stdout" 'leak of 8 byte'
    done
}

programs_with_c_members_agree() {
    "$generate" --only member "$CEESAFEC" 0 6 --shrink 0 --save failures >report || fail "$(cat report)"
    has report '6 programs, 0 ended in a panic, 0 failed'
}

the_prover_holds_no_false_fact() {
    agrees 2000 200 --facts-only
}

a_seed_gives_one_program() {
    "$generate" --print 3 >first.cee
    "$generate" --print 3 | cmp - first.cee
    "$generate" --print 4 >second.cee
    exits 1 cmp first.cee second.cee
    exits 0 "$CEESAFEC" check first.cee
}

# is_caught FAULT SCRIPT OPTION...: with a compiler that is this script, where `real` becomes the true one.
is_caught() {
    # shellcheck disable=SC2016 # The script expands these.
    printf '%s\n' '#!/bin/sh' 'real() { exec "$CEESAFEC" "$@"; }' "$2" >faulty
    chmod +x faulty
    wanted_fault=$1
    shift 2
    exits 1 env CEESAFEC="$CEESAFEC" "$generate" ./faulty 0 1 --save failures --shrink 0 "$@"
    has "$stdout" "$wanted_fault"
}

wrong_traces_are_caught() {
    is_caught 'effects are out of order' 'printf "@2\n@1001\n@1\n"'
    is_caught 'effects are out of order' 'printf "@1\n@1\n"'
    is_caught 'destroyed twice' 'printf "+1\n~1\n~1\n"'
    is_caught 'never destroyed' 'printf "+1\n+2\n~1\n"'
    is_caught 'never destroyed' 'printf "+1\n=1\n~1\n"'
    is_caught 'a law does not hold' 'printf "!0\n"'
    is_caught 'ends with status 70' 'exit 70'
}

# shellcheck disable=SC2016 # The script expands these.
disagreements_are_caught() {
    is_caught 'the output differs' 'case $* in *--no-bce*) echo 1 ;; *) echo 2 ;; esac'
    is_caught 'the exit status differs' 'case $* in *--no-bce*) exit 3 ;; esac'
    is_caught 'the panic differs' 'echo "ceesafe panic: overflow at a.cee:1:1 $3" >&2; kill -ABRT $$'
    printf '%s\n' '#!/bin/sh' '"$CEESAFEC" "$@" | sed "s/check kept.*/check removed/"' >faulty
    exits 1 env CEESAFEC="$CEESAFEC" "$generate" ./faulty 0 30 --interp-only --save failures --shrink 0
    has "$stdout" 'a check that can fail is removed'
    is_caught 'gcc -O0 without optimisations: the build fails' '[ "$1" = run ]'
    is_caught differs '[ "$1" = run ] || real "$@"'
    has "$stdout" 'gcc -O0'
}

# shellcheck disable=SC2016 # The script expands these.
a_failure_is_saved_and_shrunk() {
    is_caught 'saved failures/0-shrunk.cee' 'for file; do case $file in */0.cee) ! grep -q "sum ^=\|writeLine" "$file"; exit ;; esac; done' \
        --shrink 1 --interp-only
    "$generate" --print 0 | cmp - failures/0.cee
    exits 0 "$CEESAFEC" check failures/0-shrunk.cee
    [ "$(sed '/^fn main/q' failures/0-shrunk.cee | wc -c)" -lt $(($(sed '/^fn main/q' failures/0.cee | wc -c) / 2)) ]
}

wrong_usage_is_refused() {
    exits 2 "$generate" "$CEESAFEC" 0 many
    has "$stderr" "'many'"
    exits 2 "$generate" "$CEESAFEC" 0 1 --jobs
    exits 2 "$generate" --only odd "$CEESAFEC" 0 1
    has "$stderr" "'odd'"
    exits 2 "$generate" ./missing 0 1
    has "$stderr" ./missing
}

run_tests programs_agree_in_every_way programs_agree_in_the_interpreter the_prover_holds_no_false_fact \
    programs_with_c_members_agree async_programs_agree_with_their_twins a_leak_on_cancellation_is_caught \
    a_seed_gives_one_program wrong_traces_are_caught disagreements_are_caught a_failure_is_saved_and_shrunk \
    wrong_usage_is_refused
