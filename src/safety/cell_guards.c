// Warns of a `RefCell`'s guard that is held while a task may be suspended (§41.3). That is safe, but another task that
// uses the cell in the meantime panics.
#include "safety/safety.h"
#include "support/bitset.h"

// Such a guard holds a loan, so only scoped types are searched. A collection holds values of its type arguments.
static bool holds_cell_guard(Program *program, TypeId root) {
    if (!type_is_scoped(program, root))
        return false;
    Arena arena = {0};
    Map seen = {0};
    VEC(TypeId) pending = {0};
    bool is_found = false;
    for (VEC_PUSH(&arena, &pending, root); pending.count != 0 && !is_found;) {
        const TypeId id = VEC_POP(&pending);
        const Type *type = type_get(program, id);
        if (!type_is_scoped(program, id) || map_get(&seen, id.index) || type->depth > AST_MAX_DEPTH)
            continue;
        map_put(&arena, &seen, id.index, 1);
        if (type->kind == TYPE_ARRAY)
            VEC_PUSH(&arena, &pending, type->inner);
        if (type->kind != TYPE_ADT)
            continue;
        const Adt *adt = program_adt(program, type->adt);
        is_found = SAME(type->adt, program->lang.cellRef) || SAME(type->adt, program->lang.cellRefMut);
        for (uint32_t i = 0; i < adt->variants.count; i++) {
            const TypeList parts =
                adt->marks.is_collection ? type_list(program, type->arguments) : type_fields(program, id, i);
            FOR_EACH (const TypeId, part, parts)
                VEC_PUSH(&arena, &pending, *part);
        }
    }
    arena_free(&arena);
    return is_found;
}

static bool may_suspend(const Program *program, const NirStatement *statement) {
    return statement->kind == NIR_CALL && program_function(program, statement->callee.function)->is_async;
}

void warn_of_held_cell_guards(Program *program, const NirBody *body, Diagnostics *diagnostics, Arena *scratch) {
    if (!program_function(program, body->function)->is_async ||
        !function_package(program, body->function)->is_editable ||
        !(PRESENT(program->lang.cellRef) || PRESENT(program->lang.cellRefMut)))
        return;
    const Guards guards = safety_find_holders(program, body, holds_cell_guard, scratch);
    const BitSet reported = bitset_make(scratch, guards.holders.count);
    FOR_EACH (const LiveGuards, live, guards.live) {
        const NirStatement *statement = &body->statements.items[live->at];
        for (uint32_t i = 0; may_suspend(program, statement) && i < WORD_BITS; i++) {
            if (!(live->holders >> i & 1) || bitset_has(reported, live->first + i))
                continue;
            bitset_add(reported, live->first + i);
            Diagnostic *diagnostic = diag_report(diagnostics, DIAG_CELL_GUARD_ACROSS_AWAIT, statement->span,
                                                 "the guard of a 'RefCell' is held while this waits");
            diag_note(diagnostic, guards.holders.items[live->first + i].span, "this holds it");
            diag_help(diagnostic, "end the guard first: another task that uses the cell meanwhile may panic");
        }
    }
}
