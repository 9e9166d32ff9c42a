// Const parameters (§20.5), and interface constants read through a type parameter (§21.1). Generic code reads each by a
// call of an intrinsic, which its instances replace with the value.
#include "check/body/calls/calls.h"
#include "check/body/constants/constants.h"
#include "check/body/places/places.h"
#include "check/body/values/values.h"
#include "types/integer.h"

#include <inttypes.h>

static TypeId value_type_of(const Program *program, TypeId parameter) {
    return program_generic(program, type_get(program, parameter)->generic)->value_type;
}

HirId use_const_parameter(Body *body, TypeId parameter, Span span) {
    Program *program = body->program;
    if (!body->function)
        return fail(body, DIAG_LENGTH_NOT_CONSTANT, span,
                    "'%s' is a const parameter: it can be a length or an argument by itself, but no part of a constant "
                    "expression",
                    name_of(body, parameter));
    const TypeId arguments[] = {parameter, value_type_of(program, parameter)};
    return add_call(body, program->lang.valueOf, type_list_intern(program, arguments, 2), (HirList){0}, span);
}

bool reads_const_parameter(const Body *body, HirId value) {
    const HirNode *node = node_at(body, value);
    return node->kind == HIR_CALL && SAME(node->call.callee.function, body->program->lang.valueOf);
}

// An array or a struct is a place in static data, so that it is not copied to be indexed.
static HirId read_constant(Body *body, ConstantId id, TypeListId arguments, Span span) {
    Program *program = body->program;
    const TypeId type = type_substitute(program, check_constant(body->checker, id, span)->type, arguments);
    const bool is_place = shape(body, type)->kind == TYPE_ARRAY ||
                          (type_is_struct(program, type) && !type_is_constant_text(program, type));
    const TypeId parts[] = {is_place ? type_reference(program, type, false) : type,
                            type_function(program, FORM_PLAIN, EFFECTS_UNKNOWN, arguments, TY(VOID))};
    const HirId read = add_call(body, program->lang.interfaceConstant, type_list_intern(program, parts, 2),
                                list_of(body, add_integer(body, TY(U32), id.index, span)), span);
    return is_place ? deref(body, read) : read;
}

HirId use_interface_constant(Body *body, TypeId owner, AstName name, Span span) {
    Program *program = body->program;
    const Bounds bounds = type_bounds(program, owner);
    const Bound *provider = NULL;
    ConstantId found = {0};
    FOR_EACH (const Bound, bound, bounds)
        FOR_EACH (const ConstantId, id, program_interface(program, bound->interface)->constants) {
            if (!SAME(program_constant(program, *id)->declaration.name, name.symbol))
                continue;
            if (provider)
                return fail(body, DIAG_BAD_IMPL, name.span, "'%s' is ambiguous: several bounds give it to '%s'",
                            text_of(body, name.symbol), name_of(body, owner));
            provider = bound;
            found = *id;
        }
    if (!provider)
        return (HirId){0};
    if (!body->function)
        return fail(body, DIAG_LENGTH_NOT_CONSTANT, span,
                    "'%s.%s' is known only in an instance, so it is not a constant", name_of(body, owner),
                    text_of(body, name.symbol));
    return read_constant(body, found, arguments_with_self(program, owner, *provider), span);
}

// Arguments.

static TypeId failed(HirId reported) {
    INVARIANT(PRESENT(reported));
    return TY(ERROR);
}

static TypeId pass_parameter(Body *body, TypeId parameter, TypeId type, Span span) {
    const TypeId have = value_type_of(body->program, parameter);
    return SAME(have, type) ? parameter
                            : failed(fail(body, DIAG_TYPE_MISMATCH, span, "expected '%s', found '%s'",
                                          name_of(body, type), name_of(body, have)));
}

static TypeId value_of_node(Body *body, HirId value, TypeId type) {
    const HirNode node = *node_at(body, coerce(body, value, type));
    if (body->is_poisoned)
        return TY(ERROR);
    if (node.kind == HIR_VARIANT)
        return type_value(body->program, type, node.variant.index);
    const Value *known = evaluate(body, value);
    return known ? type_value(body->program, type, known->integer) : TY(ERROR);
}

static TypeId fail_type(Body *body, Span span, TypeId type) {
    return failed(fail(body, DIAG_WRONG_ARGUMENT_KIND, span, "this is a type, and a constant '%s' belongs here",
                       name_of(body, type)));
}

// `Owner.NAME`
static TypeId check_member_argument(Body *body, const AstType *written, TypeId type) {
    const AstName *path = written->named.path.items;
    const TypeName owner = resolve_type_name(body, path[0], (AstTypeList){0}, path[0].span);
    const AstNode member = {.kind = AST_MEMBER, .span = written->span, .member.name = path[1]};
    return value_of_node(body, check_type_member(body, owner, &member, exactly(type)), type);
}

static TypeId check_name_argument(Body *body, AstName name, TypeId type) {
    if (PRESENT(find_local(body, name.symbol))) {
        diag_help(report(body, DIAG_LENGTH_NOT_CONSTANT, name.span,
                         "'%s' is known only at run time, so it cannot be a generic argument",
                         text_of(body, name.symbol)),
                  "choose among the instances, as in 'if (flag) f<true>() else f<false>()'");
        return TY(ERROR);
    }
    const Item item = peek_item(body->checker, &body->scope, name.symbol);
    if (item.kind == ITEM_CONST_PARAMETER)
        return pass_parameter(body, item.type, type, name.span);
    if (item.kind == ITEM_TYPE || item.kind == ITEM_ADT || item.kind == ITEM_SLICE || item.kind == ITEM_SLICE_MUT)
        return fail_type(body, name.span, type);
    const AstNode node = {.kind = AST_NAME, .span = name.span, .member.name = name};
    return value_of_node(body, check_name(body, &node, exactly(type)), type);
}

static TypeId check_expression_argument(Body *body, AstId id, TypeId type) {
    const AstNode *node = without_parentheses(body, id);
    if (node->kind == AST_NAME && !node->member.type_arguments)
        return check_name_argument(body, node->member.name, type);
    if (node->kind == AST_INT && !PRESENT(node->integer.suffix) && shape(body, type)->kind == TYPE_INT &&
        node->integer.value > integer_max(shape(body, type)))
        return failed(fail(body, DIAG_NOT_CONSTANT, node->span, "%" PRIu64 " does not fit in '%s'", node->integer.value,
                           name_of(body, type)));
    return value_of_node(body, check_expression(body, id, exactly(type)), type);
}

static TypeId check_argument(Body *body, const AstType *written, TypeId type) {
    if (written->kind == AST_TYPE_VALUE)
        return check_expression_argument(body, written->value, type);
    if (written->kind != AST_TYPE_NAMED || written->named.arguments.count != 0 || written->named.path.count > 2)
        return fail_type(body, written->span, type);
    return written->named.path.count == 1 ? check_name_argument(body, written->named.path.items[0], type)
                                          : check_member_argument(body, written, type);
}

TypeId check_const_argument(Checker *checker, const Scope *scope, AstTypeId written, TypeId type) {
    if (SAME(type, TY(ERROR)))
        return type;
    Arena arena = {0};
    Body body;
    body_init(&body, checker, scope, (FunctionId){0}, &arena);
    const TypeId argument = check_argument(&body, ast_type(checker->ast, written), type);
    arena_free(&arena);
    return argument;
}

static TypeId check_length_expression(Checker *checker, const Scope *scope, AstId length) {
    Arena arena = {0};
    Body body;
    body_init(&body, checker, scope, (FunctionId){0}, &arena);
    const AstNode *node = without_parentheses(&body, length);
    const bool is_item = node->kind == AST_NAME && !PRESENT(find_local(&body, node->member.name.symbol));
    const Item item = is_item ? peek_item(checker, scope, node->member.name.symbol) : (Item){0};
    const TypeId result = item.kind == ITEM_CONST_PARAMETER
                              ? pass_parameter(&body, item.type, TY(USIZE), node->span)
                              : value_of_node(&body, check_value(&body, length, TY(USIZE)), TY(USIZE));
    arena_free(&arena);
    return result;
}

TypeId check_array_length(Checker *checker, const Scope *scope, AstId length) {
    const AstNode *node = ast_node(checker->ast, length);
    const bool has_other_suffix = node->kind == AST_INT && PRESENT(node->integer.suffix) &&
                                  !symbol_is(checker->program->interner, node->integer.suffix, "usize");
    if (has_other_suffix || node->kind == AST_FLOAT || node->kind == AST_STRING || node->kind == AST_BOOL) {
        diag_report(checker->diagnostics, DIAG_BAD_ARRAY, node->span,
                    "an array's length is a 'usize', and this is not");
        return TY(ERROR);
    }
    const TypeId result = node->kind == AST_INT ? type_value(checker->program, TY(USIZE), node->integer.value)
                                                : check_length_expression(checker, scope, length);
    const Type *value = type_get(checker->program, result);
    const Target target = checker->program->target;
    if (value->kind != TYPE_VALUE || (value->length >= 1 && value->length <= target_max_length(target)))
        return result;
    diag_report(checker->diagnostics, DIAG_BAD_ARRAY, node->span,
                "an array has from 1 to 2^%d - 1 elements, not %" PRIu64, target.length_bits, value->length);
    return TY(ERROR);
}
