// The loop: one message a line, the handshake, and the lists of tools and resources.
#include "host/input.h"
#include "host/process.h"
#include "tooling/mcp/tools.h"

static const char *const VERSIONS[] = {"2025-06-18", "2025-03-26", "2024-11-05"}; // The newest first.

static const Tool *const TOOLS[] = {&CHECK_TOOL,  &FIX_TOOL,     &FORMAT_TOOL, &RUN_TOOL,    &EMIT_C_TOOL,
                                    &SYMBOL_TOOL, &EXPLAIN_TOOL, &SEARCH_TOOL, &SECTION_TOOL};

static const char INSTRUCTIONS[] =
    "Tools for CeeSafe, a memory-safe systems language that compiles to C. After each edit call ceesafe_check. "
    "ceesafe_fix makes the repairs that are certain, ceesafe_explain tells what an error code means, and "
    "ceesafe_spec_search finds the language's rules. No tool writes a file.";

typedef struct {
    const FrontEnd *front_end;
    SourceTexts spec;
    Input input;
    bool is_structured; // The version has schemas for results.
} Server;

// Each of these appends a result and its closing brace, or replaces the reply with an error.
typedef void Method(Server *server, const RpcCall *call, Buffer *reply);

static void initialise(Server *server, const RpcCall *call, Buffer *reply) {
    const char *asked = json_name(json_member(call->params, "protocolVersion"));
    size_t chosen = COUNT_OF(VERSIONS) - 1;
    while (chosen != 0 && !(asked && strcmp(asked, VERSIONS[chosen]) == 0))
        chosen--;
    server->is_structured = chosen == 0;
    json_write(reply,
               "{'protocolVersion':%s,'capabilities':{'tools':{},'resources':{}},"
               "'serverInfo':{'name':'ceesafec','version':%s},'instructions':%s}}",
               VERSIONS[chosen], server->front_end->version, INSTRUCTIONS);
}

static void ping(Server *server, const RpcCall *call, Buffer *reply) {
    (void)server, (void)call;
    buffer_text(reply, "{}}");
}

// Tools.

static const Property *program_inputs(const Tool *tool) {
    return tool->takes_program ? PROGRAM_INPUTS : NULL;
}

static void list_tools(Server *server, const RpcCall *call, Buffer *reply) {
    (void)call;
    json_write(reply, "{'tools':[");
    for (size_t i = 0; i < COUNT_OF(TOOLS); i++) {
        json_separate(reply);
        json_write(reply,
                   "{'name':%s,'description':%s,'annotations':{'readOnlyHint':true},'inputSchema':", TOOLS[i]->name,
                   TOOLS[i]->description);
        write_schema(reply, program_inputs(TOOLS[i]), TOOLS[i]->inputs);
        if (server->is_structured) {
            json_write(reply, ",'outputSchema':");
            write_schema(reply, TOOLS[i]->outputs, NULL);
        }
        buffer_char(reply, '}');
    }
    buffer_text(reply, "]}}");
}

bool refuse(ToolCall *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    call->result.length = 0;
    buffer_text(&call->result, arena_vformat(call->arena, format, arguments));
    va_end(arguments);
    return false;
}

typedef struct {
    const Tool *tool;
    ToolCall call;
    bool is_structured;
} Job;

static void run_tool(void *context, Buffer *reply) {
    Job *job = context;
    const bool is_done = job->tool->run(&job->call);
    const char *result = buffer_string(&job->call.result);
    json_write(reply, "{'content':[{'type':'text','text':%s}],'isError':%d", result, !is_done);
    if (is_done && job->is_structured)
        buffer_format(reply, ",\"structuredContent\":%s", result);
    buffer_text(reply, "}}");
}

static void call_tool(Server *server, const RpcCall *call, Buffer *reply) {
    Arena *arena = reply->arena;
    const char *name = json_name(json_member(call->params, "name"));
    const Json *arguments = json_member(call->params, "arguments");
    const Tool *tool = NULL;
    for (size_t i = 0; name && i < COUNT_OF(TOOLS); i++)
        tool = strcmp(name, TOOLS[i]->name) == 0 ? TOOLS[i] : tool;
    const char *misfit = tool ? find_misfit(arena, arguments, program_inputs(tool), tool->inputs)
                              : arena_format(arena, "there is no tool '%s'", name ? name : "");
    if (misfit)
        rpc_fail(reply, call, RPC_INVALID_PARAMS, "%s", misfit);
    else
        rpc_reply_isolated(
            reply, call, run_tool,
            &(Job){tool, {arena, server->front_end, server->spec, arguments, {.arena = arena}}, server->is_structured});
}

// Resources.

static void list_resources(Server *server, const RpcCall *call, Buffer *reply) {
    (void)call;
    json_write(reply, "{'resources':");
    write_resources(reply, server->spec);
    buffer_text(reply, "}}");
}

static void read_resource(Server *server, const RpcCall *call, Buffer *reply) {
    const char *uri = json_name(json_member(call->params, "uri"));
    const SourceText *page = uri ? find_resource(server->spec, uri) : NULL;
    if (page)
        json_write(reply, "{'contents':[{'uri':%s,'mimeType':'text/markdown','text':%s}]}}", uri, page->text);
    else if (uri)
        rpc_fail(reply, call, RPC_NO_RESOURCE, "there is no resource '%s'", uri);
    else
        rpc_fail(reply, call, RPC_INVALID_PARAMS, "'uri' must be a string");
}

// Messages.

static void answer(Server *server, const RpcCall *call, Buffer *reply) {
    static const struct {
        const char *name;
        Method *method;
    } METHODS[] = {
        {"initialize", initialise},         {"ping", ping},
        {"tools/list", list_tools},         {"tools/call", call_tool},
        {"resources/list", list_resources}, {"resources/read", read_resource},
    };
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        if (strcmp(call->method, METHODS[i].name) == 0) {
            rpc_begin_result(reply, call);
            METHODS[i].method(server, call, reply);
            return;
        }
    }
    rpc_fail(reply, call, RPC_METHOD_NOT_FOUND, "there is no method '%s'", call->method);
}

// False when the client has gone.
static bool serve_message(Server *server, Arena *arena) {
    Buffer line = {.arena = arena}, reply = {.arena = arena};
    RpcCall call;
    if (!host_read_line(&server->input, &line, RPC_MAX_BYTES + 1))
        return false;
    if (line.length > RPC_MAX_BYTES)
        rpc_fail(&reply, NULL, RPC_PARSE_ERROR, "a message may have at most %d bytes", RPC_MAX_BYTES);
    else if (line.length != 0 && rpc_read(&line, &call, &reply) && call.id)
        answer(server, &call, &reply);
    if (reply.length != 0)
        buffer_char(&reply, '\n');
    return !host_print(STREAM_OUTPUT, &reply);
}

void mcp_serve(const FrontEnd *front_end, SourceTexts spec) {
    Server server = {front_end, spec, .is_structured = true};
    Arena arena = {0};
    while (serve_message(&server, &arena))
        arena_reset(&arena);
    arena_free(&arena);
}
