// Statics as declarations (§39): their records, their types, and where their data goes.
#include "check/decl/decl.h"

#include "types/sharing.h"

static const AstItem *item_of(const Checker *checker, const Static *record) {
    return syntax_of(checker, &record->declaration);
}

static Span span_of_type(const Checker *checker, const Static *record) {
    return type_span(checker, item_of(checker, record)->value.type);
}

static Static *declare_static(Checker *checker, Declaration declaration, StaticKind kind) {
    Program *program = checker->program;
    Static *record = ARENA_NEW(program->arena, Static);
    *record = (Static){.declaration = declaration,
                       .kind = kind,
                       .type = TY(ERROR),
                       .is_mutable = syntax_of(checker, &declaration)->value.is_mutable};
    declare_item_name(checker, declaration, (Item){ITEM_STATIC, .static_id = {program->statics.count}});
    VEC_PUSH(program->arena, &program->statics, record);
    return record;
}

void collect_static(Checker *checker, Declaration declaration, bool has_header) {
    const bool is_imported = !PRESENT(syntax_of(checker, &declaration)->value.value);
    const Attributes attributes =
        read_attributes(checker, syntax_of(checker, &declaration), is_imported ? ON_EXTERN_STATIC : ON_STATIC,
                        program_package(checker->program, &declaration)->is_privileged);
    const AstAttribute *export = attributes.of[ATTRIBUTE_EXPORT];
    Static *record = declare_static(checker, declaration,
                                    is_imported ? STATIC_IMPORTED
                                    : export    ? STATIC_EXPORTED
                                                : STATIC_INTERNAL);
    record->has_header = has_header;
    configure_static(checker, record, &attributes);
    declare_placement(checker, record, &attributes);
    if (is_imported || export)
        record->c_name =
            declare_c_symbol(checker, &record->declaration, is_imported ? attributes.of[ATTRIBUTE_CNAME] : export);
}

void collect_c_value(Checker *checker, Declaration declaration, bool has_header) {
    const Attributes attributes =
        read_attributes(checker, syntax_of(checker, &declaration), ON_ASSERTED_CONSTANT | ON_IMPORTED_CONSTANT,
                        program_package(checker->program, &declaration)->is_privileged);
    if (attributes.of[ATTRIBUTE_LINKER_SYMBOL]) {
        declare_static(checker, declaration, STATIC_C_VALUE)->linker_symbol =
            declare_linker_symbol(checker, &attributes);
        return;
    }
    require_header(checker, &declaration, has_header);
    Value *value = ARENA_NEW(checker->program->arena, Value);
    *value = (Value){.kind = VALUE_C_EXPRESSION,
                     .text = declare_c_value(checker, &declaration, attributes.of[ATTRIBUTE_CVALUE])};
    declare_static(checker, declaration, STATIC_C_VALUE)->value = value;
}

static TypeId innermost_element(const Program *program, TypeId type) {
    while (type_kind(program, type) == TYPE_ARRAY)
        type = type_get(program, type)->inner;
    return type;
}

// §39.2: scalars, text and C's objects, or arrays of them.
static bool is_plain_data(Program *program, TypeId type) {
    const TypeId element = innermost_element(program, type);
    if (type_is_scoped(program, element))
        return type_is_constant_text(program, element);
    return type_kind(program, element) != TYPE_ADT || type_is_imported(program, element);
}

static bool check_shareable(Checker *checker, const Static *record) {
    Program *program = checker->program;
    const bool is_data = is_plain_data(program, record->type);
    if (type_is_share(program, record->type) || (is_data && !type_holds_thread_safe(program, record->type)))
        return true;
    if (is_data) {
        REPORT(checker, DIAG_BAD_STATIC, span_of_type(checker, record),
               "a '%s' has an atomic in it, so it cannot be read-only: make this a 'static mut'",
               type_name(program, record->type));
        return false;
    }
    Diagnostic *diagnostic =
        REPORT(checker, DIAG_BAD_STATIC, span_of_type(checker, record),
               "every thread may use a static, and '%s' is not Share", type_name(program, record->type));
    note_sharing_fault(checker, record->type, MARKER_SHARE, diagnostic);
    diag_help(diagnostic, "a 'static mut' may have any type, and each use of it is unsafe");
    return false;
}

static bool check_c_value_type(Checker *checker, const Static *record) {
    Program *program = checker->program;
    const Type *type = type_get(program, record->type);
    if (type->has_error || type->kind == TYPE_INT || type->kind == TYPE_BOOL ||
        SAME(record->type, type_pointer(program, TY(C_CHAR), false)))
        return true;
    REPORT(checker, DIAG_NOT_FFI_SAFE, span_of_type(checker, record),
           "a C constant is an integer, a 'bool' or a '*CChar', not a '%s'", type_name(program, record->type));
    return false;
}

static bool check_linker_symbol_type(Checker *checker, const Static *record) {
    const Type *type = type_get(checker->program, record->type);
    if (type->has_error || type->kind == TYPE_POINTER)
        return true;
    REPORT(checker, DIAG_NOT_FFI_SAFE, span_of_type(checker, record), "a linker symbol is a raw pointer, not a '%s'",
           type_name(checker->program, record->type));
    return false;
}

static bool check_static_type(Checker *checker, const Static *record) {
    if (PRESENT(record->linker_symbol))
        return check_linker_symbol_type(checker, record);
    if (record->kind == STATIC_C_VALUE)
        return check_c_value_type(checker, record);
    if (PRESENT(record->c_name) && !check_c_data(checker, record->type, span_of_type(checker, record)))
        return false;
    return record->is_mutable || record->kind == STATIC_IMPORTED || check_shareable(checker, record);
}

static void resolve_static(Checker *checker, Static *record) {
    Program *program = checker->program;
    const Scope scope = scope_of_static(checker, record);
    record->type = resolve_type(checker, &scope, item_of(checker, record)->value.type, POSITION_STATIC);
    if (!check_static_type(checker, record))
        record->type = TY(ERROR);
    record->is_read_only = !record->is_mutable && !type_holds_thread_safe(program, record->type) &&
                           (record->kind != STATIC_INTERNAL || is_plain_data(program, record->type));
}

void resolve_all_statics(Checker *checker) {
    Program *program = checker->program;
    for (StaticId id = {1}; id.index < program->statics.count; id.index++)
        resolve_static(checker, program->statics.items[id.index]);
    check_sections(checker);
    for (StaticId id = {1}; id.index < program->statics.count; id.index++) {
        Static *record = program->statics.items[id.index];
        const Scope scope = scope_of_static(checker, record);
        if (record->kind == STATIC_INTERNAL || record->kind == STATIC_EXPORTED)
            record->value = check_initialiser(checker, &scope, item_of(checker, record)->value.value, record->type);
    }
}
