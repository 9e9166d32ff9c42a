// A processor whose registers hold what is known of their values: enough to follow the stack pointer, to tell a return
// from an indirect jump, and to find a jump table. Each instruction set has a file that runs one instruction on it.
#ifndef OBJECT_TRACE_CPU_H
#define OBJECT_TRACE_CPU_H

#include "object/trace/code.h"

typedef enum {
    KNOWN_NOTHING,
    KNOWN_NUMBER,  // `address`.
    KNOWN_STACK,   // `depth` bytes under the stack pointer of the routine's entry.
    KNOWN_ROUNDED, // At most `depth` bytes under it, after a realignment.
    KNOWN_SHIFTED, // Either of those, `shift` bits to the right: the first half of a realignment.
    KNOWN_RETURN,  // Where the routine returns to.
    KNOWN_LINK,    // `address`, where code that shares the routine's frame returns to.
    KNOWN_TABLE,   // `address`, read back from the stack, where it may have been changed: good only for indexing.
    KNOWN_ELEMENT, // `address` plus an index.
    KNOWN_ENTRY,   // The `size` bytes at such an element, `shift` bits to the left, plus `base`.
} KnownKind;

// Whatever its kind does not use is zero.
typedef struct {
    KnownKind kind;
    uint8_t size, shift;
    bool is_signed, has_base;
    Address address, base;
    int64_t depth;
} Known;

#define UNKNOWN ((Known){0})

// A word of the stack that holds a return address or the address of a table.
typedef struct {
    int64_t depth;
    bool is_rounded;
    Known value;
} SavedWord;

enum { CPU_REGISTERS = 32, CPU_SAVED_WORDS = 12, CPU_ALWAYS = 14 };

typedef struct {
    Known of[CPU_REGISTERS];
    SavedWord saved[CPU_SAVED_WORDS]; // Free where the value is unknown.
    uint8_t if_then;                  // Thumb's ITSTATE.
} Registers;

typedef enum {
    GOES_ON,
    GOES_ON_IDLY, // A `nop`, which may be padding.
    GOES_TO,
    GOES_TO_OR_ON,
    GOES_CALLING,
    GOES_TRAPPING, // To a debugger or a handler, which may come back.
    GOES_OUT_OF_TRAP,
    GOES_NOWHERE,
    GOES_TO_OTHER_STACK,
    GOES_UNDECODED,
} Going;

// What an instruction does, besides changing registers.
typedef struct {
    Going going;
    unsigned length;
    Known target;
    unsigned link;      // The register in which a call leaves its return address.
    unsigned condition; // Arm's, or CPU_ALWAYS. The rest describes what happens if it holds.
    bool sets_flags;
    bool uses_floats;
    bool is_upper_half; // It makes a number that the next instruction may complete.
    bool may_enable_interrupts, sets_trap_vector;
    Known trap_vector;
    Known literal; // The address of a constant among the code that it reads.
} Effect;

// One instruction, while it runs.
typedef struct {
    const Code *code;
    Registers *registers;
    CodePlace place;
    const ElfRelocation *relocation;
    Effect effect;
} Cpu;

void cpu_run_riscv(Cpu *cpu);
void cpu_run_thumb(Cpu *cpu);
void cpu_run_arm(Cpu *cpu);

static inline uint32_t bits_of(uint32_t word, unsigned low, unsigned count) {
    return word >> low & ((1U << count) - 1);
}

static inline bool known_is_stack(Known value) {
    return value.kind == KNOWN_STACK || value.kind == KNOWN_ROUNDED;
}

Known known_address(const Code *code, Address address);
Known known_number(const Code *code, int64_t number);

// Whether it is a number that no relocation will change, which is then stored with its sign.
bool known_as_number(const Code *code, Known value, int64_t *number);

// `bytes` is part of an instruction. known_sum is for two registers, either of which may be a table's address.
Known known_offset(const Code *code, Known value, int64_t bytes);
Known known_sum(const Code *code, Known a, Known b);
Known known_difference(const Code *code, Known a, Known b);
Known known_and(const Code *code, Known a, Known b);
Known known_or(const Code *code, Known a, Known b);
Known known_shift_left(const Code *code, Known value, unsigned bits);
Known known_shift_right(const Code *code, Known value, unsigned bits);

// What a section that is not writable has there.
Known known_constant(const Code *code, CodePlace place, unsigned size, bool is_signed);

// The address that is `bytes` past the instruction's own.
Known cpu_relative(const Cpu *cpu, int64_t bytes);

Known cpu_load(const Cpu *cpu, Known address, unsigned size, bool is_signed);
void cpu_store(Cpu *cpu, Known address, unsigned size, Known value);

// Keeps in `into` what holds of both. True if that changed it.
bool registers_join(Registers *into, const Registers *other);

#endif
