// The loop: framing, the protocol's life cycle, and which function answers what.
#include "tooling/lsp/server.h"

#include "host/input.h"
#include "host/isolate.h"

#include <stdlib.h>
#include <strings.h>

typedef enum { STARTING, RUNNING, SHUT_DOWN } Phase;

typedef struct {
    Workspace workspace;
    Arena *arena; // Emptied after each message.
    Input input;
    Phase phase;
    bool has_ended; // By `exit`, or because nobody is listening.
} Server;

// Framing.

static void send(Server *server, const Buffer *message) {
    if (message->length == 0)
        return;
    Buffer framed = {.arena = server->arena};
    buffer_format(&framed, "Content-Length: %zu\r\n\r\n", message->length);
    buffer_bytes(&framed, message->bytes, message->length);
    server->has_ended |= host_print(STREAM_OUTPUT, &framed) != 0;
}

// The header is looked for at the end of a line too, which finds the next message after one whose length was wrong.
static bool read_length(Buffer *line, size_t *length) {
    static const char NAME[] = "Content-Length:";
    const char *colon = strrchr(buffer_string(line), ':');
    if (!colon || (size_t)(colon + 1 - line->bytes) < strlen(NAME) ||
        strncasecmp(colon + 1 - strlen(NAME), NAME, strlen(NAME)) != 0)
        return false;
    char *end = NULL;
    const unsigned long long number = strtoull(colon + 1, &end, 10);
    *length = end[strspn(end, " \t")] == '\0' && number <= RPC_MAX_BYTES ? (size_t)number : 0;
    return true;
}

// False at the end of the input. The message is empty if its header has no length that can be used.
static bool receive(Server *server, Buffer *message) {
    Buffer line = {.arena = server->arena};
    size_t length = 0;
    for (bool has_header = false; host_read_line(&server->input, &line, RPC_MAX_BYTES); line.length = 0) {
        if (line.length == 0 && has_header)
            return host_read_bytes(&server->input, message, length);
        has_header |= line.length != 0;
        read_length(&line, &length);
    }
    return false;
}

// Diagnostics.

static void begin_publishing(Buffer *out, const Server *server, const Document *document) {
    json_write(out, "{'jsonrpc':'2.0','method':'textDocument/publishDiagnostics','params':{'uri':%s,", document->uri);
    if (document->version && server->workspace.client.takes_versions)
        buffer_format(out, "\"version\":%s,", document->version);
    json_write(out, "'diagnostics':");
}

static void check_document(void *query, Buffer *out) {
    write_diagnostics(out, query);
}

static void publish(Server *server, Document *document) {
    document->is_stale = false;
    Buffer list = {.arena = server->arena}, message = {.arena = server->arena};
    const char *failure = host_call_isolated(
        check_document, &(Query){.arena = server->arena, .workspace = &server->workspace, .document = document}, &list);
    begin_publishing(&message, server, document);
    if (failure)
        json_write(&message,
                   "[{'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}},'severity':1,"
                   "'source':'ceesafec','message':%s}]",
                   arena_format(server->arena, "the compiler did not finish: %s", failure));
    else
        buffer_bytes(&message, list.bytes, list.length);
    buffer_text(&message, "}}");
    send(server, &message);
}

// A text that the editor is already replacing is not worth checking, unless a request is about to be answered.
static void publish_stale(Server *server, bool yields_to_input) {
    for (uint32_t i = server->workspace.documents.count; i-- > 0;) {
        Document *document = &server->workspace.documents.items[i];
        if (document->is_stale && !(yields_to_input && host_input_is_ready(&server->input)))
            publish(server, document);
    }
}

// Notifications.

static bool is_method(const RpcCall *call, const char *name) {
    return strcmp(call->method, name) == 0;
}

static const char *uri_of(const RpcCall *call) {
    return json_name(json_member(json_member(call->params, "textDocument"), "uri"));
}

static void store(Server *server, const RpcCall *call, const Json *holder) {
    const Json *text = json_member(holder, "text");
    if (uri_of(call) && text->kind == JSON_STRING && json_member(holder, "range")->kind != JSON_OBJECT)
        store_document(&server->workspace, uri_of(call),
                       json_member(json_member(call->params, "textDocument"), "version"), text->text);
}

static void forget(Server *server, Document *document) {
    Buffer message = {.arena = server->arena};
    begin_publishing(&message, server, document);
    buffer_text(&message, "[]}}");
    send(server, &message);
    close_document(&server->workspace, document);
}

static void take_notice(Server *server, const RpcCall *call) {
    Document *document = find_document(&server->workspace, uri_of(call));
    const Json *changes = json_member(call->params, "contentChanges");
    server->has_ended |= is_method(call, "exit");
    if (server->phase != RUNNING)
        return;
    if (is_method(call, "textDocument/didOpen"))
        store(server, call, json_member(call->params, "textDocument"));
    else if (document && is_method(call, "textDocument/didChange") && changes->parts.count != 0)
        store(server, call, &VEC_LAST(&changes->parts));
    else if (document && is_method(call, "textDocument/didSave"))
        touch_document(&server->workspace, document);
    else if (document && is_method(call, "textDocument/didClose"))
        forget(server, document);
}

// Requests.

typedef enum { OF_DOCUMENT, OF_POSITION, OF_RANGE } Subject;

typedef struct {
    const char *method;
    Subject subject;
    const char *capability; // A member of the server's, as JSON.
    void (*write)(Buffer *out, Query *query);
} Feature;

static const Feature FEATURES[] = {
    {"textDocument/hover", OF_POSITION, "\"hoverProvider\":true", write_hover},
    {"textDocument/definition", OF_POSITION, "\"definitionProvider\":true", write_definition},
    {"textDocument/references", OF_POSITION, "\"referencesProvider\":true", write_references},
    {"textDocument/completion", OF_POSITION, "\"completionProvider\":{\"triggerCharacters\":[\".\"]}",
     write_completions},
    {"textDocument/codeAction", OF_RANGE, "\"codeActionProvider\":{\"codeActionKinds\":[\"quickfix\"]}",
     write_code_actions},
    {"textDocument/documentSymbol", OF_DOCUMENT, "\"documentSymbolProvider\":true", write_symbols},
    {"textDocument/formatting", OF_DOCUMENT, "\"documentFormattingProvider\":true", write_formatting},
};

static void initialise(Server *server, const RpcCall *call, Buffer *reply) {
    server->phase = RUNNING;
    server->workspace.client = read_client(json_member(call->params, "capabilities"));
    rpc_begin_result(reply, call);
    json_write(reply,
               "{'serverInfo':{'name':'ceesafec','version':%s},'capabilities':{'positionEncoding':'utf-16',"
               "'textDocumentSync':{'openClose':true,'change':1,'save':true}",
               server->workspace.front_end->version);
    for (size_t i = 0; i < COUNT_OF(FEATURES); i++)
        if (FEATURES[i].write != write_code_actions || server->workspace.client.takes_actions)
            buffer_format(reply, ",%s", FEATURES[i].capability);
    buffer_text(reply, "}}}");
}

typedef struct {
    const RpcCall *call;
    const Feature *feature;
    Query query;
} Request;

static void write_answer(void *context, Buffer *reply) {
    Request *request = context;
    rpc_begin_result(reply, request->call);
    request->feature->write(reply, &request->query);
    buffer_char(reply, '}');
}

static void use_feature(Server *server, const RpcCall *call, const Feature *feature, Buffer *reply) {
    const Document *document = find_document(&server->workspace, uri_of(call));
    const Json *range = json_member(call->params, "range");
    const Query query = {server->arena, &server->workspace, document, .params = call->params};
    if (!document)
        rpc_fail(reply, call, RPC_INVALID_PARAMS, "'textDocument.uri' is not that of an open document");
    else if (feature->subject == OF_POSITION && !is_position(json_member(call->params, "position")))
        rpc_fail(reply, call, RPC_INVALID_PARAMS, "'position' needs a 'line' and a 'character'");
    else if (feature->subject == OF_RANGE &&
             !(is_position(json_member(range, "start")) && is_position(json_member(range, "end"))))
        rpc_fail(reply, call, RPC_INVALID_PARAMS, "'range' needs a 'start' and an 'end' position");
    else
        rpc_reply_isolated(reply, call, write_answer, &(Request){call, feature, query});
}

static void answer(Server *server, const RpcCall *call, Buffer *reply) {
    const Feature *feature = NULL;
    for (size_t i = 0; i < COUNT_OF(FEATURES); i++)
        feature = is_method(call, FEATURES[i].method) ? &FEATURES[i] : feature;
    publish_stale(server, false);
    if (server->phase == STARTING && is_method(call, "initialize")) {
        initialise(server, call, reply);
    } else if (server->phase == STARTING) {
        rpc_fail(reply, call, RPC_NOT_INITIALISED, "'initialize' comes first");
    } else if (server->phase == SHUT_DOWN || is_method(call, "initialize")) {
        rpc_fail(reply, call, RPC_INVALID_REQUEST, "the server is %s",
                 server->phase == RUNNING ? "initialised" : "shut down");
    } else if (is_method(call, "shutdown")) {
        server->phase = SHUT_DOWN;
        rpc_begin_result(reply, call);
        buffer_text(reply, "null}");
    } else if (feature) {
        use_feature(server, call, feature, reply);
    } else {
        rpc_fail(reply, call, RPC_METHOD_NOT_FOUND, "there is no method '%s'", call->method);
    }
}

static void serve_message(Server *server) {
    Buffer message = {.arena = server->arena}, reply = {.arena = server->arena};
    RpcCall call;
    publish_stale(server, true);
    if (!receive(server, &message))
        server->has_ended = true;
    else if (message.length == 0)
        rpc_fail(&reply, NULL, RPC_PARSE_ERROR, "a message needs a 'Content-Length' from 1 to %d", RPC_MAX_BYTES);
    else if (rpc_read(&message, &call, &reply))
        call.id ? answer(server, &call, &reply) : take_notice(server, &call);
    send(server, &reply);
}

int lsp_serve(const FrontEnd *front_end, Words program) {
    Arena lasting = {0}, passing = {0};
    Server *server = ARENA_NEW(&lasting, Server);
    server->workspace = (Workspace){&lasting, front_end, .program = program};
    server->arena = &passing;
    while (!server->has_ended) {
        serve_message(server);
        arena_reset(&passing);
    }
    const int status = server->phase == SHUT_DOWN ? EXIT_OK : EXIT_PROGRAM_ERRORS;
    FOR_EACH (Document, document, server->workspace.documents)
        arena_free(&document->arena);
    arena_free(&passing);
    arena_free(&lasting);
    return status;
}
