// The start and the completion of a Program, and the names of what it holds.
#include "types/table.h"

void program_init(Program *program, Arena *arena, Interner *interner, const SourceMap *sources, Profile profile,
                  Target target) {
    *program =
        (Program){.arena = arena, .interner = interner, .sources = sources, .profile = profile, .target = target};
    VEC_PUSH(arena, &program->generics, NULL);
    VEC_PUSH(arena, &program->adts, NULL);
    VEC_PUSH(arena, &program->interfaces, NULL);
    VEC_PUSH(arena, &program->impls, NULL);
    VEC_PUSH(arena, &program->functions, NULL);
    VEC_PUSH(arena, &program->constants, NULL);
    VEC_PUSH(arena, &program->statics, NULL);
    VEC_PUSH(arena, &program->members, NULL);
    type_table_init(program);
}

// A type comes after those it names, so this recurses only for associated types.
void program_complete(Program *program) {
    program->is_complete = true;
    for (uint32_t i = 0; i < program->type_table->records.count; i++)
        type_settle_facts(program, (TypeId){i});
}

const char *program_item_name(const Program *program, const Declaration *item) {
    const Package *package = program_package(program, item);
    const char *name = program_text(program, item->name);
    return package->qualifies_names ? arena_format(program->arena, "%s.%s", package->name, name) : name;
}

static const char *owner_name(const Program *program, const Function *function) {
    if (PRESENT(function->interface))
        return program_item_name(program, &program_interface(program, function->interface)->declaration);
    const TypeId target = program_impl(program, function->impl)->target;
    if (type_kind(program, target) == TYPE_ADT)
        return program_item_name(program, &type_adt_of(program, target)->declaration);
    return type_name(program, target);
}

const char *program_function_name(const Program *program, FunctionId id) {
    const Function *function = program_function(program, id);
    const char *name = program_text(program, function->declaration.name);
    if (PRESENT(function->closure.enclosing))
        return arena_format(program->arena, "%s.%s", program_function_name(program, function->closure.enclosing), name);
    if (!PRESENT(function->interface) && !PRESENT(function->impl))
        return program_item_name(program, &function->declaration);
    return arena_format(program->arena, "%s.%s", owner_name(program, function), name);
}

Symbol function_called_as(const Program *program, FunctionId function, uint32_t position) {
    const AstAttribute *names = program_function(program, function)->library.called_as;
    INVARIANT(names && position < names->arguments.count);
    return names->arguments.items[position].text;
}

bool adt_find(const Program *program, AdtId adt, Symbol name, uint32_t *index) {
    const uint32_t found = map_get(&program->parts_by_name, map_pair(adt.index, name.index));
    if (found != 0)
        *index = found - 1;
    return found != 0;
}

bool adt_use_field(Program *program, AdtId adt, Symbol name, uint32_t *index) {
    const bool is_found = adt_find(program, adt, name, index);
    if (is_found && program_adt(program, adt)->kind == ADT_IMPORTED)
        program->adts.items[adt.index]->variants.items[0].fields.items[*index].is_used = true;
    return is_found;
}
