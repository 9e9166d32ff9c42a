// The tree keeps no tokens, so the `=>` or `{` that ends a head is looked for in the text.
#include "tooling/heads.h"

#include "support/text.h"

#include <string.h>

enum { LONGEST_CONSTANT_SHOWN = 200 };

static uint32_t end_of_type(const Ast *ast, const SourceMap *sources, const AstItem *item) {
    const uint32_t end = ast_type(ast, item->value.type)->span.end;
    return end + (uint32_t)strspn(source_text_at(sources, end), ")");
}

uint32_t item_head_end(const Ast *ast, const SourceMap *sources, const AstItem *item) {
    uint32_t end = item->span.end;
    if (item->kind == AST_ITEM_FUNCTION && PRESENT(item->function.body)) {
        const AstNode *body = ast_node(ast, item->function.body);
        for (end = body->span.start; body->kind != AST_BLOCK && !text_starts(source_text_at(sources, end), "=>");)
            end--;
    } else if (item->kind == AST_ITEM_STATIC && PRESENT(item->value.value)) {
        end = end_of_type(ast, sources, item);
    } else if (item->kind != AST_ITEM_CONST) {
        for (end = item->name.span.start; end < item->span.end && *source_text_at(sources, end) != '{';)
            end++;
    }
    return end < item->span.end ? end : item->span.end;
}

const char *item_signature(Arena *arena, const Ast *ast, const SourceMap *sources, const AstItem *item) {
    uint32_t start = item->span.start, end = item_head_end(ast, sources, item);
    if (item->attributes.count != 0 && source_package_at(sources, start)->is_privileged)
        start = VEC_LAST(&item->attributes).span.end;
    if (item->kind == AST_ITEM_CONST && end - start > LONGEST_CONSTANT_SHOWN && end_of_type(ast, sources, item) < end)
        end = end_of_type(ast, sources, item);
    start += (uint32_t)strspn(source_text_at(sources, start), " \t\r\n");
    while (end > start && strchr(" \t\r\n;", *source_text_at(sources, end - 1)))
        end--;
    return arena_text(arena, source_text_at(sources, start), end > start ? end - start : 0);
}
