// The harness is CeeSafe, compiled with the program, so it is the same for C, the interpreter and the kernel model.
// It reports `P` for a pass, `S` and a reason for a test that this build lacks, or `F` and a message.
#include "check/check.h"
#include "tooling/tests.h"

#include <stdlib.h>

static int compare_names(const void *left, const void *right) {
    const Test *a = left, *b = right;
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a->function.index > b->function.index) - (a->function.index < b->function.index);
}

Tests tests_find(Program *program, const char *filter) {
    Tests tests = {0};
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++) {
        const Function *function = program_function(program, id);
        const char *name = function->is_test ? program_text(program, function->declaration.name) : NULL;
        if (name && strstr(name, filter))
            VEC_PUSH(program->arena, &tests, (Test){.name = name, .function = id});
    }
    if (tests.count > 1)
        qsort(tests.items, tests.count, sizeof(Test), compare_names);
    return tests;
}

// A library enum may be hidden by an item of the program, so only the program's own are named in patterns.
static void write_variants(Buffer *out, const Program *program, const Adt *adt) {
    const char *name = program_text(program, adt->declaration.name);
    buffer_text(out, "CeesafeTestRun.report(match (ceesafeError) {\n");
    FOR_EACH (const Variant, variant, adt->variants) {
        const char *path = arena_format(out->arena, "%s.%s", name, program_text(program, variant->name));
        buffer_text(out, path);
        for (uint32_t i = 0; i < variant->fields.count; i++)
            buffer_text(out, i == 0 ? "(_" : ", _");
        buffer_format(out, "%s => \"Freturned Err(%s)\",\n", variant->fields.count != 0 ? ")" : "", path);
    }
    buffer_text(out, "});\n");
}

static void write_failure(Buffer *out, Program *program, TypeId error) {
    const Adt *adt = type_kind(program, error) == TYPE_ADT ? type_adt_of(program, error) : NULL;
    const bool is_library = adt && program_is_library(program, &adt->declaration);
    if (is_library && symbol_is(program->interner, adt->declaration.name, "TestFailure"))
        buffer_text(out, "CeesafeTestRun.report(\"F\"); CeesafeTestRun.reportBytes(ceesafeError.message);\n");
    else if (is_library && symbol_is(program->interner, adt->declaration.name, "IoError"))
        buffer_text(out, "CeesafeTestRun.report(\"F\"); CeesafeTestRun.report(ceesafeError.message());\n");
    else if (type_kind(program, error) == TYPE_INT)
        buffer_text(out, "CeesafeTestRun.reportNumber(ceesafeError);\n");
    else if (adt && !is_library && type_is_enum(program, error) && adt->variants.count != 0)
        write_variants(out, program, adt);
    else if (adt)
        buffer_format(out, "CeesafeTestRun.report(\"Freturned an Err of type %s\");\n",
                      program_text(program, adt->declaration.name));
    else
        buffer_text(out, "CeesafeTestRun.report(\"Freturned Err\");\n");
}

static void write_call(Buffer *out, Program *program, const Test *test) {
    const TypeId result = program_function(program, test->function)->result;
    if (SAME(result, TY(VOID))) {
        buffer_format(out, "%s();\n", test->name);
    } else {
        buffer_format(out, "if (%s().err() is Some(ceesafeError)) {\n", test->name);
        write_failure(out, program, type_list(program, type_get(program, result)->arguments).items[1]);
        buffer_text(out, "return;\n}\n");
    }
    buffer_text(out, "CeesafeTestRun.report(\"P\");\n");
}

static void write_test(Buffer *out, Program *program, const Test *test) {
    const Function *function = program_function(program, test->function);
    const BuildCondition condition = function->condition;
    if (!PRESENT(condition.name) || PRESENT(function->stand_in)) {
        write_call(out, program, test);
        return;
    }
    const char *name = program_text(program, condition.name);
    buffer_format(out, "if (%scfg(\"%s\")) {\n", condition.is_negated ? "!" : "", name);
    write_call(out, program, test);
    buffer_format(out, "} else {\nCeesafeTestRun.report(\"Sit needs %s%s\");\n}\n", condition.is_negated ? "!" : "",
                  name);
}

void tests_write_harness(Buffer *out, Program *program, const Tests *tests) {
    for (uint32_t i = 0; i < tests->count; i++) {
        buffer_format(out, "fn ceesafeTest%u() {\n", i);
        write_test(out, program, &tests->items[i]);
        buffer_text(out, "}\n");
    }
    buffer_text(out, "fn " CHECK_HARNESS_MAIN "() {\nmatch (CeesafeTestRun.begin()) {\n");
    for (uint32_t i = 0; i < tests->count; i++)
        buffer_format(out, "%u => { ceesafeTest%u(); }\n", i, i);
    buffer_text(out, "_ => {}\n}\n}\n");
}
