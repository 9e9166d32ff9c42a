// `@cfg` on declarations (§28.4). A condition's name goes into `#if` as it is, so it is a C name or a known target.
#include "check/decl/decl.h"
#include "support/text.h"

static bool check_condition_name(Checker *checker, AstName name) {
    const char *text = spelling(checker, name.symbol);
    const TargetSystem *meant = target_of_macro(text);
    if (target_named(text) && strlen(text) == symbol_length(checker->program->interner, name.symbol))
        return true;
    if (meant)
        diag_help(
            REPORT(checker, DIAG_BAD_C_NAME, name.span, "'%s' means different things to different C compilers", text),
            "write \"" TARGET_PREFIX "%s\"", meant->name);
    else if (text_starts(text, TARGET_PREFIX))
        diag_help(REPORT(checker, DIAG_BAD_C_NAME, name.span, "there is no such target"),
                  "the targets are 'linux', 'android', 'macos', 'ios', 'windows', 'freebsd' and 'unix'");
    else if (strcmp(text, "defined") == 0)
        REPORT(checker, DIAG_BAD_C_NAME, name.span, "no macro can be called 'defined'");
    else
        return check_c_name(checker, name, false);
    return false;
}

BuildCondition read_condition(Checker *checker, Symbol written, Span span) {
    Interner *interner = checker->program->interner;
    const char *text = spelling(checker, written);
    const bool is_negated = text[0] == '!';
    const Symbol name = is_negated ? intern(interner, text + 1, symbol_length(interner, written) - 1) : written;
    checker->program->has_conditions = true;
    return check_condition_name(checker, (AstName){name, span}) ? (BuildCondition){name, is_negated}
                                                                : (BuildCondition){0};
}

BuildCondition declare_condition(Checker *checker, const Attributes *attributes) {
    const AstAttribute *cfg = attributes->of[ATTRIBUTE_CFG];
    const BuildCondition block = checker->declarations->block_condition;
    if (cfg && PRESENT(block.name))
        REPORT(checker, DIAG_BAD_ATTRIBUTE, cfg->span, "the 'extern' block has a '@cfg' already");
    else if (cfg)
        return read_condition(checker, cfg->arguments.items[0].text, cfg->arguments.items[0].span);
    return block;
}

void configure_function(Checker *checker, Function *function, const Attributes *attributes) {
    if (attributes->of[ATTRIBUTE_CFG] && function->kind == FUNCTION_DEFINED &&
        is_spelled(checker, function->declaration.name, "main"))
        REPORT(checker, DIAG_BAD_ATTRIBUTE, attributes->of[ATTRIBUTE_CFG]->span,
               "every build has 'main', so it has no '@cfg'");
    else
        function->c.condition = declare_condition(checker, attributes);
    if (function->c.entry != C_ENTRY_EXPORT)
        function->condition = function->c.condition;
}

void configure_static(Checker *checker, Static *record, const Attributes *attributes) {
    record->condition = declare_condition(checker, attributes);
    if (PRESENT(record->condition.name) && record->kind == STATIC_IMPORTED && record->is_mutable)
        REPORT(checker, DIAG_BAD_ATTRIBUTE, record->declaration.span,
               "a static of C's that only some builds have is read-only, so it cannot be 'static mut'");
}

void configure_block(Checker *checker, const AstItem *block, const Attributes *attributes) {
    const BuildCondition condition = checker->declarations->block_condition = declare_condition(checker, attributes);
    if (!PRESENT(condition.name))
        return;
    FOR_EACH (const AstItemId, id, block->container.members) {
        const AstItem *member = ast_item(checker->ast, *id);
        if (member->kind != AST_ITEM_FUNCTION && member->kind != AST_ITEM_STATIC)
            REPORT(checker, DIAG_BAD_ATTRIBUTE, member->name.span,
                   "an 'extern' block with '@cfg' declares only functions and statics");
    }
}

void assume_condition(const Checker *checker, Scope *scope, BuildCondition condition) {
    if (!PRESENT(condition.name))
        return;
    const Assumption assumption = {condition, scope->assumed};
    scope->assumed = arena_copy(checker->program->arena, &assumption, 1, sizeof assumption);
}
