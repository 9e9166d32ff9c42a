// The names of items, and what a name means in a scope (§2): a type parameter, else a private item of the file, else an
// item of its package, else one of a dependency (imports.c), else one of a library that it sees, else a built-in one.
// Another file's private item comes last, and is found only to be refused.
#include "check/decl/decl.h"

#include "support/text.h"

// In these lists a space follows each name.

static const char RESERVED_NAMES[] =
    "Result Ok Err Box Scratch Pool PoolBox Vector String SlotMap StableVector Handle File TcpListener TcpStream "
    "Ptr Slice SliceMut Cpu Target AllocError IoError SystemHeap FailingAllocator SecretHeap ";

static const char BUILT_IN_FUNCTIONS[] =
    "Some assert callerAddress cfg debugAssert embed embedText offsetOf round truncate ";

// Items of the language's libraries that ours do not have. Declaring one in lib/ takes its place.
static const char UNBUILT_NAMES[] = "Critical PanicKind RunBound TaskCrash ";

static const char UNBUILT_HOSTED_NAMES[] =
    "Aes256Gcm Budget Handover Inherited SharedMemory Snappy Zstd ZstdDecoder ZstdEncoder "
    "AsyncSockets StreamCloser UdpMessage UdpReceived ";

static void add_entry(Checker *checker, NameTable *names, Entry entry) {
    VEC_PUSH(checker->program->arena, &names->entries, entry);
    map_put(checker->program->arena, &names->positions, entry.declaration.name.index, names->entries.count);
}

static void note_declared(Checker *checker, Symbol name) {
    Declarations *declarations = checker->declarations;
    while (declarations->is_declared.count <= name.index)
        VEC_PUSH(checker->program->arena, &declarations->is_declared, false);
    declarations->is_declared.items[name.index] = true;
}

static bool is_declared(const Checker *checker, Symbol name) {
    return name.index < checker->declarations->is_declared.count &&
           checker->declarations->is_declared.items[name.index];
}

static const Entry *entry_in(const NameTable *names, Symbol name) {
    const uint32_t found = map_get(&names->positions, name.index);
    return found ? &names->entries.items[found - 1] : NULL;
}

static NameTable *names_of(const Checker *checker, PackageId package) {
    return &checker->declarations->package_names[package.index];
}

// Takes the first name off a list.
static Symbol take_listed_name(Checker *checker, const char **list) {
    const char *name = *list;
    const size_t length = strcspn(name, " ");
    *list += length + 1;
    return intern(checker->program->interner, name, length);
}

static void add_builtin(Checker *checker, const char *name, Item item) {
    const Declaration declaration = {.name = intern_text(checker->program->interner, name)};
    add_entry(checker, &checker->declarations->builtin_names, (Entry){declaration, item, AVAILABLE});
}

static void add_unbuilt(Checker *checker, const char *list, Availability availability) {
    while (*list) {
        const Declaration declaration = {.name = take_listed_name(checker, &list)};
        add_entry(checker, &checker->declarations->builtin_names,
                  (Entry){declaration, {.kind = ITEM_ERROR}, availability});
    }
}

void declare_builtin_names(Checker *checker) {
    Program *program = checker->program;
    for (TypeId type = TY(NEVER); type.index < BUILTIN_TYPE_END; type.index++)
        if (!type_is_unsized(program, type))
            add_builtin(checker, type_name(program, type), (Item){ITEM_TYPE, .type = type});
    add_builtin(checker, "Slice", (Item){.kind = ITEM_SLICE});
    add_builtin(checker, "SliceMut", (Item){.kind = ITEM_SLICE_MUT});
    add_unbuilt(checker, UNBUILT_NAMES, UNBUILT);
    add_unbuilt(checker, UNBUILT_HOSTED_NAMES, UNBUILT_HOSTED);
    for (const char *list = RESERVED_NAMES; *list;)
        map_put(program->arena, &checker->declarations->reserved_names, take_listed_name(checker, &list).index, 1);
}

bool check_is_reserved_name(const char *name) {
    return text_matches(name, RESERVED_NAMES);
}

void report_duplicate(Checker *checker, DiagCode code, const char *what, Symbol name, Span one, Span other) {
    const bool is_in_order = one.start < other.start;
    const Span first = is_in_order ? one : other;
    Diagnostic *diagnostic = REPORT(checker, code, is_in_order ? other : one, "the %s '%s' is declared twice", what,
                                    spelling(checker, name));
    if (source_package_at(checker->program->sources, first.start)->is_standard)
        diag_note(diagnostic, (Span){0}, "the library declares it");
    else
        diag_note(diagnostic, first, "it is first declared here");
}

// A program has one `main`, however it is declared.
static bool has_file_scope(const Checker *checker, const Declaration *declaration) {
    return declaration->visibility == VISIBILITY_PRIVATE &&
           !program_package(checker->program, declaration)->is_standard &&
           !symbol_is(checker->program->interner, declaration->name, "main");
}

static const Entry *private_entry(const NameTable *names, FileId file, Symbol name) {
    const uint32_t found = map_get(&names->privates, map_pair(file.index, name.index));
    return found ? &names->entries.items[found - 1] : NULL;
}

static const Entry *entry_in_the_way(const Checker *checker, const NameTable *names, const Declaration *declaration) {
    const Entry *other = entry_in(names, declaration->name);
    const bool share_a_scope =
        other && (SAME(other->declaration.file, declaration->file) ||
                  (!has_file_scope(checker, declaration) && !has_file_scope(checker, &other->declaration)));
    return share_a_scope ? other : private_entry(names, declaration->file, declaration->name);
}

void declare_item_name(Checker *checker, Declaration declaration, Item item) {
    Declarations *tables = checker->declarations;
    const Package *package = program_package(checker->program, &declaration);
    NameTable *names = names_of(checker, package->id);
    const Entry *earlier = entry_in_the_way(checker, names, &declaration);
    if (earlier) {
        report_duplicate(checker, DIAG_DUPLICATE_ITEM, "name", declaration.name, earlier->declaration.span,
                         declaration.span);
        return;
    }
    if (!package->is_standard && map_get(&tables->reserved_names, declaration.name.index)) {
        REPORT(checker, DIAG_DUPLICATE_ITEM, declaration.span, "'%s' is a built-in name, which no item may take",
               spelling(checker, declaration.name));
        item = (Item){.kind = ITEM_ERROR};
    }
    check_not_a_dependency(checker, package, (AstName){declaration.name, declaration.span});
    const Entry entry = {declaration, item, AVAILABLE};
    note_declared(checker, declaration.name);
    const bool is_of_file = has_file_scope(checker, &declaration);
    if (is_of_file && entry_in(names, declaration.name))
        VEC_PUSH(checker->program->arena, &names->entries, entry);
    else
        add_entry(checker, names, entry);
    if (is_of_file)
        map_put(checker->program->arena, &names->privates, map_pair(declaration.file.index, declaration.name.index),
                names->entries.count);
}

const Entry *own_entry(const Checker *checker, const Scope *scope, Symbol name) {
    const NameTable *names = names_of(checker, scope->package->id);
    const Entry *shared = entry_in(names, name);
    const Entry *of_file = shared ? private_entry(names, scope->file, name) : NULL;
    return of_file || !shared || has_file_scope(checker, &shared->declaration) ? of_file : shared;
}

const Entry *package_entry(const Checker *checker, const Package *package, Symbol name) {
    return entry_in(names_of(checker, package->id), name);
}

bool package_declares(const Checker *checker, const Package *package, Symbol name) {
    return package_entry(checker, package, name) != NULL;
}

bool is_offered_to(const Checker *checker, const Package *viewer, FileId file, Visibility visibility) {
    const PackageAccess access = package_access(viewer, source_package(checker->program->sources, file)->id);
    return access >= (visibility == VISIBILITY_PUBLIC ? SEES_PUBLIC : SEES_INTERNAL);
}

static const Entry *find_standard_entry(const Checker *checker, const char *text) {
    const Symbol name = intern_text(checker->program->interner, text);
    const SourceMap *sources = checker->program->sources;
    for (PackageId id = {1}; id.index < sources->packages.count; id.index++)
        if (sources->packages.items[id.index]->is_standard && entry_in(names_of(checker, id), name))
            return entry_in(names_of(checker, id), name);
    return NULL;
}

static const Entry *find_entry(const Checker *checker, const Scope *scope, Symbol name) {
    if (*spelling(checker, name) == HYGIENIC_MARK)
        return find_standard_entry(checker, spelling(checker, name) + 1);
    if (!is_declared(checker, name) && scope->package->dependencies.count == 0)
        return entry_in(&checker->declarations->builtin_names, name); // Most are types such as `u32`.
    const Entry *entry = own_entry(checker, scope, name);
    if (!entry && scope->package->dependencies.count != 0)
        entry = find_in_dependencies(checker, scope, name);
    if (entry)
        return entry;
    FOR_EACH (const Dependency, dependency, scope->package->sees) {
        entry = entry_in(names_of(checker, dependency->package), name);
        if (entry && is_offered_to(checker, scope->package, entry->declaration.file, entry->declaration.visibility))
            return entry;
    }
    entry = entry_in(&checker->declarations->builtin_names, name);
    if (entry)
        return entry;
    entry = package_entry(checker, scope->package, name);
    return entry && text_matches(spelling(checker, name), BUILT_IN_FUNCTIONS) ? NULL : entry;
}

Item builtin_item(const Checker *checker, Symbol name) {
    const Entry *entry = entry_in(&checker->declarations->builtin_names, name);
    return entry ? entry->item : (Item){.kind = ITEM_NONE};
}

// A type parameter or `Self`.
static TypeId find_scoped_type(const Checker *checker, const Scope *scope, Symbol name) {
    if (SAME(name, checker->declarations->self_name))
        return scope->self;
    if (SAME(name, scope->template_argument.name))
        return scope->template_argument.type;
    FOR_EACH (const GenericId, id, scope->generics)
        if (SAME(program_generic(checker->program, *id)->name, name))
            return program_generic(checker->program, *id)->type;
    return NO_TYPE;
}

// A package that needs a host is itself checked as hosted code, since a freestanding program cannot reach it.
static bool has_host(const Checker *checker, const Scope *scope) {
    return checker->program->profile == PROFILE_HOSTED || scope->package->needs_host;
}

static bool is_out_of_profile(const Checker *checker, const Scope *scope, const Entry *entry) {
    return !has_host(checker, scope) && (program_package(checker->program, &entry->declaration)->needs_host ||
                                         entry->availability == UNBUILT_HOSTED);
}

static void report_hosted_only(Checker *checker, AstName name) {
    REPORT(checker, DIAG_HOSTED_ONLY, name.span,
           "'%s' needs a hosted runtime, which the freestanding profile does not have",
           unmarked_name(spelling(checker, name.symbol)));
}

void check_in_profile(Checker *checker, const Scope *scope, const Declaration *member, AstName name) {
    if (!has_host(checker, scope) && program_package(checker->program, member)->needs_host)
        report_hosted_only(checker, name);
}

Item peek_item(const Checker *checker, const Scope *scope, Symbol name) {
    const TypeId type = find_scoped_type(checker, scope, name);
    const Generic *generic = program_generic(checker->program, type_get(checker->program, type)->generic);
    if (generic && PRESENT(generic->value_type))
        return (Item){SAME(generic->value_type, TY(ERROR)) ? ITEM_ERROR : ITEM_CONST_PARAMETER, .type = type};
    if (PRESENT(type))
        return (Item){SAME(type, TY(ERROR)) ? ITEM_ERROR : ITEM_TYPE, .type = type};
    const Entry *entry = find_entry(checker, scope, name);
    if (!entry)
        return (Item){.kind = ITEM_NONE};
    return is_out_of_profile(checker, scope, entry) ? (Item){.kind = ITEM_ERROR} : entry->item;
}

static void index_item(Checker *checker, const Scope *scope, AstName name, const Entry *entry) {
    const Type *scoped = type_get(checker->program, find_scoped_type(checker, scope, name.symbol));
    Meaning meaning = {MEANS_ITEM, name.span, .declared = entry ? entry->declaration.span : (Span){0}};
    if (scoped->kind == TYPE_GENERIC)
        meaning =
            (Meaning){MEANS_GENERIC, name.span, .declared = program_generic(checker->program, scoped->generic)->span};
    if (meaning.declared.start != 0)
        index_name(checker, scope, meaning);
}

static Item use_item(Checker *checker, const Scope *scope, AstName name) {
    const Entry *entry = find_entry(checker, scope, name.symbol);
    if (checker->options.index)
        index_item(checker, scope, name, entry);
    if (!entry || PRESENT(find_scoped_type(checker, scope, name.symbol)))
        return peek_item(checker, scope, name.symbol);
    if (scope->package->dependencies.count != 0 && !check_dependency_name(checker, scope, name))
        return (Item){.kind = ITEM_ERROR};
    if (is_out_of_profile(checker, scope, entry)) {
        report_hosted_only(checker, name);
        return (Item){.kind = ITEM_ERROR};
    }
    if (entry->item.kind == ITEM_TYPE && type_is_float(checker->program, entry->item.type) &&
        refuses_floats(checker, scope, name.span))
        return (Item){.kind = ITEM_ERROR};
    if (entry->availability != AVAILABLE)
        report_unbuilt(checker, name.span,
                       arena_format(checker->program->arena, "'%s'", spelling(checker, name.symbol)));
    else if (PRESENT(entry->declaration.file))
        check_visible(checker, scope, entry->declaration.file, entry->declaration.visibility, "item", name);
    return entry->item;
}

Item lookup_item(Checker *checker, const Scope *scope, AstName name) {
    const Item item = use_item(checker, scope, name);
    if (checker->declarations->has_signatures)
        return item;
    // Only array lengths are checked this early.
    checker->declarations->has_failed_length |= item.kind == ITEM_ERROR;
    if (item.kind != ITEM_FUNCTION)
        return item;
    REPORT(checker, DIAG_NOT_CONSTANT, name.span, "'%s' is a function, and a call is not a constant expression",
           spelling(checker, name.symbol));
    return (Item){.kind = ITEM_ERROR};
}

TypeId default_allocator(Checker *checker, const Scope *scope, Span span) {
    const Program *program = checker->program;
    if (has_host(checker, scope))
        return program_adt(program, program->lang.systemHeap)->type;
    diag_help(REPORT(checker, DIAG_HOSTED_ONLY, span,
                     "this is on the system heap, which the freestanding profile does not have"),
              "name an allocator, as in 'Vector<T, A>', 'Box<T, A>' and 'Box.createIn(allocator, value)'");
    return TY(ERROR);
}

static bool is_value_item(Item item) {
    return item.kind == ITEM_FUNCTION || item.kind == ITEM_CONSTANT || item.kind == ITEM_STATIC;
}

// A value named `never` or `u8` leaves the type its name (§1).
Item lookup_type_item(Checker *checker, const Scope *scope, AstName name) {
    const Item item = use_item(checker, scope, name);
    const Entry *builtin = is_value_item(item) ? entry_in(&checker->declarations->builtin_names, name.symbol) : NULL;
    return builtin && builtin->availability == AVAILABLE ? builtin->item : item;
}

bool hides_item(const Checker *checker, const Scope *scope, Symbol name) {
    const Declarations *tables = checker->declarations;
    const Entry *builtin = entry_in(&tables->builtin_names, name);
    return own_entry(checker, scope, name) || map_get(&tables->reserved_names, name.index) ||
           (builtin && builtin->availability == AVAILABLE);
}

static void suggest_from(const Checker *checker, const Scope *scope, const NameTable *names, SuggestedItems which,
                         Suggester *suggester) {
    FOR_EACH (const Entry, entry, names->entries) {
        const Symbol name = entry->declaration.name;
        const bool is_wanted = which == SUGGEST_ALL || is_value_item(entry->item) == (which == SUGGEST_VALUES);
        if (is_wanted && entry->item.kind != ITEM_ERROR && find_entry(checker, scope, name) == entry &&
            !is_out_of_profile(checker, scope, entry))
            suggest_offer(suggester, spelling(checker, name));
    }
}

void suggest_items(const Checker *checker, const Scope *scope, SuggestedItems which, Suggester *suggester) {
    if (which != SUGGEST_VALUES)
        FOR_EACH (const GenericId, id, scope->generics)
            suggest_offer(suggester, spelling(checker, program_generic(checker->program, *id)->name));
    suggest_from(checker, scope, &checker->declarations->builtin_names, which, suggester);
    FOR_EACH (const Dependency, dependency, scope->package->sees) {
        if (has_host(checker, scope) ||
            !checker->program->sources->packages.items[dependency->package.index]->needs_host)
            suggest_library_items(checker, scope, dependency->package, which, suggester);
        suggest_from(checker, scope, names_of(checker, dependency->package), which, suggester);
    }
    for (uint32_t i = 0; i < scope->package->dependencies.count; i++)
        suggest_from(checker, scope, names_of(checker, scope->package->dependencies.items[i]->id), which, suggester);
    suggest_from(checker, scope, names_of(checker, scope->package->id), which, suggester);
}

void report_wrong_item(Checker *checker, const Scope *scope, AstName name, Item found, const char *wanted) {
    static const char *const KINDS[] = {
        [ITEM_FUNCTION] = "a function",    [ITEM_CONSTANT] = "a constant", [ITEM_ADT] = "a type",
        [ITEM_INTERFACE] = "an interface", [ITEM_TYPE] = "a type",         [ITEM_SLICE] = "a type",
        [ITEM_SLICE_MUT] = "a type",       [ITEM_STATIC] = "a static",     [ITEM_CONST_PARAMETER] = "a const parameter",
    };
    const char *text = spelling(checker, name.symbol);
    if (found.kind == ITEM_ERROR)
        return;
    if (found.kind != ITEM_NONE) {
        Diagnostic *diagnostic = REPORT(checker, DIAG_UNKNOWN_TYPE, name.span,
                                        "'%s' is %s, not the %s that belongs here", text, KINDS[found.kind], wanted);
        if (found.kind == ITEM_INTERFACE)
            diag_help(diagnostic, "take a type parameter that it bounds: '<T: %s>'", text);
        return;
    }
    Diagnostic *diagnostic =
        REPORT(checker, DIAG_UNKNOWN_TYPE, name.span, "cannot find the %s '%s' in this scope", wanted, text);
    if (suggest_import(checker, scope, diagnostic, name.symbol) || suggest_for_known_name(diagnostic, text))
        return;
    Suggester suggester = {.wanted = text};
    if (checker->diagnostics->error_count <= MOST_ERRORS_WITH_SUGGESTIONS)
        suggest_items(checker, scope, SUGGEST_TYPES, &suggester);
    suggest_attach(&suggester, diagnostic, name.span);
}

static void report_private(Checker *checker, FileId file, const char *what, AstName name) {
    REPORT(checker, DIAG_PRIVATE, name.span, "the %s '%s' is private to %s", what, spelling(checker, name.symbol),
           source_file(checker->program->sources, file)->path);
}

void check_visible(Checker *checker, const Scope *scope, FileId file, Visibility visibility, const char *what,
                   AstName name) {
    const Package *owner = source_package(checker->program->sources, file);
    if (visibility == VISIBILITY_PUBLIC || SAME(file, scope->file))
        return;
    if (!is_offered_to(checker, scope->package, file, visibility))
        REPORT(checker, DIAG_NOT_PUBLIC, name.span, "the %s '%s' is not public in %s", what,
               spelling(checker, name.symbol),
               owner->is_standard ? "the library"
                                  : arena_format(checker->program->arena, "the package '%s'", owner->name));
    else if (visibility == VISIBILITY_PRIVATE)
        report_private(checker, file, what, name);
}

void check_field_visible(Checker *checker, const Scope *scope, FileId file, Visibility visibility, AstName name) {
    if (visibility == VISIBILITY_PRIVATE && !SAME(file, scope->file))
        report_private(checker, file, "field", name);
    else
        check_visible(checker, scope, file, visibility, "field", name);
}

void report_unbuilt(Checker *checker, Span span, const char *what) {
    REPORT(checker, DIAG_UNSUPPORTED, span, "%s is not supported yet", what);
}

bool refuses_floats(Checker *checker, const Scope *scope, Span span) {
    const bool is_refused = checker->options.no_float && !scope->package->is_privileged;
    if (is_refused)
        REPORT(checker, DIAG_FLOAT_DISABLED, span, "floating point is switched off by '--no-float'");
    return is_refused;
}

static Scope scope_in(const Checker *checker, FileId file, GenericList generics, TypeId self) {
    return (Scope){
        .file = file, .package = source_package(checker->program->sources, file), .generics = generics, .self = self};
}

Scope scope_of_file(const Checker *checker, FileId file) {
    return scope_in(checker, file, (GenericList){0}, NO_TYPE);
}

Scope scope_of_adt(const Checker *checker, AdtId id) {
    const Adt *adt = program_adt(checker->program, id);
    Scope scope = scope_in(checker, adt->declaration.file, adt->generics, adt->type);
    scope.template_argument = adt->template_argument;
    scope.outer_regions = syntax_of(checker, &adt->declaration)->generics;
    return scope;
}

Scope scope_of_interface(const Checker *checker, InterfaceId id) {
    const Interface *interface = program_interface(checker->program, id);
    const TypeId self = program_generic(checker->program, interface->generics.items[0])->type;
    return scope_in(checker, interface->declaration.file, interface->generics, self);
}

Scope scope_of_impl(const Checker *checker, ImplId id) {
    const Impl *impl = program_impl(checker->program, id);
    Scope scope = scope_in(checker, impl->file, impl->generics, impl->target);
    const AstItem *item = ast_item(checker->ast, impl->syntax);
    scope.outer_regions = item->generics;
    if (item->kind == AST_ITEM_STRUCT)
        scope.template_argument = type_adt_of(checker->program, impl->target)->template_argument;
    return scope;
}

Scope scope_of_function(const Checker *checker, FunctionId id) {
    const Function *function = program_function(checker->program, id);
    Scope scope = scope_in(checker, function->declaration.file, function->generics, NO_TYPE);
    if (PRESENT(function->impl))
        scope = scope_of_impl(checker, function->impl);
    else if (PRESENT(function->interface))
        scope = scope_of_interface(checker, function->interface);
    scope.generics = function->generics;
    scope.own_regions = syntax_of(checker, &function->declaration)->generics;
    assume_condition(checker, &scope,
                     PRESENT(function->stand_in)
                         ? condition_negated(program_function(checker->program, function->stand_in)->condition)
                         : function->condition);
    return scope;
}

Scope scope_of_static(const Checker *checker, const Static *record) {
    Scope scope = scope_of_file(checker, record->declaration.file);
    assume_condition(checker, &scope, record->condition);
    return scope;
}

Scope scope_of_constant(const Checker *checker, ConstantId id) {
    const Constant *constant = program_constant(checker->program, id);
    if (PRESENT(constant->interface))
        return scope_of_interface(checker, constant->interface);
    if (PRESENT(constant->impl))
        return scope_of_impl(checker, constant->impl);
    return scope_of_file(checker, constant->declaration.file);
}
