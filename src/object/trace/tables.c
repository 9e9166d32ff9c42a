// Reads the table of a `switch`. Nothing says how long one is, so it is read until an entry leads out of the routine,
// or other data is known to start. A table of functions leads out at once, and so is no switch's.
#include "object/trace/trace.h"

enum { RISCV_ADD32 = 35, BRANCH_BYTES = 4 };

static bool is_case(const Code *code, uint32_t routine, CodePlace place) {
    const uint32_t owner = code_routine_around(code, place);
    if (!owner || code_contents(code, place) == CONTENTS_DATA)
        return false;
    return owner == routine ? !code_routine_at(code, place) : code->routines.items[owner].shares_a_frame;
}

// In an object for RISC-V, a distance from the table is left to the linker too.
static CodePlace read_entry(const Code *code, CodePlace place, Known entry) {
    const ElfRelocation *relocation = code_relocation(code, place);
    if (relocation && code->object->machine == ELF_RISCV && relocation->type == RISCV_ADD32 && entry.has_base)
        return code_target(code, code_address_of_symbol(code, relocation->symbol, relocation->addend));
    Known target = known_shift_left(code, known_constant(code, place, entry.size, entry.is_signed), entry.shift);
    if (entry.has_base && target.kind == KNOWN_NUMBER)
        target = known_sum(code, known_address(code, entry.base), target);
    return target.kind == KNOWN_NUMBER ? code_target(code, target.address) : (CodePlace){0};
}

static void read_entries(Trace *trace, Arena *scratch, uint32_t owner, Known entry, CodePlaces *cases) {
    const Code *code = &trace->code;
    const Routine *routine = &code->routines.items[owner];
    CodePlace place = code_place(code, entry.address);
    const bool is_inline = code->object->machine == ELF_ARM && code_routine_around(code, place) == owner;
    trace_end_tables_at(trace, place);
    do {
        const CodePlace target = read_entry(code, place, entry);
        // A case that cannot happen may be at the routine's end. A table of bytes is padded with a zero.
        const bool is_idle = (target.section == routine->start.section && target.offset == routine->end) ||
                             (is_inline && entry.size < 4 && !is_case(code, owner, target));
        if (is_case(code, owner, target))
            VEC_PUSH(scratch, cases, target);
        else if (!is_idle)
            return;
        place.offset += entry.size;
    } while (code_bytes(code, place, entry.size) && !map_get(&trace->table_ends, code_key(place)) &&
             (!is_inline || (place.offset < routine->end && code_contents(code, place) == CONTENTS_DATA)));
}

// A table whose elements are branches.
static void read_branches(const Code *code, Arena *scratch, uint32_t owner, CodePlace place, CodePlaces *cases) {
    for (; is_case(code, owner, place); place.offset += BRANCH_BYTES) {
        const Effect effect = trace_peek(code, place);
        if (effect.going != GOES_TO || effect.length != BRANCH_BYTES || effect.target.kind != KNOWN_NUMBER)
            return;
        VEC_PUSH(scratch, cases, place);
    }
}

CodePlaces trace_read_table(Trace *trace, Arena *scratch, CodePlace from, Known target) {
    CodePlaces cases = {0};
    const uint32_t owner = code_routine_around(&trace->code, from);
    if (owner && target.kind == KNOWN_ENTRY)
        read_entries(trace, scratch, owner, target, &cases);
    else if (owner && target.kind == KNOWN_ELEMENT)
        read_branches(&trace->code, scratch, owner, code_target(&trace->code, target.address), &cases);
    return cases;
}
