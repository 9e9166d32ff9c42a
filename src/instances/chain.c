// The drop glue of a box whose contents can end in another box of the same type (§18.5). It is a loop, so a list of
// any length is destroyed in constant stack:
//
//     node = *this
//     loop: destroy all of node's contents but the tail; without a tail, release node and return
//           next = tail; release node; node = next
//
// In a tree on the system heap, where a program cannot see the order, the loop only lists the nodes, and they are
// released after it, the last first. That is the order in which recursion would free them, and in which a tree is
// usually allocated. Any other shuffles the heap's free list, so that the next tree's nodes lie far apart.
#include "instances/collector.h"

// The search for a tail is written out in full, so it is kept to this many types. Beyond them a tail recurses.
enum { MOST_TYPES_SEARCHED = 1024 };

typedef struct {
    Program *program;
    NirBody *body;
    TypeId box;
    PlaceId node, next;
    BlockId block, more, last;
    Map leads_to_box; // By type: 1 for no, 2 for yes.
    uint32_t searched, written;
} Chain;

// The number of fields up to and including the last that needs drop.
static uint32_t count_to_tail(Program *program, TypeList fields) {
    uint32_t count = fields.count;
    while (count != 0 && !type_needs_drop(program, fields.items[count - 1]))
        count--;
    return count;
}

static bool leads_to_box(Chain *chain, TypeId type) {
    Program *program = chain->program;
    if (SAME(type, chain->box))
        return true;
    if (map_get(&chain->leads_to_box, type.index))
        return map_get(&chain->leads_to_box, type.index) == 2;
    if (type_kind(program, type) != TYPE_ADT || chain->searched == MOST_TYPES_SEARCHED)
        return false;
    chain->searched++;
    bool leads = false;
    for (uint32_t variant = 0; variant < type_adt_of(program, type)->variants.count && !leads; variant++) {
        const TypeList fields = type_fields(program, type, variant);
        const uint32_t count = count_to_tail(program, fields);
        leads = count != 0 && leads_to_box(chain, fields.items[count - 1]);
    }
    map_put(chain->body->arena, &chain->leads_to_box, type.index, leads ? 2 : 1);
    return leads;
}

static void append(const Chain *chain, NirStatement statement) {
    nir_append(chain->body, chain->block, &statement);
}

static void begin(Chain *chain, BlockId block) {
    chain->block = block;
    nir_begin_block(chain->body, block);
}

static void go_to(const Chain *chain, BlockId target) {
    append(chain, (NirStatement){.kind = NIR_GOTO, .edges = nir_add_edges(chain->body, &(NirEdge){0, target}, 1)});
}

static void move_box(const Chain *chain, PlaceId to, PlaceId from) {
    const NirOperand box = {.kind = OPERAND_MOVE, .type = chain->box, .place = from};
    append(chain,
           (NirStatement){.kind = NIR_USE, .destination = to, .operands = nir_add_operands(chain->body, &box, 1)});
}

static void destroy_to_tail(Chain *chain, PlaceId value);

static void destroy_fields(Chain *chain, PlaceId owner, TypeList fields) {
    const uint32_t count = count_to_tail(chain->program, fields);
    for (uint32_t i = 0; i + 1 < count; i++)
        append(chain, (NirStatement){.kind = NIR_DROP,
                                     .source = nir_project(chain->body, owner, PLACE_FIELD, i, fields.items[i])});
    if (count == 0)
        go_to(chain, chain->last);
    else
        destroy_to_tail(chain, nir_project(chain->body, owner, PLACE_FIELD, count - 1, fields.items[count - 1]));
}

static void destroy_variants(Chain *chain, PlaceId value, TypeId type) {
    const NirEdgeList edges = switch_on_variants(chain->program, chain->body, chain->block, value);
    for (uint32_t i = 0; i + 1 < edges.count; i++) {
        const uint32_t variant = (uint32_t)edges.items[i].value;
        begin(chain, edges.items[i].target);
        destroy_fields(chain, nir_project(chain->body, value, PLACE_VARIANT, variant, type),
                       type_fields(chain->program, type, variant));
    }
    begin(chain, edges.items[edges.count - 1].target);
    go_to(chain, chain->last);
}

// Ends the current block.
static void destroy_to_tail(Chain *chain, PlaceId value) {
    Program *program = chain->program;
    const TypeId type = nir_place(chain->body, value)->type;
    if (SAME(type, chain->box)) {
        move_box(chain, chain->next, value);
        go_to(chain, chain->more);
    } else if (!leads_to_box(chain, type) || chain->written++ >= MOST_TYPES_SEARCHED) {
        append(chain, (NirStatement){.kind = NIR_DROP, .source = value});
        go_to(chain, chain->last);
    } else if (type_is_enum(program, type)) {
        destroy_variants(chain, value, type);
    } else {
        const Callee drop = {type_adt_of(program, type)->methods.drop, type_get(program, type)->arguments};
        if (PRESENT(drop.function))
            nir_call_on_place(program, chain->body, chain->block, drop, value, (Span){0});
        destroy_fields(chain, value, type_fields(program, type, 0));
    }
}

static PlaceId add_local(const Chain *chain, TypeId type, const char *name) {
    const Symbol symbol = intern_text(chain->program->interner, name);
    return nir_local(chain->body, nir_add_local(chain->body, LOCAL_TEMPORARY, type, symbol, (Span){0}))->place;
}

static Callee for_box(const Chain *chain, FunctionId function) {
    return (Callee){function, type_get(chain->program, chain->box)->arguments};
}

// Whether two fields of the contents lead to the box.
static bool is_tree(Chain *chain, TypeId contents) {
    Program *program = chain->program;
    if (type_kind(program, contents) != TYPE_ADT)
        return false;
    for (uint32_t variant = 0; variant < type_adt_of(program, contents)->variants.count; variant++) {
        const TypeList fields = type_fields(program, contents, variant);
        uint32_t branches = 0;
        for (uint32_t i = 0; i < fields.count; i++)
            branches += leads_to_box(chain, fields.items[i]);
        if (branches > 1)
            return true;
    }
    return false;
}

static PlaceId add_empty_list(const Chain *chain, TypeId contents) {
    const PlaceId list = add_local(chain, type_pointer(chain->program, contents, true), "retired");
    const NirOperand zero = {.kind = OPERAND_INT, .type = TY(USIZE)};
    append(chain, (NirStatement){.kind = NIR_CAST,
                                 .cast = CAST_INTEGER_TO_POINTER,
                                 .destination = list,
                                 .operands = nir_add_operands(chain->body, &zero, 1)});
    return list;
}

static void retire(const Chain *chain, PlaceId contents, PlaceId list) {
    const NirOperand arguments[] = {nir_lend(chain->program, chain->body, chain->block, contents, (Span){0}),
                                    nir_lend(chain->program, chain->body, chain->block, list, (Span){0})};
    append(chain, (NirStatement){.kind = NIR_CALL,
                                 .operands = nir_add_operands(chain->body, arguments, COUNT_OF(arguments)),
                                 .callee = for_box(chain, chain->program->lang.retireBox)});
}

bool destroy_chain(Program *program, NirBody *body, BlockId entry, PlaceId box) {
    Chain chain = {.program = program, .body = body, .box = nir_place(body, box)->type, .block = entry};
    if (!type_is_box(program, chain.box) || !leads_to_box(&chain, type_contents(program, chain.box)))
        return false;
    chain.node = add_local(&chain, chain.box, "node");
    chain.next = add_local(&chain, chain.box, "next");
    const TypeId type = type_contents(program, chain.box);
    const PlaceId contents = nir_project(body, chain.node, PLACE_CONTENTS, 0, type);
    const Callee release = for_box(&chain, program->lang.releaseBox);
    const bool retires = type_is_instance(program, type_allocator(program, chain.box), program->lang.systemHeap) &&
                         is_tree(&chain, type);
    const PlaceId retired = retires ? add_empty_list(&chain, type) : (PlaceId){0};
    const BlockId head = nir_add_block(body);
    chain.more = nir_add_block(body);
    chain.last = nir_add_block(body);
    move_box(&chain, chain.node, box);
    go_to(&chain, head);
    begin(&chain, head);
    destroy_to_tail(&chain, contents);
    begin(&chain, chain.more);
    if (retires)
        retire(&chain, contents, retired);
    else
        nir_call_on_place(program, body, chain.block, release, contents, (Span){0});
    move_box(&chain, chain.node, chain.next);
    go_to(&chain, head);
    begin(&chain, chain.last);
    nir_call_on_place(program, body, chain.block, release, contents, (Span){0});
    if (retires)
        nir_call_on_place(program, body, chain.block, for_box(&chain, program->lang.releaseRetired), retired,
                          (Span){0});
    append(&chain, (NirStatement){.kind = NIR_RETURN});
    return true;
}
