#!/bin/sh
# The echo server of docs/examples, with the benchmark's client, on the loopback address.
# shellcheck source=tests/lib.sh disable=SC2317
. "$(dirname "$0")/../../lib.sh"

# serves COMMAND...
serves() {
    "$CEESAFEC" build -o load "$root/tools/bench/echo/load.cee"
    mkfifo port
    "$@" >port &
    server=$!
    trap 'kill $server' EXIT
    read -r number <port
    # The second clients get the descriptors that the first have given back.
    exits 0 timeout 120 ./load "$number" 50 20
    exits 0 timeout 120 ./load "$number" 60 20
}

the_compiled_server_answers_many_clients() {
    cee build --deny-warnings --cflag -fsanitize=address,undefined -o server "$root/docs/examples/echo/echo.cee"
    serves ./server
}

so_does_the_interpreted_one() {
    serves "$CEESAFEC" run --interp "$root/docs/examples/echo/echo.cee"
}

run_tests the_compiled_server_answers_many_clients so_does_the_interpreted_one
