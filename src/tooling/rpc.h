// JSON-RPC 2.0, as both servers speak it. How messages are framed is their own affair.
#ifndef TOOLING_RPC_H
#define TOOLING_RPC_H

#include "support/json.h"
#include "support/json_reader.h"

enum { RPC_MAX_BYTES = 64 << 20 }; // Of one message that is read.

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_NOT_INITIALISED = -32002, // LSP's.
    RPC_NO_RESOURCE = -32002,     // MCP's.
} RpcError;

typedef struct {
    const char *id; // As JSON. Null in a notification.
    const char *method;
    const Json *params;
} RpcCall;

// False if `text` is no request or notification. `reply` then has the error, or nothing if it was a response.
bool rpc_read(Buffer *text, RpcCall *call, Buffer *reply);

// The caller appends the result, and a closing brace.
void rpc_begin_result(Buffer *reply, const RpcCall *call);

// Replaces whatever `reply` has. The call is null if it could not be read.
void rpc_fail(Buffer *reply, const RpcCall *call, RpcError error, const char *format, ...) PRINTF_LIKE(4, 5);

// Has `work` write the reply in a process of its own, so that a fault in the compiler is only an error in the reply.
void rpc_reply_isolated(Buffer *reply, const RpcCall *call, void (*work)(void *context, Buffer *reply), void *context);

#endif
