// The move checker (§14.3, §14.4): what may be moved out of, and that every place is initialised where it is used.
#include "safety/move_paths.h"

// Each faulty use costs a search for its cause, and a few are enough to name every cause in one local.
enum { MOST_SEARCHES_FOR_A_LOCAL = 16 };

typedef struct {
    Analysis *analysis;
    MovePaths paths;
    Map searches;  // By local.
    Map explained; // By local and the start of the move to blame, so that one move gives one error.
} MoveChecker;

static void refuse_move(Analysis *analysis, const Access *move, PlaceId obstacle_id) {
    const Program *program = analysis->program;
    const NirPlace *obstacle = nir_place(analysis->body, obstacle_id);
    const char *name = describe_place(analysis, move->place);
    Diagnostic *diagnostic = NULL;
    switch (obstacle->kind) {
    case PLACE_LOCAL:
        diagnostic = diag_report(analysis->diagnostics, DIAG_MOVE_OUT_OF_USING, move->span,
                                 "cannot move %s out of its 'using' binding", name);
        diag_note(diagnostic, nir_local(analysis->body, move->root)->span, "this stays until its block ends");
        diag_help(diagnostic, "borrow it, or declare it with 'let'");
        break;
    case PLACE_FIELD: {
        const TypeId owner = nir_place(analysis->body, obstacle->base)->type;
        diagnostic =
            diag_report(analysis->diagnostics, DIAG_MOVE_OUT_OF_DROP, move->span,
                        "cannot move %s out of a '%s', which has a 'drop' block", name, type_name(program, owner));
        diag_note(diagnostic, program_function(program, type_adt_of(program, owner)->methods.drop)->declaration.span,
                  "this needs the whole value");
        diag_help(diagnostic, "borrow the field, exchange it with 'replace', or take the value apart with a pattern");
        break;
    }
    case PLACE_CONTENTS:
        UNREACHABLE();
    case PLACE_VARIANT:
        diagnostic = diag_report(analysis->diagnostics, DIAG_GUARD_CHANGES_SCRUTINEE, move->span,
                                 "a guard cannot move a part of the value being matched");
        diag_help(diagnostic, "a later arm needs the value if the guard fails: borrow it here, and move it in the arm");
        break;
    case PLACE_DEREF:
    case PLACE_INDEX:
    case PLACE_CONSTANT_INDEX:
        diagnostic =
            diag_report(analysis->diagnostics, DIAG_MOVE_THROUGH_REFERENCE, move->span, "cannot move %s out %s", name,
                        obstacle->kind == PLACE_DEREF ? "through a reference" : "of its array");
        diag_label(diagnostic, "this would leave no '%s' behind",
                   type_name(program, nir_place(analysis->body, move->place)->type));
        diag_help(diagnostic, "borrow it, or put another value in its place with 'replace'");
        break;
    }
}

typedef struct {
    const MovePaths *paths;
    uint32_t fact;
} MissingFact;

static SearchStep find_move(const Analysis *analysis, const Access *access, const void *context) {
    const MissingFact *missing = context;
    const Facts changed = move_paths_changed(missing->paths, access);
    if (missing->fact < changed.first || missing->fact >= changed.first + changed.count)
        return SEARCH_ON;
    if (access->kind != ACCESS_MOVE)
        return access->kind == ACCESS_OVERWRITE ? SEARCH_ON : SEARCH_BLOCKED;
    return PRESENT(move_obstacle(analysis, access->place)) ? SEARCH_ON : SEARCH_FOUND;
}

static const char *verb_of(const Access *use) {
    if (use->kind == ACCESS_WRITE)
        return "assign to";
    return use->kind == ACCESS_BORROW || use->kind == ACCESS_BORROW_MUT ? "borrow" : "use";
}

static void report_unassigned(Analysis *analysis, const Access *use) {
    const NirLocal *local = nir_local(analysis->body, use->root);
    const char *name = describe_place(analysis, local->place);
    Diagnostic *diagnostic =
        diag_report(analysis->diagnostics, DIAG_UNINITIALISED, use->span, "%s may be used before it is assigned", name);
    diag_label(diagnostic, "a path reaches this without assigning %s", name);
    diag_note(diagnostic, local->span, "declared here without a value");
    if (use->kind == ACCESS_WRITE)
        diag_help(diagnostic, "a value is not built part by part: assign the whole of %s first", name);
}

static void report_moved(Analysis *analysis, AccessId use_id, AccessId move_id) {
    const Access *use = access_at(analysis, use_id), *move = access_at(analysis, move_id);
    const bool is_partial = !place_starts_with(analysis->body, use->place, move->place);
    const char *moved = describe_place(analysis, move->place);
    Diagnostic *diagnostic =
        diag_report(analysis->diagnostics, DIAG_USE_AFTER_MOVE, use->span, "use of %smoved value %s",
                    is_partial ? "partly " : "", is_partial ? describe_place(analysis, use->place) : moved);
    diag_label(diagnostic, "cannot %s %s after the move", verb_of(use), describe_place(analysis, use->place));
    diag_note(diagnostic, move->span, "%s is moved here%s", moved,
              move_id.index >= use_id.index ? ", in an earlier pass of the loop" : "");
    const TypeId type = nir_place(analysis->body, move->place)->type;
    if (!type_is_copy(analysis->program, type))
        diag_help(diagnostic, "'%s' is not Copy: borrow it instead of moving it, or assign it again",
                  type_name(analysis->program, type));
}

static void report_missing(MoveChecker *checker, AccessId use_id, uint32_t fact) {
    Analysis *analysis = checker->analysis;
    const Access *use = access_at(analysis, use_id);
    const uint32_t searches = map_get(&checker->searches, use->root.index);
    if (searches == MOST_SEARCHES_FOR_A_LOCAL)
        return;
    map_put(analysis->arena, &checker->searches, use->root.index, searches + 1);
    const AccessId move = search_backward(analysis, use_id, find_move, &(MissingFact){&checker->paths, fact});
    const uint64_t cause = map_pair(use->root.index, access_at(analysis, move)->span.start);
    if (map_get(&checker->explained, cause))
        return;
    map_put(analysis->arena, &checker->explained, cause, 1);
    if (!claim_span(analysis, use->span))
        return;
    if (PRESENT(move))
        report_moved(analysis, use_id, move);
    else
        report_unassigned(analysis, use);
}

void check_moves(Analysis *analysis) {
    FOR_EACH (const Access, access, analysis->accesses) {
        const PlaceId obstacle = access->kind == ACCESS_MOVE ? move_obstacle(analysis, access->place) : (PlaceId){0};
        if (PRESENT(obstacle) && claim_span(analysis, access->span))
            refuse_move(analysis, access, obstacle);
    }
    MoveChecker checker = {.analysis = analysis, .paths = move_paths_solve(analysis)};
    for (uint32_t batch = 0; batch < checker.paths.batches.count; batch++) {
        FOR_EACH (const Event, event, checker.paths.batches.items[batch]) {
            const Bits missing = event->asked & event->state;
            if (missing && !access_has(access_at(analysis, event->access), IS_CLEAN_UP))
                report_missing(&checker, event->access, batch * WORD_BITS + bits_lowest(missing));
        }
    }
}
