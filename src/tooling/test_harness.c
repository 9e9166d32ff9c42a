// The harness is synthesised CeeSafe (syntax/synthesis.h), so it is the same for C, the interpreter and the kernel
// model. Each test gets a function that calls it and reports `P` for a pass, `S` and a reason for a test that this
// build lacks, or `F` and a message. The entry point calls the one whose number the process is given.
//
// Nothing has been checked yet. A test of the wrong form gets a harness that may not compile, and the user sees only
// the error in the test itself.
#include "support/text.h"
#include "tooling/tests.h"
#include "types/type.h"

#include <stdlib.h>

typedef struct {
    const Ast *ast;
    const Interner *interner;
    Map types; // From the name of each of the program's own structs and enums to its AstItemId.
    Buffer text;
} Writer;

// Finding the tests.

static int compare_names(const void *left, const void *right) {
    const Test *a = left, *b = right;
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : span_compare_starts(&a->span, &b->span);
}

Tests tests_find(const Ast *ast, const Interner *interner, const SourceMap *sources, const char *filter) {
    Tests tests = {0};
    FOR_EACH (const AstFile, file, ast->files) {
        if (!SAME(source_file(sources, file->file)->package, ROOT_PACKAGE))
            continue;
        FOR_EACH (const AstItemId, id, file->items) {
            const AstItem *item = ast_item(ast, *id);
            if (item->kind != AST_ITEM_FUNCTION || !ast_find_attribute(interner, item, "test"))
                continue;
            const char *name = symbol_text(interner, item->name.symbol);
            if (strstr(name, filter))
                VEC_PUSH(sources->arena, &tests, (Test){.name = name, .syntax = *id, .span = item->span});
        }
    }
    if (tests.count > 1)
        qsort(tests.items, tests.count, sizeof(Test), compare_names);
    return tests;
}

// Describing the error that a test returns.

static void list_types(Writer *writer, AstItemList items) {
    FOR_EACH (const AstItemId, id, items) {
        const AstItem *item = ast_item(writer->ast, *id);
        if (item->kind == AST_ITEM_EXTERN_BLOCK)
            list_types(writer, item->container.members);
        else if (item->kind == AST_ITEM_STRUCT || item->kind == AST_ITEM_ENUM)
            map_put(writer->text.arena, &writer->types, item->name.symbol.index, id->index);
    }
}

static bool is_integer_name(const char *name) {
#define X(tag, text, bits, is_signed) " " text
    return text_matches(name, "CLong CULong CLongLong CULongLong" INTEGER_TYPES(X));
#undef X
}

static void write_variants(Writer *writer, const AstItem *enumeration) {
    Buffer *out = &writer->text;
    buffer_text(out, "CeesafeTestRun.report(match (ceesafeError) {\n");
    FOR_EACH (const AstItemId, id, enumeration->container.members) {
        const AstItem *variant = ast_item(writer->ast, *id);
        const char *path = arena_format(out->arena, "%s.%s", symbol_text(writer->interner, enumeration->name.symbol),
                                        symbol_text(writer->interner, variant->name.symbol));
        buffer_text(out, path);
        for (uint32_t i = 0; i < variant->payloads.count; i++)
            buffer_text(out, i == 0 ? "(_" : ", _");
        buffer_format(out, "%s => \"Freturned Err(%s)\",\n", variant->payloads.count != 0 ? ")" : "", path);
    }
    buffer_text(out, "});\n");
}

// Reports `ceesafeError`, whose type is written as `error`. The program's own types hide the library's.
static void write_failure(Writer *writer, const AstType *error) {
    Buffer *out = &writer->text;
    const bool is_named = error->kind == AST_TYPE_NAMED;
    const Symbol symbol = is_named ? VEC_LAST(&error->named.path).symbol : (Symbol){0};
    if (is_named && error->named.path.count != 1) {
        buffer_format(out, "CeesafeTestRun.report(\"Freturned an Err of type %s.%s\");\n",
                      symbol_text(writer->interner, error->named.path.items[0].symbol),
                      symbol_text(writer->interner, symbol));
        return;
    }
    const char *name = is_named ? symbol_text(writer->interner, symbol) : "";
    const AstItemId found = {is_named ? map_get(&writer->types, symbol.index) : 0};
    const AstItem *own = PRESENT(found) ? ast_item(writer->ast, found) : NULL;
    const bool is_own_enum = own && own->kind == AST_ITEM_ENUM;
    const bool is_c_enum = is_own_enum && PRESENT(own->container.target);
    if (own ? is_c_enum : is_integer_name(name))
        buffer_text(out, "CeesafeTestRun.reportNumber(ceesafeError);\n");
    else if (is_own_enum && own->container.members.count != 0)
        write_variants(writer, own);
    else if (!own && strcmp(name, "TestFailure") == 0)
        buffer_text(out, "CeesafeTestRun.report(\"F\"); CeesafeTestRun.reportBytes(ceesafeError.message);\n");
    else if (!own && strcmp(name, "IoError") == 0)
        buffer_text(out, "CeesafeTestRun.report(\"F\"); CeesafeTestRun.report(ceesafeError.message());\n");
    else if (!own && strcmp(name, "AsyncError") == 0)
        buffer_text(out, "CeesafeTestRun.report(\"F\"); CeesafeTestRun.report(match (ceesafeError) {\n"
                         "AsyncError.Cancelled => \"returned Err(AsyncError.Cancelled)\",\n"
                         "AsyncError.TimedOut => \"returned Err(AsyncError.TimedOut)\",\n"
                         "AsyncError.Closed => \"returned Err(AsyncError.Closed)\",\n"
                         "AsyncError.Io(ceesafeCause) => ceesafeCause.message(),\n});\n");
    else if (!is_named || text_matches(name, "void never bool CChar f32 f64 StringView Slice SliceMut"))
        buffer_text(out, "CeesafeTestRun.report(\"Freturned Err\");\n");
    else
        buffer_format(out, "CeesafeTestRun.report(\"Freturned an Err of type %s\");\n", name);
}

// Calling a test.

// The `E` of a result that is written `Result<void, E>`, or null.
static const AstType *error_type(const Ast *ast, const AstItem *test) {
    const AstType *result = PRESENT(test->function.result) ? ast_type(ast, test->function.result) : NULL;
    const bool has_error = result && result->kind == AST_TYPE_NAMED && result->named.arguments.count == 2;
    return has_error ? ast_type(ast, result->named.arguments.items[1]) : NULL;
}

static void write_call(Writer *writer, const Test *test) {
    Buffer *out = &writer->text;
    const AstItem *item = ast_item(writer->ast, test->syntax);
    const AstType *error = error_type(writer->ast, item);
    const char *call = arena_format(out->arena, item->function.is_async ? "Async.run(%s())" : "%s()", test->name);
    if (error) {
        buffer_format(out, "if (%s.err() is Some(ceesafeError)) {\n", call);
        write_failure(writer, error);
        buffer_text(out, "return;\n}\n");
    } else {
        buffer_format(out, "%s;\n", call);
    }
    buffer_text(out, "CeesafeTestRun.report(\"P\");\n");
}

// The string in the test's `@cfg`. Null without one, and for one that could not stand between quotes, which the
// checker refuses.
static const char *condition_of(const Writer *writer, const Test *test) {
    const AstAttribute *cfg = ast_find_attribute(writer->interner, ast_item(writer->ast, test->syntax), "cfg");
    if (!cfg || cfg->arguments.count != 1 || cfg->arguments.items[0].kind != AST_ARGUMENT_STRING)
        return NULL;
    const char *text = symbol_text(writer->interner, cfg->arguments.items[0].text);
    const size_t length = strspn(text, "!._0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    return text[length] == '\0' ? text : NULL;
}

static void write_test(Writer *writer, const Test *test, uint32_t number) {
    Buffer *out = &writer->text;
    const char *condition = condition_of(writer, test);
    buffer_format(out, "fn ceesafeTest%u() {\n", number);
    if (condition)
        buffer_format(out, "if (cfg(\"%s\")) {\n", condition);
    write_call(writer, test);
    if (condition)
        buffer_format(out, "} else {\nCeesafeTestRun.report(\"Sit needs %s\");\n}\n", condition);
    buffer_text(out, "}\n");
}

static void write_entry_point(Buffer *out, uint32_t test_count) {
    buffer_text(out, "fn ceesafeTestMain() {\nmatch (CeesafeTestRun.begin()) {\n");
    for (uint32_t i = 0; i < test_count; i++)
        buffer_format(out, "%u => { ceesafeTest%u(); }\n", i, i);
    buffer_text(out, "_ => {}\n}\n}\n");
}

static AstItemId flush(const Synthesiser *synthesiser, Writer *writer, const Test *cause) {
    const AstItemId item = synthesise_items(
        synthesiser, (TextOrigin){.cause = ast_item(writer->ast, cause->syntax)->name.span}, &writer->text);
    writer->text.length = 0;
    return item;
}

AstItemId tests_synthesise_harness(const Synthesiser *synthesiser, const Tests *tests) {
    Writer writer = {synthesiser->ast, synthesiser->interner, .text = {.arena = synthesiser->sources->arena}};
    FOR_EACH (const AstFile, file, writer.ast->files)
        if (SAME(source_file(synthesiser->sources, file->file)->package, ROOT_PACKAGE))
            list_types(&writer, file->items);
    for (uint32_t i = 0; i < tests->count; i++) {
        write_test(&writer, &tests->items[i], i);
        if (!PRESENT(flush(synthesiser, &writer, &tests->items[i])))
            return (AstItemId){0};
    }
    write_entry_point(&writer.text, tests->count);
    return flush(synthesiser, &writer, &tests->items[0]);
}
