# shellcheck shell=sh disable=SC2154

a_branch_is_pinned_until_the_next_fetch() {
    start
    library a 1.0.0 1
    commit a
    first=$(head_of a)
    git -C a tag -a -m one v1
    program 'a.value()' "a = { git = \"file://$top/a\", branch = \"main\" }"
    refuses N0324 'there is no ceesafe.lock' check
    refuses N0323 'works offline' fetch --offline
    fetches
    has "$stderr" "Fetching file://$top/a"
    has "$stderr" 'Added a: commit'
    hash=$(cd a && for file in ceesafe.toml src/lib.cee; do printf '%s\0' $file && cat $file && printf '\0'; done | sha256sum)
    has app/ceesafe.lock "hash = \"sha256:${hash%% *}\""

    library a 1.0.0 2
    commit a
    prints 1
    rm -rf cache
    refuses N0323 'works offline' check --offline
    [ ! -e cache ]
    prints 1
    mv a gone
    prints 1 --offline
    refuses N0323 'cannot fetch' fetch
    fetches --offline
    prints 2
    mv gone a

    for case in '1 , tag = "v1"' '2 , branch = "main"' "1 , rev = \"$(echo "$first" | cut -c 1-9)\"" '2 '; do
        program 'a.value()' "a = { git = \"file://$top/a\"${case#? } }"
        [ "$case" = '2 ' ] || refuses N0324 "has another 'a'" check
        fetches
        prints "${case%% *}"
    done
    program 1 "a = { git = \"file://$top/a\", tag = \"main\" }"
    refuses N0323 "has no tag 'main'" fetch
    program 1 'a = { git = "../a", rev = "0123456789012345678901234567890123456789" }'
    refuses N0323 'has no commit' fetch
    refuses N0324 "has another 'a'" check
}

folders_of_one_repository_are_one_source() {
    start
    library kit/libs/base 1.0.0 7
    library kit/libs/text 1.0.0 'base.value() + 1' 'base = { path = "../base" }'
    commit kit
    git -C kit tag v1
    git -C kit commit -q --allow-empty -m later
    text='text = { git = "../kit", tag = "v1", dir = "libs/text" }'
    program 'text.value() * base.value()' "$text" 'base = { git = "../kit", branch = "main", dir = "libs/base" }'
    refuses N0326 "'text' takes 'libs/base' in commit" fetch
    program 'text.value() * base.value()' "$text" 'base = { git = "../kit", tag = "v1", dir = "./libs/x/../base/" }'
    fetches
    has app/ceesafe.lock 'dir = "libs/base"'
    prints 56
    library base 1.0.0 1
    printf '[patch]\nbase = { path = "../base" }\n' >>app/ceesafe.toml
    refuses N0324 "has another 'base'" check
    fetches
    prints 2
    program 1 'text = { git = "../kit", dir = "libs" }'
    refuses N0322 'has no ceesafe.toml' fetch
}

a_changed_checkout_is_refused() {
    start
    library a 1.0.0 1
    echo 'int a_shim;' >a/shim.c
    echo 1 >a/table.bin
    commit a
    program 'a.value()' 'a = { git = "../a" }'
    fetches
    checkout=$(echo cache/git/checkouts/a-*/"$(head_of a)")
    for file in src/lib.cee src/new.cee ceesafe.toml shim.c table.bin; do
        echo >>"$checkout/$file"
        refuses N0325 'have been changed' check
        refuses N0325 'have been changed' fetch
        rm -r "$checkout"
        prints 1
    done
    # A checkout that has no seal is not believed, and needs no network to be made again.
    echo >>"$checkout/table.bin"
    rm "$checkout.digest"
    mv a unreachable
    prints 1
    cmp unreachable/table.bin "$checkout/table.bin"
    sed -i 's/sha256:..../sha256:0000/' app/ceesafe.lock
    refuses N0325 'the hash that ceesafe.lock records' check
}

run_tests a_branch_is_pinned_until_the_next_fetch folders_of_one_repository_are_one_source a_changed_checkout_is_refused
