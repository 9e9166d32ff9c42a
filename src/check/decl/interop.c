// What C sees of a program (§28): its names, its headers and the types that cross. Every text that reaches the
// generated C from here is checked character by character, so none can be anything but the name or path it stands for.
#include "check/decl/decl.h"

#include "support/text.h"
#include "types/c_members.h"
#include "types/integer.h"

#define WORD_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

static const char *const C_WORDS[] = {
    "NULL",   "auto",   "bool", "break",    "case",     "char",     "const", "continue", "default", "do",
    "double", "else",   "enum", "extern",   "false",    "float",    "for",   "goto",     "if",      "inline",
    "int",    "long",   "main", "register", "restrict", "return",   "short", "signed",   "sizeof",  "static",
    "struct", "switch", "true", "typedef",  "union",    "unsigned", "void",  "volatile", "while",
};
static const char *const RESERVED_WORDS[] = {
    "_Alignas",      "_Alignof",      "_Atomic",    "_Bool",          "_Complex",      "_Generic",
    "_Imaginary",    "_Noreturn",     "_Pragma",    "_Static_assert", "_Thread_local", "__asm__",
    "__attribute__", "__extension__", "__inline__", "__typeof__",
};

// What a header has defined may have a name that C reserves for its implementation.
typedef enum { NAME_IS_OURS, NAME_IS_IMPORTED } NameOwner;

typedef enum { C_ORDINARY_NAME, C_STRUCT_TAG } CNameSpace;

static bool is_made_of(const Checker *checker, Symbol symbol, const char *characters) {
    const uint32_t length = symbol_length(checker->program->interner, symbol);
    return length != 0 && strspn(spelling(checker, symbol), characters) == length;
}

static bool is_upper_case(char c) {
    return c >= 'A' && c <= 'Z';
}

// Null if the identifier is free for a declaration.
static const char *reservation(const char *name, NameOwner owner, bool is_privileged) {
    for (size_t i = 0; i < COUNT_OF(C_WORDS); i++)
        if (strcmp(name, C_WORDS[i]) == 0)
            return "has a meaning of its own in C";
    for (size_t i = 0; i < COUNT_OF(RESERVED_WORDS); i++)
        if (strcmp(name, RESERVED_WORDS[i]) == 0)
            return "has a meaning of its own in C";
    if (owner == NAME_IS_OURS && name[0] == '_' && (name[1] == '_' || is_upper_case(name[1])))
        return "is reserved by C: only '@cname' or '@ctype' can import it";
    const bool is_ours = text_starts(name, "ceesafe_") || text_starts(name, "cee_") || text_starts(name, "CEE_") ||
                         (text_starts(name, "cee") && is_upper_case(name[3]));
    return is_ours && !is_privileged ? "is reserved for the runtime and the generated code" : NULL;
}

static bool check_name(Checker *checker, AstName name, NameOwner owner, bool is_privileged) {
    const char *text = spelling(checker, name.symbol);
    if (!is_made_of(checker, name.symbol, WORD_CHARACTERS) || (text[0] >= '0' && text[0] <= '9')) {
        REPORT(checker, DIAG_BAD_C_NAME, name.span,
               "a C name is letters, digits and '_', and does not start with a digit");
        return false;
    }
    const char *fault = reservation(text, owner, is_privileged);
    if (fault)
        REPORT(checker, DIAG_BAD_C_NAME, name.span, "the C name '%s' %s", text, fault);
    return !fault;
}

bool check_c_name(Checker *checker, AstName name, bool is_privileged) {
    return check_name(checker, name, NAME_IS_OURS, is_privileged);
}

bool check_imported_name(Checker *checker, AstName declared, const AstAttribute *given, bool is_privileged) {
    if (!given)
        return check_c_name(checker, declared, is_privileged);
    const AstAttributeArgument *name = given->arguments.items;
    return check_name(checker, (AstName){name->text, name->span}, NAME_IS_IMPORTED, is_privileged);
}

void check_member_name(Checker *checker, AstName declared, const AstAttribute *given, bool is_privileged) {
    if (!given) {
        check_c_name(checker, declared, is_privileged);
        return;
    }
    Interner *interner = checker->program->interner;
    const AstAttributeArgument *path = given->arguments.items;
    const char *text = spelling(checker, path->text), *end = text + symbol_length(interner, path->text);
    for (bool is_valid = true; is_valid && text <= end;) {
        const char *dot = memchr(text, '.', (size_t)(end - text));
        const size_t length = (size_t)((dot ? dot : end) - text);
        is_valid =
            check_name(checker, (AstName){intern(interner, text, length), path->span}, NAME_IS_IMPORTED, is_privileged);
        text += length + 1;
    }
}

const char *check_c_name_fault(const char *name) {
    return name[strspn(name, WORD_CHARACTERS)] != '\0' ? "has more than letters, digits and '_'"
                                                       : reservation(name, NAME_IS_IMPORTED, false);
}

// Dependencies are collected first, so the owner is never in a package that depends on this one.
static void report_taken_c_name(Checker *checker, const CClaim *owner, AstName name, const Package *package) {
    const Package *other = program_package(checker->program, owner->declaration);
    Diagnostic *diagnostic = REPORT(checker, DIAG_DUPLICATE_ITEM, name.span, "the C name '%s' is declared twice",
                                    spelling(checker, name.symbol));
    diag_note(diagnostic, owner->span, "the package '%s' declares it here", other->name);
    if (package_dependency(package, other->name))
        diag_help(diagnostic, "%sremove this declaration, and use '%s.%s'",
                  owner->declaration->visibility == VISIBILITY_PUBLIC ? "" : "make that one 'public', ", other->name,
                  spelling(checker, owner->declaration->name));
}

// A C name has one declaration in the build. Two of one CeeSafe name in a package have been reported as that. The
// library claims none, since a kernel's own sources declare and define what lib/kernel binds.
static bool claim_checked_name(Checker *checker, CNameSpace space, AstName name, const Declaration *declaration) {
    Declarations *tables = checker->declarations;
    Arena *arena = checker->program->arena;
    const Package *package = program_package(checker->program, declaration);
    if (!package->has_c_interface)
        return true;
    const uint64_t key = map_pair(space, name.symbol.index);
    const uint32_t earlier = map_get(&tables->c_names, key);
    if (!earlier) {
        VEC_PUSH(arena, &tables->c_claims, (CClaim){name.span, declaration});
        map_put(arena, &tables->c_names, key, tables->c_claims.count);
        return true;
    }
    const CClaim *owner = &tables->c_claims.items[earlier - 1];
    if (program_package(checker->program, owner->declaration) != package)
        report_taken_c_name(checker, owner, name, package);
    else if (!SAME(owner->declaration->name, declaration->name))
        report_duplicate(checker, DIAG_DUPLICATE_ITEM, "C name", name.symbol, owner->span, name.span);
    return false;
}

static bool claim_c_name(Checker *checker, CNameSpace space, AstName name, const Declaration *declaration) {
    return check_c_name(checker, name, program_package(checker->program, declaration)->is_privileged) &&
           claim_checked_name(checker, space, name, declaration);
}

Symbol declare_c_symbol(Checker *checker, const Declaration *declaration, const AstAttribute *attribute) {
    AstName name = {declaration->name, declaration->span};
    if (attribute && attribute->arguments.count != 0)
        name = (AstName){attribute->arguments.items[0].text, attribute->arguments.items[0].span};
    const bool is_imported = attribute && is_spelled(checker, attribute->name.symbol, "cname");
    if (check_name(checker, name, is_imported ? NAME_IS_IMPORTED : NAME_IS_OURS,
                   program_package(checker->program, declaration)->is_privileged))
        claim_checked_name(checker, C_ORDINARY_NAME, name, declaration);
    return name.symbol;
}

// A header that every build includes is not included again under a condition.
static void add_header(Checker *checker, Header header) {
    Program *program = checker->program;
    Map *known = &checker->declarations->header_paths;
    const uint32_t position = map_get(known, header.path.index);
    Header *earlier = position ? &program->headers.items[position - 1] : NULL;
    if (earlier && !PRESENT(header.condition.name))
        earlier->condition = header.condition;
    if (earlier && (!PRESENT(earlier->condition.name) || condition_equals(earlier->condition, header.condition)))
        return;
    VEC_PUSH(program->arena, &program->headers, header);
    map_put(program->arena, known, header.path.index, program->headers.count);
}

bool check_is_header_path(const char *path) {
    return path[0] != '\0' && path[strspn(path, WORD_CHARACTERS "./+-@~=, ")] == '\0' && !strstr(path, "//");
}

void declare_headers(Checker *checker, const AstAttribute *header, Span block, bool is_implied) {
    Program *program = checker->program;
    const BuildCondition condition = checker->declarations->block_condition;
    FOR_EACH (const AstAttributeArgument, path, header->arguments) {
        if (!check_is_header_path(spelling(checker, path->text)) ||
            strlen(spelling(checker, path->text)) != symbol_length(checker->program->interner, path->text)) {
            diag_help(REPORT(checker, DIAG_BAD_ATTRIBUTE, path->span, "this is not a path that '#include' can take"),
                      "write it as \"sys/types.h\" is written, without brackets or quotes of its own");
        } else if (!source_package_at(program->sources, block.start)->has_c_interface) {
            VEC_PUSH(program->arena, &program->library_headers, (Header){path->text, block, condition, is_implied});
        } else {
            add_header(checker, (Header){path->text, path->span, condition, false});
        }
    }
}

static void declare_c_struct(Checker *checker, Adt *adt, bool is_packed) {
    const Declaration *declaration = &adt->declaration;
    adt->c.layout = STRUCT_REPR_C;
    adt->c.is_packed = is_packed;
    claim_c_name(checker, C_STRUCT_TAG, (AstName){declaration->name, declaration->span}, declaration);
    FOR_EACH (const Field, field, adt->variants.items[0].fields)
        check_c_name(checker, (AstName){field->name, field->span},
                     program_package(checker->program, declaration)->is_privileged);
}

// An integer literal, perhaps negated. False after an error.
static bool read_variant_value(Checker *checker, AstId written, TypeId integer, uint64_t *value) {
    const AstNode *whole = ast_node(checker->ast, written);
    const bool is_negative = whole->kind == AST_UNARY && whole->unary.op == OP_NEG;
    const AstNode *literal = is_negative ? ast_node(checker->ast, whole->unary.operand) : whole;
    if (literal->kind != AST_INT || PRESENT(literal->integer.suffix) ||
        !integer_fits(type_get(checker->program, integer), is_negative, literal->integer.value)) {
        REPORT(checker, DIAG_BAD_ATTRIBUTE, whole->span,
               "a variant's value is an integer literal that fits in '%s', without a suffix",
               type_name(checker->program, integer));
        return false;
    }
    *value = is_negative ? 0 - literal->integer.value : literal->integer.value;
    return true;
}

// As in C, a variant without a value has the one after the last.
static void number_variants(Checker *checker, Adt *adt, TypeId integer) {
    const AstItemList members = syntax_of(checker, &adt->declaration)->container.members;
    const uint64_t last = integer_max(type_get(checker->program, integer));
    Map by_value = {0};
    for (uint32_t i = 0; i < adt->variants.count; i++) {
        Variant *variant = &adt->variants.items[i];
        const AstId written = ast_item(checker->ast, members.items[i])->number;
        variant->c_value = i == 0 ? 0 : variant[-1].c_value + 1;
        if (PRESENT(written) && !read_variant_value(checker, written, integer, &variant->c_value))
            return;
        const uint32_t earlier = map_get(&by_value, variant->c_value);
        if (!PRESENT(written) && i != 0 && variant[-1].c_value == last)
            REPORT(checker, DIAG_BAD_ATTRIBUTE, variant->span, "the value after the last one does not fit in '%s'",
                   type_name(checker->program, integer));
        else if (earlier)
            diag_note(REPORT(checker, DIAG_BAD_ATTRIBUTE, variant->span, "two variants have the same value"),
                      adt->variants.items[earlier - 1].span, "this is the first");
        map_put(checker->program->arena, &by_value, variant->c_value, i + 1);
        adt->c.has_values |= variant->c_value != i;
    }
}

// The exports header has a typedef for the enum and a constant `Enum_Variant` for each variant.
static void declare_c_enum(Checker *checker, Adt *adt, TypeId integer) {
    Program *program = checker->program;
    const Declaration *declaration = &adt->declaration;
    adt->c.tag_type = integer;
    number_variants(checker, adt, integer);
    bool is_valid =
        claim_c_name(checker, C_ORDINARY_NAME, (AstName){declaration->name, declaration->span}, declaration);
    for (uint32_t i = 0; is_valid && i < adt->variants.count; i++) {
        const Variant *variant = &adt->variants.items[i];
        const char *name = arena_format(program->arena, "%s_%s", spelling(checker, declaration->name),
                                        spelling(checker, variant->name));
        is_valid = claim_c_name(checker, C_ORDINARY_NAME,
                                (AstName){intern_text(program->interner, name), variant->span}, declaration);
    }
}

TypeId fixed_integer_named(const Checker *checker, Symbol name) {
    const Item item = builtin_item(checker, name);
    return item.kind == ITEM_TYPE && type_has_marker(checker->program, item.type, MARKER_FIXED_WIDTH) ? item.type
                                                                                                      : NO_TYPE;
}

void declare_repr(Checker *checker, Adt *adt, const AstAttribute *repr) {
    const Symbol argument = repr->arguments.items[0].text;
    const TypeId integer = fixed_integer_named(checker, argument);
    const bool is_packed = repr->arguments.count == 2 && is_spelled(checker, repr->arguments.items[1].text, "packed");
    const char *fault = NULL;
    if (syntax_of(checker, &adt->declaration)->generics.count != 0)
        fault = "a generic type has no '@repr'";
    else if (adt->kind != ADT_ENUM)
        fault = is_spelled(checker, argument, "C") && repr->arguments.count == 1U + is_packed
                    ? NULL
                    : "a struct's '@repr' is '@repr(C)' or '@repr(C, packed)'";
    else if (!PRESENT(integer) || repr->arguments.count != 1)
        fault = "an enum's '@repr' names an integer type of fixed width, as in '@repr(u8)'";
    else if (adt->has_payloads)
        fault = "an enum with payloads has no '@repr'";
    else if (adt->variants.count != 0 &&
             !integer_fits(type_get(checker->program, integer), false, adt->variants.count - 1))
        fault = "the enum has more variants than this type can number";
    if (fault)
        REPORT(checker, DIAG_BAD_ATTRIBUTE, repr->span, "%s", fault);
    else if (adt->kind == ADT_ENUM)
        declare_c_enum(checker, adt, integer);
    else
        declare_c_struct(checker, adt, is_packed);
}

static bool is_c_scalar(const Type *type) {
    return type->has_error || type->kind == TYPE_INT || type->kind == TYPE_BOOL || type->kind == TYPE_C_CHAR;
}

bool is_c_object(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_POINTER) {
        const TypeId contents = type_volatile_contents(program, type->inner);
        const TypeId pointee = PRESENT(contents) ? contents : type->inner;
        return SAME(pointee, TY(VOID)) || is_c_object(program, pointee);
    }
    return is_c_scalar(type) || type->kind == TYPE_FLOAT || type->form == FORM_C || type_is_imported(program, id) ||
           (type->kind == TYPE_ADT && program_adt(program, type->adt)->c.layout == STRUCT_REPR_C);
}

static void report_unsafe_type(Checker *checker, TypeId id, Span span, const char *what) {
    const Program *program = checker->program;
    Diagnostic *diagnostic =
        REPORT(checker, DIAG_NOT_FFI_SAFE, span, "a '%s' cannot be %s", type_name(program, id), what);
    if (type_is_view(program, id))
        diag_help(diagnostic, "pass its '.ptr' and its '.length'");
    else if (type_is_thin_reference(program, id))
        diag_help(diagnostic, "pass a raw pointer");
    else if (type_kind(program, id) == TYPE_POINTER)
        diag_help(diagnostic, "a pointer to a type that C does not know crosses as '*void'");
    else if (type_signature(program, id))
        diag_help(diagnostic, "a pointer to a function crosses as 'extern \"C\" fn(…)'");
    else if (type_is_struct(program, id))
        diag_help(diagnostic, "a struct crosses if it is marked '@repr(C)'");
    else if (type_is_fieldless_enum(program, id))
        diag_help(diagnostic, "an enum crosses by value only, and if it is marked as in '@repr(u8)'");
}

static void check_passed_type(Checker *checker, TypeId type, AstTypeId written) {
    const Program *program = checker->program;
    if (!is_c_object(program, type) &&
        !(type_is_enum(program, type) && PRESENT(type_adt_of(program, type)->c.tag_type)))
        report_unsafe_type(checker, type, type_span(checker, written), "passed between CeeSafe and C");
}

bool check_c_signature(Checker *checker, const Type *signature, Span span) {
    const TypeList parameters = type_list(checker->program, signature->arguments);
    for (uint32_t i = 0; i < parameters.count + !SAME(signature->inner, TY(VOID)); i++) {
        const TypeId type = i < parameters.count ? parameters.items[i] : signature->inner;
        if (is_c_object(checker->program, type))
            continue;
        report_unsafe_type(checker, type, span, "passed through a C function pointer");
        return false;
    }
    return true;
}

static void check_foreign_function(Checker *checker, const Function *function) {
    const AstItem *item = syntax_of(checker, &function->declaration);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        if (!is_macro_closure(checker->program, function, function->parameters.items[i].type))
            check_passed_type(checker, function->parameters.items[i].type, item->function.parameters.items[i].type);
    const bool is_exit =
        SAME(function->result, TY(NEVER)) &&
        (function->kind == FUNCTION_EXTERN || program_package(checker->program, &function->declaration)->is_privileged);
    if (!SAME(function->result, TY(VOID)) && !is_exit)
        check_passed_type(checker, function->result, item->function.result);
    if (function->is_variadic && type_is_enum(checker->program, function->result) &&
        PRESENT(type_adt_of(checker->program, function->result)->c.tag_type))
        report_unsafe_type(checker, function->result, type_span(checker, item->function.result),
                           "the result of a variadic function");
}

static void check_c_struct(Checker *checker, const Adt *adt) {
    const Program *program = checker->program;
    FOR_EACH (const Field, field, adt->variants.items[0].fields) {
        TypeId element = field->type;
        while (type_kind(program, element) == TYPE_ARRAY)
            element = type_get(program, element)->inner;
        const TypeId wrapped = type_wrapped_scalar(program, element);
        if (!is_c_object(program, PRESENT(wrapped) ? wrapped : element))
            report_unsafe_type(checker, element, field->span, "in a field of a '@repr(C)' struct");
        else if (adt->c.is_packed &&
                 (type_holds_c_state(checker->program, element) || type_needs_drop(checker->program, element)))
            REPORT(checker, DIAG_NOT_FFI_SAFE, field->span,
                   "a packed struct would misalign a '%s', which is used in place", type_name(program, element));
    }
}

bool check_c_data(Checker *checker, TypeId type, Span span) {
    while (type_kind(checker->program, type) == TYPE_ARRAY)
        type = type_get(checker->program, type)->inner;
    const TypeId wrapped = type_wrapped_scalar(checker->program, type);
    if (is_c_object(checker->program, PRESENT(wrapped) ? wrapped : type))
        return true;
    report_unsafe_type(checker, type, span, "in a static that C shares");
    return false;
}

static void check_exported_constant(Checker *checker, const Constant *constant) {
    const Type *type = type_get(checker->program, constant->type);
    if (!is_c_scalar(type->kind == TYPE_ARRAY ? type_get(checker->program, type->inner) : type))
        REPORT(checker, DIAG_NOT_FFI_SAFE, type_span(checker, syntax_of(checker, &constant->declaration)->value.type),
               "an exported constant is an integer, a 'bool' or an array of them, not a '%s'",
               type_name(checker->program, constant->type));
}

void check_foreign_types(Checker *checker) {
    const Program *program = checker->program;
    for (AdtId id = {1}; id.index < program->adts.count; id.index++)
        if (program_adt(program, id)->c.layout == STRUCT_REPR_C)
            check_c_struct(checker, program_adt(program, id));
    for (FunctionId id = {1}; id.index < program->functions.count; id.index++) {
        const Function *function = program_function(program, id);
        if (function->c.hook != HOOK_NONE || function->c.is_interrupt)
            check_handler(checker, function);
        else if (PRESENT(function->c.name) || function->c.entry == C_ENTRY_CALLBACK)
            check_foreign_function(checker, function);
    }
    for (ConstantId id = {1}; id.index < program->constants.count; id.index++)
        if (PRESENT(program_constant(program, id)->c_name) && program_constant(program, id)->value)
            check_exported_constant(checker, program_constant(program, id));
        else if (PRESENT(program_constant(program, id)->c_value) && program_constant(program, id)->value)
            check_asserted_constant(checker, program_constant(program, id));
}
