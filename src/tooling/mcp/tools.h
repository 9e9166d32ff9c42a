// What the MCP server's files share. A tool is a row of a table, from which come its schemas and the check of its
// arguments, and a function that runs in a process of its own.
#ifndef TOOLING_MCP_TOOLS_H
#define TOOLING_MCP_TOOLS_H

#include "tooling/mcp/mcp.h"
#include "tooling/rpc.h"

// schema.c

typedef enum {
    SHAPE_TEXT,
    SHAPE_NAME, // A string without a NUL.
    SHAPE_NAMES,
    SHAPE_FLAG,
    SHAPE_COUNT,
    SHAPE_FILES,  // Objects with a `path` and a `text`.
    SHAPE_OBJECT, // These two are only in results.
    SHAPE_OBJECTS,
} Shape;

// A list of them ends with a null name.
typedef struct {
    const char *name;
    Shape shape;
    bool is_required;
    const char *description;    // May be null.
    const char *const *choices; // For names, up to a null. Null if any will do.
} Property;

// Either list may be null.
void write_schema(Buffer *out, const Property *first, const Property *second);

// Why the object does not fit that schema, or null.
const char *find_misfit(Arena *arena, const Json *object, const Property *first, const Property *second);

// Tools.

// The arguments fit the tool's schema.
typedef struct {
    Arena *arena;
    const FrontEnd *front_end;
    SourceTexts spec;
    const Json *arguments;
    Buffer result; // A JSON object, or the reason for a refusal.
} ToolCall;

typedef struct {
    const char *name, *description;
    bool takes_program; // It has PROGRAM_INPUTS too.
    const Property *inputs, *outputs;
    bool (*run)(ToolCall *call); // False for a refusal.
} Tool;

bool refuse(ToolCall *call, const char *format, ...) PRINTF_LIKE(2, 3);

static inline const Json *argument(const ToolCall *call, const char *name) {
    return json_member(call->arguments, name);
}

static inline uint64_t count_argument(const ToolCall *call, const char *name, uint64_t fallback) {
    uint64_t count = 0;
    return json_unsigned(argument(call, name), &count) ? count : fallback;
}

// programs.c

extern const Property PROGRAM_INPUTS[];
extern const Tool CHECK_TOOL, FIX_TOOL, FORMAT_TOOL, RUN_TOOL, EMIT_C_TOOL, SYMBOL_TOOL;

// pages.c

extern const Tool EXPLAIN_TOOL, SEARCH_TOOL, SECTION_TOOL;

void write_resources(Buffer *out, SourceTexts spec);
const SourceText *find_resource(SourceTexts spec, const char *uri); // Null if there is none.

#endif
