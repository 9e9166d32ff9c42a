// Decides whether a type is well formed (§13.1, §16.1, §20.4, §21.2, §25.4, §27.1), whether it was written or made by
// substitution. An instance of a generic ADT is valid if its substituted fields are, and the same walk detects a
// declaration that would need infinitely many instances. A type that is found valid is not examined again.
#include "check/decl/decl.h"
#include "types/c_members.h"
#include "types/sharing.h"

enum { DEEPEST_INSTANCE = 64, MOST_INSTANCES = 1 << 12, DEEPEST_TYPE = 4 * AST_MAX_DEPTH };

typedef enum { VALIDITY_VALID = 1, VALIDITY_UNKNOWN } Validity;

typedef struct {
    Checker *checker;
    Program *program;
    Span span;
    bool is_privileged; // Privileged code may point and refer to anything.
    bool is_made;       // By substitution, so the fault is a type argument's.
    TypeId instance;    // The outermost one whose fields are being checked, if any.
    uint32_t instance_depth, instance_count, depth;
} Validator;

static bool is_valid(Validator *validator, TypeId id);

static const char *unmet_marker(Program *program, const Generic *generic, TypeId argument) {
    static const struct {
        Marker marker;
        const char *text;
    } MARKERS[] = {
        {MARKER_INTEGER, "an integer type"},
        {MARKER_SIGNED, "a signed integer type"},
        {MARKER_UNSIGNED, "an unsigned integer type"},
        {MARKER_FIXED_WIDTH, "an integer type of fixed width"},
        {MARKER_INERT, "a type that a region can hold: one that needs no drop and holds no loan"},
        {MARKER_PLAIN,
         "Plain: an integer, or an array or a Copy '@repr(C)' struct of Plain parts that all its users can set"},
        {MARKER_COPY, "Copy"},
    };
    for (size_t i = 0; generic->markers && i < COUNT_OF(MARKERS); i++)
        if ((generic->markers & MARKERS[i].marker) && !type_has_marker(program, argument, MARKERS[i].marker))
            return MARKERS[i].text;
    return NULL;
}

const char *bound_text(Program *program, Bound bound) {
    Buffer out = {.arena = program->arena};
    buffer_text(&out, program_text(program, program_interface(program, bound.interface)->declaration.name));
    const TypeList arguments = type_list(program, bound.arguments);
    for (uint32_t i = 0; i < arguments.count; i++)
        buffer_format(&out, "%s%s%s", i == 0 ? "<" : ", ", type_name(program, arguments.items[i]),
                      i + 1 == arguments.count ? ">" : "");
    return buffer_string(&out);
}

static Diagnostic *report_unimplemented(Checker *checker, TypeId type, Bound bound, Span span, DiagCode code) {
    return REPORT(checker, code, span, "'%s' does not implement '%s'", type_name(checker->program, type),
                  bound_text(checker->program, bound));
}

bool require_bound(Checker *checker, TypeId type, Bound bound, Span span) {
    return type_implements(checker->program, type, bound) ||
           !report_unimplemented(checker, type, bound, span, DIAG_UNMET_BOUND);
}

// Null if the argument meets every bound.
static Diagnostic *report_unmet(Checker *checker, const Generic *generic, TypeId argument, TypeListId arguments,
                                Span span, DiagCode code) {
    Program *program = checker->program;
    const char *marker = unmet_marker(program, generic, argument);
    if (marker)
        return REPORT(checker, code, span, "'%s' is not %s", type_name(program, argument), marker);
    const Marker crossing = generic->markers & MARKER_SHARE ? MARKER_SHARE : MARKER_SEND;
    if ((generic->markers & crossing) && !type_has_marker(program, argument, crossing))
        return note_sharing_fault(checker, argument, crossing,
                                  REPORT(checker, DIAG_NOT_THREAD_SAFE, span, "'%s' is not %s",
                                         type_name(program, argument),
                                         crossing == MARKER_SEND ? "Send: it may not move to another thread"
                                                                 : "Share: several threads may not use it at once"));
    // The first bound of `Self` is its interface, which is what is being claimed of the argument.
    for (uint32_t i = SAME(generic->name, checker->declarations->self_name); i < generic->bounds.count; i++) {
        const Bound *declared = &generic->bounds.items[i];
        const Bound bound = {declared->interface, type_list_substitute(program, declared->arguments, arguments)};
        if (!type_implements(program, argument, bound))
            return report_unimplemented(checker, argument, bound, span, code);
    }
    return NULL;
}

bool check_bounds_of(Checker *checker, const Generic *generic, TypeId argument, TypeListId arguments, Span span,
                     DiagCode code) {
    const Program *program = checker->program;
    const Generic *given = program_generic(program, type_get(program, argument)->generic);
    Diagnostic *diagnostic =
        given && given->has_error ? NULL : report_unmet(checker, generic, argument, arguments, span, code);
    if (diagnostic && !source_package_at(program->sources, generic->span.start)->reports_at_caller)
        diag_note(diagnostic, generic->span, "required of '%s' here", spelling(checker, generic->name));
    return !diagnostic;
}

bool check_bounds(Checker *checker, GenericList generics, TypeListId arguments, Span span, DiagCode code) {
    const Program *program = checker->program;
    for (uint32_t i = 0; program->is_complete && i < generics.count; i++)
        if (!check_bounds_of(checker, program_generic(program, generics.items[i]),
                             type_list(program, arguments).items[i], arguments, span, code))
            return false;
    return true;
}

// `format` has one '%s', for the type at fault.
#define REFUSE(validator, code, format, type) \
    explain((validator),                      \
            REPORT((validator)->checker, (code), (validator)->span, format, type_name((validator)->program, (type))))

static bool explain(const Validator *validator, Diagnostic *diagnostic) {
    if (PRESENT(validator->instance))
        diag_note(diagnostic, (Span){0}, "the fields of '%s' need that",
                  type_name(validator->program, validator->instance));
    return false;
}

// A scoped type in the wrong place is the fault of whoever chose it as an argument (§25.4).
static DiagCode blame(const Validator *validator, DiagCode if_written) {
    return validator->is_made || PRESENT(validator->instance) ? DIAG_SCOPED_ARGUMENT : if_written;
}

static bool is_valid_sized(Validator *validator, TypeId id) {
    if (!type_is_dyn(validator->program, id))
        return is_valid(validator, id);
    if (validator->is_made && !PRESENT(validator->instance))
        return REFUSE(validator, DIAG_BAD_INSTANCE, "this would need the size of a '%s', which has none", id);
    return explain(validator, report_misplaced_dyn(validator->checker, id, validator->span));
}

static bool is_valid_part(Validator *validator, TypeId whole, TypeId part) {
    if (SAME(part, TY(VOID)))
        return REFUSE(validator, DIAG_MISPLACED_VOID, "there is no '%s': 'void' has no values", whole);
    return is_valid_sized(validator, part);
}

static bool may_be_element(Program *program, TypeId type) {
    return !type_is_scoped(program, type) || (type_is_copy(program, type) && !type_is_thin_reference(program, type));
}

static bool is_valid_reference(Validator *validator, TypeId id, TypeId referent) {
    Program *program = validator->program;
    const Type *inner = type_get(program, referent);
    const DiagCode code = blame(validator, DIAG_MISPLACED_REFERENCE);
    if (inner->kind == TYPE_DYN)
        return is_valid(validator, referent);
    if (inner->kind == TYPE_SLICE && !validator->is_privileged && !may_be_element(program, inner->inner))
        return REFUSE(validator, code, "a slice cannot have elements of type '%s'", inner->inner);
    if (inner->kind == TYPE_SLICE && type_holds_c_state(program, inner->inner))
        return REFUSE(validator, DIAG_C_STATE, "there is no slice of '%s', which C lays out", inner->inner);
    if (inner->kind == TYPE_REFERENCE && !validator->is_privileged)
        return REFUSE(validator, code, "there is no reference to a '%s', which is a reference itself", referent);
    return is_valid_part(validator, id, inner->kind == TYPE_SLICE ? inner->inner : referent);
}

static bool is_valid_pointer(Validator *validator, TypeId pointee) {
    if (!validator->is_privileged && type_is_scoped(validator->program, pointee))
        return REFUSE(validator, blame(validator, DIAG_BAD_POINTEE),
                      "a raw pointer cannot point to a '%s', which holds a loan", pointee);
    return SAME(type_volatile_contents(validator->program, pointee), TY(VOID)) || is_valid_sized(validator, pointee);
}

static bool has_layout(Program *program, TypeId type) {
    return type_least_layout(program, type, &(Layout){0});
}

static bool is_valid_array(Validator *validator, TypeId id, TypeId element) {
    Program *program = validator->program;
    if (!is_valid_part(validator, id, element))
        return false;
    if (!may_be_element(program, element) && !type_is_instance(program, element, program->lang.elements))
        return REFUSE(validator, PRESENT(validator->instance) ? DIAG_SCOPED_ARGUMENT : DIAG_MISPLACED_REFERENCE,
                      "an array cannot have elements of type '%s'", element);
    if (type_is_open_array(program, id))
        return true;
    if (type_get(program, id)->length == 0)
        return REFUSE(validator, DIAG_BAD_ARRAY, "there is no '%s': an array has at least one element", id);
    if (has_layout(program, element) && !has_layout(program, id))
        return REFUSE(validator, DIAG_BAD_ARRAY, "'%s' is larger than 2^31 - 1 bytes", id);
    return true;
}

// Whether the ADT is what passes the limit, and not one of its fields.
static bool is_oversized(Program *program, TypeId id) {
    if (type_get(program, id)->has_generic || has_layout(program, id))
        return false;
    for (uint32_t i = 0; i < type_adt_of(program, id)->variants.count; i++) {
        const TypeList fields = type_fields(program, id, i);
        FOR_EACH (const TypeId, field, fields)
            if (!has_layout(program, *field))
                return false;
    }
    return true;
}

// What the declaration checked, or was refused for, is not checked again.
static bool has_valid_fields(Validator *validator, TypeId id) {
    Program *program = validator->program;
    const Type *type = type_get(program, id);
    FOR_EACH (const Variant, variant, program_adt(program, type->adt)->variants)
        FOR_EACH (const Field, field, variant->fields) {
            const Type *declared = type_get(program, field->type);
            if (declared->has_generic && (declared->kind != TYPE_GENERIC || type_is_projection(program, field->type)) &&
                !map_get(&validator->checker->declarations->faulty_types, field->type.index) &&
                !is_valid(validator, type_substitute(program, field->type, type->arguments)))
                return false;
        }
    return true;
}

static bool is_valid_expansion(Validator *validator, TypeId id) {
    const Validator outer = *validator;
    if (outer.instance_depth == DEEPEST_INSTANCE || outer.instance_count == MOST_INSTANCES) {
        validator->instance = NO_TYPE;
        return REFUSE(validator, DIAG_INSTANTIATION_LIMIT,
                      "the fields of '%s' need instances of generic types more than 64 deep, or more than 4096",
                      outer.instance);
    }
    validator->is_privileged =
        program_package(validator->program, &type_adt_of(validator->program, id)->declaration)->is_privileged;
    validator->instance = PRESENT(outer.instance) ? outer.instance : id;
    validator->instance_depth++;
    validator->instance_count += PRESENT(outer.instance);
    const bool are_valid = has_valid_fields(validator, id);
    validator->is_privileged = outer.is_privileged;
    validator->instance = outer.instance;
    validator->instance_depth--;
    return are_valid;
}

static bool is_valid_box(Validator *validator, TypeId id) {
    Program *program = validator->program;
    const TypeId contents = type_contents(program, id);
    if (SAME(contents, TY(VOID)))
        return REFUSE(validator, DIAG_MISPLACED_REFERENCE, "a box cannot hold '%s', which has no values", contents);
    if (type_is_scoped(program, contents))
        return REFUSE(validator, blame(validator, DIAG_MISPLACED_REFERENCE),
                      "a box cannot hold a '%s', which holds a loan", contents);
    return is_valid(validator, contents);
}

static bool is_region_value(const Program *program, TypeId type) {
    return type_is_instance(program, type, program->lang.fixedBuffer) ||
           type_is_instance(program, type, program->lang.scratchFrame) ||
           (type_is_box(program, type) &&
            type_is_instance(program, type_allocator(program, type), program->lang.poolSlots));
}

static bool is_valid_collection(Validator *validator, TypeId id) {
    Program *program = validator->program;
    const TypeId first = type_argument(program, id, 0), allocator = type_allocator(program, id);
    if (PRESENT(allocator) && !type_is_allocator(program, allocator))
        return REFUSE(validator, DIAG_NOT_AN_ALLOCATOR,
                      "'%s' is not an allocator: a struct without fields that implements 'Allocator'", allocator);
    if (SAME(first, TY(VOID)) && !type_is_box(program, id))
        return REFUSE(validator, DIAG_MISPLACED_REFERENCE, "there is no '%s': 'void' has no values", id);
    if (type_is_instance(program, id, program->lang.pool) && type_is_scoped(program, first))
        return REFUSE(validator, DIAG_UNFIT_FOR_REGION, "a pool cannot hold a '%s', which holds a loan", first);
    if (is_region_value(program, first))
        return REFUSE(validator, blame(validator, DIAG_MISPLACED_REFERENCE),
                      "a '%s' stays in a local, and no collection can hold one", first);
    return true;
}

static bool is_valid_instance(Validator *validator, TypeId id) {
    if (type_adt_of(validator->program, id)->marks.is_collection && !is_valid_collection(validator, id))
        return false;
    if (type_is_box(validator->program, id))
        return is_valid_box(validator, id);
    if (type_is_owning_closure(validator->program, id)) // Its captures are values already.
        return true;
    Program *program = validator->program;
    const Type *type = type_get(program, id);
    const Adt *adt = program_adt(program, type->adt);
    for (uint32_t i = 0; i < adt->generics.count; i++) {
        const TypeId argument = type_argument(program, id, i);
        const bool is_unit = i == 0 && SAME(argument, TY(VOID)) &&
                             (type_is_result(program, id) || type_is_instance(program, id, program->lang.thread));
        const bool is_held = program_generic(program, adt->generics.items[i])->uses != 0;
        if (type_is_dyn(program, argument) && !is_held ? !is_valid(validator, argument)
                                                       : !is_unit && !is_valid_part(validator, id, argument))
            return false;
        if (is_held && type_holds_c_state(program, argument))
            return REFUSE(validator, DIAG_C_STATE, "there is no '%s': C state cannot be a type argument by value", id);
    }
    if (type_is_cell(program, id) && type_is_scoped(program, id))
        return REFUSE(validator, DIAG_SCOPED_CELL, "a cell cannot hold a '%s', which holds a loan",
                      type_argument(program, id, 0));
    if (!check_bounds(validator->checker, adt->generics, type->arguments, validator->span, DIAG_UNMET_BOUND))
        return false;
    if (SAME(id, adt->type))
        return true;
    if (type->weight == UINT32_MAX && adt->holds.projections.count != 0)
        return REFUSE(validator, DIAG_RECURSIVE_TYPE, "'%s' has no finite size, because of an associated type in it",
                      id);
    if (type->weight > TYPE_MAX_WEIGHT)
        return REFUSE(validator, DIAG_INSTANTIATION_LIMIT, "'%s' is made of more than 2^20 types and members", id);
    if (PRESENT(type_field_with_hidden_loans(program, id)))
        return REFUSE(validator, DIAG_SCOPED_ARGUMENT, "'%s' would hold a loan that none of its arguments holds", id);
    if (!is_valid_expansion(validator, id))
        return false;
    return !is_oversized(program, id) || REFUSE(validator, DIAG_BAD_ARRAY, "'%s' is larger than 2^31 - 1 bytes", id);
}

bool check_result_source(Checker *checker, TypeId id, Span span) {
    Program *program = checker->program;
    const Type *signature = type_signature(program, id);
    const TypeList parameters = type_list(program, signature->arguments);
    uint32_t sources = 0;
    FOR_EACH (const TypeId, parameter, parameters)
        sources += type_is_scoped(program, *parameter);
    // A view or an aggregate with no source is static data.
    const bool needs_source =
        type_kind(program, signature->inner) == TYPE_REFERENCE && !type_is_view(program, signature->inner);
    if (!type_is_scoped(program, signature->inner) || sources == 1 || (sources == 0 && !needs_source))
        return true;
    diag_help(REPORT(checker, DIAG_RETURN_SOURCE, span, "'%s' does not say what its result borrows from",
                     type_name(program, id)),
              "a function type cannot name sources, so exactly one of its parameters must hold a borrow");
    return false;
}

static bool is_valid_function(Validator *validator, TypeId id) {
    const Type *type = type_get(validator->program, id);
    const TypeList parameters = type_list(validator->program, type->arguments);
    bool moves_c_state = type_holds_c_state(validator->program, type->inner);
    FOR_EACH (const TypeId, parameter, parameters) {
        if (!is_valid_part(validator, id, *parameter))
            return false;
        const bool is_copied_by_c = type->form == FORM_C && type_is_imported(validator->program, *parameter);
        moves_c_state |= !is_copied_by_c && type_holds_c_state(validator->program, *parameter);
    }
    if (!is_valid_sized(validator, type->inner))
        return false;
    if (moves_c_state)
        return REFUSE(validator, DIAG_C_STATE, "there is no '%s': C state is never passed or returned by value", id);
    if (type->form == FORM_C)
        return check_c_signature(validator->checker, type, validator->span);
    return validator->is_made || PRESENT(validator->instance) ||
           check_result_source(validator->checker, id, validator->span);
}

static bool is_valid_dyn(Validator *validator, TypeId id) {
    Program *program = validator->program;
    const Type *type = type_get(program, id);
    if (PRESENT(type->inner))
        return is_valid(validator, type->inner);
    const TypeList arguments = type_list(program, type->arguments);
    FOR_EACH (const TypeId, argument, arguments)
        if (!is_valid_part(validator, id, *argument))
            return false;
    return check_dyn_compatible(validator->checker, type->interface, validator->span) &&
           check_bounds(validator->checker, program_interface(program, type->interface)->generics,
                        arguments_with_self(program, id, (Bound){type->interface, type->arguments}), validator->span,
                        DIAG_UNMET_BOUND);
}

static bool is_valid_compound(Validator *validator, TypeId id) {
    const Type *type = type_get(validator->program, id);
    if (type->kind == TYPE_REFERENCE)
        return is_valid_reference(validator, id, type->inner);
    if (type->kind == TYPE_FUNCTION)
        return is_valid_function(validator, id);
    if (type->kind == TYPE_DYN)
        return is_valid_dyn(validator, id);
    if (type->kind == TYPE_POINTER)
        return is_valid_pointer(validator, type->inner);
    return type->kind == TYPE_ARRAY ? is_valid_array(validator, id, type->inner) : is_valid_instance(validator, id);
}

// A type counts as valid while it is being checked, which ends the walk of one that points to itself.
static bool is_valid(Validator *validator, TypeId id) {
    const Type *type = type_get(validator->program, id);
    if (id.index < BUILTIN_TYPE_END || (type->depth == 1 && type->kind != TYPE_DYN) || type->kind == TYPE_VALUE ||
        type->has_error)
        return true;
    Map *known = &validator->checker->declarations->validity;
    const uint64_t key = map_pair(validator->is_privileged, id.index);
    if (map_get(known, key) == VALIDITY_VALID)
        return true;
    if (validator->depth == DEEPEST_TYPE)
        return REFUSE(validator, DIAG_INSTANTIATION_LIMIT, "'%s' is nested too deeply: a type has at most 4000 levels",
                      id);
    map_put(validator->program->arena, known, key, VALIDITY_VALID);
    validator->depth++;
    const bool result = is_valid_compound(validator, id);
    validator->depth--;
    if (!result)
        map_put(validator->program->arena, known, key, VALIDITY_UNKNOWN);
    return result;
}

static Validator start_validator(Checker *checker, Span span, bool is_privileged, bool is_made) {
    return (Validator){.checker = checker,
                       .program = checker->program,
                       .span = span,
                       .is_privileged = is_privileged,
                       .is_made = is_made};
}

bool require(Checker *checker, Obligation obligation) {
    Program *program = checker->program;
    if (!program->is_complete) {
        VEC_PUSH(program->arena, &checker->declarations->obligations, obligation);
        return true;
    }
    if (PRESENT(obligation.interface))
        return check_bounds(checker, program_interface(program, obligation.interface)->generics, obligation.arguments,
                            obligation.span, DIAG_UNMET_BOUND);
    Validator validator = start_validator(checker, obligation.span, obligation.is_privileged, false);
    return is_valid(&validator, obligation.type);
}

void discharge_obligations(Checker *checker) {
    Declarations *tables = checker->declarations;
    FOR_EACH (const Obligation, obligation, tables->obligations)
        if (!require(checker, *obligation) && PRESENT(obligation->type))
            map_put(checker->program->arena, &tables->faulty_types, obligation->type.index, 1);
}

// Before the program is complete only a constant's value makes types, and its written type is checked.
bool check_made_type(Checker *checker, const Scope *scope, TypeId type, Span span) {
    Validator validator = start_validator(checker, span, scope->package->is_privileged, true);
    return !checker->program->is_complete || is_valid_sized(&validator, type);
}

bool check_written_type(Checker *checker, const Scope *scope, TypeId type, Span span) {
    return require(checker, (Obligation){.span = span, .is_privileged = scope->package->is_privileged, .type = type});
}

void check_adt_sizes(Checker *checker) {
    Program *program = checker->program;
    for (AdtId id = {1}; id.index < program->adts.count; id.index++) {
        const Adt *adt = program_adt(program, id);
        if (is_oversized(program, adt->type))
            REPORT(checker, DIAG_BAD_ARRAY, adt->declaration.span, "'%s' is larger than 2^31 - 1 bytes",
                   spelling(checker, adt->declaration.name));
    }
}

Diagnostic *note_sharing_fault(Checker *checker, TypeId type, Marker marker, Diagnostic *diagnostic) {
    Program *program = checker->program;
    const SharingFault fault = type_sharing_fault(program, type, marker);
    if (!fault.field)
        return diagnostic;
    const char *part = PRESENT(fault.field->name)
                           ? arena_format(program->arena, "the field '%s'", spelling(checker, fault.field->name))
                           : "this payload";
    diag_note(diagnostic, fault.field->span, "%s of '%s' is a '%s', which is not %s", part,
              type_name(program, fault.owner), type_name(program, fault.type),
              marker == MARKER_SEND ? "Send" : "Share");
    return diagnostic;
}
