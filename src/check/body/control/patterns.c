// Typing patterns and declaring their bindings (§15.2). Coverage is decided afterwards, on the result.
#include "check/body/calls/calls.h"
#include "check/body/constants/constants.h"
#include "check/body/control/control.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/values/values.h"
#include "types/integer.h"

typedef struct {
    Body *body;
    uint32_t first_local;  // The pattern's own locals have this index or a higher one.
    VEC(HirLocalId) bound; // Those bound on the way here: in an or-pattern, by the current alternative only.
    bool is_valid;
    bool is_behind_shared; // The scrutinee is reached through a shared reference.
} Patterns;

// The place that a pattern tests.
typedef struct {
    TypeId type;
    Access access;
    bool is_whole; // The scrutinee itself, not a part of it.
} Subject;

static HirPatternId check_part(Patterns *patterns, AstPatternId id, Subject subject);

static Subject part_of(Subject whole, TypeId type) {
    return (Subject){type, whole.access, false};
}

static HirPatternId add_pattern(Patterns *patterns, const HirPattern *pattern) {
    return hir_add_pattern(patterns->body->hir, pattern);
}

static HirPatternId add_any(Patterns *patterns, TypeId type, Span span) {
    return add_pattern(patterns, &(HirPattern){.kind = HIR_PATTERN_ANY, .type = type, .span = span});
}

static bool any_consumes(const Patterns *patterns, HirPatternList list) {
    FOR_EACH (const HirPatternId, id, list)
        if (hir_pattern(patterns->body->hir, *id)->consumes)
            return true;
    return false;
}

// After an error: the names inside are still declared, so that their uses report nothing more.
static HirPatternId give_up(Patterns *patterns, const AstPattern *pattern) {
    const Subject unknown = {.type = TY(ERROR)};
    patterns->is_valid = false;
    if (pattern->kind == AST_PATTERN_PATH)
        FOR_EACH (const AstPatternId, payload, pattern->path.payloads)
            check_part(patterns, *payload, unknown);
    if (pattern->kind == AST_PATTERN_STRUCT)
        FOR_EACH (const AstFieldPattern, field, pattern->structure.fields)
            check_part(patterns, field->pattern, unknown);
    if (pattern->kind == AST_PATTERN_SLICE)
        FOR_EACH (const AstPatternId, element, pattern->list)
            check_part(patterns, *element, unknown);
    return add_any(patterns, TY(ERROR), pattern->span);
}

static HirPatternId fail_subject(Patterns *patterns, const AstPattern *pattern, const char *what, Subject subject) {
    Body *body = patterns->body;
    report(body, DIAG_TYPE_MISMATCH, pattern->span, "%s cannot match a value of type '%s'", what,
           name_of(body, subject.type));
    return give_up(patterns, pattern);
}

// Bindings.

static bool is_listed(const HirLocalId *locals, uint32_t count, HirLocalId local) {
    for (uint32_t i = 0; i < count; i++)
        if (SAME(locals[i], local))
            return true;
    return false;
}

// A name that an earlier alternative of the same or-pattern bound is the same local.
static HirLocalId bind_name(Patterns *patterns, AstName name, TypeId type, bool is_var) {
    Body *body = patterns->body;
    const HirLocalKind kind = is_var ? HIR_LOCAL_VAR : HIR_LOCAL_LET;
    HirLocalId local = find_local(body, name.symbol);
    if (local.index < patterns->first_local || hir_local(body->hir, local)->is_capture ||
        is_listed(patterns->bound.items, patterns->bound.count, local))
        local = declare_local(body, name, type, kind);
    const HirLocal *first = hir_local(body->hir, local);
    if (patterns->is_valid && (first->kind != kind || !SAME(first->type, type)) &&
        !shape(body, first->type)->has_error) {
        Diagnostic *diagnostic = report(body, DIAG_ALTERNATIVES_DIFFER, name.span, "'%s' is bound here as %s'%s'",
                                        text_of(body, name.symbol), is_var ? "a 'var' " : "", name_of(body, type));
        diag_note(diagnostic, first->span, "and here as %s'%s'", first->kind == HIR_LOCAL_VAR ? "a 'var' " : "",
                  name_of(body, first->type));
        patterns->is_valid = false;
    }
    VEC_PUSH(body->arena, &patterns->bound, local);
    return local;
}

static BindingMode binding_mode(Body *body, Subject subject) {
    const Type *type = shape(body, subject.type);
    const bool is_copy = type_is_copy(body->program, subject.type);
    if (type->has_error || type->kind == TYPE_VOID || (type->kind == TYPE_REFERENCE && is_copy))
        return BIND_COPY;
    switch (subject.access) {
    case ACCESS_OWNED:
        if (subject.is_whole && type->kind == TYPE_REFERENCE)
            return BIND_BORROW_MUT;
        return is_copy ? BIND_COPY : BIND_MOVE;
    case ACCESS_SHARED:
        return BIND_BORROW;
    case ACCESS_MUTABLE:
        return BIND_BORROW_MUT;
    case ACCESS_ELEMENT:
    case ACCESS_COPY:
        return is_copy ? BIND_COPY : BIND_BORROW;
    }
    UNREACHABLE();
}

static TypeId binding_type(Body *body, TypeId place, BindingMode mode) {
    if (mode == BIND_COPY || mode == BIND_MOVE)
        return place;
    const Type *type = shape(body, place);
    return type_reference(body->program, type->kind == TYPE_REFERENCE ? type->inner : place, mode == BIND_BORROW_MUT);
}

static HirPatternId check_binding(Patterns *patterns, const AstPattern *written, Subject subject) {
    Body *body = patterns->body;
    const AstName name = written->name.name;
    if (PRESENT(written->name.inner) && type_is_thin_reference(body->program, subject.type)) {
        diag_help(report(body, DIAG_TYPE_MISMATCH, written->span, "'%s' would be the reference, and not what is tested",
                         text_of(body, name.symbol)),
                  "bind the reference alone, and match on it separately");
        patterns->is_valid = false;
        subject.type = TY(ERROR);
    }
    HirPattern pattern = {.kind = HIR_PATTERN_BINDING, .type = subject.type, .span = written->span};
    pattern.binding.mode = binding_mode(body, subject);
    pattern.consumes = pattern.binding.mode == BIND_MOVE;
    const TypeId type = binding_type(body, subject.type, pattern.binding.mode);
    if (subject.access == ACCESS_COPY && pattern.binding.mode != BIND_COPY)
        fail(body, DIAG_MOVE_THROUGH_REFERENCE, name.span, "cannot move a '%s' out of an array: match on a slice of it",
             name_of(body, subject.type));
    if (written->name.is_var)
        check_var_type(body, name, type);
    pattern.binding.local = bind_name(patterns, name, type, written->name.is_var);
    if (PRESENT(written->name.inner)) {
        pattern.binding.inner = check_part(patterns, written->name.inner, subject);
        if (hir_pattern(body->hir, pattern.binding.inner)->consumes)
            fail(body, DIAG_USE_AFTER_MOVE, written->span, "'%s' moves the value that its pattern also moves out of",
                 text_of(body, name.symbol));
    }
    return add_pattern(patterns, &pattern);
}

// Literals, constants and ranges.

static bool is_scalar(const Body *body, TypeId type) {
    return type_is_integer(body->program, type) || SAME(type, TY(BOOL));
}

// A literal or a constant, which must have the subject's type. False after an error.
static bool scalar_value(Patterns *patterns, HirId value, Subject subject, uint64_t *integer) {
    Body *body = patterns->body;
    if (is_error(body, value))
        return false;
    if (!is_scalar(body, type_of(body, value))) {
        fail(body, DIAG_BAD_CONSTANT_PATTERN, span_of(body, value),
             "a constant of type '%s' cannot be a pattern: compare it in a guard", name_of(body, type_of(body, value)));
        return false;
    }
    if (!SAME(type_of(body, value), subject.type)) {
        fail_mismatch(body, value, subject.type);
        return false;
    }
    *integer = node_at(body, value)->integer;
    return true;
}

static HirPatternId add_range(Patterns *patterns, Subject subject, uint64_t low, uint64_t high, Span span) {
    return add_pattern(
        patterns, &(HirPattern){.kind = HIR_PATTERN_RANGE, .type = subject.type, .span = span, .range = {low, high}});
}

static HirPatternId check_scalar(Patterns *patterns, const AstPattern *written, HirId value, Subject subject) {
    uint64_t integer = 0;
    if (!scalar_value(patterns, value, subject, &integer))
        return give_up(patterns, written);
    return add_range(patterns, subject, integer, integer, written->span);
}

static HirPatternId fail_instance_value(Patterns *patterns, const AstPattern *written) {
    fail(patterns->body, DIAG_BAD_CONSTANT_PATTERN, written->span,
         "this value is known only in an instance: compare with it in a guard");
    return give_up(patterns, written);
}

static bool names_constant(const Body *body, Symbol name) {
    const ItemKind kind = peek_item(body->checker, &body->scope, name).kind;
    return kind == ITEM_CONSTANT && !PRESENT(find_local(body, name));
}

static bool check_bound(Patterns *patterns, AstId id, Subject subject, uint64_t *integer) {
    Body *body = patterns->body;
    const AstNode *bound = syntax(body, id);
    if (bound->kind == AST_NAME && !names_constant(body, bound->member.name.symbol)) {
        fail(body, DIAG_BAD_CONSTANT_PATTERN, bound->span,
             "'%s' is not a constant: test a value that is not in a guard", text_of(body, bound->member.name.symbol));
        return false;
    }
    return scalar_value(patterns, check_expression(body, id, hinted(subject.type)), subject, integer);
}

static HirPatternId check_range(Patterns *patterns, const AstPattern *written, Subject subject) {
    Body *body = patterns->body;
    const Type *type = shape(body, subject.type);
    if (type->kind != TYPE_INT)
        return fail_subject(patterns, written, "a range", subject);
    uint64_t low = 0;
    uint64_t high = 0;
    if (!check_bound(patterns, written->range.low, subject, &low) ||
        !check_bound(patterns, written->range.high, subject, &high))
        return give_up(patterns, written);
    if (written->range.is_inclusive ? integer_less(type, high, low) : !integer_less(type, low, high)) {
        report(body, DIAG_EMPTY_RANGE, written->span, "this range matches no value");
        return give_up(patterns, written);
    }
    return add_range(patterns, subject, low, high - !written->range.is_inclusive, written->span);
}

// Variants.

static HirPatternId check_payloads(Patterns *patterns, const AstPattern *written, uint32_t variant, Subject subject) {
    Body *body = patterns->body;
    const TypeList types = type_fields(body->program, subject.type, variant);
    const bool is_listed_here = written->kind == AST_PATTERN_PATH && written->path.has_payloads;
    const AstPatternList payloads = is_listed_here ? written->path.payloads : (AstPatternList){0};
    const bool omits_unit = payloads.count == 0 && types.count == 1 && SAME(types.items[0], TY(VOID));
    if (is_listed_here && payloads.count != types.count && !omits_unit) {
        report(body, DIAG_ARGUMENT_COUNT, written->span, "this variant holds %u value%s, but the pattern lists %u",
               types.count, types.count == 1 ? "" : "s", payloads.count);
        return give_up(patterns, written);
    }
    HirPattern pattern = {.kind = HIR_PATTERN_VARIANT, .type = subject.type, .span = written->span};
    pattern.fields.variant = variant;
    pattern.fields.lists_payloads = payloads.count != 0;
    LIST_ALLOC(body->arena, &pattern.fields.patterns, types.count);
    for (uint32_t i = 0; i < types.count; i++)
        pattern.fields.patterns.items[i] =
            i < payloads.count ? check_part(patterns, payloads.items[i], part_of(subject, types.items[i]))
                               : add_any(patterns, types.items[i], written->span);
    pattern.consumes = any_consumes(patterns, pattern.fields.patterns);
    return add_pattern(patterns, &pattern);
}

// `Some`, `Ok` and `Err` are written without their type.
static bool find_bare_variant(const Body *body, TypeId type, Symbol name, uint32_t *variant) {
    const Program *program = body->program;
    if (type_is_optional(program, type)) {
        *variant = VARIANT_SOME;
        return is_named(body, name, "Some");
    }
    return type_is_result(program, type) && adt_find(program, shape(body, type)->adt, name, variant);
}

// Whether the name written in the pattern is that of the subject's struct or enum.
static bool names_subject(Patterns *patterns, const AstPattern *written, TypeId named, Subject subject) {
    Body *body = patterns->body;
    const Type *type = shape(body, subject.type);
    if (type->kind == TYPE_ADT && shape(body, named)->kind == TYPE_ADT && SAME(type->adt, shape(body, named)->adt))
        return true;
    fail_subject(patterns, written, arena_format(body->arena, "a pattern for '%s'", name_of(body, named)), subject);
    return false;
}

// `dependency.NAME`
static HirPatternId check_qualified_constant(Patterns *patterns, const AstPattern *written, AstName name,
                                             Subject subject) {
    Body *body = patterns->body;
    const Item item = lookup_item(body->checker, &body->scope, name);
    if (item.kind != ITEM_CONSTANT && item.kind != ITEM_ERROR)
        fail(body, DIAG_BAD_CONSTANT_PATTERN, written->span, "'%s' is not a constant", text_of(body, name.symbol));
    if (item.kind != ITEM_CONSTANT || shape(body, subject.type)->has_error)
        return give_up(patterns, written);
    return check_scalar(patterns, written, use_constant(body, item.constant, written->span), subject);
}

static HirPatternId check_path(Patterns *patterns, const AstPattern *written, Subject subject) {
    Body *body = patterns->body;
    const AstNameList names = written->path.names;
    const AstName last = VEC_LAST(&names);
    uint32_t variant = 0;
    if (names.count == 1 && !written->path.has_payloads && !is_named(body, last.symbol, "Self"))
        return check_qualified_constant(patterns, written, last, subject);
    if (names.count == 1) {
        if (find_bare_variant(body, subject.type, last.symbol, &variant))
            return check_payloads(patterns, written, variant, subject);
        if (!type_is_enum(body->program, subject.type) ||
            !adt_find(body->program, shape(body, subject.type)->adt, last.symbol, &variant))
            return fail_subject(patterns, written, arena_format(body->arena, "'%s(…)'", text_of(body, last.symbol)),
                                subject);
        report(body, DIAG_TYPE_MISMATCH, last.span, "a variant is written with its enum: '%s.%s'",
               text_of(body, type_adt_of(body->program, subject.type)->declaration.name), text_of(body, last.symbol));
        return give_up(patterns, written);
    }
    const TypeId owner =
        resolve_type_path(body, (AstNameList){names.items, names.count - 1}, (AstTypeList){0}, written->span).type;
    if (shape(body, owner)->has_error)
        return give_up(patterns, written);
    note_member(body, (MemberUse){{.type = owner}, last, .is_of_value = false});
    if (type_is_enum(body->program, owner) && adt_find(body->program, shape(body, owner)->adt, last.symbol, &variant))
        return names_subject(patterns, written, owner, subject) ? check_payloads(patterns, written, variant, subject)
                                                                : add_any(patterns, TY(ERROR), written->span);
    const ConstantId constant =
        written->path.has_payloads ? (ConstantId){0} : find_associated_constant(body, owner, last);
    if (PRESENT(constant))
        return check_scalar(patterns, written, use_constant(body, constant, written->span), subject);
    if (shape(body, owner)->kind == TYPE_GENERIC && PRESENT(use_interface_constant(body, owner, last, written->span)))
        return fail_instance_value(patterns, written);
    fail_no_function(body, owner, last);
    return give_up(patterns, written);
}

static HirPatternId check_name_pattern(Patterns *patterns, const AstPattern *written, Subject subject) {
    Body *body = patterns->body;
    const AstName name = written->name.name;
    if (written->name.is_var || PRESENT(written->name.inner))
        return check_binding(patterns, written, subject);
    uint32_t variant = 0;
    if (find_bare_variant(body, subject.type, name.symbol, &variant))
        return check_payloads(patterns, written, variant, subject);
    if (names_c_value(body, name.symbol)) {
        fail(body, DIAG_BAD_CONSTANT_PATTERN, name.span,
             "the value of '%s' is known only to C: compare with it in a guard", text_of(body, name.symbol));
        return give_up(patterns, written);
    }
    if (peek_item(body->checker, &body->scope, name.symbol).kind == ITEM_CONST_PARAMETER)
        return fail_instance_value(patterns, written);
    if (!names_constant(body, name.symbol))
        return check_binding(patterns, written, subject);
    const Item item = lookup_item(body->checker, &body->scope, name);
    if (item.kind != ITEM_CONSTANT || shape(body, subject.type)->has_error)
        return give_up(patterns, written);
    return check_scalar(patterns, written, use_constant(body, item.constant, name.span), subject);
}

static HirPatternId check_literal(Patterns *patterns, const AstPattern *written, Subject subject) {
    Body *body = patterns->body;
    const AstNode *literal = syntax(body, written->literal);
    if (literal->kind == AST_NULL)
        return type_is_optional(body->program, subject.type) ? check_payloads(patterns, written, VARIANT_NULL, subject)
                                                             : fail_subject(patterns, written, "'null'", subject);
    if (literal->kind != AST_STRING)
        return is_scalar(body, subject.type)
                   ? check_scalar(patterns, written, check_expression(body, written->literal, hinted(subject.type)),
                                  subject)
                   : fail_subject(patterns, written, "this literal", subject);
    if (!literal->text.is_c_string && is_byte_view(body, subject.type)) {
        HirPattern view = {.kind = HIR_PATTERN_STRUCT, .type = subject.type, .span = written->span};
        LIST_ALLOC(body->arena, &view.fields.patterns, 1);
        view.fields.patterns.items[0] =
            check_literal(patterns, written, part_of(subject, type_fields(body->program, subject.type, 0).items[0]));
        return add_pattern(patterns, &view);
    }
    if (literal->text.is_c_string || !type_is_view(body->program, subject.type) ||
        !SAME(shape(body, shape(body, subject.type)->inner)->inner, TY(U8)))
        return fail_subject(patterns, written, "a string", subject);
    return add_pattern(patterns, &(HirPattern){.kind = HIR_PATTERN_TEXT,
                                               .type = subject.type,
                                               .span = written->span,
                                               .text = literal->text.bytes});
}

// Structs, slices and alternatives.

// §14.2: the one way to end a value without its drop block.
static bool takes_apart(const Patterns *patterns, const AstPattern *written, const HirPattern *pattern,
                        Subject subject) {
    const Body *body = patterns->body;
    const Adt *adt = type_adt_of(body->program, subject.type);
    if (!PRESENT(adt->methods.drop) || subject.access != ACCESS_OWNED || written->structure.has_rest ||
        !SAME(adt->declaration.file, body->scope.file))
        return false;
    FOR_EACH (const HirPatternId, field, pattern->fields.patterns)
        if (!hir_pattern_is_irrefutable(body->hir, *field))
            return false;
    return true;
}

static HirPatternId check_struct(Patterns *patterns, const AstPattern *written, Subject subject) {
    Body *body = patterns->body;
    const TypeId named = resolve_type_path(body, written->structure.names, (AstTypeList){0}, written->span).type;
    if (shape(body, named)->has_error)
        return give_up(patterns, written);
    if (!type_is_struct(body->program, named))
        return fail_subject(patterns, written, "a struct pattern", subject);
    if (!names_subject(patterns, written, named, subject))
        return add_any(patterns, TY(ERROR), written->span);
    if (type_is_imported(body->program, named)) {
        fail(body, DIAG_C_STATE, written->span, "'%s' is a type of C's, which has no values to match: use its fields",
             name_of(body, named));
        return give_up(patterns, written);
    }
    const TypeList types = type_fields(body->program, subject.type, 0);
    bool *seen = ARENA_ARRAY(body->arena, bool, types.count);
    HirPattern pattern = {.kind = HIR_PATTERN_STRUCT, .type = subject.type, .span = written->span};
    LIST_ALLOC(body->arena, &pattern.fields.patterns, types.count);
    FOR_EACH (const AstFieldPattern, field, written->structure.fields) {
        uint32_t index = 0;
        if (claim_field(body, subject.type, field->name, seen, &index))
            pattern.fields.patterns.items[index] =
                check_part(patterns, field->pattern, part_of(subject, types.items[index]));
        else
            check_part(patterns, field->pattern, part_of(subject, TY(ERROR)));
    }
    if (patterns->is_valid && !written->structure.has_rest && written->structure.fields.count != types.count)
        report_missing_fields(body, subject.type, seen, written->span);
    for (uint32_t i = 0; i < types.count; i++)
        if (!seen[i])
            pattern.fields.patterns.items[i] = add_any(patterns, types.items[i], written->span);
    pattern.fields.takes_apart = takes_apart(patterns, written, &pattern, subject);
    pattern.consumes = pattern.fields.takes_apart || any_consumes(patterns, pattern.fields.patterns);
    if (pattern.consumes && !pattern.fields.takes_apart &&
        PRESENT(type_adt_of(body->program, subject.type)->methods.drop))
        fail(
            body, DIAG_MOVE_OUT_OF_DROP, written->span,
            "cannot move a field out of '%s', which has a 'drop' block, unless every field is bound and none is tested",
            name_of(body, subject.type));
    return add_pattern(patterns, &pattern);
}

static HirPatternId check_slice_pattern(Patterns *patterns, const AstPattern *written, Subject subject) {
    Body *body = patterns->body;
    const bool is_view = type_is_view(body->program, subject.type);
    const Type *sequence = shape(body, is_view ? shape(body, subject.type)->inner : subject.type);
    if (sequence->kind != TYPE_ARRAY && sequence->kind != TYPE_SLICE)
        return fail_subject(patterns, written, "a slice pattern", subject);
    const bool is_owned = !is_view && (subject.access == ACCESS_OWNED || subject.access == ACCESS_COPY);
    const Subject element = {sequence->inner, is_owned ? ACCESS_COPY : ACCESS_ELEMENT, false};
    HirPattern pattern = {.kind = HIR_PATTERN_SLICE, .type = subject.type, .span = written->span};
    HirPatternList *elements = &pattern.slice.elements;
    elements->items = ARENA_ARRAY(body->arena, HirPatternId, written->list.count);
    FOR_EACH (const AstPatternId, id, written->list) {
        const AstPattern *item = ast_pattern(body->ast, *id);
        if (item->kind != AST_PATTERN_REST) {
            const HirPatternId checked = check_part(patterns, *id, element);
            elements->items[elements->count++] = checked;
            pattern.slice.prefix_count += !pattern.slice.has_rest;
            continue;
        }
        pattern.slice.has_rest = true;
        if (PRESENT(item->name.name.symbol))
            pattern.slice.rest =
                bind_name(patterns, item->name.name, type_slice(body->program, element.type, false), item->name.is_var);
    }
    if (!is_view && !PRESENT(sequence->arguments) &&
        (pattern.slice.has_rest ? elements->count > sequence->length : elements->count != sequence->length)) {
        report(body, DIAG_TYPE_MISMATCH, written->span, "a pattern of %u element%s cannot match a '%s'",
               elements->count, elements->count == 1 ? "" : "s", name_of(body, subject.type));
        patterns->is_valid = false;
    }
    return add_pattern(patterns, &pattern);
}

static void report_unshared_binding(Patterns *patterns, HirLocalId local, Span alternative) {
    Body *body = patterns->body;
    const HirLocal *binding = hir_local(body->hir, local);
    Diagnostic *diagnostic = report(body, DIAG_ALTERNATIVES_DIFFER, alternative, "this alternative does not bind '%s'",
                                    text_of(body, binding->name));
    diag_note(diagnostic, binding->span, "another one binds it here");
    patterns->is_valid = false;
}

static HirPatternId check_alternatives(Patterns *patterns, const AstPattern *written, Subject subject) {
    Body *body = patterns->body;
    HirPattern pattern = {.kind = HIR_PATTERN_OR, .type = subject.type, .span = written->span};
    LIST_ALLOC(body->arena, &pattern.alternatives, written->list.count);
    const uint32_t before = patterns->bound.count;
    LIST(HirLocalId) first = {0};
    for (uint32_t i = 0; i < written->list.count; i++) {
        patterns->bound.count = before;
        pattern.alternatives.items[i] = check_part(patterns, written->list.items[i], subject);
        const uint32_t count = patterns->bound.count - before;
        const HirLocalId *own = count ? patterns->bound.items + before : NULL;
        if (i == 0) {
            first.items = arena_copy(body->arena, own, count, sizeof *own);
            first.count = count;
            continue;
        }
        for (uint32_t k = 0; k < first.count && patterns->is_valid; k++)
            if (!is_listed(own, count, first.items[k]))
                report_unshared_binding(patterns, first.items[k], ast_pattern(body->ast, written->list.items[i])->span);
        for (uint32_t k = 0; k < count && patterns->is_valid; k++)
            if (!is_listed(first.items, first.count, own[k]))
                report_unshared_binding(patterns, own[k], ast_pattern(body->ast, written->list.items[0])->span);
    }
    pattern.consumes = any_consumes(patterns, pattern.alternatives);
    return add_pattern(patterns, &pattern);
}

// Whether the pattern looks at its subject itself, and does not only name it or pass it on to other patterns.
static bool examines_subject(const Body *body, const AstPattern *written) {
    if (written->kind == AST_PATTERN_NAME)
        return !written->name.is_var && !PRESENT(written->name.inner) &&
               names_constant(body, written->name.name.symbol);
    return written->kind != AST_PATTERN_WILDCARD && written->kind != AST_PATTERN_OR &&
           written->kind != AST_PATTERN_REST;
}

// A part that is a reference is matched as a scrutinee that is one.
static HirPatternId check_referent(Patterns *patterns, AstPatternId id, Subject subject) {
    Body *body = patterns->body;
    const Type *reference = shape(body, subject.type);
    const bool is_mutable = reference->is_mutable && !patterns->is_behind_shared &&
                            (subject.access == ACCESS_OWNED || subject.access == ACCESS_MUTABLE);
    const HirPatternId referent =
        check_part(patterns, id, (Subject){reference->inner, is_mutable ? ACCESS_MUTABLE : ACCESS_SHARED, false});
    return add_pattern(patterns, &(HirPattern){.kind = HIR_PATTERN_DEREF,
                                               .type = subject.type,
                                               .span = ast_pattern(body->ast, id)->span,
                                               .referent = referent});
}

static HirPatternId check_part(Patterns *patterns, AstPatternId id, Subject subject) {
    const AstPattern *written = ast_pattern(patterns->body->ast, id);
    if (type_is_thin_reference(patterns->body->program, subject.type) && examines_subject(patterns->body, written))
        return check_referent(patterns, id, subject);
    const bool is_unknown = shape(patterns->body, subject.type)->has_error;
    patterns->is_valid &= !is_unknown;
    switch (written->kind) {
    case AST_PATTERN_WILDCARD:
        return add_any(patterns, subject.type, written->span);
    case AST_PATTERN_NAME:
        return check_name_pattern(patterns, written, subject);
    case AST_PATTERN_OR:
        return check_alternatives(patterns, written, subject);
    case AST_PATTERN_REST: // Reached only inside a slice pattern that was given up.
        return PRESENT(written->name.name.symbol) ? check_binding(patterns, written, subject)
                                                  : give_up(patterns, written);
    case AST_PATTERN_LITERAL:
        return is_unknown ? give_up(patterns, written) : check_literal(patterns, written, subject);
    case AST_PATTERN_RANGE:
        return is_unknown ? give_up(patterns, written) : check_range(patterns, written, subject);
    case AST_PATTERN_PATH:
        return is_unknown ? give_up(patterns, written) : check_path(patterns, written, subject);
    case AST_PATTERN_STRUCT:
        return is_unknown ? give_up(patterns, written) : check_struct(patterns, written, subject);
    case AST_PATTERN_SLICE:
        return is_unknown ? give_up(patterns, written) : check_slice_pattern(patterns, written, subject);
    case AST_PATTERN_ERROR:
        return give_up(patterns, written);
    }
    UNREACHABLE();
}

HirPatternId check_pattern(Body *body, AstPatternId id, const Scrutinee *scrutinee, bool *is_valid) {
    Patterns patterns = {.body = body,
                         .first_local = body->hir->locals.count,
                         .is_valid = true,
                         .is_behind_shared = is_behind_shared_reference(body, scrutinee->place)};
    const HirPatternId pattern = check_part(&patterns, id, (Subject){scrutinee->type, scrutinee->access, true});
    *is_valid &= patterns.is_valid;
    body->is_poisoned |= !patterns.is_valid;
    return pattern;
}

Scrutinee check_scrutinee(Body *body, AstId id) {
    HirId place = require_value(body, check_expression(body, id, NO_EXPECTATION));
    Access access = ACCESS_OWNED;
    if (type_is_thin_reference(body->program, type_of(body, place))) {
        place = through_reference(body, place);
        access = is_mutable_place(body, place) ? ACCESS_MUTABLE : ACCESS_SHARED;
    } else if (type_is_view(body->program, type_of(body, place)) && !is_mutable_place(body, deref(body, place))) {
        access = ACCESS_SHARED;
    }
    place = read_through(body, place);
    const TypeId type = type_of(body, place);
    const TypeKind kind = shape(body, type)->kind;
    const bool is_opaque = (kind == TYPE_GENERIC && !type_is_integer(body->program, type)) || kind == TYPE_DYN;
    if (is_opaque || type_signature(body->program, type) || kind == TYPE_NEVER || kind == TYPE_POINTER ||
        kind == TYPE_C_CHAR || kind == TYPE_FLOAT)
        place = fail(body, DIAG_BAD_OPERAND, span_of(body, place), "no pattern can test a value of type '%s'",
                     name_of(body, type));
    return (Scrutinee){place, type_of(body, place), access};
}
