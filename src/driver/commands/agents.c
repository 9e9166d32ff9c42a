// Only the text between two markers is ours. Whatever else a file holds is its authors', and is kept byte for byte.
#include "driver/commands/agents.h"

#include "driver/commands/packages.h"
#include "driver/embedded.h"
#include "driver/output/outputs.h"
#include "driver/report.h"
#include "support/text.h"

#define START "<!--CEESAFE START-->"
#define END "<!--CEESAFE END-->"
#define IMPORT "@AGENTS.md"
#define SERVER(list, fields) \
    "{\n  \"" list "\": {\n    \"ceesafe\": { " fields "\"command\": \"ceesafec\", \"args\": [\"mcp\"] }\n  }\n}\n"

enum { LARGEST_FILE = 16 << 20 };

typedef struct {
    const char *name;
    const char *instructions; // The file that it reads.
    const char *preamble;     // What a new one has before our section. Null if it imports AGENTS.md instead.
    const char *settings, *server;
} Agent;

// The first is always chosen, since others refer to its file.
static const Agent AGENTS[] = {
    {"agents", "AGENTS.md", "", NULL, NULL},
    {"claude", "CLAUDE.md", NULL, ".mcp.json", SERVER("mcpServers", "")},
    {"gemini", "GEMINI.md", NULL, ".gemini/settings.json", SERVER("mcpServers", "")},
    {"copilot", ".github/copilot-instructions.md", "", ".vscode/mcp.json", SERVER("servers", "\"type\": \"stdio\", ")},
    {"cursor", ".cursor/rules/ceesafe.mdc",
     "---\ndescription: Working in a CeeSafe package\nalwaysApply: true\n---\n\n", ".cursor/mcp.json",
     SERVER("mcpServers", "")},
};

static bool choose(Arena *arena, const Words *names, bool *is_chosen) {
    is_chosen[0] = true;
    FOR_EACH (const Word, list, *names) {
        for (const char *at = *list; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
            const char *name = arena_text(arena, at, strcspn(at, ","));
            size_t row = 0;
            while (row < COUNT_OF(AGENTS) && strcmp(name, AGENTS[row].name) != 0)
                row++;
            if (row == COUNT_OF(AGENTS))
                return driver_fail(arena, "'--agent' takes agents, claude, gemini, copilot or cursor, not '%s'", name);
            is_chosen[row] = true;
        }
    }
    return true;
}

// From the first marker to the second.
static void write_section(Buffer *out, const char *line_end) {
    const EmbeddedFile *file = embedded_files;
    while (strcmp(file->path, "tools/templates/instructions.md") != 0)
        file++;
    buffer_format(out, START "%s", line_end);
    for (const char *line = file->text; *line; line = text_next_line(line))
        buffer_format(out, "%.*s%s", (int)strcspn(line, "\r\n"), line, line_end);
    buffer_text(out, END);
}

static bool only_imports(const char *text) {
    text += text_starts(text, "\xEF\xBB\xBF") ? strlen("\xEF\xBB\xBF") : 0;
    text += strspn(text, " \t\r\n");
    return text_starts(text, IMPORT) && text[strlen(IMPORT) + strspn(text + strlen(IMPORT), " \t\r\n")] == '\0';
}

// False if the markers are not a pair.
static bool refresh(Buffer *out, const char *old) {
    const char *line_end = strstr(old, "\r\n") ? "\r\n" : "\n";
    const char *start = strstr(old, START), *end = strstr(old, END);
    if (start && end && start < end) {
        buffer_bytes(out, old, (size_t)(start - old));
        write_section(out, line_end);
        buffer_text(out, end + strlen(END));
        return true;
    }
    buffer_text(out, old);
    if (only_imports(old))
        return true;
    if (*old)
        buffer_format(out, "%s%s", text_ends(old, "\n") ? "" : line_end, line_end);
    write_section(out, line_end);
    buffer_text(out, line_end);
    return !start && !end;
}

static void add_new(OutputFiles *files, Buffer *report, const char *path, const char *text) {
    VEC_PUSH(report->arena, files, (OutputFile){.path = path, .bytes = text, .length = strlen(text)});
    buffer_format(report, "Wrote %s\n", path);
}

static bool add_instructions(OutputFiles *files, Buffer *report, const char *path, const Agent *agent) {
    Arena *arena = report->arena;
    Buffer old = {.arena = arena}, text = {.arena = arena};
    if (host_path_kind(path) == PATH_MISSING) {
        write_section(&text, "\n");
        add_new(files, report, path,
                agent->preamble ? arena_format(arena, "%s%s\n", agent->preamble, buffer_string(&text)) : IMPORT "\n");
        return true;
    }
    const HostError error = host_read_file(&old, path, LARGEST_FILE);
    if (error)
        return driver_fail(arena, "cannot read '%s': %s", path, host_error_text(error));
    if (strlen(buffer_string(&old)) != old.length)
        return driver_fail(arena, "'%s' is not UTF-8 text, so nothing was written", path);
    if (!refresh(&text, buffer_string(&old)))
        return driver_fail(arena, "'%s' needs both " START " and, after it, " END ", or neither", path);
    const bool is_current = strcmp(buffer_string(&text), buffer_string(&old)) == 0;
    if (!is_current)
        VEC_PUSH(arena, files, (OutputFile){path, text.bytes, text.length, .keeps_mode = true});
    buffer_format(report, is_current ? "Left %s, which is up to date\n" : "Updated %s\n", path);
    return true;
}

bool agents_add_files(OutputFiles *files, Buffer *report, const char *folder, const Words *names) {
    Arena *arena = report->arena;
    bool is_chosen[COUNT_OF(AGENTS)] = {false};
    if (!choose(arena, names, is_chosen))
        return false;
    const char *prefix = strcmp(folder, ".") == 0 ? "" : path_join(arena, folder, "");
    for (const Agent *agent = AGENTS; agent != AGENTS + COUNT_OF(AGENTS); agent++) {
        if (!is_chosen[agent - AGENTS])
            continue;
        if (!add_instructions(files, report, arena_format(arena, "%s%s", prefix, agent->instructions), agent))
            return false;
        const char *settings = agent->settings ? arena_format(arena, "%s%s", prefix, agent->settings) : NULL;
        if (settings && host_path_kind(settings) == PATH_MISSING)
            add_new(files, report, settings, agent->server);
        else if (settings)
            buffer_format(report, "Left %s, which may have other servers; ours is 'ceesafec mcp'\n", settings);
    }
    return true;
}

bool agents_command(Arena *arena, const Options *options) {
    const char *manifest = packages_find_manifest(arena, options);
    OutputFiles files = {0};
    Buffer report = {.arena = arena};
    return manifest && agents_add_files(&files, &report, path_folder(arena, manifest), &options->agents) &&
           outputs_overwrite(arena, &files) && driver_print(&report);
}
