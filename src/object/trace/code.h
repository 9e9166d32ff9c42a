// Where the code of an Arm or RISC-V file is: which bytes are instructions, and which routine they belong to.
#ifndef OBJECT_TRACE_CODE_H
#define OBJECT_TRACE_CODE_H

#include "object/listing.h"
#include "support/map.h"

typedef enum { CONTENTS_DATA, CONTENTS_ARM, CONTENTS_THUMB, CONTENTS_RISCV } Contents;

// From a mapping symbol, such as `$t`, up to the next.
typedef struct {
    CodePlace start;
    Contents contents;
} Mapping;

// A number, or in a relocatable object an offset from something that the linker has yet to place.
typedef struct {
    uint32_t origin; // Zero; a section's index; or the count of sections plus an undefined symbol's index.
    uint64_t offset;
} Address;

typedef struct {
    const char *name;
    CodePlace start;
    uint64_t end;        // Of its symbol, or else where the next routine starts.
    bool is_sized;       // Its symbol says where it ends.
    bool is_function;    // As opposed to a label without a type, which in an image may be on data.
    bool shares_a_frame; // It works in the frame of whoever goes to it, as RISC-V's `__riscv_save_2` does.
} Routine;

typedef struct {
    uint64_t address;
    uint32_t section;
} LoadedSection;

typedef struct {
    Arena *arena;
    const ElfObject *object;
    VEC(Mapping) mappings;     // In order of place.
    VEC(LoadedSection) loaded; // In an image, the sections that have bytes in memory, in order of address.
    VEC(Routine) routines;     // The first is unused. Those that symbols name come next, in order of place.
    uint32_t named_end;
    Map starts; // A place's routine.
    Map labels; // A place's local label, as a symbol's index.
} Code;

// Null, or why its instructions cannot be told from its data.
const char *code_read(Code *code, Arena *arena, const ElfObject *object);

static inline uint64_t code_key(CodePlace place) {
    return map_pair(place.section, (uint32_t)place.offset);
}

static inline CodePlace code_after(CodePlace place, uint64_t bytes) {
    return (CodePlace){place.section, place.offset + bytes};
}

// Whatever is not in a section of code counts as data.
Contents code_contents(const Code *code, CodePlace place);

// Null unless the section has that many bytes there.
const uint8_t *code_bytes(const Code *code, CodePlace place, unsigned size);

Address code_address_of_place(const Code *code, CodePlace place);
Address code_address_of_symbol(const Code *code, uint32_t symbol, uint64_t addend);

// In section zero if no section has it.
CodePlace code_place(const Code *code, Address address);

// The same for an address that is jumped to, whose lowest bit is no part of the place.
CodePlace code_target(const Code *code, Address address);

// Null unless the address is that of an undefined symbol.
const ElfSymbol *code_undefined(const Code *code, Address address);

// The relocation that says what goes there, as opposed to a hint for the linker; or null.
const ElfRelocation *code_relocation(const Code *code, CodePlace place);

// Each gives zero if there is none.
uint32_t code_routine_at(const Code *code, CodePlace place);
uint32_t code_routine_around(const Code *code, CodePlace place);

// The routine that starts there, which is added if no symbol names it.
uint32_t code_require_routine(Code *code, CodePlace place);

#endif
