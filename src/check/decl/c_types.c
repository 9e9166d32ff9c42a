// The structs and unions that C's headers define (§31.1), where other declarations may hold them (§28.5, §33.1), and
// `@align` (§29.4). An imported type is an ADT with the members that the program declares; those of an anonymous union
// are fields of the struct itself, as they are in C.
#include "check/decl/decl.h"

#include "types/parts.h"

enum { LARGEST_ALIGNMENT = 4096 };

typedef struct {
    Checker *checker;
    AdtId id;
    Adt *adt;
    bool is_privileged;
    Map by_c_name; // To the field's index plus one.
} Importer;

static AstName c_name_of(AstName declared, const AstAttribute *attribute) {
    return attribute ? (AstName){attribute->arguments.items[0].text, attribute->arguments.items[0].span} : declared;
}

static uint8_t width_of(Checker *checker, const AstAttribute *bits) {
    const uint64_t width = bits ? bits->arguments.items[0].value : 0;
    if (!bits || (width >= 1 && width <= 64))
        return (uint8_t)width;
    REPORT(checker, DIAG_BAD_BIT_FIELD, bits->span, "a bit-field has from 1 to 64 bits");
    return 0;
}

// `[T; 0]`
static bool is_flexible_array(const Checker *checker, AstTypeId id) {
    const AstType *type = ast_type(checker->ast, id);
    const AstNode *length = type->kind == AST_TYPE_ARRAY ? ast_node(checker->ast, type->array.length) : NULL;
    return length && length->kind == AST_INT && length->integer.value == 0;
}

static void collect_member(Importer *importer, const AstItem *item, uint32_t overlay) {
    Checker *checker = importer->checker;
    Variant *only = importer->adt->variants.items;
    const Attributes attributes = read_attributes(checker, item, ON_IMPORTED_FIELD, importer->is_privileged);
    const AstName c_name = c_name_of(item->name, attributes.of[ATTRIBUTE_CNAME]);
    check_member_name(checker, item->name, attributes.of[ATTRIBUTE_CNAME], importer->is_privileged);
    name_part(checker, importer->id, item->name, only->fields.count);
    const uint32_t earlier = map_get(&importer->by_c_name, c_name.symbol.index);
    if (earlier && !SAME(only->fields.items[earlier - 1].name, item->name.symbol))
        report_duplicate(checker, DIAG_DUPLICATE_MEMBER, "C member", c_name.symbol,
                         only->fields.items[earlier - 1].span, c_name.span);
    only->fields.items[only->fields.count++] = (Field){.name = item->name.symbol,
                                                       .span = item->name.span,
                                                       .type = TY(ERROR),
                                                       .visibility = item->visibility,
                                                       .c_name = c_name.symbol,
                                                       .overlay = overlay,
                                                       .bits = width_of(checker, attributes.of[ATTRIBUTE_BITS]),
                                                       .is_flexible = is_flexible_array(checker, item->value.type),
                                                       .condition = declare_condition(checker, &attributes)};
    map_put(checker->program->arena, &importer->by_c_name, c_name.symbol.index, only->fields.count);
}

// A union's own id numbers its members.
static void collect_members(Importer *importer, AstItemId container) {
    const Ast *ast = importer->checker->ast;
    const AstItem *owner = ast_item(ast, container);
    FOR_EACH (const AstItemId, id, owner->container.members) {
        const AstItem *member = ast_item(ast, *id);
        if (member->kind == AST_ITEM_FIELD) {
            collect_member(importer, member, owner->kind == AST_ITEM_UNION ? container.index : 0);
        } else {
            read_attributes(importer->checker, member, ON_NOTHING, importer->is_privileged);
            collect_members(importer, *id);
        }
    }
}

static uint32_t count_members(const Ast *ast, const AstItem *item) {
    uint32_t count = 0;
    FOR_EACH (const AstItemId, id, item->container.members)
        count += ast_item(ast, *id)->kind == AST_ITEM_FIELD ? 1 : ast_item(ast, *id)->container.members.count;
    return count;
}

Symbol spell_in_c(Checker *checker, const Declaration *declaration) {
    const AstItem *item = syntax_of(checker, declaration);
    const bool is_privileged = program_package(checker->program, declaration)->is_privileged;
    const Attributes attributes = read_attributes(checker, item, ON_IMPORTED_TYPE, is_privileged);
    const AstAttribute *ctype = attributes.of[ATTRIBUTE_CTYPE], *tag = attributes.of[ATTRIBUTE_CNAME];
    const AstName name = c_name_of(item->name, ctype ? ctype : tag);
    if (ctype && tag)
        REPORT(checker, DIAG_BAD_ATTRIBUTE, tag->span, "C knows a type by its tag or by a '@ctype', not by both");
    check_imported_name(checker, item->name, ctype ? ctype : tag, is_privileged);
    if (ctype)
        return name.symbol;
    const char *keyword = item->kind == AST_ITEM_UNION ? "union" : item->kind == AST_ITEM_ENUM ? "enum" : "struct";
    return intern_text(checker->program->interner,
                       arena_format(checker->program->arena, "%s %s", keyword, spelling(checker, name.symbol)));
}

void require_header(Checker *checker, const Declaration *declaration, bool has_header) {
    if (!has_header)
        diag_help(REPORT(checker, DIAG_BAD_ATTRIBUTE, declaration->span, "no header is named that defines '%s'",
                         spelling(checker, declaration->name)),
                  "write '@header(\"path.h\")' before the 'extern' block");
}

void collect_imported_type(Checker *checker, Declaration declaration, bool has_header) {
    Program *program = checker->program;
    const AstItem *item = syntax_of(checker, &declaration);
    require_header(checker, &declaration, has_header);
    Adt *adt = ARENA_NEW(program->arena, Adt);
    *adt = (Adt){.declaration = declaration, .kind = ADT_IMPORTED, .marks.is_noncopy = true, .holds.c_state = true};
    Importer importer = {
        checker, {program->adts.count}, adt, program_package(program, &declaration)->is_privileged, {0}};
    VEC_PUSH(program->arena, &program->adts, adt);
    adt->type = type_adt(program, importer.id, (TypeListId){0});
    adt->c.spelling = spell_in_c(checker, &declaration);
    declare_item_name(checker, declaration, (Item){ITEM_ADT, .adt = importer.id});
    LIST_ALLOC(program->arena, &adt->variants, 1);
    adt->variants.items[0] = (Variant){.name = declaration.name, .span = declaration.span};
    adt->variants.items[0].fields.items = ARENA_ARRAY(program->arena, Field, count_members(checker->ast, item));
    collect_members(&importer, declaration.syntax);
}

void declare_alignment(Checker *checker, Adt *adt, const AstAttribute *align) {
    const uint64_t bytes = align->arguments.items[0].value;
    if (syntax_of(checker, &adt->declaration)->generics.count != 0)
        REPORT(checker, DIAG_BAD_ATTRIBUTE, align->span, "a generic struct has no '@align'");
    else if (bytes == 0 || bytes > LARGEST_ALIGNMENT || (bytes & (bytes - 1)) != 0)
        REPORT(checker, DIAG_BAD_ATTRIBUTE, align->span, "an alignment is a power of two from 1 to %d",
               LARGEST_ALIGNMENT);
    else
        adt->c.align = (uint32_t)bytes;
}

// Once every field has its type.

static bool may_be_member(const Program *program, TypeId type) {
    if (type_kind(program, type) == TYPE_ARRAY)
        type = type_get(program, type)->inner;
    if (PRESENT(type_wrapped_scalar(program, type)))
        return is_c_object(program, type_wrapped_scalar(program, type));
    return type_kind(program, type) == TYPE_ADT ? type_is_imported(program, type) : is_c_object(program, type);
}

static void check_bit_field(Checker *checker, const Field *field) {
    const Type *type = type_get(checker->program, field->type);
    const unsigned most = field->is_flexible ? 0 : type->kind == TYPE_INT ? type->bits : type->kind == TYPE_BOOL;
    if (field->bits <= most || type->has_error)
        return;
    if (most == 0)
        REPORT(checker, DIAG_BAD_BIT_FIELD, field->span, "a bit-field is an integer or a 'bool'");
    else
        REPORT(checker, DIAG_BAD_BIT_FIELD, field->span, "a '%s' does not have %u bits",
               type_name(checker->program, field->type), field->bits);
}

static void check_member(Checker *checker, const Field *field) {
    Program *program = checker->program;
    check_bit_field(checker, field);
    if (!may_be_member(program, field->type)) {
        diag_help(REPORT(checker, DIAG_NOT_FFI_SAFE, field->span, "a member of a C type cannot be a '%s'",
                         type_name(program, field->type)),
                  "it may be an integer or an atomic one, a 'bool', a pointer that C can spell, an imported type, or "
                  "an array of one of these");
        return;
    }
    const TypeId part = field->overlay && field->bits == 0 ? type_find_restricted_part(program, field->type) : NO_TYPE;
    if (PRESENT(part))
        REPORT(checker, DIAG_BAD_UNION_MEMBER, field->span,
               "a union cannot hold a '%s': another member could leave bits there that are not one",
               type_name(program, part));
}

static void check_adt(Checker *checker, const Adt *adt) {
    Program *program = checker->program;
    FOR_EACH (const Variant, variant, adt->variants)
        FOR_EACH (const Field, field, variant->fields) {
            if (adt->kind == ADT_IMPORTED)
                check_member(checker, field);
            else if (adt->kind == ADT_ENUM && type_holds_c_state(program, field->type))
                diag_help(REPORT(checker, DIAG_C_STATE, field->span, "a payload cannot be a '%s', which never moves",
                                 type_name(program, field->type)),
                          "hold a pointer to it");
        }
    if (adt->c.layout == STRUCT_REPR_C && PRESENT(adt->methods.drop))
        REPORT(checker, DIAG_NOT_FFI_SAFE, program_function(program, adt->methods.drop)->declaration.span,
               "C makes and discards a '%s' by itself, so this block would not run",
               spelling(checker, adt->declaration.name));
}

void check_c_types(Checker *checker) {
    const Program *program = checker->program;
    for (AdtId id = {1}; id.index < program->adts.count; id.index++)
        if (program_adt(program, id)->holds.c_state)
            check_adt(checker, program_adt(program, id));
    for (ImplId id = {1}; id.index < program->impls.count; id.index++) {
        const Impl *impl = program_impl(program, id);
        if (!impl->has_error && !PRESENT(impl->implemented.interface) && type_is_imported(program, impl->target))
            REPORT(checker, DIAG_BAD_ATTRIBUTE, impl->span, "'%s' is a type of C's, which has no methods",
                   type_name(program, impl->target));
    }
}

static bool accept_passed(Checker *checker, TypeId type, Span span, const char *what) {
    if (!type_holds_c_state(checker->program, type))
        return true;
    diag_help(REPORT(checker, DIAG_C_STATE, span, "%s cannot be a '%s', which C lays out and which never moves", what,
                     type_name(checker->program, type)),
              "use a reference or a raw pointer to it");
    return false;
}

bool check_c_state_in_signature(Checker *checker, const Function *function) {
    bool is_valid = true;
    FOR_EACH (const Parameter, parameter, function->parameters)
        if (!(PRESENT(function->c.name) || function->c.entry == C_ENTRY_CALLBACK) ||
            !type_is_imported(checker->program, parameter->type))
            is_valid &= accept_passed(checker, parameter->type, parameter->span, "a parameter");
    const AstTypeId result = syntax_of(checker, &function->declaration)->function.result;
    return (!PRESENT(result) || function->call_time == CALLED_AT_COMPILE_TIME ||
            (function->kind == FUNCTION_EXTERN && type_is_imported(checker->program, function->result)) ||
            accept_passed(checker, function->result, type_span(checker, result), "a result")) &&
           is_valid;
}
