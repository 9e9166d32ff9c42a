// Parses objdump's output. Only lines of the form `ADDRESS: INSTRUCTION` are read. Headings depend on the locale and
// section names may repeat, so a new section is recognised by the address starting again.
#include "object/listing.h"

#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>

#define BLANKS " \t\r"
#define HEX_DIGITS "0123456789abcdef"
#define X86_PREFIXES "lock rep repe repz repne repnz notrack bnd data16 addr32 cs ds es fs gs ss rex*"

enum { X86_MAX_BYTES = 15, AARCH64_BYTES = 4 };

static char *take_word(char **rest) {
    char *word = *rest + strspn(*rest, BLANKS);
    *rest = word + strcspn(word, BLANKS);
    if (**rest)
        *(*rest)++ = '\0';
    return word;
}

// A target is `d0 <name>`, which must not be taken for a register.
static void trim_operands(char *text, ElfMachine machine) {
    text[strcspn(text, machine == ELF_X86_64 ? "#" : "/;")] = '\0';
    char *target = strchr(text, '<');
    if (target) {
        while (target != text && target[-1] != ',')
            target--;
        *target = '\0';
    }
    char *kept = text;
    for (; *text; text++)
        if (!strchr(BLANKS, *text))
            *kept++ = *text;
    *kept = '\0';
}

static Instruction parse_instruction(char *text, ElfMachine machine) {
    char *data = machine == ELF_AARCH64 ? strstr(text, "\t.word\t") : NULL; // LLVM shows its bytes first.
    text = data ? data : text;
    const char *mnemonic = take_word(&text);
    while (machine == ELF_X86_64 && text_matches(mnemonic, X86_PREFIXES) && text[strspn(text, BLANKS)] != '\0')
        mnemonic = take_word(&text);
    trim_operands(text, machine);
    return (Instruction){.mnemonic = mnemonic, .operands = text};
}

// The count of sections if there is no more code.
static uint32_t next_code_section(const ElfObject *object, uint32_t section) {
    do
        section++;
    while (section < object->sections.count && !elf_holds_code(&object->sections.items[section]));
    return section;
}

static bool continues_section(const Listing *listing, uint64_t address) {
    if (listing->instructions.count == 0)
        return false;
    const CodePlace last = VEC_LAST(&listing->instructions).place;
    const ElfSection *section = &listing->object->sections.items[last.section];
    return address - section->address > last.offset && address - section->address < section->size;
}

static const char *read_lines(Listing *listing, Arena *arena, char *text) {
    const ElfObject *object = listing->object;
    uint32_t section = 0;
    for (char *line = text_take_line(&text); line; line = text_take_line(&text)) {
        char *digits = line + strspn(line, " ");
        char *colon = digits + strspn(digits, HEX_DIGITS);
        if (digits == line || colon == digits || *colon != ':')
            continue;
        const uint64_t address = strtoull(digits, NULL, 16);
        if (!continues_section(listing, address)) {
            section = next_code_section(object, section);
            if (section == object->sections.count || address != object->sections.items[section].address)
                return "the disassembly does not match the object's sections";
        }
        Instruction instruction = parse_instruction(colon + 1, object->machine);
        instruction.place = (CodePlace){section, address - object->sections.items[section].address};
        VEC_PUSH(arena, &listing->instructions, instruction);
    }
    section = next_code_section(object, section);
    if (section != object->sections.count)
        return arena_format(arena, "the disassembly lacks section '%s'", object->sections.items[section].name);
    return NULL;
}

static const char *find_lengths(Listing *listing, Arena *arena) {
    const bool is_x86 = listing->object->machine == ELF_X86_64;
    FOR_EACH (Instruction, instruction, listing->instructions) {
        const CodePlace place = instruction->place;
        const ElfSection *section = &listing->object->sections.items[place.section];
        const bool is_last = instruction + 1 == instruction_end || instruction[1].place.section != place.section;
        const uint64_t length = (is_last ? section->size : instruction[1].place.offset) - place.offset;
        if ((is_x86 ? length > X86_MAX_BYTES : length != AARCH64_BYTES) || instruction->mnemonic[0] == '\0' ||
            text_matches(instruction->mnemonic, "(bad) .byte .inst") || strstr(instruction->mnemonic, "<unknown>"))
            return arena_format(arena, "objdump finds no instruction at %s+0x%" PRIx64, section->name, place.offset);
        instruction->length = (uint32_t)length;
    }
    return NULL;
}

static const char *find_labels(Listing *listing, Arena *arena) {
    listing->labels = ARENA_ARRAY(arena, const ElfSymbol *, listing->instructions.count);
    FOR_EACH (const ElfSymbol, symbol, listing->object->symbols) {
        const uint32_t entry = listing_entry_of(listing, symbol);
        if (entry != NO_INSTRUCTION && (!listing->labels[entry] || listing->labels[entry]->size < symbol->size))
            listing->labels[entry] = symbol;
        if (entry == NO_INSTRUCTION && symbol->type == ELF_FUNCTION && symbol->size != 0 &&
            symbol->section != ELF_UNDEFINED)
            return arena_format(arena, "function '%s' does not start at an instruction", symbol->name);
    }
    return NULL;
}

const char *listing_read(Listing *listing, Arena *arena, const ElfObject *object, const char *text) {
    *listing = (Listing){.object = object};
    const char *fault = read_lines(listing, arena, arena_text(arena, text, strlen(text)));
    if (!fault)
        fault = find_lengths(listing, arena);
    return fault ? fault : find_labels(listing, arena);
}

static int compare_place(const void *key, const void *element) {
    const CodePlace *a = key, *b = &((const Instruction *)element)->place;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

uint32_t listing_find(const Listing *listing, CodePlace place) {
    const Instruction *all = listing->instructions.items;
    const Instruction *found =
        all ? bsearch(&place, all, listing->instructions.count, sizeof *all, compare_place) : NULL;
    return found ? (uint32_t)(found - all) : NO_INSTRUCTION;
}

// Assembly often leaves a global function without a type.
uint32_t listing_entry_of(const Listing *listing, const ElfSymbol *symbol) {
    const bool is_function = symbol->type == ELF_FUNCTION || (symbol->type == ELF_UNTYPED && !symbol->is_local);
    return is_function ? listing_find(listing, (CodePlace){symbol->section, symbol->value}) : NO_INSTRUCTION;
}

const uint8_t *listing_bytes(const Listing *listing, const Instruction *instruction) {
    return listing->object->sections.items[instruction->place.section].bytes + instruction->place.offset;
}

const ElfRelocation *listing_relocation(const Listing *listing, const Instruction *instruction) {
    const CodePlace place = instruction->place;
    return elf_relocation_in(&listing->object->sections.items[place.section], place.offset,
                             place.offset + instruction->length);
}
