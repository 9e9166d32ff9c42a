// The part of TOML that manifests, locks and indexes are written in: tables, arrays of tables, and values that are
// strings, booleans, arrays or inline tables. No string holds a control character.
#ifndef PACKAGES_TOML_H
#define PACKAGES_TOML_H

#include "diagnostics/diagnostics.h"
#include "support/buffer.h"

enum { TOML_MAX_BYTES = 16 << 20 };

typedef enum { TOML_STRING, TOML_BOOLEAN, TOML_ARRAY, TOML_TABLE } TomlKind;

// A document is a table, whose parts are the keys before the first header, and then a table for each header. Such a
// table's key is its whole name, as in `target.linux`. A key may be there twice.
typedef struct Toml {
    TomlKind kind;
    const char *key; // Null for an element of an array.
    Span key_span, span;
    const char *text;
    bool is_true;
    bool is_repeatable; // Its header is `[[key]]`.
    VEC(struct Toml) parts;
} Toml;

// Null after reporting the first fault. The tree is in the arena of `diagnostics`.
const Toml *toml_parse(const SourceFile *file, Diagnostics *diagnostics);

void toml_write_string(Buffer *out, const char *text);

// Appends the line `key = "text"`, unless `text` is null.
void toml_write_field(Buffer *out, const char *key, const char *text);

#endif
