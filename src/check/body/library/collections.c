// What the library's collections have beyond ordinary methods (§19.5, §23, §24): elements that are places, the
// conversions to views, properties, and type arguments that come from the context.
#include "check/body/calls/calls.h"
#include "check/body/library/library.h"
#include "check/body/places/places.h"
#include "check/body/values/values.h"

static bool is_instance(const Body *body, TypeId type, AdtId adt) {
    return type_is_instance(body->program, type, adt);
}

static TypeId type_of_field(Body *body, HirId owner, LangField field) {
    INVARIANT(is_instance(body, type_of(body, owner), field.owner));
    return type_fields(body->program, type_of(body, owner), 0).items[field.index];
}

static HirId field_at(Body *body, HirId owner, LangField field) {
    return NODE(body, HIR_FIELD, type_of_field(body, owner, field), span_of(body, owner),
                .field = {owner, field.index});
}

// The `[T]` of an `Elements<T>`.
static HirId owned_elements(Body *body, HirId holder) {
    const HirId view = field_at(body, holder, body->program->lang.elementView);
    return NODE(body, HIR_CONTENTS, shape(body, type_of(body, view))->inner, span_of(body, holder), .operand = view);
}

TypeId viewed_type(Body *body, TypeId type) {
    const LangItems *lang = &body->program->lang;
    if (type_is_thin_reference(body->program, type))
        type = shape(body, type)->inner;
    while (type_is_box(body->program, type))
        type = type_contents(body->program, type);
    if (is_instance(body, type, lang->vector))
        return type_slice(body->program, type_argument(body->program, type, 0), false);
    return is_instance(body, type, lang->string) ? TY(STRING_VIEW) : NO_TYPE;
}

HirId collection_elements(Body *body, HirId owner) {
    const LangItems *lang = &body->program->lang;
    const TypeId type = type_of(body, owner);
    if (is_instance(body, type, lang->vector))
        return owned_elements(body, field_at(body, owner, lang->vectorElements));
    if (!is_instance(body, type, lang->string))
        return (HirId){0};
    const Span span = span_of(body, owner);
    const HirId string = lend(body, owner, false, PHASE_AT_ONCE, span);
    return deref(body, add_call(body, lang->textOfString, shape(body, type)->arguments, list_of(body, string), span));
}

HirId lend_collection(Body *body, HirId value, bool is_mutable, BorrowPhase phase) {
    const HirId elements = elements_of(body, value);
    return lend(body, elements, is_mutable, is_mutable ? phase : PHASE_AT_ONCE, span_of(body, value));
}

// `vector[i]` becomes `vector.chunks[{ kept = i; chunkOf(kept) }][offsetInChunk(kept)]`, which evaluates `i` once.
HirId stable_element(Body *body, HirId vector, HirId index, Span span) {
    const LangItems *lang = &body->program->lang;
    const Span at = span_of(body, index);
    const HirLocalId kept = hidden_local(body, TY(USIZE), HIR_LOCAL_VAR, at);
    VEC_PUSH(body->arena, &body->environments, kept);
    const HirId variable = add_local_use(body, kept, at);
    const HirId keep = NODE(body, HIR_ASSIGN, TY(VOID), at, .binary = {.left = variable, .right = index});
    const HirId number =
        add_call(body, lang->chunkOf, (TypeListId){0}, list_of(body, add_local_use(body, kept, at)), at);
    const HirId which = NODE(body, HIR_BLOCK, TY(USIZE), at, .block = {list_of(body, keep), number});
    const HirId chunks = field_at(body, vector, lang->chunks);
    const HirId chunk = NODE(body, HIR_INDEX, shape(body, type_of(body, chunks))->inner, span,
                             .binary = {.left = chunks, .right = which});
    const HirId elements = owned_elements(body, chunk);
    const HirId offset =
        add_call(body, lang->offsetInChunk, (TypeListId){0}, list_of(body, add_local_use(body, kept, at)), at);
    return NODE(body, HIR_INDEX, shape(body, type_of(body, elements))->inner, span,
                .binary = {.left = elements, .right = offset});
}

HirId read_property(Body *body, HirId owner, AstName name, Span span) {
    FoundFunction found;
    if (shape(body, type_of(body, owner))->kind != TYPE_ADT ||
        !find_function(body, (TypeName){.type = type_of(body, owner)}, name, 0, &found) || !PRESENT(found.function) ||
        !found.inference.callee->library.is_property)
        return (HirId){0};
    const HirId receiver = lend(body, owner, false, PHASE_AT_ONCE, span);
    return add_call(body, found.function, shape(body, type_of(body, owner))->arguments, list_of(body, receiver), span);
}

// Whether the field's type has a `@forwarded` method of this name, which may then be called on the whole struct.
static bool forwards(Body *body, HirId owner, LangField field, AstName method) {
    FoundFunction found;
    return find_function(body, (TypeName){.type = type_of_field(body, owner, field)}, method, 0, &found) &&
           PRESENT(found.function) && found.inference.callee->library.is_forwarded;
}

// A scratch frame may not allocate while a nested frame is alive, but its earlier allocations stay usable (§19.5). So
// it has two fields: an allocation borrows the memory, and a nested frame mutably borrows the right to allocate. Each
// allocation also borrows that right for an instant, which fails while a nested frame has it.
static HirId part_of_frame(Body *body, HirId frame, AstName method) {
    const LangItems *lang = &body->program->lang;
    if (forwards(body, frame, lang->frameRight, method))
        return is_rooted_place(body, frame) ? field_at(body, frame, lang->frameRight)
                                            : fail_not_a_place(body, frame, "nest in");
    if (!forwards(body, frame, lang->frameMemory, method))
        return frame;
    if (!is_rooted_place(body, frame))
        return fail_not_a_place(body, frame, "allocate from");
    const HirId memory = field_at(body, frame, lang->frameMemory);
    // An expression with side effects cannot be evaluated twice. It needs no probe: it has borrowed the whole frame.
    if (node_at(body, frame)->has_effects)
        return memory;
    const Span span = span_of(body, frame);
    const HirList probe =
        list_of(body, lend(body, field_at(body, frame, lang->frameRight), false, PHASE_AT_ONCE, span));
    const HirId lent = lend(body, memory, false, PHASE_AT_ONCE, span);
    return deref(body, NODE(body, HIR_BLOCK, type_of(body, lent), span, .block = {probe, lent}));
}

// A stable vector grows through a shared reference, but the borrow checker sees a loan stored only through a mutable
// one. So a value that may hold a loan is pushed through a mutable borrow of the tally, the field with the length. The
// vector then holds the loan, and references to its elements stay valid.
static HirId part_of_stable_vector(Body *body, HirId vector, AstName method) {
    const LangField field = body->program->lang.tally;
    const TypeId element = type_argument(body->program, type_of(body, vector), 0);
    if (!forwards(body, vector, field, method) || !type_may_hold_loans(body->program, element))
        return vector;
    const HirId tally = field_at(body, vector, field);
    if (is_mutable_place(body, tally))
        return tally;
    if (type_is_scoped(body->program, element))
        return fail_unbuilt(body, method.span, "pushing a value that holds a loan through a shared reference");
    return vector;
}

HirId receiving_part(Body *body, HirId receiver, AstName method) {
    const LangItems *lang = &body->program->lang;
    if (is_instance(body, type_of(body, receiver), lang->scratchFrame))
        return part_of_frame(body, receiver, method);
    if (is_instance(body, type_of(body, receiver), lang->stableVector))
        return part_of_stable_vector(body, receiver, method);
    return receiver;
}

static TypeId expected_instance(const Body *body, AdtId adt, Expectation expected) {
    TypeId wanted = expected_payload(body, expected);
    if (PRESENT(wanted) && type_is_result(body->program, wanted))
        wanted = type_argument(body->program, wanted, 0);
    return PRESENT(wanted) && (is_instance(body, wanted, adt) || SAME(wanted, TY(ERROR))) ? wanted : NO_TYPE;
}

TypeName complete_collection(Body *body, TypeName owner, const AstNode *callee, Expectation expected) {
    Program *program = body->program;
    const AdtId id = shape(body, owner.type)->adt;
    const Adt *adt = program_adt(program, id);
    const TypeId wanted = expected_instance(body, id, expected);
    if (PRESENT(wanted))
        return (TypeName){.type = wanted};
    if (adt->marks.has_allocator && adt->generics.count == 1) {
        const TypeId heap = default_allocator(body->checker, &body->scope, callee->span);
        return (TypeName){.type = type_adt(program, id, type_list_intern(program, &heap, 1))};
    }
    FoundFunction found;
    if (!find_function(body, owner, callee->member.name, 0, &found) || !PRESENT(found.function))
        return owner;
    const Function *function = found.inference.callee;
    if (function->library.unmet_code == DIAG_NONE || function->receiver != AST_NO_RECEIVER ||
        (function->parameters.count != 0 && is_instance(body, function->parameters.items[0].type, id)))
        return owner;
    const char *name = text_of(body, adt->declaration.name);
    diag_help(report(body, function->library.unmet_code, callee->span, "nothing here says what this '%s' holds", name),
              "write the type, as in '%s<T>.%s(…)'", name, text_of(body, callee->member.name.symbol));
    return (TypeName){.type = TY(ERROR)};
}
