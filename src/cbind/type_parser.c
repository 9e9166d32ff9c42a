// Clang's JSON gives a type only as C would write it, such as "int (*const[4])(struct file *, size_t)". This parses
// that, and replaces each typedef by its type. Whatever it does not know becomes a C_UNKNOWN part.
#include "cbind/c_unit.h"

#include "support/text.h"

#include <stdlib.h>

enum { MAX_TYPE_DEPTH = 32, MAX_TYPE_PARTS = 1024, DECIMAL = 10 };

#define WORD_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789$"

typedef struct {
    CUnit *unit;
    const char *at;
    CTag *unnamed;
    uint32_t depth;
    bool has_failed; // The whole type is unknown.
} Parser;

static const CType *unknown(const Parser *parser, const char *text, size_t length) {
    CType *type = ARENA_NEW(parser->unit->arena, CType);
    type->spelling = arena_text(parser->unit->arena, text, length);
    return type;
}

static const CType *make(Parser *parser, CType type) {
    type.depth = type.inner ? type.inner->depth + 1 : 1;
    type.part_count = type.inner ? type.inner->part_count + 1 : 1;
    FOR_EACH (const CParameter, parameter, type.parameters) {
        type.depth = parameter->type->depth < type.depth ? type.depth : parameter->type->depth + 1;
        type.part_count += parameter->type->part_count;
    }
    parser->has_failed |= type.depth > MAX_TYPE_DEPTH || type.part_count > MAX_TYPE_PARTS;
    return arena_copy(parser->unit->arena, &type, 1, sizeof type);
}

static bool accept(Parser *parser, const char *text) {
    parser->at += strspn(parser->at, " ");
    const size_t length = strlen(text);
    const bool is_there = text_starts(parser->at, text) &&
                          (strspn(text, WORD_CHARACTERS) != length || strspn(parser->at, WORD_CHARACTERS) == length);
    parser->at += is_there ? length : 0;
    return is_there;
}

// After an opening parenthesis, goes past its partner.
static void skip_group(Parser *parser) {
    uint32_t open = 1;
    for (; open != 0 && *parser->at; parser->at++)
        open = open + (*parser->at == '(') - (*parser->at == ')');
    parser->has_failed |= open != 0;
}

// Adds the qualifiers that come next to `into`. Some words say nothing that C's compatibility depends on.
static void read_qualifiers(Parser *parser, CType *into) {
    for (;;) {
        if (accept(parser, "const")) {
            into->is_const = true;
        } else if (accept(parser, "volatile")) {
            into->is_volatile = true;
        } else if (accept(parser, "restrict") || accept(parser, "__restrict")) {
            into->is_restrict = true;
        } else if (accept(parser, "__attribute__((btf_type_tag")) {
            skip_group(parser);
            parser->has_failed |= !accept(parser, ")");
        } else if (!accept(parser, "_Nullable") && !accept(parser, "_Nonnull") &&
                   !accept(parser, "_Null_unspecified")) {
            return;
        }
    }
}

// An array's qualifiers are its elements'.
static const CType *qualify(Parser *parser, const CType *type, const CType *qualifiers) {
    if (!qualifiers->is_const && !qualifiers->is_volatile && !qualifiers->is_restrict)
        return type;
    CType qualified = *type;
    if (type->kind == C_ARRAY) {
        qualified.inner = qualify(parser, type->inner, qualifiers);
    } else {
        qualified.is_const |= qualifiers->is_const;
        qualified.is_volatile |= qualifiers->is_volatile;
        qualified.is_restrict |= qualifiers->is_restrict;
    }
    return make(parser, qualified);
}

// Specifiers.

static const CType *find_typedef(const CUnit *unit, Symbol name) {
    const uint32_t position = map_get(&unit->typedefs_by_name, name.index);
    return position ? unit->typedefs.items[position - 1] : NULL;
}

const CType *c_find_typedef(const CUnit *unit, const char *name) {
    return find_typedef(unit, interner_find(&unit->job->names, name, strlen(name)));
}

static Symbol read_name(Parser *parser) {
    parser->at += strspn(parser->at, " ");
    const size_t length = strspn(parser->at, WORD_CHARACTERS);
    parser->at += length;
    return interner_find(&parser->unit->job->names, parser->at - length, length);
}

// "(unnamed struct at PATH:LINE:COLUMN)". The path may hold anything, but no colon comes after the place.
static void skip_place(Parser *parser) {
    const char *column = strrchr(parser->at, ':');
    if (column)
        parser->at = column + 1 + strspn(column + 1, "0123456789");
    parser->has_failed |= !column || !accept(parser, ")");
}

// Clang writes the type of `typedef struct { … } T, *P;` as `struct T` too.
static const CType *read_tagged(Parser *parser, const char *start) {
    const Symbol name = read_name(parser);
    const uint32_t position = map_get(&parser->unit->tags_by_name, name.index);
    const CType *alias = find_typedef(parser->unit, name);
    CTag *tag = position ? parser->unit->tags.items[position - 1] : alias ? alias->tag : NULL;
    if (text_matches(parser->at, "::* (unnamed* (anonymous*")) {
        skip_place(parser);
        return parser->unnamed ? make(parser, (CType){C_TAGGED, .tag = parser->unnamed})
                               : unknown(parser, "typeof", strlen("typeof"));
    }
    if (parser->unnamed && parser->unnamed->is_named_by_typedef && SAME(parser->unnamed->name, name) && !alias)
        tag = parser->unnamed;
    return tag ? make(parser, (CType){C_TAGGED, .tag = tag}) : unknown(parser, start, (size_t)(parser->at - start));
}

// The words come in any order. Null if there is none.
static const CType *read_arithmetic(Parser *parser) {
    const char *start = parser->at;
    CType type = {C_INTEGER, .rank = RANK_INT};
    bool has_word = false, has_sign = false, is_foreign = false;
    for (;; has_word = true) {
        if (accept(parser, "unsigned"))
            has_sign = type.is_unsigned = true;
        else if (accept(parser, "signed"))
            has_sign = true;
        else if (accept(parser, "char"))
            type.rank = RANK_CHAR;
        else if (accept(parser, "short"))
            type.rank = RANK_SHORT;
        else if (accept(parser, "long"))
            type.rank = type.rank == RANK_LONG ? RANK_LONG_LONG : RANK_LONG;
        else if (accept(parser, "float"))
            type.kind = C_FLOAT;
        else if (accept(parser, "double"))
            type.kind = C_DOUBLE;
        else if (accept(parser, "__int128") || accept(parser, "_Complex"))
            is_foreign = true;
        else if (!accept(parser, "int"))
            break;
    }
    if (type.rank == RANK_CHAR && !has_sign)
        type.kind = C_CHAR;
    if (is_foreign || (type.kind == C_DOUBLE && type.rank != RANK_INT))
        return unknown(parser, start, (size_t)(parser->at - start) - (parser->at[-1] == ' '));
    return has_word ? make(parser, type) : NULL;
}

static const CType *read_type(Parser *parser);

// Clang writes `typeof(` before a type, and `typeof (` before an expression.
static const CType *read_specifier(Parser *parser) {
    const char *start = parser->at;
    if (!parser->has_failed && accept(parser, "typeof(")) {
        const CType *type = read_type(parser);
        parser->has_failed |= !accept(parser, ")");
        return type;
    }
    if (accept(parser, "struct") || accept(parser, "union") || accept(parser, "enum"))
        return read_tagged(parser, start);
    if (accept(parser, "void"))
        return make(parser, (CType){.kind = C_VOID});
    if (accept(parser, "_Bool") || (!c_find_typedef(parser->unit, "bool") && accept(parser, "bool")))
        return make(parser, (CType){.kind = C_BOOL});
    const CType *type = read_arithmetic(parser);
    if (!type)
        type = find_typedef(parser->unit, read_name(parser));
    parser->has_failed |= !type;
    return type ? type : unknown(parser, "", 0);
}

// Declarators.

static CType read_parameters(Parser *parser) {
    CType function = {C_FUNCTION, .has_prototype = !accept(parser, ")")};
    if (function.has_prototype && !accept(parser, "void)")) {
        do {
            function.is_variadic = accept(parser, "...");
            const CParameter parameter = {.type = function.is_variadic ? NULL : read_type(parser)};
            if (parameter.type)
                VEC_PUSH(parser->unit->arena, &function.parameters, parameter);
        } while (!parser->has_failed && accept(parser, ","));
        parser->has_failed |= !accept(parser, ")");
    }
    function.never_returns = accept(parser, "__attribute__((noreturn))");
    return function;
}

static const CType *read_suffixes(Parser *parser, const CType *base) {
    CType type = {.kind = C_ARRAY};
    if (accept(parser, "[")) {
        char *end = NULL;
        type.length = strtoull(parser->at, &end, DECIMAL);
        parser->at = end;
        parser->has_failed |= !accept(parser, "]");
    } else if (accept(parser, "(")) {
        type = read_parameters(parser);
    } else {
        return base;
    }
    parser->has_failed |= ++parser->depth > MAX_TYPE_DEPTH;
    type.inner = parser->has_failed ? base : read_suffixes(parser, base);
    parser->depth--;
    return make(parser, type);
}

// What follows a declarator in parentheses applies first.
static const CType *read_declarator(Parser *parser, const CType *base) {
    while (!parser->has_failed && accept(parser, "*")) {
        CType pointer = {C_POINTER, .inner = base};
        read_qualifiers(parser, &pointer);
        base = make(parser, pointer);
    }
    if (parser->has_failed || !text_matches(parser->at + strspn(parser->at, " "), "(** ((*") || !accept(parser, "("))
        return parser->has_failed ? base : read_suffixes(parser, base);
    const char *inside = parser->at;
    skip_group(parser);
    base = read_suffixes(parser, base);
    const char *end = parser->at;
    parser->at = inside;
    parser->has_failed |= ++parser->depth > MAX_TYPE_DEPTH;
    base = read_declarator(parser, base);
    parser->depth--;
    parser->has_failed |= !accept(parser, ")");
    parser->at = end;
    return base;
}

static const CType *read_type(Parser *parser) {
    CType qualifiers = {0};
    parser->has_failed |= ++parser->depth > MAX_TYPE_DEPTH;
    read_qualifiers(parser, &qualifiers);
    const CType *type = read_specifier(parser);
    read_qualifiers(parser, &qualifiers);
    type = read_declarator(parser, qualify(parser, type, &qualifiers));
    parser->depth--;
    return type;
}

const CType *c_parse_type(CUnit *unit, const char *text, CTag *unnamed) {
    Parser parser = {unit, text, unnamed, 0, false};
    const CType *type = read_type(&parser);
    if (!parser.has_failed && parser.at[strspn(parser.at, " ")] == '\0')
        return type;
    const char *place = strstr(text, " at "); // It would differ from one machine to the next.
    return unknown(&parser, text, place ? (size_t)(place - text) : strlen(text));
}

// The second form has no `typeof` or name of clang's own at its top, but it has lost the typedefs there too.
const CType *c_type_of_node(CUnit *unit, const Json *node, CTag *unnamed) {
    const char *written = json_name(json_member(json_member(node, "type"), "qualType"));
    const char *plain = json_name(json_member(json_member(node, "type"), "desugaredQualType"));
    const CType *type = c_parse_type(unit, written ? written : "", unnamed);
    const bool is_sugar =
        type->kind == C_UNKNOWN &&
        (strstr(type->spelling, "typeof") || text_matches(type->spelling, "__size_t __signed_size_t __ptrdiff_t"));
    const CType *second = is_sugar && plain ? c_parse_type(unit, plain, NULL) : type;
    return second->kind == C_UNKNOWN ? type : second;
}
