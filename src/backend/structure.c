// The structurer turns a control-flow graph into nested `if`, `for` and `switch` statements, so that the generated C
// reads like the source. It walks the dominator tree, and places each block by one of three rules:
//
//  - A block with one incoming edge is written where that edge leaves, for example inside an arm of an `if`.
//  - A block where paths join is written after the code of its immediate dominator, in the same C block.
//  - Blocks are in source order, so a loop's braces hold the blocks from its header to its last back edge. A later
//    block is written after the loop.
//
//     1: a; branch to 2 or 3         a;
//     2: b; go to 4                  if (…) { b; } else { c; }
//     3: c; go to 4                  d;
//     4: d
//
// Here 2 and 3 have one incoming edge each, and the join 4 follows its dominator, 1. An edge to the block that comes
// next needs no code. Any other becomes `break`, `continue` or `return` where one of those fits, and otherwise a
// forward `goto`. Since a `goto` is always possible, every choice in this file is one of style, and none can make the
// code wrong.
//
// Where it can, one arm of a branch continues at the same level, after an `if` without an `else`. An early exit jumps
// to the clean-up that it shares with later ones, as in a kernel's own C. Beyond NESTING_LIMIT the larger arm always
// continues, at the price of a `goto`. From there on only the smaller arm nests, so the depth of the
// C, and of this file's recursion, grows only logarithmically.
#include "backend/function.h"

enum {
    NESTING_LIMIT = 40,
    LOOP_NESTING_LIMIT = 128, // A deeper loop is a label and a `goto`. Clang accepts 256 levels of brackets.
    ELSE_IFS_PER_LEVEL = 10,  // A C compiler recurses over a chain too.
    SMALL_ARM = 3,            // In blocks.
    LARGE_LOCAL_BYTES = 128,  // Worth a `goto`, if that lets another share its place in the frame.
};

typedef struct {
    BlockList predecessors;
    BlockId loop;         // The innermost loop whose braces hold it.
    BlockId parent;       // The block whose code holds it, or that it follows.
    BlockId joins, exits; // What follows its code, and its loop: lists through `sibling`, last first.
    BlockId sibling;
    uint32_t loop_end;   // Of a loop: the last block within it.
    uint32_t size, last; // The number of blocks that it holds, and the last of them.
    uint32_t next_edge;  // While a switch is written: one more than its first edge to this block.
    uint32_t oldest_end; // Of the large locals that end in what it holds, the first block that starts one, or 0.
    bool holds_start;    // A large local starts in what it holds.
    bool is_inline, is_written, is_goto_loop;
} Shape;

typedef struct {
    Emitter *emitter;
    Shape *shapes;
    VEC(BlockId) pending; // Blocks that follow in the C blocks that are open, the next one last.
} Structurer;

// Where control goes from within one C block.
typedef struct {
    BlockId on_end, on_break, on_continue;
    uint32_t base; // Its part of Structurer.pending starts here.
    uint32_t depth;
} Context;

#define NO_BLOCK ((BlockId){0})

// The tree.

// A switch counts once for each block that it leads to.
static void find_predecessors(Structurer *structurer) {
    const Emitter *emitter = structurer->emitter;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = NIR_ENTRY.index; i <= return_node(emitter).index; i++) {
            BlockList *list = &structurer->shapes[i].predecessors;
            *list = (BlockList){pass == 0 ? NULL : ARENA_ARRAY(emitter->arena, BlockId, list->count), 0};
        }
        for (BlockId id = NIR_ENTRY; id.index < return_node(emitter).index; id.index++) {
            const Node *node = &emitter->nodes[id.index];
            for (uint32_t i = 0; node->is_reachable && i < node->targets.count; i++) {
                BlockList *list = &structurer->shapes[node->targets.items[i].index].predecessors;
                if (pass == 0)
                    list->count++;
                else if (node->condition || list->count == 0 || !SAME(VEC_LAST(list), id))
                    list->items[list->count++] = id;
            }
        }
    }
}

// The last block of the body in the source. That is beyond the last back edge if the body ends by leaving the loop,
// which shows when the header has a way out of its own.
static uint32_t end_of_body(const Structurer *structurer, uint32_t header) {
    const Node *node = &structurer->emitter->nodes[header];
    const uint32_t latch = VEC_LAST(&structurer->shapes[header].predecessors).index;
    for (uint32_t side = 0; node->condition && node->is_empty && side < 2; side++) {
        const BlockId exit = node->targets.items[side];
        if (exit.index > latch && (!SAME(exit, return_node(structurer->emitter)) || exit.index <= latch + SMALL_ARM))
            return exit.index - 1;
    }
    return latch;
}

static void find_loop_ends(Structurer *structurer) {
    const Emitter *emitter = structurer->emitter;
    Shape *shapes = structurer->shapes;
    for (uint32_t header = return_node(emitter).index - 1; header != 0; header--) {
        if (!emitter->nodes[header].is_loop)
            continue;
        uint32_t end = end_of_body(structurer, header);
        for (uint32_t i = header + 1; i <= end; i++) {
            i = shapes[i].loop_end > i ? shapes[i].loop_end : i;
            end = i > end ? i : end;
        }
        shapes[header].loop_end = end;
    }
}

static void place_block(Structurer *structurer, BlockId id, BlockId dominator) {
    Shape *shapes = structurer->shapes, *shape = &shapes[id.index];
    const BlockList from = shape->predecessors;
    BlockId *list = from.count > 1 && from.items[1].index < id.index ? &shapes[dominator.index].joins : NULL;
    shape->parent = dominator;
    shape->loop = structurer->emitter->nodes[dominator.index].is_loop ? dominator : shapes[dominator.index].loop;
    for (; PRESENT(shape->loop) && shapes[shape->loop.index].loop_end < id.index;
         shape->loop = shapes[shape->loop.index].loop) {
        shape->parent = shape->loop;
        list = &shapes[shape->loop.index].exits;
    }
    shape->is_inline = !list;
    if (list) {
        shape->sibling = *list;
        *list = id;
    }
}

static uint32_t earlier_block(uint32_t a, uint32_t b) {
    return a == 0 || (b != 0 && b < a) ? b : a;
}

// An end counts only if another large local starts after it.
static void find_large_locals(Structurer *structurer) {
    const Emitter *emitter = structurer->emitter;
    const NirBody *body = emitter->body;
    uint32_t *starts = ARENA_ARRAY(emitter->arena, uint32_t, body->locals.count), last_start = 0;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        Shape *shape = &structurer->shapes[id.index];
        for (uint32_t i = nir_block(body, id)->first; i < terminator_index(emitter, id); i++) {
            const NirStatement *statement = statement_at(emitter, i);
            if (!nir_marks_storage(statement->kind))
                continue;
            const NirPlace *local = place_at(emitter, statement->source);
            if (statement->kind == NIR_STORAGE_DEAD) {
                shape->oldest_end = earlier_block(shape->oldest_end, starts[local->root.index]);
            } else if (type_least_size(emitter->program, local->type) >= LARGE_LOCAL_BYTES) {
                last_start = starts[local->root.index] = id.index;
                shape->holds_start = true;
            }
        }
    }
    for (uint32_t i = last_start + 1; i < body->blocks.count; i++)
        structurer->shapes[i].oldest_end = 0;
}

static void build_tree(Structurer *structurer) {
    const Emitter *emitter = structurer->emitter;
    const uint32_t count = emitter->body->blocks.count;
    Shape *shapes = structurer->shapes;
    find_predecessors(structurer);
    find_loop_ends(structurer);
    find_large_locals(structurer);
    BlockList *predecessors = ARENA_ARRAY(emitter->arena, BlockList, count);
    for (uint32_t i = NIR_ENTRY.index; i < count; i++)
        predecessors[i] = shapes[i].predecessors;
    const BlockId *dominators = nir_dominators(emitter->body, predecessors, emitter->arena);
    shapes[NIR_ENTRY.index].is_inline = true;
    for (BlockId id = {NIR_ENTRY.index + 1}; id.index < count; id.index++)
        if (emitter->nodes[id.index].is_reachable)
            place_block(structurer, id, dominators[id.index]);
    for (uint32_t i = count - 1; i != 0; i--) {
        Shape *shape = &shapes[i], *parent = &shapes[shape->parent.index];
        shape->last = shape->last ? shape->last : i;
        parent->size += ++shape->size;
        parent->last = shape->last > parent->last ? shape->last : parent->last;
        parent->holds_start |= shape->holds_start;
        parent->oldest_end = earlier_block(parent->oldest_end, shape->oldest_end);
    }
}

// Questions about an arm, which is the target of an edge.

static bool is_inline(const Structurer *structurer, BlockId arm) {
    return structurer->shapes[arm.index].is_inline && !structurer->shapes[arm.index].is_written;
}

static uint32_t arm_size(const Structurer *structurer, BlockId arm) {
    return is_inline(structurer, arm) ? structurer->shapes[arm.index].size : 0;
}

// Errs towards yes.
static bool leads_to(const Structurer *structurer, BlockId arm, BlockId target) {
    if (!is_inline(structurer, arm))
        return SAME(arm, target);
    const BlockList from = structurer->shapes[target.index].predecessors;
    uint32_t low = 0;
    for (uint32_t high = from.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (from.items[middle].index < arm.index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < from.count && from.items[low].index <= structurer->shapes[arm.index].last;
}

// Whether braces around the arm would keep a large local, which ends within it, in the frame beside a later one.
static bool outlasts_a_local(const Structurer *structurer, BlockId arm) {
    const Shape *shape = &structurer->shapes[arm.index];
    return is_inline(structurer, arm) && shape->holds_start && shape->oldest_end != 0 && shape->oldest_end < arm.index;
}

// Where the block's first line is in the source.
static uint32_t source_position_of(const Emitter *emitter, BlockId id) {
    uint32_t first = nir_block(emitter->body, id)->first;
    while (first < terminator_index(emitter, id) && emitter->statements[first].fate == FATE_DROPPED)
        first++;
    return statement_at(emitter, first)->span.start;
}

static bool sets_result(const Structurer *structurer, BlockId arm) {
    const Emitter *emitter = structurer->emitter;
    const uint32_t last =
        is_inline(structurer, arm) ? last_written(emitter, arm, terminator_index(emitter, arm)) : NO_STATEMENT;
    return last != NO_STATEMENT &&
           SAME(statement_at(emitter, last)->destination, nir_local(emitter->body, NIR_RESULT)->place);
}

// Whether the arm leaves for `next` while the other does the rest of the work. Clean-up comes from a `defer` or from
// the first exit that needs it, so it is the only code that follows the rest here and precedes it in the source.
static bool is_early_exit(const Structurer *structurer, BlockId arm, BlockId rest, BlockId next) {
    const Emitter *emitter = structurer->emitter;
    if (!PRESENT(next) || SAME(next, return_node(emitter)) || emitter->nodes[next.index].is_loop ||
        arm_size(structurer, arm) > SMALL_ARM || !is_inline(structurer, rest))
        return false;
    if (sets_result(structurer, arm))
        return arm_size(structurer, rest) > 1;
    return arm_size(structurer, rest) > SMALL_ARM && !PRESENT(structurer->shapes[next.index].loop) &&
           source_position_of(emitter, next) < source_position_of(emitter, rest);
}

static bool is_only_a_test(const Structurer *structurer, BlockId arm) {
    const Node *node = &structurer->emitter->nodes[arm.index];
    return is_inline(structurer, arm) && node->condition && node->is_empty && !node->is_loop &&
           !PRESENT(structurer->shapes[arm.index].joins);
}

// Lines.

static void add_line(Structurer *structurer, Line line) {
    VEC_PUSH(structurer->emitter->arena, &structurer->emitter->lines, line);
}

static void add_statement_line(Structurer *structurer, LineKind kind, uint32_t statement) {
    structurer->emitter->statements[statement].line = structurer->emitter->lines.count;
    add_line(structurer, (Line){.kind = kind, .statement = statement});
}

static void place_tests(Emitter *emitter, const Condition *condition) {
    for (; condition->kind != CONDITION_TEST; condition = condition->left)
        place_tests(emitter, condition->right);
    emitter->statements[condition->test].line = emitter->lines.count;
}

// The C block is entered on the way to the node's target on `side`.
static void add_test_line(Structurer *structurer, LineKind kind, BlockId id, uint32_t side) {
    const Condition *condition = structurer->emitter->nodes[id.index].condition;
    place_tests(structurer->emitter, condition);
    add_line(structurer, (Line){.kind = kind, .condition = condition, .is_negated = side == 1, .header = id});
}

static BlockId follower(const Structurer *structurer, const Context *context) {
    return structurer->pending.count > context->base ? VEC_LAST(&structurer->pending) : context->on_end;
}

static void push_followers(Structurer *structurer, BlockId list) {
    for (; PRESENT(list); list = structurer->shapes[list.index].sibling)
        VEC_PUSH(structurer->emitter->arena, &structurer->pending, list);
}

static void write_jump(Structurer *structurer, const Context *context, BlockId target) {
    const Shape *shape = &structurer->shapes[target.index];
    const uint32_t step = structurer->emitter->nodes[target.index].step;
    if (!PRESENT(target) || SAME(target, follower(structurer, context)))
        return;
    if (SAME(target, return_node(structurer->emitter))) {
        add_line(structurer, (Line){.kind = LINE_RETURN});
    } else if (SAME(target, context->on_continue)) {
        add_line(structurer, (Line){.kind = LINE_CONTINUE});
    } else if (SAME(target, context->on_break)) {
        add_line(structurer, (Line){.kind = LINE_BREAK});
    } else {
        if (shape->is_goto_loop && step != NO_STATEMENT)
            add_statement_line(structurer, LINE_STATEMENT, step);
        add_line(structurer, (Line){.kind = LINE_GOTO, .label = {target, shape->is_written}});
    }
}

static BlockId write_block(Structurer *structurer, const Context *context, BlockId id);

// Writes the edge to `target`, and all else that belongs in the C block.
static void write_rest(Structurer *structurer, const Context *context, BlockId target) {
    for (;;) {
        if (!is_inline(structurer, target)) {
            write_jump(structurer, context, target);
            if (structurer->pending.count == context->base)
                return;
            target = VEC_POP(&structurer->pending);
            add_line(structurer, (Line){.kind = LINE_LABEL, .label = {target, false}});
        }
        target = write_block(structurer, context, target);
    }
}

static Context nested(const Structurer *structurer, const Context *outer, BlockId on_end) {
    return (Context){on_end, outer->on_break, outer->on_continue, structurer->pending.count, outer->depth + 1};
}

// Each of the next functions writes one construct, and gives the target of the edge that leaves its end, if any.

static BlockId write_if_else(Structurer *structurer, const Context *context, BlockId id) {
    const BlockId next = follower(structurer, context);
    Context inner = nested(structurer, context, next);
    for (uint32_t arms = 1;; arms++) {
        const BlockId *targets = structurer->emitter->nodes[id.index].targets.items;
        const uint32_t side = SAME(targets[0], next);
        add_test_line(structurer, arms == 1 ? LINE_IF : LINE_ELSE_IF, id, side);
        write_rest(structurer, &inner, targets[side]);
        id = targets[1 - side];
        inner.depth += arms % ELSE_IFS_PER_LEVEL == 0;
        if (inner.depth > NESTING_LIMIT || !is_only_a_test(structurer, id))
            break;
        structurer->shapes[id.index].is_written = true;
    }
    if (!SAME(id, next)) {
        add_line(structurer, (Line){.kind = LINE_ELSE});
        write_rest(structurer, &inner, id);
    }
    add_line(structurer, (Line){.kind = LINE_END});
    return next;
}

static BlockId write_guard(Structurer *structurer, const Context *context, BlockId id, uint32_t side) {
    const BlockId *targets = structurer->emitter->nodes[id.index].targets.items;
    const Context inner = nested(structurer, context, NO_BLOCK);
    add_test_line(structurer, LINE_IF, id, side);
    write_rest(structurer, &inner, targets[side]);
    add_line(structurer, (Line){.kind = LINE_END});
    return targets[1 - side];
}

static BlockId write_branch(Structurer *structurer, const Context *context, BlockId id) {
    const BlockId *targets = structurer->emitter->nodes[id.index].targets.items;
    const BlockId next = follower(structurer, context);
    const uint32_t smaller = arm_size(structurer, targets[1]) < arm_size(structurer, targets[0]);
    const BlockId larger = targets[1 - smaller];
    if (context->depth > NESTING_LIMIT || !leads_to(structurer, targets[smaller], next))
        return write_guard(structurer, context, id, smaller);
    if (!leads_to(structurer, larger, next))
        return write_guard(structurer, context, id, 1 - smaller);
    if (outlasts_a_local(structurer, larger) || is_early_exit(structurer, targets[smaller], larger, next))
        return write_guard(structurer, context, id, smaller);
    const bool can_leave_early = SAME(next, context->on_continue) || SAME(next, return_node(structurer->emitter));
    if (can_leave_early && smaller == 0 && arm_size(structurer, larger) > SMALL_ARM &&
        !(is_only_a_test(structurer, larger) && !SAME(targets[0], next)))
        return write_guard(structurer, context, id, 0);
    return write_if_else(structurer, context, id);
}

static void write_case_body(Structurer *structurer, const Context *context, BlockId target) {
    if (!SAME(target, context->on_end))
        write_rest(structurer, context, target);
    const LineKind last = VEC_LAST(&structurer->emitter->lines).kind;
    if (!line_is_jump(last))
        add_line(structurer, (Line){.kind = LINE_BREAK});
    add_line(structurer, (Line){.kind = LINE_END});
}

// By edge: one more than the next edge with the same target, or 0. Each first edge is marked in `is_first`.
static const uint32_t *group_edges(Structurer *structurer, BlockList targets, bool *is_first) {
    uint32_t *next = ARENA_ARRAY(structurer->emitter->arena, uint32_t, targets.count);
    for (uint32_t i = targets.count; i-- != 0;) {
        next[i] = structurer->shapes[targets.items[i].index].next_edge;
        structurer->shapes[targets.items[i].index].next_edge = i + 1;
    }
    for (uint32_t i = 0; i < targets.count; i++) {
        is_first[i] = structurer->shapes[targets.items[i].index].next_edge != 0;
        structurer->shapes[targets.items[i].index].next_edge = 0;
    }
    return next;
}

static BlockId write_switch(Structurer *structurer, const Context *context, BlockId id) {
    const Emitter *emitter = structurer->emitter;
    const BlockList targets = emitter->nodes[id.index].targets;
    const NirEdgeList edges = nir_successors(emitter->body, id);
    const uint32_t statement = terminator_index(emitter, id);
    BlockId after = follower(structurer, context);
    FOR_EACH (const BlockId, arm, targets)
        if ((context->depth > NESTING_LIMIT || outlasts_a_local(structurer, *arm)) &&
            arm_size(structurer, *arm) > arm_size(structurer, after))
            after = *arm;
    Context inner = nested(structurer, context, after);
    inner.on_break = after;
    inner.depth++;
    bool *is_first = ARENA_ARRAY(emitter->arena, bool, targets.count);
    const uint32_t *next = group_edges(structurer, targets, is_first);
    add_statement_line(structurer, LINE_SWITCH, statement);
    for (uint32_t first = 0; first < targets.count; first++) {
        if (!is_first[first] || SAME(targets.items[first], VEC_LAST(&targets)))
            continue;
        for (uint32_t edge = first + 1; edge != 0; edge = next[edge - 1])
            add_line(structurer, (Line){.kind = next[edge - 1] ? LINE_CASE_LABEL : LINE_CASE,
                                        .statement = statement,
                                        .value = edges.items[edge - 1].value});
        write_case_body(structurer, &inner, targets.items[first]);
    }
    add_line(structurer, (Line){.kind = LINE_DEFAULT});
    write_case_body(structurer, &inner, VEC_LAST(&targets));
    add_line(structurer, (Line){.kind = LINE_END});
    return after;
}

// The statement that assigns the result just before the block returns it, or NO_STATEMENT.
static uint32_t returned_statement(const Emitter *emitter, BlockId id) {
    const BlockList targets = emitter->nodes[id.index].targets;
    if (targets.count != 1 || !SAME(targets.items[0], return_node(emitter)))
        return NO_STATEMENT;
    const uint32_t last = last_written(emitter, id, terminator_index(emitter, id));
    const bool gives_result =
        last != NO_STATEMENT && emitter->statements[last].is_expression && emitter->statements[last].stores &&
        SAME(statement_at(emitter, last)->destination, nir_local(emitter->body, NIR_RESULT)->place);
    return gives_result ? last : NO_STATEMENT;
}

static BlockId write_code(Structurer *structurer, const Context *context, BlockId id) {
    const Emitter *emitter = structurer->emitter;
    const Node *node = &emitter->nodes[id.index];
    const uint32_t end = terminator_index(emitter, id), returned = returned_statement(emitter, id);
    push_followers(structurer, structurer->shapes[id.index].joins);
    for (uint32_t i = nir_block(emitter->body, id)->first; i < end; i++)
        if (emitter->statements[i].fate == FATE_WRITTEN)
            add_statement_line(structurer, i == returned ? LINE_RETURN_VALUE : LINE_STATEMENT, i);
    if (node->condition)
        return write_branch(structurer, context, id);
    if (node->targets.count > 2)
        return write_switch(structurer, context, id);
    if (statement_at(emitter, end)->kind == NIR_PANIC)
        add_statement_line(structurer, LINE_STATEMENT, end);
    return node->targets.count == 1 && returned == NO_STATEMENT ? node->targets.items[0] : NO_BLOCK;
}

// The side on which the header's test leaves the loop, or 2 if the loop cannot have a condition.
static uint32_t leaving_side(const Structurer *structurer, BlockId header) {
    const Node *node = &structurer->emitter->nodes[header.index];
    for (uint32_t side = 0; node->condition && node->is_empty && side < 2; side++) {
        const uint32_t target = node->targets.items[side].index;
        if (target < header.index || target > structurer->shapes[header.index].loop_end)
            return side;
    }
    return 2;
}

static BlockId write_loop(Structurer *structurer, const Context *context, BlockId header) {
    Emitter *emitter = structurer->emitter;
    Node *node = &emitter->nodes[header.index];
    const uint32_t leaving = leaving_side(structurer, header);
    const BlockId after = leaving == 2 ? follower(structurer, context) : node->targets.items[leaving];
    const Context inner = {header, after, header, structurer->pending.count, context->depth + 1};
    if (node->step != NO_STATEMENT)
        emitter->statements[node->step].line = emitter->lines.count;
    if (leaving == 2) {
        add_line(structurer, (Line){.kind = LINE_LOOP, .header = header});
        write_rest(structurer, &inner, write_code(structurer, &inner, header));
    } else {
        add_test_line(structurer, LINE_LOOP, header, 1 - leaving);
        push_followers(structurer, structurer->shapes[header.index].joins);
        write_rest(structurer, &inner, node->targets.items[1 - leaving]);
    }
    add_line(structurer, (Line){.kind = LINE_LABEL, .label = {header, true}});
    add_line(structurer, (Line){.kind = LINE_END});
    return after;
}

static BlockId write_block(Structurer *structurer, const Context *context, BlockId id) {
    Emitter *emitter = structurer->emitter;
    Shape *shape = &structurer->shapes[id.index];
    shape->is_written = true;
    if (!emitter->nodes[id.index].is_loop)
        return write_code(structurer, context, id);
    push_followers(structurer, shape->exits);
    emitter->nodes[id.index].loop_line = emitter->lines.count;
    if (context->depth <= LOOP_NESTING_LIMIT)
        return write_loop(structurer, context, id);
    shape->is_goto_loop = emitter->has_goto_loop = true;
    add_line(structurer, (Line){.kind = LINE_LABEL, .label = {id, true}});
    return write_code(structurer, context, id);
}

void structure_lines(Emitter *emitter) {
    Structurer structurer = {emitter, ARENA_ARRAY(emitter->arena, Shape, return_node(emitter).index + 1), {0}};
    build_tree(&structurer);
    VEC_RESERVE(emitter->arena, &emitter->lines, emitter->body->statements.count + 2);
    const Context top = {.on_end = has_result(emitter) ? NO_BLOCK : return_node(emitter)};
    add_line(&structurer, (Line){.kind = LINE_BLOCK});
    write_rest(&structurer, &top, NIR_ENTRY);
    add_line(&structurer, (Line){.kind = LINE_END});
}
