// The `ceesafec` command: read the options, run the command that they name, and end as it says.
#include "driver/commands/agents.h"
#include "driver/commands/build.h"
#include "driver/commands/cbind.h"
#include "driver/commands/doc.h"
#include "driver/commands/explain.h"
#include "driver/commands/fix.h"
#include "driver/commands/fmt.h"
#include "driver/commands/new.h"
#include "driver/commands/packages.h"
#include "driver/commands/serve.h"
#include "driver/commands/verify.h"
#include "driver/operands.h"
#include "driver/report.h"
#include "driver/version.h"

static bool print_information(const Options *options, Arena *arena) {
    Buffer text = {.arena = arena};
    if (options->shows_help)
        options_write_help(&text, options->command);
    else
        buffer_format(&text, "ceesafec %s\n", host_variable("CEESAFEC_COMPAT", CEESAFEC_VERSION));
    return driver_print(&text);
}

// False after a fault of usage or of the environment. Otherwise `end` says how this process is to end.
static bool execute(Arena *arena, const Words *arguments, ChildEnd *end) {
    Options options;
    if (!options_parse(&options, arena, arguments))
        return false;
    if (options.shows_help || options.shows_version)
        return print_information(&options, arena);
    if (!operands_resolve(&options, arena, end))
        return false;
    if (end->status != EXIT_OK)
        return true;
    if (!options_finish(&options, arena))
        return false;
    switch (options.command) {
    case COMMAND_PARSE:
    case COMMAND_CHECK:
    case COMMAND_AUDIT:
    case COMMAND_BUILD:
    case COMMAND_RUN:
    case COMMAND_TEST:
        return build_command(arena, &options, end);
    case COMMAND_VERIFY:
        return verify_command(arena, &options, end);
    case COMMAND_FMT:
        return fmt_command(arena, &options, end);
    case COMMAND_FIX:
        return fix_command(arena, &options, end);
    case COMMAND_EXPLAIN:
        return explain_command(arena, &options);
    case COMMAND_DOC:
        return doc_command(arena, &options, end);
    case COMMAND_CBIND:
        return cbind_command(arena, &options, end);
    case COMMAND_LSP:
    case COMMAND_MCP:
        return serve_command(arena, &options, end);
    case COMMAND_NEW:
        return new_command(arena, &options);
    case COMMAND_AGENTS:
        return agents_command(arena, &options);
    case COMMAND_FETCH:
        return fetch_command(arena, &options, end);
    case COMMAND_PUBLISH:
        return publish_command(arena, &options, end);
    case COMMAND_INDEX_CHECK:
        return index_check_command(arena, &options, end);
    case COMMAND_NONE:
    case COMMAND_COUNT:
        break;
    }
    UNREACHABLE();
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Words arguments = {0};
    for (int i = 1; i < argc; i++)
        VEC_PUSH(&arena, &arguments, argv[i]);
    ChildEnd end = {.status = EXIT_OK};
    const bool is_done = execute(&arena, &arguments, &end);
    arena_free(&arena);
    if (end.signal)
        host_end_by_signal(end.signal);
    return is_done ? end.status : EXIT_ENVIRONMENT;
}
