// Describes, for a diagnostic, the claim that the prover could not prove. A temporary is shown as the expression that
// computed it. The library's variables mean nothing to a user, so a claim there is put in terms of the arguments of the
// program's call, or else left out.
#include "optimise/passes.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 3, STATEMENTS_SEARCHED = 256, MAX_QUOTED = 60 };

typedef struct Describer {
    const Optimiser *optimiser;
    const NirBody *body;
    Buffer *out;
    bool is_library;
    bool *is_obscure; // Set if the text needs something of the library's own.

    // In the library, if the call is known.
    const struct Describer *caller;
    const NirStatement *call;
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

// The one statement that gives a local its value. Null if it has several, as the result of an `if` does.
static const NirStatement *maker_of(const NirBody *body, const NirStatement *user, PlaceId local) {
    const NirStatement *maker = NULL;
    for (uint32_t searched = 0; user != body->statements.items && searched < STATEMENTS_SEARCHED; searched++) {
        if (!SAME((--user)->destination, local))
            continue;
        if (maker)
            return NULL;
        maker = user;
    }
    return maker;
}

// Whether the local has only the value that it starts with, or that one statement gives it.
static bool is_steady(const NirBody *body, LocalId local) {
    uint32_t writes = nir_local(body, local)->kind == LOCAL_PARAMETER;
    FOR_EACH (const NirStatement, statement, body->statements) {
        const NirPlace *destination = nir_place(body, statement->destination),
                       *source = nir_place(body, statement->source);
        writes += PRESENT(statement->destination) && !destination->is_indirect && SAME(destination->root, local);
        writes += nir_lends(statement->kind) && statement->borrow == BORROW_MUTABLE && !source->is_indirect &&
                  SAME(source->root, local);
    }
    return writes == 1;
}

// The source, if it is short.
static void write_quotation(const Describer *describer, Span span, bool is_call) {
    const uint32_t length = span.end - span.start;
    const bool is_quotable = !describer->is_library && span.start != 0 && !source_is_synthesised(span.start) &&
                             length != 0 && length <= MAX_QUOTED;
    const char *text = is_quotable ? source_text_at(describer->optimiser->program->sources, span.start) : NULL;
    *describer->is_obscure |= describer->is_library;
    if (!text || memchr(text, '\n', length)) {
        buffer_text(describer->out, "…");
        return;
    }
    const bool is_grouped = !is_call && memchr(text, ' ', length) && text[length - 1] != ']';
    buffer_format(describer->out, is_grouped ? "(%.*s)" : "%.*s", (int)length, text);
}

static void write_operand(const Describer *describer, const NirStatement *user, uint32_t position, uint32_t depth);

static void write_operation(const Describer *describer, const NirStatement *statement, uint32_t depth) {
    if (statement->kind == NIR_BINARY)
        write_operand(describer, statement, 0, depth + 1);
    buffer_format(describer->out, statement->kind == NIR_BINARY ? " %s " : "%s", operator_text(statement->op));
    write_operand(describer, statement, statement->kind == NIR_BINARY, depth + 1);
}

static void write_place(const Describer *describer, const NirStatement *user, PlaceId id, Span span, uint32_t depth);

static void write_result(const Describer *describer, const NirStatement *maker, Span span, uint32_t depth) {
    const Program *program = describer->optimiser->program;
    const NirKind kind = maker ? maker->kind : NIR_UNREACHABLE;
    const Function *callee =
        kind == NIR_CALL && !describer->is_library
            ? program_function(program,
                               instances_get(describer->optimiser->instances, maker->instance)->callee.function)
            : NULL;
    if (kind == NIR_USE || kind == NIR_CAST) {
        write_operand(describer, maker, 0, depth);
    } else if (kind == NIR_UNARY || kind == NIR_BINARY) {
        buffer_text(describer->out, depth != 0 ? "(" : "");
        write_operation(describer, maker, depth);
        buffer_text(describer->out, depth != 0 ? ")" : "");
    } else if (kind == NIR_BORROW) {
        write_place(describer, maker, maker->source, span, depth);
    } else if (kind == NIR_LENGTH) {
        write_place(describer, maker, maker->source,
                    nir_local(describer->body, nir_place(describer->body, maker->source)->root)->span, 1);
        buffer_text(describer->out, ".length");
    } else if (callee && span.end - span.start > MAX_QUOTED) {
        buffer_format(describer->out, "%s(…)", program_text(program, callee->declaration.name));
    } else {
        write_quotation(describer, span, callee != NULL);
    }
}

// `span` is the source of its value.
static void write_place(const Describer *describer, const NirStatement *user, PlaceId id, Span span, uint32_t depth) {
    const NirBody *body = describer->body;
    const char *name =
        describer->is_library ? NULL : nir_place_name(describer->optimiser->program, body, id, describer->out->arena);
    if (nir_place(body, id)->kind == PLACE_DEREF)
        id = nir_place(body, id)->base;
    const NirPlace *place = nir_place(body, id);
    const uint32_t position = place->root.index - nir_parameter(0).index;
    if (name)
        buffer_text(describer->out, name);
    else if (place->kind != PLACE_LOCAL || depth >= MAX_DEPTH ||
             (describer->is_library && !is_steady(body, place->root)))
        write_quotation(describer, span, false);
    else if (describer->caller && position < describer->call->operands.count)
        write_operand(describer->caller, describer->call, position, depth);
    else
        write_result(describer, maker_of(body, user, id), span, depth);
}

static void write_operand(const Describer *describer, const NirStatement *user, uint32_t position, uint32_t depth) {
    const NirOperand *operand = nir_operand(describer->body, user, position);
    if (operand->kind == OPERAND_INT)
        hir_write_integer(describer->out, describer->optimiser->program, operand->type, operand->integer);
    else if (nir_operand_is_place(operand))
        write_place(describer, user, operand->place, operand->span, depth);
    else
        write_quotation(describer, operand->span, false);
}

static const char *text_of_operand(const Describer *describer, const NirStatement *user, uint32_t position) {
    const size_t start = describer->out->length;
    write_operand(describer, user, position, 0);
    const char *text = arena_format(describer->out->arena, "%.*s", (int)(describer->out->length - start),
                                    describer->out->bytes + start);
    describer->out->length = start;
    return text;
}

static bool is_number(const char *text) {
    return text[strspn(text, "0123456789")] == '\0';
}

// Of `low <= high <= length`, a half that is plainly true is left out.
static void write_range(const Describer *describer, const NirStatement *check) {
    const char *low = text_of_operand(describer, check, 0), *high = text_of_operand(describer, check, 1),
               *length = text_of_operand(describer, check, 2);
    const bool are_in_order = strcmp(low, "0") == 0 || (is_number(low) && is_number(high) &&
                                                        strtoull(low, NULL, 10) <= strtoull(high, NULL, 10));
    if (are_in_order)
        buffer_format(describer->out, "'%s <= %s' is not known", high, length);
    else if (strcmp(high, length) == 0 && !strstr(high, "…"))
        buffer_format(describer->out, "'%s <= %s' is not known", low, high);
    else
        buffer_format(describer->out, "'%s <= %s <= %s' is not known", low, high, length);
}

static void write_relation(const Describer *describer, const NirStatement *check, const char *relation) {
    const char *left = text_of_operand(describer, check, 0), *right = text_of_operand(describer, check, 1);
    buffer_format(describer->out, "'%s %s %s' is not known", left, relation, right);
}

static void write_about_operand(const Describer *describer, const NirStatement *statement, const char *doubt) {
    buffer_char(describer->out, '\'');
    write_operand(describer, statement, 1, 0);
    buffer_format(describer->out, "' %s", doubt);
}

static void write_missing_fact(const Describer *describer, const NirStatement *statement, PanicKind kind) {
    const Program *program = describer->optimiser->program;
    const TypeId type = statement->operands.count ? nir_operand(describer->body, statement, 0)->type : NO_TYPE;
    if (kind == PANIC_SLICE) {
        write_range(describer, statement);
    } else if (kind == PANIC_INDEX || kind == PANIC_LENGTH) {
        write_relation(describer, statement, kind == PANIC_INDEX ? "<" : "==");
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

// One for each call on the way to the cause, but for the middle of a long chain. Gives the last.
static const Describer *describers_for(const Obstacle *obstacle, Describer common) {
    const Optimiser *optimiser = common.optimiser;
    const Describer *describer = NULL;
    const NirStatement *call = NULL;
    for (uint32_t position = 0; obstacle; position++, obstacle = obstacle->inner) {
        if (position == EXACT_OBSTACLES) {
            obstacle = innermost_obstacle(obstacle);
            call = NULL;
        }
        const NirStatement *statement = obstacle_statement(optimiser, obstacle);
        Describer next = common;
        next.body = instances_get(optimiser->instances, obstacle->instance)->body;
        next.is_library = !is_written_by_user(optimiser->program, statement->span);
        if (next.is_library && call && call->kind == NIR_CALL && SAME(call->instance, obstacle->instance)) {
            next.caller = describer;
            next.call = call;
        }
        describer = arena_copy(common.out->arena, &next, 1, sizeof next);
        call = statement;
    }
    return describer;
}

const char *describe_obstacle(const Optimiser *optimiser, const Obstacle *outermost, Arena *arena) {
    const Obstacle *obstacle = innermost_obstacle(outermost);
    const NirStatement *statement = obstacle_statement(optimiser, obstacle);
    if (obstacle->is_unexamined)
        return "the function is too large for a proof";
    if (obstacle->kind == 0)
        return statement->kind == NIR_CALL_INDIRECT
                   ? "it is not known which function this calls"
                   : "the call is recursive, and the callee does not promise '@noPanic'";
    Buffer fact = {.arena = arena};
    bool is_obscure = !class_of_check(statement);
    if (!is_obscure)
        write_missing_fact(describers_for(outermost, (Describer){optimiser, .out = &fact, .is_obscure = &is_obscure}),
                           statement, obstacle->kind);
    return arena_format(arena, "%s: %s", panic_reason(obstacle->kind),
                        obstacle->kind == PANIC_FFI_ENUM ? "C may return any number"
                        : is_obscure                     ? "it is not known that this cannot happen"
                                                         : buffer_string(&fact));
}
