// What the language server's files share. The server itself keeps nothing but the texts of the open documents. Each
// answer is worked out afresh in a process of its own, so none is stale, and no document can end the server or grow it.
#ifndef TOOLING_LSP_SERVER_H
#define TOOLING_LSP_SERVER_H

#include "tooling/lsp/lsp.h"
#include "tooling/rpc.h"

// client.c

// What the client understands beyond the protocol's first version.
typedef struct {
    bool takes_related_information, takes_versions; // In diagnostics.
    bool takes_markdown_hover, takes_markdown_completion;
    bool takes_any_completion_kind, takes_any_symbol_kind;
    bool takes_symbol_tree;
    bool takes_actions, takes_preferred_actions;
} Client;

Client read_client(const Json *capabilities);

// documents.c

typedef struct {
    Arena arena; // Of all its texts.
    const char *uri;
    SourceText source; // If the URI names no file, it is the path too.
    bool is_file;
    const char *manifest; // The nearest above it, or null.
    const char *version;  // As JSON, or null.
    bool is_stale;        // Its diagnostics may have changed since they were published.
} Document;

typedef struct {
    Arena *arena;
    const FrontEnd *front_end;
    Client client;
    Words program;
    VEC(Document) documents; // The latest to change is last.
} Workspace;

// The pointer lasts until a document is stored or closed. Null if it is not open.
Document *find_document(const Workspace *workspace, const char *uri);
void store_document(Workspace *workspace, const char *uri, const Json *version, JsonText text);
void close_document(Workspace *workspace, Document *document);

// Marks the documents that may be in one program with this one.
void touch_document(Workspace *workspace, const Document *document);

// uri.c

// Null unless it is a `file:` URI of this machine.
const char *path_of_uri(Arena *arena, const char *uri);
const char *uri_of_path(Arena *arena, const char *path);

// membership.c

// The files of the program that the document is in, itself first. An open one has the editor's text.
typedef struct {
    SourceTexts sources;
    Words uris;
    OpenPackage package; // It has no project unless the document is one of its files.
} Members;

Members find_members(Arena *arena, const Workspace *workspace, const Document *document);

// query.c

// One question about one document.
typedef struct {
    Arena *arena;
    const Workspace *workspace;
    const Document *document;
    const Json *params;
    Compiled compiled; // The document is its `first_file`.
    Words uris;        // From that file on.
    OpenPackage package;
} Query;

// Both fill in `compiled`: the first with the document's program, and the second with its text alone, unread.
void compile_document(Query *query, Goal goal, uint32_t completed_offset);
void load_document(Query *query);

static inline const SourceFile *document_file(const Query *query) {
    return source_file(query->compiled.sources, query->compiled.first_file);
}

bool is_position(const Json *position);
uint32_t read_position(const Query *query, const Json *position); // In the document.
bool is_in_document(const Query *query, Span span);
const char *uri_at(const Query *query, Span span); // Null in the library, and for nowhere.
void write_range(Buffer *out, const Query *query, Span span);
void write_location(Buffer *out, const Query *query, Span span);
void write_edit(Buffer *out, const Query *query, Span span, const char *text);

// These append the result of a request, or the list of a notification.

// problems.c
void write_diagnostics(Buffer *out, Query *query);
void write_code_actions(Buffer *out, Query *query);

// names.c
void write_hover(Buffer *out, Query *query);
void write_definition(Buffer *out, Query *query);
void write_references(Buffer *out, Query *query);
void write_completions(Buffer *out, Query *query);

// layout.c
void write_symbols(Buffer *out, Query *query);
void write_formatting(Buffer *out, Query *query);

#endif
