// Interprets a call of a C function by finding its *model*, the code that stands in for it, or reports that it has
// none.
#include "interpreter/foreign.h"

static char letter_of(const Program *program, TypeId type) {
    switch (type_kind(program, type)) {
    case TYPE_POINTER:
    case TYPE_FUNCTION:
        return 'p';
    case TYPE_FLOAT:
        return 'f';
    case TYPE_VOID:
    case TYPE_NEVER:
        return 'v';
    case TYPE_BOOL:
        return '1';
    case TYPE_INT:
        return (char)('0' + type_get(program, type)->bits / 8);
    default:
        return '?';
    }
}

static bool has_letter(const Program *program, TypeId type, char letter) {
    return letter_of(program, type) == (letter == 'z' ? letter_of(program, TY(USIZE)) : letter);
}

static bool has_shape(const Program *program, const Function *function, const char *shape) {
    if (function->is_variadic || function->c.is_macro || strcspn(shape, ">") != function->parameters.count)
        return false;
    FOR_EACH (const Parameter, parameter, function->parameters)
        if (!has_letter(program, parameter->type, *shape++))
            return false;
    return has_letter(program, function->result, shape[1]);
}

const Model *find_model(const Program *program, const Function *function) {
    const char *name = program_text(program, function->c.name);
    const Model *const lists[] = {runtime_models, thread_models, async_models,  socket_models,
                                  io_models,      math_models,   system_models, libc_models};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const Model *model = lists[i]; model->name; model++)
            if (strcmp(model->name, name) == 0 && has_shape(program, function, model->shape))
                return model;
    return NULL;
}

void run_foreign(Machine *machine, FunctionId id, uint32_t first) {
    const Function *function = program_function(machine->program, id);
    if (!machine->models[id.index])
        machine->models[id.index] = find_model(machine->program, function);
    const Model *model = machine->models[id.index];
    if (!model)
        fault(machine, "unsupported: call to C function '%s'", program_text(machine->program, function->c.name));
    uint64_t arguments[MODEL_MAX_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < function->parameters.count; i++)
        arguments[i] = peek_scalar(machine, first + i);
    const uint64_t result = model->run(machine, arguments);
    if (!machine->is_waiting)
        give_scalar(machine, result);
}

void store_through(Machine *machine, Address pointer, uint64_t value, uint32_t size) {
    bytes_store(reach(machine, pointer, size, size, ACCESS_WRITE), value, size);
}

Address give_text(Machine *machine, const char *text, Address length) {
    const View view = text_view(machine, intern_text(machine->program->interner, text));
    store_through(machine, length, view.length, address_bytes(machine));
    return view.first;
}

const uint8_t *reach_c_text(Machine *machine, Address text) {
    uint64_t size = 1;
    while (*reach_values(machine, text + size - 1, 1) != 0)
        size++;
    return reach_values(machine, text, size);
}
