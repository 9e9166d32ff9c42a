// Finds the *fleeting* locals of a body. Such a local is written once, as a whole, is read only later in the same
// block, and is never lent. Most temporaries are. No other path can see its value, so the prover keeps it out of the
// tree of changes (state.h), and no join or loop has to merge it.
#include "optimise/prover/prover.h"

#define LASTING UINT32_MAX

typedef struct {
    const Program *program;
    const NirBody *body;
    uint32_t *homes; // By LocalId: the index of the block that writes it, 0 before that, or LASTING.
    uint32_t block;
} Finder;

static void note_read(const Finder *finder, uint32_t local) {
    if (finder->homes[local] != finder->block)
        finder->homes[local] = LASTING;
}

static void note_use(const Finder *finder, PlaceId id) {
    const NirPlace *place = nir_place(finder->body, id);
    for (; place->kind != PLACE_LOCAL; place = nir_place(finder->body, place->base))
        if (place->kind == PLACE_INDEX)
            note_read(finder, place->index);
    note_read(finder, place->root.index);
}

// After `min(a, b) >= 9`, it is the join's unknown for the call's result that says that both are.
static bool is_integer_result(const Finder *finder, const NirStatement *statement) {
    return nir_is_call(statement->kind) &&
           type_kind(finder->program, nir_place(finder->body, statement->destination)->type) == TYPE_INT;
}

static void note_statement(const Finder *finder, const NirStatement *statement) {
    const NirBody *body = finder->body;
    for (uint32_t i = 0; i < statement->operands.count; i++)
        if (nir_operand_is_place(nir_operand(body, statement, i)))
            note_use(finder, nir_operand(body, statement, i)->place);
    if (PRESENT(statement->source)) {
        const NirPlace *source = nir_place(body, statement->source);
        note_use(finder, statement->source);
        if (nir_lends(statement->kind) && !source->is_indirect)
            finder->homes[source->root.index] = LASTING;
    }
    if (!PRESENT(statement->destination))
        return;
    const NirPlace *destination = nir_place(body, statement->destination);
    uint32_t *home = &finder->homes[destination->root.index];
    if (destination->kind != PLACE_LOCAL)
        note_use(finder, statement->destination);
    if (!destination->is_indirect)
        *home = *home == 0 && !is_integer_result(finder, statement) ? finder->block : LASTING;
}

const bool *find_fleeting_locals(const Optimiser *optimiser, const NirBody *body, Arena *scratch) {
    Finder finder = {optimiser->program, body, ARENA_ARRAY(scratch, uint32_t, body->locals.count), 0};
    for (uint32_t local = NIR_RESULT.index; local < nir_parameter(body->parameter_count).index; local++)
        finder.homes[local] = LASTING;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock *block = nir_block(body, id);
        finder.block = id.index;
        for (uint32_t i = block->first; i < block->first + block->count; i++)
            if (!nir_marks_storage(body->statements.items[i].kind))
                note_statement(&finder, &body->statements.items[i]);
    }
    bool *is_fleeting = ARENA_ARRAY(optimiser->arena, bool, body->locals.count);
    for (uint32_t local = 0; local < body->locals.count; local++)
        is_fleeting[local] = finder.homes[local] != LASTING;
    return is_fleeting;
}
