// Interns, substitutes and matches types. A type is made after the types that it names, so its id is greater than
// theirs. Types share their parts and substitution is memoised, so its cost depends on the number of distinct parts,
// not on the size of the type written out in full.
#include "types/associated.h"
#include "types/dyn.h"
#include "types/table.h"

enum { SMALL_LIST = 8 };

typedef struct {
    Type type;
    TypeFacts facts;
} Record;

static void inherit(Type *type, const Type *part) {
    type->has_generic |= part->has_generic;
    type->has_error |= part->has_error;
    if (type->depth <= part->depth)
        type->depth = part->depth + 1;
}

static TypeId add_type(Program *program, Type shape) {
    Record *record = ARENA_NEW(program->arena, Record);
    Type *type = &record->type;
    *type = shape;
    type->facts = &record->facts;
    type->depth = 1;
    if (PRESENT(type->inner))
        inherit(type, type_get(program, type->inner));
    const TypeList arguments = type_list(program, type->arguments);
    FOR_EACH (const TypeId, argument, arguments)
        inherit(type, type_get(program, *argument));
    type_derive_facts(program, type);
    VEC_PUSH(program->arena, &program->types, type);
    VEC_PUSH(program->arena, &program->type_table->records, type);
    return (TypeId){program->types.count - 1};
}

static TypeId intern_type(Program *program, Map *known, uint64_t key, Type shape) {
    TypeId id = {map_get(known, key)};
    if (!PRESENT(id)) {
        id = add_type(program, shape);
        map_put(program->arena, known, key, id.index);
        type_settle_facts(program, id);
    }
    return id;
}

static TypeId indirection(Program *program, TypeKind kind, TypeId inner, bool is_mutable) {
    return intern_type(program, &program->type_table->indirections,
                       map_pair((uint32_t)kind << 1 | is_mutable, inner.index),
                       (Type){.kind = kind, .is_mutable = is_mutable, .inner = inner});
}

void type_table_init(Program *program) {
    program->type_table = ARENA_NEW(program->arena, TypeTable);
    VEC_PUSH(program->arena, &program->type_table->lists, (TypeList){0});
    // The absent type reads as an error.
    add_type(program, (Type){.kind = TYPE_ERROR, .has_error = true});
    add_type(program, (Type){.kind = TYPE_ERROR, .has_error = true});
    add_type(program, (Type){.kind = TYPE_NEVER});
    add_type(program, (Type){.kind = TYPE_VOID});
    add_type(program, (Type){.kind = TYPE_BOOL});
    add_type(program, (Type){.kind = TYPE_C_CHAR});
    add_type(program, (Type){.kind = TYPE_FLOAT, .bits = 32});
    add_type(program, (Type){.kind = TYPE_FLOAT, .bits = 64});
#define X(name, text, width, has_sign)                                                 \
    add_type(program, (Type){.kind = TYPE_INT,                                         \
                             .bits = (width) ? (width) : program->target.pointer_bits, \
                             .is_word = !(width),                                      \
                             .is_signed = (has_sign)});
    INTEGER_TYPES(X)
#undef X
    Interner *names = program->interner;
    type_c_integer(program, TY(ISIZE), intern_text(names, "CLong"), intern_text(names, "long"));
    type_c_integer(program, TY(USIZE), intern_text(names, "CULong"), intern_text(names, "unsigned long"));
    type_c_integer(program, TY(I64), intern_text(names, "CLongLong"), intern_text(names, "long long"));
    type_c_integer(program, TY(U64), intern_text(names, "CULongLong"), intern_text(names, "unsigned long long"));
    const TypeId text = add_type(program, (Type){.kind = TYPE_STR, .inner = TY(U8)});
    const TypeId view = type_reference(program, text, false);
    INVARIANT(SAME(view, TY(STRING_VIEW)));
}

TypeId type_reference(Program *program, TypeId referent, bool is_mutable) {
    return indirection(program, TYPE_REFERENCE, referent, is_mutable);
}

TypeId type_pointer(Program *program, TypeId pointee, bool is_mutable) {
    return indirection(program, TYPE_POINTER, pointee, is_mutable);
}

static uint32_t number_of_length(Program *program, uint64_t length) {
    return length == 0 ? 0 : number_key(program->arena, &program->type_table->lengths, length);
}

TypeId type_array(Program *program, TypeId element, uint64_t length) {
    TypeTable *table = program->type_table;
    return intern_type(program, &table->arrays, map_pair(number_of_length(program, length), element.index),
                       (Type){.kind = TYPE_ARRAY, .inner = element, .length = length});
}

TypeId type_array_of(Program *program, TypeId element, TypeId length) {
    if (type_kind(program, length) == TYPE_VALUE)
        return type_array(program, element, type_get(program, length)->length);
    return intern_type(
        program, &program->type_table->open_arrays, map_pair(length.index, element.index),
        (Type){.kind = TYPE_ARRAY, .inner = element, .arguments = type_list_intern(program, &length, 1)});
}

TypeId type_value(Program *program, TypeId type, uint64_t value) {
    return intern_type(program, &program->type_table->values, map_pair(number_of_length(program, value), type.index),
                       (Type){.kind = TYPE_VALUE, .inner = type, .length = value});
}

TypeId type_slice(Program *program, TypeId element, bool is_mutable) {
    return type_reference(program, indirection(program, TYPE_SLICE, element, false), is_mutable);
}

TypeId type_adt(Program *program, AdtId adt, TypeListId arguments) {
    return intern_type(program, &program->type_table->instances, map_pair(adt.index, arguments.index),
                       (Type){.kind = TYPE_ADT, .adt = adt, .arguments = arguments});
}

TypeId type_function(Program *program, FunctionForm form, Effects effects, TypeListId parameters, TypeId result) {
    TypeTable *table = program->type_table;
    const uint32_t signature = number_key(program->arena, &table->signatures, map_pair(result.index, parameters.index));
    return intern_type(
        program, &table->functions, map_pair(signature, (uint32_t)effects << 2 | form),
        (Type){.kind = TYPE_FUNCTION, .form = form, .effects = effects, .inner = result, .arguments = parameters});
}

TypeId type_dyn(Program *program, DynShape dyn) {
    TypeTable *table = program->type_table;
    const bool is_closure = PRESENT(dyn.signature);
    const uint32_t shape = number_key(program->arena, &table->dyn_shapes,
                                      map_pair(dyn.markers << 2 | (unsigned)dyn.is_mutable << 1 | is_closure,
                                               is_closure ? dyn.signature.index : dyn.bound.interface.index));
    return intern_type(program, &table->dyns, map_pair(shape, dyn.bound.arguments.index),
                       (Type){.kind = TYPE_DYN,
                              .is_mutable = dyn.is_mutable,
                              .inner = dyn.signature,
                              .interface = dyn.bound.interface,
                              .markers = dyn.markers,
                              .arguments = dyn.bound.arguments});
}

TypeId type_c_integer(Program *program, TypeId integer, Symbol name, Symbol c_spelling) {
    const Type *like = type_get(program, integer);
    return add_type(program, (Type){.kind = TYPE_INT,
                                    .bits = like->bits,
                                    .is_word = like->is_word,
                                    .is_signed = like->is_signed,
                                    .name = name,
                                    .c_spelling = c_spelling});
}

TypeId type_generic(Program *program, GenericId generic) {
    Generic *record = program->generics.items[generic.index];
    if (!PRESENT(record->type))
        record->type = add_type(program, (Type){.kind = TYPE_GENERIC, .generic = generic, .has_generic = true});
    return record->type;
}

TypeId type_optional(Program *program, TypeId payload) {
    return type_adt(program, program->lang.optional, type_list_intern(program, &payload, 1));
}

TypeId type_result(Program *program, TypeId success, TypeId failure) {
    return type_adt(program, program->lang.result, type_list_intern(program, (TypeId[]){success, failure}, 2));
}

// Lists form a trie, and the prefixes that one call adds share one copy of the elements.
TypeListId type_list_intern(Program *program, const TypeId *types, uint32_t count) {
    TypeTable *table = program->type_table;
    TypeListId list = {0};
    const TypeId *copy = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t key = map_pair(list.index, types[i].index);
        list.index = map_get(&table->lists_by_prefix, key);
        if (PRESENT(list))
            continue;
        if (!copy)
            copy = arena_copy(program->arena, types, count, sizeof *types);
        list.index = table->lists.count;
        VEC_PUSH(program->arena, &table->lists, (TypeList){copy, i + 1});
        map_put(program->arena, &table->lists_by_prefix, key, list.index);
    }
    return list;
}

TypeList type_list(const Program *program, TypeListId list) {
    return program->type_table->lists.items[list.index];
}

static TypeId substitute_parts(Program *program, const Type *type, TypeListId arguments) {
    if (type->kind == TYPE_ADT)
        return type_adt(program, type->adt, type_list_substitute(program, type->arguments, arguments));
    const TypeId inner = type_substitute(program, type->inner, arguments);
    if (type->kind == TYPE_DYN) {
        const Bound bound = {type->interface, type_list_substitute(program, type->arguments, arguments)};
        return type_dyn(program, (DynShape){bound, inner, type->is_mutable, type->markers});
    }
    if (type->kind == TYPE_ARRAY && PRESENT(type->arguments))
        return type_array_of(program, inner,
                             type_substitute(program, type_list(program, type->arguments).items[0], arguments));
    if (type->kind == TYPE_FUNCTION)
        return type_function(program, type->form, type->effects,
                             type_list_substitute(program, type->arguments, arguments), inner);
    return type->kind == TYPE_ARRAY ? type_array(program, inner, type->length)
                                    : indirection(program, type->kind, inner, type->is_mutable);
}

TypeId type_substitute(Program *program, TypeId id, TypeListId arguments) {
    const Type *type = type_get(program, id);
    if (!type->has_generic || !PRESENT(arguments))
        return id;
    if (type_is_projection(program, id))
        return projection_substitute(program, id, arguments);
    if (type->kind == TYPE_GENERIC) {
        const TypeList list = type_list(program, arguments);
        const uint32_t position = program_generic(program, type->generic)->position;
        INVARIANT(position < list.count);
        return list.items[position];
    }
    Map *known = &program->type_table->substitutions;
    const uint64_t key = map_pair(id.index, arguments.index);
    TypeId result = {map_get(known, key)};
    if (!PRESENT(result)) {
        result = substitute_parts(program, type, arguments);
        map_put(program->arena, known, key, result.index);
    }
    return result;
}

TypeListId type_list_substitute(Program *program, TypeListId list, TypeListId arguments) {
    const TypeList types = type_list(program, list);
    TypeId small[SMALL_LIST];
    TypeId *results = types.count <= SMALL_LIST ? small : ARENA_ARRAY(program->arena, TypeId, types.count);
    for (uint32_t i = 0; i < types.count; i++)
        results[i] = type_substitute(program, types.items[i], arguments);
    return types.count == 0 ? list : type_list_intern(program, results, types.count);
}

bool type_match(Program *program, TypeId pattern, TypeId actual, TypeId *bindings) {
    const Type *wanted = type_get(program, pattern);
    const Type *have = type_get(program, actual);
    if (!wanted->has_generic)
        return SAME(pattern, actual);
    if (type_is_projection(program, pattern))
        return SAME(projection_bound(program, pattern, bindings), actual);
    if (type_is_open_array(program, pattern) && have->kind == TYPE_ARRAY && !PRESENT(have->arguments))
        return type_match(program, wanted->inner, have->inner, bindings) &&
               type_match(program, type_argument(program, pattern, 0), type_value(program, TY(USIZE), have->length),
                          bindings);
    if (wanted->kind == TYPE_GENERIC) {
        TypeId *binding = &bindings[program_generic(program, wanted->generic)->position];
        if (!PRESENT(*binding) && !type_is_unsized(program, actual) && have->form != FORM_CLOSURE)
            *binding = actual;
        return SAME(*binding, actual);
    }
    if (wanted->kind != have->kind || wanted->is_mutable != have->is_mutable || wanted->length != have->length ||
        !SAME(wanted->adt, have->adt) || wanted->form != have->form || wanted->effects != have->effects ||
        !SAME(wanted->interface, have->interface) || wanted->markers != have->markers)
        return false;
    if (wanted->kind != TYPE_ADT && !type_match(program, wanted->inner, have->inner, bindings))
        return false;
    const TypeList patterns = type_list(program, wanted->arguments);
    if (patterns.count != type_list(program, have->arguments).count)
        return false;
    for (uint32_t i = 0; i < patterns.count; i++)
        if (!type_match(program, patterns.items[i], type_argument(program, actual, i), bindings))
            return false;
    return true;
}
