// The tools that take source code.
#include "backend/backend.h"
#include "diagnostics/render.h"
#include "host/file_set.h"
#include "interpreter/interpreter.h"
#include "support/text.h"
#include "tooling/fix.h"
#include "tooling/format/format.h"
#include "tooling/mcp/tools.h"
#include "tooling/meanings.h"

enum { DEFAULT_STEPS = 10000000, DEFAULT_OUTPUT_BYTES = 65536, PANIC_STATUS = 134 };

// The program.

const Property PROGRAM_INPUTS[] = {
    {"files", SHAPE_FILES,
     .description = "The program's sources. Give this or 'paths', or neither for the server's folder's package."},
    {"paths", SHAPE_NAMES, .description = "The program's .cee files, to be read from disk, or one package's folder."},
    {"profile", SHAPE_NAME, .choices = (const char *const[]){"hosted", "freestanding", NULL}},
    {"noFloat", SHAPE_FLAG, .description = "Refuse floating-point types and literals."},
    {0},
};

static bool read_source(ToolCall *call, const char *path, SourceTexts *files) {
    if (!text_ends(path, ".cee"))
        return refuse(call, "'%s' is not a .cee file", path);
    if (host_path_kind(path) == PATH_SPECIAL)
        return refuse(call, "'%s' is not a regular file", path);
    Buffer text = {.arena = call->arena};
    const HostError error = host_read_file(&text, path, RPC_MAX_BYTES);
    if (error)
        return refuse(call, "cannot read '%s': %s", path, host_error_text(error));
    VEC_PUSH(call->arena, files, (SourceText){path, buffer_string(&text), text.length});
    return true;
}

static bool refuse_for_errors(ToolCall *call, const Diagnostics *diagnostics, const SourceMap *sources) {
    diag_render_text(&call->result, diagnostics, sources, false);
    return false;
}

static bool read_package(ToolCall *call, const char *manifest, CompileRequest *request) {
    const OpenPackage package = call->front_end->open_package(call->arena, manifest);
    if (!package.project)
        return refuse_for_errors(call, package.diagnostics, package.manifests);
    if (package.sources.count == 0)
        return refuse(call, "the package of '%s' has no .cee file", manifest);
    request->project = package.project;
    const bool reads_tests = request->goal != GOAL_C && request->goal != GOAL_RUN;
    const Words lists[] = {package.sources, reads_tests ? package.tests : (Words){0}};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (const Word, path, lists[i])
            if (!read_source(call, *path, &request->files))
                return false;
    return true;
}

// Null unless the call means a package: by naming no program, or one folder as its paths.
static const char *find_manifest(ToolCall *call, const Json *files, const Json *paths) {
    const char *folder = paths->parts.count == 1 ? json_name(&paths->parts.items[0]) : ".";
    const bool means_package =
        files->parts.count == 0 && paths->parts.count <= 1 && host_path_kind(folder) == PATH_FOLDER;
    return means_package ? call->front_end->find_manifest(call->arena, folder) : NULL;
}

static bool read_program(ToolCall *call, CompileRequest *request) {
    const Json *files = argument(call, "files"), *paths = argument(call, "paths");
    const char *manifest = find_manifest(call, files, paths);
    if (!manifest && (files->parts.count == 0) == (paths->parts.count == 0))
        return refuse(call, "give the program either as 'files' or as 'paths'");
    const char *profile = json_name(argument(call, "profile"));
    request->is_hosted = profile && strcmp(profile, "hosted") == 0;
    request->is_freestanding = profile && !request->is_hosted;
    request->no_float = argument(call, "noFloat")->is_true;
    if (manifest)
        return read_package(call, manifest, request);
    FOR_EACH (const Json, file, files->parts) {
        const JsonText text = json_member(file, "text")->text;
        VEC_PUSH(call->arena, &request->files,
                 (SourceText){json_name(json_member(file, "path")), text.bytes, text.length});
    }
    FileSet seen;
    file_set_init(&seen, call->arena);
    FOR_EACH (const Json, path, paths->parts)
        if (file_set_add(&seen, json_name(path)) && !read_source(call, json_name(path), &request->files))
            return false;
    return true;
}

static bool compile(ToolCall *call, CompileRequest request, Compiled *compiled) {
    if (!read_program(call, &request))
        return false;
    const bool fits = call->front_end->compile(call->front_end, call->arena, &request, compiled);
    if (!fits)
        refuse(call, "a dependency cannot be read, or the sources exceed %d MiB", SOURCE_MAX_BYTES >> 20);
    return fits;
}

static void write_diagnostics(Buffer *out, const Compiled *compiled) {
    diag_render_json(out, compiled->diagnostics, compiled->sources);
    out->length--; // Its line's end.
}

static void write_text(Buffer *out, Buffer *text) {
    const char *bytes = buffer_string(text);
    json_bytes(out, bytes, text->length);
}

static void write_file(Buffer *out, const char *path, Buffer *text) {
    json_separate(out);
    json_write(out, "{'path':%s,'text':", path);
    write_text(out, text);
    buffer_char(out, '}');
}

// Checking, fixing and formatting.

static bool check(ToolCall *call) {
    Compiled compiled;
    if (!compile(call, (CompileRequest){.goal = GOAL_CHECK}, &compiled))
        return false;
    write_diagnostics(&call->result, &compiled);
    return true;
}

const Tool CHECK_TOOL = {
    "ceesafe_check",
    "Check a program's syntax, types and ownership. Each diagnostic has its code, place, notes, fixes and guesses.",
    .takes_program = true,
    .outputs = (const Property[]){{"version", SHAPE_COUNT, .is_required = true},
                                  {"errors", SHAPE_COUNT, .is_required = true},
                                  {"warnings", SHAPE_COUNT, .is_required = true},
                                  {"diagnostics", SHAPE_OBJECTS, .is_required = true},
                                  {0}},
    .run = check,
};

static bool fix(ToolCall *call) {
    Compiled compiled;
    if (!compile(call, (CompileRequest){.goal = GOAL_FIX}, &compiled))
        return false;
    Buffer *out = &call->result;
    json_write(out, "{'applied':%u,'files':[", compiled.fix_count);
    for (FileId id = compiled.first_file; id.index < compiled.sources->files.count; id.index++) {
        const SourceFile *file = source_file(compiled.sources, id);
        Buffer text = {.arena = call->arena};
        fix_write_file(&text, &(FixRound){0}, file);
        write_file(out, file->path, &text);
    }
    json_write(out, "],'diagnostics':");
    write_diagnostics(out, &compiled);
    buffer_char(out, '}');
    return true;
}

const Tool FIX_TOOL = {
    "ceesafe_fix",
    "Make every repair that cannot change the meaning, and give the new texts and what is still wrong. Writes no file.",
    .takes_program = true,
    .outputs = (const Property[]){{"files", SHAPE_FILES, .is_required = true},
                                  {"applied", SHAPE_COUNT, .is_required = true},
                                  {"diagnostics", SHAPE_OBJECT, .is_required = true},
                                  {0}},
    .run = fix,
};

static bool format(ToolCall *call) {
    const JsonText text = argument(call, "text")->text;
    const char *path = json_name(argument(call, "path"));
    SourceMap sources;
    source_map_init(&sources, call->arena);
    const FileId file = source_add(&sources, path ? path : "main.cee", text.bytes, text.length, ROOT_PACKAGE);
    Diagnostics diagnostics = {.arena = call->arena};
    Buffer formatted = {.arena = call->arena};
    const FormatOutcome outcome = format_file(&formatted, &sources, file, &diagnostics);
    INVARIANT(outcome != FORMAT_UNFAITHFUL);
    if (outcome == FORMAT_SYNTAX_ERROR)
        return refuse_for_errors(call, &diagnostics, &sources);
    json_write(&call->result, "{'text':");
    write_text(&call->result, &formatted);
    buffer_char(&call->result, '}');
    return true;
}

const Tool FORMAT_TOOL = {
    "ceesafe_format",
    "Put one file's text in the canonical style.",
    .inputs = (const Property[]){{"text", SHAPE_TEXT, .is_required = true},
                                 {"path", SHAPE_NAME, .description = "The name that syntax errors show."},
                                 {0}},
    .outputs = (const Property[]){{"text", SHAPE_TEXT, .is_required = true}, {0}},
    .run = format,
};

// Running.

static void interpret_in_sandbox(ToolCall *call, const Compiled *compiled) {
    const JsonText input = argument(call, "stdin")->text;
    const uint64_t max_output_bytes = count_argument(call, "maxOutputBytes", DEFAULT_OUTPUT_BYTES);
    Sandbox sandbox = {.input = input.bytes,
                       .input_length = input.length,
                       .output = {.arena = call->arena},
                       .errors = {.arena = call->arena},
                       .max_output_bytes = max_output_bytes < RPC_MAX_BYTES ? (size_t)max_output_bytes : RPC_MAX_BYTES,
                       .max_steps = count_argument(call, "maxSteps", DEFAULT_STEPS)};
    InterpreterOptions options = {.sandbox = &sandbox};
    VEC_PUSH(call->arena, &options.arguments, source_file(compiled->sources, compiled->first_file)->path);
    FOR_EACH (const Json, word, argument(call, "args")->parts)
        VEC_PUSH(call->arena, &options.arguments, json_name(word));
    const ChildEnd end = interpret(compiled->program, compiled->instances, &options);

    Buffer *out = &call->result;
    json_write(out, "{'outcome':%s,'exitCode':%u,'truncated':%d,'stdout':",
               end.signal            ? "panicked"
               : sandbox.has_faulted ? "fault"
                                     : "exited",
               end.signal ? PANIC_STATUS : (unsigned)end.status, sandbox.is_truncated);
    write_text(out, &sandbox.output);
    json_write(out, ",'stderr':");
    write_text(out, &sandbox.errors);
}

static bool run(ToolCall *call) {
    Compiled compiled;
    if (!compile(call, (CompileRequest){.goal = GOAL_RUN}, &compiled))
        return false;
    if (compiled.diagnostics->error_count == 0) {
        interpret_in_sandbox(call, &compiled);
    } else {
        json_write(&call->result,
                   "{'outcome':'not-compiled','exitCode':%u,'truncated':false,'stdout':'','stderr':'','diagnostics':",
                   (unsigned)EXIT_PROGRAM_ERRORS);
        write_diagnostics(&call->result, &compiled);
    }
    buffer_char(&call->result, '}');
    return true;
}

const Tool RUN_TOOL = {
    "ceesafe_run",
    "Run a program's 'main' in the checking interpreter, with no files, no environment and a limit on its steps.",
    .takes_program = true,
    .inputs = (const Property[]){{"stdin", SHAPE_TEXT, .description = "Its standard input."},
                                 {"args", SHAPE_NAMES, .description = "Its arguments."},
                                 {"maxSteps", SHAPE_COUNT, .description = "Default: 10000000."},
                                 {"maxOutputBytes", SHAPE_COUNT, .description = "Kept of each stream. Default: 65536."},
                                 {0}},
    .outputs =
        (const Property[]){{"outcome", SHAPE_NAME, .is_required = true,
                            .choices = (const char *const[]){"exited", "panicked", "fault", "not-compiled", NULL}},
                           {"exitCode", SHAPE_COUNT, .is_required = true},
                           {"stdout", SHAPE_TEXT, .is_required = true},
                           {"stderr", SHAPE_TEXT, .is_required = true},
                           {"truncated", SHAPE_FLAG, .is_required = true},
                           {"diagnostics", SHAPE_OBJECT, .description = "If it did not compile."},
                           {0}},
    .run = run,
};

// Generated C.

static const char BOUNDS[] = "bounds-checks", OVERFLOW_CHECKS[] = "overflow-checks";

static bool emit_c(ToolCall *call) {
    CompileRequest request = {.goal = GOAL_C};
    FOR_EACH (const Json, topic, argument(call, "explain")->parts) {
        request.explain_bounds |= strcmp(json_name(topic), BOUNDS) == 0;
        request.explain_overflow |= strcmp(json_name(topic), OVERFLOW_CHECKS) == 0;
    }
    Compiled compiled;
    if (!compile(call, request, &compiled))
        return false;
    if (compiled.diagnostics->error_count != 0)
        return refuse_for_errors(call, compiled.diagnostics, compiled.sources);
    Buffer *out = &call->result;
    json_write(out, "{'files':[");
    write_file(out, "main.c", compiled.unit);
    if (compiled.exports_header->length != 0)
        write_file(out, DEFAULT_EXPORTS_HEADER, compiled.exports_header);
    json_write(out, "],'explanations':%s}", buffer_string(compiled.explanations));
    return true;
}

const Tool EMIT_C_TOOL = {
    "ceesafe_emit_c",
    "Compile a program to C, without the runtime.",
    .takes_program = true,
    .inputs = (const Property[]){{"explain", SHAPE_NAMES, .description = "Say which of these checks stay, and why.",
                                  .choices = (const char *const[]){BOUNDS, OVERFLOW_CHECKS, NULL}},
                                 {0}},
    .outputs = (const Property[]){{"files", SHAPE_FILES, .is_required = true},
                                  {"explanations", SHAPE_TEXT, .is_required = true},
                                  {0}},
    .run = emit_c,
};

// Names.

static uint32_t coordinate(const ToolCall *call, const char *name) {
    const uint64_t number = count_argument(call, name, 0);
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

static void write_symbol(Buffer *out, const Compiled *compiled, Meaning meaning) {
    const Description description = meaning_describe(compiled, meaning);
    json_write(out, "{'signature':%s", description.signature);
    if (description.doc)
        json_write(out, ",'doc':%s", description.doc);
    if (description.effects)
        json_write(out, ",'effects':%s", description.effects);
    const Location declared = source_locate(compiled->sources, meaning.declared.start);
    if (PRESENT(declared.file) && !source_package(compiled->sources, declared.file)->is_lazy)
        json_write(out, ",'declaration':{'path':%s,'line':%u,'column':%u}",
                   source_file(compiled->sources, declared.file)->path, declared.line, declared.column);
    buffer_char(out, '}');
}

static bool symbol(ToolCall *call) {
    Compiled compiled;
    if (!compile(call, (CompileRequest){.goal = GOAL_INDEX}, &compiled))
        return false;
    const char *path = json_name(argument(call, "path"));
    Location location = {compiled.first_file, coordinate(call, "line"), coordinate(call, "column")};
    while (strcmp(source_file(compiled.sources, location.file)->path, path) != 0)
        if (++location.file.index == compiled.sources->files.count)
            return refuse(call, "'%s' is not a file of the program", path);
    if (location.line == 0 || location.column == 0)
        return refuse(call, "lines and columns count from 1");
    Meaning meaning;
    if (!meaning_at(&compiled, source_position(compiled.sources, location), &meaning))
        return refuse(call, "there is no name or value at %s:%u:%u", path, location.line, location.column);
    write_symbol(&call->result, &compiled, meaning);
    return true;
}

const Tool SYMBOL_TOOL = {
    "ceesafe_symbol",
    "Give the type or signature of what is at a position, and where it is declared.",
    .takes_program = true,
    .inputs =
        (const Property[]){{"path", SHAPE_NAME, .is_required = true},
                           {"line", SHAPE_COUNT, .is_required = true, .description = "From 1."},
                           {"column", SHAPE_COUNT, .is_required = true, .description = "From 1, in UTF-16 units."},
                           {0}},
    .outputs = (const Property[]){{"signature", SHAPE_TEXT, .is_required = true},
                                  {"doc", SHAPE_TEXT, .description = "Its doc comment."},
                                  {"effects", SHAPE_TEXT, .description = "Of a function: those inferred."},
                                  {"declaration", SHAPE_OBJECT, .description = "Its path, line and column."},
                                  {0}},
    .run = symbol,
};
