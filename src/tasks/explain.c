// What is said about the finished frames: `--explain-frames`, and the error for one that is too large.
#include "tasks/machines.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_written_by_user(const Program *program, const Instance *instance) {
    return PRESENT(instance->callee.function) &&
           program_package(program, &instance_function(program, instance)->declaration)->is_editable;
}

// The least layout of its frame, and more than any other if that is too large.
static uint64_t size_of_frame(Program *program, const Instance *instance) {
    Layout layout = {0};
    return !PRESENT(instance->frame) || type_least_layout(program, instance->frame, &layout) ? layout.size : UINT64_MAX;
}

// The program's function with the largest frame is blamed. Of several that are too large, that is the innermost, since
// callees come first.
void check_frame_sizes(const Machines *machines, Diagnostics *diagnostics) {
    Program *program = machines->program;
    bool is_too_large = PRESENT(type_find_oversized_holder(program));
    uint64_t largest = 0;
    Span blamed = {0};
    FOR_EACH (const InstanceId, id, machines->graph.order) {
        const Instance *instance = instances_get(machines->instances, *id);
        const uint64_t size = size_of_frame(program, instance);
        is_too_large |= size == UINT64_MAX;
        if (size > largest && is_written_by_user(program, instance)) {
            largest = size;
            blamed = instance_function(program, instance)->declaration.span;
        }
    }
    if (is_too_large)
        diag_report(diagnostics, DIAG_BAD_ARRAY, blamed, "a task that runs this would need more than %d bytes",
                    TYPE_MAX_BYTES);
}

// The report.

typedef struct {
    const Machines *machines;
    Program *program;
    Buffer *out;
    Arena *arena;
    Map owners; // From a frame type to its instance.
} Reporter;

static const char *describe_instance(const Reporter *reporter, const Instance *instance) {
    const Function *function = instance_function(reporter->program, instance);
    if (PRESENT(function->closure.enclosing))
        return arena_format(reporter->arena, "a task in '%s'",
                            program_function_name(reporter->program, function->closure.enclosing));
    Buffer name = {.arena = reporter->arena};
    buffer_char(&name, '\'');
    instance_write_name(&name, reporter->program, instance);
    buffer_char(&name, '\'');
    return buffer_string(&name);
}

static const Instance *owner_of(const Reporter *reporter, TypeId frame) {
    const InstanceId owner = {map_get(&reporter->owners, frame.index)};
    return PRESENT(owner) ? instances_get(reporter->machines->instances, owner) : NULL;
}

static void describe_field(const Reporter *reporter, const Field *field, uint32_t index) {
    Program *program = reporter->program;
    Buffer *out = reporter->out;
    const Type *type = type_get(program, field->type);
    const bool is_stacked = type->kind == TYPE_POINTER && owner_of(reporter, type->inner);
    const Instance *callee = owner_of(reporter, is_stacked ? type->inner : field->type);
    if (index == FIELD_STATE)
        buffer_text(out, "where to resume");
    else if (index == FIELD_STACK)
        buffer_text(out, "its place on the frame stack");
    else if (index == FIELD_RESULT)
        buffer_format(out, "the result: %s", type_name(program, field->type));
    else if (callee)
        buffer_format(out, "await of %s%s", describe_instance(reporter, callee), is_stacked ? ", stacked" : "");
    else
        buffer_format(out, "%s: %s", program_text(program, field->name), type_name(program, field->type));
    if (field->span.start != 0)
        buffer_format(out, " (line %u)", source_locate(program->sources, field->span.start).line);
    buffer_char(out, '\n');
}

// Fields that share storage show as overlapping ranges. With C state in the frame, only C knows the offsets.
static void list_fields(const Reporter *reporter, TypeId frame) {
    Program *program = reporter->program;
    const Adt *adt = type_adt_of(program, frame);
    FOR_EACH (const FrameMember, member, adt->frame_members) {
        const Field *field = &adt->variants.items[0].fields.items[member->field];
        const char *extent = "C's size";
        Layout layout;
        if (type_layout(program, frame, &layout) && type_layout(program, field->type, &layout)) {
            const uint64_t offset = type_field_offset(program, frame, 0, member->field);
            extent = arena_format(reporter->arena, "%" PRIu64 "..%" PRIu64, offset, offset + layout.size);
        } else if (type_layout(program, field->type, &layout)) {
            extent = arena_format(reporter->arena, "%" PRIu64 " bytes", layout.size);
        }
        buffer_format(reporter->out, "    %-12s ", extent);
        describe_field(reporter, field, member->field);
    }
}

static void explain_instance(const Reporter *reporter, const Instance *instance) {
    Program *program = reporter->program;
    const Span span = instance_function(program, instance)->declaration.span;
    buffer_format(reporter->out, "%s: %s%s ", source_describe(program->sources, span.start, reporter->arena),
                  describe_instance(reporter, instance),
                  instance->is_unchecked               ? ", without checks,"
                  : PRESENT(instance->specialised_for) ? ", specialised,"
                                                       : "");
    Layout layout;
    if (!PRESENT(instance->frame)) {
        buffer_text(reporter->out, "never suspends, and has no frame\n");
        return;
    }
    type_least_layout(program, instance->frame, &layout);
    buffer_format(reporter->out, "has a frame of %s%" PRIu64 " byte%s\n",
                  type_holds_c_state(program, instance->frame) ? "at least " : "", layout.size,
                  layout.size == 1 ? "" : "s");
    list_fields(reporter, instance->frame);
}

static int compare_keys(const void *left, const void *right) {
    const uint64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

void explain_frames(const Machines *machines, Buffer *out, Arena *scratch) {
    Program *program = machines->program;
    Reporter reporter = {.machines = machines, .program = program, .out = out, .arena = scratch};
    VEC(uint64_t) keys = {0}; // A position in the source, and an InstanceId.
    FOR_EACH (const InstanceId, id, machines->graph.order) {
        const Instance *instance = instances_get(machines->instances, *id);
        if (PRESENT(instance->frame))
            map_put(scratch, &reporter.owners, instance->frame.index, id->index);
        if (is_written_by_user(program, instance))
            VEC_PUSH(scratch, &keys, map_pair(instance_function(program, instance)->declaration.span.start, id->index));
    }
    if (keys.count != 0)
        qsort(keys.items, keys.count, sizeof *keys.items, compare_keys);
    FOR_EACH (const uint64_t, key, keys)
        explain_instance(&reporter, instances_get(machines->instances, (InstanceId){(uint32_t)*key}));
}
