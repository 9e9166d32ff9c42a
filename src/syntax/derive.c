// Writes the impls of `@derive`. The main method of each has one step for every field or payload, in order:
//
//     impl<T> $DerivedEqual<Pair<T>> for Pair<T> {
//         fn derivedEqual(borrow this, $other: borrow Self) -> bool {
//             if (this.first != $other.first) { return false; }
//             …
//
// Steps are statements, and not operands of one `&&`, so that a type may have more fields than expressions may nest.
// Whatever needs a field's type is left to the checker (check/body/values/derived.c).
#include "syntax/derive.h"

typedef enum { DERIVE_EQUAL, DERIVE_HASH_KEY, DERIVE_ORDER_KEY, DERIVE_COUNT } DeriveKind;

// In a step, `\1` stands for a part of `this`, and `\2` for that part of the other value.
typedef struct {
    const char *name, *interface;
    const char *start, *step, *end; // Of the methods.
    bool has_other;
    bool bounds_parameters; // Each type parameter needs the interface too.
} Derive;

static const Derive DERIVES[] = {
    [DERIVE_EQUAL] = {"Equal", "$DerivedEqual", "fn derivedEqual(borrow this, $other: borrow Self) -> bool {\n",
                      "if (\1 != \2) { return false; }\n", "return true;\n}\n", .has_other = true},
    [DERIVE_HASH_KEY] = {"HashKey", "$HashKey", "fn hash(borrow this, $hasher: borrow mut $Hasher) {\n",
                         "$deriveHash($key<$HashKey>(\1), mut $hasher);\n",
                         "}\nfn sameAs(borrow this, $other: borrow Self) -> bool => this.derivedEqual($other);\n",
                         .bounds_parameters = true},
    [DERIVE_ORDER_KEY] = {"OrderKey", "$OrderKey",
                          "fn compareKey(borrow this, $other: borrow Self) -> i32 {\nvar $order = 0;\n",
                          "$order = $deriveCompare($key<$OrderKey>(\1), $key<$OrderKey>(\2));\n"
                          "if ($order != 0) { return $order; }\n",
                          "return $order;\n}\n", .has_other = true, .bounds_parameters = true},
};

typedef struct {
    const Synthesiser *synthesiser;
    Arena *arena;
    AstItem type; // A copy, since the table of items grows.
    const Derive *derive;
    Buffer text;
} Writer;

static const char *spelled(const Writer *writer, AstName name) {
    return symbol_text(writer->synthesiser->interner, name.symbol);
}

static void copy_type(Writer *writer, AstTypeId type) {
    const Span span = ast_type(writer->synthesiser->ast, type)->span;
    buffer_bytes(&writer->text, source_text_at(writer->synthesiser->sources, span.start), span.end - span.start);
}

// An impl of an interface takes no bounds on its regions (§25.8).
static void write_parameter(Writer *writer, const AstGeneric *generic) {
    static const char *const KEYWORDS[] = {
        [AST_GENERIC_TYPE] = "", [AST_GENERIC_REGION] = "region ", [AST_GENERIC_CONST] = "const "};
    const char *name = spelled(writer, generic->name), *separator = ": ";
    buffer_format(&writer->text, "%s%s", KEYWORDS[generic->kind], name);
    for (uint32_t i = 0; generic->kind != AST_GENERIC_REGION && i < generic->bounds.count; i++, separator = " + ") {
        buffer_text(&writer->text, separator);
        copy_type(writer, generic->bounds.items[i]);
    }
    if (generic->kind == AST_GENERIC_TYPE && writer->derive->bounds_parameters)
        buffer_format(&writer->text, "%s%s<%s>", separator, writer->derive->interface, name);
}

static void write_header(Writer *writer) {
    Buffer target = {.arena = writer->arena};
    buffer_text(&target, spelled(writer, writer->type.name));
    buffer_text(&writer->text, "impl");
    FOR_EACH (const AstGeneric, generic, writer->type.generics) {
        const char *separator = generic == writer->type.generics.items ? "<" : ", ";
        buffer_format(&target, "%s%s", separator, spelled(writer, generic->name));
        buffer_text(&writer->text, separator);
        write_parameter(writer, generic);
    }
    const char *close = writer->type.generics.count != 0 ? ">" : "";
    buffer_text(&target, close);
    buffer_format(&writer->text, "%s %s<%s> for %s {\n", close, writer->derive->interface, buffer_string(&target),
                  buffer_string(&target));
}

static void write_step(Writer *writer, const char *mine, const char *others) {
    for (const char *at = writer->derive->step; *at; at++)
        if (*at == '\1' || *at == '\2')
            buffer_text(&writer->text, *at == '\1' ? mine : others);
        else
            buffer_char(&writer->text, *at);
}

static void write_fields(Writer *writer) {
    FOR_EACH (const AstItemId, id, writer->type.container.members) {
        const AstItem *field = ast_item(writer->synthesiser->ast, *id);
        if (field->kind == AST_ITEM_FIELD)
            write_step(writer, arena_format(writer->arena, "this.%s", spelled(writer, field->name)),
                       arena_format(writer->arena, "$other.%s", spelled(writer, field->name)));
    }
}

// `Shape.Line($a0, $a1) => {`
static void open_arm(Writer *writer, const AstItem *variant, char letter) {
    buffer_format(&writer->text, "%s.%s", spelled(writer, writer->type.name), spelled(writer, variant->name));
    for (uint32_t i = 0; i < variant->payloads.count; i++)
        buffer_format(&writer->text, "%s$%c%u", i == 0 ? "(" : ", ", letter, i);
    buffer_text(&writer->text, ") => {\n");
}

static void write_payloads(Writer *writer, const AstItem *variant) {
    open_arm(writer, variant, 'a');
    if (writer->derive->has_other) {
        buffer_text(&writer->text, "match ($other) {\n");
        open_arm(writer, variant, 'b');
    }
    for (uint32_t i = 0; i < variant->payloads.count; i++)
        write_step(writer, arena_format(writer->arena, "$a%u", i), arena_format(writer->arena, "$b%u", i));
    if (writer->derive->has_other)
        buffer_text(&writer->text, writer->type.container.members.count > 1 ? "}\n_ => {}\n}\n" : "}\n}\n");
    buffer_text(&writer->text, "}\n");
}

static void write_variants(Writer *writer) {
    const AstItemList variants = writer->type.container.members;
    write_step(writer, "$variant(this)", "$variant($other)");
    uint32_t arms = 0;
    FOR_EACH (const AstItemId, id, variants) {
        const AstItem *variant = ast_item(writer->synthesiser->ast, *id);
        if (variant->payloads.count == 0)
            continue;
        if (arms++ == 0)
            buffer_text(&writer->text, "match (this) {\n");
        write_payloads(writer, variant);
    }
    if (arms != 0)
        buffer_text(&writer->text, arms < variants.count ? "_ => {}\n}\n" : "}\n");
}

static void add_impl(const Synthesiser *synthesiser, AstItem type, const Derive *derive, Span cause) {
    Arena arena = {0};
    Writer writer = {synthesiser, &arena, type, derive, {.arena = &arena}};
    write_header(&writer);
    buffer_text(&writer.text, derive->start);
    if (type.kind == AST_ITEM_ENUM)
        write_variants(&writer);
    else
        write_fields(&writer);
    buffer_format(&writer.text, "%s}\n", derive->end);
    synthesise_items(synthesiser, (TextOrigin){cause, type.span}, &writer.text);
    arena_free(&arena);
}

static void read_name(const Synthesiser *synthesiser, const AstAttributeArgument *name, Span asked[DERIVE_COUNT]) {
    const char *text = symbol_text(synthesiser->interner, name->text);
    for (DeriveKind kind = 0; kind < DERIVE_COUNT; kind++) {
        if (strcmp(text, DERIVES[kind].name) != 0)
            continue;
        if (asked[kind].start != 0)
            diag_report(synthesiser->diagnostics, DIAG_BAD_ATTRIBUTE, name->span, "'%s' is derived twice", text);
        else
            asked[kind] = name->span;
        return;
    }
    diag_help(diag_report(synthesiser->diagnostics, DIAG_BAD_ATTRIBUTE, name->span, "'%s' cannot be derived", text),
              "'@derive' takes 'Equal', 'HashKey' and 'OrderKey'");
}

static void derive_for(const Synthesiser *synthesiser, AstItem type, const AstAttribute *attribute) {
    Span asked[DERIVE_COUNT] = {{0}};
    FOR_EACH (const AstAttributeArgument, argument, attribute->arguments)
        if (argument->kind == AST_ARGUMENT_NAME)
            read_name(synthesiser, argument, asked);
    if (asked[DERIVE_HASH_KEY].start != 0 && asked[DERIVE_EQUAL].start == 0) {
        diag_help(diag_report(synthesiser->diagnostics, DIAG_BAD_ATTRIBUTE, asked[DERIVE_HASH_KEY],
                              "'HashKey' needs 'Equal', which tells whether two keys are the same"),
                  "write '@derive(Equal, HashKey)'");
        asked[DERIVE_EQUAL] = asked[DERIVE_HASH_KEY]; // So that uses of the type cause no further errors.
    }
    for (DeriveKind kind = 0; kind < DERIVE_COUNT; kind++)
        if (asked[kind].start != 0)
            add_impl(synthesiser, type, &DERIVES[kind], asked[kind]);
}

void derive_synthesise(const Synthesiser *synthesiser) {
    const Ast *ast = synthesiser->ast;
    for (uint32_t i = 0, count = ast->files.count; i < count; i++) {
        const AstItemList items = ast->files.items[i].items;
        FOR_EACH (const AstItemId, id, items) {
            const AstItem *item = ast_item(ast, *id);
            const bool is_type = item->kind == AST_ITEM_STRUCT || item->kind == AST_ITEM_ENUM;
            const AstAttribute *attribute = is_type ? ast_find_attribute(synthesiser->interner, item, "derive") : NULL;
            if (attribute)
                derive_for(synthesiser, *item, attribute);
        }
    }
}
