// A C type as CeeSafe. The generated C writes each type back in C (§28.3) and has the C compiler compare the two, so a
// spelling must be of the very same type. One of the same size is a guess, and is never given.
#include "cbind/bindings.h"

typedef struct {
    const char *spelling, *c_typedef, *predefined;
    CMeaning meaning;
} StandardInteger;

// Which C type each is differs by target, and by whose typedef it is: Linux has its own.
static const StandardInteger STANDARD_INTEGERS[STANDARD_INTEGER_COUNT] = {
    {"u8", "uint8_t", "__UINT8_TYPE__", MEANS_WIDTH},    {"i8", "int8_t", "__INT8_TYPE__", MEANS_WIDTH},
    {"u16", "uint16_t", "__UINT16_TYPE__", MEANS_WIDTH}, {"i16", "int16_t", "__INT16_TYPE__", MEANS_WIDTH},
    {"u32", "uint32_t", "__UINT32_TYPE__", MEANS_WIDTH}, {"i32", "int32_t", "__INT32_TYPE__", MEANS_WIDTH},
    {"u64", "uint64_t", "__UINT64_TYPE__", MEANS_WIDTH}, {"i64", "int64_t", "__INT64_TYPE__", MEANS_WIDTH},
    {"usize", "size_t", "__SIZE_TYPE__", MEANS_SIZE},    {"isize", "ptrdiff_t", "__PTRDIFF_TYPE__", MEANS_SIZE},
};

Speller speller_for(CUnit *unit, const Bindings *bindings) {
    Speller speller = {.unit = unit, .bindings = bindings};
    for (size_t i = 0; i < STANDARD_INTEGER_COUNT; i++) {
        const CType *declared = c_find_typedef(unit, STANDARD_INTEGERS[i].c_typedef);
        const CMacro *macro = c_find_macro(unit, intern_text(&unit->job->names, STANDARD_INTEGERS[i].predefined));
        speller.standard_integers[i] = declared ? declared : c_parse_type(unit, macro ? macro->body : "", NULL);
    }
    return speller;
}

Symbol key_of_tag(const CUnit *unit, const CTag *tag) {
    return tag->is_named_by_typedef
               ? tag->name
               : intern_text(&unit->job->names,
                             arena_format(unit->arena, "%s %s", c_tag_keyword(tag), job_text(unit->job, tag->name)));
}

Draft draft_start(const Speller *speller) {
    return (Draft){.speller = speller, .text = {.arena = speller->unit->arena}};
}

void draft_refuse(Draft *draft, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!draft->translation.obstacle)
        draft->translation.obstacle = arena_vformat(draft->speller->unit->job->arena, format, arguments);
    va_end(arguments);
}

void draft_c_name(Draft *draft, const char *attribute, const char *c_name, Symbol name) {
    if (strcmp(c_name, job_text(draft->speller->unit->job, name)) != 0 || c_is_reserved(c_name))
        buffer_format(&draft->text, "@%s(\"%s\") ", attribute, c_name);
}

Translation draft_finish(Draft *draft) {
    if (draft->translation.obstacle)
        return (Translation){.obstacle = draft->translation.obstacle};
    draft->translation.text = arena_text(draft->speller->unit->job->arena, draft->text.bytes, draft->text.length);
    return draft->translation;
}

static const char *standard_spelling(const Speller *speller, const CType *type, CMeaning meaning) {
    for (size_t i = 0; i < STANDARD_INTEGER_COUNT; i++) {
        const CType *standard = speller->standard_integers[i];
        if (standard->kind == C_INTEGER && standard->rank == type->rank && standard->is_unsigned == type->is_unsigned &&
            STANDARD_INTEGERS[i].meaning == meaning)
            return STANDARD_INTEGERS[i].spelling;
    }
    return NULL;
}

// Where two spellings are the same type, a typedef decides. Without one, an `unsigned long` is a size.
static void draft_integer(Draft *draft, const CType *type) {
    const bool is_size =
        type->meaning == MEANS_SIZE || (type->meaning == MEANS_NOTHING && type->rank == RANK_LONG && type->is_unsigned);
    const char *spelling = is_size ? standard_spelling(draft->speller, type, MEANS_SIZE) : NULL;
    if (!spelling)
        spelling = standard_spelling(draft->speller, type, MEANS_WIDTH);
    if (spelling)
        buffer_text(&draft->text, spelling);
    else if (type->rank >= RANK_LONG)
        buffer_format(&draft->text, "C%sLong%s", type->is_unsigned ? "U" : "", type->rank == RANK_LONG ? "" : "Long");
    else
        draft_refuse(draft, "on this target, no integer type of CeeSafe's is the same as its own");
}

static void draft_tagged(Draft *draft, const CTag *tag, bool is_by_value) {
    const CUnit *unit = draft->speller->unit;
    const Binding *binding = PRESENT(tag->name) ? bindings_find(draft->speller->bindings, key_of_tag(unit, tag)) : NULL;
    if (!binding) {
        draft_refuse(draft, "it needs %s %s that has no name", tag->kind == TAG_ENUM ? "an" : "a", c_tag_keyword(tag));
    } else if (binding->translation.obstacle) {
        draft_refuse(draft, "it needs '%s', and %s", job_text(unit->job, binding->key), binding->translation.obstacle);
    } else if (is_by_value && !tag->is_defined) {
        draft_refuse(draft, "it needs '%s' by value, which is not defined", job_text(unit->job, binding->key));
    } else {
        buffer_text(&draft->text, job_text(unit->job, binding->name));
        VEC_PUSH(unit->job->arena, &draft->translation.mentions, (Mention){binding->key, is_by_value});
    }
}

static bool is_record(const CType *type) {
    return type->kind == C_TAGGED && type->tag->kind != TAG_ENUM;
}

static void draft_unqualified(Draft *draft, const CType *type, bool is_by_value);

static void draft_function_pointer(Draft *draft, const CType *function) {
    if (function->is_variadic || !function->has_prototype || function->never_returns || is_record(function->inner))
        draft_refuse(draft, "it needs a pointer to a function that %s",
                     function->is_variadic      ? "is variadic"
                     : !function->has_prototype ? "has no prototype"
                     : function->never_returns  ? "never returns"
                                                : "returns a struct");
    buffer_text(&draft->text, "extern \"C\" fn(");
    FOR_EACH (const CParameter, parameter, function->parameters) {
        buffer_text(&draft->text, parameter == function->parameters.items ? "" : ", ");
        draft_unqualified(draft, parameter->type, true);
    }
    buffer_text(&draft->text, function->inner->kind == C_VOID ? ")" : ") -> ");
    if (function->inner->kind != C_VOID)
        draft_unqualified(draft, function->inner, true);
}

static bool may_be_volatile(const CType *type) {
    return type->kind == C_INTEGER || type->kind == C_VOID;
}

static void draft_volatile(Draft *draft, const CType *type) {
    buffer_text(&draft->text, "Volatile<");
    draft_unqualified(draft, type, true);
    buffer_char(&draft->text, '>');
}

static void draft_pointer(Draft *draft, const CType *pointee) {
    if (pointee->kind == C_FUNCTION) {
        draft_function_pointer(draft, pointee);
        return;
    }
    buffer_text(&draft->text, pointee->is_const ? "*" : "*mut ");
    if (pointee->is_restrict)
        draft_refuse(draft, "it needs a pointer to a 'restrict' pointer");
    else if (pointee->is_volatile && !may_be_volatile(pointee))
        draft_refuse(draft, "it needs a pointer to something 'volatile' other than an integer");
    else if (pointee->is_volatile)
        draft_volatile(draft, pointee);
    else
        draft_unqualified(draft, pointee, false);
}

static void draft_unqualified(Draft *draft, const CType *type, bool is_by_value) {
    static const char *const PLAIN[] = {
        [C_VOID] = "void", [C_BOOL] = "bool", [C_CHAR] = "CChar", [C_FLOAT] = "f32", [C_DOUBLE] = "f64"};
    switch (type->kind) {
    case C_VOID:
    case C_BOOL:
    case C_CHAR:
    case C_FLOAT:
    case C_DOUBLE:
        buffer_text(&draft->text, PLAIN[type->kind]);
        break;
    case C_INTEGER:
        draft_integer(draft, type);
        break;
    case C_POINTER:
        draft_pointer(draft, type->inner);
        break;
    case C_TAGGED:
        draft_tagged(draft, type->tag, is_by_value);
        break;
    case C_ARRAY:
    case C_FUNCTION:
        draft_refuse(draft, "it needs a pointer to an array");
        break;
    case C_UNKNOWN:
        draft_refuse(draft, "CeeSafe has no type for '%s'", type->spelling);
        break;
    }
}

// A member that is `volatile` may be declared as a plain one (§31.1), and a static may not.
static void draft_object(Draft *draft, const CType *type, TypeUse use) {
    if (type->kind == C_ARRAY) {
        if (use == AS_MEMBER && type->inner->kind == C_ARRAY)
            draft_refuse(draft, "it is an array of arrays");
        if (use == AS_STATIC && (type->length == 0 || type->inner->is_volatile))
            draft_refuse(draft, type->length == 0 ? "it is an array without a length" : "it is a 'volatile' array");
        buffer_char(&draft->text, '[');
        draft_object(draft, type->inner, use);
        buffer_text(&draft->text, "; ");
        buffer_decimal(&draft->text, type->length);
        buffer_char(&draft->text, ']');
    } else if (type->kind == C_VOID) {
        draft_refuse(draft, "it is 'void'");
    } else if (type->is_volatile && type->kind == C_INTEGER && !type->is_const) {
        draft_volatile(draft, type);
    } else if (use == AS_STATIC && (type->is_volatile || type->is_restrict)) {
        draft_refuse(draft, "it is '%s'", type->is_volatile ? "volatile" : "restrict");
    } else if (type->kind == C_CHAR) {
        buffer_text(&draft->text, "u8");
    } else {
        draft_unqualified(draft, type, true);
    }
}

void draft_type(Draft *draft, const CType *type, TypeUse use) {
    if (use == AS_MEMBER || use == AS_STATIC)
        draft_object(draft, type, use);
    else
        draft_unqualified(draft, type, true);
}
