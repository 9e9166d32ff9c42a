// The ownership checks in order. Each leaves out a span that an earlier one has blamed.
#include "safety/safety.h"

#include "safety/rearranging.h"

Rearranging *safety_start(Program *program) {
    Rearranging *table = ARENA_NEW(program->arena, Rearranging);
    table->program = program;
    return table;
}

void safety_check(Rearranging *table, const NirBody *body, Diagnostics *diagnostics, Arena *scratch) {
    Diagnostics found = {.arena = diagnostics->arena};
    Analysis analysis;
    analysis_init(&analysis, table->program, body, scratch);
    analysis.rearranging = table;
    analysis.diagnostics = &found;
    check_c_state(&analysis);
    check_moves(&analysis);
    const bool has_sound_moves = found.error_count == 0;
    if (check_borrows(&analysis) && has_sound_moves && found.error_count != 0)
        VEC_PUSH(table->program->arena, &table->postponed, nir_copy(body, table->program->arena));
    else
        diag_append(diagnostics, &found);
}

void safety_finish(Rearranging *table, Diagnostics *diagnostics) {
    if (table->postponed.count == 0)
        return;
    rearranging_solve(table);
    for (uint32_t i = 0; i < table->postponed.count; i++) {
        Arena scratch = {0};
        safety_check(table, table->postponed.items[i], diagnostics, &scratch);
        arena_free(&scratch);
    }
}
