// The tree as S-expressions: `(head part …)`, with each item, statement and arm on a line of its own. Every writer
// puts its own separator first, and writes nothing for an absent part.
#include "support/json.h"
#include "syntax/parse.h"

#include <inttypes.h>

typedef struct {
    Buffer *out;
    const Ast *ast;
    const Interner *interner;
    uint32_t indent;
} Dump;

static void write_node(Dump *dump, AstId id);
static void write_type(Dump *dump, AstTypeId id);
static void write_pattern(Dump *dump, AstPatternId id);

// Words and groups.

static void write_word(Dump *dump, const char *word) {
    Buffer *out = dump->out;
    if (out->length > 0 && !strchr(" \n(", out->bytes[out->length - 1]))
        buffer_char(out, ' ');
    buffer_text(out, word);
}

static void write_flag(Dump *dump, bool is_set, const char *word) {
    if (is_set)
        write_word(dump, word);
}

static void write_symbol(Dump *dump, Symbol symbol) {
    write_flag(dump, PRESENT(symbol), symbol_text(dump->interner, symbol));
}

// The bytes may hold NULs, so each run between them is quoted by itself.
static void write_string(Dump *dump, Symbol symbol) {
    const char *text = symbol_text(dump->interner, symbol);
    const char *end = text + symbol_length(dump->interner, symbol);
    write_word(dump, "");
    for (json_string(dump->out, text); (text += strlen(text)) != end; json_string(dump->out, ++text))
        buffer_text(dump->out, "\\0");
}

static void open_group(Dump *dump, const char *head) {
    write_word(dump, "(");
    buffer_text(dump->out, head);
}

static void close_group(Dump *dump) {
    buffer_char(dump->out, ')');
}

// What follows, up to end_line, goes on a new line that is one level deeper.
static void begin_line(Dump *dump) {
    buffer_char(dump->out, '\n');
    buffer_repeat(dump->out, ' ', 2 * (size_t)++dump->indent);
}

static void end_line(Dump *dump) {
    dump->indent--;
}

static void write_path(Dump *dump, AstNameList path) {
    write_word(dump, "");
    FOR_EACH (const AstName, name, path)
        buffer_format(dump->out, "%s%s", name == path.items ? "" : ".", symbol_text(dump->interner, name->symbol));
}

static void write_attributes(Dump *dump, AstAttributeList attributes) {
    FOR_EACH (const AstAttribute, attribute, attributes) {
        open_group(dump, "@");
        buffer_text(dump->out, symbol_text(dump->interner, attribute->name.symbol));
        FOR_EACH (const AstAttributeArgument, argument, attribute->arguments) {
            if (argument->kind == AST_ARGUMENT_INT)
                buffer_format(dump->out, " %" PRIu64, argument->value);
            else if (argument->kind == AST_ARGUMENT_STRING)
                write_string(dump, argument->text);
            else
                write_symbol(dump, argument->text);
        }
        close_group(dump);
    }
}

// Types.

static void write_types(Dump *dump, const char *head, AstTypeList types) {
    if (types.count == 0)
        return;
    open_group(dump, head);
    FOR_EACH (const AstTypeId, type, types)
        write_type(dump, *type);
    close_group(dump);
}

static void write_labelled_type(Dump *dump, const char *head, AstTypeId type) {
    write_types(dump, head, (AstTypeList){&type, PRESENT(type)});
}

static void write_type_parts(Dump *dump, const AstType *type) {
    switch (type->kind) {
    case AST_TYPE_ERROR:
        write_word(dump, "error");
        break;
    case AST_TYPE_NAMED:
        write_path(dump, type->named.path);
        write_types(dump, "<>", type->named.arguments);
        break;
    case AST_TYPE_REFERENCE:
    case AST_TYPE_POINTER:
    case AST_TYPE_DYN:
        write_word(dump, type->kind == AST_TYPE_REFERENCE ? "borrow" : type->kind == AST_TYPE_POINTER ? "*" : "dyn");
        write_flag(dump, type->indirect.is_mutable, "mut");
        write_type(dump, type->indirect.inner);
        FOR_EACH (const AstName, name, type->indirect.names)
            write_symbol(dump, name->symbol);
        break;
    case AST_TYPE_OPTIONAL:
        write_word(dump, "?");
        write_type(dump, type->inner);
        break;
    case AST_TYPE_ARRAY:
        write_word(dump, "array");
        write_type(dump, type->array.element);
        write_node(dump, type->array.length);
        break;
    case AST_TYPE_FUNCTION:
        write_word(dump, "fn");
        write_attributes(dump, type->function->attributes);
        write_symbol(dump, type->function->abi);
        write_types(dump, "parameters", type->function->parameters);
        write_labelled_type(dump, "->", type->function->result);
        break;
    case AST_TYPE_VALUE:
        write_word(dump, "value");
        write_node(dump, type->value);
        break;
    }
}

static void write_type(Dump *dump, AstTypeId id) {
    if (!PRESENT(id))
        return;
    const AstType *type = ast_type(dump->ast, id);
    if (type->kind == AST_TYPE_NAMED && type->named.arguments.count == 0) {
        write_path(dump, type->named.path);
        return;
    }
    open_group(dump, "");
    write_type_parts(dump, type);
    close_group(dump);
}

static void write_parameters(Dump *dump, AstParameterList parameters) {
    FOR_EACH (const AstParameter, parameter, parameters) {
        open_group(dump, "parameter");
        write_flag(dump, parameter->receiver == AST_RECEIVER_BORROW, "borrow");
        write_flag(dump, parameter->receiver == AST_RECEIVER_BORROW_MUT, "borrow mut");
        write_symbol(dump, parameter->name.symbol);
        write_type(dump, parameter->type);
        close_group(dump);
    }
}

// Patterns.

static void write_patterns(Dump *dump, AstPatternList patterns) {
    FOR_EACH (const AstPatternId, pattern, patterns)
        write_pattern(dump, *pattern);
}

static void write_pattern(Dump *dump, AstPatternId id) {
    static const char *const HEADS[] = {
        [AST_PATTERN_ERROR] = "error",   [AST_PATTERN_WILDCARD] = "any", [AST_PATTERN_LITERAL] = "literal",
        [AST_PATTERN_RANGE] = "range",   [AST_PATTERN_NAME] = "name",    [AST_PATTERN_PATH] = "path",
        [AST_PATTERN_STRUCT] = "struct", [AST_PATTERN_SLICE] = "slice",  [AST_PATTERN_REST] = "rest",
        [AST_PATTERN_OR] = "or"};
    if (!PRESENT(id))
        return;
    const AstPattern *pattern = ast_pattern(dump->ast, id);
    open_group(dump, HEADS[pattern->kind]);
    switch (pattern->kind) {
    case AST_PATTERN_ERROR:
    case AST_PATTERN_WILDCARD:
        break;
    case AST_PATTERN_LITERAL:
        write_node(dump, pattern->literal);
        break;
    case AST_PATTERN_RANGE:
        write_node(dump, pattern->range.low);
        write_word(dump, pattern->range.is_inclusive ? "..=" : "..");
        write_node(dump, pattern->range.high);
        break;
    case AST_PATTERN_NAME:
    case AST_PATTERN_REST:
        write_flag(dump, pattern->name.is_var, "var");
        write_symbol(dump, pattern->name.name.symbol);
        write_pattern(dump, pattern->name.inner);
        break;
    case AST_PATTERN_PATH:
        write_path(dump, pattern->path.names);
        write_patterns(dump, pattern->path.payloads);
        break;
    case AST_PATTERN_STRUCT:
        write_path(dump, pattern->structure.names);
        FOR_EACH (const AstFieldPattern, field, pattern->structure.fields) {
            write_symbol(dump, field->name.symbol);
            write_pattern(dump, field->pattern);
        }
        write_flag(dump, pattern->structure.has_rest, "..");
        break;
    case AST_PATTERN_SLICE:
    case AST_PATTERN_OR:
        write_patterns(dump, pattern->list);
        break;
    }
    close_group(dump);
}

// Expressions and statements.

static const char *head_of(const AstNode *node) {
    static const char *const LOCALS[] = {[AST_LET] = "let", [AST_VAR] = "var", [AST_USING] = "using"};
    static const char *const HEADS[] = {[AST_ERROR] = "error",
                                        [AST_NAME] = "name",
                                        [AST_MEMBER] = ".",
                                        [AST_PAREN] = "paren",
                                        [AST_DEREF] = "deref",
                                        [AST_BORROW] = "borrow",
                                        [AST_MOVE] = "move",
                                        [AST_MUT_ARGUMENT] = "mut",
                                        [AST_AWAIT] = "await",
                                        [AST_TRY] = "try",
                                        [AST_UNWRAP] = "unwrap",
                                        [AST_AND] = "&&",
                                        [AST_OR] = "||",
                                        [AST_FALLBACK] = "??",
                                        [AST_CAST] = "as",
                                        [AST_IS] = "is",
                                        [AST_CALL] = "call",
                                        [AST_INDEX] = "index",
                                        [AST_SLICE] = "slice",
                                        [AST_STRUCT] = "struct",
                                        [AST_ARRAY] = "array",
                                        [AST_REPEAT] = "repeat",
                                        [AST_INDEXED_ARRAY] = "indexed-array",
                                        [AST_CLOSURE] = "closure",
                                        [AST_IF] = "if",
                                        [AST_MATCH] = "match",
                                        [AST_UNSAFE] = "unsafe",
                                        [AST_BLOCK] = "block",
                                        [AST_DISCARD] = "discard",
                                        [AST_LET_PATTERN] = "let",
                                        [AST_ASSIGN] = "=",
                                        [AST_WHILE] = "while",
                                        [AST_LOOP] = "loop",
                                        [AST_FOR] = "for",
                                        [AST_BREAK] = "break",
                                        [AST_CONTINUE] = "continue",
                                        [AST_RETURN] = "return",
                                        [AST_DEFER] = "defer"};
    if (node->kind == AST_BINARY || node->kind == AST_COMPOUND_ASSIGN)
        return operator_text(node->binary.op);
    if (node->kind == AST_UNARY)
        return operator_text(node->unary.op);
    return node->kind == AST_LOCAL ? LOCALS[node->local.kind] : HEADS[node->kind];
}

// False for a node that needs a group.
static bool write_leaf(Dump *dump, const AstNode *node) {
    if (node->kind == AST_INT) {
        write_word(dump, "");
        buffer_format(dump->out, "%" PRIu64 "%s", node->integer.value,
                      symbol_text(dump->interner, node->integer.suffix));
    } else if (node->kind == AST_STRING) {
        write_flag(dump, node->text.is_c_string, "c");
        write_string(dump, node->text.bytes);
    } else if (node->kind == AST_FLOAT) {
        write_symbol(dump, node->text.bytes);
    } else if (node->kind == AST_BOOL) {
        write_word(dump, node->integer.value ? "true" : "false");
    } else if (node->kind == AST_NULL || node->kind == AST_THIS) {
        write_word(dump, node->kind == AST_NULL ? "null" : "this");
    } else if (node->kind == AST_NAME && !node->member.type_arguments) {
        write_symbol(dump, node->member.name.symbol);
    } else {
        return false;
    }
    return true;
}

static void write_child(void *dump, AstId child) {
    write_node(dump, child);
}

static void write_block(Dump *dump, const AstNode *node) {
    FOR_EACH (const AstId, statement, node->block.statements) {
        begin_line(dump);
        write_node(dump, *statement);
        end_line(dump);
    }
    write_flag(dump, PRESENT(node->block.value), "=>");
    write_node(dump, node->block.value);
}

static void write_match(Dump *dump, const AstNode *node) {
    write_node(dump, node->match.scrutinee);
    FOR_EACH (const AstArm, arm, node->match.arms) {
        begin_line(dump);
        open_group(dump, "arm");
        write_pattern(dump, arm->pattern);
        write_flag(dump, PRESENT(arm->guard), "if");
        write_node(dump, arm->guard);
        write_node(dump, arm->body);
        close_group(dump);
        end_line(dump);
    }
}

// What a node has before its children, if it is written as those details and then the children.
static void write_details(Dump *dump, const AstNode *node) {
    switch (node->kind) {
    case AST_BORROW:
        write_flag(dump, node->unary.is_mutable, "mut");
        break;
    case AST_COMPOUND_ASSIGN:
        buffer_char(dump->out, '=');
        break;
    case AST_CLOSURE:
        write_flag(dump, node->closure.is_async, "async");
        write_flag(dump, node->closure.is_move, "move");
        write_parameters(dump, node->closure.parameters);
        break;
    case AST_LOCAL:
        write_symbol(dump, node->local.name.symbol);
        write_labelled_type(dump, ":", node->local.type);
        break;
    case AST_LET_PATTERN:
        write_pattern(dump, node->let_pattern.pattern);
        break;
    case AST_FOR:
        write_symbol(dump, node->loop.name.symbol);
        break;
    default:
        break;
    }
}

static void write_node_parts(Dump *dump, const AstNode *node) {
    switch (node->kind) {
    case AST_NAME:
    case AST_MEMBER:
        write_node(dump, node->member.base);
        write_symbol(dump, node->member.name.symbol);
        write_types(dump, "<>", ast_type_arguments(node));
        break;
    case AST_CAST:
        write_node(dump, node->cast.operand);
        write_type(dump, node->cast.type);
        break;
    case AST_IS:
        write_node(dump, node->is.operand);
        write_pattern(dump, node->is.pattern);
        break;
    case AST_SLICE:
        write_node(dump, node->slice.base);
        write_node(dump, node->slice.low);
        write_word(dump, "..");
        write_node(dump, node->slice.high);
        break;
    case AST_STRUCT:
        write_type(dump, node->structure.type);
        FOR_EACH (const AstFieldValue, field, node->structure.fields) {
            write_symbol(dump, field->name.symbol);
            write_node(dump, field->value);
        }
        break;
    case AST_MATCH:
        write_match(dump, node);
        break;
    case AST_BLOCK:
        write_block(dump, node);
        break;
    default:
        write_details(dump, node);
        ast_visit_children(dump->ast, node, write_child, dump);
    }
}

static void write_node(Dump *dump, AstId id) {
    const AstNode *node = ast_node(dump->ast, id);
    if (!PRESENT(id) || write_leaf(dump, node))
        return;
    open_group(dump, head_of(node));
    write_node_parts(dump, node);
    close_group(dump);
}

// Items.

static void write_item(Dump *dump, const AstItem *item);

static void write_generics(Dump *dump, AstGenericList generics) {
    static const char *const HEADS[] = {
        [AST_GENERIC_TYPE] = "type", [AST_GENERIC_REGION] = "region", [AST_GENERIC_CONST] = "const"};
    FOR_EACH (const AstGeneric, generic, generics) {
        open_group(dump, HEADS[generic->kind]);
        write_symbol(dump, generic->name.symbol);
        write_types(dump, ":", generic->bounds);
        close_group(dump);
    }
}

static void write_item_parts(Dump *dump, const AstItem *item) {
    switch (item->kind) {
    case AST_ITEM_FUNCTION:
    case AST_ITEM_DROP:
        write_flag(dump, item->function.is_unsafe, "unsafe");
        write_flag(dump, item->function.is_async, "async");
        write_parameters(dump, item->function.parameters);
        write_flag(dump, item->function.is_variadic, "...");
        write_labelled_type(dump, "->", item->function.result);
        write_node(dump, item->function.body);
        break;
    case AST_ITEM_CONST:
    case AST_ITEM_STATIC:
    case AST_ITEM_FIELD:
        write_flag(dump, item->value.is_mutable, "mut");
        write_type(dump, item->value.type);
        write_node(dump, item->value.value);
        break;
    case AST_ITEM_TYPE:
        write_types(dump, ":", item->associated_type.bounds);
        write_type(dump, item->associated_type.definition);
        break;
    case AST_ITEM_STRUCT:
    case AST_ITEM_UNION:
    case AST_ITEM_ENUM:
    case AST_ITEM_INTERFACE:
    case AST_ITEM_IMPL:
    case AST_ITEM_EXTERN_BLOCK:
        write_type(dump, item->container.target);
        write_types(dump, ":", item->container.interfaces);
        write_flag(dump, item->container.is_opaque, "opaque");
        FOR_EACH (const AstItemId, member, item->container.members) {
            begin_line(dump);
            write_item(dump, ast_item(dump->ast, *member));
            end_line(dump);
        }
        break;
    case AST_ITEM_VARIANT:
        write_types(dump, "payloads", item->payloads);
        if (PRESENT(item->number))
            write_node(dump, item->number);
        break;
    case AST_ITEM_IMPORT:
    case AST_ITEM_NAMESPACE:
        write_path(dump, item->path);
        break;
    }
}

static void write_item(Dump *dump, const AstItem *item) {
    static const char *const HEADS[] = {
        [AST_ITEM_FUNCTION] = "fn",         [AST_ITEM_DROP] = "drop",           [AST_ITEM_CONST] = "const",
        [AST_ITEM_STATIC] = "static",       [AST_ITEM_FIELD] = "field",         [AST_ITEM_TYPE] = "type",
        [AST_ITEM_STRUCT] = "struct",       [AST_ITEM_UNION] = "union",         [AST_ITEM_ENUM] = "enum",
        [AST_ITEM_VARIANT] = "variant",     [AST_ITEM_INTERFACE] = "interface", [AST_ITEM_IMPL] = "impl",
        [AST_ITEM_EXTERN_BLOCK] = "extern", [AST_ITEM_IMPORT] = "import",       [AST_ITEM_NAMESPACE] = "namespace"};
    open_group(dump, HEADS[item->kind]);
    if (item->kind != AST_ITEM_IMPORT && item->kind != AST_ITEM_NAMESPACE)
        write_symbol(dump, item->name.symbol);
    write_flag(dump, item->visibility != VISIBILITY_INTERNAL,
               item->visibility == VISIBILITY_PUBLIC ? "public" : "private");
    if (PRESENT(item->doc)) {
        open_group(dump, "doc");
        write_string(dump, item->doc);
        close_group(dump);
    }
    write_attributes(dump, item->attributes);
    write_generics(dump, item->generics);
    write_item_parts(dump, item);
    close_group(dump);
}

void ast_dump_file(Buffer *out, const Ast *ast, const Interner *interner, const AstFile *file) {
    Dump dump = {out, ast, interner, 0};
    FOR_EACH (const AstItemId, item, file->items) {
        write_item(&dump, ast_item(ast, *item));
        buffer_char(out, '\n');
    }
}
