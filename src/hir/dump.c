// `--dump-hir`: one node a line, indented under its parent, each with its type.
#include "hir/hir.h"
#include "types/floats.h"
#include "types/integer.h"

typedef struct {
    Buffer *out;
    const Program *program;
    const HirBody *body;
} Dump;

static const char *const KIND_NAMES[] = {
    [HIR_ERROR] = "error",
    [HIR_UNIT] = "unit",
    [HIR_INT] = "integer",
    [HIR_TEXT] = "text",
    [HIR_EMPTY_SLICE] = "empty-slice",
    [HIR_LOCAL] = "local",
    [HIR_CONSTANT] = "constant",
    [HIR_STATIC_ADDRESS] = "static-address",
    [HIR_HERE] = "here",
    [HIR_TABLE] = "table",
    [HIR_FIELD] = "field",
    [HIR_DEREF] = "deref",
    [HIR_CONTENTS] = "contents",
    [HIR_INDEX] = "index",
    [HIR_BORROW] = "borrow",
    [HIR_SLICE] = "slice",
    [HIR_LENGTH] = "length",
    [HIR_MOVE] = "move",
    [HIR_UNARY] = "unary",
    [HIR_BINARY] = "binary",
    [HIR_AND] = "and",
    [HIR_OR] = "or",
    [HIR_IS] = "is",
    [HIR_CAST] = "cast",
    [HIR_CALL] = "call",
    [HIR_CLOSURE] = "closure",
    [HIR_CALL_INDIRECT] = "call-indirect",
    [HIR_TASK] = "task",
    [HIR_FUNCTION_ADDRESS] = "function-address",
    [HIR_STRUCT] = "struct",
    [HIR_VARIANT] = "variant",
    [HIR_ARRAY] = "array",
    [HIR_REPEAT] = "repeat",
    [HIR_UNWRAP] = "unwrap",
    [HIR_PANIC] = "panic",
    [HIR_IF] = "if",
    [HIR_MATCH] = "match",
    [HIR_BLOCK] = "block",
    [HIR_LET] = "let",
    [HIR_LET_PATTERN] = "let-pattern",
    [HIR_ASSIGN] = "assign",
    [HIR_COMPOUND_ASSIGN] = "compound-assign",
    [HIR_WHILE] = "while",
    [HIR_LOOP] = "loop",
    [HIR_FOR_RANGE] = "for-range",
    [HIR_FOR_ELEMENTS] = "for-elements",
    [HIR_FOR_ITERATOR] = "for-iterator",
    [HIR_BREAK] = "break",
    [HIR_CONTINUE] = "continue",
    [HIR_RETURN] = "return",
    [HIR_DEFER] = "defer",
};

static void write_local(const Dump *dump, HirLocalId id) {
    buffer_format(dump->out, "%s#%u", program_text(dump->program, hir_local(dump->body, id)->name), id.index);
}

static const Variant *variant_of(const Dump *dump, TypeId type, uint32_t index) {
    return &type_adt_of(dump->program, type)->variants.items[index];
}

static void write_pattern(const Dump *dump, HirPatternId id) {
    static const char *const MODES[] = {
        [BIND_COPY] = "copy ", [BIND_MOVE] = "move ", [BIND_BORROW] = "borrow ", [BIND_BORROW_MUT] = "borrow mut "};
    const HirPattern *pattern = hir_pattern(dump->body, id);
    Buffer *out = dump->out;
    switch (pattern->kind) {
    case HIR_PATTERN_ANY:
        buffer_char(out, '_');
        break;
    case HIR_PATTERN_BINDING:
        buffer_text(out, MODES[pattern->binding.mode]);
        write_local(dump, pattern->binding.local);
        break;
    case HIR_PATTERN_RANGE:
        hir_write_integer(out, dump->program, pattern->type, pattern->range.low);
        buffer_text(out, "..=");
        hir_write_integer(out, dump->program, pattern->type, pattern->range.high);
        break;
    case HIR_PATTERN_TEXT:
        hir_write_text(out, dump->program, pattern->text);
        break;
    case HIR_PATTERN_VARIANT:
        buffer_text(out, program_text(dump->program, variant_of(dump, pattern->type, pattern->fields.variant)->name));
        break;
    case HIR_PATTERN_STRUCT:
        type_print(out, dump->program, pattern->type);
        break;
    case HIR_PATTERN_SLICE:
        buffer_text(out, "slice");
        if (pattern->slice.has_rest)
            buffer_format(out, "[rest at %u]", pattern->slice.prefix_count);
        break;
    case HIR_PATTERN_DEREF:
        buffer_text(out, "deref");
        break;
    case HIR_PATTERN_OR:
        buffer_text(out, "any");
        break;
    }
    const HirPatternList parts = hir_pattern_parts(dump->body, id);
    for (uint32_t i = 0; i < parts.count; i++) {
        buffer_text(out, i == 0 ? "(" : ", ");
        write_pattern(dump, parts.items[i]);
    }
    buffer_text(out, parts.count ? ")" : "");
}

// What a node says besides its children. False if there is nothing.
static bool write_detail(const Dump *dump, const HirNode *node) {
    const Program *program = dump->program;
    const char *word = NULL;
    switch (node->kind) {
    case HIR_INT:
        hir_write_integer(dump->out, program, node->type, node->integer);
        return true;
    case HIR_TEXT:
        hir_write_text(dump->out, program, node->text);
        return true;
    case HIR_LOCAL:
        write_local(dump, node->local);
        return true;
    case HIR_LET:
        write_local(dump, node->let.local);
        return true;
    case HIR_FOR_RANGE:
    case HIR_FOR_ELEMENTS:
    case HIR_FOR_ITERATOR:
        write_local(dump, node->loop.variable);
        return true;
    case HIR_IS:
    case HIR_LET_PATTERN:
        write_pattern(dump, node->test.pattern);
        return true;
    case HIR_CONSTANT:
        word = program_text(program, program_constant(program, node->constant)->declaration.name);
        break;
    case HIR_STATIC_ADDRESS:
        word = program_text(program, program_static(program, node->static_id)->declaration.name);
        break;
    case HIR_FIELD: {
        const Variant *owner = variant_of(dump, hir_node(dump->body, node->field.base)->type, 0);
        word = program_text(program, owner->fields.items[node->field.index].name);
        break;
    }
    case HIR_UNARY:
    case HIR_BINARY:
    case HIR_COMPOUND_ASSIGN:
        word = operator_text(node->binary.op);
        break;
    case HIR_CALL:
    case HIR_FUNCTION_ADDRESS:
        word = program_function_name(program, node->call.callee.function);
        break;
    case HIR_CLOSURE:
        word = PRESENT(node->call.callee.function) ? program_function_name(program, node->call.callee.function)
                                                   : "adapter";
        break;
    case HIR_VARIANT:
        word = program_text(program, variant_of(dump, node->type, node->variant.index)->name);
        break;
    case HIR_PANIC:
        word = panic_kind_name(node->panic);
        break;
    default:
        return false;
    }
    buffer_text(dump->out, word);
    return true;
}

static void write_node(const Dump *dump, HirId id, size_t indent);

static void write_nodes(const Dump *dump, HirList nodes, size_t indent) {
    FOR_EACH (const HirId, id, nodes)
        write_node(dump, *id, indent);
}

static void write_three(const Dump *dump, HirId first, HirId second, HirId third, size_t indent) {
    write_nodes(dump, (HirList){(HirId[]){first, second, third}, 3}, indent);
}

static void write_arms(const Dump *dump, HirArmList arms, size_t indent) {
    FOR_EACH (const HirArm, arm, arms) {
        buffer_repeat(dump->out, ' ', indent);
        buffer_text(dump->out, PRESENT(arm->guard) ? "guarded-arm " : "arm ");
        write_pattern(dump, arm->pattern);
        buffer_char(dump->out, '\n');
        write_three(dump, arm->guard, arm->body, (HirId){0}, indent + 2);
    }
}

static void write_children(const Dump *dump, const HirNode *node, size_t indent) {
    const HirId none = {0};
    switch (node->kind) {
    case HIR_ERROR:
    case HIR_UNIT:
    case HIR_INT:
    case HIR_TEXT:
    case HIR_EMPTY_SLICE:
    case HIR_LOCAL:
    case HIR_STATIC_ADDRESS:
    case HIR_HERE:
    case HIR_CONSTANT:
    case HIR_PANIC:
    case HIR_BREAK:
    case HIR_CONTINUE:
        break;
    case HIR_DEREF:
    case HIR_CONTENTS:
    case HIR_LENGTH:
    case HIR_MOVE:
    case HIR_REPEAT:
    case HIR_LOOP:
    case HIR_RETURN:
    case HIR_DEFER:
        write_node(dump, node->operand, indent);
        break;
    case HIR_INDEX:
    case HIR_UNARY:
    case HIR_BINARY:
    case HIR_AND:
    case HIR_OR:
    case HIR_ASSIGN:
    case HIR_COMPOUND_ASSIGN:
    case HIR_WHILE:
        write_three(dump, node->binary.left, node->binary.right, none, indent);
        break;
    case HIR_FIELD:
        write_node(dump, node->field.base, indent);
        break;
    case HIR_BORROW:
        write_node(dump, node->borrow.place, indent);
        break;
    case HIR_SLICE:
        write_three(dump, node->slice.base, node->slice.low, node->slice.high, indent);
        break;
    case HIR_IS:
    case HIR_LET_PATTERN:
        write_three(dump, node->test.scrutinee, node->test.otherwise, none, indent);
        break;
    case HIR_CAST:
        write_node(dump, node->cast.operand, indent);
        break;
    case HIR_CALL:
    case HIR_CALL_INDIRECT:
    case HIR_TASK:
    case HIR_CLOSURE:
    case HIR_FUNCTION_ADDRESS:
        write_nodes(dump, node->call.arguments, indent);
        break;
    case HIR_STRUCT:
        FOR_EACH (const HirFieldValue, field, node->structure)
            write_node(dump, field->value, indent);
        break;
    case HIR_VARIANT:
        write_nodes(dump, node->variant.payloads, indent);
        break;
    case HIR_ARRAY:
    case HIR_TABLE:
        write_nodes(dump, node->list, indent);
        break;
    case HIR_UNWRAP:
        write_three(dump, node->unwrap.operand, node->unwrap.otherwise, none, indent);
        break;
    case HIR_IF:
        write_three(dump, node->branch.condition, node->branch.then, node->branch.otherwise, indent);
        break;
    case HIR_MATCH:
        write_node(dump, node->match.scrutinee, indent);
        write_arms(dump, node->match.arms, indent);
        break;
    case HIR_BLOCK:
        write_nodes(dump, node->block.statements, indent);
        write_node(dump, node->block.value, indent);
        break;
    case HIR_LET:
        write_node(dump, node->let.value, indent);
        break;
    case HIR_FOR_RANGE:
    case HIR_FOR_ELEMENTS:
    case HIR_FOR_ITERATOR:
        write_three(dump, node->loop.first, node->loop.second, node->loop.body, indent);
        break;
    }
}

static void write_node(const Dump *dump, HirId id, size_t indent) {
    if (!PRESENT(id))
        return;
    const HirNode *node = hir_node(dump->body, id);
    buffer_repeat(dump->out, ' ', indent);
    buffer_format(dump->out, "%s ", KIND_NAMES[node->kind]);
    buffer_text(dump->out, write_detail(dump, node) ? " : " : ": ");
    type_print(dump->out, dump->program, node->type);
    buffer_char(dump->out, '\n');
    write_children(dump, node, indent + 2);
}

void hir_write_integer(Buffer *out, const Program *program, TypeId type, uint64_t value) {
    if (SAME(type, TY(BOOL)))
        buffer_text(out, value ? "true" : "false");
    else if (type_is_float(program, type))
        float_print(out, type_get(program, type), value);
    else if (type_kind(program, type) == TYPE_INT)
        integer_print(out, type_get(program, type), value);
    else
        integer_print(out, type_get(program, TY(I64)), value);
}

void hir_write_text(Buffer *out, const Program *program, Symbol text) {
    const char *bytes = program_text(program, text);
    buffer_char(out, '"');
    for (uint32_t i = 0; i < symbol_length(program->interner, text); i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        if (byte < ' ' || byte == '"' || byte == '\\' || byte == 0x7F)
            buffer_format(out, "\\u{%x}", byte);
        else
            buffer_char(out, bytes[i]);
    }
    buffer_char(out, '"');
}

void hir_dump(Buffer *out, const Program *program, const HirBody *body) {
    const Dump dump = {out, program, body};
    buffer_format(out, "fn %s\n", program_function_name(program, body->function));
    for (HirLocalId id = {1}; id.index < body->locals.count; id.index++) {
        buffer_text(out, hir_local(body, id)->is_capture                    ? "  captures "
                         : hir_local(body, id)->kind == HIR_LOCAL_PARAMETER ? "  parameter "
                                                                            : "  declares ");
        write_local(&dump, id);
        buffer_format(out, " : %s\n", type_name(program, hir_local(body, id)->type));
    }
    write_node(&dump, body->root, 2);
    for (uint32_t i = 0; i < body->closures.count; i++)
        hir_dump(out, program, body->closures.items[i]);
}
