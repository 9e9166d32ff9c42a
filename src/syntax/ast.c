// An empty tree, and the walk over a node's children.
#include "syntax/ast.h"

#include "support/text.h"

#include <string.h>

void ast_init(Ast *ast, Arena *arena) {
    *ast = (Ast){.arena = arena};
    ast_add_node(ast);
    (void)STABLE_ADD(arena, &ast->types);
    (void)STABLE_ADD(arena, &ast->patterns);
    (void)STABLE_ADD(arena, &ast->items);
}

typedef struct {
    void (*visit)(void *context, AstId child);
    void *context;
} Visitor;

static void visit_one(Visitor visitor, AstId child) {
    if (PRESENT(child))
        visitor.visit(visitor.context, child);
}

static void visit_two(Visitor visitor, AstId first, AstId second) {
    visit_one(visitor, first);
    visit_one(visitor, second);
}

static void visit_list(Visitor visitor, AstList children) {
    FOR_EACH (const AstId, child, children)
        visit_one(visitor, *child);
}

void ast_visit_children(const Ast *ast, const AstNode *node, void (*visit)(void *context, AstId child), void *context) {
    (void)ast;
    const Visitor visitor = {visit, context};
    switch (node->kind) {
    case AST_ERROR:
    case AST_INT:
    case AST_FLOAT:
    case AST_STRING:
    case AST_BOOL:
    case AST_NULL:
    case AST_THIS:
    case AST_NAME:
    case AST_BREAK:
    case AST_CONTINUE:
        break;
    case AST_MEMBER:
        visit_one(visitor, node->member.base);
        break;
    case AST_PAREN:
    case AST_UNARY:
    case AST_DEREF:
    case AST_BORROW:
    case AST_MOVE:
    case AST_MUT_ARGUMENT:
    case AST_AWAIT:
    case AST_TRY:
    case AST_UNWRAP:
    case AST_UNSAFE:
    case AST_DISCARD:
    case AST_LOOP:
    case AST_RETURN:
    case AST_DEFER:
        visit_one(visitor, node->unary.operand);
        break;
    case AST_BINARY:
    case AST_AND:
    case AST_OR:
    case AST_FALLBACK:
    case AST_INDEX:
    case AST_REPEAT:
    case AST_ASSIGN:
    case AST_COMPOUND_ASSIGN:
    case AST_WHILE:
        visit_two(visitor, node->binary.left, node->binary.right);
        break;
    case AST_CAST:
        visit_one(visitor, node->cast.operand);
        break;
    case AST_IS:
        visit_one(visitor, node->is.operand);
        break;
    case AST_CALL:
        visit_one(visitor, node->call.callee);
        visit_list(visitor, node->call.arguments);
        break;
    case AST_SLICE:
        visit_one(visitor, node->slice.base);
        visit_two(visitor, node->slice.low, node->slice.high);
        break;
    case AST_STRUCT:
        FOR_EACH (const AstFieldValue, field, node->structure.fields)
            visit_one(visitor, field->value);
        break;
    case AST_ARRAY:
    case AST_INDEXED_ARRAY:
        visit_list(visitor, node->list);
        break;
    case AST_CLOSURE:
        visit_one(visitor, node->closure.body);
        break;
    case AST_IF:
        visit_one(visitor, node->branch.condition);
        visit_two(visitor, node->branch.then, node->branch.otherwise);
        break;
    case AST_MATCH:
        visit_one(visitor, node->match.scrutinee);
        FOR_EACH (const AstArm, arm, node->match.arms)
            visit_two(visitor, arm->guard, arm->body);
        break;
    case AST_BLOCK:
        visit_list(visitor, node->block.statements);
        visit_one(visitor, node->block.value);
        break;
    case AST_LOCAL:
        visit_one(visitor, node->local.value);
        break;
    case AST_LET_PATTERN:
        visit_two(visitor, node->let_pattern.value, node->let_pattern.otherwise);
        break;
    case AST_FOR:
        visit_two(visitor, node->loop.sequence, node->loop.high);
        visit_one(visitor, node->loop.body);
        break;
    }
}

const char *ast_safety_text(const Interner *interner, const AstItem *item) {
    static const char LABEL[] = "Safety:";
    for (const char *line = symbol_text(interner, item->doc); line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\r\n");
        if (text_starts(line, LABEL))
            return line + sizeof LABEL - 1;
    }
    return NULL;
}

const AstAttribute *ast_find_attribute(const Interner *interner, const AstItem *item, const char *name) {
    FOR_EACH (const AstAttribute, attribute, item->attributes)
        if (symbol_is(interner, attribute->name.symbol, name))
            return attribute;
    return NULL;
}
