// The JSON reader. What it accepts is written out again, and must then read as the same.
#include "support/json.h"
#include "support/json_reader.h"
#include "target.h"

const bool fuzz_reads_text = true;

static void write_value(Buffer *out, const Json *value);

static void write_parts(Buffer *out, const Json *value) {
    const bool is_object = value->kind == JSON_OBJECT;
    buffer_char(out, is_object ? '{' : '[');
    FOR_EACH (const Json, part, value->parts) {
        json_separate(out);
        if (is_object) {
            json_bytes(out, part->key.bytes, part->key.length);
            buffer_char(out, ':');
        }
        write_value(out, part);
    }
    buffer_char(out, is_object ? '}' : ']');
}

static void write_value(Buffer *out, const Json *value) {
    uint64_t number = 0;
    if (value->kind == JSON_ARRAY || value->kind == JSON_OBJECT)
        write_parts(out, value);
    else if (value->kind == JSON_STRING)
        json_bytes(out, value->text.bytes, value->text.length);
    else if (json_unsigned(value, &number))
        buffer_decimal(out, number);
    else if (value->kind == JSON_NUMBER)
        buffer_text(out, value->text.bytes);
    else
        buffer_text(out, value->kind == JSON_NULL ? "null" : value->is_true ? "true" : "false");
}

static bool same_text(JsonText a, JsonText b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static bool same_value(const Json *a, const Json *b) {
    bool is_same = a->kind == b->kind && a->is_true == b->is_true && same_text(a->key, b->key) &&
                   same_text(a->text, b->text) && a->parts.count == b->parts.count;
    for (uint32_t i = 0; is_same && i < a->parts.count; i++)
        is_same = same_value(&a->parts.items[i], &b->parts.items[i]);
    return is_same;
}

void fuzz_one(Arena *arena, const char *bytes, size_t length) {
    JsonError error;
    const Json *value = json_read(arena, bytes, length, &error);
    if (!value) {
        INVARIANT(error.reason && error.offset <= length);
        return;
    }
    Buffer text = {.arena = arena};
    write_value(&text, value);
    const Json *again = json_read(arena, buffer_string(&text), text.length, &error);
    INVARIANT(again && same_value(value, again));
}
