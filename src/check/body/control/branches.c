// Conditions, `if`, `match`, `is` and `let` with a pattern (§15.2 to §15.5).
#include "check/body/calls/calls.h"
#include "check/body/control/control.h"
#include "check/body/library/library.h"
#include "check/body/values/values.h"

static void warn_if_irrefutable(Body *body, HirPatternId pattern, const char *consequence) {
    if (!hir_pattern_is_irrefutable(body->hir, pattern))
        return;
    Diagnostic *diagnostic = report(body, DIAG_IRREFUTABLE_TEST, hir_pattern(body->hir, pattern)->span,
                                    "this pattern matches every value, so %s", consequence);
    diag_help(diagnostic, "bind the value with a plain 'let'");
}

static void limit_ways(Body *body, HirPatternId pattern, HirId guard) {
    if (hir_pattern_ways(body->hir, pattern, node_at(body, guard)->has_effects) > HIR_MOST_PATTERN_WAYS)
        fail(body, DIAG_LIMIT, hir_pattern(body->hir, pattern)->span,
             "the alternatives of this pattern combine in more than %d ways", HIR_MOST_PATTERN_WAYS);
}

static HirId check_is(Body *body, const AstNode *node, bool may_bind) {
    keep_result(body, node->is.operand);
    const Scrutinee scrutinee = check_scrutinee(body, node->is.operand);
    const uint32_t before = open_scope(body);
    bool is_valid = true;
    const HirPatternId pattern = check_pattern(body, node->is.pattern, &scrutinee, &is_valid);
    if (!is_valid)
        return poison(body, node->span);
    if (!may_bind && open_scope(body) != before) {
        const HirLocal *first = hir_local(body->hir, body->visible.items[before]);
        Diagnostic *diagnostic =
            report(body, DIAG_MISPLACED_BINDING, first->span,
                   "'%s' cannot be bound here, where the test is not known to hold", text_of(body, first->name));
        diag_help(diagnostic,
                  "bind in the condition of an 'if' or a 'while', or on the left of '&&'; otherwise write '_'");
        return poison(body, node->span);
    }
    limit_ways(body, pattern, (HirId){0});
    warn_if_irrefutable(body, pattern, "the test is always true");
    return NODE(body, HIR_IS, TY(BOOL), node->span, .test = {.scrutinee = scrutinee.place, .pattern = pattern});
}

// One operand of a chain of `&&`. It may bind names if something that follows runs only when it holds.
static HirId check_conjunct(Body *body, AstId id, bool may_bind) {
    const AstNode *node = without_parentheses(body, id);
    if (node->kind == AST_IS && body->function)
        return check_is(body, node, may_bind);
    if (node->kind != AST_AND)
        return check_value(body, id, TY(BOOL));
    const HirId left = check_conjunct(body, node->binary.left, true);
    const HirId right = check_conjunct(body, node->binary.right, may_bind);
    return NODE(body, HIR_AND, TY(BOOL), node->span, .binary = {.left = left, .right = right});
}

HirId check_condition(Body *body, AstId id) {
    return check_conjunct(body, id, true);
}

HirId check_logical(Body *body, AstId id) {
    const AstNode *node = syntax(body, id);
    if (node->kind == AST_OR) {
        const HirId left = check_value(body, node->binary.left, TY(BOOL));
        const HirId right = check_value(body, node->binary.right, TY(BOOL));
        return NODE(body, HIR_OR, TY(BOOL), node->span, .binary = {.left = left, .right = right});
    }
    const uint32_t scope = open_scope(body);
    const uint32_t errors_before = body->checker->diagnostics->error_count;
    const HirId test = check_conjunct(body, id, false);
    // Names that were bound where they may not be stay in scope, so that their uses add nothing to that error.
    if (body->checker->diagnostics->error_count == errors_before)
        close_scope(body, scope);
    return test;
}

// A branch's value leaves it as a value: a place is read, and with an exact expectation it is converted there.
HirId check_branch_value(Body *body, AstId id, Expectation expected) {
    return expected.is_exact ? check_value(body, id, expected.type)
                             : as_value(body, check_expression(body, id, expected));
}

HirId check_branch(Body *body, AstId id, Expectation expected) {
    const AstNode *node = syntax(body, id);
    if (node->kind != AST_BLOCK)
        return check_branch_value(body, id, expected);
    const HirId block = check_block(body, id, expected);
    if (PRESENT(node->block.value) || is_valueless(body, block))
        return block;
    Diagnostic *diagnostic = report(body, DIAG_BRANCH_WITHOUT_VALUE, node->span, "this branch can end without a value");
    diag_help(diagnostic,
              "end it with an expression that has no ';', or leave it with 'return', 'break' or 'continue'");
    return poison(body, node->span);
}

// The branches of one `if` or `match`. Without an exact expectation, the first to have a type sets it for the rest.
typedef struct {
    bool is_statement;
    Expectation expected;
    TypeId type; // `never` until a branch can complete.
    bool has_error;
} Branches;

static Branches start_branches(bool is_statement, Expectation expected) {
    return (Branches){.is_statement = is_statement, .expected = expected, .type = TY(NEVER)};
}

static Dependence turn_of(const Body *body, const Branches *branches, AstId branch) {
    return branches->is_statement || branches->expected.is_exact ? OWN_TYPE : dependence_of(body, branch);
}

static HirId add_branch(Body *body, Branches *branches, AstId id) {
    const HirId branch =
        branches->is_statement ? check_statement(body, id) : check_branch(body, id, branches->expected);
    branches->has_error |= is_error(body, branch);
    if (!diverges(body, branch)) {
        branches->type = type_of(body, branch);
        branches->expected = exactly(branches->type);
    }
    return branch;
}

static TypeId type_of_branches(const Branches *branches) {
    return branches->has_error ? TY(ERROR) : branches->type;
}

HirId check_if(Body *body, const AstNode *node, bool is_statement, Expectation expected) {
    Branches branches = start_branches(is_statement, expected);
    const AstId otherwise = node->branch.otherwise;
    HirNode result = {.kind = HIR_IF, .span = node->span};
    const Dependence first = turn_of(body, &branches, node->branch.then);
    if (first != OWN_TYPE && turn_of(body, &branches, otherwise) < first)
        result.branch.otherwise = add_branch(body, &branches, otherwise);

    const uint32_t scope = open_scope(body);
    result.branch.condition = check_condition(body, node->branch.condition);
    result.branch.then = add_branch(body, &branches, node->branch.then);
    close_scope(body, scope);

    if (!PRESENT(otherwise))
        branches = (Branches){.type = TY(VOID)};
    else if (!PRESENT(result.branch.otherwise))
        result.branch.otherwise = add_branch(body, &branches, otherwise);
    result.type = type_of_branches(&branches);
    return add_node(body, &result);
}

static HirArm check_arm(Body *body, const AstArm *arm, const Scrutinee *scrutinee, Branches *branches, bool *is_valid) {
    const uint32_t scope = open_scope(body);
    HirArm checked = {.pattern = check_pattern(body, arm->pattern, scrutinee, is_valid)};
    if (PRESENT(arm->guard))
        checked.guard = check_value(body, arm->guard, TY(BOOL));
    limit_ways(body, checked.pattern, checked.guard);
    checked.body = add_branch(body, branches, arm->body);
    close_scope(body, scope);
    return checked;
}

static bool is_whole_variant(const char *pattern) {
    const char *payloads = pattern + strcspn(pattern, "(");
    return strcmp(pattern, "_") != 0 && !strstr(pattern, "…") && payloads[strspn(payloads, "(_, )")] == '\0';
}

// An arm that panics, before the closing brace: on a line of its own if that brace has one.
static void offer_arm(Body *body, Gap gap, const AstNode *match, bool is_statement) {
    const SourceMap *sources = body->program->sources;
    const uint32_t brace = match->span.end - 1;
    if (source_is_synthesised(brace))
        return;
    const Location place = source_locate(sources, brace);
    const SourceFile *file = source_file(sources, place.file);
    const uint32_t line_start = source_line(sources, place).start;
    const char *line = file->text + (line_start - file->base);
    const int margin = (int)strspn(line, " \t");
    const char *arm =
        arena_format(body->arena, is_statement ? "%s => { %s; }" : "%s => %s,", gap.pattern, "panic(\"not handled\")");
    diag_fix(gap.diagnostic, REPAIR_GUESS, "add an arm that panics", (Span){brace, brace},
             line_start + (uint32_t)margin == brace
                 ? arena_format(body->arena, "    %s%s%.*s", arm, line[-2] == '\r' ? "\r\n" : "\n", margin, line)
                 : arena_format(body->arena, "%s ", arm));
    if (match->match.arms.count == 0)
        return;
    const AstNode *last = syntax(body, VEC_LAST(&match->match.arms).body);
    const char *after = file->text + (last->span.end - file->base);
    if (last->kind == AST_BLOCK || after[strspn(after, " \t\r\n")] == ',')
        return;
    DiagEdit *edit = VEC_LAST(&gap.diagnostic->fixes).edits.items;
    if (last->span.end == brace)
        edit->replacement = arena_format(gap.diagnostic->arena, ", %s", edit->replacement);
    else
        diag_edit(gap.diagnostic, (Span){last->span.end, last->span.end}, ",");
}

static bool is_string_pattern(const Body *body, AstPatternId id) {
    const AstPattern *pattern = ast_pattern(body->ast, id);
    if (pattern->kind == AST_PATTERN_OR)
        return is_string_pattern(body, pattern->list.items[0]);
    if (pattern->kind == AST_PATTERN_NAME)
        return PRESENT(pattern->name.inner) && is_string_pattern(body, pattern->name.inner);
    return pattern->kind == AST_PATTERN_LITERAL && syntax(body, pattern->literal)->kind == AST_STRING;
}

// A `match` with a string among its arms tests, and binds, the bytes of a `ByteStringView` (§22.5).
static Scrutinee as_matched_bytes(Body *body, Scrutinee scrutinee, const AstNode *match) {
    if (!is_byte_view(body, scrutinee.type))
        return scrutinee;
    FOR_EACH (const AstArm, arm, match->match.arms) {
        if (!is_string_pattern(body, arm->pattern))
            continue;
        const HirId bytes = bytes_of_view(body, scrutinee.place);
        return (Scrutinee){bytes, type_of(body, bytes), ACCESS_SHARED};
    }
    return scrutinee;
}

HirId check_match(Body *body, const AstNode *node, bool is_statement, Expectation expected) {
    keep_result(body, node->match.scrutinee);
    const Scrutinee scrutinee = as_matched_bytes(body, check_scrutinee(body, node->match.scrutinee), node);
    Branches branches = start_branches(is_statement, expected);
    HirArmList arms;
    LIST_ALLOC(body->arena, &arms, node->match.arms.count);
    bool is_valid = !shape(body, scrutinee.type)->has_error;
    for (Dependence turn = OWN_TYPE; turn <= NEEDS_CONTEXT; turn++)
        for (uint32_t i = 0; i < arms.count; i++)
            if (!PRESENT(arms.items[i].body) && turn_of(body, &branches, node->match.arms.items[i].body) <= turn)
                arms.items[i] = check_arm(body, &node->match.arms.items[i], &scrutinee, &branches, &is_valid);
    if (!is_valid)
        return poison(body, node->span);
    const Span head = {node->span.start, syntax(body, node->match.scrutinee)->span.end + 1};
    const Gap gap = check_coverage(body->checker, body->hir, scrutinee.type, arms, head);
    if (gap.diagnostic && type_is_enum(body->program, scrutinee.type) && is_whole_variant(gap.pattern))
        offer_arm(body, gap, node, is_statement);
    return NODE(body, HIR_MATCH, type_of_branches(&branches), node->span, .match = {scrutinee.place, arms});
}

HirId check_let_pattern(Body *body, const AstNode *node) {
    if (PRESENT(node->let_pattern.otherwise))
        keep_result(body, node->let_pattern.value);
    const Scrutinee scrutinee = check_scrutinee(body, node->let_pattern.value);
    HirId otherwise = {0};
    if (PRESENT(node->let_pattern.otherwise)) {
        otherwise = check_block(body, node->let_pattern.otherwise, NO_EXPECTATION);
        if (!is_valueless(body, otherwise)) {
            Diagnostic *diagnostic = report(body, DIAG_REACHABLE_END, span_of(body, otherwise),
                                            "the block of 'let … else' can end, and then nothing is bound");
            diag_help(diagnostic, "leave it with 'return', 'break', 'continue' or a call that never returns");
        }
    }
    bool is_valid = true;
    const HirPatternId pattern = check_pattern(body, node->let_pattern.pattern, &scrutinee, &is_valid);
    limit_ways(body, pattern, (HirId){0});
    if (is_valid && PRESENT(otherwise)) {
        warn_if_irrefutable(body, pattern, "the 'else' block never runs");
    } else if (is_valid && !hir_pattern_is_irrefutable(body->hir, pattern)) {
        Diagnostic *diagnostic =
            report(body, DIAG_NOT_EXHAUSTIVE, hir_pattern(body->hir, pattern)->span, "this pattern can fail to match");
        diag_help(diagnostic, "add 'else { … }', or test with 'is'");
    }
    return NODE(body, HIR_LET_PATTERN, TY(VOID), node->span,
                .test = {.scrutinee = scrutinee.place, .pattern = pattern, otherwise});
}
