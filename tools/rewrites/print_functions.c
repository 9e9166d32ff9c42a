// Functions and their calls, by every route. A callee is printed when its call is, and a body before its header,
// because the bounds of a type parameter are those that the body and its callees turn out to need.
#include "printer.h"

// A function, with what follows from its style and its caller's.
typedef struct {
    Printer *printer;
    const Function *function;
    Route route;
    Relay relay;
    Pack pack; // PACK_AS_PLANNED if there is none.
    Generics generics;
    TypeSet shared; // The types in its signature that it or its caller knows as abstract.
} Callee;

// The function is a member of the struct of its arguments, which therefore has its generics.
static bool is_member(Route route) {
    return route == ROUTE_METHOD || route == ROUTE_BOUND || route == ROUTE_DYN || route == ROUTE_DROP;
}

static bool is_called_by_name(Route route) {
    return route == ROUTE_DIRECT || route == ROUTE_RECURSIVE || route == ROUTE_TASK;
}

static const Type *parameter_type(const Function *function, unsigned index) {
    return function->parameters[index].variable->type;
}

static TypeSet outermost_in_signature(const Printer *printer, const Function *function, TypeSet set) {
    TypeSet found = function->result ? outermost(printer, function->result->type, set) : 0;
    for (unsigned i = 0; i < function->parameter_count; i++)
        found |= outermost(printer, parameter_type(function, i), set);
    return found;
}

static Generics generics_of(const Printer *printer, const Function *function) {
    const FunctionStyle *style = &printer->style->functions[function->id];
    return is_inline(style->route) ? generics_of(printer, function->caller) : style->generics;
}

// Only a plain function can declare a flow from one parameter to another, so other routes pack the two.
static Pack pack_of(const Function *function, const FunctionStyle *style) {
    const Route route = style->route;
    if (route == ROUTE_THREAD)
        return PACK_AS_PLANNED;
    if (route == ROUTE_METHOD)
        return style->pack == PACK_LENT_STRUCT ? PACK_LENT_STRUCT : PACK_STRUCT;
    if (is_member(route) || route == ROUTE_CAPTURE || (route == ROUTE_TASK && style->relay == RELAY_WRAPPED))
        return PACK_LENT_STRUCT;
    const bool is_plain = is_called_by_name(route);
    if (style->pack == PACK_AS_PLANNED &&
        (function->is_packed || function->borrows_holder || (function->parameter_count > 1 && !is_plain)))
        return PACK_STRUCT;
    return style->pack;
}

static Callee describe(Printer *printer, const Function *function) {
    const FunctionStyle *style = &printer->style->functions[function->id];
    const Generics generics = generics_of(printer, function);
    const TypeSet abstract = generics.abstract | generics_of(printer, function->caller).abstract;
    return (Callee){printer,
                    function,
                    style->route,
                    style->relay,
                    pack_of(function, style),
                    generics,
                    outermost_in_signature(printer, function, abstract)};
}

// The next function after `previous` that `function` calls and is supplied with. Start with `function` itself.
static const Function *next_supplied(const Printer *printer, const Function *function, const Function *previous) {
    for (unsigned i = previous->id + 1; i < printer->plan->function_count; i++)
        if (printer->plan->functions[i].caller == function && is_supplied(printer->style->functions[i].route))
            return &printer->plan->functions[i];
    return NULL;
}

// The struct of the arguments.

static TypeSet pack_parameters(const Callee *callee) {
    return is_member(callee->route) ? declared_parameters(callee->generics) : callee->shared;
}

static Generics pack_generics(const Callee *callee) {
    return is_member(callee->route) ? callee->generics : (Generics){.abstract = callee->shared};
}

static bool pack_has_region(const Callee *callee) {
    bool has_region = false;
    for (unsigned i = 0; i < callee->function->parameter_count; i++)
        has_region |=
            shows_region(callee->printer, parameter_type(callee->function, i), pack_generics(callee).abstract);
    return has_region;
}

// A struct with a `drop` block may get its first argument only once it is inside another value. An analysis then has to
// follow the destruction of that value, and cannot make do with the end of the struct's own temporary.
static bool is_filled_late(const Callee *callee, unsigned index) {
    return index == 0 && callee->route == ROUTE_DROP && callee->relay != RELAY_NONE;
}

// A struct that is lent gives up an argument by leaving null, unless that can be copied, or is only written through.
static bool is_optional_in_pack(const Callee *callee, unsigned index) {
    const Type *type = parameter_type(callee->function, index);
    if (callee->pack != PACK_LENT_STRUCT)
        return false;
    if (type->is_copy)
        return (type->within & callee->shared) || is_filled_late(callee, index);
    return !callee->function->parameters[index].is_writer || callee->function->borrows_holder || !is_exclusive(type) ||
           (type->bit & callee->shared);
}

static const char *pack_text(const Callee *callee, Generics generics, const char *region) {
    Printer *printer = callee->printer;
    const Function *function = callee->function;
    if (callee->pack == PACK_PAIR) {
        printer->uses_helper[HELPER_PAIR] = true;
        return text(printer, "Pair<%s, %s>", type_text(printer, parameter_type(function, 0), generics, region),
                    type_text(printer, parameter_type(function, 1), generics, region));
    }
    const char *arguments = argument_list(printer, pack_parameters(callee), generics, region);
    return text(printer, "Job%u%s", function->id,
                angled(printer, join(printer, region && pack_has_region(callee) ? region : "", arguments)));
}

static const char *pack_parameter_list(const Callee *callee) {
    Printer *printer = callee->printer;
    const Needs needs = is_member(callee->route) ? printer->needs[callee->function->id] : (Needs){0};
    return angled(printer, join(printer, pack_has_region(callee) ? "region r" : "",
                                parameter_list(printer, pack_generics(callee), needs)));
}

static void declare_pack(const Callee *callee, const char *member) {
    Printer *printer = callee->printer;
    const char *fields = "";
    for (unsigned i = 0; i < callee->function->parameter_count; i++) {
        const char *type = type_text(printer, parameter_type(callee->function, i), pack_generics(callee), "r");
        fields = text(printer, is_optional_in_pack(callee, i) ? "%s a%u: (%s)?;" : "%s a%u: %s;", fields, i, type);
    }
    buffer_text(&printer->items, text(printer, "struct Job%u%s {%s %s}\n", callee->function->id,
                                      pack_parameter_list(callee), fields, member));
}

// Signatures.

// The parameters, with their names or as in a function type.
static const char *parameters_text(const Callee *callee, Generics generics, bool has_names, bool has_regions) {
    Printer *printer = callee->printer;
    const Function *function = callee->function;
    if (callee->pack != PACK_AS_PLANNED)
        return text(printer, "%s%s%s", has_names ? text(printer, "p%u_0: ", function->id) : "",
                    callee->pack == PACK_LENT_STRUCT ? "borrow mut " : "",
                    pack_text(callee, generics, has_regions ? "r" : NULL));
    const char *list = "";
    for (unsigned i = 0; i < function->parameter_count; i++) {
        const char *region = !has_regions ? NULL : i == 1 && function->has_region_bound ? "w" : "r";
        const char *type = type_text(printer, parameter_type(function, i), generics, region);
        list = join(printer, list, has_names ? text(printer, "p%u_%u: %s", function->id, i, type) : type);
    }
    return list;
}

static const char *result_text(const Callee *callee, Generics generics, const char *region) {
    const Variable *result = callee->function->result;
    return result ? text(callee->printer, " -> %s", type_text(callee->printer, result->type, generics, region)) : "";
}

static const char *function_type_text(const Callee *callee, Generics generics) {
    return text(callee->printer, "fn(%s)%s", parameters_text(callee, generics, false, false),
                result_text(callee, generics, NULL));
}

// A signature declares a flow between two types if both have a region, or they share a type parameter.
static bool can_declare_flow(const Callee *callee, const Type *from, const Type *to, TypeSet abstract) {
    const Printer *printer = callee->printer;
    if (shows_region(printer, from, abstract) && shows_region(printer, to, abstract))
        return true;
    TypeSet common = outermost(printer, from, abstract) & outermost(printer, to, abstract);
    for (uint32_t i = 0; common != 0; i++, common >>= 1)
        if ((common & 1) && printer->plan->types.all.items[i]->holds_loans)
            return true;
    return false;
}

// The target of a store through a reference has only the names of the referent, which for a `dyn` are those in the
// arguments of its interface.
static bool can_declare_store(const Callee *callee, const Type *cargo, const Type *writer) {
    const Printer *printer = callee->printer;
    const TypeSet abstract = callee->generics.abstract;
    if (!is_exclusive(writer) || (writer->bit & abstract))
        return can_declare_flow(callee, cargo, writer, abstract);
    if (!(writer->bit & printer->style->dyns))
        return can_declare_flow(callee, cargo, writer->parts[0], abstract);
    const TypeSet arguments = struct_parameters(printer, writer->parts[0]);
    for (uint32_t i = 0; i < printer->plan->types.all.count; i++) {
        const Type *argument = printer->plan->types.all.items[i];
        if ((argument->bit & arguments) && can_declare_flow(callee, cargo, argument, abstract))
            return true;
    }
    return false;
}

static bool can_declare_flows(const Callee *callee) {
    const Function *function = callee->function;
    const Type *first = parameter_type(function, 0);
    if (!function->result)
        return function->parameter_count == 1 || callee->pack != PACK_AS_PLANNED ||
               can_declare_store(callee, first, parameter_type(function, 1));
    // What is supplied has only the flows of the interface or function type by which the caller knows it.
    return callee->pack != PACK_LENT_STRUCT && callee->route != ROUTE_THREAD &&
           can_declare_flow(callee, first, function->result->type, callee->generics.abstract) &&
           (!is_supplied(callee->route) || can_declare_flow(callee, first, function->result->type, callee->shared));
}

// Gives the type arguments with which `user` names the callee, whose bounds it must then meet. Whatever is abstract
// to the user must be so to the callee too, if the callee's signature or bounds mention it.
static const char *instantiate(Body *user, const Callee *callee) {
    Printer *printer = user->printer;
    const Function *function = callee->function;
    const Needs needs = printer->needs[function->id];
    const TypeSet own = callee->generics.abstract, either = own | user->generics.abstract;
    TypeSet mentioned = outermost_in_signature(printer, function, either);
    for (const Function *other = function; (other = next_supplied(printer, function, other));)
        mentioned |= outermost_in_signature(printer, other, either);
    for (uint32_t i = 0; i < printer->plan->types.all.count; i++) {
        const Type *type = printer->plan->types.all.items[i];
        if (type->bit & needs.copied)
            user->needs->copied |= copied_with(type, user->generics.abstract);
        for (unsigned part = 0; (type->bit & needs.opened) && part < type->part_count; part++)
            mentioned |= outermost(printer, type->parts[part], either);
    }
    user->needs->opened |= needs.opened & user->generics.abstract;
    require(printer, !(mentioned & ~own));
    const Type *holder = callee->generics.holder;
    if (holder && (holder->bit & user->generics.abstract))
        require(printer, user->generics.holder == holder && user->generics.item == callee->generics.item);
    return argument_list(printer, declared_parameters(callee->generics), user->generics, NULL);
}

// Bodies.

// `source` is the struct of the arguments, if there is one.
static void print_contents(Body *body, const Callee *callee, const char *source) {
    Printer *printer = body->printer;
    const Function *function = callee->function;
    for (unsigned i = 0; i < function->parameter_count; i++) {
        const Variable *variable = function->parameters[i].variable;
        const char *value = callee->route == ROUTE_THREAD ? text(printer, "v%u", function->parameters[i].argument->id)
                            : callee->pack == PACK_AS_PLANNED ? text(printer, "p%u_%u", function->id, i)
                            : is_optional_in_pack(callee, i)  ? text(printer, "replace(mut %s.a%u, null)!", source, i)
                                                              : text(printer, "%s.a%u", source, i);
        line(body, "%s v%u = %s;", declaration_keyword(body, variable->type), variable->id, value);
    }
    print_steps(body);
    if (function->result)
        line(body, "return v%u;", function->result->id);
}

static void print_recursion(Body *body, const Callee *callee) {
    Printer *printer = body->printer;
    const Function *function = callee->function;
    const char *arguments = text(printer, "p%u_0", function->id);
    if (callee->pack == PACK_AS_PLANNED && function->parameter_count == 2)
        arguments = text(printer, "%s, p%u_1", arguments, function->id);
    const char *types = argument_list(printer, declared_parameters(callee->generics), callee->generics, NULL);
    line(body,
         function->result ? "if (again) { return f%u%s(%s, false); }" : "if (again) { f%u%s(%s, false); return; }",
         function->id, angled(printer, types), arguments);
}

// Gives the braces and what is between them.
static const char *body_text(const Callee *callee, const Body *caller, const char *source) {
    Printer *printer = callee->printer;
    const bool is_closure = is_inline(callee->route);
    Buffer out = {.arena = printer->arena};
    Body body = {.printer = printer,
                 .function = callee->function,
                 .generics = callee->generics,
                 .needs = is_closure ? caller->needs : &printer->needs[callee->function->id],
                 .out = &out,
                 .indent =
                     1 + (is_closure ? caller->indent : is_member(callee->route) || callee->route == ROUTE_STATIC)};
    buffer_text(&out, "{\n");
    if (callee->route == ROUTE_RECURSIVE)
        print_recursion(&body, callee);
    print_contents(&body, callee, source);
    buffer_repeat(&out, ' ', 4 * (size_t)(body.indent - 1));
    buffer_char(&out, '}');
    return buffer_string(&out);
}

// Declarations.

static const char *operation_text(const Callee *callee, Generics generics) {
    Printer *printer = callee->printer;
    return text(printer, "Op%u%s", callee->function->id,
                angled(printer, argument_list(printer, callee->shared, generics, NULL)));
}

static void declare_function(const Callee *callee, const char *body) {
    Printer *printer = callee->printer;
    const Function *function = callee->function;
    const bool has_two = function->parameter_count == 2 && callee->pack == PACK_AS_PLANNED;
    const bool is_plain = is_called_by_name(callee->route);
    const bool has_regions = has_two || (is_plain && function->names_regions);
    const char *regions = has_two && function->has_region_bound ? "region w, region r: w"
                          : has_regions                         ? "region r"
                                                                : "";
    const char *generics =
        join(printer, regions, parameter_list(printer, callee->generics, printer->needs[function->id]));
    const char *parameters = parameters_text(callee, callee->generics, true, has_regions);
    if (callee->route == ROUTE_RECURSIVE)
        parameters = join(printer, parameters, "again: bool");
    for (const Function *other = function; (other = next_supplied(printer, function, other));) {
        const Callee supplied = describe(printer, other);
        if (supplied.route == ROUTE_STATIC)
            generics = join(printer, generics,
                            text(printer, "B%u: %s", other->id, operation_text(&supplied, callee->generics)));
        else
            parameters = join(printer, parameters,
                              text(printer, "g%u: %s", other->id, function_type_text(&supplied, callee->generics)));
    }
    buffer_text(&printer->items, text(printer, "%sfn f%u%s(%s)%s %s\n", callee->route == ROUTE_TASK ? "async " : "",
                                      function->id, angled(printer, generics), parameters,
                                      result_text(callee, callee->generics, has_regions ? "r" : NULL), body));
}

static void declare_static_function(const Callee *callee, const char *body) {
    Printer *printer = callee->printer;
    const unsigned id = callee->function->id;
    const Generics own = callee->generics, shared = {.abstract = callee->shared};
    const char *tag =
        text(printer, "Tag%u%s", id, angled(printer, argument_list(printer, declared_parameters(own), own, NULL)));
    buffer_text(&printer->items,
                text(printer, "interface %s { fn run(%s)%s; }\nstruct %s {}\n", operation_text(callee, shared),
                     parameters_text(callee, shared, true, false), result_text(callee, shared, NULL), tag));
    buffer_text(&printer->items,
                text(printer, "impl%s %s for %s {\n    fn run(%s)%s %s\n}\n",
                     angled(printer, parameter_list(printer, own, printer->needs[id])), operation_text(callee, own),
                     tag, parameters_text(callee, own, true, false), result_text(callee, own, NULL), body));
}

static void declare_member(const Callee *callee, const char *body) {
    Printer *printer = callee->printer;
    if (callee->route == ROUTE_DROP) {
        declare_pack(callee, text(printer, "\n    drop %s\n", body));
    } else if (callee->route == ROUTE_METHOD) {
        declare_pack(callee,
                     text(printer, "\n    fn run(%sthis)%s %s\n", callee->pack == PACK_LENT_STRUCT ? "borrow mut " : "",
                          result_text(callee, callee->generics, pack_has_region(callee) ? "r" : NULL), body));
    } else {
        printer->uses_helper[HELPER_RUN] = true;
        declare_pack(callee, "");
        buffer_text(&printer->items, text(printer, "impl%s Run for %s {\n    fn run(borrow mut this) %s\n}\n",
                                          pack_parameter_list(callee), pack_text(callee, callee->generics, "r"), body));
    }
}

// Calls.

// Declares the struct of the arguments as a variable if it is to be lent.
static const char *arguments_text(Body *caller, const Callee *callee) {
    Printer *printer = caller->printer;
    const Function *function = callee->function;
    const char *list = "";
    for (unsigned i = 0; i < function->parameter_count; i++) {
        const char *argument = is_filled_late(callee, i)
                                   ? "null"
                                   : text(printer, is_optional_in_pack(callee, i) ? "Some(v%u)" : "v%u",
                                          function->parameters[i].argument->id);
        list = join(printer, list, callee->pack == PACK_AS_PLANNED ? argument : text(printer, "a%u: %s", i, argument));
    }
    if (callee->pack == PACK_AS_PLANNED)
        return list;
    const char *literal = text(printer, "%s { %s }", pack_text(callee, caller->generics, NULL), list);
    if (callee->pack != PACK_LENT_STRUCT || callee->route == ROUTE_DROP)
        return literal;
    line(caller, "var job%u = %s;", function->id, literal);
    return text(printer, "mut job%u", function->id);
}

// The call of the function value `g`, which takes the callee's own arguments and no others.
static const char *value_call_text(Body *caller, const Callee *callee, const char *arguments) {
    Printer *printer = caller->printer;
    const unsigned id = callee->function->id;
    if (callee->relay == RELAY_WRAPPED) {
        line(caller, "let h%u: borrow %s = g%u;", id, function_type_text(callee, caller->generics), id);
        return text(printer, "h%u(%s)", id, arguments);
    }
    if (callee->relay != RELAY_GENERIC || callee->pack == PACK_LENT_STRUCT)
        return text(printer, "g%u(%s)", id, arguments);
    const bool has_result = callee->function->result != NULL;
    printer->uses_helper[has_result ? HELPER_APPLY : HELPER_PERFORM] = true;
    return text(printer, "%s(g%u, %s)", has_result ? "apply" : "perform", id, arguments);
}

static const char *dyn_call_text(Body *caller, const Callee *callee) {
    Printer *printer = caller->printer;
    const unsigned id = callee->function->id;
    line(caller, "let g%u: borrow mut dyn Run = borrow mut job%u;", id, id);
    if (callee->relay == RELAY_GENERIC) {
        printer->uses_helper[HELPER_LAUNCH] = true;
        return text(printer, "launch(g%u)", id);
    }
    if (callee->relay != RELAY_WRAPPED)
        return text(printer, "g%u.run()", id);
    printer->uses_helper[HELPER_PAIR] = true;
    line(caller, "var h%u = Pair { a0: g%u, a1: true };", id, id);
    return text(printer, "h%u.a0.run()", id);
}

static const char *capture_call_text(Body *caller, const Callee *callee, const char *body) {
    const unsigned id = callee->function->id;
    if (callee->relay == RELAY_LIBRARY) {
        line(caller, "let once%u = [true];", id);
        return text(caller->printer, "once%u[..].forEach((unused%u) => %s)", id, id, body);
    }
    line(caller, "let g%u = () => %s;", id, body);
    return text(caller->printer, "g%u()", id);
}

// The end of the block destroys the struct, if nothing does so before.
static void print_destruction(Body *caller, const Callee *callee, const char *literal) {
    const unsigned id = callee->function->id, cargo = callee->function->parameters[0].argument->id;
    if (callee->relay == RELAY_NONE) {
        line(caller, "let job%u = %s;", id, literal);
    } else if (callee->relay == RELAY_LIBRARY) {
        line(caller, "var h%u = Vector<%s>.create();", id, pack_text(callee, caller->generics, NULL));
        line(caller, "h%u.push(%s)!;", id, literal);
        line(caller, "h%u[0].a0 = Some(v%u);", id, cargo);
        if (id % 2)
            line(caller, "h%u.clear();", id);
    } else {
        caller->printer->uses_helper[HELPER_PAIR] = true;
        line(caller, "var h%u = Pair { a0: %s, a1: true };", id, literal);
        line(caller, "h%u.a0.a0 = Some(v%u);", id, cargo);
    }
    if (callee->relay == RELAY_GENERIC) {
        caller->printer->uses_helper[HELPER_DISCARD] = true;
        line(caller, "discard(h%u);", id);
    }
}

// The call of a plain function, which is given what it is to be supplied with.
static const char *plain_call_text(Body *caller, const Callee *callee, const char *arguments) {
    Printer *printer = caller->printer;
    const Function *function = callee->function;
    const char *types = instantiate(caller, callee);
    if (callee->route == ROUTE_RECURSIVE)
        arguments = join(printer, arguments, "true");
    for (const Function *other = function; (other = next_supplied(printer, function, other));) {
        const Callee supplied = describe(printer, other);
        const char *its_types = angled(printer, instantiate(caller, &supplied));
        if (supplied.route == ROUTE_STATIC)
            types = join(printer, types, text(printer, "Tag%u%s", other->id, its_types));
        else
            arguments = join(printer, arguments, text(printer, "f%u%s", other->id, its_types));
    }
    const char *name = text(printer, "f%u%s", function->id, angled(printer, types));
    if (callee->route != ROUTE_VALUE)
        return text(printer, "%s(%s)", name, arguments);
    line(caller, "let g%u = %s;", function->id, name);
    return next_supplied(printer, function, function) ? text(printer, "g%u(%s)", function->id, arguments)
                                                      : value_call_text(caller, callee, arguments);
}

// A closure of `Thread.both` captures nothing that holds a loan, but may capture a reference to anything else.
static bool can_cross_threads(const Callee *callee) {
    const Type *type = parameter_type(callee->function, 0);
    return callee->function->parameter_count == 1 &&
           !(type->within & (callee->shared | callee->printer->style->dyns)) &&
           !(is_reference(type) ? type->parts[0] : type)->holds_loans;
}

// Null if the statements printed so far make the call.
static const char *call_text(Body *caller, const Callee *callee, const char *body) {
    Printer *printer = caller->printer;
    const unsigned id = callee->function->id;
    const char *arguments = arguments_text(caller, callee);
    switch (callee->route) {
    case ROUTE_DIRECT:
    case ROUTE_RECURSIVE:
    case ROUTE_VALUE:
        return plain_call_text(caller, callee, arguments);
    case ROUTE_TASK:
        return text(printer, "Async.run(%s)", plain_call_text(caller, callee, arguments));
    case ROUTE_PASSED:
        return value_call_text(caller, callee, arguments);
    case ROUTE_STATIC:
        return text(printer, "B%u.run(%s)", id, arguments);
    case ROUTE_METHOD:
        return callee->pack == PACK_LENT_STRUCT ? text(printer, "job%u.run()", id)
                                                : text(printer, "(%s).run()", arguments);
    case ROUTE_BOUND:
        printer->uses_helper[HELPER_LAUNCH] = true;
        return text(printer, "launch(%s)", arguments);
    case ROUTE_DYN:
        return dyn_call_text(caller, callee);
    case ROUTE_DROP:
        print_destruction(caller, callee, arguments);
        return NULL;
    case ROUTE_CLOSURE:
        line(caller, "let g%u: %s = (p%u_0) => %s;", id, function_type_text(callee, caller->generics), id, body);
        return value_call_text(caller, callee, arguments);
    case ROUTE_CAPTURE:
        return capture_call_text(caller, callee, body);
    case ROUTE_THREAD:
        require(printer, can_cross_threads(callee));
        return text(printer, "Thread.both(() => %s, () => {})", body);
    case ROUTE_COUNT:
        break;
    }
    UNREACHABLE();
}

static const char *task_body_text(const Callee *callee, const char *work) {
    static const char *const OPENINGS[RELAY_COUNT] = {
        [RELAY_GENERIC] = "Async.scope(0u8, (s) => s.spawn(async move",
        [RELAY_WRAPPED] = "Async.all(async () => Ok(), (async",
        [RELAY_LIBRARY] = "Async.shield(1, (async move",
    };
    if (callee->relay == RELAY_NONE)
        return work;
    return text(callee->printer, "{ await %s () => { %s return Ok(); }))!; }", OPENINGS[callee->relay], work);
}

// A task may not sleep, and any call through a value or a `dyn` may.
static bool may_sleep(const Printer *printer, const Function *function) {
    for (unsigned i = function->id + 1; i < printer->plan->function_count; i++) {
        const Function *other = &printer->plan->functions[i];
        const Route route = printer->style->functions[i].route;
        const bool is_seen =
            route == ROUTE_DIRECT || route == ROUTE_RECURSIVE || (is_member(route) && route != ROUTE_DYN);
        if (other->caller == function && (!is_seen || may_sleep(printer, other)))
            return true;
    }
    return printer->style->dyns != 0;
}

static void declare_callee(Body *caller, const Callee *callee, const char *body) {
    if (is_member(callee->route)) {
        (void)instantiate(caller, callee);
        declare_member(callee, body);
        return;
    }
    if (callee->pack == PACK_STRUCT || callee->pack == PACK_LENT_STRUCT)
        declare_pack(callee, "");
    if (callee->route == ROUTE_STATIC)
        declare_static_function(callee, body);
    else if (!is_inline(callee->route))
        declare_function(callee, callee->route == ROUTE_TASK ? task_body_text(callee, body) : body);
}

const char *print_call(Body *caller, const Function *function) {
    Printer *printer = caller->printer;
    const Callee callee = describe(printer, function);
    const Route outer = printer->style->functions[caller->function->id].route;
    require(printer, !is_supplied(callee.route) ||
                         (caller->function->caller && (outer == ROUTE_DIRECT || outer == ROUTE_VALUE)));
    require(printer, can_declare_flows(&callee) && (callee.route != ROUTE_TASK || !may_sleep(printer, function)));
    if (printer->has_failed)
        return "";

    // The block ends the struct of the arguments, and so runs a `drop` block.
    const bool has_block = callee.pack == PACK_LENT_STRUCT;
    if (has_block) {
        line(caller, "{");
        caller->indent++;
    }
    const char *source = is_member(callee.route)         ? "this"
                         : callee.route == ROUTE_CAPTURE ? text(printer, "job%u", function->id)
                                                         : text(printer, "p%u_0", function->id);
    const char *body = body_text(&callee, caller, source);
    declare_callee(caller, &callee, body);
    const char *call = call_text(caller, &callee, body);
    if (call && !function->result)
        line(caller, "%s;", call);
    if (has_block) {
        caller->indent--;
        line(caller, "}");
    }
    return call;
}

const char *print_program(Arena *arena, const Plan *plan, const Style *style, Twins twins) {
    static const char *const HELPERS[HELPER_COUNT] = {
        [HELPER_PAIR] = "struct Pair<A, B> { a0: A; a1: B; }\n",
        [HELPER_RUN] = "interface Run { fn run(borrow mut this); }\n",
        [HELPER_LAUNCH] = "fn launch<J: Run>(job: borrow mut J) { job.run(); }\n",
        [HELPER_YES] = "fn yes() -> bool => true;\n",
        [HELPER_APPLY] = "fn apply<A, R>(f: fn(A) -> R, argument: A) -> R => f(argument);\n",
        [HELPER_PERFORM] = "fn perform<A>(f: fn(A), argument: A) { f(argument); }\n",
        [HELPER_DISCARD] = "fn discard<T>(value: T) {}\n",
        [HELPER_SAME] = "fn same<T>(value: T) -> T => value;\n",
    };
    Printer printer = {.arena = arena, .plan = plan, .style = style, .twins = twins, .items = {.arena = arena}};
    Buffer main = {.arena = arena};
    Body body = {.printer = &printer, .function = plan->functions, .needs = printer.needs, .out = &main, .indent = 1};
    print_steps(&body);
    if (printer.has_failed)
        return NULL;
    buffer_text(&printer.items, text(&printer, "fn main() {\n%s}\n", buffer_string(&main)));
    print_structs(&printer);
    for (int i = 0; i < HELPER_COUNT; i++)
        if (printer.uses_helper[i])
            buffer_text(&printer.items, HELPERS[i]);
    return printer.has_failed ? NULL : buffer_string(&printer.items);
}
