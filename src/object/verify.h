// Judging an object for use in a kernel. docs/verify.md is the manual. All of it works on memory: the caller reads the
// files and runs the disassembler.
#ifndef OBJECT_VERIFY_H
#define OBJECT_VERIFY_H

#include "object/elf.h"
#include "support/buffer.h"

#define OBJECT_CHECKS(X)          \
    X(FORMAT, "format")           \
    X(LOADER, "loader")           \
    X(RELOCATIONS, "relocations") \
    X(METADATA, "metadata")       \
    X(SYMBOLS, "symbols")         \
    X(SECTIONS, "sections")       \
    X(REGISTERS, "registers")     \
    X(RED_ZONE, "red-zone")       \
    X(FRAME, "frame")             \
    X(STACK, "stack")

typedef enum {
#define X(id, name) OBJECT_CHECK_##id,
    OBJECT_CHECKS(X)
#undef X
        OBJECT_CHECK_COUNT
} ObjectCheck;

typedef const char *ObjectName;
typedef VEC(ObjectName) ObjectNames;

// A text that the caller tried to get: one of the two is null.
typedef struct {
    const char *text, *fault;
} ObjectInput;

typedef struct {
    bool is_for_cosmoos;
    bool has_export_list; // `allowed` then holds all that the kernel exports.
    ObjectNames allowed;
    uint64_t max_frame, max_stack; // Zero for no limit.
    uint64_t interrupt_levels;     // How many handlers of an image may be active at once, or zero if that is not given.
    ObjectInput listing;           // From `objdump -d -z --no-show-raw-insn`, GNU's or LLVM's.
    ObjectInput figures;           // The `.su` file.
    const char *figures_path;
} ObjectRequest;

typedef struct {
    ObjectCheck check;
    const char *subject; // The symbol or section at fault, or null.
    const char *message;
} ObjectFailure;

// A check that neither ran nor failed was not asked for.
typedef struct {
    bool has_run, has_failed;
    const char *summary;
} ObjectOutcome;

typedef struct {
    const char *function;
    uint64_t bytes;
} StackShare;

typedef struct {
    const char *function, *reason;
} StackUnknown;

typedef struct {
    bool is_measured;
    bool are_frames_bounded;
    StackShare largest_frame;
    uint64_t depth;              // Of `chain`. A bound only if nothing is `unbounded`.
    VEC(StackShare) chain;       // Outermost first.
    VEC(StackUnknown) unbounded; // At most one for each function and kind of reason.
    ObjectNames external_calls;
} StackReport;

// Start one as `ObjectReport report = {.arena = arena};`.
typedef struct {
    Arena *arena;
    const char *machine; // Null if the object could not be read.
    ObjectOutcome outcomes[OBJECT_CHECK_COUNT];
    VEC(ObjectFailure) failures;
    ObjectNames undefined;
    StackReport stack;
} ObjectReport;

void object_verify(ObjectReport *report, const ElfObject *object, const ObjectRequest *request);

void object_fail(ObjectReport *report, ObjectCheck check, const char *subject, const char *format, ...)
    PRINTF_LIKE(4, 5);

void object_write_table(Buffer *out, const ObjectReport *report, const char *path);
void object_write_json(Buffer *out, const ObjectReport *report, const char *path);

#endif
