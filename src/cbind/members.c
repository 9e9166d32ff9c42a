// The members of a struct or a union, as one flat list of fields (§31.1). The members of an anonymous struct or union
// are the outer type's, as in C. So are those of a member whose type has no name, under a path such as `d_un.d_val`.
// What cannot be declared is left out alone: an imported type need not list every member.
#include "cbind/bindings.h"

#include "support/text.h"

typedef struct {
    const Speller *speller;
    Binding *binding;
    Map taken;
    uint32_t union_count;
} Flattener;

// Where a list of members is.
typedef struct {
    const char *path; // Empty, or with a dot at its end.
    uint32_t overlay;
    bool is_in_union;
    const char *obstacle; // That of a member on the path.
} Nest;

static const CTag *unnamed_record(const CType *type) {
    return type->kind == C_TAGGED && type->tag->kind != TAG_ENUM && !PRESENT(type->tag->name) ? type->tag : NULL;
}

// Linux's `struct_group` is a union of the same members twice, in an anonymous struct and in a named one.
static bool is_group_of_one(const CTag *tag) {
    if (tag->kind != TAG_UNION || tag->members.count != 2 || PRESENT(tag->members.items[0].name))
        return false;
    const CTag *first = tag->members.items[0].type->tag, *second = unnamed_record(tag->members.items[1].type);
    bool are_alike = first && second && first->members.count == second->members.count;
    for (uint32_t i = 0; are_alike && i < first->members.count; i++)
        are_alike = SAME(first->members.items[i].name, second->members.items[i].name);
    return are_alike;
}

static Symbol name_field(Flattener *flattener, const char *c_name) {
    const CUnit *unit = flattener->speller->unit;
    char *name = arena_text(unit->arena, c_name, strlen(c_name));
    for (char *dot = strchr(name, '.'); dot; dot = strchr(dot, '.'))
        *dot = '_';
    return name_take(unit->job, unit->arena, &flattener->taken, intern_text(&unit->job->names, name));
}

static void add_field(Flattener *flattener, const CMember *member, Nest nest) {
    const Job *job = flattener->speller->unit->job;
    const char *c_name = arena_format(job->arena, "%s%s", nest.path, job_text(job, member->name));
    const Symbol name = name_field(flattener, c_name);
    Draft draft = draft_start(flattener->speller);
    CType type = *member->type;
    type.is_volatile &= member->bits == 0 && !nest.is_in_union;
    if (nest.obstacle)
        draft_refuse(&draft, "%s", nest.obstacle);
    draft_c_name(&draft, "cname", c_name, name);
    if (member->bits != 0)
        buffer_format(&draft.text, "@bits(%u) ", member->bits);
    buffer_format(&draft.text, "%s: ", job_text(job, name));
    draft_type(&draft, &type, AS_MEMBER);
    buffer_char(&draft.text, ';');
    if (member->bits != 0 && type.kind == C_CHAR)
        draft_refuse(&draft, "the sign of a 'char' bit-field depends on the target");
    if (nest.is_in_union && member->bits == 0 && !c_takes_any_bits(&type))
        draft_refuse(&draft, "it is in a union, and holds more than integers and pointers");
    VEC_PUSH(job->arena, &flattener->binding->members, (BoundMember){c_name, draft_finish(&draft), nest.overlay});
}

// As in `#define sa_handler __sigaction_handler.sa_handler`, after which only the short name can be written.
static bool is_shorthand(const CUnit *unit, Symbol name, const char *path) {
    const CMacro *macro = c_find_macro(unit, name);
    return macro && *path && text_starts(macro->body, path) &&
           strcmp(macro->body + strlen(path), job_text(unit->job, name)) == 0;
}

static void add_members(Flattener *flattener, const CTag *tag, Nest nest);

static void add_member(Flattener *flattener, const CMember *member, Nest nest) {
    const CUnit *unit = flattener->speller->unit;
    const CTag *inner = PRESENT(member->name) ? unnamed_record(member->type) : member->type->tag;
    if (PRESENT(member->name) && is_shorthand(unit, member->name, nest.path))
        nest.path = "";
    else if (!nest.obstacle && PRESENT(member->name))
        nest.obstacle = member->is_deprecated ? "it is deprecated" : name_obstacle(unit, member->name);
    if (inner && PRESENT(member->name))
        nest.path = arena_format(unit->arena, "%s%s.", nest.path, job_text(unit->job, member->name));
    if (inner)
        add_members(flattener, inner, nest);
    else if (PRESENT(member->name))
        add_field(flattener, member, nest);
}

static void add_members(Flattener *flattener, const CTag *tag, Nest nest) {
    if (is_group_of_one(tag)) {
        add_member(flattener, tag->members.items, nest);
        return;
    }
    if (tag->kind == TAG_UNION && !nest.is_in_union && tag->members.count > 1) {
        nest.is_in_union = true;
        nest.overlay = ++flattener->union_count;
    }
    FOR_EACH (const CMember, member, tag->members)
        add_member(flattener, member, nest);
}

void translate_members(const Speller *speller, const CTag *tag, Binding *binding) {
    Flattener flattener = {.speller = speller, .binding = binding};
    add_members(&flattener, tag, (Nest){.path = "", .is_in_union = tag->kind == TAG_UNION});
}
