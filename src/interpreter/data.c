// The interpreter's static data: string literals, constants, statics and the addresses of functions. Each is created
// when it is first used, so a program may declare one that only C could create, as long as it does not use it.
#include "interpreter/machine.h"

static Address add_data(Machine *machine, MemoryKind kind, uint32_t size) {
    return memory_add(&machine->memory, (Allocation){.kind = kind, .size = size, .bytes = bytes_create(size)});
}

static Bytes data_bytes(const Machine *machine, Address address) {
    return memory_find(&machine->memory, address)->bytes;
}

View text_view(Machine *machine, Symbol text) {
    const uint32_t length = symbol_length(machine->program->interner, text);
    uint32_t number = map_get(&machine->text_by_symbol, text.index);
    if (number == 0) {
        const Address address = add_data(machine, MEMORY_CONSTANT, length);
        bytes_define(data_bytes(machine, address), program_text(machine->program, text), length);
        VEC_PUSH(&machine->arena, &machine->texts, address);
        map_put(&machine->arena, &machine->text_by_symbol, text.index, number = machine->texts.count);
    }
    return (View){machine->texts.items[number - 1], length};
}

Address code_address(Machine *machine, InstanceId instance, TypeId environment) {
    const uint64_t key = map_pair(instance.index, environment.index);
    uint32_t number = map_get(&machine->code_by_instance, key);
    if (number == 0) {
        const Allocation code = {.kind = MEMORY_CODE, .code = machine->codes.count};
        VEC_PUSH(&machine->arena, &machine->codes, (Code){instance, environment, memory_add(&machine->memory, code)});
        map_put(&machine->arena, &machine->code_by_instance, key, number = machine->codes.count);
    }
    return machine->codes.items[number - 1].address;
}

Code code_at(Machine *machine, Address address) {
    const Allocation *allocation = memory_find(&machine->memory, address);
    if (!allocation || allocation->kind != MEMORY_CODE || allocation_offset(allocation, address) != 0)
        fault(machine, "call through %s", address == 0 ? "a null pointer" : "a pointer to no function");
    return machine->codes.items[allocation->code];
}

// Statics may point at each other, so making one only reserves it.
static Address reserve(Machine *machine, Address *address, MemoryKind kind, TypeId type, const Value *value) {
    if (*address == 0) {
        *address = add_data(machine, kind, known_shape(machine, type).size);
        VEC_PUSH(&machine->arena, &machine->unwritten, (Unwritten){*address, type, value});
    }
    return *address;
}

static Address reserve_static(Machine *machine, StaticId id) {
    const Static *record = program_static(machine->program, id);
    if (record->kind == STATIC_IMPORTED || record->kind == STATIC_C_VALUE)
        fault(machine, "unsupported: only C has the value of '%s'",
              program_text(machine->program, record->declaration.name));
    return reserve(machine, &machine->statics[id.index], record->is_read_only ? MEMORY_CONSTANT : MEMORY_STATIC,
                   record->type, record->value);
}

static uint64_t offset_of_part(Machine *machine, TypeId whole, uint64_t index) {
    const Type *type = type_get(machine->program, whole);
    return type->kind == TYPE_ARRAY ? index * known_shape(machine, type->inner).size
                                    : type_field_offset(machine->program, whole, 0, (uint32_t)index);
}

// Also gives the type of what is there.
static Address address_in_static(Machine *machine, const Value *place, TypeId *type) {
    if (place->kind == VALUE_STATIC) {
        const StaticId id = {(uint32_t)place->integer};
        *type = program_static(machine->program, id)->type;
        return reserve_static(machine, id);
    }
    TypeId whole;
    const Address start = address_in_static(machine, place->elements.items[0], &whole);
    const Type *array = type_get(machine->program, whole);
    *type = array->kind == TYPE_ARRAY ? array->inner : type_fields(machine->program, whole, 0).items[place->integer];
    return start + offset_of_part(machine, whole, place->integer);
}

static uint64_t scalar_of(Machine *machine, const Value *value) {
    TypeId type;
    switch (value->kind) {
    case VALUE_INT:
        return value->integer;
    case VALUE_TEXT_ADDRESS:
        return text_view(machine, value->text).first;
    case VALUE_STATIC:
    case VALUE_PART:
        return address_in_static(machine, value, &type);
    case VALUE_FUNCTION:
        return code_address(machine, machine->instances->addressed.items[value->integer], NO_TYPE);
    case VALUE_LAYOUT: {
        const Value *subject = value->elements.items[0];
        const Shape shape = known_shape(machine, subject->type);
        return value->integer == INTRINSIC_OFFSET_OF ? offset_of_part(machine, subject->type, subject->integer)
               : value->integer == INTRINSIC_SIZE_OF ? shape.size
                                                     : shape.align;
    }
    default:
        fault(machine, "unsupported: a C macro in a static's initialiser");
    }
}

// The bytes are zero already.
static void write_value(Machine *machine, Bytes to, const Value *value, TypeId id) {
    if (!value)
        return;
    const Type *type = type_get(machine->program, id);
    const Value *const *parts = value->elements.items;
    if (value->kind == VALUE_TEXT) {
        store_view(machine, to, PRESENT(value->text) ? text_view(machine, value->text) : (View){machine->nowhere, 0});
    } else if (value->kind == VALUE_REPEAT) {
        for (uint64_t i = 0; i < type->length; i++)
            write_value(machine, bytes_after(to, offset_of_part(machine, id, i)), parts[0], type->inner);
    } else if (value->kind == VALUE_TABLE) {
        for (uint32_t i = 0; i < value->elements.count; i += 2)
            write_value(machine, bytes_after(to, offset_of_part(machine, id, parts[i]->integer)), parts[i + 1],
                        type->inner);
    } else if (value->kind == VALUE_VARIANT) {
        const uint32_t variant = (uint32_t)value->integer;
        if (!type_has_niche(machine->program, id))
            bytes_store(to, variant, known_shape(machine, type_tag(machine->program, id)).size);
        for (uint32_t i = 0; i < value->elements.count; i++)
            write_value(machine, bytes_after(to, type_field_offset(machine->program, id, variant, i)), parts[i],
                        type_fields(machine->program, id, variant).items[i]);
    } else if (value->kind == VALUE_AGGREGATE) {
        for (uint32_t i = 0; i < value->elements.count; i++)
            write_value(machine, bytes_after(to, offset_of_part(machine, id, i)), parts[i],
                        type->kind == TYPE_ARRAY ? type->inner : type_fields(machine->program, id, 0).items[i]);
    } else {
        bytes_store(to, scalar_of(machine, value), known_shape(machine, id).size);
    }
}

static void write_reserved(Machine *machine) {
    while (machine->unwritten.count != 0) {
        const Unwritten next = VEC_POP(&machine->unwritten);
        const Allocation allocation = *memory_find(&machine->memory, next.address);
        bytes_fill(allocation.bytes, 0, allocation.size);
        write_value(machine, allocation.bytes, next.value, next.type);
    }
}

Address constant_address(Machine *machine, ConstantId id) {
    const Constant *record = program_constant(machine->program, id);
    const Address address =
        reserve(machine, &machine->constants[id.index], MEMORY_CONSTANT, record->type, record->value);
    write_reserved(machine);
    return address;
}

Address static_address(Machine *machine, StaticId id) {
    const Address address = reserve_static(machine, id);
    write_reserved(machine);
    return address;
}
