// One walk finds the sections and what is listed in each. The page and the list of what is missing both read those.
#include "tooling/doc.h"

#include "check/check.h"
#include "support/map.h"
#include "support/text.h"
#include "tooling/heads.h"

typedef VEC(const AstItem *) Items;

typedef struct {
    const AstItem *item;
    Items members; // Its public methods and constants, from `impl` blocks too.
    Items impls;   // Of interfaces.
} Section;

typedef struct {
    Arena *arena;
    const DocSources *from;
    VEC(Section) sections;
    Map section_of_type; // By a name or the head of an `impl`: its index and one, or HIDDEN.
} Outline;

static const uint32_t HIDDEN = UINT32_MAX;

static const char *text_at(const Outline *outline, uint32_t position) {
    return source_text_at(outline->from->sources, position);
}

static const char *text_of(const Outline *outline, Span span) {
    return arena_text(outline->arena, text_at(outline, span.start), span.end - span.start);
}

static const AstItem *item_of(const Outline *outline, AstItemId id) {
    return ast_item(outline->from->ast, id);
}

static const AstType *type_of(const Outline *outline, AstTypeId id) {
    return ast_type(outline->from->ast, id);
}

// The outline.

static bool is_type(const AstItem *item) {
    return item->kind == AST_ITEM_STRUCT || item->kind == AST_ITEM_UNION || item->kind == AST_ITEM_ENUM;
}

static void add_members(Outline *outline, Items *members, const AstItem *owner) {
    FOR_EACH (const AstItemId, id, owner->container.members) {
        const AstItem *member = item_of(outline, *id);
        if (owner->kind == AST_ITEM_INTERFACE ||
            (member->visibility == VISIBILITY_PUBLIC && member->kind != AST_ITEM_FIELD))
            VEC_PUSH(outline->arena, members, member);
    }
}

static void add_sections(Outline *outline, AstItemList items) {
    FOR_EACH (const AstItemId, id, items) {
        const AstItem *item = item_of(outline, *id);
        const bool is_public = item->visibility == VISIBILITY_PUBLIC;
        if (item->kind == AST_ITEM_EXTERN_BLOCK)
            add_sections(outline, item->container.members);
        else if (is_public || item->kind == AST_ITEM_IMPL)
            VEC_PUSH(outline->arena, &outline->sections, (Section){.item = item});
        if (is_public && (is_type(item) || item->kind == AST_ITEM_INTERFACE))
            add_members(outline, &VEC_LAST(&outline->sections).members, item);
        if (is_type(item))
            map_put(outline->arena, &outline->section_of_type, item->name.symbol.index,
                    is_public ? outline->sections.count : HIDDEN);
    }
}

// Blocks with one head share the section of the first.
static Section *section_of_head(Outline *outline, Section *own) {
    const Span target = type_of(outline, own->item->container.target)->span;
    const Symbol head = intern_text(outline->from->interner, text_of(outline, span_join(own->item->name.span, target)));
    if (!map_get(&outline->section_of_type, head.index))
        map_put(outline->arena, &outline->section_of_type, head.index, (uint32_t)(own - outline->sections.items) + 1);
    return &outline->sections.items[map_get(&outline->section_of_type, head.index) - 1];
}

// An `impl` goes to its type's section. It has one of its own if it gives methods to a type from elsewhere.
static void place_impl(Outline *outline, Section *own) {
    const AstItem *impl = own->item;
    const AstType *target = type_of(outline, impl->container.target);
    const uint32_t found = target->kind == AST_TYPE_NAMED
                               ? map_get(&outline->section_of_type, VEC_LAST(&target->named.path).symbol.index)
                               : 0;
    if (found == HIDDEN)
        return;
    Section *section = found ? &outline->sections.items[found - 1] : section_of_head(outline, own);
    if (impl->container.interfaces.count != 0)
        VEC_PUSH(outline->arena, &section->impls, impl);
    else
        add_members(outline, &section->members, impl);
}

static Outline make_outline(Arena *arena, const DocSources *from) {
    Outline outline = {.arena = arena, .from = from};
    FOR_EACH (const AstFile, file, from->ast->files)
        if (!file->is_synthesised)
            add_sections(&outline, file->items);
    FOR_EACH (Section, section, outline.sections)
        if (section->item->kind == AST_ITEM_IMPL)
            place_impl(&outline, section);
    uint32_t kept = 0;
    FOR_EACH (const Section, section, outline.sections)
        if (section->item->kind != AST_ITEM_IMPL || section->members.count != 0)
            outline.sections.items[kept++] = *section;
    outline.sections.count = kept;
    return outline;
}

static const char *kind_of(const AstItem *item) {
    static const char *const KEYWORDS[] = {
        [AST_ITEM_FUNCTION] = "fn", [AST_ITEM_CONST] = "const",         [AST_ITEM_STATIC] = "static",
        [AST_ITEM_TYPE] = "type",   [AST_ITEM_STRUCT] = "struct",       [AST_ITEM_UNION] = "union",
        [AST_ITEM_ENUM] = "enum",   [AST_ITEM_INTERFACE] = "interface", [AST_ITEM_IMPL] = "impl",
    };
    return KEYWORDS[item->kind];
}

static const char *name_of(const Outline *outline, const AstItem *item) {
    return text_of(outline,
                   item->kind == AST_ITEM_IMPL ? type_of(outline, item->container.target)->span : item->name.span);
}

// Signatures.

// The lines of `span` as if it began `indent` columns in, without those that are only a comment.
static void write_source(Buffer *out, const Outline *outline, Span span, uint32_t indent) {
    const SourceMap *sources = outline->from->sources;
    const size_t margin = strspn(text_at(outline, source_line(sources, source_locate(sources, span.start)).start), " ");
    buffer_repeat(out, ' ', indent);
    for (const char *line = text_of(outline, span); *line;) {
        const size_t length = strcspn(line, "\n");
        if (!text_starts(line + strspn(line, " "), "//")) {
            buffer_bytes(out, line, length);
            buffer_char(out, '\n');
            buffer_repeat(out, ' ', indent);
        }
        line += length + (line[length] == '\n');
        line += strspn(line, " ") < margin ? strspn(line, " ") : margin;
    }
    while (out->bytes[out->length - 1] == ' ' || out->bytes[out->length - 1] == '\n')
        out->length--;
}

static uint32_t skip_space(const Outline *outline, uint32_t position) {
    return position + (uint32_t)strspn(text_at(outline, position), " \n");
}

static void write_head(Buffer *out, const Outline *outline, const AstItem *item, uint32_t indent) {
    uint32_t start = item->span.start;
    FOR_EACH (const AstAttribute, attribute, item->attributes) {
        start = skip_space(outline, attribute->span.end);
        const char *name = symbol_text(outline->from->interner, attribute->name.symbol);
        if (check_is_library_attribute(name) && strcmp(name, "property") != 0) // That one changes how it is called.
            continue;
        write_source(out, outline, attribute->span, indent);
        buffer_char(out, '\n');
    }
    write_source(out, outline, (Span){start, item_head_end(outline->from->ast, outline->from->sources, item)}, indent);
}

static void write_comment_lines(Buffer *out, const char *doc, const char *prefix) {
    while (*doc) {
        const size_t length = strcspn(doc, "\n");
        buffer_format(out, "%s%s%.*s\n", prefix, length ? " " : "", (int)length, doc);
        doc += length + (doc[length] == '\n');
    }
}

// A field or a variant has no section, so its doc comment is shown with it.
static void write_listed_member(Buffer *out, const Outline *outline, const AstItem *owner, const AstItem *member) {
    enum { INDENT = 4 };
    if (member->kind == AST_ITEM_DROP) {
        buffer_text(out, "    drop { … }\n");
    } else if (owner->kind == AST_ITEM_INTERFACE) {
        write_head(out, outline, member, INDENT);
        buffer_text(out, out->bytes[out->length - 1] == ';' ? "\n" : " { … }\n");
    } else if (member->kind == AST_ITEM_VARIANT ||
               (member->kind == AST_ITEM_FIELD && member->visibility == VISIBILITY_PUBLIC)) {
        write_comment_lines(out, symbol_text(outline->from->interner, member->doc), "    ///");
        write_head(out, outline, member, INDENT);
        buffer_text(out, member->kind == AST_ITEM_VARIANT ? ",\n" : "\n");
    }
}

static void write_listing(Buffer *out, const Outline *outline, const AstItem *item) {
    Buffer members = {.arena = outline->arena};
    FOR_EACH (const AstItemId, id, item->container.members)
        write_listed_member(&members, outline, item, item_of(outline, *id));
    if (members.length != 0)
        buffer_format(out, " {\n%s}", buffer_string(&members));
}

// The page.

static void write_entry(Buffer *out, const Outline *outline, const AstItem *item) {
    buffer_text(out, "\n```ceesafe\n");
    write_head(out, outline, item, 0);
    if (is_type(item) || item->kind == AST_ITEM_INTERFACE)
        write_listing(out, outline, item);
    buffer_text(out, "\n```\n");
    if (PRESENT(item->doc))
        buffer_format(out, "\n%s\n", symbol_text(outline->from->interner, item->doc));
}

// `<` would start a tag.
static const char *escaped(const Outline *outline, const char *text) {
    Buffer out = {.arena = outline->arena};
    for (; *text; text++)
        buffer_format(&out, strchr("<*[]", *text) ? "\\%c" : "%c", *text);
    return buffer_string(&out);
}

static void write_section(Buffer *out, const Outline *outline, const Section *section) {
    const char *name = escaped(outline, name_of(outline, section->item));
    buffer_format(out, "\n## %s %s\n", kind_of(section->item), name);
    write_entry(out, outline, section->item);
    for (uint32_t i = 0; i < section->members.count; i++) {
        const AstItem *member = section->members.items[i];
        if (section->item->kind == AST_ITEM_INTERFACE && !PRESENT(member->doc)) // The listing has shown it.
            continue;
        buffer_format(out, "\n### %s.%s\n", name, name_of(outline, member));
        write_entry(out, outline, member);
    }
    for (uint32_t i = 0; i < section->impls.count; i++)
        buffer_format(out, "\nImplements `%s`.\n",
                      text_of(outline, type_of(outline, section->impls.items[i]->container.interfaces.items[0])->span));
}

// The anchor is the one that GitHub gives the heading: a repeated one gets a number.
static void write_link(Buffer *out, const Outline *outline, const AstItem *item, Map *uses) {
    const char *heading = arena_format(outline->arena, "%s %s", kind_of(item), name_of(outline, item));
    Buffer anchor = {.arena = outline->arena};
    for (const char *at = heading; *at; at++) {
        const int c = *at == ' ' ? '-' : *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at;
        if (strchr("abcdefghijklmnopqrstuvwxyz0123456789_-", c))
            buffer_char(&anchor, (char)c);
    }
    const Symbol key = intern_text(outline->from->interner, buffer_string(&anchor));
    const uint32_t earlier = map_get(uses, key.index);
    map_put(outline->arena, uses, key.index, earlier + 1);
    if (earlier != 0)
        buffer_format(&anchor, "-%u", earlier);
    buffer_format(out, "- [`%s`](#%s)\n", heading, buffer_string(&anchor));
}

void doc_write_page(Buffer *out, const DocSources *from, const char *title) {
    const Outline outline = make_outline(out->arena, from);
    Map uses = {0};
    buffer_format(out, "# %s\n%s", title, outline.sections.count ? "\n" : "");
    FOR_EACH (const Section, section, outline.sections)
        write_link(out, &outline, section->item, &uses);
    FOR_EACH (const Section, section, outline.sections)
        write_section(out, &outline, section);
}

static void write_if_missing(Buffer *out, const Outline *outline, const AstItem *item, const char *prefix) {
    if (PRESENT(item->doc) || item->kind == AST_ITEM_IMPL)
        return;
    const SourceMap *sources = outline->from->sources;
    const Location place = source_locate(sources, item->name.span.start);
    buffer_format(out, "%s:%u: %s %s%s\n", source_file(sources, place.file)->path, place.line, kind_of(item), prefix,
                  name_of(outline, item));
}

void doc_write_missing(Buffer *out, const DocSources *from) {
    const Outline outline = make_outline(out->arena, from);
    FOR_EACH (const Section, section, outline.sections) {
        const char *prefix = arena_format(out->arena, "%s.", name_of(&outline, section->item));
        write_if_missing(out, &outline, section->item, "");
        for (uint32_t i = 0; i < section->members.count; i++)
            write_if_missing(out, &outline, section->members.items[i], prefix);
    }
}
