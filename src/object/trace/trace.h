// Measures the frames of Arm and RISC-V code from its instructions alone, with no disassembler and no `.su` file.
#ifndef OBJECT_TRACE_TRACE_H
#define OBJECT_TRACE_TRACE_H

#include "object/frames.h"
#include "object/trace/cpu.h"

// What following a routine has shown, besides its Frame.
typedef struct {
    bool is_wanted;  // It is a function, or something calls it.
    bool is_reached; // Another routine calls it or goes to it.
    bool never_returns;
    bool may_enable_interrupts, returns_from_trap;
    VEC(Known) trap_vectors;
} Findings;

typedef struct {
    Arena *arena;
    Code code;
    Frames frames;          // In step with the routines,
    VEC(Findings) findings; // and so are these.
    Map table_ends;         // The places where a literal or a table starts, and so another table ends.
    bool has_learnt;        // Since the round began, of such a place or of a routine that never returns.
} Trace;

// Null, or why the code cannot be read. The frames of an image have its entry and its interrupt handlers.
const char *trace_measure(Frames *frames, Arena *arena, const ElfObject *object);

// The rest is for this folder.

// Has the routine that starts there followed, and gives it.
uint32_t trace_want(Trace *trace, CodePlace place);

// Fills in one routine's frame and findings. `scratch` may be reset afterwards.
void trace_follow(Trace *trace, Arena *scratch, uint32_t routine);

// The instruction's effect. The place must hold code.
Effect trace_run(const Code *code, Registers *registers, CodePlace place);

// The same with nothing known, for a look at one instruction.
Effect trace_peek(const Code *code, CodePlace place);

void trace_end_tables_at(Trace *trace, CodePlace place);

typedef VEC(CodePlace) CodePlaces;

// Where a jump from `from` to an element or an entry of a table may go. Nothing if that is no switch's table.
CodePlaces trace_read_table(Trace *trace, Arena *scratch, CodePlace from, Known target);

// Wants the handlers that an image's vector table or trap vectors name, of those that are known so far.
void trace_want_handlers(Trace *trace);

// Once every routine has been followed, lists what may interrupt an image.
void trace_settle_handlers(Trace *trace);

#endif
