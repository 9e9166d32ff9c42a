// Blocks and statements (grammar §2), and `if` and `match` in both their forms (§15.2, §15.3).
#include "syntax/parser.h"

static AstId parse_statement(Parser *parser);

static AstId parse_condition(Parser *parser) {
    const Token *opening = parser->at;
    if (!accept(parser, TOKEN_OPEN_PAREN))
        add_help(fail_missing(parser, TOKEN_OPEN_PAREN),
                 "a condition, like the value of a 'match', stands in parentheses");
    const AstId condition = parse_expression(parser);
    expect_closing(parser, opening, TOKEN_CLOSE_PAREN);
    return condition;
}

// `if` and `match`.

AstId parse_branch(Parser *parser, Form form) {
    return form == AS_STATEMENT || at(parser, TOKEN_OPEN_BRACE) ? parse_block(parser, form) : parse_expression(parser);
}

static AstId parse_else(Parser *parser, Form form) {
    if (!at(parser, TOKEN_IF))
        return parse_branch(parser, form);
    nest(parser);
    const AstId nested = parse_if(parser, form);
    unnest(parser);
    return nested;
}

AstId parse_if(Parser *parser, Form form) {
    AstNode *node = begin_node(parser, AST_IF);
    advance(parser);
    node->branch.condition = parse_condition(parser);
    node->branch.then = parse_branch(parser, form);
    if (accept(parser, TOKEN_ELSE))
        node->branch.otherwise = parse_else(parser, form);
    else if (form == AS_VALUE)
        add_help(fail_missing(parser, TOKEN_ELSE), "an 'if' that gives a value needs one for either outcome");
    return end_node(parser, node);
}

static AstArm parse_arm(Parser *parser, Form form) {
    AstArm arm = {.pattern = parse_pattern(parser)};
    if (accept(parser, TOKEN_IF))
        arm.guard = parse_condition(parser);
    expect(parser, TOKEN_FAT_ARROW);
    const bool is_block = at(parser, TOKEN_OPEN_BRACE);
    if (!is_block && form == AS_STATEMENT)
        add_help(fail_missing(parser, TOKEN_OPEN_BRACE),
                 "a 'match' that starts a statement gives no value, and each of its arms is a block");
    arm.body = parse_branch(parser, form);
    if (!accept(parser, TOKEN_COMMA) && !is_block && !at(parser, TOKEN_CLOSE_BRACE))
        fail_expecting(parser, DIAG_EXPECTED_TOKEN, "',' or '}'");
    return arm;
}

AstId parse_match(Parser *parser, Form form) {
    AstNode *node = begin_node(parser, AST_MATCH);
    advance(parser);
    node->match.scrutinee = parse_condition(parser);
    const Token *opening = parser->at;
    expect(parser, TOKEN_OPEN_BRACE);
    const size_t list = begin_list(parser);
    while (before(parser, TOKEN_CLOSE_BRACE))
        PUSH_ELEMENT(parser, AstArm, parse_arm(parser, form));
    END_LIST(parser, list, &node->match.arms);
    expect_closing(parser, opening, TOKEN_CLOSE_BRACE);
    return end_node(parser, node);
}

// Declarations.

// After `let`: whether what follows cannot be just a declared name.
static bool starts_let_pattern(const Token *token) {
    const TokenKind next = kind_of(token + 1);
    switch (kind_of(token)) {
    case TOKEN_NAME:
    case TOKEN_SELF:
        return next == TOKEN_OPEN_PAREN || next == TOKEN_DOT || next == TOKEN_AT || next == TOKEN_OPEN_BRACE ||
               next == TOKEN_BAR || next == TOKEN_DOT_DOT || next == TOKEN_DOT_DOT_EQUAL;
    case TOKEN_INT:
    case TOKEN_CHARACTER:
    case TOKEN_STRING:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_NULL:
    case TOKEN_MINUS:
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET:
    case TOKEN_BAR:
    case TOKEN_UNDERSCORE:
        return true;
    default:
        return false;
    }
}

// `node` was begun as another form of `let`.
static AstId finish_let_pattern(Parser *parser, AstNode *node, AstPatternId pattern, AstId value) {
    node->kind = AST_LET_PATTERN;
    node->let_pattern.otherwise = (AstId){0};
    node->let_pattern.pattern = pattern;
    node->let_pattern.value = value;
    if (accept(parser, TOKEN_ELSE))
        node->let_pattern.otherwise = parse_block(parser, AS_STATEMENT);
    else if (ast_pattern(parser->ast, pattern)->kind != AST_PATTERN_STRUCT)
        add_help(fail_missing(parser, TOKEN_ELSE),
                 "say what happens when the pattern does not match: 'else { return; }'");
    expect_semicolon(parser);
    return end_node(parser, node);
}

// `let P = …`, and `let _ = …`, which without `else` only discards.
static AstId parse_let_pattern(Parser *parser) {
    AstNode *node = begin_node(parser, AST_DISCARD);
    advance(parser);
    const AstPatternId pattern = parse_pattern(parser);
    const bool is_wildcard = peek_ahead(parser, -2) == TOKEN_LET && peek_ahead(parser, -1) == TOKEN_UNDERSCORE;
    expect(parser, TOKEN_EQUAL);
    node->unary.operand = parse_expression(parser);
    if (!is_wildcard || at(parser, TOKEN_ELSE))
        return finish_let_pattern(parser, node, pattern, node->unary.operand);
    expect_semicolon(parser);
    return end_node(parser, node);
}

static void fail_let_mut(Parser *parser, AstLocalKind kind) {
    const Span keywords = span_join(parser->at[-1].span, parser->at->span);
    Diagnostic *diagnostic = fail_expecting(parser, DIAG_EXPECTED_TOKEN, "a variable name");
    add_help(diagnostic, "a variable that can change is declared with 'var' alone");
    if (diagnostic && kind != AST_USING)
        diag_fix(diagnostic, REPAIR_CERTAIN, "declare it with 'var'", keywords, "var");
}

static AstId parse_local(Parser *parser, AstLocalKind kind) {
    AstNode *node = begin_node(parser, AST_LOCAL);
    advance(parser);
    if (at(parser, TOKEN_MUT) && peek_ahead(parser, 1) == TOKEN_NAME)
        fail_let_mut(parser, kind);
    node->local.kind = kind;
    node->local.name = expect_name(parser, "a variable name");
    if (accept(parser, TOKEN_COLON))
        node->local.type = parse_type(parser);
    if (accept(parser, TOKEN_EQUAL))
        node->local.value = parse_expression(parser);
    else if (kind == AST_USING)
        fail_missing(parser, TOKEN_EQUAL);
    if (at(parser, TOKEN_ELSE)) {
        if (kind == AST_LET && !PRESENT(node->local.type) && PRESENT(node->local.value))
            return finish_let_pattern(parser, node, add_name_pattern(parser, node->local.name), node->local.value);
        add_help(fail_missing(parser, TOKEN_SEMICOLON),
                 "'else' follows only 'let pattern = value', with no type; 'var' goes inside the pattern");
    }
    expect_semicolon(parser);
    return end_node(parser, node);
}

// Loops and jumps.

static AstId parse_while(Parser *parser) {
    AstNode *node = begin_node(parser, AST_WHILE);
    advance(parser);
    node->binary.left = parse_condition(parser);
    node->binary.right = parse_block(parser, AS_STATEMENT);
    return end_node(parser, node);
}

static AstId parse_for(Parser *parser) {
    AstNode *node = begin_node(parser, AST_FOR);
    advance(parser);
    const Token *opening = parser->at;
    expect(parser, TOKEN_OPEN_PAREN);
    node->loop.name = expect_name(parser, "a loop variable");
    if (!accept(parser, TOKEN_IN))
        add_help(fail_missing(parser, TOKEN_IN), "a loop is written 'for (i in 0..n)' or 'for (x in values)'");
    node->loop.sequence = parse_expression(parser);
    if (accept(parser, TOKEN_DOT_DOT))
        node->loop.high = parse_expression(parser);
    expect_closing(parser, opening, TOKEN_CLOSE_PAREN);
    node->loop.body = parse_block(parser, AS_STATEMENT);
    return end_node(parser, node);
}

// `loop`, `unsafe` and `defer`.
static AstId parse_wrapper(Parser *parser, AstKind kind) {
    AstNode *node = begin_node(parser, kind);
    advance(parser);
    node->unary.operand = kind == AST_DEFER ? parse_statement(parser) : parse_block(parser, AS_STATEMENT);
    return end_node(parser, node);
}

static AstId parse_jump(Parser *parser, AstKind kind) {
    AstNode *node = begin_node(parser, kind);
    advance(parser);
    if (kind == AST_RETURN && before(parser, TOKEN_SEMICOLON) && !at(parser, TOKEN_CLOSE_BRACE))
        node->unary.operand = parse_expression(parser);
    expect_semicolon(parser);
    return end_node(parser, node);
}

// Assignments and expression statements.

static bool at_compound_assignment(const Parser *parser, Operator *op) {
    static const struct {
        bool is_assignment;
        Operator op;
    } ASSIGNMENTS[TOKEN_KIND_COUNT] = {
        [TOKEN_PLUS_EQUAL] = {true, OP_ADD},      [TOKEN_MINUS_EQUAL] = {true, OP_SUB},
        [TOKEN_STAR_EQUAL] = {true, OP_MUL},      [TOKEN_SLASH_EQUAL] = {true, OP_DIV},
        [TOKEN_PERCENT_EQUAL] = {true, OP_REM},   [TOKEN_AMPERSAND_EQUAL] = {true, OP_BIT_AND},
        [TOKEN_BAR_EQUAL] = {true, OP_BIT_OR},    [TOKEN_CARET_EQUAL] = {true, OP_BIT_XOR},
        [TOKEN_LESS_LESS_EQUAL] = {true, OP_SHL},
    };
    const bool is_shift_right = at_joined(parser, TOKEN_GREATER_EQUAL);
    *op = is_shift_right ? OP_SHR : ASSIGNMENTS[peek(parser)].op;
    return is_shift_right || ASSIGNMENTS[peek(parser)].is_assignment;
}

static void require_target(Parser *parser, const AstNode *target) {
    const AstKind kind = target->kind;
    if (kind == AST_NAME || kind == AST_THIS || kind == AST_MEMBER || kind == AST_INDEX || kind == AST_DEREF)
        return;
    Diagnostic *diagnostic = fail_at(parser, DIAG_BAD_ASSIGNMENT_TARGET, target->span,
                                     "only a name, 'this', a member, an element or '*r' can be assigned to");
    if (kind == AST_SLICE)
        add_help(diagnostic, "a range of elements is overwritten with 'copyFrom' or 'fill'");
}

static void end_expression_statement(Parser *parser, AstKind kind) {
    if (kind == AST_CALL || kind == AST_TRY || kind == AST_UNWRAP || at(parser, TOKEN_SEMICOLON)) {
        expect_semicolon(parser);
        return;
    }
    const char *advice =
        at(parser, TOKEN_CLOSE_BRACE)
            ? "only a branch of an 'if' or 'match' expression ends in a value; a function uses 'return'"
        : kind == AST_NAME && at(parser, TOKEN_NAME) ? "a variable is declared as 'let name: Type = value;'"
                                                     : NULL;
    add_help(fail_missing(parser, TOKEN_SEMICOLON), advice);
}

// The rest of a statement that began with the expression `first`.
static AstId finish_statement(Parser *parser, AstId first) {
    const bool is_plain = at(parser, TOKEN_EQUAL);
    Operator op = OP_ADD;
    if (!is_plain && !at_compound_assignment(parser, &op)) {
        end_expression_statement(parser, node_of(parser, first)->kind);
        return first;
    }
    require_target(parser, node_of(parser, first));
    AstNode *node = begin_node_with(parser, is_plain ? AST_ASSIGN : AST_COMPOUND_ASSIGN, first);
    node->binary.op = op;
    const Span span = advance(parser)->span;
    node->binary.operator_span = node->binary.op == OP_SHR ? span_join(span, advance(parser)->span) : span;
    node->binary.left = first;
    node->binary.right = parse_expression(parser);
    expect_semicolon(parser);
    return end_node(parser, node);
}

// Statements and blocks.

// Absent, with nothing read, where the statement begins with an expression.
static AstId parse_keyword_statement(Parser *parser) {
    switch (peek(parser)) {
    case TOKEN_STATIC:
        add_help(fail_at(parser, DIAG_BAD_STATIC, advance(parser)->span, "a function cannot declare a static"),
                 "move it to the top level");
        return (AstId){0};
    case TOKEN_OPEN_BRACE:
        return parse_block(parser, AS_STATEMENT);
    case TOKEN_LET:
        return starts_let_pattern(parser->at + 1) ? parse_let_pattern(parser) : parse_local(parser, AST_LET);
    case TOKEN_VAR:
        return parse_local(parser, AST_VAR);
    case TOKEN_USING:
        return parse_local(parser, AST_USING);
    case TOKEN_IF:
        return parse_if(parser, AS_STATEMENT);
    case TOKEN_MATCH:
        return parse_match(parser, AS_STATEMENT);
    case TOKEN_WHILE:
        return parse_while(parser);
    case TOKEN_FOR:
        return parse_for(parser);
    case TOKEN_LOOP:
        return parse_wrapper(parser, AST_LOOP);
    case TOKEN_UNSAFE:
        return parse_wrapper(parser, AST_UNSAFE);
    case TOKEN_DEFER:
        return parse_wrapper(parser, AST_DEFER);
    case TOKEN_BREAK:
        return parse_jump(parser, AST_BREAK);
    case TOKEN_CONTINUE:
        return parse_jump(parser, AST_CONTINUE);
    case TOKEN_RETURN:
        return parse_jump(parser, AST_RETURN);
    default:
        return (AstId){0};
    }
}

static AstId parse_statement(Parser *parser) {
    nest(parser);
    AstId statement = parse_keyword_statement(parser);
    if (!PRESENT(statement))
        statement = finish_statement(parser, parse_expression(parser));
    unnest(parser);
    return statement;
}

// In a value block: whether the next thing is read as an expression, which may turn out to be the block's value.
static bool may_be_value(const Parser *parser) {
    if (at(parser, TOKEN_IF) || at(parser, TOKEN_MATCH))
        return starts_block_value(parser->at);
    return starts_expression(peek(parser)) && !at(parser, TOKEN_UNSAFE);
}

static void parse_value_or_statement(Parser *parser, AstNode *block) {
    nest(parser);
    const AstId expression = parse_expression(parser);
    const AstKind kind = node_of(parser, expression)->kind;
    if (at(parser, TOKEN_CLOSE_BRACE))
        block->block.value = expression;
    else if (kind == AST_IF)
        add_help(fail_missing(parser, TOKEN_CLOSE_BRACE),
                 "an 'if' without braces is the block's value, so nothing may follow it");
    else
        PUSH_ELEMENT(parser, AstId, finish_statement(parser, expression));
    unnest(parser);
}

AstId parse_block(Parser *parser, Form form) {
    AstNode *node = begin_node(parser, AST_BLOCK);
    const Token *opening = parser->at;
    expect(parser, TOKEN_OPEN_BRACE);
    const size_t list = begin_list(parser);
    while (before(parser, TOKEN_CLOSE_BRACE) && !starts_function_or_visibility(parser->at)) {
        const Token *start = parser->at;
        if (form == AS_VALUE && may_be_value(parser))
            parse_value_or_statement(parser, node);
        else
            PUSH_ELEMENT(parser, AstId, parse_statement(parser));
        recover(parser, start, AMONG_STATEMENTS);
    }
    END_LIST(parser, list, &node->block.statements);
    expect_closing(parser, opening, TOKEN_CLOSE_BRACE);
    return end_node(parser, node);
}
