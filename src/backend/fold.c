// Writing a temporary's expression where it is used, so that the C reads like the source.
//
// A candidate is assigned once and used only later in the same block. Each block is walked backwards, so it is known
// where a use is finally evaluated and what happens in between. A pure expression moves down to its uses if nothing in
// between writes what it reads. A call or a checked operation moves only if nothing else is evaluated in between and
// no memory is read beside it: C leaves the order of operands open, so each C statement has at most one chain of
// effects, nested one inside the other.
#include "backend/function.h"

enum { FOLD_MAX_DEPTH = 6 };

// The uses of a local that lie after the current statement, in its block.
typedef struct {
    uint32_t block, count;
    uint32_t deadline; // No statement before this one may disturb the value.
    uint32_t host;
    uint32_t depth;
    unsigned manner; // Of them all.
} Uses;

// Each `next_…` is the nearest such statement after the current one.
typedef struct {
    Emitter *emitter;
    Uses *uses;           // By LocalId.
    uint32_t *next_write; // By LocalId; 0 for none.
    uint32_t next_memory_write, next_memory_read, next_fixed;
} Folder;

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static bool is_cheap_to_repeat(const NirStatement *statement) {
    return statement->kind == NIR_USE || statement->kind == NIR_CAST || statement->kind == NIR_BORROW ||
           statement->kind == NIR_LENGTH || statement->kind == NIR_TAG || statement->kind == NIR_CONSTANT_ADDRESS ||
           statement->kind == NIR_STATIC_ADDRESS;
}

// C compilers look through a cast, and warn of what they find: a constant address, a truth value, an extended sign,
// a number that cannot equal some float.
static bool misleads_c(const Emitter *emitter, const NirStatement *cast) {
    const NirOperand *operand = nir_operand(emitter->body, cast, 0);
    const Type *from = type_get(emitter->program, operand->type);
    const Type *to = type_get(emitter->program, place_at(emitter, cast->destination)->type);
    uint64_t address;
    if (cast->cast == CAST_TO_FLOAT)
        return true;
    if (cast->cast != CAST_INTEGER)
        return operand_constant(emitter, operand, &address);
    return from->kind != TYPE_INT || (from->is_signed && !to->is_signed && from->bits < to->bits);
}

// A macro may evaluate an argument twice or not at all, and splits it at a comma between braces.
static bool misleads_macro(const Emitter *emitter, const NirStatement *statement) {
    return facts_of(emitter, statement)->has_effect || statement->kind == NIR_CALL ||
           statement->kind == NIR_AGGREGATE || statement->kind == NIR_SLICE || statement->kind == NIR_EMPTY_SLICE;
}

static bool suits_uses(const Emitter *emitter, const NirStatement *statement, const Uses *uses) {
    const bool reads_a_place =
        statement->operands.count == 0 || nir_operand_is_place(nir_operand(emitter->body, statement, 0));
    if (statement->kind == NIR_CAST && misleads_c(emitter, statement))
        return false;
    if ((uses->manner & READ_IN_MACRO) && misleads_macro(emitter, statement))
        return false;
    if ((uses->manner & READ_WANTS_PLACE) && statement->kind != NIR_TAG &&
        !(statement->kind == NIR_USE && reads_a_place))
        return false;
    // Memory is read once, so that the value that was checked is the one used.
    return !(uses->manner & READ_REPEATED) ||
           (is_cheap_to_repeat(statement) && reads_a_place && !facts_of(emitter, statement)->reads_memory);
}

static bool can_wait(const Folder *folder, const StatementFacts *facts, uint32_t deadline) {
    if (facts->has_effect)
        return folder->next_fixed >= deadline && folder->next_memory_read > deadline;
    if (facts->reads_memory && folder->next_memory_write < deadline)
        return false;
    for (uint32_t i = 0; i < facts->reads.count; i++) {
        const uint32_t write = folder->next_write[folder->emitter->reads.items[facts->reads.first + i].local.index];
        if (write != 0 && write < deadline)
            return false;
    }
    return true;
}

// The uses that the statement can be folded into, or null.
static const Uses *foldable_uses(const Folder *folder, BlockId block, const NirStatement *statement) {
    const Emitter *emitter = folder->emitter;
    const StatementFacts *facts = facts_of(emitter, statement);
    if (!facts->stores || !facts->is_expression || facts->is_guarded ||
        place_at(emitter, statement->destination)->kind != PLACE_LOCAL)
        return NULL;
    const LocalId id = place_at(emitter, statement->destination)->root;
    const LocalFacts *local = &emitter->locals[id.index];
    const Uses *uses = &folder->uses[id.index];
    const bool is_candidate = nir_local(emitter->body, id)->kind == LOCAL_TEMPORARY && local->write_count == 1 &&
                              !local->is_borrowed && uses->block == block.index && uses->count == local->use_count;
    return is_candidate && uses->depth < FOLD_MAX_DEPTH && suits_uses(emitter, statement, uses) &&
                   can_wait(folder, facts, uses->deadline)
               ? uses
               : NULL;
}

static inline void note_reads(Folder *folder, NirRange reads, const Uses *user) {
    for (uint32_t i = 0; i < reads.count; i++) {
        const Read *read = &folder->emitter->reads.items[reads.first + i];
        Uses *uses = &folder->uses[read->local.index];
        if (uses->block != user->block) {
            *uses = (Uses){user->block, 1, user->deadline, user->host, user->depth, read->manner | user->manner};
            continue;
        }
        uses->count++;
        uses->manner |= read->manner | user->manner | READ_REPEATED;
        uses->deadline = larger(uses->deadline, user->deadline);
        uses->host = larger(uses->host, user->host);
        uses->depth = larger(uses->depth, user->depth);
    }
}

static void note_effects(Folder *folder, uint32_t index) {
    const Emitter *emitter = folder->emitter;
    const NirStatement *statement = statement_at(emitter, index);
    const StatementFacts *facts = &emitter->statements[index];
    if (facts->fate == FATE_WRITTEN || facts->has_effect)
        folder->next_fixed = index;
    if (facts->reads_memory)
        folder->next_memory_read = index;
    if (nir_is_call(statement->kind) && facts->has_effect)
        folder->next_memory_write = index;
    if (!facts->stores)
        return;
    const NirPlace *destination = place_at(emitter, statement->destination);
    if (destination->is_indirect || emitter->locals[destination->root.index].is_borrowed)
        folder->next_memory_write = index;
    else
        folder->next_write[destination->root.index] = index;
}

// Whether it may start writing before it has read everything. What is built in place does. So may an aggregate that is
// stored in a task's frame or a shared local, where it can take over the storage of a value that a temporary was read
// from.
static bool writes_early(const Emitter *emitter, const NirStatement *statement) {
    const StatementFacts *facts = facts_of(emitter, statement);
    const NirPlace *destination = place_at(emitter, statement->destination);
    const bool may_take_over =
        emitter->instance->shares_storage || (PRESENT(emitter->instance->frame) && destination->is_indirect);
    return !facts->is_expression || (may_take_over && facts->stores && !nir_is_call(statement->kind) &&
                                     !type_is_c_scalar(emitter->program, destination->type));
}

static void visit(Folder *folder, BlockId block, uint32_t index) {
    Emitter *emitter = folder->emitter;
    const NirStatement *statement = statement_at(emitter, index);
    StatementFacts *facts = &emitter->statements[index];
    Uses user = {.block = block.index, .deadline = index + writes_early(emitter, statement), .host = index};
    const Uses *uses = foldable_uses(folder, block, statement);
    if (uses) {
        facts->fate = FATE_FOLDED;
        emitter->locals[place_at(emitter, statement->destination)->root.index].is_folded = true;
        user = *uses;
        user.depth++;
        if (statement->kind != NIR_USE)
            user.manner &= ~(unsigned)READ_WANTS_PLACE;
        user.deadline = facts->has_effect ? index : user.deadline;
    }
    facts->host = user.host;
    note_reads(folder, facts->reads, &user);
    if (facts->stores)
        note_reads(folder, facts->destination_reads, &user);
    note_effects(folder, index);
}

void fold_temporaries(Emitter *emitter) {
    const NirBody *body = emitter->body;
    Folder folder = {
        .emitter = emitter,
        .uses = ARENA_ARRAY(emitter->arena, Uses, body->locals.count),
        .next_write = ARENA_ARRAY(emitter->arena, uint32_t, body->locals.count),
        .next_memory_write = NO_STATEMENT,
        .next_memory_read = NO_STATEMENT,
        .next_fixed = NO_STATEMENT,
    };
    for (BlockId block = {body->blocks.count - 1}; PRESENT(block); block.index--)
        for (uint32_t i = terminator_index(emitter, block) + 1; i-- != nir_block(body, block)->first;)
            if (emitter->statements[i].fate != FATE_DROPPED)
                visit(&folder, block, i);
}

static const NirStatement *definition_of(const Emitter *emitter, PlaceId id) {
    const NirPlace *place = place_at(emitter, id);
    const LocalFacts *local = &emitter->locals[place->root.index];
    return place->kind == PLACE_LOCAL && local->is_folded ? statement_at(emitter, local->first_write) : NULL;
}

PlaceId resolve_folded_place(const Emitter *emitter, PlaceId id) {
    for (;;) {
        const NirPlace *place = place_at(emitter, id);
        const bool is_deref = place->kind == PLACE_DEREF;
        const NirStatement *folded = is_deref ? folded_place(emitter, place->base) : definition_of(emitter, id);
        if (folded && is_deref && folded->kind == NIR_BORROW)
            id = folded->source;
        else if (folded && !is_deref && folded->kind == NIR_USE &&
                 nir_operand_is_place(nir_operand(emitter->body, folded, 0)))
            id = nir_operand(emitter->body, folded, 0)->place;
        else
            return id;
    }
}

const NirStatement *folded_place(const Emitter *emitter, PlaceId place) {
    return definition_of(emitter, resolve_place(emitter, place));
}

const NirStatement *folded_operand(const Emitter *emitter, const NirOperand *operand) {
    return nir_operand_is_place(operand) ? folded_place(emitter, operand->place) : NULL;
}
