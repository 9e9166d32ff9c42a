// Places, values and steps. Some expressions need statements before them, which are printed as they are met.
#include "printer.h"

typedef enum {
    ACCESS_READ,   // Only for the moment.
    ACCESS_CHANGE, // Likewise.
    ACCESS_SHARE,  // For a value that keeps the place's loans.
    ACCESS_LEND,   // Likewise, and mutably.
} Access;

// A place, part of the way through being written.
typedef struct {
    const char *text;
    bool is_reference; // The text is a reference to the place, which fields, elements and methods look through.
    bool is_dyn;       // It is a `dyn` reference.
    bool is_behind;    // The way has left the root's own storage.
} Cursor;

static bool is_abstract(const Body *body, const Type *type) {
    return (type->bit & body->generics.abstract) != 0;
}

static const char *name_of(const Body *body, const Type *type) {
    return type_text(body->printer, type, body->generics, NULL);
}

static const char *new_temporary(const Body *body) {
    return text(body->printer, "t%u", body->printer->temporary_count++);
}

static bool is_mutable(Access access) {
    return access == ACCESS_CHANGE || access == ACCESS_LEND;
}

const char *declaration_keyword(const Body *body, const Type *type) {
    return is_reference(type) && !is_abstract(body, type) ? "let" : "var";
}

// Notes that a method of the struct `type` is called on the cursor. The result borrows the whole struct, so that could
// not be returned if the struct is a local's, and no other part of it can be lent in the same step.
static Accessors *use_accessor(Body *body, const Cursor *cursor, const Type *type, Access access) {
    require(body->printer, type->bit && (cursor->is_behind || access == ACCESS_READ || access == ACCESS_CHANGE));
    body->accessor_count++;
    return &body->printer->accessors[type->id % MAX_SET_TYPES];
}

static Accessors *use_interface(Body *body, const Cursor *cursor, const Type *type, Access access) {
    Accessors *used = use_accessor(body, cursor, type, access);
    used->has_interface = true;
    if (!cursor->is_dyn && is_abstract(body, type))
        body->needs->opened |= type->bit;
    return used;
}

static void reveal_struct(Body *body, Cursor *cursor, const Type *type, Access access) {
    Accessors *used = use_interface(body, cursor, type, access);
    *(is_mutable(access) ? &used->has_whole : &used->has_whole_shared) = true;
    *cursor = (Cursor){text(body->printer, "%s.%s()", cursor->text, is_mutable(access) ? "whole" : "see"), true, false,
                       cursor->is_behind};
}

static void enter_field(Body *body, Cursor *cursor, const Edge *edge, bool is_last, Access access) {
    Printer *printer = body->printer;
    const Type *from = edge->from, *field = from->parts[edge->part];
    const TypeSet by_method = printer->style->functions[body->function->id].by_method;
    if (cursor->is_dyn || is_abstract(body, from) || (from->bit & by_method)) {
        const bool is_item = !cursor->is_dyn && from == body->generics.holder && field == body->generics.item;
        const bool is_reborrow = field->kind == TYPE_MUTABLE && !is_last && !(field->bit & printer->style->parameters);
        if (is_mutable(access) && is_item && can_be_lent(field) && edge->part == item_field(body->generics)) {
            use_accessor(body, cursor, from, access);
            *cursor = (Cursor){text(printer, "%s.item%u()", cursor->text, edge->part), true, false, cursor->is_behind};
            return;
        }
        if (is_mutable(access) && (from->bit & printer->style->by_field) && (can_be_lent(field) || is_reborrow)) {
            use_interface(body, cursor, from, access)->has_getter[edge->part] = true;
            *cursor =
                (Cursor){text(printer, "%s.get%u()", cursor->text, edge->part), !is_reborrow, false, cursor->is_behind};
            return;
        }
        reveal_struct(body, cursor, from, access);
    }
    *cursor = (Cursor){text(printer, "%s.f%u", cursor->text, edge->part), false, false, cursor->is_behind};
}

static const char *exact(const Body *body, const Cursor *cursor) {
    return cursor->is_reference ? text(body->printer, "*%s", cursor->text) : cursor->text;
}

static void enter_payload(Body *body, Cursor *cursor, const Type *payload, Access access) {
    if (is_reference(payload) && !is_exclusive(payload)) {
        require(body->printer, !is_abstract(body, payload));
        cursor->text = text(body->printer, "(%s)!", exact(body, cursor));
        cursor->is_reference = false;
        return;
    }
    require(body->printer, !is_reference(payload) || !is_abstract(body, payload));
    const char *name = new_temporary(body);
    line(body, "let Some(%s) = borrow %s%s else { panic(\"empty\"); };", name, is_mutable(access) ? "mut " : "",
         exact(body, cursor));
    cursor->text = name;
    cursor->is_reference = !is_reference(payload);
}

// Only the part of a path after its last shared reference can need mutable access, and then there is no such reference.
static Cursor follow(Body *body, Place place, Access access) {
    Printer *printer = body->printer;
    Cursor cursor = {.text = text(printer, "v%u", place.root->id)};
    for (unsigned i = 0; i < place.length; i++) {
        const Edge *edge = &place.edges[i];
        const TypeKind kind = edge->from->kind;
        require(printer, kind == TYPE_STRUCT || !is_abstract(body, edge->from));
        if (kind == TYPE_STRUCT) {
            enter_field(body, &cursor, edge, i + 1 == place.length, access);
        } else if (kind == TYPE_OPTIONAL) {
            enter_payload(body, &cursor, edge->from->parts[0], access);
        } else if (kind == TYPE_SHARED || kind == TYPE_MUTABLE) {
            cursor = (Cursor){cursor.text, true, (edge->from->bit & printer->style->dyns) != 0, true};
        } else if (kind == TYPE_BOX) {
            const char *name = new_temporary(body);
            const char *word = is_mutable(access) ? "mut " : "";
            line(body, "let %s: borrow %s%s = borrow %s%s;", name, word, name_of(body, edge->from->parts[0]), word,
                 exact(body, &cursor));
            cursor = (Cursor){name, true, false, cursor.is_behind};
        } else {
            cursor = (Cursor){text(printer, "%s[0]", cursor.text), false, false,
                              cursor.is_behind || is_reference(edge->from)};
        }
    }
    if (cursor.is_dyn) {
        require(printer, !is_abstract(body, place_type(place)));
        reveal_struct(body, &cursor, place_type(place), access);
    }
    return cursor;
}

static const char *place_text(Body *body, Place place, Access access) {
    const Cursor cursor = follow(body, place, access);
    return exact(body, &cursor);
}

// For a method of the place's own type.
static const char *receiver_text(Body *body, Place place, Access access) {
    require(body->printer, !is_abstract(body, place_type(place)));
    return follow(body, place, access).text;
}

static const char *value_text(Body *body, const Value *value);

static const char *wrapped_text(Body *body, const Type *type, const char *const *parts) {
    require(body->printer, !is_abstract(body, type));
    if (type->kind != TYPE_STRUCT)
        return text(body->printer, type->kind == TYPE_BOX ? "Box.create(%s)!" : "Some(%s)", parts[0]);
    const char *fields = "";
    for (unsigned i = 0; i < type->part_count; i++)
        fields = join(body->printer, fields, text(body->printer, "f%u: %s", i, parts[i]));
    return text(body->printer, "%s { %s }", name_of(body, type), fields);
}

static const char *constant_text(Body *body, const Type *type) {
    require(body->printer, !is_abstract(body, type));
    const char *parts[MAX_PARTS] = {""};
    switch (type->kind) {
    case TYPE_NUMBER:
        return "1u64";
    case TYPE_BYTE:
        return "1u8";
    case TYPE_STRING:
        return "String.from(\"a\")!";
    case TYPE_VIEW:
        return "\"a\"";
    case TYPE_OPTIONAL:
        return "null";
    case TYPE_VECTOR:
        return text(body->printer, "%s.create()", name_of(body, type));
    case TYPE_BOX:
    case TYPE_STRUCT:
        for (unsigned i = 0; i < type->part_count; i++)
            parts[i] = constant_text(body, type->parts[i]);
        return wrapped_text(body, type, parts);
    case TYPE_SHARED:
    case TYPE_MUTABLE:
    case TYPE_SLICE:
        break;
    }
    UNREACHABLE();
}

// Generic code moves what concrete code may copy or reborrow, and can move only out of its own variables.
static const char *use_text(Body *body, const Value *value) {
    bool is_direct = true;
    for (unsigned i = 0; i < value->place.length; i++)
        is_direct &= value->place.edges[i].from->kind == TYPE_STRUCT;
    if (!is_direct && value->type->is_copy)
        body->needs->copied |= copied_with(value->type, body->generics.abstract);
    else if (!is_direct)
        require(body->printer, !is_abstract(body, value->type));
    return place_text(body, value->place, value->type->is_copy ? ACCESS_SHARE : ACCESS_LEND);
}

static const char *borrow_text(Body *body, const Value *value) {
    Printer *printer = body->printer;
    const Type *type = value->type;
    require(printer, !is_abstract(body, type));
    if (type->kind == TYPE_VIEW)
        return text(printer, "%s.view()", receiver_text(body, value->place, ACCESS_SHARE));
    if (type->kind == TYPE_SLICE)
        return text(printer, "%s.viewMut()", receiver_text(body, value->place, ACCESS_LEND));
    if (type->bit & printer->style->dyns)
        body->needs->opened |= type->parts[0]->bit & body->generics.abstract;
    return type->kind == TYPE_MUTABLE ? text(printer, "borrow mut %s", place_text(body, value->place, ACCESS_LEND))
                                      : text(printer, "borrow %s", place_text(body, value->place, ACCESS_SHARE));
}

static const char *wrap_text(Body *body, const Value *value) {
    const char *parts[MAX_PARTS] = {""};
    unsigned lenders = 0;
    const unsigned accessors_before = body->accessor_count;
    for (unsigned i = 0; i < value->type->part_count; i++) {
        parts[i] = value_text(body, value->parts[i]);
        lenders += value->parts[i]->place.length != 0;
    }
    require(body->printer, lenders < 2 || body->accessor_count == accessors_before);
    return wrapped_text(body, value->type, parts);
}

static const char *value_text(Body *body, const Value *value) {
    Printer *printer = body->printer;
    switch (value->kind) {
    case VALUE_CONSTANT:
        return constant_text(body, value->type);
    case VALUE_USE:
        return use_text(body, value);
    case VALUE_BORROW:
        return borrow_text(body, value);
    case VALUE_WRAP:
        return wrap_text(body, value);
    case VALUE_UNWRAP:
        return text(printer, "%s!", receiver_text(body, value->place, ACCESS_LEND));
    case VALUE_TAKE:
        if (place_type(value->place)->kind == TYPE_VECTOR)
            return text(printer, "%s.pop()!", receiver_text(body, value->place, ACCESS_LEND));
        require(printer, !is_abstract(body, place_type(value->place)));
        return text(printer, "replace(mut %s, null)!", place_text(body, value->place, ACCESS_LEND));
    case VALUE_REPLACE: {
        const char *place = place_text(body, value->place, ACCESS_LEND);
        return text(printer, "replace(mut %s, %s)", place, constant_text(body, value->type));
    }
    case VALUE_CHOICE: {
        printer->uses_helper[HELPER_YES] = true;
        const char *taken = value_text(body, value->parts[0]), *other = value_text(body, value->parts[1]);
        return value->parts[0]->place.root->id % 2 ? text(printer, "if (yes()) %s else %s", taken, other)
                                                   : text(printer, "if (!yes()) %s else %s", other, taken);
    }
    case VALUE_CALL:
        return print_call(body, value->callee);
    }
    UNREACHABLE();
}

// Gives an expression for `value` after it has been through something else. A collection gets a block of its own, since
// its end is a use of the loans that it held.
static const char *take_detour(Body *body, Detour detour, const Type *type, const char *value) {
    if (detour == DETOUR_NONE)
        return value;
    Printer *printer = body->printer;
    const char *name = name_of(body, type), *in = new_temporary(body), *out = new_temporary(body);
    const char *via = new_temporary(body);
    line(body, "let %s: %s = %s;", in, name, value);
    if (detour == DETOUR_GENERIC) {
        printer->uses_helper[HELPER_SAME] = true;
        return text(printer, "same<%s>(%s)", name, in);
    }
    line(body, "var %s: (%s)? = null;", out, name);
    switch (detour) {
    case DETOUR_OPTIONAL:
        line(body, "%s = Some(%s);", out, in);
        break;
    case DETOUR_SWAP:
        line(body, "{ var %s: (%s)? = Some(%s); swap(mut %s, mut %s); }", via, name, in, via, out);
        break;
    case DETOUR_BRANCH:
        line(body, "if (%s.isNull()) { %s = Some(%s); }", out, out, in);
        break;
    case DETOUR_LOOP:
        line(body, "{ var %s: (%s)? = Some(%s); while (%s.isNull()) { %s = replace(mut %s, null); } }", via, name, in,
             out, out, via);
        break;
    case DETOUR_RESULT:
        line(body, "{ let %s: Result<%s, bool> = Ok(%s); %s = %s.ok(); }", via, name, in, out, via);
        break;
    case DETOUR_VECTOR:
        line(body, "{ var %s = Vector<%s>.create(); %s.push(%s)!; %s = %s.pop(); }", via, name, via, in, out, via);
        break;
    case DETOUR_BOX:
        require(printer, !type->holds_loans && type->kind != TYPE_BOX);
        line(body, "{ let %s = Box.create(%s)!; let %s_: %s = %s; %s = Some(%s_); }", via, in, via, name, via, out,
             via);
        break;
    case DETOUR_SLOT_MAP:
        line(body, "{ var %s = SlotMap<%s>.create(); let %s_ = %s.insert(%s)!; %s = %s.remove(%s_); }", via, name, via,
             via, in, out, via, via);
        break;
    case DETOUR_HASH_MAP:
        line(body, "{ var %s = HashMap<bool, %s>.create(); let _ = %s.put(true, %s)!; %s = %s.remove(true); }", via,
             name, via, in, out, via);
        break;
    case DETOUR_NONE:
    case DETOUR_GENERIC:
    case DETOUR_COUNT:
        UNREACHABLE();
    }
    return text(printer, "%s!", out);
}

static void print_store(Body *body, const Step *step, StoreStyle style, const char *value) {
    const Type *type = place_type(step->place);
    require(body->printer, style == STORE_ASSIGN || style == STORE_DEFERRED || !is_reference(type));
    const char *place = place_text(body, step->place, ACCESS_CHANGE);
    if (style == STORE_REPLACE) {
        line(body, "let _ = replace(mut %s, %s);", place, value);
    } else if (style == STORE_SWAP) {
        const char *other = new_temporary(body);
        line(body, "{ var %s: %s = %s; swap(mut %s, mut %s); }", other, name_of(body, type), value, place, other);
    } else {
        line(body, style == STORE_DEFERRED ? "{ defer %s = %s; }" : "%s = %s;", place, value);
    }
}

static void print_step(Body *body, const Step *step) {
    const Style *style = body->printer->style;
    const char *value = step->value ? value_text(body, step->value) : "";
    StoreStyle store = STORE_ASSIGN;
    for (unsigned i = 0; step->value && i < style->step_count; i++) {
        if (style->steps[i].step != step->id)
            continue;
        value = take_detour(body, style->steps[i].detour, step->value->type, value);
        store = style->steps[i].store != STORE_ASSIGN ? style->steps[i].store : store;
    }
    const Variable *root = step->place.root;
    switch (step->kind) {
    case STEP_LET:
        line(body, "%s v%u: %s = %s;", declaration_keyword(body, root->type), root->id, name_of(body, root->type),
             value);
        break;
    case STEP_STORE:
        print_store(body, step, store, value);
        break;
    case STEP_PUSH:
        line(body, "%s.push(%s)!;", receiver_text(body, step->place, ACCESS_CHANGE), value);
        break;
    case STEP_READ:
        require(body->printer,
                place_type(step->place)->kind == TYPE_BYTE || !is_abstract(body, place_type(step->place)));
        line(body, "if (%s == 0) { panic(\"changed\"); }", place_text(body, step->place, ACCESS_READ));
        break;
    case STEP_DISCARD:
        line(body, "{ let gone = move v%u; }", root->id);
        break;
    case STEP_CALL:
        break;
    case STEP_OPEN:
        line(body, "{");
        body->indent++;
        break;
    case STEP_CLOSE:
        body->indent--;
        line(body, "}");
        break;
    }
}

void print_steps(Body *body) {
    FOR_EACH (const Step, step, body->function->steps)
        if ((step->twins & body->printer->twins) && !body->printer->has_failed)
            print_step(body, step);
}
