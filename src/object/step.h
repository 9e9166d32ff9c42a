// What one instruction does to control and to the stack pointer, in terms that fit both architectures.
#ifndef OBJECT_STEP_H
#define OBJECT_STEP_H

#include "object/listing.h"

typedef enum {
    CONTROL_NEXT,
    CONTROL_PADDING,
    CONTROL_CALL,
    CONTROL_JUMP,
    CONTROL_BRANCH, // A jump, or else the next instruction.
    CONTROL_SWITCH, // A jump through a table, within the function.
    CONTROL_END,
} Control;

typedef enum {
    STACK_KEEP,
    STACK_GROW,    // By `bytes`, which is negative for a release.
    STACK_ALIGN,   // By at most `bytes`.
    STACK_MARK,    // The frame pointer is set `bytes` below the stack pointer.
    STACK_RESTORE, // The stack pointer is set `bytes` below the frame pointer.
    STACK_DYNAMIC,
} StackChange;

typedef struct {
    Control control;
    const ElfSymbol *symbol; // What a relocation names as the target, or null.
    CodePlace target;        // In section zero if it is outside the object, or computed.

    StackChange change;
    int64_t bytes;

    // These are for x86-64's red zone.
    int64_t below_stack, below_frame; // How far under each pointer its memory operand starts.
    bool is_biased;                   // An index, or a later instruction, may add to that address.
    bool reserves;                    // It makes room for locals, as opposed to saving a register.
    bool reuses_frame_pointer;        // It puts some other value in that register.
} Step;

// The instructions of a function, or of its cold part. `functions` gives each instruction's function.
typedef struct {
    const Listing *listing;
    const uint32_t *functions;
    uint32_t first, end;
    uint32_t entry; // The first instruction of the function.
} CodeRun;

// How far a decoder looks back for the instruction that set a register.
enum { STEP_LOOK_BACK = 32 };

// Each fills in `steps[run->first]` up to `steps[run->end]`.
void step_decode_x86_64(const CodeRun *run, Step *steps);
void step_decode_aarch64(const CodeRun *run, Step *steps);

// The place that a relocation names, `bias` bytes on.
static inline CodePlace step_relocated(const ElfObject *object, const ElfRelocation *relocation, uint64_t bias) {
    const ElfSymbol *symbol = &object->symbols.items[relocation->symbol];
    return (CodePlace){symbol->section, symbol->value + relocation->addend + bias};
}

static inline int64_t step_signed(uint64_t value, unsigned bits) {
    const uint64_t sign = UINT64_C(1) << (bits - 1);
    return (int64_t)(value & (sign - 1)) - (int64_t)(value & sign);
}

// Whether the place is in the run's function, past its entry: where only a switch goes, and no call.
static inline bool step_is_inside(const CodeRun *run, CodePlace place) {
    const uint32_t at = listing_find(run->listing, place);
    return at != NO_INSTRUCTION && at != run->entry && run->functions[at] == run->functions[run->first];
}

#endif
