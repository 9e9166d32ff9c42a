// Loads once what the program tests and then uses.
//
// The prover does not follow the elements of arrays or the members of imported structs, and it could not trust a member
// to stay as it was, since another processor may write it. So this pass runs first, and makes the later loads of such
// an integer into uses of a temporary, which the prover does follow:
//
//     if (t.used < 16) {              let used = opaque(t.used);
//         t.slots[t.used] = v;        if (used < 16) {
//         t.used += 1;                    t.slots[used] = v;
//     }                                   t.used = used + 1;
//                                     }
//
// Whatever happens to the memory, the value that was tested is then the one that is used. A C compiler may load a value
// again in place of keeping it, so a member that is reused, or that leads to an index, goes through CAST_OPAQUE.
//
// The method is value numbering in one pass over the blocks. A load stays *available* until a write that may reach it,
// a call that may write, or the head of a loop: so a loop that waits for a change still sees it. A variable's number
// changes with each write that comes earlier in the order of statements, and at each loop's head. That is more often
// than it must, and needs no state for each path.
#include "nir/writer.h"
#include "optimise/passes.h"

enum { MAX_AVAILABLE = 8, NUMBER_BITS = 28, DESTINATION = INT32_MAX };

// What a value goes on to decide.
typedef enum { FEEDS_BRANCH = 1 << 0, FEEDS_BOUNDS = 1 << 1, FEEDS_OTHER_CHECK = 1 << 2 } Feeds;

DEFINE_ID(Number);   // Of a value or an address. Equal numbers mean equal values.
DEFINE_ID(AccessId); // In the order of statements.

typedef enum {
    NODE_LOCAL,
    NODE_CONSTANT,
    NODE_CAST,
    NODE_LOAD,
    NODE_REFERENT,
    NODE_FIELD,
    NODE_VARIANT,
    NODE_ELEMENT,
    NODE_BINARY, // Plus the Operator.
} NodeKind;

typedef struct {
    Number whole; // Of the address of a part.
    TypeId owner; // Of the address of a field.
    uint32_t field;
} Node;

// A load, or a store to what is available. Those that pass one value on, or replace it, make a *chain*.
typedef struct {
    uint32_t statement, operand; // The operand is DESTINATION for a store.
    PlaceId place;
    Number address;
    AccessId first, provider; // A load that has a provider can take the value of that.
    PlaceId holder;           // The temporary, once the statement has been rewritten.
    bool is_provider;
    unsigned feeds;

    // Of the chain, in its first.
    unsigned chain_feeds;
    bool has_reuse, passes_store;
} Access;

typedef struct {
    AccessId items[MAX_AVAILABLE];
    uint32_t count;
    bool is_reached;
} Available;

typedef struct {
    uint32_t write_count, last_write;
    Number value; // Of a temporary that is written once.
    unsigned feeds;
    bool is_lent;
} LocalFacts;

typedef struct {
    Optimiser *optimiser;
    Program *program;
    Arena *arena;
    InstanceId instance;
    NirBody *body;
    bool is_promised;
    LocalFacts *locals;
    VEC(Node) nodes;
    Map numbers, constants;
    VEC(Access) accesses;
    Available available;
    uint32_t clock;                      // Each write, and each loop's head, takes a time of its own from it.
    uint32_t last_store, last_loop_head; // Times, as `last_write` is.
} Loads;

// Places.

static bool is_part(const NirPlace *place) {
    return place->kind != PLACE_LOCAL && place->kind != PLACE_DEREF;
}

static bool is_member(const Loads *loads, const NirPlace *place) {
    return place->kind == PLACE_FIELD && type_is_imported(loads->program, nir_place(loads->body, place->base)->type);
}

static bool is_within_member(const Loads *loads, PlaceId id) {
    for (const NirPlace *place = nir_place(loads->body, id); is_part(place);
         place = nir_place(loads->body, place->base))
        if (is_member(loads, place))
            return true;
    return false;
}

// Whether it is an integer that the prover does not follow, and that every build has.
static bool is_candidate(const Loads *loads, PlaceId id) {
    bool is_unfollowed = false;
    if (!is_part(nir_place(loads->body, id)) || type_kind(loads->program, nir_place(loads->body, id)->type) != TYPE_INT)
        return false;
    for (; is_part(nir_place(loads->body, id)); id = nir_place(loads->body, id)->base) {
        const NirPlace *place = nir_place(loads->body, id);
        if (PRESENT(nir_place_condition(loads->program, loads->body, id).name))
            return false;
        is_unfollowed |= nir_place_is_element(place) || is_member(loads, place);
    }
    return is_unfollowed;
}

static bool has_work(const Loads *loads) {
    uint32_t count = 0;
    FOR_EACH (const NirOperand, operand, loads->body->operands)
        if (nir_operand_is_place(operand) && is_candidate(loads, operand->place) &&
            (++count == 2 || is_within_member(loads, operand->place)))
            return true;
    return false;
}

// What each value feeds.

// A `usize` may be an index or a length for a library function that has checks, or for one that makes a view.
static unsigned fed_by_call(const Loads *loads, const NirStatement *call, TypeId argument) {
    const bool makes_view =
        PRESENT(call->destination) && type_is_view(loads->program, nir_place(loads->body, call->destination)->type);
    if (SAME(argument, TY(USIZE)) &&
        (makes_view || instances_get(loads->optimiser->instances, call->instance)->reports_caller))
        return FEEDS_BOUNDS;
    return summary_of(loads->optimiser, call->instance)->has_checks ? FEEDS_OTHER_CHECK : 0;
}

static unsigned fed_by(const Loads *loads, const NirStatement *statement, uint32_t position) {
    const NirPlace *destination = nir_place(loads->body, statement->destination);
    const unsigned onward =
        PRESENT(statement->destination) && !destination->is_indirect ? loads->locals[destination->root.index].feeds : 0;
    if (statement->kind == NIR_BRANCH || statement->kind == NIR_SWITCH)
        return FEEDS_BRANCH;
    if (statement->kind == NIR_CHECK)
        return FEEDS_BOUNDS;
    if (statement->kind == NIR_CALL)
        return onward | fed_by_call(loads, statement, nir_operand(loads->body, statement, position)->type);
    return onward | (nir_may_panic(statement) ? FEEDS_OTHER_CHECK : 0);
}

static void survey_locals(Loads *loads) {
    const NirBody *body = loads->body;
    for (uint32_t i = body->statements.count; i-- != 0;) {
        const NirStatement *statement = &body->statements.items[i];
        const NirPlace *destination = nir_place(body, statement->destination),
                       *source = nir_place(body, statement->source);
        if (PRESENT(statement->destination) && !destination->is_indirect)
            loads->locals[destination->root.index].write_count++;
        if (nir_lends(statement->kind) && !source->is_indirect)
            loads->locals[source->root.index].is_lent = true;
        for (uint32_t position = 0; position < statement->operands.count; position++) {
            const NirOperand *operand = nir_operand(body, statement, position);
            if (nir_operand_is_place(operand) && !nir_place(body, operand->place)->is_indirect)
                loads->locals[nir_place(body, operand->place)->root.index].feeds |= fed_by(loads, statement, position);
        }
    }
}

// Numbers.

static Number fresh_number(Loads *loads, Node node) {
    VEC_PUSH(loads->arena, &loads->nodes, node);
    return (Number){loads->nodes.count - 1};
}

static Number number_for(Loads *loads, unsigned kind, uint32_t first, uint32_t second, Node node) {
    if ((first | second) >> NUMBER_BITS != 0)
        return fresh_number(loads, node);
    const uint64_t key = ((uint64_t)kind << NUMBER_BITS | first) << NUMBER_BITS | second;
    Number number = {map_get(&loads->numbers, key)};
    if (!PRESENT(number)) {
        number = fresh_number(loads, node);
        map_put(loads->arena, &loads->numbers, key, number.index);
    }
    return number;
}

static Number constant_number(Loads *loads, TypeId type, uint64_t value) {
    if (!map_get(&loads->constants, value))
        map_put(loads->arena, &loads->constants, value, loads->constants.count + 1);
    return number_for(loads, NODE_CONSTANT, map_get(&loads->constants, value), type.index, (Node){0});
}

static uint32_t later(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static Number number_of_local(Loads *loads, LocalId id) {
    const LocalFacts *local = &loads->locals[id.index];
    const uint32_t version = later(later(local->last_write, loads->last_loop_head), local->is_lent * loads->last_store);
    return PRESENT(local->value) ? local->value : number_for(loads, NODE_LOCAL, id.index, version, (Node){0});
}

static Number number_of_value(Loads *loads, PlaceId id);

// A local's own number stands for its address, so a write to any part of it changes the addresses of all.
static Number number_of_address(Loads *loads, PlaceId id) {
    const NirPlace *place = nir_place(loads->body, id);
    if (place->kind == PLACE_LOCAL)
        return number_of_local(loads, place->root);
    if (place->kind == PLACE_DEREF)
        return number_for(loads, NODE_REFERENT, number_of_value(loads, place->base).index, 0, (Node){0});
    const Number whole = number_of_address(loads, place->base);
    if (place->kind == PLACE_FIELD)
        return number_for(loads, NODE_FIELD, whole.index, place->index,
                          (Node){whole, nir_place(loads->body, place->base)->type, place->index});
    if (place->kind == PLACE_VARIANT)
        return number_for(loads, NODE_VARIANT, whole.index, place->index, (Node){.whole = whole});
    const Number index = place->kind == PLACE_INDEX ? number_of_local(loads, (LocalId){place->index})
                                                    : constant_number(loads, TY(USIZE), place->index);
    return number_for(loads, NODE_ELEMENT, whole.index, index.index, (Node){.whole = whole});
}

static Number number_of_value(Loads *loads, PlaceId id) {
    if (is_within_member(loads, id))
        return fresh_number(loads, (Node){0});
    const Number address = number_of_address(loads, id);
    return nir_place(loads->body, id)->kind == PLACE_LOCAL
               ? address
               : number_for(loads, NODE_LOAD, address.index, later(loads->last_store, loads->last_loop_head),
                            (Node){0});
}

static Number number_of_operand(Loads *loads, const NirStatement *statement, uint32_t position) {
    const NirOperand *operand = nir_operand(loads->body, statement, position);
    return nir_operand_is_place(operand)  ? number_of_value(loads, operand->place)
           : operand->kind == OPERAND_INT ? constant_number(loads, operand->type, operand->integer)
                                          : fresh_number(loads, (Node){0});
}

// None unless the statement's result can be recognised again.
static Number number_of_result(Loads *loads, const NirStatement *statement, TypeId type) {
    const NirPlace *source = nir_place(loads->body, statement->source);
    const TypeKind kind = type_kind(loads->program, type);
    if (statement->kind == NIR_USE && (kind == TYPE_INT || kind == TYPE_REFERENCE))
        return number_of_operand(loads, statement, 0);
    if (statement->kind == NIR_BORROW && source->kind == PLACE_DEREF)
        return number_of_value(loads, source->base);
    if (statement->kind == NIR_CAST && statement->cast == CAST_INTEGER)
        return number_for(loads, NODE_CAST, number_of_operand(loads, statement, 0).index, type.index, (Node){0});
    if (statement->kind != NIR_BINARY || kind != TYPE_INT)
        return (Number){0};
    const Number left = number_of_operand(loads, statement, 0), right = number_of_operand(loads, statement, 1);
    return number_for(loads, NODE_BINARY + statement->op, left.index, right.index, (Node){0});
}

// Finding the chains.

static Access *access_at(const Loads *loads, AccessId id) {
    return &loads->accesses.items[id.index];
}

static const Node *node_at(const Loads *loads, Number number) {
    return &loads->nodes.items[number.index];
}

static uint32_t overlay_of(const Loads *loads, const Node *field) {
    const Adt *adt = type_adt_of(loads->program, field->owner);
    return adt->kind == ADT_ENUM ? 0 : adt->variants.items[0].fields.items[field->field].overlay;
}

// Whether the two lie in different fields of one struct, which are not members of one union.
static bool are_apart(const Loads *loads, Number first, Number second) {
    for (const Node *a = node_at(loads, first); PRESENT(a->whole); a = node_at(loads, a->whole))
        for (const Node *b = node_at(loads, second); PRESENT(b->whole); b = node_at(loads, b->whole))
            if (SAME(a->whole, b->whole) && PRESENT(a->owner) && SAME(a->owner, b->owner) && a->field != b->field)
                return overlay_of(loads, a) == 0 || overlay_of(loads, a) != overlay_of(loads, b);
    return false;
}

static AccessId find_available(const Loads *loads, Number address) {
    for (uint32_t i = 0; i < loads->available.count; i++)
        if (SAME(access_at(loads, loads->available.items[i])->address, address))
            return loads->available.items[i];
    return (AccessId){0};
}

// The oldest makes room.
static void make_available(Loads *loads, AccessId id) {
    Available *available = &loads->available;
    if (available->count == MAX_AVAILABLE)
        memmove(available->items, available->items + 1, --available->count * sizeof id);
    available->items[available->count++] = id;
}

static void visit_load(Loads *loads, uint32_t index, uint32_t position, PlaceId place) {
    const Number address = number_of_address(loads, place);
    const AccessId id = {loads->accesses.count}, provider = find_available(loads, address);
    const AccessId first = PRESENT(provider) ? access_at(loads, provider)->first : id;
    const unsigned feeds = fed_by(loads, &loads->body->statements.items[index], position);
    VEC_PUSH(loads->arena, &loads->accesses,
             (Access){index, position, place, address, first, provider, .feeds = feeds});
    // A first load that is itself tested, as into a `let`, needs no other for its own checks.
    access_at(loads, first)->chain_feeds |= !PRESENT(provider) && (feeds & FEEDS_BRANCH) ? FEEDS_BRANCH : feeds;
    access_at(loads, first)->has_reuse |= PRESENT(provider);
    if (PRESENT(provider))
        access_at(loads, provider)->is_provider = true;
    else if (!nir_place_bit_field(loads->program, loads->body, place))
        make_available(loads, id);
}

static void visit_store(Loads *loads, uint32_t index, PlaceId place) {
    const Number address = number_of_address(loads, place);
    const AccessId replaced = find_available(loads, address);
    const Available before = loads->available;
    loads->available.count = 0;
    for (uint32_t i = 0; i < before.count; i++) {
        const Access *access = access_at(loads, before.items[i]);
        if (!are_apart(loads, access->address, address))
            continue;
        access_at(loads, access->first)->passes_store = true;
        make_available(loads, before.items[i]);
    }
    loads->last_store = ++loads->clock;
    if (!PRESENT(replaced))
        return;
    const Access store = {index, DESTINATION, place, address, .first = access_at(loads, replaced)->first};
    make_available(loads, (AccessId){loads->accesses.count});
    VEC_PUSH(loads->arena, &loads->accesses, store);
}

static bool may_write_anywhere(const Loads *loads, const NirStatement *statement) {
    return statement->kind == NIR_CALL ? summary_of(loads->optimiser, statement->instance)->writes != WRITES_NOTHING
                                       : statement->kind == NIR_CALL_INDIRECT || statement->kind == NIR_SUSPEND;
}

static void visit_statement(Loads *loads, uint32_t index) {
    const NirBody *body = loads->body;
    const NirStatement *statement = &body->statements.items[index];
    for (uint32_t position = 0; position < statement->operands.count; position++) {
        const NirOperand *operand = nir_operand(body, statement, position);
        if (nir_operand_is_place(operand) && is_candidate(loads, operand->place))
            visit_load(loads, index, position, operand->place);
    }
    if (may_write_anywhere(loads, statement)) {
        loads->available.count = 0;
        loads->last_store = ++loads->clock;
    }
    if (!PRESENT(statement->destination))
        return;
    const NirPlace *destination = nir_place(body, statement->destination);
    LocalFacts *local = &loads->locals[destination->root.index];
    if (destination->is_indirect || local->is_lent)
        visit_store(loads, index, statement->destination);
    else if (destination->kind == PLACE_LOCAL && local->write_count == 1 &&
             nir_local(body, destination->root)->kind == LOCAL_TEMPORARY)
        local->value = number_of_result(loads, statement, destination->type);
    if (!destination->is_indirect)
        local->last_write = ++loads->clock;
}

// Keeps in `there` what is available on this path too.
static void arrive(const Available *here, Available *there) {
    if (!there->is_reached) {
        *there = *here;
        there->is_reached = true;
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < there->count; i++)
        for (uint32_t j = 0; j < here->count; j++)
            if (SAME(there->items[i], here->items[j])) {
                there->items[kept++] = here->items[j];
                break;
            }
    there->count = kept;
}

static void find_chains(Loads *loads) {
    const NirBody *body = loads->body;
    const BlockId *loop_ends = summary_of(loads->optimiser, loads->instance)->loop_ends;
    Available *at_start = ARENA_ARRAY(loads->arena, Available, body->blocks.count);
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock *block = nir_block(body, id);
        loads->available = at_start[id.index];
        if (loop_ends && PRESENT(loop_ends[id.index])) {
            loads->available.count = 0;
            loads->last_loop_head = ++loads->clock;
        }
        for (uint32_t i = block->first; i < block->first + block->count; i++)
            visit_statement(loads, i);
        const NirEdgeList edges = nir_successors(body, id);
        FOR_EACH (const NirEdge, edge, edges)
            arrive(&loads->available, &at_start[edge->target.index]);
    }
}

// Rewriting.

// To reuse a member asks more of its header (see ReusedMember). An overflow check alone is not worth that, unless the
// program has asked for a proof.
static bool is_merged(const Loads *loads, const Access *access) {
    const Access *first = access_at(loads, access->first);
    const bool any_check_counts = loads->is_promised || !is_within_member(loads, first->place);
    return first->has_reuse && (first->chain_feeds & FEEDS_BRANCH) &&
           (first->chain_feeds & (FEEDS_BOUNDS | (any_check_counts ? FEEDS_OTHER_CHECK : 0)));
}

static bool is_rewritten(const Loads *loads, const Access *access) {
    if (is_merged(loads, access))
        return access->is_provider || access->operand != DESTINATION;
    return access->operand != DESTINATION && (access->feeds & FEEDS_BOUNDS) && is_within_member(loads, access->place);
}

static void note_reused_members(const Loads *loads, const Access *first) {
    Instance *instance = &loads->optimiser->instances->list.items[loads->instance.index];
    for (const NirPlace *place = nir_place(loads->body, first->place); is_part(place);
         place = nir_place(loads->body, place->base))
        if (is_member(loads, place))
            VEC_PUSH(loads->program->arena, &instance->reused_members,
                     (ReusedMember){nir_place(loads->body, place->base)->type, place->index, first->passes_store});
}

static void rewrite_load(const Loads *loads, const NirWriter *writer, Access *load, NirOperand *operand) {
    if (is_merged(loads, load) && PRESENT(load->provider)) {
        load->holder = access_at(loads, load->provider)->holder;
    } else {
        const NirStatement taking = is_within_member(loads, load->place)
                                        ? (NirStatement){.kind = NIR_CAST, .cast = CAST_OPAQUE}
                                        : (NirStatement){.kind = NIR_USE};
        load->holder = nir_write_temporary(&(NirWriter){writer->body, writer->block, operand->span}, operand->type,
                                           taking, operand, 1)
                           .place;
        if (is_merged(loads, load))
            note_reused_members(loads, load);
    }
    operand->kind = OPERAND_COPY;
    operand->place = load->holder;
}

// `next` is the first access that is not in an earlier statement. Gives the same for the statement after this.
static AccessId rewrite_statement(const Loads *loads, BlockId block, NirStatement statement, uint32_t index,
                                  AccessId next) {
    NirBody *body = loads->body;
    const NirWriter writer = {body, block, statement.span};
    NirOperand *operands = NULL;
    Access *store = NULL;
    for (; next.index < loads->accesses.count && access_at(loads, next)->statement == index; next.index++) {
        Access *access = access_at(loads, next);
        if (!is_rewritten(loads, access))
            continue;
        if (access->operand == DESTINATION) {
            store = access;
            continue;
        }
        if (!operands)
            operands =
                arena_copy(loads->arena, nir_operand(body, &statement, 0), statement.operands.count, sizeof *operands);
        rewrite_load(loads, &writer, access, &operands[access->operand]);
    }
    if (operands)
        statement.operands = nir_add_operands(body, operands, statement.operands.count);
    if (store) {
        const LocalId holder =
            nir_add_local(body, LOCAL_TEMPORARY, nir_place(body, store->place)->type, (Symbol){0}, statement.span);
        statement.destination = store->holder = nir_local(body, holder)->place;
    }
    nir_append(body, block, &statement);
    if (store) {
        const NirOperand value = nir_copy_operand(&writer, store->holder);
        nir_write(&writer, (NirStatement){.kind = NIR_USE, .destination = store->place}, &value, 1);
    }
    return next;
}

// The blocks keep their numbers and their edges.
static void rewrite(const Loads *loads) {
    NirBody *body = loads->body;
    const NirStatement *old = arena_copy(loads->arena, body->statements.items, body->statements.count, sizeof *old);
    body->statements.count = 0;
    AccessId next = {1};
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        const NirBlock block = *nir_block(body, id);
        nir_begin_block(body, id);
        for (uint32_t i = block.first; i < block.first + block.count; i++)
            next = rewrite_statement(loads, id, old[i], i, next);
    }
}

void load_once(Optimiser *optimiser, InstanceId id, bool is_promised, Arena *scratch) {
    Loads loads = {optimiser,
                   optimiser->program,
                   scratch,
                   id,
                   instances_get(optimiser->instances, id)->body,
                   .is_promised = is_promised};
    if (!has_work(&loads))
        return;
    loads.locals = ARENA_ARRAY(scratch, LocalFacts, loads.body->locals.count);
    fresh_number(&loads, (Node){0});
    VEC_PUSH(scratch, &loads.accesses, (Access){0});
    survey_locals(&loads);
    find_chains(&loads);
    for (AccessId access = {1}; access.index < loads.accesses.count; access.index++)
        if (is_rewritten(&loads, access_at(&loads, access))) {
            rewrite(&loads);
            summarise_changed_body(optimiser, id);
            return;
        }
}
