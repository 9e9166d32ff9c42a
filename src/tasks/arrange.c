// Letting the locals of a frame share storage. The result is slots of alternatives (types/frames.h) and not offsets, so
// that C can lay out a frame that holds C state, and a reader sees plain unions.
//
// Locals are placed from the largest down, each where it adds the fewest bytes. One that meets nothing in a slot
// becomes a new alternative there, for free. One that meets a single alternative may join it. Any other begins a new
// slot. For
//
//     { var a: [u8; 1000]; await f(mut a); }  { var b, c: [u8; 600]; await g(mut b, mut c); }
//
// that gives `union { a; struct { b; c; }; }` and `union { f; g; }`.
#include "tasks/machines.h"

#include <stdlib.h>

enum { MOST_SLOTS_TRIED = 32 }; // Of the largest, and as many of the newest.

typedef struct {
    const Resident *resident; // Null for the state.
    uint32_t field;
    Layout layout;
    uint32_t slot, alternative;
    uint32_t slot_align;
} Item;

// A stretch in which an alternative is in use. Those of one slot are disjoint, and in order.
typedef struct {
    Stretch stretch;
    uint32_t alternative;
} Use;

typedef struct {
    VEC(Use) uses;
    VEC(uint64_t) sizes; // By alternative.
    Layout layout;
} Slot;

typedef struct {
    Arena *arena;
    LIST(Item) items; // With room for all.
    VEC(Slot) slots;
} Arranger;

// Placing.

// The first use that ends after `point`.
static uint32_t first_use_after(const Slot *slot, uint32_t point) {
    uint32_t low = 0;
    for (uint32_t high = slot->uses.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (slot->uses.items[middle].stretch.end <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The one alternative that the local meets, or the number of a new one if it meets none. False if it meets several.
static bool find_alternative(const Slot *slot, const Resident *resident, uint32_t *alternative) {
    *alternative = slot->sizes.count;
    FOR_EACH (const Stretch, stretch, resident->stretches) {
        for (uint32_t i = first_use_after(slot, stretch->first);
             i < slot->uses.count && slot->uses.items[i].stretch.first < stretch->end; i++) {
            if (*alternative != slot->sizes.count && *alternative != slot->uses.items[i].alternative)
                return false;
            *alternative = slot->uses.items[i].alternative;
        }
    }
    return true;
}

// Any uses that it overlaps are of the same alternative, and are merged with it.
static void add_use(Arranger *arranger, Slot *slot, Use use) {
    const uint32_t first = first_use_after(slot, use.stretch.first);
    uint32_t end = first;
    for (; end < slot->uses.count && slot->uses.items[end].stretch.first < use.stretch.end; end++) {
        const Stretch met = slot->uses.items[end].stretch;
        use.stretch.first = met.first < use.stretch.first ? met.first : use.stretch.first;
        use.stretch.end = met.end > use.stretch.end ? met.end : use.stretch.end;
    }
    const uint32_t later = slot->uses.count - end;
    VEC_RESERVE(arranger->arena, &slot->uses, first + 1 + later);
    VEC_HAS_STORAGE(&slot->uses);
    memmove(slot->uses.items + first + 1, slot->uses.items + end, later * sizeof use);
    slot->uses.items[first] = use;
    slot->uses.count = first + 1 + later;
}

static uint64_t align_up(uint64_t size, uint32_t align) {
    return (size + align - 1) / align * align;
}

static Layout layout_with(const Slot *slot, uint32_t alternative, Layout added) {
    const uint64_t size = added.size + (alternative < slot->sizes.count ? slot->sizes.items[alternative] : 0);
    const uint32_t align = added.align > slot->layout.align ? added.align : slot->layout.align;
    return (Layout){align_up(size > slot->layout.size ? size : slot->layout.size, align), align};
}

static void choose_place(const Arranger *arranger, Item *item) {
    const uint32_t count = arranger->slots.count;
    uint64_t least_growth = item->layout.size;
    item->slot = count;
    for (uint32_t i = 0; item->resident && least_growth != 0 && i < count; i++) {
        if (i == MOST_SLOTS_TRIED && count > 2 * MOST_SLOTS_TRIED)
            i = count - MOST_SLOTS_TRIED;
        const Slot *slot = &arranger->slots.items[i];
        uint32_t alternative;
        if (!find_alternative(slot, item->resident, &alternative))
            continue;
        const uint64_t growth = layout_with(slot, alternative, item->layout).size - slot->layout.size;
        if (growth < least_growth) {
            least_growth = growth;
            item->slot = i;
            item->alternative = alternative;
        }
    }
}

static void place(Arranger *arranger, Item *item) {
    choose_place(arranger, item);
    if (item->slot == arranger->slots.count)
        VEC_PUSH(arranger->arena, &arranger->slots, (Slot){.layout.align = 1});
    Slot *slot = &arranger->slots.items[item->slot];
    slot->layout = layout_with(slot, item->alternative, item->layout);
    if (item->alternative == slot->sizes.count)
        VEC_PUSH(arranger->arena, &slot->sizes, 0);
    slot->sizes.items[item->alternative] += item->layout.size;
    for (uint32_t i = 0; item->resident && i < item->resident->stretches.count; i++)
        add_use(arranger, slot, (Use){item->resident->stretches.items[i], item->alternative});
}

// Orders.

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_sizes(const void *left, const void *right) {
    const Item *a = left, *b = right;
    return a->layout.size != b->layout.size ? compare(b->layout.size, a->layout.size) : compare(a->field, b->field);
}

// Falling alignments need no padding in between.
static int compare_positions(const void *left, const void *right) {
    const Item *a = left, *b = right;
    if (a->slot != b->slot)
        return a->slot_align != b->slot_align ? compare(b->slot_align, a->slot_align) : compare(a->slot, b->slot);
    if (a->alternative != b->alternative)
        return compare(a->alternative, b->alternative);
    return a->layout.align != b->layout.align ? compare(b->layout.align, a->layout.align) : compare(a->field, b->field);
}

static FrameMembers list_members(Arranger *arranger) {
    FOR_EACH (Item, item, arranger->items)
        item->slot_align = arranger->slots.items[item->slot].layout.align;
    qsort(arranger->items.items, arranger->items.count, sizeof(Item), compare_positions);
    FrameMembers members;
    LIST_ALLOC(arranger->arena, &members, arranger->items.count);
    for (uint32_t i = 0; i < members.count; i++) {
        const Item *item = &arranger->items.items[i];
        const bool starts_slot = i == 0 || item[-1].slot != item->slot;
        members.items[i] =
            (FrameMember){item->field, starts_slot, starts_slot || item[-1].alternative != item->alternative};
    }
    return members;
}

// Fields.

// `count`, then `count_2` and so on.
static void make_names_distinct(Program *program, FieldList fields, Arena *arena) {
    Map uses = {0};
    FOR_EACH (Field, field, fields) {
        const Symbol stem = PRESENT(field->name) ? field->name : intern_text(program->interner, "temporary_value");
        uint32_t count = map_get(&uses, stem.index);
        for (field->name = stem; map_get(&uses, field->name.index);)
            field->name =
                intern_text(program->interner, arena_format(arena, "%s_%u", program_text(program, stem), ++count));
        map_put(arena, &uses, field->name.index, 1);
        map_put(arena, &uses, stem.index, count != 0 ? count : 1);
    }
}

// A type that is too large has been reported, and counts as empty.
static void add_item(Arranger *arranger, Program *program, const Resident *resident, uint32_t field, TypeId type) {
    Item item = {.resident = resident, .field = field};
    if (type_least_layout(program, type, &item.layout) && item.layout.size != 0)
        arranger->items.items[arranger->items.count++] = item;
}

const uint32_t *arrange_frame(Program *program, TypeId frame, Expansion expansion, Residents residents, Arena *arena) {
    const FieldList given = type_adt_of(program, frame)->variants.items[0].fields;
    FieldList fields = {ARENA_ARRAY(arena, Field, given.count + residents.count), given.count};
    memcpy(fields.items, given.items, given.count * sizeof *given.items);
    uint32_t *field_of = ARENA_ARRAY(arena, uint32_t, expansion.body->locals.count);
    Arranger arranger = {.arena = arena, .items.items = ARENA_ARRAY(arena, Item, residents.count + 1)};
    FOR_EACH (const Resident, resident, residents) {
        const NirLocal *local = nir_local(expansion.body, resident->local);
        uint32_t *field = &field_of[resident->local.index];
        if (local->kind == LOCAL_RESULT)
            *field = FIELD_RESULT;
        else if (local->kind == LOCAL_PARAMETER)
            *field = FIELD_FIRST_PARAMETER + resident->local.index - nir_parameter(0).index;
        else if (SAME(resident->local, expansion.stack))
            *field = FIELD_STACK;
        else
            fields.items[ *field = fields.count++] =
                (Field){.name = local->name, .span = local->span, .type = local->type};
        add_item(&arranger, program, resident, *field, local->type);
    }
    qsort(arranger.items.items, arranger.items.count, sizeof(Item), compare_sizes);
    add_item(&arranger, program, NULL, FIELD_STATE, fields.items[FIELD_STATE].type);
    FOR_EACH (Item, item, arranger.items)
        place(&arranger, item);
    make_names_distinct(program, fields, arena);
    type_arrange_frame(program, frame, fields, list_members(&arranger));
    return field_of;
}
