// The first phase of checking declarations. It gives every declaration a record and a name, and applies its attributes.
// Until a later phase resolves them, the types in a record are the error type, and every function is marked as in
// error. An item that this compiler does not support still gets its name, so that its uses cause no further errors.
#include "check/decl/decl.h"

#include <stdlib.h>

typedef struct {
    Checker *checker;
    Program *program;
    FileId file;
    const Package *package;
} Collector;

// What a function is written in.
typedef struct {
    AttributePlace place;
    FunctionKind kind;
    ImplId impl;
    InterfaceId interface;
    GenericList generics;
} Owner;

static const AstItem *item_at(const Collector *collector, AstItemId id) {
    return ast_item(collector->checker->ast, id);
}

static Declaration declaration_of(const Collector *collector, AstItemId id) {
    const AstItem *item = item_at(collector, id);
    return (Declaration){item->name.symbol,
                         item->name.span,
                         collector->file,
                         item->visibility,
                         id,
                         collector->checker->declarations->block_asserts_on_use,
                         item->doc};
}

static Attributes attributes_of(const Collector *collector, AstItemId id, AttributePlace place) {
    return read_attributes(collector->checker, item_at(collector, id), place, collector->package->is_privileged);
}

static void name_item(const Collector *collector, AstItemId id, Item item) {
    declare_item_name(collector->checker, declaration_of(collector, id), item);
}

static void name_refused_item(const Collector *collector, AstItemId id) {
    name_item(collector, id, (Item){.kind = ITEM_ERROR});
}

static void refuse_item(const Collector *collector, AstItemId id, const char *what) {
    const AstItem *item = item_at(collector, id);
    report_unbuilt(collector->checker, PRESENT(item->name.symbol) ? item->name.span : item->span, what);
    if (PRESENT(item->name.symbol))
        name_refused_item(collector, id);
}

static void mark_lang_item(const Collector *collector, const AstAttribute *lang, AdtId adt, FunctionId function) {
    if (!lang)
        return;
    const char *role = spelling(collector->checker, lang->arguments.items[0].text);
    LangItems *items = &collector->program->lang;
#define X(name) items->name = strcmp(role, #name) == 0 ? adt : items->name;
    LANG_TYPES(X)
    LANG_ASYNC_TYPES(X)
    LANG_SECRET_TYPES(X)
#undef X
#define X(name) items->name = strcmp(role, #name) == 0 ? function : items->name;
    LANG_FUNCTIONS(X)
    LANG_KERNEL_FUNCTIONS(X)
    LANG_ASYNC_FUNCTIONS(X)
    LANG_DERIVE_FUNCTIONS(X)
    LANG_SECRET_FUNCTIONS(X)
    LANG_TEXT_FUNCTIONS(X)
#undef X
}

static void mark_lang_field(const Collector *collector, const AstAttribute *lang, LangField field) {
    if (!lang)
        return;
    const char *role = spelling(collector->checker, lang->arguments.items[0].text);
    LangItems *items = &collector->program->lang;
#define X(name) items->name = strcmp(role, #name) == 0 ? field : items->name;
    LANG_FIELDS(X)
#undef X
}

static Intrinsic find_intrinsic(const Collector *collector, const Declaration *declaration) {
    static const char *const NAMES[] = {
#define X(name, text) [INTRINSIC_##name] = (text),
        INTRINSICS(X)
#undef X
#define X(name, text, c_name, has_effect) [INTRINSIC_##name] = (text),
            DIRECT_INTRINSICS(X)
#undef X
    };
    for (size_t i = INTRINSIC_NONE + 1; i < COUNT_OF(NAMES); i++)
        if (is_spelled(collector->checker, declaration->name, NAMES[i]))
            return (Intrinsic)i;
    REPORT(collector->checker, DIAG_UNKNOWN_NAME, declaration->span, "there is no intrinsic '%s'",
           spelling(collector->checker, declaration->name));
    return INTRINSIC_NONE;
}

static void export_function(const Collector *collector, Function *function, const AstAttribute *export) {
    Checker *checker = collector->checker;
    if (is_spelled(checker, function->declaration.name, "main")) {
        REPORT(checker, DIAG_BAD_ATTRIBUTE, export->span, "'main' cannot be exported");
    } else if (syntax_of(checker, &function->declaration)->generics.count != 0) {
        REPORT(checker, DIAG_BAD_ATTRIBUTE, export->span,
               "a generic function cannot be exported: C has one of each name");
    } else {
        function->c.entry = C_ENTRY_EXPORT;
        function->c.name = declare_c_symbol(checker, &function->declaration, export);
    }
}

static void apply_function_attributes(const Collector *collector, FunctionId id, AttributePlace place) {
    Checker *checker = collector->checker;
    Function *function = collector->program->functions.items[id.index];
    const Attributes attributes = attributes_of(collector, function->declaration.syntax, place);
    mark_lang_item(collector, attributes.of[ATTRIBUTE_LANG], (AdtId){0}, id);
    if (attributes.of[ATTRIBUTE_CALLBACK])
        function->c.entry = C_ENTRY_CALLBACK;
    if (attributes.of[ATTRIBUTE_EXPORT])
        export_function(collector, function, attributes.of[ATTRIBUTE_EXPORT]);
    if (attributes.of[ATTRIBUTE_CALLBACK] && attributes.of[ATTRIBUTE_EXPORT])
        REPORT(checker, DIAG_BAD_ATTRIBUTE, attributes.of[ATTRIBUTE_CALLBACK]->span,
               "an '@export' function has a C address already, so it cannot be a '@callback' too");
    if (function->kind == FUNCTION_EXTERN)
        declare_extern_symbol(checker, id, attributes.of[ATTRIBUTE_CNAME]);
    configure_function(checker, function, &attributes);
    if (attributes.of[ATTRIBUTE_CONSTANT])
        function->call_time = function->kind == FUNCTION_EXTERN ? CALLED_AT_COMPILE_TIME : CALLED_AT_ANY_TIME;
    declare_function_effects(checker, function, &attributes);
    declare_macro(checker, function, &attributes);
    if (attributes.of[ATTRIBUTE_INTO])
        VEC_PUSH(collector->program->arena, &checker->declarations->conversions,
                 (MarkedMethod){id, attributes.of[ATTRIBUTE_INTO]->span});
    if (attributes.of[ATTRIBUTE_PLACED])
        VEC_PUSH(collector->program->arena, &checker->declarations->initialisers,
                 (MarkedMethod){id, attributes.of[ATTRIBUTE_PLACED]->span});
    function->is_out_of_line = attributes.of[ATTRIBUTE_OUT_OF_LINE] != NULL;
    function->effects.no_panic = attributes.of[ATTRIBUTE_NO_PANIC] != NULL;
    collector->program->has_no_panic |= function->effects.no_panic;
    declare_handler(checker, id, &attributes);
    if (attributes.of[ATTRIBUTE_TEST])
        function->role = ROLE_TEST;
    function->library.is_property = attributes.of[ATTRIBUTE_PROPERTY] != NULL;
    function->library.refuses_call =
        function->library.is_property && attributes.of[ATTRIBUTE_PROPERTY]->arguments.count == 0;
    if (attributes.of[ATTRIBUTE_OTHERWISE])
        function->library.otherwise = attributes.of[ATTRIBUTE_OTHERWISE]->arguments.items[0].text;
    function->library.is_forwarded = attributes.of[ATTRIBUTE_FORWARDED] != NULL;
    function->library.called_as = attributes.of[ATTRIBUTE_CALLED_AS];
    function->library.takes_call = attributes.of[ATTRIBUTE_TAKES_CALL] != NULL;
    function->library.takes_template = attributes.of[ATTRIBUTE_TAKES_TEMPLATE] != NULL;
    function->library.crosses_threads = attributes.of[ATTRIBUTE_CROSSES_THREADS] != NULL;
    function->library.outlives_caller = attributes.of[ATTRIBUTE_OUTLIVES_CALLER] != NULL;
    function->library.is_primitive = attributes.of[ATTRIBUTE_PRIMITIVE] != NULL;
    if (attributes.of[ATTRIBUTE_UNMET]) {
        const char *code = spelling(checker, attributes.of[ATTRIBUTE_UNMET]->arguments.items[0].text);
        function->library.unmet_code = (DiagCode)strtoul(code + (code[0] == 'N'), NULL, 10);
    }
}

static FunctionId collect_function(const Collector *collector, AstItemId syntax, Owner owner) {
    Program *program = collector->program;
    const AstItem *item = item_at(collector, syntax);
    Function *function = ARENA_NEW(program->arena, Function);
    *function = (Function){
        .declaration = declaration_of(collector, syntax),
        .kind = PRESENT(owner.interface) && !PRESENT(item->function.body) ? FUNCTION_REQUIRED : owner.kind,
        .impl = owner.impl,
        .interface = owner.interface,
        .generics = declare_generics(collector->checker, owner.generics, item->generics),
        .inherited_generic_count = owner.generics.count,
        .receiver = item->function.parameters.count ? item->function.parameters.items[0].receiver : AST_NO_RECEIVER,
        .result = TY(ERROR),
        .is_unsafe = item->function.is_unsafe,
        .is_async = item->function.is_async,
        .is_variadic = item->function.is_variadic,
        .has_error = true,
    };
    if (function->kind == FUNCTION_INTRINSIC)
        function->intrinsic = find_intrinsic(collector, &function->declaration);
    const FunctionId id = {program->functions.count};
    VEC_PUSH(program->arena, &program->functions, function);
    apply_function_attributes(collector, id, owner.place);
    return id;
}

static void collect_free_function(const Collector *collector, AstItemId syntax, AttributePlace place,
                                  FunctionKind kind) {
    const FunctionId id = collect_function(collector, syntax, (Owner){.place = place, .kind = kind});
    if (!pair_with_namesake(collector->checker, id))
        name_item(collector, syntax, (Item){ITEM_FUNCTION, .function = id});
    if (SAME(collector->package->id, ROOT_PACKAGE) && !PRESENT(collector->program->main) &&
        is_spelled(collector->checker, item_at(collector, syntax)->name.symbol, "main"))
        collector->program->main = id;
}

static ConstantId collect_constant(const Collector *collector, AstItemId syntax, ImplId impl) {
    Program *program = collector->program;
    Constant *constant = ARENA_NEW(program->arena, Constant);
    *constant = (Constant){.declaration = declaration_of(collector, syntax), .impl = impl, .type = TY(ERROR)};
    const AstAttribute *export =
        attributes_of(collector, syntax, PRESENT(impl) ? ON_NOTHING : ON_CONSTANT).of[ATTRIBUTE_EXPORT];
    if (export)
        constant->c_name = declare_c_symbol(collector->checker, &constant->declaration, export);
    if (PRESENT(impl) && program_impl(program, impl)->generics.count != 0) {
        report_unbuilt(collector->checker, constant->declaration.span, "a constant in a generic struct or impl");
        constant->state = CONSTANT_CHECKED;
    }
    VEC_PUSH(program->arena, &program->constants, constant);
    return (ConstantId){program->constants.count - 1};
}

static void collect_drop(const Collector *collector, AstItemId syntax, Owner owner, Adt *adt) {
    Program *program = collector->program;
    owner.place = ON_NOTHING;
    const FunctionId id = collect_function(collector, syntax, owner);
    Function *function = program->functions.items[id.index];
    function->declaration.name = intern_text(program->interner, "drop");
    function->receiver = AST_RECEIVER_BORROW_MUT;
    function->role = ROLE_DROP_BLOCK;
    if (PRESENT(adt->methods.drop))
        report_duplicate(collector->checker, DIAG_DUPLICATE_MEMBER, "block", function->declaration.name,
                         program_function(program, adt->methods.drop)->declaration.span, function->declaration.span);
    else
        adt->methods.drop = id;
}

// The functions and constants of an impl, or of the body of the struct `adt`.
static void collect_block(const Collector *collector, AstItemId syntax, GenericList generics, Adt *adt) {
    Program *program = collector->program;
    const AstItem *item = item_at(collector, syntax);
    Impl *impl = ARENA_NEW(program->arena, Impl);
    *impl = (Impl){.span = item->name.span,
                   .file = collector->file,
                   .syntax = syntax,
                   .generics = generics,
                   .target = adt ? adt->type : NO_TYPE};
    const Owner owner = {.place = item->container.interfaces.count ? ON_INTERFACE_METHOD : ON_METHOD,
                         .impl = {program->impls.count},
                         .generics = generics};
    VEC_PUSH(program->arena, &program->impls, impl);
    FOR_EACH (const AstItemId, id, item->container.members) {
        const AstItem *member = item_at(collector, *id);
        if (member->kind == AST_ITEM_FUNCTION)
            VEC_PUSH(program->arena, &impl->functions, collect_function(collector, *id, owner));
        else if (member->kind == AST_ITEM_CONST)
            VEC_PUSH(program->arena, &impl->constants, collect_constant(collector, *id, owner.impl));
        else if (member->kind == AST_ITEM_DROP && adt)
            collect_drop(collector, *id, owner, adt);
        else if (member->kind == AST_ITEM_TYPE && owner.place == ON_INTERFACE_METHOD)
            attributes_of(collector, *id, ON_NOTHING);
        else if (member->kind == AST_ITEM_TYPE)
            REPORT(collector->checker, DIAG_BAD_IMPL, member->name.span,
                   "only an impl of an interface defines an associated type");
        else if (member->kind != AST_ITEM_FIELD || !adt)
            report_unbuilt(collector->checker, member->span, "a member of this kind");
    }
}

void name_part(Checker *checker, AdtId id, AstName name, uint32_t index) {
    Program *program = checker->program;
    const Adt *adt = program_adt(program, id);
    uint32_t earlier = 0;
    if (adt_find(program, id, name.symbol, &earlier))
        report_duplicate(checker, DIAG_DUPLICATE_MEMBER, adt->kind == ADT_ENUM ? "variant" : "field", name.symbol,
                         part_span(adt, earlier), name.span);
    else
        map_put(program->arena, &program->parts_by_name, map_pair(id.index, name.symbol.index), index + 1);
}

static void collect_fields(const Collector *collector, AdtId id, Adt *adt, AstItemList members) {
    Arena *arena = collector->program->arena;
    LIST_ALLOC(arena, &adt->variants, 1);
    Variant *only = adt->variants.items;
    *only = (Variant){
        adt->declaration.name, adt->declaration.span, {ARENA_ARRAY(arena, Field, members.count), 0}, false, 0};
    FOR_EACH (const AstItemId, member, members) {
        const AstItem *field = item_at(collector, *member);
        if (field->kind != AST_ITEM_FIELD)
            continue;
        mark_lang_field(collector, attributes_of(collector, *member, ON_FIELD).of[ATTRIBUTE_LANG],
                        (LangField){id, only->fields.count});
        name_part(collector->checker, id, field->name, only->fields.count);
        only->fields.items[only->fields.count++] = (Field){
            .name = field->name.symbol, .span = field->name.span, .type = TY(ERROR), .visibility = field->visibility};
    }
}

static void collect_variants(const Collector *collector, AdtId id, Adt *adt, AstItemList members) {
    Arena *arena = collector->program->arena;
    LIST_ALLOC(arena, &adt->variants, members.count);
    for (uint32_t i = 0; i < members.count; i++) {
        const AstItem *item = item_at(collector, members.items[i]);
        Variant *variant = &adt->variants.items[i];
        *variant = (Variant){.name = item->name.symbol, .span = item->name.span};
        name_part(collector->checker, id, item->name, i);
        LIST_ALLOC(arena, &variant->fields, item->payloads.count);
        for (uint32_t at = 0; at < item->payloads.count; at++)
            variant->fields.items[at] = (Field){.span = type_span(collector->checker, item->payloads.items[at]),
                                                .type = TY(ERROR),
                                                .visibility = VISIBILITY_PUBLIC};
        adt->has_payloads |= item->payloads.count != 0;
        const AstAttribute *from = attributes_of(collector, members.items[i], ON_VARIANT).of[ATTRIBUTE_FROM];
        variant->is_from = from && item->payloads.count == 1;
        if (from && !variant->is_from)
            REPORT(collector->checker, DIAG_NOT_FALLIBLE, from->span,
                   "a '@from' variant has exactly one payload: the error that it converts");
    }
}

static AdtMarks marks_of(const Attributes *attributes) {
    const AstAttribute *collection = attributes->of[ATTRIBUTE_COLLECTION];
    return (AdtMarks){
        .is_noncopy = attributes->of[ATTRIBUTE_NONCOPY] != NULL,
        .is_thread_safe = attributes->of[ATTRIBUTE_THREAD_SAFE] != NULL,
        .must_drop = attributes->of[ATTRIBUTE_MUST_DROP] != NULL,
        .is_interior_mutable = attributes->of[ATTRIBUTE_INTERIOR_MUTABLE] != NULL,
        .is_cell = attributes->of[ATTRIBUTE_CELL] != NULL,
        .is_appender = attributes->of[ATTRIBUTE_APPENDER] != NULL,
        .is_collection = collection != NULL,
        .has_allocator = collection && collection->arguments.count != 0,
    };
}

static void define_adt(const Collector *collector, Declaration declaration, Attributes attributes,
                       TypeAlias template_argument) {
    Program *program = collector->program;
    const AstItem *item = item_at(collector, declaration.syntax);
    const bool is_enum = item->kind == AST_ITEM_ENUM;
    Adt *adt = ARENA_NEW(program->arena, Adt);
    *adt = (Adt){
        .declaration = declaration,
        .kind = is_enum ? ADT_ENUM : ADT_STRUCT,
        .generics = declare_generics(collector->checker, (GenericList){0}, item->generics),
        .region_count = count_regions(item->generics),
        .template_argument = template_argument,
        .marks = marks_of(&attributes),
        .c.layout = attributes.of[ATTRIBUTE_TRANSPARENT] ? STRUCT_TRANSPARENT : STRUCT_ORDINARY,
    };
    const AdtId id = {program->adts.count};
    VEC_PUSH(program->arena, &program->adts, adt);
    adt->type = type_adt(program, id, own_arguments(program, adt->generics, 0));
    declare_item_name(collector->checker, declaration, (Item){ITEM_ADT, .adt = id});
    mark_lang_item(collector, attributes.of[ATTRIBUTE_LANG], id, (FunctionId){0});
    declare_struct_context(collector->checker, adt, attributes.of[ATTRIBUTE_CONTEXT]);
    if (is_enum) {
        collect_variants(collector, id, adt, item->container.members);
    } else {
        collect_fields(collector, id, adt, item->container.members);
        collect_block(collector, declaration.syntax, adt->generics, adt);
    }
    if (attributes.of[ATTRIBUTE_ALIGN])
        declare_alignment(collector->checker, adt, attributes.of[ATTRIBUTE_ALIGN]);
    if (attributes.of[ATTRIBUTE_REPR])
        declare_repr(collector->checker, adt, attributes.of[ATTRIBUTE_REPR]);
}

static void collect_adt(const Collector *collector, AstItemId syntax) {
    const AstItem *item = item_at(collector, syntax);
    if (!accept_generics(collector->checker, item->generics)) {
        name_refused_item(collector, syntax);
        return;
    }
    const Attributes attributes = attributes_of(collector, syntax, item->kind == AST_ITEM_ENUM ? ON_ENUM : ON_STRUCT);
    const AstAttribute *expands = attributes.of[ATTRIBUTE_EXPANDS];
    Declaration declaration = declaration_of(collector, syntax);
    TypeAlias argument = {0};
    if (attributes.of[ATTRIBUTE_TEMPLATE]) // It declares nothing until it is expanded.
        return;
    if (!expands)
        define_adt(collector, declaration, attributes, argument);
    else if (find_template(collector->checker, collector->file, expands, &declaration.syntax, &argument))
        define_adt(collector, declaration, attributes_of(collector, declaration.syntax, ON_STRUCT), argument);
    else
        name_refused_item(collector, syntax);
}

static bool accept_interface(const Collector *collector, const AstItem *item) {
    bool is_built = accept_generics(collector->checker, item->generics);
    if (count_regions(item->generics) != 0) {
        report_unbuilt(collector->checker, item->name.span, "an interface with region parameters");
        is_built = false;
    }
    return is_built;
}

static void collect_method(const Collector *collector, AstItemId syntax, Owner owner) {
    Program *program = collector->program;
    Map *by_name = &collector->checker->declarations->interface_methods;
    const AstName name = item_at(collector, syntax)->name;
    const uint64_t key = map_pair(owner.interface.index, name.symbol.index);
    const FunctionId earlier = {map_get(by_name, key)};
    const FunctionId method = collect_function(collector, syntax, owner);
    if (PRESENT(earlier)) {
        report_duplicate(collector->checker, DIAG_DUPLICATE_MEMBER, "method", name.symbol,
                         program_function(program, earlier)->declaration.span, name.span);
        return;
    }
    map_put(program->arena, by_name, key, method.index);
    VEC_PUSH(program->arena, &program->interfaces.items[owner.interface.index]->methods, method);
}

// `names` leads from those of the earlier ones to their syntax.
static void collect_associated_member(const Collector *collector, AstItemId syntax, InterfaceId id, Map *names) {
    Program *program = collector->program;
    Interface *interface = program->interfaces.items[id.index];
    const Declaration declaration = declaration_of(collector, syntax);
    const AstItemId earlier = {map_get(names, declaration.name.index)};
    attributes_of(collector, syntax, ON_NOTHING);
    map_put(program->arena, names, declaration.name.index, syntax.index);
    if (PRESENT(earlier)) {
        report_duplicate(collector->checker, DIAG_DUPLICATE_MEMBER, "member", declaration.name,
                         item_at(collector, earlier)->name.span, declaration.span);
    } else if (item_at(collector, syntax)->kind == AST_ITEM_TYPE) {
        VEC_PUSH(program->arena, &interface->associated_types, declaration);
        program->has_associated_types = true;
    } else {
        Constant *constant = ARENA_NEW(program->arena, Constant);
        *constant = (Constant){.declaration = declaration, .interface = id, .type = TY(ERROR)};
        VEC_PUSH(program->arena, &interface->constants, (ConstantId){program->constants.count});
        VEC_PUSH(program->arena, &program->constants, constant);
    }
}

static void collect_interface(const Collector *collector, AstItemId syntax) {
    Checker *checker = collector->checker;
    Program *program = collector->program;
    const AstItem *item = item_at(collector, syntax);
    if (!accept_interface(collector, item)) {
        name_refused_item(collector, syntax);
        return;
    }
    attributes_of(collector, syntax, ON_NOTHING);
    GenericId *self = ARENA_NEW(program->arena, GenericId);
    *self = add_generic(checker, (AstName){checker->declarations->self_name, item->name.span}, 0);
    Interface *interface = ARENA_NEW(program->arena, Interface);
    interface->declaration = declaration_of(collector, syntax);
    interface->generics = declare_generics(checker, (GenericList){self, 1}, item->generics);
    const Owner owner = {
        .place = ON_INTERFACE_METHOD, .interface = {program->interfaces.count}, .generics = interface->generics};
    VEC_PUSH(program->arena, &program->interfaces, interface);
    name_item(collector, syntax, (Item){ITEM_INTERFACE, .interface = owner.interface});
    Map names = {0};
    FOR_EACH (const AstItemId, member, item->container.members)
        if (item_at(collector, *member)->kind == AST_ITEM_FUNCTION)
            collect_method(collector, *member, owner);
        else
            collect_associated_member(collector, *member, owner.interface, &names);
}

static void collect_impl(const Collector *collector, AstItemId syntax) {
    const AstGenericList written = item_at(collector, syntax)->generics;
    attributes_of(collector, syntax, ON_NOTHING);
    if (accept_generics(collector->checker, written))
        collect_block(collector, syntax, declare_generics(collector->checker, (GenericList){0}, written), NULL);
}

static void collect_asserted_constant(const Collector *collector, AstItemId syntax, bool has_header) {
    Program *program = collector->program;
    Constant *constant = ARENA_NEW(program->arena, Constant);
    *constant = (Constant){.declaration = declaration_of(collector, syntax), .type = TY(ERROR)};
    require_header(collector->checker, &constant->declaration, has_header);
    constant->c_value = declare_c_value(collector->checker, &constant->declaration,
                                        attributes_of(collector, syntax, ON_ASSERTED_CONSTANT).of[ATTRIBUTE_CVALUE]);
    name_item(collector, syntax, (Item){ITEM_CONSTANT, .constant = {program->constants.count}});
    VEC_PUSH(program->arena, &program->constants, constant);
}

// Notes the part of the runtime that defines each function from `first` on.
static void mark_runtime(Program *program, FunctionId first, const AstAttribute *runtime) {
    for (FunctionId id = first; id.index < program->functions.count; id.index++)
        program->functions.items[id.index]->library.runtime = runtime->arguments.items[0].text;
}

static void collect_extern_block(const Collector *collector, AstItemId syntax) {
    Checker *checker = collector->checker;
    const AstItem *block = item_at(collector, syntax);
    const bool is_intrinsic = collector->package->is_privileged && is_spelled(checker, block->name.symbol, "intrinsic");
    if (!is_intrinsic && !is_spelled(checker, block->name.symbol, "C"))
        REPORT(checker, DIAG_BAD_ATTRIBUTE, block->name.span, "the only ABI is \"C\"");
    const Attributes attributes = attributes_of(collector, syntax, ON_EXTERN_BLOCK);
    const AstAttribute *header = attributes.of[ATTRIBUTE_HEADER];
    const FunctionId first = {collector->program->functions.count};
    configure_block(checker, block, &attributes);
    checker->declarations->block_asserts_on_use = attributes.of[ATTRIBUTE_ASSERT_ON_USE] != NULL;
    if (header)
        declare_headers(checker, header, block->span, attributes.of[ATTRIBUTE_IMPLIED] != NULL);
    FOR_EACH (const AstItemId, member, block->container.members) {
        const AstItemKind kind = item_at(collector, *member)->kind;
        if (kind == AST_ITEM_FUNCTION)
            collect_free_function(collector, *member, ON_EXTERN_FUNCTION,
                                  is_intrinsic ? FUNCTION_INTRINSIC : FUNCTION_EXTERN);
        else if (kind == AST_ITEM_STRUCT || kind == AST_ITEM_UNION)
            collect_imported_type(checker, declaration_of(collector, *member), header != NULL);
        else if (kind == AST_ITEM_ENUM)
            collect_imported_enum(checker, declaration_of(collector, *member), header != NULL);
        else if (kind == AST_ITEM_CONST && PRESENT(item_at(collector, *member)->value.value))
            collect_asserted_constant(collector, *member, header != NULL);
        else if (kind == AST_ITEM_CONST)
            collect_c_value(checker, declaration_of(collector, *member), header != NULL);
        else if (kind == AST_ITEM_STATIC)
            collect_static(checker, declaration_of(collector, *member), header != NULL);
        else
            refuse_item(collector, *member, "a declaration of this kind in an 'extern' block");
    }
    if (attributes.of[ATTRIBUTE_RUNTIME])
        mark_runtime(collector->program, first, attributes.of[ATTRIBUTE_RUNTIME]);
    checker->declarations->block_condition = (BuildCondition){0};
    checker->declarations->block_asserts_on_use = false;
}

static void collect_item(const Collector *collector, AstItemId id) {
    const AstItem *item = item_at(collector, id);
    switch (item->kind) {
    case AST_ITEM_FUNCTION:
        collect_free_function(collector, id, ON_FUNCTION, FUNCTION_DEFINED);
        return;
    case AST_ITEM_CONST:
        name_item(collector, id, (Item){ITEM_CONSTANT, .constant = collect_constant(collector, id, (ImplId){0})});
        return;
    case AST_ITEM_STRUCT:
    case AST_ITEM_ENUM:
        collect_adt(collector, id);
        return;
    case AST_ITEM_INTERFACE:
        collect_interface(collector, id);
        return;
    case AST_ITEM_IMPL:
        collect_impl(collector, id);
        return;
    case AST_ITEM_EXTERN_BLOCK:
        collect_extern_block(collector, id);
        return;
    case AST_ITEM_STATIC:
        collect_static(collector->checker, declaration_of(collector, id), false);
        return;
    case AST_ITEM_UNION:
        refuse_item(collector, id, "a union");
        return;
    case AST_ITEM_IMPORT:
    case AST_ITEM_NAMESPACE:
        attributes_of(collector, id, ON_NOTHING);
        return;
    case AST_ITEM_DROP:
    case AST_ITEM_FIELD:
    case AST_ITEM_TYPE:
    case AST_ITEM_VARIANT:
        break;
    }
    UNREACHABLE();
}

void collect_file(Checker *checker, const AstFile *file) {
    const Collector collector = {checker, checker->program, file->file,
                                 source_package(checker->program->sources, file->file)};
    FOR_EACH (const AstItemId, id, file->items)
        collect_item(&collector, *id);
}
