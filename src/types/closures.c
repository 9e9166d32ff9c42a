// The records that closures need and no declaration gives. Environments with the same number of fields are instances
// of one generic struct, so they have layouts, properties and C definitions as any struct does.
#include "types/table.h"

static const FileId FIRST_LIBRARY_FILE = {1};

void program_reserve_closures(Program *program, uint32_t count) {
    program->first_closure.index = program->functions.count;
    Function *records = ARENA_ARRAY(program->arena, Function, count);
    for (uint32_t i = 0; i < count; i++) {
        records[i] = (Function){.declaration.file = FIRST_LIBRARY_FILE, .kind = FUNCTION_REQUIRED, .result = TY(VOID)};
        VEC_PUSH(program->arena, &program->functions, &records[i]);
    }
}

static GenericId add_field_parameter(Program *program, Symbol name, uint32_t position) {
    Generic *generic = ARENA_NEW(program->arena, Generic);
    *generic = (Generic){.name = name, .position = position, .uses = 1};
    VEC_PUSH(program->arena, &program->generics, generic);
    return (GenericId){program->generics.count - 1};
}

static AdtId add_environment(Program *program, uint32_t count) {
    Arena *arena = program->arena;
    Adt *adt = ARENA_NEW(arena, Adt);
    *adt = (Adt){.declaration = {.name = intern_text(program->interner, "Environment"), .file = FIRST_LIBRARY_FILE},
                 .is_environment = true};
    LIST_ALLOC(arena, &adt->generics, count);
    LIST_ALLOC(arena, &adt->variants, 1);
    LIST_ALLOC(arena, &adt->variants.items[0].fields, count);
    TypeId *parameters = ARENA_ARRAY(arena, TypeId, count);
    for (uint32_t i = 0; i < count; i++) {
        const Symbol name = intern_text(program->interner, i == 0 ? "code" : arena_format(arena, "capture%u", i));
        adt->generics.items[i] = add_field_parameter(program, name, i);
        parameters[i] = type_generic(program, adt->generics.items[i]);
        adt->variants.items[0].fields.items[i] = (Field){.name = name, .type = parameters[i]};
    }
    const AdtId id = {program->adts.count};
    VEC_PUSH(arena, &program->adts, adt);
    adt->type = type_adt(program, id, type_list_intern(program, parameters, count));
    return id;
}

TypeId type_environment(Program *program, const TypeId *fields, uint32_t count) {
    Map *known = &program->type_table->environments;
    if (!map_get(known, count))
        map_put(program->arena, known, count, add_environment(program, count).index);
    return type_adt(program, (AdtId){map_get(known, count)}, type_list_intern(program, fields, count));
}

bool type_is_environment(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && type_adt_of(program, type)->is_environment;
}
