// The passes, in order. A function goes from syntax to checked NIR in one arena that the next function reuses, so
// `check` holds one body at a time; `build` keeps a compact copy of each. A library body is checked when it is reached.
#include "driver/compile.h"

#include "backend/backend.h"
#include "check/check.h"
#include "driver/entry_points.h"
#include "driver/kernels/kernel.h"
#include "driver/libraries.h"
#include "driver/project.h"
#include "instances/effects/effects.h"
#include "nir/build.h"
#include "optimise/optimise.h"
#include "safety/safety.h"
#include "syntax/derive.h"
#include "syntax/parse.h"
#include "syntax/qualified_names.h"
#include "tasks/tasks.h"
#include "tooling/audit.h"

typedef struct {
    Compilation *compilation;
    const Options *options;
    Diagnostics *diagnostics;
    Arena function_arena; // One function's HIR, with that of its closures.
    Arena body_arena;     // One body's NIR.
    Arena syntax_arena;   // The AST, if it is not wanted once every body has been checked.
    Interner interner;
    Ast ast;
    AstItemId test_entry; // The entry point of the test harness, if there is one.
    Program program;
    Checker *checker;
    Diagnostics ownership_errors; // They count only in a program whose types are right.
    Safety *safety;
    Survey *survey;
    EffectSummaries *effects; // Null if nothing restricts effects.
    NirBody **kept_bodies; // By FunctionId: those of the program's own that a later pass wants, and the library's that
                           // are reached.
    bool sizes_frames;     // No C is wanted, but a task's frame may be too large.
    const LibrarySelection *library; // Null if all of it is parsed.
} Passes;

void compilation_init(Compilation *compilation, Arena *arena, const Options *options) {
    *compilation = (Compilation){
        .arena = arena,
        .options = options,
        .target = target_of(options->arch),
        .diagnostics = {.arena = arena, .deny_warnings = options->deny_warnings},
        .dumps = {.arena = arena},
        .unit = {.arena = arena},
        .exports_header = {.arena = arena},
        .parses_whole_library = options->check_library,
    };
    if (options->time_passes)
        timing_start(&compilation->timing);
    source_map_init(&compilation->sources, arena);
    Package *root = compilation->sources.packages.items[ROOT_PACKAGE.index];
    root->may_claim_thread_safety = options->trusted;
    root->panics_without_memory = options->out_of_memory && strcmp(options->out_of_memory, "panic") == 0;
    if (options->command != COMMAND_PARSE)
        libraries_add(&compilation->sources, options);
    if (options->project)
        project_add_packages(options->project, &compilation->sources);
}

static bool has_failed(const Passes *passes) {
    return passes->diagnostics->error_count != 0;
}

// `test` only checks the program if it has no test to run.
static bool generates_c(const Passes *passes) {
    return passes->options->command == COMMAND_TEST ? PRESENT(passes->test_entry) : options_generate_c(passes->options);
}

static bool makes_final_code(const Passes *passes) {
    return generates_c(passes) || passes->sizes_frames;
}

static Pass enter(const Passes *passes, Pass pass) {
    return timing_enter(&passes->compilation->timing, pass);
}

// An editor offers every name, so it needs every declaration.
static bool parses_whole_library(const Passes *passes) {
    return passes->compilation->parses_whole_library || passes->compilation->index;
}

static void parse_files(Passes *passes) {
    enter(passes, PASS_PARSE);
    Compilation *compilation = passes->compilation;
    const SourceMap *sources = &compilation->sources;
    interner_init(&passes->interner, compilation->arena);
    ast_init(&passes->ast, options_generate_c(passes->options) ? &passes->syntax_arena : compilation->arena);
    for (FileId file = {1}; file.index < sources->files.count; file.index++)
        if (parses_whole_library(passes) || !source_package(sources, file)->is_lazy)
            syntax_parse_file(&passes->ast, &passes->interner, sources, file, passes->diagnostics);
    FOR_EACH (const AstFile, file, passes->ast.files)
        if (passes->options->dump_ast && source_package(sources, file->file)->is_editable)
            ast_dump_file(&compilation->dumps, &passes->ast, &passes->interner, file);
}

static bool describes_module(const Options *options) {
    return options->kernel && options->kernel->describe_module;
}

// Each generator of items (syntax/synthesis.h) is called from here.
static void synthesise(Passes *passes) {
    Compilation *compilation = passes->compilation;
    const Options *options = passes->options;
    const Synthesiser synthesiser = {&passes->ast, &passes->interner, &compilation->sources, passes->diagnostics};
    derive_synthesise(&synthesiser);
    if (describes_module(options))
        compilation->module_description = options->kernel->describe_module(&synthesiser, options);
    if (options->command != COMMAND_TEST)
        return;
    compilation->tests =
        tests_find(&passes->ast, &passes->interner, &compilation->sources, options->filter ? options->filter : "");
    if (compilation->tests.count != 0 && !options->only_lists)
        passes->test_entry = tests_synthesise_harness(&synthesiser, &compilation->tests);
}

static void parse_reachable_library(Passes *passes) {
    if (!parses_whole_library(passes))
        passes->library =
            syntax_parse_library(&passes->ast, &passes->interner, &passes->compilation->sources, passes->diagnostics);
}

static void check_items(Passes *passes) {
    enter(passes, PASS_DECLARATIONS);
    Compilation *compilation = passes->compilation;
    const Options *options = passes->options;
    program_init(&passes->program, compilation->arena, &passes->interner, &compilation->sources, options->profile,
                 compilation->target);
    passes->program.runs_debug_assertions =
        !options->no_debug_assertions && (options->debug_assertions || options->debug || options->interpret);
    const bool no_float = options->no_float || (options->kernel && options->kernel->forbids_floats);
    passes->checker =
        check_declarations(&passes->program, &passes->ast, passes->diagnostics,
                           (CheckOptions){.library = passes->library,
                                          .no_float = no_float,
                                          .has_kernel = options->kernel != NULL,
                                          .runs_on_host = options_runtime_profile(options) == PROFILE_HOSTED,
                                          .has_no_files = options->has_no_files,
                                          .calls_main = options->kernel_model,
                                          .describes_module = describes_module(options),
                                          .index = compilation->index});
}

static bool is_lazy(const Passes *passes, FunctionId function) {
    return function_package(&passes->program, function)->is_lazy;
}

// The result lasts until the next call. Null once there is an error, in this function or an earlier one.
static const HirBody *type_function_body(Passes *passes, FunctionId function) {
    arena_reset(&passes->function_arena);
    const Pass outer = enter(passes, PASS_TYPES);
    const HirBody *hir = check_body(passes->checker, function, &passes->function_arena);
    enter(passes, outer);
    if (hir && passes->options->dump_hir && function_package(&passes->program, function)->is_editable)
        hir_dump(&passes->compilation->dumps, &passes->program, hir);
    return has_failed(passes) ? NULL : hir;
}

static const NirBody *lower_function(Passes *passes, const HirBody *hir) {
    Arena *arena = &passes->body_arena;
    arena_reset(arena);
    const Pass outer = enter(passes, PASS_LOWER);
    const NirBody *body = nir_build(&passes->program, hir, arena);
    enter(passes, outer);
    if (passes->options->verify)
        nir_verify(&passes->program, body, NIR_BUILT, arena);
    return body;
}

// `@noPanic` is a claim about final NIR, and a recursion through `await` and an atomic that the processor lacks show
// only in instances, so `check` may make them too.
static bool needs_instances(const Passes *passes) {
    return generates_c(passes) || passes->program.has_no_panic || passes->program.has_async ||
           target_lacks_atomics(passes->program.target);
}

static void check_ownership(Passes *passes, const HirBody *hir) {
    Compilation *compilation = passes->compilation;
    const NirBody *body = lower_function(passes, hir);
    const uint32_t errors_before = passes->ownership_errors.error_count;
    const bool is_wanted = safety_check(passes->safety, body, &passes->ownership_errors, &passes->body_arena);
    if (is_wanted || is_lazy(passes, hir->function) || needs_instances(passes))
        passes->kept_bodies[hir->function.index] = nir_copy(body, compilation->arena);
    if (is_lazy(passes, hir->function))
        return;
    survey_add_body(passes->survey, body);
    if (passes->effects && passes->ownership_errors.error_count == errors_before)
        effects_summarise(passes->effects, body, &passes->body_arena);
    if (passes->options->dump_nir && !generates_c(passes))
        nir_dump(&compilation->dumps, &passes->program, body, program_function_name(&passes->program, hir->function),
                 NULL, NULL);
}

static void keep_library_body(Passes *passes, const HirBody *hir) {
    passes->kept_bodies[hir->function.index] = nir_copy(lower_function(passes, hir), passes->program.arena);
}

static NirBody *provide_body(void *context, FunctionId function) {
    Passes *passes = context;
    if (!passes->kept_bodies[function.index]) {
        INVARIANT(is_lazy(passes, function));
        const HirBody *hir = type_function_body(passes, function);
        INVARIANT(hir);
        for (uint32_t i = 0; i < hir->closures.count; i++)
            keep_library_body(passes, hir->closures.items[i]);
        keep_library_body(passes, hir);
    }
    return passes->kept_bodies[function.index];
}

static void check_functions(Passes *passes) {
    enter(passes, PASS_OWNERSHIP);
    Program *program = &passes->program;
    passes->safety = safety_start(program, (BodySource){provide_body, passes}, passes->options->verify);
    passes->survey = survey_start(program);
    passes->effects = effects_start(program, passes->compilation->index != NULL);
    passes->kept_bodies = ARENA_ARRAY(program->arena, NirBody *, program->functions.count);
    bool is_complete = true;
    for (FunctionId function = {1}; function.index < program->first_closure.index; function.index++) {
        if (program_function(program, function)->kind != FUNCTION_DEFINED)
            continue;
        if (is_lazy(passes, function) && !passes->options->check_library)
            continue;
        const HirBody *hir = type_function_body(passes, function);
        is_complete &= hir != NULL;
        if (!hir || program_function(program, function)->call_time == CALLED_AT_COMPILE_TIME)
            continue;
        for (uint32_t i = 0; i < hir->closures.count; i++)
            check_ownership(passes, hir->closures.items[i]);
        check_ownership(passes, hir);
    }
    INVARIANT(is_complete || has_failed(passes));
}

// What can be wrong only in an instance. Effects are inferred once the instances are known to be finite.
static void check_instances(Passes *passes) {
    const BodySource library = {provide_body, passes};
    const bool is_finite = survey_instances(passes->survey, library, passes->safety, &passes->ownership_errors);
    safety_finish(passes->safety, is_finite, &passes->ownership_errors);
    enter(passes, PASS_EFFECTS);
    Compilation *compilation = passes->compilation;
    if (compilation->index && passes->ownership_errors.error_count == 0)
        compilation->effects = ARENA_ARRAY(compilation->arena, InferredEffects, passes->program.functions.count);
    const Kernel *kernel = passes->options->kernel;
    const DiagCode spin_code = kernel && kernel->tolerates_spin ? DIAG_RISKY_SPIN : DIAG_FORBIDDEN_SPIN;
    if (passes->effects && is_finite)
        effects_check(passes->effects, library, spin_code, &passes->ownership_errors, compilation->effects);
}

// The program has been checked as it is written, with its own `main` and profile. What is built starts in the harness.
static void enter_by_harness(Passes *passes) {
    Program *program = &passes->program;
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++)
        if (SAME(program_function(program, id)->declaration.syntax, passes->test_entry))
            program->main = id;
    program->profile = options_runtime_profile(passes->options);
}

static void verify_instances(Passes *passes) {
    for (InstanceId id = {1}; id.index < passes->compilation->instances.list.count; id.index++) {
        const NirBody *body = instances_get(&passes->compilation->instances, id)->body;
        arena_reset(&passes->function_arena);
        if (body)
            nir_verify(&passes->program, body, NIR_FINAL, &passes->function_arena);
    }
}

static void collect_instances(Passes *passes) {
    enter(passes, PASS_INSTANCES);
    instances_collect(&passes->compilation->instances, &passes->program, passes->survey,
                      (BodySource){provide_body, passes});
    if (passes->options->verify)
        verify_instances(passes);
    if (target_lacks_atomics(passes->program.target))
        instances_check_atomics(&passes->compilation->instances, &passes->program, passes->diagnostics);
    if (passes->program.has_async)
        tasks_check_recursion(&passes->program, &passes->compilation->instances,
                              passes->options->profile == PROFILE_HOSTED, passes->diagnostics);
}

static unsigned check_classes(bool has_bounds, bool has_arithmetic) {
    return (has_bounds ? CHECKS_OF_BOUNDS : 0U) | (has_arithmetic ? CHECKS_OF_ARITHMETIC : 0U);
}

static void optimise_instances(Passes *passes) {
    enter(passes, PASS_OPTIMISE);
    Compilation *compilation = passes->compilation;
    const Options *options = passes->options;
    const OptimiseOptions wanted = {
        .removed = makes_final_code(passes) ? check_classes(!options->no_bce, !options->no_oce) : 0,
        .explained = check_classes(options->explain_bounds, options->explain_overflow),
        .versions_loops = !options->no_loop_versioning && !options->debug,
        .uses_block_operations = !options->no_block_operations && !options->debug,
        .places_boxes = makes_final_code(passes) && !options->no_placement && !options->sweep,
        .explains_allocations = options->explain_allocations,
        .specialises_closure_calls = makes_final_code(passes) && !options->no_closure_specialisation,
        .explains_closure_calls = options->explain_closure_calls,
        .will_run = makes_final_code(passes),
        .passes_by_reference = makes_final_code(passes) && !options->debug,
        .leaves_moves_in_place = !options->no_placement && (!options->interpret || options->verify),
    };
    optimise(&passes->program, &compilation->instances, wanted, passes->diagnostics, &compilation->dumps);
    if (options->verify)
        verify_instances(passes);
}

static void make_state_machines(Passes *passes) {
    enter(passes, PASS_TASKS);
    Compilation *compilation = passes->compilation;
    const TaskOptions wanted = {.keeps_variables = passes->options->debug,
                                .report = passes->options->explain_frames ? &compilation->dumps : NULL};
    tasks_make_state_machines(&passes->program, &compilation->instances, wanted, passes->diagnostics);
    if (passes->options->verify)
        verify_instances(passes);
}

static void write_c(Passes *passes) {
    enter(passes, PASS_GENERATE);
    const Options *options = passes->options;
    Program *program = &passes->program;
    const BackendOptions backend = {
        .exports_header = options->exports_header,
        .line_directives = options->line_directives || options->debug,
        .names_for_debugger = options->debug,
        .defines_main = PRESENT(program->main) && (options->emit != EMIT_LIB || options->lib_main),
        .splits = options->split,
        .asserts_all = options->asserts_all,
        .forbids_unsafe = options->forbid_unsafe,
        .program_name = options->split ? options_program_name(options) : NULL,
    };
    passes->compilation->c_layouts = backend_write_unit(&passes->compilation->unit, &passes->compilation->parts,
                                                        program, &passes->compilation->instances, &backend);
    if (options->exports_header || backend_has_exports(program))
        backend_write_exports_header(&passes->compilation->exports_header, program, &backend);
}

// An audit is of a program that passes every check, since its silence about the rest is a claim too.
static void audit(Passes *passes) {
    Compilation *compilation = passes->compilation;
    const Options *options = passes->options;
    if (!options->forbid_unsafe && (options->command != COMMAND_AUDIT || has_failed(passes)))
        return;
    const Audit found = audit_program(compilation->arena, &passes->ast, &passes->interner, &compilation->sources);
    if (options->forbid_unsafe)
        audit_forbid_unsafe(&found, passes->diagnostics);
    else if (options->report_format == FORMAT_JSON)
        audit_write_json(&compilation->dumps, &found);
    else
        audit_write_text(&compilation->dumps, &found);
}

static void run_passes(Passes *passes) {
    parse_files(passes);
    if ((has_failed(passes) && !passes->compilation->index) || passes->options->command == COMMAND_PARSE)
        return;

    synthesise(passes);
    syntax_qualify_names(&passes->ast, &passes->interner, &passes->compilation->sources);
    parse_reachable_library(passes);
    check_items(passes);
    check_functions(passes);
    if (has_failed(passes))
        return;

    check_instances(passes);
    diag_append(passes->diagnostics, &passes->ownership_errors);
    const Kernel *kernel = passes->options->kernel;
    backend_check_field_names(&passes->program, passes->options->exports_header != NULL,
                              kernel ? kernel->macros : (TakenNames){0}, passes->diagnostics);
    audit(passes);
    if (has_failed(passes) || !needs_instances(passes))
        return;

    if (PRESENT(passes->test_entry))
        enter_by_harness(passes);
    if (generates_c(passes))
        entry_points_check(&passes->program, passes->options, passes->diagnostics);
    if (!has_failed(passes))
        collect_instances(passes);
    arena_free(&passes->syntax_arena);
    if (!has_failed(passes) && !generates_c(passes) && PRESENT(passes->program.lang.frame))
        passes->sizes_frames = tasks_may_have_oversized_frame(&passes->program, &passes->compilation->instances);
    if (!has_failed(passes) && (makes_final_code(passes) || passes->program.has_no_panic))
        optimise_instances(passes);
    if (has_failed(passes) || !makes_final_code(passes))
        return;

    if (PRESENT(passes->program.lang.frame)) // Without that, no task is ever started.
        make_state_machines(passes);
    if (!generates_c(passes))
        return;
    if (passes->options->dump_nir)
        instances_dump(&passes->compilation->dumps, &passes->program, &passes->compilation->instances);
    if (!has_failed(passes) && !passes->options->interpret)
        write_c(passes);
}

// Their files are added together, between the libraries' and the root package's.
static Span span_of_dependencies(const SourceMap *sources) {
    Span span = {0};
    for (FileId file = {1}; file.index < sources->files.count; file.index++) {
        const Span whole = source_file_span(source_file(sources, file));
        if (source_package(sources, file)->qualifies_names)
            span = span.start != 0 ? span_join(span, whole) : whole;
    }
    return span;
}

void compilation_run(Compilation *compilation) {
    compilation->diagnostics.quiet = span_of_dependencies(&compilation->sources);
    Passes *passes = ARENA_NEW(compilation->arena, Passes);
    *passes = (Passes){
        .compilation = compilation,
        .options = compilation->options,
        .diagnostics = &compilation->diagnostics,
        .ownership_errors = {.arena = compilation->arena,
                             .deny_warnings = compilation->options->deny_warnings,
                             .quiet = compilation->diagnostics.quiet},
    };
    compilation->program = &passes->program;
    compilation->ast = &passes->ast;
    run_passes(passes);
    synthesis_blame_causes(passes->diagnostics, &compilation->sources);
    arena_free(&passes->function_arena);
    arena_free(&passes->body_arena);
    arena_free(&passes->syntax_arena);
}
