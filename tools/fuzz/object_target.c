// All that `verify` reads, through all its checks. An input is the stack figures, a NUL, the disassembly, a NUL, and
// then the object.
#include "object/verify.h"
#include "target.h"

const bool fuzz_reads_text = false;

static ObjectInput take_text(Arena *arena, const char **rest, const char *end) {
    const size_t length = strlen(*rest);
    const char *text = arena_text(arena, *rest, length);
    *rest += length;
    *rest += *rest != end;
    return length != 0 ? (ObjectInput){.text = text} : (ObjectInput){.fault = "there is none"};
}

void fuzz_one(Arena *arena, const char *bytes, size_t length) {
    const char *end = bytes + length;
    ObjectRequest request = {.is_for_cosmoos = length % 2 == 0,
                             .has_export_list = length % 3 == 0,
                             .max_frame = 2048,
                             .max_stack = 16384,
                             .figures_path = "input.su"};
    request.figures = take_text(arena, &bytes, end);
    request.listing = take_text(arena, &bytes, end);

    // A block of the exact size, so that reading one byte too many is caught.
    const size_t size = (size_t)(end - bytes);
    const char *image = arena_copy(arena, bytes, size, 1);
    ObjectReport report = {.arena = arena};
    ElfObject object;
    const char *fault = elf_read(&object, arena, image, size);
    if (fault)
        object_fail(&report, OBJECT_CHECK_FORMAT, NULL, "%s", fault);
    else
        object_verify(&report, &object, &request);

    Buffer shown = {.arena = arena};
    object_write_table(&shown, &report, "input.o");
    object_write_json(&shown, &report, "input.o");
}
