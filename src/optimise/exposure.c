// A type is *exposed* if C, or code that reads bytes, may see a value of it in memory. That is decided for the type
// and not for each value, so no route that an address takes needs to be followed. These are exposed:
//
//  - what crosses to or from C as an argument, a result or a static, and a static whose address another holds;
//  - the pointee on either side of a cast, in the program's own code, that changes what a pointer points to;
//  - what is written by a volatile or unaligned store, or put in a FixedBufferAllocator;
//  - the elements of a box or a collection whose allocator is the program's own, which can read its memory;
//  - every part of an exposed type, and what its raw pointers point to.
#include "optimise/exposure.h"

#include "types/padding.h"

static void expose(Exposure *exposure, TypeId root) {
    Program *program = exposure->program;
    TypeIds pending = {0};
    if (!is_exposed(exposure, root))
        VEC_PUSH(exposure->arena, &pending, root);
    while (pending.count != 0) {
        const TypeId id = VEC_POP(&pending);
        const Type *type = type_get(program, id);
        Layout layout;
        if (is_exposed(exposure, id) || !type_least_layout(program, id, &layout))
            continue;
        map_put(exposure->arena, &exposure->exposed, id.index, 1);
        exposure->has_padding |= type_has_gaps(program, id);
        const TypeIds parts = type_direct_parts(program, id, exposure->arena);
        FOR_EACH (const TypeId, part, parts)
            VEC_PUSH(exposure->arena, &pending, *part);
        if (type->kind == TYPE_POINTER)
            VEC_PUSH(exposure->arena, &pending, type->inner);
    }
}

static void expose_each(Exposure *exposure, TypeListId list) {
    const TypeList types = type_list(exposure->program, list);
    FOR_EACH (const TypeId, type, types)
        expose(exposure, *type);
}

bool calls_c(const Program *program, const Instances *instances, const NirBody *body, const NirStatement *statement) {
    if (statement->kind == NIR_CALL_INDIRECT)
        return type_is_c_function(program, nir_operand(body, statement, 0)->type);
    const Instance *callee = statement->kind == NIR_CALL ? instances_get(instances, statement->instance) : NULL;
    return callee && !callee->body && program_function(program, callee->callee.function)->kind == FUNCTION_EXTERN;
}

// None for an integer.
static TypeId pointee_of(const Program *program, TypeId id) {
    const Type *type = type_get(program, id);
    if (type->kind != TYPE_POINTER && type->kind != TYPE_REFERENCE)
        return NO_TYPE;
    return type_is_view(program, id) ? type_get(program, type->inner)->inner : type->inner;
}

static void note_cast(Exposure *exposure, const NirBody *body, const NirStatement *cast) {
    if (cast->cast != CAST_TO_POINTER && cast->cast != CAST_POINTER_TO_INTEGER && cast->cast != CAST_INTEGER_TO_POINTER)
        return;
    const TypeId from = pointee_of(exposure->program, nir_operand(body, cast, 0)->type);
    const TypeId to = pointee_of(exposure->program, nir_place(body, cast->destination)->type);
    if (PRESENT(from) && !SAME(from, to))
        expose(exposure, from);
    if (PRESENT(to) && !SAME(from, to))
        expose(exposure, to);
}

static void note_body(Exposure *exposure, const Instances *instances, const NirBody *body, bool is_trusted) {
    FOR_EACH (const NirStatement, statement, body->statements) {
        if (statement->kind == NIR_CAST && !is_trusted)
            note_cast(exposure, body, statement);
        if (!calls_c(exposure->program, instances, body, statement))
            continue;
        for (uint32_t i = 0; i < statement->operands.count; i++)
            expose(exposure, nir_operand(body, statement, i)->type);
        if (PRESENT(statement->destination))
            expose(exposure, nir_place(body, statement->destination)->type);
    }
}

static void note_instance(Exposure *exposure, const Instances *instances, const Instance *instance) {
    const Program *program = exposure->program;
    const Function *function = program_function(program, instance->callee.function);
    if (!function)
        return;
    const bool fills_buffer =
        PRESENT(function->impl) &&
        type_is_instance(program, program_impl(program, function->impl)->target, program->lang.fixedBuffer);
    if (fills_buffer || function->intrinsic == INTRINSIC_WRITE_VOLATILE ||
        function->intrinsic == INTRINSIC_WRITE_UNALIGNED)
        expose_each(exposure, instance->callee.arguments);
    const NirBody *body = instance->body;
    if (!body)
        return;
    note_body(exposure, instances, body, program_package(program, &function->declaration)->is_relied_on);
    if (function->c.entry != C_ENTRY_NONE)
        for (LocalId id = NIR_RESULT; id.index < nir_parameter(body->parameter_count).index; id.index++)
            expose(exposure, nir_local(body, id)->type);
}

// A library function that is given one of the program's allocators puts its other type arguments there.
static void note_allocations(Exposure *exposure, const Instance *instance) {
    Program *program = exposure->program;
    const TypeList arguments = type_list(program, instance->callee.arguments);
    const Function *function = program_function(program, instance->callee.function);
    if (!function || !program_package(program, &function->declaration)->is_relied_on)
        return;
    FOR_EACH (const TypeId, argument, arguments) {
        if (type_kind(program, *argument) != TYPE_ADT ||
            program_package(program, &type_adt_of(program, *argument)->declaration)->is_relied_on ||
            !type_is_allocator(program, *argument))
            continue;
        for (const TypeId *other = arguments.items; other != arguments.items + arguments.count; other++)
            if (other != argument)
                expose(exposure, *other);
    }
}

// An initialiser can hand C the address of a static, as a pointer of any type.
static void note_static_value(Exposure *exposure, const Value *value) {
    if (value->kind == VALUE_STATIC)
        expose(exposure, value->type);
    for (uint32_t i = 0; i < value->elements.count; i++)
        if (value->elements.items[i])
            note_static_value(exposure, value->elements.items[i]);
}

Exposure find_exposed_types(Program *program, const Instances *instances, Arena *arena) {
    Exposure exposure = {.program = program, .arena = arena};
    for (InstanceId id = {1}; id.index < instances->list.count; id.index++) {
        note_instance(&exposure, instances, instances_get(instances, id));
        note_allocations(&exposure, instances_get(instances, id));
    }
    for (StaticId id = {1}; id.index < program->statics.count; id.index++) {
        const Static *record = program_static(program, id);
        if (PRESENT(record->c_name))
            expose(&exposure, record->type);
        if (record->value)
            note_static_value(&exposure, record->value);
    }
    return exposure;
}

enum { VERDICT_UNKNOWN, VERDICT_NO, VERDICT_YES };

// Parts are judged before the whole, from a stack, since a chain of structs may be as long as the program.
bool holds_exposed_padding(Exposure *exposure, TypeId type) {
    Program *program = exposure->program;
    TypeIds stack = {0};
    if (map_get(&exposure->verdicts, type.index) == VERDICT_UNKNOWN)
        VEC_PUSH(exposure->arena, &stack, type);
    while (stack.count != 0) {
        const uint32_t waiting = stack.count;
        const TypeId whole = VEC_LAST(&stack);
        if (map_get(&exposure->verdicts, whole.index) == VERDICT_UNKNOWN) {
            const TypeIds parts = type_direct_parts(program, whole, exposure->arena);
            bool holds = is_exposed(exposure, whole) && type_has_gaps(program, whole);
            FOR_EACH (const TypeId, part, parts) {
                holds |= map_get(&exposure->verdicts, part->index) == VERDICT_YES;
                if (map_get(&exposure->verdicts, part->index) == VERDICT_UNKNOWN)
                    VEC_PUSH(exposure->arena, &stack, *part);
            }
            if (stack.count != waiting)
                continue;
            map_put(exposure->arena, &exposure->verdicts, whole.index, holds ? VERDICT_YES : VERDICT_NO);
        }
        stack.count--;
    }
    return map_get(&exposure->verdicts, type.index) == VERDICT_YES;
}
