# shellcheck shell=sh disable=SC2154

start_index() {
    start
    export CEESAFE_INDEX="$top/index"
}

yank() {
    sed -i "/^version = \"$2\"/a yanked = true" "index/packages/$1.toml"
    commit index
}

publish_depend_update_and_yank() {
    start_index
    release shapes 1.0.0 1
    release plot 0.3.0 '10 * shapes.value()' 'shapes = "1"'
    release chart 1.0.0 '100 * shapes.value()' "shapes = { version = \"*\", index = \"$top/index\" }"
    program 'plot.value() + chart.value()' 'plot = "0.3"' 'chart = "1"'
    fetches
    prints 110

    release shapes 1.1.0 2
    release shapes 2.0.0 3
    release chart 1.1.0 '1000 * shapes.value()' 'shapes = "1"'
    release chart 1.2.0 0 'shapes = "2"'
    exits 0 cee index-check index
    has "$stderr" 'with 7 versions'
    fetches
    has "$stderr" 'ceesafe.lock is unchanged'
    fetches --update shapes
    has "$stderr" 'Changed shapes: version 1.1.0'
    prints 220
    exits 2 within app fetch --update nothing
    fetches --update
    prints 2020

    yank shapes 1.1.0
    fetches
    has "$stderr" 'Keeping shapes 1.1.0, which is yanked'
    rm -rf cache
    (unset CEESAFE_INDEX && prints 2020)
    fetches --update
    mkdir away
    mv index ./*.git away
    prints 1010 --offline
    fetches --offline --update
    mv away/* .

    program 1 'plot = "0.3"' 'chart = "1.2"'
    refuses N0324 'it has version 1.1.0' check
    refuses N0329 "no version of 'shapes' satisfies ^1 (from plot 0.3.0) and ^2 (from chart 1.2.0)" fetch
    has "$stderr" 'app needs chart ^1.2; chart 1.2.0 needs shapes ^2'
    program 1 'shapes = "=1.1.0"'
    refuses N0329 '1.1.0 (yanked)' fetch
    program 1 'circles = "1"'
    refuses N0329 "the index has no package 'circles'" fetch

    library shapes 9.0.0 9
    program 'plot.value()' 'plot = "0.3"' 'shapes = { path = "../shapes" }'
    refuses N0326 "'plot' takes version 1.0.0" fetch
    program 'plot.value()' 'plot = "0.3"' '[patch]' 'shapes = { path = "../shapes" }'
    fetches
    prints 90
    (CEESAFE_INDEX=$top/other && refuses N0324 "this command asks $top/other" check)
    rm app/ceesafe.lock
    (unset CEESAFE_INDEX && refuses N0323 'no index is named' fetch)
    (CEESAFE_INDEX=--help && refuses N0323 "starts with '-'" fetch)
}

# untrue CODE TEXT SCRIPT: an entry that sed changes so is refused by the index and by its users.
untrue() {
    sed "$3" entry >index/packages/a.toml
    commit index
    exits 1 cee index-check index
    has "$stderr" "error[$1]"
    has "$stderr" packages/a.toml:
    refuses "$1" "$2" fetch
}

# shellcheck disable=SC2016 # The addresses are sed's.
an_index_is_not_believed() {
    start_index
    release b 1.0.0 1
    release a 1.0.0 1
    cp index/packages/a.toml entry
    program 'a.value()' 'a = "1"'
    untrue N0325 'the hash that the index records' 's/sha256:..../sha256:0000/'
    untrue N0328 'holds a 1.0.0' 's/1\.0\.0/1.0.1/'
    untrue N0328 'other dependencies' 's/{}/{ b = "1" }/'
    untrue N0323 'has no commit' 's/commit = "..../commit = "0000/'
    untrue N0328 'asks git for a transport' 's/git = "/git = "ext::/'
    untrue N0328 'leads out' '$a dir = "../b"'
    untrue N0328 'listed twice' '$r entry'

    cp entry index/packages/a.toml
    commit index
    fetches
    rm index/packages/a.toml
    release a 1.0.0 2
    refuses N0325 'has changed since it was locked' fetch
    fetches --update a
    prints 2
    release a 0.9.0 3
    exits 1 cee index-check index
    has "$stderr" 'version 0.9.0 is not newer than 1.0.0'
}

only_a_pushed_library_is_published() {
    start_index
    program 1 'b = { path = "../b" }'
    refuses N0335 'kind = "library"' publish
    has "$stderr" 'only on versions from a registry'
    library app 1.0.0 true
    rm app/src/main.cee
    sed -i /^version/d app/ceesafe.toml
    refuses N0335 "needs a 'version'" publish
    mkdir repository
    mv app repository
    ln -s repository/app app
    library app 1.0.0 true
    export GIT_CEILING_DIRECTORIES="$top"
    refuses N0335 'not in a git working tree' publish
    echo 'extra.cee' >repository/.gitignore
    commit repository
    refuses N0335 'push it first' publish
    git -C repository remote add upstream https://user:secret@example.invalid/r.git
    git -C repository update-ref refs/remotes/upstream/main HEAD
    refuses N0335 'does not pass' publish
    has "$stderr" src/lib.cee:1:
    library app 1.0.0 1
    refuses N0335 'not clean' publish
    commit repository
    git -C repository update-ref refs/remotes/upstream/main HEAD
    touch app/src/extra.cee
    refuses N0335 "'src/extra.cee' is not in the commit" publish
    rm app/src/extra.cee
    exits 0 within app publish
    has "$stdout" 'git = "https://example.invalid/r.git"'
    has "$stdout" 'dir = "app"'
    cp "$stdout" entry
    git -C repository config core.autocrlf true
    rm -r app/src
    git -C repository checkout -q .
    has app/src/lib.cee "$(printf '\r')"
    exits 0 within app publish
    cmp entry "$stdout"
    [ ! -e cache ]
}

run_tests publish_depend_update_and_yank an_index_is_not_believed only_a_pushed_library_is_published
