// The structurer (backend/flow.c and structure.c), on control-flow graphs that are written out by hand. The result is
// shown as C in outline: `s2` is the statement of block 2, and `t2` is the test that ends that block.
#include "backend/function.h"
#include "fixture.h"

enum { MOST_TARGETS = 4, RETURN = 1000 };

// Blocks are numbered from 1. One with two targets is a branch, and one with more is a switch whose last is the
// default.
typedef struct {
    uint32_t to[MOST_TARGETS];
    bool is_empty;
} Block;

// Block `n` has the statement `2n - 2`, which is dropped if the block is empty, and the terminator `2n - 1`.
static uint32_t block_of(uint32_t statement) {
    return statement / 2 + 1;
}

static void add_block(Emitter *emitter, NirBody *body, BlockId id, const Block *block) {
    Node *node = &emitter->nodes[id.index];
    *node = (Node){.is_reachable = true, .targets.items = ARENA_ARRAY(emitter->arena, BlockId, MOST_TARGETS)};
    NirEdge edges[MOST_TARGETS] = {{0}};
    uint32_t count = 0;
    for (; count < MOST_TARGETS && block->to[count] != 0; count++) {
        const BlockId target = block->to[count] == RETURN ? return_node(emitter) : (BlockId){block->to[count]};
        edges[count] = (NirEdge){count, target};
        node->targets.items[node->targets.count++] = target;
    }
    const NirKind kind = count > 2 ? NIR_SWITCH : count == 2 ? NIR_BRANCH : NIR_GOTO;
    emitter->statements[body->statements.count].fate = block->is_empty ? FATE_DROPPED : FATE_WRITTEN;
    nir_begin_block(body, id);
    nir_append(body, id, &(NirStatement){.kind = NIR_USE});
    nir_append(body, id, &(NirStatement){.kind = kind, .edges = nir_add_edges(body, edges, count)});
}

static Emitter structure(Fixture *fixture, const Block *blocks, uint32_t count) {
    Arena *arena = &fixture->arena;
    NirBody *body = ARENA_NEW(arena, NirBody);
    nir_init(body, arena, (FunctionId){0}, TY(VOID));
    for (uint32_t i = 0; i < count; i++)
        nir_add_block(body);
    Emitter emitter = {.program = fixture_empty_program(fixture),
                       .body = body,
                       .arena = arena,
                       .statements = ARENA_ARRAY(arena, StatementFacts, 2 * (size_t)count),
                       .nodes = ARENA_ARRAY(arena, Node, count + 2)};
    for (uint32_t i = 0; i < count; i++)
        add_block(&emitter, body, (BlockId){i + 1}, &blocks[i]);
    simplify_flow(&emitter);
    structure_lines(&emitter);
    return emitter;
}

static const char *show_condition(Arena *arena, const Condition *condition, bool is_negated) {
    if (condition->kind == CONDITION_TEST)
        return arena_format(arena, "%st%u", is_negated ? "!" : "", block_of(condition->test));
    return arena_format(arena, "%s(%s %s %s)", is_negated ? "!" : "",
                        show_condition(arena, condition->left, condition->negates_left),
                        condition->kind == CONDITION_AND ? "&&" : "||", show_condition(arena, condition->right, false));
}

static const char *show_label(Arena *arena, Label label) {
    return arena_format(arena, "%s%u", label.is_end_of_pass ? "next" : "b", label.block.index);
}

static bool is_jumped_to(const Emitter *emitter, Label label) {
    FOR_EACH (const Line, line, emitter->lines)
        if (line->kind == LINE_GOTO && SAME(line->label.block, label.block) &&
            line->label.is_end_of_pass == label.is_end_of_pass)
            return true;
    return false;
}

// Null for a line that has no text.
static const char *show_line(const Emitter *emitter, const Line *line) {
    Arena *arena = emitter->arena;
    const char *test = line->condition ? show_condition(arena, line->condition, line->is_negated) : "true";
    switch (line->kind) {
    case LINE_NOTHING:
        return NULL;
    case LINE_STATEMENT:
        return arena_format(arena, "s%u;", block_of(line->statement));
    case LINE_RETURN_VALUE:
    case LINE_RETURN:
        return "return;";
    case LINE_BREAK:
        return "break;";
    case LINE_CONTINUE:
        return "continue;";
    case LINE_GOTO:
        return arena_format(arena, "goto %s;", show_label(arena, line->label));
    case LINE_LABEL:
        return is_jumped_to(emitter, line->label) ? arena_format(arena, "%s:", show_label(arena, line->label)) : NULL;
    case LINE_CASE_LABEL:
        return arena_format(arena, "case %u:", (unsigned)line->value);
    case LINE_BLOCK:
        return "{";
    case LINE_IF:
        return arena_format(arena, "if %s {", test);
    case LINE_LOOP:
        return arena_format(arena, "while %s {", test);
    case LINE_SWITCH:
        return arena_format(arena, "switch t%u {", block_of(line->statement));
    case LINE_CASE:
        return arena_format(arena, "case %u: {", (unsigned)line->value);
    case LINE_DEFAULT:
        return "default: {";
    case LINE_ELSE_IF:
        return arena_format(arena, "} else if %s {", test);
    case LINE_ELSE:
        return "} else {";
    case LINE_END:
        return "}";
    }
    UNREACHABLE();
}

// Without the function's own braces.
static const char *outline(Emitter emitter) {
    Buffer out = {.arena = emitter.arena};
    for (uint32_t i = 1; i + 1 < emitter.lines.count; i++) {
        const char *text = show_line(&emitter, &emitter.lines.items[i]);
        if (text)
            buffer_format(&out, "%s%s", out.length != 0 ? " " : "", text);
    }
    return buffer_string(&out);
}

#define OUTLINE(fixture, blocks) outline(structure(fixture, blocks, sizeof(blocks) / sizeof(Block)))

static void a_join_follows_the_branch_that_dominates_it(void **state) {
    const Block diamond[] = {{.to = {2, 3}}, {.to = {4}}, {.to = {4}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, diamond), "s1; if t1 { s2; } else { s3; } s4;");
}

static void an_empty_arm_is_left_out(void **state) {
    const Block blocks[] = {{.to = {2, 3}}, {.to = {4}, .is_empty = true}, {.to = {4}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, blocks), "s1; if !t1 { s3; } s4;");
}

static void an_arm_that_leaves_needs_no_else(void **state) {
    const Block blocks[] = {{.to = {2, 5}}, {.to = {3, 4}}, {.to = {RETURN}}, {.to = {5}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, blocks), "s1; if t1 { s2; if t2 { s3; return; } s4; } s5;");
}

static void tests_in_a_row_become_else_if(void **state) {
    const Block blocks[] = {{.to = {2, 3}}, {.to = {6}}, {.to = {4, 5}, .is_empty = true},
                            {.to = {6}},    {.to = {6}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, blocks), "s1; if t1 { s2; } else if t3 { s4; } else { s5; } s6;");
}

static void branches_that_share_a_target_become_one_condition(void **state) {
    const Block both[] = {{.to = {2, 4}}, {.to = {3, 4}, .is_empty = true}, {.to = {4}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, both), "s1; if (t1 && t2) { s3; } s4;");
    const Block either[] = {{.to = {3, 2}}, {.to = {3, 4}, .is_empty = true}, {.to = {4}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, either), "s1; if (t1 || t2) { s3; } s4;");
    const Block negated[] = {{.to = {4, 2}}, {.to = {3, 4}, .is_empty = true}, {.to = {4}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, negated), "s1; if (!t1 && t2) { s3; } s4;");
}

static void a_statement_between_two_tests_keeps_them_apart(void **state) {
    const Block blocks[] = {{.to = {2, 4}}, {.to = {3, 5}}, {.to = {5}}, {.to = {5}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, blocks), "s1; if t1 { s2; if t2 { s3; } } else { s4; } s5;");
    const Block shared[] = {{.to = {2, 4}}, {.to = {3, 4}}, {.to = {5}}, {.to = {5}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, shared), "s1; if t1 { s2; if t2 { s3; goto b5; } } s4; b5: s5;");
}

static void an_empty_header_gives_the_loop_its_condition(void **state) {
    const Block tested_first[] = {{.to = {2}}, {.to = {3, 4}, .is_empty = true}, {.to = {2}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, tested_first), "s1; while t2 { s3; } s4;");
    const Block tested_later[] = {{.to = {2}}, {.to = {3, 4}}, {.to = {2}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, tested_later), "s1; while true { s2; if !t2 { break; } s3; } s4;");
}

static void leaving_two_loops_takes_a_goto(void **state) {
    const Block blocks[] = {{.to = {2}},
                            {.to = {3, 7}, .is_empty = true},
                            {.to = {4, 6}, .is_empty = true},
                            {.to = {7, 5}},
                            {.to = {3}},
                            {.to = {2}},
                            {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, blocks),
                        "s1; while t2 { while t3 { s4; if t4 { goto b7; } s5; } s6; } b7: s7;");
}

static void cases_with_one_target_share_a_body(void **state) {
    const Block blocks[] = {{.to = {2, 3, 2, 4}}, {.to = {4}}, {.to = {RETURN}}, {.to = {RETURN}}};
    assert_string_equal(OUTLINE(*state, blocks), "s1; switch t1 { case 0: case 2: { s2; break; } "
                                                 "case 1: { s3; return; } default: { break; } } s4;");
}

// 499 branches, each inside the one before it, with a statement after each.
static void deep_branches_are_flattened(void **state) {
    enum { DEPTH = 499, COUNT = 2 * DEPTH + 1 };
    Block blocks[COUNT] = {0};
    for (uint32_t id = 1; id <= COUNT; id++)
        blocks[id - 1] = (Block){.to = {id == COUNT ? RETURN : id + 1, id <= DEPTH ? COUNT + 1 - id : 0}};
    const Emitter emitter = structure(*state, blocks, COUNT);
    int depth = 0, deepest = 0, statements = 0;
    FOR_EACH (const Line, line, emitter.lines) {
        depth += line_opens_block(line->kind) - line_closes_block(line->kind);
        deepest = depth > deepest ? depth : deepest;
        statements += line->kind == LINE_STATEMENT;
    }
    assert_int_equal(depth, 0);
    assert_int_equal(deepest, 43);
    assert_int_equal(statements, COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_join_follows_the_branch_that_dominates_it),
        TEST(an_empty_arm_is_left_out),
        TEST(an_arm_that_leaves_needs_no_else),
        TEST(tests_in_a_row_become_else_if),
        TEST(branches_that_share_a_target_become_one_condition),
        TEST(a_statement_between_two_tests_keeps_them_apart),
        TEST(an_empty_header_gives_the_loop_its_condition),
        TEST(leaving_two_loops_takes_a_goto),
        TEST(cases_with_one_target_share_a_body),
        TEST(deep_branches_are_flattened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
