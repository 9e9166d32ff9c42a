// Finds the routines that the checks depend on, and solves them to a fixed point.
#include "safety/summaries.h"

#include "safety/analysis.h"
#include "safety/calls.h"
#include "support/bitset.h"
#include "types/dyn.h"

typedef enum { ROUTINE_FUNCTION, ROUTINE_DROP, ROUTINE_DYN_METHOD, ROUTINE_FUNCTION_VALUES, ROUTINE_KINDS } RoutineKind;

typedef struct Routine {
    RoutineKind kind;
    Callee callee;          // Of a function. For a dyn's method, `Self` is `void`.
    TypeId type;            // What is dropped, or the signature of the function values.
    VEC(Callee) candidates; // What a dyn's method or a function value may be.
    Diagnostics *errors;    // Null unless it is checked.

    LoanSummary summary;
    VEC(struct Routine *) callers, callees;
    bool is_found;
    uint32_t next_callee; // While it is on the stack of the search.
    uint32_t rank;        // Its position in postorder.
} Routine;

typedef enum { TRUST_UNKNOWN, TRUST_NOT_NEEDED, TRUST_NEEDED } Trust;

struct Summaries {
    Program *program;
    Shapes *shapes;
    BodySource bodies;
    Map known[ROUTINE_KINDS]; // The position in `routines`, plus 1.
    Map values;               // The function values that have been added.
    VEC(Routine *) routines;
    VEC(Routine *) postorder;
    Trust *trust; // By FunctionId.

    Routine *current; // Null unless summaries are being inferred.
    bool is_searching;
    Arena scratch;
};

Summaries *summaries_start(Program *program, Shapes *shapes, BodySource bodies) {
    Summaries *summaries = ARENA_NEW(program->arena, Summaries);
    *summaries = (Summaries){.program = program, .shapes = shapes, .bodies = bodies};
    return summaries;
}

// Routines.

static Routine *routine_for(Summaries *summaries, RoutineKind kind, Callee callee, TypeId type) {
    Arena *arena = summaries->program->arena;
    const uint64_t key = PRESENT(type) ? type.index : map_pair(callee.function.index, callee.arguments.index);
    if (map_get(&summaries->known[kind], key) == 0) {
        Routine *routine = ARENA_NEW(arena, Routine);
        *routine = (Routine){.kind = kind, .callee = callee, .type = type};
        VEC_PUSH(arena, &summaries->routines, routine);
        map_put(arena, &summaries->known[kind], key, summaries->routines.count);
    }
    return summaries->routines.items[map_get(&summaries->known[kind], key) - 1];
}

static Routine *dyn_method(Summaries *summaries, Callee method) {
    Program *program = summaries->program;
    const TypeList given = type_list(program, method.arguments);
    const Bound rest = {.arguments = type_list_intern(program, given.items + 1, given.count - 1)};
    method.arguments = arguments_with_self(program, TY(VOID), rest);
    return routine_for(summaries, ROUTINE_DYN_METHOD, method, NO_TYPE);
}

// Plain functions and closures are called alike, whatever their effects.
static Routine *function_values(Summaries *summaries, TypeListId parameters, TypeId result) {
    const TypeId signature = type_function(summaries->program, FORM_PLAIN, EFFECTS_UNKNOWN, parameters, result);
    return routine_for(summaries, ROUTINE_FUNCTION_VALUES, (Callee){0}, signature);
}

// The types of the callee's parameters from `first` on, but for its captures.
static TypeListId parameters_of(Program *program, Callee callee, uint32_t first, Arena *scratch) {
    const Function *function = program_function(program, callee.function);
    const uint32_t count = function->parameters.count - function->closure.capture_count - first;
    TypeId *types = ARENA_ARRAY(scratch, TypeId, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = type_substitute(program, function->parameters.items[first + i].type, callee.arguments);
    return type_list_intern(program, types, count);
}

static TypeId result_of(Program *program, Callee callee) {
    return type_substitute(program, program_function(program, callee.function)->result, callee.arguments);
}

static void add_candidate(Summaries *summaries, Routine *routine, Callee callee) {
    VEC_PUSH(summaries->program->arena, &routine->candidates, callee);
}

static bool is_new_value(Summaries *summaries, Callee callee) {
    const uint64_t key = map_pair(callee.function.index, callee.arguments.index);
    const bool is_new = !map_get(&summaries->values, key);
    map_put(summaries->program->arena, &summaries->values, key, 1);
    return is_new;
}

void summaries_add_function_value(Summaries *summaries, Callee function) {
    Program *program = summaries->program;
    if (!is_new_value(summaries, function))
        return;
    const TypeListId parameters = parameters_of(program, function, 0, program->arena);
    add_candidate(summaries, function_values(summaries, parameters, result_of(program, function)), function);
}

void summaries_add_dyn_method(Summaries *summaries, Callee method) {
    if (is_new_value(summaries, method))
        add_candidate(summaries, dyn_method(summaries, method), method);
}

const Diagnostics *summaries_add_check(Summaries *summaries, Callee instance, Arena *arena) {
    Routine *routine = routine_for(summaries, ROUTINE_FUNCTION, instance, NO_TYPE);
    routine->errors = ARENA_NEW(arena, Diagnostics);
    routine->errors->arena = arena;
    return routine->errors;
}

// What calls.c asks.

static bool is_generic(const Program *program, TypeListId arguments) {
    const TypeList types = type_list(program, arguments);
    FOR_EACH (const TypeId, type, types)
        if (type_get(program, *type)->has_generic)
            return true;
    return false;
}

// Only an instance is known to reach finitely many others. A generic definition is checked for its errors alone, and
// makes do with the summaries of its own closures and of functions without type parameters.
static bool is_in_instance(const Summaries *summaries) {
    return summaries->current && !is_generic(summaries->program, summaries->current->callee.arguments);
}

static bool has_summary(const Summaries *summaries, Callee callee) {
    const Function *function = program_function(summaries->program, callee.function);
    return summaries->current && function->kind == FUNCTION_DEFINED &&
           (is_in_instance(summaries) || !PRESENT(callee.arguments) || PRESENT(function->closure.enclosing));
}

static const LoanSummary *depend_on(Summaries *summaries, Routine *callee) {
    Routine *caller = summaries->current;
    if (summaries->is_searching && (callee->callers.count == 0 || VEC_LAST(&callee->callers) != caller)) {
        VEC_PUSH(summaries->program->arena, &callee->callers, caller);
        VEC_PUSH(summaries->program->arena, &caller->callees, callee);
    }
    return &callee->summary;
}

const LoanSummary *summary_of_call(Summaries *summaries, Callee callee) {
    if (callee_is_dynamic(summaries->program, callee) &&
        PRESENT(program_function(summaries->program, callee.function)->interface))
        return is_in_instance(summaries) ? depend_on(summaries, dyn_method(summaries, callee)) : NULL;
    if (!has_summary(summaries, callee))
        return NULL;
    return depend_on(summaries, routine_for(summaries, ROUTINE_FUNCTION, callee, NO_TYPE));
}

const LoanSummary *summary_of_drop(Summaries *summaries, TypeId type) {
    if (!is_in_instance(summaries))
        return NULL;
    return depend_on(summaries, routine_for(summaries, ROUTINE_DROP, (Callee){0}, type));
}

const LoanSummary *summary_of_function_values(Summaries *summaries, const Type *signature) {
    if (!is_in_instance(summaries))
        return NULL;
    return depend_on(summaries, function_values(summaries, signature->arguments, signature->inner));
}

// Whether a loan can enter or leave the statement by way of a raw pointer. A plain reference that is only handed to C,
// or whose address is taken, stays where it was.
static bool hides_loans(Program *program, const NirBody *body, const NirStatement *statement) {
    const Function *callee = statement->kind == NIR_CALL ? program_function(program, statement->callee.function) : NULL;
    const bool is_raw = callee ? callee->is_unsafe || callee->kind == FUNCTION_EXTERN
                               : statement->kind == NIR_CAST && statement->cast == CAST_TO_POINTER;
    for (uint32_t i = 0; is_raw && i < statement->operands.count; i++) {
        const TypeId type = nir_operand(body, statement, i)->type;
        if (type_kind(program, type) == TYPE_REFERENCE ? PRESENT(key_of(program, type))
                                                       : type_may_hold_loans(program, type))
            return true;
    }
    return is_raw && PRESENT(statement->destination) &&
           type_may_hold_loans(program, nir_place(body, statement->destination)->type);
}

static bool uses_raw_pointers(Summaries *summaries, FunctionId function) {
    Trust *trust = &summaries->trust[function.index];
    if (*trust == TRUST_UNKNOWN) {
        const NirBody *body = summaries->bodies.get(summaries->bodies.context, function);
        *trust = TRUST_NOT_NEEDED;
        FOR_EACH (const NirStatement, statement, body->statements)
            if (hides_loans(summaries->program, body, statement))
                *trust = TRUST_NEEDED;
    }
    return *trust == TRUST_NEEDED;
}

bool summaries_take_on_trust(Summaries *summaries, Callee callee) {
    Program *program = summaries->program;
    const Function *function = program_function(program, callee.function);
    if (function->kind != FUNCTION_DEFINED || callee_is_dynamic(program, callee))
        return !PRESENT(function->interface);
    if (!has_summary(summaries, callee))
        return program_package(program, &function->declaration)->is_relied_on;
    return uses_raw_pointers(summaries, callee.function);
}

// The graph of each kind of routine.

// Its `drop` block runs, and then its parts are destroyed. Those behind raw pointers are of its type arguments.
static void add_destruction(LoanGraph *graph, TypeId id) {
    Program *program = graph->program;
    const TypeId link = type_reference(program, id, true);
    const Passed receiver = {loans_add_parameter(graph, (LocalId){0}, link, 0), link};
    const Site value = {.link = loans_read(graph, receiver.at, link)};
    const Type *type = type_get(program, id);
    const Adt *adt = type_adt_of(program, id);
    if (PRESENT(adt->methods.drop))
        loans_add_call(graph, (Callee){adt->methods.drop, type->arguments}, (Arguments){&receiver, 1},
                       (Passed){.type = TY(VOID)});
    const TypeList arguments = type_list(program, PRESENT(adt->methods.drop) ? type->arguments : (TypeListId){0});
    FOR_EACH (const TypeId, argument, arguments)
        loans_add_drop(graph, (Passed){value, *argument});
    for (uint32_t variant = 0; variant < adt->variants.count; variant++) {
        const TypeList fields = type_fields(program, id, variant);
        FOR_EACH (const TypeId, field, fields)
            loans_add_drop(graph, (Passed){value, *field});
    }
}

// Makes parameters of the types, after `first` others that are left for the caller to fill in.
static Passed *add_parameters(LoanGraph *graph, TypeList types, uint32_t first) {
    Passed *parameters = ARENA_ARRAY(graph->arena, Passed, first + types.count);
    for (uint32_t i = 0; i < types.count; i++)
        parameters[first + i] =
            (Passed){loans_add_parameter(graph, (LocalId){0}, types.items[i], first + i), types.items[i]};
    return parameters;
}

static Passed add_result(LoanGraph *graph, TypeId type) {
    return (Passed){loans_add_result(graph, (LocalId){0}, type), type};
}

static void add_any_function_value(LoanGraph *graph, const Routine *routine) {
    const Type *signature = type_get(graph->program, routine->type);
    const TypeList types = type_list(graph->program, signature->arguments);
    const Arguments arguments = {add_parameters(graph, types, 0), types.count};
    const Passed result = add_result(graph, signature->inner);
    FOR_EACH (const Callee, candidate, routine->candidates)
        loans_add_call(graph, *candidate, arguments, result);
}

// The receiver is the same link in each call, under the key of that candidate's own type.
static void add_any_method(LoanGraph *graph, const Routine *routine) {
    Program *program = graph->program;
    const TypeList types = type_list(program, parameters_of(program, routine->callee, 1, graph->arena));
    Passed *arguments = add_parameters(graph, types, 1);
    const Passed result = add_result(graph, result_of(program, routine->callee));
    const TypeId declared = program_function(program, routine->callee.function)->parameters.items[0].type;
    const Passed receiver = {loans_add_parameter(graph, (LocalId){0}, declared, 0), declared};
    FOR_EACH (const Callee, candidate, routine->candidates) {
        arguments[0] = loans_retype(graph, receiver, type_substitute(program, declared, candidate->arguments));
        loans_add_call(graph, *candidate, (Arguments){arguments, types.count + 1}, result);
    }
}

static const NirBody *body_of(Summaries *summaries, Callee callee) {
    const NirBody *generic = summaries->bodies.get(summaries->bodies.context, callee.function);
    if (!PRESENT(callee.arguments))
        return generic;
    NirBody *body = nir_copy(generic, &summaries->scratch);
    nir_substitute(summaries->program, body, callee.arguments);
    return body;
}

// `body` is that of a ROUTINE_FUNCTION.
static LoanGraph build_graph(Summaries *summaries, const Routine *routine, const NirBody *body, RawMemory raw) {
    LoanGraph graph;
    loans_init(&graph, summaries->program, summaries->shapes, summaries, &summaries->scratch);
    if (routine->kind == ROUTINE_FUNCTION)
        loans_add_body(&graph, body, raw);
    else if (routine->kind == ROUTINE_DROP)
        add_destruction(&graph, routine->type);
    else if (routine->kind == ROUTINE_DYN_METHOD)
        add_any_method(&graph, routine);
    else
        add_any_function_value(&graph, routine);
    return graph;
}

// Solving.

static const NirBody *enter(Summaries *summaries, Routine *routine) {
    arena_reset(&summaries->scratch);
    summaries->current = routine;
    return routine->kind == ROUTINE_FUNCTION ? body_of(summaries, routine->callee) : NULL;
}

// A routine's callees are whatever building its graph asks for.
static void search_from(Summaries *summaries, Routine *root) {
    Arena *arena = summaries->program->arena;
    VEC(Routine *) stack = {0};
    for (Routine *next = root; next || stack.count != 0;) {
        if (next && !next->is_found) {
            next->is_found = true;
            build_graph(summaries, next, enter(summaries, next), RAW_MEMORY_IS_STATIC);
            VEC_PUSH(arena, &stack, next);
        }
        Routine *top = VEC_LAST(&stack);
        next = top->next_callee < top->callees.count ? top->callees.items[top->next_callee++] : NULL;
        if (!next) {
            top->rank = summaries->postorder.count;
            VEC_PUSH(arena, &summaries->postorder, VEC_POP(&stack));
        }
    }
}

static void check(Summaries *summaries, const Routine *routine, const NirBody *body, LoanGraph *graph) {
    *routine->errors = (Diagnostics){.arena = routine->errors->arena};
    Analysis analysis;
    analysis_init(&analysis, summaries->program, body, &summaries->scratch);
    analysis.diagnostics = routine->errors;
    check_borrows(&analysis, graph);
}

// True if the summary has grown. It never shrinks, since all constraints only add.
static bool solve(Summaries *summaries, Routine *routine) {
    const NirBody *body = enter(summaries, routine);
    const bool is_trusted = body && uses_raw_pointers(summaries, routine->callee.function);
    LoanGraph graph = {0};
    if (routine->errors) {
        graph = build_graph(summaries, routine, body, RAW_MEMORY_IS_STATIC);
        loans_solve(&graph);
        check(summaries, routine, body, &graph);
    }
    if (routine->callers.count == 0)
        return false;
    if (!routine->errors || is_trusted) {
        graph = build_graph(summaries, routine, body, is_trusted ? RAW_MEMORY_IS_LENT : RAW_MEMORY_IS_STATIC);
        loans_solve(&graph);
    }
    const LoanSummary found = graph.is_too_large ? (LoanSummary){.is_too_large = true} : summary_extract(&graph);
    if (routine->summary.is_too_large || (!found.is_too_large && found.facts.count <= routine->summary.facts.count))
        return false;
    Arena *arena = summaries->program->arena;
    routine->summary = found;
    routine->summary.objects.items = arena_copy(arena, found.objects.items, found.objects.count, sizeof(SharedObject));
    routine->summary.facts.items = arena_copy(arena, found.facts.items, found.facts.count, sizeof(LoanFact));
    return true;
}

// Always takes the waiting routine of the lowest rank, so a caller outside a cycle waits until the cycle has settled.
static void solve_all(Summaries *summaries) {
    const BitSet waiting = bitset_make(summaries->program->arena, summaries->postorder.count);
    for (uint32_t rank = 0; rank < summaries->postorder.count; rank++)
        bitset_add(waiting, rank);
    for (uint32_t word = 0; word < waiting.word_count;) {
        if (!waiting.words[word]) {
            word++;
            continue;
        }
        Routine *routine = summaries->postorder.items[word * WORD_BITS + bits_lowest(waiting.words[word])];
        waiting.words[word] &= ~bit_of(routine->rank);
        const bool has_grown = solve(summaries, routine);
        for (uint32_t i = 0; has_grown && i < routine->callers.count; i++) {
            const uint32_t rank = routine->callers.items[i]->rank;
            bitset_add(waiting, rank);
            word = rank / WORD_BITS < word ? rank / WORD_BITS : word;
        }
    }
}

static void check_without_summaries(Summaries *summaries, Routine *routine) {
    const NirBody *body = enter(summaries, routine);
    summaries->current = NULL;
    LoanGraph graph = build_graph(summaries, routine, body, RAW_MEMORY_IS_STATIC);
    loans_solve(&graph);
    check(summaries, routine, body, &graph);
}

void summaries_solve(Summaries *summaries, bool is_finite) {
    summaries->trust = ARENA_ARRAY(summaries->program->arena, Trust, summaries->program->functions.count);
    summaries->is_searching = true;
    for (uint32_t i = 0; i < summaries->routines.count; i++) {
        Routine *routine = summaries->routines.items[i];
        if (routine->errors && !is_finite)
            check_without_summaries(summaries, routine);
        else if (routine->errors && !routine->is_found)
            search_from(summaries, routine);
    }
    summaries->is_searching = false;
    solve_all(summaries);
    summaries->current = NULL;
    arena_free(&summaries->scratch);
}
