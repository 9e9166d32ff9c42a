#!/bin/sh
# The language server: scripted exchanges with the sanitized compiler, and a session in Neovim.
# shellcheck disable=SC2016 # The `$` of jq.
. "$(dirname "$0")/../../lib.sh"

here=$root/tests/tools/lsp

# script FILTER: the messages, framed. The filter has client.jq, `$shapes`, `$typed`, and `$folder` as a URI.
script() {
    jq -n -j -L "$here" --rawfile shapes "$here/shapes.cee" --rawfile typed "$here/typed.cee" \
        --arg folder "file://$(pwd -P)" \
        "include \"client\"; ($1) | tojson | \"Content-Length: \(utf8bytelength)\r\n\r\n\(.)\""
}

# serve STATUS [OPTION...]: gives the server the file `requests`, and keeps its messages in `replies`.
serve() {
    status=$1
    shift
    exits "$status" "$CEESAFEC_SANITIZED" lsp "$@" <requests
    is "$stderr" ''
    tr -d '\r' <"$stdout" | sed 's/Content-Length: [0-9]*$//' | jq -s . >replies
}

# exchange FILTER [OPTION...]
exchange() {
    script "start, ($1), stop" >requests
    shift
    serve 0 "$@"
}

# finds FILTER TEXT
finds() {
    jq -r -L "$here" --arg folder "file://$(pwd -P)" "include \"client\"; $1" replies >found
    is found "$2"
}

hover_has_types_docs_and_effects() {
    exchange 'open("a:"; $shapes), ask_at("hover"; "a:"; $shapes; "at.s|um", "|report(Shape", "(poi|nt) +", "|at.sum",
        "point.|x", "|Point.or", " |+ twice", "borrow |T", "Shape.|Nothing", "|writeLine", "fn |main", "|fn main")'
    finds 'map(select(.id | strings | contains("|")) | .result.contents.value // "-" | gsub("```(ceesafe)?"; "")
        | gsub("\n+"; " / ") | ltrimstr(" / ") | rtrimstr(" / "))[]' 'fn sum(borrow this) -> i32 / Effects: none / Both coordinates.
fn report(shape: Shape) / Effects: sleep
var point: Point
let at: Point
x: i32
struct Point / Somewhere.
i32
T
Nothing
public fn writeLine<T: Printable>(value: T) / Effects: sleep / Writes `value` and ends the line.
fn main() / Effects: sleep
-'
    finds 'published("a:") | tojson' '[[]]'
}

definitions_and_references_count_utf16_units() {
    exchange 'open("a:"; $shapes), ask_at("definition"; "a:"; $shapes; "+ tw|ice", "|Console"),
        ask_at("references"; "a:"; $shapes; "var |point", "|x: i32", "thing.|size"),
        ask("uses"; "references"; "a:"; {position: place($shapes; "|Dot(Point)")})'
    finds '[reply("+ tw|ice").result] | places' 'a: 21:3-21:8'
    finds 'reply("|Console").result' null
    finds 'reply("var |point").result | places' \
        'a: 33:8-33:13, a: 35:4-35:9, a: 35:51-35:56, a: 35:60-35:65, a: 36:21-36:26'
    finds 'reply("|x: i32").result | places' 'a: 2:4-2:5, a: 5:36-5:37, a: 8:39-8:40, a: 35:10-35:11'
    finds 'reply("thing.|size").result | places' 'a: 14:7-14:11, a: 18:7-18:11, a: 21:52-21:56, a: 35:66-35:70'
    finds 'reply("uses").result | places' 'a: 25:14-25:17, a: 36:17-36:20'
}

completion_works_in_broken_code() {
    exchange 'open("a:"; ""), (("point.", "if (point.s", "let n = twice(Point.", "match (0) { Shape.", "label.", "Box.",
        "let n = 1 +; fn g<T: Sized>(t: T, u: Unknown) { t.", "// point.", "point") as $line
        | ($shapes | sub("report.Shape.*"; $line + " ")) as $text
        | change("a:"; $text + "struct {"), ask_at("completion"; "a:"; $text; $line + "| \n"))'
    finds 'map(.result | arrays | map(.label)[:4] | join(" "))[]' 'x y sum size
x y sum size
origin
Dot Nothing
length ptr indexOfByte indexOf
create createIn intoRaw fromRaw
size'
    finds 'reply("point.| \n").result[2] | "\(.kind) \(.detail) \(.documentation.value)"' \
        '2 fn sum(borrow this) -> i32 Both coordinates.'
}

async_code_has_hover_and_completion() {
    exchange '("async fn level() -> u32 => 3;\nasync fn work() {\n    var seen = await level();\n"
        + "    await Async.scope(0u8, (s) => { s.spawn(async () => { seen += 1; return Ok(); }); })!;\n}\n") as $text
        | open("a:"; $text), ask_at("hover"; "a:"; $text; "await |level", "fn |work", "|seen += 1"),
        ask_at("completion"; "a:"; $text; "Async.|scope", "s.|spawn"),
        (($text | sub("s.spawn.*; }.; "; "s. ")) as $typing | change("a:"; $typing), ask_at("completion"; "a:"; $typing; "s.| "))'
    finds 'reply("await |level", "fn |work", "|seen += 1").result.contents.value | gsub("```(ceesafe)?|\n"; "")' \
        'async fn level() -> u32Effects: none
async fn work()Effects: alloc, suspend
var seen: u32'
    finds 'reply("Async.|scope").result | map(.label)[:2] | join(" ")' 'scope scopeIn'
    finds 'reply("s.|spawn", "s.| ").result | map(.label) | sort | join(" ")' 'spawn spawnSend
spawn spawnSend'
}

hover_works_in_broken_code() {
    exchange '($shapes | sub("y: i32;"; "y: [i32") | sub("point.size...;"; "(")) as $text
        | open("a:"; $text), ask_at("hover"; "a:"; $text; "(|point) +", "|report(Shape"),
        ask("symbols"; "documentSymbol"; "a:"; {})'
    finds 'reply("symbols").result[0].children[1] | "\(.detail) \(.range | spot)"' 'y: [i32 3:4-3:11'
    finds 'map(.result | objects | .contents.value // empty)[]' '```ceesafe
var point: Point
```
```ceesafe
fn report(shape: Shape)
```'
}

diagnostics_follow_the_text() {
    exchange '"\ufefffn f() { let a = 1; a = 2; }\r\nfn g() { let b = 1; let b = \"😀\"; }" as $text
        | open("a:"; $text), ask("fix"; "codeAction"; "a:"; {range: (place($text; "|a = 2") | {start: ., end: .})}),
        ask("none"; "codeAction"; "a:"; {range: (place($text; "|fn g") | {start: ., end: .})}),
        change("a:"; "fn f() {}"), settle, change("a:"; "fn"), close("a:")'
    finds 'published("a:") | map(map("\(.code) \(.range | spot) \(.relatedInformation | map(.location) | places)") | tojson)[]' \
        '["N0211 0:21-0:22 a: 0:14-0:15","N0203 1:24-1:25 a: 1:13-1:14"]
[]
[]'
    finds 'reply("fix").result[] | "\(.kind) \(.diagnostics[0].code) \(.edit.changes["a:"][] | "\(.range | spot) \(.newText)")"' \
        'quickfix N0211 0:10-0:13 var'
    finds 'reply("none").result | length' 0
}

symbols_and_formatting() {
    exchange 'open("a:"; $shapes), open("b:"; "fn  f( ){ }"), open("c:"; "fn f( {"), ask("symbols"; "documentSymbol"; "a:"; {}),
        (("a:", "b:", "c:") as $uri | ask($uri; "formatting"; $uri; {}))'
    finds 'def show: map("\(.name):\(.kind)" + (.children | if . then "(\(show))" else "" end)) | join(" ");
        reply("symbols").result | show' "Point:23(x:8 y:8 origin:6 sum:6) Shape:10(Dot:22 Nothing:22) Sized:11(size:6) \
impl Sized for Point:19(size:6) twice:12 report:12 main:12"
    finds 'reply("a:", "b:", "c:").result | map([(.range | spot), .newText]) | tojson' '[]
[["0:0-0:11","fn f() {}\n"]]
[]'
}

a_plain_client_gets_only_what_it_declared() {
    script 'start_with({hover: {contentFormat: ["plaintext", "markdown"]}}), open("a:"; $shapes),
        ask_at("hover"; "a:"; $shapes; "at.s|um"), ask_at("completion"; "a:"; $shapes; "Shape.|Nothing", "point.|x"),
        ask("symbols"; "documentSymbol"; "a:"; {}), ("fn f() { let a = 1; a = 2; }" as $text | open("b:"; $text),
        ask("fix"; "codeAction"; "b:"; {range: (place($text; "|a = 2") | {start: ., end: .})})), stop' >requests
    serve 0
    finds 'reply("at.s|um").result.contents | "\(.kind) \(.value | split("\n")[0])"' 'plaintext fn sum(borrow this) -> i32'
    finds 'reply("Shape.|Nothing").result[:2] | map(.kind) | tojson' '[12,12]'
    finds 'reply("point.|x").result[2].documentation' 'Both coordinates.'
    finds 'reply("symbols").result[:7] | map("\(.containerName // "").\(.name):\(.kind)") | join(" ")' \
        '.Point:5 Point.x:8 Point.y:8 Point.origin:6 Point.sum:6 .Shape:10 Shape.Dot:14'
    finds '[reply("symbols").result[1].location] | places' 'a: 2:4-2:11'
    finds 'map(select(.params.uri == "b:"))[0].params | [has("version"), (.diagnostics[0]
        | has("relatedInformation"), (.message | contains("b::1:14: note: ")))] | tojson' '[false,false,true]'
    finds '[reply("start").result.capabilities.codeActionProvider, reply("fix").result] | tojson' '[null,[]]'
}

actions_include_guesses_and_obey_only() {
    exchange '"fn f(n: u32) -> u8 { let a = 1; a = 2; return n as u8; }" as $text | open("a:"; $text),
        ((null, ["quickfix"], ["refactor", ""], ["source.fixAll"], ["quickfix.x"]) as $only | ask($only | tojson; "codeAction";
            "a:"; {range: {start: place($text; "|fn"), end: ($text | end_of)}, context: {only: $only}}))'
    finds 'map(.result | arrays | length) | tojson' '[2,2,2,0,0]'
    finds 'reply("null").result | map([.diagnostics[0].code, .isPreferred]) | tojson' '[["N0211",true],["N0208",null]]'
}

# codes_are CODES FILE [OPTION...]: of the diagnostics when the file is opened as it is on disk.
codes_are() {
    wanted=$1 file=$2
    shift 2
    exchange "open(\$folder + \"/$file\"; $(jq -R -s . "$file"))" "$@"
    finds 'map(.params.diagnostics // empty)[0] | map(.code) | join(" ")' "$wanted"
}

names_decide_which_files_are_one_program() {
    mkdir 'a b%' deep
    echo 'fn main() { helper(); }' >'a b%/main.cee'
    echo 'fn helper() { let stray = LIMIT; }' >'a b%/helper.cee'
    echo 'const LIMIT: u8 = 1;' >'a b%/limit é.cee'
    echo 'fn main() { helper(); wrong(); }' >'a b%/other.cee'
    echo 'fn stray() -> u8 {}' >'a b%/stray.cee'
    exchange '($folder + "/a%20b%25/") as $in | "fn helper() { let stray = LIMIT; }" as $text
        | open($in + "helper.cee"; $text), ask_at("references"; $in + "helper.cee"; $text; "|helper", "|LIMIT"),
        open($in + "limit%20%c3%a9.cee"; "const LIMIT: u8 = true;"), settle, close($in + "limit%20%c3%a9.cee")'
    finds 'reply("|helper", "|LIMIT").result | places' 'helper.cee 0:3-0:9, main.cee 0:12-0:18
helper.cee 0:26-0:31, limit%20%C3%A9.cee 0:6-0:11'
    finds 'published($folder + "/a%20b%25/helper.cee")[] | map("\(.severity) \(.message[:60])") | tojson' '[]
["3 this file may not be fully checked until limit é.cee:1 is me"]
[]'

    echo 'fn main() { far(); }' >main.cee
    echo 'fn far() {}' >deep/far.cee
    codes_are N0200 main.cee
    codes_are '' main.cee main.cee deep deep/far.cee
    exits 2 "$CEESAFEC" lsp missing
}

options_choose_the_profile() {
    echo 'fn f() { Console.writeLine(1); }' >hosted.cee
    codes_are '' hosted.cee --stdio --clientProcessId=$$
    codes_are N0293 hosted.cee --profile freestanding
    { echo '// profile: freestanding' && cat hosted.cee; } >marked.cee
    codes_are N0293 marked.cee
    echo 'fn g(lock: borrow SpinLock<u8>) {}' >kernel.cee
    codes_are N0204 kernel.cee
    codes_are '' kernel.cee --profile freestanding --kernel cosmoos
}

bad_messages_get_errors() {
    {
        script 'request(1; "shutdown"; null), open("early:"; "fn"), start, request(2; "initialize"; {}), [], {id: 3},
            {jsonrpc: "2.0", id: 4, result: null}, request({}; "shutdown"; null), request(5; "no/such"; {}),
            notify("no/such"; 1), notify("textDocument/didOpen"; []), change("never:"; ""), ask(6; "hover"; "early:"; {}),
            open("file:///%00/%zz"; "fn \u0000"), ask(7; "hover"; "file:///%00/%zz"; {position: {line: -1, character: 0}}),
            ask(8; "codeAction"; "file:///%00/%zz"; {}),
            ask(9; "hover"; "file:///%00/%zz"; {position: {line: 99999999999, character: 99999999999}})'
        printf 'Content-Length: 3\r\n\r\n{"\377'
        printf 'Content-Length: 99999999999999999999\r\n\r\nContent-Type: x\r\n\r\n'
        printf 'content-length:400\n\n%0400d' 0 | tr 0 '[' | sed 's/:4\[\[/:400/'
        printf 'Content-Length: 2\r\n\r\n{"too":"long"}'
        script 'request(10; "shutdown"; null), request(11; "shutdown"; null), notify("exit"; null), settle'
    } >requests
    serve 0
    finds 'map(select(has("id")) | "\(.id):\(.error.code // "ok")") | join(" ")' "1:-32002 start:ok 2:-32600 null:-32600 \
3:-32600 null:-32600 5:-32601 6:-32602 7:-32602 8:-32602 9:ok null:-32700 null:-32700 null:-32700 null:-32700 null:-32700 \
10:ok 11:-32600"
    { script start && printf 'Content-Length: 50\r\n\r\n{'; } >requests
    serve 1
}

# Each text is checked, and is then the subject of one request, at its end. A dot always gets completion.
every_prefix_is_survived() {
    exchange 'open("a:"; ""), (range($typed | length + 1) as $length | $typed[:$length] as $text
        | change("a:"; $text), ask($length; if $text | endswith(".") then "completion"
            else ["hover", "documentSymbol", "references", "documentSymbol"][$length % 4] end; "a:"; {position: ($text | end_of)}))'
    finds 'faults | length' 0
    finds "map(select(.id | numbers) | has(\"result\")) | all and length > 300" true
    finds 'published("a:") | "\(length > 300) \(.[-1])"' 'true []'
}

# Sends that many edits, each of which is checked, and gives the server's resident kilobytes once it has answered.
resident_after() {
    script "(range($1) as \$n | \"file:///nowhere/\(\$n / 10 | floor).cee\" as \$uri | (\$shapes + \" \" * \$n) as \$text
        | if \$n % 10 == 0 then open(\$uri; \$text), ask_at(\"hover\"; \$uri; \$text; \"|report\") else change(\$uri; \$text) end,
        settle, if \$n % 10 == 9 then close(\$uri) else empty end), request(\"last\"; \"\$/nothing\"; null), settle" >&3 &
    grep -q '"id":"last"' <&4
    wait $!
    awk '/^VmRSS/ { print $2 }' "/proc/$server/status"
}

memory_does_not_grow() {
    mkfifo input output
    "$CEESAFEC" lsp <input >output &
    server=$!
    exec 3>input 4<output
    script start >&3
    before=$(resident_after 100)
    after=$(resident_after 1000)
    script stop >&3
    wait "$server"
    [ "$before" -gt 0 ] && [ "$after" -le $((before + 256)) ] || fail "from $before kB to $after kB"
}

neovim_is_a_client() {
    mkdir 'é #1' bin
    ln -s "$CEESAFEC_SANITIZED" bin/ceesafec
    sed -n '/^```lua/,/^```$/{/^```/!p;}' "$root/docs/editors.md" >setup.lua
    printf '%s\n' 'struct Counter { hits: u32; }' '/// Adds one.' 'fn bump(counter: borrow mut Counter) { counter.hits += 1; }' \
        >'é #1/counter.cee'
    printf '%s\n' 'fn main() {' 'let counter = Counter{hits:0};' 'Console.write("😀"); bump(counter);' '}' >'é #1/main.cee'
    mkdir home
    PATH=$PWD/bin:$PATH HOME=$PWD/home XDG_CACHE_HOME=$PWD/home XDG_STATE_HOME=$PWD/home TMPDIR=$PWD/home \
        nvim --headless --clean -n -S "$here/neovim.lua"
    is seen 'N0249 counter
```ceesafe fn bump(counter: borrow mut Counter) ``` Effects: none Adds one.
é #1/counter.cee:2
hits'
    is 'é #1/main.cee' 'fn main() {
    var counter = Counter { hits: 0 };
    Console.write("😀");
    bump(mut counter);
}'
}

a_document_is_checked_with_its_package() {
    cp -R "$root"/tests/language/packages/*/ .
    program='"fn name() -> i64 => plane.only();\nfn main() { imported(); let n: bool = geometry.origin(); }"'
    uri='$folder + "/accepted/src/main.cee"'
    mv units away
    exchange "open($uri; $program), settle"
    finds "published($uri)[0][0].code" N0322
    mv away units
    exchange "open($uri; $program), ask_at(\"definition\"; $uri; $program; \"plane.o|nly\"),
        ask_at(\"completion\"; $uri; $program; \"plane.|only\")"
    finds '[reply("plane.o|nly").result | .uri | ltrimstr($folder)][]' /plane/src/lib.cee
    finds 'reply("plane.|only").result | map(.label) | join(" ")' \
        'Point CALLS name only made total nanoseconds Sided'
    finds "published($uri)[0] | map(.code) | join(\" \")" N0205
}

run_tests a_document_is_checked_with_its_package
run_tests hover_has_types_docs_and_effects definitions_and_references_count_utf16_units completion_works_in_broken_code \
    async_code_has_hover_and_completion \
    hover_works_in_broken_code diagnostics_follow_the_text symbols_and_formatting names_decide_which_files_are_one_program \
    a_plain_client_gets_only_what_it_declared actions_include_guesses_and_obey_only \
    options_choose_the_profile bad_messages_get_errors every_prefix_is_survived memory_does_not_grow neovim_is_a_client
