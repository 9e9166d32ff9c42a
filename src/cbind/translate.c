// One binding for each name of a unit, whichever header it is from. All are listed and named before any is spelled,
// since the spelling of a type is its name.
#include "cbind/bindings.h"

#include "check/check.h"
#include "support/digits.h"

// One of the three is not null.
typedef struct {
    const CTag *tag;
    const CItem *item;
    const CMacro *macro;
} Origin;

typedef struct {
    CUnit *unit;
    Bindings bindings;
    VEC(Origin) origins; // One for each binding.
} Translator;

// Listing.

static void list(Translator *translator, Origin origin, Binding binding) {
    VEC_PUSH(translator->unit->arena, &translator->origins, origin);
    bindings_add(translator->unit->job->arena, &translator->bindings, binding);
}

static Binding binding_of(const CUnit *unit, BindingKind kind, Symbol name, HeaderId owner, const char *obstacle) {
    return (Binding){kind, .key = name, .c_name = name, .owner = owner,
                     .translation.obstacle = obstacle ? obstacle : name_obstacle(unit, name)};
}

static void list_tag(Translator *translator, const CTag *tag) {
    const bool is_enum = tag->kind == TAG_ENUM;
    const char *obstacle = tag->is_deprecated ? "it is deprecated"
                           : !is_enum         ? NULL
                           : tag->bits == 0   ? "it is not defined"
                           : tag->bits > 64   ? "it has more than 64 bits"
                                              : NULL;
    Binding binding =
        binding_of(translator->unit, is_enum ? BINDS_ENUM : BINDS_RECORD, tag->name, tag->owner, obstacle);
    binding.key = key_of_tag(translator->unit, tag);
    list(translator, (Origin){.tag = tag}, binding);
}

// A constant takes the place of whatever it hides. A macro with no body, such as a guard, declares nothing.
static bool is_listed(const CUnit *unit, const CMacro *macro) {
    if (!macro->is_defined || (!*macro->body && !macro->takes_arguments))
        return false;
    if (c_find_typedef(unit, job_text(unit->job, macro->name)))
        return false;
    return !map_get(&unit->items_by_name, macro->name.index) ||
           (macro->kind != MACRO_OTHER && c_is_hidden_by_macro(unit, macro->name));
}

static void list_macro(Translator *translator, const CMacro *macro) {
    const Job *job = translator->unit->job;
    const char *fault = check_c_name_fault(job_text(job, macro->name));
    const char *obstacle = macro->takes_arguments       ? "a macro's parameters have no types"
                           : macro->kind == MACRO_OTHER ? "it is neither an integer constant nor a string"
                           : fault                      ? arena_format(job->arena, "its name %s", fault)
                                                        : NULL;
    list(translator, (Origin){.macro = macro},
         (Binding){BINDS_CONSTANT, .key = macro->name, .c_name = macro->name, .owner = macro->owner,
                   .translation.obstacle = obstacle});
}

static bool is_replaced(const CUnit *unit, const CItem *item) {
    const CMacro *macro = c_find_macro(unit, item->name);
    return macro && is_listed(unit, macro);
}

static void list_all(Translator *translator) {
    static const BindingKind KINDS[] = {
        [ITEM_C_FUNCTION] = BINDS_FUNCTION, [ITEM_C_VARIABLE] = BINDS_STATIC, [ITEM_C_ENUMERATOR] = BINDS_CONSTANT};
    const CUnit *unit = translator->unit;
    for (uint32_t i = 0; i < unit->tags.count; i++)
        if (PRESENT(unit->tags.items[i]->name))
            list_tag(translator, unit->tags.items[i]);
    FOR_EACH (const CItem, item, unit->items)
        if (!is_replaced(unit, item))
            list(translator, (Origin){.item = item},
                 binding_of(unit, KINDS[item->kind], item->name, item->owner, item->obstacle));
    FOR_EACH (const CMacro, macro, unit->macros)
        if (is_listed(unit, macro))
            list_macro(translator, macro);
}

// Spelling.

static void draft_head(Draft *draft, const Binding *binding, const char *attribute, const char *keyword) {
    const Job *job = draft->speller->unit->job;
    if (attribute)
        draft_c_name(draft, attribute, job_text(job, binding->c_name), binding->name);
    buffer_format(&draft->text, "%s %s", keyword, job_text(job, binding->name));
}

static void draft_tag(Draft *draft, const CTag *tag, Binding *binding) {
    if (tag->is_named_by_typedef)
        buffer_format(&draft->text, "@ctype(\"%s\") ", job_text(draft->speller->unit->job, tag->name));
    draft_head(draft, binding, tag->is_named_by_typedef ? NULL : "cname", c_tag_keyword(tag));
    if (tag->kind == TAG_ENUM)
        buffer_format(&draft->text, ": %c%u;", tag->is_signed ? 'i' : 'u', tag->bits);
    else
        translate_members(draft->speller, tag, binding);
}

static void draft_value(Draft *draft, CValue value) {
    buffer_text(&draft->text, value.is_negative ? " = -" : " = ");
    buffer_decimal(&draft->text, value.magnitude);
    buffer_char(&draft->text, ';');
}

static const char *first_type_that_holds(CValue value) {
    return value.magnitude <= (uint64_t)INT32_MAX + value.is_negative   ? "i32"
           : !value.is_negative && value.magnitude <= UINT32_MAX        ? "u32"
           : value.magnitude <= (uint64_t)INT64_MAX + value.is_negative ? "i64"
                                                                        : "u64";
}

// The enum's binding, or null if a constant cannot have it for its type.
static const Binding *usable_enum(const Speller *speller, const CTag *tag) {
    const Binding *type = PRESENT(tag->name) ? bindings_find(speller->bindings, key_of_tag(speller->unit, tag)) : NULL;
    return type && !type->translation.obstacle ? type : NULL;
}

static void draft_enumerator(Draft *draft, const CItem *item, Binding *binding) {
    const Binding *type = usable_enum(draft->speller, item->tag);
    draft_head(draft, binding, "cvalue", "const");
    buffer_text(&draft->text, ": ");
    if (type) {
        binding->parent = type->key;
        draft_type(draft, &(CType){C_TAGGED, .tag = item->tag}, AS_PASSED);
    } else {
        buffer_text(&draft->text, first_type_that_holds(item->value));
    }
    draft_value(draft, item->value);
}

// Only a constant's value is compared with C's, so any type that holds it is right.
static void draft_macro(Draft *draft, const CMacro *macro, const Binding *binding) {
    draft_head(draft, binding, "cvalue", "const");
    buffer_text(&draft->text, ": ");
    if (macro->kind == MACRO_STRING) {
        buffer_text(&draft->text, "*CChar;");
        return;
    }
    const CType *type = macro->type;
    if (type->kind == C_BOOL) {
        buffer_text(&draft->text, macro->value.magnitude ? "bool = true;" : "bool = false;");
        return;
    }
    if (type->kind == C_INTEGER && type->rank == RANK_LONG_LONG)
        buffer_text(&draft->text, type->is_unsigned ? "u64" : "i64");
    else if (type->kind == C_INTEGER || (type->kind == C_TAGGED && usable_enum(draft->speller, type->tag)))
        draft_type(draft, type, AS_PASSED);
    else
        buffer_text(&draft->text, first_type_that_holds(macro->value));
    draft_value(draft, macro->value);
}

static void draft_variable(Draft *draft, const CType *type, const Binding *binding) {
    const CType *element = type;
    while (element->kind == C_ARRAY)
        element = element->inner;
    draft_head(draft, binding, "cname", element->is_const ? "static" : "static mut");
    buffer_text(&draft->text, ": ");
    draft_type(draft, type, AS_STATIC);
    buffer_char(&draft->text, ';');
}

// The C library puts `__` before each.
static Symbol parameter_name(const CUnit *unit, Symbol written, uint32_t position) {
    const char *name = job_text(unit->job, written);
    name += strspn(name, "_");
    const bool is_usable = *name && !is_digit(*name) && !check_c_name_fault(name);
    return intern_text(&unit->job->names, is_usable ? name : arena_format(unit->arena, "p%u", position));
}

static void draft_parameters(Draft *draft, const CType *function) {
    const CUnit *unit = draft->speller->unit;
    Map taken = {0};
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Symbol name = parameter_name(unit, function->parameters.items[i].name, i);
        buffer_format(&draft->text, "%s%s: ", i == 0 ? "" : ", ",
                      job_text(unit->job, name_take(unit->job, unit->arena, &taken, name)));
        draft_type(draft, function->parameters.items[i].type, AS_PASSED);
    }
    buffer_text(&draft->text, function->is_variadic ? ", ..." : "");
}

// A macro may stand in front of a function, and a macro is never given a `bool` (§28.2).
static bool is_macro_of_bool(const CUnit *unit, const CType *function, Symbol name) {
    const CMacro *macro = c_find_macro(unit, name);
    FOR_EACH (const CParameter, parameter, function->parameters)
        if (parameter->type->kind == C_BOOL)
            return macro && macro->takes_arguments;
    return false;
}

static void draft_function(Draft *draft, const CType *function, const Binding *binding) {
    if (function->kind != C_FUNCTION) {
        draft_type(draft, function, AS_PASSED);
        return;
    }
    if (!function->has_prototype || (function->is_variadic && function->parameters.count == 0))
        draft_refuse(draft, "it has no prototype");
    if (is_macro_of_bool(draft->speller->unit, function, binding->c_name))
        draft_refuse(draft, "it is also a macro, and takes a 'bool'");
    draft_head(draft, binding, "cname", "fn");
    buffer_char(&draft->text, '(');
    draft_parameters(draft, function);
    buffer_text(&draft->text, function->inner->kind != C_VOID ? ") -> " : function->never_returns ? ") -> never" : ")");
    if (function->inner->kind != C_VOID)
        draft_type(draft, function->inner, AS_PASSED);
    buffer_char(&draft->text, ';');
}

static void draft_item(Draft *draft, const CItem *item, Binding *binding) {
    switch (item->kind) {
    case ITEM_C_FUNCTION:
        draft_function(draft, item->type, binding);
        break;
    case ITEM_C_VARIABLE:
        draft_variable(draft, item->type, binding);
        break;
    case ITEM_C_ENUMERATOR:
        draft_enumerator(draft, item, binding);
        break;
    }
}

static void spell(const Speller *speller, Binding *binding, Origin origin) {
    if (binding->translation.obstacle)
        return;
    Draft draft = draft_start(speller);
    if (origin.tag)
        draft_tag(&draft, origin.tag, binding);
    else if (origin.item)
        draft_item(&draft, origin.item, binding);
    else
        draft_macro(&draft, origin.macro, binding);
    binding->translation = draft_finish(&draft);
}

Bindings translate_unit(CUnit *unit, const Wishes *wishes) {
    Translator translator = {.unit = unit};
    list_all(&translator);
    name_bindings(unit, wishes, &translator.bindings);
    const Speller speller = speller_for(unit, &translator.bindings);
    for (uint32_t i = 0; i < translator.origins.count; i++)
        spell(&speller, &translator.bindings.list.items[i], translator.origins.items[i]);
    return translator.bindings;
}
