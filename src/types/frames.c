#include "types/frames.h"

#include "types/table.h"

static void set_fields(Program *program, Adt *adt, FieldList fields) {
    fields.items = arena_copy(program->arena, fields.items, fields.count, sizeof *fields.items);
    adt->variants.items[0].fields = fields;
}

TypeId type_new_frame(Program *program, const char *name, FieldList fields) {
    Adt *adt = ARENA_NEW(program->arena, Adt);
    adt->declaration.name = intern_text(program->interner, name);
    adt->declaration.file = program_adt(program, program->lang.optional)->declaration.file;
    LIST_ALLOC(program->arena, &adt->variants, 1);
    set_fields(program, adt, fields);
    VEC_PUSH(program->arena, &program->adts, adt);
    return adt->type = type_adt(program, (AdtId){program->adts.count - 1}, (TypeListId){0});
}

void type_arrange_frame(Program *program, TypeId frame, FieldList fields, FrameMembers members) {
    Adt *adt = program->adts.items[type_get(program, frame)->adt.index];
    TypeFacts *facts = type_get(program, frame)->facts;
    INVARIANT(facts->layout_state == LAYOUT_UNKNOWN);
    facts->variants = NULL;
    set_fields(program, adt, fields);
    adt->frame_members = members;
    adt->frame_members.items = arena_copy(program->arena, members.items, members.count, sizeof *members.items);
    for (uint32_t first = 0, end; first < members.count; first = end) {
        end = frame_slot_end(members, first);
        for (uint32_t i = first; end - first > 1 && i < end; i++)
            adt->variants.items[0].fields.items[members.items[i].field].overlay = first + 1;
    }
}

bool type_is_frame(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && type_adt_of(program, type)->frame_members.count != 0;
}

uint32_t frame_slot_end(FrameMembers members, uint32_t first) {
    uint32_t end = first + 1;
    while (end < members.count && !members.items[end].starts_slot)
        end++;
    return end;
}

uint32_t frame_alternative_end(FrameMembers members, uint32_t first) {
    uint32_t end = first + 1;
    while (end < members.count && !members.items[end].starts_alternative)
        end++;
    return end;
}

bool type_has_open_layout(Program *program, TypeId type) {
    Layout layout;
    return type_least_layout(program, type, &layout) && type_get(program, type)->facts->has_open_layout;
}

void type_define_task_frame(Program *program, TypeId task_frame, TypeId frame) {
    type_variant_facts(program, task_frame, 0)->fields =
        (TypeList){arena_copy(program->arena, &frame, 1, sizeof frame), 1};
}

void type_close_layouts(Program *program) {
    program->are_layouts_closed = true;
    FOR_EACH (const TypeId, type, program->type_table->open_layouts) {
        TypeFacts *facts = type_get(program, *type)->facts;
        facts->layout_state = LAYOUT_UNKNOWN;
        facts->padding = PADDING_UNKNOWN;
        facts->has_open_layout = false;
    }
}

TypeId type_find_oversized_holder(Program *program) {
    FOR_EACH (const TypeId, type, program->type_table->open_layouts)
        if (!type_least_layout(program, *type, &(Layout){0}))
            return *type;
    return NO_TYPE;
}
