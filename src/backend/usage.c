// Constant propagation and dead code elimination for one function. One pass in block order propagates constants through
// temporaries, follows only the edges that can be taken, and records what each statement reads. A worklist then keeps
// the statements that have an effect and those that they depend on. The rest are dropped, and their locals with them.
#include "backend/function.h"
#include "types/integer.h"

const Function *called_function(const Emitter *emitter, const NirStatement *call) {
    const FunctionId function = instances_get(emitter->unit->instances, call->instance)->callee.function;
    return PRESENT(function) ? program_function(emitter->program, function) : NULL;
}

Intrinsic called_intrinsic(const Emitter *emitter, const NirStatement *statement) {
    const Function *function = statement->kind == NIR_CALL ? called_function(emitter, statement) : NULL;
    return function ? function->intrinsic : INTRINSIC_NONE;
}

static void count_writes_and_borrows(Emitter *emitter) {
    for (uint32_t i = emitter->body->statements.count; i-- != 0;) {
        const NirStatement *statement = statement_at(emitter, i);
        if (PRESENT(statement->destination) && !place_at(emitter, statement->destination)->is_indirect) {
            LocalFacts *local = &emitter->locals[place_at(emitter, statement->destination)->root.index];
            emitter->statements[i].next_writer = local->write_count++ ? local->first_write : NO_STATEMENT;
            local->first_write = i;
        }
        const bool borrows = nir_lends(statement->kind);
        if (borrows && !place_at(emitter, statement->source)->is_indirect)
            emitter->locals[place_at(emitter, statement->source)->root.index].is_borrowed = true;
    }
}

// Constants.

static bool place_constant(const Emitter *emitter, PlaceId id, uint64_t *value) {
    const NirPlace *place = place_at(emitter, id);
    const LocalFacts *local = &emitter->locals[place->root.index];
    if (place->kind != PLACE_LOCAL || !local->is_constant)
        return false;
    *value = emitter->statements[local->first_write].value;
    return true;
}

bool operand_constant(const Emitter *emitter, const NirOperand *operand, uint64_t *value) {
    if (operand->kind != OPERAND_INT)
        return nir_operand_is_place(operand) && place_constant(emitter, operand->place, value);
    *value = operand->integer;
    return true;
}

bool wrapping_operator(Intrinsic intrinsic, Operator *op) {
    *op = intrinsic == INTRINSIC_WRAPPING_ADD ? OP_ADD : intrinsic == INTRINSIC_WRAPPING_SUB ? OP_SUB : OP_MUL;
    return *op != OP_MUL || intrinsic == INTRINSIC_WRAPPING_MUL;
}

bool evaluate_operation(const Program *program, const NirStatement *statement, Intrinsic intrinsic, TypeId from,
                        TypeId to, const uint64_t operands[2], uint64_t *value) {
    const Type *type = type_get(program, from);
    const uint64_t left = operands[0], right = operands[1];
    Operator op;
    if (nir_kind_has(statement->kind, NIR_HAS_OP))
        return (type->kind == TYPE_INT || type->kind == TYPE_BOOL) &&
               integer_apply(type, statement->op, left, right, value) == INTEGER_OK;
    if (statement->kind == NIR_CAST && statement->cast == CAST_INTEGER)
        *value = integer_truncate(type_get(program, SAME(to, TY(C_CHAR)) ? TY(U8) : to), left);
    else if (wrapping_operator(intrinsic, &op))
        *value = integer_truncate(type, op == OP_ADD ? left + right : op == OP_SUB ? left - right : left * right);
    else
        return false;
    return true;
}

static bool evaluate(const Emitter *emitter, const NirStatement *statement, uint64_t *value) {
    const TypeId type = place_at(emitter, statement->destination)->type;
    if (statement->kind == NIR_TAG)
        return place_constant(emitter, statement->source, value);
    if (statement->kind == NIR_AGGREGATE) {
        *value = statement->variant;
        return type_is_fieldless_enum(emitter->program, type);
    }
    const uint32_t count = statement->operands.count;
    if (count == 0 || count > 2)
        return false;
    const NirOperand *first = nir_operand(emitter->body, statement, 0);
    if (statement->kind == NIR_USE)
        return operand_constant(emitter, first, value);
    uint64_t operands[2];
    return operand_constant(emitter, first, &operands[0]) &&
           operand_constant(emitter, first + count - 1, &operands[1]) &&
           evaluate_operation(emitter->program, statement, called_intrinsic(emitter, statement), first->type, type,
                              operands, value);
}

// The form of a statement.

bool is_checked(const Emitter *emitter, const NirStatement *statement) {
    const Operator op = statement->op;
    if (op == OP_NOT || op == OP_BIT_NOT || operator_is_comparison(op) || operator_is_bitwise(op))
        return false;
    const NirOperand *left = nir_operand(emitter->body, statement, 0);
    const Type *type = type_get(emitter->program, left->type);
    if (type->kind == TYPE_FLOAT)
        return false;
    uint64_t right;
    const bool is_known = operand_constant(emitter, left + (op != OP_NEG), &right);
    if (is_known && operator_is_shift(op))
        return right >= type->bits;
    if (is_known && (op == OP_DIV || op == OP_REM))
        return right == 0 || (type->is_signed && right == UINT64_MAX);
    return !statement->cannot_fail || (is_known && operand_constant(emitter, left, &right));
}

static bool has_part_in_place(const Emitter *emitter, const NirStatement *aggregate, TypeId type) {
    Program *program = emitter->program;
    const bool is_array = type_kind(program, type) == TYPE_ARRAY;
    for (uint32_t i = 0; i < aggregate->operands.count; i++) {
        if (nir_operand(emitter->body, aggregate, i)->kind != OPERAND_UNIT)
            continue;
        if (!type_is_erased(program, is_array ? type : type_fields(program, type, aggregate->variant).items[i]))
            return true;
    }
    return false;
}

bool has_initialiser(const Emitter *emitter, const NirStatement *aggregate) {
    Program *program = emitter->program;
    const TypeId type = place_at(emitter, aggregate->destination)->type;
    if (has_part_in_place(emitter, aggregate, type))
        return false;
    if (type_is_enum(program, type))
        return type_size(program, type) <= LITERAL_MAX_BYTES;
    if (type_kind(program, type) == TYPE_ARRAY || type_adt_of(program, type)->c.layout != STRUCT_REPR_C)
        return true;
    for (uint32_t i = 0; i < aggregate->operands.count; i++)
        if (type_kind(program, nir_operand(emitter->body, aggregate, i)->type) == TYPE_ARRAY)
            return false;
    return true;
}

bool is_overlapping_copy(const Emitter *emitter, const NirStatement *statement) {
    if (!PRESENT(emitter->instance->frame) || statement->kind != NIR_USE)
        return false;
    const NirOperand *value = nir_operand(emitter->body, statement, 0);
    return nir_operand_is_place(value) &&
           nir_places_may_overlap(emitter->program, emitter->body, statement->destination,
                                  resolve_place(emitter, value->place));
}

static void classify_call(const Emitter *emitter, const NirStatement *call, StatementFacts *facts) {
    const Intrinsic intrinsic = called_intrinsic(emitter, call);
    const bool accesses_pointee = intrinsic_has(intrinsic, TRAIT_ON_POINTEE);
    if (accesses_pointee) {
        const TypeId pointer = nir_operand(emitter->body, call, 0)->type;
        facts->has_effect = !type_is_erased(emitter->program, type_get(emitter->program, pointer)->inner);
    } else if (direct_intrinsic(intrinsic)) {
        facts->has_effect = direct_intrinsic(intrinsic)->has_effect;
    } else {
        facts->has_effect = intrinsic == INTRINSIC_NONE || intrinsic == INTRINSIC_MOVE_BYTES ||
                            intrinsic == INTRINSIC_COPY_BYTES || intrinsic == INTRINSIC_SET_BYTES ||
                            intrinsic == INTRINSIC_CLEAR_PADDING || intrinsic == INTRINSIC_CLEAR_GAPS ||
                            intrinsic == INTRINSIC_PANIC;
    }
    facts->is_expression = intrinsic != INTRINSIC_PANIC && intrinsic != INTRINSIC_ZEROED &&
                           (!accesses_pointee || intrinsic == INTRINSIC_READ || intrinsic == INTRINSIC_READ_VOLATILE);
}

static void classify(const Emitter *emitter, const NirStatement *statement, StatementFacts *facts) {
    facts->is_expression = true;
    switch (statement->kind) {
    case NIR_CALL:
        classify_call(emitter, statement, facts);
        break;
    case NIR_UNARY:
    case NIR_BINARY:
        facts->has_effect = is_checked(emitter, statement);
        break;
    case NIR_AGGREGATE:
        facts->is_expression =
            has_initialiser(emitter, statement) &&
            type_least_size(emitter->program, place_at(emitter, statement->destination)->type) <= LITERAL_MAX_BYTES;
        break;
    case NIR_REPEAT:
        facts->is_expression = false;
        break;
    case NIR_CHECK:
    case NIR_CALL_INDIRECT:
    case NIR_GOTO:
    case NIR_BRANCH:
    case NIR_SWITCH:
    case NIR_RETURN:
    case NIR_PANIC:
    case NIR_UNREACHABLE:
        facts->has_effect = true;
        break;
    case NIR_SUSPEND:
        UNREACHABLE();
    case NIR_USE:
        facts->is_expression = !is_overlapping_copy(emitter, statement) ||
                               type_is_c_scalar(emitter->program, place_at(emitter, statement->destination)->type);
        break;
    case NIR_CAST:
    case NIR_BORROW:
    case NIR_SLICE:
    case NIR_LENGTH:
    case NIR_TAG:
    case NIR_EMPTY_SLICE:
    case NIR_CONSTANT_ADDRESS:
    case NIR_STATIC_ADDRESS:
    case NIR_FUNCTION_ADDRESS:
    case NIR_CLOSURE:
    case NIR_ADAPTER:
        break;
    case NIR_STORAGE_LIVE:
    case NIR_STORAGE_DEAD:
    case NIR_DROP:
    case NIR_FORGET:
    case NIR_KEEP_ALIVE:
        UNREACHABLE();
    }
}

static bool always_passes(const Emitter *emitter, const NirStatement *check) {
    uint64_t values[3] = {0};
    for (uint32_t i = 0; i < check->operands.count; i++)
        if (!operand_constant(emitter, nir_operand(emitter->body, check, i), &values[i]))
            return false;
    if (check->check == CHECK_RANGE)
        return values[0] <= values[1] && values[1] <= values[2];
    return check->check == CHECK_INDEX ? values[0] < values[1] : values[0] == values[1];
}

// Reads.

typedef enum {
    ACCESS_VALUE,
    ACCESS_ADDRESS,
    ACCESS_STORE, // Like taking the address, except that it is no use of a local.
} Access;

static inline void add_read(Emitter *emitter, Read read) {
    if (!emitter->locals[read.local.index].is_constant)
        VEC_PUSH(emitter->arena, &emitter->reads, read);
}

static inline void read_place(Emitter *emitter, StatementFacts *facts, PlaceId id, Access access, unsigned manner) {
    const NirPlace *place = place_at(emitter, id);
    if (type_is_erased(emitter->program, place->type))
        return;
    for (; place->kind != PLACE_LOCAL; place = place_at(emitter, place->base)) {
        manner &= ~(unsigned)READ_WANTS_PLACE;
        if (place->kind == PLACE_DEREF) {
            facts->reads_memory |= access == ACCESS_VALUE;
            access = ACCESS_VALUE;
            continue;
        }
        if (place->kind == PLACE_INDEX) {
            add_read(emitter, (Read){{place->index}, manner});
            facts->reads_memory |= emitter->locals[place->index].is_borrowed;
        }
        manner |= READ_WANTS_PLACE;
    }
    facts->reads_memory |= access == ACCESS_VALUE && emitter->locals[place->root.index].is_borrowed;
    if (access != ACCESS_STORE)
        add_read(emitter, (Read){place->root, manner});
}

// A C compiler would find something to warn of in an address or a change of sign within a cast.
static bool cast_wants_place(const Emitter *emitter, const NirStatement *cast, TypeId operand) {
    const Program *program = emitter->program;
    return type_is_thin_reference(program, operand) || type_is_c_function(program, operand) ||
           (type_is_signed(program, operand) && !type_is_signed(program, place_at(emitter, cast->destination)->type));
}

// Likewise in a narrow value within a `switch` or a complement, and in the address of a temporary value.
static unsigned manner_of_reading(const Emitter *emitter, const NirStatement *statement, const StatementFacts *facts,
                                  uint32_t position) {
    const TypeId type = nir_operand(emitter->body, statement, position)->type;
    const unsigned manner = facts->is_expression ? 0 : READ_REPEATED;
    if (statement->kind == NIR_BINARY)
        return type_is_view(emitter->program, type) ? READ_REPEATED : manner;
    if (statement->kind == NIR_CALL)
        return (facts->is_expression ? 0 : READ_REPEATED | READ_WANTS_PLACE) |
               (may_be_in_header(emitter->program, called_function(emitter, statement)) ? READ_IN_MACRO : 0);
    if (statement->kind == NIR_SLICE || statement->kind == NIR_CALL_INDIRECT)
        return position == 0 ? READ_REPEATED : manner;
    const bool wants_place = (statement->kind == NIR_CAST && cast_wants_place(emitter, statement, type)) ||
                             (statement->kind == NIR_UNARY && statement->op == OP_BIT_NOT) ||
                             (statement->kind == NIR_SWITCH && statement->edges.count > 2);
    return wants_place ? manner | READ_WANTS_PLACE : manner;
}

static void read_source(Emitter *emitter, const NirStatement *statement, StatementFacts *facts) {
    const TypeId type = place_at(emitter, statement->source)->type;
    if (statement->kind == NIR_TAG)
        read_place(emitter, facts, statement->source, ACCESS_VALUE, READ_WANTS_PLACE);
    else if (statement->kind != NIR_SLICE || !type_is_erased(emitter->program, type_get(emitter->program, type)->inner))
        read_place(emitter, facts, statement->source, ACCESS_ADDRESS, 0);
}

static void record_reads(Emitter *emitter, const NirStatement *statement, StatementFacts *facts) {
    const bool drops_operands = (called_intrinsic(emitter, statement) == INTRINSIC_PANIC &&
                                 emitter->program->profile == PROFILE_FREESTANDING) ||
                                repeats_zero(emitter, statement);
    facts->reads.first = emitter->reads.count;
    for (uint32_t i = 0; i < statement->operands.count && !drops_operands; i++) {
        const NirOperand *operand = nir_operand(emitter->body, statement, i);
        if (nir_operand_is_place(operand))
            read_place(emitter, facts, operand->place, ACCESS_VALUE, manner_of_reading(emitter, statement, facts, i));
    }
    if (PRESENT(statement->source))
        read_source(emitter, statement, facts);
    facts->reads.count = emitter->reads.count - facts->reads.first;
    facts->destination_reads.first = emitter->reads.count;
    if (place_at(emitter, statement->destination)->kind != PLACE_LOCAL)
        read_place(emitter, facts, statement->destination, ACCESS_STORE, facts->is_expression ? 0 : READ_REPEATED);
    facts->destination_reads.count = emitter->reads.count - facts->destination_reads.first;
}

// Of a struct or an array whose parts have all been built in their places.
static bool has_nothing_left(const Emitter *emitter, const NirStatement *aggregate) {
    const TypeId type = place_at(emitter, aggregate->destination)->type;
    for (uint32_t i = 0; i < aggregate->operands.count; i++)
        if (!type_is_erased(emitter->program, nir_operand(emitter->body, aggregate, i)->type))
            return false;
    return !type_is_enum(emitter->program, type) && has_part_in_place(emitter, aggregate, type);
}

static void examine_destination(Emitter *emitter, const NirStatement *statement, StatementFacts *facts) {
    const NirPlace *place = place_at(emitter, statement->destination);
    facts->can_store = !type_is_erased(emitter->program, place->type) &&
                       !(statement->kind == NIR_AGGREGATE && has_nothing_left(emitter, statement));
    emitter->assigns_array |= type_kind(emitter->program, place->type) == TYPE_ARRAY;
    facts->is_constant = evaluate(emitter, statement, &facts->value);
    if (!facts->is_constant)
        return;
    LocalFacts *local = &emitter->locals[place->root.index];
    facts->is_expression = true;
    local->is_constant = place->kind == PLACE_LOCAL && local->write_count == 1 && !local->is_borrowed &&
                         nir_local(emitter->body, place->root)->kind == LOCAL_TEMPORARY;
}

static bool is_idle(const Emitter *emitter, const NirStatement *statement) {
    return nir_marks_storage(statement->kind) ||
           (statement->kind == NIR_CHECK && (statement->cannot_fail || always_passes(emitter, statement)));
}

static void examine(Emitter *emitter, const NirStatement *statement, StatementFacts *facts) {
    if (PRESENT(statement->destination))
        examine_destination(emitter, statement, facts);
    if (!facts->is_constant)
        classify(emitter, statement, facts);
    emitter->calls_itself |= statement->kind == NIR_CALL &&
                             instances_get(emitter->unit->instances, statement->instance) == emitter->instance;
    facts->is_guarded = needs_guard(emitter, statement);
    record_reads(emitter, statement, facts);
}

static NirEdgeList possible_edges(const Emitter *emitter, BlockId block) {
    const NirStatement *terminator = nir_terminator(emitter->body, block);
    const NirEdgeList edges = nir_successors(emitter->body, block);
    uint64_t value;
    if (edges.count < 2 || !operand_constant(emitter, nir_operand(emitter->body, terminator, 0), &value))
        return edges;
    uint32_t taken = terminator->kind == NIR_BRANCH && value == 0;
    while (terminator->kind == NIR_SWITCH && taken + 1 < edges.count && edges.items[taken].value != value)
        taken++;
    return (NirEdgeList){edges.items + taken, 1};
}

static void follow_edges(Emitter *emitter, BlockId block) {
    const NirEdgeList edges = possible_edges(emitter, block);
    const bool returns = nir_terminator(emitter->body, block)->kind == NIR_RETURN;
    BlockList *targets = &emitter->nodes[block.index].targets;
    LIST_ALLOC(emitter->arena, targets, returns ? 1 : edges.count);
    for (uint32_t i = 0; i < targets->count; i++) {
        targets->items[i] = returns ? return_node(emitter) : edges.items[i].target;
        emitter->nodes[targets->items[i].index].is_reachable = true;
    }
}

// What is needed.

typedef struct {
    Emitter *emitter;
    LocalId *pending; // A stack, with room for every local.
    uint32_t pending_count;
} Needs;

static inline void need_local(Needs *needs, LocalId id) {
    LocalFacts *local = &needs->emitter->locals[id.index];
    if (!local->is_needed)
        needs->pending[needs->pending_count++] = id;
    local->is_needed = true;
    local->use_count++;
}

static inline void need_reads(Needs *needs, NirRange reads) {
    for (uint32_t i = 0; i < reads.count; i++)
        need_local(needs, needs->emitter->reads.items[reads.first + i].local);
}

static inline void keep(Needs *needs, StatementFacts *facts, bool stores) {
    if (facts->fate == FATE_DROPPED)
        need_reads(needs, facts->reads);
    if (stores)
        need_reads(needs, facts->destination_reads);
    facts->fate = FATE_WRITTEN;
    facts->stores = stores;
}

static void keep_writers(Needs *needs) {
    const Emitter *emitter = needs->emitter;
    while (needs->pending_count != 0) {
        const LocalFacts *local = &emitter->locals[needs->pending[--needs->pending_count].index];
        for (uint32_t i = local->write_count ? local->first_write : NO_STATEMENT; i != NO_STATEMENT;
             i = emitter->statements[i].next_writer)
            if (emitter->statements[i].can_store)
                keep(needs, &emitter->statements[i], true);
    }
}

static void examine_block(Needs *needs, BlockId block) {
    Emitter *emitter = needs->emitter;
    const uint32_t first = nir_block(emitter->body, block)->first;
    StatementFacts *facts = &emitter->statements[first];
    for (const NirStatement *statement = statement_at(emitter, first), *last = nir_terminator(emitter->body, block);
         statement <= last; statement++, facts++) {
        if (is_idle(emitter, statement))
            continue;
        examine(emitter, statement, facts);
        const bool escapes = facts->can_store && place_at(emitter, statement->destination)->is_indirect;
        if (escapes || facts->has_effect)
            keep(needs, facts, escapes);
    }
    follow_edges(emitter, block);
}

void analyse_usage(Emitter *emitter) {
    const NirBody *body = emitter->body;
    Needs needs = {emitter, ARENA_ARRAY(emitter->arena, LocalId, body->locals.count), 0};
    VEC_RESERVE(emitter->arena, &emitter->reads, body->operands.count + body->statements.count);
    count_writes_and_borrows(emitter);
    emitter->nodes[NIR_ENTRY.index].is_reachable = true;
    for (BlockId block = NIR_ENTRY; block.index < body->blocks.count; block.index++)
        if (emitter->nodes[block.index].is_reachable)
            examine_block(&needs, block);
    if (emitter->nodes[return_node(emitter).index].is_reachable && has_result(emitter))
        need_local(&needs, NIR_RESULT);
    keep_writers(&needs);
}
