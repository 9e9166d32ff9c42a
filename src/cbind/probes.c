// The third run of clang asks what the tree does not say: the values of macros, and the integer of each enum. A
// question is an enumerator on a line of its own, and an error on that line is the answer "no". Nothing is run.
#include "cbind/c_unit.h"

#include "support/digits.h"
#include "support/text.h"

#include <stdlib.h>

enum { MAX_MACRO_DEPTH = 256, DECIMAL = 10 };

#define PROBE "cee_probe_"
#define WORD_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789$"

// What these expand to depends on where or when they are used.
static const char FLEETING[] = "__LINE__ __FILE__ __FILE_NAME__ __BASE_FILE__ __COUNTER__ __INCLUDE_LEVEL__ __DATE__ "
                               "__TIME__ __TIMESTAMP__ _Pragma";

typedef enum { ASKS_INTEGER, ASKS_STRING, ASKS_ENUM, ASKS_LAST } Question;
typedef enum { UNJUDGED, FIT, UNFIT } Fitness;

typedef struct {
    Question question;
    CMacro *macro;
    CTag *tag;
    const CType *type; // Of the answer. Null without one.
    CValue value;
} Probe;

typedef struct {
    CUnit *unit;
    Buffer source;
    VEC(Probe) probes;
    Fitness *fitness; // For each macro.
} Prober;

static const char *after_literal(const char *quote) {
    const char *at = quote + 1;
    while (*at && *at != *quote)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at != '\0');
}

// A macro with a bracket that it does not close would spoil the questions after its own.
static bool is_fit(Prober *prober, const CMacro *macro, uint32_t depth) {
    Fitness *fitness = &prober->fitness[macro - prober->unit->macros.items];
    if (*fitness != UNJUDGED || depth == MAX_MACRO_DEPTH)
        return *fitness == FIT;
    *fitness = FIT; // It does not expand inside itself.
    int64_t open = 0;
    bool is_good = true;
    for (const char *at = macro->body; *at && is_good;) {
        const size_t length = strspn(at, WORD_CHARACTERS);
        if (length == 0) {
            open += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
            is_good = open >= 0;
            at = *at == '"' || *at == '\'' ? after_literal(at) : at + 1;
            continue;
        }
        const Symbol word = intern(&prober->unit->job->names, at, length);
        const CMacro *used = c_find_macro(prober->unit, word);
        is_good = used ? is_fit(prober, used, depth + 1) : !text_matches(job_text(prober->unit->job, word), FLEETING);
        at += length;
    }
    *fitness = is_good && open == 0 ? FIT : UNFIT;
    return *fitness == FIT;
}

static void ask(Prober *prober, Probe probe, const char *expression) {
    VEC_PUSH(prober->unit->arena, &prober->probes, probe);
    buffer_format(&prober->source, "enum { " PROBE "%u = (%s) };\n", prober->probes.count, expression);
}

// Clang would fold more than integer constant expressions, and the assertion of such a value need not compile.
// But Linux relies on that folding, as in its ioctl numbers, and is compiled accordingly.
static void ask_all(Prober *prober, const Map *wanted) {
    CUnit *unit = prober->unit;
    job_write_includes(unit->job, &prober->source);
    buffer_text(&prober->source,
                "#ifndef __KERNEL__\n#pragma clang diagnostic error \"-Wgnu-folding-constant\"\n#endif\n"
                "#pragma clang diagnostic error \"-Winteger-overflow\"\n"
                "#pragma clang diagnostic error \"-Wshift-count-overflow\"\n"
                "#pragma clang diagnostic error \"-Wshift-count-negative\"\n"
                "#line 1 \"" PROBE "\"\n");
    for (uint32_t i = 0; i < unit->tags.count; i++) {
        CTag *tag = unit->tags.items[i];
        if (tag->kind != TAG_ENUM || !PRESENT(tag->name))
            continue;
        const char *type =
            arena_format(unit->arena, "%s%s", tag->is_named_by_typedef ? "" : "enum ", job_text(unit->job, tag->name));
        ask(prober, (Probe){ASKS_ENUM, .tag = tag},
            arena_format(unit->arena, "sizeof(%s) * 2 + ((%s)-1 < (%s)1)", type, type, type));
    }
    FOR_EACH (CMacro, macro, unit->macros) {
        if (!macro->is_defined || macro->takes_arguments || !*macro->body ||
            !(PRESENT(macro->owner) || map_get(wanted, macro->name.index)) || !is_fit(prober, macro, 0))
            continue;
        const char *name = job_text(unit->job, macro->name);
        ask(prober, (Probe){ASKS_INTEGER, .macro = macro}, name);
        if (!is_digit(macro->body[0]))
            ask(prober, (Probe){ASKS_STRING, .macro = macro},
                arena_format(unit->arena, "_Generic((%s), char *: sizeof(\"\" %s))", name, name));
    }
    ask(prober, (Probe){.question = ASKS_LAST}, "1"); // Without its answer, clang gave up on the way.
}

// From the number after `prefix`, or null.
static Probe *probe_at(const Prober *prober, const char *text, const char *prefix) {
    const uint64_t number = text && text_starts(text, prefix) ? strtoull(text + strlen(prefix), NULL, DECIMAL) : 0;
    return number != 0 && number <= prober->probes.count ? &prober->probes.items[number - 1] : NULL;
}

// Newer versions of clang give the enum around the enumerator.
static void read_answer(void *context, const Json *node) {
    Prober *prober = context;
    if (!json_name(json_member(node, "name")) && json_member(node, "inner")->parts.count != 0)
        node = json_member(node, "inner")->parts.items;
    Probe *probe = probe_at(prober, json_name(json_member(node, "name")), PROBE);
    const Json *constant = probe ? c_read_constant(node, &probe->value) : NULL;
    if (constant)
        probe->type = c_type_of_node(prober->unit, constant, NULL);
}

static void read_refusals(Prober *prober, char *log) {
    for (const char *line = text_take_line(&log); line; line = text_take_line(&log)) {
        Probe *probe = probe_at(prober, line, PROBE ":");
        if (probe && strstr(line, " error: "))
            probe->type = NULL;
    }
}

static void record_answer(const Probe *probe) {
    switch (probe->question) {
    case ASKS_INTEGER:
        probe->macro->kind = MACRO_INTEGER;
        probe->macro->type = probe->type;
        probe->macro->value = probe->value;
        break;
    case ASKS_STRING:
        probe->macro->kind = MACRO_STRING;
        break;
    case ASKS_ENUM:
        probe->tag->bits = (uint32_t)(probe->value.magnitude / 2 * 8);
        probe->tag->is_signed = probe->value.magnitude % 2 != 0;
        break;
    case ASKS_LAST:
        break;
    }
}

bool c_run_probes(CUnit *unit, const Map *wanted) {
    Prober prober = {.unit = unit,
                     .source = {.arena = unit->arena},
                     .fitness = ARENA_ARRAY(unit->arena, Fitness, unit->macros.count)};
    ask_all(&prober, wanted);
    const char *path = NULL;
    ToolEnd end;
    if (!job_write_file(unit->job, "cee_probes.c", &prober.source, &path) ||
        !c_dump_declarations(unit, path, (DumpVisitor){read_answer, &prober, PROBE}, &end))
        return false;
    const char *fatal = strstr(buffer_string(&end.log), "fatal error: ");
    if (!VEC_LAST(&prober.probes).type)
        return job_fail(unit->job, EXIT_PROGRAM_ERRORS, "clang cannot evaluate the headers' macros: %s",
                        fatal ? arena_text(unit->arena, fatal, strcspn(fatal, "\n")) : job_excerpt(unit->job, &end));
    read_refusals(&prober, end.log.bytes);
    FOR_EACH (const Probe, probe, prober.probes)
        if (probe->type)
            record_answer(probe);
    return true;
}
