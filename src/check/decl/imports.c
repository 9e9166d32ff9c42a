// The names that come from a package's dependencies (§2): qualified ones, and those that a file imports.
#include "check/decl/decl.h"
#include "syntax/qualified_names.h"

// Stands for a name whose fault is reported elsewhere, or is about to be.
static const Entry FAULTY = {.item.kind = ITEM_ERROR};

static const Package *dependency_named(const Checker *checker, const Package *package, Symbol name) {
    return package_dependency(package, spelling(checker, name));
}

static bool is_public(const Entry *entry) {
    return entry && entry->declaration.visibility == VISIBILITY_PUBLIC;
}

void report_unknown_package(Checker *checker, const Scope *scope, AstName name) {
    const Package *package = scope->package;
    const char *text = spelling(checker, name.symbol);
    Diagnostic *diagnostic = REPORT(checker, DIAG_UNKNOWN_PACKAGE, name.span, "'%s' is not a dependency", text);
    Suggester suggester = {.wanted = text};
    for (uint32_t i = 0; i < package->dependencies.count; i++)
        suggest_offer(&suggester, package->dependencies.items[i]->name);
    if (!package->has_manifest)
        diag_help(diagnostic,
                  "files that are named on the command line have none; to build a package, name its folder");
    else if (strcmp(text, package->name) == 0)
        diag_help(diagnostic, "the files of a package, its tests too, share their names without an 'import'");
    else if (!suggest_attach(&suggester, diagnostic, name.span))
        diag_help(diagnostic, "add it to '[dependencies]' in the 'ceesafe.toml' of '%s'", package->name);
}

static void report_no_item(Checker *checker, const Package *package, AstName name) {
    Suggester suggester = {.wanted = spelling(checker, name.symbol)};
    Diagnostic *diagnostic = REPORT(checker, DIAG_NO_SUCH_ITEM, name.span, "the package '%s' has no item '%s'",
                                    package->name, suggester.wanted);
    if (checker->diagnostics->error_count > MOST_ERRORS_WITH_SUGGESTIONS)
        return;
    FOR_EACH (const Entry, entry, checker->declarations->package_names[package->id.index].entries)
        if (is_public(entry))
            suggest_offer(&suggester, spelling(checker, entry->declaration.name));
    suggest_attach(&suggester, diagnostic, name.span);
}

bool check_not_a_dependency(Checker *checker, const Package *package, AstName name) {
    if (!dependency_named(checker, package, name.symbol))
        return true;
    REPORT(checker, DIAG_DEPENDENCY_NAME, name.span, "'%s' is the name of a dependency, which only a local may take",
           spelling(checker, name.symbol));
    return false;
}

// Imports.

static void add_provider(Imported *imported, const Entry *entry) {
    if (!imported->entry)
        imported->entry = entry;
    else if (entry != imported->entry && entry != &FAULTY && imported->entry != &FAULTY)
        imported->rival = entry;
}

static void import_item(Checker *checker, const Scope *scope, const Package *from, AstName name) {
    const Entry *entry = package_entry(checker, from, name.symbol);
    if (entry)
        check_visible(checker, scope, entry->declaration.file, entry->declaration.visibility, "item", name);
    else
        report_no_item(checker, from, name);
    if (entry && checker->options.index)
        index_name(checker, scope, (Meaning){MEANS_ITEM, name.span, .declared = entry->declaration.span});

    Arena *arena = checker->program->arena;
    FileImports *imports = &checker->declarations->imports[scope->file.index];
    if (!map_get(&imports->positions, name.symbol.index)) {
        VEC_PUSH(arena, &imports->items, (Imported){0});
        map_put(arena, &imports->positions, name.symbol.index, imports->items.count);
    }
    add_provider(&imports->items.items[map_get(&imports->positions, name.symbol.index) - 1],
                 is_public(entry) ? entry : &FAULTY);
}

static void import_package(Checker *checker, const Scope *scope, const Package *from) {
    FileImports *imports = &checker->declarations->imports[scope->file.index];
    VEC_PUSH(checker->program->arena, &imports->packages, from);
    map_put(checker->program->arena, &imports->has_package, from->id.index, 1);
}

static void resolve_import(Checker *checker, const Scope *scope, AstNameList path) {
    const Package *from = dependency_named(checker, scope->package, path.items[0].symbol);
    if (!from)
        report_unknown_package(checker, scope, path.items[0]);
    else if (path.count > 1)
        import_item(checker, scope, from, path.items[1]);
    else
        import_package(checker, scope, from);
}

static void add_offer(Checker *checker, const Entry *entry) {
    Declarations *tables = checker->declarations;
    Arena *arena = checker->program->arena;
    const uint32_t name = entry->declaration.name.index;
    if (!map_get(&tables->offer_positions, name)) {
        VEC_PUSH(arena, &tables->offers, (Entries){0});
        map_put(arena, &tables->offer_positions, name, tables->offers.count);
    }
    Entries *offers = &tables->offers.items[map_get(&tables->offer_positions, name) - 1];
    VEC_PUSH(arena, offers, entry);
}

void resolve_imports(Checker *checker) {
    const SourceMap *sources = checker->program->sources;
    for (PackageId id = {1}; id.index < sources->packages.count; id.index++)
        FOR_EACH (const Entry, entry, checker->declarations->package_names[id.index].entries)
            if (sources->packages.items[id.index]->qualifies_names && is_public(entry))
                add_offer(checker, entry);
    FOR_EACH (const AstFile, file, checker->ast->files) {
        const Scope scope = scope_of_file(checker, file->file);
        FOR_EACH (const AstItemId, id, file->items)
            if (ast_item(checker->ast, *id)->kind == AST_ITEM_IMPORT)
                resolve_import(checker, &scope, ast_item(checker->ast, *id)->path);
    }
}

// Look-up.

static Entries offers_of(const Checker *checker, Symbol name) {
    const uint32_t position = map_get(&checker->declarations->offer_positions, name.index);
    return position ? checker->declarations->offers.items[position - 1] : (Entries){0};
}

// A file may import many packages, and many may offer one name, so this goes through the shorter list.
static Imported find_imported(const Checker *checker, FileId file, Symbol name) {
    const FileImports *imports = &checker->declarations->imports[file.index];
    const uint32_t position = map_get(&imports->positions, name.index);
    Imported imported = position ? imports->items.items[position - 1] : (Imported){0};
    const Entries offers = offers_of(checker, name);
    const bool by_offers = offers.count < imports->packages.count;
    for (uint32_t i = 0; i < (by_offers ? offers.count : imports->packages.count); i++) {
        const Entry *entry = by_offers ? offers.items[i] : package_entry(checker, imports->packages.items[i], name);
        if (is_public(entry) &&
            map_get(&imports->has_package, program_package(checker->program, &entry->declaration)->id.index))
            add_provider(&imported, entry);
    }
    return imported;
}

const Entry *find_in_dependencies(const Checker *checker, const Scope *scope, Symbol name) {
    const QualifiedName parts = syntax_split_name(checker->program->interner, name);
    if (!PRESENT(parts.package))
        return find_imported(checker, scope->file, name).entry;
    const Package *from = dependency_named(checker, scope->package, parts.package);
    const Entry *entry = from ? package_entry(checker, from, parts.item) : NULL;
    return entry ? entry : &FAULTY;
}

bool names_public_item(const Checker *checker, const Scope *scope, Symbol qualified) {
    return is_public(find_in_dependencies(checker, scope, qualified));
}

// For an editor's completion after `package.`
static void list_candidates(Checker *checker, const Package *package) {
    NameIndex *index = checker->options.index;
    index->candidates.count = 0;
    FOR_EACH (const Entry, entry, checker->declarations->package_names[package->id.index].entries)
        if (is_public(entry))
            VEC_PUSH(checker->program->arena, &index->candidates,
                     (Candidate){entry->declaration.name, .declared = entry->declaration.span});
}

bool check_dependency_name(Checker *checker, const Scope *scope, AstName name) {
    const QualifiedName parts = syntax_split_name(checker->program->interner, name.symbol);
    if (PRESENT(parts.package)) {
        const Package *from = dependency_named(checker, scope->package, parts.package);
        if (checker->options.index && checker->options.index->completed == name.span.start)
            list_candidates(checker, from);
        if (package_declares(checker, from, parts.item))
            return true;
        report_no_item(checker, from, (AstName){parts.item, name.span});
        return false;
    }
    const Imported imported = find_imported(checker, scope->file, name.symbol);
    if (!imported.rival || own_entry(checker, scope, name.symbol))
        return true;
    const char *text = spelling(checker, name.symbol);
    const char *one = program_package(checker->program, &imported.entry->declaration)->name;
    const char *other = program_package(checker->program, &imported.rival->declaration)->name;
    diag_help(
        REPORT(checker, DIAG_AMBIGUOUS_IMPORT, name.span, "'%s' is imported from both '%s' and '%s'", text, one, other),
        "write '%s.%s' or '%s.%s'", one, text, other, text);
    return false;
}

// Suggestions.

bool suggest_import(const Checker *checker, const Scope *scope, Diagnostic *diagnostic, Symbol name) {
    const char *text = spelling(checker, name);
    if (dependency_named(checker, scope->package, name)) {
        diag_help(diagnostic, "'%s' is a package: name one of its items, as in '%s.item'", text, text);
        return true;
    }
    for (uint32_t i = 0; i < scope->package->dependencies.count; i++) {
        const Package *from = scope->package->dependencies.items[i];
        if (is_public(package_entry(checker, from, name))) {
            diag_help(diagnostic, "write '%s.%s', or start the file with 'import %s.%s;'", from->name, text, from->name,
                      text);
            return true;
        }
    }
    return false;
}
