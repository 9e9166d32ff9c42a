// What a bare name means in an expression (§2): a local, else an item, else one of the few built-in functions.
#include "check/body/closures/closures.h"
#include "check/body/constants/constants.h"
#include "check/body/values/values.h"

static const char *const BUILTIN_FUNCTIONS[] = {"Some",   "Ok",          "Err",          "truncate",
                                                "assert", "debugAssert", "callerAddress"};

bool names_builtin(const Body *body, const AstNode *callee, const char *name) {
    if (callee->kind != AST_NAME)
        return false;
    const Symbol symbol = callee->member.name.symbol;
    return is_named(body, symbol, name) && !PRESENT(find_local(body, symbol)) &&
           peek_item(body->checker, &body->scope, symbol).kind == ITEM_NONE;
}

HirId use_constant(Body *body, ConstantId id, Span span) {
    const Constant *constant = check_constant(body->checker, id, span);
    const Value *value = constant->value;
    body->program->constants.items[id.index]->is_used = true;
    if (!value)
        return poison(body, span);
    if (value->kind == VALUE_INT)
        return add_integer(body, constant->type, value->integer, span);
    if (value->kind == VALUE_TEXT)
        return NODE(body, HIR_TEXT, constant->type, span, .text = value->text);
    return NODE(body, HIR_CONSTANT, constant->type, span, .constant = id);
}

static bool is_field_of_this(const Body *body, Symbol name) {
    uint32_t index = 0;
    const TypeId self = body->scope.self;
    return PRESENT(find_this(body)) && PRESENT(self) && type_is_struct(body->program, self) &&
           adt_find(body->program, shape(body, self)->adt, name, &index);
}

// C's enumerators stand alone; a variant needs its enum's name.
static bool suggest_variant(const Body *body, Diagnostic *diagnostic, Symbol name) {
    const Program *program = body->program;
    for (AdtId id = {1}; id.index < program->adts.count; id.index++) {
        const Adt *adt = program_adt(program, id);
        uint32_t index = 0;
        if (adt->kind == ADT_ENUM && !program_package(program, &adt->declaration)->is_standard &&
            adt_find(program, id, name, &index)) {
            diag_help(diagnostic, "the variant is '%s.%s'", text_of(body, adt->declaration.name), text_of(body, name));
            return true;
        }
    }
    return false;
}

HirId fail_unknown_name(Body *body, AstName name) {
    const char *text = text_of(body, name.symbol);
    Diagnostic *diagnostic = report(body, DIAG_UNKNOWN_NAME, name.span, "cannot find '%s' in this scope", text);
    if (is_field_of_this(body, name.symbol)) {
        diag_help(diagnostic, "the field is 'this.%s'", text);
        diag_fix(diagnostic, REPAIR_GUESS, "name the field", (Span){name.span.start, name.span.start}, "this.");
    } else if (!suggest_import(body->checker, &body->scope, diagnostic, name.symbol) &&
               !suggest_for_known_name(diagnostic, text) && wants_suggestions(body) &&
               !suggest_variant(body, diagnostic, name.symbol)) {
        Suggester suggester = {.wanted = text};
        FOR_EACH (const HirLocalId, local, body->visible)
            suggest_offer(&suggester, text_of(body, hir_local(body->hir, *local)->name));
        suggest_items(body->checker, &body->scope, SUGGEST_ALL, &suggester);
        for (size_t i = 0; i < COUNT_OF(BUILTIN_FUNCTIONS); i++)
            suggest_offer(&suggester, BUILTIN_FUNCTIONS[i]);
        suggest_attach(&suggester, diagnostic, name.span);
    }
    return poison(body, name.span);
}

static HirId use_local(Body *body, HirLocalId local, const AstNode *name) {
    const char *text = text_of(body, name->member.name.symbol);
    if (!body->function)
        return fail(body, DIAG_LENGTH_NOT_CONSTANT, name->span,
                    "an array's length must be constant, and '%s' is known only at run time", text);
    if (name->member.type_arguments)
        return fail(body, DIAG_NOT_CALLABLE, name->span, "'%s' is a local, and takes no type arguments", text);
    return add_local_use(body, local, name->span);
}

HirId check_name(Body *body, const AstNode *node, Expectation expected) {
    const AstName name = node->member.name;
    const HirLocalId local = find_local(body, name.symbol);
    if (PRESENT(local))
        return use_local(body, local, node);
    const Item item = lookup_item(body->checker, &body->scope, name);
    const char *text = text_of(body, name.symbol);
    switch (item.kind) {
    case ITEM_NONE:
        for (size_t i = 0; i < COUNT_OF(BUILTIN_FUNCTIONS); i++)
            if (is_named(body, name.symbol, BUILTIN_FUNCTIONS[i]))
                return fail(body, DIAG_NOT_CALLABLE, node->span, "'%s' is built in, and can only be called", text);
        return fail_unknown_name(body, name);
    case ITEM_ERROR:
        return poison(body, node->span);
    case ITEM_CONSTANT:
    case ITEM_CONST_PARAMETER:
        if (node->member.type_arguments)
            return fail(body, DIAG_NOT_CALLABLE, node->span, "'%s' is a constant, and takes no type arguments", text);
        return item.kind == ITEM_CONSTANT ? use_constant(body, item.constant, node->span)
                                          : use_const_parameter(body, item.type, node->span);
    case ITEM_STATIC:
        return use_static(body, item.static_id, node);
    case ITEM_FUNCTION: {
        const Function *function = program_function(body->program, item.function);
        const FoundFunction found = {item.function, start_inference(body, function->generics, function)};
        return check_function_name(body, found, node, expected);
    }
    case ITEM_ADT:
    case ITEM_INTERFACE:
    case ITEM_TYPE:
    case ITEM_SLICE:
    case ITEM_SLICE_MUT:
        return fail(body, DIAG_NOT_CALLABLE, node->span, "'%s' is %s, not a value", text,
                    item.kind == ITEM_INTERFACE ? "an interface" : "a type");
    }
    UNREACHABLE();
}

void warn_of_hidden_dependency(Body *body, const AstNode *member) {
    if (!PRESENT(ast_qualified(body->ast, member)))
        return;
    const Symbol qualified = syntax(body, ast_qualified(body->ast, member))->member.name.symbol;
    if (names_public_item(body->checker, &body->scope, qualified))
        diag_help(report(body, DIAG_HIDDEN_DEPENDENCY, member->span,
                         "'%s' is a member of the local here, and not the dependency's item", text_of(body, qualified)),
                  "give the local another name");
}

HirId check_this(Body *body, Span span) {
    const HirLocalId local = find_this(body);
    if (PRESENT(local))
        return add_local_use(body, local, span);
    return fail(body, DIAG_MISPLACED_THIS, span, "'this' exists only in a method, whose first parameter it is");
}

static bool is_type_item(ItemKind kind) {
    return kind == ITEM_ADT || kind == ITEM_TYPE || kind == ITEM_SLICE || kind == ITEM_SLICE_MUT;
}

TypeName resolve_type_name(Body *body, AstName name, AstTypeList arguments, Span span) {
    const Item item = lookup_item(body->checker, &body->scope, name);
    if (item.kind == ITEM_ERROR)
        return (TypeName){.type = TY(ERROR)};
    if (!is_type_item(item.kind)) {
        const char *text = text_of(body, name.symbol);
        const DiagCode code = is_named(body, name.symbol, "Self") ? DIAG_UNKNOWN_NAME : DIAG_UNKNOWN_TYPE;
        Diagnostic *diagnostic = report(body, code, name.span, "cannot find a type '%s' in this scope", text);
        if (wants_suggestions(body) && !suggest_import(body->checker, &body->scope, diagnostic, name.symbol)) {
            Suggester suggester = {.wanted = text};
            suggest_items(body->checker, &body->scope, SUGGEST_TYPES, &suggester);
            suggest_attach(&suggester, diagnostic, name.span);
        }
        return (TypeName){.type = TY(ERROR)};
    }
    if (arguments.count != 0)
        return (TypeName){.type = resolve_type_application(body->checker, &body->scope, item, name, arguments, span)};
    if (item.kind == ITEM_TYPE)
        return (TypeName){.type = item.type};
    if (item.kind != ITEM_ADT)
        return (TypeName){type_slice(body->program, TY(U8), item.kind == ITEM_SLICE_MUT), true};
    const Adt *adt = program_adt(body->program, item.adt);
    return (TypeName){adt->type, adt->generics.count != 0};
}

TypeName resolve_type_path(Body *body, AstNameList path, AstTypeList arguments, Span span) {
    if (path.count == 1)
        return resolve_type_name(body, path.items[0], arguments, span);
    report_unknown_package(body->checker, &body->scope, path.items[0]);
    return (TypeName){.type = TY(ERROR)};
}

// `P.Name`, for a type parameter.
static TypeName associated_type_named_by(Body *body, const AstNode *member) {
    const AstNode *base = syntax(body, member->member.base);
    const bool is_bare =
        base->kind == AST_NAME && !base->member.type_arguments && !PRESENT(find_local(body, base->member.name.symbol));
    const Item item = is_bare ? peek_item(body->checker, &body->scope, base->member.name.symbol) : (Item){0};
    if (item.kind != ITEM_TYPE || !has_associated_type(body->checker, item.type, member->member.name.symbol))
        return (TypeName){0};
    return (TypeName){.type = resolve_projection(body->checker, item.type, member->member.name)};
}

TypeName type_named_by(Body *body, AstId id) {
    const AstNode *node = syntax(body, id);
    if (node->kind == AST_MEMBER && body->program->has_associated_types)
        return associated_type_named_by(body, node);
    if (node->kind != AST_NAME || PRESENT(find_local(body, node->member.name.symbol)) ||
        !is_type_item(peek_item(body->checker, &body->scope, node->member.name.symbol).kind))
        return (TypeName){0};
    return resolve_type_name(body, node->member.name, ast_type_arguments(node), node->span);
}
