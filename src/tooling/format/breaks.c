// Marks the gaps at which a line may break, and keeps those of the author's line breaks that the style allows
// (docs/tools.md). It reads the syntax tree's tables from start to end, and so does not recurse over expressions.
#include "tooling/format/page.h"

#include <stdlib.h>

typedef struct {
    Page *page;
    const Ast *ast;
    Piece *pieces;
} Marker;

static uint32_t first_of(const Marker *marker, Span span) {
    return page_piece_at(marker->page, span.start);
}

static uint32_t last_of(const Marker *marker, Span span) {
    return page_piece_at(marker->page, span.end) - 1;
}

static const AstNode *node_of(const Marker *marker, AstId id) {
    return ast_node(marker->ast, id);
}

static uint32_t first_of_node(const Marker *marker, AstId id) {
    return first_of(marker, node_of(marker, id)->span);
}

static bool spans_lines(const Marker *marker, uint32_t first, uint32_t last) {
    return marker->pieces[first].newlines_so_far != marker->pieces[last].newlines_so_far;
}

// Groups.

typedef struct {
    Piece *pieces;
    uint32_t opening;
    uint32_t last; // The latest element.
} Group;

static void add_element(Group *group, uint32_t index) {
    if (index == group->last)
        return;
    Piece *element = &group->pieces[index];
    element->breaks = BREAK_ELEMENT;
    element->anchor = group->opening;
    element->is_indented = !piece_closes(element);
    if (group->last)
        group->pieces[group->last].next = index;
    group->last = index;
}

// The group that `closing` ends, with its first element.
static Group begin_group(const Marker *marker, uint32_t closing, GroupKind kind) {
    Group group = {.pieces = marker->pieces, .opening = marker->pieces[closing].partner};
    marker->pieces[group.opening].group = kind;
    add_element(&group, group.opening + 1);
    return group;
}

static void end_group(const Marker *marker, Group *group, bool takes_comma) {
    Piece *pieces = marker->pieces;
    const uint32_t opening = group->opening;
    const uint32_t closing = pieces[opening].partner;
    add_element(group, closing);
    if (closing != opening + 1) {
        pieces[closing].takes_comma = takes_comma;
        pieces[opening + 1].breaks = BREAK_GROUP;
        pieces[opening + 1].extent = closing - opening;
    }
    if (pieces[opening].group == GROUP_BODY) {
        if (spans_lines(marker, opening, closing))
            page_break_group(marker->page, opening);
        return;
    }
    for (uint32_t element = opening + 1; element && closing != opening + 1; element = pieces[element].next)
        if (pieces[element].had_newline)
            pieces[element].is_broken = pieces[opening + 1].is_broken = pieces[closing].is_broken = true;
}

static void mark_list(const Marker *marker, Span span, AstList elements, uint32_t stride) {
    Group group = begin_group(marker, last_of(marker, span), GROUP_LIST);
    for (uint32_t i = 0; i < elements.count; i += stride)
        add_element(&group, first_of_node(marker, elements.items[i]));
    end_group(marker, &group, true);
}

// Single breaks.

static Piece *mark_break(const Marker *marker, uint32_t index, BreakKind kind, uint32_t anchor, Span construct) {
    Piece *piece = &marker->pieces[index];
    piece->breaks = kind;
    piece->anchor = anchor;
    piece->is_indented = kind != BREAK_ATTRIBUTE;
    piece->extent = construct.end - construct.start;
    piece->is_broken |= piece->had_newline;
    return piece;
}

// What follows `=` or `=>`. A block stays on that line.
static void mark_value(const Marker *marker, AstId value, BreakKind kind, uint32_t anchor) {
    if (PRESENT(value) && node_of(marker, value)->kind != AST_BLOCK)
        mark_break(marker, first_of_node(marker, value), kind, anchor, node_of(marker, value)->span);
}

// `>>` and `>>=` are two pieces.
static uint32_t mark_infix(const Marker *marker, Span span) {
    const uint32_t first = first_of(marker, span);
    const uint32_t last = last_of(marker, span);
    marker->pieces[first].role = marker->pieces[last].role = ROLE_INFIX;
    marker->pieces[last].is_tight = last != first;
    return first;
}

// Expressions and statements.

static void mark_binary(const Marker *marker, const AstNode *node) {
    const Piece *symbol = &marker->pieces[mark_infix(marker, node->binary.operator_span)];
    if (node_of(marker, node->binary.right)->kind == AST_BLOCK)
        return;
    Piece *right = mark_break(marker, first_of_node(marker, node->binary.right), BREAK_OPERAND,
                              first_of(marker, node->span), node->span);
    right->is_broken |= symbol->had_newline && symbol->comment_count == 0;
}

static void mark_member(const Marker *marker, const AstNode *node) {
    const AstNode *base = node_of(marker, node->member.base);
    if (base->kind == AST_CALL || base->kind == AST_INDEX || base->kind == AST_SLICE || base->kind == AST_TRY ||
        base->kind == AST_UNWRAP)
        mark_break(marker, last_of(marker, base->span) + 1, BREAK_CHAIN, first_of(marker, node->span), node->span);
}

static void mark_struct_literal(const Marker *marker, const AstNode *node) {
    Group group = begin_group(marker, last_of(marker, node->span), GROUP_LIST);
    FOR_EACH (const AstFieldValue, field, node->structure.fields)
        add_element(&group, first_of(marker, field->name.span));
    end_group(marker, &group, true);
}

static void mark_block(const Marker *marker, const AstNode *node) {
    Group group = begin_group(marker, last_of(marker, node->span), GROUP_BODY);
    FOR_EACH (const AstId, statement, node->block.statements)
        add_element(&group, first_of_node(marker, *statement));
    if (PRESENT(node->block.value))
        add_element(&group, first_of_node(marker, node->block.value));
    end_group(marker, &group, false);
}

// Only its author breaks `unsafe { e }`.
static void mark_unsafe_value(const Marker *marker, uint32_t closing) {
    Group group = begin_group(marker, closing, GROUP_LIST);
    end_group(marker, &group, false);
    marker->pieces[group.opening + 1].breaks = BREAK_ELEMENT;
}

// The body is indented from the line of `head`, and not from the last line of a broken condition.
static void hang_body(const Marker *marker, uint32_t opening, uint32_t head) {
    for (uint32_t element = opening + 1; element; element = marker->pieces[element].next)
        marker->pieces[element].anchor = head;
}

static void mark_match(const Marker *marker, const AstNode *node) {
    const uint32_t closing = last_of(marker, node->span);
    Group group = begin_group(marker, closing, GROUP_BODY);
    uint32_t start = group.opening + 1;
    FOR_EACH (const AstArm, arm, node->match.arms) {
        add_element(&group, start);
        mark_value(marker, arm->body, BREAK_RESULT, start);
        marker->pieces[closing].keeps_comma |= arm + 1 == arm_end && node_of(marker, arm->body)->kind == AST_BLOCK;
        start = last_of(marker, node_of(marker, arm->body)->span) + 1;
        start += marker->pieces[start].kind == TOKEN_COMMA;
    }
    end_group(marker, &group, true);
    hang_body(marker, group.opening, first_of(marker, node->span));
}

static void mark_if_chain(const Marker *marker, const AstNode *node) {
    const uint32_t head = first_of(marker, node->span);
    uint32_t first = 0;
    uint32_t last = 0;
    while (node) {
        const bool is_link = node->kind == AST_IF;
        const AstNode *branch = is_link ? node_of(marker, node->branch.then) : node;
        node = is_link && PRESENT(node->branch.otherwise) ? node_of(marker, node->branch.otherwise) : NULL;
        if (branch->kind != AST_BLOCK)
            continue;
        const uint32_t opening = first_of(marker, branch->span);
        hang_body(marker, opening, head);
        *(last ? &marker->pieces[last].next_block : &first) = opening;
        last = opening;
    }
    if (first == last)
        return;
    marker->pieces[first + 1].breaks = BREAK_GROUP; // Even if it is empty.
    marker->pieces[first + 1].extent = marker->pieces[last].partner - first;
    if (spans_lines(marker, first, marker->pieces[last].partner))
        page_break_group(marker->page, first);
}

// Children are marked before their parent, so a body's elements are known when its head is reached.
static void mark_node(const Marker *marker, const AstNode *node) {
    Piece *pieces = marker->pieces;
    const uint32_t first = first_of(marker, node->span);
    const uint32_t last = last_of(marker, node->span);
    switch (node->kind) {
    case AST_BINARY:
    case AST_AND:
    case AST_OR:
    case AST_FALLBACK:
        mark_binary(marker, node);
        break;
    case AST_IS:
        pieces[last_of(marker, node_of(marker, node->is.operand)->span) + 1].role = ROLE_INFIX;
        break;
    case AST_UNWRAP:
        pieces[last].role = ROLE_POSTFIX;
        break;
    case AST_MEMBER:
        mark_member(marker, node);
        break;
    case AST_CALL:
        pieces[pieces[last].partner].is_tight = true;
        mark_list(marker, node->span, node->call.arguments, 1);
        break;
    case AST_INDEX:
    case AST_SLICE:
        pieces[pieces[last].partner].is_tight = true;
        break;
    case AST_ARRAY:
    case AST_INDEXED_ARRAY:
        mark_list(marker, node->span, node->list, node->kind == AST_ARRAY ? 1 : 2);
        break;
    case AST_STRUCT:
        mark_struct_literal(marker, node);
        break;
    case AST_CLOSURE:
        mark_value(marker, node->closure.body, BREAK_RESULT, first);
        break;
    case AST_IF:
        if (pieces[first - 1].kind != TOKEN_ELSE)
            mark_if_chain(marker, node);
        break;
    case AST_MATCH:
        mark_match(marker, node);
        break;
    case AST_UNSAFE:
        if (node_of(marker, node->unary.operand)->kind != AST_BLOCK)
            mark_unsafe_value(marker, last);
        break;
    case AST_BLOCK:
        mark_block(marker, node);
        break;
    case AST_LOCAL:
        mark_value(marker, node->local.value, BREAK_VALUE, first);
        break;
    case AST_DISCARD:
        mark_value(marker, node->unary.operand, BREAK_VALUE, first);
        break;
    case AST_LET_PATTERN:
        mark_value(marker, node->let_pattern.value, BREAK_VALUE, first);
        break;
    case AST_ASSIGN:
    case AST_COMPOUND_ASSIGN:
        mark_infix(marker, node->binary.operator_span);
        mark_value(marker, node->binary.right, BREAK_VALUE, first);
        break;
    case AST_WHILE:
    case AST_FOR:
        hang_body(marker, pieces[last].partner, first);
        break;
    default:
        break;
    }
}

// Items.

// The opening bracket of the parameters, past the generic parameters that follow the name.
static uint32_t find_parameters(const Marker *marker, uint32_t name) {
    uint32_t index = name + 1;
    for (uint32_t angles = 0; angles != 0 || marker->pieces[index].kind != TOKEN_OPEN_PAREN; index++) {
        const Piece *piece = &marker->pieces[index];
        angles += piece->kind == TOKEN_LESS;
        angles -= piece->kind == TOKEN_GREATER;
        if (piece_opens(piece))
            index = piece->partner;
    }
    return index;
}

static void mark_function(const Marker *marker, const AstItem *item, bool is_in_interface) {
    const uint32_t name = first_of(marker, item->name.span);
    Piece *opening = &marker->pieces[find_parameters(marker, name)];
    opening->is_tight = true;
    mark_value(marker, item->function.body, BREAK_FUNCTION_BODY, name);
    if (is_in_interface)
        return;
    Group group = begin_group(marker, opening->partner, GROUP_LIST);
    for (uint32_t i = 1; i < item->function.parameters.count; i++)
        add_element(&group, first_of(marker, item->function.parameters.items[i].name.span));
    if (item->function.is_variadic)
        add_element(&group, opening->partner - 1);
    end_group(marker, &group, true);
}

static void mark_attribute(const Marker *marker, const AstAttribute *attribute, uint32_t item) {
    const uint32_t last = last_of(marker, attribute->span);
    mark_break(marker, last + 1, BREAK_ATTRIBUTE, item, attribute->span);
    if (attribute->arguments.count == 0)
        return;
    Group group = begin_group(marker, last, GROUP_LIST);
    FOR_EACH (const AstAttributeArgument, argument, attribute->arguments)
        add_element(&group, first_of(marker, argument->span));
    end_group(marker, &group, true);
}

static void mark_items(const Marker *marker, AstItemList items, Group *group, bool is_interface);

static void mark_item(const Marker *marker, const AstItem *item, bool is_in_interface) {
    const uint32_t first = first_of(marker, item->span);
    const uint32_t last = last_of(marker, item->span);
    marker->pieces[first].starts_item = true;
    FOR_EACH (const AstAttribute, attribute, item->attributes)
        mark_attribute(marker, attribute, first);
    if (item->kind == AST_ITEM_FUNCTION) {
        mark_function(marker, item, is_in_interface);
    } else if (item->kind == AST_ITEM_CONST || item->kind == AST_ITEM_STATIC) {
        mark_value(marker, item->value.value, BREAK_VALUE, first);
    } else if (item->kind != AST_ITEM_DROP && marker->pieces[last].kind == TOKEN_CLOSE_BRACE) {
        Group group = begin_group(marker, last, GROUP_BODY);
        mark_items(marker, item->container.members, &group, item->kind == AST_ITEM_INTERFACE);
        end_group(marker, &group, item->kind == AST_ITEM_ENUM);
    }
}

static void mark_items(const Marker *marker, AstItemList items, Group *group, bool is_interface) {
    FOR_EACH (const AstItemId, id, items) {
        const AstItem *item = ast_item(marker->ast, *id);
        add_element(group, first_of(marker, item->span));
        mark_item(marker, item, is_interface);
    }
}

// The file is a body that is always broken and never indented.
static void mark_file(const Marker *marker) {
    Group group = {.pieces = marker->pieces};
    mark_items(marker, marker->ast->files.items[0].items, &group, false);
    add_element(&group, marker->page->pieces.count - 1);
    for (uint32_t element = 1; element; element = marker->pieces[element].next) {
        marker->pieces[element].is_broken = true;
        marker->pieces[element].is_indented = false;
    }
}

// A comment can end a line anywhere. What follows it continues the element that it is in.
static void anchor_the_rest(const Marker *marker) {
    Piece *pieces = marker->pieces;
    uint32_t *elements = ARENA_ARRAY(marker->page->arena, uint32_t, marker->page->pieces.count); // By opening bracket.
    for (uint32_t i = 1; i < marker->page->pieces.count; i++) {
        Piece *piece = &pieces[i];
        if (piece->breaks == BREAK_ELEMENT || piece->breaks == BREAK_GROUP)
            elements[piece->parent] = i;
        if (piece->breaks != BREAK_NEVER)
            continue;
        piece->anchor = elements[piece->parent] ? elements[piece->parent] : piece->parent;
        piece->is_indented = !piece_closes(piece) && piece->kind != TOKEN_ELSE && piece->kind != TOKEN_OPEN_BRACE;
    }
}

static int compare_inner_first(const void *left, const void *right) {
    const Span a = (*(const AstNode *const *)left)->span, b = (*(const AstNode *const *)right)->span;
    return a.end != b.end ? (a.end < b.end ? -1 : 1) : (a.start < b.start) - (a.start > b.start);
}

static void mark_nodes(const Marker *marker) {
    const uint32_t count = marker->ast->nodes.count - 1;
    const AstNode **nodes = ARENA_ARRAY(marker->page->arena, const AstNode *, count);
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = node_of(marker, (AstId){i + 1});
    qsort(nodes, count, sizeof *nodes, compare_inner_first);
    for (uint32_t i = 0; i < count; i++)
        mark_node(marker, nodes[i]);
}

void page_mark_breaks(Page *page, const Ast *ast) {
    const Marker marker = {page, ast, page->pieces.items};
    mark_nodes(&marker);
    for (uint32_t i = 1; i < ast->patterns.count; i++) {
        const AstPattern *pattern = STABLE_AT(&ast->patterns, i);
        Piece *second = &marker.pieces[first_of(&marker, pattern->span) + 1];
        if (second->kind == TOKEN_AT && second->span.end < pattern->span.end)
            second->role = ROLE_INFIX;
    }
    for (uint32_t i = 1; i < ast->types.count; i++) {
        const AstType *type = STABLE_AT(&ast->types, i);
        if (type->kind == AST_TYPE_REFERENCE && type->indirect.names.count != 0)
            marker.pieces[first_of(&marker, type->indirect.names.items[0].span) - 1].is_tight = true;
    }
    mark_file(&marker);
    anchor_the_rest(&marker);
}
