// The records that closures need and no declaration gives. Environments with the same number of fields are instances
// of one generic struct, so they have layouts, properties and C definitions as any struct does.
#include "types/dyn.h"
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

// A struct with a type parameter for each field, and `spare` more that no field has.
static AdtId add_record(Program *program, Adt shape, const Symbol *names, uint32_t count, uint32_t spare) {
    Arena *arena = program->arena;
    Adt *adt = arena_copy(arena, &shape, 1, sizeof shape);
    adt->declaration.file = FIRST_LIBRARY_FILE;
    LIST_ALLOC(arena, &adt->generics, count + spare);
    LIST_ALLOC(arena, &adt->variants, 1);
    LIST_ALLOC(arena, &adt->variants.items[0].fields, count);
    TypeId *parameters = ARENA_ARRAY(arena, TypeId, count + spare);
    for (uint32_t i = 0; i < count + spare; i++) {
        Generic *generic = ARENA_NEW(arena, Generic);
        *generic = (Generic){.name = i < count ? names[i] : adt->declaration.name, .position = i, .uses = i < count};
        adt->generics.items[i].index = program->generics.count;
        VEC_PUSH(arena, &program->generics, generic);
        parameters[i] = type_generic(program, adt->generics.items[i]);
        if (i < count)
            adt->variants.items[0].fields.items[i] = (Field){.name = names[i], .type = parameters[i]};
    }
    const AdtId id = {program->adts.count};
    VEC_PUSH(arena, &program->adts, adt);
    adt->type = type_adt(program, id, type_list_intern(program, parameters, count + spare));
    return id;
}

static AdtId add_environment(Program *program, uint32_t count) {
    Symbol *names = ARENA_ARRAY(program->arena, Symbol, count);
    for (uint32_t i = 0; i < count; i++)
        names[i] = intern_text(program->interner, i == 0 ? "code" : arena_format(program->arena, "capture%u", i));
    const Adt shape = {.declaration.name = intern_text(program->interner, "Environment"), .kind = ADT_ENVIRONMENT};
    return add_record(program, shape, names, count, 0);
}

TypeId type_environment(Program *program, const TypeId *fields, uint32_t count) {
    Map *known = &program->type_table->environments;
    if (!map_get(known, count))
        map_put(program->arena, known, count, add_environment(program, count).index);
    return type_adt(program, (AdtId){map_get(known, count)}, type_list_intern(program, fields, count));
}

bool type_is_environment(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && type_adt_of(program, type)->kind == ADT_ENVIRONMENT;
}

// The last type argument carries the function's own and its result, in a function type, which holds no loan.
TypeId type_owning_closure(Program *program, const OwningClosure *closure) {
    const uint32_t count = closure->captures.count;
    Symbol *names = ARENA_ARRAY(program->arena, Symbol, count);
    TypeId *arguments = ARENA_ARRAY(program->arena, TypeId, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = closure->captures.items[i].name;
        arguments[i] = closure->captures.items[i].type;
    }
    arguments[count] = type_function(program, FORM_PLAIN, EFFECTS_UNKNOWN, closure->code.arguments, closure->result);
    const Adt shape = {.declaration.name = intern_text(program->interner, "closure"),
                       .kind = ADT_CLOSURE,
                       .captured_by = {closure->code.function, closure->runs_once}};
    return type_adt(program, add_record(program, shape, names, count, 1),
                    type_list_intern(program, arguments, count + 1));
}

bool type_is_owning_closure(const Program *program, TypeId type) {
    return type_kind(program, type) == TYPE_ADT && type_adt_of(program, type)->kind == ADT_CLOSURE;
}

static const Type *carrier_of(const Program *program, TypeId closure) {
    return type_get(program, type_argument(program, closure, type_adt_of(program, closure)->generics.count - 1));
}

Callee owning_closure_code(const Program *program, TypeId closure) {
    return (Callee){type_adt_of(program, closure)->captured_by.function, carrier_of(program, closure)->arguments};
}

TypeId owning_closure_result(const Program *program, TypeId closure) {
    return carrier_of(program, closure)->inner;
}

bool type_is_task(const Program *program, TypeId type) {
    return type_is_owning_closure(program, type) &&
           program_function(program, type_adt_of(program, type)->captured_by.function)->is_async;
}

bool interface_is_task(const Program *program, InterfaceId interface) {
    const FunctionIds methods = program_interface(program, interface)->methods;
    return methods.count == 1 &&
           (SAME(methods.items[0], program->lang.runTask) || SAME(methods.items[0], program->lang.runTaskWith));
}

Bound owning_closure_bound(Program *program, TypeId closure) {
    const Callee code = owning_closure_code(program, closure);
    const Function *function = program_function(program, code.function);
    const TypeId result = owning_closure_result(program, closure);
    if (function->parameters.count == 1) {
        const FunctionId method = function->is_async ? program->lang.runTask : program->lang.runOnce;
        return (Bound){program_function(program, method)->interface, type_list_intern(program, &result, 1)};
    }
    const TypeId lent = type_get(program, function->parameters.items[0].type)->inner;
    const TypeId arguments[] = {type_substitute(program, lent, code.arguments), result};
    return (Bound){program_function(program, program->lang.runTaskWith)->interface,
                   type_list_intern(program, arguments, COUNT_OF(arguments))};
}
