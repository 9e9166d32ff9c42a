// A rewrite is a small change to a style. It need not know when it applies: the printer tells whether the result can be
// written as a well-typed program, and if not the change is undone.
#include "rewrite.h"

#include "print.h"
#include "weights.h"

enum { ATTEMPTS = 4, LEAST_REWRITES = 2 };

typedef struct {
    const Plan *plan;
    Style *style;
    Random random;
    uint64_t favourite; // Chooses the function that gets most of the rewrites, so that they meet.
} Rewriter;

static unsigned below(Rewriter *rewriter, unsigned bound) {
    return (unsigned)random_below(&rewriter->random, bound);
}

// Null if the set is empty.
static const Type *pick_type(Rewriter *rewriter, TypeSet set) {
    const Type *picked = NULL;
    unsigned seen = 0;
    for (uint32_t i = 0; i < rewriter->plan->types.all.count; i++)
        if ((rewriter->plan->types.all.items[i]->bit & set) && below(rewriter, ++seen) == 0)
            picked = rewriter->plan->types.all.items[i];
    return picked;
}

static TypeSet types_of_kind(const Rewriter *rewriter, TypeKind kind) {
    TypeSet set = 0;
    for (uint32_t i = 0; i < rewriter->plan->types.all.count; i++)
        set |= rewriter->plan->types.all.items[i]->kind == kind ? rewriter->plan->types.all.items[i]->bit : 0;
    return set;
}

// Null if there is only `main`.
static const Function *pick_callee(Rewriter *rewriter) {
    const unsigned count = rewriter->plan->function_count;
    if (count == 1)
        return NULL;
    return &rewriter->plan
                ->functions[1 + (below(rewriter, 2) ? rewriter->favourite % (count - 1) : below(rewriter, count - 1))];
}

static const Function *pick_function(Rewriter *rewriter) {
    return &rewriter->plan->functions[below(rewriter, rewriter->plan->function_count)];
}

static FunctionStyle *style_of(const Rewriter *rewriter, const Function *function) {
    return &rewriter->style->functions[function->id];
}

static TypeSet types_in_signature(const Function *function) {
    TypeSet set = function->result ? function->result->type->within : 0;
    for (unsigned i = 0; i < function->parameter_count; i++)
        set |= function->parameters[i].variable->type->within;
    return set;
}

static TypeSet types_in(const Function *function) {
    TypeSet set = types_in_signature(function);
    FOR_EACH (const Step, step, function->steps)
        set |= step->kind == STEP_LET ? step->value->type->within : 0;
    return set;
}

// Makes a type abstract in a function. A callee that takes or gives it either follows, or is supplied from outside.
static void make_abstract(Rewriter *rewriter, const Function *function, const Type *type) {
    rewriter->style->parameters |= type->bit;
    style_of(rewriter, function)->generics.abstract |= type->bit;
    for (unsigned i = function->id + 1; i < rewriter->plan->function_count; i++) {
        const Function *callee = &rewriter->plan->functions[i];
        Route *route = &style_of(rewriter, callee)->route;
        if (callee->caller != function || !(types_in_signature(callee) & type->bit) || is_supplied(*route))
            continue;
        if (*route == ROUTE_DIRECT && below(rewriter, 2))
            *route = below(rewriter, 2) ? ROUTE_PASSED : ROUTE_STATIC;
        else
            make_abstract(rewriter, callee, type);
    }
}

// Each rewrite gives its name, or null if it finds nothing to change.

static const char *add_type_parameter(Rewriter *rewriter) {
    const Function *function = pick_callee(rewriter);
    if (!function)
        return NULL;
    const TypeSet choices[] = {function->parameters[0].variable->type->bit, types_in_signature(function),
                               types_in(function)};
    const TypeSet candidates = choices[below(rewriter, COUNT_OF(choices))];
    const Type *type = pick_type(rewriter, candidates & ~style_of(rewriter, function)->generics.abstract);
    if (!type)
        return NULL;
    make_abstract(rewriter, function, type);
    return type->holds_loans ? "type parameter" : "type parameter without loans";
}

static const char *add_associated_type(Rewriter *rewriter) {
    const Function *function = pick_callee(rewriter);
    const Type *holder =
        function ? pick_type(rewriter, types_in(function) & types_of_kind(rewriter, TYPE_STRUCT)) : NULL;
    if (!holder)
        return NULL;
    Generics *generics = &style_of(rewriter, function)->generics;
    generics->holder = holder;
    generics->item = holder->parts[below(rewriter, holder->part_count)];
    make_abstract(rewriter, function, holder);
    make_abstract(rewriter, function, generics->item);
    return "associated type";
}

static const char *make_struct_generic(Rewriter *rewriter) {
    const Type *outer = pick_type(rewriter, types_of_kind(rewriter, TYPE_STRUCT));
    if (!outer)
        return NULL;
    for (unsigned i = 0; i < outer->part_count; i++)
        rewriter->style->parameters |= outer->parts[i]->bit;
    return "generic struct";
}

static const char *make_dyn(Rewriter *rewriter) {
    TypeSet references = 0;
    for (uint32_t i = 0; i < rewriter->plan->types.all.count; i++) {
        const Type *type = rewriter->plan->types.all.items[i];
        if ((type->kind == TYPE_MUTABLE || type->kind == TYPE_SHARED) && type->parts[0]->kind == TYPE_STRUCT)
            references |= type->bit;
    }
    const Type *reference = pick_type(rewriter, references & ~rewriter->style->dyns);
    if (!reference)
        return NULL;
    rewriter->style->dyns |= reference->bit;
    rewriter->style->by_field |= below(rewriter, 2) ? reference->parts[0]->bit : 0;
    return "dyn reference";
}

static const char *add_accessor(Rewriter *rewriter) {
    const Function *function = pick_function(rewriter);
    const Type *type = pick_type(rewriter, types_in(function) & types_of_kind(rewriter, TYPE_STRUCT));
    if (!type)
        return NULL;
    style_of(rewriter, function)->by_method |= type->bit;
    rewriter->style->by_field |= type->bit;
    return "accessor";
}

static const char *change_route(Rewriter *rewriter) {
    static const char *const NAMES[ROUTE_COUNT] = {
        [ROUTE_RECURSIVE] = "recursion",
        [ROUTE_VALUE] = "function value",
        [ROUTE_PASSED] = "passed function value",
        [ROUTE_STATIC] = "static function of a bound",
        [ROUTE_METHOD] = "method",
        [ROUTE_BOUND] = "method of a bound",
        [ROUTE_DYN] = "dyn call",
        [ROUTE_DROP] = "drop block",
        [ROUTE_CLOSURE] = "closure",
        [ROUTE_CAPTURE] = "capturing closure",
        [ROUTE_THREAD] = "thread",
    };
    const Function *function = pick_callee(rewriter);
    if (!function || style_of(rewriter, function)->route != ROUTE_DIRECT)
        return NULL;
    const Route route = (Route)(1 + below(rewriter, ROUTE_TASK - 1));
    FunctionStyle *style = style_of(rewriter, function);
    style->route = route;
    style->relay = below(rewriter, 2) ? RELAY_NONE : (Relay)below(rewriter, RELAY_COUNT);
    // Most routes need two arguments in one, and would otherwise always have a struct of their own.
    if (function->parameter_count == 2 && style->pack == PACK_AS_PLANNED && below(rewriter, 2))
        style->pack = PACK_PAIR;
    return NAMES[route];
}

static const char *make_task(Rewriter *rewriter) {
    static const char *const NAMES[RELAY_COUNT] = {"task", "child of a scope", "child of all", "shielded task"};
    const Function *function = pick_callee(rewriter);
    if (!function)
        return NULL;
    FunctionStyle *style = style_of(rewriter, function);
    style->route = ROUTE_TASK;
    style->relay = function->result ? RELAY_NONE : (Relay)below(rewriter, RELAY_COUNT);
    return NAMES[style->relay];
}

static const char *change_pack(Rewriter *rewriter) {
    const Function *function = pick_callee(rewriter);
    if (!function)
        return NULL;
    const Pack pack = function->parameter_count == 2 && below(rewriter, 3) ? PACK_PAIR
                      : function->result                                   ? PACK_STRUCT
                                                                           : PACK_LENT_STRUCT;
    style_of(rewriter, function)->pack = pack;
    return pack == PACK_PAIR ? "generic pair" : "struct of arguments";
}

static const char *change_step(Rewriter *rewriter) {
    static const char *const STORE_NAMES[STORE_COUNT] = {NULL, "replace", "swap", "defer"};
    static const char *const DETOUR_NAMES[DETOUR_COUNT] = {
        NULL,     "generic identity", "optional", "swapped optional", "branch",   "loop",
        "result", "vector",           "box",      "slot map",         "hash map",
    };
    const Function *function = pick_function(rewriter);
    const Step *step = &function->steps.items[below(rewriter, function->steps.count + !function->steps.count)];
    if (function->steps.count == 0 || !step->value || !step->value->type || step->value->kind == VALUE_CONSTANT)
        return NULL;
    StepStyle *style = &rewriter->style->steps[rewriter->style->step_count++];
    *style = (StepStyle){.step = step->id};
    if (step->kind == STEP_STORE && below(rewriter, 3)) {
        style->store = (StoreStyle)(1 + below(rewriter, STORE_COUNT - 1));
        return STORE_NAMES[style->store];
    }
    // The last collections take much longer to compile than the rest of a program.
    style->detour = (Detour)(1 + below(rewriter, below(rewriter, 6) ? DETOUR_BOX : DETOUR_COUNT - 1));
    return DETOUR_NAMES[style->detour];
}

typedef const char *Rewrite(Rewriter *rewriter);

static Rewrite *const REWRITES[] = {add_type_parameter,  change_route,        make_dyn,
                                    add_accessor,        add_associated_type, change_pack,
                                    make_struct_generic, change_step};
static const unsigned USUAL_WEIGHTS[COUNT_OF(REWRITES)] = {20, 16, 10, 3, 4, 5, 3, 4};

Rewritten rewrite_plan(const Plan *plan, uint64_t seed, RewriteSet left_out, bool has_task) {
    Rewritten result = {0};
    Arena scratch = {0};
    Random seeds = {seed};
    unsigned weights[COUNT_OF(REWRITES)];
    weights_vary(&seeds, weights, USUAL_WEIGHTS, COUNT_OF(REWRITES));
    const unsigned count = LEAST_REWRITES + (unsigned)random_below(&seeds, MAX_REWRITES - LEAST_REWRITES + 1);
    for (unsigned i = 0; i < count; i++) {
        Style changed;
        Rewriter rewriter = {plan, &changed, {random_bits(&seeds)}, seed};
        Rewrite *rewrite = REWRITES[weights_pick(&rewriter.random, weights, COUNT_OF(REWRITES))];
        if (has_task && i == 0)
            rewrite = make_task;
        for (unsigned attempt = 0; attempt < ATTEMPTS && !result.names[i] && !(left_out >> i & 1); attempt++) {
            changed = result.style;
            const char *name = rewrite(&rewriter);
            arena_reset(&scratch);
            if (name && print_program(&scratch, plan, &changed, TWIN_BOTH)) {
                result.style = changed;
                result.names[i] = name;
            }
        }
    }
    arena_free(&scratch);
    return result;
}
