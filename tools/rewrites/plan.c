// Makes a plan by sending one loan on a journey.
//
// A *carrier* is a place: a variable, and the path from it to a number. The path of the *cargo* passes through at least
// one reference. Each hop adds steps that give a new carrier for the same number, and the old one is not used again, so
// the steps obey the rules of loans by construction. For example:
//
//     var v0 = 1;                          v0
//     let v1 = borrow mut v0;              *v1          a loan
//     var v2 = S { f0: "a", f1: v1 };      *v2.f1       a wrapping
//     var v3 = f1(v2);                     *v3!         a call, in whose body the journey goes on
//
// To store the cargo, a *holder* with an empty slot is declared, and a mutable reference to it makes a journey of its
// own as the *writer*, whose path leads to the slot. Afterwards the holder is the carrier.
//
// At the end the number is read. Each reference on the path records the owner of its referent, and the unsafe twin
// destroys one of those owners just before the read, where the safe twin does so after it.
#include "plan.h"

#include "weights.h"

#include <string.h>

enum { MAX_CALL_DEPTH = 3, MAX_DELIVERY_DEPTH = 2, MAX_HOPS = 5, MAX_FAILURES = 16 };

typedef enum {
    HOP_CALL,
    HOP_STORE,
    HOP_LEND,
    HOP_WRAP,
    HOP_TAKE,
    HOP_LEND_PART,
    HOP_SPLIT,
    HOP_CHOOSE,
    HOP_CHAIN,
    HOP_COUNT
} Hop;

typedef struct {
    Plan *plan;
    Arena *arena;
    Random *random;
    Twins twins;       // Those that new steps belong to.
    bool wants_escape; // The unsafe twin is still to make a callee's cargo out of that callee's locals.
    unsigned weights[HOP_COUNT];
    unsigned hops_left;
} Builder;

// Where a journey takes place, and what it may do.
typedef struct Leg Leg;
struct Leg {
    const Leg *caller;
    Function *function;
    unsigned depth;
    bool may_lend;  // The carrier stays in this function, so it may borrow from locals.
    bool is_writer; // The path must stay mutable, and what it passes must stay where it is.
};

static unsigned below(Builder *builder, unsigned bound) {
    return (unsigned)random_below(builder->random, bound);
}

static bool chance(Builder *builder, unsigned percent) {
    return below(builder, 100) < percent;
}

static const Type *type(Builder *builder, TypeKind kind, const Type *part) {
    return type_of(&builder->plan->types, kind, part);
}

static const Type *view_type(Builder *builder) {
    return type(builder, TYPE_VIEW, type(builder, TYPE_BYTE, NULL));
}

// Steps and values.

static Place whole(Variable *variable) {
    return (Place){.root = variable};
}

static Variable *new_variable(Builder *builder, const Type *of) {
    return arena_copy(builder->arena, &(Variable){builder->plan->variable_count++, of, 0}, 1, sizeof(Variable));
}

static const Value *new_value(Builder *builder, Value value) {
    return arena_copy(builder->arena, &value, 1, sizeof value);
}

static const Value *constant(Builder *builder, const Type *of) {
    return new_value(builder, (Value){.kind = VALUE_CONSTANT, .type = of});
}

static const Value *use(Builder *builder, Place place) {
    return new_value(builder, (Value){.kind = VALUE_USE, .type = place_type(place), .place = place});
}

static const Value *borrow(Builder *builder, const Type *reference, Place place) {
    return new_value(builder, (Value){.kind = VALUE_BORROW, .type = reference, .place = place});
}

static const Value *wrapped(Builder *builder, const Type *wrapper, const Value *part) {
    return new_value(builder, (Value){.kind = VALUE_WRAP, .type = wrapper, .parts = {part}});
}

static void add_step(Builder *builder, Function *function, StepKind kind, Place place, const Value *value) {
    const Step step = {kind, builder->twins, builder->plan->step_count++, place, value};
    VEC_PUSH(builder->arena, &function->steps, step);
}

static void add_brace(Builder *builder, Function *function, StepKind kind) {
    add_step(builder, function, kind, (Place){0}, NULL);
}

static void move_last_step(Function *function, uint32_t position) {
    Step *steps = function->steps.items;
    const Step last = VEC_LAST(&function->steps);
    memmove(steps + position + 1, steps + position, (function->steps.count - 1 - position) * sizeof *steps);
    steps[position] = last;
}

static Variable *declare(Builder *builder, Function *function, const Value *value) {
    INVARIANT(value);
    Variable *variable = new_variable(builder, value->type);
    add_step(builder, function, STEP_LET, whole(variable), value);
    return variable;
}

static Variable *declare_vector(Builder *builder, Function *function, const Value *element) {
    INVARIANT(element);
    Variable *vector = declare(builder, function, constant(builder, type(builder, TYPE_VECTOR, element->type)));
    add_step(builder, function, STEP_PUSH, whole(vector), element);
    return vector;
}

// A value of any type, with new variables to own what it refers to. The `length` edges of `path` exist in it.
static const Value *some_value(Builder *builder, Function *function, const Type *of, const Edge *path,
                               unsigned length) {
    if (length == 0 && of->has_constant)
        return constant(builder, of);
    if (of->kind == TYPE_VIEW)
        return borrow(builder, of,
                      whole(declare(builder, function, constant(builder, type(builder, TYPE_STRING, NULL)))));
    Value wrapper = {.kind = VALUE_WRAP, .type = of};
    for (unsigned i = 0; i < of->part_count; i++)
        wrapper.parts[i] = length != 0 && path->part == i
                               ? some_value(builder, function, of->parts[i], path + 1, length - 1)
                               : some_value(builder, function, of->parts[i], NULL, 0);
    const Value *first = wrapper.parts[0];
    if (of->kind == TYPE_VECTOR)
        return use(builder, whole(declare_vector(builder, function, first)));
    if (of->kind == TYPE_SLICE)
        return borrow(builder, of, whole(declare_vector(builder, function, first)));
    return is_reference(of) ? borrow(builder, of, whole(declare(builder, function, first)))
                            : new_value(builder, wrapper);
}

// Paths.

// `place`, continued by the edges of `rest` from `start` on.
static Place extend(Builder *builder, Place place, Place rest, unsigned start) {
    const unsigned length = place.length + rest.length - start;
    Edge *edges = ARENA_ARRAY(builder->arena, Edge, length);
    for (unsigned i = 0; i < length; i++)
        edges[i] = i < place.length ? place.edges[i] : rest.edges[i - place.length + start];
    return (Place){place.root, edges, length};
}

static Place extend_by(Builder *builder, Place place, Edge edge) {
    return extend(builder, place, (Place){NULL, &edge, 1}, 0);
}

static bool passes_reference(Place place, unsigned start) {
    for (unsigned i = start; i < place.length; i++)
        if (is_reference(place.edges[i].from))
            return true;
    return false;
}

// What lies on the way to a place.
typedef struct {
    bool is_direct;         // Only fields, so that it can be moved out.
    bool is_behind;         // A reference.
    bool is_shared;         // A shared reference.
    bool is_in_container;   // An optional, a vector or a box before any reference. To pass it is to lend the root.
    bool is_in_one_of_many; // An element or a payload, of which two parts cannot be lent at once.
    Variable *owner;
    bool is_on_heap;
} Way;

static Way way_to(Place place) {
    Way way = {.is_direct = true, .owner = place.root};
    for (unsigned i = 0; i < place.length; i++) {
        const Edge *edge = &place.edges[i];
        const TypeKind kind = edge->from->kind;
        way.is_direct &= kind == TYPE_STRUCT;
        way.is_in_one_of_many |= kind == TYPE_OPTIONAL || kind == TYPE_VECTOR || kind == TYPE_SLICE;
        if (is_reference(edge->from)) {
            way.is_behind = true;
            way.is_shared |= !is_exclusive(edge->from);
            way.owner = edge->owner;
            way.is_on_heap = edge->is_on_heap;
        } else if (kind != TYPE_STRUCT) {
            way.is_in_container |= !way.is_behind;
            way.is_on_heap |= kind != TYPE_OPTIONAL;
        }
    }
    return way;
}

// A value that is not yet in a variable, and the path from it to the carrier's end. Without a value, a failure.
typedef struct {
    const Value *value;
    Place path;
} Load;

static Load load_whole(Builder *builder, Place carrier) {
    return (Load){use(builder, whole(carrier.root)), carrier};
}

static Place unload(Builder *builder, const Leg *leg, Load load) {
    return (Place){declare(builder, leg->function, load.value), load.path.edges, load.path.length};
}

// Hops within one function.

// Lends the place `length` edges along the carrier.
static Load lend_part(Builder *builder, const Leg *leg, Place carrier, unsigned length, bool wants_mutable) {
    const Place part = place_prefix(carrier, length);
    const Type *of = place_type(part);
    const Way way = way_to(part);
    if (!can_be_lent(of) || of->kind == TYPE_BYTE || (!leg->may_lend && (!way.is_behind || way.is_in_container)))
        return (Load){0};
    if (!way.is_behind)
        carrier.root->lent_at = leg->function->steps.count;
    const bool is_mutable = !way.is_shared && (wants_mutable || leg->is_writer);
    const bool is_slice = is_mutable && of->kind == TYPE_VECTOR && length < carrier.length &&
                          (!of->holds_loans || of->parts[0]->is_copy) && can_be_lent(of->parts[0]) &&
                          chance(builder, 50);
    const Type *reference =
        is_slice ? type(builder, TYPE_SLICE, of->parts[0]) : type(builder, is_mutable ? TYPE_MUTABLE : TYPE_SHARED, of);
    const Edge edge = {reference, 0, way.owner, way.is_on_heap || is_slice};
    return (Load){borrow(builder, reference, part),
                  extend(builder, (Place){NULL, &edge, 1}, carrier, length + is_slice)};
}

// Gets the value `length` edges along the carrier, in whatever way its place allows.
static Load take_part(Builder *builder, const Leg *leg, Place carrier, unsigned length) {
    const Place part = place_prefix(carrier, length);
    const Way way = way_to(part);
    if (length == 0 || !passes_reference(carrier, length))
        return (Load){0};
    Value value = {.kind = VALUE_USE, .type = place_type(part), .place = part};
    const Place container = place_prefix(carrier, length - 1);
    const TypeKind container_kind = place_type(container)->kind;
    const bool may_change = !way.is_shared && !(leg->is_writer && way.is_behind);
    const bool can_use = (value.type->is_copy || (is_exclusive(value.type) && !way.is_shared)) &&
                         (leg->may_lend || !way.is_in_container);
    if (container_kind == TYPE_OPTIONAL && way_to(container).is_direct) {
        value.kind = VALUE_UNWRAP;
        value.place = container;
    } else if (way.is_direct || (can_use && chance(builder, 70))) {
        value.kind = VALUE_USE;
    } else if (may_change && (container_kind == TYPE_OPTIONAL || container_kind == TYPE_VECTOR)) {
        value.kind = VALUE_TAKE;
        value.place = container;
    } else if (may_change && value.type->has_constant && !is_reference(value.type)) {
        value.kind = VALUE_REPLACE;
    } else {
        return (Load){0};
    }
    return (Load){new_value(builder, value), extend(builder, (Place){0}, carrier, length)};
}

// A struct of the load and some other fields, in any order.
static Load beside(Builder *builder, Load load, const Value *const *others, unsigned other_count) {
    const unsigned position = below(builder, other_count + 1);
    Value value = {.kind = VALUE_WRAP};
    const Type *fields[MAX_PARTS];
    for (unsigned i = 0; i <= other_count; i++) {
        value.parts[i] = i == position ? load.value : others[i - (i > position)];
        fields[i] = value.parts[i]->type;
    }
    value.type = type_struct(&builder->plan->types, fields, other_count + 1);
    const Edge edge = {.from = value.type, .part = position};
    return (Load){new_value(builder, value), extend(builder, (Place){NULL, &edge, 1}, load.path, 0)};
}

// Makes a struct of references to two parts of one value.
static Load split(Builder *builder, const Leg *leg, Place carrier) {
    const unsigned fork = below(builder, carrier.length);
    const Edge edge = carrier.edges[fork];
    const Way way = way_to(place_prefix(carrier, fork));
    if (edge.from->part_count < 2 || way.is_shared || way.is_in_one_of_many)
        return (Load){0};
    const unsigned other = (edge.part + 1 + below(builder, edge.from->part_count - 1)) % edge.from->part_count;
    const Place sibling = extend_by(builder, place_prefix(carrier, fork), (Edge){.from = edge.from, .part = other});
    const Value *second = is_reference(place_type(sibling))
                              ? use(builder, sibling)
                              : lend_part(builder, leg, sibling, sibling.length, chance(builder, 85)).value;
    if (!second)
        return (Load){0};
    const unsigned length = fork + 1 + below(builder, carrier.length - fork);
    const Load first = is_reference(place_type(place_prefix(carrier, length)))
                           ? take_part(builder, leg, carrier, length)
                           : lend_part(builder, leg, carrier, length, chance(builder, 85));
    return first.value ? beside(builder, first, &second, 1) : first;
}

static const Type *neighbour_type(Builder *builder, const Leg *leg, const Type *carried) {
    const Type *view = view_type(builder);
    const unsigned choice = below(builder, 10);
    if (choice < 2)
        return type(builder, TYPE_NUMBER, NULL);
    if (choice < 4)
        return view;
    if (choice == 4 && carried->kind != TYPE_OPTIONAL)
        return leg->may_lend && chance(builder, 50) ? carried : type(builder, TYPE_OPTIONAL, carried);
    const Type *label = type_struct(&builder->plan->types, &view, 1);
    if (choice < 8)
        return label;
    const Type *setter = type(builder, TYPE_MUTABLE, label);
    return leg->may_lend ? setter : type(builder, TYPE_OPTIONAL, setter);
}

static Load wrap_in_struct(Builder *builder, const Leg *leg, Load load) {
    const Value *others[MAX_PARTS - 1];
    const unsigned count = chance(builder, 30) ? 0 : chance(builder, 85) ? 1 : 2;
    for (unsigned i = 0; i < count; i++)
        others[i] = some_value(builder, leg->function, neighbour_type(builder, leg, load.value->type), NULL, 0);
    return beside(builder, load, others, count);
}

static Place wrap(Builder *builder, const Leg *leg, Place carrier) {
    const Load load = load_whole(builder, carrier);
    const Type *of = load.value->type;
    const unsigned choice = below(builder, 100);
    const bool is_optional = choice < 14 && of->kind != TYPE_OPTIONAL;
    Variable *outer;
    if (is_optional || (choice >= 92 && !of->holds_loans && of->kind != TYPE_OPTIONAL)) {
        const Type *wrapper = type(builder, is_optional ? TYPE_OPTIONAL : TYPE_BOX, of);
        outer = declare(builder, leg->function, wrapped(builder, wrapper, load.value));
    } else if (choice >= 14 && choice < 20) {
        outer = declare_vector(builder, leg->function, load.value);
    } else {
        return unload(builder, leg, wrap_in_struct(builder, leg, load));
    }
    return extend(builder, extend_by(builder, whole(outer), (Edge){.from = outer->type}), carrier, 0);
}

// Puts the carrier in a node of a recursive type, and that behind one or two more.
static Place chain(Builder *builder, const Leg *leg, Place carrier) {
    const bool is_by_reference = leg->may_lend && chance(builder, 80);
    const Type *node = type_node(&builder->plan->types, carrier.root->type, is_by_reference);
    for (unsigned count = 2 + chance(builder, 30), field = 0; count > 0; count--, field = 1) {
        const Type *container = node->parts[field];
        const Load load =
            field == 1 && is_by_reference ? lend_part(builder, leg, carrier, 0, true) : load_whole(builder, carrier);
        Value value = {.kind = VALUE_WRAP, .type = node};
        value.parts[field] = container->kind == TYPE_VECTOR
                                 ? use(builder, whole(declare_vector(builder, leg->function, load.value)))
                                 : wrapped(builder, container, load.value);
        value.parts[!field] = constant(builder, node->parts[!field]);
        const Edge edges[] = {{.from = node, .part = field}, {.from = container}};
        carrier = unload(builder, leg,
                         (Load){new_value(builder, value), extend(builder, (Place){NULL, edges, 2}, load.path, 0)});
    }
    return carrier;
}

// Makes the carrier one of two values that a variable may have, so that its references have two possible targets.
static Place choose(Builder *builder, const Leg *leg, Place carrier) {
    const Type *of = carrier.root->type;
    const Value *decoy = some_value(builder, leg->function, of, NULL, 0);
    const Value choice = {.kind = VALUE_CHOICE, .type = of, .parts = {use(builder, whole(carrier.root)), decoy}};
    return unload(builder, leg, (Load){new_value(builder, choice), carrier});
}

// Lends the carrier's variable, in a struct if its type cannot be lent.
static Place lend(Builder *builder, const Leg *leg, Place carrier, bool wants_mutable) {
    if (!can_be_lent(carrier.root->type))
        carrier = unload(builder, leg, wrap_in_struct(builder, leg, load_whole(builder, carrier)));
    return unload(builder, leg, lend_part(builder, leg, carrier, 0, wants_mutable));
}

// Hops between functions.

static Place travel(Builder *builder, const Leg *leg, Place carrier, unsigned hops);

static bool may_call(const Builder *builder, const Leg *leg) {
    enum { KEPT_FOR_THE_READ = 1 };
    return leg->depth < MAX_CALL_DEPTH && builder->plan->function_count + KEPT_FOR_THE_READ < MAX_FUNCTIONS;
}

static Leg enter(Builder *builder, const Leg *caller) {
    Function *function = &builder->plan->functions[builder->plan->function_count];
    *function = (Function){.id = builder->plan->function_count++, .caller = caller->function};
    function->names_regions = chance(builder, 30);
    function->has_region_bound = chance(builder, 80);
    return (Leg){caller, function, caller->depth + 1, false, caller->is_writer};
}

static Place pass(Builder *builder, Function *callee, Place carrier) {
    const Parameter parameter = {carrier.root, new_variable(builder, carrier.root->type), false};
    callee->parameters[callee->parameter_count++] = parameter;
    return (Place){parameter.variable, carrier.edges, carrier.length};
}

static const Value *call_of(Builder *builder, const Function *callee) {
    const Type *result = callee->result ? callee->result->type : NULL;
    return new_value(builder, (Value){.kind = VALUE_CALL, .type = result, .callee = callee});
}

static void add_call(Builder *builder, Function *caller, const Function *callee) {
    add_step(builder, caller, STEP_CALL, (Place){0}, call_of(builder, callee));
}

// Passes the cargo to a callee. If an escape is wanted, the unsafe twin puts a look-alike in its place there, which
// borrows from the callee's locals.
static Place pass_cargo(Builder *builder, const Leg *callee, Place carrier) {
    carrier = pass(builder, callee->function, carrier);
    if (!builder->wants_escape || callee->is_writer || chance(builder, 30))
        return carrier;
    builder->wants_escape = false;
    builder->twins = TWIN_UNSAFE;
    Variable *cargo = declare(builder, callee->function,
                              some_value(builder, callee->function, carrier.root->type, carrier.edges, carrier.length));
    builder->twins = TWIN_SAFE;
    add_step(builder, callee->function, STEP_LET, whole(cargo), use(builder, whole(carrier.root)));
    builder->twins = TWIN_BOTH;
    return (Place){cargo, carrier.edges, carrier.length};
}

static Place call(Builder *builder, const Leg *leg, Place carrier) {
    const Leg callee = enter(builder, leg);
    carrier = travel(builder, &callee, pass_cargo(builder, &callee, carrier), 1 + chance(builder, 35));
    callee.function->result = carrier.root;
    return unload(builder, leg, (Load){call_of(builder, callee.function), carrier});
}

// Declares a holder, and gives the path to a slot in it: a `cargo`, or an empty optional or vector of that.
static Place declare_holder(Builder *builder, const Leg *leg, const Type *cargo) {
    const unsigned choice = below(builder, 100);
    const Type *slot = cargo;
    if (choice < 12)
        slot = type(builder, TYPE_VECTOR, cargo);
    else if (cargo->kind != TYPE_OPTIONAL && (choice < 45 || !(cargo->has_constant || leg->may_lend)))
        slot = type(builder, TYPE_OPTIONAL, cargo);
    Load load = {some_value(builder, leg->function, slot, NULL, 0), {0}};
    if (!can_be_lent(slot) || chance(builder, 40))
        load = wrap_in_struct(builder, leg, load);
    Place holder = unload(builder, leg, load);
    if (leg->may_lend && chance(builder, 15))
        holder =
            unload(builder, leg, wrap_in_struct(builder, leg, load_whole(builder, lend(builder, leg, holder, true))));
    else if (holder.root->type->kind == TYPE_STRUCT && chance(builder, 3 * builder->weights[HOP_CHAIN]))
        holder = chain(builder, leg, holder);
    return holder;
}

// Gives the function a reference to a holder of its caller's, so that a store goes from one argument to another.
static Place borrow_holder(Builder *builder, const Leg *leg, const Type *cargo) {
    leg->function->borrows_holder = true;
    return pass(builder, leg->function, lend(builder, leg->caller, declare_holder(builder, leg->caller, cargo), true));
}

// Gives the path from the slot to the cargo's end.
static Place fill_slot(Builder *builder, Function *function, Place slot, Place cargo) {
    const Type *of = place_type(slot);
    const Value *value = use(builder, whole(cargo.root));
    if (of == value->type) {
        add_step(builder, function, STEP_STORE, slot, value);
        return cargo;
    }
    if (of->kind == TYPE_VECTOR)
        add_step(builder, function, STEP_PUSH, slot, value);
    else
        add_step(builder, function, STEP_STORE, slot, wrapped(builder, of, value));
    return extend(builder, (Place){NULL, &(Edge){.from = of}, 1}, cargo, 0);
}

// In the unsafe twin, makes the steps from `start` on the first ones, and opens a block after them.
static void hoist_in_unsafe_twin(Builder *builder, Function *function, uint32_t start) {
    const uint32_t count = function->steps.count - start;
    for (uint32_t i = 0; i < count; i++) {
        Step *original = &function->steps.items[start + 2 * i];
        Step copy = *original;
        original->twins = TWIN_SAFE;
        copy.twins = TWIN_UNSAFE;
        VEC_PUSH(builder->arena, &function->steps, copy);
        move_last_step(function, i);
    }
    builder->twins = TWIN_UNSAFE;
    add_brace(builder, function, STEP_OPEN);
    move_last_step(function, count);
    builder->twins = TWIN_BOTH;
}

// Stores the cargo in a new holder, here or some calls down. With `ends_owners`, all that the function has declared so
// far ends after the store in the unsafe twin.
static Place store(Builder *builder, const Leg *leg, Place cargo, bool ends_owners) {
    Leg legs[MAX_DELIVERY_DEPTH + 1] = {*leg};
    unsigned last = 0;
    for (; last < MAX_DELIVERY_DEPTH && may_call(builder, &legs[last]) && chance(builder, last ? 15 : 65); last++) {
        legs[last + 1] = enter(builder, &legs[last]);
        legs[last + 1].function->is_packed = chance(builder, 65);
        cargo = travel(builder, &legs[last + 1], pass_cargo(builder, &legs[last + 1], cargo), chance(builder, 35));
    }
    const uint32_t start = leg->function->steps.count;
    const bool is_borrowed =
        !ends_owners && leg->caller && leg->caller->may_lend && !leg->function->borrows_holder && chance(builder, 50);
    const Place holder = (is_borrowed ? borrow_holder : declare_holder)(builder, leg, cargo.root->type);
    if (ends_owners)
        hoist_in_unsafe_twin(builder, leg->function, start);

    // The block ends whatever holds the writer and needs drop.
    add_brace(builder, leg->function, STEP_OPEN);
    Place writer = holder;
    for (unsigned i = 0; i <= last; i++) {
        legs[i].may_lend = legs[i].is_writer = true;
        if (i == 0) {
            writer = unload(builder, legs, lend_part(builder, legs, holder, is_borrowed, true));
        } else {
            writer = pass(builder, legs[i].function, writer);
            legs[i].function->parameters[legs[i].function->parameter_count - 1].is_writer = true;
        }
        writer = travel(builder, &legs[i], writer, chance(builder, 45) ? 0 : 1 + chance(builder, 25));
    }
    const Place stored = fill_slot(builder, legs[last].function, writer, cargo);
    for (unsigned i = last; i > 0; i--)
        add_call(builder, legs[i - 1].function, legs[i].function);
    add_brace(builder, leg->function, STEP_CLOSE);
    if (ends_owners) {
        builder->twins = TWIN_UNSAFE;
        add_brace(builder, leg->function, STEP_CLOSE);
        builder->twins = TWIN_BOTH;
    }
    return extend(builder, holder, stored, 0);
}

static Place try_unload(Builder *builder, const Leg *leg, Load load) {
    return load.value ? unload(builder, leg, load) : (Place){0};
}

// Gives a place without a root if the hop cannot be made from here.
static Place try_hop(Builder *builder, const Leg *leg, Place carrier, Hop hop) {
    const Place none = {0};
    switch (hop) {
    case HOP_CALL:
        return may_call(builder, leg) ? call(builder, leg, carrier) : none;
    case HOP_STORE:
        return !leg->is_writer || chance(builder, 40) ? store(builder, leg, carrier, false) : none;
    case HOP_LEND:
        return leg->may_lend ? lend(builder, leg, carrier, chance(builder, 80)) : none;
    case HOP_WRAP:
        return wrap(builder, leg, carrier);
    case HOP_TAKE:
        return try_unload(builder, leg, take_part(builder, leg, carrier, below(builder, carrier.length + 1)));
    case HOP_LEND_PART: {
        const unsigned length = below(builder, carrier.length + 1);
        return try_unload(builder, leg, lend_part(builder, leg, carrier, length, chance(builder, 75)));
    }
    case HOP_SPLIT:
        return try_unload(builder, leg, split(builder, leg, carrier));
    case HOP_CHOOSE:
        return leg->may_lend || carrier.root->type->has_constant ? choose(builder, leg, carrier) : none;
    case HOP_CHAIN:
        return carrier.root->type->kind != TYPE_OPTIONAL ? chain(builder, leg, carrier) : none;
    case HOP_COUNT:
        break;
    }
    UNREACHABLE();
}

static Place travel(Builder *builder, const Leg *leg, Place carrier, unsigned hops) {
    for (unsigned failures = 0; hops > 0 && builder->hops_left > 0 && failures < MAX_FAILURES;) {
        builder->hops_left--;
        const Place next =
            try_hop(builder, leg, carrier, (Hop)weights_pick(builder->random, builder->weights, HOP_COUNT));
        if (next.root) {
            carrier = next;
            hops--;
        } else {
            builder->hops_left++;
            failures++;
        }
    }
    return carrier;
}

// The start and the end.

static Place first_loan(Builder *builder, const Leg *leg) {
    Place carrier;
    if (chance(builder, 15)) {
        Variable *text = declare(builder, leg->function, constant(builder, type(builder, TYPE_STRING, NULL)));
        text->lent_at = leg->function->steps.count;
        Variable *view = declare(builder, leg->function, borrow(builder, view_type(builder), whole(text)));
        carrier = extend_by(builder, whole(view), (Edge){view->type, 0, text, true});
        if (chance(builder, 60))
            return carrier;
    } else {
        carrier = whole(declare(builder, leg->function, constant(builder, type(builder, TYPE_NUMBER, NULL))));
    }
    for (unsigned wraps = chance(builder, 20) ? 0 : 1 + chance(builder, 35); wraps > 0; wraps--)
        carrier = wrap(builder, leg, carrier);
    return lend(builder, leg, carrier, chance(builder, 80));
}

static void read_cargo(Builder *builder, const Leg *leg, Place carrier) {
    if (chance(builder, 65)) {
        add_step(builder, leg->function, STEP_READ, carrier, NULL);
        return;
    }
    Function *reader = enter(builder, leg).function;
    add_step(builder, reader, STEP_READ, pass(builder, reader, carrier), NULL);
    add_call(builder, leg->function, reader);
}

static const Edge *pick_reference(Builder *builder, Place carrier) {
    for (;;) {
        const Edge *edge = &carrier.edges[below(builder, carrier.length)];
        if (is_reference(edge->from))
            return edge;
    }
}

// Moves the referent's owner away, or frees the referent by an assignment, direct or through a second reference.
static void add_destruction(Builder *builder, Function *function, const Edge *reference, unsigned choice) {
    Variable *owner = reference->owner;
    if (!reference->is_on_heap || !owner->type->has_constant || choice == 0) {
        add_step(builder, function, STEP_DISCARD, whole(owner), NULL);
        return;
    }
    Place target = whole(owner);
    if (choice == 1 && can_be_lent(owner->type)) {
        const Type *alias = type(builder, TYPE_MUTABLE, owner->type);
        target = whole(declare(builder, function, borrow(builder, alias, target)));
        target = extend_by(builder, target, (Edge){.from = alias});
    }
    add_step(builder, function, STEP_STORE, target, constant(builder, owner->type));
}

// To destroy such a variable is to use its loans.
static bool declares_holder_with_drop(const Function *function, uint32_t start) {
    for (uint32_t i = start; i < function->steps.count; i++) {
        const Step *step = &function->steps.items[i];
        if (step->kind == STEP_LET && step->value->type->needs_drop && step->value->type->holds_loans)
            return true;
    }
    return false;
}

static void destroy_and_read(Builder *builder, const Leg *leg, Place carrier) {
    const Edge *reference = pick_reference(builder, carrier);
    const unsigned choice = below(builder, 3);
    builder->twins = TWIN_UNSAFE;
    add_destruction(builder, leg->function, reference, choice);
    builder->twins = TWIN_BOTH;
    read_cargo(builder, leg, carrier);
    builder->twins = TWIN_SAFE;
    if (declares_holder_with_drop(leg->function, reference->owner->lent_at)) {
        add_brace(builder, leg->function, STEP_OPEN);
        move_last_step(leg->function, reference->owner->lent_at);
        add_brace(builder, leg->function, STEP_CLOSE);
    }
    add_destruction(builder, leg->function, reference, choice);
    builder->twins = TWIN_BOTH;
}

static void tell_story(Builder *builder, const Leg *leg) {
    const bool tries_escape = chance(builder, 15);
    builder->wants_escape = tries_escape;
    Place carrier = travel(builder, leg, first_loan(builder, leg), 1 + below(builder, 3));
    const bool has_escaped = tries_escape && !builder->wants_escape;
    builder->wants_escape = false;
    if (has_escaped) {
        read_cargo(builder, leg, carrier);
    } else if (chance(builder, 25)) {
        read_cargo(builder, leg, store(builder, leg, carrier, true));
    } else {
        // A carrier with less in it has fewer reasons to keep the loan.
        for (unsigned i = 0; i < 2; i++) {
            const Load load = take_part(builder, leg, carrier, below(builder, carrier.length));
            carrier = load.value ? unload(builder, leg, load) : carrier;
        }
        destroy_and_read(builder, leg, carrier);
    }
}

void plan_make(Plan *plan, Arena *arena, Random *random) {
    *plan = (Plan){.types = {.arena = arena}, .function_count = 1};
    static const unsigned USUAL_WEIGHTS[HOP_COUNT] = {
        [HOP_CALL] = 8,      [HOP_STORE] = 5,  [HOP_LEND] = 2,   [HOP_WRAP] = 5, [HOP_TAKE] = 6,
        [HOP_LEND_PART] = 2, [HOP_SPLIT] = 12, [HOP_CHOOSE] = 2, [HOP_CHAIN] = 1};
    Builder builder = {.plan = plan, .arena = arena, .random = random, .twins = TWIN_BOTH, .hops_left = MAX_HOPS};
    weights_vary(random, builder.weights, USUAL_WEIGHTS, HOP_COUNT);
    Leg leg = {.function = plan->functions, .may_lend = true};
    if (chance(&builder, 35)) {
        // Rewrites can make this function generic, or a `drop` block, which they cannot do to `main`.
        Function *host = enter(&builder, &leg).function;
        pass(&builder, host,
             whole(declare(&builder, leg.function, constant(&builder, type(&builder, TYPE_BYTE, NULL)))));
        add_call(&builder, leg.function, host);
        leg.function = host;
    }
    tell_story(&builder, &leg);
}
