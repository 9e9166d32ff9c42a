// Building the large parts of a literal where they will stay. A C compiler does not always see that
// `t = [0; 1200]; s = S { bytes: t }` needs no `t`, and a kernel's frames have no room for both.
//
// The destination of an AGGREGATE holds nothing until then and cannot be reached (nir.h), so whatever makes a temporary
// for one of its operands may write to that part of it instead. The operand is then a unit: nothing is left to copy.
#include "instances/collector.h"
#include "types/padding.h"

enum { LARGE_PART_BYTES = 128 };

typedef struct {
    uint32_t mentions; // Apart from STORAGE_LIVE and STORAGE_DEAD.
    NirStatement *maker;
} Temporary;

typedef struct {
    Program *program;
    NirBody *body;
    Temporary *temporaries; // By LocalId.
    bool *is_idle;          // By statement: it has nothing left to do.
} Nesting;

static bool is_large(Program *program, TypeId type) {
    const TypeKind kind = type_kind(program, type);
    Layout layout;
    return (kind == TYPE_ADT || kind == TYPE_ARRAY) && type_layout(program, type, &layout) &&
           layout.size >= LARGE_PART_BYTES;
}

static bool has_large_temporary(Program *program, const NirBody *body) {
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++)
        if (nir_local(body, id)->kind == LOCAL_TEMPORARY && is_large(program, nir_local(body, id)->type))
            return true;
    return false;
}

static Temporary *root_of(const Nesting *nesting, PlaceId place) {
    return &nesting->temporaries[nir_place(nesting->body, place)->root.index];
}

static void count_mentions(const Nesting *nesting) {
    FOR_EACH (NirStatement, statement, nesting->body->statements) {
        if (nir_marks_storage(statement->kind))
            continue;
        root_of(nesting, statement->source)->mentions++;
        root_of(nesting, statement->destination)->mentions++;
        root_of(nesting, statement->destination)->maker = statement;
        for (uint32_t i = 0; i < statement->operands.count; i++)
            if (nir_operand_is_place(nir_operand(nesting->body, statement, i)))
                root_of(nesting, nir_operand(nesting->body, statement, i)->place)->mentions++;
    }
}

// The statement that makes the operand, if that is a large temporary with no other use.
static NirStatement *sole_maker(const Nesting *nesting, const NirOperand *operand) {
    if (!nir_operand_is_place(operand) || !is_large(nesting->program, operand->type))
        return NULL;
    const NirLocal *local = nir_local(nesting->body, nir_place(nesting->body, operand->place)->root);
    const Temporary *temporary = root_of(nesting, operand->place);
    const bool is_sole = local->kind == LOCAL_TEMPORARY && SAME(local->place, operand->place) &&
                         temporary->mentions == 2 && SAME(temporary->maker->destination, operand->place);
    return is_sole ? temporary->maker : NULL;
}

static void nest_parts(const Nesting *nesting, const NirStatement *aggregate) {
    uint32_t nested = 0;
    for (uint32_t i = 0; i < aggregate->operands.count; i++) {
        NirOperand *operand = &nesting->body->operands.items[aggregate->operands.first + i];
        NirStatement *maker = sole_maker(nesting, operand);
        if (!maker)
            continue;
        maker->destination = nir_aggregate_part(nesting->program, nesting->body, aggregate, i, operand->type);
        *operand = (NirOperand){.kind = OPERAND_UNIT, .type = TY(VOID), .span = operand->span};
        nested++;
    }
    // A tag is still to be written, and so may padding be.
    const TypeId type = nir_place(nesting->body, aggregate->destination)->type;
    if (nested != 0 && nested == aggregate->operands.count && !type_is_enum(nesting->program, type) &&
        !type_has_gaps(nesting->program, type))
        nesting->is_idle[aggregate - nesting->body->statements.items] = true;
}

// `t = [0; N]; p = t` fills `p` itself. A constant cannot be a part of what it overwrites.
static void nest_assignment(const Nesting *nesting, NirStatement *use) {
    const NirOperand *operand = nir_operand(nesting->body, use, 0);
    NirStatement *maker = sole_maker(nesting, operand);
    if (!maker || maker->kind != NIR_REPEAT || nir_operand(nesting->body, maker, 0)->kind != OPERAND_INT)
        return;
    const PlaceId target = use->destination;
    *use = *maker;
    use->destination = target;
    nesting->is_idle[maker - nesting->body->statements.items] = true;
}

static void remove_idle_statements(const Nesting *nesting) {
    NirBody *body = nesting->body;
    uint32_t kept = 0;
    for (uint32_t id = NIR_ENTRY.index; id < body->blocks.count; id++) {
        const NirBlock old = body->blocks.items[id];
        const uint32_t first = kept;
        for (uint32_t i = old.first; i < old.first + old.count; i++)
            if (!nesting->is_idle[i])
                body->statements.items[kept++] = body->statements.items[i];
        body->blocks.items[id] = (NirBlock){first, kept - first};
    }
    body->statements.count = kept;
}

// From the last statement to the first, so that a literal knows its place before its own parts are given theirs.
void nest_literals(Program *program, NirBody *body, Arena *scratch) {
    if (!has_large_temporary(program, body))
        return;
    const Nesting nesting = {program, body, ARENA_ARRAY(scratch, Temporary, body->locals.count),
                             ARENA_ARRAY(scratch, bool, body->statements.count)};
    count_mentions(&nesting);
    for (uint32_t i = body->statements.count; i-- != 0;) {
        NirStatement *statement = &body->statements.items[i];
        if (statement->kind == NIR_AGGREGATE)
            nest_parts(&nesting, statement);
        else if (statement->kind == NIR_USE)
            nest_assignment(&nesting, statement);
    }
    remove_idle_statements(&nesting);
}
