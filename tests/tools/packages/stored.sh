# shellcheck shell=sh disable=SC2154

stored_files_are_read_and_written_alike() {
    start
    cp -R "$samples/stored/." .
    for name in kit shapes index; do
        mv $name $name.git
        commit $name.git
    done
    git -C kit.git tag v1
    export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.$top/.insteadOf" GIT_CONFIG_VALUE_0=https://example.invalid/
    export STORED_HEADERS="$top"
    exits 0 within app run
    is "$stdout" 321
    rm -r app/ceesafe.lock cache
    fetches
    cmp app/ceesafe.lock "$samples/stored/app/ceesafe.lock"
    exits 0 cee index-check index.git
}

the_manual_states_the_level() {
    program 1
    add_fields app 'ceesafec = ">=99"'
    refuses N0321 'this package needs ceesafec >=99' check
    has "$root/docs/compatibility.md" "language level is **$(sed -n 's/.*the language of ceesafec //p' "$stderr")**"
}

run_tests stored_files_are_read_and_written_alike the_manual_states_the_level
