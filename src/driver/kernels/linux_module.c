// Each attribute has up to two halves. What runs is CeeSafe, in synthesised items that are checked like any others.
// What Linux reads from the file, or finds in a special section, is a macro of its own in ceesafe_module.c.
#include "driver/kernels/linux_module.h"

#include "backend/backend.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    const Synthesiser *synthesiser;
    const Options *options;
    Arena *arena;
    Buffer c;
    Span module;         // Of the first `@module`.
    Map parameter_names; // Of Symbol.
    bool exports_symbols;
} Describer;

static const char *spelled(const Describer *describer, Symbol symbol) {
    return symbol_text(describer->synthesiser->interner, symbol);
}

static const AstAttribute *attribute_of(const Describer *describer, const AstItem *item, const char *name) {
    return ast_find_attribute(describer->synthesiser->interner, item, name);
}

#define REPORT(describer, span, ...) \
    diag_report((describer)->synthesiser->diagnostics, DIAG_BAD_MODULE_DESCRIPTION, span, __VA_ARGS__)

static void synthesise(const Describer *describer, const AstItem *item, const AstAttribute *cause, const char *text) {
    Buffer items = {.arena = describer->arena};
    buffer_text(&items, text);
    synthesise_items(describer->synthesiser, (TextOrigin){cause->span, item->span}, &items);
}

// `start`, the string, and `);` for each string of the attribute. A NUL would end one entry and start another.
static void write_texts(Describer *describer, const char *start, const AstAttribute *attribute) {
    FOR_EACH (const AstAttributeArgument, argument, attribute->arguments) {
        if (argument->kind != AST_ARGUMENT_STRING)
            continue;
        const char *text = spelled(describer, argument->text);
        if (strlen(text) != describer->synthesiser->interner->texts.items[argument->text.index].length)
            REPORT(describer, argument->span, "a module's texts cannot hold a NUL");
        buffer_text(&describer->c, start);
        write_string(&describer->c, text, strlen(text));
        buffer_text(&describer->c, ");\n");
    }
}

// The module.

static void describe_module(Describer *describer, const AstItem *item, const AstAttribute *attribute) {
    if (describer->module.start != 0) {
        diag_note(REPORT(describer, attribute->span, "a program has only one '@module'"), describer->module,
                  "this is the first");
        return;
    }
    describer->module = attribute->span;
    const char *type = spelled(describer, item->name.symbol);
    const char *name = describer->options->module ? describer->options->module : type;
    synthesise(describer, item, attribute,
               arena_format(describer->arena,
                            "/// Safety: Linux calls it once.\n"
                            "@export(\"%s_module_init\") unsafe fn $load() -> i32 => $loadModule<%s>();\n"
                            "/// Safety: Linux calls it once, if the module loaded.\n"
                            "@export(\"%s_module_shutdown\") unsafe fn $unload() => $unloadModule<%s>();\n",
                            name, type, name, type));
}

static void describe_text(Describer *describer, const AstItem *item, const char *name, const char *start) {
    const AstAttribute *attribute = attribute_of(describer, item, name);
    if (attribute && !attribute_of(describer, item, "module"))
        REPORT(describer, attribute->span, "'@%s' belongs on the '@module' struct", name);
    else if (attribute)
        write_texts(describer, start, attribute);
}

// Parameters.

typedef struct {
    const char *atomic, *value; // In CeeSafe.
    const char *linux_name;     // As `module_param` takes it.
} ParameterType;

static const ParameterType PARAMETER_TYPES[] = {
    {"AtomicBool", "bool", "bool"},
    {"AtomicU8", "u8", "byte"},
    {"AtomicU32", "u32", "uint"},
    {"AtomicU64", "u64", "ullong"},
};

static const ParameterType *parameter_type(const Describer *describer, const AstItem *item) {
    const AstType *type = ast_type(describer->synthesiser->ast, item->value.type);
    for (size_t i = 0; type->kind == AST_TYPE_NAMED && i < COUNT_OF(PARAMETER_TYPES); i++)
        if (strcmp(spelled(describer, type->named.path.items[0].symbol), PARAMETER_TYPES[i].atomic) == 0)
            return &PARAMETER_TYPES[i];
    return NULL;
}

static const char *lower_case(Arena *arena, const char *text) {
    Buffer lower = {.arena = arena};
    for (const char *c = text; *c; c++)
        buffer_char(&lower, (char)tolower((unsigned char)*c));
    return buffer_string(&lower);
}

// Linux reads and writes the static through two exports, so every access to it is atomic.
static void describe_parameter(Describer *describer, const AstItem *item, const AstAttribute *attribute) {
    const ParameterType *type = parameter_type(describer, item);
    if (!type || item->value.is_mutable) {
        diag_help(REPORT(describer, attribute->span, "a parameter is a 'static' of an atomic type"),
                  "root can change it at any time: use 'AtomicBool', 'AtomicU8', 'AtomicU32' or 'AtomicU64'");
        return;
    }
    const char *variable = spelled(describer, item->name.symbol), *name = lower_case(describer->arena, variable);
    const Symbol key = intern_text(describer->synthesiser->interner, name);
    if (map_get(&describer->parameter_names, key.index)) {
        REPORT(describer, attribute->span, "another parameter is named '%s' too", name);
        return;
    }
    map_put(describer->arena, &describer->parameter_names, key.index, true);
    synthesise(describer, item, attribute,
               arena_format(describer->arena,
                            "@export(\"parameter_load_%s\") fn $load_%s() -> %s => %s.load();\n"
                            "@export(\"parameter_store_%s\") fn $store_%s($value: %s) => %s.store($value);\n",
                            name, name, type->value, variable, name, name, type->value, variable));
    buffer_format(&describer->c, "\n#include \"ceesafe_linux_parameter.h\"\nCEESAFE_LINUX_PARAMETER(%s, %s, %s, ", name,
                  type->value, type->linux_name);
    write_texts(describer, "", attribute);
}

// PCI identifiers.

enum { ID_DIGITS = 4, MOST_ID_PARTS = 4, CLASS_DIGITS = 6 };

// Takes exactly `count` hexadecimal digits from the text.
static bool take_hex(const char **text, size_t count, uint32_t *value) {
    if (strspn(*text, "0123456789abcdefABCDEF") != count)
        return false;
    *value = (uint32_t)strtoul(*text, NULL, 16);
    *text += count;
    return true;
}

// A class, a subclass and a programming interface, of which the last two may be left out.
static bool describe_class(Describer *describer, const char *text, Buffer *table) {
    const size_t digits = strlen(text);
    uint32_t code = 0;
    if (digits == 0 || digits > CLASS_DIGITS || digits % 2 != 0 || !take_hex(&text, digits, &code))
        return false;
    const unsigned free_bits = 4 * (CLASS_DIGITS - (unsigned)digits);
    code <<= free_bits;
    buffer_format(table, "$PciId.ofClass(0x%X, 0x%X)", code, 0xFFFFFFU >> free_bits << free_bits);
    static const char *const LABELS[] = {"bc", "sc", "i"};
    buffer_text(&describer->c, "MODULE_ALIAS(\"pci:v*d*sv*sd*");
    for (unsigned i = 0; i < COUNT_OF(LABELS) && i < digits / 2; i++)
        buffer_format(&describer->c, "%s%02X", LABELS[i], code >> (16 - 8 * i) & 0xFF);
    buffer_text(&describer->c, "*\");\n");
    return true;
}

// A vendor and a device, and perhaps those of the subsystem.
static bool describe_device(Describer *describer, const char *text, Buffer *table) {
    uint32_t parts[MOST_ID_PARTS] = {0};
    unsigned count = 0;
    do {
        if (count == MOST_ID_PARTS || !take_hex(&text, ID_DIGITS, &parts[count++]))
            return false;
    } while (*text++ == ':');
    if (text[-1] != '\0' || count % 2 != 0)
        return false;
    buffer_format(table, "$PciId.of(0x%X, 0x%X)", parts[0], parts[1]);
    buffer_format(&describer->c, "MODULE_ALIAS(\"pci:v%08Xd%08X", parts[0], parts[1]);
    if (count == MOST_ID_PARTS) {
        buffer_format(table, ".withSubsystem(0x%X, 0x%X)", parts[2], parts[3]);
        buffer_format(&describer->c, "sv%08Xsd%08X", parts[2], parts[3]);
    }
    buffer_text(&describer->c, "*\");\n");
    return true;
}

static void describe_pci_ids(Describer *describer, const AstItem *item, const AstAttribute *attribute) {
    static const char CLASS[] = "class:";
    Buffer table = {.arena = describer->arena};
    buffer_format(&table, "impl $PciTable for %s {\nfn pciId($index: usize) -> $PciId? {\n",
                  spelled(describer, item->name.symbol));
    uint32_t index = 0;
    FOR_EACH (const AstAttributeArgument, argument, attribute->arguments) {
        if (argument->kind != AST_ARGUMENT_STRING)
            continue;
        const char *text = spelled(describer, argument->text);
        buffer_format(&table, "if ($index == %u) { return ", index++);
        if (strncmp(text, CLASS, strlen(CLASS)) == 0 ? !describe_class(describer, text + strlen(CLASS), &table)
                                                     : !describe_device(describer, text, &table)) {
            diag_help(REPORT(describer, argument->span, "this does not identify a PCI device"),
                      "write \"1234:11e8\" as 'lspci -n' does, \"1234:11e8:1af4:1100\" with a subsystem, or "
                      "\"class:0108\"");
            buffer_text(&table, "null");
        }
        buffer_text(&table, "; }\n");
    }
    buffer_text(&table, "return null;\n}\n}\n");
    synthesise(describer, item, attribute, buffer_string(&table));
}

// Exported symbols.

static void describe_symbol(Describer *describer, const AstItem *item, const AstAttribute *attribute) {
    const AstAttribute *export = attribute_of(describer, item, "export");
    if (!export) {
        REPORT(describer, attribute->span, "'@exportSymbol' belongs on an '@export' function");
        return;
    }
    if (!describer->exports_symbols) {
        const char *header = describer->options->exports_header;
        buffer_format(&describer->c, "\n#include \"%s\"\n", header ? header : DEFAULT_EXPORTS_HEADER);
    }
    describer->exports_symbols = true;
    const Symbol name = export->arguments.count != 0 ? export->arguments.items[0].text : item->name.symbol;
    buffer_format(&describer->c, "EXPORT_SYMBOL_GPL(%s);\n", spelled(describer, name));
}

// `item` is a copy, since the table of items grows.
static void describe_item(Describer *describer, const AstItem *item) {
    static const struct {
        const char *attribute;
        AstItemKind kind;
        void (*describe)(Describer *, const AstItem *, const AstAttribute *);
    } READERS[] = {
        {"module", AST_ITEM_STRUCT, describe_module},
        {"pciIds", AST_ITEM_STRUCT, describe_pci_ids},
        {"parameter", AST_ITEM_STATIC, describe_parameter},
        {"exportSymbol", AST_ITEM_FUNCTION, describe_symbol},
    };
    for (size_t i = 0; i < COUNT_OF(READERS); i++) {
        const AstAttribute *attribute = attribute_of(describer, item, READERS[i].attribute);
        if (attribute && item->kind == READERS[i].kind)
            READERS[i].describe(describer, item, attribute);
    }
    if (item->kind != AST_ITEM_STRUCT)
        return;
    describe_text(describer, item, "description", "MODULE_DESCRIPTION(");
    describe_text(describer, item, "author", "MODULE_AUTHOR(");
}

const char *linux_describe_module(const Synthesiser *synthesiser, const Options *options) {
    Arena *arena = synthesiser->sources->arena;
    Describer describer = {.synthesiser = synthesiser, .options = options, .arena = arena, .c = {.arena = arena}};
    const Ast *ast = synthesiser->ast;
    for (uint32_t i = 0, count = ast->files.count; i < count; i++) {
        const AstItemList items = ast->files.items[i].items;
        FOR_EACH (const AstItemId, id, items) {
            const AstItem item = *ast_item(ast, *id);
            describe_item(&describer, &item);
        }
    }
    return buffer_string(&describer.c);
}
