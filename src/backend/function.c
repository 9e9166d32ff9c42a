// A whole function: its signature, the steps that make its body, and what keeps a C compiler content with it.
#include "backend/function.h"

// A C compiler counts each check as a call, and without a hint would not inline what it does inline in unchecked C.
enum { INLINE_MAX_STATEMENTS = 96 };

static bool never_returns(const Unit *unit, const Instance *instance) {
    const FunctionId function = instance->callee.function;
    return PRESENT(function) && SAME(program_function(unit->program, function)->result, TY(NEVER));
}

// The parameters are named if `locals` is given.
static void write_signature(Buffer *out, Unit *unit, InstanceId id, const LocalFacts *locals) {
    const Instance *instance = instances_get(unit->instances, id);
    const NirBody *body = instance->body;
    buffer_text(out, never_returns(unit, instance)                     ? "static _Noreturn "
                     : body->statements.count <= INLINE_MAX_STATEMENTS ? "static inline "
                                                                       : "static ");
    write_type_before_name(out, c_complete_type(unit, nir_local(body, NIR_RESULT)->type));
    buffer_text(out, unit->function_names[id.index]);
    const char *separator = "(";
    for (uint32_t i = 0; i < body->parameter_count; i++) {
        const TypeId type = nir_local(body, nir_parameter(i))->type;
        if (type_is_erased(unit->program, type))
            continue;
        buffer_text(out, separator);
        if (locals)
            write_type_before_name(out, c_complete_type(unit, type));
        buffer_text(out, locals ? locals[nir_parameter(i).index].name : c_complete_type(unit, type));
        separator = ", ";
    }
    if (instance->reports_caller) {
        buffer_text(out, separator);
        buffer_text(out, locals ? "uint32_t cee_site" : "uint32_t");
    } else if (separator[0] == '(') {
        buffer_text(out, "(void");
    }
    buffer_char(out, ')');
}

const char *c_function(Unit *unit, InstanceId id) {
    const char **name = &unit->function_names[id.index];
    if (*name)
        return *name;
    const Instance *instance = instances_get(unit->instances, id);
    if (instance->body) {
        *name = name_instance(unit, instance);
        write_signature(&unit->prototypes, unit, id, NULL);
        buffer_text(&unit->prototypes, ";\n");
        VEC_PUSH(unit->arena, &unit->wanted, id);
    } else {
        const Function *function = program_function(unit->program, instance->callee.function);
        *name = program_text(unit->program, function->c_name);
        declare_extern(unit, function);
    }
    return *name;
}

static bool calls(const Emitter *emitter, BlockId block, InstanceId callee) {
    for (uint32_t i = nir_block(emitter->body, block)->first; i < terminator_index(emitter, block); i++)
        if (statement_at(emitter, i)->kind == NIR_CALL && SAME(statement_at(emitter, i)->instance, callee))
            return true;
    return false;
}

// Whether it calls itself, and cannot return without doing so. Runs on the graph before it is simplified.
static bool only_recurses(const Emitter *emitter, InstanceId self) {
    bool *is_reached = ARENA_ARRAY(emitter->arena, bool, return_node(emitter).index + 1);
    bool recurses = false;
    is_reached[NIR_ENTRY.index] = true;
    for (BlockId block = NIR_ENTRY; block.index < return_node(emitter).index; block.index++) {
        if (!is_reached[block.index])
            continue;
        const bool stops = calls(emitter, block, self);
        recurses |= stops;
        FOR_EACH (const BlockId, target, emitter->nodes[block.index].targets)
            is_reached[target->index] |= !stops;
    }
    return recurses && !is_reached[return_node(emitter).index];
}

static void write_way_out(Emitter *emitter) {
    const TypeId result = nir_local(emitter->body, NIR_RESULT)->type;
    put(emitter, "    if (cee_never()) ");
    if (never_returns(emitter->unit, emitter->instance))
        put(emitter, "CEE_FAIL(UNREACHABLE, 0);\n");
    else if (has_result(emitter))
        buffer_format(emitter->out, "return (%s){0};\n", c_complete_type(emitter->unit, result));
    else
        put(emitter, "return;\n");
}

static void write_unused_parameters(Buffer *out, const Emitter *emitter) {
    for (uint32_t i = 0; i < emitter->body->parameter_count; i++) {
        const LocalFacts *parameter = &emitter->locals[nir_parameter(i).index];
        if (parameter->is_needed || type_is_erased(emitter->program, nir_local(emitter->body, nir_parameter(i))->type))
            continue;
        buffer_text(out, "    (void)");
        buffer_text(out, parameter->name);
        buffer_text(out, ";\n");
    }
    if (emitter->instance->reports_caller && !emitter->uses_site)
        buffer_text(out, "    (void)cee_site;\n");
}

void define_function(Unit *unit, InstanceId id, Arena *scratch) {
    const Instance *instance = instances_get(unit->instances, id);
    const NirBody *body = instance->body;
    Buffer text = {.arena = scratch};
    Emitter emitter = {
        .unit = unit,
        .program = unit->program,
        .instance = instance,
        .body = body,
        .arena = scratch,
        .out = &text,
        .statements = ARENA_ARRAY(scratch, StatementFacts, body->statements.count),
        .locals = ARENA_ARRAY(scratch, LocalFacts, body->locals.count),
        .nodes = ARENA_ARRAY(scratch, Node, body->blocks.count + 1),
    };
    analyse_usage(&emitter);
    if (only_recurses(&emitter, id))
        write_way_out(&emitter);
    fold_temporaries(&emitter);
    simplify_flow(&emitter);
    structure_lines(&emitter);
    declare_locals(&emitter);
    write_lines(&emitter);
    if (has_result(&emitter) && !emitter.nodes[return_node(&emitter).index].is_reachable)
        put(&emitter, "    __builtin_unreachable();\n");

    Buffer *out = &unit->functions;
    write_signature(out, unit, id, emitter.locals);
    buffer_text(out, " {\n");
    write_unused_parameters(out, &emitter);
    buffer_bytes(out, text.bytes, text.length);
    buffer_text(out, "}\n\n");
}
