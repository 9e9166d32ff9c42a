// Dynamic dispatch (§37.4). The whole program is known and no `dyn` crosses to C, so a `dyn` needs no table of
// function pointers: its second word numbers the types that ever become it, and a call is a switch over direct calls.
// That leaves a kernel no indirect branch to harden, and shows every callee to the passes that follow.
#include "instances/collector.h"
#include "nir/writer.h"

Family *family_of(Families *families, TypeId dyn) {
    const TypeId key = type_unmarked(families->program, dyn);
    if (!map_get(&families->by_dyn, key.index)) {
        VEC_PUSH(families->arena, &families->list, ARENA_NEW(families->arena, Family));
        map_put(families->arena, &families->by_dyn, key.index, families->list.count);
    }
    return families->list.items[map_get(&families->by_dyn, key.index) - 1];
}

static uint32_t number_of(Families *families, TypeId member, TypeId dyn) {
    const uint64_t key = map_pair(member.index, type_unmarked(families->program, dyn).index);
    if (!map_get(&families->numbers, key)) {
        Family *family = family_of(families, dyn);
        VEC_PUSH(families->arena, &family->members, member);
        map_put(families->arena, &families->numbers, key, family->members.count);
    }
    return map_get(&families->numbers, key) - 1;
}

// Writing statements.

typedef struct {
    Program *program;
    NirWriter nir;
} Writer;

static NirOperand cast(const Writer *writer, CastKind kind, NirOperand operand, TypeId type) {
    return nir_write_temporary(&writer->nir, type, (NirStatement){.kind = NIR_CAST, .cast = kind}, &operand, 1);
}

static NirStatement call_of(const Writer *writer, FunctionId function, TypeId argument) {
    return (NirStatement){.kind = NIR_CALL, .callee = {function, type_list_intern(writer->program, &argument, 1)}};
}

static PlaceId referent_of(const Writer *writer, NirOperand pointer) {
    return nir_project(writer->nir.body, pointer.place, PLACE_DEREF, 0, type_target(writer->program, pointer.type));
}

// Lowering.

static void put_wide(const Writer *writer, PlaceId destination, NirOperand value) {
    nir_write(&writer->nir, (NirStatement){.kind = NIR_CAST, .destination = destination, .cast = CAST_DYN}, &value, 1);
}

static void widen(const Writer *writer, Families *families, const NirStatement *statement) {
    Program *program = writer->program;
    NirOperand thin = *nir_operand(writer->nir.body, statement, 0);
    const TypeId member = type_target(program, thin.type);
    const TypeId dyn = type_target(program, nir_place(writer->nir.body, statement->destination)->type);
    if (type_is_box(program, thin.type))
        thin = nir_write_temporary(
            &writer->nir, type_reference(program, member, true),
            (NirStatement){.kind = NIR_BORROW, .source = referent_of(writer, thin), .borrow = BORROW_MUTABLE}, NULL, 0);
    const NirOperand words[] = {
        cast(writer, CAST_TO_POINTER, thin, type_pointer(program, TY(VOID), true)),
        {.kind = OPERAND_INT, .type = TY(USIZE), .span = writer->nir.span, .integer = number_of(families, member, dyn)},
    };
    put_wide(writer, statement->destination,
             nir_write_temporary(&writer->nir, type_wide_view(program),
                                 call_of(writer, program->lang.makeSliceMut, TY(VOID)), words, 2));
}

static bool looks_behind_dyn(const Program *program, const NirBody *body, const NirStatement *statement) {
    if (statement->kind == NIR_BORROW)
        return type_is_dyn(program, nir_place(body, statement->source)->type);
    if (statement->kind == NIR_CALL_INDIRECT)
        return type_is_wide(program, nir_operand(body, statement, 0)->type);
    return nir_makes_dyn(statement) && !type_is_wide(program, nir_operand(body, statement, 0)->type);
}

static void lower_statement(Writer *writer, Families *families, NirStatement statement) {
    NirBody *body = writer->nir.body;
    writer->nir.span = statement.span;
    if (!looks_behind_dyn(writer->program, body, &statement)) {
        nir_append(body, writer->nir.block, &statement);
    } else if (statement.kind == NIR_BORROW) {
        put_wide(writer, statement.destination,
                 nir_copy_operand(&writer->nir, nir_place(body, statement.source)->base));
    } else if (statement.kind == NIR_CAST) {
        widen(writer, families, &statement);
    } else {
        const TypeId dyn = type_target(writer->program, nir_operand(body, &statement, 0)->type);
        statement.kind = NIR_CALL;
        statement.callee = call_of(writer, writer->program->lang.callClosure, dyn).callee;
        nir_append(body, writer->nir.block, &statement);
    }
}

void lower_dyn(Families *families, NirBody *body, Arena *scratch) {
    bool has_dyn = false;
    FOR_EACH (const NirStatement, statement, body->statements)
        has_dyn |= looks_behind_dyn(families->program, body, statement);
    if (!has_dyn)
        return;
    const NirStatement *old = arena_copy(scratch, body->statements.items, body->statements.count, sizeof *old);
    body->statements.count = 0;
    Writer writer = {.program = families->program, .nir = {.body = body}};
    for (writer.nir.block = NIR_ENTRY; writer.nir.block.index < body->blocks.count; writer.nir.block.index++) {
        const NirBlock block = *nir_block(body, writer.nir.block);
        nir_begin_block(body, writer.nir.block);
        for (uint32_t i = block.first; i < block.first + block.count; i++)
            lower_statement(&writer, families, old[i]);
    }
}

// Dispatchers.

Callee callee_for_member(Program *program, Callee dynamic, TypeId member) {
    if (SAME(dynamic.function, program->lang.callClosure))
        return owning_closure_code(program, member);
    const TypeList given = type_list(program, dynamic.arguments);
    const Bound rest = {.arguments = type_list_intern(program, given.items + 1, given.count - 1)};
    return (Callee){dynamic.function, arguments_with_self(program, member, rest)};
}

// The receiver is the first parameter.
static void begin_dispatcher(Program *program, NirBody *body, Callee dynamic, TypeId dyn, Arena *arena) {
    const Function *function = program_function(program, dynamic.function);
    const bool is_closure = SAME(dynamic.function, program->lang.callClosure);
    const Type *signature = is_closure ? type_get(program, type_get(program, dyn)->inner) : NULL;
    const TypeId result = function ? type_substitute(program, function->result, dynamic.arguments) : TY(VOID);
    nir_init(body, arena, (FunctionId){0}, signature ? signature->inner : result);
    if (!function || signature) {
        const TypeId receiver = type_reference(program, dyn, !signature || type_get(program, dyn)->is_mutable);
        nir_add_local(body, LOCAL_PARAMETER, receiver, intern_text(program->interner, "this"), (Span){0});
        const TypeList parameters = type_list(program, signature ? signature->arguments : (TypeListId){0});
        FOR_EACH (const TypeId, parameter, parameters)
            nir_add_local(body, LOCAL_PARAMETER, *parameter, (Symbol){0}, (Span){0});
        return;
    }
    FOR_EACH (const Parameter, parameter, function->parameters)
        nir_add_local(body, LOCAL_PARAMETER, type_substitute(program, parameter->type, dynamic.arguments),
                      parameter->name, (Span){0});
}

// A closure takes its captures last.
static void call_member(const Writer *writer, Callee dynamic, TypeId member, NirOperand view) {
    Program *program = writer->program;
    NirBody *body = writer->nir.body;
    const uint32_t count = body->parameter_count;
    const bool is_mutable = type_get(program, nir_local(body, nir_parameter(0))->type)->is_mutable;
    const NirOperand pointer = cast(writer, CAST_TO_POINTER, view, type_pointer(program, member, is_mutable));
    NirOperand *operands = ARENA_ARRAY(body->arena, NirOperand, count + 1);
    operands[0] = operands[count] = nir_write_temporary(
        &writer->nir, type_reference(program, member, is_mutable),
        call_of(writer, is_mutable ? program->lang.toBorrowMut : program->lang.toBorrow, member), &pointer, 1);
    for (uint32_t i = 1; i < count; i++) {
        operands[i] = nir_copy_operand(&writer->nir, nir_local(body, nir_parameter(i))->place);
        operands[i].kind = type_is_copy(program, operands[i].type) ? OPERAND_COPY : OPERAND_MOVE;
    }
    const NirLocal *result = nir_local(body, NIR_RESULT);
    const NirStatement call = {.kind = NIR_CALL,
                               .destination = SAME(result->type, TY(VOID)) ? (PlaceId){0} : result->place,
                               .callee = callee_for_member(program, dynamic, member)};
    nir_write(&writer->nir, call, operands + SAME(dynamic.function, program->lang.callClosure), count);
}

static void choose_member(Writer *writer, Callee dynamic, const Family *family) {
    NirBody *body = writer->nir.body;
    const uint32_t count = family->members.count;
    const NirOperand view =
        cast(writer, CAST_DYN, nir_copy_operand(&writer->nir, nir_local(body, nir_parameter(0))->place),
             type_wide_view(writer->program));
    NirEdge *edges = ARENA_ARRAY(body->arena, NirEdge, count);
    for (uint32_t i = 0; i < count; i++)
        edges[i] = (NirEdge){i, nir_add_block(body)};
    const NirRange choices = nir_add_edges(body, edges, count);
    if (count == 1) {
        nir_write(&writer->nir, (NirStatement){.kind = NIR_GOTO, .edges = choices}, NULL, 0);
    } else {
        const NirOperand number = nir_write_temporary(
            &writer->nir, TY(USIZE), (NirStatement){.kind = NIR_LENGTH, .source = referent_of(writer, view)}, NULL, 0);
        nir_write(&writer->nir, (NirStatement){.kind = NIR_SWITCH, .edges = choices}, &number, 1);
    }
    for (uint32_t i = 0; i < count; i++) {
        writer->nir.block = edges[i].target;
        nir_begin_block(body, writer->nir.block);
        if (PRESENT(dynamic.function) || type_needs_drop(writer->program, family->members.items[i]))
            call_member(writer, dynamic, family->members.items[i], view);
        nir_write(&writer->nir, (NirStatement){.kind = NIR_RETURN}, NULL, 0);
    }
}

NirBody *build_dispatcher(Families *families, Callee dynamic, Arena *scratch) {
    Program *program = families->program;
    const TypeId dyn = type_list(program, dynamic.arguments).items[0];
    const Family *family = family_of(families, dyn);
    NirBody *body = ARENA_NEW(scratch, NirBody);
    begin_dispatcher(program, body, dynamic, dyn, scratch);
    Writer writer = {.program = program, .nir = {.body = body, .block = nir_add_block(body)}};
    nir_begin_block(body, writer.nir.block);
    if (family->members.count == 0) // No value of the type is ever made.
        nir_write(&writer.nir, (NirStatement){.kind = NIR_UNREACHABLE}, NULL, 0);
    else
        choose_member(&writer, dynamic, family);
    nir_finish(body, scratch);
    return nir_copy(body, program->arena);
}
