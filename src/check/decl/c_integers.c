// The integers that C's headers define: constants whose values C asserts (§28.2), and enums (§28.3).
#include "check/decl/decl.h"

// The length of the character constant at `text`, such as 'a', or 0.
static size_t character_length(const char *text) {
    return text[0] == '\'' && text[1] != '\0' && text[2] == '\'' ? 3 : 0;
}

// The expression is written between parentheses on one line, and nothing in it may end either.
static bool stays_enclosed(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (text[i] < ' ' || text[i] > '~' || text[i] == '"' || text[i] == '\\')
            return false;
    if (strstr(text, "/*") || strstr(text, "//") || strstr(text, "??") || strspn(text, " ") == length)
        return false;
    size_t depth = 0;
    for (const char *c = text; *c; c += *c == '\'' ? character_length(c) : 1) {
        if ((*c == '\'' && character_length(c) == 0) || (*c == ')' && depth == 0))
            return false;
        depth += *c == '(';
        depth -= *c == ')';
    }
    return depth == 0;
}

Symbol declare_c_value(Checker *checker, const Declaration *declaration, const AstAttribute *cvalue) {
    if (!cvalue) {
        check_c_name(checker, (AstName){declaration->name, declaration->span},
                     program_package(checker->program, declaration)->is_privileged);
        return declaration->name;
    }
    const AstAttributeArgument *written = cvalue->arguments.items;
    if (!stays_enclosed(spelling(checker, written->text), symbol_length(checker->program->interner, written->text)))
        diag_help(
            REPORT(checker, DIAG_BAD_ATTRIBUTE, written->span, "this is not an expression that '@cvalue' can take"),
            "write one line of ASCII with balanced parentheses, and no string, backslash or comment");
    return written->text;
}

void check_asserted_constant(Checker *checker, const Constant *constant) {
    const TypeKind kind = type_kind(checker->program, constant->type);
    if (kind != TYPE_INT && kind != TYPE_BOOL)
        REPORT(checker, DIAG_NOT_FFI_SAFE, type_span(checker, syntax_of(checker, &constant->declaration)->value.type),
               "a C constant with a value is an integer or a 'bool', not a '%s'",
               type_name(checker->program, constant->type));
}

void collect_imported_enum(Checker *checker, Declaration declaration, bool has_header) {
    Program *program = checker->program;
    const AstTypeId written = syntax_of(checker, &declaration)->container.target;
    require_header(checker, &declaration, has_header);
    const Symbol c_spelling = spell_in_c(checker, &declaration);
    const TypeId integer = fixed_integer_named(checker, bare_name(checker, written));
    if (!PRESENT(integer)) {
        REPORT(checker, DIAG_NOT_FFI_SAFE, type_span(checker, written),
               "C gives an enum one of the types 'u8' to 'u64' and 'i8' to 'i64'");
        declare_item_name(checker, declaration, (Item){.kind = ITEM_ERROR});
        return;
    }
    const TypeId type = type_c_integer(program, integer, declaration.name, c_spelling);
    VEC_PUSH(program->arena, &program->imported_enums, (ImportedEnum){type, integer, declaration});
    declare_item_name(checker, declaration, (Item){ITEM_TYPE, .type = type});
}
