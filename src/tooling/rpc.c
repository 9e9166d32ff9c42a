// Reads and writes JSON-RPC messages. Neither LSP nor MCP allows batches, so an array is an invalid request.
#include "tooling/rpc.h"

#include "host/isolate.h"

static const char *spell_id(Arena *arena, const Json *id) {
    if (id->kind != JSON_STRING)
        return id->kind == JSON_NUMBER ? id->text.bytes : NULL;
    Buffer text = {.arena = arena};
    json_bytes(&text, id->text.bytes, id->text.length);
    return buffer_string(&text);
}

bool rpc_read(Buffer *text, RpcCall *call, Buffer *reply) {
    JsonError error;
    const Json *message = json_read(text->arena, buffer_string(text), text->length, &error);
    if (!message) {
        rpc_fail(reply, NULL, RPC_PARSE_ERROR, "not JSON at byte %zu: %s", error.offset, error.reason);
        return false;
    }
    const Json *id = json_member(message, "id");
    const char *version = json_name(json_member(message, "jsonrpc"));
    *call =
        (RpcCall){spell_id(text->arena, id), json_name(json_member(message, "method")), json_member(message, "params")};
    if (call->method && version && strcmp(version, "2.0") == 0 && (call->id || id->kind == JSON_ABSENT))
        return true;
    if (json_member(message, "result")->kind == JSON_ABSENT && json_member(message, "error")->kind == JSON_ABSENT)
        rpc_fail(reply, call, RPC_INVALID_REQUEST,
                 "a request is an object with 'jsonrpc': '2.0', a 'method', and a number or a string as its 'id'");
    return false;
}

static void begin_reply(Buffer *reply, const RpcCall *call) {
    buffer_format(reply, "{\"jsonrpc\":\"2.0\",\"id\":%s,", call && call->id ? call->id : "null");
}

void rpc_begin_result(Buffer *reply, const RpcCall *call) {
    begin_reply(reply, call);
    json_write(reply, "'result':");
}

void rpc_fail(Buffer *reply, const RpcCall *call, RpcError error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(reply->arena, format, arguments);
    va_end(arguments);
    reply->length = 0;
    begin_reply(reply, call);
    json_write(reply, "'error':{'code':-%u,'message':%s}}", (unsigned)-error, message);
}

void rpc_reply_isolated(Buffer *reply, const RpcCall *call, void (*work)(void *context, Buffer *reply), void *context) {
    const char *failure = host_call_isolated(work, context, reply);
    if (failure)
        rpc_fail(reply, call, RPC_INTERNAL_ERROR, "the compiler did not finish: %s", failure);
}
