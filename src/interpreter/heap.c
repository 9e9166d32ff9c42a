// The heap behind `malloc` and the runtime's allocator.
#include "interpreter/machine.h"

// What a block costs beyond its bytes, so that countless empty ones fill the heap too.
enum { BLOCK_OVERHEAD = 64 };

Address heap_allocate(Machine *machine, uint64_t size) {
    const uint64_t used = machine->memory.heap_bytes + (uint64_t)machine->memory.live_count * BLOCK_OVERHEAD;
    if (size > INTERPRETER_MAX_HEAP_BYTES || used + size > INTERPRETER_MAX_HEAP_BYTES ||
        !memory_has_room(&machine->memory, size))
        return 0;
    const Allocation block = {
        .kind = MEMORY_HEAP, .size = (uint32_t)size, .bytes = bytes_create(size), .made = program_span(machine)};
    return memory_add(&machine->memory, block);
}

static Allocation *live_block(Machine *machine, Address address) {
    Allocation *block = memory_find(&machine->memory, address);
    if (block && block->kind == MEMORY_HEAP && !block->is_live)
        fault(machine, "double free (first freed at %s)", describe_position(machine, block->ended));
    if (!block || block->kind != MEMORY_HEAP || allocation_offset(block, address) != 0)
        fault(machine, "free of what is not the start of a live block of the heap");
    return block;
}

void heap_free(Machine *machine, Address block) {
    if (block != 0)
        memory_end(&machine->memory, live_block(machine, block), program_span(machine));
}

// The block always moves, so that a pointer into the old one is found out.
Address heap_reallocate(Machine *machine, Address block, uint64_t size) {
    const Allocation old = block != 0 ? *live_block(machine, block) : (Allocation){0};
    const Address moved = heap_allocate(machine, size);
    if (moved == 0)
        return 0;
    bytes_copy(memory_find(&machine->memory, moved)->bytes, old.bytes, size < old.size ? size : old.size);
    heap_free(machine, block);
    return moved;
}

void heap_excuse(Machine *machine, Address block, bool is_excused) {
    if (block != 0)
        live_block(machine, block)->is_reached = is_excused;
}

void heap_check_leaks(Machine *machine) {
    const Allocation *leak = machine->excuses_leaks ? NULL : memory_find_leak(&machine->memory, &machine->arena);
    if (leak)
        fault(machine, "leak of %u bytes allocated at %s", leak->size, describe_position(machine, leak->made));
}
