// The text of a function's body, from its list of lines.
#include "backend/function.h"

enum { INDENT_WIDTH = 4, INDENT_MAX_LEVELS = 24 };

typedef struct {
    Emitter *emitter;
    uint32_t depth;
    const char **labels; // By label_number. Null for one that no `goto` leads to.
    bool returns_result;
} Writer;

static uint32_t label_number(Label label) {
    return 2 * label.block.index + label.is_end_of_pass;
}

static uint32_t indent_of(uint32_t depth) {
    return INDENT_WIDTH * (depth < INDENT_MAX_LEVELS ? depth : INDENT_MAX_LEVELS);
}

static void indent(const Writer *writer, uint32_t depth) {
    buffer_repeat(writer->emitter->out, ' ', indent_of(depth));
}

static void write_line_directive(Emitter *emitter, const Line *line) {
    const Condition *condition = line->condition;
    while (condition && condition->kind != CONDITION_TEST)
        condition = condition->left;
    if (!condition && line->kind != LINE_STATEMENT && line->kind != LINE_RETURN_VALUE && line->kind != LINE_SWITCH)
        return;
    const Span span = statement_at(emitter, condition ? condition->test : line->statement)->span;
    if (span.start != 0)
        write_source_line(emitter->out, emitter->program->sources, span);
}

// Declarations.

static void write_declarator(Emitter *emitter, LocalId local) {
    write_complete_type_before_name(emitter->out, emitter->unit, nir_local(emitter->body, local)->type);
    put_name(emitter, &emitter->locals[local.index]);
}

static void write_initialisation(Emitter *emitter, LocalId local, uint32_t statement) {
    write_declarator(emitter, local);
    put(emitter, " = ");
    write_initial_value(emitter, statement_at(emitter, statement));
}

// Whether the line is a call that writes its result to the local.
static bool is_filled_by(const Emitter *emitter, const Line *line, LocalId local) {
    const NirStatement *call = line->kind == LINE_STATEMENT ? statement_at(emitter, line->statement) : NULL;
    if (!call || call->kind != NIR_CALL || call->operands.count == 0 || facts_of(emitter, call)->is_guarded)
        return false;
    const NirStatement *loan = folded_operand(emitter, nir_operand(emitter->body, call, call->operands.count - 1));
    return loan && loan->kind == NIR_BORROW && loan->is_filled &&
           SAME(loan->source, nir_local(emitter->body, local)->place);
}

// A C compiler cannot always see that a drop flag guards the use of a value, so a small one starts as zero. C state may
// have a `const` member, which Clang wants initialised; `{}` suits any such type, and the zeros are written anyway.
static void write_plain_declaration(const Writer *writer, const Line *line, LocalId local) {
    Emitter *emitter = writer->emitter;
    const TypeId type = nir_local(emitter->body, local)->type;
    const bool is_c_state = type_holds_c_state(emitter->program, type);
    indent(writer, writer->depth);
    put(emitter, is_c_state ? "__extension__ " : "");
    write_declarator(emitter, local);
    if (is_c_state)
        put(emitter, " = {}");
    else if (emitter->locals[local.index].is_borrowed && type_needs_drop(emitter->program, type) &&
             type_size(emitter->program, type) <= LITERAL_MAX_BYTES && !is_filled_by(emitter, line, local))
        put(emitter, " = {0}");
    put(emitter, ";\n");
    if (SAME(local, NIR_RESULT) && !writer->returns_result) { // It is assigned only on the way to a panic.
        indent(writer, writer->depth);
        buffer_format(emitter->out, "(void)&%s;\n", emitter->locals[local.index].name);
    }
}

// Gives the local, if any, that the line itself declares.
static LocalId write_declarations(const Writer *writer, const Line *line) {
    const Emitter *emitter = writer->emitter;
    LocalId initialised = {0};
    for (LocalId id = line->first_declared; PRESENT(id); id = emitter->locals[id.index].next_declared) {
        if (line->kind == LINE_STATEMENT && initialises(emitter, statement_at(emitter, line->statement), id) &&
            (!SAME(id, NIR_RESULT) || writer->returns_result))
            initialised = id;
        else
            write_plain_declaration(writer, line, id);
    }
    return initialised;
}

// Lines.

static void write_jump(const Writer *writer, const Line *line) {
    Emitter *emitter = writer->emitter;
    if (line->kind == LINE_GOTO) {
        put(emitter, "goto ");
        put(emitter, writer->labels[label_number(line->label)]);
    } else if (line->kind == LINE_RETURN_VALUE) {
        put(emitter, "return ");
        write_value(emitter, statement_at(emitter, line->statement), BINDS_LOOSELY);
    } else if (line->kind == LINE_RETURN) {
        put(emitter, has_result(emitter) ? "return " : "return");
        put(emitter, has_result(emitter) ? emitter->locals[NIR_RESULT.index].name : "");
    } else {
        put(emitter, line->kind == LINE_BREAK ? "break" : "continue");
    }
    put(emitter, ";\n");
}

// C may assume that a loop with a condition ends, so only one that is known to end shows its condition to C.
static void write_loop_header(Emitter *emitter, const Line *line) {
    const uint32_t step = emitter->nodes[line->header.index].step;
    const LocalId counter = emitter->nodes[line->header.index].own_counter;
    if (line->condition && step == NO_STATEMENT) {
        put(emitter, "CEE_WHILE (");
        write_condition(emitter, line->condition, line->is_negated);
    } else {
        put(emitter, "for (");
        if (PRESENT(counter))
            write_initialisation(emitter, counter, emitter->locals[counter.index].first_write);
        put(emitter, line->condition ? "; " : ";");
        if (line->condition)
            write_condition(emitter, line->condition, line->is_negated);
        put(emitter, step == NO_STATEMENT ? ";" : "; ");
        if (step != NO_STATEMENT)
            write_statement(emitter, statement_at(emitter, step), 0);
    }
    put(emitter, ") {\n");
}

static void write_case(Emitter *emitter, const Line *line) {
    const NirOperand *operand = nir_operand(emitter->body, statement_at(emitter, line->statement), 0);
    const NirStatement *tag = folded_operand(emitter, operand);
    put(emitter, "case ");
    write_constant(emitter, tag ? place_at(emitter, tag->source)->type : operand->type, line->value);
    put(emitter, line->kind == LINE_CASE ? ": {\n" : ":\n");
}

static void write_text_of(const Writer *writer, const Line *line, LocalId declared) {
    Emitter *emitter = writer->emitter;
    switch (line->kind) {
    case LINE_NOTHING:
        break;
    case LINE_STATEMENT:
        if (PRESENT(declared))
            write_initialisation(emitter, declared, line->statement);
        else
            write_statement(emitter, statement_at(emitter, line->statement), indent_of(writer->depth));
        put(emitter, ";\n");
        break;
    case LINE_RETURN_VALUE:
    case LINE_RETURN:
    case LINE_BREAK:
    case LINE_CONTINUE:
    case LINE_GOTO:
        write_jump(writer, line);
        break;
    case LINE_LABEL:
        put(emitter, writer->labels[label_number(line->label)]);
        put(emitter, ":;\n");
        break;
    case LINE_CASE_LABEL:
    case LINE_CASE:
        write_case(emitter, line);
        break;
    case LINE_DEFAULT:
        put(emitter, "default: {\n");
        break;
    case LINE_BLOCK:
        put(emitter, "{\n");
        break;
    case LINE_IF:
    case LINE_ELSE_IF:
        if (line->kind == LINE_ELSE_IF)
            put(emitter, "} else ");
        put(emitter, "if (");
        write_condition(emitter, line->condition, line->is_negated);
        put(emitter, ") {\n");
        break;
    case LINE_LOOP:
        write_loop_header(emitter, line);
        if (emitter->is_behind_builtin) {
            indent(writer, writer->depth + 1);
            put(emitter, "CEE_KEEP_LOOP();\n");
        } else if (invites_peeling(emitter, line)) {
            indent(writer, writer->depth + 1);
            put(emitter, "CEE_NO_PEELING();\n");
        }
        break;
    case LINE_SWITCH:
        put(emitter, "switch (");
        write_operands(emitter, statement_at(emitter, line->statement));
        put(emitter, ") {\n");
        break;
    case LINE_ELSE:
        put(emitter, "} else {\n");
        break;
    case LINE_END:
        put(emitter, "}\n");
        break;
    }
}

static bool is_guarded(const Emitter *emitter, const Line *line) {
    return (line->kind == LINE_STATEMENT || line->kind == LINE_RETURN_VALUE) &&
           emitter->statements[line->statement].is_guarded;
}

// Gives the number of lines that it wrote: `if (c) break;` is three.
static uint32_t write_line(Writer *writer, const Line *line) {
    Emitter *emitter = writer->emitter;
    const LocalId declared = write_declarations(writer, line);
    if (line->kind == LINE_NOTHING || (line->kind == LINE_LABEL && !writer->labels[label_number(line->label)]))
        return 1;
    if (is_guarded(emitter, line))
        begin_guard(emitter, statement_at(emitter, line->statement));
    if (emitter->unit->options->line_directives)
        write_line_directive(emitter, line);
    writer->depth -= line_closes_block(line->kind);
    indent(writer, writer->depth - (line->kind == LINE_LABEL));
    if (line->kind == LINE_IF && line_is_jump(line[1].kind) && !is_guarded(emitter, line + 1) &&
        !PRESENT(line[1].first_declared) && line[2].kind == LINE_END) {
        put(emitter, "if (");
        write_condition(emitter, line->condition, line->is_negated);
        put(emitter, ") ");
        write_jump(writer, line + 1);
        return 3;
    }
    write_text_of(writer, line, declared);
    if (is_guarded(emitter, line))
        end_guard(emitter, statement_at(emitter, line->statement), indent_of(writer->depth));
    writer->depth += line_opens_block(line->kind);
    return 1;
}

// The name of the variable whose destruction the block begins with, perhaps after a test of its flag, or null.
static const char *dropped_variable(const Emitter *emitter, BlockId block) {
    const Node *node = &emitter->nodes[block.index];
    block = node->is_empty && node->condition ? node->targets.items[0] : block;
    if (SAME(block, return_node(emitter)))
        return NULL;
    uint32_t first = nir_block(emitter->body, block)->first;
    while (first < terminator_index(emitter, block) && emitter->statements[first].fate != FATE_WRITTEN)
        first++;
    const NirStatement *call = statement_at(emitter, first);
    if (call->kind != NIR_CALL || !PRESENT(instances_get(emitter->unit->instances, call->instance)->dropped))
        return NULL;
    const NirStatement *loan = folded_operand(emitter, nir_operand(emitter->body, call, 0));
    const Symbol name = loan && loan->kind == NIR_BORROW
                            ? nir_local(emitter->body, place_at(emitter, loan->source)->root)->name
                            : (Symbol){0};
    return PRESENT(name) ? unmarked_name(program_text(emitter->program, name)) : NULL;
}

// Labels are numbered from the top: `cee_drop_file_1`, `cee_join_2`, and `cee_next_3` for the end of a loop's body.
static void name_labels(Writer *writer) {
    const Emitter *emitter = writer->emitter;
    uint32_t count = 0;
    FOR_EACH (const Line, line, emitter->lines) {
        if (line->kind != LINE_LABEL || !writer->labels[label_number(line->label)])
            continue;
        const char *dropped = line->label.is_end_of_pass ? NULL : dropped_variable(emitter, line->label.block);
        const char *purpose = dropped ? "drop_" : line->label.is_end_of_pass ? "next" : "join";
        writer->labels[label_number(line->label)] =
            arena_format(emitter->arena, "cee_%s%s_%u", purpose, dropped ? dropped : "", ++count);
    }
}

void write_lines(Emitter *emitter) {
    const size_t label_count = 2 * (size_t)emitter->body->blocks.count;
    Writer writer = {emitter, 1, ARENA_ARRAY(emitter->arena, const char *, label_count), false};
    bool has_goto = false;
    FOR_EACH (const Line, line, emitter->lines) {
        writer.returns_result |= line->kind == LINE_RETURN;
        has_goto |= line->kind == LINE_GOTO;
        if (line->kind == LINE_GOTO)
            writer.labels[label_number(line->label)] = "";
    }
    if (has_goto)
        name_labels(&writer);
    for (uint32_t i = 1; i < emitter->lines.count - 1;)
        i += write_line(&writer, &emitter->lines.items[i]);
}
