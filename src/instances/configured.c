// Prepares conditionally compiled fields (§28.4) for the backend. It puts `#if` around each statement that names such a
// field, but a branch must exist in every build. So a branch that tests such a field is rewritten to test a copy of it.
#include "instances/collector.h"

static bool names_configured_field(const Program *program, const NirBody *body, PlaceId id) {
    for (; PRESENT(id); id = nir_place(body, id)->base)
        if (PRESENT(nir_place_condition(program, body, id).name))
            return true;
    return false;
}

static void copy_tested_field(const Program *program, NirBody *body, BlockId block, NirStatement *branch) {
    NirOperand tested = *nir_operand(body, branch, 0);
    if (!nir_operand_is_place(&tested) || !names_configured_field(program, body, tested.place))
        return;
    const LocalId copy = nir_add_local(body, LOCAL_TEMPORARY, tested.type, (Symbol){0}, tested.span);
    tested.place = nir_local(body, copy)->place;
    nir_append(body, block,
               &(NirStatement){
                   .kind = NIR_USE, .span = branch->span, .destination = tested.place, .operands = branch->operands});
    branch->operands = nir_add_operands(body, &tested, 1);
}

void isolate_configured_tests(const Program *program, NirBody *body, Arena *scratch) {
    NirStatement *old = arena_copy(scratch, body->statements.items, body->statements.count, sizeof *old);
    body->statements.count = 0;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock block = *nir_block(body, id);
        nir_begin_block(body, id);
        for (NirStatement *statement = old + block.first; statement != old + block.first + block.count; statement++) {
            if (statement->kind == NIR_BRANCH || statement->kind == NIR_SWITCH)
                copy_tested_field(program, body, id, statement);
            nir_append(body, id, statement);
        }
    }
}
