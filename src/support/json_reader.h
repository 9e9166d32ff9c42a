// Reading JSON, strictly as RFC 8259 has it, into a tree.
#ifndef SUPPORT_JSON_READER_H
#define SUPPORT_JSON_READER_H

#include "support/vec.h"

enum { JSON_MAX_DEPTH = 128 }; // Of arrays and objects inside each other.

typedef enum { JSON_ABSENT, JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonKind;

typedef struct {
    const char *bytes; // Valid UTF-8, followed by a NUL. It may contain NULs too.
    size_t length;
} JsonText;

typedef struct Json {
    JsonKind kind;
    bool is_true;
    JsonText key;           // Of an object's member.
    JsonText text;          // A string's value, in which half a surrogate pair is U+FFFD, or a number as spelled.
    VEC(struct Json) parts; // Elements or members, in order.
} Json;

typedef struct {
    const char *reason;
    size_t offset;
} JsonError;

// `text` has a NUL after its `length` bytes, and the tree keeps none of them. Null, with `error` set, if it is not
// JSON.
const Json *json_read(Arena *arena, const char *text, size_t length, JsonError *error);

// These take a value of any kind, so a path can be followed with no test on the way.

// The last member of that name, or else a JSON_ABSENT.
const Json *json_member(const Json *object, const char *key);

// Null unless it is a string without a NUL in it.
const char *json_name(const Json *value);

// False unless it is a number that is written as digits alone, and fits.
bool json_unsigned(const Json *value, uint64_t *number);

#endif
