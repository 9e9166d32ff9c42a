// Types, lists of type parameters, and the declarations of structs with their interfaces.
//
// A struct has a type parameter for each of the style's `parameters` that is written in its fields. So with `u64` among
// them, `struct S2<region r, T0> { f0: borrow mut(r) T0; }` is `S2<u64>` in concrete code, and `S2<T0>` in a function
// to which `u64` is abstract.
#include "printer.h"

static bool is_dyn(const Printer *printer, const Type *type) {
    return (type->bit & printer->style->dyns) != 0;
}

static TypeSet outermost_in_parts(const Printer *printer, const Type *type, TypeSet set) {
    TypeSet found = 0;
    for (unsigned i = 0; i < type->part_count - type->is_node; i++)
        found |= outermost(printer, type->parts[i], set);
    return found;
}

TypeSet outermost(const Printer *printer, const Type *type, TypeSet set) {
    if (type->bit & set)
        return type->bit;
    if (!(type->within & set) || type->kind == TYPE_VIEW)
        return 0;
    return outermost_in_parts(printer, is_dyn(printer, type) ? type->parts[0] : type, set);
}

TypeSet copied_with(const Type *type, TypeSet abstract) {
    if (type->bit & abstract)
        return type->bit;
    TypeSet found = 0;
    for (unsigned i = 0; !is_reference(type) && i < type->part_count; i++)
        found |= copied_with(type->parts[i], abstract);
    return found;
}

TypeSet struct_parameters(const Printer *printer, const Type *type) {
    return outermost_in_parts(printer, type, printer->style->parameters);
}

static bool parts_show_region(const Printer *printer, const Type *type, TypeSet abstract) {
    if (type->is_node)
        return type->parts[1]->kind == TYPE_OPTIONAL || shows_region(printer, type->parts[0], abstract);
    for (unsigned i = 0; i < type->part_count; i++)
        if (shows_region(printer, type->parts[i], abstract))
            return true;
    return false;
}

bool shows_region(const Printer *printer, const Type *type, TypeSet abstract) {
    return type->holds_loans && !(type->bit & abstract) &&
           (is_reference(type) || parts_show_region(printer, type, abstract));
}

static bool struct_has_region(const Printer *printer, const Type *type) {
    return parts_show_region(printer, type, printer->style->parameters);
}

const char *argument_list(Printer *printer, TypeSet set, Generics generics, const char *region) {
    const char *list = "";
    for (uint32_t i = 0; set != 0; i++, set >>= 1)
        if (set & 1)
            list = join(printer, list, type_text(printer, printer->plan->types.all.items[i], generics, region));
    return list;
}

static const char *struct_text(Printer *printer, const Type *type, Generics generics, const char *region) {
    const char *arguments = argument_list(printer, struct_parameters(printer, type), generics, region);
    if (region && struct_has_region(printer, type))
        arguments = join(printer, region, arguments);
    return text(printer, "S%u%s", type->id, angled(printer, arguments));
}

static const char *interface_text(Printer *printer, const Type *type, Generics generics, const char *region) {
    require(printer, type->bit != 0);
    printer->accessors[type->id % MAX_SET_TYPES].has_interface = true;
    return text(printer, "Has%u%s", type->id,
                angled(printer, argument_list(printer, struct_parameters(printer, type), generics, region)));
}

static const char *reference_text(Printer *printer, const Type *type, Generics generics, const char *region) {
    const char *referent = is_dyn(printer, type)
                               ? text(printer, "dyn %s", interface_text(printer, type->parts[0], generics, region))
                               : type_text(printer, type->parts[0], generics, region);
    const char *word = type->kind == TYPE_MUTABLE ? "borrow mut" : "borrow";
    return region ? text(printer, "%s(%s) %s", word, region, referent) : text(printer, "%s %s", word, referent);
}

const char *type_text(Printer *printer, const Type *type, Generics generics, const char *region) {
    if (generics.holder && type == generics.item)
        return text(printer, "T%u.Item%u", generics.holder->id, item_field(generics));
    if (type->bit & generics.abstract)
        return text(printer, "T%u", type->id);
    switch (type->kind) {
    case TYPE_NUMBER:
        return "u64";
    case TYPE_BYTE:
        return "u8";
    case TYPE_STRING:
        return "String";
    case TYPE_VIEW:
        return region ? text(printer, "StringView<%s>", region) : "StringView";
    case TYPE_SHARED:
    case TYPE_MUTABLE:
        return reference_text(printer, type, generics, region);
    case TYPE_SLICE:
        return text(printer, "SliceMut<%s>",
                    join(printer, region ? region : "", type_text(printer, type->parts[0], generics, region)));
    case TYPE_OPTIONAL:
        return text(printer, "%s?", type_text(printer, type->parts[0], generics, region));
    case TYPE_VECTOR:
        return text(printer, "Vector<%s>", type_text(printer, type->parts[0], generics, region));
    case TYPE_BOX:
        return text(printer, "Box<%s>", type_text(printer, type->parts[0], generics, region));
    case TYPE_STRUCT:
        return struct_text(printer, type, generics, region);
    }
    UNREACHABLE();
}

TypeSet declared_parameters(Generics generics) {
    return generics.abstract & ~(generics.item ? generics.item->bit : 0);
}

static const char *add_bound(const Printer *printer, const char *bounds, const char *bound) {
    return text(printer, *bounds ? "%s + %s" : "%s: %s", bounds, bound);
}

const char *parameter_list(Printer *printer, Generics generics, Needs needs) {
    require(printer, !generics.item || (generics.item->bit && !(generics.item->bit & (needs.copied | needs.opened))));
    const char *list = "";
    TypeSet set = declared_parameters(generics);
    for (uint32_t i = 0; set != 0; i++, set >>= 1) {
        if (!(set & 1))
            continue;
        const Type *type = printer->plan->types.all.items[i];
        const char *bounds = type->bit & needs.copied ? ": Copy" : "";
        if (type == generics.holder) {
            printer->accessors[i].has_item[item_field(generics)] = true;
            bounds = add_bound(printer, bounds, text(printer, "Holds%u_%u", i, item_field(generics)));
        }
        // A bound cannot name the associated type of a later parameter.
        if (generics.holder && (type->bit & needs.opened) && i < generics.holder->id)
            require(printer, !(type->within & generics.item->bit));
        if (type->bit & needs.opened)
            bounds = add_bound(printer, bounds, interface_text(printer, type, generics, NULL));
        list = join(printer, list, text(printer, "T%u%s", i, bounds));
    }
    return list;
}

// An interface and its one impl, which are written side by side.
typedef struct {
    const char *required, *provided;
} Members;

static void add_method(const Printer *printer, Members *members, const char *signature, const char *result) {
    members->required = text(printer, "%s fn %s;", members->required, signature);
    members->provided = text(printer, "%s\n    fn %s => %s;", members->provided, signature, result);
}

static Members accessor_members(Printer *printer, const Type *type, Generics generics) {
    const Accessors *used = &printer->accessors[type->id];
    const char *own = struct_text(printer, type, generics, NULL);
    Members members = {"", ""};
    if (used->has_whole)
        add_method(printer, &members, text(printer, "whole(borrow mut this) -> borrow mut %s", own), "this");
    if (used->has_whole_shared)
        add_method(printer, &members, text(printer, "see(borrow this) -> borrow %s", own), "this");
    for (unsigned i = 0; i < type->part_count; i++) {
        if (!used->has_getter[i])
            continue;
        const bool is_reborrow = type->parts[i]->kind == TYPE_MUTABLE;
        add_method(printer, &members,
                   text(printer, "get%u(borrow mut this) -> %s%s", i, is_reborrow ? "" : "borrow mut ",
                        type_text(printer, type->parts[i], generics, NULL)),
                   text(printer, "%sthis.f%u", is_reborrow ? "" : "borrow mut ", i));
    }
    return members;
}

static Members item_members(Printer *printer, const Type *type, unsigned field) {
    Members members = {text(printer, " type Item%u;", field),
                       text(printer, "\n    type Item%u = T%u;", field, type->parts[field]->id)};
    if (can_be_lent(type->parts[field]))
        add_method(printer, &members, text(printer, "item%u(borrow mut this) -> borrow mut Self.Item%u", field, field),
                   text(printer, "borrow mut this.f%u", field));
    return members;
}

static void print_interface(Printer *printer, const char *name, const char *parameters, const char *target,
                            Members members) {
    buffer_text(&printer->items, text(printer, "interface %s {%s }\nimpl%s %s for %s {%s\n}\n", name, members.required,
                                      parameters, name, target, members.provided));
}

static void print_struct(Printer *printer, const Type *type) {
    const Generics generics = {.abstract = struct_parameters(printer, type)};
    const char *parameters = angled(printer, join(printer, struct_has_region(printer, type) ? "region r" : "",
                                                  parameter_list(printer, generics, (Needs){0})));
    const char *fields = "";
    for (unsigned i = 0; i < type->part_count; i++)
        fields = text(printer, "%s f%u: %s;", fields, i, type_text(printer, type->parts[i], generics, "r"));
    buffer_text(&printer->items, text(printer, "struct S%u%s {%s }\n", type->id, parameters, fields));
    if (!type->bit)
        return;
    const Accessors *used = &printer->accessors[type->id];
    if (used->has_interface)
        print_interface(printer, interface_text(printer, type, generics, NULL), parameters,
                        struct_text(printer, type, generics, "r"), accessor_members(printer, type, generics));
    for (unsigned i = 0; i < type->part_count; i++)
        if (used->has_item[i])
            print_interface(printer, text(printer, "Holds%u_%u", type->id, i), parameters,
                            struct_text(printer, type, generics, "r"), item_members(printer, type, i));
}

// A struct may name the interface of an earlier one, never of a later one.
void print_structs(Printer *printer) {
    for (uint32_t i = printer->plan->types.all.count; i-- > 0;)
        if (printer->plan->types.all.items[i]->kind == TYPE_STRUCT)
            print_struct(printer, printer->plan->types.all.items[i]);
}
