// Follows every routine, in rounds. A round may show that a routine never returns, or where a table ends. Without such
// a fact a path is followed that does not exist, which can only raise a bound or lose it. So the next round is more
// precise, and any round's result is sound.
#include "object/trace/trace.h"

enum { MAX_ROUNDS = 6 };

Effect trace_run(const Code *code, Registers *registers, CodePlace place) {
    Cpu cpu = {code, registers, place, code_relocation(code, place), {.condition = CPU_ALWAYS}};
    const Contents contents = code_contents(code, place);
    INVARIANT(contents != CONTENTS_DATA);
    (contents == CONTENTS_RISCV ? cpu_run_riscv : contents == CONTENTS_THUMB ? cpu_run_thumb : cpu_run_arm)(&cpu);
    return cpu.effect;
}

Effect trace_peek(const Code *code, CodePlace place) {
    Registers registers = {0};
    return code_contents(code, place) == CONTENTS_DATA ? (Effect){.going = GOES_UNDECODED, .length = 2}
                                                       : trace_run(code, &registers, place);
}

void trace_end_tables_at(Trace *trace, CodePlace place) {
    if (map_get(&trace->table_ends, code_key(place)))
        return;
    map_put(trace->arena, &trace->table_ends, code_key(place), 1);
    trace->has_learnt = true;
}

static void keep_in_step(Trace *trace) {
    while (trace->findings.count < trace->code.routines.count) {
        VEC_PUSH(trace->arena, &trace->frames.list,
                 (Frame){.name = trace->code.routines.items[trace->findings.count].name});
        VEC_PUSH(trace->arena, &trace->findings, (Findings){0});
    }
}

uint32_t trace_want(Trace *trace, CodePlace place) {
    const uint32_t routine = code_require_routine(&trace->code, place);
    keep_in_step(trace);
    trace->findings.items[routine].is_wanted = true;
    return routine;
}

// In an object, code that no symbol covers may be reached through its section, as an overridden weak function is.
static void want_unnamed_code(Trace *trace, CodePlace place, uint64_t end) {
    while (place.offset < end) {
        const Effect effect = trace_peek(&trace->code, place);
        if (code_contents(&trace->code, place) != CONTENTS_DATA && effect.going != GOES_ON_IDLY &&
            effect.going != GOES_NOWHERE) {
            trace_want(trace, place);
            return;
        }
        place.offset += effect.length;
    }
}

static void want_roots(Trace *trace) {
    const Code *code = &trace->code;
    const ElfObject *object = code->object;
    for (uint32_t i = 1; i < code->named_end; i++) {
        const Routine *routine = &code->routines.items[i];
        const bool is_label = !object->is_image && code_contents(code, routine->start) != CONTENTS_DATA;
        trace->findings.items[i].is_wanted |= !routine->shares_a_frame && (routine->is_function || is_label);
    }
    for (uint32_t section = 1, next = 1; !object->is_image && section < object->sections.count; section++) {
        uint64_t covered = 0;
        for (; next < code->named_end && code->routines.items[next].start.section == section; next++) {
            const Routine routine = code->routines.items[next];
            want_unnamed_code(trace, (CodePlace){section, covered}, routine.start.offset);
            covered = routine.end > covered ? routine.end : covered;
        }
        if (elf_holds_code(&object->sections.items[section]))
            want_unnamed_code(trace, (CodePlace){section, covered}, object->sections.items[section].size);
    }
}

// Following one routine may want another, which comes earlier.
static bool follow_wanted(Trace *trace, Arena *scratch) {
    bool has_followed = false;
    for (uint32_t routine = 1; routine < trace->findings.count; routine++) {
        if (!trace->findings.items[routine].is_wanted || trace->frames.list.items[routine].has_code)
            continue;
        trace_follow(trace, scratch, routine);
        arena_reset(scratch);
        has_followed = true;
    }
    return has_followed;
}

static void run_round(Trace *trace, Arena *scratch, CodePlace entry) {
    const ElfObject *object = trace->code.object;
    for (uint32_t i = 1; i < trace->findings.count; i++) {
        trace->frames.list.items[i] = (Frame){.name = trace->code.routines.items[i].name};
        trace->findings.items[i] = (Findings){.never_returns = trace->findings.items[i].never_returns};
    }
    trace->frames.is_called = ARENA_ARRAY(trace->arena, bool, object->symbols.count);
    trace->has_learnt = false;
    want_roots(trace);
    if (object->is_image)
        trace->frames.entry = trace_want(trace, entry);
    while (follow_wanted(trace, scratch))
        if (object->is_image)
            trace_want_handlers(trace);
}

const char *trace_measure(Frames *frames, Arena *arena, const ElfObject *object) {
    Trace trace = {.arena = arena};
    const char *fault = code_read(&trace.code, arena, object);
    if (fault)
        return fault;
    const CodePlace entry = code_target(&trace.code, (Address){0, object->entry});
    if (object->is_image && code_contents(&trace.code, entry) == CONTENTS_DATA)
        return "its entry point is not in its code; name it with ENTRY in the linker script";
    keep_in_step(&trace);
    Arena scratch = {0};
    for (unsigned round = 0; round == 0 || (trace.has_learnt && round < MAX_ROUNDS); round++)
        run_round(&trace, &scratch, entry);
    arena_free(&scratch);
    if (object->is_image)
        trace_settle_handlers(&trace);
    *frames = trace.frames;
    return NULL;
}
