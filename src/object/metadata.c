// A module's metadata, field by field.
#include "object/metadata.h"

#include "object/checks.h"

enum { X86_64_ABSOLUTE = 1, AARCH64_ABSOLUTE = 257 };

static bool is_metadata(const ElfSection *section) {
    return strcmp(section->name, METADATA_SECTION) == 0;
}

const ElfSection *object_find_metadata(const ElfObject *object) {
    FOR_EACH (const ElfSection, section, object->sections)
        if (is_metadata(section))
            return section;
    return NULL;
}

static bool require(ObjectReport *report, bool holds, const char *otherwise) {
    if (!holds)
        object_fail(report, OBJECT_CHECK_METADATA, METADATA_SECTION, "'" METADATA_SECTION "' %s", otherwise);
    return holds;
}

// Null for a field without a NUL.
static const char *text_field(const ElfSection *metadata, size_t at, size_t size) {
    return memchr(metadata->bytes + at, 0, size) ? (const char *)metadata->bytes + at : NULL;
}

static bool are_dependencies(const char *list) {
    if (*list == '\0')
        return true;
    for (unsigned count = 0; count < METADATA_MAX_DEPENDENCIES; count++) {
        const size_t length = strcspn(list, ",");
        if (length == 0 || length >= METADATA_NAME_BYTES)
            return false;
        if (list[length] == '\0')
            return true;
        list += length + 1;
    }
    return false;
}

static bool points_to_code(const ElfObject *object, const ElfSection *metadata, uint64_t at) {
    const ElfRelocation *relocation = elf_relocation_in(metadata, at, at + 1);
    if (!relocation || relocation->type != (object->machine == ELF_X86_64 ? X86_64_ABSOLUTE : AARCH64_ABSOLUTE))
        return false;
    const ElfSymbol *symbol = &object->symbols.items[relocation->symbol];
    const ElfSection *section = elf_section_of(object, symbol);
    return section && elf_holds_code(section) && symbol->value + relocation->addend < section->size;
}

static bool check_section(ObjectReport *report, const ElfObject *object, const ElfSection *metadata) {
    unsigned count = 0;
    FOR_EACH (const ElfSection, section, object->sections)
        count += is_metadata(section);
    require(report, count == 1, "is the name of more than one section");
    const uint64_t access = metadata->flags & (SECTION_ALLOCATED | SECTION_WRITABLE | SECTION_EXECUTABLE);
    require(report, access == SECTION_ALLOCATED, "is not allocatable, read-only data");
    return require(report, metadata->type == SECTION_PROGBITS && metadata->size == METADATA_BYTES,
                   "does not hold exactly 240 bytes");
}

void object_check_metadata(ObjectReport *report, const ElfObject *object, const ElfSection *metadata) {
    if (!check_section(report, object, metadata))
        return;
    static const uint8_t zeros[METADATA_RESERVED_BYTES];
    const uint8_t *bytes = metadata->bytes;
    const unsigned abi = (unsigned)elf_number(bytes + METADATA_ABI_VERSION_AT, 4);
    const char *name = text_field(metadata, METADATA_NAME_AT, METADATA_NAME_BYTES);
    const char *version = text_field(metadata, METADATA_VERSION_AT, METADATA_VERSION_BYTES);
    const char *dependencies = text_field(metadata, METADATA_DEPENDENCIES_AT, METADATA_DEPENDENCIES_BYTES);

    require(report, memcmp(bytes + METADATA_MAGIC_AT, METADATA_MAGIC, METADATA_MAGIC_BYTES) == 0,
            "does not start with the magic " METADATA_MAGIC);
    require(report, abi == METADATA_ABI_VERSION,
            arena_format(report->arena, "has ABI version %u, not %d", abi, METADATA_ABI_VERSION));
    require(report, name && metadata_is_name(name), "has a name that is not 1 to 31 letters, digits, '_' or '-'");
    require(report, version != NULL, "has a version of more than 15 bytes");
    require(report, dependencies && are_dependencies(dependencies),
            "has dependencies that are not up to 8 names of 1 to 31 bytes, with commas between them");
    require(report, points_to_code(object, metadata, METADATA_INIT_AT), "has no init function in this object");
    require(report, points_to_code(object, metadata, METADATA_SHUTDOWN_AT), "has no shutdown function in this object");
    require(report, memcmp(bytes + METADATA_RESERVED_AT, zeros, sizeof zeros) == 0,
            "has reserved bytes that are not zero");
    require(report,
            !elf_relocation_in(metadata, 0, METADATA_INIT_AT) &&
                !elf_relocation_in(metadata, METADATA_SHUTDOWN_AT + 1, METADATA_BYTES),
            "has a relocation outside its two functions");
    if (name && version)
        object_conclude(report, OBJECT_CHECK_METADATA, "module %s, version %s", name, version);
}
