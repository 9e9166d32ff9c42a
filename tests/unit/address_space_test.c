// The interpreter's 32-bit addresses, through several laps of the address space.
#include "fixture.h"
#include "interpreter/memory.h"

enum { HELD = 40, ROUNDS = 30000, LARGEST = 1 << 22 };

// The memory never looks at a local's bytes, so these have none.
static Address add(Memory *memory, uint32_t size) {
    return memory_add(memory, (Allocation){.kind = MEMORY_LOCAL, .size = size});
}

static void assert_holds(const Memory *memory, Address address, uint32_t size) {
    const Allocation *found = memory_find(memory, address);
    assert_true(found && found->is_live && found->size == size && allocation_offset(found, address) == 0);
    assert_ptr_equal(memory_find(memory, address + size + 63), found);
}

static void live_objects_keep_their_addresses(void **state) {
    (void)state;
    Memory memory = {.address_bytes = 4};
    Address addresses[HELD] = {0}, last = 0;
    uint32_t sizes[HELD] = {0}, laps = 0;
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        const uint32_t mixed = round * 2654435761U, slot = round < HELD ? round : (mixed >> 8) % (1 + round % HELD);
        if (addresses[slot]) {
            memory_end(&memory, memory_find(&memory, addresses[slot]), (Span){0});
            assert_false(memory_find(&memory, addresses[slot])->is_live);
        }
        sizes[slot] = (mixed >> 7) % LARGEST >> round % 3 * 9;
        addresses[slot] = add(&memory, sizes[slot]);
        assert_true(addresses[slot] + sizes[slot] <= UINT32_MAX &&
                    addresses[slot] % (sizes[slot] >= 4096 ? 4096 : 64) == 0);
        laps += addresses[slot] < last;
        last = addresses[slot];
        for (uint32_t i = 0; i < HELD; i++)
            if (addresses[i])
                assert_holds(&memory, addresses[i], sizes[i]);
    }
    assert_true(laps >= 3);
    assert_null(memory_find(&memory, 4096));
    memory_release(&memory);
}

static void a_full_space_has_room_again_after_a_free(void **state) {
    (void)state;
    Memory memory = {.address_bytes = 4};
    const uint32_t gibibyte = 1 << 30;
    const Address first = add(&memory, gibibyte), second = add(&memory, gibibyte), third = add(&memory, gibibyte);
    assert_false(memory_has_room(&memory, gibibyte));
    memory_end(&memory, memory_find(&memory, second), (Span){0});
    assert_int_equal(add(&memory, gibibyte), second);
    assert_holds(&memory, first, gibibyte);
    assert_holds(&memory, third, gibibyte);
    memory_release(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(live_objects_keep_their_addresses),
        TEST(a_full_space_has_room_again_after_a_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
