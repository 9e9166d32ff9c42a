// Writes a tool's list of properties as JSON Schema, and validates arguments against that list.
#include "tooling/mcp/tools.h"

static const struct {
    const char *opening, *closing; // Around the choices, if there are any.
    const char *in_words;
} SHAPES[] = {
    [SHAPE_TEXT] = {"\"type\":\"string\"", "", "a string"},
    [SHAPE_NAME] = {"\"type\":\"string\"", "", "a string without a NUL"},
    [SHAPE_NAMES] = {"\"type\":\"array\",\"items\":{\"type\":\"string\"", "}", "an array of strings without a NUL"},
    [SHAPE_FLAG] = {"\"type\":\"boolean\"", "", "true or false"},
    [SHAPE_COUNT] = {"\"type\":\"integer\",\"minimum\":0", "", "a whole number that is not negative"},
    [SHAPE_FILES] = {"\"type\":\"array\",\"items\":{\"type\":\"object\",\"required\":[\"path\",\"text\"],"
                     "\"properties\":{\"path\":{\"type\":\"string\"},\"text\":{\"type\":\"string\"}}",
                     "}", "an array of objects that have a 'path' and a 'text'"},
    [SHAPE_OBJECT] = {"\"type\":\"object\"", "", NULL},
    [SHAPE_OBJECTS] = {"\"type\":\"array\",\"items\":{\"type\":\"object\"", "}", NULL},
};

typedef VEC(Property) Properties;

static Properties join(Arena *arena, const Property *first, const Property *second) {
    Properties all = {0};
    for (; first && first->name; first++)
        VEC_PUSH(arena, &all, *first);
    for (; second && second->name; second++)
        VEC_PUSH(arena, &all, *second);
    return all;
}

static void write_choices(Buffer *out, const char *const *choice) {
    buffer_char(out, '[');
    for (; *choice; choice++) {
        json_separate(out);
        json_string(out, *choice);
    }
    buffer_char(out, ']');
}

static void write_property(Buffer *out, const Property *property) {
    json_separate(out);
    json_write(out, "%s:{", property->name);
    buffer_text(out, SHAPES[property->shape].opening);
    if (property->choices) {
        json_write(out, ",'enum':");
        write_choices(out, property->choices);
    }
    buffer_text(out, SHAPES[property->shape].closing);
    if (property->description)
        json_write(out, ",'description':%s", property->description);
    buffer_char(out, '}');
}

void write_schema(Buffer *out, const Property *first, const Property *second) {
    const Properties all = join(out->arena, first, second);
    json_write(out, "{'type':'object','additionalProperties':false,'properties':{");
    FOR_EACH (const Property, property, all)
        write_property(out, property);
    json_write(out, "},'required':[");
    FOR_EACH (const Property, property, all) {
        if (property->is_required) {
            json_separate(out);
            json_string(out, property->name);
        }
    }
    buffer_text(out, "]}");
}

static bool is_choice(const Json *value, const char *const *choice) {
    const char *name = json_name(value);
    while (name && choice && *choice && strcmp(*choice, name) != 0)
        choice++;
    return name && (!choice || *choice);
}

static bool is_file(const Json *value) {
    return json_name(json_member(value, "path")) && json_member(value, "text")->kind == JSON_STRING;
}

static bool fits(const Json *value, const Property *property) {
    uint64_t count = 0;
    switch (property->shape) {
    case SHAPE_TEXT:
        return value->kind == JSON_STRING;
    case SHAPE_NAME:
        return is_choice(value, property->choices);
    case SHAPE_FLAG:
        return value->kind == JSON_BOOL;
    case SHAPE_COUNT:
        return json_unsigned(value, &count);
    case SHAPE_NAMES:
    case SHAPE_FILES:
        FOR_EACH (const Json, element, value->parts)
            if (!(property->shape == SHAPE_FILES ? is_file(element) : is_choice(element, property->choices)))
                return false;
        return value->kind == JSON_ARRAY;
    case SHAPE_OBJECT:
    case SHAPE_OBJECTS:
        break;
    }
    UNREACHABLE();
}

static const char *describe_misfit(Arena *arena, const Property *property) {
    Buffer text = {.arena = arena};
    buffer_format(&text, "'%s' must be %s", property->name, SHAPES[property->shape].in_words);
    if (property->choices) {
        buffer_text(&text, ", out of ");
        write_choices(&text, property->choices);
    }
    return buffer_string(&text);
}

const char *find_misfit(Arena *arena, const Json *object, const Property *first, const Property *second) {
    if (object->kind != JSON_OBJECT && object->kind != JSON_ABSENT)
        return "'arguments' must be an object";
    const Properties all = join(arena, first, second);
    FOR_EACH (const Json, member, object->parts) {
        bool is_known = false;
        FOR_EACH (const Property, property, all)
            is_known |= strcmp(property->name, member->key.bytes) == 0;
        if (!is_known)
            return arena_format(arena, "there is no argument '%s'", member->key.bytes);
    }
    FOR_EACH (const Property, property, all) {
        const Json *value = json_member(object, property->name);
        if ((value->kind != JSON_ABSENT || property->is_required) && !fits(value, property))
            return describe_misfit(arena, property);
    }
    return NULL;
}
