// Every truncation of an object, and damage to every byte of it, its listing and its figures. Each input is in a block
// of its exact size, so the sanitizers see any read past it.
#include "host/output.h"
#include "host/process.h"
#include "object/verify.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

static const char source[] = "long use(long);\n"
                             "__attribute__((noinline)) static long near(long n) { return use(n) + 1; }\n"
                             "long pick(long n) { switch (n) {\n"
                             "case 0: return near(3); case 1: return 7; case 2: return use(n); case 3: return n << 4;\n"
                             "case 4: return near(n) + 2; case 5: return 1; } return 0; }\n"
                             "__attribute__((section(\".cosmo.module\"))) const struct {\n"
                             "char text[192]; long (*functions[6])(long);\n"
                             "} info = {\"COSMOMOD\\13\\0\\0\\0\\0\\0\\0\\0m\", {pick, pick}};\n";

typedef struct {
    Buffer object, listing, figures;
} Sample;

static void run(Arena *arena, const char *output, const char *const *arguments) {
    Words command = {0};
    for (; *arguments; arguments++)
        VEC_PUSH(arena, &command, *arguments);
    ChildEnd end = {0};
    const HeldInterrupts held = host_hold_interrupts();
    const HostError error = host_run_into(arena, &held, &command, output, &end);
    host_release_interrupts(&held);
    assert_true(!error && !end.status && !end.signal);
}

static Sample make_sample(Arena *arena, const char *target) {
    const char *folder = NULL;
    assert_int_equal(host_make_temporary_folder(arena, &folder), 0);
    const char *c_file = path_join(arena, folder, "m.c"), *object = path_join(arena, folder, "m.o");
    const char *listing = path_join(arena, folder, "listing");
    OutputFiles files = {0};
    VEC_PUSH(arena, &files, (OutputFile){.path = c_file, .bytes = source, .length = strlen(source)});
    assert_int_equal(host_write_files(arena, &files, &(const char *){NULL}), 0);
    run(arena, listing,
        (const char *[]){"clang", target, "-O2", "-fno-pic", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables",
                         "-fstack-usage", "-c", "-o", object, c_file, NULL});
    run(arena, listing, (const char *[]){"llvm-objdump", "-d", "-z", "--no-show-raw-insn", object, NULL});
    Sample sample = {{.arena = arena}, {.arena = arena}, {.arena = arena}};
    assert_int_equal(host_read_file(&sample.object, object, SIZE_MAX), 0);
    assert_int_equal(host_read_file(&sample.listing, listing, SIZE_MAX), 0);
    assert_int_equal(host_read_file(&sample.figures, path_join(arena, folder, "m.su"), SIZE_MAX), 0);
    host_remove_folder(folder);
    return sample;
}

static bool passes(Sample *sample, size_t length) {
    char *bytes = malloc(length ? length : 1);
    if (!bytes)
        out_of_memory();
    memcpy(bytes, sample->object.bytes, length);
    Arena arena = {0};
    ObjectRequest request = {.max_frame = 2048,
                             .max_stack = 16384,
                             .listing.text = buffer_string(&sample->listing),
                             .figures.text = buffer_string(&sample->figures),
                             .figures_path = "m.su"};
    VEC_PUSH(&arena, &request.allowed, "use");
    ObjectReport report = {.arena = &arena};
    ElfObject object;
    const bool is_read = !elf_read(&object, &arena, bytes, length);
    if (is_read) {
        object_verify(&report, &object, &request);
        object_write_table(&(Buffer){.arena = &arena}, &report, "m.o");
        object_write_json(&(Buffer){.arena = &arena}, &report, "m.o");
    }
    arena_free(&arena);
    free(bytes);
    return is_read && report.failures.count == 0;
}

// How many of the damaged forms are refused.
static size_t damage(Sample *sample, Buffer *part, int flipped_bits) {
    size_t refused = 0;
    for (size_t i = 0; i < part->length; i++) {
        const char original = part->bytes[i];
        part->bytes[i] = (char)(original ^ flipped_bits);
        refused += !passes(sample, sample->object.length);
        part->bytes[i] = original;
    }
    return refused;
}

static void survive_damage(const char *target) {
    Arena arena = {0};
    Sample sample = make_sample(&arena, target);
    assert_true(passes(&sample, sample.object.length));
    for (size_t length = 0; length < sample.object.length; length++)
        assert_false(passes(&sample, length));
    assert_true(damage(&sample, &sample.object, 0xff) > sample.object.length / 4);
    assert_true(damage(&sample, &sample.object, 0x02) > sample.object.length / 8);
    assert_true(damage(&sample, &sample.listing, 0x04) > 0);
    assert_true(damage(&sample, &sample.figures, 0x04) > 0);
    arena_free(&arena);
}

static void damaged_x86_64(void **state) {
    (void)state;
    survive_damage("--target=x86_64-linux-gnu");
}

static void damaged_aarch64(void **state) {
    (void)state;
    survive_damage("--target=aarch64-linux-gnu");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_x86_64), cmocka_unit_test(damaged_aarch64)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
