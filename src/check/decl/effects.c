// The attributes that speak of effects (§32.2, §32.3, §32.5). They are only recorded here: bodies are judged later.
#include "check/decl/decl.h"

bool read_effect_list(Checker *checker, const AstAttribute *attribute, bool is_of_extern, Effects *effects) {
    *effects = 0;
    FOR_EACH (const AstAttributeArgument, argument, attribute->arguments) {
        unsigned i = 0;
        while (i < EFFECT_COUNT &&
               !(argument->kind == AST_ARGUMENT_NAME && is_spelled(checker, argument->text, effect_name(i))))
            i++;
        if (i == EFFECT_COUNT) {
            REPORT(checker, DIAG_BAD_ATTRIBUTE, argument->span, "an effect is 'sleep', 'alloc', 'suspend' or 'spin'");
            return false;
        }
        if (1U << i == EFFECT_SPIN && !is_of_extern) {
            REPORT(checker, DIAG_BAD_ATTRIBUTE, argument->span,
                   "only an extern function declares 'spin': it is inferred of all else, and no list limits it");
            return false;
        }
        *effects |= (Effects)(1U << i);
    }
    return true;
}

static EffectContext read_context(Checker *checker, const AstAttribute *attribute) {
    if (!attribute)
        return CONTEXT_ANY;
    const AstAttributeArgument *name = attribute->arguments.items;
    for (EffectContext context = CONTEXT_ATOMIC; context < CONTEXT_COUNT; context++)
        if (is_spelled(checker, name->text, context_name(context)))
            return context;
    REPORT(checker, DIAG_BAD_ATTRIBUTE, name->span, "a context is 'atomic', 'masked', 'softirq' or 'irq'");
    return CONTEXT_ANY;
}

void declare_function_effects(Checker *checker, Function *function, const Attributes *attributes) {
    const AstAttribute *list = attributes->of[ATTRIBUTE_EFFECTS];
    function->effects.has_list =
        list && read_effect_list(checker, list, function->kind == FUNCTION_EXTERN, &function->effects.list);
    function->effects.context = read_context(checker, attributes->of[ATTRIBUTE_CONTEXT]);
    function->effects.of_parameters = attributes->of[ATTRIBUTE_EFFECTS_OF];
}

void declare_struct_context(Checker *checker, Adt *adt, const AstAttribute *attribute) {
    const EffectContext context = read_context(checker, attribute);
    if (context == CONTEXT_SOFTIRQ || context == CONTEXT_IRQ)
        REPORT(checker, DIAG_BAD_ATTRIBUTE, attribute->span, "the context of a struct is 'atomic' or 'masked'");
    adt->marks.is_masking = context == CONTEXT_MASKED;
    adt->marks.is_guard = context == CONTEXT_ATOMIC || adt->marks.is_masking;
}

static Parameter *find_parameter(const Function *function, Symbol name) {
    FOR_EACH (Parameter, parameter, function->parameters)
        if (SAME(parameter->name, name))
            return parameter;
    return NULL;
}

void mark_counted_parameters(Checker *checker, Function *function) {
    if (!function->effects.of_parameters)
        return;
    if (function->effects.of_parameters->arguments.count == 0)
        REPORT(checker, DIAG_BAD_EFFECTS_OF, function->effects.of_parameters->span,
               "'@effectsOf' names one or more parameters");
    FOR_EACH (const AstAttributeArgument, name, function->effects.of_parameters->arguments) {
        Parameter *parameter = find_parameter(function, name->text);
        const Type *signature = parameter ? type_signature(checker->program, parameter->type) : NULL;
        if (!parameter)
            REPORT(checker, DIAG_BAD_EFFECTS_OF, name->span, "there is no parameter '%s'",
                   spelling(checker, name->text));
        else if (signature && signature->form != FORM_C)
            parameter->is_counted_by_caller = true;
        else if (!SAME(parameter->type, TY(ERROR)))
            REPORT(checker, DIAG_BAD_EFFECTS_OF, name->span, "'%s' is a '%s', and not a function or a closure",
                   spelling(checker, name->text), type_name(checker->program, parameter->type));
    }
}
