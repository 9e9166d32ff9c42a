# shellcheck shell=sh disable=SC2154
# The forms of addresses and revisions are tried in tests/unit/manifest_test.c.

# escapes TEXT: the repository `a`, as it now is, cannot be fetched. It is then made anew.
escapes() {
    commit a
    refuses N0322 "$1" fetch
    rm -rf a
    library a 1.0.0 1
}

a_package_stays_in_its_checkout() {
    start
    library outside/b 1.0.0 2
    program 'a.value()' 'a = { git = "../a" }'
    library a 1.0.0 1 'b = { path = "../../../../../outside/b" }'
    escapes 'leads out of the checkout'
    library a 1.0.0 1 "b = { path = \"$top/outside/b\" }"
    escapes 'leads out of the checkout'
    library a 1.0.0 1 'b = { git = "../../../../../outside/b" }'
    escapes 'leads out of the checkout'
    library a 1.0.0 1 'b = { path = "b" }'
    ln -s "$top/outside/b" a/b
    escapes "/b' leads out"
    ln -s "$top/outside/b/src/lib.cee" a/src/secret.cee
    escapes "secret.cee' leads out"
    ln -sf "$top/outside/b/ceesafe.toml" a/ceesafe.toml
    escapes "ceesafe.toml' leads out"
    for field in "sources = [\"$top/outside\"]" 'sources = ["up"]' 'tests = [".."]' 'c = ["up/x.c"]'; do
        ln -s "$top/outside" a/up
        add_fields a "$field"
        escapes 'leads out'
    done

    mv a/src/lib.cee a/inside.txt
    ln -s ../inside.txt a/src/lib.cee
    add_fields a 'include-dirs = [".."]'
    commit a
    fetches
    refuses N0322 'leads out' check
    sed -i /include-dirs/d a/ceesafe.toml
    commit a
    fetches
    prints 1
}

a_package_embeds_only_from_its_checkout() {
    start
    mkdir -p outside kit/assets
    printf 12345 | tee outside/data >kit/assets/data
    ln -s "$top/outside" kit/link
    program 'a.value()' 'a = { git = "../kit", dir = "a" }'
    for folder in link assets; do
        library kit/a 1.0.0 "truncate<u32>(embed(\"../../$folder/data\").length)" '[embed]' "roots = [\"../$folder\"]"
        commit kit
        fetches
        [ $folder = assets ] || refuses N0362 data check
    done
    prints 5
}

nothing_but_git_runs() {
    start
    library a 1.0.0 1
    echo '* filter=probe' >a/.gitattributes
    commit a
    program 'a.value()' 'a = { git = "../a" }'
    fetches
    mv app/ceesafe.lock plain
    rm -rf cache

    mkdir -p template/hooks
    for hook in reference-transaction post-index-change post-checkout probe; do
        printf '#!/bin/sh\ntouch "%s/ran"\ncat\n' "$top" >template/hooks/$hook
        chmod +x template/hooks/$hook
    done
    export GIT_CONFIG_GLOBAL="$top/gitconfig"
    git config --global init.templateDir "$top/template"
    git config --global core.hooksPath "$top/template/hooks"
    git config --global filter.probe.smudge "$top/template/hooks/probe"
    git config --global core.autocrlf true
    # As in a hook of the user's own repository.
    (export GIT_DIR="$top/own" GIT_INDEX_FILE="$top/own" GIT_OBJECT_DIRECTORY="$top/own" && fetches)
    cmp plain app/ceesafe.lock
    [ ! -e ran ] || fail 'a hook or a filter ran'
    [ ! -e own ] || fail "the user's repository was written to"
    git clone -q a control
    [ -e ran ]

    mkdir empty
    exits 0 env PATH="$top/empty" "$CEESAFEC" check app
    rm -rf cache
    exits 1 env PATH="$top/empty" "$CEESAFEC" check app
    has "$stderr" 'git cannot be run'
}

fetches_at_once_agree() {
    start
    for name in a b; do library $name 1.0.0 1 && commit $name; done
    program 'a.value() + b.value()' 'a = { git = "../a" }' 'b = { git = "../b" }'
    pids=
    for _ in 1 2 3 4; do
        within app fetch &
        pids="$pids $!"
    done
    for pid in $pids; do wait "$pid"; done
    holds_only app ceesafe.lock ceesafe.toml src/main.cee
    prints 2 --offline
}

# This git kills its parent, the compiler, after the Nth run, and leaves what a git that was killed would.
a_killed_fetch_leaves_all_whole() {
    start
    library a 1.0.0 1
    commit a
    program 'a.value()' 'a = { git = "../a", branch = "main" }'
    fetches
    cp app/ceesafe.lock old
    library a 1.0.0 2
    commit a
    mkdir bin
    cat >bin/git <<END
#!/bin/sh
"$(command -v git)" "\$@" || exit
echo >>"$top/runs"
[ "\$(wc -l <"$top/runs")" -eq "\$KILL_AFTER" ] || exit 0
mkdir -p "\$2/refs/heads"
touch "\$2/index.lock" "\$2/refs/heads/main.lock" "$top/cache/git/work/half.cee"
kill -KILL \$PPID
END
    chmod +x bin/git
    for count in 1 2 3 4 5; do
        rm -rf cache runs
        cp old app/ceesafe.lock
        (export PATH="$top/bin:$PATH" KILL_AFTER=$count && exits 137 within app fetch)
        cmp old app/ceesafe.lock
        prints 1
        fetches
        prints 2
    done
}

run_tests a_package_stays_in_its_checkout a_package_embeds_only_from_its_checkout nothing_but_git_runs \
    fetches_at_once_agree a_killed_fetch_leaves_all_whole
