// Configured code in C (§28.4). Every build compiles the same control flow, in which a test is a macro for `true` or
// `false`. What some builds lack is under `#if`: declarations, the bodies of configured functions, and each statement
// that names a configured item. Such a statement is *guarded*: it has a line of its own and declares nothing, and the
// other builds, which never reach it, have a trap there that uses the same locals.
#include "backend/function.h"

static void write_test(Buffer *out, const Program *program, BuildCondition condition) {
    const char *name = program_text(program, condition.name);
    const TargetSystem *target = target_named(name);
    buffer_text(out, condition.is_negated ? "!(" : "");
    if (target)
        buffer_text(out, target->test);
    else
        buffer_format(out, "defined(%s) && %s", name, name);
    buffer_text(out, condition.is_negated ? ")" : "");
}

void begin_configured(Buffer *out, const Program *program, BuildCondition condition) {
    if (!PRESENT(condition.name))
        return;
    buffer_text(out, "#if ");
    write_test(out, program, condition);
    buffer_char(out, '\n');
}

void end_configured(Buffer *out, BuildCondition condition) {
    if (PRESENT(condition.name))
        buffer_text(out, "#endif\n");
}

const char *c_static_keyword(const Unit *unit) {
    return unit->program->has_conditions ? "static CEE_MAYBE_UNUSED " : "static ";
}

const char *c_condition(Unit *unit, Symbol name) {
    const char *text = program_text(unit->program, name);
    const TargetSystem *target = target_named(text);
    const char *macro =
        arena_format(unit->arena, target ? "CEE_TARGET_%s" : "CEE_CFG_%s", target ? target->name : text);
    if (!map_get(&unit->tested_conditions, name.index)) {
        map_put(unit->arena, &unit->tested_conditions, name.index, 1);
        begin_configured(&unit->data, unit->program, (BuildCondition){name, false});
        buffer_format(&unit->data, "#define %s true\n#else\n#define %s false\n#endif\n", macro, macro);
    }
    return macro;
}

// Statements.

typedef VEC(BuildCondition) Guard;

BuildCondition body_condition(const Emitter *emitter) {
    const FunctionId function = emitter->instance->callee.function;
    return PRESENT(function) ? program_function(emitter->program, function)->condition : (BuildCondition){0};
}

static void add_condition(const Emitter *emitter, Guard *guard, BuildCondition condition) {
    if (!PRESENT(condition.name) || condition_equals(condition, body_condition(emitter)))
        return;
    FOR_EACH (const BuildCondition, known, *guard)
        if (condition_equals(*known, condition))
            return;
    VEC_PUSH(emitter->arena, guard, condition);
}

static void add_fields(const Emitter *emitter, Guard *guard, PlaceId place) {
    for (; PRESENT(place); place = place_at(emitter, place)->base)
        add_condition(emitter, guard, nir_place_condition(emitter->program, emitter->body, place));
}

// A function of the program's own has its signature in every build.
static BuildCondition condition_of_named(const Emitter *emitter, const NirStatement *statement) {
    const Program *program = emitter->program;
    if (statement->kind == NIR_STATIC_ADDRESS)
        return program_static(program, statement->static_id)->condition;
    const Function *function = nir_names_function(statement->kind) ? called_function(emitter, statement) : NULL;
    if (function && function->intrinsic == INTRINSIC_OFFSET_OF) {
        const Callee callee = instances_get(emitter->unit->instances, statement->instance)->callee;
        const Adt *owner = type_adt_of(program, type_list(program, callee.arguments).items[0]);
        return owner->variants.items[0].fields.items[nir_operand(emitter->body, statement, 0)->integer].condition;
    }
    return function && function->kind == FUNCTION_EXTERN ? function->condition : (BuildCondition){0};
}

static Guard guard_of(const Emitter *emitter, const NirStatement *statement) {
    Guard guard = {0};
    add_condition(emitter, &guard, condition_of_named(emitter, statement));
    add_fields(emitter, &guard, statement->destination);
    add_fields(emitter, &guard, statement->source);
    for (uint32_t i = 0; i < statement->operands.count; i++)
        if (nir_operand_is_place(nir_operand(emitter->body, statement, i)))
            add_fields(emitter, &guard, nir_operand(emitter->body, statement, i)->place);
    return guard;
}

bool needs_guard(const Emitter *emitter, const NirStatement *statement) {
    return emitter->program->has_conditions && guard_of(emitter, statement).count != 0;
}

void begin_guard(Emitter *emitter, const NirStatement *statement) {
    const Guard guard = guard_of(emitter, statement);
    FOR_EACH (const BuildCondition, condition, guard) {
        put(emitter, condition == guard.items ? "#if " : " && ");
        write_test(emitter->out, emitter->program, *condition);
    }
    put(emitter, "\n");
}

static void use_locals(Emitter *emitter, NirRange reads) {
    for (uint32_t i = 0; i < reads.count; i++) {
        const LocalFacts *local = &emitter->locals[emitter->reads.items[reads.first + i].local.index];
        if (local->is_folded)
            use_locals(emitter, emitter->statements[local->first_write].reads);
        else
            buffer_format(emitter->out, " (void)%s;", local->name);
    }
}

void end_guard(Emitter *emitter, const NirStatement *statement, uint32_t indent) {
    const StatementFacts *facts = facts_of(emitter, statement);
    put(emitter, "#else\n");
    buffer_repeat(emitter->out, ' ', indent);
    put(emitter, "CEE_ABSENT();");
    use_locals(emitter, facts->reads);
    if (facts->stores)
        use_locals(emitter, facts->destination_reads);
    put(emitter, "\n#endif\n");
}
