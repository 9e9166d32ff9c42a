// Fills in the NameIndex that editors use (check/index.h). Locals and the types of expressions are read from a finished
// body. Members are looked up here a second time, so that the typing rules need not record anything.
#include "check/body/body.h"
#include "check/body/calls/calls.h"
#include "check/body/library/library.h"

void index_name(Checker *checker, const Scope *scope, Meaning meaning) {
    if (scope->package->is_editable && meaning.span.start != 0 && !source_is_synthesised(meaning.span.start))
        VEC_PUSH(checker->program->arena, &checker->options.index->meanings, meaning);
}

// A name that the checker made up, as the `next` of a loop, has the span of something else.
static bool is_written(const Body *body, AstName name) {
    const uint32_t length = symbol_length(body->program->interner, name.symbol);
    return length != 0 && name.span.end - name.span.start == length &&
           memcmp(source_text_at(body->program->sources, name.span.start), text_of(body, name.symbol), length) == 0;
}

// Locals and values.

static void index_local(Body *body, HirLocalId id, Span span) {
    static const MeaningKind KINDS[] = {[HIR_LOCAL_LET] = MEANS_LET,
                                        [HIR_LOCAL_VAR] = MEANS_VAR,
                                        [HIR_LOCAL_USING] = MEANS_USING,
                                        [HIR_LOCAL_PARAMETER] = MEANS_PARAMETER};
    const HirLocal *local = hir_local(body->hir, id);
    if (is_written(body, (AstName){local->name, span}))
        index_name(body->checker, &body->scope, (Meaning){KINDS[local->kind], span, local->span, local->type});
}

void index_body(Body *body) {
    for (HirLocalId id = {1}; id.index < body->hir->locals.count; id.index++)
        index_local(body, id, hir_local(body->hir, id)->span);
    for (HirId id = {1}; id.index < body->hir->nodes.count; id.index++) {
        const HirNode *node = node_at(body, id);
        if (node->kind == HIR_LOCAL)
            index_local(body, node->local, node->span);
        index_name(body->checker, &body->scope, (Meaning){MEANS_VALUE, node->span, .type = node->type});
    }
}

// Members.

typedef struct {
    Span declared; // Nowhere if there is no such member.
    bool is_usable;
} FoundMember;

static bool is_in_reach(const Body *body, FileId file, Visibility visibility) {
    return visibility == VISIBILITY_PRIVATE ? SAME(file, body->scope.file)
                                            : is_offered_to(body->checker, body->scope.package, file, visibility);
}

static FoundMember find_part(const Body *body, MemberUse use) {
    const Program *program = body->program;
    uint32_t index = 0;
    if (shape(body, use.owner.type)->kind != TYPE_ADT ||
        !adt_find(program, shape(body, use.owner.type)->adt, use.name.symbol, &index))
        return (FoundMember){0};
    const Adt *adt = type_adt_of(program, use.owner.type);
    if (adt->kind == ADT_ENUM)
        return use.is_of_value ? (FoundMember){0} : (FoundMember){adt->variants.items[index].span, true};
    const Field *field = &adt->variants.items[0].fields.items[index];
    const bool is_usable = is_in_reach(body, adt->declaration.file, field->visibility);
    return use.is_of_value && is_usable ? (FoundMember){field->span, true} : (FoundMember){0};
}

static FoundMember find_member(Body *body, MemberUse use) {
    const FoundMember part = find_part(body, use);
    if (part.declared.start != 0)
        return part;
    FoundFunction found;
    if (find_function(body, use.owner, use.name, use.argument_count, &found) && PRESENT(found.function)) {
        const Function *function = program_function(body->program, found.function);
        const Declaration *declaration = &function->declaration;
        const bool is_own = PRESENT(function->impl) && !PRESENT(function->implements);
        return (FoundMember){declaration->span,
                             use.is_of_value == (function->receiver != AST_NO_RECEIVER) &&
                                 (!is_own || is_in_reach(body, declaration->file, declaration->visibility))};
    }
    const ConstantId constant = find_associated_constant(body, use.owner.type, use.name);
    if (!PRESENT(constant))
        return (FoundMember){0};
    const Declaration *declaration = &program_constant(body->program, constant)->declaration;
    return (FoundMember){declaration->span,
                         !use.is_of_value && is_in_reach(body, declaration->file, declaration->visibility)};
}

typedef struct {
    Body *body;
    MemberUse use;
    Map tried;
} Completer;

static void add_candidate(Completer *completer, Candidate candidate) {
    Body *body = completer->body;
    map_put(body->arena, &completer->tried, candidate.name.index, 1);
    VEC_PUSH(body->program->arena, &body->checker->options.index->candidates, candidate);
}

static void try_name(Completer *completer, Symbol name) {
    if (!PRESENT(name) || map_get(&completer->tried, name.index))
        return;
    map_put(completer->body->arena, &completer->tried, name.index, 1);
    completer->use.name.symbol = name;
    const FoundMember found = find_member(completer->body, completer->use);
    if (found.is_usable)
        add_candidate(completer, (Candidate){name, .declared = found.declared});
}

static void add_built_in(Completer *completer, const char *name, const char *signature) {
    add_candidate(completer,
                  (Candidate){intern_text(completer->body->program->interner, name), .signature = signature});
}

static void add_built_in_function(Completer *completer, Symbol name, const char *parameters_and_result) {
    const char *text = text_of(completer->body, name);
    add_built_in(completer, text,
                 arena_format(completer->body->program->arena, "fn %s%s", text, parameters_and_result));
}

// The members that the checker makes itself.
static void add_built_ins(Completer *completer, TypeId owner, bool is_of_value) {
    Body *body = completer->body;
    const bool is_view = type_is_view(body->program, owner);
    if (is_of_value && (is_view || shape(body, owner)->kind == TYPE_ARRAY || PRESENT(viewed_type(body, owner))))
        add_built_in(completer, "length", "length: usize");
    if (is_of_value && is_view)
        add_built_in(completer, "ptr", "ptr: *T");
    if (!is_of_value && type_is_box(body->program, owner)) {
        add_built_in_function(completer, box_constructor_name(body, false), "(value: T) -> Result<Box<T>, AllocError>");
        add_built_in_function(completer, box_constructor_name(body, true),
                              "(allocator: A, value: T) -> Result<Box<T, A>, AllocError>");
    }
    if (!is_of_value && type_is_instance(body->program, owner, body->program->lang.thread))
        add_built_in_function(completer, function_called_as(body->program, body->program->lang.runBoth, 0),
                              "(first: borrow mut fn(), second: borrow mut fn())");
    if (!is_of_value && type_is_instance(body->program, owner, body->program->lang.async)) {
        const FunctionId begin = body->program->lang.beginScope;
        add_built_in_function(completer, function_called_as(body->program, begin, 1),
                              "(oom: E, (s) => { … }) -> Result<void, E>");
        add_built_in_function(completer, function_called_as(body->program, begin, 0),
                              "(allocator: A, oom: E, (s) => { … }) -> Result<void, E>");
    }
}

// Every name that any member has is tried, so what is offered is exactly what the look-up finds.
static void list_candidates(Body *body, MemberUse use) {
    const Program *program = body->program;
    Completer completer = {.body = body, .use = use};
    body->checker->options.index->candidates.count = 0;
    add_built_ins(&completer, use.owner.type, use.is_of_value);
    if (shape(body, use.owner.type)->kind == TYPE_ADT)
        FOR_EACH (const Variant, variant, type_adt_of(program, use.owner.type)->variants) {
            try_name(&completer, variant->name);
            FOR_EACH (const Field, field, variant->fields)
                try_name(&completer, field->name);
        }
    // The program's own come first, so that a namesake in the library does not change their order.
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++)
        if (!function_package(program, id)->is_standard)
            try_name(&completer, program_function(program, id)->declaration.name);
    for (FunctionId id = {1}; id.index < program->first_closure.index; id.index++)
        try_name(&completer, program_function(program, id)->declaration.name);
    for (ConstantId id = {1}; id.index < program->constants.count; id.index++)
        try_name(&completer, program_constant(program, id)->declaration.name);
}

void index_member(Body *body, MemberUse use) {
    if (!body->scope.package->is_editable || shape(body, use.owner.type)->has_error)
        return;
    if (use.name.span.start == body->checker->options.index->completed)
        list_candidates(body, use);
    const Span declared = is_written(body, use.name) ? find_member(body, use).declared : (Span){0};
    if (declared.start != 0)
        index_name(body->checker, &body->scope, (Meaning){MEANS_ITEM, use.name.span, .declared = declared});
}
