#include "packages/fields.h"

#include "diagnostics/suggest.h"
#include "support/interner.h"

static const char *describe_kind(TomlKind kind) {
    switch (kind) {
    case TOML_STRING:
        return "a string";
    case TOML_BOOLEAN:
        return "'true' or 'false'";
    case TOML_ARRAY:
        return "an array of strings";
    case TOML_TABLE:
        return "a table";
    }
    UNREACHABLE();
}

bool fields_check_kind(const Fields *fields, const Toml *value, TomlKind kind) {
    if (value->is_repeatable)
        diag_report(fields->diagnostics, fields->code, value->span, "there is one '%s', written with single brackets",
                    value->key);
    else if (value->kind != kind && value->key)
        diag_report(fields->diagnostics, fields->code, value->span, "'%s' must be %s", value->key, describe_kind(kind));
    else if (value->kind != kind)
        diag_report(fields->diagnostics, fields->code, value->span, "this must be %s", describe_kind(kind));
    return value->kind == kind && !value->is_repeatable;
}

Setting fields_check_text(const Fields *fields, Setting setting, Form *form) {
    const char *fault = form ? form(setting.text) : NULL;
    if (!fault)
        return setting;
    diag_report(fields->diagnostics, fields->code, setting.span, "'%s' %s", setting.text, fault);
    return (Setting){0};
}

const Toml *fields_find(Fields *fields, const char *key) {
    VEC_PUSH(fields->diagnostics->arena, &fields->known, key);
    FOR_EACH (const Toml, part, fields->table->parts)
        if (strcmp(part->key, key) == 0)
            return part;
    return NULL;
}

const Toml *fields_of_kind(Fields *fields, const char *key, TomlKind kind) {
    const Toml *value = fields_find(fields, key);
    return value && fields_check_kind(fields, value, kind) ? value : NULL;
}

Setting fields_text(Fields *fields, const char *key, Form *form) {
    const Toml *value = fields_of_kind(fields, key, TOML_STRING);
    return value ? fields_check_text(fields, (Setting){value->text, value->span}, form) : (Setting){0};
}

Setting fields_required_text(Fields *fields, const char *key, Form *form) {
    if (!fields_find(fields, key))
        diag_report(fields->diagnostics, fields->code, fields->table->span, "this has no '%s'", key);
    return fields_text(fields, key, form);
}

void fields_append_list(Fields *fields, const char *key, Form *form, Settings *list) {
    const Toml *array = fields_of_kind(fields, key, TOML_ARRAY);
    if (!array)
        return;
    FOR_EACH (const Toml, element, array->parts)
        if (fields_check_kind(fields, element, TOML_STRING) &&
            fields_check_text(fields, (Setting){element->text, element->span}, form).text)
            VEC_PUSH(fields->diagnostics->arena, list, (Setting){element->text, element->span});
}

bool fields_flag(Fields *fields, const char *key, bool fallback) {
    const Toml *value = fields_of_kind(fields, key, TOML_BOOLEAN);
    return value ? value->is_true : fallback;
}

unsigned fields_choice(Fields *fields, const char *key, const char *const *choices) {
    const Setting value = fields_text(fields, key, NULL);
    if (!value.text)
        return 0;
    Buffer all = {.arena = fields->diagnostics->arena};
    for (unsigned i = 0; choices[i]; i++) {
        if (strcmp(value.text, choices[i]) == 0)
            return i;
        buffer_format(&all, "%s'%s'", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    }
    diag_report(fields->diagnostics, fields->code, value.span, "'%s' is %s, not '%s'", key, buffer_string(&all),
                value.text);
    return 0;
}

void fields_refuse_repeats(const Fields *fields, DiagCode code) {
    Arena scratch = {0};
    Interner keys;
    interner_init(&keys, &scratch);
    const Toml **firsts = ARENA_ARRAY(&scratch, const Toml *, (size_t)fields->table->parts.count + 1); // By Symbol.
    FOR_EACH (const Toml, part, fields->table->parts) {
        const Toml **first = &firsts[intern_text(&keys, part->key).index];
        if (!*first)
            *first = part;
        else if (!part->is_repeatable || !(*first)->is_repeatable)
            diag_note(diag_report(fields->diagnostics, code, part->key_span, "'%s' is given twice", part->key),
                      (*first)->key_span, "it is first given here");
    }
    arena_free(&scratch);
}

TomlTables fields_repeated(Fields *fields, const char *key) {
    TomlTables tables = {0};
    VEC_PUSH(fields->diagnostics->arena, &fields->known, key);
    FOR_EACH (const Toml, part, fields->table->parts) {
        if (strcmp(part->key, key) != 0)
            continue;
        if (part->is_repeatable)
            VEC_PUSH(fields->diagnostics->arena, &tables, part);
        else
            diag_report(fields->diagnostics, fields->code, part->key_span, "each entry starts with '[[%s]]'", key);
    }
    return tables;
}

static void refuse_if_unknown(const Fields *fields, const Toml *part) {
    Suggester suggester = {.wanted = part->key};
    FOR_EACH (const Word, key, fields->known) {
        if (strcmp(*key, part->key) == 0)
            return;
        suggest_offer(&suggester, *key);
    }
    const bool is_header = span_is_same(part->key_span, part->span);
    const char *place = fields->table->key;
    Diagnostic *unknown =
        is_header || !place
            ? diag_report(fields->diagnostics, fields->code, part->key_span,
                          is_header ? "unknown table '%s'" : "'%s' comes before the first table", part->key)
            : diag_report(fields->diagnostics, fields->code, part->key_span, "'%s' has no field '%s'", place,
                          part->key);
    if (suggester.count != 0)
        diag_help(unknown, "did you mean '%s'?", suggester.best[0]);
}

void fields_finish(const Fields *fields) {
    fields_refuse_repeats(fields, DIAG_BAD_TOML);
    FOR_EACH (const Toml, part, fields->table->parts)
        refuse_if_unknown(fields, part);
}
