// Reads the client's capabilities. One that the client does not declare is taken to be absent.
#include "tooling/lsp/server.h"

// The formats are in the client's order of preference.
static bool prefers_markdown(const Json *formats) {
    FOR_EACH (const Json, format, formats->parts) {
        const char *name = json_name(format);
        if (name && (strcmp(name, "markdown") == 0 || strcmp(name, "plaintext") == 0))
            return strcmp(name, "markdown") == 0;
    }
    return false;
}

// A client that lists its kinds also promises to cope with any other.
static bool lists_kinds(const Json *feature, const char *key) {
    return json_member(json_member(feature, key), "valueSet")->kind == JSON_ARRAY;
}

Client read_client(const Json *capabilities) {
    const Json *features = json_member(capabilities, "textDocument");
    const Json *diagnostics = json_member(features, "publishDiagnostics");
    const Json *completion = json_member(features, "completion");
    const Json *symbols = json_member(features, "documentSymbol");
    const Json *actions = json_member(features, "codeAction");
    return (Client){
        .takes_related_information = json_member(diagnostics, "relatedInformation")->is_true,
        .takes_versions = json_member(diagnostics, "versionSupport")->is_true,
        .takes_markdown_hover = prefers_markdown(json_member(json_member(features, "hover"), "contentFormat")),
        .takes_markdown_completion =
            prefers_markdown(json_member(json_member(completion, "completionItem"), "documentationFormat")),
        .takes_any_completion_kind = lists_kinds(completion, "completionItemKind"),
        .takes_any_symbol_kind = lists_kinds(symbols, "symbolKind"),
        .takes_symbol_tree = json_member(symbols, "hierarchicalDocumentSymbolSupport")->is_true,
        .takes_actions = json_member(actions, "codeActionLiteralSupport")->kind == JSON_OBJECT,
        .takes_preferred_actions = json_member(actions, "isPreferredSupport")->is_true,
    };
}
