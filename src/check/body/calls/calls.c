// Calls of functions, static functions and methods (§8, §12, §20.2).
#include "check/body/calls/calls.h"
#include "check/body/closures/closures.h"
#include "check/body/constants/constants.h"
#include "check/body/interop/interop.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/tasks/tasks.h"
#include "check/body/values/values.h"

typedef struct {
    FoundFunction found;
    HirId receiver; // Absent in a call without one.
    AstName name;
    AstTypeList type_arguments;
    AstList arguments;
    HirId first_argument; // If it is checked already.
    Span span;
    Expectation expected;
} Call;

static HirId abandon(Body *body, AstList arguments, Span span) {
    check_for_errors(body, arguments);
    return poison(body, span);
}

HirId fail_argument_count(Body *body, const char *what, uint32_t wanted, AstList arguments, Span span) {
    report(body, DIAG_ARGUMENT_COUNT, span, "'%s' takes %u value%s, but %u %s given", what, wanted,
           wanted == 1 ? "" : "s", arguments.count, arguments.count == 1 ? "was" : "were");
    return abandon(body, arguments, span);
}

HirId add_call(Body *body, FunctionId function, TypeListId type_arguments, HirList arguments, Span span) {
    Program *program = body->program;
    const TypeId result = type_substitute(program, program_function(program, function)->result, type_arguments);
    // The bytes of a constant text are constant (§10).
    if (SAME(function, program->lang.bytes) && node_at(body, arguments.items[0])->kind == HIR_TEXT)
        return NODE(body, HIR_TEXT, result, span, .text = node_at(body, arguments.items[0])->text);
    return NODE(body, HIR_CALL, result, span, .call = {{function, type_arguments}, arguments});
}

// A library function may be given just its first type arguments.
static bool bind_written_arguments(Body *body, Call *call, const Function *function) {
    const uint32_t given = call->type_arguments.count;
    const uint32_t wanted = function->generics.count - function->inherited_generic_count;
    const LangItems *lang = &body->program->lang;
    if (given != 1 &&
        (SAME(call->found.function, lang->checkedTruncate) || SAME(call->found.function, lang->saturatingTruncate))) {
        fail_conversion_target(body, call->name);
        return false;
    }
    if (given > wanted ||
        (given != 0 && given < wanted && !program_package(body->program, &function->declaration)->is_standard)) {
        report(body, DIAG_ARGUMENT_COUNT, call->name.span, "'%s' takes %u type argument%s, not %u",
               text_of(body, call->name.symbol), wanted, wanted == 1 ? "" : "s", given);
        return false;
    }
    bool is_valid = true;
    for (uint32_t i = 0; i < given; i++) {
        const TypeId type =
            resolve_argument_for(body->checker, &body->scope, call->type_arguments.items[i],
                                 function->generics.items[function->inherited_generic_count + i], POSITION_ARGUMENT);
        call->found.inference.bindings[function->inherited_generic_count + i] = type;
        is_valid &= !shape(body, type)->has_error;
    }
    return is_valid;
}

static void check_access(Body *body, const Call *call, const Function *function) {
    require_condition(body, function->condition, call->name.symbol, call->name.span);
    if (PRESENT(function->impl) && !PRESENT(function->implements)) {
        check_visible(body->checker, &body->scope, function->declaration.file, function->declaration.visibility,
                      function->receiver == AST_NO_RECEIVER ? "function" : "method", call->name);
        check_in_profile(body->checker, &body->scope, &function->declaration, call->name);
    }
}

static void check_permission(Body *body, const Call *call, const Function *function) {
    check_access(body, call, function);
    if (body->in_unsafe || (body->is_initialiser && function->call_time == CALLED_AT_RUN_TIME) ||
        !(function->is_unsafe || (function->kind == FUNCTION_EXTERN && function->call_time == CALLED_AT_RUN_TIME)))
        return;
    Diagnostic *diagnostic =
        report(body, DIAG_NEEDS_UNSAFE, call->span, "calling '%s' is unsafe%s", text_of(body, call->name.symbol),
               function->kind == FUNCTION_EXTERN ? ": what C does cannot be checked" : "");
    diag_help(diagnostic, "put the call in 'unsafe { … }', and say why it is sound in a '/// Safety:' comment");
}

// The library's unsafe functions are the pointer operations, and none applies to `*void` (§27.3).
static bool reject_void_pointee(Body *body, const Call *call, const Function *function) {
    if (!function->is_unsafe || !program_package(body->program, &function->declaration)->is_standard)
        return false;
    for (uint32_t i = 0; i < function->generics.count; i++) {
        if (!SAME(call->found.inference.bindings[i], TY(VOID)))
            continue;
        report(body, DIAG_BAD_POINTER_OPERATION, call->span,
               "'%s' needs to know what is pointed to: cast the '*void' first", text_of(body, call->name.symbol));
        return true;
    }
    return false;
}

// The signature was checked with opaque parameters, and may not be a valid one for these arguments (§20.4, §25.4).
static bool check_instance_signature(Body *body, const Call *call, const Function *function, TypeListId arguments) {
    Scope scope = body->scope;
    if (program_package(body->program, &function->declaration)->is_privileged)
        scope.package = program_package(body->program, &function->declaration);
    FOR_EACH (const Parameter, parameter, function->parameters) {
        if (!shape(body, parameter->type)->has_generic)
            continue;
        const TypeId type = type_substitute(body->program, parameter->type, arguments);
        if (SAME(type, TY(VOID))) {
            report(body, DIAG_MISPLACED_VOID, call->span, "the parameter '%s' cannot have type 'void'",
                   text_of(body, parameter->name));
            return false;
        }
        if (!check_made_type(body->checker, &scope, type, call->span))
            return false;
    }
    const TypeId result = type_substitute(body->program, function->result, arguments);
    if (type_kind(body->program, function->result) == TYPE_ARRAY) // The program could not have written any other.
        scope = body->scope;
    return SAME(result, function->result) || SAME(result, TY(VOID)) ||
           check_made_type(body->checker, &scope, result, call->span);
}

static HirId finish_call(Body *body, Call *call) {
    if (!PRESENT(call->found.function))
        return abandon(body, call->arguments, call->span);
    const Function *function = program_function(body->program, call->found.function);
    Inference *inference = &call->found.inference;
    if (function->has_error || reject_run_time_call(body, function, call->span) ||
        reject_test(body, function, call->span) || reject_misplaced_call(body, function, call->span) ||
        !bind_written_arguments(body, call, function) || reject_void_pointee(body, call, function) ||
        !check_c_state_result(body, inference, call->span))
        return abandon(body, call->arguments, call->span);
    check_permission(body, call, function);
    expect_task_results(body, inference, call->expected);
    const char *name = text_of(body, call->name.symbol);
    const uint32_t first = PRESENT(call->receiver);
    const uint32_t count = function->parameters.count;
    if (function->is_variadic ? call->arguments.count < count : call->arguments.count != count - first)
        return fail_argument_count(body, name, count - first, call->arguments, call->span);

    if (reject_async_callback(body, function, first, call->arguments))
        return poison(body, call->span);

    Slot *slots = ARENA_ARRAY(body->arena, Slot, count);
    for (uint32_t i = first; i < count; i++)
        slots[i] = (Slot){.syntax = call->arguments.items[i - first], .declared = function->parameters.items[i].type};
    if (PRESENT(call->first_argument))
        slots[first].checked = call->first_argument;
    if (first)
        slots[0].value = pass_receiver(body, call->receiver, function,
                                       instantiate(body, inference, function->parameters.items[0].type));
    if (function->library.takes_template)
        prepare_template(body, function, slots);
    const AstNode *outer_literal = body->boxed_literal;
    if (SAME(call->found.function, body->program->lang.write))
        body->boxed_literal = without_parentheses(body, slots[1].syntax);
    const bool are_valid = check_slots(body, inference, slots, count);
    body->boxed_literal = outer_literal;
    TypeListId type_arguments;
    if (!are_valid || (first && is_error(body, slots[0].value)) || reject_void_pointee(body, call, function) ||
        !check_c_state_result(body, inference, call->span) ||
        !finish_inference(body, inference, name, call->span, &type_arguments) ||
        (PRESENT(type_arguments) && !check_instance_signature(body, call, function, type_arguments)))
        return poison(body, call->span);
    if (function->library.takes_template)
        check_template(body, function, slots);
    HirList arguments;
    LIST_ALLOC(body->arena, &arguments, first + call->arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i] = i < count ? as_c_argument(body, function, slots[i].value)
                                       : check_further_argument(body, call->arguments.items[i]);
    return add_call(body, call->found.function, type_arguments, arguments, call->span);
}

bool name_instance_of(Body *body, FoundFunction found, const AstNode *name, TypeListId *arguments) {
    const Function *function = found.inference.callee;
    Call call = {
        .found = found, .name = name->member.name, .type_arguments = ast_type_arguments(name), .span = name->span};
    check_access(body, &call, function);
    return !function->has_error && bind_written_arguments(body, &call, function) &&
           finish_inference(body, &call.found.inference, text_of(body, call.name.symbol), call.span, arguments) &&
           (!PRESENT(*arguments) || check_instance_signature(body, &call, function, *arguments));
}

// A method that takes a `StringView` leaves any other kind of text to the method of an interface (§22.5).
static void choose_by_text(Body *body, Call *call, const Function *function) {
    Program *program = body->program;
    if (call->arguments.count != 1 || syntax(body, call->arguments.items[0])->kind == AST_MUT_ARGUMENT)
        return;
    call->first_argument = check_expression(body, call->arguments.items[0], hinted(TY(STRING_VIEW)));
    const TypeId given =
        type_matched_with(body, TY(STRING_VIEW), type_of(body, through_reference(body, call->first_argument)));
    if (SAME(given, TY(STRING_VIEW)) || is_valueless(body, call->first_argument))
        return;
    const Scope library = scope_of_file(body->checker, function->declaration.file);
    const Bound bound = {.interface = peek_item(body->checker, &library, function->library.otherwise).interface};
    const TypeId receiver = program_impl(program, function->impl)->target;
    const FoundFunction other =
        find_method_of(body, instantiate(body, &call->found.inference, receiver), bound, call->name.symbol);
    const Generic *text = program_generic(program, VEC_LAST(&other.inference.generics));
    if (type_implements(program, given, text->bounds.items[0]))
        call->found = other;
}

static HirId call_member(Body *body, TypeName owner, Call *call) {
    if (!find_function(body, owner, call->name, call->arguments.count, &call->found)) {
        const HirId indirect = PRESENT(call->receiver) && call->type_arguments.count == 0
                                   ? call_function_member(body, call->receiver, call->name, call->arguments, call->span)
                                   : (HirId){0};
        if (PRESENT(indirect))
            return indirect;
        fail_no_function(body, owner.type, call->name);
        return abandon(body, call->arguments, call->span);
    }
    const Function *function = call->found.inference.callee;
    if (function && PRESENT(function->library.otherwise) && PRESENT(call->receiver))
        choose_by_text(body, call, function);
    if (function && function->library.refuses_call) {
        report(body, DIAG_UNKNOWN_NAME, call->name.span, "'%s' is not a method: write it without '()'",
               text_of(body, call->name.symbol));
        return abandon(body, call->arguments, call->span);
    }
    if (!function || PRESENT(call->receiver) == (function->receiver != AST_NO_RECEIVER))
        return finish_call(body, call);
    const char *name = text_of(body, call->name.symbol);
    if (PRESENT(call->receiver))
        report(body, DIAG_RECEIVER_MISMATCH, call->name.span, "'%s' has no 'this': call it on the type, as '%s.%s(…)'",
               name, name_of(body, owner.type), name);
    else
        report(body, DIAG_RECEIVER_MISMATCH, call->name.span, "'%s' is a method: call it on a value, as 'value.%s(…)'",
               name, name);
    return abandon(body, call->arguments, call->span);
}

HirId call_method(Body *body, HirId receiver, AstName name, AstTypeList type_arguments, AstList arguments, Span span) {
    receiver = read_through(body, receiver);
    note_member(body, (MemberUse){{.type = type_of(body, receiver)}, name, true, arguments.count});
    receiver = receiving_part(body, receiver, name);
    if (is_valueless(body, receiver)) {
        if (!is_error(body, receiver))
            fail_no_function(body, TY(NEVER), name);
        return abandon(body, arguments, span);
    }
    Call call = {
        .receiver = receiver, .name = name, .type_arguments = type_arguments, .arguments = arguments, .span = span};
    return call_member(body, (TypeName){.type = type_of(body, receiver)}, &call);
}

static HirId call_qualified(Body *body, const AstNode *node, const AstNode *callee) {
    const AstList all = node->call.arguments;
    Call call = {.name = callee->member.name,
                 .type_arguments = ast_type_arguments(callee),
                 .arguments = all.count == 0 ? all : (AstList){all.items + 1, all.count - 1},
                 .span = node->span};
    call.receiver = check_qualified_receiver(body, node, &call.found);
    return finish_call(body, &call);
}

static HirId call_through_dot(Body *body, const AstNode *node, const AstNode *callee, Expectation expected) {
    const AstName name = callee->member.name;
    const AstList arguments = node->call.arguments;
    warn_of_hidden_dependency(body, callee);
    const HirId spawned = check_spawn_call(body, node);
    if (PRESENT(spawned))
        return spawned;
    if (names_interface(body, callee->member.base))
        return call_qualified(body, node, callee);
    TypeName owner = type_named_by(body, callee->member.base);
    if (!PRESENT(owner.type))
        return call_method(body, check_receiver(body, callee->member.base, name), name, ast_type_arguments(callee),
                           arguments, node->span);
    note_member(body, (MemberUse){owner, name, false, arguments.count});
    if (owner.is_open && type_is_struct(body->program, owner.type) && !type_is_box(body->program, owner.type) &&
        type_adt_of(body->program, owner.type)->marks.is_collection)
        owner = complete_collection(body, owner, callee, expected);
    if (shape(body, owner.type)->has_error)
        return abandon(body, arguments, node->span);
    const HirId boxed =
        type_is_box(body->program, owner.type) ? check_box_function(body, &owner, node, expected) : (HirId){0};
    if (PRESENT(boxed))
        return boxed;
    const HirId threaded = type_is_instance(body->program, owner.type, body->program->lang.thread)
                               ? check_thread_function(body, &owner, node, expected)
                               : (HirId){0};
    if (PRESENT(threaded))
        return threaded;
    const HirId wiped = check_wipe(body, owner, node);
    if (PRESENT(wiped))
        return wiped;
    const HirId scope = check_scope_call(body, owner, node, expected);
    if (PRESENT(scope))
        return scope;
    uint32_t variant = 0;
    if (type_is_enum(body->program, owner.type) && !callee->member.type_arguments &&
        adt_find(body->program, shape(body, owner.type)->adt, name.symbol, &variant))
        return check_variant(body, owner, variant, arguments, node->span, expected);
    Call call = {.name = name,
                 .type_arguments = ast_type_arguments(callee),
                 .arguments = arguments,
                 .span = node->span,
                 .expected = expected};
    return call_member(body, owner, &call);
}

// CosmoOS has a `panic` of its own, which takes a C format where the language's takes text.
static HirId call_either_panic(Body *body, const AstNode *node, AstName name) {
    const LangItems *lang = &body->program->lang;
    const AstList written = node->call.arguments;
    const HirId first = check_operand(body, written.items[0], TY(STRING_VIEW));
    if (is_error(body, first))
        return abandon(body, (AstList){written.items + 1, written.count - 1}, node->span);
    const bool is_format = shape(body, type_of(body, first))->kind == TYPE_POINTER;
    if (!is_format && written.count != 1)
        return fail_argument_count(body, "panic", 1, written, node->span);
    const FunctionId callee = is_format ? lang->kernelPanic : lang->panic;
    const Function *function = program_function(body->program, callee);
    check_permission(body, &(Call){.name = name, .span = node->span}, function);
    HirList arguments;
    LIST_ALLOC(body->arena, &arguments, written.count);
    arguments.items[0] = coerce(body, first, function->parameters.items[0].type);
    for (uint32_t i = 1; i < written.count; i++)
        arguments.items[i] = check_further_argument(body, written.items[i]);
    return add_call(body, callee, (TypeListId){0}, arguments, node->span);
}

static HirId call_unknown_name(Body *body, const AstNode *node, const AstNode *callee, Expectation expected) {
    const Symbol name = callee->member.name.symbol;
    if (is_named(body, name, "truncate") || is_named(body, name, "round"))
        return check_conversion(body, node);
    if (is_named(body, name, "offsetOf"))
        return check_offset_of(body, node);
    if (is_named(body, name, "callerAddress"))
        return check_caller_address(body, node);
    if (is_named(body, name, "cfg"))
        return fail_misplaced_cfg(body, callee->span);
    if (is_named(body, name, "$variant") || is_named(body, name, "$key"))
        return check_derive_helper(body, node);
    const bool is_embed = is_named(body, name, "embed") || is_named(body, name, "embedText");
    const bool is_ok = is_named(body, name, "Ok");
    const bool is_result = is_ok || is_named(body, name, "Err");
    const bool is_some = is_named(body, name, "Some");
    if (!is_result && !is_some && !is_embed && !is_named(body, name, "assert") &&
        !is_named(body, name, "debugAssert")) {
        fail_unknown_name(body, callee->member.name);
        return abandon(body, node->call.arguments, node->span);
    }
    if (callee->member.type_arguments) {
        report(body, DIAG_ARGUMENT_COUNT, callee->span, "'%s' takes no type arguments", text_of(body, name));
        return abandon(body, node->call.arguments, node->span);
    }
    if (is_result)
        return check_result_value(body, node, is_ok ? VARIANT_OK : VARIANT_ERR, expected);
    if (is_embed)
        return check_embed(body, node, is_named(body, name, "embedText"));
    if (is_some)
        return check_some(body, node, expected);
    return is_named(body, name, "assert") ? check_assert(body, node) : check_debug_assert(body, node);
}

HirId check_call(Body *body, const AstNode *node, Expectation expected) {
    const AstNode *callee = syntax(body, node->call.callee);
    if (callee->kind == AST_MEMBER)
        return call_through_dot(body, node, callee, expected);
    if (callee->kind == AST_NAME && !PRESENT(find_local(body, callee->member.name.symbol))) {
        const Item item = lookup_item(body->checker, &body->scope, callee->member.name);
        if (item.kind == ITEM_NONE)
            return call_unknown_name(body, node, callee, expected);
        if (item.kind == ITEM_FUNCTION) {
            const LangItems *lang = &body->program->lang;
            if (SAME(item.function, lang->panic) && PRESENT(lang->kernelPanic) && node->call.arguments.count != 0 &&
                !callee->member.type_arguments)
                return call_either_panic(body, node, callee->member.name);
            const Function *function = program_function(body->program, item.function);
            Call call = {.found = {item.function, start_inference(body, function->generics, function)},
                         .name = callee->member.name,
                         .type_arguments = ast_type_arguments(callee),
                         .arguments = node->call.arguments,
                         .span = node->span};
            if (SAME(item.function, lang->arrayFrom) && PRESENT(expected.type))
                type_match(body->program, function->result, expected_payload(body, expected),
                           call.found.inference.bindings);
            return finish_call(body, &call);
        }
    }
    const HirId value = through_reference(body, check_expression(body, node->call.callee, NO_EXPECTATION));
    if (!is_error(body, value) && is_callable(body, type_of(body, value)))
        return call_value(body, value, node->call.arguments, node->span);
    if (!is_error(body, value))
        report(body, DIAG_NOT_CALLABLE, callee->span, "a value of type '%s' cannot be called",
               name_of(body, type_of(body, value)));
    return abandon(body, node->call.arguments, node->span);
}
