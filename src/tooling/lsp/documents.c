// The open documents. Each has an arena of its own, which is replaced with its text.
#include "support/path.h"
#include "tooling/lsp/server.h"

Document *find_document(const Workspace *workspace, const char *uri) {
    FOR_EACH (Document, document, workspace->documents)
        if (uri && strcmp(document->uri, uri) == 0)
            return document;
    return NULL;
}

static bool share_folder(const char *first, const char *second) {
    const size_t length = (size_t)(path_name(first) - first);
    return length == (size_t)(path_name(second) - second) && strncmp(first, second, length) == 0;
}

void touch_document(Workspace *workspace, const Document *document) {
    FOR_EACH (Document, other, workspace->documents)
        other->is_stale |= workspace->program.count != 0 || (other->manifest && document->manifest) ||
                           share_folder(other->source.path, document->source.path);
}

void close_document(Workspace *workspace, Document *document) {
    touch_document(workspace, document);
    arena_free(&document->arena);
    *document = VEC_POP(&workspace->documents);
}

void store_document(Workspace *workspace, const char *uri, const Json *version, JsonText text) {
    Document *earlier = find_document(workspace, uri);
    if (earlier)
        close_document(workspace, earlier);
    VEC_PUSH(workspace->arena, &workspace->documents, (Document){0});
    Document *document = &VEC_LAST(&workspace->documents);
    Arena *arena = &document->arena;
    const char *path = path_of_uri(arena, uri);
    document->uri = arena_text(arena, uri, strlen(uri));
    document->is_file = path != NULL;
    document->manifest = path ? workspace->front_end->find_manifest(arena, path_folder(arena, path)) : NULL;
    document->source =
        (SourceText){path ? path : document->uri, arena_text(arena, text.bytes, text.length), text.length};
    if (version->kind == JSON_NUMBER)
        document->version = arena_text(arena, version->text.bytes, version->text.length);
    touch_document(workspace, document);
}
