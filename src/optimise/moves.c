// Lets a bulky value (large_values.h) stay where it is when it is moved. A C compiler gives the source and the
// destination of a copy a place each in the frame once either has its address taken, as any value with a destructor
// has. Here one of the two locals is *housed* in the other, and the copy goes:
//
//     r = open()                     r = open()
//     file = r.Ok.0                  use(borrow r.Ok.0)
//     use(borrow file)               pair.second = other()
//     t = other()                    pair = Pair(move r.Ok.0, in place)
//     pair = Pair(move file, t)
//
// A local is *occupied* where it may hold a value that is still to be read, by name or through a loan. Two locals
// *conflict* if one is written while the other is occupied, and then they never get overlapping places. Only a copy may
// write over what it reads, and only if each byte stays where it is. That is the whole argument: the rest of the file
// chooses among the housings that it allows.
//
// An async function is left alone, since src/tasks shares storage in its own way.
#include "optimise/large_values.h"
#include "optimise/passes.h"
#include "support/bitset.h"

enum { MAX_TRACKED = 64, MAX_COPIES = 128 }; // In one function. Further ones are left as they are.

typedef Bits LocalSet; // Of tracked locals, by their numbers.

// Of a bulky value, from one tracked local or a field of it to another.
typedef struct {
    uint32_t statement, position;
    PlaceId from, to;
    PlaceId written; // All that the statement writes, which for an AGGREGATE is more than `to`.
} Copy;

// What a statement does to the tracked locals.
typedef struct {
    LocalSet reads, copies; // The second has those that only a Copy reads.
    LocalSet writes, replaces, lends;
    LocalSet empties; // By a move, or by a mark of its storage.
    LocalSet marks;
    bool may_use_loans;
} Access;

// On some path to a point.
typedef struct {
    LocalSet filled, lent;
} Past;

// On some path from a point: the locals that are read, and those that last until any reference or pointer is used.
typedef struct {
    LocalSet read, exposed;
} Future;

typedef struct {
    Program *program;
    Arena *arena;
    NirBody *body;
    VEC(Copy) copies;
    VEC(LocalId) tracked;
    LocalSet *sets;                  // By LocalId: the set that has only it, or none if it is not tracked.
    Access *accesses;                // By statement.
    LocalSet *occupied;              // By statement: just after it.
    LocalSet conflicts[MAX_TRACKED]; // With the locals that are occupied when this one is written.
    PlaceId homes[MAX_TRACKED];      // Each is in a local that is its own home.
} Mover;

static const NirPlace *place_at(const Mover *mover, PlaceId id) {
    return nir_place(mover->body, id);
}

static LocalSet root_of(const Mover *mover, PlaceId id) {
    return mover->sets[place_at(mover, id)->root.index];
}

// Finding the copies.

// C may lay the fields of other structs out without alignment, or as arrays of another type.
static bool has_plain_fields(const Program *program, TypeId type) {
    const Adt *adt = type_kind(program, type) == TYPE_ADT ? type_adt_of(program, type) : NULL;
    return adt && adt->kind != ADT_IMPORTED && adt->c.layout == STRUCT_ORDINARY;
}

static bool is_within_bulky_local(Program *program, const NirBody *body, PlaceId id) {
    const NirPlace *place = nir_place(body, id);
    if (place->is_indirect || !type_is_bulky(program, place->type))
        return false;
    for (; place->kind != PLACE_LOCAL; place = nir_place(body, place->base))
        if (!has_plain_fields(program, nir_place(body, place->base)->type))
            return false;
    return type_is_bulky(program, place->type);
}

static bool copies_bulky_value(Program *program, const NirBody *body, const NirStatement *statement,
                               uint32_t position) {
    const NirOperand *operand = nir_operand(body, statement, position);
    const NirPlace *destination = nir_place(body, statement->destination);
    return (statement->kind == NIR_USE || statement->kind == NIR_AGGREGATE) && nir_operand_is_place(operand) &&
           is_within_bulky_local(program, body, operand->place) &&
           is_within_bulky_local(program, body, statement->destination) &&
           (statement->kind == NIR_USE || has_plain_fields(program, destination->type)) &&
           !SAME(nir_place(body, operand->place)->root, destination->root);
}

static bool has_copies(Program *program, const NirBody *body) {
    FOR_EACH (const NirStatement, statement, body->statements)
        for (uint32_t i = 0; i < statement->operands.count; i++)
            if (copies_bulky_value(program, body, statement, i))
                return true;
    return false;
}

static bool track(Mover *mover, PlaceId place) {
    const LocalId local = place_at(mover, place)->root;
    if (mover->sets[local.index] == 0 && mover->tracked.count < MAX_TRACKED) {
        mover->sets[local.index] = (LocalSet)1 << mover->tracked.count;
        mover->homes[mover->tracked.count] = nir_local(mover->body, local)->place;
        VEC_PUSH(mover->arena, &mover->tracked, local);
    }
    return mover->sets[local.index] != 0;
}

static void find_copies(Mover *mover) {
    NirBody *body = mover->body;
    for (uint32_t index = 0; index < body->statements.count; index++) {
        const NirStatement *statement = &body->statements.items[index];
        for (uint32_t i = 0; i < statement->operands.count && mover->copies.count < MAX_COPIES; i++) {
            const NirOperand *operand = nir_operand(body, statement, i);
            if (!copies_bulky_value(mover->program, body, statement, i) || !track(mover, operand->place) ||
                !track(mover, statement->destination))
                continue;
            const PlaceId to = statement->kind == NIR_USE
                                   ? statement->destination
                                   : nir_aggregate_part(mover->program, body, statement, i, operand->type);
            VEC_PUSH(mover->arena, &mover->copies, (Copy){index, i, operand->place, to, statement->destination});
        }
    }
}

// Conflicts.

// `*next` is the first Copy that is not of an earlier statement.
static void note_operands(const Mover *mover, uint32_t index, uint32_t *next, Access *access) {
    const NirStatement *statement = &mover->body->statements.items[index];
    LocalSet otherwise_read = 0;
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const NirOperand *operand = nir_operand(mover->body, statement, i);
        if (operand->kind == OPERAND_UNIT && statement->kind == NIR_AGGREGATE)
            access->replaces = 0; // A part may be in place already.
        if (!nir_operand_is_place(operand))
            continue;
        const NirPlace *place = place_at(mover, operand->place);
        const LocalSet root = root_of(mover, operand->place);
        const Copy *copy = *next < mover->copies.count ? &mover->copies.items[*next] : NULL;
        const bool is_copy = copy && copy->statement == index && copy->position == i;
        *next += is_copy;
        access->reads |= root;
        access->may_use_loans |= place->is_indirect;
        otherwise_read |= is_copy ? 0 : root;
        if (root && operand->kind == OPERAND_MOVE && place->kind == PLACE_LOCAL &&
            !type_is_copy(mover->program, place->type))
            access->empties |= root;
    }
    access->copies = access->reads & ~otherwise_read;
}

static bool only_copies_or_jumps(NirKind kind) {
    return kind == NIR_USE || kind == NIR_AGGREGATE || kind == NIR_GOTO || kind == NIR_BRANCH || kind == NIR_RETURN;
}

static Access access_of(const Mover *mover, uint32_t index, uint32_t *next_copy) {
    const NirStatement *statement = &mover->body->statements.items[index];
    const NirPlace *destination = place_at(mover, statement->destination);
    const LocalSet source = root_of(mover, statement->source), target = root_of(mover, statement->destination);
    if (nir_marks_storage(statement->kind))
        return (Access){.empties = source, .marks = source};
    Access access = {.writes = destination->is_indirect ? 0 : target,
                     .replaces = destination->kind == PLACE_LOCAL ? target : 0,
                     .may_use_loans = destination->is_indirect || !only_copies_or_jumps(statement->kind)};
    note_operands(mover, index, next_copy, &access);
    access.reads |= source | (destination->is_indirect ? target : 0);
    access.reads |= statement->kind == NIR_RETURN ? mover->sets[NIR_RESULT.index] : 0;
    access.lends = nir_lends(statement->kind) && !place_at(mover, statement->source)->is_indirect ? source : 0;
    return access;
}

static Past past_after(Past before, const Access *access) {
    return (Past){(before.filled & ~access->empties) | access->writes | access->lends,
                  (before.lent & ~access->empties) | access->lends};
}

static Future future_before(Future after, const Access *access) {
    return (Future){(after.read & ~access->replaces & ~access->marks) | access->reads,
                    access->may_use_loans ? ~(LocalSet)0 : after.exposed & ~access->marks};
}

// By BlockId: at its start.
static const Past *find_pasts(const Mover *mover) {
    const NirBody *body = mover->body;
    Past *pasts = ARENA_ARRAY(mover->arena, Past, body->blocks.count);
    for (uint32_t i = 0; i < body->parameter_count; i++)
        pasts[NIR_ENTRY.index].filled |= mover->sets[nir_parameter(i).index];
    for (bool must_repeat = true; must_repeat;) {
        must_repeat = false;
        for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
            Past past = pasts[id.index];
            for (uint32_t i = 0; i < nir_block(body, id)->count; i++)
                past = past_after(past, &mover->accesses[nir_block(body, id)->first + i]);
            const NirEdgeList edges = nir_successors(body, id);
            FOR_EACH (const NirEdge, edge, edges) {
                Past *next = &pasts[edge->target.index];
                must_repeat |=
                    edge->target.index <= id.index && ((past.filled & ~next->filled) | (past.lent & ~next->lent)) != 0;
                *next = (Past){next->filled | past.filled, next->lent | past.lent};
            }
        }
    }
    return pasts;
}

// By statement: just after it.
static const Future *find_futures(const Mover *mover) {
    const NirBody *body = mover->body;
    Future *after = ARENA_ARRAY(mover->arena, Future, body->statements.count);
    Future *at_start = ARENA_ARRAY(mover->arena, Future, body->blocks.count);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (BlockId id = {body->blocks.count - 1}; PRESENT(id); id.index--) {
            const NirBlock *block = nir_block(body, id);
            const NirEdgeList edges = nir_successors(body, id);
            Future future = {0};
            FOR_EACH (const NirEdge, edge, edges) {
                future.read |= at_start[edge->target.index].read;
                future.exposed |= at_start[edge->target.index].exposed;
            }
            for (uint32_t i = block->first + block->count; i-- != block->first;) {
                after[i] = future;
                future = future_before(future, &mover->accesses[i]);
            }
            has_changed |= future.read != at_start[id.index].read || future.exposed != at_start[id.index].exposed;
            at_start[id.index] = future;
        }
    }
    return after;
}

// A statement may write before it has read everything, so what it reads conflicts too.
static void find_conflicts(Mover *mover) {
    const NirBody *body = mover->body;
    for (uint32_t i = 0, next_copy = 0; i < body->statements.count; i++)
        mover->accesses[i] = access_of(mover, i, &next_copy);
    const Past *pasts = find_pasts(mover);
    const Future *futures = find_futures(mover);
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++) {
        Past past = pasts[id.index];
        for (uint32_t i = nir_block(body, id)->first, end = i + nir_block(body, id)->count; i < end; i++) {
            const Access *access = &mover->accesses[i];
            const LocalSet read = (access->reads & ~access->copies) | (access->may_use_loans ? past.lent : 0);
            past = past_after(past, access);
            mover->occupied[i] = (past.filled & futures[i].read) | (past.lent & futures[i].exposed);
            if (access->writes)
                mover->conflicts[bits_lowest(access->writes)] |= mover->occupied[i] | read;
        }
    }
}

// Housing.

// The same part as `id` is of its local, but of the place `home`.
static PlaceId graft(NirBody *body, PlaceId id, PlaceId home) {
    const NirPlace place = *nir_place(body, id);
    return place.kind == PLACE_LOCAL
               ? home
               : nir_project(body, graft(body, place.base, home), place.kind, place.index, place.type);
}

static PlaceId housed(const Mover *mover, PlaceId id) {
    const LocalSet root = root_of(mover, id);
    return root ? graft(mover->body, id, mover->homes[bits_lowest(root)]) : id;
}

// The places have only fields and variants in them.
static bool overlap(const Mover *mover, PlaceId first, PlaceId second) {
    const NirPlace *a = place_at(mover, first), *b = place_at(mover, second);
    if (!SAME(a->root, b->root))
        return false;
    while (a->depth > b->depth)
        a = place_at(mover, a->base);
    while (b->depth > a->depth)
        b = place_at(mover, b->base);
    while (a != b && !SAME(a->base, b->base)) {
        a = place_at(mover, a->base);
        b = place_at(mover, b->base);
    }
    return a == b || a->kind != PLACE_FIELD;
}

// Only `host` has new guests.
static bool are_homes_sound(const Mover *mover, LocalId host) {
    for (uint32_t i = 0; i < mover->tracked.count; i++)
        for (uint32_t j = 0; j < mover->tracked.count && SAME(place_at(mover, mover->homes[i])->root, host); j++)
            if (i != j && (mover->conflicts[i] >> j & 1) && overlap(mover, mover->homes[i], mover->homes[j]))
                return false;
    FOR_EACH (const Copy, copy, mover->copies) {
        const PlaceId from = housed(mover, copy->from);
        if (!SAME(from, housed(mover, copy->to)) && overlap(mover, from, housed(mover, copy->written)))
            return false;
    }
    return true;
}

// The whole of the host takes up room for as long as its guest lives. A temporary that goes into a literal lives hardly
// longer than the literal does.
static bool is_worth_housing(const Mover *mover, const NirLocal *guest, const NirLocal *host, bool goes_in) {
    enum { MOST_TIMES_LARGER = 3 };
    Layout own, whole;
    type_layout(mover->program, guest->type, &own);
    type_layout(mover->program, host->type, &whole);
    return host->kind == LOCAL_PARAMETER || host->kind == LOCAL_RESULT || whole.size <= MOST_TIMES_LARGER * own.size ||
           (goes_in && guest->kind == LOCAL_TEMPORARY);
}

// False, with nothing changed, unless `guest` is a whole local that may go to `home`, with all that it houses itself.
static bool house(Mover *mover, PlaceId guest, PlaceId home, bool goes_in) {
    const LocalId id = place_at(mover, guest)->root;
    const NirLocal *local = nir_local(mover->body, id), *host = nir_local(mover->body, place_at(mover, home)->root);
    if (!SAME(guest, local->place) || local == host || local->kind == LOCAL_PARAMETER || local->kind == LOCAL_RESULT ||
        type_needs_drop(mover->program, local->type) > type_needs_drop(mover->program, host->type) ||
        !is_worth_housing(mover, local, host, goes_in))
        return false;
    PlaceId before[MAX_TRACKED];
    memcpy(before, mover->homes, sizeof before);
    for (uint32_t i = 0; i < mover->tracked.count; i++)
        if (SAME(place_at(mover, before[i])->root, id))
            mover->homes[i] = graft(mover->body, before[i], home);
    if (are_homes_sound(mover, place_at(mover, home)->root))
        return true;
    memcpy(mover->homes, before, sizeof before);
    return false;
}

// A temporary that holds little but a variable is named after it, for the reader of the C.
static void pass_name_on(const Mover *mover, PlaceId guest, PlaceId home) {
    const NirLocal *local = nir_local(mover->body, place_at(mover, guest)->root);
    NirLocal *host = &mover->body->locals.items[place_at(mover, home)->root.index];
    const NirPlace *place = place_at(mover, home);
    const bool is_all = place->depth == 0 || (place->depth == 2 && place_at(mover, place->base)->kind == PLACE_VARIANT);
    if (is_all && PRESENT(local->name) && host->kind == LOCAL_TEMPORARY)
        *host = (NirLocal){LOCAL_VARIABLE, host->type, local->name, local->span, host->place};
}

static void try_housing(Mover *mover, PlaceId guest, PlaceId home, bool goes_in) {
    guest = housed(mover, guest);
    home = housed(mover, home);
    if (house(mover, guest, home, goes_in))
        pass_name_on(mover, guest, home);
}

// First a value is made where it ends up, from the last copy back. Where that fails, it stays where it was made.
static void choose_homes(Mover *mover) {
    for (uint32_t i = mover->copies.count; i-- != 0;)
        try_housing(mover, mover->copies.items[i].from, mover->copies.items[i].to, true);
    FOR_EACH (const Copy, copy, mover->copies)
        try_housing(mover, copy->to, copy->from, false);
}

// Rewriting.

// A mark now stands for the whole of the host, so it stays only where nothing in that is occupied.
static bool rewrite_mark(const Mover *mover, NirStatement *mark, uint32_t index) {
    if (!root_of(mover, mark->source))
        return true;
    const LocalId root = place_at(mover, housed(mover, mark->source))->root;
    const NirLocal *host = nir_local(mover->body, root);
    if (!SAME(mark->source, host->place) && (host->kind == LOCAL_PARAMETER || host->kind == LOCAL_RESULT))
        return false;
    for (uint32_t i = 0; i < mover->tracked.count; i++)
        if ((mover->occupied[index] >> i & 1) && SAME(place_at(mover, mover->homes[i])->root, root))
            return false;
    mark->source = host->place;
    return true;
}

// False if nothing is left of it. Statements may share their operands, so those are written anew.
static bool rewrite_statement(const Mover *mover, NirStatement *statement, uint32_t index, const Copy **copy) {
    NirBody *body = mover->body;
    if (nir_marks_storage(statement->kind))
        return rewrite_mark(mover, statement, index);
    statement->destination = housed(mover, statement->destination);
    statement->source = housed(mover, statement->source);
    if (mover->accesses[index].reads == 0 || statement->operands.count == 0)
        return true;
    const uint32_t count = statement->operands.count;
    NirOperand *operands = arena_copy(mover->arena, nir_operand(body, statement, 0), count, sizeof *operands);
    for (uint32_t i = 0; i < count; i++)
        if (nir_operand_is_place(&operands[i]))
            operands[i].place = housed(mover, operands[i].place);
    for (; *copy != mover->copies.items + mover->copies.count && (*copy)->statement == index; ++*copy) {
        NirOperand *operand = &operands[(*copy)->position];
        if (SAME(operand->place, housed(mover, (*copy)->to)))
            *operand = (NirOperand){.kind = OPERAND_UNIT, .type = TY(VOID), .span = operand->span};
    }
    const bool is_idle =
        statement->kind == NIR_USE && operands[0].kind == OPERAND_UNIT && mover->accesses[index].copies;
    statement->operands = nir_add_operands(body, operands, count);
    return !is_idle;
}

static void rewrite(const Mover *mover) {
    NirBody *body = mover->body;
    const Copy *copy = mover->copies.items;
    uint32_t kept = 0;
    for (uint32_t id = NIR_ENTRY.index; id < body->blocks.count; id++) {
        const NirBlock old = body->blocks.items[id];
        const uint32_t first = kept;
        for (uint32_t i = old.first; i < old.first + old.count; i++) {
            NirStatement statement = body->statements.items[i];
            if (rewrite_statement(mover, &statement, i, &copy))
                body->statements.items[kept++] = statement;
        }
        body->blocks.items[id] = (NirBlock){first, kept - first};
    }
    body->statements.count = kept;
}

static bool has_guests(const Mover *mover) {
    for (uint32_t i = 0; i < mover->tracked.count; i++)
        if (!SAME(mover->homes[i], nir_local(mover->body, mover->tracked.items[i])->place))
            return true;
    return false;
}

void leave_moved_values_in_place(Optimiser *optimiser, InstanceId id, Arena *scratch) {
    Program *program = optimiser->program;
    Instance *instance = &optimiser->instances->list.items[id.index];
    const NirBody *old = instance->body;
    if (!old || !has_bulky_local(program, old) || instance_is_async(program, instance) || !has_copies(program, old))
        return;
    Mover mover = {
        .program = program,
        .arena = scratch,
        .body = nir_copy(old, scratch),
        .sets = ARENA_ARRAY(scratch, LocalSet, old->locals.count),
        .accesses = ARENA_ARRAY(scratch, Access, old->statements.count),
        .occupied = ARENA_ARRAY(scratch, LocalSet, old->statements.count),
    };
    find_copies(&mover);
    find_conflicts(&mover);
    choose_homes(&mover);
    if (!has_guests(&mover))
        return;
    rewrite(&mover);
    instance->body = nir_copy(mover.body, program->arena);
    instance->shares_storage = true;
}
