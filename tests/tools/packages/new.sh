# shellcheck shell=sh disable=SC2154

new_packages_work() {
    start
    exits 0 cee new hello
    holds_only hello .gitignore AGENTS.md ceesafe.toml src/main.cee
    exits 0 within hello/src run
    is "$stdout" 'Hello from hello'
    exits 0 cee new --lib --no-agent 'a b/maths/'
    holds_only 'a b/maths' .gitignore ceesafe.toml src/lib.cee tests/lib_tests.cee
    exits 0 within 'a b/maths' test --interp
    has "$stdout" '1 passed, 0 failed'
    for package in hello 'a b/maths'; do exits 0 cee fmt --check "$package"; done
}

new_modules_build() {
    start
    cee new --kernel cosmoos probe
    make -C probe CEESAFEC="$CEESAFEC"
    exits 0 cee verify --kernel cosmoos probe/out/probe.ko
    cee new --kernel linux sensor
    release=$(dpkg-query -W -f '${Depends}' linux-headers-cloud-amd64 | sed 's/^linux-headers-\([^ ,]*\).*/\1/')
    make -C sensor CEESAFEC="$CEESAFEC" KDIR="/usr/src/linux-headers-$release"
    has sensor/out/sensor/sensor.ko name=sensor
}

new_replaces_nothing() {
    mkdir -p clone/src
    echo mine | tee clone/.gitignore >clone/src/main.cee
    exits 2 cee new clone
    has "$stderr" "'clone/src/main.cee' exists already"
    holds_only clone .gitignore src/main.cee
    exits 0 within clone new --lib --no-agent .
    has clone/ceesafe.toml 'name = "clone"'
    is clone/.gitignore mine
    for arguments in my-app while '' 'a b' 'a --agent vim' 'a --agent claude --no-agent' 'a --lib --kernel linux'; do
        # shellcheck disable=SC2086 # Several words.
        exits 2 cee new $arguments
    done
    [ "$(echo *)" = clone ]
}

agents_keeps_what_authors_wrote() {
    exits 2 cee agents
    cee new app --agent claude,gemini --agent copilot,cursor
    holds_only app .cursor/mcp.json .cursor/rules/ceesafe.mdc .gemini/settings.json .github/copilot-instructions.md \
        .gitignore .mcp.json .vscode/mcp.json AGENTS.md CLAUDE.md GEMINI.md ceesafe.toml src/main.cee
    jq -e '.mcpServers.ceesafe == {command: "ceesafec", args: ["mcp"]}' app/.mcp.json
    jq -e '.servers.ceesafe.type == "stdio"' app/.vscode/mcp.json
    cp app/AGENTS.md section
    printf 'before\r\n<!--CEESAFE START-->\r\nold\r\n<!--CEESAFE END-->\r\nafter' >app/AGENTS.md
    printf 'notes' >app/GEMINI.md
    echo '{}' >app/.mcp.json
    exits 0 within app/src agents --agent claude,gemini
    has "$stdout" 'Left ../.mcp.json'
    { printf 'before\r\n' && sed 's/$/\r/' section && printf after; } | cmp - app/AGENTS.md
    { printf 'notes\n\n' && cat section; } | cmp - app/GEMINI.md
    is app/CLAUDE.md @AGENTS.md
    is app/.mcp.json '{}'
    exits 0 within app agents
    is "$stdout" 'Left AGENTS.md, which is up to date'
    echo '<!--CEESAFE START--> mine' >app/AGENTS.md
    exits 2 within app agents
    is app/AGENTS.md '<!--CEESAFE START--> mine'
}

run_tests new_packages_work new_modules_build new_replaces_nothing agents_keeps_what_authors_wrote
