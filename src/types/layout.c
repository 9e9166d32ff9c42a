// Sizes, alignments and offsets by C's rules on the program's target (§12, §15.1, §22.1). A struct is its fields in
// order. An enum is `struct { tag; union { … }; }` over the variants that have storage. Parts are laid out before the
// whole, from a worklist, since a chain of structs may be as long as the program.
#include "types/c_members.h"
#include "types/dyn.h"
#include "types/frames.h"
#include "types/table.h"

static uint64_t align_up(uint64_t size, uint32_t align) {
    INVARIANT(align != 0);
    return (size + align - 1) / align * align;
}

static TypeFacts *facts_of(const Program *program, TypeId type) {
    return type_get(program, type)->facts;
}

TypeId type_tag(const Program *program, TypeId enum_type) {
    const Adt *adt = type_adt_of(program, enum_type);
    if (PRESENT(adt->c.tag_type))
        return adt->c.tag_type;
    if (adt->variants.count <= UINT8_MAX + 1)
        return TY(U8);
    return adt->variants.count <= UINT16_MAX + 1 ? TY(U16) : TY(U32);
}

TypeId type_wrapped_scalar(const Program *program, TypeId type) {
    if (type_kind(program, type) != TYPE_ADT || type_adt_of(program, type)->c.layout != STRUCT_TRANSPARENT)
        return NO_TYPE;
    const TypeId field = type_adt_of(program, type)->variants.items[0].fields.items[0].type;
    const TypeId held = type_kind(program, field) == TYPE_GENERIC ? type_argument(program, type, 0) : field;
    const TypeKind kind = type_kind(program, held);
    return kind == TYPE_INT || kind == TYPE_BOOL || kind == TYPE_C_CHAR || kind == TYPE_FLOAT || kind == TYPE_POINTER
               ? held
               : NO_TYPE;
}

bool type_is_overaligned_atomic(const Program *program, TypeId type) {
    const TypeId scalar = type_wrapped_scalar(program, type);
    return PRESENT(scalar) && type_get(program, scalar)->bits / 8 > program->target.max_scalar_align &&
           type_adt_of(program, type)->marks.is_thread_safe;
}

bool type_has_niche(const Program *program, TypeId type) {
    if (!type_is_optional(program, type))
        return false;
    const TypeId payload = type_argument(program, type, 0);
    return (type_is_thin_reference(program, payload) || type_is_box(program, payload)) &&
           !type_is_wide(program, payload);
}

static Layout number_layout(const Program *program, TypeId type) {
    const uint32_t bytes = type_get(program, type)->bits / 8U;
    return (Layout){bytes, bytes < program->target.max_scalar_align ? bytes : program->target.max_scalar_align};
}

// Places the variant's fields from `start`, and gives their extent from there. False if one has no layout.
static bool place_fields(Program *program, TypeId type, uint32_t variant, uint32_t start, Layout *extent) {
    const TypeList fields = type_fields(program, type, variant);
    VariantFacts *facts = type_variant_facts(program, type, variant);
    if (!facts->offsets)
        facts->offsets = ARENA_ARRAY(program->arena, uint32_t, fields.count);
    *extent = (Layout){0, 1};
    for (uint32_t i = 0; i < fields.count; i++) {
        const TypeFacts *field = facts_of(program, fields.items[i]);
        if (field->layout_state != LAYOUT_KNOWN || extent->size > TYPE_MAX_BYTES)
            return false;
        const uint32_t align = type_is_packed(program, type) ? 1 : field->layout.align;
        extent->size = align_up(extent->size, align);
        facts->offsets[i] = start + (uint32_t)extent->size;
        extent->size += field->layout.size;
        if (extent->align < align)
            extent->align = align;
    }
    return true;
}

// The union of all the variants, placed at `start`.
static bool place_variants(Program *program, TypeId type, uint32_t start, Layout *whole) {
    *whole = (Layout){0, 1};
    for (uint32_t i = 0; i < type_adt_of(program, type)->variants.count; i++) {
        Layout one;
        if (!place_fields(program, type, i, start, &one))
            return false;
        whole->size = one.size > whole->size ? one.size : whole->size;
        whole->align = one.align > whole->align ? one.align : whole->align;
    }
    whole->size = align_up(whole->size, whole->align);
    return true;
}

// Places the members from `first` up to `end` one after another, from `start`, and gives their extent as a C struct.
static Layout place_alternative(Program *program, TypeId frame, uint32_t first, uint32_t end, uint64_t start) {
    const FrameMembers members = type_adt_of(program, frame)->frame_members;
    Layout extent = {0, 1};
    for (uint32_t i = first; i < end; i++) {
        const uint32_t field = members.items[i].field;
        const Layout part = facts_of(program, type_fields(program, frame, 0).items[field])->layout;
        extent.size = align_up(extent.size, part.align);
        type_variant_facts(program, frame, 0)->offsets[field] = (uint32_t)(start + extent.size);
        extent = (Layout){extent.size + part.size, part.align > extent.align ? part.align : extent.align};
    }
    return (Layout){align_up(extent.size, extent.align), extent.align};
}

static Layout place_slot(Program *program, TypeId frame, uint32_t first, uint64_t start) {
    const FrameMembers members = type_adt_of(program, frame)->frame_members;
    Layout slot = {0, 1};
    for (const uint32_t end = frame_slot_end(members, first); first < end;) {
        const uint32_t next = frame_alternative_end(members, first);
        const Layout one = place_alternative(program, frame, first, next, start);
        slot = (Layout){one.size > slot.size ? one.size : slot.size, one.align > slot.align ? one.align : slot.align};
        first = next;
    }
    return (Layout){align_up(slot.size, slot.align), slot.align};
}

static bool lay_out_frame(Program *program, TypeId frame, Layout *layout) {
    const FrameMembers members = type_adt_of(program, frame)->frame_members;
    const TypeList fields = type_fields(program, frame, 0);
    FOR_EACH (const TypeId, field, fields)
        if (facts_of(program, *field)->layout_state != LAYOUT_KNOWN)
            return false;
    type_variant_facts(program, frame, 0)->offsets = ARENA_ARRAY(program->arena, uint32_t, fields.count);
    *layout = (Layout){0, 1};
    for (uint32_t first = 0; first < members.count; first = frame_slot_end(members, first)) {
        const Layout slot = place_slot(program, frame, first, 0);
        const uint64_t start = align_up(layout->size, slot.align);
        place_slot(program, frame, first, start);
        *layout = (Layout){start + slot.size, slot.align > layout->align ? slot.align : layout->align};
    }
    layout->size = align_up(layout->size, layout->align);
    return true;
}

static bool lay_out_adt(Program *program, TypeId type, Layout *layout) {
    const Adt *adt = type_adt_of(program, type);
    *layout = (Layout){1, 1};
    if (adt->kind == ADT_IMPORTED)
        return true;
    if (type_is_frame(program, type))
        return lay_out_frame(program, type, layout);
    if (!place_variants(program, type, 0, layout))
        return false;
    if (type_is_struct(program, type) || type_has_niche(program, type)) {
        if (type_is_overaligned_atomic(program, type))
            layout->align = (uint32_t)layout->size;
        layout->align = adt->c.align > layout->align ? adt->c.align : layout->align;
        layout->size = align_up(layout->size + (layout->size == 0), layout->align);
        return true;
    }
    const Layout tag = number_layout(program, type_tag(program, type));
    const uint32_t align = tag.align > layout->align ? tag.align : layout->align;
    const uint32_t start = (uint32_t)align_up(tag.size, layout->align);
    place_variants(program, type, start, layout);
    *layout = (Layout){align_up(start + layout->size, align), align};
    return true;
}

static bool lay_out_array(const Program *program, const Type *array, Layout *layout) {
    const TypeFacts *element = facts_of(program, array->inner);
    if (element->layout_state != LAYOUT_KNOWN || array->length == 0 || array->length > TYPE_MAX_BYTES)
        return false;
    *layout = (Layout){element->layout.size * array->length, element->layout.align};
    return true;
}

// The type's parts have been tried.
static bool lay_out(Program *program, TypeId id, Layout *layout) {
    const Type *type = type_get(program, id);
    switch (type->kind) {
    case TYPE_ERROR:
    case TYPE_SLICE:
    case TYPE_STR:
    case TYPE_VALUE:
    case TYPE_DYN:
    case TYPE_GENERIC:
        return false;
    case TYPE_NEVER:
    case TYPE_VOID:
        *layout = (Layout){0, 1};
        return true;
    case TYPE_BOOL:
    case TYPE_C_CHAR:
        *layout = (Layout){1, 1};
        return true;
    case TYPE_INT:
    case TYPE_FLOAT:
        *layout = number_layout(program, id);
        return true;
    case TYPE_REFERENCE:
    case TYPE_POINTER:
    case TYPE_FUNCTION:
        *layout = number_layout(program, TY(USIZE));
        if (type_is_view(program, id) || type_is_wide(program, id))
            layout->size *= 2;
        return true;
    case TYPE_ARRAY:
        return lay_out_array(program, type, layout);
    case TYPE_ADT:
        return lay_out_adt(program, id, layout);
    }
    UNREACHABLE();
}

static void await(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type->has_generic || type->has_error || type_is_too_heavy(program, id))
        type->facts->layout_state = LAYOUT_NONE;
    if (type->facts->layout_state == LAYOUT_UNKNOWN)
        VEC_PUSH(program->arena, &program->type_table->awaiting_layout, id);
}

static void await_parts(Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_ARRAY)
        await(program, type->inner);
    for (uint32_t i = 0; type->kind == TYPE_ADT && i < program_adt(program, type->adt)->variants.count; i++) {
        const TypeList fields = type_fields(program, id, i);
        FOR_EACH (const TypeId, field, fields)
            await(program, *field);
    }
}

static void inherit_from(const Program *program, Type *whole, TypeId part) {
    whole->facts->has_open_layout |= facts_of(program, part)->has_open_layout;
    whole->properties |= type_get(program, part)->properties & PROPERTY_HOLDS_C_STATE;
}

// What a task's frame holds is known too late for the summaries of facts.c, so it is passed on with the layout.
static void inherit_from_frames(Program *program, TypeId id) {
    Type *type = program->type_table->records.items[id.index];
    TypeTable *table = program->type_table;
    if (!PRESENT(program->lang.frame))
        return;
    type->facts->has_open_layout = !program->are_layouts_closed && type_is_instance(program, id, program->lang.frame);
    if (type->kind == TYPE_ARRAY)
        inherit_from(program, type, type->inner);
    for (uint32_t i = 0; type->kind == TYPE_ADT && i < program_adt(program, type->adt)->variants.count; i++) {
        const TypeList fields = type_fields(program, id, i);
        FOR_EACH (const TypeId, field, fields)
            inherit_from(program, type, *field);
    }
    if (type->facts->has_open_layout)
        VEC_PUSH(program->arena, &table->open_layouts, id);
}

static void settle(Program *program, TypeId root) {
    INVARIANT(program->is_complete);
    TypeTable *table = program->type_table;
    await(program, root);
    while (table->awaiting_layout.count != 0) {
        const uint32_t waiting = table->awaiting_layout.count;
        const TypeId type = VEC_LAST(&table->awaiting_layout);
        TypeFacts *facts = facts_of(program, type);
        if (facts->layout_state == LAYOUT_UNKNOWN) {
            await_parts(program, type);
            if (table->awaiting_layout.count != waiting)
                continue;
            const bool fits = lay_out(program, type, &facts->layout) && facts->layout.size <= TYPE_MAX_BYTES;
            facts->layout_state = fits ? LAYOUT_KNOWN : LAYOUT_NONE;
            inherit_from_frames(program, type);
        }
        table->awaiting_layout.count--;
    }
}

bool type_least_layout(Program *program, TypeId type, Layout *layout) {
    const TypeFacts *facts = facts_of(program, type);
    if (facts->layout_state == LAYOUT_UNKNOWN)
        settle(program, type);
    *layout = facts->layout;
    return facts->layout_state == LAYOUT_KNOWN;
}

bool type_layout(Program *program, TypeId type, Layout *layout) {
    return type_least_layout(program, type, layout) && !type_holds_c_state(program, type) &&
           !facts_of(program, type)->has_open_layout;
}

bool type_surely_has_bytes(Program *program, TypeId id) {
    Layout layout;
    if (type_layout(program, id, &layout))
        return layout.size != 0;
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_ARRAY)
        return type->length != 0 && type_surely_has_bytes(program, type->inner);
    if (type->kind != TYPE_ADT || type_is_enum(program, id) || type_is_frame(program, id))
        return false;
    const TypeList fields = type_fields(program, id, 0);
    for (uint32_t i = 0; i < fields.count; i++) {
        const Field *field = &type_adt_of(program, id)->variants.items[0].fields.items[i];
        if (!PRESENT(field->condition.name) && !field->is_flexible && type_layout(program, fields.items[i], &layout) &&
            layout.size != 0)
            return true;
    }
    return false;
}

uint64_t type_field_offset(Program *program, TypeId adt_type, uint32_t variant, uint32_t field) {
    Layout layout;
    const bool has_layout = type_layout(program, adt_type, &layout);
    INVARIANT(has_layout);
    return type_variant_facts(program, adt_type, variant)->offsets[field];
}
