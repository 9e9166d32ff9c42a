// The attributes of the language (§28.1): where each may stand and what arguments it takes.
#include "check/decl/decl.h"

typedef enum {
    NO_ARGUMENTS,
    OPTIONAL_STRING,
    ONE_STRING,
    SOME_STRINGS,
    ONE_NAME,
    SOME_NAMES,
    ANY_NAMES,
    ONE_NUMBER
} ArgumentShape;

static const char *const SHAPE_TEXTS[] = {
    [NO_ARGUMENTS] = "no arguments", [OPTIONAL_STRING] = "one string or no arguments",
    [ONE_STRING] = "one string",     [SOME_STRINGS] = "one or more strings",
    [ONE_NAME] = "one name",         [ONE_NUMBER] = "one integer",
    [ANY_NAMES] = "only names",      [SOME_NAMES] = "one or more names",
};

enum {
    ON_DEFINITION = ON_FUNCTION | ON_METHOD | ON_INTERFACE_METHOD,
    ON_ANY_FUNCTION = ON_DEFINITION | ON_EXTERN_FUNCTION,
    ON_TYPE = ON_STRUCT | ON_ENUM,
};

typedef struct {
    const char *name;
    ArgumentShape shape;
    unsigned places; // Of AttributePlace.
    const char *places_text;
    bool is_library_only;
} AttributeRule;

static const AttributeRule RULES[] = {
    [ATTRIBUTE_EXPORT] = {"export", OPTIONAL_STRING, ON_FUNCTION | ON_CONSTANT | ON_STATIC,
                          "a top-level function, constant or static", false},
    [ATTRIBUTE_CALLBACK] = {"callback", NO_ARGUMENTS, ON_FUNCTION, "a top-level function", false},
    [ATTRIBUTE_SECTION] = {"section", ONE_STRING, ON_STATIC, "a static", false},
    [ATTRIBUTE_USED] = {"used", NO_ARGUMENTS, ON_STATIC, "a static", false},
    [ATTRIBUTE_LINKER_SYMBOL] = {"linkerSymbol", ONE_STRING, ON_IMPORTED_CONSTANT,
                                 "a constant without a value in an 'extern' block", false},
    [ATTRIBUTE_INTERRUPT] = {"interrupt", NO_ARGUMENTS, ON_FUNCTION, "a top-level function", false},
    [ATTRIBUTE_HOOK] = {"hook", ONE_NAME, ON_FUNCTION, "a top-level function", false},
    [ATTRIBUTE_HEADER] = {"header", SOME_STRINGS, ON_EXTERN_BLOCK, "an 'extern' block", false},
    [ATTRIBUTE_IMPLIED] = {"implied", NO_ARGUMENTS, ON_EXTERN_BLOCK, "an 'extern' block", true},
    [ATTRIBUTE_ASSERT_ON_USE] = {"assertOnUse", NO_ARGUMENTS, ON_EXTERN_BLOCK, "an 'extern' block", false},
    [ATTRIBUTE_RUNTIME] = {"runtime", ONE_STRING, ON_EXTERN_BLOCK, "an 'extern' block", true},
    [ATTRIBUTE_CNAME] = {"cname", ONE_STRING,
                         ON_EXTERN_FUNCTION | ON_EXTERN_STATIC | ON_IMPORTED_FIELD | ON_IMPORTED_TYPE,
                         "a declaration in an 'extern' block", false},
    [ATTRIBUTE_CTYPE] = {"ctype", ONE_STRING, ON_IMPORTED_TYPE, "a type in an 'extern' block", false},
    [ATTRIBUTE_BITS] = {"bits", ONE_NUMBER, ON_IMPORTED_FIELD, "a field of an imported type", false},
    [ATTRIBUTE_MACRO] = {"cmacro", NO_ARGUMENTS, ON_EXTERN_FUNCTION, "a function in an 'extern' block", false},
    [ATTRIBUTE_LVALUE] = {"lvalue", SOME_NAMES, ON_EXTERN_FUNCTION, "a function in an 'extern' block", false},
    [ATTRIBUTE_CVALUE] = {"cvalue", ONE_STRING, ON_ASSERTED_CONSTANT, "a constant in an 'extern' block", false},
    [ATTRIBUTE_CFG] = {"cfg", ONE_STRING,
                       ON_FUNCTION | ON_STATIC | ON_EXTERN_BLOCK | ON_EXTERN_FUNCTION | ON_EXTERN_STATIC |
                           ON_IMPORTED_FIELD,
                       "a top-level function, a static, an 'extern' block or an imported field", false},
    [ATTRIBUTE_ALIGN] = {"align", ONE_NUMBER, ON_STRUCT, "a struct", false},
    [ATTRIBUTE_REPR] = {"repr", SOME_NAMES, ON_TYPE, "a struct or an enum", false},
    [ATTRIBUTE_NONCOPY] = {"noncopy", NO_ARGUMENTS, ON_STRUCT, "a struct", false},
    [ATTRIBUTE_TRANSPARENT] = {"transparent", NO_ARGUMENTS, ON_STRUCT, "a struct", true},
    [ATTRIBUTE_CONSTANT] = {"constant", NO_ARGUMENTS, ON_FUNCTION | ON_METHOD | ON_EXTERN_FUNCTION,
                            "a function that is not an interface's", false},
    [ATTRIBUTE_THREAD_SAFE] = {"threadSafe", NO_ARGUMENTS, ON_STRUCT, "a struct", false},
    [ATTRIBUTE_MUST_DROP] = {"mustDrop", NO_ARGUMENTS, ON_STRUCT, "a struct", true},
    [ATTRIBUTE_INTERIOR_MUTABLE] = {"interiorMutable", NO_ARGUMENTS, ON_STRUCT, "a struct", true},
    [ATTRIBUTE_EFFECTS] = {"effects", ANY_NAMES, ON_ANY_FUNCTION, "a function", false},
    [ATTRIBUTE_EFFECTS_OF] = {"effectsOf", ANY_NAMES, ON_DEFINITION, "a function", false},
    [ATTRIBUTE_CONTEXT] = {"context", ONE_NAME, ON_DEFINITION | ON_STRUCT, "a function or a struct", false},
    [ATTRIBUTE_NO_PANIC] = {"noPanic", NO_ARGUMENTS, ON_FUNCTION | ON_METHOD, "a function that is not an interface's",
                            false},
    [ATTRIBUTE_FROM] = {"from", NO_ARGUMENTS, ON_VARIANT, "a variant of an enum", false},
    [ATTRIBUTE_INTO] = {"into", NO_ARGUMENTS, ON_METHOD, "a struct's or an enum's own method", false},
    [ATTRIBUTE_PLACED] = {"placed", NO_ARGUMENTS, ON_METHOD, "a struct's own method", false},
    [ATTRIBUTE_LANG] = {"lang", ONE_STRING, ON_ANY_FUNCTION | ON_TYPE | ON_FIELD, "a function, a type or a field",
                        true},
    [ATTRIBUTE_ON_DEMAND] = {"onDemand", ANY_NAMES, ON_ANY_FUNCTION | ON_TYPE, "a function or a type", true},
    [ATTRIBUTE_UNMET] = {"unmet", ONE_STRING, ON_ANY_FUNCTION, "a function", true},
    [ATTRIBUTE_COLLECTION] = {"collection", ANY_NAMES, ON_STRUCT, "a struct", true},
    [ATTRIBUTE_PROPERTY] = {"property", ANY_NAMES, ON_METHOD, "a method", true},
    [ATTRIBUTE_OTHERWISE] = {"otherwise", ONE_NAME, ON_METHOD, "a method", true},
    [ATTRIBUTE_APPENDER] = {"appender", NO_ARGUMENTS, ON_STRUCT, "a struct", true},
    [ATTRIBUTE_CELL] = {"cell", NO_ARGUMENTS, ON_STRUCT, "a struct", true},
    [ATTRIBUTE_FORWARDED] = {"forwarded", NO_ARGUMENTS, ON_METHOD, "a method", true},
    [ATTRIBUTE_CALLED_AS] = {"calledAs", ANY_NAMES, ON_FUNCTION | ON_EXTERN_FUNCTION, "a top-level function", true},
    [ATTRIBUTE_TAKES_CALL] = {"takesCall", NO_ARGUMENTS, ON_METHOD, "a method", true},
    [ATTRIBUTE_TAKES_TEMPLATE] = {"takesTemplate", NO_ARGUMENTS, ON_METHOD, "a method", true},
    [ATTRIBUTE_CROSSES_THREADS] = {"crossesThreads", NO_ARGUMENTS, ON_METHOD, "a method", true},
    [ATTRIBUTE_OUTLIVES_CALLER] = {"outlivesCaller", NO_ARGUMENTS, ON_METHOD, "a method", true},
    [ATTRIBUTE_PRIMITIVE] = {"primitive", NO_ARGUMENTS, ON_METHOD, "a method", true},
    [ATTRIBUTE_TEMPLATE] = {"template", ONE_NAME, ON_STRUCT, "a struct", true},
    [ATTRIBUTE_EXPANDS] = {"expands", ANY_NAMES, ON_STRUCT, "a struct", true},
    [ATTRIBUTE_TEST] = {"test", NO_ARGUMENTS, ON_FUNCTION, "a top-level function", false},
    [ATTRIBUTE_DERIVE] = {"derive", SOME_NAMES, ON_TYPE, "a struct or an enum", false},
    [ATTRIBUTE_NO_POLL] = {"noPoll", NO_ARGUMENTS, ON_DEFINITION, "a function that is written in CeeSafe", false},
    [ATTRIBUTE_OUT_OF_LINE] = {"outOfLine", NO_ARGUMENTS, ON_DEFINITION, "a function that is written in CeeSafe",
                               false},
    [ATTRIBUTE_MODULE] = {"module", NO_ARGUMENTS, ON_STRUCT, "a struct", false},
    [ATTRIBUTE_DESCRIPTION] = {"description", ONE_STRING, ON_STRUCT, "the '@module' struct", false},
    [ATTRIBUTE_AUTHOR] = {"author", SOME_STRINGS, ON_STRUCT, "the '@module' struct", false},
    [ATTRIBUTE_PARAMETER] = {"parameter", ONE_STRING, ON_STATIC, "a static", false},
    [ATTRIBUTE_PCI_IDS] = {"pciIds", SOME_STRINGS, ON_STRUCT, "a struct", false},
    [ATTRIBUTE_EXPORT_SYMBOL] = {"exportSymbol", NO_ARGUMENTS, ON_FUNCTION, "an '@export' function", false},
};

// A kernel's record gives these their meaning (driver/kernels/kernel.h).
static bool describes_module(const AttributeRule *rule) {
    return rule >= &RULES[ATTRIBUTE_MODULE] && rule <= &RULES[ATTRIBUTE_EXPORT_SYMBOL];
}

bool check_is_library_attribute(const char *name) {
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        if (RULES[i].is_library_only && strcmp(RULES[i].name, name) == 0)
            return true;
    return false;
}

static bool has_shape(const AstAttribute *attribute, ArgumentShape shape) {
    const bool takes_names = shape == ONE_NAME || shape == SOME_NAMES || shape == ANY_NAMES;
    FOR_EACH (const AstAttributeArgument, argument, attribute->arguments)
        if (argument->kind != (takes_names           ? AST_ARGUMENT_NAME
                               : shape == ONE_NUMBER ? AST_ARGUMENT_INT
                                                     : AST_ARGUMENT_STRING))
            return false;
    const uint32_t count = attribute->arguments.count;
    if (count == 0)
        return shape == NO_ARGUMENTS || shape == OPTIONAL_STRING || shape == ANY_NAMES;
    return shape == SOME_STRINGS || shape == SOME_NAMES || shape == ANY_NAMES || (count == 1 && shape != NO_ARGUMENTS);
}

static const AttributeRule *find_rule(Checker *checker, AstName name) {
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        if (is_spelled(checker, name.symbol, RULES[i].name))
            return &RULES[i];
    Suggester suggester = {.wanted = spelling(checker, name.symbol)};
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        if (!RULES[i].is_library_only)
            suggest_offer(&suggester, RULES[i].name);
    suggest_attach(&suggester,
                   REPORT(checker, DIAG_BAD_ATTRIBUTE, name.span, "there is no attribute '@%s'", suggester.wanted),
                   name.span);
    return NULL;
}

static bool may_claim_thread_safety(const Checker *checker, Span span) {
    return source_package_at(checker->program->sources, span.start)->may_claim_thread_safety;
}

Attributes read_attributes(Checker *checker, const AstItem *item, AttributePlace place, bool is_privileged) {
    Attributes attributes = {{0}};
    FOR_EACH (const AstAttribute, attribute, item->attributes) {
        const AttributeRule *rule = find_rule(checker, attribute->name);
        const Span span = attribute->span;
        if (!rule)
            continue;
        if (rule->is_library_only && !is_privileged)
            REPORT(checker, DIAG_BAD_ATTRIBUTE, span, "only the library may use '@%s'", rule->name);
        else if (rule == &RULES[ATTRIBUTE_THREAD_SAFE] && !may_claim_thread_safety(checker, span))
            diag_help(REPORT(checker, DIAG_BAD_ATTRIBUTE, span, "only a trusted package may use '@%s'", rule->name),
                      "write 'trusted = true' in its 'ceesafe.toml', or for loose files pass '--trusted'");
        else if (describes_module(rule) && !checker->options.describes_module)
            REPORT(checker, DIAG_BAD_ATTRIBUTE, span, "'@%s' needs '--kernel linux'", rule->name);
        else if (!(rule->places & place))
            REPORT(checker, DIAG_BAD_ATTRIBUTE, span, "'@%s' belongs on %s", rule->name, rule->places_text);
        else if (!has_shape(attribute, rule->shape))
            REPORT(checker, DIAG_BAD_ATTRIBUTE, span, "'@%s' takes %s", rule->name, SHAPE_TEXTS[rule->shape]);
        else if (attributes.of[rule - RULES])
            REPORT(checker, DIAG_BAD_ATTRIBUTE, span, "'@%s' is written twice", rule->name);
        else
            attributes.of[rule - RULES] = attribute;
    }
    return attributes;
}
