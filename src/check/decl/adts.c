// The fields of structs and the payloads of enums (§12, §15.1, §25.4). Each ADT is summarised after those that it holds
// by value, in a depth-first walk with a stack of its own; a field that would close a cycle gets the error type.
#include "check/decl/decl.h"

// An ADT being summarised, and its next field.
typedef struct {
    AdtId adt;
    uint32_t variant, field;
} Visit;

typedef VEC(TypeId) TypeStack;

static Progress *progress_of(const Checker *checker, AdtId adt) {
    return &checker->declarations->adt_progress[adt.index];
}

static void resolve_field(Checker *checker, const Scope *scope, const Adt *adt, Field *field, AstTypeId syntax) {
    if (field->is_flexible)
        syntax = ast_type(checker->ast, syntax)->array.element;
    field->type = resolve_type(checker, scope, syntax, POSITION_FIELD);
    if (adt->region_count != 0 || type_is_instance(checker->program, adt->type, checker->program->lang.elements) ||
        !type_is_scoped(checker->program, field->type))
        return;
    const char *name = spelling(checker, adt->declaration.name);
    diag_help(REPORT(checker, DIAG_SCOPED_FIELD, type_span(checker, syntax),
                     "a '%s' holds a loan, and '%s' has no region parameter", type_name(checker->program, field->type),
                     name),
              "declare it as '%s<region r>'", name);
    field->type = TY(ERROR);
}

static void check_from_variants(Checker *checker, const Adt *adt) {
    Map by_payload = {0};
    for (uint32_t i = 0; i < adt->variants.count; i++) {
        const Variant *variant = &adt->variants.items[i];
        const TypeId payload = variant->is_from ? variant->fields.items[0].type : TY(ERROR);
        if (SAME(payload, TY(ERROR)))
            continue;
        const uint32_t earlier = map_get(&by_payload, payload.index);
        if (earlier)
            diag_note(REPORT(checker, DIAG_NOT_FALLIBLE, variant->span, "a second '@from' variant converts '%s'",
                             type_name(checker->program, payload)),
                      adt->variants.items[earlier - 1].span, "this is the first");
        else
            map_put(checker->program->arena, &by_payload, payload.index, i + 1);
    }
}

static void resolve_fields(Checker *checker, AdtId id) {
    if (*progress_of(checker, id) != UNRESOLVED)
        return;
    *progress_of(checker, id) = RESOLVING;
    const Adt *adt = program_adt(checker->program, id);
    const Scope scope = scope_of_adt(checker, id);
    uint32_t next = 0;
    FOR_EACH (const AstItemId, member, syntax_of(checker, &adt->declaration)->container.members) {
        const AstItem *item = ast_item(checker->ast, *member);
        if (item->kind == AST_ITEM_FIELD)
            resolve_field(checker, &scope, adt, &adt->variants.items[0].fields.items[next++], item->value.type);
        for (uint32_t i = 0; item->kind == AST_ITEM_UNION && i < item->container.members.count; i++)
            resolve_field(checker, &scope, adt, &adt->variants.items[0].fields.items[next++],
                          ast_item(checker->ast, item->container.members.items[i])->value.type);
        if (item->kind != AST_ITEM_VARIANT)
            continue;
        const Variant *variant = &adt->variants.items[next++];
        for (uint32_t i = 0; i < item->payloads.count; i++)
            resolve_field(checker, &scope, adt, &variant->fields.items[i], item->payloads.items[i]);
    }
    check_from_variants(checker, adt);
    *progress_of(checker, id) = RESOLVED;
}

// The first ADT that `id` holds by value and that has no summary yet.
static AdtId first_unsummarised(const Checker *checker, TypeId id) {
    const Program *program = checker->program;
    const Type *type = type_get(program, id);
    if (type->kind == TYPE_ARRAY)
        return first_unsummarised(checker, type->inner);
    if (type->kind != TYPE_ADT || *progress_of(checker, type->adt) != SUMMARISED)
        return type->adt;
    const GenericList generics = program_adt(program, type->adt)->generics;
    AdtId found = {0};
    for (uint32_t i = 0; i < generics.count && !PRESENT(found); i++)
        if (program_generic(program, generics.items[i])->uses != 0)
            found = first_unsummarised(checker, type_argument(program, id, i));
    return found;
}

// Null when there are no more.
static Field *next_field(const Program *program, Visit *visit) {
    const Adt *adt = program_adt(program, visit->adt);
    for (; visit->variant < adt->variants.count; visit->variant++, visit->field = 0)
        if (visit->field < adt->variants.items[visit->variant].fields.count)
            return &adt->variants.items[visit->variant].fields.items[visit->field];
    return NULL;
}

static void break_cycle(Checker *checker, Field *field, AdtId repeated) {
    diag_help(REPORT(checker, DIAG_RECURSIVE_TYPE, field->span, "'%s' contains itself here, so it has no finite size",
                     spelling(checker, program_adt(checker->program, repeated)->declaration.name)),
              "hold it in a 'Box', or hold a raw pointer or an index in place of the value");
    field->type = TY(ERROR);
}

static void summarise(Checker *checker, AdtId root) {
    Program *program = checker->program;
    if (*progress_of(checker, root) == SUMMARISED)
        return;
    VEC(Visit) stack = {0};
    VEC_PUSH(program->arena, &stack, (Visit){.adt = root});
    while (stack.count != 0) {
        Visit *visit = &VEC_LAST(&stack);
        Field *field = next_field(program, visit);
        *progress_of(checker, visit->adt) = field ? SUMMARISING : SUMMARISED;
        const AdtId held = field ? first_unsummarised(checker, field->type) : (AdtId){0};
        if (!field) {
            stack.count--;
        } else if (!PRESENT(held)) {
            adt_absorb_field(program, visit->adt, field->type);
            visit->field++;
        } else if (*progress_of(checker, held) == SUMMARISING) {
            break_cycle(checker, field, held);
        } else {
            VEC_PUSH(program->arena, &stack, (Visit){.adt = held});
        }
    }
}

void resolve_all_fields(Checker *checker) {
    for (AdtId id = {1}; id.index < checker->program->adts.count; id.index++)
        resolve_fields(checker, id);
    for (AdtId id = {1}; id.index < checker->program->adts.count; id.index++)
        summarise(checker, id);
}

static void push_parts(Checker *checker, TypeStack *pending, const Type *type) {
    Program *program = checker->program;
    const TypeList arguments = type_list(program, type->arguments);
    FOR_EACH (const TypeId, argument, arguments)
        VEC_PUSH(program->arena, pending, *argument);
    if (type->kind == TYPE_ARRAY)
        VEC_PUSH(program->arena, pending, type->inner);
    if (type->kind != TYPE_ADT || *progress_of(checker, type->adt) == SUMMARISED)
        return;
    resolve_fields(checker, type->adt);
    FOR_EACH (const Variant, variant, program_adt(program, type->adt)->variants)
        FOR_EACH (const Field, field, variant->fields)
            VEC_PUSH(program->arena, pending, field->type);
}

bool complete_early(Checker *checker, TypeId root, Span span) {
    Program *program = checker->program;
    if (root.index < BUILTIN_TYPE_END)
        return true;
    TypeStack pending = {0};
    Map seen = {0};
    VEC_PUSH(program->arena, &pending, root);
    while (pending.count != 0) {
        const TypeId id = VEC_POP(&pending);
        const Type *type = type_get(program, id);
        if (type->kind == TYPE_ADT && *progress_of(checker, type->adt) == RESOLVING) {
            REPORT(checker, DIAG_CONSTANT_CYCLE, span, "this constant needs the fields of '%s', and they need it",
                   type_name(program, id));
            return false;
        }
        if (!map_get(&seen, id.index))
            push_parts(checker, &pending, type);
        map_put(program->arena, &seen, id.index, 1);
    }
    for (AdtId adt = first_unsummarised(checker, root); PRESENT(adt); adt = first_unsummarised(checker, root))
        summarise(checker, adt);
    return true;
}
