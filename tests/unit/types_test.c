// Integer arithmetic against 128-bit arithmetic, interning, and layouts against those of the C compiler.
#include "types/integer.h"
#include "types/program.h"

#include <setjmp.h>

#include <cmocka.h>

__extension__ typedef __int128 Wide;

typedef struct {
    Arena arena;
    Interner interner;
    SourceMap sources;
    Program program;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = test_calloc(1, sizeof *fixture);
    interner_init(&fixture->interner, &fixture->arena);
    source_map_init(&fixture->sources, &fixture->arena);
    program_init(&fixture->program, &fixture->arena, &fixture->interner, &fixture->sources, PROFILE_HOSTED,
                 TARGET_LP64);
    return 0;
}

static int tear_down(void **state) {
    arena_free(&((Fixture *)*state)->arena);
    test_free(*state);
    return 0;
}

static Program *program_of(void **state) {
    return &((Fixture *)*state)->program;
}

// Integers.

static Wide lowest(const Type *type) {
    return type->is_signed ? -((Wide)1 << (type->bits - 1)) : 0;
}

static Wide highest(const Type *type) {
    return lowest(type) + ((Wide)1 << type->bits) - 1;
}

static IntegerFault expect(const Type *type, Operator op, Wide a, Wide b, Wide *result) {
    if ((op == OP_DIV || op == OP_REM) && b == 0)
        return INTEGER_DIVIDE_BY_ZERO;
    if (operator_is_shift(op) && (b < 0 || b >= type->bits))
        return INTEGER_BAD_SHIFT;
    if (op == OP_MUL)
        return __builtin_mul_overflow(a, b, result) ? INTEGER_OVERFLOW : INTEGER_OK;
    const Wide divisor = b == 0 ? 1 : b;
    const Wide power = (Wide)1 << (b & 63);
    const Wide results[] = {
        [OP_ADD] = a + b,       [OP_SUB] = a - b,
        [OP_DIV] = a / divisor, [OP_REM] = a % divisor,
        [OP_BIT_AND] = a & b,   [OP_BIT_OR] = a | b,
        [OP_BIT_XOR] = a ^ b,   [OP_SHL] = a * power & highest(type),
        [OP_SHR] = a / power,   [OP_EQ] = a == b,
        [OP_NE] = a != b,       [OP_LT] = (a < b),
        [OP_LE] = a <= b,       [OP_GT] = (a > b),
        [OP_GE] = a >= b,       [OP_NEG] = -a,
        [OP_NOT] = a == 0,      [OP_BIT_NOT] = lowest(type) + highest(type) - a,
    };
    *result = results[op];
    return INTEGER_OK;
}

static void compare_operators(const Type *type, Wide a, Wide b) {
    for (Operator op = OP_ADD; op <= OP_BIT_NOT; op++) {
        if (operator_is_shift(op) && type->is_signed)
            continue;
        Wide wanted = 0;
        IntegerFault fault = expect(type, op, a, b, &wanted);
        if (fault == INTEGER_OK && (wanted < lowest(type) || wanted > highest(type)))
            fault = INTEGER_OVERFLOW;
        uint64_t result = 0;
        assert_int_equal(integer_apply(type, op, (uint64_t)a, (uint64_t)b, &result), fault);
        if (fault == INTEGER_OK)
            assert_int_equal(result, (uint64_t)wanted);
    }
}

static void every_pair_of_bytes_agrees(void **state) {
    const Type *types[] = {type_get(program_of(state), TY(I8)), type_get(program_of(state), TY(U8))};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        for (Wide a = lowest(types[i]); a <= highest(types[i]); a++)
            for (Wide b = lowest(types[i]); b <= highest(types[i]); b++)
                compare_operators(types[i], a, b);
}

static void the_edges_of_every_type_agree(void **state) {
    for (TypeId id = TY(I8); id.index <= BUILTIN_USIZE; id.index++) {
        const Type *type = type_get(program_of(state), id);
        const Wide low = lowest(type), high = highest(type), root = (Wide)1 << type->bits / 2;
        const Wide edges[] = {low,      low + 1, low / 2,  low ? -1 : 3, 0,        1,   2, type->bits - 1, type->bits,
                              root - 1, root,    high / 2, high / 2 + 1, high - 1, high};
        for (size_t a = 0; a < COUNT_OF(edges); a++)
            for (size_t b = 0; b < COUNT_OF(edges); b++)
                compare_operators(type, edges[a], edges[b]);
        assert_int_equal(integer_min(type), (uint64_t)low);
        assert_int_equal(integer_max(type), (uint64_t)high);
        assert_int_equal(integer_truncate(type, (uint64_t)(high + 1)), (uint64_t)low);
        assert_true(integer_fits(type, true, (uint64_t)-low));
        assert_false(integer_fits(type, true, (uint64_t)-low + 1));
    }
}

// Types.

#define TYPES(...) ((TypeList){(const TypeId[]){__VA_ARGS__}, COUNT_OF(((const TypeId[]){__VA_ARGS__}))})

static TypeListId only(Program *program, TypeId type) {
    return type_list_intern(program, &type, 1);
}

static TypeId add_parameter(Program *program) {
    VEC_PUSH(program->arena, &program->generics, ARENA_NEW(program->arena, Generic));
    VEC_LAST(&program->generics)->name = intern_text(program->interner, "T");
    return type_generic(program, (GenericId){program->generics.count - 1});
}

// A struct if there is one variant. `parameter` is its one type parameter, if present.
static AdtId add_adt(Program *program, TypeId parameter, const TypeList *variants, uint32_t count) {
    Adt *adt = ARENA_NEW(program->arena, Adt);
    const AdtId id = {program->adts.count};
    VEC_PUSH(program->arena, &program->adts, adt);
    adt->declaration.name = intern_text(program->interner, "A");
    adt->kind = count == 1 ? ADT_STRUCT : ADT_ENUM;
    LIST_ALLOC(program->arena, &adt->generics, PRESENT(parameter));
    if (PRESENT(parameter))
        adt->generics.items[0] = type_get(program, parameter)->generic;
    LIST_ALLOC(program->arena, &adt->variants, count);
    for (uint32_t v = 0; v < count; v++) {
        LIST_ALLOC(program->arena, &adt->variants.items[v].fields, variants[v].count);
        for (uint32_t f = 0; f < variants[v].count; f++) {
            adt->variants.items[v].fields.items[f].type = variants[v].items[f];
            adt_absorb_field(program, id, variants[v].items[f]);
        }
    }
    return id;
}

static TypeId add_plain(Program *program, const TypeList *variants, uint32_t count) {
    return type_adt(program, add_adt(program, NO_TYPE, variants, count), (TypeListId){0});
}

static void assert_layout(Program *program, TypeId type, size_t size, size_t align) {
    Layout layout;
    assert_true(type_layout(program, type, &layout));
    assert_int_equal(layout.size, size);
    assert_int_equal(layout.align, align);
}

static void equal_types_have_one_id(void **state) {
    Program *program = program_of(state);
    assert_true(SAME(type_slice(program, TY(U8), false), type_slice(program, TY(U8), false)));
    assert_false(SAME(type_slice(program, TY(U8), false), type_slice(program, TY(U8), true)));
    assert_false(SAME(type_pointer(program, TY(U8), false), type_reference(program, TY(U8), false)));
    assert_false(SAME(type_array(program, TY(U8), 1), type_array(program, TY(U8), (UINT64_C(1) << 32) + 1)));
    const TypeListId pair = type_list_intern(program, (TypeId[]){TY(U8), TY(BOOL)}, 2);
    assert_true(SAME(pair, type_list_intern(program, (TypeId[]){TY(U8), TY(BOOL)}, 2)));
    assert_int_equal(type_list(program, only(program, TY(U8))).count, 1);
}

static void matching_undoes_substitution(void **state) {
    Program *program = program_of(state);
    const TypeId parameter = add_parameter(program);
    const TypeId pattern = type_reference(program, type_array(program, parameter, 3), true);
    const TypeId instance = type_substitute(program, pattern, only(program, TY(I16)));
    assert_string_equal(type_name(program, instance), "borrow mut [i16; 3]");
    TypeId binding = NO_TYPE;
    assert_true(type_match(program, pattern, instance, &binding));
    assert_true(SAME(binding, TY(I16)));
    assert_false(type_match(program, parameter, TY(U16), &binding));
    assert_false(type_match(program, type_reference(program, parameter, false), TY(STRING_VIEW), &(TypeId){0}));
}

static void layouts_are_those_of_c(void **state) {
    typedef struct {
        uint8_t a;
        uint32_t b;
        uint16_t c[3];
    } Record;
    typedef struct {
        uint8_t tag;
        union {
            struct {
                uint8_t a;
                Record b;
            } one;
            uint64_t two;
        } as;
    } Choice;
    Program *program = program_of(state);
    program_complete(program);
    const TypeId record = add_plain(program, &TYPES(TY(U8), TY(VOID), TY(U32), type_array(program, TY(U16), 3)), 1);
    assert_layout(program, record, sizeof(Record), _Alignof(Record));
    assert_int_equal(type_field_offset(program, record, 0, 3), offsetof(Record, c));
    const TypeId choice = add_plain(program, (TypeList[]){{0}, TYPES(TY(U8), record), TYPES(TY(U64))}, 3);
    assert_layout(program, choice, sizeof(Choice), _Alignof(Choice));
    assert_int_equal(type_field_offset(program, choice, 1, 1), offsetof(Choice, as.one.b));
    assert_layout(program, add_plain(program, &(TypeList){0}, 1), 1, 1);
    assert_layout(program, add_plain(program, (TypeList[256]){{0}}, 256), 1, 1);
    assert_layout(program, add_plain(program, (TypeList[257]){{0}}, 257), 2, 2);
    assert_layout(program, type_array(program, TY(U8), TYPE_MAX_BYTES), TYPE_MAX_BYTES, 1);
    assert_false(type_layout(program, type_array(program, TY(U16), UINT64_C(1) << 30), &(Layout){0}));
}

static void only_an_optional_thin_reference_has_a_niche(void **state) {
    Program *program = program_of(state);
    const TypeId parameter = add_parameter(program);
    program->lang.optional = add_adt(program, parameter, (TypeList[]){{0}, TYPES(parameter)}, 2);
    program_complete(program);
    const TypeId reference = type_optional(program, type_reference(program, TY(U8), true));
    assert_layout(program, reference, 8, 8);
    assert_false(type_is_copy(program, reference));
    assert_layout(program, type_optional(program, reference), 16, 8);
    assert_layout(program, type_optional(program, TY(STRING_VIEW)), 24, 8);
    assert_string_equal(type_name(program, type_pointer(program, type_optional(program, TY(U8)), false)), "*(u8?)");
}

static void a_doubling_type_costs_only_its_depth(void **state) {
    Program *program = program_of(state);
    const TypeId parameter = add_parameter(program);
    const AdtId two = add_adt(program, parameter, &TYPES(parameter, parameter), 1);
    program_complete(program);
    TypeId type = parameter;
    for (int i = 0; i < 200; i++)
        type = type_adt(program, two, only(program, type));
    const TypeId instance = type_substitute(program, type, only(program, TY(U8)));
    assert_true(type_needs_drop(program, type));
    assert_true(type_is_copy(program, instance));
    assert_int_equal(type_get(program, instance)->weight, UINT32_MAX);
    assert_int_equal(type_get(program, instance)->depth, 201);
    assert_false(type_layout(program, instance, &(Layout){0}));
    assert_non_null(strstr(type_name(program, instance), "…"));
}

static void a_long_chain_of_structs_needs_no_stack(void **state) {
    Program *program = program_of(state);
    program_complete(program);
    TypeId type = TY(U32);
    for (int i = 0; i < 100000; i++)
        type = add_plain(program, &(TypeList){&type, 1}, 1);
    assert_layout(program, type, 4, 4);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_pair_of_bytes_agrees),
        TEST(the_edges_of_every_type_agree),
        TEST(equal_types_have_one_id),
        TEST(matching_undoes_substitution),
        TEST(layouts_are_those_of_c),
        TEST(only_an_optional_thin_reference_has_a_niche),
        TEST(a_doubling_type_costs_only_its_depth),
        TEST(a_long_chain_of_structs_needs_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
