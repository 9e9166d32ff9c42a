// The second run of clang: its tree of the preprocessed headers becomes the unit's tags, typedefs and items.
#include "cbind/c_unit.h"

#include "support/text.h"

typedef struct {
    CUnit *unit;
    CTag *unnamed; // The last one at the top level. It can be used only by the declaration that it is part of.
} Reader;

static const char *text_of(const Json *node, const char *key) {
    const char *text = json_name(json_member(node, key));
    return text ? text : "";
}

static bool is_kind(const Json *node, const char *kinds) {
    return text_matches(text_of(node, "kind"), kinds);
}

static const Json *find_child(const Json *node, const char *kinds) {
    FOR_EACH (const Json, child, json_member(node, "inner")->parts)
        if (is_kind(child, kinds))
            return child;
    return NULL;
}

static bool is_deprecated(const Json *node) {
    return find_child(node, "DeprecatedAttr UnavailableAttr") != NULL;
}

static Symbol name_of(const CUnit *unit, const Json *node) {
    const char *name = text_of(node, "name");
    return *name ? intern_text(&unit->job->names, name) : (Symbol){0};
}

static HeaderId owner_of(const CUnit *unit, const Json *node) {
    uint64_t offset = 0;
    return json_unsigned(json_member(json_member(node, "loc"), "offset"), &offset) ? c_owner_at(unit, offset)
                                                                                   : (HeaderId){0};
}

const Json *c_read_constant(const Json *node, CValue *value) {
    while (node && !is_kind(node, "ConstantExpr"))
        node = find_child(node, "ConstantExpr ImplicitCastExpr");
    const char *text = node ? text_of(node, "value") : "";
    *value = (CValue){.is_negative = text[0] == '-', .magnitude = strcmp(text, "true") == 0};
    const Json digits = {.kind = JSON_NUMBER, .text = {text + value->is_negative, strlen(text) - value->is_negative}};
    return *text && (text_matches(text, "true false") || json_unsigned(&digits, &value->magnitude)) ? node : NULL;
}

// A later declaration may complete the type, or be the first that a named header has.
static void add_item(CUnit *unit, CItem item) {
    const uint32_t position = map_get(&unit->items_by_name, item.name.index);
    if (position) {
        CItem *earlier = &unit->items.items[position - 1];
        earlier->owner = PRESENT(earlier->owner) ? earlier->owner : item.owner;
        if (item.type && item.type->kind != C_UNKNOWN && (!earlier->type || !earlier->type->has_prototype))
            earlier->type = item.type;
        return;
    }
    VEC_PUSH(unit->arena, &unit->items, item);
    map_put(unit->arena, &unit->items_by_name, item.name.index, unit->items.count);
}

// Structs, unions and enums.

bool c_takes_any_bits(const CType *type) {
    while (type->kind == C_ARRAY)
        type = type->inner;
    if (type->kind == C_TAGGED && type->tag->kind != TAG_ENUM)
        return type->tag->takes_any_bits;
    return type->kind != C_BOOL && type->kind != C_FLOAT && type->kind != C_DOUBLE &&
           !(type->is_volatile && type->kind == C_INTEGER);
}

static void read_enumerators(CUnit *unit, CTag *tag, const Json *node) {
    CValue next = {0};
    bool is_known = true;
    FOR_EACH (const Json, child, json_member(node, "inner")->parts) {
        if (!is_kind(child, "EnumConstantDecl"))
            continue;
        if (find_child(child, "ConstantExpr ImplicitCastExpr"))
            is_known = c_read_constant(child, &next) != NULL;
        add_item(unit, (CItem){ITEM_C_ENUMERATOR, name_of(unit, child), tag->owner, .tag = tag, .value = next,
                               .obstacle = !is_known              ? "its value needs more than 64 bits"
                                           : is_deprecated(child) ? "it is deprecated"
                                                                  : NULL});
        next.magnitude = next.is_negative ? next.magnitude - 1 : next.magnitude + 1;
        next.is_negative &= next.magnitude != 0;
        tag->is_defined = true;
    }
}

static CTag *read_tag(CUnit *unit, const Json *node);

static void read_members(CUnit *unit, CTag *tag, const Json *node) {
    CTag *unnamed = NULL;
    tag->is_defined = true;
    bool takes_any_bits = true;
    FOR_EACH (const Json, child, json_member(node, "inner")->parts) {
        if (is_kind(child, "RecordDecl EnumDecl")) {
            CTag *inner = read_tag(unit, child);
            unnamed = PRESENT(inner->name) ? unnamed : inner;
        }
        if (!is_kind(child, "FieldDecl"))
            continue;
        CValue bits = {0};
        const bool is_bit_field = json_member(child, "isBitfield")->is_true && c_read_constant(child, &bits);
        const CMember member = {name_of(unit, child), c_type_of_node(unit, child, unnamed), (uint32_t)bits.magnitude,
                                is_deprecated(child)};
        if (is_bit_field && !PRESENT(member.name))
            continue; // Padding.
        VEC_PUSH(unit->arena, &tag->members, member);
        takes_any_bits &= c_takes_any_bits(member.type);
    }
    tag->takes_any_bits = takes_any_bits || tag->kind == TAG_UNION; // The other members of a union are left out.
}

// The owner is the header of the definition, or without one the first that names it.
static CTag *read_tag(CUnit *unit, const Json *node) {
    const Symbol name = name_of(unit, node);
    uint32_t position = map_get(&unit->tags_by_name, name.index);
    if (!position) {
        VEC_PUSH(unit->arena, &unit->tags, ARENA_NEW(unit->arena, CTag));
        position = unit->tags.count;
        VEC_LAST(&unit->tags)->name = name;
    }
    if (PRESENT(name))
        map_put(unit->arena, &unit->tags_by_name, name.index, position);
    CTag *tag = unit->tags.items[position - 1];
    if (tag->is_defined)
        return tag;
    const bool is_definition = json_member(node, "completeDefinition")->is_true || find_child(node, "EnumConstantDecl");
    tag->kind = is_kind(node, "EnumDecl")                   ? TAG_ENUM
                : strcmp(text_of(node, "tagUsed"), "union") ? TAG_STRUCT
                                                            : TAG_UNION;
    tag->owner = is_definition || !PRESENT(tag->owner) ? owner_of(unit, node) : tag->owner;
    tag->is_deprecated |= is_deprecated(node);
    if (is_definition && tag->kind == TAG_ENUM)
        read_enumerators(unit, tag, node);
    else if (is_definition)
        read_members(unit, tag, node);
    return tag;
}

// Typedefs.

// Whether the typedef is of a struct, union or enum that is written out in it and has no tag.
static bool names_unnamed_tag(const Json *node) {
    while (node && !is_kind(node, "RecordType EnumType"))
        node = find_child(node, "ElaboratedType QualType RecordType EnumType");
    return node && !*text_of(json_member(node, "decl"), "name");
}

static CMeaning meaning_of(const char *name) {
    return text_matches(name, "size_t ssize_t ptrdiff_t intptr_t uintptr_t")              ? MEANS_SIZE
           : text_matches(name, "int32_t uint32_t int64_t uint64_t __int64_t __uint64_t") ? MEANS_WIDTH
                                                                                          : MEANS_NOTHING;
}

static void read_typedef(Reader *reader, const Json *node) {
    CUnit *unit = reader->unit;
    const Symbol name = name_of(unit, node);
    CTag *tag = reader->unnamed;
    const bool is_const = text_starts(text_of(json_member(node, "type"), "qualType"), "const ");
    if (tag && !PRESENT(tag->name) && !is_const && names_unnamed_tag(node)) {
        tag->name = name;
        tag->is_named_by_typedef = true;
        tag->is_deprecated |= is_deprecated(node);
    }
    CType *type = arena_copy(unit->arena, c_type_of_node(unit, node, tag), 1, sizeof *type);
    if (meaning_of(text_of(node, "name")) != MEANS_NOTHING)
        type->meaning = meaning_of(text_of(node, "name"));
    if (json_member(node, "isImplicit")->is_true && text_ends(text_of(node, "name"), "va_list"))
        *type = (CType){.spelling = "va_list"}; // It is another type on each target.
    if (text_starts(text_of(node, "name"), "_Float"))
        *type = (CType){.spelling = job_text(unit->job, name)}; // In gcc it is a type of its own.
    VEC_PUSH(unit->arena, &unit->typedefs, type);
    map_put(unit->arena, &unit->typedefs_by_name, name.index, unit->typedefs.count);
}

// Functions and variables.

static void read_function(CUnit *unit, const Json *node) {
    CType *type = arena_copy(unit->arena, c_type_of_node(unit, node, NULL), 1, sizeof *type);
    type->parameters.items =
        arena_copy(unit->arena, type->parameters.items, type->parameters.count, sizeof(CParameter));
    type->never_returns |= find_child(node, "C11NoReturnAttr") != NULL;
    uint32_t count = 0;
    FOR_EACH (const Json, child, json_member(node, "inner")->parts)
        if (is_kind(child, "ParmVarDecl") && count < type->parameters.count)
            type->parameters.items[count++].name = name_of(unit, child);
    add_item(unit, (CItem){ITEM_C_FUNCTION, name_of(unit, node), owner_of(unit, node), type,
                           .obstacle = find_child(node, "OverloadableAttr")  ? "it is overloaded"
                                       : find_child(node, "UnavailableAttr") ? "it is unavailable"
                                                                             : NULL});
}

static void read_variable(Reader *reader, const Json *node) {
    CUnit *unit = reader->unit;
    add_item(unit, (CItem){ITEM_C_VARIABLE, name_of(unit, node), owner_of(unit, node),
                           c_type_of_node(unit, node, reader->unnamed),
                           .obstacle = *text_of(node, "tls")                                ? "each thread has its own"
                                       : !strcmp(text_of(node, "storageClass"), "register") ? "it is a register"
                                       : is_deprecated(node)                                ? "it is deprecated"
                                                                                            : NULL});
}

// A tag that has a parent at the top level was first named in a parameter list, and means nothing outside it.
static void read_declaration(void *context, const Json *node) {
    Reader *reader = context;
    if (is_kind(node, "TypedefDecl")) {
        read_typedef(reader, node);
    } else if (json_member(node, "isImplicit")->is_true || *text_of(node, "parentDeclContextId")) {
        return;
    } else if (is_kind(node, "RecordDecl EnumDecl")) {
        CTag *tag = read_tag(reader->unit, node);
        reader->unnamed = PRESENT(tag->name) ? NULL : tag;
    } else if (is_kind(node, "FunctionDecl")) {
        read_function(reader->unit, node);
    } else if (is_kind(node, "VarDecl")) {
        read_variable(reader, node);
    }
}

bool c_read_declarations(CUnit *unit) {
    Reader reader = {.unit = unit};
    ToolEnd end;
    return c_dump_declarations(unit, unit->preprocessed, (DumpVisitor){read_declaration, &reader, NULL}, &end) &&
           (end.has_succeeded || job_fail_to_compile(unit->job, unit->configuration, &end));
}
