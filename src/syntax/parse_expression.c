// Binary operators, `as` and `is`, by precedence climbing (grammar §2.1).
#include "syntax/parser.h"

typedef enum {
    LEVEL_NONE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_COMPARISON,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_CAST,
    LEVEL_OPERAND,
} Level;

typedef struct {
    Level level;
    AstKind kind;
    Operator op;
} Infix;

static const Infix INFIXES[TOKEN_KIND_COUNT] = {
    [TOKEN_BAR_BAR] = {.level = LEVEL_OR, .kind = AST_OR},
    [TOKEN_AND_AND] = {.level = LEVEL_AND, .kind = AST_AND},
    [TOKEN_EQUAL_EQUAL] = {LEVEL_COMPARISON, AST_BINARY, OP_EQ},
    [TOKEN_BANG_EQUAL] = {LEVEL_COMPARISON, AST_BINARY, OP_NE},
    [TOKEN_LESS] = {LEVEL_COMPARISON, AST_BINARY, OP_LT},
    [TOKEN_LESS_EQUAL] = {LEVEL_COMPARISON, AST_BINARY, OP_LE},
    [TOKEN_GREATER] = {LEVEL_COMPARISON, AST_BINARY, OP_GT},
    [TOKEN_GREATER_EQUAL] = {LEVEL_COMPARISON, AST_BINARY, OP_GE},
    [TOKEN_BAR] = {LEVEL_BIT_OR, AST_BINARY, OP_BIT_OR},
    [TOKEN_CARET] = {LEVEL_BIT_XOR, AST_BINARY, OP_BIT_XOR},
    [TOKEN_AMPERSAND] = {LEVEL_BIT_AND, AST_BINARY, OP_BIT_AND},
    [TOKEN_LESS_LESS] = {LEVEL_SHIFT, AST_BINARY, OP_SHL},
    [TOKEN_PLUS] = {LEVEL_SUM, AST_BINARY, OP_ADD},
    [TOKEN_MINUS] = {LEVEL_SUM, AST_BINARY, OP_SUB},
    [TOKEN_STAR] = {LEVEL_PRODUCT, AST_BINARY, OP_MUL},
    [TOKEN_SLASH] = {LEVEL_PRODUCT, AST_BINARY, OP_DIV},
    [TOKEN_PERCENT] = {LEVEL_PRODUCT, AST_BINARY, OP_REM},
    [TOKEN_AS] = {.level = LEVEL_CAST, .kind = AST_CAST},
};

static Infix peek_infix(const Parser *parser) {
    if (at_joined(parser, TOKEN_GREATER))
        return (Infix){LEVEL_SHIFT, AST_BINARY, OP_SHR};
    if (at_joined(parser, TOKEN_GREATER_EQUAL))
        return (Infix){.level = LEVEL_NONE};
    if (is_word(parser->at, parser->words.is))
        return (Infix){.level = LEVEL_COMPARISON, .kind = AST_IS};
    return INFIXES[peek(parser)];
}

static AstId parse_level(Parser *parser, Level lowest);

static AstId parse_link(Parser *parser, AstId left, Infix infix) {
    AstNode *node = begin_node_with(parser, infix.kind, left);
    nest_link(parser);
    const Span first = advance(parser)->span;
    if (infix.kind == AST_CAST) {
        node->cast.operand = left;
        node->cast.type = parse_cast_type(parser);
    } else if (infix.kind == AST_IS) {
        node->is.operand = left;
        node->is.pattern = parse_pattern(parser);
    } else {
        node->binary.left = left;
        node->binary.op = infix.op;
        node->binary.operator_span = infix.op == OP_SHR ? span_join(first, advance(parser)->span) : first;
        node->binary.right = parse_level(parser, infix.level + 1);
    }
    unnest(parser);
    return end_node(parser, node);
}

// An operand, and the operators that bind at least as tightly as `lowest`.
static AstId parse_level(Parser *parser, Level lowest) {
    const uint32_t chain = begin_chain(parser);
    AstId left = parse_operand(parser);
    Level previous = LEVEL_OPERAND;
    // A level above the previous one can only follow a pattern, which is not its operand.
    for (Infix infix; (infix = peek_infix(parser)).level >= lowest && infix.level <= previous; previous = infix.level) {
        if (infix.level == LEVEL_COMPARISON && previous == LEVEL_COMPARISON) {
            add_help(fail_at(parser, DIAG_CHAINED_COMPARISON, parser->at->span, "comparisons cannot be chained"),
                     "join two comparisons with '&&', or put one in parentheses");
            break;
        }
        left = parse_link(parser, left, infix);
    }
    end_chain(parser, chain);
    return left;
}

static void refuse_logical_operand(Parser *parser, AstId id) {
    const AstNode *node = node_of(parser, id);
    if (node->kind == AST_AND || node->kind == AST_OR)
        fail_at(parser, DIAG_EXPECTED_TOKEN, node->binary.operator_span, "'%s' beside '?\?' needs parentheses",
                node->kind == AST_AND ? "&&" : "||");
}

static AstId parse_fallback(Parser *parser, AstId left) {
    AstNode *node = begin_node_with(parser, AST_FALLBACK, left);
    node->binary.left = left;
    refuse_logical_operand(parser, left);
    nest_link(parser);
    node->binary.operator_span = advance(parser)->span;
    if (!starts_expression(peek(parser)) && !at(parser, TOKEN_OPEN_BRACE))
        add_help(fail_at(parser, DIAG_EXPECTED_TOKEN, node->binary.operator_span, "no value follows this '?\?'"),
                 "to apply '?' twice, write '(x?)?'");
    node->binary.right = parse_branch(parser, AS_VALUE);
    refuse_logical_operand(parser, node->binary.right);
    unnest(parser);
    return end_node(parser, node);
}

AstId parse_expression(Parser *parser) {
    const uint32_t chain = begin_chain(parser);
    AstId expression = parse_level(parser, LEVEL_OR);
    if (at(parser, TOKEN_QUESTION_QUESTION))
        expression = parse_fallback(parser, expression);
    end_chain(parser, chain);
    return expression;
}
