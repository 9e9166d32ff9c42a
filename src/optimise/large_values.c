#include "optimise/large_values.h"

enum { BULKY_OWNER_BYTES = 32, BULKY_DATA_BYTES = 64, LARGE_VALUE_BYTES = 256, EPILOGUE_MAX_STATEMENTS = 256 };

// 0 unless it is a struct, an enum or an array whose layout is known.
static uint64_t aggregate_size(Program *program, TypeId type) {
    const TypeKind kind = type_kind(program, type);
    Layout layout;
    return (kind == TYPE_ADT || kind == TYPE_ARRAY) && type_layout(program, type, &layout) ? layout.size : 0;
}

bool type_is_bulky(Program *program, TypeId type) {
    const uint64_t size = aggregate_size(program, type);
    return size >= BULKY_DATA_BYTES || (size >= BULKY_OWNER_BYTES && type_needs_drop(program, type));
}

bool type_is_large(Program *program, TypeId type) {
    return aggregate_size(program, type) >= LARGE_VALUE_BYTES;
}

bool has_bulky_local(Program *program, const NirBody *body) {
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++)
        if (type_is_bulky(program, nir_local(body, id)->type))
            return true;
    return false;
}

// Gives the uses of the local that the place is a part of, or null if it is behind a reference.
static LocalUses *mention(const NirBody *body, LocalUses *all, PlaceId id, BlockId block, uint32_t statement) {
    const NirPlace *place = nir_place(body, id);
    LocalUses *uses = &all[place->root.index];
    uses->spans_blocks |= PRESENT(uses->block) && !SAME(uses->block, block);
    uses->block = PRESENT(uses->block) ? uses->block : block;
    uses->last_mention = statement;
    return PRESENT(id) && !place->is_indirect ? uses : NULL;
}

static void note_statement(const NirBody *body, LocalUses *all, BlockId block, uint32_t index) {
    const NirStatement *statement = &body->statements.items[index];
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        if (!nir_operand_is_place(nir_operand(body, statement, i)))
            continue;
        mention(body, all, nir_operand(body, statement, i)->place, block, index);
        all[nir_place(body, nir_operand(body, statement, i)->place)->root.index].read_count++;
    }
    if (!nir_marks_storage(statement->kind))
        all[nir_place(body, statement->source)->root.index].read_count++;
    LocalUses *source = mention(body, all, statement->source, block, index);
    if (source && nir_lends(statement->kind)) {
        source->is_lent = true;
        source->is_lent_mutably |= statement->borrow == BORROW_MUTABLE;
    }
    if (source && statement->kind == NIR_STORAGE_LIVE)
        source->has_storage_marks = true;
    LocalUses *destination = mention(body, all, statement->destination, block, index);
    if (destination) {
        destination->write_count++;
        destination->last_write = index;
    }
}

const LocalUses *find_local_uses(const NirBody *body, Arena *arena) {
    LocalUses *all = ARENA_ARRAY(arena, LocalUses, body->locals.count);
    for (BlockId block = NIR_ENTRY; block.index < body->blocks.count; block.index++)
        for (uint32_t i = 0; i < nir_block(body, block)->count; i++)
            note_statement(body, all, block, nir_block(body, block)->first + i);
    return all;
}

bool is_brief(const NirBody *body, const LocalUses *uses, LocalId local) {
    const LocalUses *own = &uses[local.index];
    return nir_local(body, local)->kind == LOCAL_TEMPORARY && !own->has_storage_marks && !own->spans_blocks &&
           !own->is_lent && !nir_is_terminator(body->statements.items[own->last_mention].kind);
}

// A member of a C struct may be misaligned.
bool may_lend(const Program *program, const NirBody *body, const LocalUses *uses, PlaceId id) {
    const NirPlace *place = nir_place(body, id);
    if (nir_place_is_packed(program, body, id))
        return false;
    for (const NirPlace *part = place; part->kind != PLACE_LOCAL; part = nir_place(body, part->base))
        if (type_is_imported(program, nir_place(body, part->base)->type))
            return false;
    return place->is_indirect || nir_local(body, place->root)->kind != LOCAL_TEMPORARY ||
           uses[place->root.index].has_storage_marks || is_brief(body, uses, place->root);
}

static bool holds_constant_address(const NirBody *body, const LocalUses *uses, LocalId local) {
    const LocalUses *own = &uses[local.index];
    return nir_local(body, local)->kind == LOCAL_TEMPORARY && own->write_count == 1 && !own->has_storage_marks &&
           body->statements.items[own->last_write].kind == NIR_CONSTANT_ADDRESS;
}

static bool is_whole_constant(const NirBody *body, const LocalUses *uses, PlaceId id) {
    const NirPlace *place = nir_place(body, id);
    return place->kind == PLACE_DEREF && place->depth == 1 && holds_constant_address(body, uses, place->root);
}

bool is_stable_during(const NirBody *body, const LocalUses *uses, const NirStatement *call, const NirOperand *operand) {
    const NirPlace *place = nir_place(body, operand->place);
    if (place->is_indirect)
        return is_whole_constant(body, uses, operand->place);
    return !SAME(place->root, nir_place(body, call->destination)->root) &&
           (operand->kind == OPERAND_MOVE || !uses[place->root.index].is_lent_mutably);
}

LocalId constant_behind(Program *program, const NirBody *body, const LocalUses *uses, LocalId local) {
    const NirLocal *record = nir_local(body, local);
    const LocalUses *own = &uses[local.index];
    const NirStatement *write = &body->statements.items[own->last_write];
    if (record->kind == LOCAL_RESULT || record->kind == LOCAL_PARAMETER || own->write_count != 1 ||
        own->is_lent_mutably || write->kind != NIR_USE || !SAME(write->destination, record->place) ||
        !type_is_large(program, record->type) || !type_is_copy(program, record->type))
        return (LocalId){0};
    const NirOperand *value = nir_operand(body, write, 0);
    return nir_operand_is_place(value) && is_whole_constant(body, uses, value->place)
               ? nir_place(body, value->place)->root
               : (LocalId){0};
}

// A drop or a `defer` could still change the local after its value was taken.
static bool only_returns_after(const NirBody *body, const NirStatement *statement) {
    for (uint32_t steps = 0; steps < EPILOGUE_MAX_STATEMENTS; steps++) {
        statement =
            statement->kind == NIR_GOTO
                ? &body->statements.items[nir_block(body, body->edges.items[statement->edges.first].target)->first]
                : statement + 1;
        if (statement->kind != NIR_GOTO && statement->kind != NIR_STORAGE_DEAD)
            return statement->kind == NIR_RETURN;
    }
    return false;
}

LocalId find_returned_local(const NirBody *body) {
    LocalId found = {0};
    FOR_EACH (const NirStatement, statement, body->statements) {
        if (SAME(nir_place(body, statement->source)->root, NIR_RESULT))
            return (LocalId){0};
        const NirPlace *destination = nir_place(body, statement->destination);
        if (!SAME(destination->root, NIR_RESULT))
            continue;
        if (statement->kind != NIR_USE || destination->kind != PLACE_LOCAL ||
            !nir_operand_is_place(nir_operand(body, statement, 0)) || !only_returns_after(body, statement))
            return (LocalId){0};
        const NirPlace *value = nir_place(body, nir_operand(body, statement, 0)->place);
        if (value->kind != PLACE_LOCAL || nir_local(body, value->root)->kind == LOCAL_PARAMETER ||
            (PRESENT(found) && !SAME(found, value->root)))
            return (LocalId){0};
        found = value->root;
    }
    return found;
}
