// Reading the fields of a TOML table: ask for each field that it may have, and then `fields_finish` refuses the rest.
// A field that is faulty is reported and reads as absent, so the caller looks for faults once, at its end.
#ifndef PACKAGES_FIELDS_H
#define PACKAGES_FIELDS_H

#include "host/process.h"
#include "packages/toml.h"

// A string of a file.
typedef struct {
    const char *text; // Null if the field is absent.
    Span span;
} Setting;
typedef VEC(Setting) Settings;

// What is wrong with a text, to follow it in a message, or null. forms.h has these.
typedef const char *Form(const char *text);

// Start one with its first three members.
typedef struct {
    Diagnostics *diagnostics;
    DiagCode code; // For a field that is missing, unknown or invalid.
    const Toml *table;
    Words known;
} Fields;

// Null if it is absent.
const Toml *fields_find(Fields *fields, const char *key);
const Toml *fields_of_kind(Fields *fields, const char *key, TomlKind kind);

// `form` may be null.
Setting fields_text(Fields *fields, const char *key, Form *form);
Setting fields_required_text(Fields *fields, const char *key, Form *form);
void fields_append_list(Fields *fields, const char *key, Form *form, Settings *list);
bool fields_flag(Fields *fields, const char *key, bool fallback);

// The value's place among `choices`, which end with null, or 0 if it is absent.
unsigned fields_choice(Fields *fields, const char *key, const char *const *choices);

// Whether `value`, which need not be a field of the table, is of that kind.
bool fields_check_kind(const Fields *fields, const Toml *value, TomlKind kind);
Setting fields_check_text(const Fields *fields, Setting setting, Form *form);

// Reports the keys that the table has twice, with `code`.
void fields_refuse_repeats(const Fields *fields, DiagCode code);

// The tables with the header `[[key]]`, in order.
typedef VEC(const Toml *) TomlTables;
TomlTables fields_repeated(Fields *fields, const char *key);

void fields_finish(const Fields *fields);

static inline Fields fields_within(const Fields *outer, const Toml *table) {
    return (Fields){outer->diagnostics, outer->code, .table = table};
}

#endif
