// Writes a whole function: its signature, the steps that make its body (function.h), and the additions that keep a C
// compiler from warning about it.
#include "backend/function.h"

static const SharedName *shared_name(const Unit *unit, InstanceId id) {
    return unit->shared && unit->shared->functions[id.index].name ? &unit->shared->functions[id.index] : NULL;
}

static bool never_returns(const Unit *unit, const Instance *instance) {
    const FunctionId function = instance->callee.function;
    return PRESENT(function) && !PRESENT(instance->frame) &&
           SAME(program_function(unit->program, function)->result, TY(NEVER));
}

static bool reads_caller(const Unit *unit, const Instance *instance) {
    return PRESENT(instance->callee.function) &&
           program_function(unit->program, instance->callee.function)->c.reads_caller;
}

// The result, the name and the parameters, which are named if `locals` is given.
static void write_declarator(Buffer *out, Unit *unit, const Instance *instance, const char *name,
                             const LocalFacts *locals) {
    const NirBody *body = instance->body;
    write_complete_type_before_name(out, unit, nir_local(body, NIR_RESULT)->type);
    buffer_text(out, name);
    const char *separator = "(";
    for (uint32_t i = 0; i < body->parameter_count; i++) {
        const TypeId type = nir_local(body, nir_parameter(i))->type;
        if (type_is_erased(unit->program, type))
            continue;
        buffer_text(out, separator);
        if (locals) {
            write_complete_type_before_name(out, unit, type);
            buffer_bytes(out, locals[nir_parameter(i).index].name, locals[nir_parameter(i).index].name_length);
        } else {
            write_complete_type(out, unit, type);
        }
        separator = ", ";
    }
    if (instance->reports_caller) {
        buffer_text(out, separator);
        buffer_text(out, locals ? "uint32_t cee_site" : "uint32_t");
    } else if (reads_caller(unit, instance)) {
        buffer_text(out, separator);
        buffer_format(out, "%s%s", c_type(unit, TY(USIZE)), locals ? " cee_caller" : "");
    } else if (separator[0] == '(') {
        buffer_text(out, "(void");
    }
    buffer_char(out, ')');
}

static void write_signature(Buffer *out, Unit *unit, InstanceId id, const LocalFacts *locals) {
    const Instance *instance = instances_get(unit->instances, id);
    const bool is_inline = instance->body->statements.count <= INLINE_MAX_STATEMENTS && !shared_name(unit, id);
    buffer_text(out, shared_name(unit, id) ? "CEE_SHARED " : c_static_keyword(unit));
    if (has_debugger_alias(unit, program_function(unit->program, instance->callee.function)))
        buffer_text(out, never_returns(unit, instance) ? "CEE_DEBUGGED _Noreturn " : "CEE_DEBUGGED ");
    else if (instance->inlining == INLINING_NEVER || unit->frames[id.index].is_first)
        buffer_text(out, never_returns(unit, instance) ? "CEE_NOINLINE _Noreturn " : "CEE_NOINLINE ");
    else if ((instance->inlining == INLINING_ALWAYS || is_smaller_than_its_call(unit, instance)) &&
             !shared_name(unit, id))
        buffer_text(out, "CEE_ALWAYS_INLINE ");
    else
        buffer_text(out, never_returns(unit, instance) ? "_Noreturn " : is_inline ? "inline " : "");
    write_declarator(out, unit, instance, unit->function_names[id.index], locals);
}

const char *c_function_for_c(Unit *unit, InstanceId id) {
    const char **name = &unit->function_names[id.index];
    if (*name)
        return *name;
    const Instance *instance = instances_get(unit->instances, id);
    if (instance->body) {
        const SharedName *shared = shared_name(unit, id);
        *name = shared ? shared->name : name_instance(unit, instance);
        write_signature(&unit->prototypes, unit, id, NULL);
        buffer_text(&unit->prototypes, ";\n");
        if (!is_defined_elsewhere(unit, shared))
            VEC_PUSH(unit->arena, &unit->wanted, id);
    } else {
        const Function *function = program_function(unit->program, instance->callee.function);
        *name = program_text(unit->program, function->c.name);
        declare_extern(unit, function);
    }
    return *name;
}

// Only C's calls have a return address to give, so all others go through a function that gives 0.
static const char *define_without_caller(Unit *unit, InstanceId id) {
    const Function *function = program_function(unit->program, instances_get(unit->instances, id)->callee.function);
    const char *callee = c_function_for_c(unit, id), *name = name_entry(unit, callee);
    Buffer parameters = {.arena = unit->arena}, arguments = {.arena = unit->arena};
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        buffer_text(&parameters, i == 0 ? "" : ", ");
        write_type_before_name(&parameters, c_complete_type(unit, function->parameters.items[i].type));
        buffer_format(&parameters, "cee_%u", i + 1);
        buffer_format(&arguments, "cee_%u, ", i + 1);
    }
    buffer_format(&unit->prototypes, "%sinline %s %s(%s) { %s%s(%s0); }\n", c_static_keyword(unit),
                  c_type(unit, function->result), name, parameters.length ? buffer_string(&parameters) : "void",
                  type_is_erased(unit->program, function->result) ? "" : "return ", callee, buffer_string(&arguments));
    return name;
}

const char *c_function(Unit *unit, InstanceId id) {
    if (!reads_caller(unit, instances_get(unit->instances, id)))
        return c_function_for_c(unit, id);
    if (!map_get(&unit->entries_without_caller, id.index)) {
        const char *name = define_without_caller(unit, id);
        VEC_PUSH(unit->arena, &unit->entry_names, name);
        map_put(unit->arena, &unit->entries_without_caller, id.index, unit->entry_names.count);
    }
    return unit->entry_names.items[map_get(&unit->entries_without_caller, id.index) - 1];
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
        buffer_format(emitter->out, "CEE_FAIL(UNREACHABLE, %u);\n", site_at(emitter->unit, (Span){0}));
    else if (has_result(emitter))
        buffer_format(emitter->out, "return (%s){0};\n", c_complete_type(emitter->unit, result));
    else
        put(emitter, "return;\n");
}

static void write_unused_parameters(Buffer *out, const Emitter *emitter) {
    for (uint32_t i = 0; i < emitter->body->parameter_count; i++) {
        const LocalFacts *parameter = &emitter->locals[nir_parameter(i).index];
        if ((parameter->is_needed && !PRESENT(body_condition(emitter).name)) ||
            type_is_erased(emitter->program, nir_local(emitter->body, nir_parameter(i))->type))
            continue;
        buffer_text(out, "    (void)");
        buffer_text(out, parameter->name);
        buffer_text(out, ";\n");
    }
    if (emitter->instance->reports_caller && !emitter->uses_site)
        buffer_text(out, "    (void)cee_site;\n");
    if (reads_caller(emitter->unit, emitter->instance))
        buffer_text(out, "    (void)cee_caller;\n");
}

static void write_own_arguments(Buffer *out, const Emitter *emitter) {
    const char *separator = "";
    for (uint32_t i = 0; i < emitter->body->parameter_count; i++) {
        if (type_is_erased(emitter->program, nir_local(emitter->body, nir_parameter(i))->type))
            continue;
        buffer_format(out, "%s%s", separator, emitter->locals[nir_parameter(i).index].name);
        separator = ", ";
    }
    if (emitter->instance->reports_caller || reads_caller(emitter->unit, emitter->instance))
        buffer_format(out, "%s%s", separator, emitter->instance->reports_caller ? "cee_site" : "cee_caller");
}

// For Clang, ends the function after a probe and a call, and begins the one that is called: see frames.c.
static void write_probing_half(Buffer *out, const Emitter *emitter, InstanceId id) {
    Unit *unit = emitter->unit;
    const char *name = name_entry(unit, unit->function_names[id.index]);
    const char *head =
        never_returns(unit, emitter->instance) ? "static CEE_NOINLINE _Noreturn " : "static CEE_NOINLINE ";
    buffer_format(&unit->prototypes, "#ifdef __clang__\n%s", head);
    write_declarator(&unit->prototypes, unit, emitter->instance, name, NULL);
    buffer_text(&unit->prototypes, ";\n#endif\n");
    buffer_text(out, "#ifdef __clang__\n");
    write_probe(out, unit, id);
    buffer_format(out, "    %s%s(", has_result(emitter) ? "return " : "", name);
    write_own_arguments(out, emitter);
    buffer_format(out, ");\n}\n%s", head);
    write_declarator(out, unit, emitter->instance, name, emitter->locals);
    buffer_text(out, " {\n#endif\n");
}

void define_function(Unit *unit, InstanceId id, Arena *scratch) {
    const Instance *instance = instances_get(unit->instances, id);
    const NirBody *body = expand_helpers(unit, instance, scratch);
    Buffer text = {.arena = scratch};
    Emitter emitter = {
        .unit = unit,
        .program = unit->program,
        .instance = instance,
        .body = body,
        .is_behind_builtin = unit->is_behind_builtin[id.index],
        .arena = scratch,
        .out = &text,
        .statements = ARENA_ARRAY(scratch, StatementFacts, body->statements.count),
        .locals = ARENA_ARRAY(scratch, LocalFacts, body->locals.count),
        .nodes = ARENA_ARRAY(scratch, Node, body->blocks.count + 1),
    };
    buffer_grow(&text, (size_t)USUAL_BYTES_PER_STATEMENT * body->statements.count);
    analyse_usage(&emitter);
    if (emitter.calls_itself && only_recurses(&emitter, id))
        write_way_out(&emitter);
    fold_temporaries(&emitter);
    if (emitter.assigns_array)
        assert_assigned_arrays(&emitter);
    assert_reused_members(&emitter);
    simplify_flow(&emitter);
    structure_lines(&emitter);
    declare_locals(&emitter);
    write_lines(&emitter);
    if (has_result(&emitter) && !emitter.nodes[return_node(&emitter).index].is_reachable)
        put(&emitter, "    __builtin_unreachable();\n");

    Buffer *out = &unit->functions;
    const Function *function = program_function(unit->program, instance->callee.function);
    if (function && function->declaration.span.start != 0)
        write_function_comment(out, unit, &function->declaration);
    const size_t start = out->length;
    write_signature(out, unit, id, emitter.locals);
    buffer_text(out, " {\n");
    if (unit->frames[id.index].is_probed)
        write_probing_half(out, &emitter, id);
    write_unused_parameters(out, &emitter);
    const BuildCondition condition = body_condition(&emitter);
    begin_configured(out, unit->program, condition);
    buffer_bytes(out, text.bytes, text.length);
    buffer_text(out, PRESENT(condition.name) ? "#else\n    CEE_ABSENT();\n#endif\n" : "");
    buffer_text(out, "}\n\n");
    if (unit->options->names_for_debugger)
        rename_locals_for_debugger(out, start, &emitter);
    if (unit->options->line_directives)
        pin_source_lines(out, start, unit->program->sources, function ? function->declaration.span : (Span){0},
                         scratch);
    if (has_debugger_alias(unit, function))
        write_debugger_alias(out, unit, function, unit->function_names[id.index]);
}
