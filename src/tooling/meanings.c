// Answers each query by scanning the name index and the syntax tree's items. An index is made for one query only, so no
// faster structure would pay.
#include "tooling/meanings.h"

#include "tooling/heads.h"

#include <stdlib.h>

static bool touches(Span span, uint32_t position) {
    return span.start != 0 && span.start <= position && position <= span.end;
}

static uint32_t width(Span span) {
    return span.end - span.start;
}

static bool is_named_item(const AstItem *item) {
    return PRESENT(item->name.symbol) && item->kind != AST_ITEM_EXTERN_BLOCK && item->kind != AST_ITEM_IMPORT &&
           item->kind != AST_ITEM_NAMESPACE;
}

const AstItem *item_declared_at(const Ast *ast, Span name) {
    FOR_EACH_STABLE (const AstItem, item, ast->items)
        if (item->name.span.start == name.start && is_named_item(item))
            return item;
    return NULL;
}

// Finding.

static bool name_at(const Compiled *compiled, uint32_t position, Meaning *found) {
    FOR_EACH (const Meaning, meaning, compiled->index->meanings) {
        if (meaning->kind == MEANS_VALUE || !(touches(meaning->span, position) || touches(meaning->declared, position)))
            continue;
        *found = *meaning;
        found->span = touches(meaning->span, position) ? meaning->span : meaning->declared;
        return true;
    }
    FOR_EACH_STABLE (const AstItem, item, compiled->ast->items) {
        if (!touches(item->name.span, position) || !is_named_item(item))
            continue;
        *found = (Meaning){MEANS_ITEM, item->name.span, .declared = item->name.span};
        return true;
    }
    return false;
}

static bool is_worth_showing(const Program *program, TypeId type) {
    return !type_get(program, type)->has_error && !SAME(type, TY(VOID)) && !SAME(type, TY(NEVER));
}

// Of the values with one span, the first is the one that was written, before any conversion.
bool meaning_at(const Compiled *compiled, uint32_t position, Meaning *found) {
    if (name_at(compiled, position, found))
        return true;
    const Meaning *best = NULL;
    FOR_EACH (const Meaning, value, compiled->index->meanings)
        if (value->kind == MEANS_VALUE && touches(value->span, position) && position != value->span.end &&
            is_worth_showing(compiled->program, value->type) && (!best || width(value->span) < width(best->span)))
            best = value;
    if (best)
        *found = *best;
    return best != NULL;
}

static FunctionId function_declared_at(const Program *program, Span name) {
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++)
        if (program_function(program, id)->declaration.span.start == name.start)
            return id;
    return (FunctionId){0};
}

// Describing.

static const char *describe_effects(const Compiled *compiled, FunctionId id) {
    if (!PRESENT(id) || !compiled->effects || !compiled->effects[id.index].is_known)
        return NULL;
    Buffer text = {.arena = compiled->program->arena};
    for (unsigned effect = 0; effect < EFFECT_COUNT; effect++)
        if (compiled->effects[id.index].effects >> effect & 1)
            buffer_format(&text, "%s%s", text.length ? ", " : "", effect_name(effect));
    return text.length ? buffer_string(&text) : "none";
}

static Description describe_item(const Compiled *compiled, const AstItem *item) {
    const Program *program = compiled->program;
    return (Description){item_signature(program->arena, compiled->ast, compiled->sources, item),
                         PRESENT(item->doc) ? program_text(program, item->doc) : NULL,
                         describe_effects(compiled, function_declared_at(program, item->name.span))};
}

Description meaning_describe(const Compiled *compiled, Meaning meaning) {
    static const char *const KEYWORDS[MEANS_VALUE] = {
        [MEANS_LET] = "let ", [MEANS_VAR] = "var ", [MEANS_USING] = "using "};
    const Program *program = compiled->program;
    if (meaning.kind == MEANS_VALUE)
        return (Description){.signature = type_name(program, meaning.type)};
    const AstItem *item = meaning.kind == MEANS_ITEM ? item_declared_at(compiled->ast, meaning.declared) : NULL;
    if (item)
        return describe_item(compiled, item);
    Buffer text = {.arena = program->arena};
    buffer_text(&text, KEYWORDS[meaning.kind] ? KEYWORDS[meaning.kind] : "");
    buffer_bytes(&text, source_text_at(compiled->sources, meaning.span.start), width(meaning.span));
    if (PRESENT(meaning.type) && !type_get(program, meaning.type)->has_error)
        buffer_format(&text, ": %s", type_name(program, meaning.type));
    return (Description){.signature = buffer_string(&text)};
}

// References.

static Spans declarations_of(const Program *program, Span declared) {
    Spans spans = {0};
    FunctionId root = function_declared_at(program, declared);
    if (PRESENT(root) && PRESENT(program_function(program, root)->implements))
        root = program_function(program, root)->implements;
    VEC_PUSH(program->arena, &spans, PRESENT(root) ? program_function(program, root)->declaration.span : declared);
    for (FunctionId id = {1}; PRESENT(root) && id.index < program->first_closure.index; id.index++)
        if (SAME(program_function(program, id)->implements, root))
            VEC_PUSH(program->arena, &spans, program_function(program, id)->declaration.span);
    return spans;
}

Spans meaning_references(const Compiled *compiled, Meaning meaning, bool with_declarations) {
    Arena *arena = compiled->program->arena;
    Spans found = {0};
    if (meaning.kind == MEANS_VALUE)
        return found;
    Map wanted = {0}, listed = {0};
    const Spans declarations = declarations_of(compiled->program, meaning.declared);
    FOR_EACH (const Span, declared, declarations) {
        map_put(arena, &wanted, declared->start, 1);
        map_put(arena, &listed, declared->start, 1);
        if (with_declarations && source_package_at(compiled->sources, declared->start)->is_editable)
            VEC_PUSH(arena, &found, *declared);
    }
    FOR_EACH (const Meaning, use, compiled->index->meanings) {
        if (!map_get(&wanted, use->declared.start) || map_get(&listed, use->span.start))
            continue;
        map_put(arena, &listed, use->span.start, 1);
        VEC_PUSH(arena, &found, use->span);
    }
    if (found.count > 1)
        qsort(found.items, found.count, sizeof(Span), span_compare_starts);
    return found;
}
