// Finds what may interrupt a linked image: the entries of a Cortex-M's vector table, and what RISC-V's `mtvec` and
// `stvec` are set to. A handler may also be installed while the program runs, so any function that nothing calls is
// taken for one too.
#include "object/trace/trace.h"

enum { MAX_VECTORS = 512, MAX_TRAP_CAUSES = 64, VECTOR_BYTES = 4, TABLE_ALIGNMENT = 128, VECTORED_MODE = 1 };

// A Cortex-M pushes eight words, or 26 with the floating-point registers, and one more to align the stack.
enum { BASIC_FRAME_BYTES = 36, EXTENDED_FRAME_BYTES = 108 };

typedef VEC(uint32_t) Routines;

static uint64_t word_at(const Code *code, CodePlace place) {
    const uint8_t *bytes = code_bytes(code, place, VECTOR_BYTES);
    return bytes && code_contents(code, place) == CONTENTS_DATA ? elf_number(bytes, VECTOR_BYTES) : 0;
}

// The table starts with the stack pointer and the entry point. Its end is not
// marked, so every later word that is the address of a function counts.
static void want_vectors(Trace *trace, uint32_t section, Routines *handlers) {
    const Code *code = &trace->code;
    const ElfSection *contents = &code->object->sections.items[section];
    for (uint64_t start = -contents->address % TABLE_ALIGNMENT; start < contents->size; start += TABLE_ALIGNMENT) {
        const CodePlace reset = {section, start + VECTOR_BYTES};
        if (code->object->entry % 2 == 0 || word_at(code, reset) != code->object->entry)
            continue;
        for (uint64_t i = 1; i < MAX_VECTORS - 1; i++) {
            const CodePlace place = code_after(reset, i * VECTOR_BYTES);
            const uint64_t address = word_at(code, place);
            const CodePlace handler = code_target(code, (Address){0, address});
            if (!code_bytes(code, place, VECTOR_BYTES) || code_contents(code, place) != CONTENTS_DATA)
                break;
            if (address % 2 == 1 && address != code->object->entry && code_routine_at(code, handler) &&
                code_contents(code, handler) == CONTENTS_THUMB)
                VEC_PUSH(trace->arena, handlers, trace_want(trace, handler));
        }
    }
}

// In the vectored mode an interrupt goes to one of the jumps that follow the base. False if the vector is not known.
static bool want_trap_vector(Trace *trace, Known vector, Routines *handlers) {
    const Code *code = &trace->code;
    const CodePlace base = code_place(code, (Address){0, vector.address.offset & ~UINT64_C(3)});
    if (vector.kind != KNOWN_NUMBER || vector.address.offset % 4 > VECTORED_MODE ||
        code_contents(code, base) == CONTENTS_DATA)
        return false;
    VEC_PUSH(trace->arena, handlers, trace_want(trace, base));
    for (uint64_t i = 1; vector.address.offset % 4 == VECTORED_MODE && i < MAX_TRAP_CAUSES; i++) {
        const CodePlace place = code_after(base, i * VECTOR_BYTES);
        const Going going = trace_peek(code, place).going;
        if (going == GOES_TO)
            VEC_PUSH(trace->arena, handlers, trace_want(trace, place));
        else if (going != GOES_NOWHERE && going != GOES_ON_IDLY && code_contents(code, place) != CONTENTS_DATA)
            break;
    }
    return true;
}

// Whether VTOR is set to a table that want_vectors reads, and that cannot change.
static bool is_fixed_table(const Code *code, Known table) {
    const CodePlace reset = code_after(code_place(code, table.address), VECTOR_BYTES);
    return table.kind == KNOWN_NUMBER && table.address.offset % TABLE_ALIGNMENT == 0 &&
           known_constant(code, reset, VECTOR_BYTES, false).kind == KNOWN_NUMBER &&
           word_at(code, reset) == code->object->entry;
}

static Routines want_named_handlers(Trace *trace) {
    Routines handlers = {0};
    const bool is_arm = trace->code.object->machine == ELF_ARM;
    if (is_arm)
        FOR_EACH (const LoadedSection, loaded, trace->code.loaded)
            want_vectors(trace, loaded->section, &handlers);
    for (uint32_t i = 1; i < trace->findings.count; i++) {
        const Findings findings = trace->findings.items[i];
        FOR_EACH (const Known, vector, findings.trap_vectors)
            if (!(is_arm ? is_fixed_table(&trace->code, *vector) : want_trap_vector(trace, *vector, &handlers)))
                trace->frames.list.items[i].unknown_call = "installs vectors that verify cannot read";
    }
    return handlers;
}

void trace_want_handlers(Trace *trace) {
    want_named_handlers(trace);
}

// The roots, and all that they call.
static Routines close_over_calls(const Trace *trace, const uint32_t *roots, uint32_t count) {
    bool *is_listed = ARENA_ARRAY(trace->arena, bool, trace->findings.count);
    Routines all = {0};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(trace->arena, &all, roots[i]);
    for (uint32_t i = 0; i < all.count; i++) {
        FOR_EACH (const FrameCall, call, trace->frames.list.items[all.items[i]].calls) {
            if (!is_listed[call->callee])
                VEC_PUSH(trace->arena, &all, call->callee);
            is_listed[call->callee] = true;
        }
    }
    return all;
}

void trace_settle_handlers(Trace *trace) {
    Frames *frames = &trace->frames;
    Routines handlers = want_named_handlers(trace);
    FOR_EACH (const uint32_t, handler, handlers)
        trace->findings.items[*handler].is_reached = true;
    bool uses_floats = false;
    for (uint32_t i = 1; i < trace->findings.count; i++) {
        uses_floats |= frames->list.items[i].float_use != NULL;
        if (frames->list.items[i].has_code && !trace->findings.items[i].is_reached && i != frames->entry)
            VEC_PUSH(trace->arena, &handlers, i);
    }
    const Routines started = close_over_calls(trace, &frames->entry, 1);
    FOR_EACH (const uint32_t, routine, started)
        if (trace->findings.items[*routine].returns_from_trap)
            frames->list.items[*routine].unknown_call = "returns from a trap without having been entered by one";
    const Routines interrupting = close_over_calls(trace, handlers.items, handlers.count);
    FOR_EACH (const uint32_t, routine, interrupting)
        if (trace->findings.items[*routine].may_enable_interrupts)
            frames->interrupts.enabler = *routine;
    FOR_EACH (const uint32_t, handler, handlers)
        VEC_PUSH(trace->arena, &frames->interrupts.handlers, *handler);
    frames->interrupts.may_reenter = trace->code.object->machine == ELF_RISCV;
    if (trace->code.object->machine == ELF_ARM)
        frames->interrupts.pushed_bytes = uses_floats ? EXTENDED_FRAME_BYTES : BASIC_FRAME_BYTES;
}
