// Executes one NIR statement.
#include "interpreter/machine.h"
#include "support/utf8.h"

#include <inttypes.h>

_Noreturn void fail_check(Machine *machine, PanicKind kind) {
    if (current_statement(machine)->cannot_fail)
        fault(machine, "an eliminated check fails (%s)", panic_reason(kind));
    panic(machine, kind);
}

static void run_check(Machine *machine, CheckKind kind) {
    if (kind == CHECK_BOUNDARY) {
        const View text = take_view(machine, 0);
        const uint64_t offset = take_scalar(machine, 1);
        if (offset < text.length && utf8_is_continuation((char)*reach_values(machine, text.first + offset, 1)))
            fail_check(machine, PANIC_STR_BOUNDARY);
        return;
    }
    const uint64_t first = take_scalar(machine, 0), second = take_scalar(machine, 1);
    if (kind == CHECK_INDEX && first >= second)
        fail_check(machine, PANIC_INDEX);
    if (kind == CHECK_LENGTHS && first != second)
        fail_check(machine, PANIC_LENGTH);
    if (kind == CHECK_RANGE && (first > second || second > take_scalar(machine, 2)))
        fail_check(machine, PANIC_SLICE);
}

static TypeId type_of(const Machine *machine, PlaceId place) {
    return nir_place(current_body(machine), place)->type;
}

static void run_borrow(Machine *machine, PlaceId source) {
    const Storage storage = locate(machine, source, ACCESS_READ);
    const Address address = address_of(machine, source, storage);
    if (type_is_unsized(machine->program, type_of(machine, source)))
        give_view(machine, (View){address, storage.length});
    else
        give_scalar(machine, address);
}

static void run_slice(Machine *machine, PlaceId source) {
    const uint64_t low = take_scalar(machine, 0), high = take_scalar(machine, 1);
    const Storage whole = locate(machine, source, ACCESS_READ);
    if (low > high || high > whole.length)
        fault(machine, "slice out of bounds (%" PRIu64 "..%" PRIu64 " of %" PRIu64 ")", low, high, whole.length);
    const Shape element = known_shape(machine, type_get(machine->program, type_of(machine, source))->inner);
    give_view(machine, (View){address_of(machine, source, whole) + low * element.size, high - low});
}

static uint64_t length_of(Machine *machine, PlaceId source) {
    return load_view(machine, locate(machine, nir_place(current_body(machine), source)->base, ACCESS_READ).bytes)
        .length;
}

static uint64_t tag_of(Machine *machine, PlaceId source) {
    const Program *program = machine->program;
    const TypeId type = type_of(machine, source);
    const Bytes bytes = locate(machine, source, ACCESS_READ).bytes;
    if (type_has_niche(program, type))
        return load_scalar(machine, bytes, TY(USIZE)) != 0 ? VARIANT_SOME : VARIANT_NULL;
    const uint64_t tag = load_scalar(machine, bytes, type_tag(program, type));
    if (tag >= type_adt_of(program, type)->variants.count)
        fault(machine, "%" PRIu64 " is no variant of '%s'", tag, type_name(program, type));
    return tag;
}

static void run_aggregate(Machine *machine, const NirStatement *statement) {
    Program *program = machine->program;
    const TypeId type = type_of(machine, statement->destination);
    const Storage whole = locate(machine, statement->destination, ACCESS_WRITE);
    if (type_kind(program, type) == TYPE_ARRAY) {
        for (uint32_t i = 0; i < statement->operands.count; i++)
            take_value(machine, i, bytes_after(whole.bytes, i * (whole.size / whole.length)));
        return;
    }
    if (type_has_niche(program, type))
        bytes_fill(whole.bytes, 0, whole.size);
    else if (type_is_enum(program, type))
        bytes_store(whole.bytes, statement->variant, known_shape(machine, type_tag(program, type)).size);
    else if (!whole.bytes.is_defined[0])
        bytes_fill(whole.bytes, 0, 1); // A struct may have no storage but the one byte that C needs.
    for (uint32_t i = 0; i < statement->operands.count; i++)
        take_value(machine, i, bytes_after(whole.bytes, type_field_offset(program, type, statement->variant, i)));
}

static void run_repeat(Machine *machine, PlaceId destination) {
    const Storage whole = locate(machine, destination, ACCESS_WRITE);
    if (whole.size == 0)
        return;
    take_value(machine, 0, whole.bytes);
    for (uint64_t done = whole.size / whole.length; done < whole.size; done *= 2)
        bytes_copy(bytes_after(whole.bytes, done), whole.bytes, done < whole.size - done ? done : whole.size - done);
}

static void run_environment(Machine *machine, const NirStatement *statement) {
    const TypeId type = type_of(machine, statement->destination);
    const Bytes bytes = locate(machine, statement->destination, ACCESS_WRITE).bytes;
    const InstanceId instance = statement->kind == NIR_CLOSURE ? statement->instance : (InstanceId){0};
    bytes_store(bytes, code_address(machine, instance, type), address_bytes(machine));
    for (uint32_t i = 0; i < statement->operands.count; i++)
        take_value(machine, i, bytes_after(bytes, type_field_offset(machine->program, type, 0, i + 1)));
}

static void jump(Machine *machine, const NirStatement *terminator) {
    const NirBody *body = current_body(machine);
    const NirEdge *edge = &body->edges.items[terminator->edges.first], *last = edge + terminator->edges.count - 1;
    const uint64_t value = terminator->kind != NIR_GOTO ? take_scalar(machine, 0) : 0;
    if (terminator->kind == NIR_BRANCH)
        edge += !value || (edge->value == EDGE_FOR_SPEED && !machine->is_for_speed);
    while (terminator->kind == NIR_SWITCH && edge != last && edge->value != value)
        edge++;
    if (machine->oracle)
        oracle_take_edge(machine, (uint32_t)(edge - body->edges.items) - terminator->edges.first);
    current_frame(machine)->statement = &body->statements.items[nir_block(body, edge->target)->first];
}

void run_statement(Machine *machine) {
    Frame *frame = current_frame(machine);
    const NirStatement *statement = frame->statement;
    if (machine->oracle)
        oracle_check_statement(machine);
    switch (statement->kind) {
    case NIR_USE:
        take_value(machine, 0, locate(machine, statement->destination, ACCESS_WRITE).bytes);
        break;
    case NIR_UNARY:
    case NIR_BINARY:
        run_operator(machine, statement);
        break;
    case NIR_CAST:
        if (nir_makes_dyn(statement))
            take_value(machine, 0, locate(machine, statement->destination, ACCESS_WRITE).bytes);
        else
            run_cast(machine, statement);
        break;
    case NIR_BORROW:
        run_borrow(machine, statement->source);
        break;
    case NIR_SLICE:
        run_slice(machine, statement->source);
        break;
    case NIR_LENGTH:
        give_scalar(machine, length_of(machine, statement->source));
        break;
    case NIR_TAG:
        give_scalar(machine, tag_of(machine, statement->source));
        break;
    case NIR_AGGREGATE:
        run_aggregate(machine, statement);
        break;
    case NIR_REPEAT:
        run_repeat(machine, statement->destination);
        break;
    case NIR_EMPTY_SLICE:
        give_view(machine, (View){machine->nowhere, 0});
        break;
    case NIR_CONSTANT_ADDRESS:
        give_scalar(machine, constant_address(machine, statement->constant));
        break;
    case NIR_STATIC_ADDRESS:
        give_scalar(machine, static_address(machine, statement->static_id));
        break;
    case NIR_FUNCTION_ADDRESS:
        give_scalar(machine, code_address(machine, statement->instance, NO_TYPE));
        break;
    case NIR_CLOSURE:
    case NIR_ADAPTER:
        run_environment(machine, statement);
        break;
    case NIR_CHECK:
        run_check(machine, statement->check);
        break;
    case NIR_STORAGE_LIVE:
    case NIR_STORAGE_DEAD:
        end_storage(machine, frame, nir_place(frame->routine->body, statement->source)->root);
        break;
    case NIR_CALL:
    case NIR_CALL_INDIRECT:
        run_call(machine, statement);
        return;
    case NIR_GOTO:
    case NIR_BRANCH:
    case NIR_SWITCH:
        jump(machine, statement);
        return;
    case NIR_RETURN:
        run_return(machine);
        return;
    case NIR_PANIC:
        fail_check(machine, statement->panic);
    case NIR_UNREACHABLE:
        fault(machine, "entered code that was taken to be unreachable");
    case NIR_DROP:
    case NIR_FORGET:
    case NIR_KEEP_ALIVE:
    case NIR_SUSPEND:
        UNREACHABLE();
    }
    frame->statement++;
}
