// Describes, for a diagnostic, the claim that the prover could not prove. A temporary is shown as the expression that
// computed it.
#include "optimise/passes.h"

enum { MAX_DEPTH = 3, STATEMENTS_SEARCHED = 64 };

typedef struct {
    const Optimiser *optimiser;
    const NirBody *body;
    Buffer *out;
} Describer;

const NirStatement *obstacle_statement(const Optimiser *optimiser, const Obstacle *obstacle) {
    return &instances_get(optimiser->instances, obstacle->instance)->body->statements.items[obstacle->statement];
}

const char *describe_instance(const Optimiser *optimiser, InstanceId id, Arena *arena) {
    Buffer name = {.arena = arena};
    instance_write_name(&name, optimiser->program, instances_get(optimiser->instances, id));
    return buffer_string(&name);
}

bool is_written_by_user(const Program *program, Span span) {
    return span.start != 0 && !source_package_at(program->sources, span.start)->reports_at_caller;
}

static const NirStatement *maker_of(const NirBody *body, const NirStatement *user, PlaceId temporary) {
    for (uint32_t searched = 0; user != body->statements.items && searched < STATEMENTS_SEARCHED; searched++)
        if (SAME((--user)->destination, temporary))
            return user;
    return NULL;
}

static bool write_named(const Describer *describer, PlaceId place) {
    const char *name = nir_place_name(describer->optimiser->program, describer->body, place, describer->out->arena);
    if (name)
        buffer_text(describer->out, name);
    return name != NULL;
}

static void write_operand(const Describer *describer, const NirStatement *user, uint32_t position, uint32_t depth);

static void write_operation(const Describer *describer, const NirStatement *statement, uint32_t depth) {
    if (statement->kind == NIR_BINARY)
        write_operand(describer, statement, 0, depth + 1);
    buffer_format(describer->out, statement->kind == NIR_BINARY ? " %s " : "%s", operator_text(statement->op));
    write_operand(describer, statement, statement->kind == NIR_BINARY, depth + 1);
}

static void write_operand(const Describer *describer, const NirStatement *user, uint32_t position, uint32_t depth) {
    Buffer *out = describer->out;
    const NirOperand *operand = nir_operand(describer->body, user, position);
    if (operand->kind == OPERAND_INT) {
        hir_write_integer(out, describer->optimiser->program, operand->type, operand->integer);
        return;
    }
    if (nir_operand_is_place(operand) && write_named(describer, operand->place))
        return;
    const NirStatement *maker =
        nir_operand_is_place(operand) && depth < MAX_DEPTH ? maker_of(describer->body, user, operand->place) : NULL;
    const NirKind kind = maker ? maker->kind : NIR_UNREACHABLE;
    if (kind == NIR_USE || kind == NIR_CAST) {
        write_operand(describer, maker, 0, depth);
    } else if (kind == NIR_UNARY || kind == NIR_BINARY) {
        buffer_text(out, depth != 0 ? "(" : "");
        write_operation(describer, maker, depth);
        buffer_text(out, depth != 0 ? ")" : "");
    } else if (kind == NIR_LENGTH) {
        buffer_text(out, write_named(describer, maker->source) ? ".length" : "the length");
    } else if (kind == NIR_CALL &&
               PRESENT(instances_get(describer->optimiser->instances, maker->instance)->callee.function)) {
        const Program *program = describer->optimiser->program;
        const FunctionId callee = instances_get(describer->optimiser->instances, maker->instance)->callee.function;
        buffer_format(out, "%s(…)", program_text(program, program_function(program, callee)->declaration.name));
    } else {
        buffer_text(out, "…");
    }
}

static void write_relation(const Describer *describer, const NirStatement *check, const char *relation) {
    for (uint32_t i = 0; i < check->operands.count; i++) {
        buffer_text(describer->out, i == 0 ? "'" : relation);
        write_operand(describer, check, i, 0);
    }
    buffer_text(describer->out, "' is not known");
}

static void write_about_operand(const Describer *describer, const NirStatement *statement, const char *doubt) {
    buffer_char(describer->out, '\'');
    write_operand(describer, statement, 1, 0);
    buffer_format(describer->out, "' %s", doubt);
}

static void write_missing_fact(const Describer *describer, const NirStatement *statement, PanicKind kind) {
    const Program *program = describer->optimiser->program;
    const TypeId type = statement->operands.count ? nir_operand(describer->body, statement, 0)->type : NO_TYPE;
    if (kind == PANIC_INDEX || kind == PANIC_SLICE || kind == PANIC_LENGTH) {
        write_relation(describer, statement, kind == PANIC_INDEX ? " < " : kind == PANIC_SLICE ? " <= " : " == ");
    } else if (kind == PANIC_STR_BOUNDARY) {
        write_about_operand(describer, statement, "may be inside a character");
    } else if (kind == PANIC_DIVIDE_BY_ZERO) {
        write_about_operand(describer, statement, type_is_signed(program, type) ? "may be 0 or -1" : "may be 0");
    } else if (kind == PANIC_SHIFT) {
        write_about_operand(describer, statement, "is not known to be from 0 to ");
        buffer_decimal(describer->out, type_get(program, type)->bits - 1U);
    } else {
        buffer_char(describer->out, '\'');
        write_operation(describer, statement, 0);
        buffer_format(describer->out, "' may not fit in '%s'", type_name(program, type));
    }
}

const char *describe_obstacle(const Optimiser *optimiser, const Obstacle *obstacle, Arena *arena) {
    const NirStatement *statement = obstacle_statement(optimiser, obstacle);
    if (obstacle->is_unexamined)
        return "the function is too large for a proof";
    if (obstacle->kind == 0)
        return statement->kind == NIR_CALL_INDIRECT
                   ? "it is not known which function this calls"
                   : "the call is recursive, and the callee does not promise '@noPanic'";
    Buffer out = {.arena = arena};
    buffer_format(&out, "%s: ", panic_reason(obstacle->kind));
    if (obstacle->kind == PANIC_FFI_ENUM)
        buffer_text(&out, "C may return any number");
    else if (!class_of_check(statement))
        buffer_text(&out, "it is not known that this cannot happen");
    else
        write_missing_fact(&(Describer){optimiser, instances_get(optimiser->instances, obstacle->instance)->body, &out},
                           statement, obstacle->kind);
    return buffer_string(&out);
}
