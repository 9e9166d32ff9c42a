// The checks in order, and the limits on the stack.
#include "object/checks.h"
#include "object/trace/trace.h"

#include <inttypes.h>

void object_fail(ObjectReport *report, ObjectCheck check, const char *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const ObjectFailure failure = {check, subject, arena_vformat(report->arena, format, arguments)};
    va_end(arguments);
    VEC_PUSH(report->arena, &report->failures, failure);
    report->outcomes[check].has_failed = true;
}

void object_conclude(ObjectReport *report, ObjectCheck check, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report->outcomes[check].summary = arena_vformat(report->arena, format, arguments);
    va_end(arguments);
    report->outcomes[check].has_run = true;
}

static void give_up(ObjectReport *report, ObjectCheck check, bool is_asked_for, const char *fault) {
    if (is_asked_for)
        object_fail(report, check, NULL, "could not be checked: %s", fault);
    else
        report->outcomes[check].summary = fault;
}

static void judge_frames(ObjectReport *report, uint64_t limit) {
    const StackShare *largest = &report->stack.largest_frame;
    if (!report->stack.are_frames_bounded)
        object_conclude(report, OBJECT_CHECK_FRAME, "unbounded");
    else if (!largest->function)
        object_conclude(report, OBJECT_CHECK_FRAME, "no functions");
    else
        object_conclude(report, OBJECT_CHECK_FRAME, "at most %" PRIu64 " bytes, in %s", largest->bytes,
                        largest->function);
    report->outcomes[OBJECT_CHECK_FRAME].has_run = limit != 0;
}

static void judge_chains(ObjectReport *report, uint64_t limit) {
    const StackReport *stack = &report->stack;
    if (stack->unbounded.count != 0)
        object_conclude(report, OBJECT_CHECK_STACK, "unbounded");
    else
        object_conclude(report, OBJECT_CHECK_STACK, "at most %" PRIu64 " bytes", stack->depth);
    report->outcomes[OBJECT_CHECK_STACK].has_run = limit != 0;
    if (!limit)
        return;
    FOR_EACH (const StackUnknown, unknown, stack->unbounded)
        object_fail(report, OBJECT_CHECK_STACK, unknown->function, "unbounded: '%s' %s", unknown->function,
                    unknown->reason);
    if (stack->depth > limit)
        object_fail(report, OBJECT_CHECK_STACK, stack->chain.items[0].function,
                    "the chain from '%s' takes %" PRIu64 " bytes, over the limit of %" PRIu64,
                    stack->chain.items[0].function, stack->depth, limit);
}

// An interrupt pushes its frame at the stack pointer, over whatever is kept below it.
static void judge_red_zone(ObjectReport *report, const ElfObject *object, const Frames *frames) {
    FOR_EACH (const Frame, frame, frames->list) {
        const Instruction *use = frame->red_zone_use;
        if (use)
            object_fail(report, OBJECT_CHECK_RED_ZONE, frame->name,
                        "'%s' uses memory below the stack pointer: '%s %s' at %s+0x%" PRIx64
                        "; compile it with -mno-red-zone",
                        frame->name, use->mnemonic, use->operands, object->sections.items[use->place.section].name,
                        use->place.offset);
    }
    object_conclude(report, OBJECT_CHECK_RED_ZONE, object->machine == ELF_X86_64 ? "not used" : "AArch64 has none");
}

static void give_up_on_stack(ObjectReport *report, const ObjectRequest *request, const char *fault) {
    give_up(report, OBJECT_CHECK_FRAME, request->max_frame != 0, fault);
    give_up(report, OBJECT_CHECK_STACK, request->max_stack != 0, fault);
}

static void judge_stack(ObjectReport *report, const ElfObject *object, const Frames *frames,
                        const ObjectRequest *request) {
    object_measure_stack(report, object, frames, request);
    judge_frames(report, request->max_frame);
    judge_chains(report, request->max_stack);
}

static void check_stack(ObjectReport *report, const Listing *listing, const ObjectRequest *request) {
    const ElfObject *object = listing->object;
    Figures figures;
    const char *fault =
        figures_read(&figures, report->arena, object, request->figures.fault ? "" : request->figures.text);
    const Frames frames = frames_measure(report->arena, listing, &figures);
    judge_red_zone(report, object, &frames);
    if (request->figures.fault) {
        give_up_on_stack(report, request, request->figures.fault);
        return;
    }
    if (!fault)
        fault = object_match_figures(report->arena, &frames, &figures);
    if (fault) {
        give_up_on_stack(report, request, arena_format(report->arena, "'%s' %s", request->figures_path, fault));
        return;
    }
    judge_stack(report, object, &frames, request);
}

static void check_code(ObjectReport *report, const ElfObject *object, const ObjectRequest *request) {
    Listing listing;
    const char *fault = request->listing.fault;
    if (!fault)
        fault = listing_read(&listing, report->arena, object, request->listing.text);
    if (fault) {
        give_up(report, OBJECT_CHECK_REGISTERS, true, fault);
        give_up(report, OBJECT_CHECK_RED_ZONE, true, "there is no disassembly");
        give_up_on_stack(report, request, "there is no disassembly");
        return;
    }
    object_check_registers(report, &listing);
    check_stack(report, &listing, request);
}

// An image owns its processor, so it may use any register.
static void check_traced_code(ObjectReport *report, const ElfObject *object, const ObjectRequest *request) {
    Frames frames;
    const char *fault = trace_measure(&frames, report->arena, object);
    if (fault) {
        give_up(report, OBJECT_CHECK_REGISTERS, !object->is_image, fault);
        give_up_on_stack(report, request, fault);
        return;
    }
    if (!object->is_image) {
        FOR_EACH (const Frame, frame, frames.list)
            if (frame->float_use)
                object_fail(report, OBJECT_CHECK_REGISTERS, frame->name, "'%s' %s", frame->name, frame->float_use);
        object_conclude(report, OBJECT_CHECK_REGISTERS, "no floating-point or vector register");
    }
    judge_stack(report, object, &frames, request);
}

static const char *machine_name(const ElfObject *object) {
    switch (object->machine) {
    case ELF_X86_64:
        return "x86_64";
    case ELF_AARCH64:
        return "aarch64";
    case ELF_ARM:
        return "arm";
    case ELF_RISCV:
        return object->word_bytes == 8 ? "riscv64" : "riscv32";
    }
    UNREACHABLE();
}

static void verify_traced(ObjectReport *report, const ElfObject *object, const ObjectRequest *request) {
    if (request->is_for_cosmoos || object_find_metadata(object))
        object_fail(report, OBJECT_CHECK_LOADER, NULL, "CosmoOS does not run on %s", report->machine);
    object_check_symbols(report, object, request);
    if (!object->is_image)
        object_check_sections(report, object);
    check_traced_code(report, object, request);
}

void object_verify(ObjectReport *report, const ElfObject *object, const ObjectRequest *request) {
    report->machine = machine_name(object);
    object_conclude(report, OBJECT_CHECK_FORMAT, "%s ELF%u for %s", object->is_image ? "linked" : "relocatable",
                    8 * object->word_bytes, report->machine);
    if (elf_is_traced(object)) {
        verify_traced(report, object, request);
        return;
    }
    const ElfSection *metadata = object_find_metadata(object);
    if (request->is_for_cosmoos || metadata) {
        object_check_loader(report, object);
        object_check_relocations(report, object);
    } else {
        give_up(report, OBJECT_CHECK_LOADER, false, "needs '--kernel cosmoos'");
        give_up(report, OBJECT_CHECK_RELOCATIONS, false, "needs '--kernel cosmoos'");
    }
    if (metadata)
        object_check_metadata(report, object, metadata);
    else
        give_up(report, OBJECT_CHECK_METADATA, false, "none: this is not a CosmoOS module");
    object_check_symbols(report, object, request);
    object_check_sections(report, object);
    check_code(report, object, request);
}
