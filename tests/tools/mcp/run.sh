#!/bin/sh
# The MCP server: scripted exchanges with the sanitized compiler.
# shellcheck disable=SC2016 # The `$` of jq.
. "$(dirname "$0")/../../lib.sh"

client='def request($id; $method; $params): {jsonrpc: "2.0", id: $id, method: $method, params: $params};
    def start($version): request("start"; "initialize"; {protocolVersion: $version}),
        {jsonrpc: "2.0", method: "notifications/initialized"};
    def call($id; $tool; $arguments): request($id; "tools/call"; {name: ("ceesafe_" + $tool), arguments: $arguments});
    def source($text): {files: [{path: "main.cee", text: $text}]};
    def run($id; $body; $more): call($id; "run"; source("fn main() { \($body) }") + $more);
    def reply($id): map(select(.id == $id))[0];
    def data($id): reply($id).result.structuredContent;
    def refusal($id): reply($id).result | select(.isError).content[0].text;'

serve() {
    exits 0 "$CEESAFEC_SANITIZED" mcp "$@" <requests
    is "$stderr" ''
    jq -R fromjson "$stdout" | jq -s . >replies
}

# exchange FILTER [OPTION...]
exchange() {
    jq -n -c "$client start(\"2025-06-18\"), ($1)" >requests
    shift
    serve "$@"
}

finds() {
    jq -r "$client $1" replies >found
    is found "$2"
}

the_version_decides_the_form_of_results() {
    jq -n -c "$client"' ("2024-11-05", "2999-01-01") as $version | start($version), request("list"; "tools/list"; {}),
        call("check"; "check"; source(""))' >requests
    serve
    finds '.[0, 3].result.protocolVersion' '2024-11-05
2025-06-18'
    finds '.[1, 4].result.tools | map(has("outputSchema")) | unique | tojson' '[false]
[true]'
    finds '.[4].result.tools | map(.name[8:]) | join(" ")' 'check fix format run emit_c symbol explain spec_search spec_section'
    finds '.[2, 5].result | .structuredContent == (.content[0].text | fromjson)' 'false
true'
}

tools_agree_with_the_commands() {
    echo 'fn main() {   let a = [1, 2]; a[0] = 2; Console.writeLine(a[Process.argumentCount()]) }' >main.cee
    cp main.cee original
    exchange '{paths: ["main.cee", "./main.cee"]} as $disk | call("check"; "check"; $disk), call("fix"; "fix"; $disk),
        call("no c"; "emit_c"; $disk), call("no format"; "format"; {text: "fn {", path: "x.cee"}),
        call("explain"; "explain"; {code: "N0249"}), call("no code"; "explain"; {code: "N9999"})'
    cmp main.cee original
    exits 1 "$CEESAFEC" check --diagnostics-format=json main.cee
    finds 'data("check") | tojson' "$(cat "$stdout")"
    exits 0 "$CEESAFEC" fix main.cee
    finds 'data("fix") | "\(.applied) \(.diagnostics.errors) \(.files[0].text)"' "2 0 $(cat main.cee)"
    finds 'data("explain") | "\(.code): \(.meaning)\n\n\(.paragraphs | join("\n\n"))\n\n\(.example)"' "$("$CEESAFEC" explain N0249)"
    finds '[refusal("no c", "no format") | contains("N0100")], refusal("no code") | tostring' "[true,true]
there is no code 'N9999'"

    exchange "call(\"format\"; \"format\"; {text: $(jq -R -s . main.cee)}),"'
        call("c"; "emit_c"; {paths: ["main.cee"], explain: ["bounds-checks"]}),
        call("symbol"; "symbol"; {paths: ["main.cee"], path: "main.cee", line: 1, column: 31}),
        call("bare"; "check"; {paths: ["main.cee"], profile: "freestanding"}),
        call("float"; "check"; source("const A: f32 = 1.0;") + {noFloat: true})'
    finds 'data("format").text' "$("$CEESAFEC" fmt --stdout main.cee)"
    exits 0 "$CEESAFEC" build --emit c --explain-bounds-checks -o c main.cee
    finds 'data("c").explanations' "$(cat "$stdout")"
    finds 'data("c").files[] | select(.path == "main.c").text' "$(cat c/main.c)"
    finds 'data("symbol") | "\(.signature) \(.declaration.column)"' 'var a: [i32; 2] 19'
    finds '[data("bare", "float").diagnostics[0].code] | join(" ")' 'N0293 N0297'
}

a_call_may_choose_another_profile() {
    exchange 'source("fn f(lock: borrow SpinLock<u8>) {}") as $code | call("given"; "check"; $code),
        call("hosted"; "check"; $code + {profile: "hosted"})' --profile freestanding --kernel cosmoos
    finds '[data("given", "hosted").errors] | tojson' '[0,1]'
}

a_run_has_outcomes_and_limits() {
    exchange 'run("echo"; "var line = String.create(); while (Console.readLine(mut line)!) { Console.write(line.view()); }
            Console.write(Process.argument(1)!); Process.exit(70);"; {stdin: "a\nb\u0000\n", args: ["é"]}),
        run("panic"; "assert(Process.argumentCount() == 0);"; {}), run("loop"; "loop {}"; {maxSteps: 5000}),
        run("loud"; "for (i in 0..9) { Console.write(i); } Process.exit(3);"; {maxOutputBytes: 4}), run("wrong"; "x();"; {})'
    finds 'data("echo", "panic", "loop", "loud", "wrong") | [.outcome, .exitCode, .stdout, .truncated, .diagnostics.errors] | tojson' \
        '["exited",70,"ab\u0000é",false,null]
["panicked",134,"",false,null]
["fault",70,"",false,null]
["exited",3,"0123",true,null]
["not-compiled",1,"",false,1]'
    finds 'data("loop").stderr | contains("more than 5000 steps")' true
}

# Each program first shows, outside the sandbox, that it does reach the host.
a_run_cannot_reach_the_host() {
    export MARKER=visible
    echo kept >note
    echo 'fn main() { Console.write(File.open("note").isOk()); }' >read.cee
    echo 'fn main() { Console.write(File.remove("note").isOk()); }' >remove.cee
    echo 'fn main() { Console.write(Environment.variable("MARKER") ?? "unset"); }' >variable.cee
    echo 'fn main() { var line = String.create(); Console.write(Console.readLine(mut line)!); }' >input.cee
    printf '%s\n' 'extern "C" { fn getpid() -> i32; }' '/// Safety: it takes nothing.' \
        'fn main() { Console.write(unsafe { getpid() } > 0); }' >foreign.cee
    for name in read variable input foreign remove; do
        "$CEESAFEC" run "$name.cee" <read.cee
    done >outside
    is outside truevisibletruetruetrue
    echo kept >note

    # The last request is longer than the server reads at once, so there is input left for a program to take.
    exchange '(("read", "remove", "variable", "input", "foreign") as $name | call($name; "run"; {paths: [$name + ".cee"]})),
        request("after"; "ping"; {padding: ("x" * 100000)})'
    finds 'data("read", "remove", "variable", "input", "foreign") | "\(.outcome) \(.stdout)\(.stderr | split(" at ")[0] // "")"' \
        "fault ceesafe interp: fault: refused: a sandboxed program has no files
fault ceesafe interp: fault: refused: a sandboxed program has no files
exited unset
exited false
fault ceesafe interp: fault: unsupported: call to C function 'getpid'"
    finds 'reply("after").result | tojson' '{}'
    is note kept
}

the_specification_is_embedded() {
    exchange 'call("search"; "spec_search"; {query: "COPY move types", limit: 2}), call("none"; "spec_search"; {query: "copy zzzz"}),
        call("number"; "spec_section"; {document: "type-system", section: "14.1"}),
        call("title"; "spec_section"; {document: "moves", section: "Moves and destruction"}),
        call("missing"; "spec_section"; {document: "moves", section: "1"}), request("list"; "resources/list"; {}),
        request("read"; "resources/read"; {uri: "ceesafe://docs/spec/moves.md"})'
    finds 'data("search").results | length, (.[0] | "\(.document) \(.heading) \(.uri)")' '2
moves §14.1 Copy and move types ceesafe://docs/spec/moves.md'
    finds '(data("none").results | length), (refusal("missing") | contains("no section"))' '0
true'
    finds '[data("number").text | split("\n")[] | select(startswith("## "))][0]' '## §14.1 Copy and move types'
    finds 'data("title").text' "$(cat "$root/spec/moves.md")"
    finds 'reply("read").result.contents[0].text' "$(cat "$root/spec/moves.md")"
    finds 'reply("list").result.resources | length' "$(find "$root/spec" -maxdepth 1 -name '*.md' | wc -l)"
}

bad_requests_get_errors() {
    mkfifo pipe.cee
    {
        printf '{"jsonrpc":\n\n[]\n\377\n'
        jq -n -c "$client"' request(1; "no/such"; {}), call(2; "nothing"; {}), call(3; "check"; []), call(4; "check"; {files: [1]}),
            call(5; "check"; source("") + {profile: "x"}), call(6; "run"; source("") + {maxSteps: -1}), call(7; "format"; {}),
            call(8; "check"; source("") + {nofloat: true}), request(9; "resources/read"; {uri: "ceesafe://docs/x"}),
            call(10; "check"; {}), call(11; "check"; {paths: ["missing.cee"]}), call(12; "check"; {paths: ["requests"]}),
            call(13; "check"; {paths: ["pipe.cee"]}), call(14; "symbol"; source("") + {path: "x", line: 1, column: 1}),
            call(15; "symbol"; source("") + {path: "main.cee", line: 0, column: 1})'
        printf '{"jsonrpc":"2.0","id":16,"method":"ping"}'
    } >requests
    serve
    finds 'map(.error.code // if .result.isError then "refused" else "ok" end | tostring) | join(" ")' "-32700 -32600 -32700 \
-32601 -32602 -32602 -32602 -32602 -32602 -32602 -32602 -32002 refused refused refused refused refused refused ok"
    exits 2 "$CEESAFEC" mcp main.cee
}

a_call_may_mean_a_package() {
    cp -R "$root"/tests/language/packages/*/ .
    echo 'absent = { path = "../absent" }' >>refused/ceesafe.toml
    cd accepted
    exchange 'call("run"; "run"; {}), call("check"; "check"; {paths: ["../units"]}),
        call("broken"; "check"; {paths: ["../refused"]})'
    finds 'refusal("broken") | contains("N0322")' true
    finds 'data("run").stdout[:2], data("check").errors' "$(printf '29\n0')"
}

run_tests a_call_may_mean_a_package
run_tests the_version_decides_the_form_of_results tools_agree_with_the_commands a_run_has_outcomes_and_limits \
    a_call_may_choose_another_profile a_run_cannot_reach_the_host the_specification_is_embedded bad_requests_get_errors
