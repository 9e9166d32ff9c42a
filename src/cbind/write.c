// The file for one header: one block, with a declaration on each line, and then the list of what was left out.
#include "cbind/bindings.h"

typedef const Binding *BindingRef;
typedef VEC(BindingRef) BindingList;

typedef struct {
    Buffer *out;
    const Bindings *bindings;
    BindingList own;
    BindingList *enumerators; // By the position of their enum among all the bindings.
    bool wants_gap;           // A blank line comes before the next declaration.
    bool has_declaration;
} Writer;

// Names and reasons quote C, and may hold what a comment cannot.
static void write_comment_text(Buffer *out, const char *text) {
    for (; *text; text++)
        buffer_char(out, (char)(*text >= ' ' && *text <= '~' ? *text : '?'));
}

static void write_left_out(Buffer *out, const char *opening, const char *name, const char *obstacle) {
    buffer_text(out, opening);
    write_comment_text(out, name);
    buffer_text(out, " (");
    write_comment_text(out, obstacle);
    buffer_text(out, ")\n");
}

// Gives whether there is one to declare.
static bool write_missing_members(Buffer *out, const Binding *binding) {
    bool has_field = false;
    FOR_EACH (const BoundMember, member, binding->members) {
        has_field |= member->translation.text != NULL;
        if (!member->translation.text)
            write_left_out(out, "    // Not declared: ", member->c_name, member->translation.obstacle);
    }
    return has_field;
}

static void write_fields(Buffer *out, const Binding *binding) {
    uint32_t overlay = 0;
    buffer_text(out, " {\n");
    FOR_EACH (const BoundMember, member, binding->members) {
        if (!member->translation.text)
            continue;
        if (member->overlay != overlay)
            buffer_format(out, "%s%s", overlay ? "        }\n" : "", member->overlay ? "        union {\n" : "");
        overlay = member->overlay;
        buffer_format(out, "%s%s\n", overlay ? "            " : "        ", member->translation.text);
    }
    buffer_text(out, overlay ? "        }\n    }\n" : "    }\n");
}

static BindingList *enumerators_of(const Writer *writer, const Binding *binding) {
    return &writer->enumerators[binding - writer->bindings->list.items];
}

static void write_declaration(Writer *writer, const Binding *binding) {
    Buffer *out = writer->out;
    const bool is_long = binding_is_type(binding) && binding->shown == SHOWS_ALL &&
                         binding->members.count + enumerators_of(writer, binding)->count != 0;
    buffer_text(out, writer->has_declaration && (writer->wants_gap || is_long) ? "\n" : "");
    writer->wants_gap = is_long;
    writer->has_declaration = true;
    const bool has_fields = is_long && write_missing_members(out, binding);
    buffer_format(out, "    %s", binding->translation.text);
    if (has_fields)
        write_fields(out, binding);
    else
        buffer_text(out, binding->kind == BINDS_RECORD ? ";\n" : "\n");
    FOR_EACH (const BindingRef, enumerator, *enumerators_of(writer, binding))
        buffer_format(out, "    %s\n", (*enumerator)->translation.text);
}

static bool is_in_section(const Binding *binding, BindingKind kind, bool is_guest, bool is_opaque) {
    return binding->kind == kind && binding->is_guest == is_guest &&
           (is_guest && (binding->shown == SHOWS_NAME || binding->members.count == 0)) == is_opaque;
}

static void write_section(Writer *writer, BindingKind kind, bool is_guest, bool is_opaque) {
    writer->wants_gap = true;
    FOR_EACH (const BindingRef, binding, writer->own)
        if (is_in_section(*binding, kind, is_guest, is_opaque))
            write_declaration(writer, *binding);
}

static void gather(Writer *writer, HeaderId header) {
    Arena *arena = writer->out->arena;
    FOR_EACH (const Binding, binding, writer->bindings->list) {
        if (!SAME(binding->owner, header) || binding->shown == SHOWS_NOTHING)
            continue;
        const Binding *parent = bindings_find(writer->bindings, binding->parent);
        BindingList *list = parent && parent->shown == SHOWS_ALL ? enumerators_of(writer, parent) : &writer->own;
        VEC_PUSH(arena, list, binding);
    }
}

void bindings_write(Buffer *out, const Job *job, const Bindings *bindings, HeaderId header) {
    Writer writer = {
        .out = out, .bindings = bindings, .enumerators = ARENA_ARRAY(out->arena, BindingList, bindings->list.count)};
    gather(&writer, header);
    buffer_format(out, CBIND_BANNER " from %s: do not edit, regenerate it.\n\n", job_header(job, header));
    buffer_format(out, "@header(\"%s\")\n@assertOnUse\nextern \"C\" {\n", job_header(job, header));
    write_section(&writer, BINDS_RECORD, true, true);
    write_section(&writer, BINDS_RECORD, true, false);
    write_section(&writer, BINDS_ENUM, true, true);
    for (BindingKind kind = BINDS_RECORD; kind <= BINDS_FUNCTION; kind++)
        write_section(&writer, kind, false, false);
    buffer_text(out, "}\n");
    const char *title = "\n// Not declared:\n";
    FOR_EACH (const Binding, binding, bindings->list) {
        if (!SAME(binding->owner, header) || !binding->translation.obstacle)
            continue;
        buffer_text(out, title);
        title = "";
        write_left_out(out, "//   ", job_text(job, binding->key), binding->translation.obstacle);
    }
}
