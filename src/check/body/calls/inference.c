// Inferring type arguments (§20.2) from the values given for a function's parameters or a literal's fields. A value
// whose declared type is already determined is checked against it; any other determines what it can.
#include "check/body/calls/calls.h"
#include "check/body/closures/closures.h"
#include "check/body/library/library.h"
#include "check/body/tasks/tasks.h"
#include "check/body/values/values.h"

Inference start_inference(Body *body, GenericList generics, const Function *callee) {
    return (Inference){generics, generics.count ? ARENA_ARRAY(body->arena, TypeId, generics.count) : NULL, callee};
}

static bool are_determined(const Body *body, const Inference *inference, TypeListId declared) {
    const TypeList types = type_list(body->program, declared);
    FOR_EACH (const TypeId, type, types)
        if (!is_determined(body, inference, *type))
            return false;
    return true;
}

bool is_determined(const Body *body, const Inference *inference, TypeId declared) {
    const Type *type = shape(body, declared);
    if (!type->has_generic)
        return true;
    if (type_is_projection(body->program, declared)) {
        const Generic *projection = program_generic(body->program, type->generic);
        return is_determined(body, inference, projection->base) &&
               are_determined(body, inference, projection->provider.arguments);
    }
    if (type->kind == TYPE_GENERIC)
        return PRESENT(inference->bindings[program_generic(body->program, type->generic)->position]);
    return is_determined(body, inference, type->inner) && are_determined(body, inference, type->arguments);
}

// The parameters that are still unknown stand for themselves.
static TypeListId known_arguments(Body *body, const Inference *inference) {
    const uint32_t count = inference->generics.count;
    TypeId *arguments = ARENA_ARRAY(body->arena, TypeId, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = PRESENT(inference->bindings[i])
                           ? inference->bindings[i]
                           : program_generic(body->program, inference->generics.items[i])->type;
    return type_list_intern(body->program, arguments, count);
}

TypeId instantiate(Body *body, const Inference *inference, TypeId declared) {
    if (!shape(body, declared)->has_generic)
        return declared;
    return type_substitute(body->program, declared, known_arguments(body, inference));
}

// No reference meets an interface or integer bound, so such a parameter must mean the referent.
static bool excludes_references(const Body *body, const Type *parameter) {
    const Generic *generic = program_generic(body->program, parameter->generic);
    return generic->bounds.count != 0 || (generic->markers & MARKER_INTEGER);
}

// A vector or a string stands for its view where one is declared, or where only that meets a parameter's bounds.
static bool wants_view(Body *body, TypeId declared, TypeId actual, TypeId view) {
    Program *program = body->program;
    if (shape(body, declared)->kind != TYPE_GENERIC)
        return type_is_view(program, declared);
    const TypeId own = type_matched_with(body, declared, actual);
    FOR_EACH (const Bound, bound, program_generic(program, shape(body, declared)->generic)->bounds)
        if (!head_has_impl(program, own, bound->interface))
            return head_has_impl(program, view, bound->interface);
    return false;
}

static void match_lists(Body *body, Inference *inference, TypeListId declared, TypeListId actual) {
    const TypeList patterns = type_list(body->program, declared);
    for (uint32_t i = 0; i < patterns.count; i++)
        type_match(body->program, patterns.items[i], type_list(body->program, actual).items[i], inference->bindings);
}

static void infer_from_dyn(Body *body, Inference *inference, TypeId dyn, TypeId actual) {
    Program *program = body->program;
    TypeListId found = {0};
    while (type_is_box(program, actual))
        actual = type_contents(program, actual);
    if (type_is_dyn(program, actual))
        type_match(program, type_unmarked(program, dyn), type_unmarked(program, actual), inference->bindings);
    else if (type_sole_instantiation(program, actual, shape(body, dyn)->interface, &found))
        match_lists(body, inference, shape(body, dyn)->arguments, found);
}

// Matches a declared type against that of a value, allowing for the conversion that will be made between them.
static void infer_from(Body *body, Inference *inference, TypeId declared, TypeId actual) {
    Program *program = body->program;
    const Type *wanted = shape(body, declared);
    const Type *have = shape(body, actual);
    const TypeId read = type_is_thin_reference(program, actual) ? have->inner : actual;
    const TypeId view = inference->callee ? viewed_type(body, read) : NO_TYPE;
    if (PRESENT(view) && wants_view(body, declared, read, view)) {
        infer_from(body, inference, declared, view);
    } else if (type_is_optional(program, declared)) {
        const TypeId payload = type_is_optional(program, read) ? type_argument(program, read, 0) : actual;
        infer_from(body, inference, type_argument(program, declared, 0), payload);
    } else if (type_signature(program, declared) && type_signature(program, read)) {
        const Type *pattern = type_signature(program, declared), *given = type_signature(program, read);
        type_match(program, type_function(program, FORM_PLAIN, given->effects, pattern->arguments, pattern->inner),
                   type_function(program, FORM_PLAIN, given->effects, given->arguments, given->inner),
                   inference->bindings);
    } else if (type_is_wide(program, declared)) {
        infer_from_dyn(body, inference, type_target(program, declared), read);
        if (type_is_box(program, declared) && type_is_box(program, read))
            type_match(program, type_argument(program, declared, 1), type_argument(program, read, 1),
                       inference->bindings);
    } else if (type_is_thin_reference(program, declared)) {
        type_match(program, wanted->inner, type_matched_with(body, wanted->inner, read), inference->bindings);
    } else if (wanted->kind == TYPE_REFERENCE || wanted->kind == TYPE_POINTER) {
        if (shape(body, read)->kind == wanted->kind)
            type_match(program, wanted->inner, shape(body, read)->inner, inference->bindings);
    } else {
        const bool keeps_reference = wanted->kind == TYPE_GENERIC && !excludes_references(body, wanted);
        type_match(program, declared, type_matched_with(body, declared, keeps_reference ? actual : read),
                   inference->bindings);
    }
}

static AstId unmarked(const Body *body, const Inference *inference, AstId id) {
    const AstNode *node = syntax(body, id);
    return inference->callee && node->kind == AST_MUT_ARGUMENT ? node->unary.operand : id;
}

// `replace(mut holder.reference, …)` exchanges the reference in the field, where a bare name means its referent (§8).
static TypeId type_offered(Body *body, const Inference *inference, const Slot *slot, HirId value) {
    const TypeId type = type_of(body, value);
    const HirKind kind = node_at(body, value)->kind;
    const bool lends_the_field = syntax(body, slot->syntax)->kind == AST_MUT_ARGUMENT &&
                                 (kind == HIR_FIELD || kind == HIR_INDEX) &&
                                 type_is_thin_reference(body->program, type) &&
                                 program_package(body->program, &inference->callee->declaration)->is_standard;
    return lends_the_field ? type_reference(body->program, type, true) : type;
}

static bool needs_written_width(const Body *body, TypeId declared) {
    const Type *type = shape(body, declared);
    return type->kind == TYPE_GENERIC && (program_generic(body->program, type->generic)->markers & MARKER_FIXED_WIDTH);
}

// The parts of the declared type that are known by now.
static ClosureHint partial_hint(Body *body, const Inference *inference, TypeId declared) {
    ClosureHint hint = closure_hint(body, expected_payload(body, hinted(declared)));
    TypeId *known = ARENA_ARRAY(body->arena, TypeId, hint.parameters.count + 1);
    for (uint32_t i = 0; i <= hint.parameters.count; i++) {
        const TypeId part = i < hint.parameters.count ? hint.parameters.items[i] : hint.result;
        known[i] = is_determined(body, inference, part) ? instantiate(body, inference, part) : NO_TYPE;
    }
    hint.parameters.items = known;
    hint.result = known[hint.parameters.count];
    return hint;
}

static HirId check_closure_for(Body *body, const Inference *inference, const AstNode *literal, TypeId declared) {
    Program *program = body->program;
    const Bounds bounds = type_bounds(program, declared);
    FOR_EACH (const Bound, bound, bounds) {
        if (!SAME(bound->interface, program_function(program, program->lang.runOnce)->interface))
            continue;
        if (!literal->closure.is_move)
            return fail_borrowing_body(body, literal);
        const TypeId result = type_list(program, bound->arguments).items[0];
        return check_run_once_closure(body, literal, program_generic(program, shape(body, declared)->generic),
                                      is_determined(body, inference, result) ? instantiate(body, inference, result)
                                                                             : NO_TYPE);
    }
    return check_closure(body, literal, partial_hint(body, inference, declared));
}

// To the program's own generics, `void` is a wrong type argument (§20.4).
static bool refuses_void_argument(const Body *body, const Inference *inference, TypeId declared) {
    return inference->callee && shape(body, declared)->kind == TYPE_GENERIC &&
           !program_package(body->program, &inference->callee->declaration)->is_standard;
}

static HirId fail_void_argument(Body *body, const Slot *slot) {
    return fail(body, DIAG_MISPLACED_VOID, syntax(body, slot->syntax)->span,
                "'%s' is the type of a parameter, so it cannot be 'void'", name_of(body, slot->declared));
}

static HirId check_undetermined(Body *body, Inference *inference, const Slot *slot) {
    const AstId written = unmarked(body, inference, slot->syntax);
    if (needs_written_width(body, slot->declared) && dependence_of(body, written) == FLEXIBLE)
        return fail(body, DIAG_CANNOT_INFER, syntax(body, written)->span,
                    "this literal does not say how wide it is: give it a suffix, or write the type argument");
    const AstNode *bare = without_parentheses(body, written);
    const TypeId declared = slot->declared;
    if (type_is_result(body->program,
                       type_is_thin_reference(body->program, declared) ? shape(body, declared)->inner : declared))
        keep_result(body, written);
    HirId value = PRESENT(slot->checked)                        ? slot->checked
                  : bare->kind == AST_CLOSURE && body->function ? check_closure_for(body, inference, bare, declared)
                                                                : check_expression(body, written, NO_EXPECTATION);
    if (SAME(type_of(body, value), TY(VOID)) && refuses_void_argument(body, inference, slot->declared))
        return fail_void_argument(body, slot);
    value = require_value(body, value);
    if (!is_valueless(body, value))
        infer_from(body, inference, slot->declared, type_offered(body, inference, slot, value));
    return value;
}

// The library may also hand on a task that it was given.
static bool is_written_task(const Body *body, const Inference *inference, const Slot *slot) {
    if (!inference->callee || !body->function || !task_bound(body, slot->declared))
        return false;
    const AstKind kind = without_parentheses(body, slot->syntax)->kind;
    return !body->scope.package->is_privileged ||
           kind == (inference->callee->library.takes_call ? AST_CALL : AST_CLOSURE);
}

static void check_slot(Body *body, Inference *inference, Slot *slot) {
    HirId value;
    if (is_written_task(body, inference, slot)) {
        value = check_task_argument(body, inference, slot);
    } else if (is_determined(body, inference, slot->declared)) {
        const TypeId type = instantiate(body, inference, slot->declared);
        value = PRESENT(slot->checked)
                    ? slot->checked
                    : check_expression(body, unmarked(body, inference, slot->syntax),
                                       inference->callee ? argument_expectation(body, type) : exactly(type));
        if (SAME(type, TY(VOID)) && refuses_void_argument(body, inference, slot->declared))
            value = fail_void_argument(body, slot);
    } else {
        value = check_undetermined(body, inference, slot);
    }
    const TypeId type = instantiate(body, inference, slot->declared);
    if (inference->callee && inference->callee->library.crosses_threads &&
        type_is_closure(body->program, slot->declared))
        value = require_fit_for_thread(body, value, slot->syntax, inference->callee);
    if (type_is_dyn(body->program, type) && inference->callee) {
        check_made_type(body->checker, &body->scope, type, span_of(body, value));
        return;
    }
    slot->value = inference->callee ? pass_argument(body, value, syntax(body, slot->syntax), type, inference->callee)
                                    : coerce(body, value, type);
}

// An associated type says nothing of the type that it belongs to, so its value waits for the others.
static bool names_projection(const Body *body, TypeId id) {
    const Type *type = shape(body, id);
    if (!type->has_generic || !body->program->has_associated_types)
        return false;
    const TypeList arguments = type_list(body->program, type->arguments);
    FOR_EACH (const TypeId, argument, arguments)
        if (names_projection(body, *argument))
            return true;
    return type_is_projection(body->program, id) || names_projection(body, type->inner);
}

bool check_slots(Body *body, Inference *inference, Slot *slots, uint32_t count) {
    bool is_valid = true;
    for (Dependence turn = OWN_TYPE; turn <= NEEDS_CONTEXT; turn++) {
        if (turn != OWN_TYPE && is_valid)
            bind_by_bounds(body->program, inference->generics, inference->bindings);
        for (Slot *slot = slots; slot != slots + count; slot++) {
            if (PRESENT(slot->value))
                continue;
            const bool is_known = is_determined(body, inference, slot->declared);
            if (!is_known &&
                (names_projection(body, slot->declared) ? NEEDS_CONTEXT : dependence_of(body, slot->syntax)) > turn)
                continue;
            if (is_known || is_valid)
                check_slot(body, inference, slot);
            else
                check_for_errors(body, (AstList){&slot->syntax, 1});
            if (!PRESENT(slot->value))
                slot->value = poison(body, syntax(body, slot->syntax)->span);
            is_valid &= !is_error(body, slot->value);
        }
    }
    return is_valid;
}

// An inherited default is found by its impl's target alone, and the impl's bounds may not hold.
static bool require_own_interface(Body *body, const Function *method, const TypeId *arguments, Span span) {
    const Bound bound = {method->interface,
                         type_list_intern(body->program, arguments + 1, method->inherited_generic_count - 1)};
    return require_bound(body->checker, arguments[0], bound, span);
}

bool finish_inference(Body *body, Inference *inference, const char *what, Span span, TypeListId *arguments) {
    const GenericList generics = inference->generics;
    *arguments = (TypeListId){0};
    if (generics.count == 0)
        return true;
    bind_by_bounds(body->program, generics, inference->bindings);
    for (uint32_t i = 0; i < generics.count; i++) {
        if (PRESENT(inference->bindings[i]))
            continue;
        Diagnostic *diagnostic = report(body, DIAG_CANNOT_INFER, span, "cannot infer the type argument '%s' of '%s'",
                                        text_of(body, program_generic(body->program, generics.items[i])->name), what);
        diag_help(diagnostic, "write the type arguments after the name, in '<…>'");
        return false;
    }
    *arguments = type_list_intern(body->program, inference->bindings, generics.count);
    if (inference->callee && PRESENT(inference->callee->interface) &&
        !require_own_interface(body, inference->callee, inference->bindings, span))
        return false;
    const bool has_own_code = inference->callee && inference->callee->library.unmet_code != DIAG_NONE;
    return check_bounds(body->checker, generics, *arguments, span,
                        has_own_code ? inference->callee->library.unmet_code : DIAG_UNMET_BOUND);
}
