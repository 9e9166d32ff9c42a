// Which holders can change is decided by type, for the whole program, so no reference is traced. A holder holds loans,
// so it is never in a cell: it changes only by a write through a mutable reference, or through what is made of one.
#include "optimise/closure_holders.h"

// A struct with more closures, or with closures below more levels of structs, is not followed.
enum { MOST_CLOSURES = 16, MOST_LEVELS = 64 };

static uint32_t count_closures(Holders *holders, TypeId type, uint32_t level) {
    Program *program = holders->program;
    if (type_is_closure(program, type))
        return 1;
    if (!type_is_struct(program, type) || type_is_environment(program, type) || !type_is_scoped(program, type))
        return 0;
    if (!map_get(&holders->widths, type.index)) {
        const TypeList fields = type_fields(program, type, 0);
        uint32_t count = 0;
        for (uint32_t i = 0; level < MOST_LEVELS && i < fields.count; i++)
            count += count_closures(holders, fields.items[i], level + 1);
        map_put(holders->arena, &holders->widths, type.index, count <= MOST_CLOSURES ? count + 1 : 1);
    }
    return map_get(&holders->widths, type.index) - 1;
}

uint32_t closures_in(Holders *holders, TypeId type) {
    return count_closures(holders, type, 0);
}

uint32_t closures_before(Holders *holders, TypeId holder, uint32_t field) {
    const TypeList fields = type_fields(holders->program, holder, 0);
    uint32_t count = 0;
    for (uint32_t i = 0; i < field; i++)
        count += closures_in(holders, fields.items[i]);
    return count;
}

bool is_holder(Holders *holders, TypeId type) {
    return type_kind(holders->program, type) == TYPE_ADT && closures_in(holders, type) != 0;
}

static bool is_never_rewritten(Holders *holders, TypeId type, uint32_t level) {
    if (level == MOST_LEVELS || map_get(&holders->rewritten, type.index))
        return false;
    const TypeList fields = type_fields(holders->program, type, 0);
    FOR_EACH (const TypeId, field, fields)
        if (is_holder(holders, *field) && !is_never_rewritten(holders, *field, level + 1))
            return false;
    return true;
}

bool keeps_its_closures(Holders *holders, TypeId type) {
    return is_holder(holders, type) && is_never_rewritten(holders, type, 0);
}

static void note_rewritten(Holders *holders, TypeId type) {
    if (is_holder(holders, type))
        map_put(holders->arena, &holders->rewritten, type.index, 1);
}

static void note_closure_field(Holders *holders, const NirBody *body, const NirPlace *place) {
    if (place->kind == PLACE_FIELD && type_is_closure(holders->program, place->type))
        note_rewritten(holders, nir_place(body, place->base)->type);
}

static void note_statement(Holders *holders, const Instances *instances, const NirBody *body,
                           const NirStatement *statement) {
    const NirPlace *destination = nir_place(body, statement->destination);
    if (PRESENT(statement->destination) && destination->is_indirect) {
        note_rewritten(holders, destination->type);
        note_closure_field(holders, body, destination);
    }
    if (statement->kind == NIR_BORROW && statement->borrow == BORROW_MUTABLE)
        note_closure_field(holders, body, nir_place(body, statement->source));
    const bool hides_writes = statement->kind == NIR_CAST ||
                              (statement->kind == NIR_CALL && !instances_get(instances, statement->instance)->body);
    for (uint32_t i = 0; hides_writes && i < statement->operands.count; i++) {
        const Type *operand = type_get(holders->program, nir_operand(body, statement, i)->type);
        if (operand->kind == TYPE_REFERENCE)
            note_rewritten(holders, operand->inner);
    }
}

Holders find_holders(Program *program, const Instances *instances, Arena *arena) {
    Holders holders = {.program = program, .arena = arena};
    FOR_EACH (const Instance, instance, instances->list)
        for (uint32_t i = 0; instance->body && i < instance->body->statements.count; i++)
            note_statement(&holders, instances, instance->body, &instance->body->statements.items[i]);
    return holders;
}
