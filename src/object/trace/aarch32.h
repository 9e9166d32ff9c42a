// What the Arm and Thumb instruction sets share: the operations that their encodings stand for.
#ifndef OBJECT_TRACE_AARCH32_H
#define OBJECT_TRACE_AARCH32_H

#include "object/step.h"
#include "object/trace/cpu.h"

enum { ARM_IP = 12, ARM_SP = 13, ARM_LR = 14, ARM_PC = 15 };

typedef enum { ARM_OTHER, ARM_AND, ARM_BIC, ARM_ORR, ARM_ADD, ARM_SUB, ARM_RSB, ARM_MOV, ARM_MVN } ArmOperation;

// A load or a store of one register or of two.
typedef struct {
    uint32_t base, data, second;
    unsigned size; // Of each.
    Known index;
    bool is_immediate, subtracts, is_post_indexed, writes_back;
    bool is_load, is_signed, is_pair;
} ArmAccess;

// A load or a store of a list of registers.
typedef struct {
    uint32_t base, list;
    bool is_load, ascends, steps_first, writes_back;
} ArmBlock;

Known aarch32_get(const Cpu *cpu, uint32_t index);

// The program counter as `adr` and the loads of literals see it.
Known aarch32_aligned_pc(const Cpu *cpu);

// Setting the program counter is a jump.
void aarch32_set(Cpu *cpu, uint32_t index, Known value);

// Makes a register unknown. In such a field, the program counter's number means that there is no register.
void aarch32_spoil(Cpu *cpu, uint32_t index);

// Unknown if a relocation will change it.
Known aarch32_immediate(const Cpu *cpu, uint32_t value);

// `kind` is the two bits of an encoding: left, right, arithmetic or rotation.
Known aarch32_shifted(const Cpu *cpu, uint32_t index, uint32_t kind, uint32_t bits);

Known aarch32_operate(const Cpu *cpu, ArmOperation operation, Known a, Known b, bool is_immediate);
void aarch32_set_top_half(Cpu *cpu, uint32_t index, uint32_t half);
void aarch32_clear_bits(Cpu *cpu, uint32_t index, uint32_t lowest, uint32_t highest);
void aarch32_access(Cpu *cpu, ArmAccess access);
void aarch32_access_block(Cpu *cpu, ArmBlock block);

// `bytes` counts from the program counter.
void aarch32_branch(Cpu *cpu, Going going, int64_t bytes);
void aarch32_call(Cpu *cpu, Known target);
void aarch32_trap(Cpu *cpu);

// These have the same low 24 bits or more in both sets.
void aarch32_run_coprocessor(Cpu *cpu, uint32_t word);
void aarch32_run_vector_access(Cpu *cpu, uint32_t word);

#endif
