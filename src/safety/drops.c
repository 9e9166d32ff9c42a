// Drop elaboration (§14.5). Built NIR has a DROP wherever a local goes out of scope, whether or not its value has been
// moved away by then. This pass rewrites each DROP so that it destroys exactly what is still there.
//
// Two forward dataflow analyses tell, at each DROP, which move paths (move_paths.h) may be missing and which may be
// present. A path that is certainly present is dropped, and one that is certainly missing is not. One that may be
// either gets a *drop flag*: a `bool` that is set when the path is assigned and cleared when it is moved. A struct that
// has lost some of its fields is dropped field by field.
//
//     p = Pair { a, b }              p = Pair { a, b };  flag = true
//     if c: take(move p.a)           if c: take(move p.a);  flag = false
//     DROP p                         if flag: DROP p.a
//                                    DROP p.b
#include "safety/move_paths.h"
#include "safety/safety.h"

typedef enum { MAY_BE_MISSING = 1, MAY_BE_PRESENT = 2, MAY_BE_EITHER = 3 } Presence;

// One DROP of the result.
typedef struct {
    uint32_t statement;
    PlaceId place;
    PlaceId flag;  // None if it is certain.
    bool releases; // The place is a box's contents, and only their memory is returned.
} Step;

typedef struct {
    Analysis analysis;
    NirBody *body;
    MovePaths paths;
    uint8_t **presence; // By statement, for the DROP of a path: a Presence for each of its facts.
    PlaceId *flags;     // By fact.
    VEC(Step) steps;
    uint32_t next_step;
    BlockId block; // Being written.
} Elaborator;

static bool is_only_for_checking(const NirStatement *statement) {
    if (nir_lends(statement->kind))
        return statement->borrow == BORROW_GUARD || statement->borrow == BORROW_RESERVED;
    return statement->kind == NIR_FORGET || statement->kind == NIR_KEEP_ALIVE;
}

static void note_presence(Elaborator *elaborator, uint32_t batch, Presence presence) {
    FOR_EACH (const Event, event, elaborator->paths.batches.items[batch]) {
        const NirStatement *statement = &elaborator->body->statements.items[event->statement];
        const Facts facts = elaborator->paths.of_place[statement->source.index];
        if (statement->kind != NIR_DROP || facts.count == 0)
            continue;
        uint8_t **states = &elaborator->presence[event->statement];
        if (!*states)
            *states = ARENA_ARRAY(elaborator->analysis.arena, uint8_t, facts.count);
        for (Bits bits = event->asked & event->state; bits; bits &= bits - 1)
            (*states)[batch * WORD_BITS + bits_lowest(bits) - facts.first] |= (uint8_t)presence;
    }
}

static void find_presence(Elaborator *elaborator) {
    for (uint32_t batch = 0; batch < elaborator->paths.batches.count; batch++) {
        const Events events = elaborator->paths.batches.items[batch];
        note_presence(elaborator, batch, MAY_BE_MISSING);
        FOR_EACH (Event, event, events) {
            const Bits assigned = event->kill;
            event->kill = event->gen;
            event->gen = assigned;
        }
        dataflow_forward(&elaborator->analysis, events, move_paths_on_entry(&elaborator->paths, batch), NULL);
        note_presence(elaborator, batch, MAY_BE_PRESENT);
    }
}

static PlaceId flag_of(Elaborator *elaborator, uint32_t fact, PlaceId place) {
    NirBody *body = elaborator->body;
    if (!PRESENT(elaborator->flags[fact])) {
        const Span span = nir_local(body, nir_place(body, place)->root)->span;
        const LocalId flag = nir_add_local(body, LOCAL_TEMPORARY, TY(BOOL), (Symbol){0}, span);
        elaborator->flags[fact] = nir_local(body, flag)->place;
    }
    return elaborator->flags[fact];
}

static void plan_part(Elaborator *elaborator, uint32_t statement, PlaceId place, uint32_t fact, Presence presence) {
    if (!(presence & MAY_BE_PRESENT))
        return;
    const PlaceId flag = presence == MAY_BE_EITHER ? flag_of(elaborator, fact, place) : (PlaceId){0};
    VEC_PUSH(elaborator->analysis.arena, &elaborator->steps, (Step){statement, place, flag, false});
}

// `states` is for the facts of `place`. A place made since the paths were found is not one.
static void plan_path(Elaborator *elaborator, uint32_t statement, PlaceId place, const uint8_t *states,
                      uint32_t known_places) {
    Program *program = elaborator->analysis.program;
    const Facts facts = elaborator->paths.of_place[place.index];
    unsigned overall = 0;
    for (uint32_t i = 0; i < facts.count; i++)
        overall |= states[i];
    if (facts.count == 1 || overall != MAY_BE_EITHER) {
        plan_part(elaborator, statement, place, facts.first, (Presence)overall);
        return;
    }
    const TypeId type = nir_place(elaborator->body, place)->type;
    if (type_is_box(program, type)) {
        // The box's own fact stands for its memory, and the next is that of its contents.
        const PlaceId contents = nir_project(elaborator->body, place, PLACE_CONTENTS, 0, type_contents(program, type));
        plan_path(elaborator, statement, contents, states + 1, known_places);
        plan_part(elaborator, statement, contents, facts.first, (Presence)states[0]);
        if (states[0] & MAY_BE_PRESENT)
            VEC_LAST(&elaborator->steps).releases = true;
        return;
    }
    const TypeList fields = type_fields(program, type, 0);
    for (uint32_t i = 0; i < fields.count; i++) {
        if (!type_needs_drop(program, fields.items[i]))
            continue;
        const PlaceId field = nir_project(elaborator->body, place, PLACE_FIELD, i, fields.items[i]);
        const Facts own = field.index < known_places ? elaborator->paths.of_place[field.index] : (Facts){0};
        if (own.count != 0)
            plan_path(elaborator, statement, field, states + (own.first - facts.first), known_places);
        else
            plan_part(elaborator, statement, field, facts.first, (Presence)states[0]);
    }
}

// A place that is not a path is dropped only to be overwritten, and the move checker has seen that it is there.
static void plan(Elaborator *elaborator) {
    const uint32_t known_places = elaborator->body->places.count;
    for (uint32_t i = 0; i < elaborator->body->statements.count; i++) {
        const NirStatement *statement = &elaborator->body->statements.items[i];
        if (elaborator->presence[i])
            plan_path(elaborator, i, statement->source, elaborator->presence[i], known_places);
        else if (statement->kind == NIR_DROP)
            plan_part(elaborator, i, statement->source, 0, MAY_BE_PRESENT);
    }
}

static void emit(Elaborator *elaborator, NirStatement statement) {
    nir_append(elaborator->body, elaborator->block, &statement);
}

static void begin(Elaborator *elaborator, BlockId block) {
    elaborator->block = block;
    nir_begin_block(elaborator->body, block);
}

static void set_flags(Elaborator *elaborator, Facts facts, bool value, Span span) {
    const NirOperand constant = {.kind = OPERAND_INT, .type = TY(BOOL), .span = span, .integer = value};
    for (uint32_t fact = facts.first; fact < facts.first + facts.count; fact++)
        if (PRESENT(elaborator->flags[fact]))
            emit(elaborator, (NirStatement){.kind = NIR_USE,
                                            .span = span,
                                            .destination = elaborator->flags[fact],
                                            .operands = nir_add_operands(elaborator->body, &constant, 1)});
}

static void emit_drop(Elaborator *elaborator, NirStatement drop, Step step) {
    Program *program = elaborator->analysis.program;
    NirBody *body = elaborator->body;
    if (step.releases) {
        const TypeId box = nir_place(body, nir_place(body, step.place)->base)->type;
        const Callee release = {program->lang.releaseBox, type_get(program, box)->arguments};
        nir_call_on_place(program, body, elaborator->block, release, step.place, drop.span);
    } else {
        drop.source = step.place;
        emit(elaborator, drop);
    }
}

static void emit_step(Elaborator *elaborator, NirStatement drop, Step step) {
    NirBody *body = elaborator->body;
    if (!PRESENT(step.flag)) {
        emit_drop(elaborator, drop, step);
        return;
    }
    const BlockId present = nir_add_block(body);
    const BlockId after = nir_add_block(body);
    const NirOperand flag = {.kind = OPERAND_COPY, .type = TY(BOOL), .span = drop.span, .place = step.flag};
    const NirEdge edges[] = {{.target = present}, {.target = after}};
    emit(elaborator, (NirStatement){.kind = NIR_BRANCH,
                                    .span = drop.span,
                                    .operands = nir_add_operands(body, &flag, 1),
                                    .edges = nir_add_edges(body, edges, 2)});
    begin(elaborator, present);
    emit_drop(elaborator, drop, step);
    emit(elaborator, (NirStatement){.kind = NIR_GOTO, .span = drop.span, .edges = nir_add_edges(body, edges + 1, 1)});
    begin(elaborator, after);
}

static void rewrite_statement(Elaborator *elaborator, uint32_t index, NirStatement statement) {
    const Analysis *analysis = &elaborator->analysis;
    if (statement.kind != NIR_DROP && !is_only_for_checking(&statement))
        emit(elaborator, statement);
    while (elaborator->next_step < elaborator->steps.count &&
           elaborator->steps.items[elaborator->next_step].statement == index)
        emit_step(elaborator, statement, elaborator->steps.items[elaborator->next_step++]);
    if (nir_is_terminator(statement.kind))
        return;
    for (AccessId id = analysis->first_access[index]; id.index < analysis->first_access[index + 1].index; id.index++) {
        const Access *access = access_at(analysis, id);
        // A DROP has come before the end of a local's storage, and an assignment follows an overwriting one.
        if (access->kind != ACCESS_END && access->kind != ACCESS_OVERWRITE)
            set_flags(elaborator, move_paths_changed(&elaborator->paths, access), access->kind == ACCESS_WRITE,
                      statement.span);
    }
}

static void rewrite(Elaborator *elaborator) {
    NirBody *body = elaborator->body;
    const NirStatement *statements =
        arena_copy(elaborator->analysis.arena, body->statements.items, body->statements.count, sizeof *statements);
    const uint32_t block_count = body->blocks.count;
    const uint32_t given = elaborator->paths.parameter_fact_count;
    body->statements.count = 0;
    for (BlockId id = NIR_ENTRY; id.index < block_count; id.index++) {
        const NirBlock old = *nir_block(body, id);
        begin(elaborator, id);
        if (SAME(id, NIR_ENTRY)) {
            set_flags(elaborator, (Facts){0, given}, true, statements[0].span);
            set_flags(elaborator, (Facts){given, elaborator->paths.fact_count - given}, false, statements[0].span);
        }
        for (uint32_t i = old.first; i < old.first + old.count; i++)
            rewrite_statement(elaborator, i, statements[i]);
    }
}

static bool needs_elaboration(const NirBody *body) {
    FOR_EACH (const NirStatement, statement, body->statements)
        if (statement->kind == NIR_DROP || is_only_for_checking(statement))
            return true;
    return false;
}

static Elaborator make_plan(Program *program, NirBody *body, Arena *scratch) {
    Elaborator elaborator = {.body = body, .presence = ARENA_ARRAY(scratch, uint8_t *, body->statements.count)};
    analysis_init(&elaborator.analysis, program, body, scratch);
    elaborator.paths = move_paths_solve(&elaborator.analysis);
    elaborator.flags = ARENA_ARRAY(scratch, PlaceId, elaborator.paths.fact_count);
    find_presence(&elaborator);
    plan(&elaborator);
    return elaborator;
}

void safety_elaborate_drops(Program *program, NirBody *body, Arena *scratch) {
    if (!needs_elaboration(body))
        return;
    Elaborator elaborator = make_plan(program, body, scratch);
    rewrite(&elaborator);
    nir_finish(body, scratch);
}

static bool has_drop(const NirBody *body) {
    FOR_EACH (const NirStatement, statement, body->statements)
        if (statement->kind == NIR_DROP)
            return true;
    return false;
}

PlannedDrops safety_plan_drops(Program *program, const NirBody *body, Arena *scratch) {
    PlannedDrops drops = {0};
    if (!has_drop(body))
        return drops;
    const Elaborator elaborator = make_plan(program, nir_copy(body, scratch), scratch);
    LIST_ALLOC(scratch, &drops, elaborator.steps.count);
    for (uint32_t i = 0; i < drops.count; i++) {
        const Step step = elaborator.steps.items[i];
        const PlaceId place = step.releases ? nir_place(elaborator.body, step.place)->base : step.place;
        drops.items[i] = (PlannedDrop){step.statement, nir_place(elaborator.body, place)->type, step.releases};
    }
    return drops;
}
