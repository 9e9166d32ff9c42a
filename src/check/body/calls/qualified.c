// `I.m(x, …)`: the method that the type of `x` has for the interface `I`, whatever others it has of that name (§21.4).
#include "check/body/calls/calls.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"

bool names_interface(const Body *body, AstId id) {
    const AstNode *node = syntax(body, id);
    return node->kind == AST_NAME && !PRESENT(find_local(body, node->member.name.symbol)) &&
           peek_item(body->checker, &body->scope, node->member.name.symbol).kind == ITEM_INTERFACE;
}

// The receiver is marked as an argument would be.
static HirId check_marked_receiver(Body *body, AstId id, const Function *method) {
    const AstNode *written = syntax(body, id);
    const bool is_marked = written->kind == AST_MUT_ARGUMENT;
    const HirId value =
        require_value(body, check_expression(body, is_marked ? written->unary.operand : id, NO_EXPECTATION));
    if (is_error(body, value))
        return value;
    const char *name = text_of(body, method->declaration.name);
    if (method->receiver != AST_RECEIVER_BORROW_MUT)
        return is_marked ? fail(body, DIAG_MUT_MARKER, written->span, "'%s' does not take a 'mut' receiver", name)
                         : read_through(body, value);
    if (is_marked || type_is_thin_reference(body->program, type_of(body, value)))
        return read_through(body, value);
    offer_mutable_loan(body,
                       report(body, DIAG_MUT_MARKER, written->span,
                              "'%s' takes 'borrow mut this', so this argument must be marked 'mut'", name),
                       value, "mut");
    return poison(body, written->span);
}

// The arguments are written, or else are the only ones that `owner` implements the interface with.
static bool find_interface_arguments(Body *body, const AstNode *name, TypeId owner, Bound *bound) {
    Program *program = body->program;
    const GenericList generics = program_interface(program, bound->interface)->generics;
    const AstTypeList written = ast_type_arguments(name);
    const uint32_t wanted = generics.count - 1;
    if (written.count == 0 &&
        (wanted == 0 || type_sole_instantiation(program, owner, bound->interface, &bound->arguments)))
        return true;
    const char *text = text_of(body, name->member.name.symbol);
    if (written.count == 0) {
        const bool has_some = head_has_impl(program, owner, bound->interface) || type_bounds(program, owner).count != 0;
        report(body, has_some ? DIAG_CANNOT_INFER : DIAG_UNMET_BOUND, name->span,
               "'%s' does not implement '%s' in exactly one way", name_of(body, owner), text);
        return false;
    }
    if (written.count != wanted) {
        report(body, DIAG_UNKNOWN_TYPE, name->span, "'%s' takes %u type argument%s, not %u", text, wanted,
               wanted == 1 ? "" : "s", written.count);
        return false;
    }
    TypeId *types = ARENA_ARRAY(body->arena, TypeId, wanted);
    for (uint32_t i = 0; i < wanted; i++) {
        types[i] = resolve_argument_for(body->checker, &body->scope, written.items[i], generics.items[i + 1],
                                        POSITION_ARGUMENT);
        if (shape(body, types[i])->has_error)
            return false;
    }
    bound->arguments = type_list_intern(program, types, wanted);
    return true;
}

// `provider` is the supertrait that declares the method, or the interface itself.
static Bound instantiate_provider(Body *body, Bound provider, TypeId owner, Bound bound) {
    const TypeList given = type_list(body->program, bound.arguments);
    TypeId *all = ARENA_ARRAY(body->arena, TypeId, given.count + 1);
    all[0] = owner;
    for (uint32_t i = 0; i < given.count; i++)
        all[i + 1] = given.items[i];
    const TypeListId arguments = type_list_intern(body->program, all, given.count + 1);
    return (Bound){provider.interface, type_list_substitute(body->program, provider.arguments, arguments)};
}

HirId check_qualified_receiver(Body *body, const AstNode *call, FoundFunction *found) {
    const AstNode *callee = syntax(body, call->call.callee), *base = syntax(body, callee->member.base);
    const AstName name = callee->member.name;
    const Item item = lookup_item(body->checker, &body->scope, base->member.name);
    if (item.kind != ITEM_INTERFACE)
        return poison(body, call->span);
    Bound bound = {.interface = item.interface}, provider = {0};
    const FunctionId id = find_declared_method(body, item.interface, name, &provider);
    const char *interface = text_of(body, base->member.name.symbol), *text = text_of(body, name.symbol);
    if (!PRESENT(id))
        return fail(body, DIAG_UNKNOWN_NAME, name.span, "'%s' declares no method '%s'", interface, text);
    const Function *method = program_function(body->program, id);
    if (method->receiver == AST_NO_RECEIVER)
        return fail(body, DIAG_RECEIVER_MISMATCH, name.span,
                    "'%s' has no 'this' to choose a type by: call it on a type, or through a bound", text);
    if (call->call.arguments.count == 0)
        return fail(body, DIAG_ARGUMENT_COUNT, call->span, "'%s.%s' takes the receiver as its first value", interface,
                    text);
    const HirId receiver = check_marked_receiver(body, call->call.arguments.items[0], method);
    const TypeId owner = type_of(body, receiver);
    if (is_error(body, receiver) || !find_interface_arguments(body, base, owner, &bound) ||
        !require_bound(body->checker, owner, bound, span_of(body, receiver)))
        return poison(body, call->span);
    *found = find_method_of(body, owner, instantiate_provider(body, provider, owner, bound), name.symbol);
    return receiver;
}
