# shellcheck shell=sh disable=SC2154

a_diamond_of_folders() {
    start
    library 'the "libs"/base' 1.0.0 7
    ln -s 'the "libs"' link
    library app/left 1.0.0 'base.value()' "base = { path = '../../the \"libs\"/./base/' }"
    library link/right 1.0.0 '2 * base.value()' 'base = { path = "../base" }'
    program 'left.value() + right.value()' 'left = { path = "left" }' 'right = { path = "../link/right" }'
    prints 21
    [ ! -e app/ceesafe.lock ]
    exits 0 within app/src fetch
    is app/ceesafe.lock '# Written by ceesafec fetch (spec/tooling.md §4.3). Commit it with ceesafe.toml.

[[package]]
name = "base"
source = "path+../the \"libs\"/base"

[[package]]
name = "left"
source = "path+left"

[[package]]
name = "right"
source = "path+../link/right"'
    [ ! -e cache ]

    for file in app/ceesafe.toml app/ceesafe.lock; do
        sed -i -e '1s/^/\xEF\xBB\xBF/' -e 's/$/\r/' $file
    done
    cp app/ceesafe.lock saved
    fetches
    cmp saved app/ceesafe.lock
    prints 21
    mv app/left app/moved
    refuses N0322 "there is no folder 'left'" check
    sed -i 's/"left"/"moved"/' app/ceesafe.toml
    refuses N0324 "has another 'left'" check
    echo '<<<<<<< ours' >app/ceesafe.lock
    refuses N0320 'fetch --update' fetch
    fetches --update
    prints 21
}

faults_of_the_graph() {
    start
    library a 1.0.0 1 'b = { path = "../b" }'
    library b 1.0.0 2 'a = { path = "../a" }'
    program 'a.value()' 'a = { path = "../a" }'
    refuses N0327 'a -> b -> a' fetch
    library b 1.0.0 2 'app = { path = "../app" }'
    refuses N0327 'app -> a -> b -> app' check
    manifest b executable 1.0.0
    refuses N0321 "'b' is an executable" check
    library b 1.0.0 2
    program 1 'c = { path = "../b" }'
    refuses N0322 "named 'b', not 'c'" fetch
    exits 1 within app fetch --diagnostics-format json
    jq -e '.diagnostics[0] | .code == "N0322" and .file == "ceesafe.toml" and .start.line == 6' "$stdout"

    library a 1.0.0 'b.value()' 'b = { path = "../b" }'
    library fork/b 1.0.0 5
    program 'a.value()' 'a = { path = "../a" }' 'b = { path = "../fork/b" }'
    refuses N0326 "'app' takes the folder '../fork/b'" fetch
    program 'a.value()' 'a = { path = "../a" }' '[patch]' 'b = { path = "../fork/b" }'
    prints 5
    program 1 '[patch]' 'b = { path = "../fork/b" }'
    refuses N0321 'nothing in the build depends on it' fetch
    exits 2 cee fetch
    exits 2 within app fetch b
}

sources_may_be_in_the_working_folder() {
    start
    program 'a.value()' 'a = { path = "../a" }'
    library a 1.0.0 'extra()'
    add_fields a 'sources = ["src", "./src", "../app"]'
    mv app/src/main.cee main.cee
    add_fields app 'sources = ["../main"]'
    mkdir main
    mv main.cee main
    echo 'fn extra() -> u32 => 4;' >app/-extra.cee
    prints 4
    rm -r main
    refuses N0321 "cannot read the folder '../main'" check
}

# add_fields FOLDER LINE...: to its `[package]`.
add_fields() {
    fields_file=$1/ceesafe.toml
    shift
    printf '%s\n' "$@" | sed -i '1r /dev/stdin' "$fields_file"
}

# shellcheck disable=SC2016 # The variables are the manifest's.
libraries_reach_the_link_in_order() {
    start
    library low 1.0.0 1
    add_fields low 'links = ["z", "low"]' 'lib-dirs = ["$VENDOR/lib", "lib"]'
    library high 1.0.0 1 'low = { path = "../low" }' '[target.linux]' 'links = ["tux"]' '[target.macos]' 'lib-dirs = ["$NO"]'
    add_fields high 'links = ["z", "high"]' 'lib-dirs = ["${VENDOR}/lib"]'
    program 1 'low = { path = "../low" }' 'high = { path = "../high" }'
    unset VENDOR NO
    refuses N0321 'VENDOR is not set' build
    export VENDOR='/a vendor'
    exits 0 within app build --emit c -o c
    is app/c/ceesafe_link.txt "$(printf '%s\n' '-L/a vendor/lib' -L../low/lib -lhigh -ltux -lz -llow)"
}

run_tests a_diamond_of_folders faults_of_the_graph sources_may_be_in_the_working_folder libraries_reach_the_link_in_order
