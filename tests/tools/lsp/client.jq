# The messages of an editor, and ways to look at the replies.

def units: [explode[] | if . > 65535 then 2 else 1 end] | add // 0;
def end_of: split("\n") | {line: ([length - 1, 0] | max), character: (.[-1] // "" | units)};

# The position of the `|` in `$mark`, which without it is a part of `$text`.
def place($text; $mark): ($mark | split("|")) as $sides | ($text | split($sides | add)) as $parts
    | if ($parts | length) < 2 then error("no \($mark)") else $parts[0] + $sides[0] | end_of end;

def notify($method; $params): {jsonrpc: "2.0", method: $method, params: $params};
def request($id; $method; $params): notify($method; $params) + {id: $id};
def start_with($features): request("start"; "initialize"; {capabilities: {textDocument: $features}}), notify("initialized"; {});
def start: start_with({
    publishDiagnostics: {relatedInformation: true, versionSupport: true},
    hover: {contentFormat: ["markdown", "plaintext"]},
    completion: {completionItem: {documentationFormat: ["markdown"]}, completionItemKind: {valueSet: [range(1; 26)]}},
    documentSymbol: {hierarchicalDocumentSymbolSupport: true, symbolKind: {valueSet: [range(1; 27)]}},
    codeAction: {codeActionLiteralSupport: {codeActionKind: {valueSet: ["quickfix"]}}, isPreferredSupport: true}});
def stop: request("stop"; "shutdown"; null), notify("exit"; null);
def open($uri; $text): notify("textDocument/didOpen"; {textDocument: {uri: $uri, version: 1, text: $text}});
def change($uri; $text): notify("textDocument/didChange"; {textDocument: {uri: $uri, version: 2}, contentChanges: [{text: $text}]});
def close($uri): notify("textDocument/didClose"; {textDocument: {uri: $uri}});
def ask($id; $what; $uri; $more): request($id; "textDocument/" + $what; {textDocument: {uri: $uri}} + $more);
def ask_at($what; $uri; $text; $mark):
    ask($mark; $what; $uri; {position: place($text; $mark), context: {includeDeclaration: true}});

# Diagnostics are published before any request is answered.
def settle: request("settle"; "$/nothing"; null);

def reply($id): map(select(.id == $id)) | if length == 1 then .[0] else error("\(length) replies to \($id)") end;
def published($uri): map(select(.params.uri == $uri) | .params.diagnostics);
def spot: "\(.start.line):\(.start.character)-\(.end.line):\(.end.character)";
def places: map("\(.uri | split("/")[-1]) \(.range | spot)") | join(", ");
def faults: map(select(tostring | contains("did not finish")));
