// Keeping exposed padding zero. C leaves the padding of a value open each time the whole is assigned, so it may show
// old stack. After each such write of a type with exposed padding (exposure.c), this pass puts a call of
// `clearPadding`. A write to a field leaves the padding around it alone.
//
// Only memory that has an address needs this: what lies behind a reference, and a local that is lent. A local that is
// passed or returned to C by value is treated alike. Other locals stay in registers, at no cost.
//
// This is no optimisation, and no option turns it off. It runs last because the other passes lend locals.
#include "types/padding.h"
#include "nir/writer.h"
#include "optimise/exposure.h"
#include "optimise/large_values.h"
#include "optimise/passes.h"

typedef struct {
    Program *program;
    Instances *instances;
    Exposure exposure;
    InstanceId clear_padding, clear_gaps;

    // By LocalId.
    bool *is_visible;
    bool *leads_to_new_memory; // Through it a literal is written field by field (nir/build/placement.c).
} Clearer;

static Intrinsic intrinsic_of(const Clearer *clearer, const NirStatement *statement) {
    const Instance *callee =
        statement->kind == NIR_CALL ? instances_get(clearer->instances, statement->instance) : NULL;
    return callee && !callee->body ? program_function(clearer->program, callee->callee.function)->intrinsic
                                   : INTRINSIC_NONE;
}

static bool has_exposed_place(Clearer *clearer, const NirBody *body) {
    for (PlaceId id = {1}; id.index < body->places.count; id.index++)
        if (holds_exposed_padding(&clearer->exposure, nir_place(body, id)->type))
            return true;
    return false;
}

static void show_operands(const Clearer *clearer, const NirBody *body, const NirStatement *call) {
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const NirOperand *operand = nir_operand(body, call, i);
        if (nir_operand_is_place(operand) && !nir_place(body, operand->place)->is_indirect)
            clearer->is_visible[nir_place(body, operand->place)->root.index] = true;
    }
}

static void classify_locals(Clearer *clearer, const Instance *instance, Arena *scratch) {
    const NirBody *body = instance->body;
    const LocalUses *uses = find_local_uses(body, scratch);
    const Function *function = program_function(clearer->program, instance->callee.function);
    clearer->is_visible = ARENA_ARRAY(scratch, bool, body->locals.count);
    clearer->leads_to_new_memory = ARENA_ARRAY(scratch, bool, body->locals.count);
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++) {
        const NirLocal *local = nir_local(body, id);
        clearer->is_visible[id.index] = uses[id.index].is_lent;
        clearer->leads_to_new_memory[id.index] =
            local->kind == LOCAL_TEMPORARY && type_is_result(clearer->program, local->type);
    }
    clearer->is_visible[NIR_RESULT.index] |= function && function->c.entry != C_ENTRY_NONE;
    FOR_EACH (const NirStatement, statement, body->statements) {
        const Intrinsic intrinsic = intrinsic_of(clearer, statement);
        if (intrinsic == INTRINSIC_TO_BORROW_MUT)
            clearer->leads_to_new_memory[nir_place(body, statement->destination)->root.index] = true;
        if (intrinsic == INTRINSIC_WRITE_VOLATILE || intrinsic == INTRINSIC_WRITE_UNALIGNED ||
            calls_c(clearer->program, clearer->instances, body, statement))
            show_operands(clearer, body, statement);
    }
}

static InstanceId add_intrinsic(Clearer *clearer, FunctionId function) {
    VEC_PUSH(clearer->program->arena, &clearer->instances->list, (Instance){.callee.function = function});
    return (InstanceId){clearer->instances->list.count - 1};
}

static void call_on_place(const Clearer *clearer, const NirWriter *writer, InstanceId intrinsic, PlaceId place) {
    const NirOperand loan =
        nir_write_temporary(writer, type_reference(clearer->program, nir_place(writer->body, place)->type, true),
                            (NirStatement){.kind = NIR_BORROW, .source = place, .borrow = BORROW_MUTABLE}, NULL, 0);
    nir_write(writer, (NirStatement){.kind = NIR_CALL, .instance = intrinsic}, &loan, 1);
}

// C state is written whole only as zeros, or as C's own copy, and a task's frame only while it is uninitialised.
static bool needs_clearing(Clearer *clearer, TypeId type) {
    return holds_exposed_padding(&clearer->exposure, type) && type_layout(clearer->program, type, &(Layout){0});
}

static bool is_first_stored_field(Program *program, const NirBody *body, const NirPlace *place) {
    if (place->kind != PLACE_FIELD || !type_is_struct(program, nir_place(body, place->base)->type))
        return false;
    const TypeList fields = type_fields(program, nir_place(body, place->base)->type, 0);
    Layout layout;
    for (uint32_t i = 0; i < place->index; i++)
        if (!type_layout(program, fields.items[i], &layout) || layout.size != 0)
            return false;
    return true;
}

// A struct that is built field by field is never written whole, so its own gaps are cleared with its first field.
static void clear_around_field(const Clearer *clearer, const NirWriter *writer, PlaceId field) {
    while (is_first_stored_field(clearer->program, writer->body, nir_place(writer->body, field))) {
        field = nir_place(writer->body, field)->base;
        const TypeId whole = nir_place(writer->body, field)->type;
        if (is_exposed(&clearer->exposure, whole) && type_has_gaps(clearer->program, whole))
            call_on_place(clearer, writer, clearer->clear_gaps, field);
    }
}

// A call may write its result there (boxed_results.c).
static bool lends_part_of_new_box(const Clearer *clearer, const NirBody *body, const NirStatement *statement) {
    const NirPlace *lent = nir_place(body, statement->source);
    return statement->kind == NIR_BORROW && statement->borrow == BORROW_MUTABLE && lent->is_indirect &&
           clearer->leads_to_new_memory[lent->root.index] &&
           type_is_result(clearer->program, nir_local(body, lent->root)->type);
}

static void rewrite_statement(Clearer *clearer, const NirWriter *writer, const NirStatement *statement) {
    NirBody *body = writer->body;
    const Intrinsic intrinsic = intrinsic_of(clearer, statement);
    nir_append(body, writer->block, statement);
    if (intrinsic == INTRINSIC_WRITE && needs_clearing(clearer, nir_operand(body, statement, 1)->type)) {
        NirOperand *pointer = &body->operands.items[statement->operands.first];
        pointer->kind = pointer->kind == OPERAND_MOVE ? OPERAND_COPY : pointer->kind;
        const NirOperand again = *pointer;
        nir_write(writer, (NirStatement){.kind = NIR_CALL, .instance = clearer->clear_padding}, &again, 1);
    }
    if (lends_part_of_new_box(clearer, body, statement))
        clear_around_field(clearer, writer, statement->source);
    const NirPlace written = *nir_place(body, statement->destination);
    if (!PRESENT(statement->destination) || (!written.is_indirect && !clearer->is_visible[written.root.index]))
        return;
    if (intrinsic != INTRINSIC_ZEROED && needs_clearing(clearer, written.type))
        call_on_place(clearer, writer, clearer->clear_padding, statement->destination);
    if (written.is_indirect && clearer->leads_to_new_memory[written.root.index])
        clear_around_field(clearer, writer, statement->destination);
}

static NirBody *rewrite(Clearer *clearer, const NirBody *old) {
    NirBody *body = nir_copy(old, clearer->program->arena);
    body->statements.count = 0;
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock *block = nir_block(old, id);
        nir_begin_block(body, id);
        for (uint32_t i = 0; SAME(id, NIR_ENTRY) && i < body->parameter_count; i++) {
            const NirLocal *parameter = nir_local(old, nir_parameter(i));
            if (clearer->is_visible[nir_parameter(i).index] && needs_clearing(clearer, parameter->type))
                call_on_place(clearer, &(NirWriter){body, id, parameter->span}, clearer->clear_padding,
                              parameter->place);
        }
        for (uint32_t i = block->first; i < block->first + block->count; i++)
            rewrite_statement(clearer, &(NirWriter){body, id, old->statements.items[i].span},
                              &old->statements.items[i]);
    }
    return body;
}

void clear_exposed_padding(Optimiser *optimiser) {
    Program *program = optimiser->program;
    Instances *instances = optimiser->instances;
    Clearer clearer = {.program = program,
                       .instances = instances,
                       .exposure = find_exposed_types(program, instances, optimiser->arena)};
    if (!clearer.exposure.has_padding)
        return;
    clearer.clear_padding = add_intrinsic(&clearer, program->lang.clearPadding);
    clearer.clear_gaps = add_intrinsic(&clearer, program->lang.clearGaps);
    Arena scratch = {0};
    for (InstanceId id = {1}; id.index < instances->list.count; id.index++) {
        Instance *instance = &instances->list.items[id.index];
        if (!instance->body || !has_exposed_place(&clearer, instance->body))
            continue;
        classify_locals(&clearer, instance, &scratch);
        instance->body = rewrite(&clearer, instance->body);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}
