// Indexes the symbols of an Arm or RISC-V file by place. Mapping symbols are those of Arm's ELF ABI and of the RISC-V
// psABI, where they are optional.
#include "object/trace/code.h"

#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>

#define FRAME_SHARERS "__riscv_save_* __riscv_restore_* __gnu_thumb1_case_* OUTLINED_FUNCTION_*"

enum { RISCV_ALIGN = 43, RISCV_SUB32 = 39, RISCV_RELAX = 51, ARM_V4BX = 40 };

static int compare_places(const void *first, const void *second) {
    const CodePlace *a = first, *b = second;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

// Of two at one place, the one for instructions counts.
static int compare_mappings(const void *first, const void *second) {
    const Mapping *a = first, *b = second;
    const int order = compare_places(&a->start, &b->start);
    return order != 0 ? order : (int)a->contents - (int)b->contents;
}

static int compare_routines(const void *first, const void *second) {
    return compare_places(&((const Routine *)first)->start, &((const Routine *)second)->start);
}

static int compare_addresses(const void *first, const void *second) {
    const LoadedSection *a = first, *b = second;
    return a->address != b->address ? (a->address < b->address ? -1 : 1) : (int)a->section - (int)b->section;
}

static const ElfSection *section_at(const Code *code, CodePlace place) {
    return &code->object->sections.items[place.section];
}

static void add_mapping(Code *code, CodePlace place, const char *name) {
    const bool is_arm = code->object->machine == ELF_ARM;
    if (text_matches(name, "$d $d.*"))
        VEC_PUSH(code->arena, &code->mappings, (Mapping){place, CONTENTS_DATA});
    else if (is_arm && text_matches(name, "$a $a.* $t $t.*"))
        VEC_PUSH(code->arena, &code->mappings, (Mapping){place, name[1] == 'a' ? CONTENTS_ARM : CONTENTS_THUMB});
    else if (!is_arm && name[1] == 'x')
        VEC_PUSH(code->arena, &code->mappings, (Mapping){place, CONTENTS_RISCV});
}

// Of several names for one place, the one that covers most counts.
static void add_routine(Code *code, CodePlace place, const ElfSymbol *symbol) {
    const Routine routine = {.name = symbol->name,
                             .start = place,
                             .end = place.offset + (symbol->type == ELF_FUNCTION ? symbol->size : 0),
                             .is_sized = symbol->type == ELF_FUNCTION && symbol->size != 0,
                             .is_function = symbol->type == ELF_FUNCTION,
                             .shares_a_frame =
                                 text_matches(symbol->name, FRAME_SHARERS) || strstr(symbol->name, ".cold")};
    const uint32_t known = code_routine_at(code, place);
    if (!known) {
        map_put(code->arena, &code->starts, code_key(place), code->routines.count);
        VEC_PUSH(code->arena, &code->routines, routine);
    } else if (routine.is_function &&
               (!code->routines.items[known].is_function || code->routines.items[known].end < routine.end)) {
        code->routines.items[known] = routine;
    }
}

static void read_symbols(Code *code) {
    const ElfObject *object = code->object;
    FOR_EACH (const ElfSymbol, symbol, object->symbols) {
        const ElfSection *section = elf_section_of(object, symbol);
        const CodePlace place = {symbol->section, symbol->value};
        if (!section || !elf_holds_code(section) || place.offset >= section->size)
            continue;
        if (symbol->name[0] == '$' && symbol->type == ELF_UNTYPED)
            add_mapping(code, place, symbol->name);
        else if (symbol->type == ELF_FUNCTION || (symbol->type == ELF_UNTYPED && !symbol->is_local))
            add_routine(code, place, symbol);
        else if (symbol->type == ELF_UNTYPED && symbol->name[0] != '\0' && symbol->name[0] != '.')
            map_put(code->arena, &code->labels, code_key(place), (uint32_t)(symbol - object->symbols.items));
    }
}

static void order_routines(Code *code) {
    Routine *routines = code->routines.items;
    code->named_end = code->routines.count;
    qsort(routines + 1, code->named_end - 1, sizeof *routines, compare_routines);
    for (uint32_t i = 1; i < code->named_end; i++) {
        map_put(code->arena, &code->starts, code_key(routines[i].start), i);
        const bool has_next = i + 1 < code->named_end && routines[i + 1].start.section == routines[i].start.section;
        if (!routines[i].is_sized)
            routines[i].end = has_next ? routines[i + 1].start.offset : section_at(code, routines[i].start)->size;
    }
}

static void order_sections(Code *code) {
    const ElfObject *object = code->object;
    for (uint32_t i = 1; i < object->sections.count; i++) {
        const ElfSection *section = &object->sections.items[i];
        if ((section->flags & SECTION_ALLOCATED) && section->bytes && section->size != 0)
            VEC_PUSH(code->arena, &code->loaded, (LoadedSection){section->address, i});
    }
    if (code->loaded.count != 0)
        qsort(code->loaded.items, code->loaded.count, sizeof(LoadedSection), compare_addresses);
}

const char *code_read(Code *code, Arena *arena, const ElfObject *object) {
    *code = (Code){.arena = arena, .object = object};
    VEC_PUSH(arena, &code->routines, (Routine){0});
    if (object->symbols.count == 0)
        return "it has no symbol table; verify it before it is stripped";
    read_symbols(code);
    if (code->mappings.count != 0)
        qsort(code->mappings.items, code->mappings.count, sizeof(Mapping), compare_mappings);
    else if (object->machine == ELF_ARM && code->routines.count > 1)
        return "it has no mapping symbols, such as '$t'; verify it before its local symbols are stripped";
    order_routines(code);
    if (object->is_image)
        order_sections(code);
    return NULL;
}

// How many of the records start at or before the place. Each has its place at `first`, and is `size` bytes long.
static uint32_t count_up_to(const CodePlace *first, size_t size, uint32_t count, CodePlace place) {
    uint32_t low = 0, high = count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (compare_places((const char *)first + middle * size, &place) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Contents code_contents(const Code *code, CodePlace place) {
    if (!code_bytes(code, place, 2) || !elf_holds_code(section_at(code, place)))
        return CONTENTS_DATA;
    const Mapping *mappings = code->mappings.items;
    const uint32_t count = mappings ? count_up_to(&mappings->start, sizeof *mappings, code->mappings.count, place) : 0;
    if (count != 0 && mappings[count - 1].start.section == place.section)
        return mappings[count - 1].contents;
    return code->object->machine == ELF_RISCV ? CONTENTS_RISCV : CONTENTS_DATA;
}

const uint8_t *code_bytes(const Code *code, CodePlace place, unsigned size) {
    const ElfSection *section = section_at(code, place);
    const bool has_them = section->bytes && place.offset <= section->size && size <= section->size - place.offset;
    return has_them ? section->bytes + place.offset : NULL;
}

Address code_address_of_place(const Code *code, CodePlace place) {
    return code->object->is_image ? (Address){0, section_at(code, place)->address + place.offset}
                                  : (Address){place.section, place.offset};
}

Address code_address_of_symbol(const Code *code, uint32_t index, uint64_t addend) {
    const ElfSymbol *symbol = &code->object->symbols.items[index];
    if (elf_section_of(code->object, symbol))
        return (Address){symbol->section, symbol->value + addend};
    if (symbol->section == ELF_ABSOLUTE)
        return (Address){0, symbol->value + addend};
    return (Address){code->object->sections.count + index, addend};
}

CodePlace code_place(const Code *code, Address address) {
    const ElfObject *object = code->object;
    if (!object->is_image)
        return (CodePlace){address.origin < object->sections.count ? address.origin : 0, address.offset};
    uint32_t low = 0, high = code->loaded.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (code->loaded.items[middle].address <= address.offset)
            low = middle + 1;
        else
            high = middle;
    }
    const uint32_t index = low != 0 ? code->loaded.items[low - 1].section : 0;
    const uint64_t offset = address.offset - object->sections.items[index].address;
    return (CodePlace){offset < object->sections.items[index].size ? index : 0, offset};
}

CodePlace code_target(const Code *code, Address address) {
    address.offset &= ~UINT64_C(1);
    return code_place(code, address);
}

const ElfSymbol *code_undefined(const Code *code, Address address) {
    const ElfObject *object = code->object;
    return address.origin > object->sections.count ? &object->symbols.items[address.origin - object->sections.count]
                                                   : NULL;
}

const ElfRelocation *code_relocation(const Code *code, CodePlace place) {
    const ElfSection *section = section_at(code, place);
    const ElfRelocation *relocation = elf_relocation_in(section, place.offset, place.offset + 1);
    if (!relocation)
        return NULL;
    const ElfRelocation *end = section->relocations.items + section->relocations.count;
    for (; relocation != end && relocation->offset == place.offset; relocation++) {
        const uint32_t type = relocation->type;
        const bool is_hint = code->object->machine == ELF_ARM
                                 ? type == ARM_V4BX
                                 : type == RISCV_RELAX || type == RISCV_ALIGN || type == RISCV_SUB32;
        if (type != 0 && !is_hint)
            return relocation;
    }
    return NULL;
}

uint32_t code_routine_at(const Code *code, CodePlace place) {
    return place.offset <= UINT32_MAX ? map_get(&code->starts, code_key(place)) : 0;
}

uint32_t code_routine_around(const Code *code, CodePlace place) {
    const Routine *routines = code->routines.items;
    if (code->named_end == 1)
        return 0;
    const uint32_t last = count_up_to(&routines[1].start, sizeof *routines, code->named_end - 1, place);
    return last != 0 && routines[last].start.section == place.section && place.offset < routines[last].end ? last : 0;
}

uint32_t code_require_routine(Code *code, CodePlace place) {
    const uint32_t known = code_routine_at(code, place);
    if (known)
        return known;
    const ElfSection *section = section_at(code, place);
    const uint32_t label = map_get(&code->labels, code_key(place));
    const char *name = label ? code->object->symbols.items[label].name
                             : arena_format(code->arena, "%s+0x%" PRIx64, section->name, place.offset);
    map_put(code->arena, &code->starts, code_key(place), code->routines.count);
    VEC_PUSH(code->arena, &code->routines, (Routine){.name = name, .start = place, .end = place.offset});
    return code->routines.count - 1;
}
