// Nothing that a type or a pattern can name may share a dependency's name (N0315), so no scopes are needed here, and
// the tables of the AST are simply read from end to end.
#include "syntax/qualified_names.h"

#include <string.h>

typedef struct {
    Ast *ast;
    Interner *interner;
    const SourceMap *sources;
} Qualifier;

static bool names_dependency(const Qualifier *qualifier, AstName name) {
    return package_dependency(source_package_at(qualifier->sources, name.span.start),
                              symbol_text(qualifier->interner, name.symbol)) != NULL;
}

static AstName join(const Qualifier *qualifier, AstName package, AstName item) {
    Interner *interner = qualifier->interner;
    item.symbol =
        intern_text(interner, arena_format(qualifier->ast->arena, "%s.%s", symbol_text(interner, package.symbol),
                                           symbol_text(interner, item.symbol)));
    return item;
}

static void qualify_path(const Qualifier *qualifier, AstNameList *path) {
    if (path->count < 2 || !names_dependency(qualifier, path->items[0]))
        return;
    path->items[1] = join(qualifier, path->items[0], path->items[1]);
    path->items++;
    path->count--;
}

static void qualify_member(const Qualifier *qualifier, AstId id) {
    Ast *ast = qualifier->ast;
    const AstNode *member = ast_node(ast, id), *base = ast_node(ast, member->member.base);
    if (base->kind != AST_NAME || base->member.type_arguments || !names_dependency(qualifier, base->member.name))
        return;
    AstNode *name = ast_add_node(ast);
    name->kind = AST_NAME;
    name->span = member->span;
    name->member.name = join(qualifier, base->member.name, member->member.name);
    name->member.type_arguments = member->member.type_arguments;
    map_put(ast->arena, &ast->qualified, id.index, name->id.index);
}

void syntax_qualify_names(Ast *ast, Interner *interner, const SourceMap *sources) {
    if (sources->packages.items[ROOT_PACKAGE.index]->dependencies.count == 0)
        return;
    const Qualifier qualifier = {ast, interner, sources};
    FOR_EACH_STABLE (AstType, type, ast->types)
        if (type->kind == AST_TYPE_NAMED)
            qualify_path(&qualifier, &type->named.path);
    FOR_EACH_STABLE (AstPattern, pattern, ast->patterns)
        if (pattern->kind == AST_PATTERN_PATH || pattern->kind == AST_PATTERN_STRUCT)
            qualify_path(&qualifier,
                         pattern->kind == AST_PATTERN_PATH ? &pattern->path.names : &pattern->structure.names);
    for (AstId id = {1}; id.index < ast->nodes.count; id.index++)
        if (ast_node(ast, id)->kind == AST_MEMBER)
            qualify_member(&qualifier, id);
}

QualifiedName syntax_split_name(const Interner *interner, Symbol name) {
    const char *text = symbol_text(interner, name), *dot = strchr(text, '.');
    if (!dot)
        return (QualifiedName){0};
    return (QualifiedName){interner_find(interner, text, (size_t)(dot - text)),
                           interner_find(interner, dot + 1, strlen(dot + 1))};
}
