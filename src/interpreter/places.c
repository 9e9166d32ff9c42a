// Finding, reading and writing places. Following a reference checks the whole referent, so a part of it needs only an
// offset. Copying a value carries its undefined bytes along, as padding needs; a scalar must be wholly defined.
#include "interpreter/machine.h"
#include "types/integer.h"

#include <inttypes.h>

Shape shape_of(Machine *machine, TypeId type) {
    Program *program = machine->program;
    const bool is_unsized = type_is_unsized(program, type);
    Layout layout = {0, 1};
    const bool is_known = type_layout(program, is_unsized ? type_get(program, type)->inner : type, &layout);
    return (Shape){.size = is_known ? (uint32_t)layout.size : 0,
                   .align = layout.align,
                   .length = (uint32_t)type_get(program, type)->length,
                   .is_known = is_known,
                   .is_unsized = is_unsized};
}

static _Noreturn void fail_unknown_layout(Machine *machine, TypeId type) {
    fault(machine, "unsupported: only C knows the layout of '%s'", type_name(machine->program, type));
}

Shape known_shape(Machine *machine, TypeId type) {
    const Shape shape = shape_of(machine, type);
    if (!shape.is_known)
        fail_unknown_layout(machine, type);
    return shape;
}

static _Noreturn void fail_outside_memory(Machine *machine, Address address, const Allocation *ended) {
    if (ended && ended->kind == MEMORY_HEAP)
        fault(machine, "use of freed memory (freed at %s)", describe_position(machine, ended->ended));
    if (ended)
        fault(machine, "use of a local that has ended (declared at %s)", describe_position(machine, ended->made));
    if (address == 0)
        fault(machine, "use of a null pointer");
    if (memory_was_in_use(&machine->memory, address))
        fault(machine, "use of memory that has been freed or has ended");
    fault(machine, "use of address 0x%" PRIx64 ", which is in no allocation", address);
}

Bytes reach(Machine *machine, Address address, uint64_t size, uint32_t align, Access access) {
    if (size == 0)
        return (Bytes){0};
    const Allocation *allocation = memory_find(&machine->memory, address);
    if (!allocation || !allocation->is_live)
        fail_outside_memory(machine, address, allocation);
    const uint32_t offset = allocation_offset(allocation, address);
    if (offset > allocation->size || size > allocation->size - offset)
        fault(machine, "access out of bounds (%" PRIu64 " bytes at offset %u of %u)", size, offset, allocation->size);
    if (offset % align != 0)
        fault(machine, "misaligned access (offset %u is no multiple of %u)", offset, align);
    if (access == ACCESS_WRITE && allocation->kind == MEMORY_CONSTANT)
        fault(machine, "write to read-only memory");
    return bytes_after(allocation->bytes, offset);
}

static _Noreturn void fail_undefined(Machine *machine) {
    fault(machine, "use of memory that is uninitialised or has been moved from");
}

const uint8_t *reach_values(Machine *machine, Address address, uint64_t size) {
    const Bytes bytes = reach(machine, address, size, 1, ACCESS_READ);
    if (!bytes_are_defined(bytes, size))
        fail_undefined(machine);
    return size != 0 ? bytes.values : (const uint8_t *)"";
}

void move_memory(Machine *machine, Address to, Address from, uint64_t size) {
    const Bytes source = reach(machine, from, size, 1, ACCESS_READ);
    bytes_copy(reach(machine, to, size, 1, ACCESS_WRITE), source, size);
}

void fill_memory(Machine *machine, Address to, uint8_t value, uint64_t size) {
    bytes_fill(reach(machine, to, size, 1, ACCESS_WRITE), value, size);
}

// Values.

static inline uint64_t load_defined(Machine *machine, Bytes from, uint32_t size) {
    if (!bytes_are_defined(from, size))
        fail_undefined(machine);
    return bytes_load(from, size);
}

static inline uint64_t load_sized(Machine *machine, Bytes from, uint32_t size, TypeId id) {
    const Type *type = type_get(machine->program, id);
    const uint64_t value = load_defined(machine, from, size);
    if (type->kind == TYPE_INT && type->is_signed)
        return integer_truncate(type, value);
    if (type->kind == TYPE_BOOL && value > 1)
        fault(machine, "%" PRIu64 " is not a 'bool'", value);
    return value;
}

uint64_t load_scalar(Machine *machine, Bytes from, TypeId type) {
    return load_sized(machine, from, known_shape(machine, type).size, type);
}

View load_view(Machine *machine, Bytes from) {
    return (View){load_defined(machine, from, address_bytes(machine)),
                  load_defined(machine, bytes_after(from, address_bytes(machine)), address_bytes(machine))};
}

void store_view(const Machine *machine, Bytes to, View view) {
    INVARIANT(to.values);
    bytes_store(to, view.first, address_bytes(machine));
    bytes_store(bytes_after(to, address_bytes(machine)), view.length, address_bytes(machine));
}

// Every value that has storage has some byte that is not padding.
void load_value(Machine *machine, Bytes to, Bytes from, uint64_t size, TypeId type) {
    const TypeKind kind = type_kind(machine->program, type);
    if (size == 0)
        return;
    const bool is_aggregate = kind == TYPE_ADT || kind == TYPE_ARRAY;
    if (is_aggregate ? !from.is_defined[0] && !memchr(from.is_defined, true, size) : !bytes_are_defined(from, size))
        fail_undefined(machine);
    bytes_copy(to, from, size);
}

// Places.

static Storage dereference(Machine *machine, const NirPlace *place, const Shape *shape, Access access) {
    const Bytes reference = locate(machine, place->base, ACCESS_READ).bytes;
    View view = {load_defined(machine, reference, address_bytes(machine)), 1};
    if (shape->is_unsized)
        view = load_view(machine, reference);
    if (shape->size != 0 && view.length > UINT64_MAX / shape->size)
        fault(machine, "a view of %" PRIu64 " elements is larger than memory", view.length);
    const uint64_t size = view.length * shape->size;
    return (Storage){reach(machine, view.first, size, shape->align, access), size,
                     shape->is_unsized ? view.length : shape->length, view.first};
}

static Storage part_of(Storage whole, uint64_t offset, const Shape *shape) {
    return (Storage){bytes_after(whole.bytes, offset), shape->size, shape->length,
                     whole.address != 0 ? whole.address + offset : 0};
}

static Storage element_of(Machine *machine, const NirPlace *place, const Shape *shape, Access access) {
    const Storage whole = locate(machine, place->base, access);
    const uint64_t index = place->kind == PLACE_CONSTANT_INDEX
                               ? place->index
                               : load_defined(machine, local_bytes(current_frame(machine), (LocalId){place->index}),
                                              address_bytes(machine));
    if (index >= whole.length)
        fault(machine, "access out of bounds (element %" PRIu64 " of %" PRIu64 ")", index, whole.length);
    return part_of(whole, index * shape->size, shape);
}

Storage locate_indirectly(Machine *machine, PlaceId id, Access access) {
    const Routine *routine = current_frame(machine)->routine;
    const NirPlace *place = nir_place(routine->body, id);
    const Shape *shape = &routine->shapes[id.index];
    if (!shape->is_known)
        fail_unknown_layout(machine, place->type);
    if (place->kind == PLACE_DEREF)
        return dereference(machine, place, shape, access);
    if (place->kind == PLACE_FIELD || place->kind == PLACE_VARIANT)
        return part_of(locate(machine, place->base, access), shape->offset, shape);
    return element_of(machine, place, shape, access);
}

Address address_of(Machine *machine, PlaceId id, Storage storage) {
    Frame *frame = current_frame(machine);
    const NirPlace *place = nir_place(frame->routine->body, id);
    if (place->is_indirect)
        return storage.address;
    const NirLocal *local = nir_local(frame->routine->body, place->root);
    const Bytes whole = local_bytes(frame, place->root);
    Address *address = &frame->addresses[place->root.index];
    if (*address == 0) {
        const uint32_t size = frame->routine->shapes[local->place.index].size;
        *address = memory_add(&machine->memory,
                              (Allocation){.kind = MEMORY_LOCAL, .size = size, .bytes = whole, .made = local->span});
        frame->address_count++;
    }
    return *address + (uint64_t)(storage.bytes.values - whole.values);
}

// Operands and destinations.

static const NirOperand *operand_at(const Machine *machine, uint32_t position) {
    return nir_operand(current_body(machine), current_statement(machine), position);
}

TypeId operand_type(const Machine *machine, uint32_t position) {
    return operand_at(machine, position)->type;
}

static void finish_taking(const NirOperand *operand, Storage storage) {
    if (operand->kind == OPERAND_MOVE)
        bytes_undefine(storage.bytes, storage.size);
}

uint64_t peek_scalar(Machine *machine, uint32_t position) {
    const NirOperand *operand = operand_at(machine, position);
    return operand->kind == OPERAND_INT
               ? operand->integer
               : load_scalar(machine, locate(machine, operand->place, ACCESS_READ).bytes, operand->type);
}

uint64_t take_scalar(Machine *machine, uint32_t position) {
    const NirOperand *operand = operand_at(machine, position);
    if (operand->kind == OPERAND_INT)
        return operand->integer;
    const Storage storage = locate(machine, operand->place, ACCESS_READ);
    const uint64_t value = load_sized(machine, storage.bytes, (uint32_t)storage.size, operand->type);
    finish_taking(operand, storage);
    return value;
}

View take_view(Machine *machine, uint32_t position) {
    const NirOperand *operand = operand_at(machine, position);
    if (operand->kind == OPERAND_TEXT)
        return text_view(machine, operand->text);
    const Storage storage = locate(machine, operand->place, ACCESS_READ);
    const View view = load_view(machine, storage.bytes);
    finish_taking(operand, storage);
    return view;
}

void take_value(Machine *machine, uint32_t position, Bytes to) {
    const NirOperand *operand = operand_at(machine, position);
    if (operand->kind == OPERAND_INT) {
        bytes_store(to, operand->integer, known_shape(machine, operand->type).size);
    } else if (operand->kind == OPERAND_TEXT) {
        store_view(machine, to, text_view(machine, operand->text));
    } else if (operand->kind != OPERAND_UNIT) {
        const Storage storage = locate(machine, operand->place, ACCESS_READ);
        load_value(machine, to, storage.bytes, storage.size, operand->type);
        if (storage.bytes.values != to.values)
            finish_taking(operand, storage);
    }
}

void give_scalar(Machine *machine, uint64_t value) {
    const PlaceId destination = current_statement(machine)->destination;
    if (!PRESENT(destination))
        return;
    const Storage storage = locate(machine, destination, ACCESS_WRITE);
    bytes_store(storage.bytes, value, storage.size);
}

void give_view(Machine *machine, View view) {
    store_view(machine, locate(machine, current_statement(machine)->destination, ACCESS_WRITE).bytes, view);
}

void give_value(Machine *machine, Bytes from, TypeId type) {
    const PlaceId destination = current_statement(machine)->destination;
    if (!PRESENT(destination))
        return;
    const Storage storage = locate(machine, destination, ACCESS_WRITE);
    load_value(machine, storage.bytes, from, storage.size, type);
}
