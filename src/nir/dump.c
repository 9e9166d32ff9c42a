// NIR as text: `--dump-nir`, and the names of places in diagnostics.
#include "nir/nir.h"

typedef struct {
    Buffer *out;
    const Program *program;
    const NirBody *body;
    bool is_source_like; // No dereferences and no numbers, as a user would write it.
    NirCalleeName *callee_name;
    const void *context;
} Dump;

static void write_local(const Dump *dump, LocalId id) {
    const char *name = program_text(dump->program, nir_local(dump->body, id)->name);
    if (!dump->is_source_like)
        buffer_format(dump->out, "%s_%u", name, id.index);
    else
        buffer_text(dump->out, *name ? name : "…");
}

static const Variant *variant_of(const Dump *dump, const NirPlace *place) {
    return &type_adt_of(dump->program, place->type)->variants.items[place->kind == PLACE_VARIANT ? place->index : 0];
}

// A step that the compiler takes into a collection: a field, or one of a stable vector's chunks.
static bool is_unwritten(const Dump *dump, const NirPlace *place) {
    return place->kind == PLACE_FIELD ? type_has_hidden_parts(dump->program, nir_place(dump->body, place->base)->type)
                                      : place->kind == PLACE_INDEX &&
                                            type_is_instance(dump->program, place->type, dump->program->lang.elements);
}

static void write_place(const Dump *dump, PlaceId id) {
    const NirPlace *place = nir_place(dump->body, id);
    Buffer *out = dump->out;
    const bool is_capture = dump->is_source_like && place->kind == PLACE_FIELD &&
                            type_is_owning_closure(dump->program, nir_place(dump->body, place->base)->type);
    if (place->kind != PLACE_LOCAL && !is_capture)
        write_place(dump, place->base);
    if (dump->is_source_like && is_unwritten(dump, place))
        return;
    switch (place->kind) {
    case PLACE_LOCAL:
        write_local(dump, place->root);
        break;
    case PLACE_FIELD: {
        const Symbol name = variant_of(dump, nir_place(dump->body, place->base))->fields.items[place->index].name;
        if (PRESENT(name))
            buffer_format(out, "%s%s", is_capture ? "" : ".", program_text(dump->program, name));
        else
            buffer_format(out, ".%u", place->index);
        break;
    }
    case PLACE_VARIANT:
        buffer_format(out, ".%s", program_text(dump->program, variant_of(dump, place)->name));
        break;
    case PLACE_DEREF:
        buffer_text(out, dump->is_source_like ? "" : ".*");
        break;
    case PLACE_CONTENTS:
        buffer_text(out, dump->is_source_like ? "" : ".contents");
        break;
    case PLACE_INDEX:
        buffer_char(out, '[');
        write_local(dump, (LocalId){place->index});
        buffer_char(out, ']');
        break;
    case PLACE_CONSTANT_INDEX:
        buffer_format(out, "[%u]", place->index);
        break;
    }
}

const char *nir_place_name(const Program *program, const NirBody *body, PlaceId place, Arena *arena) {
    if (!PRESENT(nir_local(body, nir_place(body, place)->root)->name))
        return NULL;
    Buffer name = {.arena = arena};
    write_place(&(Dump){.out = &name, .program = program, .body = body, .is_source_like = true}, place);
    return buffer_string(&name);
}

static void write_operand(const Dump *dump, const NirOperand *operand) {
    switch (operand->kind) {
    case OPERAND_COPY:
    case OPERAND_MOVE:
        buffer_text(dump->out, operand->kind == OPERAND_MOVE ? "move " : "");
        write_place(dump, operand->place);
        break;
    case OPERAND_INT:
        hir_write_integer(dump->out, dump->program, operand->type, operand->integer);
        break;
    case OPERAND_TEXT:
        hir_write_text(dump->out, dump->program, operand->text);
        break;
    case OPERAND_UNIT:
        buffer_text(dump->out, "unit");
        break;
    }
}

static void write_callee(const Dump *dump, const NirStatement *call) {
    if (dump->callee_name) {
        buffer_text(dump->out, dump->callee_name(dump->context, call->instance));
        return;
    }
    nir_write_callee(dump->out, dump->program, call->callee);
}

void nir_write_callee(Buffer *out, const Program *program, Callee callee) {
    buffer_text(out, program_function_name(program, callee.function));
    const TypeList arguments = type_list(program, callee.arguments);
    for (uint32_t i = 0; i < arguments.count; i++) {
        buffer_text(out, i == 0 ? "<" : ", ");
        type_print(out, program, arguments.items[i]);
    }
    buffer_text(out, arguments.count ? ">" : "");
}

static const char *const KIND_NAMES[] = {
#define X(name, text, role, properties) (text),
    NIR_KINDS(X)
#undef X
};

static void write_detail(const Dump *dump, const NirStatement *statement) {
    static const char *const BORROWS[] = {
        [BORROW_SHARED] = "shared", [BORROW_MUTABLE] = "mut", [BORROW_GUARD] = "guard", [BORROW_RESERVED] = "reserved"};
    static const char *const CHECKS[] = {
        [CHECK_INDEX] = "index", [CHECK_RANGE] = "range", [CHECK_LENGTHS] = "lengths", [CHECK_BOUNDARY] = "boundary"};
    const Program *program = dump->program;
    Buffer *out = dump->out;
    const NirKind kind = statement->kind;
    if (nir_kind_has(kind, NIR_HAS_OP)) {
        buffer_format(out, " %s%s", operator_text(statement->op), statement->cannot_fail ? " unchecked" : "");
    } else if (nir_lends(kind)) {
        buffer_format(out, " %s", BORROWS[statement->borrow]);
    } else if (kind == NIR_AGGREGATE) {
        buffer_format(out, " #%u", statement->variant);
    } else if (kind == NIR_CONSTANT_ADDRESS) {
        buffer_format(out, " %s",
                      program_text(program, program_constant(program, statement->constant)->declaration.name));
    } else if (kind == NIR_STATIC_ADDRESS) {
        buffer_format(out, " %s",
                      program_text(program, program_static(program, statement->static_id)->declaration.name));
    } else if (kind == NIR_CHECK) {
        buffer_format(out, " %s%s", CHECKS[statement->check], statement->cannot_fail ? " unchecked" : "");
    } else if (kind == NIR_PANIC) {
        buffer_format(out, " %s%s", panic_kind_name(statement->panic), statement->cannot_fail ? " unchecked" : "");
    } else if (nir_names_function(kind)) {
        buffer_char(out, ' ');
        write_callee(dump, statement);
    }
}

static void write_statement(const Dump *dump, const NirStatement *statement) {
    Buffer *out = dump->out;
    buffer_text(out, "    ");
    if (PRESENT(statement->destination)) {
        write_place(dump, statement->destination);
        buffer_text(out, " = ");
    }
    buffer_text(out, KIND_NAMES[statement->kind]);
    write_detail(dump, statement);
    if (PRESENT(statement->source)) {
        buffer_char(out, ' ');
        write_place(dump, statement->source);
    }
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        buffer_text(out, i == 0 ? " (" : ", ");
        write_operand(dump, nir_operand(dump->body, statement, i));
    }
    buffer_text(out, statement->operands.count ? ")" : "");
}

static void write_block(const Dump *dump, BlockId id) {
    const NirBody *body = dump->body;
    const NirBlock *block = nir_block(body, id);
    buffer_format(dump->out, "  b%u:", id.index);
    for (uint32_t i = 0; i < block->count; i++) {
        buffer_char(dump->out, '\n');
        write_statement(dump, &body->statements.items[block->first + i]);
    }
    const NirStatement *terminator = nir_terminator(body, id);
    const NirEdgeList edges = nir_successors(body, id);
    for (uint32_t i = 0; i < edges.count; i++) {
        buffer_char(dump->out, ' ');
        if (terminator->kind == NIR_SWITCH && i + 1 < edges.count) {
            hir_write_integer(dump->out, dump->program, nir_operand(body, terminator, 0)->type, edges.items[i].value);
            buffer_char(dump->out, ':');
        }
        buffer_format(dump->out, "b%u", edges.items[i].target.index);
    }
    buffer_char(dump->out, '\n');
}

void nir_dump(Buffer *out, const Program *program, const NirBody *body, const char *title, NirCalleeName *callee_name,
              const void *context) {
    static const char *const ROLES[] = {[LOCAL_RESULT] = "result",
                                        [LOCAL_PARAMETER] = "parameter",
                                        [LOCAL_VARIABLE] = "variable",
                                        [LOCAL_USING] = "using",
                                        [LOCAL_TEMPORARY] = "temporary"};
    const Dump dump = {out, program, body, false, callee_name, context};
    buffer_format(out, "fn %s\n", title);
    for (LocalId id = NIR_RESULT; id.index < body->locals.count; id.index++) {
        buffer_format(out, "  %s ", ROLES[nir_local(body, id)->kind]);
        write_local(&dump, id);
        buffer_text(out, ": ");
        type_print(out, program, nir_local(body, id)->type);
        buffer_char(out, '\n');
    }
    for (BlockId id = NIR_ENTRY; id.index < body->blocks.count; id.index++)
        write_block(&dump, id);
}
