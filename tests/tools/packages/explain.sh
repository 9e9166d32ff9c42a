# shellcheck shell=sh disable=SC2154

# An example is the manifest of `app`, or else commands to run there. What is printed goes to `said`.
try_example() (
    export HOME="$top/home"
    unset CEESAFE_HOME
    rm -rf app home
    cp -R locked app
    cd app || exit
    if [ "$(head -n 1 ../example)" = '[package]' ]; then
        cp ../example ceesafe.toml
        cee fetch
    else
        PATH=$top/bin:$PATH sh -e ../example
    fi
) >said 2>&1

the_pages_of_the_codes_are_true() {
    start_index
    release shapes 1.0.0 1
    release shapes 2.0.0 2
    release plot 0.3.0 1 'shapes = "1"'
    library geometry 1.0.0 1
    library fork/shapes 1.0.0 1
    git -C shapes tag v1
    library app 1.0.0 1 'shapes = "1"'
    fetches
    git init -q --bare app.git
    commit app
    git -C app remote add origin "$top/app.git"
    mv app locked
    mkdir bin
    ln -s "$CEESAFEC" bin/ceesafec

    codes=$(sed -n 's/^## //p' "$root/docs/diagnostics/manifests.md")
    [ -n "$codes" ]
    for code in $codes; do
        "$CEESAFEC" explain "$code" >page
        sed -n '/^Wrong.*:$/,/^Right:$/s/^    //p' page >example
        try_example && fail "the wrong example of $code passes"
        has said "error[$code]"
        sed -n '/^Right:$/,$s/^    //p' page >example
        try_example || fail "the right example of $code fails:" "$(cat said)"
    done
}

run_tests the_pages_of_the_codes_are_true
