// The rules of CosmoOS's module loader for sections and relocations, beyond those that elf_read holds any object to.
#include "object/checks.h"
#include "object/metadata.h"
#include "support/text.h"

#include <inttypes.h>

enum { MAX_ALLOCATED = 32, MAX_ALIGNMENT = 4096, TABLE_ALIGNMENT = 8, EXPORT_BYTES = 16 };
#define MAX_SECTION_BYTES (UINT64_C(1) << 30)
#define MAX_GROUP_BYTES (UINT64_C(2) << 30)
#define EXPORTS_SECTION ".ksymtab"

typedef enum { GROUP_TEXT, GROUP_RODATA, GROUP_DATA, GROUP_COUNT } Group;

static Group group_of(const ElfSection *section) {
    if (section->flags & SECTION_EXECUTABLE)
        return GROUP_TEXT;
    return section->flags & SECTION_WRITABLE ? GROUP_DATA : GROUP_RODATA;
}

static void require(ObjectReport *report, const ElfSection *section, bool holds, const char *otherwise) {
    if (!holds)
        object_fail(report, OBJECT_CHECK_LOADER, section->name, "section '%s' %s", section->name, otherwise);
}

static void check_any_section(ObjectReport *report, const ElfSection *section) {
    require(report, section, section->type != SECTION_DYNSYM, "is a dynamic symbol table");
    if (section->type == SECTION_SYMTAB || section->type == SECTION_RELA ||
        text_matches(section->name, METADATA_SECTION " " EXPORTS_SECTION))
        require(report, section, section->offset % TABLE_ALIGNMENT == 0, "is not at a multiple of 8 in the file");
    if (strcmp(section->name, EXPORTS_SECTION) == 0)
        require(report, section,
                section->type == SECTION_PROGBITS && (section->flags & SECTION_ALLOCATED) &&
                    group_of(section) != GROUP_TEXT && section->size % EXPORT_BYTES == 0,
                "is not allocatable data in entries of 16 bytes");
}

static void check_allocated(ObjectReport *report, const ElfSection *section, uint64_t *group_bytes) {
    require(report, section, section->type == SECTION_PROGBITS || section->type == SECTION_NOBITS,
            "is allocatable, but neither PROGBITS nor NOBITS");
    if (section->flags & SECTION_EXECUTABLE) {
        require(report, section, !(section->flags & SECTION_WRITABLE), "is both writable and executable");
        require(report, section, section->type != SECTION_NOBITS, "is executable, but has no contents");
    }
    const uint64_t alignment = section->alignment ? section->alignment : 1;
    const bool is_aligned = alignment <= MAX_ALIGNMENT && (alignment & (alignment - 1)) == 0;
    require(report, section, is_aligned, "has an alignment that is not a power of two up to 4096");
    require(report, section, section->size <= MAX_SECTION_BYTES, "is larger than 1 GiB");
    if (!is_aligned || section->size > MAX_SECTION_BYTES)
        return;
    *group_bytes = ((*group_bytes + alignment - 1) & ~(alignment - 1)) + section->size;
    require(report, section, *group_bytes <= MAX_GROUP_BYTES, "takes the sections of its kind past 2 GiB");
}

void object_check_loader(ObjectReport *report, const ElfObject *object) {
    if (object->section_table_offset % TABLE_ALIGNMENT != 0)
        object_fail(report, OBJECT_CHECK_LOADER, NULL, "the section table is not at a multiple of 8 in the file");
    if (object->symbols.count == 0)
        object_fail(report, OBJECT_CHECK_LOADER, ".symtab", "there is no symbol table");
    uint32_t allocated = 0;
    uint64_t group_bytes[GROUP_COUNT] = {0};
    FOR_EACH (const ElfSection, section, object->sections) {
        check_any_section(report, section);
        if (!(section->flags & SECTION_ALLOCATED))
            continue;
        require(report, section, ++allocated != MAX_ALLOCATED + 1, "is one more than the 32 that may be allocatable");
        check_allocated(report, section, &group_bytes[group_of(section)]);
    }
    for (uint32_t i = 1; i < object->symbols.count; i++) {
        const ElfSymbol *symbol = &object->symbols.items[i];
        if (symbol->is_local && symbol->section == ELF_UNDEFINED)
            object_fail(report, OBJECT_CHECK_LOADER, symbol->name, "'%s' is local and undefined", symbol->name);
    }
    object_conclude(report, OBJECT_CHECK_LOADER, "%u of %d allocatable sections", allocated, MAX_ALLOCATED);
}

// Relocations, by their numbers in the two psABIs.

typedef struct {
    uint32_t first, last;
    unsigned bytes;      // That it patches.
    const char *refused; // What kind it is, unless the loader applies it.
} RelocationRange;

static const RelocationRange x86_64_relocations[] = {
    {0, 0, 0, NULL},   {1, 1, 8, NULL},    {2, 2, 4, NULL},    {3, 3, 0, "GOT"},   {4, 4, 4, NULL},    {9, 9, 0, "GOT"},
    {10, 11, 4, NULL}, {16, 23, 0, "TLS"}, {25, 30, 0, "GOT"}, {34, 36, 0, "TLS"}, {41, 43, 0, "GOT"},
};

static const RelocationRange aarch64_relocations[] = {
    {0, 0, 0, NULL},       {256, 256, 0, NULL},   {257, 257, 8, NULL},  {258, 258, 4, NULL},
    {259, 259, 2, NULL},   {260, 260, 8, NULL},   {261, 261, 4, NULL},  {262, 262, 2, NULL},
    {263, 272, 0, "MOVW"}, {273, 275, 4, NULL},   {277, 280, 4, NULL},  {282, 286, 4, NULL},
    {299, 299, 4, NULL},   {287, 293, 0, "MOVW"}, {300, 313, 0, "GOT"}, {512, 573, 0, "TLS"},
};

static RelocationRange classify(ElfMachine machine, uint32_t type) {
    const RelocationRange *ranges = machine == ELF_X86_64 ? x86_64_relocations : aarch64_relocations;
    const size_t count = machine == ELF_X86_64 ? COUNT_OF(x86_64_relocations) : COUNT_OF(aarch64_relocations);
    for (size_t i = 0; i < count; i++)
        if (ranges[i].first <= type && type <= ranges[i].last)
            return ranges[i];
    return (RelocationRange){.refused = "unsupported"};
}

// False after a failure.
static bool check_relocation(ObjectReport *report, const ElfObject *object, const ElfSection *section,
                             const ElfRelocation *relocation) {
    const RelocationRange range = classify(object->machine, relocation->type);
    const ElfSymbol *symbol = &object->symbols.items[relocation->symbol];
    const ElfSection *home = elf_section_of(object, symbol);
    const char *fault = NULL;
    if (range.refused)
        fault =
            arena_format(report->arena, "has type %u (%s), which the loader refuses", relocation->type, range.refused);
    else if (range.bytes > section->size - relocation->offset)
        fault = "ends past the section";
    else if (range.bytes && home && !(home->flags & SECTION_ALLOCATED))
        fault = "refers to a section that is not loaded";
    if (fault)
        object_fail(report, OBJECT_CHECK_RELOCATIONS, symbol->name, "the relocation for '%s' at %s+0x%" PRIx64 " %s",
                    symbol->name, section->name, relocation->offset, fault);
    return !fault;
}

void object_check_relocations(ObjectReport *report, const ElfObject *object) {
    bool *is_reported = ARENA_ARRAY(report->arena, bool, object->symbols.count);
    uint64_t count = 0;
    FOR_EACH (const ElfSection, section, object->sections) {
        count += section->relocations.count;
        FOR_EACH (const ElfRelocation, relocation, section->relocations)
            if (!is_reported[relocation->symbol])
                is_reported[relocation->symbol] = !check_relocation(report, object, section, relocation);
    }
    object_conclude(report, OBJECT_CHECK_RELOCATIONS, "%" PRIu64 ", all of types that the loader applies", count);
}
