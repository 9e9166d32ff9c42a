// Drop glue (§14.5): a struct's drop block and then its fields in order, the payloads of the variant an enum holds, or
// an array's elements from the first.
#include "instances/collector.h"
#include "nir/writer.h"

typedef struct {
    Program *program;
    NirBody *body;
    PlaceId value;
    TypeId type;
} Glue;

static void drop_fields(const Glue *glue, BlockId block, PlaceId owner, uint32_t variant) {
    const TypeList fields = type_fields(glue->program, glue->type, variant);
    for (uint32_t i = 0; i < fields.count; i++)
        if (type_needs_drop(glue->program, fields.items[i]))
            nir_append(glue->body, block,
                       &(NirStatement){.kind = NIR_DROP,
                                       .source = nir_project(glue->body, owner, PLACE_FIELD, i, fields.items[i])});
}

static void destroy_struct(const Glue *glue, BlockId block) {
    const FunctionId drop = type_adt_of(glue->program, glue->type)->methods.drop;
    if (PRESENT(drop)) {
        const NirLocal *parameter = nir_local(glue->body, nir_parameter(0));
        const NirOperand receiver = {.kind = OPERAND_COPY, .type = parameter->type, .place = parameter->place};
        nir_append(glue->body, block,
                   &(NirStatement){.kind = NIR_CALL,
                                   .operands = nir_add_operands(glue->body, &receiver, 1),
                                   .callee = {drop, type_get(glue->program, glue->type)->arguments}});
    }
    drop_fields(glue, block, glue->value, 0);
    nir_append(glue->body, block, &(NirStatement){.kind = NIR_RETURN});
}

static bool variant_needs_drop(Program *program, TypeId type, uint32_t variant) {
    const TypeList payloads = type_fields(program, type, variant);
    FOR_EACH (const TypeId, payload, payloads)
        if (type_needs_drop(program, *payload))
            return true;
    return false;
}

NirEdgeList switch_on_variants(Program *program, NirBody *body, BlockId block, PlaceId value) {
    const TypeId type = nir_place(body, value)->type;
    const uint32_t variant_count = type_adt_of(program, type)->variants.count;
    NirEdge *edges = ARENA_ARRAY(body->arena, NirEdge, variant_count + 1);
    uint32_t count = 0;
    for (uint32_t variant = 0; variant < variant_count; variant++)
        if (variant_needs_drop(program, type, variant))
            edges[count++] = (NirEdge){variant, nir_add_block(body)};
    edges[count++].target = nir_add_block(body);

    const TypeId tag_type = type_tag(program, type);
    const LocalId tag = nir_add_local(body, LOCAL_TEMPORARY, tag_type, (Symbol){0}, (Span){0});
    const NirOperand tested = {.kind = OPERAND_COPY, .type = tag_type, .place = nir_local(body, tag)->place};
    nir_append(body, block, &(NirStatement){.kind = NIR_TAG, .destination = tested.place, .source = value});
    nir_append(body, block,
               &(NirStatement){.kind = NIR_SWITCH,
                               .operands = nir_add_operands(body, &tested, 1),
                               .edges = nir_add_edges(body, edges, count)});
    return (NirEdgeList){edges, count};
}

static void destroy_enum(const Glue *glue, BlockId block) {
    NirBody *body = glue->body;
    const NirEdgeList edges = switch_on_variants(glue->program, body, block, glue->value);
    const NirEdge *end = &edges.items[edges.count - 1];
    for (const NirEdge *edge = edges.items; edge != end; edge++) {
        const uint32_t variant = (uint32_t)edge->value;
        nir_begin_block(body, edge->target);
        drop_fields(glue, edge->target, nir_project(body, glue->value, PLACE_VARIANT, variant, glue->type), variant);
        nir_append(body, edge->target, &(NirStatement){.kind = NIR_GOTO, .edges = nir_add_edges(body, end, 1)});
    }
    nir_begin_block(body, end->target);
    nir_append(body, end->target, &(NirStatement){.kind = NIR_RETURN});
}

static void go_to(const NirWriter *writer, BlockId target) {
    nir_write(writer, (NirStatement){.kind = NIR_GOTO, .edges = nir_add_edges(writer->body, &(NirEdge){0, target}, 1)},
              NULL, 0);
}

static void destroy_array(const Glue *glue, BlockId entry) {
    NirBody *body = glue->body;
    const Type *array = type_get(glue->program, glue->type);
    const BlockId head = nir_add_block(body), pass = nir_add_block(body), end = nir_add_block(body);
    const LocalId counter =
        nir_add_local(body, LOCAL_TEMPORARY, TY(USIZE), intern_text(glue->program->interner, "at"), (Span){0});
    NirWriter writer = {.body = body, .block = entry};
    const NirOperand at = nir_copy_operand(&writer, nir_local(body, counter)->place);
    nir_write(&writer, (NirStatement){.kind = NIR_USE, .destination = at.place},
              (NirOperand[]){nir_integer_operand(&writer, TY(USIZE), 0)}, 1);
    go_to(&writer, head);

    nir_begin_block(body, writer.block = head);
    const NirOperand more =
        nir_write_binary(&writer, OP_LT, at, nir_integer_operand(&writer, TY(USIZE), array->length));
    nir_write(&writer,
              (NirStatement){.kind = NIR_BRANCH, .edges = nir_add_edges(body, (NirEdge[]){{0, pass}, {0, end}}, 2)},
              &more, 1);

    nir_begin_block(body, writer.block = pass);
    const PlaceId element = nir_project(body, glue->value, PLACE_INDEX, counter.index, array->inner);
    nir_write(&writer, (NirStatement){.kind = NIR_DROP, .source = element}, NULL, 0);
    nir_write(&writer, (NirStatement){.kind = NIR_BINARY, .op = OP_ADD, .cannot_fail = true, .destination = at.place},
              (NirOperand[]){at, nir_integer_operand(&writer, TY(USIZE), 1)}, 2);
    go_to(&writer, head);

    nir_begin_block(body, end);
    nir_append(body, end, &(NirStatement){.kind = NIR_RETURN});
}

NirBody *build_drop_glue(Program *program, TypeId type, Arena *scratch) {
    NirBody *body = ARENA_NEW(scratch, NirBody);
    nir_init(body, scratch, (FunctionId){0}, TY(VOID));
    const LocalId parameter = nir_add_local(body, LOCAL_PARAMETER, type_reference(program, type, true),
                                            intern_text(program->interner, "this"), (Span){0});
    const Glue glue = {program, body, nir_project(body, nir_local(body, parameter)->place, PLACE_DEREF, 0, type), type};
    const BlockId entry = nir_add_block(body);
    nir_begin_block(body, entry);
    if (type_kind(program, type) == TYPE_ARRAY)
        destroy_array(&glue, entry);
    else if (type_is_enum(program, type))
        destroy_enum(&glue, entry);
    else if (!destroy_chain(program, body, entry, glue.value))
        destroy_struct(&glue, entry);
    nir_finish(body, scratch);
    return nir_copy(body, program->arena);
}
